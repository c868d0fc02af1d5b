"""Which joints a routing can move independently, and where it loses control because a cord would have to push."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tendon_hand.analysis.finding import Finding
from tendon_hand.description.balance import Balance, Load
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.transmission import Request

_POSES = 24
_MARGIN = 0.1  # of each range
_NEGLIGIBLE = 1e-3


@dataclass(frozen=True)
class GroupFreedom:
    """What the drives and motors of one group of joints decide.

    Attributes:
        joints: Of the group.
        channels: Its drives, and the joints of its motors.
        freedoms: How many of its joints can be set at will.
        independent: The joints that can be moved while all others stay.
    """

    joints: tuple[str, ...]
    channels: tuple[str, ...]
    freedoms: int
    independent: tuple[str, ...]

    def __str__(self) -> str:
        tied = [joint for joint in self.joints if joint not in self.independent]
        ways = self.freedoms - len(self.independent)
        parts = [f"{', '.join(self.independent)} can {'each ' * (len(self.independent) > 1)}be moved alone"]
        parts = parts * bool(self.independent)
        parts += [f"{', '.join(tied)} share {ways} degree{'s' * (ways != 1)} of freedom"] * bool(tied)
        return "; ".join(parts)


def group_freedoms(description: HandDescription, finger: str | None = None) -> list[GroupFreedom]:
    """By the moment arms, springs and equalities of the half-closed hand. With a `finger`, only of its groups."""
    transmission = description.statics.transmission
    indices = transmission.indices
    pose = indices.curled(0.5)
    freedoms = []
    for group in transmission.routing.groups:
        if finger and not group.joints & transmission.routing.knuckles[finger]:
            continue
        balance = Balance(transmission.plan, transmission.configuration, group.joints, group.channels)
        terms = balance.linearise(pose, load := Load(pose, {}))
        idle = np.zeros(len(group.channels))
        ties = terms.normals[terms.is_equality]
        levers = np.hstack([balance.actuation(terms, idle)[0], ties.T])
        springs = balance.stiffness(balance.nudged(pose, load, terms), idle, np.zeros(len(terms.low)))
        unreached = _null_space(levers.T).T  # torques that no effort gives
        motions = _null_space(np.vstack([_unit_rows(unreached @ springs, unreached), ties]))
        names = [indices.joint_names[at] for at in balance.joints]
        alone = [name for name, row in zip(names, motions, strict=True) if row @ row > 1 - _NEGLIGIBLE]
        channels = tuple(each.name for each in group.channels)
        freedoms.append(GroupFreedom(tuple(names), channels, motions.shape[1], tuple(alone)))
    return freedoms


def check_control(description: HandDescription) -> Iterator[Finding]:
    """In a group that has a drive for each joint, try seeded poses across its range."""
    transmission = description.statics.transmission
    plan = transmission.plan
    for number, (group, freedom) in enumerate(
        zip(transmission.routing.groups, group_freedoms(description), strict=True)
    ):
        if freedom.freedoms < len(group.joints) or len(group.channels) < 2:
            continue
        joints = sorted(group.joints)
        lows, highs = np.transpose([plan.joints[at].sweep for at in joints])
        lost = []
        for shares in np.random.default_rng(0).uniform(_MARGIN, 1 - _MARGIN, (_POSES, len(joints))):
            pose = transmission.base.copy()
            pose[joints] = lows + shares * (highs - lows)
            for held in transmission.hold(frozenset([number]), Request(pose, tuple(joints))):
                if missed := [name for name in held.missed if name in freedom.joints]:
                    channels = zip(held.balance.channels, held.found.efforts, strict=True)
                    slack = [
                        each.params.cord
                        for each, effort in channels
                        if each.params and each.is_one_cord and effort < 1e-5
                    ]
                    lost.append((pose, missed, slack))
        if lost:
            pose, missed, slack = lost[0]
            where = ", ".join(
                f"{plan.joints[at].name} at "
                + (f"{1e3 * pose[at]:z.1f} mm" if plan.joints[at].is_slider else f"{math.degrees(pose[at]):z.0f}°")
                for at in joints[:6]
            )
            why = f"{' and '.join(slack[:3])} would have to push. Add an antagonist, or change a spring or an arm."
            why = why if slack else "a drive is at the end of its tension or travel."
            message = f"the routing cannot hold {len(lost)} of {_POSES} poses across its range. With {where}, {why}"
            yield Finding("warning", "control", message, missed[0])


def _null_space(matrix: np.ndarray) -> np.ndarray:
    """The null space as orthonormal columns, with an absolute tolerance."""
    _, sizes, directions = np.linalg.svd(np.vstack([matrix, np.zeros(matrix.shape[1])]))
    return directions[np.count_nonzero(sizes > _NEGLIGIBLE) :].T


def _unit_rows(rows: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    """Where no spring decides a motion, nothing does, and so it is no freedom either."""
    sizes = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.where(sizes > _NEGLIGIBLE, rows / np.maximum(sizes, _NEGLIGIBLE), fallback)
