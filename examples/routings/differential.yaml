# One cord through two fingers
version: 2
model: pair
fingers:
  index: {knuckles: [index_mcp]}
  middle: {knuckles: [middle_mcp]}
joints:
  "*": {damping: 0.004, armature: 0.0001, stiffness: 0.03, preload_deg: 6}
cords:
  shared: {arms: {index_mcp: 0.006, middle_mcp: 0.005}}
drives:
  both: {cord: shared, closes: [index, middle]}
