<!-- Four links of 0.2 x 0.1 x 0.1 m and 2 kg. Hinges are on their top edges, and guides 50 mm above. -->
<mujoco model="bench">
  <compiler angle="radian"/>
  <default>
    <default class="bench">
      <joint axis="0 -1 0" range="0 0.471239"/>
      <geom type="box" size="0.1 0.05 0.05" pos="0.1 0 -0.05" mass="2" rgba="0.62 0.66 0.72 1"/>
      <site pos="0.1 0 0.05" group="3"/>
    </default>
  </default>
  <worldbody>
    <body name="link_0" pos="0 0 0.3" childclass="bench">
      <geom rgba="0.3 0.33 0.38 1"/>
      <site name="slider" pos="-0.1 0 0.05"/>
      <site name="eyelet_0"/>
      <body name="link_1" pos="0.2 0 0">
        <joint name="hinge_1"/>
        <geom/>
        <site name="eyelet_1"/>
        <body name="link_2" pos="0.2 0 0">
          <joint name="hinge_2"/>
          <geom/>
          <site name="eyelet_2"/>
          <body name="link_3" pos="0.2 0 0">
            <joint name="hinge_3"/>
            <geom/>
            <site name="anchor"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
