"""Putting a drive's cord on a servo's horn."""

import math
from dataclasses import replace
from typing import Any

import mujoco
import numpy as np

from tendon_hand.compiler.cad_export import OURS
from tendon_hand.compiler.collision import rounded
from tendon_hand.compiler.kinematics import Kinematics, unit
from tendon_hand.compiler.plan import HornPlan, JointPlan, Plan, ShapePlan, Site
from tendon_hand.errors import unknown
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import ServoEntry
from tendon_hand.spec.servo_presets import SERVO_PRESETS
from tendon_hand.tendons.cord_path import strands
from tendon_hand.tendons.description import Point, TendonDescription
from tendon_hand.tendons.servo import ServoMotor, compensated_share

_DRUM_HALF_WIDTH = 0.001
_USABLE_TRAVEL = 0.8  # of a servo's, for a horn whose radius nothing gives
_MIN_PAYOUT = 1e-4  # m


def plan_horn(
    setting: MergedEntry[ServoEntry], cord: TendonDescription, finger: str | None, plan: Plan, kinematics: Kinematics
) -> tuple[HornPlan, JointPlan]:
    """`finger` is the one that this drive alone closes. The CAD's usual names for it are the defaults."""
    entry = setting.value
    model = kinematics.model
    sheet = data_sheet(setting)
    knuckles = plan.knuckle_names
    hinges = {each.name: each for each in plan.joints if not (each.name in knuckles or each.motor or each.two_way)}
    antagonist = plan.drives[setting.name].antagonist
    if antagonist and entry.extensor:
        raise setting.at("extensor").error(f"{antagonist} is wound the other way on this horn already. Leave this out.")

    def chosen(key: str, usual: str, known: list[str] | dict[str, JointPlan], kind: str) -> str | None:
        if (name := getattr(entry, key)) is None:
            return usual if finger and usual in known else None
        if name not in known:
            raise setting.at(key).error(unknown(kind, name, known))
        return name

    name = chosen("horn", f"servo_{finger}", hinges, "free hinge")
    passive = [each.name for each in plan.tendons if not each.drive]
    extensor = antagonist or chosen("extensor", f"tendon_ext_{finger}", passive, "passive cord")
    horn_body = model.joint(name).bodyid[0] if name else -1
    sites = [model.site(at).name for at in np.flatnonzero(model.site_bodyid == horn_body)]
    starts = {cord.name: chosen("flexor_site", f"horn_flex_{finger}", sites, "site on the horn")}
    if extensor:
        starts[extensor] = chosen("extensor_site", f"horn_ext_{finger}", sites, "site on the horn")

    travel = math.radians(sheet["travel_deg"])
    payout = _payout(setting, cord, plan, kinematics)
    radius = entry.radius or _radius(name, starts[cord.name], cord, travel, payout, kinematics)
    if antagonist and entry.payout is None:  # what travel it has to spare is shared between its two ends
        spare = travel * radius - payout - kinematics.max_taken_in(cord.name)
        payout = round(min(max(payout + spare / 2, 0.0), travel * radius), 6)
    home = min(payout / radius, travel) if antagonist else 0.0
    direction = -1.0 if entry.reversed else 1.0
    if name:
        low, high = model.joint(name).range.tolist()
        sign = direction if low + high >= 0 else -direction
        joint = replace(hinges[name], sign=sign, zero=low if sign > 0 else high, stiffness=0.0, lower=0.0, home=0.0)
        body = model.body(model.joint(name).bodyid[0]).name
        centre = model.joint(name).pos
        axis = model.joint(name).axis
        added = None
    else:
        name = f"servo_{finger or setting.name}"
        joint = JointPlan(name, direction, 0.0, travel, frictionloss=0, armature=0, damping=0, stiffness=0, preload=0)
        body = OURS + name
        centre = np.zeros(3)
        axis = np.array([0.0, 0.0, 1.0])
        added = _place(body, cord, radius, kinematics)
    joint = replace(joint, home=home)
    orientation = np.empty(4)
    rim = np.empty(3)
    mujoco.mju_quatZ2Vec(orientation, axis)
    mujoco.mju_rotVecQuat(rim, np.array([radius, 0.0, 0.0]), orientation)
    no_load_speed = math.radians(60) / sheet["seconds_per_60_deg"]
    servo = ServoMotor(
        name=setting.name,
        joint=name,
        sign=joint.sign,
        zero=joint.zero,
        travel=min(travel, joint.travel or travel),
        home=home,
        stall_torque=sheet["stall_torque"],
        no_load_speed=no_load_speed,
        backlash=math.radians(sheet["backlash_deg"]),
        compensated_share=compensated_share(sheet["stall_torque"], no_load_speed, radius),
        spin_up_time=entry.spin_up_time,
        droop=math.radians(entry.droop_deg),
        damping_ratio=entry.damping_ratio,
        friction=entry.friction or 0.0,
        viscous_share=entry.viscous_share,
        stall_current=sheet["stall_current"],
        limits_torque=sheet["family"] != "pwm",
        reports_supply_current=sheet["reports_supply_current"],
    )
    drum = ShapePlan(
        f"{OURS}drum:{name}", body, "cylinder", (radius, _DRUM_HALF_WIDTH, 0), rounded(centre), rounded(orientation)
    )
    knot = Site(f"{OURS}knot:{name}", body, rounded(centre + rim))
    tied = {each: site or knot.name for each, site in starts.items()}
    zero = math.radians(entry.zero_deg)
    return HornPlan(servo, cord.name, extensor, radius, zero, drum, knot, tied, added, payout, entry.gain), joint


def data_sheet(setting: MergedEntry[ServoEntry]) -> dict[str, Any]:
    """The preset's row, with the entry's own values over it."""
    sheet = SERVO_PRESETS[setting.value.preset]._asdict() | setting.value.model_dump(exclude_none=True)
    if not (sheet["stall_torque"] and sheet["seconds_per_60_deg"]):
        raise setting.at("preset").error("give this servo's stall_torque and seconds_per_60_deg, from its data sheet.")
    return sheet


def _payout(setting: MergedEntry[ServoEntry], cord: TendonDescription, plan: Plan, kinematics: Kinematics) -> float:
    """The cord that a servo can pay out: what the joints can draw out, or 0 if it alone curls one-way knuckles."""
    if setting.value.payout is not None:
        return setting.value.payout
    drawn = round(kinematics.max_drawn_out(cord.name), 6)
    if plan.drives[setting.name].antagonist or not any(setting.name in each.flex_tensions for each in plan.fingers):
        return drawn
    crossed = kinematics.mean_arms(cord.name).keys()
    if any(joint.two_way and joint.name in crossed for joint in plan.joints):
        return drawn
    others = (each.cord for name, each in plan.drives.items() if name != setting.name)
    knuckles = crossed & plan.knuckle_names
    if drawn < _MIN_PAYOUT or not any(knuckles & kinematics.mean_arms(other).keys() for other in others):
        return 0.0
    # In version 1 such a servo had no payout, and a real one's `open_position` was measured so.
    wired_in = setting.places.get("open_position")
    return (
        0.0
        if wired_in and any(top.path == wired_in.path and file.version == 1 for file, top in plan.spec.files)
        else drawn
    )


def _radius(
    joint: str | None, site: str | None, cord: TendonDescription, travel: float, payout: float, kinematics: Kinematics
) -> float:
    if joint and site:
        hinge = kinematics.model.joint(joint)
        return round(float(np.linalg.norm(np.cross(kinematics.model.site(site).pos - hinge.pos, hinge.axis))), 6)
    stroke = payout + kinematics.max_taken_in(cord.name) if payout else kinematics.longest_stroke(cord.name)
    return round(max(stroke / (_USABLE_TRAVEL * travel), 0.002), 4)


def _place(body: str, cord: TendonDescription, radius: float, kinematics: Kinematics) -> ShapePlan:
    """Where to add a horn that the CAD lacks: behind the cord's first guide, in line with the cord."""
    model = kinematics.model
    data = kinematics.reference
    if not isinstance(cord.route[0], Point):  # a fixed tendon has no place
        return ShapePlan(body, "world", "", (), (0, 0, 0), (1, 0, 0, 0))
    parent = kinematics.body_of(cord.route[0].site)
    line = strands(model, data, model.tendon(cord.name).id)[0]
    back = np.array(kinematics.local(data, parent, unit(line[0] - line[1])))
    axis = unit(np.cross(back, np.eye(3)[np.abs(back).argmin()]))
    orientation = np.empty(4)
    mujoco.mju_quatZ2Vec(orientation, axis)
    position = model.site(cord.route[0].site).pos + 2.5 * radius * back - radius * np.cross(back, axis)
    return ShapePlan(body, parent, "", (), rounded(position), rounded(orientation))
