"""Putting a plan into an MjSpec. The built files and the loaded hand both come from here."""

import math

import mujoco

from tendon_hand.compiler.delay import add_delay
from tendon_hand.compiler.motors import add_motor
from tendon_hand.compiler.plan import HornPlan, JointPlan, Plan, ShapePlan, Site
from tendon_hand.tendons.description import TendonDescription
from tendon_hand.tendons.mjspec import add_tendon
from tendon_hand.tendons.rod import add_rod
from tendon_hand.tendons.servo import add_servo
from tendon_hand.tendons.solver_params import friction_params

_VISIBLE_GROUP = 2
_HIDDEN_GROUP = 3
# With the engine's default softness, a knuckle rests 5 degrees past its stop at 50 N.
_STOP_IMPEDANCE = (0.999, 0.999, 0.001, 0.5, 2)
# With the default contacts, a grasped object creeps out of the hand.
_CONTACT_IMPEDANCE = (0.95, 0.99, 0.001, 0.5, 2)
_CONTACT_TIME = 0.004
_FRICTION_IMPEDANCE_RATIO = 1000  # creep falls in proportion; at 100, a held ball can be lost in two minutes


def assemble(spec: mujoco.MjSpec, plan: Plan) -> None:
    """Add the plan to a spec that holds the bare export."""
    set_options(spec, plan)
    for horn in plan.horns:
        _add_horn(spec, horn)
    for joint in plan.joints:
        set_joint(spec, joint, plan.timestep)
    for site in plan.sites:
        add_site(spec, site)
    for pulley in plan.pulleys:
        add_pulley(spec, pulley)
    for shape in plan.shapes:
        _add_shape(spec, shape, plan)
    for first, second in plan.exclusions:
        spec.add_exclude(bodyname1=first, bodyname2=second)
    for rod in plan.rods:
        add_rod(spec, rod)
    for tendon in plan.tendons:
        add_tendon(spec, tendon)
    for cord, stiffening in plan.stiffening.items():
        spec.tendon(cord).stiffness[1] = stiffening
    _couple_unwound_routes(spec, plan)
    for horn in plan.horns:
        add_servo(spec, horn.servo)
    for joint in plan.motor_joints.values():
        add_motor(spec, joint)
    for drive, params in plan.drives.items():
        for actuator in plan.actuators_of(drive) if params.delay else ():
            add_delay(spec, actuator, params.delay)


def set_options(spec: mujoco.MjSpec, plan: Plan) -> None:
    spec.option.timestep = plan.timestep
    # Under `discrete`, force bounds leak and a knuckle passes its stop by a degree more.
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    if plan.rods:  # which no other can integrate
        spec.option.integrator = mujoco.mjtIntegrator.mjINT_DISCRETE
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_ISLAND.value  # finding them costs more than it saves
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = _FRICTION_IMPEDANCE_RATIO


def add_site(spec: mujoco.MjSpec, site: Site) -> None:
    spec.body(site.body).add_site(name=site.name, pos=site.position, group=_HIDDEN_GROUP)


def add_pulley(spec: mujoco.MjSpec, pulley: ShapePlan) -> None:
    _add_geom(spec, pulley, group=_VISIBLE_GROUP, contype=0, conaffinity=0)


def _add_horn(spec: mujoco.MjSpec, horn: HornPlan) -> None:
    if added := horn.added:
        inertial = {"mass": 1e-6, "inertia": [1e-10] * 3, "ipos": (0, 0, 0), "explicitinertial": True}
        body = spec.body(added.body).add_body(name=added.name, pos=added.position, quat=added.orientation, **inertial)
        body.add_joint(name=horn.servo.joint, type=mujoco.mjtJoint.mjJNT_HINGE, axis=(0, 0, 1), pos=(0, 0, 0), ref=0)
    hinge = spec.joint(horn.servo.joint)
    servo = horn.servo
    hinge.limited = True
    hinge.range = sorted([servo.zero, servo.zero + servo.sign * servo.travel])
    _add_geom(spec, horn.drum, group=_VISIBLE_GROUP if added else _HIDDEN_GROUP, contype=0, conaffinity=0)
    add_site(spec, horn.knot)


def _couple_unwound_routes(spec: mujoco.MjSpec, plan: Plan) -> None:
    """A wound cord's length includes its horn's turns, so its couplings go on an unseen copy that has no horn."""
    couplings = [each for each in spec.equalities if each.type == mujoco.mjtEq.mjEQ_TENDON]
    for cord, route in plan.unwound_routes.items():
        ends = [(each, end) for each in couplings for end in ("name1", "name2") if getattr(each, end) == cord]
        if ends:
            add_tendon(spec, TendonDescription(f"{cord}:unwound", route, color=(0, 0, 0, 0)))
        for coupling, end in ends:
            setattr(coupling, end, f"{cord}:unwound")


def set_joint(spec: mujoco.MjSpec, joint: JointPlan, timestep: float) -> None:
    element = spec.joint(joint.name)
    element.frictionloss = joint.frictionloss
    if joint.frictionloss:
        element.solref_friction, element.solimp_friction = friction_params(spec.option)
    element.armature = joint.armature
    element.damping = (joint.damping, 0, 0)
    element.stiffness = (joint.stiffness, 0, 0)
    rest = joint.zero - joint.sign * joint.preload
    in_degrees = element.compiler.degree and element.type == mujoco.mjtJoint.mjJNT_HINGE  # as an arm's file may be
    element.springref = math.degrees(rest) if in_degrees else rest
    if joint.has_own_stop:
        element.range = sorted([joint.zero, joint.zero + joint.sign * joint.travel])
    element.solref_limit = (2 * timestep, 1)
    element.solimp_limit = _STOP_IMPEDANCE


def _add_geom(spec: mujoco.MjSpec, shape: ShapePlan, **properties: object) -> None:
    spec.body(shape.body).add_geom(
        name=shape.name,
        type=getattr(mujoco.mjtGeom, f"mjGEOM_{shape.kind.upper()}"),
        meshname=shape.mesh,
        size=shape.size,
        pos=shape.position,
        quat=shape.orientation,
        mass=0,
        fromto=(math.nan, 0, 0, 0, 0, 0),  # none, whatever the model's defaults say
        **properties,
    )


def _add_shape(spec: mujoco.MjSpec, shape: ShapePlan, plan: Plan) -> None:
    _add_geom(
        spec,
        shape,
        group=_HIDDEN_GROUP,
        contype=1,
        conaffinity=1,
        # The hand's friction and stiffness hold against whatever it touches.
        priority=1,
        margin=0,  # or it would take the model's default, and stop short of what it touches
        gap=0,
        friction=(plan.friction, 0.005, 0.0001),
        solref=(max(_CONTACT_TIME, 2 * plan.timestep), 1),
        solimp=_CONTACT_IMPEDANCE,
    )
