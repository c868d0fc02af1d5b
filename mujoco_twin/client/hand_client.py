"""A running node as a hand: `HandProtocol` over its topics and services."""

import math
import time
from collections.abc import Callable, Mapping
from typing import Any, Self

from numpy.typing import ArrayLike
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, UInt8MultiArray
from std_srvs.srv import Trigger

from mujoco_twin.client.connection import Connection
from mujoco_twin.hand_files import unpack_hand
from mujoco_twin.interface import FILES_TOPIC, STATE_TOPICS, TARGET_TOPICS, load_description, pull_topics
from tendon_hand import HandDescription, HandState, InputError, TendonHandError
from tendon_hand.description.commands import CommandChecker
from tendon_hand.description.protocol import Commands
from tendon_hand.description.scopes import Scopes
from tendon_hand.errors import finite
from tendon_hand.logs.log import by_axis
from tendon_hand.tendons.values import vector


class HandClient:
    """Implements `HandProtocol` for the hand of a running node. rclpy must be initialised.

    Its time is that of the node's stamps: simulated time with `publish_clock`, and otherwise ROS time. A state has no
    `anchor_tensions` or `slack`, and its joints and cords may be one publish period apart. A pose that cannot be held
    is warned of in the node's log.

    Args:
        namespace: The node's.
        node: The node's name.
        spec: A spec to load here. Default: the hand that the node sends.
        timeout: How long [s] to wait for the node, now and in any later call.

    Raises:
        TendonHandError: The node is not heard in time, or is in mirror mode. Any later call raises it too, once the
            node has gone, and so does a command to a finger that it has stopped.
        InputError: The node's spec does not load here, or describes another hand.
    """

    def __init__(
        self, namespace: str | None = None, *, node: str = "mujoco_twin", spec: str = "", timeout: float = 20.0
    ) -> None:
        self._name = node
        self._timeout = timeout
        self._connection = Connection("hand_client", namespace)
        try:
            self._connect(spec)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def description(self) -> HandDescription:
        return self._description

    def pull(self, tensions: Commands = None, /, **more: float) -> None:
        checked = self._checker.check("pull", tensions, more)
        if shared := sorted(checked.keys() - self._pull_topics.keys()):
            raise InputError(f"pull: the topic {shared[0]} pulls every drive of its finger. Pull the finger.")
        for name, tension in checked.items():
            self._send(self._pull_topics[name], Float64(data=max(tension, 0.0)))
        self._connection.check_running(checked)

    def reel(self, travels: Commands = None, /, **more: float) -> None:
        self._send_targets("reel", travels, more)

    def flex(self, closures: Commands = None, /, **more: float) -> None:
        self._send_targets("flex", closures, more)

    def turn(self, angles: Commands = None, /, **more: float) -> None:
        self._send_targets("turn", angles, more)

    def move(self, angles: Commands = None, /, **more: float) -> None:
        self._send_targets("move", angles, more)

    def reach(self, positions: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> None:
        self._publish("reach", by_axis(self._checker.check("reach", positions, more, vector)))

    def cocontract(self, tensions: Commands = None, /, **more: float) -> None:
        self._send_targets("cocontract", tensions, more)

    def grip(self, forces: Commands = None, /, **more: float) -> None:
        self._send_targets("grip", forces, more)

    def advance(self, seconds: float) -> None:
        """Wait until the node has every command, and then until its stamps have moved on by `seconds`."""
        if finite(seconds, "seconds") < 0:
            raise InputError(f"seconds must be 0 or more, not {seconds:g}")
        self._flush()
        self._connection.take_waiting()
        start = self._stamp() if seconds == 0 else self._next_stamp()
        now = start
        while now - start < round(seconds * 1e9):
            now = self._next_stamp()

    def state(self) -> HandState:
        connection = self._connection
        connection.take_waiting()
        if time.monotonic() - connection.heard_at > self._timeout:
            raise self._gone()
        parts: dict[str, Any] = {
            part: dict(zip(message.name, getattr(message, array), strict=False))
            for topic, message in connection.latest.items()
            for array, part in STATE_TOPICS[topic].items()
        }
        parts["touching"] = {name: each > 0 for name, each in parts.get("touching", {}).items() if not math.isnan(each)}
        return HandState(
            time=(self._stamp() - self._zero) / 1e9,
            closures=self._description.closures(parts["angles"]),
            fingertips=self._description.fingertips(parts["angles"]),
            **parts,
        )

    def reset(self) -> None:
        self._flush()  # or a command could arrive after it
        if not (answer := self._call(Trigger, "reset")).success:
            raise TendonHandError(answer.message)
        self._connection.stopped = []  # the node's own word of that may still be on its way
        self._connection.take_waiting()
        self._connection.latest.clear()
        self._wait_for_states()
        self._zero = self._stamp()

    def close(self) -> None:
        """Leave the node as it is, with the commands that are in force."""
        self._connection.flush(1.0)
        self._connection.close()

    def _connect(self, spec: str) -> None:
        connection = self._connection
        connection.connect(self._timeout)
        others = [topic for topic in STATE_TOPICS if topic != "joint_states"]
        self._state_topics = {"joint_states", *filter(connection.subscribe, others)}
        self._description = description = self._load(spec)
        if tuple(connection.state.name) != description.joints:
            raise InputError("the node has other joints than `spec=` has. Leave that argument out.")
        self._checker = CommandChecker(description)
        self._scopes = Scopes(description)
        topics = pull_topics(description)
        self._pull_topics = {name: topic for topic, name in topics.items()}
        self._pull_topics |= {
            topic: topic for topic, name in topics.items() if description.closers.get(name) == (topic,)
        }
        self._wait_for_states()
        self._zero = self._stamp()

    def _load(self, spec: str) -> HandDescription:
        if spec:
            values = self._call(GetParameters, "get_parameters", names=["fidelity", "drive"]).values
            return load_description(spec, *(value.string_value for value in values))
        files: list[UInt8MultiArray] = []
        self._connection.keep_latched(UInt8MultiArray, FILES_TOPIC, files.append)
        self._wait_until(lambda: files)
        return unpack_hand(bytes(files.pop().data))

    def _send_targets(self, verb: str, commands: Commands, more: Mapping[str, float]) -> None:
        self._publish(verb, self._checker.check(verb, commands, more))

    def _publish(self, verb: str, values: Mapping[str, float]) -> None:
        if values:
            self._send(TARGET_TOPICS[verb], JointState(name=list(values), position=list(values.values())))
            stopped, own = set(self._connection.stopped or ()), self._scopes.engaged_by(verb, values)
            # A joint's motor is not listed when the whole hand is stopped.
            self._connection.check_running(sorted(stopped if stopped >= set(self._description.drives) else own))

    def _send(self, topic: str, message: object) -> None:
        publisher = self._connection.publisher(type(message), topic)
        self._wait_until(publisher.get_subscription_count)
        publisher.publish(message)

    def _call(self, kind: Any, service: str, **request: object) -> Any:
        answer = self._connection.call(kind, f"{self._name}/{service}", kind.Request(**request), self._timeout)
        if answer is None:
            raise self._gone()
        return answer

    def _flush(self) -> None:
        if not self._connection.flush(self._timeout):
            raise self._gone()

    def _stamp(self) -> int:
        stamp = self._connection.state.header.stamp
        return stamp.sec * 10**9 + stamp.nanosec

    def _next_stamp(self) -> int:
        before = self._stamp()
        self._wait_until(lambda: self._stamp() > before)
        return self._stamp()

    def _wait_for_states(self) -> None:
        self._wait_until(lambda: self._connection.latest.keys() >= self._state_topics)

    def _wait_until(self, done: Callable[[], object]) -> None:
        if not self._connection.wait_until(done, self._timeout):
            raise self._gone()

    def _gone(self) -> TendonHandError:
        return TendonHandError(
            f"{self._name} has not answered or moved on for {self._timeout:g} s. Start or unpause it."
        )
