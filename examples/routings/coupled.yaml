# Coupled joints, on one spool
version: 2
model: coupled
fingers:
  index: {knuckles: [mcp, pip]}
joints:
  "*": {damping: 0.004, armature: 0.0001}
cords:
  flexor: {arms: {mcp: 0.006}}
  extensor: {arms: {mcp: -0.006}}
drives:
  pull_index: {cord: flexor, antagonist: extensor, pretension: 3, closes: index}
