<mujoco>
  <include file="robot.xml" />
  <worldbody>
    <light pos="0.6 0.3 1" dir="-0.6 -0.3 -1" directional="true" />
  </worldbody>
</mujoco>
