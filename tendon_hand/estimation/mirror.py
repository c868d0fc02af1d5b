"""A twin whose horns follow a real hand's, so that its knuckles and cords estimate the real ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from threading import RLock

import mujoco

from tendon_hand.compiler.plan import HornPlan
from tendon_hand.description.axes import axes_of, is_two_way
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.errors import InputError, finite, unknown
from tendon_hand.estimation.diagnosis import Sample
from tendon_hand.estimation.estimated_state import EstimatedState
from tendon_hand.estimation.faults import Tolerances
from tendon_hand.estimation.observer import Observer
from tendon_hand.logs.column_names import servo_names
from tendon_hand.logs.log import NO_READING
from tendon_hand.sim.binding import Binding
from tendon_hand.sim.hand import Hand
from tendon_hand.world.steps import steps_in

PERIOD = 0.02  # s between the samples that are judged
_HORN_ARMATURE = 1e3  # kg·m² on each horn: neither its servo nor its cords then change the speed that it is given
_MAX_SPEED_RATIO = 1.5  # times the no-load speed, to catch up
_MAX_STIFFNESS = 50.0  # N·m/rad, of a joint's servo in the twin
_SETTLING = 0.7  # s that the twin gets to reach its first reading
_FRESH = 0.06  # s after which a reading no longer says what the finger is doing
_LOST = 0.11  # s after which a silent knuckle sensor no longer counts: sooner than a verdict takes
_JUMP = 0.04  # s; a horn further behind than it turns in this time has missed part of the real motion
_GRACE = 0.5  # s in which its finger then finds the real one again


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
    """Moves a twin's horns to the measured positions, and has an `Observer` judge what the fingers meet.

    A measured position already has the real servo's lag, backlash and stall in it, so the twin's servo is bypassed.
    The hand may be mounted, and its world may be edited at any time.

    Attributes:
        hand: The twin. Step it through `step`.
        tolerances: Of fault detection.
        lock: Held while the twin is stepped or read. Another thread takes it to use `hand`.
    """

    def __init__(self, hand: Hand) -> None:
        description = hand.description
        if not description.servos:
            raise InputError("mirror mode follows servos, and this hand has none. Set drive to servo, or leave it out.")
        self.hand = hand
        self.tolerances = Tolerances()
        self.lock = RLock()
        plan = description.plan
        self._horns = {horn.servo.name: horn for horn in plan.horns}
        self._servos = servo_names(description)
        self._knuckles = {joint.name: joint for finger in plan.fingers for joint in finger.knuckles if not joint.motor}
        self._axes = axes_of(description)
        # A bus servo reports its motor's torque. Any other hand is taken to report the load itself.
        self._is_geared = bool(description.spec.hardware.bus)
        self.observer = Observer(hand, self._axes, is_geared=self._is_geared)
        self._binding: Binding | None = None
        self._has_loads = False
        self._time = 0.0
        self._bind()
        self.reset()

    @property
    def verdicts(self) -> dict[str, str]:
        """By finger: "ok", "blocked", "gone slack" or "cord broken"."""
        return self.observer.verdicts

    def state(self) -> EstimatedState:
        """The twin's, with what the fingers touch allowed for."""
        with self.lock:
            return self.observer.state()

    def reset(self) -> None:
        """Drop every reading and verdict. What was learnt of the cords stays."""
        with self.lock:
            self._judged_at = self._time
            self._jump_times = dict.fromkeys(self._horns, -math.inf)
            self._positions: dict[str, float] = {}
            self._torques: dict[str, float] = {}
            self._heard_at: dict[str, float] = {}  # by axis
            self._angles: dict[str, tuple[float, float]] = {}  # by knuckle: its angle, and until when that counts
            self.observer.reset()

    def update(self, positions: Mapping[str, float], efforts: Mapping[str, float], lasting: float = _LOST) -> Reading:
        """Take one message from the hardware.

        Args:
            positions: By the name of a servo, a knuckle, or a joint with a motor, such as an arm's [rad]. Other names
                are ignored. NaN or FLT_MAX is no reading.
            efforts: By the name of a servo or of a joint with a motor [N·m], likewise.
            lasting: How long its knuckles' angles count [s].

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
        moved = {name: at for name, at in moved.items() if abs(at) < NO_READING}
        reading = Reading({}, {}, {name: angle for name, angle in known.items() if name in self._knuckles})
        for name, angle in reading.angles.items():
            low, high = self._knuckles[name].sweep
            _check_radians(name, angle, low, high - low)
        torques = {name: efforts.get(name, math.nan) for name in moved}
        for name in known.keys() - self._knuckles:
            horn = self._horns[self._servos[name]]
            _check_radians(name, known[name], horn.zero, horn.servo.travel)
            reading.positions[horn.servo.name] = known[name]
            effort = efforts.get(name, math.nan)
            is_signed = self._is_geared or is_two_way(self.hand.description, horn.servo.name)
            torques[horn.servo.name] = effort if is_signed else abs(effort)
        torques = {name: torque if abs(torque) < NO_READING else math.nan for name, torque in torques.items()}
        # A driver with no load to tell often sends zeros.
        self._has_loads = self._has_loads or any(abs(torque) > 0 for torque in torques.values())
        if not self._has_loads:
            torques = dict.fromkeys(torques, math.nan)
        for drive in reading.positions:
            if not math.isnan(torques[drive]):
                reading.loads[drive] = abs(torques[drive]) / self._horns[drive].radius
        with self.lock:
            for name, angle in moved.items():  # as they are: `move` would allow for loads that they have in them
                self.hand.binding.drives.motors[name].move(angle)
            self._positions |= reading.positions | moved
            self._torques |= torques
            self._heard_at |= dict.fromkeys(torques, self._time)
            self._angles = {name: each for name, each in self._angles.items() if name not in positions}
            self._angles |= {name: (angle, self._time + lasting) for name, angle in reading.angles.items()}
        return reading

    def settle(self, positions: Mapping[str, float]) -> None:
        """Bring the twin to rest at its first reading."""
        for _ in range(round(_SETTLING / PERIOD)):
            self.update(positions, {})
            self.advance(PERIOD)

    def advance(self, seconds: float) -> None:
        """As `step`, for the nearest whole number of steps."""
        self.step(steps_in(seconds, self.hand.world.timestep, at_least=1))

    def step(self, n: int) -> None:
        """Take `n` engine steps, over which each horn goes to its last measured position."""
        if not n:
            return
        with self.lock:
            self._bind()
            seconds = n * self.hand.model.opt.timestep
            for drive, horn in self._horns.items():
                lag = self._lag(horn)
                most = _MAX_SPEED_RATIO * horn.servo.no_load_speed
                if abs(lag) > _JUMP * horn.servo.no_load_speed:
                    self._jump_times[drive] = self._time
                self._hinges[drive].qvel[0] = horn.servo.sign * min(max(lag / seconds, -most), most)
            self.hand.step(n)
            self._time += seconds
            has_news = any(heard >= self._judged_at for heard in self._heard_at.values())
            sample, state = self._sample(seconds), self.hand.state()
            if self._time - self._judged_at > 0.9 * PERIOD and has_news:
                self.observer.update(self._time - self._judged_at, sample, state)
                self._judged_at = self._time
            self.observer.check(seconds, sample, state, self.tolerances)
            self.observer.pose_twin()

    def _sample(self, seconds: float) -> Sample:
        now = self._time - seconds
        self._angles = {name: each for name, each in self._angles.items() if now < each[1]}
        fresh = {name for name, heard in self._heard_at.items() if now < heard + _FRESH}
        return Sample(
            {name: self._positions.get(name, axis.command_at(axis.home)) for name, axis in self._axes.items()},
            {name: self._torques[name] for name in fresh},
            {name: angle for name, (angle, _) in self._angles.items()},
            {drive for drive, jumped in self._jump_times.items() if drive in fresh and now > jumped + _GRACE},
        )

    def _bind(self) -> None:
        """Find the horns in the world's present model, and make them heavy. Each structural edit makes a new model."""
        model = self.hand.model
        if (binding := self.hand.binding) is self._binding:
            return
        self._binding = binding
        joints = {drive: binding.prefix + horn.servo.joint for drive, horn in self._horns.items()}
        self._hinges = {drive: self.hand.data.joint(joint) for drive, joint in joints.items()}
        for joint in joints.values():
            model.joint(joint).armature = _HORN_ARMATURE
        mujoco.mj_setConst(model, mujoco.MjData(model))

    def _lag(self, horn: HornPlan) -> float:
        servo = horn.servo
        goal = self._positions.get(servo.name, horn.zero + servo.home) - horn.zero
        if wear := self.observer.wear.get(servo.name):
            goal -= wear.slack / horn.radius
        goal = min(max(goal, 0.0), servo.travel)
        return float(goal - servo.sign * (self._hinges[servo.name].qpos[0] - servo.zero))


def twin_of(description: HandDescription) -> Hand:
    """One for a mirror. A real joint's servo gives way far less than the motor of a model made for learning."""
    motors = {
        name: {"stiffness": min(axis.stall_torque / axis.droop * axis.ratio**2, _MAX_STIFFNESS), "max_torque": None}
        for name, axis in axes_of(description).items()
        if axis.joint and axis.setting.value.id is not None
    }
    joints = {name: {"motor": motor | {"damping": None}} for name, motor in motors.items()}
    return Hand(extended(description, {"joints": joints}) if joints else description)


def _check_radians(name: str, angle: float, start: float, travel: float) -> None:
    if abs(angle - start - travel / 2) > travel / 2 + math.pi / 2:
        raise InputError(f"{name} is at {angle:.4g}, far outside its travel. Send radians, not degrees.")
