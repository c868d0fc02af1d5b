version: 2
extends: hand.yaml
joints:
  beta_j0: {two_way: true}
cords:
  beta_back: {arms: {beta_j0: -0.006, beta_j1: -0.006}}
drives:
  pull_beta: {antagonist: beta_back, pretension: 3}
