"""What a hand's contacts say: whether it holds a body, and what presses on its fingertips.

Each function reads data that has had a forward pass.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import mujoco
import numpy as np

from tendon_hand.description.indices import ModelIndices
from tendon_hand.tendons.readings import Array

_MIN_FORCE = 0.01  # N


class _Touch(NamedTuple):
    """One contact on one of the hand's links. Vectors are in the world frame, and act on the link."""

    link: int
    other: int
    position: Array
    normal: Array
    force: Array
    torque: Array


def is_grasped(model: mujoco.MjModel, data: mujoco.MjData, indices: ModelIndices, body: int) -> bool:
    """Whether two of the hand's links press on it from opposite sides."""
    touches = _touches(model, data, indices)
    pressing = [each for each in touches if each.other == body and each.force @ each.normal > _MIN_FORCE]
    return any(one.link != other.link and one.normal @ other.normal < 0 for one, other in combinations(pressing, 2))


def fingertip_wrench(model: mujoco.MjModel, data: mujoco.MjData, indices: ModelIndices, finger: str) -> Array:
    """The force [N] and torque [N·m] of all contacts on a finger's last link, at its tip and in the tip's frame."""
    tip = indices.tips[finger]
    link = model.body_weldid[model.site_bodyid[tip]]
    wrench = np.zeros((2, 3))
    for touch in _touches(model, data, indices):
        if model.body_weldid[touch.link] == link:
            wrench += touch.force, touch.torque + np.cross(touch.position - data.site_xpos[tip], touch.force)
    return (wrench @ data.site_xmat[tip].reshape(3, 3)).ravel()


def _touches(model: mujoco.MjModel, data: mujoco.MjData, indices: ModelIndices) -> Iterator[_Touch]:
    for at, geoms in enumerate(data.contact.geom.tolist()):
        # The engine gives the force on the second geom.
        for side, (own, other) in ((-1.0, geoms), (1.0, geoms[::-1])):
            if own in indices.shapes and other >= 0:
                mujoco.mj_contactForce(model, data, at, wrench := np.empty(6))
                axes = side * data.contact.frame[at].reshape(3, 3)
                bodies = model.geom_bodyid[[own, other]].tolist()
                yield _Touch(bodies[0], bodies[1], data.contact.pos[at], axes[0], wrench[:3] @ axes, wrench[3:] @ axes)
