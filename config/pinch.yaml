# yaml-language-server: $schema=hand.schema.json
#
# The servo hand, changed so that its thumb and index pinch a pen. With stiffer outer knuckles, a fingertip does not
# curl away from its load. The pen's middle must be near the pinch. It has been simulated, and not built. It is design 9 of:
#
#   tendon-hand optimize --drive servo --finger thumb --finger index --out pinch.yaml \
#     --maximize pinch_force --require pinch_held \
#     --vary 'fingers.thumb.offset[1]=-0.01:0.002' --vary 'fingers.thumb.offset[2]=0:0.012' \
#     --vary 'fingers.thumb.rotation_deg[0]=-20:10' --vary 'fingers.thumb.rotation_deg[2]=-30:5' \
#     --vary 'joints.thumb_cmc.link_length=0.034:0.044' --vary 'joints.index_mcp.link_length=0.038:0.046' \
#     --vary 'joints.thumb_cmc.stiffness=0.015:0.03' --vary 'joints.index_mcp.stiffness=0.015:0.03' \
#     --vary 'joints.thumb_*p.stiffness=0.05:0.066' --vary 'joints.index_*ip.stiffness=0.05:0.066'
version: 1
extends: servo.yaml

fingers:
  thumb: {offset: [0, -0.00557, 0.00081], rotation_deg: [-7.01, 0, -13.51]}

joints:
  thumb_cmc: {link_length: 0.03967, stiffness: 0.01743}
  thumb_*p: {stiffness: 0.05699}
  index_mcp: {link_length: 0.042011, stiffness: 0.02051}
  index_*ip: {stiffness: 0.05756}
