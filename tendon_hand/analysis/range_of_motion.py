"""A finger posed through its range, with no physics."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.routing import Channel
from tendon_hand.sim.hand import Hand, ideal_hand
from tendon_hand.tendons.readings import Array

SAMPLES = 91


@dataclass(frozen=True)
class JointSweep:
    """One knuckle from open to closed."""

    finger: str
    joint: str
    angles: Array
    lengths: dict[str, Array]
    arms: dict[str, Array]
    """By cord: metres of cord taken in for a radian."""


def poses(hand: Hand, joint: str) -> Iterator[tuple[float, Configuration]]:
    """Turn a knuckle from open to closed, or if it spreads from stop to stop. Gives its angle, and the hand's pose."""
    indices = hand.indices
    configuration = Configuration(hand.model, indices)
    planned = hand.description.plan.joint(joint)
    angles = indices.homes.copy()
    for angle in np.linspace(
        *((planned.home, planned.home + planned.span) if planned.span else planned.sweep), SAMPLES
    ):
        angles[indices.joint_names.index(joint)] = angle
        configuration.update(angles)
        yield float(angle), configuration


def sweep_joint(hand: Hand, finger: str, joint: str) -> JointSweep:
    indices = hand.indices
    at = indices.joint_names.index(joint)
    samples = [(angle, each.data.ten_length.copy(), each.moment_arms()[:, at]) for angle, each in poses(hand, joint)]
    angles, lengths, arms = map(np.array, zip(*samples, strict=True))
    return JointSweep(
        finger,
        joint,
        angles,
        {cord: lengths[:, tendon] for cord, tendon in indices.cords.items()},
        {cord: arms[:, tendon] for cord, tendon in indices.cords.items()},
    )


def curls(hand: Hand, finger: str, angles: Mapping[str, float]) -> dict[str, float]:
    """By each knuckle that curls: how far it is from open to closed, from 0 to 1."""
    curling = hand.description.plan.finger(finger).curling
    return {joint.name: (angles[joint.name] - joint.home) / joint.span for joint in curling}


def straight_angles(hand: Hand, finger: str) -> dict[str, float]:
    """The angles that count as open. A one-way knuckle may be drawn and sprung short of a stop behind it."""
    angles = {}
    for planned in hand.description.plan.finger(finger).knuckles:
        joint = hand.model.joint(planned.name)
        drawn, slack = (planned.sign * float(each[0] - planned.zero) for each in (joint.qpos0, joint.qpos_spring))
        if planned.two_way or drawn > planned.travel / 2 + 1e-6:  # the latter is drawn curled
            angles[planned.name] = planned.home
        else:
            angles[planned.name] = max(min(drawn, slack) if joint.stiffness[0] else drawn, 0.0)
    return angles


def channels_of(hand: Hand, finger: str) -> list[Channel]:
    """The drives and motors that exert a torque on any of a finger's knuckles."""
    routing = hand.statics.transmission.routing
    return [each for each in routing.channels.values() if each.joints & routing.knuckles[finger]]


def is_driven(hand: Hand, finger: str) -> bool:
    """Whether the finger needs antagonists, spools or motors to open, so that it is not open while idle."""
    return ideal_hand(hand).binding.transmission.curve(finger).is_driven  # a wrist that sags takes no new curve


def closing_cords(hand: Hand, finger: str) -> list[str]:
    return [hand.description.plan.drives[drive].cord for drive in hand.closers[finger]]


def rated_tension(hand: Hand, finger: str) -> float:
    """The most that all of a finger's drives can give."""
    return min(hand.description.plan.drives[drive].max_tension for drive in hand.closers[finger])


def is_slider(hand: Hand, joint: str) -> bool:
    return bool(hand.model.joint(joint).type[0] == mujoco.mjtJoint.mjJNT_SLIDE.value)


def where(hand: Hand, joint: str, angle: float) -> str:
    if is_slider(hand, joint):
        return f"{joint} at {1e3 * angle:z.1f} mm"
    return f"{joint} at {math.degrees(angle):z.0f}°"
