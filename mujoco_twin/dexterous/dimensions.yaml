# yaml-language-server: $schema=dimensions.schema.json
# The dexterous hand: 20 joints on 16 spools. After an edit, run `tendon-hand reexport`.
# It stands upright, with its palm towards +x and its thumb towards +y. Positions count from the middle of the wrist.
version: 2
left: false
palm_mm: [18, 86, 68]
servo: xc330-m288

fingers:
  thumb:
    base_mm: [14, 38, 14]
    points: [0.15, 1, 0.25]
    curls: [0, 0, 1]
    routing: spools
    joints:
      opp: {axis: oppose, length_mm: 16, range_deg: [0, 140], closed_deg: 100}
      cmc: {length_mm: 44, range_deg: [-20, 70], closed_deg: 35}
      mp: {length_mm: 32, range_deg: [0, 80], closed_deg: 55}
      ip: {length_mm: 28, range_deg: [0, 80], closed_deg: 60}
  index: &finger
    base_mm: [0, 34, 75]
    routing: spools
    joints:
      abd: {axis: spread, length_mm: 14}
      mcp: {length_mm: 44}
      pip: {length_mm: 26, range_deg: [0, 100]}
      dip: {length_mm: 24, range_deg: [0, 80], follows: pip, ratio: 0.8}
  middle: {<<: *finger, base_mm: [0, 11.5, 78]}
  ring: {<<: *finger, base_mm: [0, -11.5, 75]}
  pinky:
    base_mm: [0, -34, 72]
    routing: spools
    joints:
      abd: {axis: spread, length_mm: 14}
      mcp: {length_mm: 38}
      pip: {length_mm: 23, range_deg: [0, 100]}
      dip: {length_mm: 22, range_deg: [0, 80], follows: pip, ratio: 0.8}
