<!-- Put this inside <robot>, in the URDF that `tendon-hand urdf` writes for hand.yaml.
     This hardware does not say which joints its positions are for. So among movable joints, motor joints and horns,
     give a position interface to all of a kind that you list, or to none. -->
<ros2_control name="twin" type="system">
  <hardware>
    <plugin>joint_state_topic_hardware_interface/JointStateTopicSystem</plugin>
    <param name="joint_commands_topic">joint_commands</param>
    <param name="joint_states_topic">joint_states</param>
    <!-- Otherwise it falls silent once state matches command, and a reset twin would never hear it again. -->
    <param name="trigger_joint_command_threshold">-1</param>
  </hardware>
  <!-- Each joint needs all three states: the hardware sets every one that joint_states has, and fails if one is missing. -->
  <joint name="reach">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <joint name="sway">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <joint name="lift">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <joint name="wrist">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <joint name="servo_thumb">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <joint name="servo_index">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <joint name="servo_middle">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <joint name="servo_ring">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <joint name="servo_pinky">
    <command_interface name="position"><param name="initial_value">0</param></command_interface>
    <state_interface name="position"><param name="initial_value">0</param></state_interface>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
  <!-- A knuckle has a state and no command. -->
  <joint name="index_mcp">
    <state_interface name="position"/>
    <state_interface name="velocity"/>
    <state_interface name="effort"/>
  </joint>
</ros2_control>
