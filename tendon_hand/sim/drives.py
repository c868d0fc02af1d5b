"""The drive law: what `pull`, `reel`, `flex` and `turn` mean to a winch and to a servo, and `move` to a motor.

The same classes command one hand with floats, and a batch with arrays: see `batch_views.py`.
"""

from collections.abc import Callable, Mapping

import mujoco

from tendon_hand.compiler.delay import delay_line
from tendon_hand.compiler.motors import MotorControl
from tendon_hand.compiler.plan import DriveParams, Horn
from tendon_hand.description.commands import CommandChecker
from tendon_hand.description.hand_description import HandDescription, route_changes_of
from tendon_hand.tendons.elementwise import Values, clip
from tendon_hand.tendons.servo import control_for
from tendon_hand.tendons.winch import Winch

MOST_TRAVEL = 10.0  # m

ClosingLaw = Callable[[str, Values], tuple[Values, Mapping[str, Values]]]
"""From a finger and a closure to the tension there [N], and the cord travel of each of its drives [m]."""


class WinchDrive:
    """An ideal winch. `open_length` is its cord's length in the open hand [m]."""

    def __init__(
        self, params: DriveParams, winch: Winch, open_length: Values, model: mujoco.MjModel, data: mujoco.MjData
    ) -> None:
        self.params = params
        self.winch = winch
        self.open_length = open_length
        self._delay_line = delay_line(model, data, winch.drive.name)
        self.pull: Callable[[Values], None] = self._pull_delayed if self._delay_line else winch.pull

    def reel(self, travel: Values, max_tension: Values) -> None:
        was_pulling = self._delay_line and self.winch.holds_tension()
        length = self.open_length + self.params.slack - travel
        self.winch.hold_length(length, max_tension)
        if self._delay_line:
            self._delay_line.flush(was_pulling)

    def _pull_delayed(self, tension: Values) -> None:
        assert self._delay_line
        was_reeling = ~self.winch.holds_tension()
        self.winch.pull(tension)
        self._delay_line.flush(was_reeling)


class ServoDrive:
    """A servo that winds the cord on its horn. `prefix` is before the hand's names in the model."""

    def __init__(
        self, params: DriveParams, horn: Horn, prefix: str, model: mujoco.MjModel, data: mujoco.MjData
    ) -> None:
        self.params = params
        self.horn = horn
        self._control = control_for(horn.servo, model, data, prefix)
        lines = (delay_line(model, data, prefix + actuator) for actuator in horn.servo.actuators)
        self._delay_lines = [line for line in lines if line]

    def change_horn(self, horn: Horn) -> None:
        self.horn = horn
        self._control.servo = horn.servo

    def pull(self, tension: Values) -> None:
        self._command(self._control.twist, clip(tension, 0.0, self.params.max_tension) * self.horn.radius)

    def reel(self, travel: Values, max_tension: Values) -> None:
        self.turn(self.horn.angle_for(travel), max_tension)

    def turn(self, angle: Values, max_tension: Values) -> None:
        """`max_tension` does not apply to a hobby servo."""
        horn = self.horn
        self._command(self._control.turn, horn.gain * (angle - horn.zero), max_tension * horn.radius)

    def _command(self, command: Callable[..., None], *values: Values) -> None:
        held_torque = self._delay_lines and self._control.holds_torque()
        command(*values)
        for line in self._delay_lines:
            line.flush(held_torque != self._control.holds_torque())


Drive = WinchDrive | ServoDrive


class Drives:
    """All of a hand's drives. It takes checked commands, by finger or by drive."""

    def __init__(
        self,
        description: HandDescription,
        by_name: Mapping[str, Drive],
        motors: Mapping[str, MotorControl],
        checker: CommandChecker,
    ) -> None:
        """`motors` are by joint."""
        self.by_name = by_name
        self.motors = motors
        self._description = description
        self._names = checker.targets["pull"]
        self._drives = {target: [by_name[name] for name in names] for target, names in self._names.items()}
        closers = description.closers
        self._finger_of = {target: finger for finger, drives in closers.items() for target in (finger, *drives)}

    def pull(self, tensions: Mapping[str, Values]) -> None:
        for target, tension in tensions.items():
            for drive in self._drives[target]:
                drive.pull(tension)

    def reel(self, travels: Mapping[str, Values]) -> None:
        for target, travel in travels.items():
            for drive in self._drives[target]:
                drive.reel(clip(travel, 0.0, MOST_TRAVEL), drive.params.max_tension)

    def flex(self, closures: Mapping[str, Values], closing_law: ClosingLaw) -> None:
        solved = {target: closing_law(self._finger_of[target], closure) for target, closure in closures.items()}
        across_motors = self._taken_in_by_motors() if self.motors else None
        for target, (tension, travels) in solved.items():
            for name in self._names[target]:
                drive = self.by_name[name]
                travel = clip(drive.params.reel_for(travels[name], tension), 0.0, MOST_TRAVEL)
                drive.reel(travel + across_motors[name] if across_motors else travel, drive.params.flex_tension)

    def turn(self, angles: Mapping[str, Values]) -> None:
        for target, angle in angles.items():
            for drive in self._drives[target]:
                assert isinstance(drive, ServoDrive)
                drive.turn(angle, drive.params.max_tension)

    def move(self, angles: Mapping[str, Values]) -> None:
        for joint, angle in angles.items():
            self.motors[joint].move(angle)

    def _taken_in_by_motors(self) -> dict[str, Values]:
        routes = route_changes_of(self._description)
        return routes.taken_in({joint: self.motors[joint].target for joint in routes.joints}) if routes.joints else {}
