"""The greatest effort and speed of each joint, for the URDF's `<limit>`. Planners time their motions by them."""

import math
import xml.etree.ElementTree as ET
from typing import NamedTuple

import numpy as np

from tendon_hand.compiler.plan import Mount
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.kinematics import Configuration
from tendon_hand.errors import InputError
from tendon_hand.tendons.readings import Array


class Limits(NamedTuple):
    effort: float
    """[N·m, or N for a slider]."""
    velocity: float
    """[rad/s, or m/s for a slider]."""


def joint_limits(description: HandDescription) -> dict[str, Limits]:
    """By joint: what its motor, its servo or its cords can do. An arm's URDF keeps the limits that it states.

    A joint that nothing drives has no effort, and may go as fast as the fastest that is driven.
    """
    plan = description.plan
    model, indices = description.shared_model, description.indices
    horns = plan.horn_of
    max_speed = math.radians(description.spec.hardware.max_speed_deg or math.inf)
    horn_speeds = {drive: min(horn.servo.no_load_speed, max_speed) for drive, horn in horns.items()}
    own = {horn.servo.joint: Limits(horn.servo.stall_torque, horn_speeds[drive]) for drive, horn in horns.items()}
    tensions = np.array([
        min(params.max_tension, horns[drive].servo.stall_torque / horns[drive].radius if drive in horns else math.inf)
        for drive, params in plan.drives.items()
    ])  # fmt: skip
    cord_speeds = np.array(
        [horn_speeds[each] * horns[each].radius if each in horns else math.inf for each in plan.drives]
    )
    moment_arms = _moment_arms(description.ideal)
    stated = _stated_limits(plan.mount) if plan.mount else {}
    limits = {}
    for joint, dof in zip(plan.joints, indices.dofs, strict=True):
        stroke = joint.travel or 2 * math.pi
        arms = moment_arms.get(joint.name, np.zeros(len(tensions)))
        pulls = arms * tensions
        effort = max(pulls[pulls > 0].sum(), -pulls[pulls < 0].sum())  # an antagonist does not help
        velocity = max(cord_speeds[arms != 0] / abs(arms[arms != 0]), default=math.inf)
        damping = joint.damping
        if motor := joint.motor:
            effort = motor.max_torque if math.isfinite(motor.max_torque) else motor.stiffness * stroke
            velocity = math.inf
        # What that effort reaches against the joint's damping, or over its whole stroke against its inertia.
        reached = min(effort / damping if damping else math.inf, math.sqrt(2 * effort * stroke / model.dof_M0[dof]))
        found = own.get(joint.name) or Limits(float(effort), float(min(velocity, reached)))
        given = stated.get(joint.name, Limits(0.0, 0.0))
        effort = min(filter(None, (given.effort, found.effort)), default=0.0)
        limits[joint.name] = Limits(effort, given.velocity or found.velocity)
    fastest = max(each.velocity for each in limits.values())
    return {name: each._replace(velocity=each.velocity or fastest) for name, each in limits.items()}


def _moment_arms(description: HandDescription) -> dict[str, Array]:
    """By joint: each drive's moment arm, with every knuckle half closed [m]."""
    model, indices = description.shared_model, description.indices
    arms = Configuration(model, indices, indices.curled(0.5)).moment_arms()[list(indices.driven_cords.values())]
    return dict(zip(indices.joint_names, arms.round(6).T, strict=True))


def _stated_limits(mount: Mount) -> dict[str, Limits]:
    """The limits in an arm's URDF, read here since the engine drops the speeds. MJCF has none."""
    try:
        joints = ET.fromstring(mount.model.read_bytes().lstrip()).iterfind("joint[limit]")
        return {
            mount.prefix + joint.get("name", ""): Limits(*(float(limit.get(key, 0)) for key in Limits._fields))
            for joint in joints
            for limit in joint.iterfind("limit")
        }
    except (ET.ParseError, ValueError) as error:
        raise InputError(f"{mount.model}: its joints' limits cannot be read: {error}. Mend the file.") from None
