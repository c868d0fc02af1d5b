"""Publishing markers for cords and objects, while someone listens."""

import time
from collections.abc import Callable

from builtin_interfaces.msg import Time
from visualization_msgs.msg import MarkerArray

from mujoco_twin.markers import MarkerWriter
from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.state_publisher import CHECK_PERIOD
from tendon_hand import Hand
from tendon_hand.cad.urdf import root_frame
from tendon_hand.estimation.mirror import Mirror

_PERIOD = 0.035  # s at least; nobody sees more
_SHARE = 0.1  # of the time, at most, is spent on markers


class MarkerPublisher:
    def __init__(self, endpoints: Endpoints, hand: Hand, stamp: Callable[[], Time], mirror: Mirror | None) -> None:
        self._mirror = mirror
        self._stamp = stamp
        self._publisher = endpoints.publisher(MarkerArray, "markers", 1)
        self._writer = MarkerWriter(hand, endpoints.frame(root_frame(hand.description)))
        self._due = 0.0

    def publish(self) -> None:
        if (now := time.monotonic()) < self._due:
            return
        if not self._publisher.get_subscription_count():
            self._due = now + CHECK_PERIOD
            return
        began = time.thread_time()
        self._publisher.publish(self._writer.write(self._stamp(), self._mirror.state() if self._mirror else None))
        self._due = now + max(_PERIOD, (time.thread_time() - began) / _SHARE)
