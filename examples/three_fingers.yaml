# yaml-language-server: $schema=../config/dimensions.schema.json
# A table of dimensions. To make the hand: tendon-hand init DIR --from examples/three_fingers.yaml
version: 2
palm_mm: [18, 70, 66]
servo: xc330-m288
fingers:
  thumb:                     # two axes at its base, and one more cord than joints
    base_mm: [14, 30, 14]
    points: [0.15, 1, 0.25]
    curls: [0, 0, 1]
    routing: n+1
    joints:
      opp: {axis: oppose, length_mm: 16, range_deg: [0, 120], closed_deg: 100}
      mp: {length_mm: 48, range_deg: [0, 60]}
      ip: {length_mm: 38, range_deg: [0, 70]}
  index:                     # a flexor and an antagonist for each joint
    base_mm: [0, 25, 76]
    routing: pairs
    joints:
      mcp: {length_mm: 46}
      pip: {length_mm: 28}
      dip: {length_mm: 24, follows: pip, ratio: 0.8}
  middle: &plain             # one cord, against springs
    base_mm: [0, 0, 78]
    joints: {mcp: {length_mm: 46}, pip: {length_mm: 28}, dip: {length_mm: 24}}
  ring: {<<: *plain, base_mm: [0, -25, 76]}
differentials:
  lesser: [middle, ring]
