# yaml-language-server: $schema=hand.schema.json
#
# Adopted from source.xml. Units are SI.
# In a key, <finger> stands for each finger, <knuckle> for each knuckle, and "*" for any text.
#
# What `tendon-hand adopt` guessed, changed or left out:
# - Fingers, found from the cords and servos: alpha, beta.
# - No licence was found. Check the terms before you share the copies of the files in: rel/.
version: 2
model: model
timestep: 0.001

fingers:
  alpha: {knuckles: [alpha_j0, alpha_j1]}
  beta: {knuckles: [beta_j0, beta_j1]}

joints:
  '*': {armature: 0.0001, damping: 0.005, stiffness: 0.04}

cords:
  '*': {width: 0.003, color: [0.5, 0.5, 0.5, 1]}
  <finger>_cord: {route: [<finger>_in, <finger>_in0, <finger>_in1]}

drives:
  pull_<finger>: {cord: <finger>_cord, closes: <finger>, max_tension: 30}

shapes:
  <knuckle>: {shape: mesh}
  palm: {shape: mesh}
