# 2N: a pair of cords for each joint
version: 2
model: finger
fingers:
  index: {knuckles: [mcp, pip]}
joints:
  "*": {damping: 0.004, armature: 0.0001}
cords:
  <knuckle>_flexor: {arms: {<knuckle>: 0.006}}
  <knuckle>_extensor: {arms: {<knuckle>: -0.006}}
drives:
  close_<knuckle>: {cord: <knuckle>_flexor, closes: index}
  open_<knuckle>: {cord: <knuckle>_extensor}
