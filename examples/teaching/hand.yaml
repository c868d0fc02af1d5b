# The hand on the gantry with its ball, and with five Dynamixels, so that the twin and the bus have the same channels.
version: 1
extends: ../arm/hand.yaml
hardware: {bus: dynamixel, rate: 50}
servos:
  pull_thumb: {preset: xl330-m288, id: 1, open_position: 1000}
  pull_index: {preset: xl330-m288, id: 2, open_position: 1000}
  pull_middle: {preset: xl330-m288, id: 3, open_position: 1000}
  pull_ring: {preset: xl330-m288, id: 4, open_position: 1000}
  pull_pinky: {preset: xl330-m288, id: 5, open_position: 1000}
