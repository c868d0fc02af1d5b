# yaml-language-server: $schema=hand.schema.json
#
# The same hand, driven by five hobby servos that wind its cords on their horns.
# `drive="servo"` means just this. The values below are the defaults, written out to be changed.
version: 1
extends: hand.yaml
drive: servo

servos:
  pull_<finger>:
    preset: sg90  # or give stall_torque, seconds_per_60_deg, travel_deg and backlash_deg
    horn: servo_<finger>
    flexor_site: horn_flex_<finger>
    extensor: tendon_ext_<finger>
    extensor_site: horn_ext_<finger>

cords:
  tendon_flex_<finger>: {axial_stiffness: 20000, slack: 0.001}
