"""`Retargeter`: from a person's hand to a robot's closures or angles."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.pose_space import is_dexterous
from tendon_hand.errors import InputError, shown
from tendon_hand.tendons.readings import Array
from tendon_hand.vision.closure_map import ClosureMap
from tendon_hand.vision.finger_roles import finger_roles
from tendon_hand.vision.landmarks import bends, checked_points, pinch_gaps
from tendon_hand.vision.operator_profile import DEFAULT_PROFILE, OperatorProfile
from tendon_hand.vision.pose_fit import PoseFit
from tendon_hand.vision.smoothing import smoothstep

# In palm lengths. Tips that touch read up to 0.4 apart, and those of a thumb laid across the palm 0.56.
_TOUCHING = 0.40
_APART = 0.56
_RIVAL = 0.15  # by which another finger is nearer to the thumb, when this one no longer pinches
# The thumb is near the tips in a fist too, so a finger that is curled this far does not pinch.
_PINCH_CURL = 0.45
_FIST_CURL = 0.75


class Retargeter:
    """Turns the landmarks of a left or right hand, of any size and seen from any side, into a robot's pose.

    `closures` gives one number for each finger, and `angles` uses all the freedom that the hand has. Sizes and roles
    come from the description. It has no memory and no filter.

    Args:
        description: The robot hand.
        operator: A profile that `teleop` saved. Default: one that suits most hands.
        follow: By robot finger: "thumb", "index", "middle", "ring", "pinky", or "fingers" for the mean of those four.
            Default: by its name. Among nameless ones the thumb is that which opposes the rest, which follow in order.

    Attributes:
        follows: By robot finger: the operator's finger that it follows.
        is_dexterous: Whether some finger has more freedom than its closure. `teleop` then uses `angles`.

    Raises:
        InputError: The profile cannot be read, or a name is unknown.
    """

    def __init__(
        self,
        description: HandDescription,
        *,
        operator: str | os.PathLike[str] | None = None,
        follow: Mapping[str, str] | None = None,
    ) -> None:
        if not isinstance(description, HandDescription):
            raise InputError(f"Retargeter takes a HandDescription, not {shown(description)}. Use hand.description.")
        self.profile = OperatorProfile.load(Path(operator)) if operator else DEFAULT_PROFILE
        self.follows = finger_roles(description, follow)
        self._description = description
        self.is_dexterous = is_dexterous(description.statics.transmission)
        self.mapping = self._fit if self.is_dexterous else self._closure_map  # internal, as is `profile`

    def closures(self, points: ArrayLike) -> dict[str, float]:
        """The robot's closures for one frame.

        A finger's curl, from open to fist, spans the robot finger's closing curve. In a pinch, the robot's thumb and
        that finger go to where their curves bring the tips nearest.

        Args:
            points: 21 x 3 landmarks, in MediaPipe's order [m].

        Returns:
            By robot finger, ready for `flex`.

        Raises:
            InputError: The points have another shape, are not finite, or coincide.
        """
        return self._retarget(self._closure_map, points)

    def angles(self, points: ArrayLike) -> dict[str, float]:
        """The pose, among those that the hand can hold, that best matches the person's fingertips and finger shapes.

        It spreads the fingers, opposes the thumb, closes a pinch until the tips meet, and keeps fingers out of each
        other. A finger that `follow` gives another role takes only its curl and its pinch.

        Args:
            points: 21 x 3 landmarks, in MediaPipe's order [m].

        Returns:
            By each joint of the fingers that can be moved, ready for `move` [rad]. A wrist is left out.

        Raises:
            InputError: The points have another shape, are not finite, or coincide.
        """
        return self._retarget(self._fit, points)

    def gestures(self, points: Array) -> tuple[Array, Array]:
        """Internal: each finger's curl, and how fully the thumb pinches each of the other four, from 0 to 1."""
        curls = self.profile.curls(bends(points))
        gaps = pinch_gaps(points)
        if (nearest := gaps.min()) >= _APART:
            return curls, np.zeros(4)
        pinches = smoothstep(gaps, _APART, _TOUCHING) * smoothstep(gaps - nearest, _RIVAL, 0.0)
        return curls, pinches * smoothstep(curls[1:], _FIST_CURL, _PINCH_CURL)

    @cached_property
    def _closure_map(self) -> ClosureMap:
        return ClosureMap(self._description, self.follows)

    @cached_property
    def _fit(self) -> PoseFit:
        return PoseFit(self._description.statics.transmission, self.follows, finger_roles(self._description))

    def _retarget(self, mapping: ClosureMap | PoseFit, points: ArrayLike) -> dict[str, float]:
        points = checked_points(points)
        return mapping.targets(mapping.coordinates(points, *self.gestures(points)))
