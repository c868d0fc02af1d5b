"""Each finger's statics as polynomials in its angles, so that hundreds of poses cost as much as one of the engine's.

Fingers that share a cord are one *unit*. Arrays have a first axis for the units, and are padded to the largest. Their
scales are those of each unit's `Balance`.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import mujoco
import numpy as np

from tendon_hand.description.balance import Balance, Load
from tendon_hand.description.kinematics import Configuration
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
    """Arrays start with the units and end with the poses. Those that give a motion have the joints before that.

    Attributes:
        passive: By joint: its torque.
        travels: By channel.
        errors: By equality: how far a step must go along its lever.
        levers: The motion of each channel, and then of each equality.
        links: The three motions of each link that `link_motions` gives.
    """

    passive: Array
    travels: Array
    errors: Array
    levers: Array
    links: tuple[Array, Array, Array]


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
        """`angles` are units by joints by poses."""
        values = self._weights @ self._features(angles)
        joints, channels, equalities, links = self.counts
        own = channels + equalities
        rows = values[:, joints + own :].reshape(len(angles), -1, joints, angles.shape[2])
        near, far, along = (rows[:, own + part * links :][:, :links] for part in range(3))
        travels, errors = values[:, joints:][:, :channels], values[:, joints + channels :][:, :equalities]
        return PoseTerms(values[:, :joints], travels, errors, rows[:, :own], (near, far, along))

    def carry(self, base: Array, angles: Array) -> None:
        """Allow for the wrist and the arm as `base` has them, near these angles of each unit."""
        self._base = base
        for at, own in enumerate(angles):
            self._weights[at, :, 0] += self._sample(at, own) - self._weights[at] @ self._features(own[:, None])[:, 0]

    def _features(self, angles: Array) -> Array:
        """From joints by poses, to terms by poses."""
        factors = np.concatenate([np.ones_like(angles[..., :1, :]), angles], axis=-2)
        features = factors.take(self._terms[0], -2)
        for terms in self._terms[1:]:
            features *= factors.take(terms, -2)
        return features

    def _fit(self, at: int) -> Array:
        count = _SAMPLES_A_TERM * self._terms.shape[1]
        # Many lie on the stops, where fingers spend much of their time.
        shares = np.random.default_rng(0).uniform(-0.15, 1.15, (count, self.counts[0])).clip(0, 1)
        angles = self.ranges[0, at] + shares * (self.ranges[1, at] - self.ranges[0, at])
        samples = [self._sample(at, each) for each in angles]
        return np.linalg.lstsq(self._features(angles.T).T, samples, rcond=1e-9)[0].T.astype(float)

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
            arm = balance.torque / balance.force
            motions = link_motions(self._transmission.configuration, link, _PAD * arm)
            rows[channels + equalities + number :: max_links, :count] = (
                motions[:, balance.joints] * balance.scales / arm
            )
        return np.concatenate([values, rows.ravel()])


def link_frame(configuration: Configuration, link: Link) -> tuple[Array, Array, Array]:
    """A link's near end, its far end, and the way that its face moves as it closes, in the world frame."""
    indices, data = configuration.indices, configuration.data
    hinges = configuration.model.dof_jntid[indices.dofs]
    near = data.xanchor[hinges[link.joint]].copy()
    far = configuration.fingertip(link.finger) if link.next_joint is None else data.xanchor[hinges[link.next_joint]]
    axis = data.xaxis[hinges[link.joint]] * indices.signs[link.joint] * np.sign(indices.spans[link.joint])
    is_slider = configuration.model.jnt_type[hinges[link.joint]] == mujoco.mjtJoint.mjJNT_SLIDE.value
    return near, far.copy(), axis if is_slider else _unit(np.cross(axis, far - near))


def link_motions(configuration: Configuration, link: Link, pad: float) -> Array:
    """Three rows, by joint: how a link's ends advance, and how its face slides along it, `pad` from its line [m]."""
    model, indices = configuration.model, configuration.indices
    near, far, normal = link_frame(configuration, link)
    jacobians = np.zeros((3, 3, model.nv))
    body = model.dof_bodyid[indices.dofs[link.joint]]
    mujoco.mj_jac(model, configuration.data, jacobians[0], None, near, body)
    mujoco.mj_jac(model, configuration.data, jacobians[1], jacobians[2], far, body)
    at_near, at_far, turning = jacobians[:, :, indices.dofs] * indices.signs
    along = _unit(far - near)
    return np.array([normal @ at_near, normal @ at_far, along @ at_far + pad * np.cross(normal, along) @ turning])


def _unit(vector: Array) -> Array:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)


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
