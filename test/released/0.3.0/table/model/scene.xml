<!-- The world round the hand. It is yours to edit: nothing generates it. -->
<mujoco model="tendon_hand_scene">
  <include file="robot.xml"/>

  <statistic center="0.02 0 0.19" extent="0.4"/>

  <visual>
    <headlight ambient="0.4 0.4 0.4" diffuse="0.45 0.45 0.45" specular="0 0 0"/>
    <global azimuth="195" elevation="-12" offwidth="1280" offheight="960"/>
  </visual>

  <asset>
    <texture name="sky" type="skybox" builtin="gradient" rgb1="0.50 0.62 0.76" rgb2="0.16 0.19 0.24"
             width="64" height="384"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.47 0.49 0.52" rgb2="0.41 0.43 0.46"
             width="64" height="64"/>
    <material name="floor" texture="tiles" texuniform="true" texrepeat="10 10"/>
  </asset>

  <worldbody>
    <light name="key" pos="0.6 0.3 1" dir="-0.6 -0.3 -1" directional="true" diffuse="0.5 0.5 0.5"/>
    <geom name="floor" type="plane" size="0 0 0.05" material="floor"/>
    <camera name="front" pos="0.58 -0.24 0.31" xyaxes="0.42 0.91 0 -0.18 0.08 0.98" fovy="40"/>
  </worldbody>
</mujoco>
