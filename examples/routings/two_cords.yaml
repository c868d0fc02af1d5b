# Two cords against springs
version: 2
model: finger
fingers:
  index: {knuckles: [mcp, pip]}
joints:
  "*": {damping: 0.004, armature: 0.0001, stiffness: 0.03, preload_deg: 6}
cords:
  short: {arms: {mcp: 0.007}}
  long: {arms: {mcp: 0.003, pip: 0.006}}
drives:
  pull_short: {cord: short, closes: index}
  pull_long: {cord: long, closes: index}
