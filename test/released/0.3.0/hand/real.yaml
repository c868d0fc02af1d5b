version: 2
extends: hand.yaml
joints:
  alpha_j0: {stiffness: 0.06}
