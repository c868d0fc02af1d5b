# Found by `tendon-hand optimize`: design 1.
version: 1
extends: hand.yaml
joints:
  alpha_*: {stiffness: 0.03788}
# tendon-hand checksum 23847c4f: once edited, this file is not overwritten
