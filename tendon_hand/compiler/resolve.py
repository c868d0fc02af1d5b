"""Resolving a spec against a CAD model, into a plan with winches and spatial cords."""

import math
from collections.abc import Mapping
from dataclasses import replace

import mujoco
import numpy as np

from tendon_hand.compiler.arm import arm_joint_names
from tendon_hand.compiler.assemble import add_pulley, add_site
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.cad_model import CadModel
from tendon_hand.compiler.collision import plan_exclusions, plan_shapes
from tendon_hand.compiler.motors import DAMPING_TIME
from tendon_hand.compiler.plan import (
    NEVER,
    DriveParams,
    FingerPlan,
    JointPlan,
    MotorPlan,
    Plan,
    antagonist_winch,
    open_positions,
)
from tendon_hand.compiler.routing import RouteBuilder, check_bends, rubbing_at_bends
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.joint_units import check_units, position_in
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import CordEntry, JointEntry
from tendon_hand.tendons.description import Drive, TendonDescription
from tendon_hand.tendons.mjspec import add_tendon

_MIN_STROKE = 1e-5  # m; below it, a cord says nothing about which way a knuckle closes
_MIN_SPAN = 1e-3  # rad or m; a knuckle that is closed nearer than this to open does not curl


def compile_plan(spec: HandSpec, export: CadExport) -> Plan:
    cad = CadModel(export)
    _check_knuckles(spec, cad)
    routing = RouteBuilder(spec, cad)
    shapes = plan_shapes(spec, cad)
    exclusions = plan_exclusions(spec, cad)
    cord_lengths = _CordLengths(cad, routing)
    joints = _plan_joints(spec, cad, cord_lengths)
    open_lengths = cord_lengths.lengths(open_positions(joints.values()))
    tendons = _plan_tendons(spec, routing, open_lengths)
    params = _drive_params(spec, tendons)
    return Plan(
        spec=spec,
        timestep=spec.timestep,
        friction=spec.friction,
        fingers=_plan_fingers(spec, joints, routing),
        joints=tuple(joints.values()),
        sites=tuple(routing.added),
        shapes=shapes,
        exclusions=exclusions,
        tendons=tendons,
        drives={name: each for name, each in params if each.cord != each.antagonist},
        antagonists={name: each for name, each in params if each.cord == each.antagonist},
        first_frictions={name: getattr(route[0], "friction", 0.0) for name, route in routing.routes.items()},
        stiffening={cord.name: cord.value.stiffening for cord in spec.cords if cord.value.stiffening},
        objects=tuple(spec.objects),
        pulleys=tuple(routing.pulleys.values()),
        fixed_roots=export.fixed_roots,
    )


class _CordLengths:
    """Measures the cords at any pose."""

    def __init__(self, cad: CadModel, routing: RouteBuilder) -> None:
        for site in routing.added:
            add_site(cad.spec, site)
        for pulley in routing.pulleys.values():
            add_pulley(cad.spec, pulley)
        for name, route in routing.routes.items():
            add_tendon(cad.spec, TendonDescription(name, rubbing_at_bends(route, False)))
        self._names = list(routing.routes)
        self._model = cad.compile()
        self._data = mujoco.MjData(self._model)

    def lengths(self, positions: Mapping[str, float]) -> dict[str, float]:
        self._data.qpos[:] = self._model.qpos0
        for name, position in positions.items():
            self._data.joint(name).qpos = position
        mujoco.mj_fwdKinematics(self._model, self._data)
        return dict(zip(self._names, self._data.ten_length.tolist(), strict=True))


def _check_knuckles(spec: HandSpec, cad: CadModel) -> None:
    for finger in spec.fingers:
        for index, name in enumerate(finger.value.knuckles):
            place = finger.at("knuckles") / index
            cad.check_joint(name, place)
            if not (cad.joints[name].limited[0] or spec.joints.settings_among([name])[name].value.two_way):
                cure = f"Set them on its mate, or give joints.{name} `two_way: true`."
                raise place.error(f"{name} has no limits, so open and closed mean nothing. {cure}")


def _plan_joints(spec: HandSpec, cad: CadModel, cord_lengths: _CordLengths) -> dict[str, JointPlan]:
    """Knuckles in the spec's order, then the other joints by name: the export's order means nothing."""
    settings = spec.joints.with_defaults([*cad.joints, *arm_joint_names(spec)])
    closers = {
        knuckle: [str(drive.value.cord) for drive in spec.drives if finger.name in drive.value.fingers]
        for finger in spec.fingers
        for knuckle in finger.value.knuckles
    }
    slides = {name: bool(joint.type[0] == mujoco.mjtJoint.mjJNT_SLIDE.value) for name, joint in cad.joints.items()}
    check_units(spec.files, spec.knuckles, slides)
    joints = {}
    for name in [*closers, *sorted(cad.joints.keys() - closers.keys())]:
        entry = settings[name].value
        (low, high) = cad.joints[name].range.tolist()
        if entry.two_way:
            sign, zero = 1.0, 0.0
        elif name in closers:
            sign = _closing_sign(name, (low, high), closers[name], cord_lengths) or float(np.sign(low + high)) or 1.0
            zero = low if sign > 0 else high
        else:
            # A joint that can only go backwards has a flipped axis, which users should not see.
            zero = float(cad.joints[name].qpos0[0])
            sign = -1.0 if low < high <= zero and not (entry.hold or entry.stiffness or entry.motor) else 1.0
        joint = _plan_joint(settings[name], sign, zero, (low, high), is_knuckle=name in closers, is_slider=slides[name])
        if entry.closed_deg is not None and (name not in closers or slides[name]):
            raise settings[name].at("closed_deg").error(f"{name} is no hinged knuckle. Set its limits in the CAD.")
        if entry.two_way:
            joint = _with_open_angle(joint, settings[name], float(cad.joints[name].qpos0[0]))
        elif given := next(
            (key for key in ("open_deg", "open_at", "closed_at") if getattr(entry, key) is not None), None
        ):
            raise settings[name].at(given).error(f"{name} bends one way, so it is open at 0. Give it `two_way: true`.")
        joints[name] = _with_span(joint, settings[name], closers[name], cord_lengths) if name in closers else joint
    return joints


def _with_open_angle(joint: JointPlan, setting: MergedEntry[JointEntry], drawn: float) -> JointPlan:
    """A two-way joint with its open angle, from which its spring's preload counts."""
    held = position_in(setting, "hold_deg", joint.is_slider, drawn)
    home = position_in(setting, "open_deg", joint.is_slider, held)
    if joint.travel:
        home = min(max(home, joint.lower), joint.limits[1])
    own_share = setting.value.stiffness / joint.stiffness if joint.stiffness else 1.0
    preload = own_share * position_in(setting, "preload_deg", joint.is_slider) - home
    return replace(joint, two_way=True, home=home, preload=preload)


def _with_span(
    knuckle: JointPlan, setting: MergedEntry[JointEntry], cords: list[str], cord_lengths: _CordLengths
) -> JointPlan:
    """A knuckle with its span from open to closed."""
    closed = None if setting.value.closed_deg is None else math.radians(setting.value.closed_deg)
    if not knuckle.two_way:
        if closed is None:
            return replace(knuckle, span=knuckle.travel)
        if closed < math.radians(1):
            raise setting.at("closed_deg").error(f"should be at least 1, since {knuckle.name} is open at 0.")
        return replace(knuckle, travel=closed, span=closed, has_own_stop=True)
    low, high = knuckle.sweep
    closed = setting.value.closed_at if knuckle.is_slider else closed
    if closed is None:
        sign = _closing_sign(knuckle.name, (low, high), cords, cord_lengths)
        closed = high if sign > 0 else low if sign < 0 else knuckle.home
    elif knuckle.travel:
        closed = min(max(closed, low), high)
    return replace(knuckle, span=closed - knuckle.home if abs(closed - knuckle.home) > _MIN_SPAN else 0.0)


def _plan_joint(
    setting: MergedEntry[JointEntry],
    sign: float,
    zero: float,
    stops: tuple[float, float],
    *,
    is_knuckle: bool,
    is_slider: bool,
) -> JointPlan:
    entry = setting.value
    low, high = stops
    lower = min(sign * (low - zero), sign * (high - zero)) + 0.0
    hold = entry.hold
    damping = entry.damping + hold * DAMPING_TIME
    motor = None
    if entry.motor:
        if entry.motor.stiffness is None:
            raise setting.at("motor").error("a motor needs a stiffness, as in `motor: {stiffness: 20}`.")
        motor = MotorPlan(f"motor_{setting.name}", entry.motor.stiffness, entry.motor.max_torque or math.inf)
        hold = 0.0  # the motor holds it
        damping = entry.damping + (
            motor.stiffness * DAMPING_TIME if entry.motor.damping is None else entry.motor.damping
        )
    # A servo that holds an angle is a second spring, and two springs are one.
    stiffness = entry.stiffness + hold
    held_share = hold / stiffness if hold else 0.0
    held_at = position_in(setting, "hold_deg", is_slider)
    preload = (1 - held_share) * position_in(setting, "preload_deg", is_slider) - held_share * held_at
    home = 0.0 if is_knuckle else held_at if motor else -preload if hold else 0.0
    if (motor or hold) and low < high:
        home = min(max(home, lower), lower + high - low)
    return JointPlan(
        name=setting.name,
        sign=sign,
        zero=zero,
        travel=high - low,
        frictionloss=entry.frictionloss,
        armature=entry.armature,
        damping=damping,
        stiffness=stiffness,
        preload=preload,
        lower=lower,
        is_slider=is_slider,
        is_held=bool(hold),
        home=home + 0.0,
        motor=motor,
    )


def _closing_sign(joint: str, limits: tuple[float, float], cords: list[str], cord_lengths: _CordLengths) -> float:
    """A knuckle closes towards the stop at which its closing cords are shorter. It is 0 if they do not say."""
    at_low, at_high = (cord_lengths.lengths({joint: limit}) for limit in limits)
    stroke = sum(at_low[cord] - at_high[cord] for cord in cords)
    return float(np.sign(stroke)) if abs(stroke) > _MIN_STROKE else 0.0


def _plan_fingers(spec: HandSpec, joints: Mapping[str, JointPlan], routing: RouteBuilder) -> tuple[FingerPlan, ...]:
    for finger in spec.fingers:
        if not any(joints[name].span for name in finger.value.knuckles):
            cure = "Give one a `closed_deg` that differs from its `open_deg`."
            raise finger.at("knuckles").error(f"no knuckle of {finger.name} curls, so it has no closure. {cure}")
    return tuple(
        FingerPlan(
            finger.name,
            tuple(joints[name] for name in finger.value.knuckles),
            routing.tips[finger.name],
            {
                drive.name: drive.value.flex_tension or drive.value.max_tension
                for drive in spec.drives
                if finger.name in drive.value.fingers
            },
        )
        for finger in spec.fingers
    )


def _plan_tendons(
    spec: HandSpec, routing: RouteBuilder, open_lengths: Mapping[str, float]
) -> tuple[TendonDescription, ...]:
    drives = {drive.value.cord: (drive.name, drive.value.max_tension) for drive in spec.drives}
    drives |= {each.value.antagonist: (antagonist_winch(each.name), each.value.max_tension) for each in spec.drives}
    tendons = []
    for cord in spec.cords:
        entry = cord.value
        drive = drives.get(cord.name)
        if entry.has_route and open_lengths[cord.name] < _MIN_STROKE:
            raise cord.at("route").error(f"{cord.name} has no length: its sites coincide. Move one.")
        if entry.stiffening and entry.pushes:
            raise cord.at("stiffening").error(f"{cord.name} also pushes, and then this would pull. Leave out one.")
        if entry.axial_rigidity and not entry.has_route:
            raise cord.at("axial_rigidity").error(f"{cord.name} has no route, so no length. Give axial_stiffness.")
        stiffness = entry.axial_stiffness
        if entry.axial_rigidity and "axial_stiffness" not in cord.places:
            stiffness = entry.axial_rigidity / open_lengths[cord.name]
        route = rubbing_at_bends(routing.routes[cord.name], bool(drive or entry.stiffness))
        check_bends(cord, route)
        tendons.append(
            TendonDescription(
                name=cord.name,
                route=route,
                stiffness=entry.stiffness,
                rest=_slack_lengths(entry, open_lengths[cord.name]),
                damping=entry.damping,
                friction=entry.frictionloss,
                min_length=entry.min_length,
                max_length=entry.max_length,
                width=entry.width,
                color=entry.color,
                drive=Drive(*drive, stiffness) if drive else None,
            )
        )
    return tuple(tendons)


def _drive_params(spec: HandSpec, tendons: tuple[TendonDescription, ...]) -> list[tuple[str, DriveParams]]:
    """For each driven cord: the name of its drive, and the parameters of both."""
    slacks = {cord.name: cord.value.slack or 0.0 for cord in spec.cords}
    drives = {cord: drive for drive in spec.drives for cord in (drive.value.cord, drive.value.antagonist)}
    params = []
    for cord in tendons:
        if winch := cord.drive:
            entry = drives[cord.name].value
            own = DriveParams(
                cord=cord.name,
                max_tension=entry.max_tension,
                flex_tension=entry.flex_tension or entry.max_tension,
                stiffness=winch.axial_stiffness,
                slack=slacks[cord.name],
                delay=entry.delay,
                antagonist=entry.antagonist,
                pretension=entry.pretension,
            )
            params.append((drives[cord.name].name, own))
    return params


def _slack_lengths(entry: CordEntry, open_length: float) -> tuple[float, float]:
    rest = round(open_length, 6) if entry.rest_length is None else entry.rest_length
    if entry.pushes:
        return rest, rest
    # A length made of moment arms counts from the CAD's zero pose, and can be negative.
    return 0.0 if entry.has_route else -NEVER, rest
