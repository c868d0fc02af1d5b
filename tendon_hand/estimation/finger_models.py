"""Each finger's statics as polynomials in its angles, so that hundreds of poses cost as much as one of the engine's.

Fingers that share a cord are one *unit*. Arrays have a first axis for the units, and are padded to the largest. Their
scales are those of each unit's `Balance`.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import mujoco
import numpy as np

from tendon_hand.description.balance import Balance, Load
from tendon_hand.description.transmission import Transmission
from tendon_hand.tendons.readings import Array

_MAX_CUBIC = 6  # joints in a unit; a larger one is taken to be linear
_SAMPLES_A_TERM = 3
_PAD = 1.0  # moment arms, from the line through its knuckles to the face that touches


class Link(NamedTuple):
    """What one curling knuckle moves. Its far end is the next such knuckle, or else the fingertip."""

    finger: str
    joint: int
    next_joint: int | None


class Unit(NamedTuple):
    balance: Balance
    fingers: list[str]
    links: list[Link]


class PoseTerms(NamedTuple):
    """Units by poses, and then by what is named."""

    passive: Array
    """Joints: their torques."""
    travels: Array
    """Channels."""
    errors: Array
    """Equalities: how far a step must go along each of their rows."""
    rows: Array
    """Channels' levers, then equalities, then how the links' near ends advance, their far ends, and how they slide."""


class FingerModels:
    """Attributes:
    units: In the order of the arrays' first axis.
    counts: The greatest numbers of joints, channels, equalities and links in a unit.
    """

    def __init__(self, transmission: Transmission) -> None:
        self._transmission = transmission
        self.units = _units(transmission)
        sizes = [
            (each.balance.count, len(each.balance.channels), each.balance.equality_count, len(each.links))
            for each in self.units
        ]
        self.counts: list[int] = np.max(sizes, axis=0).tolist()
        joints = self.counts[0]
        self._terms = np.transpose(
            list(combinations_with_replacement(range(joints + 1), 3 if joints <= _MAX_CUBIC else 1))
        )
        plan = transmission.plan
        self.ranges = np.zeros((2, len(self.units), joints))
        for at, (balance, _, _) in enumerate(self.units):
            self.ranges[:, at, : balance.count] = (
                np.transpose([plan.joints[each].sweep for each in balance.joints]) / balance.scales
            )
        self._base = transmission.base.copy()
        self._weights = np.array([self._fit(at) for at in range(len(self.units))])

    def at(self, angles: Array) -> PoseTerms:
        """`angles` are units by poses by joints."""
        values = self._features(angles) @ self._weights
        joints, channels, equalities, _ = self.counts
        passive, travels, errors, rows = np.split(values, np.cumsum([joints, channels, equalities]), axis=-1)
        return PoseTerms(passive, travels, errors, rows.reshape(*angles.shape[:2], -1, joints))

    def carry(self, base: Array, angles: Array) -> None:
        """Allow for the wrist and the arm as `base` has them, near these angles of each unit."""
        self._base = base
        for at, own in enumerate(angles):
            self._weights[at, 0] += self._sample(at, own) - self._features(own) @ self._weights[at]

    def ends(self, link: Link) -> tuple[Array, Array]:
        """Of a link, in the world frame, in the pose that the transmission's configuration has."""
        configuration = self._transmission.configuration
        anchors = configuration.data.xanchor[configuration.model.dof_jntid[configuration.indices.dofs]]
        return anchors[link.joint], configuration.fingertip(link.finger) if link.next_joint is None else anchors[
            link.next_joint
        ]

    def _features(self, angles: Array) -> Array:
        factors = np.concatenate([np.ones((*angles.shape[:-1], 1)), angles], axis=-1)
        features = factors.take(self._terms[0], -1)
        for terms in self._terms[1:]:
            features *= factors.take(terms, -1)
        return features

    def _fit(self, at: int) -> Array:
        count = _SAMPLES_A_TERM * self._terms.shape[1]
        # Many lie on the stops, where fingers spend much of their time.
        shares = np.random.default_rng(0).uniform(-0.15, 1.15, (count, self.counts[0])).clip(0, 1)
        angles = self.ranges[0, at] + shares * (self.ranges[1, at] - self.ranges[0, at])
        return np.linalg.lstsq(self._features(angles), [self._sample(at, each) for each in angles], rcond=1e-9)[
            0
        ].astype(float)

    def _sample(self, at: int, angles: Array) -> Array:
        balance, _, links = self.units[at]
        joints, channels, equalities, max_links = self.counts
        count, own = balance.count, len(balance.channels)
        pose = self._base.copy()
        pose[balance.joints] = angles[:count] * balance.scales
        point = balance.linearise(pose, Load(self._base, {}))
        levers, passive = balance.actuation(point, np.zeros(own))
        values = np.zeros(joints + channels + equalities)
        rows = np.zeros((channels + equalities + 3 * max_links, joints))
        values[:count] = passive
        values[joints:][:own] = point.taken_in[:own] * balance.units / balance.torque
        rows[:own, :count] = levers.T
        if ties := balance.equality_count:
            values[joints + channels :][:ties] = point.low[-ties:]
            rows[channels:][:ties, :count] = point.normals[-ties:]
        for number, link in enumerate(links):
            advances = self._advances(link, _PAD * balance.torque / balance.force)[:, balance.joints] * (
                balance.scales * balance.force / balance.torque
            )
            rows[channels + equalities + number :: max_links, :count] = advances
        return np.concatenate([values, rows.ravel()])

    def _advances(self, link: Link, pad: float) -> Array:
        """Three rows, by joint: how a link's ends advance as its knuckle closes, and how its face slides along it."""
        configuration = self._transmission.configuration
        model, indices = configuration.model, configuration.indices
        near, far = self.ends(link)
        jacobians = np.zeros((3, 3, model.nv))
        body = model.dof_bodyid[indices.dofs[link.joint]]
        mujoco.mj_jac(model, configuration.data, jacobians[0], None, near, body)
        mujoco.mj_jac(model, configuration.data, jacobians[1], jacobians[2], far, body)
        at_near, at_far, turning = jacobians[:, :, indices.dofs] * indices.signs
        normal, along = (
            each / np.maximum(np.linalg.norm(each), 1e-9)
            for each in (at_far[:, link.joint] * np.sign(indices.spans[link.joint]), far - near)
        )
        return np.array([normal @ at_near, normal @ at_far, along @ at_far + pad * np.cross(normal, along) @ turning])


def _units(transmission: Transmission) -> list[Unit]:
    routing = transmission.routing
    together: list[tuple[list[str], frozenset[int]]] = []
    for finger, knuckles in routing.knuckles.items():
        groups = transmission.groups_of(knuckles)
        met = [each for each in together if each[1] & groups]
        fingers = [name for names, _ in met for name in names] + [finger]
        together = [each for each in together if each not in met] + [
            (fingers, groups.union(*(each[1] for each in met)))
        ]
    units = []
    for fingers, numbers in together:
        members = [routing.groups[at] for at in sorted(numbers)]
        joints = frozenset().union(*(group.joints for group in members))
        channels = [channel for group in members for channel in group.channels]
        links = []
        for finger in fingers:
            curling = [transmission.joint_at[joint.name] for joint in transmission.fingers[finger].curling]
            links += [Link(finger, *pair) for pair in zip(curling, [*curling[1:], None], strict=True)]
        units.append(Unit(Balance(transmission.plan, transmission.configuration, joints, channels), fingers, links))
    return units
