"""The table of spec values that can vary: each one's unit, search range, and way into a compiled model.

Randomisation, calibration and fitting all read it. Any other number of the spec can vary too, by recompiling: see
`RECOMPILED`. The hard bounds of every value are those of the spec's schema.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, cast

from tendon_hand.compiler.plan import DriveParams, HornPlan, JointPlan
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.sim import model_edits
from tendon_hand.sim.binding import Binding
from tendon_hand.spec.paths import ParameterPath
from tendon_hand.tendons.checks import MAX_CAPSTANS
from tendon_hand.tendons.description import Branch, Point, TendonDescription, Wrap
from tendon_hand.tendons.servo import ServoMotor

MAX_DELAY = 0.25  # s, in a search


class SearchRange(NamedTuple):
    """A value as the hand has it, a change that would be large, and the bounds of a search; in the spec's unit."""

    initial: float
    scale: float
    low: float
    high: float


@dataclass(frozen=True)
class Entry:
    """One value of one hand, with what the table's rows need to know of it."""

    description: HandDescription
    path: ParameterPath

    @property
    def joint(self) -> JointPlan:
        name = self.path.part if self.path.section == "cords" else self.path.name
        return self.description.plan.joint(str(name))

    @property
    def cord(self) -> TendonDescription:
        return next(cord for cord in self.description.plan.tendons if cord.name == self.path.name)

    @property
    def drive(self) -> DriveParams:
        by_drive = self.description.drive_params
        if self.path.section == "cords":
            return next(params for params in by_drive.values() if params.cord == self.path.name)
        return by_drive[self.path.name]

    @property
    def horn(self) -> HornPlan:
        return self.description.plan.horn_of[self.path.name]

    @property
    def capstan(self) -> float:
        return next(cord.value.capstan for cord in self.description.spec.cords if cord.name == self.path.name)

    @property
    def finger(self) -> str | None:
        """The one whose knuckle, closing cord or drive this is."""
        description = self.description
        for finger, drives in description.closers.items():
            cords = [description.drive_params[drive].cord for drive in drives]
            names = {"joints": description.knuckles[finger], "cords": cords}.get(self.path.section, drives)
            if self.path.name in names:
                return finger
        return None

    @property
    def stroke(self) -> float:
        """The cord travel that closes its finger, or else the first finger [m]."""
        return max(self.description.statics.travel(self.finger or self.description.fingers[0], 1.0), 1e-3)

    @property
    def torque(self) -> float:
        """The mean torque on a knuckle of that finger when closed [N·m]."""
        description = self.description
        finger = self.finger or description.fingers[0]
        travel = sum(description.limits[knuckle][1] for knuckle in description.knuckles[finger])
        return max(description.statics.tension(finger, 1.0), 0.1) * self.stroke / travel

    @property
    def spring(self) -> float:
        """The joint's stiffness, or one that would suit it [N·m/rad]."""
        return self.joint.stiffness or self.torque / (self.joint.travel or 1.0)


@dataclass(frozen=True)
class Row:
    """One kind of value.

    Attributes:
        unit: As the spec has it.
        names: The entries of its section that have such a value.
        search: Where a fit starts and may go. None for a value that no fit looks for.
        write: Puts a value into a compiled hand. With None, the hand is recompiled.
        obstacle: Why `write` cannot serve one entry, which is then recompiled; or "".
        log_scale: Whether it is searched by factors, where it is not zero.
        affects_statics: Whether `flex` has to solve its statics again.
        changes_lengths: Whether the cords have to be tied again, so that they stay as taut in the open hand.
        reserve: From its greatest value to what the hand must be compiled with, for `write` to have a place to write.
        only_in_fits: Whether `write` leaves out what the compiler derives from the value, so that only a fit uses it.
    """

    unit: str
    names: Callable[[HandDescription, str], list[str]]
    search: Callable[[Entry], SearchRange] | None = None
    write: Callable[[Binding, ParameterPath, float], None] | None = None
    obstacle: Callable[[Entry], str] = lambda entry: ""
    log_scale: bool = False
    affects_statics: bool = False
    changes_lengths: bool = False
    reserve: Callable[[float], float] | None = None
    only_in_fits: bool = False


def _all_names(description: HandDescription, section: str) -> list[str]:
    spec = description.spec
    plan = description.plan
    match section:
        case "joints":  # a horn's physics is its servo's, and an arm's is its own
            others = [*description.servos.values(), *(plan.mount.joints if plan.mount else ())]
            return [joint for joint in description.joints if joint not in others]
        case "servos":
            return list(description.servos)
        case "rods":
            return [rod.name for rod in plan.rods]
        case "shapes":
            return spec.shapes.declared_names()
        case "fingers" | "guides" | "pulleys" | "cords" | "drives" | "objects":
            return [setting.name for setting in getattr(spec, section)]
    return [""]


def _hinges(description: HandDescription, section: str) -> list[str]:
    sliders = _sliders(description, section)
    return [name for name in _all_names(description, section) if name not in sliders]


def _sliders(description: HandDescription, section: str) -> list[str]:
    names = _all_names(description, section)
    return [joint.name for joint in description.plan.joints if joint.is_slider and joint.name in names]


def _driven_cords(description: HandDescription, section: str) -> list[str]:
    return [params.cord for params in description.drive_params.values()]


def _is_held(entry: Entry) -> str:
    """The model has one spring and one damper for a joint's own and its hold's."""
    return "a servo holds this joint" if entry.description.spec.held_joints([entry.path.name]) else ""


def _is_rod(entry: Entry) -> str:
    return "it is a rod" if any(rod.name == entry.path.name for rod in entry.description.plan.rods) else ""


def _cannot_rub(entry: Entry) -> str:
    cord = entry.cord
    bends = [step for step in cord.route[1:-1] if isinstance(step, Point | Wrap) and not getattr(step, "turns", None)]
    if cord.terms:
        return _is_rod(entry) or "a linear cord cannot express it"
    if not 0 < len(bends) <= MAX_CAPSTANS or any(isinstance(step, Branch) for step in cord.route):
        return f"the engine needs one strand with 1 to {MAX_CAPSTANS} bends"
    return "its guides have values of their own" if any(step.friction != entry.capstan for step in bends) else ""


def _armature(entry: Entry) -> SearchRange:
    model = entry.description.shared_model
    inertia = float(model.joint(entry.path.name).M0[0])
    return SearchRange(entry.joint.armature, 5 * inertia, entry.joint.armature, 100 * inertia)


def _linear_arm(entry: Entry) -> SearchRange:
    arm = next(-entry.joint.sign * term.coefficient for term in entry.cord.terms if term.joint == entry.path.part)
    return SearchRange(arm, abs(arm), -math.inf, math.inf)


def _sensor_zero(entry: Entry) -> SearchRange:
    settings = entry.description.spec.joints.with_defaults(entry.description.joints)
    zero = settings[entry.path.name].value.sensor_zero_deg
    return SearchRange(zero, 8, zero - 45, zero + 45)


def _closed_stop(entry: Entry) -> SearchRange:
    travel = math.degrees(entry.joint.travel)
    return SearchRange(travel, travel / 6, travel / 3, min(1.4 * travel, 360))


def _guide_offset(entry: Entry) -> SearchRange:
    offsets = {guide.name: guide.value.offset for guide in entry.description.spec.guides}
    offset = offsets.get(entry.path.name, (0, 0, 0))[cast(int, entry.path.part)]
    knuckles = entry.description.knuckles[entry.description.fingers[0]]
    arm = entry.stroke / sum(entry.description.limits[knuckle][1] for knuckle in knuckles)
    return SearchRange(offset, arm / 5, offset - arm / 2, offset + arm / 2)


def _motor_row(unit: str, read: Callable[[ServoMotor], float], share: float, low: float, high: float) -> Row:
    """A constant of a servo's motor, of which `share` is a large change."""

    def search(entry: Entry) -> SearchRange:
        value = read(entry.horn.servo)
        return SearchRange(value, share * value, low, high)

    return Row(unit, _all_names, search, model_edits.servo_motor, log_scale=True, only_in_fits=True)


TABLE: dict[tuple[str, str], Row] = {
    ("joints", "stiffness"): Row(
        "N·m/rad",
        _all_names,
        lambda it: SearchRange(it.joint.stiffness, it.spring, 0, 30 * it.spring),
        model_edits.joint_attribute,
        _is_held,
        log_scale=True,
        affects_statics=True,
    ),
    ("joints", "preload_deg"): Row(
        "°",
        _hinges,
        lambda it: SearchRange(math.degrees(it.joint.preload), 15, -180, 180),
        model_edits.joint_preload,
        _is_held,
        affects_statics=True,
    ),
    ("joints", "preload"): Row(
        "m",
        _sliders,
        lambda it: SearchRange(it.joint.preload, it.joint.travel / 6, -2 * it.joint.travel, 2 * it.joint.travel),
        model_edits.joint_preload,
        _is_held,
        affects_statics=True,
    ),
    ("joints", "damping"): Row(
        "N·m·s/rad",
        _all_names,
        lambda it: SearchRange(it.joint.damping, it.joint.damping or it.spring / 5, 0, 10 * it.spring),
        model_edits.joint_attribute,
        _is_held,
        log_scale=True,
    ),
    ("joints", "frictionloss"): Row(
        "N·m",
        _all_names,
        lambda it: SearchRange(it.joint.frictionloss, it.torque / 12, 0, it.torque),
        model_edits.joint_friction,
    ),
    ("joints", "armature"): Row("kg·m²", _all_names, _armature, model_edits.joint_attribute),
    ("joints", "closed_deg"): Row("°", _hinges, _closed_stop, model_edits.joint_stop, only_in_fits=True),
    ("joints", "sensor_zero_deg"): Row("°", _hinges, _sensor_zero, model_edits.nothing),
    ("guides", "offset"): Row(
        "m", _all_names, _guide_offset, model_edits.guide_offset, changes_lengths=True, only_in_fits=True
    ),
    ("cords", "capstan"): Row(
        "",
        _driven_cords,
        lambda it: SearchRange(it.capstan, 0.1, 0, 1),
        model_edits.cord_capstan,
        _cannot_rub,
        reserve=lambda most: 1e-3,
    ),
    ("cords", "slack"): Row(
        "m",
        _driven_cords,
        lambda it: SearchRange(it.drive.slack, it.stroke / 8, -min(it.stroke / 4, 0.1), min(it.stroke, 1)),
        model_edits.cord_slack,
    ),
    ("cords", "axial_stiffness"): Row(
        "N/m",
        _driven_cords,
        lambda it: SearchRange(it.drive.stiffness, 4 * it.drive.stiffness, 0, math.inf),
        model_edits.cord_stiffness,
        _is_rod,
        log_scale=True,
    ),
    ("cords", "linear_arms"): Row(
        "m", _all_names, _linear_arm, model_edits.cord_arm, affects_statics=True, changes_lengths=True
    ),
    ("drives", "delay"): Row(
        "s",
        _all_names,
        lambda it: SearchRange(it.drive.delay, 0.04, 0, MAX_DELAY),
        model_edits.drive_delay,
        reserve=lambda most: most,
    ),
    ("servos", "radius"): Row(
        "m",
        _all_names,
        lambda it: SearchRange(it.horn.radius, it.horn.radius / 6, it.horn.radius / 2, 2 * it.horn.radius),
        model_edits.horn_radius,
        changes_lengths=True,
    ),
    ("servos", "zero_deg"): Row(
        "°", _all_names, lambda it: SearchRange(math.degrees(it.horn.zero), 10, -90, 90), model_edits.horn_zero
    ),
    ("servos", "gain"): Row("", _all_names, lambda it: SearchRange(it.horn.gain, 0.1, 0.5, 2), model_edits.horn_gain),
    ("servos", "seconds_per_60_deg"): _motor_row(
        "s", lambda servo: math.radians(60) / servo.no_load_speed, 0.5, 0.005, 100
    ),
    ("servos", "spin_up_time"): _motor_row("s", lambda servo: servo.spin_up_time, 2, 0.001, 2),
    ("servos", "droop_deg"): _motor_row("°", lambda servo: math.degrees(servo.droop), 3, 0.1, 360),
    ("servos", "damping_ratio"): Row(
        "",
        _all_names,
        lambda it: SearchRange(it.horn.servo.damping_ratio, 0.5, 0, 2),
        model_edits.servo_motor,
        only_in_fits=True,
    ),
    ("servos", "friction"): Row(
        "N·m",
        _all_names,
        lambda it: SearchRange(it.horn.servo.friction, it.horn.servo.stall_torque / 30, 0, it.horn.servo.stall_torque),
        model_edits.servo_motor,
        only_in_fits=True,
    ),
    ("objects", "mass"): Row("kg", _all_names, write=model_edits.object_mass),
    ("contacts", "friction"): Row("", _all_names, write=model_edits.contact_friction),
}

RECOMPILED = Row("", _all_names, affects_statics=True)
"""The row of every value that is not in the table."""


def row_of(path: ParameterPath) -> Row:
    return TABLE.get((path.section, path.key), RECOMPILED)
