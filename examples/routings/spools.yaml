# Spools, on joints that bend both ways
version: 2
model: two_way
fingers:
  index: {knuckles: [mcp, pip]}
joints:
  "*": {damping: 0.004, armature: 0.0001, two_way: true}
cords:
  <knuckle>_flexor: {arms: {<knuckle>: 0.006}}
  <knuckle>_extensor: {arms: {<knuckle>: -0.006}}
drives:
  <knuckle>: {cord: <knuckle>_flexor, antagonist: <knuckle>_extensor, pretension: 3, closes: index}
