<mujoco>
  <include file="robot.xml"/>
  <worldbody>
    <light pos="0.3 -0.3 0.5" dir="-0.3 0.3 -0.5"/>
  </worldbody>
</mujoco>
