  <!-- spec: written by `tendon-hand build`. Tune these in the spec, not here. -->
  <tendon>
    <spatial name="alpha_cord" springlength="0 0.06">
      <site site="alpha_in"/>
      <site site="alpha_in0"/>
      <site site="alpha_in1"/>
    </spatial>
    <fixed name="beta_cord" springlength="-1000 0">
      <joint joint="beta_slide" coef="-1"/>
    </fixed>
  </tendon>
  <contact>
    <exclude body1="base" body2="alpha_link0"/>
    <exclude body1="base" body2="jaw"/>
    <exclude body1="base" body2="rest"/>
  </contact>
