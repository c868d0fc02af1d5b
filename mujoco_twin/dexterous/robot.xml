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
    <spatial name="thumb_opp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.059812">
      <site site="spool_thumb_opp_flexor"/>
      <site site="wrist_thumb_opp_flexor"/>
      <site site="palm_thumb_opp_flexor"/>
      <site site="spec:thumb_opp_flexor:thumb_opp:in"/>
      <geom geom="spec:pulley:thumb_opp_flexor:thumb_opp" sidesite="spec:thumb_opp_flexor:thumb_opp:side"/>
      <site site="spec:thumb_opp_flexor:thumb_opp:out"/>
    </spatial>
    <spatial name="thumb_opp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.045613">
      <site site="spool_thumb_opp_extensor"/>
      <site site="wrist_thumb_opp_extensor"/>
      <site site="palm_thumb_opp_extensor"/>
      <site site="spec:thumb_opp_extensor:thumb_opp:in"/>
      <geom geom="spec:pulley:thumb_opp_extensor:thumb_opp" sidesite="spec:thumb_opp_extensor:thumb_opp:side"/>
      <site site="spec:thumb_opp_extensor:thumb_opp:out"/>
    </spatial>
    <spatial name="thumb_cmc_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.09219">
      <site site="spool_thumb_cmc_flexor"/>
      <site site="wrist_thumb_cmc_flexor"/>
      <site site="palm_thumb_cmc_flexor"/>
      <site site="spec:thumb_cmc_flexor:thumb_opp"/>
      <site site="spec:thumb_cmc_flexor:thumb_cmc:in"/>
      <geom geom="spec:pulley:thumb_cmc_flexor:thumb_cmc" sidesite="spec:thumb_cmc_flexor:thumb_cmc:side"/>
      <site site="spec:thumb_cmc_flexor:thumb_cmc:out"/>
    </spatial>
    <spatial name="thumb_cmc_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.091676">
      <site site="spool_thumb_cmc_extensor"/>
      <site site="wrist_thumb_cmc_extensor"/>
      <site site="palm_thumb_cmc_extensor"/>
      <site site="spec:thumb_cmc_extensor:thumb_opp"/>
      <site site="spec:thumb_cmc_extensor:thumb_cmc:in"/>
      <geom geom="spec:pulley:thumb_cmc_extensor:thumb_cmc" sidesite="spec:thumb_cmc_extensor:thumb_cmc:side"/>
      <site site="spec:thumb_cmc_extensor:thumb_cmc:out"/>
    </spatial>
    <spatial name="thumb_mp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.168171">
      <site site="spool_thumb_mp_flexor"/>
      <site site="wrist_thumb_mp_flexor"/>
      <site site="palm_thumb_mp_flexor"/>
      <site site="spec:thumb_mp_flexor:thumb_opp"/>
      <site site="spec:thumb_mp_flexor:thumb_cmc"/>
      <site site="spec:thumb_mp_flexor:thumb_mp:in"/>
      <geom geom="spec:pulley:thumb_mp_flexor:thumb_mp" sidesite="spec:thumb_mp_flexor:thumb_mp:side"/>
      <site site="spec:thumb_mp_flexor:thumb_mp:out"/>
    </spatial>
    <spatial name="thumb_mp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.165698">
      <site site="spool_thumb_mp_extensor"/>
      <site site="wrist_thumb_mp_extensor"/>
      <site site="palm_thumb_mp_extensor"/>
      <site site="spec:thumb_mp_extensor:thumb_opp"/>
      <site site="spec:thumb_mp_extensor:thumb_cmc"/>
      <site site="spec:thumb_mp_extensor:thumb_mp:in"/>
      <geom geom="spec:pulley:thumb_mp_extensor:thumb_mp" sidesite="spec:thumb_mp_extensor:thumb_mp:side"/>
      <site site="spec:thumb_mp_extensor:thumb_mp:out"/>
    </spatial>
    <spatial name="thumb_ip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.23303">
      <site site="spool_thumb_ip_flexor"/>
      <site site="wrist_thumb_ip_flexor"/>
      <site site="palm_thumb_ip_flexor"/>
      <site site="spec:thumb_ip_flexor:thumb_opp"/>
      <site site="spec:thumb_ip_flexor:thumb_cmc"/>
      <site site="spec:thumb_ip_flexor:thumb_mp"/>
      <site site="spec:thumb_ip_flexor:thumb_ip:in"/>
      <geom geom="spec:pulley:thumb_ip_flexor:thumb_ip" sidesite="spec:thumb_ip_flexor:thumb_ip:side"/>
      <site site="spec:thumb_ip_flexor:thumb_ip:out"/>
    </spatial>
    <spatial name="thumb_ip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.231535">
      <site site="spool_thumb_ip_extensor"/>
      <site site="wrist_thumb_ip_extensor"/>
      <site site="palm_thumb_ip_extensor"/>
      <site site="spec:thumb_ip_extensor:thumb_opp"/>
      <site site="spec:thumb_ip_extensor:thumb_cmc"/>
      <site site="spec:thumb_ip_extensor:thumb_mp"/>
      <site site="spec:thumb_ip_extensor:thumb_ip:in"/>
      <geom geom="spec:pulley:thumb_ip_extensor:thumb_ip" sidesite="spec:thumb_ip_extensor:thumb_ip:side"/>
      <site site="spec:thumb_ip_extensor:thumb_ip:out"/>
    </spatial>
    <spatial name="index_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.098544">
      <site site="spool_index_abd_flexor"/>
      <site site="wrist_index_abd_flexor"/>
      <site site="palm_index_abd_flexor"/>
      <site site="spec:index_abd_flexor:index_abd:in"/>
      <geom geom="spec:pulley:index_abd_flexor:index_abd" sidesite="spec:index_abd_flexor:index_abd:side"/>
      <site site="spec:index_abd_flexor:index_abd:out"/>
    </spatial>
    <spatial name="index_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.102232">
      <site site="spool_index_abd_extensor"/>
      <site site="wrist_index_abd_extensor"/>
      <site site="palm_index_abd_extensor"/>
      <site site="spec:index_abd_extensor:index_abd:in"/>
      <geom geom="spec:pulley:index_abd_extensor:index_abd" sidesite="spec:index_abd_extensor:index_abd:side"/>
      <site site="spec:index_abd_extensor:index_abd:out"/>
    </spatial>
    <spatial name="index_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.153721">
      <site site="spool_index_mcp_flexor"/>
      <site site="wrist_index_mcp_flexor"/>
      <site site="palm_index_mcp_flexor"/>
      <site site="spec:index_mcp_flexor:index_abd"/>
      <site site="spec:index_mcp_flexor:index_mcp:in"/>
      <geom geom="spec:pulley:index_mcp_flexor:index_mcp" sidesite="spec:index_mcp_flexor:index_mcp:side"/>
      <site site="spec:index_mcp_flexor:index_mcp:out"/>
    </spatial>
    <spatial name="index_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.151089">
      <site site="spool_index_mcp_extensor"/>
      <site site="wrist_index_mcp_extensor"/>
      <site site="palm_index_mcp_extensor"/>
      <site site="spec:index_mcp_extensor:index_abd"/>
      <site site="spec:index_mcp_extensor:index_mcp:in"/>
      <geom geom="spec:pulley:index_mcp_extensor:index_mcp" sidesite="spec:index_mcp_extensor:index_mcp:side"/>
      <site site="spec:index_mcp_extensor:index_mcp:out"/>
    </spatial>
    <spatial name="index_pip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.234005">
      <site site="spool_index_pip_flexor"/>
      <site site="wrist_index_pip_flexor"/>
      <site site="palm_index_pip_flexor"/>
      <site site="spec:index_pip_flexor:index_abd"/>
      <site site="spec:index_pip_flexor:index_mcp"/>
      <site site="spec:index_pip_flexor:index_pip:in"/>
      <geom geom="spec:pulley:index_pip_flexor:index_pip" sidesite="spec:index_pip_flexor:index_pip:side"/>
      <site site="spec:index_pip_flexor:index_pip:out"/>
    </spatial>
    <spatial name="index_pip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.231157">
      <site site="spool_index_pip_extensor"/>
      <site site="wrist_index_pip_extensor"/>
      <site site="palm_index_pip_extensor"/>
      <site site="spec:index_pip_extensor:index_abd"/>
      <site site="spec:index_pip_extensor:index_mcp"/>
      <site site="spec:index_pip_extensor:index_pip:in"/>
      <geom geom="spec:pulley:index_pip_extensor:index_pip" sidesite="spec:index_pip_extensor:index_pip:side"/>
      <site site="spec:index_pip_extensor:index_pip:out"/>
    </spatial>
    <spatial name="middle_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.200371">
      <site site="spool_middle_abd_flexor"/>
      <site site="wrist_middle_abd_flexor"/>
      <site site="palm_middle_abd_flexor"/>
      <site site="spec:middle_abd_flexor:middle_abd:in"/>
      <geom geom="spec:pulley:middle_abd_flexor:middle_abd" sidesite="spec:middle_abd_flexor:middle_abd:side"/>
      <site site="spec:middle_abd_flexor:middle_abd:out"/>
    </spatial>
    <spatial name="middle_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.200999">
      <site site="spool_middle_abd_extensor"/>
      <site site="wrist_middle_abd_extensor"/>
      <site site="palm_middle_abd_extensor"/>
      <site site="spec:middle_abd_extensor:middle_abd:in"/>
      <geom geom="spec:pulley:middle_abd_extensor:middle_abd" sidesite="spec:middle_abd_extensor:middle_abd:side"/>
      <site site="spec:middle_abd_extensor:middle_abd:out"/>
    </spatial>
    <spatial name="middle_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.122373">
      <site site="spool_middle_mcp_flexor"/>
      <site site="wrist_middle_mcp_flexor"/>
      <site site="palm_middle_mcp_flexor"/>
      <site site="spec:middle_mcp_flexor:middle_abd"/>
      <site site="spec:middle_mcp_flexor:middle_mcp:in"/>
      <geom geom="spec:pulley:middle_mcp_flexor:middle_mcp" sidesite="spec:middle_mcp_flexor:middle_mcp:side"/>
      <site site="spec:middle_mcp_flexor:middle_mcp:out"/>
    </spatial>
    <spatial name="middle_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.119586">
      <site site="spool_middle_mcp_extensor"/>
      <site site="wrist_middle_mcp_extensor"/>
      <site site="palm_middle_mcp_extensor"/>
      <site site="spec:middle_mcp_extensor:middle_abd"/>
      <site site="spec:middle_mcp_extensor:middle_mcp:in"/>
      <geom geom="spec:pulley:middle_mcp_extensor:middle_mcp" sidesite="spec:middle_mcp_extensor:middle_mcp:side"/>
      <site site="spec:middle_mcp_extensor:middle_mcp:out"/>
    </spatial>
    <spatial name="middle_pip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.20255">
      <site site="spool_middle_pip_flexor"/>
      <site site="wrist_middle_pip_flexor"/>
      <site site="palm_middle_pip_flexor"/>
      <site site="spec:middle_pip_flexor:middle_abd"/>
      <site site="spec:middle_pip_flexor:middle_mcp"/>
      <site site="spec:middle_pip_flexor:middle_pip:in"/>
      <geom geom="spec:pulley:middle_pip_flexor:middle_pip" sidesite="spec:middle_pip_flexor:middle_pip:side"/>
      <site site="spec:middle_pip_flexor:middle_pip:out"/>
    </spatial>
    <spatial name="middle_pip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.199539">
      <site site="spool_middle_pip_extensor"/>
      <site site="wrist_middle_pip_extensor"/>
      <site site="palm_middle_pip_extensor"/>
      <site site="spec:middle_pip_extensor:middle_abd"/>
      <site site="spec:middle_pip_extensor:middle_mcp"/>
      <site site="spec:middle_pip_extensor:middle_pip:in"/>
      <geom geom="spec:pulley:middle_pip_extensor:middle_pip" sidesite="spec:middle_pip_extensor:middle_pip:side"/>
      <site site="spec:middle_pip_extensor:middle_pip:out"/>
    </spatial>
    <spatial name="ring_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.163548">
      <site site="spool_ring_abd_flexor"/>
      <site site="wrist_ring_abd_flexor"/>
      <site site="palm_ring_abd_flexor"/>
      <site site="spec:ring_abd_flexor:ring_abd:in"/>
      <geom geom="spec:pulley:ring_abd_flexor:ring_abd" sidesite="spec:ring_abd_flexor:ring_abd:side"/>
      <site site="spec:ring_abd_flexor:ring_abd:out"/>
    </spatial>
    <spatial name="ring_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.164092">
      <site site="spool_ring_abd_extensor"/>
      <site site="wrist_ring_abd_extensor"/>
      <site site="palm_ring_abd_extensor"/>
      <site site="spec:ring_abd_extensor:ring_abd:in"/>
      <geom geom="spec:pulley:ring_abd_extensor:ring_abd" sidesite="spec:ring_abd_extensor:ring_abd:side"/>
      <site site="spec:ring_abd_extensor:ring_abd:out"/>
    </spatial>
    <spatial name="ring_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.218725">
      <site site="spool_ring_mcp_flexor"/>
      <site site="wrist_ring_mcp_flexor"/>
      <site site="palm_ring_mcp_flexor"/>
      <site site="spec:ring_mcp_flexor:ring_abd"/>
      <site site="spec:ring_mcp_flexor:ring_mcp:in"/>
      <geom geom="spec:pulley:ring_mcp_flexor:ring_mcp" sidesite="spec:ring_mcp_flexor:ring_mcp:side"/>
      <site site="spec:ring_mcp_flexor:ring_mcp:out"/>
    </spatial>
    <spatial name="ring_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.212948">
      <site site="spool_ring_mcp_extensor"/>
      <site site="wrist_ring_mcp_extensor"/>
      <site site="palm_ring_mcp_extensor"/>
      <site site="spec:ring_mcp_extensor:ring_abd"/>
      <site site="spec:ring_mcp_extensor:ring_mcp:in"/>
      <geom geom="spec:pulley:ring_mcp_extensor:ring_mcp" sidesite="spec:ring_mcp_extensor:ring_mcp:side"/>
      <site site="spec:ring_mcp_extensor:ring_mcp:out"/>
    </spatial>
    <spatial name="ring_pip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.165534">
      <site site="spool_ring_pip_flexor"/>
      <site site="wrist_ring_pip_flexor"/>
      <site site="palm_ring_pip_flexor"/>
      <site site="spec:ring_pip_flexor:ring_abd"/>
      <site site="spec:ring_pip_flexor:ring_mcp"/>
      <site site="spec:ring_pip_flexor:ring_pip:in"/>
      <geom geom="spec:pulley:ring_pip_flexor:ring_pip" sidesite="spec:ring_pip_flexor:ring_pip:side"/>
      <site site="spec:ring_pip_flexor:ring_pip:out"/>
    </spatial>
    <spatial name="ring_pip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.162512">
      <site site="spool_ring_pip_extensor"/>
      <site site="wrist_ring_pip_extensor"/>
      <site site="palm_ring_pip_extensor"/>
      <site site="spec:ring_pip_extensor:ring_abd"/>
      <site site="spec:ring_pip_extensor:ring_mcp"/>
      <site site="spec:ring_pip_extensor:ring_pip:in"/>
      <geom geom="spec:pulley:ring_pip_extensor:ring_pip" sidesite="spec:ring_pip_extensor:ring_pip:side"/>
      <site site="spec:ring_pip_extensor:ring_pip:out"/>
    </spatial>
    <spatial name="pinky_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.126614">
      <site site="spool_pinky_abd_flexor"/>
      <site site="wrist_pinky_abd_flexor"/>
      <site site="palm_pinky_abd_flexor"/>
      <site site="spec:pinky_abd_flexor:pinky_abd:in"/>
      <geom geom="spec:pulley:pinky_abd_flexor:pinky_abd" sidesite="spec:pinky_abd_flexor:pinky_abd:side"/>
      <site site="spec:pinky_abd_flexor:pinky_abd:out"/>
    </spatial>
    <spatial name="pinky_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.127078">
      <site site="spool_pinky_abd_extensor"/>
      <site site="wrist_pinky_abd_extensor"/>
      <site site="palm_pinky_abd_extensor"/>
      <site site="spec:pinky_abd_extensor:pinky_abd:in"/>
      <geom geom="spec:pulley:pinky_abd_extensor:pinky_abd" sidesite="spec:pinky_abd_extensor:pinky_abd:side"/>
      <site site="spec:pinky_abd_extensor:pinky_abd:out"/>
    </spatial>
    <spatial name="pinky_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.181791">
      <site site="spool_pinky_mcp_flexor"/>
      <site site="wrist_pinky_mcp_flexor"/>
      <site site="palm_pinky_mcp_flexor"/>
      <site site="spec:pinky_mcp_flexor:pinky_abd"/>
      <site site="spec:pinky_mcp_flexor:pinky_mcp:in"/>
      <geom geom="spec:pulley:pinky_mcp_flexor:pinky_mcp" sidesite="spec:pinky_mcp_flexor:pinky_mcp:side"/>
      <site site="spec:pinky_mcp_flexor:pinky_mcp:out"/>
    </spatial>
    <spatial name="pinky_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.175934">
      <site site="spool_pinky_mcp_extensor"/>
      <site site="wrist_pinky_mcp_extensor"/>
      <site site="palm_pinky_mcp_extensor"/>
      <site site="spec:pinky_mcp_extensor:pinky_abd"/>
      <site site="spec:pinky_mcp_extensor:pinky_mcp:in"/>
      <geom geom="spec:pulley:pinky_mcp_extensor:pinky_mcp" sidesite="spec:pinky_mcp_extensor:pinky_mcp:side"/>
      <site site="spec:pinky_mcp_extensor:pinky_mcp:out"/>
    </spatial>
    <spatial name="pinky_pip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.256086">
      <site site="spool_pinky_pip_flexor"/>
      <site site="wrist_pinky_pip_flexor"/>
      <site site="palm_pinky_pip_flexor"/>
      <site site="spec:pinky_pip_flexor:pinky_abd"/>
      <site site="spec:pinky_pip_flexor:pinky_mcp"/>
      <site site="spec:pinky_pip_flexor:pinky_pip:in"/>
      <geom geom="spec:pulley:pinky_pip_flexor:pinky_pip" sidesite="spec:pinky_pip_flexor:pinky_pip:side"/>
      <site site="spec:pinky_pip_flexor:pinky_pip:out"/>
    </spatial>
    <spatial name="pinky_pip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.250082">
      <site site="spool_pinky_pip_extensor"/>
      <site site="wrist_pinky_pip_extensor"/>
      <site site="palm_pinky_pip_extensor"/>
      <site site="spec:pinky_pip_extensor:pinky_abd"/>
      <site site="spec:pinky_pip_extensor:pinky_mcp"/>
      <site site="spec:pinky_pip_extensor:pinky_pip:in"/>
      <geom geom="spec:pulley:pinky_pip_extensor:pinky_pip" sidesite="spec:pinky_pip_extensor:pinky_pip:side"/>
      <site site="spec:pinky_pip_extensor:pinky_pip:out"/>
    </spatial>
  </tendon>
  <contact>
    <exclude body1="palm" body2="horn_index_abd"/>
    <exclude body1="palm" body2="horn_index_mcp"/>
    <exclude body1="palm" body2="horn_index_pip"/>
    <exclude body1="palm" body2="horn_middle_abd"/>
    <exclude body1="palm" body2="horn_middle_mcp"/>
    <exclude body1="palm" body2="horn_middle_pip"/>
    <exclude body1="palm" body2="horn_pinky_abd"/>
    <exclude body1="palm" body2="horn_pinky_mcp"/>
    <exclude body1="palm" body2="horn_pinky_pip"/>
    <exclude body1="palm" body2="horn_ring_abd"/>
    <exclude body1="palm" body2="horn_ring_mcp"/>
    <exclude body1="palm" body2="horn_ring_pip"/>
    <exclude body1="palm" body2="horn_thumb_cmc"/>
    <exclude body1="palm" body2="horn_thumb_ip"/>
    <exclude body1="palm" body2="horn_thumb_mp"/>
    <exclude body1="palm" body2="horn_thumb_opp"/>
    <exclude body1="palm" body2="index_abd"/>
    <exclude body1="palm" body2="index_mcp"/>
    <exclude body1="palm" body2="middle_abd"/>
    <exclude body1="palm" body2="middle_mcp"/>
    <exclude body1="palm" body2="pinky_abd"/>
    <exclude body1="palm" body2="pinky_mcp"/>
    <exclude body1="palm" body2="ring_abd"/>
    <exclude body1="palm" body2="ring_mcp"/>
    <exclude body1="palm" body2="thumb_cmc"/>
    <exclude body1="palm" body2="thumb_opp"/>
  </contact>
  <worldbody>
    <!-- Link palm -->
    <body name="palm" pos="0 0 0" quat="1 0 0 0" childclass="tendon_hand">
      <inertial pos="7.00471e-06 8.35304e-05 0.091092" mass="0.765796" fullinertia="0.00320379 0.00273863 0.000547636 -2.02261e-07 -3.91091e-07 -5.20872e-06"/>
      <!-- Part palm -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="palm" material="palm_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="palm" material="palm_material" contype="0" conaffinity="0"/>
      <!-- Part thumb_mount -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="thumb_mount" material="thumb_mount_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="thumb_mount" material="thumb_mount_material" contype="0" conaffinity="0"/>
      <!-- Part index_mount -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_mount" material="index_mount_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_mount" material="index_mount_material" contype="0" conaffinity="0"/>
      <!-- Part middle_mount -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="middle_mount" material="middle_mount_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="middle_mount" material="middle_mount_material" contype="0" conaffinity="0"/>
      <!-- Part ring_mount -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="ring_mount" material="ring_mount_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="ring_mount" material="ring_mount_material" contype="0" conaffinity="0"/>
      <!-- Part pinky_mount -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="pinky_mount" material="pinky_mount_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="pinky_mount" material="pinky_mount_material" contype="0" conaffinity="0"/>
      <!-- Part forearm -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="forearm" material="forearm_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="forearm" material="forearm_material" contype="0" conaffinity="0"/>
      <!-- Part servos -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="servos" material="servos_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="servos" material="servos_material" contype="0" conaffinity="0"/>
      <!-- Part table_b9ee87fd -->
      <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="foot" material="foot_material" contype="0" conaffinity="0"/>
      <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="foot" material="foot_material" contype="0" conaffinity="0"/>
      <!-- Frame spool_thumb_opp_flexor -->
      <site group="3" name="spool_thumb_opp_flexor" pos="0.014 0.039 0.137" quat="1 0 0 0"/>
      <!-- Frame wrist_thumb_opp_flexor -->
      <site group="3" name="wrist_thumb_opp_flexor" pos="0.014 0.039 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_thumb_opp_flexor -->
      <site group="3" name="palm_thumb_opp_flexor" pos="0.0095 0.039 0.154" quat="1 0 0 0"/>
      <!-- Frame spool_thumb_opp_extensor -->
      <site group="3" name="spool_thumb_opp_extensor" pos="0.014 0.027 0.137" quat="1 0 0 0"/>
      <!-- Frame wrist_thumb_opp_extensor -->
      <site group="3" name="wrist_thumb_opp_extensor" pos="0.014 0.027 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_thumb_opp_extensor -->
      <site group="3" name="palm_thumb_opp_extensor" pos="0.0095 0.035 0.154" quat="1 0 0 0"/>
      <!-- Frame spool_thumb_cmc_flexor -->
      <site group="3" name="spool_thumb_cmc_flexor" pos="0.014 0.039 0.103" quat="1 0 0 0"/>
      <!-- Frame wrist_thumb_cmc_flexor -->
      <site group="3" name="wrist_thumb_cmc_flexor" pos="0.014 0.039 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_thumb_cmc_flexor -->
      <site group="3" name="palm_thumb_cmc_flexor" pos="0.0095 0.039 0.154" quat="1 0 0 0"/>
      <!-- Frame spool_thumb_cmc_extensor -->
      <site group="3" name="spool_thumb_cmc_extensor" pos="0.014 0.027 0.103" quat="1 0 0 0"/>
      <!-- Frame wrist_thumb_cmc_extensor -->
      <site group="3" name="wrist_thumb_cmc_extensor" pos="0.014 0.027 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_thumb_cmc_extensor -->
      <site group="3" name="palm_thumb_cmc_extensor" pos="0.0095 0.035 0.154" quat="1 0 0 0"/>
      <!-- Frame spool_thumb_mp_flexor -->
      <site group="3" name="spool_thumb_mp_flexor" pos="0.014 0.039 0.069" quat="1 0 0 0"/>
      <!-- Frame wrist_thumb_mp_flexor -->
      <site group="3" name="wrist_thumb_mp_flexor" pos="0.014 0.039 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_thumb_mp_flexor -->
      <site group="3" name="palm_thumb_mp_flexor" pos="0.0095 0.039 0.154" quat="1 0 0 0"/>
      <!-- Frame spool_thumb_mp_extensor -->
      <site group="3" name="spool_thumb_mp_extensor" pos="0.014 0.027 0.069" quat="1 0 0 0"/>
      <!-- Frame wrist_thumb_mp_extensor -->
      <site group="3" name="wrist_thumb_mp_extensor" pos="0.014 0.027 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_thumb_mp_extensor -->
      <site group="3" name="palm_thumb_mp_extensor" pos="0.0095 0.035 0.154" quat="1 0 0 0"/>
      <!-- Frame spool_thumb_ip_flexor -->
      <site group="3" name="spool_thumb_ip_flexor" pos="0.014 0.039 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_thumb_ip_flexor -->
      <site group="3" name="wrist_thumb_ip_flexor" pos="0.014 0.039 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_thumb_ip_flexor -->
      <site group="3" name="palm_thumb_ip_flexor" pos="0.0095 0.039 0.154" quat="1 0 0 0"/>
      <!-- Frame spool_thumb_ip_extensor -->
      <site group="3" name="spool_thumb_ip_extensor" pos="0.014 0.027 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_thumb_ip_extensor -->
      <site group="3" name="wrist_thumb_ip_extensor" pos="0.014 0.027 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_thumb_ip_extensor -->
      <site group="3" name="palm_thumb_ip_extensor" pos="0.0095 0.035 0.154" quat="1 0 0 0"/>
      <!-- Frame spool_index_abd_flexor -->
      <site group="3" name="spool_index_abd_flexor" pos="0.014 0.017 0.137" quat="1 0 0 0"/>
      <!-- Frame wrist_index_abd_flexor -->
      <site group="3" name="wrist_index_abd_flexor" pos="0.014 0.017 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_index_abd_flexor -->
      <site group="3" name="palm_index_abd_flexor" pos="0.0095 0.036 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_index_abd_extensor -->
      <site group="3" name="spool_index_abd_extensor" pos="0.014 0.005 0.137" quat="1 0 0 0"/>
      <!-- Frame wrist_index_abd_extensor -->
      <site group="3" name="wrist_index_abd_extensor" pos="0.014 0.005 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_index_abd_extensor -->
      <site group="3" name="palm_index_abd_extensor" pos="0.0095 0.032 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_index_mcp_flexor -->
      <site group="3" name="spool_index_mcp_flexor" pos="0.014 0.017 0.103" quat="1 0 0 0"/>
      <!-- Frame wrist_index_mcp_flexor -->
      <site group="3" name="wrist_index_mcp_flexor" pos="0.014 0.017 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_index_mcp_flexor -->
      <site group="3" name="palm_index_mcp_flexor" pos="0.0095 0.036 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_index_mcp_extensor -->
      <site group="3" name="spool_index_mcp_extensor" pos="0.014 0.005 0.103" quat="1 0 0 0"/>
      <!-- Frame wrist_index_mcp_extensor -->
      <site group="3" name="wrist_index_mcp_extensor" pos="0.014 0.005 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_index_mcp_extensor -->
      <site group="3" name="palm_index_mcp_extensor" pos="0.0095 0.032 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_index_pip_flexor -->
      <site group="3" name="spool_index_pip_flexor" pos="0.014 0.017 0.069" quat="1 0 0 0"/>
      <!-- Frame wrist_index_pip_flexor -->
      <site group="3" name="wrist_index_pip_flexor" pos="0.014 0.017 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_index_pip_flexor -->
      <site group="3" name="palm_index_pip_flexor" pos="0.0095 0.036 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_index_pip_extensor -->
      <site group="3" name="spool_index_pip_extensor" pos="0.014 0.005 0.069" quat="1 0 0 0"/>
      <!-- Frame wrist_index_pip_extensor -->
      <site group="3" name="wrist_index_pip_extensor" pos="0.014 0.005 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_index_pip_extensor -->
      <site group="3" name="palm_index_pip_extensor" pos="0.0095 0.032 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_middle_abd_flexor -->
      <site group="3" name="spool_middle_abd_flexor" pos="0.014 0.017 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_middle_abd_flexor -->
      <site group="3" name="wrist_middle_abd_flexor" pos="0.014 0.017 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_middle_abd_flexor -->
      <site group="3" name="palm_middle_abd_flexor" pos="0.0095 0.0135 0.204" quat="1 0 0 0"/>
      <!-- Frame spool_middle_abd_extensor -->
      <site group="3" name="spool_middle_abd_extensor" pos="0.014 0.005 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_middle_abd_extensor -->
      <site group="3" name="wrist_middle_abd_extensor" pos="0.014 0.005 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_middle_abd_extensor -->
      <site group="3" name="palm_middle_abd_extensor" pos="0.0095 0.0095 0.204" quat="1 0 0 0"/>
      <!-- Frame spool_middle_mcp_flexor -->
      <site group="3" name="spool_middle_mcp_flexor" pos="0.014 -0.005 0.137" quat="1 0 0 0"/>
      <!-- Frame wrist_middle_mcp_flexor -->
      <site group="3" name="wrist_middle_mcp_flexor" pos="0.014 -0.005 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_middle_mcp_flexor -->
      <site group="3" name="palm_middle_mcp_flexor" pos="0.0095 0.0135 0.204" quat="1 0 0 0"/>
      <!-- Frame spool_middle_mcp_extensor -->
      <site group="3" name="spool_middle_mcp_extensor" pos="0.014 -0.017 0.137" quat="1 0 0 0"/>
      <!-- Frame wrist_middle_mcp_extensor -->
      <site group="3" name="wrist_middle_mcp_extensor" pos="0.014 -0.017 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_middle_mcp_extensor -->
      <site group="3" name="palm_middle_mcp_extensor" pos="0.0095 0.0095 0.204" quat="1 0 0 0"/>
      <!-- Frame spool_middle_pip_flexor -->
      <site group="3" name="spool_middle_pip_flexor" pos="0.014 -0.005 0.103" quat="1 0 0 0"/>
      <!-- Frame wrist_middle_pip_flexor -->
      <site group="3" name="wrist_middle_pip_flexor" pos="0.014 -0.005 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_middle_pip_flexor -->
      <site group="3" name="palm_middle_pip_flexor" pos="0.0095 0.0135 0.204" quat="1 0 0 0"/>
      <!-- Frame spool_middle_pip_extensor -->
      <site group="3" name="spool_middle_pip_extensor" pos="0.014 -0.017 0.103" quat="1 0 0 0"/>
      <!-- Frame wrist_middle_pip_extensor -->
      <site group="3" name="wrist_middle_pip_extensor" pos="0.014 -0.017 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_middle_pip_extensor -->
      <site group="3" name="palm_middle_pip_extensor" pos="0.0095 0.0095 0.204" quat="1 0 0 0"/>
      <!-- Frame spool_ring_abd_flexor -->
      <site group="3" name="spool_ring_abd_flexor" pos="0.014 -0.005 0.069" quat="1 0 0 0"/>
      <!-- Frame wrist_ring_abd_flexor -->
      <site group="3" name="wrist_ring_abd_flexor" pos="0.014 -0.005 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_ring_abd_flexor -->
      <site group="3" name="palm_ring_abd_flexor" pos="0.0095 -0.0095 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_ring_abd_extensor -->
      <site group="3" name="spool_ring_abd_extensor" pos="0.014 -0.017 0.069" quat="1 0 0 0"/>
      <!-- Frame wrist_ring_abd_extensor -->
      <site group="3" name="wrist_ring_abd_extensor" pos="0.014 -0.017 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_ring_abd_extensor -->
      <site group="3" name="palm_ring_abd_extensor" pos="0.0095 -0.0135 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_ring_mcp_flexor -->
      <site group="3" name="spool_ring_mcp_flexor" pos="0.014 -0.005 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_ring_mcp_flexor -->
      <site group="3" name="wrist_ring_mcp_flexor" pos="0.014 -0.005 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_ring_mcp_flexor -->
      <site group="3" name="palm_ring_mcp_flexor" pos="0.0095 -0.0095 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_ring_mcp_extensor -->
      <site group="3" name="spool_ring_mcp_extensor" pos="0.014 -0.017 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_ring_mcp_extensor -->
      <site group="3" name="wrist_ring_mcp_extensor" pos="0.014 -0.017 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_ring_mcp_extensor -->
      <site group="3" name="palm_ring_mcp_extensor" pos="0.0095 -0.0135 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_ring_pip_flexor -->
      <site group="3" name="spool_ring_pip_flexor" pos="0.014 -0.027 0.137" quat="1 0 0 0"/>
      <!-- Frame wrist_ring_pip_flexor -->
      <site group="3" name="wrist_ring_pip_flexor" pos="0.014 -0.027 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_ring_pip_flexor -->
      <site group="3" name="palm_ring_pip_flexor" pos="0.0095 -0.0095 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_ring_pip_extensor -->
      <site group="3" name="spool_ring_pip_extensor" pos="0.014 -0.039 0.137" quat="1 0 0 0"/>
      <!-- Frame wrist_ring_pip_extensor -->
      <site group="3" name="wrist_ring_pip_extensor" pos="0.014 -0.039 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_ring_pip_extensor -->
      <site group="3" name="palm_ring_pip_extensor" pos="0.0095 -0.0135 0.203" quat="1 0 0 0"/>
      <!-- Frame spool_pinky_abd_flexor -->
      <site group="3" name="spool_pinky_abd_flexor" pos="0.014 -0.027 0.103" quat="1 0 0 0"/>
      <!-- Frame wrist_pinky_abd_flexor -->
      <site group="3" name="wrist_pinky_abd_flexor" pos="0.014 -0.027 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_pinky_abd_flexor -->
      <site group="3" name="palm_pinky_abd_flexor" pos="0.0095 -0.032 0.2" quat="1 0 0 0"/>
      <!-- Frame spool_pinky_abd_extensor -->
      <site group="3" name="spool_pinky_abd_extensor" pos="0.014 -0.039 0.103" quat="1 0 0 0"/>
      <!-- Frame wrist_pinky_abd_extensor -->
      <site group="3" name="wrist_pinky_abd_extensor" pos="0.014 -0.039 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_pinky_abd_extensor -->
      <site group="3" name="palm_pinky_abd_extensor" pos="0.0095 -0.036 0.2" quat="1 0 0 0"/>
      <!-- Frame spool_pinky_mcp_flexor -->
      <site group="3" name="spool_pinky_mcp_flexor" pos="0.014 -0.027 0.069" quat="1 0 0 0"/>
      <!-- Frame wrist_pinky_mcp_flexor -->
      <site group="3" name="wrist_pinky_mcp_flexor" pos="0.014 -0.027 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_pinky_mcp_flexor -->
      <site group="3" name="palm_pinky_mcp_flexor" pos="0.0095 -0.032 0.2" quat="1 0 0 0"/>
      <!-- Frame spool_pinky_mcp_extensor -->
      <site group="3" name="spool_pinky_mcp_extensor" pos="0.014 -0.039 0.069" quat="1 0 0 0"/>
      <!-- Frame wrist_pinky_mcp_extensor -->
      <site group="3" name="wrist_pinky_mcp_extensor" pos="0.014 -0.039 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_pinky_mcp_extensor -->
      <site group="3" name="palm_pinky_mcp_extensor" pos="0.0095 -0.036 0.2" quat="1 0 0 0"/>
      <!-- Frame spool_pinky_pip_flexor -->
      <site group="3" name="spool_pinky_pip_flexor" pos="0.014 -0.027 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_pinky_pip_flexor -->
      <site group="3" name="wrist_pinky_pip_flexor" pos="0.014 -0.027 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_pinky_pip_flexor -->
      <site group="3" name="palm_pinky_pip_flexor" pos="0.0095 -0.032 0.2" quat="1 0 0 0"/>
      <!-- Frame spool_pinky_pip_extensor -->
      <site group="3" name="spool_pinky_pip_extensor" pos="0.014 -0.039 0.035" quat="1 0 0 0"/>
      <!-- Frame wrist_pinky_pip_extensor -->
      <site group="3" name="wrist_pinky_pip_extensor" pos="0.014 -0.039 0.148" quat="1 0 0 0"/>
      <!-- Frame palm_pinky_pip_extensor -->
      <site group="3" name="palm_pinky_pip_extensor" pos="0.0095 -0.036 0.2" quat="1 0 0 0"/>
      <geom name="spec:palm:1" size="0.009 0.034 0.043" pos="0 0 0.184" quat="0 0 0.707107 0.707107" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:2" size="0.0058 0.0058 0.01135" pos="0.00555 0.0372 0.164" quat="0.5 0.5 0.5 0.5" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:3" size="0.0058 0.0058 0.01075" pos="0 0.034 0.21715" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:4" size="0.0058 0.0058 0.01225" pos="0 0.0115 0.21865" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:5" size="0.0058 0.0058 0.01075" pos="0 -0.0115 0.21715" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:6" size="0.0058 0.0058 0.00925" pos="0 -0.034 0.21565" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:7" size="0.008 0.046 0.077" pos="0 0 0.077" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:8" size="0.011 0.043 0.067" pos="0 0 0.078" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <geom name="spec:palm:9" size="0.003 0.035 0.049" pos="0 0 0.003" quat="-0.5 0.5 0.5 0.5" type="box" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
      <site name="spec:thumb_opp_flexor:thumb_opp:in" pos="0.010205 0.031531 0.168812" group="3"/>
      <site name="spec:thumb_opp_flexor:thumb_opp:side" pos="0.0227 0.029735 0.168812" group="3"/>
      <site name="spec:thumb_opp_extensor:thumb_opp:in" pos="0.007734 0.033878 0.167438" group="3"/>
      <site name="spec:thumb_opp_extensor:thumb_opp:side" pos="0.0053 0.046265 0.167438" group="3"/>
      <site name="spec:index_abd_flexor:index_abd:in" pos="0.004583 0.038631 0.2191" group="3"/>
      <site name="spec:index_abd_flexor:index_abd:side" pos="0.004583 0.046 0.225" group="3"/>
      <site name="spec:index_abd_extensor:index_abd:in" pos="0.00275 0.029369 0.2191" group="3"/>
      <site name="spec:index_abd_extensor:index_abd:side" pos="0.00275 0.022 0.225" group="3"/>
      <site name="spec:middle_abd_flexor:middle_abd:in" pos="0.004583 0.016131 0.2221" group="3"/>
      <site name="spec:middle_abd_flexor:middle_abd:side" pos="0.004583 0.0235 0.228" group="3"/>
      <site name="spec:middle_abd_extensor:middle_abd:in" pos="0.00275 0.006869 0.2221" group="3"/>
      <site name="spec:middle_abd_extensor:middle_abd:side" pos="0.00275 -0.0005 0.228" group="3"/>
      <site name="spec:ring_abd_flexor:ring_abd:in" pos="0.004583 -0.006869 0.2191" group="3"/>
      <site name="spec:ring_abd_flexor:ring_abd:side" pos="0.004583 0.0005 0.225" group="3"/>
      <site name="spec:ring_abd_extensor:ring_abd:in" pos="0.00275 -0.016131 0.2191" group="3"/>
      <site name="spec:ring_abd_extensor:ring_abd:side" pos="0.00275 -0.0235 0.225" group="3"/>
      <site name="spec:pinky_abd_flexor:pinky_abd:in" pos="0.004583 -0.029369 0.2161" group="3"/>
      <site name="spec:pinky_abd_flexor:pinky_abd:side" pos="0.004583 -0.022 0.222" group="3"/>
      <site name="spec:pinky_abd_extensor:pinky_abd:in" pos="0.00275 -0.038631 0.2161" group="3"/>
      <site name="spec:pinky_abd_extensor:pinky_abd:side" pos="0.00275 -0.046 0.222" group="3"/>
      <!-- Link thumb_opp -->
      <body name="thumb_opp" pos="0.014 0.038 0.164" quat="0.476091 0.587656 0.393269 0.522816">
        <!-- Joint from palm to thumb_opp -->
        <joint axis="-0.240008 -0.970771 0" name="thumb_opp" type="hinge" range="0.0 2.443460952792061" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.00917832 -5e-12 -5e-12" mass="0.00100171" fullinertia="6.265e-09 3.8618e-08 3.8618e-08 -0 -0 -0"/>
        <!-- Part thumb_opp -->
        <geom type="mesh" class="visual" pos="0 0 -0" quat="1 -0 0 -0" mesh="thumb_opp" material="thumb_opp_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 -0" quat="1 -0 0 -0" mesh="thumb_opp" material="thumb_opp_material" contype="0" conaffinity="0"/>
        <geom name="spec:pulley:thumb_opp_flexor:thumb_opp" size="0.006 0.000619" pos="0.001155 0.004672 0" quat="0.707107 0.686439 -0.169711 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <geom name="spec:pulley:thumb_opp_extensor:thumb_opp" size="0.006 0.000619" pos="0.000825 0.003337 0" quat="0.707107 0.686439 -0.169711 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <site name="spec:thumb_opp_flexor:thumb_opp:out" pos="0.007912 0.003001 -0.002794" group="3"/>
        <site name="spec:thumb_opp_extensor:thumb_opp:out" pos="0.005685 0.002136 -0.005585" group="3"/>
        <site name="spec:thumb_cmc_flexor:thumb_opp" pos="0.000495 0.002002 0" group="3"/>
        <site name="spec:thumb_cmc_flexor:thumb_cmc:in" pos="0.008696 0.001704 -0.004583" group="3"/>
        <site name="spec:thumb_cmc_flexor:thumb_cmc:side" pos="0.013403 0.011716 -0.004583" group="3"/>
        <site name="spec:thumb_cmc_extensor:thumb_opp" pos="0.000165 0.000667 0" group="3"/>
        <site name="spec:thumb_cmc_extensor:thumb_cmc:in" pos="0.0101 -0.004631 -0.00275" group="3"/>
        <site name="spec:thumb_cmc_extensor:thumb_cmc:side" pos="0.018597 -0.011716 -0.00275" group="3"/>
        <site name="spec:thumb_mp_flexor:thumb_opp" pos="-0.000165 -0.000667 0" group="3"/>
        <site name="spec:thumb_mp_extensor:thumb_opp" pos="-0.000495 -0.002002 0" group="3"/>
        <site name="spec:thumb_ip_flexor:thumb_opp" pos="-0.000825 -0.003337 0" group="3"/>
        <site name="spec:thumb_ip_extensor:thumb_opp" pos="-0.001155 -0.004672 0" group="3"/>
        <!-- Link thumb_cmc -->
        <body name="thumb_cmc" pos="0.016 0 0" quat="1 -0 0 -0">
          <!-- Joint from thumb_opp to thumb_cmc -->
          <joint axis="0 0 1" name="thumb_cmc" type="hinge" range="-0.3490658503988659 1.2217304763960306" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.021198 0 0" mass="0.00888803" fullinertia="4.4467e-07 1.5178e-06 1.44394e-06 -0 -0 -0"/>
          <!-- Part thumb_cmc -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 -0 0 -0" mesh="thumb_cmc" material="thumb_cmc_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 -0 0 -0" mesh="thumb_cmc" material="thumb_cmc_material" contype="0" conaffinity="0"/>
          <geom name="spec:pulley:thumb_cmc_flexor:thumb_cmc" size="0.006 0.000825" pos="0 0 -0.004583" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:pulley:thumb_cmc_extensor:thumb_cmc" size="0.006 0.000825" pos="0 0 -0.00275" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:thumb_cmc" size="0.008 0.022" pos="0.022 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <site name="spec:thumb_cmc_flexor:thumb_cmc:out" pos="0.007304 0.001704 -0.004583" group="3"/>
          <site name="spec:thumb_cmc_extensor:thumb_cmc:out" pos="0.0059 -0.004631 -0.00275" group="3"/>
          <site name="spec:thumb_mp_flexor:thumb_cmc" pos="0 0 -0.000917" group="3"/>
          <site name="spec:thumb_mp_flexor:thumb_mp:in" pos="0.036575 0.001061 -0.003" group="3"/>
          <site name="spec:thumb_mp_flexor:thumb_mp:side" pos="0.039896 0.011276 -0.003" group="3"/>
          <site name="spec:thumb_mp_extensor:thumb_cmc" pos="0 0 0.000917" group="3"/>
          <site name="spec:thumb_mp_extensor:thumb_mp:in" pos="0.038994 -0.005585 -0.001" group="3"/>
          <site name="spec:thumb_mp_extensor:thumb_mp:side" pos="0.048104 -0.011276 -0.001" group="3"/>
          <site name="spec:thumb_ip_flexor:thumb_cmc" pos="0 0 0.00275" group="3"/>
          <site name="spec:thumb_ip_extensor:thumb_cmc" pos="0 0 0.004583" group="3"/>
          <!-- Link thumb_mp -->
          <body name="thumb_mp" pos="0.044 0 0" quat="1 -0 0 -0">
            <!-- Joint from thumb_cmc to thumb_mp -->
            <joint axis="0 0 1" name="thumb_mp" type="hinge" range="0.0 1.3962634015954636" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.0150077 0 -0" mass="0.00520163" fullinertia="2.87384e-07 7.25228e-07 6.51368e-07 -0 -0 -0"/>
            <!-- Part thumb_mp -->
            <geom type="mesh" class="visual" pos="-0 0 0" quat="1 -0 0 -0" mesh="thumb_mp" material="thumb_mp_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="-0 0 0" quat="1 -0 0 -0" mesh="thumb_mp" material="thumb_mp_material" contype="0" conaffinity="0"/>
            <geom name="spec:pulley:thumb_mp_flexor:thumb_mp" size="0.006 0.0009" pos="0 0 -0.003" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:pulley:thumb_mp_extensor:thumb_mp" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:thumb_mp" size="0.008 0.016" pos="0.016 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            <site name="spec:thumb_mp_flexor:thumb_mp:out" pos="0.007425 0.001061 -0.003" group="3"/>
            <site name="spec:thumb_mp_extensor:thumb_mp:out" pos="0.005006 -0.005585 -0.001" group="3"/>
            <site name="spec:thumb_ip_flexor:thumb_mp" pos="0 0 0.001" group="3"/>
            <site name="spec:thumb_ip_flexor:thumb_ip:in" pos="0.024575 0.001061 -0.001" group="3"/>
            <site name="spec:thumb_ip_flexor:thumb_ip:side" pos="0.027896 0.011276 -0.001" group="3"/>
            <site name="spec:thumb_ip_extensor:thumb_mp" pos="0 0 0.003" group="3"/>
            <site name="spec:thumb_ip_extensor:thumb_ip:in" pos="0.026994 -0.005585 0.001" group="3"/>
            <site name="spec:thumb_ip_extensor:thumb_ip:side" pos="0.036104 -0.011276 0.001" group="3"/>
            <!-- Link thumb_ip -->
            <body name="thumb_ip" pos="0.032 0 0" quat="1 -0 0 -0">
              <!-- Joint from thumb_mp to thumb_ip -->
              <joint axis="0 0 1" name="thumb_ip" type="hinge" range="0.0 1.3962634015954636" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
              <inertial pos="0.0133141 1.494e-09 1.289e-09" mass="0.0052987" fullinertia="2.1541e-07 4.848e-07 4.46038e-07 0 0 0"/>
              <!-- Part thumb_ip -->
              <geom type="mesh" class="visual" pos="0 0 0" quat="1 -0 0 -0" mesh="thumb_ip" material="thumb_ip_material" contype="0" conaffinity="0"/>
              <geom type="mesh" class="collision" pos="0 0 0" quat="1 -0 0 -0" mesh="thumb_ip" material="thumb_ip_material" contype="0" conaffinity="0"/>
              <!-- Frame tip_thumb -->
              <site group="3" name="tip_thumb" pos="0.028 0 -0" quat="1 -0 0 -0"/>
              <geom name="spec:pulley:thumb_ip_flexor:thumb_ip" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
              <geom name="spec:pulley:thumb_ip_extensor:thumb_ip" size="0.006 0.0009" pos="0 0 0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
              <geom name="spec:thumb_ip" size="0.008 0.01" pos="0.01 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
              <site name="spec:thumb_ip_flexor:thumb_ip:out" pos="0.007425 0.001061 -0.001" group="3"/>
              <site name="spec:thumb_ip_extensor:thumb_ip:out" pos="0.005006 -0.005585 0.001" group="3"/>
            </body>
          </body>
        </body>
      </body>
      <!-- Link index_abd -->
      <body name="index_abd" pos="0 0.034 0.225" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to index_abd -->
        <joint axis="0 -1 0" name="index_abd" type="hinge" range="-0.3490658503988659 0.3490658503988659" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.0081041 1e-12 -7e-12" mass="0.000905194" fullinertia="5.637e-09 2.9063e-08 2.9063e-08 0 -0 -0"/>
        <!-- Part index_abd -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_abd" material="index_abd_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_abd" material="index_abd_material" contype="0" conaffinity="0"/>
        <geom name="spec:pulley:index_abd_flexor:index_abd" size="0.006 0.000825" pos="0 0.004583 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <geom name="spec:pulley:index_abd_extensor:index_abd" size="0.006 0.000825" pos="0 0.00275 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <site name="spec:index_abd_flexor:index_abd:out" pos="0.0059 0.004583 0.004631" group="3"/>
        <site name="spec:index_abd_extensor:index_abd:out" pos="0.0059 0.00275 -0.004631" group="3"/>
        <site name="spec:index_mcp_flexor:index_abd" pos="0 0.000917 0" group="3"/>
        <site name="spec:index_mcp_flexor:index_mcp:in" pos="0.006511 0.00041 -0.003" group="3"/>
        <site name="spec:index_mcp_flexor:index_mcp:side" pos="0.009408 0.011087 -0.003" group="3"/>
        <site name="spec:index_mcp_extensor:index_abd" pos="0 -0.000917 0" group="3"/>
        <site name="spec:index_mcp_extensor:index_mcp:in" pos="0.008994 -0.005585 -0.001" group="3"/>
        <site name="spec:index_mcp_extensor:index_mcp:side" pos="0.018592 -0.011087 -0.001" group="3"/>
        <site name="spec:index_pip_flexor:index_abd" pos="0 -0.00275 0" group="3"/>
        <site name="spec:index_pip_extensor:index_abd" pos="0 -0.004583 0" group="3"/>
        <!-- Link index_mcp -->
        <body name="index_mcp" pos="0.014 0 0" quat="1 0 0 0">
          <!-- Joint from index_abd to index_mcp -->
          <joint axis="0 0 1" name="index_mcp" type="hinge" range="0.0 1.5707963267948966" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.021198 0 0" mass="0.00888803" fullinertia="4.4467e-07 1.5178e-06 1.44394e-06 0 0 0"/>
          <!-- Part index_mcp -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_mcp" material="index_mcp_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_mcp" material="index_mcp_material" contype="0" conaffinity="0"/>
          <geom name="spec:pulley:index_mcp_flexor:index_mcp" size="0.006 0.0009" pos="0 0 -0.003" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:pulley:index_mcp_extensor:index_mcp" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:index_mcp" size="0.008 0.022" pos="0.022 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <site name="spec:index_mcp_flexor:index_mcp:out" pos="0.007489 0.00041 -0.003" group="3"/>
          <site name="spec:index_mcp_extensor:index_mcp:out" pos="0.005006 -0.005585 -0.001" group="3"/>
          <site name="spec:index_pip_flexor:index_mcp" pos="0 0 0.001" group="3"/>
          <site name="spec:index_pip_flexor:index_pip:in" pos="0.036504 -0.000245 -0.001" group="3"/>
          <site name="spec:index_pip_flexor:index_pip:side" pos="0.038929 0.010876 -0.001" group="3"/>
          <site name="spec:index_pip_extensor:index_mcp" pos="0 0 0.003" group="3"/>
          <site name="spec:index_pip_extensor:index_pip:in" pos="0.038994 -0.005585 0.001" group="3"/>
          <site name="spec:index_pip_extensor:index_pip:side" pos="0.049071 -0.010876 0.001" group="3"/>
          <!-- Link index_pip -->
          <body name="index_pip" pos="0.044 0 0" quat="1 0 0 0">
            <!-- Joint from index_mcp to index_pip -->
            <joint axis="0 0 1" name="index_pip" type="hinge" range="0.0 1.7453292519943295" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.0117558 0 0" mass="0.00335843" fullinertia="2.08741e-07 4.85599e-07 4.11739e-07 0 0 0"/>
            <!-- Part index_pip -->
            <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_pip" material="index_pip_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_pip" material="index_pip_material" contype="0" conaffinity="0"/>
            <geom name="spec:pulley:index_pip_flexor:index_pip" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:pulley:index_pip_extensor:index_pip" size="0.006 0.0009" pos="0 0 0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:index_pip" size="0.008 0.013" pos="0.013 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            <site name="spec:index_pip_flexor:index_pip:out" pos="0.007496 -0.000245 -0.001" group="3"/>
            <site name="spec:index_pip_extensor:index_pip:out" pos="0.005006 -0.005585 0.001" group="3"/>
            <!-- Link index_dip -->
            <body name="index_dip" pos="0.026 0 0" quat="1 0 0 0">
              <!-- Joint from index_pip to index_dip -->
              <joint axis="0 0 1" name="index_dip" type="hinge" range="0.0 1.3962634015954636" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
              <inertial pos="0.0110576 0 0" mass="0.00418315" fullinertia="1.73081e-07 3.44146e-07 3.05457e-07 -0 -0 0"/>
              <!-- Part index_dip -->
              <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="index_dip" material="index_dip_material" contype="0" conaffinity="0"/>
              <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="index_dip" material="index_dip_material" contype="0" conaffinity="0"/>
              <!-- Frame tip_index -->
              <site group="3" name="tip_index" pos="0.024 0 0" quat="1 0 0 0"/>
              <geom name="spec:index_dip" size="0.008 0.008" pos="0.008 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            </body>
          </body>
        </body>
      </body>
      <!-- Link middle_abd -->
      <body name="middle_abd" pos="0 0.0115 0.228" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to middle_abd -->
        <joint axis="0 -1 0" name="middle_abd" type="hinge" range="-0.3490658503988659 0.3490658503988659" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.0081041 1e-12 -7e-12" mass="0.000905194" fullinertia="5.637e-09 2.9063e-08 2.9063e-08 0 -0 -0"/>
        <!-- Part middle_abd -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="middle_abd" material="middle_abd_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="middle_abd" material="middle_abd_material" contype="0" conaffinity="0"/>
        <geom name="spec:pulley:middle_abd_flexor:middle_abd" size="0.006 0.000825" pos="0 0.004583 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <geom name="spec:pulley:middle_abd_extensor:middle_abd" size="0.006 0.000825" pos="0 0.00275 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <site name="spec:middle_abd_flexor:middle_abd:out" pos="0.0059 0.004583 0.004631" group="3"/>
        <site name="spec:middle_abd_extensor:middle_abd:out" pos="0.0059 0.00275 -0.004631" group="3"/>
        <site name="spec:middle_mcp_flexor:middle_abd" pos="0 0.000917 0" group="3"/>
        <site name="spec:middle_mcp_flexor:middle_mcp:in" pos="0.006511 0.00041 -0.003" group="3"/>
        <site name="spec:middle_mcp_flexor:middle_mcp:side" pos="0.009408 0.011087 -0.003" group="3"/>
        <site name="spec:middle_mcp_extensor:middle_abd" pos="0 -0.000917 0" group="3"/>
        <site name="spec:middle_mcp_extensor:middle_mcp:in" pos="0.008994 -0.005585 -0.001" group="3"/>
        <site name="spec:middle_mcp_extensor:middle_mcp:side" pos="0.018592 -0.011087 -0.001" group="3"/>
        <site name="spec:middle_pip_flexor:middle_abd" pos="0 -0.00275 0" group="3"/>
        <site name="spec:middle_pip_extensor:middle_abd" pos="0 -0.004583 0" group="3"/>
        <!-- Link middle_mcp -->
        <body name="middle_mcp" pos="0.014 0 0" quat="1 0 0 0">
          <!-- Joint from middle_abd to middle_mcp -->
          <joint axis="0 0 1" name="middle_mcp" type="hinge" range="0.0 1.5707963267948966" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.021198 0 0" mass="0.00888803" fullinertia="4.4467e-07 1.5178e-06 1.44394e-06 0 0 0"/>
          <!-- Part middle_mcp -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="middle_mcp" material="middle_mcp_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="middle_mcp" material="middle_mcp_material" contype="0" conaffinity="0"/>
          <geom name="spec:pulley:middle_mcp_flexor:middle_mcp" size="0.006 0.0009" pos="0 0 -0.003" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:pulley:middle_mcp_extensor:middle_mcp" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:middle_mcp" size="0.008 0.022" pos="0.022 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <site name="spec:middle_mcp_flexor:middle_mcp:out" pos="0.007489 0.00041 -0.003" group="3"/>
          <site name="spec:middle_mcp_extensor:middle_mcp:out" pos="0.005006 -0.005585 -0.001" group="3"/>
          <site name="spec:middle_pip_flexor:middle_mcp" pos="0 0 0.001" group="3"/>
          <site name="spec:middle_pip_flexor:middle_pip:in" pos="0.036504 -0.000245 -0.001" group="3"/>
          <site name="spec:middle_pip_flexor:middle_pip:side" pos="0.038929 0.010876 -0.001" group="3"/>
          <site name="spec:middle_pip_extensor:middle_mcp" pos="0 0 0.003" group="3"/>
          <site name="spec:middle_pip_extensor:middle_pip:in" pos="0.038994 -0.005585 0.001" group="3"/>
          <site name="spec:middle_pip_extensor:middle_pip:side" pos="0.049071 -0.010876 0.001" group="3"/>
          <!-- Link middle_pip -->
          <body name="middle_pip" pos="0.044 0 0" quat="1 0 0 0">
            <!-- Joint from middle_mcp to middle_pip -->
            <joint axis="0 0 1" name="middle_pip" type="hinge" range="0.0 1.7453292519943295" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.0117558 0 0" mass="0.00335843" fullinertia="2.08741e-07 4.85599e-07 4.11739e-07 0 0 0"/>
            <!-- Part middle_pip -->
            <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="middle_pip" material="middle_pip_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="middle_pip" material="middle_pip_material" contype="0" conaffinity="0"/>
            <geom name="spec:pulley:middle_pip_flexor:middle_pip" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:pulley:middle_pip_extensor:middle_pip" size="0.006 0.0009" pos="0 0 0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:middle_pip" size="0.008 0.013" pos="0.013 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            <site name="spec:middle_pip_flexor:middle_pip:out" pos="0.007496 -0.000245 -0.001" group="3"/>
            <site name="spec:middle_pip_extensor:middle_pip:out" pos="0.005006 -0.005585 0.001" group="3"/>
            <!-- Link middle_dip -->
            <body name="middle_dip" pos="0.026 0 0" quat="1 0 0 0">
              <!-- Joint from middle_pip to middle_dip -->
              <joint axis="0 0 1" name="middle_dip" type="hinge" range="0.0 1.3962634015954636" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
              <inertial pos="0.0110576 0 0" mass="0.00418315" fullinertia="1.73081e-07 3.44146e-07 3.05457e-07 -0 -0 0"/>
              <!-- Part middle_dip -->
              <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="middle_dip" material="middle_dip_material" contype="0" conaffinity="0"/>
              <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="middle_dip" material="middle_dip_material" contype="0" conaffinity="0"/>
              <!-- Frame tip_middle -->
              <site group="3" name="tip_middle" pos="0.024 0 0" quat="1 0 0 0"/>
              <geom name="spec:middle_dip" size="0.008 0.008" pos="0.008 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            </body>
          </body>
        </body>
      </body>
      <!-- Link ring_abd -->
      <body name="ring_abd" pos="0 -0.0115 0.225" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to ring_abd -->
        <joint axis="0 -1 0" name="ring_abd" type="hinge" range="-0.3490658503988659 0.3490658503988659" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.0081041 1e-12 -7e-12" mass="0.000905194" fullinertia="5.637e-09 2.9063e-08 2.9063e-08 0 -0 -0"/>
        <!-- Part ring_abd -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="ring_abd" material="ring_abd_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="ring_abd" material="ring_abd_material" contype="0" conaffinity="0"/>
        <geom name="spec:pulley:ring_abd_flexor:ring_abd" size="0.006 0.000825" pos="0 0.004583 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <geom name="spec:pulley:ring_abd_extensor:ring_abd" size="0.006 0.000825" pos="0 0.00275 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <site name="spec:ring_abd_flexor:ring_abd:out" pos="0.0059 0.004583 0.004631" group="3"/>
        <site name="spec:ring_abd_extensor:ring_abd:out" pos="0.0059 0.00275 -0.004631" group="3"/>
        <site name="spec:ring_mcp_flexor:ring_abd" pos="0 0.000917 0" group="3"/>
        <site name="spec:ring_mcp_flexor:ring_mcp:in" pos="0.006511 0.00041 -0.003" group="3"/>
        <site name="spec:ring_mcp_flexor:ring_mcp:side" pos="0.009408 0.011087 -0.003" group="3"/>
        <site name="spec:ring_mcp_extensor:ring_abd" pos="0 -0.000917 0" group="3"/>
        <site name="spec:ring_mcp_extensor:ring_mcp:in" pos="0.008994 -0.005585 -0.001" group="3"/>
        <site name="spec:ring_mcp_extensor:ring_mcp:side" pos="0.018592 -0.011087 -0.001" group="3"/>
        <site name="spec:ring_pip_flexor:ring_abd" pos="0 -0.00275 0" group="3"/>
        <site name="spec:ring_pip_extensor:ring_abd" pos="0 -0.004583 0" group="3"/>
        <!-- Link ring_mcp -->
        <body name="ring_mcp" pos="0.014 0 0" quat="1 0 0 0">
          <!-- Joint from ring_abd to ring_mcp -->
          <joint axis="0 0 1" name="ring_mcp" type="hinge" range="0.0 1.5707963267948966" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.021198 0 0" mass="0.00888803" fullinertia="4.4467e-07 1.5178e-06 1.44394e-06 0 0 0"/>
          <!-- Part ring_mcp -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="ring_mcp" material="ring_mcp_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="ring_mcp" material="ring_mcp_material" contype="0" conaffinity="0"/>
          <geom name="spec:pulley:ring_mcp_flexor:ring_mcp" size="0.006 0.0009" pos="0 0 -0.003" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:pulley:ring_mcp_extensor:ring_mcp" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:ring_mcp" size="0.008 0.022" pos="0.022 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <site name="spec:ring_mcp_flexor:ring_mcp:out" pos="0.007489 0.00041 -0.003" group="3"/>
          <site name="spec:ring_mcp_extensor:ring_mcp:out" pos="0.005006 -0.005585 -0.001" group="3"/>
          <site name="spec:ring_pip_flexor:ring_mcp" pos="0 0 0.001" group="3"/>
          <site name="spec:ring_pip_flexor:ring_pip:in" pos="0.036504 -0.000245 -0.001" group="3"/>
          <site name="spec:ring_pip_flexor:ring_pip:side" pos="0.038929 0.010876 -0.001" group="3"/>
          <site name="spec:ring_pip_extensor:ring_mcp" pos="0 0 0.003" group="3"/>
          <site name="spec:ring_pip_extensor:ring_pip:in" pos="0.038994 -0.005585 0.001" group="3"/>
          <site name="spec:ring_pip_extensor:ring_pip:side" pos="0.049071 -0.010876 0.001" group="3"/>
          <!-- Link ring_pip -->
          <body name="ring_pip" pos="0.044 0 0" quat="1 0 0 0">
            <!-- Joint from ring_mcp to ring_pip -->
            <joint axis="0 0 1" name="ring_pip" type="hinge" range="0.0 1.7453292519943295" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.0117558 0 0" mass="0.00335843" fullinertia="2.08741e-07 4.85599e-07 4.11739e-07 0 0 0"/>
            <!-- Part ring_pip -->
            <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="ring_pip" material="ring_pip_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="ring_pip" material="ring_pip_material" contype="0" conaffinity="0"/>
            <geom name="spec:pulley:ring_pip_flexor:ring_pip" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:pulley:ring_pip_extensor:ring_pip" size="0.006 0.0009" pos="0 0 0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:ring_pip" size="0.008 0.013" pos="0.013 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            <site name="spec:ring_pip_flexor:ring_pip:out" pos="0.007496 -0.000245 -0.001" group="3"/>
            <site name="spec:ring_pip_extensor:ring_pip:out" pos="0.005006 -0.005585 0.001" group="3"/>
            <!-- Link ring_dip -->
            <body name="ring_dip" pos="0.026 0 0" quat="1 0 0 0">
              <!-- Joint from ring_pip to ring_dip -->
              <joint axis="0 0 1" name="ring_dip" type="hinge" range="0.0 1.3962634015954636" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
              <inertial pos="0.0110576 0 0" mass="0.00418315" fullinertia="1.73081e-07 3.44146e-07 3.05457e-07 -0 -0 0"/>
              <!-- Part ring_dip -->
              <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="ring_dip" material="ring_dip_material" contype="0" conaffinity="0"/>
              <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="ring_dip" material="ring_dip_material" contype="0" conaffinity="0"/>
              <!-- Frame tip_ring -->
              <site group="3" name="tip_ring" pos="0.024 0 0" quat="1 0 0 0"/>
              <geom name="spec:ring_dip" size="0.008 0.008" pos="0.008 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            </body>
          </body>
        </body>
      </body>
      <!-- Link pinky_abd -->
      <body name="pinky_abd" pos="0 -0.034 0.222" quat="0.5 -0.5 -0.5 -0.5">
        <!-- Joint from palm to pinky_abd -->
        <joint axis="0 -1 0" name="pinky_abd" type="hinge" range="-0.3490658503988659 0.3490658503988659" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
        <inertial pos="0.0081041 1e-12 -7e-12" mass="0.000905194" fullinertia="5.637e-09 2.9063e-08 2.9063e-08 0 -0 -0"/>
        <!-- Part pinky_abd -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="pinky_abd" material="pinky_abd_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="pinky_abd" material="pinky_abd_material" contype="0" conaffinity="0"/>
        <geom name="spec:pulley:pinky_abd_flexor:pinky_abd" size="0.006 0.000825" pos="0 0.004583 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <geom name="spec:pulley:pinky_abd_extensor:pinky_abd" size="0.006 0.000825" pos="0 0.00275 0" quat="0.707107 0.707107 0 0" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
        <site name="spec:pinky_abd_flexor:pinky_abd:out" pos="0.0059 0.004583 0.004631" group="3"/>
        <site name="spec:pinky_abd_extensor:pinky_abd:out" pos="0.0059 0.00275 -0.004631" group="3"/>
        <site name="spec:pinky_mcp_flexor:pinky_abd" pos="0 0.000917 0" group="3"/>
        <site name="spec:pinky_mcp_flexor:pinky_mcp:in" pos="0.006511 0.00041 -0.003" group="3"/>
        <site name="spec:pinky_mcp_flexor:pinky_mcp:side" pos="0.009408 0.011087 -0.003" group="3"/>
        <site name="spec:pinky_mcp_extensor:pinky_abd" pos="0 -0.000917 0" group="3"/>
        <site name="spec:pinky_mcp_extensor:pinky_mcp:in" pos="0.008994 -0.005585 -0.001" group="3"/>
        <site name="spec:pinky_mcp_extensor:pinky_mcp:side" pos="0.018592 -0.011087 -0.001" group="3"/>
        <site name="spec:pinky_pip_flexor:pinky_abd" pos="0 -0.00275 0" group="3"/>
        <site name="spec:pinky_pip_extensor:pinky_abd" pos="0 -0.004583 0" group="3"/>
        <!-- Link pinky_mcp -->
        <body name="pinky_mcp" pos="0.014 0 0" quat="1 0 0 0">
          <!-- Joint from pinky_abd to pinky_mcp -->
          <joint axis="0 0 1" name="pinky_mcp" type="hinge" range="0.0 1.5707963267948966" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
          <inertial pos="0.0181277 0 0" mass="0.00704483" fullinertia="3.66027e-07 1.05817e-06 9.84311e-07 0 0 0"/>
          <!-- Part pinky_mcp -->
          <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="pinky_mcp" material="pinky_mcp_material" contype="0" conaffinity="0"/>
          <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="pinky_mcp" material="pinky_mcp_material" contype="0" conaffinity="0"/>
          <geom name="spec:pulley:pinky_mcp_flexor:pinky_mcp" size="0.006 0.0009" pos="0 0 -0.003" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:pulley:pinky_mcp_extensor:pinky_mcp" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
          <geom name="spec:pinky_mcp" size="0.008 0.019" pos="0.019 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
          <site name="spec:pinky_mcp_flexor:pinky_mcp:out" pos="0.007489 0.00041 -0.003" group="3"/>
          <site name="spec:pinky_mcp_extensor:pinky_mcp:out" pos="0.005006 -0.005585 -0.001" group="3"/>
          <site name="spec:pinky_pip_flexor:pinky_mcp" pos="0 0 0.001" group="3"/>
          <site name="spec:pinky_pip_flexor:pinky_pip:in" pos="0.030504 -0.000245 -0.001" group="3"/>
          <site name="spec:pinky_pip_flexor:pinky_pip:side" pos="0.032929 0.010876 -0.001" group="3"/>
          <site name="spec:pinky_pip_extensor:pinky_mcp" pos="0 0 0.003" group="3"/>
          <site name="spec:pinky_pip_extensor:pinky_pip:in" pos="0.032994 -0.005585 0.001" group="3"/>
          <site name="spec:pinky_pip_extensor:pinky_pip:side" pos="0.043071 -0.010876 0.001" group="3"/>
          <!-- Link pinky_pip -->
          <body name="pinky_pip" pos="0.038 0 0" quat="1 0 0 0">
            <!-- Joint from pinky_mcp to pinky_pip -->
            <joint axis="0 0 1" name="pinky_pip" type="hinge" range="0.0 1.7453292519943295" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
            <inertial pos="0.0103125 0 0" mass="0.00310499" fullinertia="1.91166e-07 3.99047e-07 3.31948e-07 0 0 0"/>
            <!-- Part pinky_pip -->
            <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="pinky_pip" material="pinky_pip_material" contype="0" conaffinity="0"/>
            <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="pinky_pip" material="pinky_pip_material" contype="0" conaffinity="0"/>
            <geom name="spec:pulley:pinky_pip_flexor:pinky_pip" size="0.006 0.0009" pos="0 0 -0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:pulley:pinky_pip_extensor:pinky_pip" size="0.006 0.0009" pos="0 0 0.001" type="cylinder" contype="0" conaffinity="0" group="2" mass="0"/>
            <geom name="spec:pinky_pip" size="0.008 0.0115" pos="0.0115 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            <site name="spec:pinky_pip_flexor:pinky_pip:out" pos="0.007496 -0.000245 -0.001" group="3"/>
            <site name="spec:pinky_pip_extensor:pinky_pip:out" pos="0.005006 -0.005585 0.001" group="3"/>
            <!-- Link pinky_dip -->
            <body name="pinky_dip" pos="0.023 0 0" quat="1 0 0 0">
              <!-- Joint from pinky_pip to pinky_dip -->
              <joint axis="0 0 1" name="pinky_dip" type="hinge" range="0.0 1.3962634015954636" damping="0.01" armature="0.0001" frictionloss="0.0005" solreflimit="0.002" solimplimit="0.999 0.999" solreffriction="0.002" solimpfriction="0.9999 0.9999"/>
              <inertial pos="0.00985055 0 0" mass="0.00363068" fullinertia="1.52329e-07 2.86811e-07 2.48211e-07 -0 -0 0"/>
              <!-- Part pinky_dip -->
              <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="pinky_dip" material="pinky_dip_material" contype="0" conaffinity="0"/>
              <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="pinky_dip" material="pinky_dip_material" contype="0" conaffinity="0"/>
              <!-- Frame tip_pinky -->
              <site group="3" name="tip_pinky" pos="0.022 0 0" quat="1 0 0 0"/>
              <geom name="spec:pinky_dip" size="0.008 0.007" pos="0.007 0 0" quat="0.5 0.5 0.5 0.5" type="capsule" group="3" priority="1" friction="0.8" solref="0.004" solimp="0.95 0.99" mass="0"/>
            </body>
          </body>
        </body>
      </body>
      <!-- Link horn_thumb_opp -->
      <body name="horn_thumb_opp" pos="0.014 0.033 0.129" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_thumb_opp -->
        <joint axis="0 0 1" name="servo_thumb_opp" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_thumb_cmc -->
      <body name="horn_thumb_cmc" pos="0.014 0.033 0.095" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_thumb_cmc -->
        <joint axis="0 0 1" name="servo_thumb_cmc" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_thumb_mp -->
      <body name="horn_thumb_mp" pos="0.014 0.033 0.061" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_thumb_mp -->
        <joint axis="0 0 1" name="servo_thumb_mp" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_thumb_ip -->
      <body name="horn_thumb_ip" pos="0.014 0.033 0.027" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_thumb_ip -->
        <joint axis="0 0 1" name="servo_thumb_ip" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_index_abd -->
      <body name="horn_index_abd" pos="0.014 0.011 0.129" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_index_abd -->
        <joint axis="0 0 1" name="servo_index_abd" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_index_mcp -->
      <body name="horn_index_mcp" pos="0.014 0.011 0.095" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_index_mcp -->
        <joint axis="0 0 1" name="servo_index_mcp" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_index_pip -->
      <body name="horn_index_pip" pos="0.014 0.011 0.061" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_index_pip -->
        <joint axis="0 0 1" name="servo_index_pip" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_middle_abd -->
      <body name="horn_middle_abd" pos="0.014 0.011 0.027" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_middle_abd -->
        <joint axis="0 0 1" name="servo_middle_abd" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_middle_mcp -->
      <body name="horn_middle_mcp" pos="0.014 -0.011 0.129" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_middle_mcp -->
        <joint axis="0 0 1" name="servo_middle_mcp" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_middle_pip -->
      <body name="horn_middle_pip" pos="0.014 -0.011 0.095" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_middle_pip -->
        <joint axis="0 0 1" name="servo_middle_pip" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_ring_abd -->
      <body name="horn_ring_abd" pos="0.014 -0.011 0.061" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_ring_abd -->
        <joint axis="0 0 1" name="servo_ring_abd" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_ring_mcp -->
      <body name="horn_ring_mcp" pos="0.014 -0.011 0.027" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_ring_mcp -->
        <joint axis="0 0 1" name="servo_ring_mcp" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_ring_pip -->
      <body name="horn_ring_pip" pos="0.014 -0.033 0.129" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_ring_pip -->
        <joint axis="0 0 1" name="servo_ring_pip" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_pinky_abd -->
      <body name="horn_pinky_abd" pos="0.014 -0.033 0.095" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_pinky_abd -->
        <joint axis="0 0 1" name="servo_pinky_abd" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_pinky_mcp -->
      <body name="horn_pinky_mcp" pos="0.014 -0.033 0.061" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_pinky_mcp -->
        <joint axis="0 0 1" name="servo_pinky_mcp" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
        <inertial pos="0 0 0" mass="0.00057298" fullinertia="7.499e-09 7.499e-09 1.3312e-08 0 0 0"/>
        <!-- Part spool_60 -->
        <geom type="mesh" class="visual" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
        <geom type="mesh" class="collision" pos="0 0 0" quat="1 0 0 0" mesh="spool_60" material="spool_60_material" contype="0" conaffinity="0"/>
      </body>
      <!-- Link horn_pinky_pip -->
      <body name="horn_pinky_pip" pos="0.014 -0.033 0.027" quat="0 -0.707107 0 -0.707107">
        <!-- Joint from palm to horn_pinky_pip -->
        <joint axis="0 0 1" name="servo_pinky_pip" type="hinge" range="0.0 6.283185307179586" armature="0" frictionloss="0" solreflimit="0.002" solimplimit="0.999 0.999"/>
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
    <mesh file="index_dip.stl"/>
    <mesh file="index_mcp.stl"/>
    <mesh file="index_mount.stl"/>
    <mesh file="index_pip.stl"/>
    <mesh file="middle_abd.stl"/>
    <mesh file="middle_dip.stl"/>
    <mesh file="middle_mcp.stl"/>
    <mesh file="middle_mount.stl"/>
    <mesh file="middle_pip.stl"/>
    <mesh file="palm.stl"/>
    <mesh file="pinky_abd.stl"/>
    <mesh file="pinky_dip.stl"/>
    <mesh file="pinky_mcp.stl"/>
    <mesh file="pinky_mount.stl"/>
    <mesh file="pinky_pip.stl"/>
    <mesh file="ring_abd.stl"/>
    <mesh file="ring_dip.stl"/>
    <mesh file="ring_mcp.stl"/>
    <mesh file="ring_mount.stl"/>
    <mesh file="ring_pip.stl"/>
    <mesh file="servos.stl"/>
    <mesh file="spool_60.stl"/>
    <mesh file="thumb_cmc.stl"/>
    <mesh file="thumb_ip.stl"/>
    <mesh file="thumb_mount.stl"/>
    <mesh file="thumb_mp.stl"/>
    <mesh file="thumb_opp.stl"/>
    <material name="palm_material" rgba="0.27 0.3 0.35 1"/>
    <material name="thumb_mount_material" rgba="0.27 0.3 0.35 1"/>
    <material name="index_mount_material" rgba="0.27 0.3 0.35 1"/>
    <material name="middle_mount_material" rgba="0.27 0.3 0.35 1"/>
    <material name="ring_mount_material" rgba="0.27 0.3 0.35 1"/>
    <material name="pinky_mount_material" rgba="0.27 0.3 0.35 1"/>
    <material name="forearm_material" rgba="0.27 0.3 0.35 1"/>
    <material name="servos_material" rgba="0.12 0.3 0.75 1"/>
    <material name="foot_material" rgba="0.27 0.3 0.35 1"/>
    <material name="thumb_opp_material" rgba="0.27 0.3 0.35 1"/>
    <material name="thumb_cmc_material" rgba="0.9 0.89 0.85 1"/>
    <material name="thumb_mp_material" rgba="0.9 0.89 0.85 1"/>
    <material name="thumb_ip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="index_abd_material" rgba="0.27 0.3 0.35 1"/>
    <material name="index_mcp_material" rgba="0.9 0.89 0.85 1"/>
    <material name="index_pip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="index_dip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="middle_abd_material" rgba="0.27 0.3 0.35 1"/>
    <material name="middle_mcp_material" rgba="0.9 0.89 0.85 1"/>
    <material name="middle_pip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="middle_dip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="ring_abd_material" rgba="0.27 0.3 0.35 1"/>
    <material name="ring_mcp_material" rgba="0.9 0.89 0.85 1"/>
    <material name="ring_pip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="ring_dip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="pinky_abd_material" rgba="0.27 0.3 0.35 1"/>
    <material name="pinky_mcp_material" rgba="0.9 0.89 0.85 1"/>
    <material name="pinky_pip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="pinky_dip_material" rgba="0.9 0.89 0.85 1"/>
    <material name="spool_60_material" rgba="0.9 0.89 0.85 1"/>
  </asset>
  <equality>
    <joint joint1="index_dip" joint2="index_pip" polycoef="0 0.8 0 0 0"/>
    <joint joint1="middle_dip" joint2="middle_pip" polycoef="0 0.8 0 0 0"/>
    <joint joint1="ring_dip" joint2="ring_pip" polycoef="0 0.8 0 0 0"/>
    <joint joint1="pinky_dip" joint2="pinky_pip" polycoef="0 0.8 0 0 0"/>
  </equality>
  <actuator>
    <motor name="thumb_opp" tendon="thumb_opp_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="thumb_opp:antagonist" tendon="thumb_opp_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="thumb_cmc" tendon="thumb_cmc_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="thumb_cmc:antagonist" tendon="thumb_cmc_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="thumb_mp" tendon="thumb_mp_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="thumb_mp:antagonist" tendon="thumb_mp_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="thumb_ip" tendon="thumb_ip_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="thumb_ip:antagonist" tendon="thumb_ip_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_abd" tendon="index_abd_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_abd:antagonist" tendon="index_abd_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_mcp" tendon="index_mcp_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_mcp:antagonist" tendon="index_mcp_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_pip" tendon="index_pip_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="index_pip:antagonist" tendon="index_pip_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="middle_abd" tendon="middle_abd_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="middle_abd:antagonist" tendon="middle_abd_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="middle_mcp" tendon="middle_mcp_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="middle_mcp:antagonist" tendon="middle_mcp_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="middle_pip" tendon="middle_pip_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="middle_pip:antagonist" tendon="middle_pip_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="ring_abd" tendon="ring_abd_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="ring_abd:antagonist" tendon="ring_abd_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="ring_mcp" tendon="ring_mcp_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="ring_mcp:antagonist" tendon="ring_mcp_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="ring_pip" tendon="ring_pip_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="ring_pip:antagonist" tendon="ring_pip_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pinky_abd" tendon="pinky_abd_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pinky_abd:antagonist" tendon="pinky_abd_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pinky_mcp" tendon="pinky_mcp_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pinky_mcp:antagonist" tendon="pinky_mcp_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pinky_pip" tendon="pinky_pip_flexor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
    <motor name="pinky_pip:antagonist" tendon="pinky_pip_extensor" ctrlrange="-50 50" ctrllimited="true" forcelimited="true" forcerange="-50 0"/>
  </actuator>
  <custom>
    <text name="spec:stamp" data="version=1 sha256=c887e16b8d003449243fb81520500a970b848bbe403eb66b3fc3cabbf4135d73"/>
  </custom>
</mujoco>
