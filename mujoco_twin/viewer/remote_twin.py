"""A running twin as the live view's backend, through its topics, services and parameters alone."""

import math
import time
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from rcl_interfaces.msg import ParameterValue
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.client import Client
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.publisher import Publisher
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, UInt8MultiArray
from std_srvs.srv import SetBool, Trigger

from mujoco_twin.hand_files import unpack_hand
from mujoco_twin.interface import FILES_TOPIC, PULL_PREFIX, TARGET_TOPICS, load_description
from mujoco_twin.rclpy_internals import LATCHED
from mujoco_twin.viewer.node_status import status_of
from mujoco_twin.viewer.state_subscriber import StateSubscriber
from tendon_hand import TendonHandError
from tendon_hand.view.frame import Frame
from tendon_hand.view.live.backend import (
    Alert,
    Backend,
    Capabilities,
    NoAnswerError,
    Status,
    Verb,
    movable_objects,
)
from tendon_hand.view.live.hand_backend import SILENCE
from tendon_hand.view.live.remote_hand import RemoteHandView

_SERVICE_TIMEOUT = 2.0  # s
_ASK_AGAIN_AFTER = 0.3  # s; a node that has just started can lose its first answers
_SERVICES = {
    "pause": SetBool, "step": Trigger, "reset": Trigger, "reload": Trigger,
    "get_parameters": GetParameters, "set_parameters": SetParameters,
}  # fmt: skip
_STOP_TIMEOUT = 0.5  # s
_REPORT_SILENCE = 3.0  # s; diagnostics come once a second
_PARAMETERS = ["fidelity", "drive", "port", "mirror"]
_NOT_HEARD = Alert("danger", "The real hand's node is not heard. Its servos may still have torque: cut their power.")


class RemoteTwin(Backend):
    """Follows a node through restarts. Unlike a client of the node, it never waits long, so the page stays live.

    Args:
        name: The node's, without its namespace.
        spec: A spec to load here. Default: the hand that the node sends.
    """

    def __init__(self, name: str, spec: str | None) -> None:
        self._node = node = rclpy.create_node("view_twin", start_parameter_services=False, enable_rosout=False)
        self._name = f"{node.get_namespace().rstrip('/')}/{name}"
        self._spec = spec
        self._executor = SingleThreadedExecutor()
        self._subscriber = StateSubscriber(node)
        self._executor.add_node(node)
        self._clients = {each: node.create_client(kind, f"{name}/{each}") for each, kind in _SERVICES.items()}
        topics = {verb: TARGET_TOPICS[verb] for verb in ("flex", "move", "cocontract", "grip")}
        self._targets = {verb: node.create_publisher(JointState, topic, 10) for verb, topic in topics.items()}
        # Stop comes from another thread, so it has a node and an executor of its own.
        stopper = rclpy.create_node("view_twin_stop", start_parameter_services=False, enable_rosout=False)
        self._stop_client = stopper.create_client(Trigger, f"{name}/stop")
        self._stop_executor = SingleThreadedExecutor()
        self._stop_executor.add_node(stopper)
        self._pulls: dict[str, Publisher] = {}
        self._poses: dict[str, Publisher] = {}
        self._hand_view: RemoteHandView | None = None
        self._capabilities = Capabilities(controls_time=False, can_reset=False, can_stop=True)
        self._status = Status()
        self._load_error = ""
        self._must_ask_speed = False
        self._reported_at = -math.inf
        self._reload_alert = Alert("note", "")
        self._files = b""
        self._loaded_files = b""
        self._must_load = False
        self._is_real = False
        self._is_mirror = False
        self._orientations: dict[str, list[float]] = {}
        self._answer: Any = None
        self._asked_at = 0.0
        self._loader = ThreadPoolExecutor(1)  # so that the page goes on drawing meanwhile
        self._loading: Future[RemoteHandView] | None = None
        # Each twin that starts latches one, however short the gap after the last.
        node.create_subscription(UInt8MultiArray, FILES_TOPIC, self._on_files, LATCHED)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 10)

    def wait(self, seconds: float) -> None:
        """Handle messages for this long, and go on with loading a new node's hand."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._executor.spin_once(timeout_sec=left)
        if self._must_load:
            self._start_loading()
        elif self._loading and self._loading.done():
            self._finish_loading(self._loading)

    def snapshot(self) -> tuple[Capabilities, Status, Frame | None]:
        sample = self._subscriber.latest(SILENCE)
        status = self._present_status()
        if sample is None:
            return self._capabilities, replace(status, stale=f"Waiting for the node {self._name}"), None
        if self._hand_view is None or self._files is not self._loaded_files:
            return self._capabilities, replace(status, stale=self._load_error or "Loading the node's hand"), None
        if sample.state.angles.keys() != set(self._hand_view.description.joints):
            cure = " Leave out --spec." if self._spec else ""
            return (
                self._capabilities,
                replace(status, stale=f"The node has other joints than the hand here.{cure}"),
                None,
            )
        self._orientations = {name: orientation.tolist() for name, (_, orientation) in sample.objects.items()}
        if self._must_ask_speed:
            self._must_ask_speed = False
            asked = self._clients["get_parameters"].call_async(GetParameters.Request(names=["real_time_factor"]))
            asked.add_done_callback(self._on_speed)
        frame = self._hand_view.frame(*(sample if self._is_real else sample._replace(goals=None)))
        return self._capabilities, replace(status, angles=sample.state.angles), frame

    def command(self, verb: Verb, values: Mapping[str, float]) -> None:
        if verb in self._targets:
            self._targets[verb].publish(
                JointState(name=list(values), position=[float(each) for each in values.values()])
            )
        else:
            for finger, tension in values.items():
                self._pulls[finger].publish(Float64(data=float(tension)))

    def pause(self, paused: bool) -> None:
        self._call("pause", data=paused)
        self._status = replace(self._status, paused=paused, factor=None)

    def step(self) -> None:
        self._call("step")

    def reset(self) -> None:
        self._call("reset")

    def reload(self) -> None:
        """Ask the node to reload, without waiting, since that can take many seconds."""
        if not self._clients["reload"].service_is_ready():
            raise NoAnswerError(f"{self._name} does not answer.")
        self._reload_alert = Alert("note", "Reloading")
        self._clients["reload"].call_async(Trigger.Request()).add_done_callback(self._on_reloaded)

    def stop(self) -> None:
        answer = self._ask(self._stop_client, Trigger.Request(), self._stop_executor, _STOP_TIMEOUT)
        if not answer.success and not self._is_real:  # diagnostics name the servos that have not confirmed it
            raise TendonHandError(answer.message)

    def place(self, name: str, position: tuple[float, ...] | None, pinned: bool) -> None:
        self._call(f"objects/{name}/pin", data=pinned)
        if position is not None:
            message = PoseStamped()
            at = message.pose.position
            at.x, at.y, at.z = map(float, position)
            turn = message.pose.orientation
            turn.w, turn.x, turn.y, turn.z = self._orientations.get(name, (1.0, 0.0, 0.0, 0.0))
            self._poses[name].publish(message)

    def set_speed(self, speed: float) -> None:
        self._call("set_parameters", parameters=[Parameter("real_time_factor", value=speed).to_parameter_msg()])
        self._status = replace(self._status, speed=speed)

    def _present_status(self) -> Status:
        """An old report of a real hand no longer says anything about its torque."""
        status = self._status
        if time.monotonic() - self._reported_at > _REPORT_SILENCE:
            dangers = [each for each in status.alerts if each.level == "danger"]
            is_lost = self._is_real and self._reported_at > -math.inf
            status = replace(status, alerts=(*dangers, *[_NOT_HEARD] * is_lost))
        return replace(status, alerts=(*status.alerts, self._reload_alert))

    def _on_reloaded(self, answer: Any) -> None:
        result = answer.result()
        self._reload_alert = Alert("fault", "" if result.success else f"Not reloaded: {result.message}")

    def _on_files(self, message: UInt8MultiArray) -> None:
        self._files = bytes(message.data)
        self._reload_alert = Alert("note", "")
        self._must_load = True
        self._answer = None
        self._load_error = ""

    def _start_loading(self) -> None:
        client = self._clients["get_parameters"]
        if self._answer is not None:
            self._must_load = False
            fidelity, drive, port, mirror = self._answer.values or [ParameterValue()] * len(_PARAMETERS)
            self._is_real = bool(port.string_value)
            self._is_mirror = mirror.bool_value
            self._loading = self._loader.submit(
                _load, self._files, self._spec, fidelity.string_value, drive.string_value
            )
        elif client.service_is_ready() and time.monotonic() > self._asked_at + _ASK_AGAIN_AFTER:
            self._asked_at = time.monotonic()
            asked = client.call_async(GetParameters.Request(names=_PARAMETERS))
            asked.add_done_callback(lambda answered: setattr(self, "_answer", answered.result()))

    def _finish_loading(self, loading: Future[RemoteHandView]) -> None:
        self._loading = None
        try:
            self._hand_view = loading.result()
        except TendonHandError as error:
            self._hand_view = None
            self._load_error = f"The node's hand cannot be loaded here: {error}"
            self._node.get_logger().error(self._load_error)
            return
        self._loaded_files = self._files
        description = self._hand_view.description
        offered = self._hand_view.capabilities
        movable = {} if self._is_real or self._is_mirror else movable_objects(description)
        for name in movable.keys() - self._poses.keys():
            self._poses[name] = self._node.create_publisher(PoseStamped, f"objects/{name}/set_pose", 10)
            self._clients[f"objects/{name}/pin"] = self._node.create_client(SetBool, f"objects/{name}/pin")
        if self._is_mirror:  # which takes no commands
            self._capabilities = Capabilities(offered.viewpoint, controls_time=False, can_reload=True)
        elif self._is_real:
            self._capabilities = offered.of_real_hand(description)
        else:
            self._capabilities = replace(offered, movable=movable, can_reload=True, can_stop=True)
        for finger in self._capabilities.fingers.keys() - self._pulls.keys():
            self._pulls[finger] = self._node.create_publisher(Float64, PULL_PREFIX + finger, 10)

    def _call(self, service: str, **request: Any) -> Any:
        message = _SERVICES.get(service, SetBool).Request(**request)
        answer = self._ask(self._clients[service], message, self._executor, _SERVICE_TIMEOUT)
        if not getattr(answer, "success", True):
            raise TendonHandError(answer.message)
        return answer

    def _ask(self, client: Client, request: Any, executor: SingleThreadedExecutor, timeout: float) -> Any:
        answer = client.call_async(request)
        executor.spin_until_future_complete(answer, timeout if client.service_is_ready() else 0.1)
        if not answer.done():
            client.remove_pending_request(answer)
            raise NoAnswerError(f"{self._name} does not answer.")
        return answer.result()

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        parts = {each.name.rpartition(": ")[2]: each for each in message.status if each.hardware_id == self._name}
        if "simulation" not in parts:
            return
        self._status = replace(status_of(parts), speed=self._status.speed)
        self._reported_at = time.monotonic()
        self._must_ask_speed = True

    def _on_speed(self, answer: Any) -> None:
        for value in answer.result().values:
            self._status = replace(self._status, speed=value.double_value)


def _load(files: bytes, spec: str | None, fidelity: str, drive: str) -> RemoteHandView:
    return RemoteHandView(load_description(spec, fidelity, drive) if spec else unpack_hand(files), with_objects=True)
