"""Mirror mode: a real hand's servos, from a topic to the twin."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable

from diagnostic_msgs.msg import DiagnosticStatus
from geometry_msgs.msg import PoseStamped
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState

from mujoco_twin.node.command_subscriber import WARNING_PERIOD, positions_of
from mujoco_twin.node.command_topic import CommandTopic
from mujoco_twin.node.diagnostics import Diagnostics
from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.parameters import Settings
from mujoco_twin.node.recording import Recording
from tendon_hand.errors import InputError
from tendon_hand.estimation.faults import OK, Tolerances, describe
from tendon_hand.estimation.mirror import Mirror

TOPIC = "hardware/joint_states"
_STALE = "stale"


class MirrorSubscriber:
    """Takes the place of `CommandSubscriber`, and reports each finger's faults in diagnostics."""

    def __init__(
        self, endpoints: Endpoints, mirror: Mirror, recording: Recording | None, diagnostics: Diagnostics
    ) -> None:
        self.counts = Counter(accepted=0, dropped=0, negative=0)
        self._endpoints = endpoints
        self._poses: dict[str, CommandTopic] = {}
        self._mirror = mirror
        self._recording = recording
        self._diagnostics = diagnostics
        self._log = endpoints.node.get_logger()
        self._topic = endpoints.command_topic(JointState, TOPIC)
        self._heard_at: dict[str, float] = {}  # by drive, in wall time

    def take_poses(self, objects: Iterable[str], set_pose: Callable[[str, bytes], None]) -> None:
        """Also listen to `objects/<name>/set_pose`."""
        self._poses = {name: self._endpoints.command_topic(PoseStamped, f"objects/{name}/set_pose") for name in objects}
        self._set_pose = set_pose

    def update(self, settings: Settings) -> None:
        """Pass the waiting messages to the mirror."""
        now = time.monotonic()
        self._mirror.tolerances = Tolerances(settings.mirror_load_tolerance, settings.mirror_angle_tolerance)
        for _, raw in self._topic.take():
            message = deserialize_message(raw, JointState)
            try:
                positions = positions_of(message)
                if len(message.effort) not in (0, len(positions)):
                    raise InputError(f"{len(positions)} names and {len(message.effort)} efforts. Give all or none.")
                reading = self._mirror.update(positions, dict(zip(positions, message.effort, strict=False)))
            except InputError as error:
                self.counts["dropped"] += 1
                self._log.warning(f"dropped a message on {TOPIC}: {error}", throttle_duration_sec=WARNING_PERIOD)
                continue
            self.counts["accepted"] += 1
            self._heard_at |= dict.fromkeys(reading.positions, now)
            if self._recording:
                self._recording.note_hardware(reading)
        for name, topic in self._poses.items():
            for _, raw in topic.take():
                try:
                    self._set_pose(name, raw)
                except InputError as error:
                    self._log.warning(f"dropped a pose of {name}: {error}", throttle_duration_sec=WARNING_PERIOD)
        self._report(now - settings.mirror_timeout)

    def clear(self) -> None:
        self._topic.take()
        self._mirror.reset()

    def _report(self, too_old: float) -> None:
        closers = self._mirror.hand.closers
        heard = self._heard_at
        fingers = {
            finger: _STALE if min(heard.get(drive, -math.inf) for drive in closers[finger]) < too_old else verdict
            for finger, verdict in self._mirror.verdicts.items()
        }
        troubles = {finger: verdict for finger, verdict in fingers.items() if verdict != OK}
        if set(fingers.values()) == {_STALE}:
            level = DiagnosticStatus.STALE
            message = f"stale: {TOPIC} is silent"
        elif troubles:
            level = DiagnosticStatus.WARN if set(troubles.values()) == {_STALE} else DiagnosticStatus.ERROR
            message = describe(troubles)
        else:
            level = DiagnosticStatus.OK
            message = "tracking"
        self._diagnostics.set_status("mirror", level, message, fingers)
