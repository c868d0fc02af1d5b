"""Publishing the state of any hand, and the clock."""

import math
import time
from operator import attrgetter

from builtin_interfaces.msg import Time
from rosgraph_msgs.msg import Clock

from mujoco_twin.interface import STATE_TOPICS
from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.joint_state_publisher import DEPTH, JointStatePublisher
from tendon_hand import HandState
from tendon_hand.world.pacer import SECOND

CHECK_PERIOD = 0.1  # s between checks for subscribers
_NAMED_BY = {"touching": "contact_forces"}


class StatePublisher:
    """Publishes `joint_states` always, and the other state topics while they have a subscriber."""

    def __init__(self, endpoints: Endpoints, publish_clock: bool) -> None:
        self._endpoints = endpoints
        self._node = endpoints.node
        self._clock = self._node.create_publisher(Clock, "/clock", DEPTH) if publish_clock else None
        self._latest = 0
        self._use_sim_time = False

    def set_names(self, first: HandState) -> None:
        """Take the names from a state. A part that it lacks is left out, and so is a topic that would be empty."""
        self._topics = []
        for topic, parts in STATE_TOPICS.items():
            if reported := {array: part for array, part in parts.items() if getattr(first, _NAMED_BY.get(part, part))}:
                readers = [_touches if part == "touching" else attrgetter(part) for part in reported.values()]
                publisher = JointStatePublisher(self._endpoints, topic, list(readers[0](first)), list(reported))
                self._topics.append((publisher, readers))
        self._wanted = self._topics[:1]
        self._next_check = 0.0

    def seconds_until(self, stamp: Time) -> float:
        """The time from the latest state to a stamp. A stamp of zero means now."""
        nanoseconds = stamp.sec * SECOND + stamp.nanosec
        return (nanoseconds - self._latest) / SECOND if nanoseconds else 0.0

    def stamp(self) -> Time:
        """The stamp of the latest state."""
        return Time(sec=self._latest // SECOND, nanosec=self._latest % SECOND)

    def publish(self, state: HandState, hand_time: int) -> None:
        """`hand_time` [ns] is the stamp if the node publishes the clock."""
        if (now := time.monotonic()) >= self._next_check:
            self._next_check = now + CHECK_PERIOD
            self._wanted[1:] = [(topic, readers) for topic, readers in self._topics[1:] if topic.has_subscribers]
            self._use_sim_time = self._node.get_parameter("use_sim_time").value is True
        # The system's clock can be set back. Stamps then wait for it.
        self._latest = max(self._latest, hand_time if self._clock else self._ros_time())
        stamp = divmod(self._latest, SECOND)
        if self._clock:
            self._clock.publish(Clock(clock=self.stamp()))
        for topic, readers in self._wanted:
            topic.publish(stamp, [read(state) for read in readers])

    def _ros_time(self) -> int:
        # Otherwise ROS time is the system's, which is far cheaper to ask for.
        return self._node.get_clock().now().nanoseconds if self._use_sim_time else time.time_ns()


def _touches(state: HandState) -> dict[str, float]:
    """1 or 0; or NaN for a finger that cannot be felt."""
    return {finger: float(state.touching.get(finger, math.nan)) for finger in state.contact_forces}
