# The cords' slack, as found while the fingers moved freely.
version: 2
extends: bus.yaml
cords:
  tendon_flex_index: {slack: 0.00292}
# tendon-hand checksum 46b8948a: once edited, this file is not overwritten
