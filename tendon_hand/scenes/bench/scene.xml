<mujoco model="bench_scene">
  <include file="robot.xml"/>
</mujoco>
