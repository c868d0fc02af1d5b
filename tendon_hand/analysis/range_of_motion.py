"""A finger posed through its range, with no physics."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.description.hand_description import plan_of
from tendon_hand.sim.hand import Hand, indices_of
from tendon_hand.tendons.readings import Array, moment_arms

SAMPLES = 91


@dataclass(frozen=True)
class JointSweep:
    """One knuckle from open to closed."""

    finger: str
    joint: str
    angles: Array
    lengths: dict[str, Array]
    arms: dict[str, Array]
    """By cord: metres of cord taken in for a radian of curl."""


def poses(hand: Hand, joints: tuple[str, ...]) -> Iterator[tuple[float, mujoco.MjData]]:
    """Curl `joints` together, with the rest open. Gives the share of their range, and the same data posed anew."""
    indices = indices_of(hand)
    data = mujoco.MjData(hand.model)
    at = [indices.joint_names.index(joint) for joint in joints]
    data.qpos[:] = indices.open_pose
    for share in np.linspace(0, 1, SAMPLES).tolist():
        data.qpos[indices.positions[at]] = indices.zeros[at] + share * indices.signs[at] * indices.travels[at]
        mujoco.mj_fwdKinematics(hand.model, data)
        yield share, data


def sweep_joint(hand: Hand, finger: str, joint: str) -> JointSweep:
    indices = indices_of(hand)
    at = indices.joint_names.index(joint)
    samples = [
        (share * indices.travels[at], data.ten_length.copy(), moment_arms(hand.model, data)[:, indices.dofs[at]])
        for share, data in poses(hand, (joint,))
    ]
    angles, lengths, arms = map(np.array, zip(*samples, strict=True))
    return JointSweep(
        finger,
        joint,
        angles,
        {cord: lengths[:, tendon] for cord, tendon in indices.cords.items()},
        {cord: indices.signs[at] * arms[:, tendon] for cord, tendon in indices.cords.items()},
    )


def travel(hand: Hand, joint: str) -> float:
    return float(indices_of(hand).travels[indices_of(hand).joint_names.index(joint)])


def straight_angle(hand: Hand, name: str) -> float:
    """The angle that counts as open: 0, unless the knuckle is drawn and sprung short of a stop behind it."""
    planned = next(each for each in plan_of(hand.description).joints if each.name == name)
    joint = hand.model.joint(name)
    drawn, slack = (planned.sign * float(position[0] - planned.zero) for position in (joint.qpos0, joint.qpos_spring))
    if drawn > planned.travel / 2 + 1e-6:  # it is drawn curled
        return 0.0
    return max(min(drawn, slack) if joint.stiffness[0] else drawn, 0.0)


def closing_cords(hand: Hand, finger: str) -> list[str]:
    return [plan_of(hand.description).drives[drive].cord for drive in hand.closers[finger]]


def rated_tension(hand: Hand, finger: str) -> float:
    """The most that all of a finger's drives can give."""
    return min(plan_of(hand.description).drives[drive].max_tension for drive in hand.closers[finger])


def is_slider(hand: Hand, joint: str) -> bool:
    return bool(hand.model.joint(joint).type[0] == mujoco.mjtJoint.mjJNT_SLIDE.value)


def where(hand: Hand, joint: str, angle: float) -> str:
    if is_slider(hand, joint):
        return f"{joint} at {1e3 * angle:z.1f} mm"
    return f"{joint} at {math.degrees(angle):z.0f}°"
