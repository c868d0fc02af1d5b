# Found by `tendon-hand optimize`: design 1.
version: 2
extends: hand.yaml
joints:
  alpha_*: {stiffness: 0.03788}
# tendon-hand checksum a5d3ab0e: once edited, this file is not overwritten
