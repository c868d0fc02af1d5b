<mujoco model="two fingers of one joint">
  <compiler angle="radian"/>
  <default>
    <joint axis="0 1 0" range="0 1.5"/>
    <geom type="capsule" size="0.006" fromto="0 0 0.008 0 0 0.032" mass="0.005"/>
  </default>
  <worldbody>
    <body name="palm">
      <geom/>
      <body name="index" pos="0 -0.01 0.04">
        <joint name="index_mcp"/>
        <geom/>
      </body>
      <body name="middle" pos="0 0.01 0.04">
        <joint name="middle_mcp"/>
        <geom/>
      </body>
    </body>
  </worldbody>
</mujoco>
