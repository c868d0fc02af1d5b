"""`RealHand`: a real hand on a serial bus, with its twin watching.

The functions after it give the rest of the library what users do not need.
"""

import math
import threading
import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.compiler.plan import Horn
from tendon_hand.description.commands import CommandChecker
from tendon_hand.description.hand_description import HandDescription, extended, plan_of, spec_of
from tendon_hand.description.protocol import Commands
from tendon_hand.description.statics import transmission_of
from tendon_hand.description.targets import Planner, Targets
from tendon_hand.errors import HardwareError, InputError, finite, shown, unknown
from tendon_hand.hardware.buses.base import Limiter
from tendon_hand.hardware.estimator import Estimator
from tendon_hand.hardware.faults import BLOCKED
from tendon_hand.hardware.mirror import Mirror
from tendon_hand.hardware.real_state import ESTIMATED, RealHandState
from tendon_hand.hardware.servo_channel import ServoChannel, Target, pull_target
from tendon_hand.hardware.servo_loop import ServoLoop
from tendon_hand.hardware.wiring import Port, line_of, wiring_of
from tendon_hand.sim.drives import Drives, ServoDrive
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Overrides
from tendon_hand.tendons import values
from tendon_hand.tendons.elementwise import Values

_OPENING_SECONDS = 3.0  # at most, once the horns are home
_AT_REST = 0.01  # rad/s


class _BusDrive(ServoDrive):
    """The twin's drive law, whose last step sets a real servo's target."""

    def __init__(self, description: HandDescription, horn: Horn, channel: ServoChannel) -> None:
        self.params = description.drive_params[horn.servo.name]
        self.horn = horn
        self._channel = channel

    def turn(self, angle: Values, max_tension: Values) -> None:
        self._channel.target = Target(angle - self.horn.zero, max_tension / self._channel.wiring.stall_tension)

    def pull(self, tension: Values) -> None:
        self._channel.target = pull_target(self._channel.wiring, tension)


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
        self._horns = {horn.servo.name: horn for horn in plan_of(description).horns}
        self._estimator = Estimator(description, {name: each.gears for name, each in wiring.items()})
        self._estimating = threading.Lock()
        self._checker = CommandChecker(description)
        self._curves = transmission_of(description.statics)
        for finger in description.fingers:  # solved before torque goes on, so that no command waits for it
            self._curves.curve(finger)
        self._loop = ServoLoop(line, wiring, spec_of(description).hardware)
        channels = self._loop.channels
        drives = {name: _BusDrive(description, horn, channels[name]) for name, horn in self._horns.items()}
        self._drives = Drives(description, drives, {}, self._checker, np.zeros(Targets.size(self._curves.plan)))
        self._start = self._loop.clock.now()
        self._warned: set[str] = set()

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
            InputError: A joint has a motor of its own, which the bus does not drive.
        """
        joints = self._checker.check("move", angles, more)
        if motors := joints.keys() & self._description.motors:
            raise InputError(f"move: {min(motors)} has no servo on the bus, which drives only cords.")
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
        return self._estimate()

    def measure(self) -> RealHandState:
        """The latest measurements alone. It does not run the twin, so it returns at once, with no estimates."""
        loop = self._loop
        now = loop.clock.now()
        latest = dict(zip(self._horns, loop.history[-1][1], strict=True))
        zeros = {name: horn.zero for name, horn in self._horns.items()}
        torques = {}
        for name, horn in self._horns.items():
            is_duty = loop.channels[name].servo.limiter is not Limiter.CURRENT
            torques[name] = latest[name].effort * horn.servo.stall_torque
            back_emf = (1 - loop.channels[name].wiring.gears.viscous_share) * horn.servo.stall_torque
            torques[name] -= is_duty * back_emf * latest[name].speed / horn.servo.no_load_speed
        return RealHandState(
            time=now - self._start,
            age=max(now - min(each.time for each in latest.values()), 0.0),
            horn_angles={name: each.angle + zeros[name] for name, each in latest.items() if loop.line.bus.HAS_FEEDBACK},
            currents=_reported({name: each.current for name, each in latest.items()}),
            motor_torques=_reported(torques),
            temperatures=_reported({name: each.temperature for name, each in latest.items()}),
            goals={name: channel.aim + zeros[name] for name, channel in loop.channels.items()},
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
            *names: Fingers or drives. Default: all.
        """
        targets = self._checker.targets["pull"]
        for name in names:
            if name not in targets:
                raise InputError(f"unattended: {unknown('finger', name, targets)}")
        for drive in [drive for name in names for drive in targets[name]] or self._horns:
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

        Each drive that had a command lets its cord out, as on the twin. After a fault nothing moves: the servos
        that were switched off get their torque back, and the others hold on. A Dynamixel's alarm is cleared.

        Args:
            wait: Return only when the fingers have come to rest.

        Raises:
            HardwareError: What stopped the hand has not gone away.
        """
        self._drives.targets.values[:] = 0.0
        commanded = []
        if self._loop.fault:
            self._loop.restart()
        else:
            commanded = [channel for channel in self._loop.channels.values() if channel.target]
        for channel in commanded:
            channel.target = Target(0.0, channel.wiring.flex_effort)
        if wait and commanded:
            self.advance(max(max(each.latest.angle, 0.0) / each.wiring.max_speed for each in commanded))
            for _ in range(round(_OPENING_SECONDS / 0.1)):
                self.advance(0.1)
                if max(map(abs, self._estimate().speeds.values())) < _AT_REST:
                    break
        with self._estimating:
            self._estimator.mirror.reset()
        self._start = self._loop.clock.now()

    def close(self) -> None:
        """Switch torque off, leave each servo as it was found, and give up the port. It warns if torque may be on."""
        if not self._loop.close():
            warnings.warn(self._unconfirmed(), stacklevel=2)

    def _command(self, send: Callable[[dict[str, float]], None], commands: dict[str, float]) -> None:
        self._loop.check(whole_hand_only=True)
        send(commands)
        self._warn()
        self._loop.check()

    def _estimate(self) -> RealHandState:
        measured = self.measure()
        history = list(self._loop.history.copy())
        with self._estimating:
            self._estimator.catch_up(history, measured.stopped)
            estimate = self._estimator.twin.state()
            parts = {part: getattr(estimate, part) for part in ESTIMATED}
            diagnoses = self._estimator.mirror.verdicts
        for horn, latest in zip(self._horns.values(), history[-1][1], strict=True):
            for finger, drives in self._description.closers.items():
                if latest.is_blocked and horn.servo.name in drives:
                    diagnoses[finger] = BLOCKED
            if not math.isnan(latest.load):
                wiring = self._loop.channels[horn.servo.name].wiring
                tension = free = parts["tensions"][horn.cord]
                if not wiring.gears.can_hold(latest.load, free / wiring.stall_tension):
                    tension = max(latest.load, 0.0) * wiring.stall_tension
                past_guides = parts["anchor_tensions"][horn.cord] / free if free > 0 else 1.0
                parts["tensions"][horn.cord] = tension
                parts["anchor_tensions"][horn.cord] = tension * past_guides
        return replace(measured, **parts, diagnoses=diagnoses if measured.horn_angles else {})

    def _warnings(self) -> dict[str, str]:
        stopped = self._loop.stopped
        return {name: it.warning for name, it in self._loop.channels.items() if it.warning and it not in stopped}

    def _warn(self) -> None:
        present = self._warnings()
        for drive in present.keys() - self._warned:
            warnings.warn(present[drive], stacklevel=4)
        self._warned = set(present)

    def _unconfirmed(self) -> str:
        return f"not every servo on {self._loop.line.port} confirmed that its torque is off. Cut their power."


def _reported(values: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in values.items() if not math.isnan(value)}


def with_servos(description: HandDescription) -> HandDescription:
    return description if description.servos else extended(description, {"drive": "servo"})


def loop_of(hand: RealHand) -> ServoLoop:
    return hand._loop


def mirror_of(hand: RealHand) -> Mirror:
    return hand._estimator.mirror
