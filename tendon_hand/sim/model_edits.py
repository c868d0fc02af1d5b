"""Writing a spec value straight into a compiled hand, which is far quicker than compiling it again.

Each public function takes the hand's binding, the value's path, and the value in the spec's unit. What is written
lasts until the next structural edit of the hand's world.
"""

import math
from dataclasses import replace
from functools import lru_cache
from typing import cast

import mujoco
import numpy as np

from tendon_hand.compiler.bounding_boxes import rotation
from tendon_hand.compiler.cad_export import OURS
from tendon_hand.compiler.delay import engine_delay
from tendon_hand.sim.binding import Binding
from tendon_hand.sim.drives import Drive, ServoDrive, WinchDrive
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.paths import ParameterPath
from tendon_hand.tendons.description import Point, Route
from tendon_hand.tendons.readings import Array
from tendon_hand.tendons.servo import ServoMotor, add_servo
from tendon_hand.tendons.solver_params import friction_params

EDITED_FIELDS = (
    "body_mass", "body_inertia", "body_subtreemass", "body_invweight0", "dof_M0", "dof_invweight0", "geom_friction",
    "jnt_stiffness", "qpos_spring", "dof_damping", "dof_armature", "dof_frictionloss", "dof_solref", "dof_solimp",
    "tendon_stiffness", "tendon_damping", "tendon_lengthspring", "wrap_prm", "wrap_capstan", "geom_size", "site_pos",
    "body_pos", "actuator_delay", "dof_M0", "jnt_range", "actuator_gainprm", "actuator_biasprm", "actuator_dynprm",
)  # fmt: skip
"""All of `MjModel` that these functions write."""


def nothing(binding: Binding, path: ParameterPath, value: float) -> None:
    """The edit for a value that changes nothing in the simulation."""


def joint_attribute(binding: Binding, path: ParameterPath, value: float) -> None:
    setattr(binding.compiled.model.joint(binding.prefix + path.name), path.key, value)


def joint_friction(binding: Binding, path: ParameterPath, value: float) -> None:
    model = binding.compiled.model
    joint = model.joint(binding.prefix + path.name)
    joint.frictionloss = value
    model.dof_solref[joint.dofadr], model.dof_solimp[joint.dofadr] = friction_params(model.opt)


def joint_preload(binding: Binding, path: ParameterPath, preload: float) -> None:
    """Set a spring's preload, in degrees, or in metres on a slider."""
    joint = binding.plan.joint(path.name)
    element = binding.compiled.model.joint(binding.prefix + path.name)
    element.qpos_spring = joint.position(joint.home * joint.two_way) - joint.sign * (
        preload if joint.is_slider else math.radians(preload)
    )


def joint_stop(binding: Binding, path: ParameterPath, degrees: float) -> None:
    joint = binding.plan.joint(path.name)
    element = binding.compiled.model.joint(binding.prefix + path.name)
    element.range = sorted([joint.zero, joint.zero + joint.sign * math.radians(degrees)])


def guide_offset(binding: Binding, path: ParameterPath, offset: float) -> None:
    """Along one axis of a guide that the spec has an entry for."""
    model = binding.compiled.model
    spec = binding.plan.spec
    axis = cast(int, path.part)
    compiled = next(guide.value.offset[axis] for guide in spec.guides if guide.name == path.name)
    site = next(site for site in binding.plan.sites if site.name == OURS + path.name)
    direction = guide_axis(spec, model, binding.prefix, path.name, axis)
    model.site(binding.prefix + site.name).pos = site.position + (offset - compiled) * direction


def guide_axis(spec: HandSpec, model: mujoco.MjModel, prefix: str, guide: str, axis: int) -> Array:
    """The direction, in its link's frame, in which one part of a guide's `offset` moves it."""
    origin = next((each.value.at for each in spec.guides if each.name == guide), None) or guide
    site = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_SITE, prefix + origin)
    return (np.eye(3) if site < 0 else rotation(model.site_quat[site]))[:, axis]


def cord_capstan(binding: Binding, path: ParameterPath, value: float) -> None:
    model = binding.compiled.model
    bends = [at for at, step in enumerate(_route(binding, path.name)) if getattr(step, "friction", 0)]
    model.wrap_capstan[model.tendon_adr[binding.indices.cords[path.name]] :][bends] = value


def cord_slack(binding: Binding, path: ParameterPath, slack: float) -> None:
    drive = _drive_of(binding, path.name)
    if isinstance(drive, ServoDrive):
        binding.compiled.model.tendon_lengthspring[binding.indices.cords[path.name], 1] += slack - drive.params.slack
    drive.params = replace(drive.params, slack=slack)


def cord_stiffness(binding: Binding, path: ParameterPath, stiffness: float) -> None:
    drive = _drive_of(binding, path.name)
    if isinstance(drive, ServoDrive):
        model = binding.compiled.model
        at = binding.indices.cords[path.name]
        model.tendon_damping[at] *= stiffness / model.tendon_stiffness[at]
        model.tendon_stiffness[at] = stiffness
    else:
        drive.winch.drive = replace(drive.winch.drive, axial_stiffness=stiffness)
    drive.params = replace(drive.params, stiffness=stiffness)


def cord_arm(binding: Binding, path: ParameterPath, arm: float) -> None:
    joint = binding.plan.joint(str(path.part))
    _set_coefficient(binding, path.name, joint.name, -joint.sign * arm)


def drive_delay(binding: Binding, path: ParameterPath, seconds: float) -> None:
    model = binding.compiled.model
    for actuator in binding.plan.actuators_of(path.name):
        model.actuator_delay[model.actuator(binding.prefix + actuator).id] = engine_delay(seconds, model.opt.timestep)


def horn_zero(binding: Binding, path: ParameterPath, degrees: float) -> None:
    drive = cast(ServoDrive, binding.drives.by_name[path.name])
    drive.horn = replace(drive.horn, zero=math.radians(degrees))


def horn_gain(binding: Binding, path: ParameterPath, gain: float) -> None:
    drive = cast(ServoDrive, binding.drives.by_name[path.name])
    drive.horn = replace(drive.horn, gain=gain)


def servo_motor(binding: Binding, path: ParameterPath, value: float) -> None:
    """A constant of its motor or gears. The engine derives a motor's constants, so the servo is compiled by itself."""
    drive = cast(ServoDrive, binding.drives.by_name[path.name])
    servo = drive.horn.servo
    match path.key:
        case "seconds_per_60_deg":
            servo = replace(servo, no_load_speed=math.radians(60) / value)
        case "droop_deg":
            servo = replace(servo, droop=math.radians(value))
        case _:
            servo = replace(servo, **{path.key: value})  # type: ignore[arg-type]
    drive.horn = replace(drive.horn, servo=servo)
    model = binding.compiled.model
    alone = _servo_alone(servo, binding.plan.timestep)
    for name in servo.actuators:
        for field in ("gainprm", "biasprm", "dynprm"):
            setattr(model.actuator(binding.prefix + name), field, getattr(alone.actuator(name), field))
    for source in map(alone.joint, range(alone.njnt)):
        joint = model.joint(binding.prefix + source.name)
        joint.M0 += source.armature - joint.armature  # all that the engine reads of a lone rotor's inertia
        joint.armature = source.armature
        joint.damping = source.damping
        joint.frictionloss = source.frictionloss


@lru_cache(maxsize=64)
def _servo_alone(servo: ServoMotor, timestep: float) -> mujoco.MjModel:
    spec = mujoco.MjSpec()
    spec.option.timestep = timestep
    spec.worldbody.add_body(mass=1e-9, inertia=[1e-12] * 3, explicitinertial=True, ipos=(0, 0, 0)).add_joint(
        name=servo.joint
    )
    add_servo(spec, servo)
    return spec.compile()


def horn_radius(binding: Binding, path: ParameterPath, radius: float) -> None:
    drive = cast(ServoDrive, binding.drives.by_name[path.name])
    horn = drive.horn
    model = binding.compiled.model
    prefix = binding.prefix
    drum = model.geom(prefix + horn.drum.name)
    knot = model.site(prefix + horn.knot.name)
    drum.size[0] = radius
    knot.pos = drum.pos + (knot.pos - drum.pos) * radius / horn.radius
    route = _route(binding, horn.cord)
    if horn.added and isinstance(route[0], Point):
        # It stands back from the cord's first guide by a multiple of its radius, or it would swallow the guide.
        guide = model.site(prefix + cast(Point, route[2]).site)
        body = model.body(prefix + horn.added.name)
        body.pos = guide.pos + (body.pos - guide.pos) * radius / horn.radius
    for cord, direction in ((horn.cord, 1), (horn.extensor, -1)):
        if cord:
            _set_coefficient(binding, cord, horn.servo.joint, direction * horn.servo.sign * radius)
    drive.horn = replace(horn, radius=radius)


def object_mass(binding: Binding, path: ParameterPath, mass: float) -> None:
    model = binding.compiled.model
    body = model.body(path.name)
    ratio = mass / body.mass[0]
    dofs = model.dof_bodyid == body.id
    for array, at in ((model.body_mass, body.id), (model.body_inertia, body.id), (model.body_subtreemass, body.id)):
        array[at] *= ratio
    model.dof_M0[dofs] *= ratio
    model.dof_invweight0[dofs] /= ratio
    model.body_invweight0[body.id] /= ratio


def contact_friction(binding: Binding, path: ParameterPath, friction: float) -> None:
    binding.compiled.model.geom_friction[list(binding.indices.shapes), 0] = friction


def retie_cords(binding: Binding) -> None:
    """Keep each cord as taut in the open hand as it was before its arms or its horn changed."""
    model = binding.compiled.model
    indices = binding.indices
    data = mujoco.MjData(model)
    data.qpos[:] = indices.open_pose
    mujoco.mj_fwdKinematics(model, data)
    added = data.ten_length - indices.open_lengths
    indices.open_lengths[:] = data.ten_length.tolist()
    rests = model.tendon_lengthspring
    rests[:, 0] += added * (rests[:, 0] == rests[:, 1])
    rests[:, 1] += added
    for drive in binding.drives.by_name.values():
        if isinstance(drive, WinchDrive):
            drive.open_length = indices.open_lengths[indices.cords[drive.params.cord]]


def _route(binding: Binding, cord: str) -> Route:
    return next(tendon.route for tendon in binding.plan.tendons if tendon.name == cord)


def _drive_of(binding: Binding, cord: str) -> Drive:
    return next(drive for drive in binding.drives.by_name.values() if drive.params.cord == cord)


def _set_coefficient(binding: Binding, cord: str, joint: str, coefficient: float) -> None:
    """Set a fixed tendon's coefficient on a joint. A spatial tendon has none."""
    model = binding.compiled.model
    at = binding.indices.cords[cord]
    joint_id = model.joint(binding.prefix + joint).id
    for wrap in range(model.tendon_adr[at], model.tendon_adr[at] + model.tendon_num[at]):
        if model.wrap_type[wrap] == mujoco.mjtWrap.mjWRAP_JOINT.value and model.wrap_objid[wrap] == joint_id:
            model.wrap_prm[wrap] = coefficient
