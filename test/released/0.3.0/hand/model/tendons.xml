  <!-- spec: written by `tendon-hand build`. Tune these in the spec, not here. -->
  <tendon>
    <spatial name="alpha_cord" springlength="0 0.06">
      <site site="alpha_in"/>
      <site site="alpha_in0"/>
      <site site="alpha_in1"/>
    </spatial>
    <spatial name="beta_cord" springlength="0 0.06">
      <site site="beta_in"/>
      <site site="beta_in0"/>
      <site site="beta_in1"/>
    </spatial>
  </tendon>
  <contact>
    <exclude body1="base" body2="alpha_link0"/>
    <exclude body1="base" body2="beta_link0"/>
  </contact>
