# A real hand's wiring, found by tendon-hand commission
version: 1
extends: package://tendon_hand/config/hand.yaml
drive: servo
hardware: {bus: firmata, port: /dev/pts/0, baud: 57600}
servos:
  pull_thumb: {preset: sg90, id: 2, open_position: 565, reversed: false, travel_deg: 144.0}
  pull_index: {preset: sg90, id: 3, open_position: 565, reversed: false, travel_deg: 144.0}
  pull_middle: {preset: sg90, id: 4, open_position: 565, reversed: false, travel_deg: 144.0}
  pull_ring: {preset: sg90, id: 5, open_position: 565, reversed: false, travel_deg: 144.0}
  pull_pinky: {preset: sg90, id: 6, open_position: 565, reversed: false, travel_deg: 144.0}
# tendon-hand checksum a04a6290: once edited, this file is not overwritten
