# The reference hand has no CAD document: this table is its source.
# It is a right hand, upright, with its palm towards +x and its thumb towards +y.
# Sizes are x, y, z. Positions are measured from the middle of the wrist.
version: 1

palm: {size_mm: [18, 84, 72], mass_g: 342}  # the mass includes forearm, servos and foot
forearm: {size_mm: [10, 78, 112]}
foot: {size_mm: [70, 90, 6]}
servo: {size_mm: [23, 12.5, 24]}            # an SG90's case: length, width, height
horn: {radius_mm: 17, mass_g: 0.3, travel_deg: 180}
phalanx: {width_mm: 16, thickness_mm: 16, travel_deg: 90}

# offset: from the finger's centre line. setback: of the guide on a knuckle's tongue, from the
# knuckle. anchor: from the last knuckle. The extensor's guides overhang their knuckles, or its
# moment arm would change sign before 90 degrees.
flexor: {offset_mm: 6, setback_mm: 8, anchor_mm: 11}
extensor: {offset_mm: 7, setback_mm: -4, anchor_mm: 11}

# lengths: knuckle to knuckle, and last knuckle to tip. base: the first knuckle.
# mount: how far its bracket reaches back. palm_in: from the first knuckle back to the first guide.
# horn: y and z. servo_side: whether the servo lies towards +y or -y of its horn.
fingers:
  thumb:
    knuckles: [cmc, mp, ip]
    lengths_mm: [38, 23, 22]
    masses_g: [5.4, 2.4, 2.5]
    base_mm: [22, 46, 14]
    points: [0.55, 0.8, 0]
    curls: [0.5, -0.35, 0.7]
    mount_mm: 34
    palm_in_mm: 14
    horn_mm: [18, -88]
    servo_side: -1
  index:
    lengths_mm: [44, 26, 24]
    masses_g: [4.6, 1.8, 4.6]
    base_mm: [0, 31.5, 84]
    mount_mm: 24
    palm_in_mm: 46
    horn_mm: [32, -56]
    servo_side: -1
  middle:
    lengths_mm: [47, 28, 25]
    masses_g: [4.6, 1.8, 4.6]
    base_mm: [0, 10.5, 87]
    mount_mm: 24
    palm_in_mm: 43
    horn_mm: [5, -24]
    servo_side: 1
  ring:
    lengths_mm: [44, 26, 24]
    masses_g: [4.6, 1.8, 4.6]
    base_mm: [0, -10.5, 84]
    mount_mm: 24
    palm_in_mm: 46
    horn_mm: [-5, -24]
    servo_side: -1
  pinky:
    lengths_mm: [38, 22, 21]
    masses_g: [4.6, 1.8, 4.6]
    base_mm: [0, -31.5, 81]
    mount_mm: 24
    palm_in_mm: 53
    horn_mm: [-32, -56]
    servo_side: 1
