<?xml version="1.0" ?>
<mujoco model="MuJoCo Model">
  <compiler angle="radian" meshdir="assets" texturedir="assets"/>
  <option timestep="0.001" integrator="implicitfast" cone="elliptic" impratio="1000"/>
  <default>
    <joint stiffness="0.04" armature="0.0001" damping="0.005"/>
  </default>
  <!-- spec: written by `tendon-hand build`. Tune these in the spec, not here. -->
  <tendon>
    <spatial name="alpha_cord" springlength="0 0.06">
      <site site="alpha_in"/>
      <site site="alpha_in0"/>
      <site site="alpha_in1"/>
    </spatial>
    <spatial name="beta_cord" springlength="0 0.06">
      <site site="beta_in"/>
      <site site="beta_in0"/>
      <site site="beta_in1"/>
    </spatial>
  </tendon>
  <contact>
    <exclude body1="base" body2="alpha_link0"/>
    <exclude body1="base" body2="beta_link0"/>
  </contact>
  <worldbody>
    <body name="base" pos="0 0 0.2">
      <geom size="0.02 0.03 0.004" type="box" contype="0" conaffinity="0"/>
      <site name="alpha_in" pos="0.015 -0.015 0.006"/>
      <site name="alpha_out" pos="0.015 -0.015 -0.006"/>
      <site name="beta_in" pos="0.015 0.015 0.006"/>
      <site name="beta_out" pos="0.015 0.015 -0.006"/>
      <geom name="spec:palm" size="0.02 0.03 0.004" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <body name="alpha_link0" pos="0.03 -0.015 0">
        <joint name="alpha_j0" range="0 1.5708" axis="0 -1 0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <geom size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" contype="0" conaffinity="0"/>
        <geom name="alpha_drum0" size="0.005 0.002" quat="0.707107 -0.707107 0 0" type="cylinder" contype="0" conaffinity="0"/>
        <site name="alpha_in0" pos="0.015 0 0.006"/>
        <site name="alpha_out0" pos="0.015 0 -0.006"/>
        <site name="alpha_back0" pos="0 0 -0.01"/>
        <body name="alpha_link1" pos="0.03 0 0">
          <joint name="alpha_j1" range="0 1.5708" axis="0 -1 0" solreflimit="0.002" solimplimit="0.999 0.999"/>
          <geom size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" contype="0" conaffinity="0"/>
          <geom name="alpha_drum1" size="0.005 0.002" quat="0.707107 -0.707107 0 0" type="cylinder" contype="0" conaffinity="0"/>
          <site name="alpha_in1" pos="0.015 0 0.006"/>
          <site name="alpha_out1" pos="0.015 0 -0.006"/>
          <site name="alpha_back1" pos="0 0 -0.01"/>
          <geom size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" group="3" mass="0" contype="0" conaffinity="0"/>
          <geom name="spec:alpha_j1" size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <site name="spec:tip:alpha" pos="0.03 0 0" group="3"/>
        </body>
        <geom size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" group="3" mass="0" contype="0" conaffinity="0"/>
        <geom name="spec:alpha_j0" size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      </body>
      <body name="beta_link0" pos="0.03 0.015 0">
        <joint name="beta_j0" range="0 1.5708" axis="0 -1 0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <geom size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" contype="0" conaffinity="0"/>
        <geom name="beta_drum0" size="0.005 0.002" quat="0.707107 -0.707107 0 0" type="cylinder" contype="0" conaffinity="0"/>
        <site name="beta_in0" pos="0.015 0 0.006"/>
        <site name="beta_out0" pos="0.015 0 -0.006"/>
        <site name="beta_back0" pos="0 0 -0.01"/>
        <body name="beta_link1" pos="0.03 0 0">
          <joint name="beta_j1" range="0 1.5708" axis="0 -1 0" solreflimit="0.002" solimplimit="0.999 0.999"/>
          <geom size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" contype="0" conaffinity="0"/>
          <geom name="beta_drum1" size="0.005 0.002" quat="0.707107 -0.707107 0 0" type="cylinder" contype="0" conaffinity="0"/>
          <site name="beta_in1" pos="0.015 0 0.006"/>
          <site name="beta_out1" pos="0.015 0 -0.006"/>
          <site name="beta_back1" pos="0 0 -0.01"/>
          <geom size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" group="3" mass="0" contype="0" conaffinity="0"/>
          <geom name="spec:beta_j1" size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <site name="spec:tip:beta" pos="0.03 0 0" group="3"/>
        </body>
        <geom size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" group="3" mass="0" contype="0" conaffinity="0"/>
        <geom name="spec:beta_j0" size="0.004 0.011" pos="0.015 0 0" quat="0.707107 0 -0.707107 0" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="pull_alpha" tendon="alpha_cord" ctrlrange="-30 30" ctrllimited="true" forcelimited="true" forcerange="-30 0"/>
    <motor name="pull_beta" tendon="beta_cord" ctrlrange="-30 30" ctrllimited="true" forcelimited="true" forcerange="-30 0"/>
  </actuator>
  <custom>
    <text name="spec:stamp" data="version=1 sha256=2fb13171b8b991935111bbd2673ea436163db74507fbaa1500b3097ee907c4d2"/>
  </custom>
</mujoco>
