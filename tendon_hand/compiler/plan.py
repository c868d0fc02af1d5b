"""`hand.yaml` resolved against the CAD model: every name is found, and every number is known."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import ObjectEntry
from tendon_hand.tendons.description import Route, TendonDescription
from tendon_hand.tendons.elementwise import Values, clip
from tendon_hand.tendons.rod import Rod
from tendon_hand.tendons.servo import ServoMotor

Vector = tuple[float, ...]
NEVER = 1e3  # m; a length that no cord reaches


@dataclass(frozen=True)
class MotorPlan:
    """A position servo on a joint: its actuator's name, stiffness [N·m/rad] and greatest torque [N·m]."""

    name: str
    stiffness: float
    max_torque: float
    damping: float = 0.0
    """The part of it that counts towards `max_torque` [N·m·s/rad]. The rest is the joint's."""


@dataclass(frozen=True)
class Mount:
    """The arm that carries the hand. Its names here have `prefix` before them."""

    model: Path
    prefix: str
    body: str
    position: Vector
    orientation: Vector
    joints: tuple[str, ...]
    replaced_actuators: tuple[str, ...]
    """The joints whose actuators in the arm's file give way to the plan's motors."""


@dataclass(frozen=True)
class JointPlan:
    """A hinge or slider, in SI units. Its angle is `sign * (qpos - zero)`; the model keeps the CAD's own direction."""

    name: str
    sign: float
    zero: float
    travel: float
    """From stop to stop; 0 with no limits."""
    frictionloss: float
    armature: float
    damping: float
    stiffness: float
    preload: float
    lower: float = 0.0
    """Its angle at the lower stop, which is 0 for a knuckle that bends one way."""
    span: float = field(default=0.0, kw_only=True)
    """From open to closed, with its sign. It is 0 for all but the knuckles that curl."""
    two_way: bool = field(default=False, kw_only=True)
    is_held: bool = field(default=False, kw_only=True)
    """Whether part of its stiffness is that of a servo which holds it still."""
    has_own_stop: bool = field(default=False, kw_only=True)
    """Whether the spec gives its travel, and not the CAD."""
    is_slider: bool = field(default=False, kw_only=True)
    home: float = 0.0
    """Its angle in the open hand, which is 0 unless it is two-way or a servo holds it elsewhere."""
    motor: MotorPlan | None = None

    @property
    def limits(self) -> tuple[float, float]:
        return self.lower, self.lower + self.travel

    @property
    def sweep(self) -> tuple[float, float]:
        """The range to sample it over: its limits, or if it has none a quarter turn or 5 cm each way."""
        half = 0.05 if self.is_slider else math.pi / 2
        return self.limits if self.travel else (self.home - half, self.home + half)

    def position(self, angle: float) -> float:
        """Its `qpos` at an angle."""
        return self.zero + self.sign * angle


@dataclass(frozen=True)
class FingerPlan:
    name: str
    knuckles: tuple[JointPlan, ...]
    tip: str
    flex_tensions: dict[str, float]
    """The `flex_tension` of each drive that closes the finger [N]."""

    @cached_property
    def curling(self) -> tuple[JointPlan, ...]:
        """The knuckles that count towards its closure. The others spread it."""
        return tuple(joint for joint in self.knuckles if joint.span)


@dataclass(frozen=True)
class Site:
    name: str
    body: str
    position: Vector


@dataclass(frozen=True)
class ShapePlan:
    name: str
    body: str
    kind: str
    size: Vector
    position: Vector
    orientation: Vector
    mesh: str = ""


@dataclass(frozen=True)
class DriveParams:
    """The parameters of one drive and its cord.

    Attributes:
        cord: The cord that it pulls.
        max_tension: The most that it is asked to pull [N].
        flex_tension: The most that it pulls under `flex`, unless it is a hobby servo [N].
        stiffness: Of the cord, while the drive holds a length [N/m].
        slack: Cord that it takes in before the cord is taut [m].
        delay: From a command until the drive acts on it [s].
        antagonist: The cord that it pays out as it takes in `cord`, if it is a spool with two.
        pretension: In both of a spool's cords, in the open hand [N].
    """

    cord: str
    max_tension: float
    flex_tension: float
    stiffness: float
    slack: float
    delay: float
    antagonist: str | None = None
    pretension: float = 0.0

    def reel_for(self, travel: Values, tension: Values) -> Values:
        """What to `reel` in so that the finger's end of the cord moves: the travel, slack and stretch together.

        Args:
            travel: Of the cord at the finger [m].
            tension: In the cord [N].

        Returns:
            Cord taken in at the drive [m].
        """
        return travel + self.slack + tension / self.stiffness


@dataclass(frozen=True)
class HornPlan:
    servo: ServoMotor
    cord: str
    extensor: str | None
    radius: float
    zero: float
    """The commanded angle at which it is at its start."""
    drum: ShapePlan
    knot: Site
    starts: dict[str, str]
    """The site at which each cord is tied."""
    added: ShapePlan | None
    """Its body's name, parent and pose, if the CAD has no horn."""
    payout: float = 0.0
    """Cord that it has let out at its start, counted from the open hand [m]. An idle single cord is that loose."""
    gain: float = 1.0
    """The angle that it turns from its start, for each that is commanded."""

    def angle_for(self, travel: Values) -> Values:
        """The commanded angle [rad] that takes in `travel` of cord [m]."""
        return (travel + self.payout) / (self.radius * self.gain) + self.zero

    def lost_motion(self, force: Values) -> Values:
        """The cord that droop and backlash give back under a pull of `force` [N], in metres."""
        servo = self.servo
        return self.radius * (force * self.radius / servo.stiffness + servo.backlash / 2 * clip(force * 10, -1.0, 1.0))


@dataclass(frozen=True)
class Plan:
    spec: HandSpec = field(compare=False, repr=False)
    timestep: float
    friction: float
    fingers: tuple[FingerPlan, ...]
    joints: tuple[JointPlan, ...]
    sites: tuple[Site, ...]
    shapes: tuple[ShapePlan, ...]
    exclusions: tuple[tuple[str, str], ...]
    tendons: tuple[TendonDescription, ...]
    pulleys: tuple[ShapePlan, ...] = ()
    fixed_roots: tuple[str, ...] = ()
    """The bodies that float free in the export, and that are fixed to the world here."""
    drives: dict[str, DriveParams] = field(default_factory=dict)
    """By drive."""
    antagonists: dict[str, DriveParams] = field(default_factory=dict)
    """By each drive that is a spool with two cords: the same parameters, for its second."""
    first_frictions: dict[str, float] = field(default_factory=dict)
    """By cord: the capstan coefficient that its first guide has once a horn is behind it."""
    stiffening: dict[str, float] = field(default_factory=dict)
    """By cord: the quadratic term of its passive spring [N/m²]."""
    objects: tuple[MergedEntry[ObjectEntry], ...] = ()

    # What other drives and fidelities add.
    horns: tuple[HornPlan, ...] = ()
    rods: tuple[Rod, ...] = ()
    homes: dict[str, float] = field(default_factory=dict)
    """The positions of hidden joints in the open hand."""
    length_offsets: dict[str, float] = field(default_factory=dict)
    """By each cord that became a fixed tendon: what makes its length that of its route again."""
    unwound_routes: dict[str, Route] = field(default_factory=dict)
    """By each cord that is wound on a horn: its route without the horn."""
    notes: tuple[str, ...] = ()
    omissions: tuple[str, ...] = ()
    mount: Mount | None = None
    ideal: "Plan | None" = None
    """The same hand with winches and with no rods, if this one is not that. Statics are worked out on it."""
    stands_for: dict[str, tuple[DriveParams, HornPlan]] = field(default_factory=dict)
    """In such an ideal plan, by drive: the servo that its winch stands for."""

    @property
    def open_pose(self) -> dict[str, float]:
        return open_positions(self.joints) | self.homes

    @property
    def motor_joints(self) -> dict[str, JointPlan]:
        return {joint.name: joint for joint in self.joints if joint.motor}

    @property
    def horn_of(self) -> dict[str, HornPlan]:
        """By each drive that is a servo."""
        return {horn.servo.name: horn for horn in self.horns}

    @property
    def knuckle_names(self) -> set[str]:
        return {joint.name for finger in self.fingers for joint in finger.knuckles}

    def joint(self, name: str) -> JointPlan:
        return next(joint for joint in self.joints if joint.name == name)

    def finger(self, name: str) -> FingerPlan:
        return next(finger for finger in self.fingers if finger.name == name)

    def actuators_of(self, drive: str) -> tuple[str, ...]:
        winches = (drive, antagonist_winch(drive)) if drive in self.antagonists else (drive,)
        return horn.servo.actuators if (horn := self.horn_of.get(drive)) else winches


def antagonist_winch(drive: str) -> str:
    """Under the force drive, a spool is two winches that are commanded together. This names the second."""
    return f"{drive}:antagonist"


def open_positions(joints: Iterable[JointPlan]) -> dict[str, float]:
    """By joint: its `qpos` in the open hand."""
    return {joint.name: joint.position(joint.home) for joint in joints}


def closures_at(fingers: Iterable[FingerPlan], angles: Mapping[str, float]) -> dict[str, float]:
    """By finger: the mean of how far its curling knuckles are from open to closed."""
    return {
        finger.name: sum([(angles[each.name] - each.home) / each.span for each in finger.curling]) / len(finger.curling)
        for finger in fingers
    }
