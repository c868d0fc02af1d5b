"""What the fork server of `warm_start` does once, for all its forks."""

import gc
import importlib

from tendon_hand import Hand

for name in ("pytest", "warm_start", "mujoco_twin.node.loop", "mujoco_twin.node.twin_node"):
    importlib.import_module(name)
Hand.load()  # the first load builds the schema's validators
gc.freeze()
