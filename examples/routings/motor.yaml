# A motor on a knuckle
version: 2
model: finger
fingers:
  index: {knuckles: [mcp, pip]}
joints:
  "*": {damping: 0.004, armature: 0.0001}
  mcp: {motor: {stiffness: 2, max_torque: 0.3}}
  pip: {stiffness: 0.03, preload_deg: 6}
cords:
  flexor: {arms: {mcp: 0.003, pip: 0.006}}
drives:
  pull_index: {cord: flexor, closes: index}
