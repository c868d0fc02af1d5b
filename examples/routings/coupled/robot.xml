<mujoco model="a finger whose joints are geared together">
  <compiler angle="radian"/>
  <default>
    <joint axis="0 1 0" range="0 1.5"/>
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
  <equality>
    <joint joint1="pip" joint2="mcp" solref="0.002 1" solimp="0.999 0.999 0.001"/>
  </equality>
</mujoco>
