  <!-- spec: written by `tendon-hand build`. Tune these in the spec, not here. -->
  <tendon>
    <spatial name="tendon_flex_thumb" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.086">
      <site site="palm_in_flex_thumb"/>
      <site site="palm_out_flex_thumb"/>
      <site site="proximal_flex_thumb"/>
      <site site="intermediate_in_flex_thumb"/>
      <site site="intermediate_out_flex_thumb"/>
      <site site="anchor_flex_thumb"/>
    </spatial>
    <spatial name="tendon_flex_index" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.127">
      <site site="palm_in_flex_index"/>
      <site site="palm_out_flex_index"/>
      <site site="proximal_flex_index"/>
      <site site="intermediate_in_flex_index"/>
      <site site="intermediate_out_flex_index"/>
      <site site="anchor_flex_index"/>
    </spatial>
    <spatial name="tendon_flex_middle" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.129">
      <site site="palm_in_flex_middle"/>
      <site site="palm_out_flex_middle"/>
      <site site="proximal_flex_middle"/>
      <site site="intermediate_in_flex_middle"/>
      <site site="intermediate_out_flex_middle"/>
      <site site="anchor_flex_middle"/>
    </spatial>
    <spatial name="tendon_flex_ring" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.127">
      <site site="palm_in_flex_ring"/>
      <site site="palm_out_flex_ring"/>
      <site site="proximal_flex_ring"/>
      <site site="intermediate_in_flex_ring"/>
      <site site="intermediate_out_flex_ring"/>
      <site site="anchor_flex_ring"/>
    </spatial>
    <spatial name="tendon_flex_pinky" width="0.001" stiffness="15" damping="0.05" rgba="0.95 0.35 0.1 1" springlength="0 0.124">
      <site site="palm_in_flex_pinky"/>
      <site site="palm_out_flex_pinky"/>
      <site site="proximal_flex_pinky"/>
      <site site="intermediate_in_flex_pinky"/>
      <site site="intermediate_out_flex_pinky"/>
      <site site="anchor_flex_pinky"/>
    </spatial>
    <spatial name="tendon_ext_thumb" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.086">
      <site site="palm_in_ext_thumb"/>
      <site site="palm_out_ext_thumb"/>
      <site site="proximal_ext_thumb"/>
      <site site="intermediate_in_ext_thumb"/>
      <site site="intermediate_out_ext_thumb"/>
      <site site="anchor_ext_thumb"/>
    </spatial>
    <spatial name="tendon_ext_index" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.127">
      <site site="palm_in_ext_index"/>
      <site site="palm_out_ext_index"/>
      <site site="proximal_ext_index"/>
      <site site="intermediate_in_ext_index"/>
      <site site="intermediate_out_ext_index"/>
      <site site="anchor_ext_index"/>
    </spatial>
    <spatial name="tendon_ext_middle" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.129">
      <site site="palm_in_ext_middle"/>
      <site site="palm_out_ext_middle"/>
      <site site="proximal_ext_middle"/>
      <site site="intermediate_in_ext_middle"/>
      <site site="intermediate_out_ext_middle"/>
      <site site="anchor_ext_middle"/>
    </spatial>
    <spatial name="tendon_ext_ring" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.127">
      <site site="palm_in_ext_ring"/>
      <site site="palm_out_ext_ring"/>
      <site site="proximal_ext_ring"/>
      <site site="intermediate_in_ext_ring"/>
      <site site="intermediate_out_ext_ring"/>
      <site site="anchor_ext_ring"/>
    </spatial>
    <spatial name="tendon_ext_pinky" width="0.001" stiffness="15" damping="0.05" rgba="0.1 0.65 0.85 1" springlength="0 0.124">
      <site site="palm_in_ext_pinky"/>
      <site site="palm_out_ext_pinky"/>
      <site site="proximal_ext_pinky"/>
      <site site="intermediate_in_ext_pinky"/>
      <site site="intermediate_out_ext_pinky"/>
      <site site="anchor_ext_pinky"/>
    </spatial>
  </tendon>
  <contact>
    <exclude body1="palm" body2="horn_index"/>
    <exclude body1="palm" body2="horn_middle"/>
    <exclude body1="palm" body2="horn_pinky"/>
    <exclude body1="palm" body2="horn_ring"/>
    <exclude body1="palm" body2="horn_thumb"/>
    <exclude body1="palm" body2="index_proximal"/>
    <exclude body1="palm" body2="middle_proximal"/>
    <exclude body1="palm" body2="pinky_proximal"/>
    <exclude body1="palm" body2="ring_proximal"/>
    <exclude body1="palm" body2="thumb_proximal"/>
  </contact>
