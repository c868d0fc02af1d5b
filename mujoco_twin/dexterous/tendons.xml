  <!-- spec: written by `tendon-hand build`. Tune these in the spec, not here. -->
  <tendon>
    <spatial name="thumb_opp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.059812">
      <site site="spool_thumb_opp_flexor"/>
      <site site="wrist_thumb_opp_flexor"/>
      <site site="palm_thumb_opp_flexor"/>
      <site site="spec:thumb_opp_flexor:thumb_opp:in"/>
      <geom geom="spec:pulley:thumb_opp_flexor:thumb_opp" sidesite="spec:thumb_opp_flexor:thumb_opp:side"/>
      <site site="spec:thumb_opp_flexor:thumb_opp:out"/>
    </spatial>
    <spatial name="thumb_opp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.045613">
      <site site="spool_thumb_opp_extensor"/>
      <site site="wrist_thumb_opp_extensor"/>
      <site site="palm_thumb_opp_extensor"/>
      <site site="spec:thumb_opp_extensor:thumb_opp:in"/>
      <geom geom="spec:pulley:thumb_opp_extensor:thumb_opp" sidesite="spec:thumb_opp_extensor:thumb_opp:side"/>
      <site site="spec:thumb_opp_extensor:thumb_opp:out"/>
    </spatial>
    <spatial name="thumb_cmc_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.09219">
      <site site="spool_thumb_cmc_flexor"/>
      <site site="wrist_thumb_cmc_flexor"/>
      <site site="palm_thumb_cmc_flexor"/>
      <site site="spec:thumb_cmc_flexor:thumb_opp"/>
      <site site="spec:thumb_cmc_flexor:thumb_cmc:in"/>
      <geom geom="spec:pulley:thumb_cmc_flexor:thumb_cmc" sidesite="spec:thumb_cmc_flexor:thumb_cmc:side"/>
      <site site="spec:thumb_cmc_flexor:thumb_cmc:out"/>
    </spatial>
    <spatial name="thumb_cmc_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.091676">
      <site site="spool_thumb_cmc_extensor"/>
      <site site="wrist_thumb_cmc_extensor"/>
      <site site="palm_thumb_cmc_extensor"/>
      <site site="spec:thumb_cmc_extensor:thumb_opp"/>
      <site site="spec:thumb_cmc_extensor:thumb_cmc:in"/>
      <geom geom="spec:pulley:thumb_cmc_extensor:thumb_cmc" sidesite="spec:thumb_cmc_extensor:thumb_cmc:side"/>
      <site site="spec:thumb_cmc_extensor:thumb_cmc:out"/>
    </spatial>
    <spatial name="thumb_mp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.168171">
      <site site="spool_thumb_mp_flexor"/>
      <site site="wrist_thumb_mp_flexor"/>
      <site site="palm_thumb_mp_flexor"/>
      <site site="spec:thumb_mp_flexor:thumb_opp"/>
      <site site="spec:thumb_mp_flexor:thumb_cmc"/>
      <site site="spec:thumb_mp_flexor:thumb_mp:in"/>
      <geom geom="spec:pulley:thumb_mp_flexor:thumb_mp" sidesite="spec:thumb_mp_flexor:thumb_mp:side"/>
      <site site="spec:thumb_mp_flexor:thumb_mp:out"/>
    </spatial>
    <spatial name="thumb_mp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.165698">
      <site site="spool_thumb_mp_extensor"/>
      <site site="wrist_thumb_mp_extensor"/>
      <site site="palm_thumb_mp_extensor"/>
      <site site="spec:thumb_mp_extensor:thumb_opp"/>
      <site site="spec:thumb_mp_extensor:thumb_cmc"/>
      <site site="spec:thumb_mp_extensor:thumb_mp:in"/>
      <geom geom="spec:pulley:thumb_mp_extensor:thumb_mp" sidesite="spec:thumb_mp_extensor:thumb_mp:side"/>
      <site site="spec:thumb_mp_extensor:thumb_mp:out"/>
    </spatial>
    <spatial name="thumb_ip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.23303">
      <site site="spool_thumb_ip_flexor"/>
      <site site="wrist_thumb_ip_flexor"/>
      <site site="palm_thumb_ip_flexor"/>
      <site site="spec:thumb_ip_flexor:thumb_opp"/>
      <site site="spec:thumb_ip_flexor:thumb_cmc"/>
      <site site="spec:thumb_ip_flexor:thumb_mp"/>
      <site site="spec:thumb_ip_flexor:thumb_ip:in"/>
      <geom geom="spec:pulley:thumb_ip_flexor:thumb_ip" sidesite="spec:thumb_ip_flexor:thumb_ip:side"/>
      <site site="spec:thumb_ip_flexor:thumb_ip:out"/>
    </spatial>
    <spatial name="thumb_ip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.231535">
      <site site="spool_thumb_ip_extensor"/>
      <site site="wrist_thumb_ip_extensor"/>
      <site site="palm_thumb_ip_extensor"/>
      <site site="spec:thumb_ip_extensor:thumb_opp"/>
      <site site="spec:thumb_ip_extensor:thumb_cmc"/>
      <site site="spec:thumb_ip_extensor:thumb_mp"/>
      <site site="spec:thumb_ip_extensor:thumb_ip:in"/>
      <geom geom="spec:pulley:thumb_ip_extensor:thumb_ip" sidesite="spec:thumb_ip_extensor:thumb_ip:side"/>
      <site site="spec:thumb_ip_extensor:thumb_ip:out"/>
    </spatial>
    <spatial name="index_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.098544">
      <site site="spool_index_abd_flexor"/>
      <site site="wrist_index_abd_flexor"/>
      <site site="palm_index_abd_flexor"/>
      <site site="spec:index_abd_flexor:index_abd:in"/>
      <geom geom="spec:pulley:index_abd_flexor:index_abd" sidesite="spec:index_abd_flexor:index_abd:side"/>
      <site site="spec:index_abd_flexor:index_abd:out"/>
    </spatial>
    <spatial name="index_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.102232">
      <site site="spool_index_abd_extensor"/>
      <site site="wrist_index_abd_extensor"/>
      <site site="palm_index_abd_extensor"/>
      <site site="spec:index_abd_extensor:index_abd:in"/>
      <geom geom="spec:pulley:index_abd_extensor:index_abd" sidesite="spec:index_abd_extensor:index_abd:side"/>
      <site site="spec:index_abd_extensor:index_abd:out"/>
    </spatial>
    <spatial name="index_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.153721">
      <site site="spool_index_mcp_flexor"/>
      <site site="wrist_index_mcp_flexor"/>
      <site site="palm_index_mcp_flexor"/>
      <site site="spec:index_mcp_flexor:index_abd"/>
      <site site="spec:index_mcp_flexor:index_mcp:in"/>
      <geom geom="spec:pulley:index_mcp_flexor:index_mcp" sidesite="spec:index_mcp_flexor:index_mcp:side"/>
      <site site="spec:index_mcp_flexor:index_mcp:out"/>
    </spatial>
    <spatial name="index_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.151089">
      <site site="spool_index_mcp_extensor"/>
      <site site="wrist_index_mcp_extensor"/>
      <site site="palm_index_mcp_extensor"/>
      <site site="spec:index_mcp_extensor:index_abd"/>
      <site site="spec:index_mcp_extensor:index_mcp:in"/>
      <geom geom="spec:pulley:index_mcp_extensor:index_mcp" sidesite="spec:index_mcp_extensor:index_mcp:side"/>
      <site site="spec:index_mcp_extensor:index_mcp:out"/>
    </spatial>
    <spatial name="index_pip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.234005">
      <site site="spool_index_pip_flexor"/>
      <site site="wrist_index_pip_flexor"/>
      <site site="palm_index_pip_flexor"/>
      <site site="spec:index_pip_flexor:index_abd"/>
      <site site="spec:index_pip_flexor:index_mcp"/>
      <site site="spec:index_pip_flexor:index_pip:in"/>
      <geom geom="spec:pulley:index_pip_flexor:index_pip" sidesite="spec:index_pip_flexor:index_pip:side"/>
      <site site="spec:index_pip_flexor:index_pip:out"/>
    </spatial>
    <spatial name="index_pip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.231157">
      <site site="spool_index_pip_extensor"/>
      <site site="wrist_index_pip_extensor"/>
      <site site="palm_index_pip_extensor"/>
      <site site="spec:index_pip_extensor:index_abd"/>
      <site site="spec:index_pip_extensor:index_mcp"/>
      <site site="spec:index_pip_extensor:index_pip:in"/>
      <geom geom="spec:pulley:index_pip_extensor:index_pip" sidesite="spec:index_pip_extensor:index_pip:side"/>
      <site site="spec:index_pip_extensor:index_pip:out"/>
    </spatial>
    <spatial name="middle_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.200371">
      <site site="spool_middle_abd_flexor"/>
      <site site="wrist_middle_abd_flexor"/>
      <site site="palm_middle_abd_flexor"/>
      <site site="spec:middle_abd_flexor:middle_abd:in"/>
      <geom geom="spec:pulley:middle_abd_flexor:middle_abd" sidesite="spec:middle_abd_flexor:middle_abd:side"/>
      <site site="spec:middle_abd_flexor:middle_abd:out"/>
    </spatial>
    <spatial name="middle_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.200999">
      <site site="spool_middle_abd_extensor"/>
      <site site="wrist_middle_abd_extensor"/>
      <site site="palm_middle_abd_extensor"/>
      <site site="spec:middle_abd_extensor:middle_abd:in"/>
      <geom geom="spec:pulley:middle_abd_extensor:middle_abd" sidesite="spec:middle_abd_extensor:middle_abd:side"/>
      <site site="spec:middle_abd_extensor:middle_abd:out"/>
    </spatial>
    <spatial name="middle_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.122373">
      <site site="spool_middle_mcp_flexor"/>
      <site site="wrist_middle_mcp_flexor"/>
      <site site="palm_middle_mcp_flexor"/>
      <site site="spec:middle_mcp_flexor:middle_abd"/>
      <site site="spec:middle_mcp_flexor:middle_mcp:in"/>
      <geom geom="spec:pulley:middle_mcp_flexor:middle_mcp" sidesite="spec:middle_mcp_flexor:middle_mcp:side"/>
      <site site="spec:middle_mcp_flexor:middle_mcp:out"/>
    </spatial>
    <spatial name="middle_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.119586">
      <site site="spool_middle_mcp_extensor"/>
      <site site="wrist_middle_mcp_extensor"/>
      <site site="palm_middle_mcp_extensor"/>
      <site site="spec:middle_mcp_extensor:middle_abd"/>
      <site site="spec:middle_mcp_extensor:middle_mcp:in"/>
      <geom geom="spec:pulley:middle_mcp_extensor:middle_mcp" sidesite="spec:middle_mcp_extensor:middle_mcp:side"/>
      <site site="spec:middle_mcp_extensor:middle_mcp:out"/>
    </spatial>
    <spatial name="middle_pip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.20255">
      <site site="spool_middle_pip_flexor"/>
      <site site="wrist_middle_pip_flexor"/>
      <site site="palm_middle_pip_flexor"/>
      <site site="spec:middle_pip_flexor:middle_abd"/>
      <site site="spec:middle_pip_flexor:middle_mcp"/>
      <site site="spec:middle_pip_flexor:middle_pip:in"/>
      <geom geom="spec:pulley:middle_pip_flexor:middle_pip" sidesite="spec:middle_pip_flexor:middle_pip:side"/>
      <site site="spec:middle_pip_flexor:middle_pip:out"/>
    </spatial>
    <spatial name="middle_pip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.199539">
      <site site="spool_middle_pip_extensor"/>
      <site site="wrist_middle_pip_extensor"/>
      <site site="palm_middle_pip_extensor"/>
      <site site="spec:middle_pip_extensor:middle_abd"/>
      <site site="spec:middle_pip_extensor:middle_mcp"/>
      <site site="spec:middle_pip_extensor:middle_pip:in"/>
      <geom geom="spec:pulley:middle_pip_extensor:middle_pip" sidesite="spec:middle_pip_extensor:middle_pip:side"/>
      <site site="spec:middle_pip_extensor:middle_pip:out"/>
    </spatial>
    <spatial name="ring_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.163548">
      <site site="spool_ring_abd_flexor"/>
      <site site="wrist_ring_abd_flexor"/>
      <site site="palm_ring_abd_flexor"/>
      <site site="spec:ring_abd_flexor:ring_abd:in"/>
      <geom geom="spec:pulley:ring_abd_flexor:ring_abd" sidesite="spec:ring_abd_flexor:ring_abd:side"/>
      <site site="spec:ring_abd_flexor:ring_abd:out"/>
    </spatial>
    <spatial name="ring_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.164092">
      <site site="spool_ring_abd_extensor"/>
      <site site="wrist_ring_abd_extensor"/>
      <site site="palm_ring_abd_extensor"/>
      <site site="spec:ring_abd_extensor:ring_abd:in"/>
      <geom geom="spec:pulley:ring_abd_extensor:ring_abd" sidesite="spec:ring_abd_extensor:ring_abd:side"/>
      <site site="spec:ring_abd_extensor:ring_abd:out"/>
    </spatial>
    <spatial name="ring_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.218725">
      <site site="spool_ring_mcp_flexor"/>
      <site site="wrist_ring_mcp_flexor"/>
      <site site="palm_ring_mcp_flexor"/>
      <site site="spec:ring_mcp_flexor:ring_abd"/>
      <site site="spec:ring_mcp_flexor:ring_mcp:in"/>
      <geom geom="spec:pulley:ring_mcp_flexor:ring_mcp" sidesite="spec:ring_mcp_flexor:ring_mcp:side"/>
      <site site="spec:ring_mcp_flexor:ring_mcp:out"/>
    </spatial>
    <spatial name="ring_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.212948">
      <site site="spool_ring_mcp_extensor"/>
      <site site="wrist_ring_mcp_extensor"/>
      <site site="palm_ring_mcp_extensor"/>
      <site site="spec:ring_mcp_extensor:ring_abd"/>
      <site site="spec:ring_mcp_extensor:ring_mcp:in"/>
      <geom geom="spec:pulley:ring_mcp_extensor:ring_mcp" sidesite="spec:ring_mcp_extensor:ring_mcp:side"/>
      <site site="spec:ring_mcp_extensor:ring_mcp:out"/>
    </spatial>
    <spatial name="ring_pip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.165534">
      <site site="spool_ring_pip_flexor"/>
      <site site="wrist_ring_pip_flexor"/>
      <site site="palm_ring_pip_flexor"/>
      <site site="spec:ring_pip_flexor:ring_abd"/>
      <site site="spec:ring_pip_flexor:ring_mcp"/>
      <site site="spec:ring_pip_flexor:ring_pip:in"/>
      <geom geom="spec:pulley:ring_pip_flexor:ring_pip" sidesite="spec:ring_pip_flexor:ring_pip:side"/>
      <site site="spec:ring_pip_flexor:ring_pip:out"/>
    </spatial>
    <spatial name="ring_pip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.162512">
      <site site="spool_ring_pip_extensor"/>
      <site site="wrist_ring_pip_extensor"/>
      <site site="palm_ring_pip_extensor"/>
      <site site="spec:ring_pip_extensor:ring_abd"/>
      <site site="spec:ring_pip_extensor:ring_mcp"/>
      <site site="spec:ring_pip_extensor:ring_pip:in"/>
      <geom geom="spec:pulley:ring_pip_extensor:ring_pip" sidesite="spec:ring_pip_extensor:ring_pip:side"/>
      <site site="spec:ring_pip_extensor:ring_pip:out"/>
    </spatial>
    <spatial name="pinky_abd_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.126614">
      <site site="spool_pinky_abd_flexor"/>
      <site site="wrist_pinky_abd_flexor"/>
      <site site="palm_pinky_abd_flexor"/>
      <site site="spec:pinky_abd_flexor:pinky_abd:in"/>
      <geom geom="spec:pulley:pinky_abd_flexor:pinky_abd" sidesite="spec:pinky_abd_flexor:pinky_abd:side"/>
      <site site="spec:pinky_abd_flexor:pinky_abd:out"/>
    </spatial>
    <spatial name="pinky_abd_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.127078">
      <site site="spool_pinky_abd_extensor"/>
      <site site="wrist_pinky_abd_extensor"/>
      <site site="palm_pinky_abd_extensor"/>
      <site site="spec:pinky_abd_extensor:pinky_abd:in"/>
      <geom geom="spec:pulley:pinky_abd_extensor:pinky_abd" sidesite="spec:pinky_abd_extensor:pinky_abd:side"/>
      <site site="spec:pinky_abd_extensor:pinky_abd:out"/>
    </spatial>
    <spatial name="pinky_mcp_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.181791">
      <site site="spool_pinky_mcp_flexor"/>
      <site site="wrist_pinky_mcp_flexor"/>
      <site site="palm_pinky_mcp_flexor"/>
      <site site="spec:pinky_mcp_flexor:pinky_abd"/>
      <site site="spec:pinky_mcp_flexor:pinky_mcp:in"/>
      <geom geom="spec:pulley:pinky_mcp_flexor:pinky_mcp" sidesite="spec:pinky_mcp_flexor:pinky_mcp:side"/>
      <site site="spec:pinky_mcp_flexor:pinky_mcp:out"/>
    </spatial>
    <spatial name="pinky_mcp_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.175934">
      <site site="spool_pinky_mcp_extensor"/>
      <site site="wrist_pinky_mcp_extensor"/>
      <site site="palm_pinky_mcp_extensor"/>
      <site site="spec:pinky_mcp_extensor:pinky_abd"/>
      <site site="spec:pinky_mcp_extensor:pinky_mcp:in"/>
      <geom geom="spec:pulley:pinky_mcp_extensor:pinky_mcp" sidesite="spec:pinky_mcp_extensor:pinky_mcp:side"/>
      <site site="spec:pinky_mcp_extensor:pinky_mcp:out"/>
    </spatial>
    <spatial name="pinky_pip_flexor" width="0.0005" rgba="0.95 0.35 0.1 1" springlength="0 0.256086">
      <site site="spool_pinky_pip_flexor"/>
      <site site="wrist_pinky_pip_flexor"/>
      <site site="palm_pinky_pip_flexor"/>
      <site site="spec:pinky_pip_flexor:pinky_abd"/>
      <site site="spec:pinky_pip_flexor:pinky_mcp"/>
      <site site="spec:pinky_pip_flexor:pinky_pip:in"/>
      <geom geom="spec:pulley:pinky_pip_flexor:pinky_pip" sidesite="spec:pinky_pip_flexor:pinky_pip:side"/>
      <site site="spec:pinky_pip_flexor:pinky_pip:out"/>
    </spatial>
    <spatial name="pinky_pip_extensor" width="0.0005" rgba="0.1 0.65 0.85 1" springlength="0 0.250082">
      <site site="spool_pinky_pip_extensor"/>
      <site site="wrist_pinky_pip_extensor"/>
      <site site="palm_pinky_pip_extensor"/>
      <site site="spec:pinky_pip_extensor:pinky_abd"/>
      <site site="spec:pinky_pip_extensor:pinky_mcp"/>
      <site site="spec:pinky_pip_extensor:pinky_pip:in"/>
      <geom geom="spec:pulley:pinky_pip_extensor:pinky_pip" sidesite="spec:pinky_pip_extensor:pinky_pip:side"/>
      <site site="spec:pinky_pip_extensor:pinky_pip:out"/>
    </spatial>
  </tendon>
  <contact>
    <exclude body1="palm" body2="horn_index_abd"/>
    <exclude body1="palm" body2="horn_index_mcp"/>
    <exclude body1="palm" body2="horn_index_pip"/>
    <exclude body1="palm" body2="horn_middle_abd"/>
    <exclude body1="palm" body2="horn_middle_mcp"/>
    <exclude body1="palm" body2="horn_middle_pip"/>
    <exclude body1="palm" body2="horn_pinky_abd"/>
    <exclude body1="palm" body2="horn_pinky_mcp"/>
    <exclude body1="palm" body2="horn_pinky_pip"/>
    <exclude body1="palm" body2="horn_ring_abd"/>
    <exclude body1="palm" body2="horn_ring_mcp"/>
    <exclude body1="palm" body2="horn_ring_pip"/>
    <exclude body1="palm" body2="horn_thumb_cmc"/>
    <exclude body1="palm" body2="horn_thumb_ip"/>
    <exclude body1="palm" body2="horn_thumb_mp"/>
    <exclude body1="palm" body2="horn_thumb_opp"/>
    <exclude body1="palm" body2="index_abd"/>
    <exclude body1="palm" body2="index_mcp"/>
    <exclude body1="palm" body2="middle_abd"/>
    <exclude body1="palm" body2="middle_mcp"/>
    <exclude body1="palm" body2="pinky_abd"/>
    <exclude body1="palm" body2="pinky_mcp"/>
    <exclude body1="palm" body2="ring_abd"/>
    <exclude body1="palm" body2="ring_mcp"/>
    <exclude body1="palm" body2="thumb_cmc"/>
    <exclude body1="palm" body2="thumb_opp"/>
  </contact>
