# Written by `tendon-hand calibrate`. Pass it as --spec.
version: 2
extends: hand.yaml
joints:
  alpha_j0: {stiffness: 0.05999, preload_deg: 0.007304, damping: 0.004999, frictionloss: 4.569e-07, armature: 0.0001001}
  alpha_j1: {stiffness: 0.04, preload_deg: 0.0, damping: 0.005, frictionloss: 0.0, armature: 0.0001001}
cords:
  alpha_cord: {capstan: 0.0}
drives:
  pull_alpha: {delay: 0.0}
calibration:
  logs: [run.csv]
  intervals:
    joints:
      alpha_j0:
        stiffness: [0.05936, 0.06064]
        preload_deg: [0.0, 0.4012]
        damping: [0.004908, 0.005093]
        frictionloss: [0.0, 0.0001025]
        armature: [0.0001, 0.0001063]
      alpha_j1:
        stiffness: [0.03983, 0.04017]
        preload_deg: [0.0, 0.2113]
        damping: [0.004961, 0.005039]
        frictionloss: [0.0, 6.364e-05]
        armature: [0.0001, 0.0001053]
    cords:
      alpha_cord:
        capstan: [0.0, 0.002527]
    drives:
      pull_alpha:
        delay: [0.0, 0.001]
  distributions:
    alpha:
    - path: joints.alpha_j0.stiffness
      mean: 0.05999
      log_scale: true
      factors: [0.000795]
    - path: joints.alpha_j0.preload_deg
      mean: 0.007304
      log_scale: false
      factors: [-0.026, 0.016]
    - path: joints.alpha_j0.damping
      mean: 0.004999
      log_scale: true
      factors: [-0.000237, -0.00071, 0.0024]
    - path: joints.alpha_j0.frictionloss
      mean: 4.569e-07
      log_scale: false
      factors: [7.69e-07, -1.85e-05, -1.22e-05, 2.12e-05]
    - path: joints.alpha_j0.armature
      mean: 0.0001001
      log_scale: false
      factors: [5.41e-07, -1.27e-06, 4.76e-07, 1.18e-06, 1.13e-06]
    - path: joints.alpha_j1.stiffness
      mean: 0.04
      log_scale: true
      factors: [-2.31e-06, 4.68e-05, -3.78e-05, -3.86e-05, -3.55e-05, 0.00179]
    - path: joints.alpha_j1.preload_deg
      mean: 0.0
      log_scale: false
      factors: [0.000308, 0.00293, -0.00273, -0.00235, -0.00174, -0.0653, 0.0171]
    - path: joints.alpha_j1.damping
      mean: 0.005
      log_scale: true
      factors: [-9.11e-06, -0.000118, 0.000107, 8.99e-05, 6.92e-05, 0.0017, 0.000671, 0.0024]
    - path: joints.alpha_j1.frictionloss
      mean: 0.0
      log_scale: false
      factors: [-3.05e-07, -8.15e-06, 7.17e-06, 6.36e-06, 5.19e-06, 5.09e-06, -2.37e-06, -1.92e-05, 1.82e-05]
    - path: joints.alpha_j1.armature
      mean: 0.0001001
      log_scale: false
      factors: [-5.14e-08, -1.24e-06, 1.08e-06, 9.67e-07, 7.79e-07, 1.72e-07, -4.9e-07, -8e-07, 3.05e-07, 7.88e-07]
    - path: cords.alpha_cord.capstan
      mean: 0.0
      log_scale: false
      factors: [1.24e-06, -1.5e-05, 1.02e-05, 1.35e-05, 1.35e-05, -0.000936, -0.000492, -0.000191, -0.000408, 5.08e-05, 
          0.0004]
    - path: drives.pull_alpha.delay
      mean: 0.0
      log_scale: false
      factors: [9.04e-06, 0.000219, -0.000191, -0.000171, -0.000138, 1.81e-06, 1.58e-05, -8.45e-06, -3.27e-05, -7.58e-05,
        -6.97e-06, 7.24e-05]
  undetermined: [cords.alpha_cord.slack, cords.alpha_cord.axial_stiffness]
# tendon-hand checksum da0f4a16: once edited, this file is not overwritten
