"""Where two fingers' tips come nearest to each other, along their closing curves."""

from collections.abc import Sequence

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.tendons.readings import Array

_PATH_POINTS = 101


def fingertip_path(description: HandDescription, finger: str) -> tuple[Array, Array]:
    """Evenly spaced closures as far as the finger reaches, and its tip at each [m]."""
    equilibria = description.statics.transmission.curve(finger).equilibria
    known = np.maximum.accumulate([each.closure for each in equilibria])
    closures = np.linspace(known[0], known[-1], _PATH_POINTS)
    tips = np.array([each.fingertip for each in equilibria])
    return closures, np.column_stack([np.interp(closures, known, coordinate) for coordinate in tips.T])


def pinch_closures(description: HandDescription, thumb: str, finger: str) -> tuple[float, float]:
    """The closures of `thumb` and `finger` at which their tips are nearest."""
    thumb_closures, thumb_tips = fingertip_path(description, thumb)
    finger_closures, finger_tips = fingertip_path(description, finger)
    _, at_thumb, at_finger = nearest_tips(thumb_tips, finger_tips)
    return float(thumb_closures[at_thumb]), float(finger_closures[at_finger])


def nearest_tips(first: Array, second: Array) -> tuple[float, int, int]:
    """The least distance between two paths of points [m], and the index of its end on each."""
    gaps = np.linalg.norm(first[:, None] - second, axis=2)
    at_first, at_second = np.unravel_index(gaps.argmin(), gaps.shape)
    return float(gaps.min()), int(at_first), int(at_second)


def thumb_and_index(fingers: Sequence[str]) -> tuple[str, str]:
    """By name where that tells; otherwise the first two fingers."""
    thumb = next((each for each in fingers if each.lower() == "th" or "thumb" in each.lower()), fingers[0])
    others = [each for each in fingers if each != thumb] or [thumb]
    return thumb, next((each for each in others if each.lower() == "if" or "index" in each.lower()), others[0])
