<mujoco model="world">
  <compiler angle="radian" />
  <option timestep="0.001" integrator="implicitfast" />
  <worldbody>
    <site name="cord:0" pos="0 0 2" group="5" />
    <body name="load" pos="0 0 0.8">
      <inertial pos="0 0 0" mass="1" diaginertia="0.001 0.001 0.001" />
      <joint name="load:free" type="free" />
      <geom name="load:0" size="0.05" rgba="0.6 0.65 0.7 1" />
      <site name="cord:1" group="5" />
    </body>
  </worldbody>
  <tendon>
    <spatial name="cord" width="0.001" stiffness="200" damping="12" rgba="0.9 0.3 0.1 1" springlength="1e-09 1">
      <site site="cord:0" />
      <site site="cord:1" />
    </spatial>
  </tendon>
  <actuator>
    <general name="cord:drive" tendon="cord" ctrlrange="-1e+10 1e+10" ctrllimited="true" forcelimited="true" forcerange="-1e+10 0" />
  </actuator>
  <keyframe>
    <key name="tendon_hand" time="0.0" qpos="0.0 0.0 0.8 1.0 0.0 0.0 0.0" qvel="0.0 0.0 0.0 0.0 0.0 0.0" ctrl="-4.0" />
  </keyframe>
  <custom>
    <text name="tendon_hand" data="{&quot;version&quot;: 1, &quot;tendons&quot;: {&quot;cord&quot;: {&quot;properties&quot;: {&quot;drive&quot;: {&quot;name&quot;: &quot;cord:drive&quot;, &quot;max_tension&quot;: Infinity, &quot;axial_stiffness&quot;: 0.0, &quot;min_tension&quot;: 0.0, &quot;activation_time&quot;: 0.0}}, &quot;reference&quot;: 1.2, &quot;command&quot;: [4.0, null], &quot;parked&quot;: []}}, &quot;couplings&quot;: {}, &quot;home&quot;: {}, &quot;pinned&quot;: []}" />
  </custom>
</mujoco>
<!-- tendon-hand checksum 1f06baa4: once edited, this file is not overwritten -->
