"""A twin whose horns follow a real hand's, so that its knuckles and cords estimate the real ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.compiler.plan import Horn
from tendon_hand.description.hand_description import plan_of
from tendon_hand.description.statics import transmission_of
from tendon_hand.errors import InputError, finite, unknown
from tendon_hand.estimation.faults import OK, FaultDetector, Observation, Tolerances
from tendon_hand.logs.column_names import servo_names
from tendon_hand.logs.log import NO_READING
from tendon_hand.sim.binding import Binding
from tendon_hand.sim.hand import Hand, binding_of
from tendon_hand.spec.servo_presets import Gears

_HORN_ARMATURE = 1e3  # kg·m² on each horn: neither its servo nor its cords then change the speed that it is given
_MOST_SPEED_RATIO = 1.5  # times the no-load speed, to catch up
_CLOSED = 0.97  # closure
_AT_STOP = 0.03  # rad
_FRESH = 0.06  # s after which a reading no longer says what the finger is doing
_LOST = 0.11  # s after which a silent knuckle sensor no longer counts: sooner than a verdict takes
_JUMP = 0.04  # s; a horn further behind than it turns in this time has missed part of the real motion
_GRACE = 0.5  # s in which its finger then finds the real one again
_LONGEST_TICK = 0.02  # s; however late a tick is, a verdict takes several


@dataclass
class Reading:
    """One message from the hardware, in the hand's own names."""

    positions: dict[str, float]
    """By drive, in radians as `Hand.turn` takes them."""
    loads: dict[str, float]
    """By drive, in newtons at the horn's rim."""
    angles: dict[str, float]
    """By knuckle."""


class Mirror:
    """Moves a twin's horns to the measured positions, and detects faults.

    A measured position already has the real servo's lag, backlash and stall in it, so the twin's servo is bypassed.
    The hand may be mounted, and its world may be edited at any time.

    Attributes:
        hand: The twin. Step it through `step`.
        tolerances: Of fault detection.
    """

    def __init__(self, hand: Hand, gears: Mapping[str, Gears] | None = None) -> None:
        """`gears` are by drive. A load that their friction can explain is no fault."""
        self._gears = gears or {}
        description = hand.description
        if not description.servos:
            raise InputError("mirror mode follows servos, and this hand has none. Set drive to servo, or leave it out.")
        self.hand = hand
        self.tolerances = Tolerances()
        plan = plan_of(description)
        self._horns = {horn.servo.name: horn for horn in plan.horns}
        self._servos = servo_names(description)
        self._knuckles = {joint.name: joint for finger in plan.fingers for joint in finger.knuckles if not joint.motor}
        routing = transmission_of(description.statics).routing
        self._drives_of = {
            finger: [
                name for name in self._horns if name in routing.channels and routing.channels[name].joints & joints
            ]
            for finger, joints in routing.knuckles.items()
        }
        self._two_way = {finger.name: [each for each in finger.knuckles if each.two_way] for finger in plan.fingers}
        self._binding: Binding | None = None
        self._has_loads = False
        self._bind()
        self.reset()

    @property
    def verdicts(self) -> dict[str, str]:
        """By finger: "ok", "blocked", "gone slack" or "cord broken"."""
        return {
            finger: next(
                (self._detectors[drive].verdict for drive in drives if self._detectors[drive].verdict != OK), OK
            )
            for finger, drives in self._drives_of.items()
        }

    def reset(self) -> None:
        """Drop every reading and verdict."""
        self._time = 0.0
        self._position_times = dict[str, float]()
        self._jump_times = dict.fromkeys(self._horns, -math.inf)
        self._angle_times: dict[str, float] = {}
        self._latest = Reading({}, {}, {})
        self._detectors = {drive: FaultDetector() for drive in self._horns}

    def update(self, positions: Mapping[str, float], efforts: Mapping[str, float]) -> Reading:
        """Take one message from the hardware.

        Args:
            positions: By the name of a servo, a knuckle, or a joint with a motor, such as an arm's [rad]. Other names
                are ignored. NaN or FLT_MAX is no reading.
            efforts: By a servo's name [N·m], likewise.

        Returns:
            The message in the hand's own names.

        Raises:
            InputError: No name is known, or a position is infinite or looks like degrees. Nothing is taken.
        """
        known = {name: at for name, at in positions.items() if name in self._servos or name in self._knuckles}
        moved = {name: at for name, at in positions.items() if name in self.hand.description.motors}
        if not (known or moved):
            raise InputError(unknown("servo", next(iter(positions), ""), self._servos))
        known = {name: finite(at, name) for name, at in known.items() if math.isinf(at) or abs(at) < NO_READING}
        reading = Reading({}, {}, {name: angle for name, angle in known.items() if name in self._knuckles})
        for name, angle in reading.angles.items():
            low, high = self._knuckles[name].sweep
            _check_radians(name, angle, low, high - low)
        for name in known.keys() - self._knuckles:
            horn = self._horns[self._servos[name]]
            _check_radians(name, known[name], horn.zero, horn.servo.travel)
            reading.positions[horn.servo.name] = known[name]
            if abs(effort := efforts.get(name, math.nan)) < NO_READING:
                reading.loads[horn.servo.name] = abs(effort) / horn.radius
        for name, angle in moved.items():
            if abs(angle) < NO_READING:  # as they are: `move` would allow for loads that the measurement has in it
                binding_of(self.hand).drives.motors[name].move(angle)
        # A driver with no load to tell often sends zeros.
        self._has_loads = self._has_loads or any(reading.loads.values())
        if not self._has_loads:
            reading.loads = {}
        self._latest.positions |= reading.positions
        self._position_times |= dict.fromkeys(reading.positions, self._time)
        self._latest.loads = {d: load for d, load in self._latest.loads.items() if d not in reading.positions}
        self._latest.loads |= reading.loads
        self._latest.angles = {name: at for name, at in self._latest.angles.items() if name not in positions}
        self._latest.angles |= reading.angles
        self._angle_times |= dict.fromkeys(reading.angles, self._time)
        return reading

    def step(self, n: int) -> None:
        """Take `n` engine steps, over which each horn goes to its last measured position."""
        if not n:
            return
        self._bind()
        seconds = n * self.hand.model.opt.timestep
        for drive, horn in self._horns.items():
            lag = self._lag(horn)
            most = _MOST_SPEED_RATIO * horn.servo.no_load_speed
            if abs(lag) > _JUMP * horn.servo.no_load_speed:
                self._jump_times[drive] = self._time
            self._hinges[drive].qvel[0] = horn.servo.sign * min(max(lag / seconds, -most), most)
        self.hand.step(n)
        self._detect_faults(min(seconds, _LONGEST_TICK))
        self._time += seconds

    def _bind(self) -> None:
        """Find the horns in the world's present model, and make them heavy. Each structural edit makes a new model."""
        model = self.hand.model
        if (binding := binding_of(self.hand)) is self._binding:
            return
        self._binding = binding
        joints = {drive: binding.prefix + horn.servo.joint for drive, horn in self._horns.items()}
        self._hinges = {drive: self.hand.data.joint(joint) for drive, joint in joints.items()}
        for joint in joints.values():
            model.joint(joint).armature = _HORN_ARMATURE
        mujoco.mj_setConst(model, mujoco.MjData(model))

    def _lag(self, horn: Horn) -> float:
        servo = horn.servo
        goal = min(max(self._latest.positions.get(servo.name, horn.zero + servo.home) - horn.zero, 0.0), servo.travel)
        return float(goal - servo.sign * (self._hinges[servo.name].qpos[0] - servo.zero))

    def _detect_faults(self, seconds: float) -> None:
        latest = self._latest
        state = self.hand.state()
        latest.angles = {name: at for name, at in latest.angles.items() if self._time < self._angle_times[name] + _LOST}
        if not (latest.loads or latest.angles):
            return
        for finger, drives in self._drives_of.items():
            knuckles = self.hand.knuckles[finger]
            closure = state.closures[finger]
            angles = np.array([latest.angles.get(name, math.nan) for name in knuckles])
            expected = np.array([state.angles[name] for name in knuckles])
            is_pressed = closure > _CLOSED or state.contact_forces[finger] > 0
            is_pressed |= any(
                abs(state.angles[joint.name] - stop) < _AT_STOP
                for joint in self._two_way[finger]
                for stop in joint.limits
            )
            for horn in (self._horns[drive] for drive in drives if drive in latest.positions):
                drive = horn.servo.name
                hinge = horn.servo.joint
                if self._jump_times[drive] + _GRACE < self._time < self._position_times[drive] + _FRESH:
                    load = latest.loads.get(drive, math.nan)
                    expected_load = abs(state.torques[hinge]) / horn.radius
                    least, most = self._loads_behind(horn, load)
                    speed_ratio = abs(state.speeds[hinge]) / horn.servo.no_load_speed
                    observation = Observation(
                        least, most, expected_load, closure, speed_ratio, is_pressed, angles, expected
                    )
                    self._detectors[drive].update(observation, seconds, self.tolerances)

    def _loads_behind(self, horn: Horn, load: float) -> tuple[float, float]:
        """The least and the greatest pull [N] at which a motor can stand still with a `load` [N]."""
        gears = self._gears.get(horn.servo.name, Gears())
        stall = horn.servo.stall_torque / horn.radius
        return gears.lifted_by(load / stall) * stall, gears.to_lift(load / stall) * stall


def _check_radians(name: str, angle: float, start: float, travel: float) -> None:
    if abs(angle - start - travel / 2) > travel / 2 + math.pi / 2:
        raise InputError(f"{name} is at {angle:.4g}, far outside its travel. Send radians, not degrees.")
