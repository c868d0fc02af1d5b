"""Subscribes to a running twin's states and markers, and pairs them by their stamps."""

import math
import time
from collections import deque
from typing import NamedTuple

from builtin_interfaces.msg import Time
from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState
from visualization_msgs.msg import MarkerArray

from mujoco_twin.interface import GOALS_TOPIC, STATE_TOPICS
from mujoco_twin.markers import read_markers
from mujoco_twin.rclpy_internals import PolledSubscription
from tendon_hand import HandState
from tendon_hand.view.cords import CordGeometry
from tendon_hand.view.live.remote_hand import Pose

_KEPT = 200
_RELIABILITY = ReliabilityPolicy.BEST_EFFORT  # so that the twin never waits for this process or resends to it
# Markers are published last, so once they are taken, the states of their instant have arrived.
_TOPICS = {"markers": MarkerArray} | dict.fromkeys((*STATE_TOPICS, GOALS_TOPIC), JointState)
_UNWATCHED_AFTER = 3.0  # s


class TwinSample(NamedTuple):
    """One instant of the twin. The state's time is that of its arrival, in `time.monotonic()`."""

    state: HandState
    cords: dict[str, CordGeometry]
    objects: dict[str, Pose]
    goals: dict[str, float] | None


class StateSubscriber:
    """Keeps the twin's latest state. It subscribes only while it is asked, since markers cost the twin time."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._subscriptions: dict[str, PolledSubscription] = {}
        self._heard: dict[str, deque[bytes]] = {topic: deque(maxlen=_KEPT) for topic in _TOPICS}
        self._asked_at = -float("inf")
        self._sample: TwinSample | None = None
        node.create_timer(1.0, self._unsubscribe_if_unwatched)

    def latest(self, max_age: float) -> TwinSample | None:
        """The latest sample, unless it is older than `max_age` [s]."""
        now = self._asked_at = time.monotonic()
        for topic, kind in _TOPICS.items():
            if topic not in self._subscriptions:
                depth = 1 if kind is MarkerArray else _KEPT
                self._subscriptions[topic] = PolledSubscription(self._node, kind, topic, depth, _RELIABILITY)
            self._heard[topic].extend(raw for _, raw in self._subscriptions[topic].take())
        if self._heard["markers"] and (sample := self._pair(now)):
            self._sample = sample
            self._heard["markers"].clear()
        return self._sample if self._sample and now - self._sample.state.time < max_age else None

    def _clear(self) -> None:
        self._sample = None
        for messages in self._heard.values():
            messages.clear()

    def _pair(self, now: float) -> TwinSample | None:
        drawn = deserialize_message(self._heard["markers"][-1], MarkerArray)
        stamp = drawn.markers[0].header.stamp if drawn.markers else None
        joints = self._state_at("joint_states", stamp)
        cords = self._state_at("tendon_states", stamp)
        if joints is None or cords is None:
            return None
        touches = self._state_at("contact_forces", None) or JointState()
        felt = dict(zip(touches.name, touches.position, strict=False))
        state = HandState(
            time=now,
            angles=dict(zip(joints.name, joints.position, strict=False)),
            lengths=dict(zip(cords.name, cords.position, strict=False)),
            tensions=dict(zip(cords.name, cords.effort, strict=False)),
            contact_forces=dict(zip(touches.name, touches.effort, strict=False)),
            touching={finger: bool(each) for finger, each in felt.items() if not math.isnan(each)},
        )
        goals = self._state_at(GOALS_TOPIC, None)
        return TwinSample(state, *read_markers(drawn), goals and dict(zip(goals.name, goals.position, strict=False)))

    def _state_at(self, topic: str, stamp: Time | None) -> JointState | None:
        """The latest state with this stamp, so that cords and fingers are drawn at the same instant."""
        states = (deserialize_message(raw, JointState) for raw in reversed(self._heard[topic]))
        return next((state for state in states if stamp is None or state.header.stamp == stamp), None)

    def _unsubscribe_if_unwatched(self) -> None:
        if time.monotonic() - self._asked_at > _UNWATCHED_AFTER:
            while self._subscriptions:
                self._subscriptions.popitem()[1].close()
            self._clear()
