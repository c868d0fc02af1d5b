"""The drive law: what each command means to a winch, a servo, a spool with two cords and a motor.

The same classes command one hand with floats, and a batch with arrays: see `batch_views.py`.
"""

import warnings
from collections.abc import Callable, Mapping
from functools import partial

import mujoco
import numpy as np

from tendon_hand.compiler.delay import skip_delay
from tendon_hand.compiler.motors import MotorControl
from tendon_hand.compiler.plan import DriveParams, HornPlan, antagonist_winch
from tendon_hand.description.balance import antagonist_tension
from tendon_hand.description.closing_curves import Setpoints
from tendon_hand.description.commands import CommandChecker
from tendon_hand.description.grips import GAIN
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.targets import Planner, PoseCommand, Targets
from tendon_hand.sim.switches import Switches
from tendon_hand.tendons.elementwise import Values, clip
from tendon_hand.tendons.readings import Array
from tendon_hand.tendons.servo import control_for
from tendon_hand.tendons.winch import PULLING, Winch

MAX_TRAVEL = 10.0  # m
_HEADROOM = 1.25  # a pose that takes more than `flex_tension` may pull this many times what it takes


class WinchDrive:
    """An ideal winch. `open_length` is its cord's length in the open hand [m]."""

    def __init__(
        self,
        params: DriveParams,
        winch: Winch,
        open_length: Values,
        model: mujoco.MjModel,
        data: mujoco.MjData,
        switches: Switches,
    ) -> None:
        self.params = params
        self.winch = winch
        self.open_length = open_length
        self._skip_delay = partial(skip_delay, model, data, winch.drive.name)
        self._switches = switches
        self._is_delayed = switches.add(winch.drive.name, winch.law, lambda law, _: winch.set_law(law))
        self.pull: Callable[[Values], None] = self._pull_delayed if self._is_delayed else winch.pull

    def reel(self, travel: Values, max_tension: Values) -> None:
        length = self.open_length + self.params.slack - travel
        if self._is_delayed and self._defers(clip(max_tension, 0.0, self.winch.drive.max_tension)):
            self.winch.set_control(length, is_tension=False)
        else:
            self.winch.hold_length(length, max_tension)

    def start_at(self, travel: Values, max_tension: Values) -> None:
        """As `reel`, with no delay."""
        self.winch.hold_length(self.open_length + self.params.slack - travel, max_tension)
        self._skip_delay()

    def lost_motion(self, tension: Values) -> Values:
        return 0.0

    def _pull_delayed(self, tension: Values) -> None:
        if self._defers(PULLING):
            self.winch.set_control(tension, is_tension=True)
        else:
            self.winch.pull(tension)

    def _defers(self, law: Values) -> bool:
        """With an activation time, a length is not in the control, and so cannot wait."""
        return not self.winch.drive.activation_time and self._switches.defer(self.winch.drive.name, law)


class WinchSpool:
    """Two winches that act as one spool: what the first takes in, the second pays out."""

    def __init__(self, first: WinchDrive, second: WinchDrive) -> None:
        self._first = first
        self._second = second

    @property
    def params(self) -> DriveParams:
        return self._first.params

    def pull(self, tension: Values) -> None:
        tension = clip(tension, 0.0, self.params.max_tension)
        second = antagonist_tension(self.params, self._second.params, tension)
        self._first.pull(tension + second)
        self._second.pull(second)

    def reel(self, travel: Values, max_tension: Values) -> None:
        first, second = self._first, self._second
        first.reel(first.params.pretension / first.params.stiffness + travel, max_tension)
        second.reel(second.params.pretension / second.params.stiffness - travel, max_tension)

    def lost_motion(self, tension: Values) -> Values:
        return 0.0

    def start(self) -> None:
        for each in (self._first, self._second):
            each.start_at(each.params.pretension / each.params.stiffness, self.params.max_tension)


class ServoDrive:
    """A servo that winds the cord on its horn. `prefix` is before the hand's names in the model."""

    def __init__(
        self,
        params: DriveParams,
        horn: HornPlan,
        prefix: str,
        model: mujoco.MjModel,
        data: mujoco.MjData,
        switches: Switches,
    ) -> None:
        self.params = params
        self.horn = horn
        self._control = control_for(horn.servo, model, data, prefix)
        self._skip_delays = [partial(skip_delay, model, data, prefix + actuator) for actuator in horn.servo.actuators]
        self._switches = switches
        self._actuator = prefix + horn.servo.name
        self._is_delayed = switches.add(self._actuator, self._control.holds_torque, self._control.set_mode)

    def change_horn(self, horn: HornPlan) -> None:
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

    def lost_motion(self, tension: Values) -> Values:
        return self.horn.lost_motion(tension)

    def start(self) -> None:
        self._control.start()
        for skip in self._skip_delays:
            skip()

    def _command(self, command: Callable[..., None], *values: Values) -> None:
        if not self._is_delayed:
            return command(*values)
        control = self._control
        before = [view[0].copy() for view in control.mode_state]
        command(*values)
        # A new goal also brings back the setpoint of a blocked servo, and that has to wait as a change of mode does.
        restarts = control.mode_state[0][0] != before[0]
        for view, earlier in zip(control.mode_state, before, strict=True):
            view[0] = earlier
        self._switches.defer(self._actuator, control.asks_torque(), again=restarts)


Drive = WinchDrive | ServoDrive
ByName = Mapping[str, Values]


class Drives:
    """All of a hand's drives and motors. It takes checked commands, by finger, drive or joint."""

    def __init__(
        self,
        description: HandDescription,
        by_name: Mapping[str, Drive],
        motors: Mapping[str, MotorControl],
        checker: CommandChecker,
        targets: Array,
    ) -> None:
        """`by_name` also has the second winch of each spool. `motors` are by joint. `targets` is for `Targets`."""
        self.by_name = by_name
        self.motors = motors
        plan = description.ideal.plan
        self.targets = Targets(plan, targets)
        self._channels: dict[str, Drive | WinchSpool] = {name: by_name[name] for name in plan.drives if name in by_name}
        for name, first in self._channels.items():
            if isinstance(first, WinchDrive) and isinstance(second := by_name.get(antagonist_winch(name)), WinchDrive):
                self._channels[name] = WinchSpool(first, second)
        self._drive_at = {name: at for at, name in enumerate(plan.drives)}
        self._finger_at = {name: at for at, name in enumerate(description.fingers)}
        self._drives = {
            target: [(self._channels[name], self._drive_at[name]) for name in names]
            for target, names in checker.targets["pull"].items()
        }
        closers = description.closers
        self._finger_of = {target: finger for finger, drives in closers.items() for target in (finger, *drives)}
        self._closed_by = {
            name: [finger for finger, drives in closers.items() if name in drives] for name in self._channels
        }
        knuckles = {joint for joints in description.knuckles.values() for joint in joints}
        self._carrying = {
            joint.name: at
            for at, joint in enumerate(plan.joints)
            if joint.name in motors and joint.name not in knuckles
        }
        """The motors of wrists and arms, by their place among the joints."""

    def start(self) -> None:
        """After a reset: a spool with two cords holds the open pose, where any other drive is limp."""
        for name, drive in self._channels.items():
            if drive.params.antagonist and not isinstance(drive, WinchDrive):
                drive.start()
                self.targets.is_posed[self._drive_at[name]] = 1.0

    def pull(self, tensions: ByName) -> None:
        for target, tension in tensions.items():
            for drive, at in self._drives[target]:
                drive.pull(tension)
                self._take_over(at, is_posed=False)

    def reel(self, travels: ByName) -> None:
        for target, travel in travels.items():
            for drive, at in self._drives[target]:
                drive.reel(clip(travel, -MAX_TRAVEL, MAX_TRAVEL), drive.params.max_tension)
                self._take_over(at, is_posed=False)

    def turn(self, angles: ByName) -> None:
        for target, angle in angles.items():
            for drive, at in self._drives[target]:
                assert isinstance(drive, ServoDrive)
                drive.turn(angle, drive.params.max_tension)
                self._take_over(at, is_posed=False)

    def flex(self, closures: ByName, planner: Planner) -> None:
        """A drive that closes several of these fingers takes the mean of what they ask of it."""
        targets = self.targets
        solved = {target: planner.closure(self._finger_of[target], closure) for target, closure in closures.items()}
        is_moved = np.count_nonzero(targets.angles)
        is_tight = np.count_nonzero(targets.cocontraction)
        as_poses = []
        asked: dict[str, list[tuple[Values, Values]]] = {}
        for target, (setpoints, curve) in solved.items():
            finger = self._finger_of[target]
            changes = planner.route_changes(targets.angles, finger) if is_moved else None
            for name in setpoints if target == finger else (target,):
                effort, travel = setpoints[name]
                if changes:
                    travel = travel + changes.get(name, 0.0)
                if curve.is_driven and name in self._channels:
                    travel = travel + self._channels[name].lost_motion(effort)
                asked.setdefault(name, []).append((effort, travel))
            targets.closures[self._finger_at[finger]] = closures[target]
            targets.is_flexed[self._finger_at[finger]] = 1.0
            if target == finger and (
                curve.crosses_cord_held or (is_tight and targets.cocontraction[self._finger_at[finger]].any())
            ):
                as_poses.append(finger)
        for name, pairs in asked.items():
            effort, travel = pairs[0] if len(pairs) == 1 else np.mean(pairs, axis=0)
            if drive := self._channels.get(name):
                drive.reel(drive.params.reel_for(travel, effort), drive.params.flex_tension)
                self._take_over(self._drive_at[name], is_posed=False)
            elif name in self.motors:
                self.motors[name].hold(travel, effort)
        if as_poses:
            self._send(planner.pose(targets, PoseCommand(fingers=tuple(as_poses)))[0])

    def move(self, angles: ByName, planner: Callable[[], Planner]) -> None:
        """A wrist's motor allows for its load only while cords hold a pose. `planner` is called only then."""
        for joint in self._carrying.keys() & angles.keys():
            (motor := self.motors[joint]).move(angles[joint])
            self.targets.angles[self._carrying[joint]] = motor.target - motor.joint.home
        if angles.keys() - self._carrying.keys() or self.targets.is_posed.any():
            self._hold(PoseCommand(angles=angles), "move", planner())

    def reach(self, positions: ByName, planner: Planner) -> None:
        self._hold(PoseCommand(fingertips=positions), "reach", planner)

    def cocontract(self, tensions: ByName, planner: Planner) -> None:
        for finger, tension in tensions.items():
            self.targets.cocontraction[self._finger_at[finger]] = clip(tension, 0.0, np.inf)
        self._hold(PoseCommand(fingers=tuple(tensions)), "cocontract", planner)

    def grip(self, forces: ByName, tensions: ByName, closures: ByName, planner: Planner) -> None:
        """Close fingers by tension, which `regulate` then corrects. `tensions` and `closures` are the present ones.

        A finger's other drives go to its closed pose, so that they give way. A grasp keeps its tension to begin with.
        A force of 0 opens the finger.
        """
        grips = self.targets.grips
        for finger, force in forces.items():
            before = grips.forces.copy()
            is_asked = np.greater(force, 0)
            if not (is_asked.all() and all(before[at].all() for _, at in self._drives[finger])):
                self.flex({finger: 1.0 * is_asked}, planner)
            for drive, at in self._drives[finger] if is_asked.any() else ():
                params = drive.params
                present = tensions[params.cord] - (tensions[params.antagonist] if params.antagonist else 0.0)
                grips.forces[at] = before[at]
                grips.ask(at, force, clip(np.nan_to_num(present), 0.0, params.max_tension), closures[finger])
                drive.pull(grips.tensions[at])

    @property
    def gripping(self) -> list[str]:
        """The drives that grip, in any hand of a batch."""
        forces = self.targets.grips.forces
        return [name for name in self._channels if forces[self._drive_at[name]].any()] if forces.any() else []

    def regulate(self, seconds: float, forces: ByName, closures: ByName, gain: float = GAIN) -> None:
        """Correct each grip's tension, from the fingers' contact `forces`. A shared cord goes by its hardest finger."""
        grips = self.targets.grips
        for name in self.gripping:
            drive, at = self._channels[name], self._drive_at[name]
            own = np.nan_to_num([(forces[finger], closures[finger]) for finger in self._closed_by[name]])
            grips.correct(at, drive.params, seconds, own[:, 0].max(0), own[:, 1].mean(0), gain)
            if isinstance(drive, ServoDrive):  # past its stall, the integral would only wind up
                grips.tensions[at] = np.minimum(grips.tensions[at], drive.horn.servo.stall_torque / drive.horn.radius)
            drive.pull(grips.tensions[at])

    def _take_over(self, at: int, *, is_posed: bool) -> None:
        self.targets.is_posed[at] = is_posed
        self.targets.grips.forces[at] = 0.0

    def _hold(self, command: PoseCommand, verb: str, planner: Planner) -> None:
        setpoints, missed = planner.pose(self.targets, command)
        self._send(setpoints)
        if missed:  # with no figures, so that a stream of commands warns once
            warnings.warn(
                f"{verb}: the hand cannot hold what is asked of {', '.join(missed)}, so it goes to the nearest pose "
                "that it can. `description.statics.solve` gives that pose.",
                stacklevel=4,
            )

    def _send(self, setpoints: Setpoints) -> None:
        for name, (effort, travel) in setpoints.items():
            if drive := self._channels.get(name):
                params = drive.params
                limit = clip(_HEADROOM * abs(effort) + params.pretension, params.flex_tension, params.max_tension)
                drive.reel(params.reel_for(travel + drive.lost_motion(effort), effort), limit)
                self._take_over(self._drive_at[name], is_posed=True)
            elif name in self.motors:
                self.motors[name].hold(travel, effort)
