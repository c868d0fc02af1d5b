"""Each finger's statics as polynomials in its angles, so that hundreds of poses cost as much as one of the engine's.

Fingers that share a cord are one *unit*. Arrays have a first axis for the units, and are padded to the largest. Their
scales are those of each unit's `Balance`.
"""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from tendon_hand.description.balance import Balance, Load
from tendon_hand.description.transmission import Transmission
from tendon_hand.estimation.link_chains import FLOAT, Link, Unit
from tendon_hand.tendons.readings import Array

_MAX_CUBIC = 6  # joints in a unit; a larger one is taken to be linear
_SAMPLES_A_TERM = 3


class PoseTerms(NamedTuple):
    """Arrays start with the units and end with the poses. Those that give a motion have the joints before that.

    Attributes:
        passive: By joint: its torque.
        travels: By channel.
        errors: By equality: how far a step must go along its lever.
        levers: The motion of each channel, and then of each equality.
    """

    passive: Array
    travels: Array
    errors: Array
    levers: Array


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
        self._weights = np.array([self._fit(at) for at in range(len(self.units))], FLOAT)

    def at(self, angles: Array) -> PoseTerms:
        """`angles` are units by joints by poses."""
        values = self._weights @ self._features(angles)
        joints, channels, equalities, _ = self.counts
        own = channels + equalities
        rows = values[:, joints + own :].reshape(len(angles), -1, joints, angles.shape[2])
        travels, errors = values[:, joints:][:, :channels], values[:, joints + channels :][:, :equalities]
        return PoseTerms(values[:, :joints], travels, errors, rows)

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
        balance = self.units[at].balance
        joints, channels, equalities, _ = self.counts
        count, own = balance.count, len(balance.channels)
        pose = self._base.copy()
        pose[balance.joints] = angles[:count] * balance.scales
        point = balance.linearise(pose, Load(self._base, {}))
        levers, passive = balance.actuation(point, np.zeros(own))
        values = np.zeros(joints + channels + equalities)
        rows = np.zeros((channels + equalities, joints))
        values[:count] = passive
        values[joints:][:own] = point.taken_in[:own] * balance.units / balance.torque
        rows[:own, :count] = levers.T
        if ties := balance.equality_count:
            values[joints + channels :][:ties] = point.low[-ties:]
            rows[channels:][:ties, :count] = point.normals[-ties:]
        return np.concatenate([values, rows.ravel()])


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
