<?xml version="1.0" ?>
<!-- Generated using onshape-to-robot -->
<!-- Onshape document_id: none: see dimensions.yaml -->
<mujoco model="tendon_hand">
  <compiler angle="radian" meshdir="assets" autolimits="true"/>
  <option timestep="0.001" integrator="implicitfast" cone="elliptic" impratio="1000"/>
  <default>
    <default class="tendon_hand">
      <joint frictionloss="0.1" armature="0.005"/>
      <position kp="50" dampratio="1"/>
      <default class="visual">
        <geom type="mesh" contype="0" conaffinity="0" group="2"/>
      </default>
      <default class="collision">
        <geom group="3"/>
      </default>
    </default>
  </default>
  <!-- spec: written by `tendon-hand build`. Tune these in the spec, not here. -->
  <tendon>
    <spatial name="index_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.106591">
      <site site="spool_index_abd_flexor"/>
      <site site="wrist_index_abd_flexor"/>
      <site site="palm_index_abd_flexor"/>
      <site site="spec:index_abd_flexor:index_abd:in"/>
      <geom geom="spec:pulley:index_abd_flexor:index_abd" sidesite="spec:index_abd_flexor:index_abd:side"/>
      <site site="spec:index_abd_flexor:index_abd:out"/>
    </spatial>
    <spatial name="index_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.106076">
      <site site="spool_index_abd_extensor"/>
      <site site="wrist_index_abd_extensor"/>
      <site site="palm_index_abd_extensor"/>
      <site site="spec:index_abd_extensor:index_abd:in"/>
      <geom geom="spec:pulley:index_abd_extensor:index_abd" sidesite="spec:index_abd_extensor:index_abd:side"/>
      <site site="spec:index_abd_extensor:index_abd:out"/>
    </spatial>
    <spatial name="index_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.126206">
      <site site="spool_index_mcp_flexor"/>
      <site site="wrist_index_mcp_flexor"/>
      <site site="palm_index_mcp_flexor"/>
      <site site="spec:index_mcp_flexor:index_abd"/>
      <site site="spec:index_mcp_flexor:index_mcp:in"/>
      <geom geom="spec:pulley:index_mcp_flexor:index_mcp" sidesite="spec:index_mcp_flexor:index_mcp:side"/>
      <site site="spec:index_mcp_flexor:index_mcp:out"/>
    </spatial>
    <spatial name="index_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.121729">
      <site site="spool_index_mcp_extensor"/>
      <site site="wrist_index_mcp_extensor"/>
      <site site="palm_index_mcp_extensor"/>
      <site site="spec:index_mcp_extensor:index_abd"/>
      <site site="spec:index_mcp_extensor:index_mcp:in"/>
      <geom geom="spec:pulley:index_mcp_extensor:index_mcp" sidesite="spec:index_mcp_extensor:index_mcp:side"/>
      <site site="spec:index_mcp_extensor:index_mcp:out"/>
    </spatial>
  </tendon>
  <contact>
    <exclude body1="palm" body2="horn_index_abd"/>
    <exclude body1="palm" body2="horn_index_mcp"/>
    <exclude body1="palm" body2="index_abd"/>
    <exclude body1="palm" body2="index_mcp"/>
  </contact>
  <worldbody>
    <!-- Link palm -->
    <body name="palm" pos="0 0 0" quat="1 0 0 0" childclass="tendon_hand">
      <inertial pos="0 0 0.0567582" mass="0.248468" fullinertia="0.000451618 0.000370154 0.000114905 0 -0 -0"/>
      <!-- Part palm -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="palm" material="palm_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="palm" material="palm_material" contype="0" conaffinity="0"/>
      <!-- Part index_mount -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_mount" material="index_mount_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_mount" material="index_mount_material" contype="0" conaffinity="0"/>
      <!-- Part forearm -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="forearm" material="forearm_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="forearm" material="forearm_material" contype="0" conaffinity="0"/>
      <!-- Part servos -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="servos" material="servos_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="servos" material="servos_material" contype="0" conaffinity="0"/>
      <!-- Part table_1dc516f1 -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="foot" material="foot_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="foot" material="foot_material" contype="0" conaffinity="0"/>
      <!-- Frame spool_index_abd_flexor -->
      <site group="3" name="spool_index_abd_flexor" pos="0.014 0.017 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_index_abd_flexor -->
      <site group="3" name="wrist_index_abd_flexor" pos="0.014 0.017 0.046" quat="1 0 0 0"/>
      <!-- Frame palm_index_abd_flexor -->
      <site group="3" name="palm_index_abd_flexor" pos="0.0095 0.002 0.11" quat="1 0 0 0"/>
      <!-- Frame spool_index_abd_extensor -->
      <site group="3" name="spool_index_abd_extensor" pos="0.014 0.005 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_index_abd_extensor -->
      <site group="3" name="wrist_index_abd_extensor" pos="0.014 0.005 0.046" quat="1 0 0 0"/>
      <!-- Frame palm_index_abd_extensor -->
      <site group="3" name="palm_index_abd_extensor" pos="0.0095 -0.002 0.11" quat="1 0 0 0"/>
      <!-- Frame spool_index_mcp_flexor -->
      <site group="3" name="spool_index_mcp_flexor" pos="0.014 -0.005 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_index_mcp_flexor -->
      <site group="3" name="wrist_index_mcp_flexor" pos="0.014 -0.005 0.046" quat="1 0 0 0"/>
      <!-- Frame palm_index_mcp_flexor -->
      <site group="3" name="palm_index_mcp_flexor" pos="0.0095 0.002 0.11" quat="1 0 0 0"/>
      <!-- Frame spool_index_mcp_extensor -->
      <site group="3" name="spool_index_mcp_extensor" pos="0.014 -0.017 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_index_mcp_extensor -->
      <site group="3" name="wrist_index_mcp_extensor" pos="0.014 -0.017 0.046" quat="1 0 0 0"/>
      <!-- Frame palm_index_mcp_extensor -->
      <site group="3" name="palm_index_mcp_extensor" pos="0.0095 -0.002 0.11" quat="1 0 0 0"/>
      <geom name="spec:palm:1" size="0.009 0.038 0.042" pos="0 0 0.086" quat="0 0 0.707107 0.707107" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:2" size="0.0058 0.0058 0.01125" pos="0 0 0.12365" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:3" size="0.008 0.024 0.026" pos="0 0 0.026" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:4" size="0.011 0.016 0.021" pos="0 0 0.027" quat="0 0 0.707107 0.707107" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:5" size="0.003 0.027 0.035" pos="0 0 0.003" quat="0.707107 0 0.707107 0" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <site name="spec:index_abd_flexor:index_abd:in" pos="0.003 0.004631 0.1261" group="3"/>
      <site name="spec:index_abd_flexor:index_abd:side" pos="0.003 0.012 0.132" group="3"/>
      <site name="spec:index_abd_extensor:index_abd:in" pos="0.001 -0.004631 0.1261" group="3"/>
      <site name="spec:index_abd_extensor:index_abd:side" pos="0.001 -0.012 0.132" group="3"/>
      <!-- Link index_abd -->
      <body name="index_abd" pos="0 0 0.132" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to index_abd -->
        <joint axis="0 -1 0" name="index_abd" type="hinge" range="-0.3490658503988659 0.3490658503988659" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.0081041 1e-12 -7e-12" mass="0.000905194" fullinertia="5.637e-09 2.9063e-08 2.9063e-08 0 -0 -0"/>
        <!-- Part index_abd -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_abd" material="index_abd_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_abd" material="index_abd_material" contype="0" conaffinity="0"/>
        <geom name="spec:pulley:index_abd_flexor:index_abd" size="0.006 0.0009" pos="0 0.003 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <geom name="spec:pulley:index_abd_extensor:index_abd" size="0.006 0.0009" pos="0 0.001 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <site name="spec:index_abd_flexor:index_abd:out" pos="0.0059 0.003 0.004631" group="3"/>
        <site name="spec:index_abd_extensor:index_abd:out" pos="0.0059 0.001 -0.004631" group="3"/>
        <site name="spec:index_mcp_flexor:index_abd" pos="0 -0.001 0" group="3"/>
        <site name="spec:index_mcp_flexor:index_mcp:in" pos="0.006511 0.00041 -0.001" group="3"/>
        <site name="spec:index_mcp_flexor:index_mcp:side" pos="0.009408 0.011087 -0.001" group="3"/>
        <site name="spec:index_mcp_extensor:index_abd" pos="0 -0.003 0" group="3"/>
        <site name="spec:index_mcp_extensor:index_mcp:in" pos="0.008994 -0.005585 0.001" group="3"/>
        <site name="spec:index_mcp_extensor:index_mcp:side" pos="0.018592 -0.011087 0.001" group="3"/>
        <!-- Link index_mcp -->
        <body name="index_mcp" pos="0.014 0 0" quat="1 0 0 0">
          <!-- Joint from index_abd to index_mcp -->
          <joint axis="0 0 1" name="index_mcp" type="hinge" range="0.0 1.5707963267948966" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.0215593 0 0" mass="0.00982268" fullinertia="3.897e-07 1.56451e-06 1.52592e-06 -0 -0 0"/>
          <!-- Part index_mcp -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_mcp" material="index_mcp_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_mcp" material="index_mcp_material" contype="0" conaffinity="0"/>
          <!-- Frame tip_index -->
          <site group="3" name="tip_index" pos="0.044 0 0" quat="1 0 0 0"/>
          <geom name="spec:pulley:index_mcp_flexor:index_mcp" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:pulley:index_mcp_extensor:index_mcp" size="0.006 0.0009" pos="0 0 0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:index_mcp" size="0.008 0.018" pos="0.018 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <site name="spec:index_mcp_flexor:index_mcp:out" pos="0.007489 0.00041 -0.001" group="3"/>
          <site name="spec:index_mcp_extensor:index_mcp:out" pos="0.005006 -0.005585 0.001" group="3"/>
        </body>
      </body>
      <!-- Link horn_index_abd -->
      <body name="horn_index_abd" pos="0.014 0.011 0.027" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_index_abd -->
        <joint axis="0 0 1" name="servo_index_abd" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_index_mcp -->
      <body name="horn_index_mcp" pos="0.014 -0.011 0.027" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_index_mcp -->
        <joint axis="0 0 1" name="servo_index_mcp" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
    </body>
  </worldbody>
  <asset>
    <mesh file="foot.stl"/>
    <mesh file="forearm.stl"/>
    <mesh file="index_abd.stl"/>
    <mesh file="index_mcp.stl"/>
    <mesh file="index_mount.stl"/>
    <mesh file="palm.stl"/>
    <mesh file="servos.stl"/>
    <mesh file="spool_60.stl"/>
    <material name="palm_material" rgba="0.27 0.3 0.35 1"/>
    <material name="index_mount_material" rgba="0.27 0.3 0.35 1"/>
    <material name="forearm_material" rgba="0.27 0.3 0.35 1"/>
    <material name="servos_material" rgba="0.12 0.3 0.75 1"/>
    <material name="foot_material" rgba="0.27 0.3 0.35 1"/>
    <material name="index_abd_material" rgba="0.27 0.3 0.35 1"/>
    <material name="index_mcp_material" rgba="0.9 0.89 0.85 1"/>
    <material name="spool_60_material" rgba="0.9 0.89 0.85 1"/>
  </asset>
  <equality />
  <actuator>
    <motor name="index_abd" tendon="index_abd_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_abd:antagonist" tendon="index_abd_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_mcp" tendon="index_mcp_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_mcp:antagonist" tendon="index_mcp_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
  </actuator>
  <custom>
    <text name="spec:stamp" data="version=1 sha256=aa9ea34977be42c3a87d94fe55efc8355cc1014af35f9e788ea9195c32bb7d35"/>
  </custom>
</mujoco>
