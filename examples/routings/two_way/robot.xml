<mujoco model="a finger whose joints bend both ways">
  <compiler angle="radian"/>
  <default>
    <joint axis="0 1 0" range="-0.7 1.5"/>
    <geom type="capsule" size="0.006" fromto="0 0 0.008 0 0 0.032" mass="0.005"/>
  </default>
  <worldbody>
    <body name="palm">
      <geom/>
      <body name="proximal" pos="0 0 0.04">
        <joint name="mcp"/>
        <geom/>
        <body name="distal" pos="0 0 0.04">
          <joint name="pip"/>
          <geom/>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
