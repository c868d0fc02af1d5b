version: 2
extends: spool.yaml
objects:
  ball: {radius: 0.012, mass: 0.02, position: [0.06, -0.015, 0.222], pinned: true}
