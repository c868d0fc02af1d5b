"""A subscription that is polled, and that hears both reliable and best-effort publishers."""

from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription

# Deeper than one, so that a bad message, or one for another finger, does not push out a good one.
_DEPTH = 32


class EventsOnly(ReentrantCallbackGroup):
    """Keeps messages from the executor, which would wake for each one of a flood."""

    def can_execute(self, entity: Any) -> bool:
        return not isinstance(entity, Subscription)


class CommandTopic:
    """Reliable until a publisher turns out not to be.

    A best-effort subscriber would hear both kinds from the start, but it loses about one
    `ros2 topic pub --once` in twenty, and a command holds until the next one.
    """

    def __init__(self, node: Node, kind: type, name: str) -> None:
        self.name = name
        self._node, self._kind, self._group = node, kind, EventsOnly()
        self._must_loosen = False
        self._subscription = self._subscribe(ReliabilityPolicy.RELIABLE)

    def take(self) -> list[tuple[int, bytes]]:
        """The time of arrival and the bytes of each message that is waiting."""
        arrivals: list[tuple[int, bytes]] = []
        # Raw, because rclpy would otherwise build a message for each look, also when there is none.
        while len(arrivals) < _DEPTH and (taken := self._subscription.handle.take_message(self._kind, True)):
            arrivals.append((taken[1]["received_timestamp"], taken[0]))
        if self._must_loosen:
            self._must_loosen = False
            if self._subscription.qos_profile.reliability == ReliabilityPolicy.RELIABLE:
                self._node.get_logger().info(f"{self.name} has a best-effort publisher, and now listens to it too")
                self._node.destroy_subscription(self._subscription)
                self._subscription = self._subscribe(ReliabilityPolicy.BEST_EFFORT)
        return arrivals

    def _subscribe(self, reliability: ReliabilityPolicy) -> Subscription:
        return self._node.create_subscription(
            self._kind,
            self.name,
            lambda _: None,
            QoSProfile(depth=_DEPTH, reliability=reliability),
            callback_group=self._group,
            event_callbacks=SubscriptionEventCallbacks(incompatible_qos=self._note_mismatch),
        )

    def _note_mismatch(self, _: object) -> None:
        self._must_loosen = True  # in the executor's thread, so the next `take` does the work
