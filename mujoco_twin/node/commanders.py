"""Noticing that the node which commanded a real hand's drives has gone."""

import time
from collections.abc import Iterable

from rclpy.node import Node

from tendon_hand import RealHand

_CHECK_PERIOD = 0.25  # s
ACTION_STATUS = "/_action/status"
"""After an action's name, the topic to which each of its clients subscribes."""


class Commanders:
    """Calls `RealHand.unattended` for each drive whose last command came from a publisher that has gone.

    A message does not name its publisher in rclpy. So each that was on the topic when the command came may have sent
    it, and the drive is unattended once any of them has gone. One that is still there only has to command it again.
    """

    def __init__(self, node: Node, hand: RealHand) -> None:
        self._node = node
        self._hand = hand
        self._by_drive: dict[str, tuple[str, frozenset[bytes]]] = {}
        self._servos = set(hand.measure().goals)
        self._due = 0.0

    def present(self, topic: str) -> frozenset[bytes]:
        """The ids of a topic's publishers, or for an action's status topic those of its clients."""
        node = self._node
        ask = (
            node.get_subscriptions_info_by_topic if topic.endswith(ACTION_STATUS) else node.get_publishers_info_by_topic
        )
        return frozenset(bytes(each.endpoint_gid) for each in ask(node.resolve_topic_name(topic)))

    def note(self, drives: Iterable[str], topic: str, senders: frozenset[bytes]) -> None:
        self._by_drive |= dict.fromkeys(self._servos.intersection(drives), (topic, senders))

    def check(self) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + _CHECK_PERIOD
        present = {topic: self.present(topic) for topic, _ in set(self._by_drive.values())}
        for drive, (topic, senders) in list(self._by_drive.items()):
            if not senders or not senders <= present[topic]:
                self._hand.unattended(drive)
                del self._by_drive[drive]
