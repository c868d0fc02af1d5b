"""Which of the operator's fingers each robot finger follows."""

import re
from collections.abc import Mapping

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.pinch import fingertip_path
from tendon_hand.errors import InputError, unknown
from tendon_hand.vision.landmarks import FINGERS

ALL_FOUR = "fingers"  # the mean of all but the thumb
ROLES = (*FINGERS, ALL_FOUR)
SHARES = dict(zip(ROLES, [*np.eye(5), np.array([0, 0.25, 0.25, 0.25, 0.25])], strict=True))
"""By role: the weight of each of the operator's fingers in it."""
_SYNONYMS = {"th": "thumb", "ff": "index", "if": "index", "mf": "middle", "rf": "ring"}
_SYNONYMS |= dict.fromkeys(("lf", "pf", "pinkie", "little"), "pinky")
_OPPOSED = np.cos(np.radians(40))  # between the ways in which a thumb and the fingers start to close


def finger_roles(description: HandDescription, given: Mapping[str, str] | None = None) -> dict[str, str]:
    """By robot finger: one of `ROLES`. It is `given`, or in the finger's name, or else follows from its place."""
    for finger, role in (given or {}).items():
        if finger not in description.fingers:
            raise InputError(f"`follow=`: {unknown('finger', finger, description.fingers)}")
        if role not in ROLES:
            raise InputError(f"`follow=`: {unknown('human finger', role, ROLES)}")
    roles = {finger: named for finger in description.fingers if (named := _role_in_name(finger))} | dict(given or {})
    nameless = [finger for finger in description.fingers if finger not in roles]
    if "thumb" not in roles.values() and (thumb := _opposed_finger(description)) in nameless:
        roles[thumb] = "thumb"
        nameless.remove(thumb)
    if len(nameless) > 1 and (thumbs := [finger for finger, role in roles.items() if role == "thumb"]):
        tips = description.fingertips()
        first, last = (np.linalg.norm(tips[nameless[end]] - tips[thumbs[0]]) for end in (0, -1))
        nameless = nameless[::-1] if last < first else nameless
    free = [role for role in FINGERS[1:] if role not in roles.values()] or [FINGERS[-1]]
    roles |= {finger: free[min(at, len(free) - 1)] for at, finger in enumerate(nameless)}
    return {finger: roles[finger] for finger in description.fingers}


def pinching_pairs(follows: Mapping[str, str]) -> dict[int, tuple[str, str]]:
    """By each of the operator's four pinches that the robot has fingers for: its thumb, and its other finger."""
    fingers, shares = list(follows), np.array([SHARES[role] for role in follows.values()]).T
    return {
        at: (fingers[shares[0].argmax()], fingers[followers.argmax()])
        for at, followers in enumerate(shares[1:])
        if shares[0].any() and followers.any()
    }


def _role_in_name(name: str) -> str | None:
    words = [_SYNONYMS.get(word, word) for word in re.findall("[a-z]+", name.lower())]
    return next((role for role in ROLES if role in words), None)


def _opposed_finger(description: HandDescription) -> str:
    """The finger that starts to close in another direction than the rest, or "" if none does."""
    if len(description.fingers) < 2:
        return ""
    paths = [fingertip_path(description, finger)[1] for finger in description.fingers]
    ways = np.array([tips[len(tips) // 5] - tips[0] for tips in paths])
    ways /= np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-12)
    agreement = ((ways @ ways.T).sum(axis=1) - 1).round(6) / (len(ways) - 1)
    return description.fingers[agreement.argmin()] if agreement.min() < _OPPOSED else ""
