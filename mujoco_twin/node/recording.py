"""The node's own log: of the twin, or in mirror mode of the hardware."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.node import Node

from mujoco_twin.node.diagnostics import Diagnostics
from mujoco_twin.node.parameters import Settings
from tendon_hand import Hand, HandProtocol, InputError, RealHand
from tendon_hand.description.hand_description import source_files
from tendon_hand.description.scopes import POSE_VERBS, Scopes
from tendon_hand.estimation.mirror import Reading
from tendon_hand.hardware.real_state import servo_columns
from tendon_hand.logs.active_commands import ActiveCommands
from tendon_hand.logs.column_names import (
    PINNED_PREFIX,
    angle_column,
    command_meanings,
    free_objects,
    pose_columns,
    target_of,
    tension_column,
)
from tendon_hand.logs.log import PREFIXES, Command
from tendon_hand.logs.recorder import Recorder, live_log, measured_columns, twin_columns
from tendon_hand.outputs import check_replaceable

_MAX_AGE = 0.25  # s; an older reading is not logged as if it were of now
_AS_GIVEN = (*POSE_VERBS, "grip")  # their columns are by finger or joint, and not by drive


class Recording:
    """Wraps the hand's step function, so each row has the commands that are about to act, at their exact time.

    Hardware does not wait for a node that is held up, so its rows have the wall clock's time.
    """

    def __init__(
        self, node: Node, hand: HandProtocol, settings: Settings, step: Callable[[int], None], timestep: float
    ) -> None:
        path = Path(settings.record).expanduser()
        try:
            check_replaceable(path, source_files(hand.description))
        except InputError:  # whose cure, `force`, the node does not have
            raise InputError(f"parameter record: {path} is already there. Name a new file.") from None
        self._hand = hand
        self._step = step
        self._timestep = timestep
        description = hand.description
        self._log = node.get_logger()
        self._steps = 0
        self._is_of_hardware = settings.mirror or not isinstance(hand, Hand)
        self._started_at: float | None = None
        self._values = {"file": str(path)}
        self._failure = ""
        self._targets = {drive: target_of(description, drive) for drive in description.drives}
        self._in_force = ActiveCommands(description)
        self._heard: dict[str, float] | None = {} if settings.mirror else None
        joints = description.joints
        self._cords = {drive: tension_column(each.cord, joints) for drive, each in description.drive_params.items()}
        if settings.mirror:
            verbs = ["turn"]
            measured = [
                *(angle_column(name) for names in description.knuckles.values() for name in names),
                *self._cords.values(),
            ]
        else:
            verbs = ["pull", "reel", *(["turn"] if description.servos else [])]
            measured = list(self._measure())
        keys = [(verb, target) for verb in verbs for target in self._targets.values()]
        if not settings.mirror:
            scopes = Scopes(description)
            closers = description.closers
            self._flexed = {name: name for finger, drives in closers.items() for name in (finger, *drives)}
            self._flexed |= {d: self._targets[d] for f in closers if scopes.has_only_closers(f) for d in closers[f]}
            keys += [("flex", target) for target in self._flexed.values()]
            keys += [key for key in command_meanings(description).values() if key.kind in _AS_GIVEN]
        commands = list(dict.fromkeys(f"{PREFIXES[verb]}_{target}" for verb, target in keys))
        self._placed: dict[str, float] = {}
        poses = [column for name in free_objects(description) for column in pose_columns(name)]
        pins = [PINNED_PREFIX + name for name in free_objects(description) if self._is_of_hardware]
        measured = [*poses, *pins, *measured]
        self._file = ExitStack()
        self._recorder: Recorder | None = self._file.enter_context(live_log(path, commands, measured))
        self._note_rest()

    def _measure(self, max_age: float = math.inf) -> dict[str, float]:
        """A row's readings. A real hand's has only what it measured, since estimates tell calibration nothing."""
        if isinstance(self._hand, RealHand):
            state = self._hand.measure()
            return servo_columns(self._hand.description, state) if state.age <= max_age else {}
        return twin_columns(self._hand) if isinstance(self._hand, Hand) else measured_columns(self._hand.state())

    def _time(self) -> float:
        if not self._is_of_hardware:
            return self._steps * self._timestep
        now = time.monotonic()
        self._started_at = self._started_at or now
        return now - self._started_at

    def note(self, verb: str, values: Mapping[str, float]) -> None:
        """One call that the hand has taken."""
        if verb == "flex":
            values = {self._flexed[name]: value for name, value in values.items()}
        elif verb not in _AS_GIVEN:
            closers = self._hand.description.closers
            values = {self._targets[d]: value for name, value in values.items() for d in closers.get(name, [name])}
        if earlier := self._in_force.note([Command(0.0, verb, *each) for each in values.items()]):
            self._write(lambda recorder: recorder.write(self._time(), earlier, {}))

    def note_placed(self, name: str, pose: Sequence[float]) -> None:
        """An object's new position and quaternion, for the next row. Beside hardware, it is taken to stay there."""
        self._placed |= dict(zip(pose_columns(name), pose, strict=True))
        if self._is_of_hardware:
            self._placed[PINNED_PREFIX + name] = 1.0

    def note_reset(self) -> None:
        self._in_force.clear()
        self._placed.clear()
        self._note_rest()
        if isinstance(self._hand, RealHand):  # whose log has no resets
            wired = self._hand.measure().goals.keys() & self._hand.description.motors
            self.note(
                "move", {each.name: each.home for each in self._hand.description.plan.joints if each.name in wired}
            )
        elif not self._is_of_hardware:
            self._write(lambda recorder: recorder.write_reset(self._time(), self._in_force.row()))

    def _note_rest(self) -> None:
        """No single cord is pulled. A spool holds the open pose, which a twin's replay does with no command."""
        drives = self._hand.description.drive_params
        self.note("pull", {name: 0.0 for name, params in drives.items() if not params.antagonist})
        if self._is_of_hardware:
            self.note("reel", {name: 0.0 for name, params in drives.items() if params.antagonist})

    def note_hardware(self, reading: Reading) -> None:
        assert self._heard is not None
        self.note("turn", reading.positions)
        self._heard |= {angle_column(name): angle for name, angle in reading.angles.items()}
        self._heard |= {self._cords[drive]: load for drive, load in reading.loads.items()}

    def report_to(self, diagnostics: Diagnostics) -> None:
        level = DiagnosticStatus.ERROR if self._failure else DiagnosticStatus.OK
        diagnostics.set_status("recording", level, self._failure or "recording", self._values)

    def step(self, n: int) -> None:
        if n and self._recorder:
            measured = self._measure(_MAX_AGE) if self._heard is None else self._heard
            self._write(lambda recorder: recorder.write(self._time(), self._in_force.row(), measured | self._placed))
            measured.clear()
            self._placed.clear()
        self._steps += n
        self._step(n)

    def _write(self, write: Callable[[Recorder], None]) -> None:
        try:
            if self._recorder:
                write(self._recorder)
        except InputError as error:  # a full disk must not stop a hand
            self._failure = f"{error} The recording has stopped."
            self._log.error(self._failure)
            self._file.close()
            self._recorder = None
