# The four-link bench, as a hand with one finger: heavy links, no springs, and gravity against the curl.
version: 1
model: .

fingers:
  bench: {knuckles: [hinge_1, hinge_2, hinge_3]}

cords:
  cable:
    route: [slider, eyelet_0, eyelet_1, eyelet_2, anchor]
    width: 0.005
    axial_rigidity: 7854  # E = 1e8 Pa
    linear_arms: {hinge_1: 0.05, hinge_2: 0.05, hinge_3: 0.05}

drives:
  winch: {cord: cable, closes: bench, max_tension: 800}

rods:
  cable: {elements: 128, rated_tension: 650, bending_rigidity: 0.049}
