"""Estimated contacts as every view draws them: a pin from the link, whose length shows the force."""

from collections.abc import Mapping, Sequence

import numpy as np

from tendon_hand.estimation.estimated_state import LinkContact
from tendon_hand.view.cords import CordGeometry

_COLOR = (0.95, 0.10, 0.60)
_RADIUS = 0.0025  # m
_CLEAR = 0.012  # m, to come out of the link
_METRES_A_NEWTON = 0.004
_MAX_LENGTH = 0.06  # m


def touch_geometry(contacts: Mapping[str, Sequence[LinkContact]]) -> dict[str, CordGeometry]:
    """It is drawn among the cords, behind the link, since what is touched would hide it."""
    pins = {}
    for finger, own in contacts.items():
        segments = []
        for position, force in own:
            newtons = max(float(np.linalg.norm(force)), 1e-9)
            segments.append(
                [position, position - force / newtons * min(_CLEAR + _METRES_A_NEWTON * newtons, _MAX_LENGTH)]
            )
        if segments:
            pins[f"{finger}:touch"] = CordGeometry(np.array(segments), _RADIUS, _COLOR)
    return pins
