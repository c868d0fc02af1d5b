# One cord against springs
version: 2
model: finger
fingers:
  index: {knuckles: [mcp, pip]}
joints:
  "*": {damping: 0.004, armature: 0.0001, stiffness: 0.03, preload_deg: 6}
cords:
  flexor: {arms: {mcp: 0.007, pip: 0.005}}
drives:
  pull_index: {cord: flexor, closes: index}
