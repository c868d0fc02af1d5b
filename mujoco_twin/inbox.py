"""Commands from topics to the hand."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64

from tendon_hand import Hand
from tendon_hand.errors import InputError, finite, shown

# Deeper than one, so that a bad message, or one for another finger, does not push out a good one.
_DEPTH = 32
# A best-effort subscriber hears both kinds of publisher.
_QOS = QoSProfile(depth=_DEPTH, reliability=ReliabilityPolicy.BEST_EFFORT)
_WARNING_PERIOD = 2.0

_Obey = Callable[[Any], list[str]]  # returns the fingers and drives that the message commanded


class _NeverRun(CallbackGroup):
    """Keeps subscriptions from the executor, which would wake for each message of a flood."""

    def can_execute(self, entity: object) -> bool:
        return False

    def beginning_execution(self, entity: object) -> bool:
        return False

    def ending_execution(self, entity: object) -> None:
        pass


class Inbox:
    def __init__(self, node: Node, hand: Hand) -> None:
        self.counts = Counter(accepted=0, dropped=0, negative=0)
        self._hand, self._log = hand, node.get_logger()
        self._heard_at: dict[str, float] = {}  # by drive, in the hand's time
        topics: dict[str, tuple[type, _Obey]] = {
            "hand/target_flexions": (JointState, partial(self._set_targets, hand.flex)),
            "hand/target_reels": (JointState, partial(self._set_targets, hand.reel)),
        }
        # A drive has a topic of its own name, unless that is its finger's.
        topics |= {drive: (Float64, partial(self._pull, drive)) for drive in hand.drives}
        topics |= {f"pull_{finger}": (Float64, partial(self._pull, finger)) for finger in hand.fingers}
        self._group = _NeverRun()
        self._subscriptions = [
            (node.create_subscription(kind, topic, lambda _: None, _QOS, callback_group=self._group), obey)
            for topic, (kind, obey) in topics.items()
        ]

    def deliver(self, timeout: float) -> None:
        """Obey what has arrived, in order, and relax what has been silent for `timeout`, unless that is 0."""
        now = self._hand.time
        for _, topic, obey, message in sorted(self._take(), key=lambda arrival: arrival[0]):
            try:
                names = obey(message)
            except InputError as error:
                self.counts["dropped"] += 1
                self._log.warning(f"dropped a message on {topic}: {error}", throttle_duration_sec=_WARNING_PERIOD)
            else:
                self.counts["accepted"] += 1
                self._heard_at |= {drive: now for name in names for drive in self._hand.closers.get(name, [name])}
        if timeout:
            for drive in [drive for drive, heard in self._heard_at.items() if now - heard >= timeout - 1e-9]:
                self._hand.pull({drive: 0.0})
                del self._heard_at[drive]

    def clear(self) -> None:
        """Forget every command, those that are still waiting too."""
        list(self._take())
        self._heard_at.clear()

    def _take(self) -> Iterator[tuple[int, str, _Obey, Any]]:
        for subscription, obey in self._subscriptions:
            with subscription.handle:
                for _ in range(_DEPTH):
                    if (taken := subscription.handle.take_message(subscription.msg_type, False)) is None:
                        break
                    yield taken[1]["received_timestamp"], subscription.topic_name, obey, taken[0]

    def _pull(self, name: str, message: Float64) -> list[str]:
        if finite(message.data, "a tension") < 0:
            self.counts["negative"] += 1
            self._log.warning(
                f"a pull of {message.data:g} N on {name} counts as 0. Tension is positive, since a cord cannot push. "
                "Only inside the MJCF does a negative ctrl pull.",
                throttle_duration_sec=_WARNING_PERIOD,
            )
        self._hand.pull({name: message.data})
        return [name]

    def _set_targets(self, command: Callable[[dict[str, float]], None], message: JointState) -> list[str]:
        names = list(message.name)
        if len(names) != len(message.position):
            raise InputError(f"{len(names)} names and {len(message.position)} positions. Give one position a name.")
        if len(targets := dict(zip(names, message.position, strict=True))) < len(names):
            raise InputError(f"{shown(Counter(names).most_common(1)[0][0])} is there twice. Name it once.")
        command(targets)
        return names
