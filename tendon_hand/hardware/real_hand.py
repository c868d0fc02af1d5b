"""`RealHand`: a real hand on a serial bus, with its twin watching."""

import math
import os
import threading
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.description.axes import axes_of
from tendon_hand.description.commands import CommandChecker
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.description.protocol import Commands
from tendon_hand.description.targets import Planner, Targets
from tendon_hand.errors import HardwareError, InputError, finite, shown, unknown
from tendon_hand.estimation.cord_wear import TIGHTEN_AT, save_wear
from tendon_hand.estimation.faults import BLOCKED
from tendon_hand.estimation.mirror import Mirror, twin_of
from tendon_hand.hardware.bus_drives import BusDrive, BusMotor
from tendon_hand.hardware.connection import Port, line_of
from tendon_hand.hardware.estimator import Estimator, motor_torque
from tendon_hand.hardware.real_state import ESTIMATED, RealHandState
from tendon_hand.hardware.servo_channel import Target
from tendon_hand.hardware.servo_loop import ServoLoop
from tendon_hand.hardware.wiring import COMMISSION, wiring_of
from tendon_hand.sim.drives import Drives
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Overrides
from tendon_hand.tendons import values

_OPENING_SECONDS = 3.0  # at most, once the horns are home
_UNFELT_FORCE = 1e3  # N; so a grip eases while its servos report nothing
_GRIP_GAIN = 4.0  # lower than the twin's, since an estimate lags and gears keep what overshoots
_OBSERVED_SECONDS = 0.2
_AT_REST = 0.01  # rad/s
_LATE = "this machine is too busy to keep the estimates fresh. They lag behind the hand, and a grip waits for them."


class RealHand:
    """A real hand. Make one with `RealHand.connect`, in a `with` block.

    It implements `HandProtocol`, and its commands are `Hand`'s. They return at once: a thread talks to the servos,
    and keeps them within the spec's travel, speed and tension. It switches their torque off on `stop`, on leaving the
    block, on Ctrl-C, Ctrl-Z, SIGTERM or the program's end, and when a servo falls silent. A servo that is too hot, or
    raises its alarm, is switched off alone. Commands and `advance` then raise `HardwareError` until `reset`, though a
    command still reaches the servos that have torque.
    """

    def __init__(self, description: HandDescription, port: Port = None) -> None:
        if not isinstance(description, HandDescription):
            raise InputError(f"RealHand takes a HandDescription, not {shown(description)}. Use RealHand.connect.")
        description = with_servos(description)
        wiring = wiring_of(description)
        line = line_of(description, port)
        self._description = description
        self._axes = {name: axis for name, axis in axes_of(description).items() if name in wiring}
        self._mirror = Mirror(twin_of(description))
        twin = self._mirror.hand.description
        self._commanding = threading.Lock()
        self._checker = CommandChecker(description)
        self._curves = twin.statics.transmission
        for finger in description.fingers:  # solved before torque goes on, so that no command waits for it
            self._curves.curve(finger)
        self._loop = ServoLoop(line, wiring, description.spec.hardware)
        channels, wear = self._loop.channels, self._mirror.observer.wear
        drives = {name: BusDrive(twin, it.horn, channels[name], wear) for name, it in self._axes.items() if it.horn}
        motors = {name: BusMotor(it, channels[name]) for name, it in self._axes.items() if it.joint}
        self._drives = Drives(twin, drives, motors, self._checker, np.zeros(Targets.size(self._curves.plan)))
        self._start = self._loop.clock.now()
        self._warned: set[str] = set()
        try:
            self._estimator = Estimator(self._mirror, self._loop, self._axes, self._regulate)
        except BaseException:
            self._loop.close()
            raise

    @classmethod
    def connect(cls, spec: SpecPath = None, *, port: Port = None, overrides: Overrides = None) -> Self:
        """Open the bus, check each servo against the spec, and have it hold where it stands.

        Args:
            spec: One with `hardware` and each servo's wiring, as `commission` writes it.
            port: The serial port. Default: the spec's.
            overrides: Spec values by path, as in `{"hardware.max_speed_deg": 90}`.

        Returns:
            The hand at time 0. Nothing has moved.

        Raises:
            InputError: The spec is wrong, or lacks the wiring.
            HardwareError: The port or a servo is missing, busy or not as the spec says; or a servo that takes no
                limit could pull harder than its drive's `max_tension`. The message has the cure.
        """
        return cls(HandDescription.load(spec, drive="servo", overrides=overrides), port)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def description(self) -> HandDescription:
        """The hand as its spec describes it."""
        return self._description

    def pull(self, tensions: Commands = None, /, **more: float) -> None:
        """Pull with a steady tension.

        A hobby servo reports no load, so its horn goes to where the twin's free finger has that tension.

        Args:
            tensions: By finger or drive [N], from 0 to the drive's `max_tension`.
            **more: The same, as keywords.
        """
        self._command(self._drives.pull, self._checker.check("pull", tensions, more))

    def reel(self, travels: Commands = None, /, **more: float) -> None:
        """Take in cord, with at most the drive's `max_tension`.

        Args:
            travels: By finger or drive, counted from the open hand [m].
            **more: The same, as keywords.
        """
        self._command(self._drives.reel, self._checker.check("reel", travels, more))

    def flex(self, closures: Commands = None, /, **more: float) -> None:
        """Reel in as far as gives the free finger a closure. It grips what is in the way with `flex_tension`.

        Args:
            closures: By finger, or by a drive that closes one, from 0 (open) to 1 (closed).
            **more: The same, as keywords.
        """
        flex = partial(self._drives.flex, planner=Planner(self._curves))
        self._command(flex, self._checker.check("flex", closures, more))

    def turn(self, angles: Commands = None, /, **more: float) -> None:
        """Turn a servo's horn.

        Args:
            angles: By finger or drive [rad]. At the servo's `zero_deg`, the horn is at its start.
            **more: The same, as keywords.
        """
        self._command(self._drives.turn, self._checker.check("turn", angles, more))

    def move(self, angles: Commands = None, /, **more: float) -> None:
        """Send joints to angles. The others keep their last targets as far as the routing lets them.

        Args:
            angles: By joint [rad].
            **more: The same, as keywords.

        Raises:
            InputError: A joint has a motor of its own, and the spec has no servo for it.
        """
        joints = self._checker.check("move", angles, more)
        if motors := joints.keys() & set(self._description.motors) - self._axes.keys():
            raise InputError(f"move: there is no servos.{min(motors)}.id for that joint. Find it with {COMMISSION}.")
        self._command(partial(self._drives.move, planner=lambda: Planner(self._curves)), joints)

    def reach(self, positions: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> None:
        """Send fingertips to points, or as near as they come, with a warning.

        Args:
            positions: By finger, in the world frame [m].
            **more: The same, as keywords.
        """
        reach = partial(self._drives.reach, planner=Planner(self._curves))
        self._command(reach, self._checker.check("reach", positions, more, values.vector))

    def cocontract(self, tensions: Commands = None, /, **more: float) -> None:
        """Tighten a finger's cords against each other, in its present target pose and in those that follow.

        Args:
            tensions: By finger: the least tension in its driven cords [N].
            **more: The same, as keywords.
        """
        cocontract = partial(self._drives.cocontract, planner=Planner(self._curves))
        self._command(cocontract, self._checker.check("cocontract", tensions, more))

    def grip(self, forces: Commands = None, /, **more: float) -> None:
        """Close fingers until they touch something, and then press on it with a force.

        Args:
            forces: By finger: the sum of its contacts' normal forces [N]. 0 opens it.
            **more: The same, as keywords.

        Raises:
            InputError: A finger's servos report no load. It warns if they cannot feel so small a force.
        """
        checked = self._checker.check("grip", forces, more)
        self._loop.check(whole_hand_only=True)
        state = self.state()
        for finger, force in checked.items():
            if not state.motor_torques:
                raise InputError(f"grip: the servos of {finger} report no load, so it cannot feel a touch. Use flex.")
            if 0 < force < state.least_forces.get(finger, 0.0):
                warnings.warn(
                    f"grip: {finger} cannot feel so small a force, and will press harder. See `state().least_forces`.",
                    stacklevel=2,
                )
        self._command(
            partial(self._drives.grip, tensions=state.tensions, closures=state.closures, planner=Planner(self._curves)),
            checked,
        )

    def advance(self, seconds: float) -> None:
        """Wait. Like each command, it warns once of a servo that has eased or dropped out.

        Args:
            seconds: Of wall time [s].

        Raises:
            HardwareError: Torque is off, or went off meanwhile.
        """
        if finite(seconds, "seconds") < 0:
            raise InputError(f"seconds must not be negative, and is {seconds:g}")
        try:
            self._loop.wait(seconds)
        finally:
            self._warn()

    def state(self) -> RealHandState:
        """The latest measurements, and the twin's estimate from them. It also answers while torque is off."""
        if failure := self._estimator.failure:
            raise failure
        measured = self.measure()
        estimate = self._mirror.state()
        routing = self._curves.routing
        for name, latest in zip(self._axes, self._loop.history[-1][1], strict=True):
            if latest.is_blocked and name in routing.channels:
                moved = routing.channels[name].joints
                fingers = [finger for finger, knuckles in routing.knuckles.items() if moved & knuckles]
                if not any(map(estimate.touching.get, fingers)):
                    estimate.diagnoses |= dict.fromkeys(fingers, BLOCKED)
        if not measured.horn_angles:
            estimate.diagnoses = {}
        parts = {part: getattr(estimate, part) for part in ESTIMATED}
        return replace(measured, estimate_age=self._loop.clock.now() - self._estimator.time, **parts)

    def observe(self, angles: Commands = None, /, **more: float) -> None:
        """Give the estimate knuckles' angles, from their own sensors or a camera. Each counts for 0.2 s.

        Args:
            angles: By knuckle [rad].
            **more: The same, as keywords.
        """
        knuckles = [name for names in self._description.knuckles.values() for name in names]
        given = {**(angles or {}), **more}
        if strangers := given.keys() - knuckles:
            raise InputError(f"observe: {unknown('knuckle', min(strangers), knuckles)}")
        if given := {
            name: finite(angle, name) for name, angle in given.items() if name not in self._description.motors
        }:
            self._mirror.update(given, {}, _OBSERVED_SECONDS)
            self._estimator.wake()

    def place(self, name: str, position: ArrayLike | None = None, orientation: ArrayLike | None = None) -> None:
        """Tell the estimate where one of the spec's objects really is. It is taken to stay there.

        Args:
            name: A dynamic object.
            position: In the world frame [m]. Default: where it is.
            orientation: A quaternion (w, x, y, z). Default: as it is.
        """
        with self._mirror.lock:
            self._mirror.hand.place(name, position, orientation, pinned=True)
        self._estimator.wake()

    def save_calibration(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a spec that extends this hand's, with the slack that its cords have been found to have.

        Args:
            path: A YAML file.
            force: Replace one that is edited, or not ours.
        """
        save_wear(Path(path), self._description, self._mirror.observer.wear, force=force)

    def measure(self) -> RealHandState:
        """The latest measurements alone. It does not run the twin, so it returns at once, with no estimates."""
        loop = self._loop
        now = loop.clock.now()
        axes = self._axes
        latest = dict(zip(axes, loop.history[-1][1], strict=True))
        torques = {name: motor_torque(axis, loop.channels[name], latest[name]) for name, axis in axes.items()}
        angles = {name: axes[name].command_at(each.angle) for name, each in latest.items()}
        return RealHandState(
            time=now - self._start,
            age=max(now - min(each.time for each in latest.values()), 0.0),
            horn_angles=angles if loop.line.bus.HAS_FEEDBACK else {},
            currents=_reported({name: each.current for name, each in latest.items()}),
            motor_torques=_reported(torques),
            temperatures=_reported({name: each.temperature for name, each in latest.items()}),
            goals={name: axis.command_at(loop.channels[name].aim) for name, axis in axes.items()},
            warnings=self._warnings(),
            fault=loop.fault,
            stopped=tuple(channel.name for channel in loop.stopped),
            unconfirmed=tuple(channel.name for channel in loop.unconfirmed),
        )

    def unattended(self, *names: str) -> None:
        """Say that whoever commanded these has gone, such as a publisher or an operator.

        A hobby servo reports neither its load nor its heat, so it could stay stalled unnoticed. It is opened after
        `hardware.stall_seconds`, unless it is commanded again. Other servos hold on.

        Args:
            *names: Fingers, drives, or joints that have a servo. Default: all.
        """
        targets = {name: (name,) for name in self._axes} | self._checker.targets["pull"]
        for name in names:
            if name not in targets:
                raise InputError(f"unattended: {unknown('finger', name, targets)}")
        for drive in [drive for name in names for drive in targets[name]] or self._axes:
            self._loop.channels[drive].leave_unattended(self._loop.clock.now())

    def stop(self) -> None:
        """Switch torque off, and drop every command.

        Raises:
            HardwareError: A servo did not confirm it.
        """
        if not self._loop.stop("stop was called."):
            raise HardwareError(self._unconfirmed())

    def reset(self, *, wait: bool = True) -> None:
        """Drop every command, and start the hand's time again from 0.

        Each servo that had a command goes back to the open hand, as on the twin. After a fault nothing moves: the
        servos that were switched off get their torque back, and the others hold on. A Dynamixel's alarm is cleared.

        Args:
            wait: Return only when the fingers have come to rest.

        Raises:
            HardwareError: What stopped the hand has not gone away.
        """
        with self._commanding:
            self._drives.targets.values[:] = 0.0
            self._mark_grips()
        commanded = []
        if self._loop.fault:
            self._loop.restart()
        else:
            commanded = [channel for channel in self._loop.channels.values() if channel.target]
        for channel in commanded:
            channel.target = Target(channel.wiring.home, channel.wiring.flex_effort)
        if wait and commanded:
            self.advance(max(abs(each.latest.angle - each.aim) / each.wiring.max_speed for each in commanded))
            for _ in range(round(_OPENING_SECONDS / 0.1)):
                self.advance(0.1)
                if max(map(abs, self.state().speeds.values())) < _AT_REST:
                    break
        self._mirror.observer.forget_faults()
        self._start = self._loop.clock.now()

    def close(self) -> None:
        """Switch torque off, leave each servo as it was found, and give up the port. It warns if torque may be on."""
        if not self._loop.close():
            warnings.warn(self._unconfirmed(), stacklevel=2)

    def _command(self, send: Callable[[dict[str, float]], None], commands: dict[str, float]) -> None:
        self._loop.check(whole_hand_only=True)
        with self._commanding:
            send(commands)
            self._mark_grips()
        self._warn()
        self._loop.check()

    def _mark_grips(self) -> None:
        gripping = self._drives.gripping
        for name, channel in self._loop.channels.items():
            channel.is_gripping = name in gripping

    def _regulate(self, seconds: float) -> None:
        """After each sample, in the estimator's thread."""
        if self._drives.gripping:
            forces = dict.fromkeys(self._description.fingers, _UNFELT_FORCE)
            forces |= {finger: it.force * (it.chance > 0.5) for finger, it in self._mirror.observer.feelings.items()}
            with self._mirror.lock:
                closures = self._mirror.hand.state().closures
            with self._commanding:
                self._drives.regulate(seconds, forces, closures, _GRIP_GAIN)

    def _warnings(self) -> dict[str, str]:
        stopped = self._loop.stopped
        loose = {
            drive: f"the cord of {drive} has lengthened by over {1e3 * TIGHTEN_AT:g} mm. Tighten it."
            for drive, wear in list(self._mirror.observer.wear.items())
            if wear.slack > TIGHTEN_AT
        }
        late = {"estimates": _LATE} if self._estimator.is_behind else {}
        servos = {name: it.warning for name, it in self._loop.channels.items() if it.warning and it not in stopped}
        return loose | late | servos

    def _warn(self) -> None:
        present = self._warnings()
        for drive in present.keys() - self._warned:
            warnings.warn(present[drive], stacklevel=4)
        self._warned = set(present)

    def _unconfirmed(self) -> str:
        return f"not every servo on {self._loop.line.port} confirmed that its torque is off. Cut their power."

    @property
    def servo_loop(self) -> ServoLoop:
        """Internal: the thread that talks to the bus."""
        return self._loop

    @property
    def mirror(self) -> Mirror:
        """Internal: the twin that follows the servos."""
        return self._mirror


def _reported(values: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in values.items() if not math.isnan(value)}


def with_servos(description: HandDescription) -> HandDescription:
    return description if description.servos else extended(description, {"drive": "servo"})
