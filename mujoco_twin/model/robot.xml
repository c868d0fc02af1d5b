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
    <spatial name="tendon_flex_thumb" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.086">
      <site site="palm_in_flex_thumb"/>
      <site site="palm_out_flex_thumb"/>
      <site site="proximal_flex_thumb"/>
      <site site="intermediate_in_flex_thumb"/>
      <site site="intermediate_out_flex_thumb"/>
      <site site="anchor_flex_thumb"/>
    </spatial>
    <spatial name="tendon_flex_index" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.127">
      <site site="palm_in_flex_index"/>
      <site site="palm_out_flex_index"/>
      <site site="proximal_flex_index"/>
      <site site="intermediate_in_flex_index"/>
      <site site="intermediate_out_flex_index"/>
      <site site="anchor_flex_index"/>
    </spatial>
    <spatial name="tendon_flex_middle" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.129">
      <site site="palm_in_flex_middle"/>
      <site site="palm_out_flex_middle"/>
      <site site="proximal_flex_middle"/>
      <site site="intermediate_in_flex_middle"/>
      <site site="intermediate_out_flex_middle"/>
      <site site="anchor_flex_middle"/>
    </spatial>
    <spatial name="tendon_flex_ring" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.127">
      <site site="palm_in_flex_ring"/>
      <site site="palm_out_flex_ring"/>
      <site site="proximal_flex_ring"/>
      <site site="intermediate_in_flex_ring"/>
      <site site="intermediate_out_flex_ring"/>
      <site site="anchor_flex_ring"/>
    </spatial>
    <spatial name="tendon_flex_pinky" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.124">
      <site site="palm_in_flex_pinky"/>
      <site site="palm_out_flex_pinky"/>
      <site site="proximal_flex_pinky"/>
      <site site="intermediate_in_flex_pinky"/>
      <site site="intermediate_out_flex_pinky"/>
      <site site="anchor_flex_pinky"/>
    </spatial>
    <spatial name="tendon_ext_thumb" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.086">
      <site site="palm_in_ext_thumb"/>
      <site site="palm_out_ext_thumb"/>
      <site site="proximal_ext_thumb"/>
      <site site="intermediate_in_ext_thumb"/>
      <site site="intermediate_out_ext_thumb"/>
      <site site="anchor_ext_thumb"/>
    </spatial>
    <spatial name="tendon_ext_index" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.127">
      <site site="palm_in_ext_index"/>
      <site site="palm_out_ext_index"/>
      <site site="proximal_ext_index"/>
      <site site="intermediate_in_ext_index"/>
      <site site="intermediate_out_ext_index"/>
      <site site="anchor_ext_index"/>
    </spatial>
    <spatial name="tendon_ext_middle" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.129">
      <site site="palm_in_ext_middle"/>
      <site site="palm_out_ext_middle"/>
      <site site="proximal_ext_middle"/>
      <site site="intermediate_in_ext_middle"/>
      <site site="intermediate_out_ext_middle"/>
      <site site="anchor_ext_middle"/>
    </spatial>
    <spatial name="tendon_ext_ring" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.127">
      <site site="palm_in_ext_ring"/>
      <site site="palm_out_ext_ring"/>
      <site site="proximal_ext_ring"/>
      <site site="intermediate_in_ext_ring"/>
      <site site="intermediate_out_ext_ring"/>
      <site site="anchor_ext_ring"/>
    </spatial>
    <spatial name="tendon_ext_pinky" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.124">
      <site site="palm_in_ext_pinky"/>
      <site site="palm_out_ext_pinky"/>
      <site site="proximal_ext_pinky"/>
      <site site="intermediate_in_ext_pinky"/>
      <site site="intermediate_out_ext_pinky"/>
      <site site="anchor_ext_pinky"/>
    </spatial>
  </tendon>
  <contact>
    <exclude body1="palm" body2="horn_index"/>
    <exclude body1="palm" body2="horn_middle"/>
    <exclude body1="palm" body2="horn_pinky"/>
    <exclude body1="palm" body2="horn_ring"/>
    <exclude body1="palm" body2="horn_thumb"/>
    <exclude body1="palm" body2="index_proximal"/>
    <exclude body1="palm" body2="middle_proximal"/>
    <exclude body1="palm" body2="pinky_proximal"/>
    <exclude body1="palm" body2="ring_proximal"/>
    <exclude body1="palm" body2="thumb_proximal"/>
  </contact>
  <worldbody>
    <!-- Link palm -->
    <body name="palm" pos="0 0 0" quat="1 0 0 0" childclass="tendon_hand">
      <inertial pos="0.000329333 0.00101945 0.0955728" mass="0.342" fullinertia="0.00152139 0.00136194 0.000210395 -4.06852e-06 -3.90755e-06 -1.74022e-05"/>
      <!-- Part palm -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="palm" material="palm_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="palm" material="palm_material" contype="0" conaffinity="0"/>
      <!-- Part thumb_mount -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="thumb_mount" material="thumb_mount_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="thumb_mount" material="thumb_mount_material" contype="0" conaffinity="0"/>
      <!-- Part forearm -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="forearm" material="forearm_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="forearm" material="forearm_material" contype="0" conaffinity="0"/>
      <!-- Part servos -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="servos" material="servos_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="servos" material="servos_material" contype="0" conaffinity="0"/>
      <!-- Part foot -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="foot" material="foot_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="foot" material="foot_material" contype="0" conaffinity="0"/>
      <!-- Frame palm_in_flex_thumb -->
      <site group="3" name="palm_in_flex_thumb" pos="0.0173178 0.0322296 0.136522" quat="0.366422 0.805605 0.423773 0.192749"/>
      <!-- Frame palm_out_flex_thumb -->
      <site group="3" name="palm_out_flex_thumb" pos="0.020717 0.0371738 0.136522" quat="0.366422 0.805605 0.423773 0.192749"/>
      <!-- Frame palm_in_ext_thumb -->
      <site group="3" name="palm_in_ext_thumb" pos="0.0102779 0.0370695 0.126724" quat="0.366422 0.805605 0.423773 0.192749"/>
      <!-- Frame palm_out_ext_thumb -->
      <site group="3" name="palm_out_ext_thumb" pos="0.0204754 0.0519023 0.126724" quat="0.366422 0.805605 0.423773 0.192749"/>
      <!-- Frame palm_in_flex_index -->
      <site group="3" name="palm_in_flex_index" pos="0.006 0.0315 0.156" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_out_flex_index -->
      <site group="3" name="palm_out_flex_index" pos="0.006 0.0315 0.194" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_in_ext_index -->
      <site group="3" name="palm_in_ext_index" pos="-0.007 0.0315 0.156" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_out_ext_index -->
      <site group="3" name="palm_out_ext_index" pos="-0.007 0.0315 0.206" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_in_flex_middle -->
      <site group="3" name="palm_in_flex_middle" pos="0.006 0.0105 0.162" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_out_flex_middle -->
      <site group="3" name="palm_out_flex_middle" pos="0.006 0.0105 0.197" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_in_ext_middle -->
      <site group="3" name="palm_in_ext_middle" pos="-0.007 0.0105 0.162" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_out_ext_middle -->
      <site group="3" name="palm_out_ext_middle" pos="-0.007 0.0105 0.209" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_in_flex_ring -->
      <site group="3" name="palm_in_flex_ring" pos="0.006 -0.0105 0.156" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_out_flex_ring -->
      <site group="3" name="palm_out_flex_ring" pos="0.006 -0.0105 0.194" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_in_ext_ring -->
      <site group="3" name="palm_in_ext_ring" pos="-0.007 -0.0105 0.156" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_out_ext_ring -->
      <site group="3" name="palm_out_ext_ring" pos="-0.007 -0.0105 0.206" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_in_flex_pinky -->
      <site group="3" name="palm_in_flex_pinky" pos="0.006 -0.0315 0.146" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_out_flex_pinky -->
      <site group="3" name="palm_out_flex_pinky" pos="0.006 -0.0315 0.191" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_in_ext_pinky -->
      <site group="3" name="palm_in_ext_pinky" pos="-0.007 -0.0315 0.146" quat="0.5 -0.5 -0.5 -0.5"/>
      <!-- Frame palm_out_ext_pinky -->
      <site group="3" name="palm_out_ext_pinky" pos="-0.007 -0.0315 0.203" quat="0.5 -0.5 -0.5 -0.5"/>
      <geom name="spec:palm:1" size="0.009 0.042 0.0475" pos="0 0 0.1655" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:2" size="0.008 0.008041 0.025" pos="0.012369 0.031991 0.132" quat="0.559597 0.705274 0.041071 -0.433305" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:3" size="0.005 0.039 0.06" pos="0 0 0.062" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:4" size="0.00625 0.0315 0.0435" pos="0 0 0.062" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:5" size="0.003 0.035 0.045" pos="0 0 0.003" quat="-0.5 0.5 0.5 0.5" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <!-- Link thumb_proximal -->
      <body name="thumb_proximal" pos="0.022 0.046 0.132" quat="0.366422 0.805605 0.423773 0.192749">
        <!-- Joint from palm to thumb_proximal -->
        <joint axis="0 0 1" name="thumb_cmc" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.019 -3.36233e-05 -5e-12" mass="0.0054" fullinertia="2.52756e-07 9.93509e-07 9.43294e-07 0 0 -0"/>
        <!-- Part thumb_proximal -->
        <geom type="mesh" class="visual" pos="-0 -0 0" quat="1 0 -0 -0" mesh="thumb_proximal" material="thumb_proximal_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="-0 -0 0" quat="1 0 -0 -0" mesh="thumb_proximal" material="thumb_proximal_material" contype="0" conaffinity="0"/>
        <!-- Frame proximal_flex_thumb -->
        <site group="3" name="proximal_flex_thumb" pos="0.019 0.006 -0" quat="1 0 -0 -0"/>
        <!-- Frame proximal_ext_thumb -->
        <site group="3" name="proximal_ext_thumb" pos="0.019 -0.007 0" quat="1 0 -0 -0"/>
        <geom name="spec:thumb_cmc" size="0.008 0.019" pos="0.019 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
        <!-- Link thumb_intermediate -->
        <body name="thumb_intermediate" pos="0.038 -0 0" quat="1 0 -0 -0">
          <!-- Joint from thumb_proximal to thumb_intermediate -->
          <joint axis="0 0 1" name="thumb_mp" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.0115 -7.81261e-05 -1e-12" mass="0.0024" fullinertia="6.7498e-08 2.43534e-07 2.59484e-07 -0 0 -0"/>
          <!-- Part thumb_intermediate -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 -0 -0" mesh="thumb_intermediate" material="thumb_intermediate_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 -0 -0" mesh="thumb_intermediate" material="thumb_intermediate_material" contype="0" conaffinity="0"/>
          <!-- Frame intermediate_in_flex_thumb -->
          <site group="3" name="intermediate_in_flex_thumb" pos="0.008 0.006 -0" quat="1 0 -0 -0"/>
          <!-- Frame intermediate_out_flex_thumb -->
          <site group="3" name="intermediate_out_flex_thumb" pos="0.015 0.006 -0" quat="1 0 -0 -0"/>
          <!-- Frame intermediate_in_ext_thumb -->
          <site group="3" name="intermediate_in_ext_thumb" pos="-0.004 -0.007 0" quat="1 0 -0 -0"/>
          <!-- Frame intermediate_out_ext_thumb -->
          <site group="3" name="intermediate_out_ext_thumb" pos="0.027 -0.007 0" quat="1 0 -0 -0"/>
          <geom name="spec:thumb_mp" size="0.008 0.0115" pos="0.0115 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <!-- Link thumb_distal -->
          <body name="thumb_distal" pos="0.023 0 0" quat="1 0 -0 -0">
            <!-- Joint from thumb_intermediate to thumb_distal -->
            <joint axis="0 0 1" name="thumb_ip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.00828636 -3.64015e-05 0" mass="0.0025" fullinertia="9.9143e-08 1.99943e-07 1.74833e-07 6.29e-10 0 -0"/>
            <!-- Part thumb_distal -->
            <geom type="mesh" class="visual" pos="-0 0 0" quat="1 0 -0 -0" mesh="thumb_distal" material="thumb_distal_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="-0 0 0" quat="1 0 -0 -0" mesh="thumb_distal" material="thumb_distal_material" contype="0" conaffinity="0"/>
            <!-- Frame anchor_flex_thumb -->
            <site group="3" name="anchor_flex_thumb" pos="0.011 0.006 -0" quat="1 0 -0 -0"/>
            <!-- Frame anchor_ext_thumb -->
            <site group="3" name="anchor_ext_thumb" pos="0.011 -0.007 0" quat="1 0 -0 -0"/>
            <!-- Frame tip_thumb -->
            <site group="3" name="tip_thumb" pos="0.022 0 0" quat="1 0 -0 -0"/>
            <geom name="spec:thumb_ip" size="0.008 0.007" pos="0.007 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          </body>
        </body>
      </body>
      <!-- Link index_proximal -->
      <body name="index_proximal" pos="0 0.0315 0.202" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to index_proximal -->
        <joint axis="0 0 1" name="index_mcp" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.022 -3.80969e-05 -4e-12" mass="0.0046" fullinertia="2.11491e-07 1.0168e-06 9.78071e-07 -0 0 0"/>
        <!-- Part index_proximal -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_proximal" material="index_proximal_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_proximal" material="index_proximal_material" contype="0" conaffinity="0"/>
        <!-- Frame proximal_flex_index -->
        <site group="3" name="proximal_flex_index" pos="0.022 0.006 0" quat="1 0 0 0"/>
        <!-- Frame proximal_ext_index -->
        <site group="3" name="proximal_ext_index" pos="0.022 -0.007 0" quat="1 0 0 0"/>
        <geom name="spec:index_mcp" size="0.008 0.022" pos="0.022 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
        <!-- Link index_intermediate -->
        <body name="index_intermediate" pos="0.044 0 0" quat="1 0 0 0">
          <!-- Joint from index_proximal to index_intermediate -->
          <joint axis="0 0 1" name="index_pip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.013 -7.62826e-05 0" mass="0.0018" fullinertia="5.3761e-08 2.02957e-07 2.12528e-07 -0 -0 0"/>
          <!-- Part index_intermediate -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_intermediate" material="index_intermediate_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_intermediate" material="index_intermediate_material" contype="0" conaffinity="0"/>
          <!-- Frame intermediate_in_flex_index -->
          <site group="3" name="intermediate_in_flex_index" pos="0.008 0.006 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_out_flex_index -->
          <site group="3" name="intermediate_out_flex_index" pos="0.018 0.006 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_in_ext_index -->
          <site group="3" name="intermediate_in_ext_index" pos="-0.004 -0.007 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_out_ext_index -->
          <site group="3" name="intermediate_out_ext_index" pos="0.03 -0.007 0" quat="1 0 0 0"/>
          <geom name="spec:index_pip" size="0.008 0.013" pos="0.013 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <!-- Link index_distal -->
          <body name="index_distal" pos="0.026 0 0" quat="1 0 0 0">
            <!-- Joint from index_intermediate to index_distal -->
            <joint axis="0 0 1" name="index_dip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.0093921 -4.0074e-05 -0" mass="0.0046" fullinertia="1.80665e-07 3.9503e-07 3.51881e-07 1.268e-09 -0 -0"/>
            <!-- Part index_distal -->
            <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_distal" material="index_distal_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_distal" material="index_distal_material" contype="0" conaffinity="0"/>
            <!-- Frame anchor_flex_index -->
            <site group="3" name="anchor_flex_index" pos="0.011 0.006 0" quat="1 0 0 0"/>
            <!-- Frame anchor_ext_index -->
            <site group="3" name="anchor_ext_index" pos="0.011 -0.007 0" quat="1 0 0 0"/>
            <!-- Frame tip_index -->
            <site group="3" name="tip_index" pos="0.024 0 0" quat="1 0 0 0"/>
            <geom name="spec:index_dip" size="0.008 0.008" pos="0.008 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          </body>
        </body>
      </body>
      <!-- Link middle_proximal -->
      <body name="middle_proximal" pos="0 0.0105 0.205" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to middle_proximal -->
        <joint axis="0 0 1" name="middle_mcp" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.0235 -3.98792e-05 -6e-12" mass="0.0046" fullinertia="2.09969e-07 1.11285e-06 1.07574e-06 -0 0 0"/>
        <!-- Part middle_proximal -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="middle_proximal" material="middle_proximal_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="middle_proximal" material="middle_proximal_material" contype="0" conaffinity="0"/>
        <!-- Frame proximal_flex_middle -->
        <site group="3" name="proximal_flex_middle" pos="0.0235 0.006 0" quat="1 0 0 0"/>
        <!-- Frame proximal_ext_middle -->
        <site group="3" name="proximal_ext_middle" pos="0.0235 -0.007 0" quat="1 0 0 0"/>
        <geom name="spec:middle_mcp" size="0.008 0.0235" pos="0.0235 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
        <!-- Link middle_intermediate -->
        <body name="middle_intermediate" pos="0.047 0 0" quat="1 0 0 0">
          <!-- Joint from middle_proximal to middle_intermediate -->
          <joint axis="0 0 1" name="middle_pip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.014 -7.53063e-05 2e-12" mass="0.0018" fullinertia="5.5423e-08 2.17779e-07 2.26084e-07 0 -0 0"/>
          <!-- Part middle_intermediate -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="middle_intermediate" material="middle_intermediate_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="middle_intermediate" material="middle_intermediate_material" contype="0" conaffinity="0"/>
          <!-- Frame intermediate_in_flex_middle -->
          <site group="3" name="intermediate_in_flex_middle" pos="0.008 0.006 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_out_flex_middle -->
          <site group="3" name="intermediate_out_flex_middle" pos="0.02 0.006 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_in_ext_middle -->
          <site group="3" name="intermediate_in_ext_middle" pos="-0.004 -0.007 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_out_ext_middle -->
          <site group="3" name="intermediate_out_ext_middle" pos="0.032 -0.007 0" quat="1 0 0 0"/>
          <geom name="spec:middle_pip" size="0.008 0.014" pos="0.014 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <!-- Link middle_distal -->
          <body name="middle_distal" pos="0.028 0 0" quat="1 0 0 0">
            <!-- Joint from middle_intermediate to middle_distal -->
            <joint axis="0 0 1" name="middle_dip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.00993483 -4.1623e-05 2e-12" mass="0.0046" fullinertia="1.79983e-07 4.09715e-07 3.67887e-07 1.314e-09 0 -0"/>
            <!-- Part middle_distal -->
            <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="middle_distal" material="middle_distal_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="middle_distal" material="middle_distal_material" contype="0" conaffinity="0"/>
            <!-- Frame anchor_flex_middle -->
            <site group="3" name="anchor_flex_middle" pos="0.011 0.006 0" quat="1 0 0 0"/>
            <!-- Frame anchor_ext_middle -->
            <site group="3" name="anchor_ext_middle" pos="0.011 -0.007 0" quat="1 0 0 0"/>
            <!-- Frame tip_middle -->
            <site group="3" name="tip_middle" pos="0.025 0 0" quat="1 0 0 0"/>
            <geom name="spec:middle_dip" size="0.008 0.0085" pos="0.0085 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          </body>
        </body>
      </body>
      <!-- Link ring_proximal -->
      <body name="ring_proximal" pos="0 -0.0105 0.202" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to ring_proximal -->
        <joint axis="0 0 1" name="ring_mcp" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.022 -3.80969e-05 -4e-12" mass="0.0046" fullinertia="2.11491e-07 1.0168e-06 9.78071e-07 -0 0 0"/>
        <!-- Part ring_proximal -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="ring_proximal" material="ring_proximal_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="ring_proximal" material="ring_proximal_material" contype="0" conaffinity="0"/>
        <!-- Frame proximal_flex_ring -->
        <site group="3" name="proximal_flex_ring" pos="0.022 0.006 0" quat="1 0 0 0"/>
        <!-- Frame proximal_ext_ring -->
        <site group="3" name="proximal_ext_ring" pos="0.022 -0.007 0" quat="1 0 0 0"/>
        <geom name="spec:ring_mcp" size="0.008 0.022" pos="0.022 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
        <!-- Link ring_intermediate -->
        <body name="ring_intermediate" pos="0.044 0 0" quat="1 0 0 0">
          <!-- Joint from ring_proximal to ring_intermediate -->
          <joint axis="0 0 1" name="ring_pip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.013 -7.62826e-05 0" mass="0.0018" fullinertia="5.3761e-08 2.02957e-07 2.12528e-07 -0 -0 0"/>
          <!-- Part ring_intermediate -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="ring_intermediate" material="ring_intermediate_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="ring_intermediate" material="ring_intermediate_material" contype="0" conaffinity="0"/>
          <!-- Frame intermediate_in_flex_ring -->
          <site group="3" name="intermediate_in_flex_ring" pos="0.008 0.006 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_out_flex_ring -->
          <site group="3" name="intermediate_out_flex_ring" pos="0.018 0.006 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_in_ext_ring -->
          <site group="3" name="intermediate_in_ext_ring" pos="-0.004 -0.007 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_out_ext_ring -->
          <site group="3" name="intermediate_out_ext_ring" pos="0.03 -0.007 0" quat="1 0 0 0"/>
          <geom name="spec:ring_pip" size="0.008 0.013" pos="0.013 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <!-- Link ring_distal -->
          <body name="ring_distal" pos="0.026 0 0" quat="1 0 0 0">
            <!-- Joint from ring_intermediate to ring_distal -->
            <joint axis="0 0 1" name="ring_dip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.0093921 -4.0074e-05 -0" mass="0.0046" fullinertia="1.80665e-07 3.9503e-07 3.51881e-07 1.268e-09 -0 -0"/>
            <!-- Part ring_distal -->
            <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="ring_distal" material="ring_distal_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="ring_distal" material="ring_distal_material" contype="0" conaffinity="0"/>
            <!-- Frame anchor_flex_ring -->
            <site group="3" name="anchor_flex_ring" pos="0.011 0.006 0" quat="1 0 0 0"/>
            <!-- Frame anchor_ext_ring -->
            <site group="3" name="anchor_ext_ring" pos="0.011 -0.007 0" quat="1 0 0 0"/>
            <!-- Frame tip_ring -->
            <site group="3" name="tip_ring" pos="0.024 0 0" quat="1 0 0 0"/>
            <geom name="spec:ring_dip" size="0.008 0.008" pos="0.008 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          </body>
        </body>
      </body>
      <!-- Link pinky_proximal -->
      <body name="pinky_proximal" pos="0 -0.0315 0.199" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to pinky_proximal -->
        <joint axis="0 0 1" name="pinky_mcp" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.019 -3.36233e-05 -5e-12" mass="0.0046" fullinertia="2.15311e-07 8.46323e-07 8.03547e-07 0 0 -0"/>
        <!-- Part pinky_proximal -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="pinky_proximal" material="pinky_proximal_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="pinky_proximal" material="pinky_proximal_material" contype="0" conaffinity="0"/>
        <!-- Frame proximal_flex_pinky -->
        <site group="3" name="proximal_flex_pinky" pos="0.019 0.006 0" quat="1 0 0 0"/>
        <!-- Frame proximal_ext_pinky -->
        <site group="3" name="proximal_ext_pinky" pos="0.019 -0.007 0" quat="1 0 0 0"/>
        <geom name="spec:pinky_mcp" size="0.008 0.019" pos="0.019 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
        <!-- Link pinky_intermediate -->
        <body name="pinky_intermediate" pos="0.038 0 0" quat="1 0 0 0">
          <!-- Joint from pinky_proximal to pinky_intermediate -->
          <joint axis="0 0 1" name="pinky_pip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.011 -7.88748e-05 -1e-12" mass="0.0018" fullinertia="4.935e-08 1.76367e-07 1.89301e-07 -0 0 -0"/>
          <!-- Part pinky_intermediate -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="pinky_intermediate" material="pinky_intermediate_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="pinky_intermediate" material="pinky_intermediate_material" contype="0" conaffinity="0"/>
          <!-- Frame intermediate_in_flex_pinky -->
          <site group="3" name="intermediate_in_flex_pinky" pos="0.008 0.006 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_out_flex_pinky -->
          <site group="3" name="intermediate_out_flex_pinky" pos="0.014 0.006 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_in_ext_pinky -->
          <site group="3" name="intermediate_in_ext_pinky" pos="-0.004 -0.007 0" quat="1 0 0 0"/>
          <!-- Frame intermediate_out_ext_pinky -->
          <site group="3" name="intermediate_out_ext_pinky" pos="0.026 -0.007 0" quat="1 0 0 0"/>
          <geom name="spec:pinky_pip" size="0.008 0.011" pos="0.011 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <!-- Link pinky_distal -->
          <body name="pinky_distal" pos="0.022 0 0" quat="1 0 0 0">
            <!-- Joint from pinky_intermediate to pinky_distal -->
            <joint axis="0 0 1" name="pinky_dip" type="hinge" range="0.0 1.5707963267948966" stiffness="0.042" springref="-0.10472" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.00772064 -3.4215e-05 -2e-12" mass="0.0046" fullinertia="1.83532e-07 3.55438e-07 3.0746e-07 1.091e-09 -0 0"/>
            <!-- Part pinky_distal -->
            <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="pinky_distal" material="pinky_distal_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="pinky_distal" material="pinky_distal_material" contype="0" conaffinity="0"/>
            <!-- Frame anchor_flex_pinky -->
            <site group="3" name="anchor_flex_pinky" pos="0.011 0.006 0" quat="1 0 0 0"/>
            <!-- Frame anchor_ext_pinky -->
            <site group="3" name="anchor_ext_pinky" pos="0.011 -0.007 0" quat="1 0 0 0"/>
            <!-- Frame tip_pinky -->
            <site group="3" name="tip_pinky" pos="0.021 0 0" quat="1 0 0 0"/>
            <geom name="spec:pinky_dip" size="0.008 0.0065" pos="0.0065 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          </body>
        </body>
      </body>
      <!-- Link horn_thumb -->
      <body name="horn_thumb" pos="0 0.018 0.03" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to horn_thumb -->
        <joint axis="0 0 1" name="servo_thumb" type="hinge" range="0.0 3.141592653589793" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0 0 0" mass="0.0003" fullinertia="2.4862e-08 2.4862e-08 4.8893e-08 0 0 0"/>
        <!-- Part horn -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <!-- Frame horn_flex_thumb -->
        <site group="3" name="horn_flex_thumb" pos="0 0.017 0" quat="1 0 0 0"/>
        <!-- Frame horn_ext_thumb -->
        <site group="3" name="horn_ext_thumb" pos="0 -0.017 0" quat="1 0 0 0"/>
      </body>
      <!-- Link horn_index -->
      <body name="horn_index" pos="0 0.032 0.062" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to horn_index -->
        <joint axis="0 0 1" name="servo_index" type="hinge" range="0.0 3.141592653589793" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0 0 0" mass="0.0003" fullinertia="2.4862e-08 2.4862e-08 4.8893e-08 0 0 0"/>
        <!-- Part horn -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <!-- Frame horn_flex_index -->
        <site group="3" name="horn_flex_index" pos="0 0.017 0" quat="1 0 0 0"/>
        <!-- Frame horn_ext_index -->
        <site group="3" name="horn_ext_index" pos="0 -0.017 0" quat="1 0 0 0"/>
      </body>
      <!-- Link horn_middle -->
      <body name="horn_middle" pos="0 0.005 0.094" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to horn_middle -->
        <joint axis="0 0 1" name="servo_middle" type="hinge" range="0.0 3.141592653589793" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0 0 0" mass="0.0003" fullinertia="2.4862e-08 2.4862e-08 4.8893e-08 0 0 0"/>
        <!-- Part horn -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <!-- Frame horn_flex_middle -->
        <site group="3" name="horn_flex_middle" pos="0 0.017 0" quat="1 0 0 0"/>
        <!-- Frame horn_ext_middle -->
        <site group="3" name="horn_ext_middle" pos="0 -0.017 0" quat="1 0 0 0"/>
      </body>
      <!-- Link horn_ring -->
      <body name="horn_ring" pos="0 -0.005 0.094" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to horn_ring -->
        <joint axis="0 0 1" name="servo_ring" type="hinge" range="0.0 3.141592653589793" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0 0 0" mass="0.0003" fullinertia="2.4862e-08 2.4862e-08 4.8893e-08 0 0 0"/>
        <!-- Part horn -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <!-- Frame horn_flex_ring -->
        <site group="3" name="horn_flex_ring" pos="0 0.017 0" quat="1 0 0 0"/>
        <!-- Frame horn_ext_ring -->
        <site group="3" name="horn_ext_ring" pos="0 -0.017 0" quat="1 0 0 0"/>
      </body>
      <!-- Link horn_pinky -->
      <body name="horn_pinky" pos="0 -0.032 0.062" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to horn_pinky -->
        <joint axis="0 0 1" name="servo_pinky" type="hinge" range="0.0 3.141592653589793" damping="0.01" armature="0.0001" frictionloss="0.001" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0 0 0" mass="0.0003" fullinertia="2.4862e-08 2.4862e-08 4.8893e-08 0 0 0"/>
        <!-- Part horn -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="horn" material="horn_material" contype="0" conaffinity="0"/>
        <!-- Frame horn_flex_pinky -->
        <site group="3" name="horn_flex_pinky" pos="0 0.017 0" quat="1 0 0 0"/>
        <!-- Frame horn_ext_pinky -->
        <site group="3" name="horn_ext_pinky" pos="0 -0.017 0" quat="1 0 0 0"/>
      </body>
    </body>
  </worldbody>
  <asset>
    <mesh file="foot.stl"/>
    <mesh file="forearm.stl"/>
    <mesh file="horn.stl"/>
    <mesh file="index_distal.stl"/>
    <mesh file="index_intermediate.stl"/>
    <mesh file="index_proximal.stl"/>
    <mesh file="middle_distal.stl"/>
    <mesh file="middle_intermediate.stl"/>
    <mesh file="middle_proximal.stl"/>
    <mesh file="palm.stl"/>
    <mesh file="pinky_distal.stl"/>
    <mesh file="pinky_intermediate.stl"/>
    <mesh file="pinky_proximal.stl"/>
    <mesh file="ring_distal.stl"/>
    <mesh file="ring_intermediate.stl"/>
    <mesh file="ring_proximal.stl"/>
    <mesh file="servos.stl"/>
    <mesh file="thumb_distal.stl"/>
    <mesh file="thumb_intermediate.stl"/>
    <mesh file="thumb_mount.stl"/>
    <mesh file="thumb_proximal.stl"/>
    <material name="palm_material" rgba="0.27 0.3 0.35 1"/>
    <material name="thumb_mount_material" rgba="0.27 0.3 0.35 1"/>
    <material name="forearm_material" rgba="0.27 0.3 0.35 1"/>
    <material name="servos_material" rgba="0.12 0.3 0.75 1"/>
    <material name="foot_material" rgba="0.27 0.3 0.35 1"/>
    <material name="thumb_proximal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="thumb_intermediate_material" rgba="0.9 0.89 0.85 1"/>
    <material name="thumb_distal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="index_proximal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="index_intermediate_material" rgba="0.9 0.89 0.85 1"/>
    <material name="index_distal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="middle_proximal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="middle_intermediate_material" rgba="0.9 0.89 0.85 1"/>
    <material name="middle_distal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="ring_proximal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="ring_intermediate_material" rgba="0.9 0.89 0.85 1"/>
    <material name="ring_distal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="pinky_proximal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="pinky_intermediate_material" rgba="0.9 0.89 0.85 1"/>
    <material name="pinky_distal_material" rgba="0.9 0.89 0.85 1"/>
    <material name="horn_material" rgba="0.9 0.89 0.85 1"/>
  </asset>
  <equality />
  <actuator>
    <motor name="pull_thumb" tendon="tendon_flex_thumb" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pull_index" tendon="tendon_flex_index" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pull_middle" tendon="tendon_flex_middle" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pull_ring" tendon="tendon_flex_ring" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pull_pinky" tendon="tendon_flex_pinky" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
  </actuator>
  <custom>
    <text name="spec:stamp" data="version=1 sha256=962eab49ad5ddaa0e9c569738d7cae91dc60247e629debf7edd29dd620de0f35"/>
  </custom>
</mujoco>
