"""The model's sensors, and the contact wrench on each fingertip, in the standard messages."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PointStamped, QuaternionStamped, Vector3Stamped, WrenchStamped
from rclpy.publisher import Publisher
from sensor_msgs.msg import Imu, MagneticField, Range
from std_msgs.msg import Float64MultiArray

from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.joint_state_publisher import DEPTH
from mujoco_twin.node.state_publisher import CHECK_PERIOD
from tendon_hand import Hand
from tendon_hand.cad.urdf import root_frame
from tendon_hand.description.sensors import Sensor, sensors_of, site_frame
from tendon_hand.sim.contacts import fingertip_wrench

_MAX_RANGE = 1e3  # m; a simulated range finder has no limit
# By message: the field that each kind of sensor fills. Sensors of one message that share a site fill it together.
_IN_SITE_FRAME: dict[type, dict[str, str]] = {
    WrenchStamped: {"force": "wrench.force", "torque": "wrench.torque"},
    Imu: {"accelerometer": "linear_acceleration", "gyro": "angular_velocity"},
    MagneticField: {"magnetometer": "magnetic_field"},
    Vector3Stamped: {"velocimeter": "vector"},
}
_IN_WORLD_FRAME: dict[str, tuple[type, str]] = {
    "framepos": (PointStamped, "point"),
    "framequat": (QuaternionStamped, "quaternion"),
    **{f"frame{kind}": (Vector3Stamped, "vector") for kind in ("linvel", "angvel", "xaxis", "yaxis", "zaxis")},
}
_Fill = Callable[[Any, Any], None]  # writes the engine's data into a message


class _Topic(NamedTuple):
    publisher: Publisher
    message: Any
    fill: _Fill


class SensorPublisher:
    """Publishes each of `sensors/<name>` with every state, while it has a subscriber."""

    def __init__(self, endpoints: Endpoints, hand: Hand, stamp: Callable[[], Time]) -> None:
        self._hand = hand
        self._stamp = stamp
        self._endpoints = endpoints
        self._topics: dict[str, _Topic] = {}
        self._wanted: list[_Topic] = []
        self._next_check = 0.0
        self._sensors = sensors_of(hand.model)
        for sensor in self._sensors:
            self._add(sensor.name, *self._message_of(sensor))
        for finger in hand.fingers:
            if (name := f"{finger}_tip") not in self._topics:
                self._add(name, WrenchStamped(), name, partial(self._fill_fingertip, finger))

    def publish(self) -> None:
        if (now := time.monotonic()) >= self._next_check:
            self._next_check = now + CHECK_PERIOD
            self._wanted = [topic for topic in self._topics.values() if topic.publisher.get_subscription_count()]
        if not self._wanted:
            return
        data = self._hand.binding.compiled.observe()
        for publisher, message, fill in self._wanted:
            fill(message, data)
            if hasattr(message, "header"):
                message.header.stamp = self._stamp()
            publisher.publish(message)

    def _add(self, name: str, message: Any, frame: str, fill: _Fill) -> None:
        if frame:
            message.header.frame_id = self._endpoints.frame(frame)
        self._topics[name] = _Topic(self._endpoints.publisher(type(message), f"sensors/{name}", DEPTH), message, fill)

    def _message_of(self, sensor: Sensor) -> tuple[Any, str, _Fill]:
        """A sensor's message, that message's frame, and how to fill it."""
        model = self._hand.model
        on_site = {each.kind: each for each in self._sensors if each.site == sensor.site and not each.is_relative}
        for kind, fields in _IN_SITE_FRAME.items():
            if sensor.kind in fields:
                fields = fields | {"framequat": "orientation"} if kind is Imu else fields
                filled = {field: on_site[each].values for each, field in fields.items() if each in on_site}
                message = kind()
                for field in fields.values() if kind is Imu else ():
                    getattr(message, f"{field}_covariance")[0] = 0.0 if field in filled else -1.0  # -1: not measured
                return message, site_frame(model, sensor.site), partial(_fill_vectors, filled)
        if sensor.kind in _IN_WORLD_FRAME and not sensor.is_relative:
            kind, field = _IN_WORLD_FRAME[sensor.kind]
            return kind(), root_frame(self._hand.description), partial(_fill_vectors, {field: sensor.values})
        if sensor.kind == "rangefinder" and sensor.site >= 0 and sensor.values.stop - sensor.values.start == 1:
            message = Range(radiation_type=Range.INFRARED, max_range=_MAX_RANGE)
            return message, site_frame(model, sensor.site, along_x=True), partial(_fill_range, sensor.values)
        return Float64MultiArray(), "", partial(_fill_array, sensor.values)

    def _fill_fingertip(self, finger: str, message: WrenchStamped, data: Any) -> None:
        wrench = fingertip_wrench(self._hand.model, data, self._hand.binding.indices, finger)
        _set_vector(message.wrench.force, wrench[:3])
        _set_vector(message.wrench.torque, wrench[3:])


def _fill_vectors(fields: dict[str, slice], message: Any, data: Any) -> None:
    for path, values in fields.items():
        field = message
        for name in path.split("."):
            field = getattr(field, name)
        _set_vector(field, data.sensordata[values])


def _fill_range(values: slice, message: Range, data: Any) -> None:
    distance = float(data.sensordata[values][0])
    message.range = distance if distance >= 0 else float("inf")  # which REP 117 reads as nothing in sight


def _fill_array(values: slice, message: Float64MultiArray, data: Any) -> None:
    message.data = data.sensordata[values].tolist()


def _set_vector(field: Any, values: np.ndarray) -> None:
    """Three values, or a quaternion with w first."""
    for axis, value in zip("wxyz"[-len(values) :], values.tolist(), strict=True):
        setattr(field, axis, value)
