"""The topics and services of a running node. It needs no spec, and does not import the engine."""

import re
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import rclpy
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.publisher import Publisher
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, String

from mujoco_twin.client.finger_joints import finger_joints
from mujoco_twin.interface import PULL_PREFIX, STOPPED_TOPIC, TARGET_TOPICS
from mujoco_twin.rclpy_internals import LATCHED
from tendon_hand.errors import InputError, TendonHandError, unknown

_TIP = re.compile(r'<link name="(.+)_tip"')
_GRAPH_QUIET_FOR = 0.3  # s; discovery brings a node's topics one at a time
_LATEST_ONLY = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_ASK_AGAIN_AFTER = 2.0  # s; a service can lose its answer to a client that it has not yet discovered


class Connection:
    """A ROS node of its own, which it spins only while one of its methods runs.

    Attributes:
        latest: By state topic: its latest message.
        heard_at: When the last of those came, in `time.monotonic()` [s].
        stopped: The fingers and drives whose commands the node drops, once it has said so.
        fingers: The names that have a `pull_<name>` topic. Empty in mirror mode.
        joints: By finger: its own joints, from the palm outwards.
    """

    def __init__(self, name: str, namespace: str | None = None) -> None:
        self.latest: dict[str, JointState] = {}
        self.heard_at = time.monotonic()
        self.stopped: list[str] | None = None
        self.fingers: list[str] = []
        self.joints: dict[str, list[str]] = {}
        self._urdf = ""
        self._node = rclpy.create_node(name, namespace=namespace, start_parameter_services=False, enable_rosout=False)
        self._publishers: dict[str, Publisher] = {}
        self._clients: dict[str, Any] = {}
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self.subscribe("joint_states")
        self.keep_latched(String, "robot_description", self._keep_urdf)
        self.keep_latched(JointState, STOPPED_TOPIC, lambda message: setattr(self, "stopped", message.name))

    @property
    def state(self) -> JointState:
        """The latest message on `joint_states`."""
        return self.latest["joint_states"]

    def connect(self, timeout: float, stop: object = False, *, to_command: bool = True) -> None:
        """Wait for the twin's states and, `to_command` it, for its command topics, unless `stop` becomes true."""
        deadline = time.monotonic() + timeout
        changed_at = time.monotonic()
        while not stop:
            self.listen(0.05)
            if (fingers := self._pulled_names()) != self.fingers:
                self.fingers = fingers
                changed_at = time.monotonic()
            is_heard = self.latest and self._urdf and self.stopped is not None
            if is_heard and (self.fingers or not to_command):
                if time.monotonic() - changed_at > _GRAPH_QUIET_FOR:
                    self.joints = finger_joints(self._urdf, self.fingers or _TIP.findall(self._urdf))
                    return
            elif time.monotonic() > deadline:
                if is_heard:
                    raise TendonHandError("the twin takes no commands. In mirror mode it only follows a real hand.")
                raise TendonHandError(
                    f"no twin was heard on {self._node.resolve_topic_name('joint_states')} in {timeout:g} s. Start "
                    "`mujoco_twin`, with the same ROS_DOMAIN_ID; for one in a namespace, add --ros-args -r __ns:=/NAME."
                )

    def subscribe(self, topic: str) -> bool:
        """Keep a `JointState` topic in `latest`. Returns whether it has a publisher."""
        self._node.create_subscription(JointState, topic, partial(self._keep, topic), _LATEST_ONLY)
        return self._node.count_publishers(self._node.resolve_topic_name(topic)) > 0

    def keep_latched(self, kind: type, topic: str, keep: Callable[[Any], None]) -> None:
        self._node.create_subscription(kind, topic, keep, LATCHED)

    def check_running(self, names: Iterable[str]) -> None:
        """Raise if the node drops the commands of any of these fingers or drives."""
        if stopped := [name for name in names if name in (self.stopped or ())]:
            raise TendonHandError(
                f"the node has stopped {', '.join(stopped)}, and drops commands until a reset. "
                "Press Reset on its page, or call ~/reset."
            )

    def publisher(self, kind: type, topic: str) -> Publisher:
        """What it publishes is lost until `get_subscription_count()` is above 0."""
        if topic not in self._publishers:
            self._publishers[topic] = self._node.create_publisher(kind, topic, 10)
        return self._publishers[topic]

    def pull(self, tensions: Mapping[str, float]) -> bool:
        """Publish tensions [N] by finger. Returns whether the twin has been discovered on all of those topics."""
        for finger in tensions:
            if finger not in self.fingers:
                raise InputError(unknown("finger", finger, self.fingers))
        publishers = {finger: self.publisher(Float64, PULL_PREFIX + finger) for finger in tensions}
        for finger, tension in tensions.items():
            publishers[finger].publish(Float64(data=float(tension)))
        self.check_running(tensions)
        return all(publisher.get_subscription_count() for publisher in publishers.values())

    def flex(self, closures: Mapping[str, float]) -> bool:
        """Publish closures by finger. Returns whether the twin has been discovered on their topic."""
        publisher = self.publisher(JointState, TARGET_TOPICS["flex"])
        publisher.publish(JointState(name=list(closures), position=list(map(float, closures.values()))))
        self.check_running(closures)
        return publisher.get_subscription_count() > 0

    def flush(self, timeout: float) -> bool:
        """Wait until all that was published has arrived. Returns whether it has."""
        return all(each.wait_for_all_acked(Duration(seconds=timeout)) for each in self._publishers.values())

    def call(self, kind: Any, service: str, request: object, timeout: float) -> Any:
        """The answer of a service that is safe to call twice, or None if it gives none in time."""
        if service not in self._clients:
            self._clients[service] = self._node.create_client(kind, service)
        client = self._clients[service]
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline and self.wait_until(client.service_is_ready, deadline - time.monotonic()):
            answer = client.call_async(request)
            if self.wait_until(answer.done, _ASK_AGAIN_AFTER):
                return answer.result()
            client.remove_pending_request(answer)
        return None

    def listen(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._executor.spin_once(timeout_sec=left)

    def take_waiting(self) -> None:
        """Handle the messages that have already arrived."""
        for _ in self._node.subscriptions:
            self._executor.spin_once(timeout_sec=0)

    def wait_until(self, done: Callable[[], object], timeout: float) -> bool:
        deadline = time.monotonic() + timeout
        while not done():
            if time.monotonic() > deadline:
                return False
            self._executor.spin_once(timeout_sec=0.02)
        return True

    def close(self) -> None:
        self._executor.shutdown()
        self._node.destroy_node()

    def _keep(self, topic: str, state: JointState) -> None:
        self.latest[topic] = state
        self.heard_at = time.monotonic()

    def _keep_urdf(self, description: String) -> None:
        self._urdf = description.data

    def _pulled_names(self) -> list[str]:
        start = f"{self._node.get_namespace().rstrip('/')}/{PULL_PREFIX}"
        topics = (topic for topic, _ in self._node.get_topic_names_and_types() if topic.startswith(start))
        return sorted(topic.removeprefix(start) for topic in topics if self._node.count_subscribers(topic))
