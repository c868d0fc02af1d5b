"""The arm that a spec's `mount` names: reading it, and planning its joints and motors."""

import math
import re
from dataclasses import replace
from pathlib import Path

import mujoco
import numpy as np

from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.motors import DAMPING_TIME
from tendon_hand.compiler.plan import JointPlan, MotorPlan, Mount, Plan
from tendon_hand.errors import InputError, unknown
from tendon_hand.files import read_text
from tendon_hand.mjcf.xml_limits import MAX_BYTES
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.joint_units import check_units, position_in
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import JointEntry
from tendon_hand.world.engine_errors import engine_errors_in
from tendon_hand.world.model_file import read_spec

HAND_BASE = "hand_base"  # the body that the hand's own world becomes
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_ONE_AXIS = (mujoco.mjtJoint.mjJNT_HINGE.value, mujoco.mjtJoint.mjJNT_SLIDE.value)
_NAMED = ("joints", "bodies", "sites", "geoms", "cameras", "lights", "sensors", "tendons", "actuators", "equalities")


def load_arm(path: Path, prefix: str) -> mujoco.MjSpec:
    """The arm's model, with `prefix` before its names, and its assets named apart from any hand's."""
    if "<xacro:" in _COMMENT.sub("", read_text(path, MAX_BYTES)):  # the engine skips those
        raise InputError(f"{path}: has xacro macros. Expand them first: xacro {path.name} -o expanded.urdf")
    arm = read_spec(path)
    arm.compiler.fusestatic = False  # a URDF's flange is a fixed link
    for key in arm.keys[1:]:
        arm.delete(key)
    _rename_assets(arm)
    if not prefix:
        return arm
    holder = mujoco.MjSpec()
    holder.option = arm.option
    holder.attach(arm, prefix=prefix, frame=holder.worldbody.add_frame())
    return holder


def arm_joint_names(spec: HandSpec) -> list[str]:
    return _one_axis_joints(_load(spec)) if spec.mount else []


def plan_mount(plan: Plan, spec: HandSpec, export: CadExport) -> Plan:
    """The plan with the arm's joints after the hand's."""
    setting = spec.mount
    assert setting
    entry = setting.value
    arm = _load(spec)
    with engine_errors_in(spec.mount_model):
        model = arm.compile()
    bodies = [body.name.removeprefix(entry.prefix) for body in arm.bodies[1:] if body.name] + ["world"]
    if entry.body not in bodies:
        raise setting.at("body").error(unknown(f"body of {spec.mount_model.name}", str(entry.body), bodies))
    if not np.linalg.norm(entry.orientation):
        raise setting.at("orientation").error("is all zeros. For no rotation, write [1, 0, 0, 0].")
    _check_names(arm, plan, export, setting)
    names = _one_axis_joints(arm)
    settings = spec.joints.settings_among(names, ignored="*")  # which was written for the hand
    servos = {joint: at for at in range(model.nactuator) if (joint := _joint_of(model, at)) in names}
    joints = tuple(_plan_joint(model, name, servos.get(name), settings[name]) for name in names)
    check_units(spec.files, spec.knuckles, {joint.name: joint.is_slider for joint in (*plan.joints, *joints)})
    tied = {model.joint(at).name for at in _tied_joints(model)}
    limp = [joint.name for joint in joints if not (joint.motor or joint.stiffness or joint.name in tied)]
    cure = "Give each `joints.NAME.motor: {stiffness: ...}`."
    notes = (f"Nothing holds these joints of the arm: {', '.join(limp)}. {cure}",) * bool(limp)
    mount = Mount(
        model=spec.mount_model,
        prefix=entry.prefix,
        body="world" if entry.body == "world" else entry.prefix + str(entry.body),
        position=entry.position,
        orientation=entry.orientation,
        joints=tuple(names),
        replaced_actuators=tuple(joint.name for joint in joints if joint.motor),
    )
    return replace(plan, joints=plan.joints + joints, mount=mount, omissions=plan.omissions + notes)


def _one_axis_joints(arm: mujoco.MjSpec) -> list[str]:
    return [joint.name for joint in arm.joints if joint.name and joint.type.value in _ONE_AXIS]


def _load(spec: HandSpec) -> mujoco.MjSpec:
    assert spec.mount
    try:
        return load_arm(spec.mount_model, spec.mount.value.prefix)
    except InputError as error:
        raise spec.mount.at("model").error(str(error)) from None


def _rename_assets(arm: mujoco.MjSpec) -> None:
    def renamed(name: str) -> str:
        return name and f"arm:{name}"

    for asset in [*arm.meshes, *arm.hfields, *arm.textures]:
        asset.name = renamed(asset.name or Path(asset.file).stem)
    for material in arm.materials:
        material.name = renamed(material.name)
        material.textures = [renamed(name) for name in material.textures]
    for geom in arm.geoms:
        geom.meshname = renamed(geom.meshname)
        geom.hfieldname = renamed(geom.hfieldname)
    for element in [*arm.geoms, *arm.sites, *arm.tendons, *arm.meshes]:
        element.material = renamed(element.material)


def _check_names(arm: mujoco.MjSpec, plan: Plan, export: CadExport, setting: MergedEntry) -> None:
    scene = export.scene()
    planned = {
        # Commands go by joint, finger and drive, so a joint may have none of their names.
        "joints": [*(joint.name for joint in plan.joints), *(finger.name for finger in plan.fingers), *plan.drives],
        "bodies": [HAND_BASE, *(each.name for each in plan.objects)],
        "geoms": [each.name for each in plan.objects],
        "sites": [site.name for site in plan.sites],
        "tendons": [tendon.name for tendon in plan.tendons],
        "actuators": list(plan.drives),
    }
    for kind in _NAMED:
        taken = {each.name for each in getattr(scene, kind)}.union(planned.get(kind, ())) - {"", "world"}
        for name in sorted(taken & {each.name for each in getattr(arm, kind)}):
            raise setting.at("prefix").error(
                f"the arm and the hand or its scene both have {name!r} among their {kind}. Put a prefix before the "
                "arm's names, as in `prefix: arm_`."
            )


def _joint_of(model: mujoco.MjModel, actuator: int) -> str | None:
    is_on_joint = model.actuator_trntype[actuator] == mujoco.mjtTrn.mjTRN_JOINT.value
    return model.joint(model.actuator_trnid[actuator, 0]).name if is_on_joint else None


def _tied_joints(model: mujoco.MjModel) -> list[int]:
    """The joints that follow another joint, or that a tendon moves."""
    followers = model.eq_obj1id[model.eq_type == mujoco.mjtEq.mjEQ_JOINT.value]
    return [*followers.tolist(), *model.wrap_objid[model.wrap_type == mujoco.mjtWrap.mjWRAP_JOINT.value].tolist()]


def _plan_joint(model: mujoco.MjModel, name: str, actuator: int | None, setting: MergedEntry[JointEntry]) -> JointPlan:
    """The arm's own physics and motor, but for the keys that the spec gives. Its angle is the model's `qpos`."""
    joint = model.joint(name)
    entry = setting.value
    given = entry.model_dump(include=set(setting.places))
    low, high = joint.range.tolist() if joint.limited[0] else (0.0, 0.0)
    start = model.key_qpos[0, joint.qposadr[0]] if model.nkey else joint.qpos0[0]
    is_slider = bool(joint.type[0] == mujoco.mjtJoint.mjJNT_SLIDE.value)
    home = position_in(setting, "hold_deg", is_slider, float(start))
    motor = None if actuator is None else _own_motor(model, name, actuator)
    damping = given.get("damping", float(joint.damping[0]))
    wanted = entry.motor.model_dump(exclude_none=True) if entry.motor else {}
    if entry.hold:
        wanted = {"stiffness": entry.hold} | wanted
    if wanted and not (motor and motor.stiffness):
        if "stiffness" not in wanted:
            raise setting.at("motor").error(f"the arm gives {name} no position servo, so its motor needs a stiffness.")
        damping += wanted.pop("damping", DAMPING_TIME * wanted["stiffness"])
    if wanted:
        motor = replace(motor or MotorPlan(f"motor_{name}", 0.0, math.inf), **wanted)
    return JointPlan(
        name=name,
        sign=1.0,
        zero=0.0,
        travel=high - low,
        frictionloss=given.get("frictionloss", float(joint.frictionloss[0])),
        armature=given.get("armature", float(joint.armature[0])),
        damping=damping,
        stiffness=given.get("stiffness", float(joint.stiffness[0])),
        preload=position_in(setting, "preload_deg", is_slider, -float(joint.qpos_spring[0])),
        is_slider=is_slider,
        lower=low,
        home=min(max(home, low), high) if low < high else home,
        motor=motor if motor and motor.stiffness else None,
    )


def _own_motor(model: mujoco.MjModel, joint: str, at: int) -> MotorPlan:
    """An actuator as its joint feels it. One that is no position servo has no stiffness, and only its limit."""
    gear = abs(float(model.actuator_gear[at, 0]))
    is_affine = model.actuator_biastype[at] == mujoco.mjtBias.mjBIAS_AFFINE.value
    _, position, velocity = model.actuator_biasprm[at, :3].tolist() if is_affine else (0.0, 0.0, 0.0)
    most = math.inf
    if model.actuator_forcelimited[at]:
        most = float(np.abs(model.actuator_forcerange[at]).max())
    elif not position and model.actuator_ctrllimited[control := model.actuator_ctrladr[at]]:
        most = float(np.abs(model.actuator_ctrlrange[control] * model.actuator_gainprm[at, 0]).max())
    damping = max(-velocity, 0.0) * gear**2 if position else 0.0
    return MotorPlan(f"motor_{joint}", max(-position, 0.0) * gear**2, most * gear, damping)
