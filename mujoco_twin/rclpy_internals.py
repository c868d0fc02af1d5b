"""The one module that reaches below rclpy's public API, for speed. Where those parts are absent, it uses that API."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.utilities import get_rmw_implementation_identifier

# The middleware hands such a message to each late subscriber, at no cost to a tick.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def _find_internals() -> Any:
    """rclpy's extension module, or None if it lacks a part that is used here."""
    try:
        from rclpy.impl.implementation_singleton import rclpy_implementation as internals

        _ = internals.Subscription.take_message, internals.Publisher.publish_raw, internals.EventHandle.take_event
        _ = internals.rcl_subscription_event_type_t.RCL_SUBSCRIPTION_REQUESTED_INCOMPATIBLE_QOS
    except (ImportError, AttributeError):
        return None
    return internals


_INTERNALS = _find_internals()


def raw_publish(publisher: Publisher) -> Callable[[bytes], None]:
    """A function that publishes a message which is already serialised."""
    return publisher.handle.publish_raw if _INTERNALS else publisher.publish


class _NeverExecuted(ReentrantCallbackGroup):
    def can_execute(self, entity: Any) -> bool:
        return False


class PolledSubscription:
    """A subscription whose owner takes its serialised messages, and that does not wake the executor.

    Its events are polled too: Fast DDS wakes whoever waits for one for as long as any message is unread. Without
    rclpy's internals, callbacks fill a queue, so an executor must be spinning the node.
    """

    def __init__(self, node: Node, kind: type, topic: str, depth: int, reliability: ReliabilityPolicy) -> None:
        self._node = node
        self._kind = kind
        self._depth = depth
        self._queue: deque[tuple[int, bytes]] = deque(maxlen=depth)
        self._is_incompatible = False
        # Cyclone DDS sets the time of reception only when a message is taken. Fast DDS sets it on arrival, and
        # there it is the better one, since it does not depend on the clocks of other machines.
        self._stamp = "received_timestamp" if "fastrtps" in get_rmw_implementation_identifier() else "source_timestamp"
        events = SubscriptionEventCallbacks(
            incompatible_qos=None if _INTERNALS else self._note_incompatible, use_default_callbacks=False
        )
        self._subscription = node.create_subscription(
            kind,
            topic,
            self._enqueue,  # type: ignore[arg-type]  # a callback may also take the message info
            QoSProfile(depth=depth, reliability=reliability),
            callback_group=_NeverExecuted() if _INTERNALS else None,
            event_callbacks=events,
            raw=True,
        )
        self._take = None
        self._event = None
        if _INTERNALS:
            incompatible = _INTERNALS.rcl_subscription_event_type_t.RCL_SUBSCRIPTION_REQUESTED_INCOMPATIBLE_QOS
            self._take = self._subscription.handle.take_message
            self._event = _INTERNALS.EventHandle(self._subscription.handle, incompatible)

    def take(self) -> list[tuple[int, bytes]]:
        """Each waiting message, oldest first, with a time [ns] that orders it among those of other topics."""
        if self._take is None:
            return [self._queue.popleft() for _ in range(len(self._queue))]
        messages: list[tuple[int, bytes]] = []
        # Raw, because rclpy would otherwise build a message for each poll, also when there is none.
        while len(messages) < self._depth and (taken := self._take(self._kind, True)):
            messages.append((taken[1][self._stamp], taken[0]))
        return messages

    def has_incompatible_publisher(self) -> bool:
        """Whether a publisher has appeared whose quality of service is too low to be heard."""
        if self._event is None:
            return self._is_incompatible
        status = self._event.take_event()
        return status is not None and status.total_count > 0

    def close(self) -> None:
        if self._event is not None:
            self._event.destroy_when_not_in_use()
        self._node.destroy_subscription(self._subscription)

    def _enqueue(self, raw: bytes, info: dict[str, int]) -> None:
        self._queue.append((info.get(self._stamp) or time.time_ns(), raw))

    def _note_incompatible(self, _: object) -> None:
        self._is_incompatible = True
