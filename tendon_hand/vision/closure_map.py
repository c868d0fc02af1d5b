"""Retargeting for a hand that takes closures."""

from collections.abc import Mapping

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.pinch import fingertip_path, pinch_closures
from tendon_hand.tendons.readings import Array
from tendon_hand.vision.finger_roles import ALL_FOUR, SHARES, pinching_pairs
from tendon_hand.vision.smoothing import blended


class ClosureMap:
    """Maps each finger's curl onto its closing curve, and a pinch to where two curves bring the tips nearest.

    It has the methods of `PoseFit`, with a closure for each coordinate.
    """

    def __init__(self, description: HandDescription, follows: Mapping[str, str]) -> None:
        self._description = description
        fingers = description.fingers
        self._mixing = np.array([SHARES[role] for role in follows.values()])
        self._open, self._closed = np.array([fingertip_path(description, each)[0][[0, -1]] for each in fingers]).T
        # By each of the operator's four pinches, then by robot finger: whether it takes part, and its closure.
        self._pinching = np.zeros((4, len(fingers)))
        self._pinches = np.zeros((4, len(fingers)))
        for pinch, pair in pinching_pairs(follows).items():
            columns = [fingers.index(finger) for finger in pair]
            self._pinching[pinch, columns] = 1.0
            self._pinches[pinch, columns] = pinch_closures(description, *pair)
        if list(follows.values()) == [ALL_FOUR]:  # a gripper, whose jaws meet when it is closed
            self._pinching[:] = 1.0
            self._pinches[:] = self._closed

    def coordinates(self, points: Array, curls: Array, pinches: Array) -> Array:
        free = self._open + (self._mixing @ curls) * (self._closed - self._open)
        return blended(free, self._pinches, pinches[:, None] * self._pinching)

    def coordinates_of(self, angles: Mapping[str, float]) -> Array:
        return np.array(list(self._description.closures(angles).values()))

    def targets(self, coordinates: Array) -> dict[str, float]:
        return dict(zip(self._description.fingers, coordinates.tolist(), strict=True))
