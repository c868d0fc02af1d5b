# yaml-language-server: $schema=hand.schema.json
#
# All that the CAD export does not say about the hand. Units are SI, unless a key names another.
# In a key, <finger> stands for each finger, <knuckle> for each knuckle, and "*" for any text.
# The more exact key wins. After an edit, restart the node; `tendon-hand build` updates the MJCF.
version: 1
model: ../mujoco_twin/model
timestep: 0.001

fingers:
  "*":
    knuckles: [<finger>_mcp, <finger>_pip, <finger>_dip]
    tip: tip_<finger>
  thumb:
    knuckles: [thumb_cmc, thumb_mp, thumb_ip]
  index:
  middle:
  ring:
  pinky:

joints:
  "*": {frictionloss: 0.001, armature: 0.0001, damping: 0.01}
  # The return spring makes closure follow tension, and reopens the finger.
  <knuckle>: {stiffness: 0.042, preload_deg: 6}

cords:
  "*": {width: 0.001, stiffness: 15, damping: 0.05}
  tendon_flex_<finger>:
    color: [0.95, 0.35, 0.1, 1]
    route:
      - palm_in_flex_<finger>
      - palm_out_flex_<finger>
      - proximal_flex_<finger>
      - intermediate_in_flex_<finger>
      - intermediate_out_flex_<finger>
      - anchor_flex_<finger>
  tendon_ext_<finger>:
    color: [0.1, 0.65, 0.85, 1]
    route:
      - palm_in_ext_<finger>
      - palm_out_ext_<finger>
      - proximal_ext_<finger>
      - intermediate_in_ext_<finger>
      - intermediate_out_ext_<finger>
      - anchor_ext_<finger>

drives:
  # `flex` grips with what an SG90 gives on these horns.
  pull_<finger>: {cord: tendon_flex_<finger>, closes: <finger>, max_tension: 50, flex_tension: 10}

# A link goes by the name of the joint that moves it. Shapes are fitted to its CAD geometry.
shapes:
  palm: {shape: box, per_part: true}
  <knuckle>: {shape: capsule}

contacts:
  friction: 0.8
  exclude:
    - [servo_<finger>, palm]
