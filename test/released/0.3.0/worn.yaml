# The cords' slack and friction, as found while the fingers moved freely.
version: 2
extends: bus.yaml
cords:
  tendon_flex_index: {slack: 0.00292, frictionloss: 2.34802}
# tendon-hand checksum 51793ad1: once edited, this file is not overwritten
