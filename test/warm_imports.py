"""What the fork server of `warm_start` does once, for all its forks."""

import gc
import importlib
from contextlib import suppress

from tendon_hand import Hand, TendonHandError

for name in ("pytest", "warm_start", "mujoco_twin.node.loop", "mujoco_twin.node.twin_node"):
    importlib.import_module(name)
with suppress(TendonHandError):  # the `view` extra is not installed
    from tendon_hand.view.live import page

    page._FRAME_PERIOD = page._NUMBERS_PERIOD = 0.2  # each frame costs the server and the browser
Hand.load()  # the first load builds the schema's validators
gc.freeze()
