version: 1
extends: hand.yaml
joints:
  alpha_j0: {stiffness: 0.06}
  beta_slide: {preload_deg: 0.3438, sensor_zero_deg: 0.0573}
  lift: {hold_deg: 0.573}
