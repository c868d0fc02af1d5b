# yaml-language-server: $schema=hand.schema.json
#
# Adopted from source.xml. Units are SI.
# In a key, <finger> stands for each finger, <knuckle> for each knuckle, and "*" for any text.
#
# What `tendon-hand adopt` guessed, changed or left out:
# - Fingers, found by pulling each cord: alpha, beta.
# - Too light to be stable at full pull, so their armature is a guess: beta_slide.
# - Not knuckles. They keep their motors, which `move` commands: lift.
# - No licence was found. Check the terms before you share the copies of the files in: fw/.
version: 1
model: model
timestep: 0.001

fingers:
  alpha: {knuckles: [alpha_j0, alpha_j1]}
  beta: {knuckles: [beta_slide]}

joints:
  <knuckle>: {armature: 0.0001, damping: 0.005, stiffness: 0.04}
  beta_slide: {armature: 3, damping: 5, stiffness: 200, preload_deg: 0.2292}
  lift: {armature: 0.05, damping: 5, motor: {stiffness: 500}}

cords:
  alpha_cord: {route: [alpha_in, alpha_in0, alpha_in1], width: 0.003, color: [0.5, 0.5, 0.5, 1]}
  beta_cord: {arms: {beta_slide: 1}}

drives:
  pull_<finger>: {cord: <finger>_cord, closes: <finger>, max_tension: 30}

shapes:
  <knuckle>: {shape: mesh}
  palm: {shape: mesh}
  lift: {shape: mesh}
