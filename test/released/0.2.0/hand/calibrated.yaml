# Written by `tendon-hand calibrate`. Pass it as --spec.
version: 1
extends: hand.yaml
joints:
  alpha_j0: {stiffness: 0.06, preload_deg: 0.0004006, damping: 0.005, frictionloss: 0.0, armature: 0.0001}
  alpha_j1: {stiffness: 0.04, preload_deg: -6.804e-05, damping: 0.005, frictionloss: 3.565e-07, armature: 0.0001}
  beta_slide: {preload_deg: 0.2801, stiffness: 216.7, frictionloss: 0.07125}
cords:
  alpha_cord: {capstan: 0.0}
drives:
  pull_alpha: {delay: 0.0}
calibration:
  logs: [run.csv]
  intervals:
    joints:
      alpha_j0:
        stiffness: [0.05989, 0.06011]
        preload_deg: [-0.06456, 0.06499]
        damping: [0.004974, 0.005027]
        frictionloss: [0.0, 6.491e-05]
        armature: [0.0001, 0.0001046]
      alpha_j1:
        stiffness: [0.03985, 0.04015]
        preload_deg: [-0.1352, 0.135]
        damping: [0.004966, 0.005034]
        frictionloss: [0.0, 6.311e-05]
        armature: [0.0001, 0.0001049]
      beta_slide:
        preload_deg: [-1.447, 2.011]
    cords:
      alpha_cord:
        capstan: [0.0, 0.002661]
    drives:
      pull_alpha:
        delay: [0.0, 0.001]
  undetermined: [cords.alpha_cord.slack, cords.alpha_cord.axial_stiffness, cords.beta_cord.capstan, 
      cords.beta_cord.slack, cords.beta_cord.axial_stiffness, joints.beta_slide.damping, joints.beta_slide.armature, 
      drives.pull_beta.delay, joints.beta_slide.stiffness, joints.beta_slide.frictionloss]
# tendon-hand checksum d34a7254: once edited, this file is not overwritten
