"""The hand's state, onto topics."""

from array import array
from collections.abc import Mapping

from builtin_interfaces.msg import Time
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState

from tendon_hand import HandState
from tendon_hand.world.pacer import SECOND

_DEPTH = 10  # with the default reliability, which both kinds of subscriber hear


class _StateTopic:
    """One message, filled again for each state: that is three times as fast as making one."""

    def __init__(self, node: Node, topic: str, names: list[str]) -> None:
        self._publisher = node.create_publisher(JointState, topic, _DEPTH)
        self._message = JointState(name=names)

    def publish(self, stamp: Time, *columns: Mapping[str, float]) -> None:
        message = self._message
        message.header.stamp = stamp
        message.position, message.velocity, message.effort = (array("d", column.values()) for column in columns)
        self._publisher.publish(message)


class Outbox:
    def __init__(self, node: Node, first: HandState, publish_clock: bool) -> None:
        self.stamp = Time()
        """Of the latest state."""
        self._joints = _StateTopic(node, "joint_states", list(first.angles))
        self._cords = _StateTopic(node, "tendon_states", list(first.lengths))
        self._clock = node.create_publisher(Clock, "/clock", _DEPTH) if publish_clock else None
        self._ros_time = node.get_clock()
        self._latest = 0

    def publish(self, state: HandState, simulated: int) -> None:
        # The system's clock can be set back. Stamps then wait for it.
        self._latest = max(self._latest, simulated if self._clock else self._ros_time.now().nanoseconds)
        self.stamp.sec, self.stamp.nanosec = divmod(self._latest, SECOND)
        if self._clock:
            self._clock.publish(Clock(clock=self.stamp))
        self._joints.publish(self.stamp, state.angles, state.speeds, state.torques)
        self._cords.publish(self.stamp, state.lengths, state.cord_speeds, state.tensions)
