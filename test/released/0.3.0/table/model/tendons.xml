  <!-- spec: written by `tendon-hand build`. Tune these in the spec, not here. -->
  <tendon>
    <spatial name="index_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.106591">
      <site site="spool_index_abd_flexor"/>
      <site site="wrist_index_abd_flexor"/>
      <site site="palm_index_abd_flexor"/>
      <site site="spec:index_abd_flexor:index_abd:in"/>
      <geom geom="spec:pulley:index_abd_flexor:index_abd" sidesite="spec:index_abd_flexor:index_abd:side"/>
      <site site="spec:index_abd_flexor:index_abd:out"/>
    </spatial>
    <spatial name="index_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.106076">
      <site site="spool_index_abd_extensor"/>
      <site site="wrist_index_abd_extensor"/>
      <site site="palm_index_abd_extensor"/>
      <site site="spec:index_abd_extensor:index_abd:in"/>
      <geom geom="spec:pulley:index_abd_extensor:index_abd" sidesite="spec:index_abd_extensor:index_abd:side"/>
      <site site="spec:index_abd_extensor:index_abd:out"/>
    </spatial>
    <spatial name="index_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.126206">
      <site site="spool_index_mcp_flexor"/>
      <site site="wrist_index_mcp_flexor"/>
      <site site="palm_index_mcp_flexor"/>
      <site site="spec:index_mcp_flexor:index_abd"/>
      <site site="spec:index_mcp_flexor:index_mcp:in"/>
      <geom geom="spec:pulley:index_mcp_flexor:index_mcp" sidesite="spec:index_mcp_flexor:index_mcp:side"/>
      <site site="spec:index_mcp_flexor:index_mcp:out"/>
    </spatial>
    <spatial name="index_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.121729">
      <site site="spool_index_mcp_extensor"/>
      <site site="wrist_index_mcp_extensor"/>
      <site site="palm_index_mcp_extensor"/>
      <site site="spec:index_mcp_extensor:index_abd"/>
      <site site="spec:index_mcp_extensor:index_mcp:in"/>
      <geom geom="spec:pulley:index_mcp_extensor:index_mcp" sidesite="spec:index_mcp_extensor:index_mcp:side"/>
      <site site="spec:index_mcp_extensor:index_mcp:out"/>
    </spatial>
  </tendon>
  <contact>
    <exclude body1="palm" body2="horn_index_abd"/>
    <exclude body1="palm" body2="horn_index_mcp"/>
    <exclude body1="palm" body2="index_abd"/>
    <exclude body1="palm" body2="index_mcp"/>
  </contact>
