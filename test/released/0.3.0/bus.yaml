# A real hand's wiring, found by tendon-hand commission
version: 2
extends: package://tendon_hand/config/hand.yaml
drive: servo
servos:
  pull_thumb: {preset: xl330-m288, travel_deg: 145.4, reversed: false, id: 4, open_position: 1012}
  pull_index: {preset: xl330-m288, travel_deg: 145.4, reversed: false, id: 2, open_position: 1012}
  pull_middle: {preset: xl330-m288, travel_deg: 145.6, reversed: false, id: 6, open_position: 1011}
  pull_ring: {preset: xl330-m288, travel_deg: 145.4, reversed: true, id: 3, open_position: 2987}
  pull_pinky: {preset: xl330-m288, id: 5, open_position: 1012, reversed: false, travel_deg: 145.2}
hardware: {bus: dynamixel, port: /dev/pts/2, baud: 57600}
cords:
  tendon_flex_middle: {slack: 0.00081}
# tendon-hand checksum 246466b3: once edited, this file is not overwritten
