"""The topics of `hand_tracker`."""

import time
from collections.abc import Callable, Iterator

import numpy as np
import rclpy
from rclpy.exceptions import InvalidTopicNameException
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image, JointState

from mujoco_twin.interface import TARGET_TOPICS, UNATTENDED
from tendon_hand import HandDescription, Retargeter
from tendon_hand.errors import InputError, unknown
from tendon_hand.vision.follower import Follower
from tendon_hand.vision.grip_limit import GripLimit
from tendon_hand.vision.landmarks import LandmarkFrame, Picture
from tendon_hand.vision.sources import SILENCE

_NEWEST_ONLY = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_WARN_AFTER = 5.0  # s with no picture, before a warning
_WARNING_PERIOD = 2.0  # s
# By encoding: the bytes of a pixel, and OpenCV's name for its conversion.
_ENCODINGS = {
    "bgr8": (3, ""),
    "rgb8": (3, "COLOR_RGB2BGR"),
    "bgra8": (4, "COLOR_BGRA2BGR"),
    "rgba8": (4, "COLOR_RGBA2BGR"),
    "mono8": (1, "COLOR_GRAY2BGR"),
    "yuv422": (2, "COLOR_YUV2BGR_UYVY"),
    "yuv422_yuy2": (2, "COLOR_YUV2BGR_YUY2"),
}


class TrackerNode:
    """Publishes targets at each frame, from the first that shows a hand. It eases in from the twin's pose."""

    def __init__(self, description: HandDescription, retargeter: Retargeter, max_grip: float | None = None) -> None:
        self._description = description
        self._limit = None if max_grip is None else GripLimit(description, max_grip)
        self._forces: dict[str, float] = {}
        self._node = rclpy.create_node("hand_tracker")
        self._log = self._node.get_logger()
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._twin_angles: dict[str, float] = {}
        self._follower = Follower(retargeter, self._twin_angles)
        self._status = ""
        self._is_heard = False
        self._is_attended = False
        self._publisher = self._node.create_publisher(JointState, TARGET_TOPICS[self._follower.verb], 1)
        if self._limit:
            self._grips = self._node.create_publisher(JointState, TARGET_TOPICS["grip"], 1)
            self._node.create_subscription(JointState, "contact_forces", self._keep_forces, _NEWEST_ONLY)
        self._states = self._node.create_subscription(JointState, "joint_states", self._keep_pose, _NEWEST_ONLY)

    @property
    def has_seen_a_hand(self) -> bool:
        return bool(self._follower.frames_with_hand)

    def follow(self, observation: LandmarkFrame) -> None:
        """Publish what one frame asks for."""
        if not self._is_heard and observation.points is not None:  # the ease-in waits for a twin that starts later
            self._executor.spin_once(timeout_sec=0)
            self._follower.start_from(self._twin_angles)
            if self._publisher.get_subscription_count():
                if not self._limit:
                    self._node.destroy_subscription(self._states)
                self._is_heard = True
        self._follower.update(observation)
        self._publish(is_attended=observation.points is not None)
        if self._follower.status != self._status:
            self._status = self._follower.status
            self._log.info(self._status)

    def note_silence(self) -> None:
        """No frame is coming. Say once that the operator is lost."""
        if self._is_attended:
            self._publish(is_attended=False)

    def pictures(self, topic: str, stopped: Callable[[], bool]) -> Iterator[tuple[float, Picture]]:
        """The newest on a topic each time, with when it was taken from there [s]."""
        arrived: list[Image] = []
        try:
            name = self._node.create_subscription(Image, topic, arrived.append, _NEWEST_ONLY).topic_name
        except InvalidTopicNameException:
            raise InputError(f"--topic: {topic!r} is not a valid name of a topic.") from None
        heard_at = time.monotonic()
        while not stopped():
            self._executor.spin_once(timeout_sec=0.1)
            if arrived:
                heard_at = time.monotonic()
                try:
                    picture = picture_of(arrived.pop())
                except InputError as error:
                    self._log.warning(f"dropped an image on {name}: {error}", throttle_duration_sec=_WARNING_PERIOD)
                else:
                    yield heard_at, picture
            elif (silence := time.monotonic() - heard_at) > SILENCE:
                self.note_silence()
                if silence > _WARN_AFTER:
                    self._log.warning(f"no image on {name}. Is its node up?", throttle_duration_sec=_WARN_AFTER)

    def _publish(self, is_attended: bool) -> None:
        self._is_attended = is_attended
        targets = self._follower.targets
        if targets and self._limit:
            for _ in range(2):  # a message of each topic
                self._executor.spin_once(timeout_sec=0)
            if not self._twin_angles:  # no limit can be kept until the hand is heard
                return
            calls = self._limit.commands(
                time.monotonic(), self._follower.verb, targets, self._twin_angles, self._forces
            )
            targets = calls.get(self._follower.verb)
            if grips := calls.get("grip"):
                self._grips.publish(JointState(name=list(grips), position=list(grips.values())))
        if targets:
            message = JointState(name=list(targets), position=list(targets.values()))
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = "" if is_attended else UNATTENDED
            self._publisher.publish(message)

    def _keep_forces(self, state: JointState) -> None:
        pairs = zip(state.name, state.effort, strict=False)
        self._forces = {name: force for name, force in pairs if name in self._description.fingers}

    def _keep_pose(self, state: JointState) -> None:
        known = self._description.joints
        pairs = zip(state.name, state.position, strict=False)
        self._twin_angles = {name: angle for name, angle in pairs if name in known and np.isfinite(angle)}


def picture_of(image: Image) -> Picture:
    from tendon_hand.vision.opencv import cv2

    if image.encoding not in _ENCODINGS:
        raise InputError(unknown("encoding", image.encoding, _ENCODINGS))
    depth, conversion = _ENCODINGS[image.encoding]
    fits = 0 < depth * image.width <= image.step and 0 < image.step * image.height == len(image.data)
    if not fits or (depth == 2 and image.width % 2):
        raise InputError(f"its {len(image.data)} bytes do not fit its width, height and step.")
    rows = np.frombuffer(image.data, np.uint8).reshape(image.height, image.step)
    pixels = rows[:, : depth * image.width].reshape(image.height, image.width, depth)
    return np.asarray(cv2.cvtColor(pixels, getattr(cv2, conversion)) if conversion else pixels)
