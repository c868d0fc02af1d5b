"""Which way a hand's palm faces, and where its fingers' joints are."""

from collections.abc import Sequence

import mujoco
import numpy as np

from tendon_hand.description.indices import ModelIndices
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.pinch import thumb_and_index
from tendon_hand.tendons.readings import Array


def palm_axes(model: mujoco.MjModel, indices: ModelIndices) -> tuple[Array, Array, Array]:
    """Unit vectors in the world frame: along the open fingers, out of the palm, and towards the thumb's side."""
    straight = finger_skeletons(model, indices, 0.0)
    curled = finger_skeletons(model, indices, 0.2)
    thumb, _ = thumb_and_index(list(straight))
    fingers = opposed_fingers(list(straight))
    along = _unit(np.sum([straight[each][-1] - straight[each][0] for each in fingers], axis=0), 2)
    outward = np.sum([curled[each][-1] - straight[each][-1] for each in fingers], axis=0)
    outward = _unit(outward - (outward @ along) * along, 0)
    side = np.cross(along, outward)
    return along, outward, side if side @ (straight[thumb][-1] - straight[fingers[-1]][-1]) >= 0 else -side


def opposed_fingers(fingers: Sequence[str]) -> list[str]:
    """All but the thumb, unless that is the only one."""
    thumb, _ = thumb_and_index(fingers)
    return [finger for finger in fingers if finger != thumb] or list(fingers)


def finger_skeletons(model: mujoco.MjModel, indices: ModelIndices, closure: float) -> dict[str, Array]:
    """By finger: its knuckles and then its tip [m], with every knuckle this share of the way to closed."""
    configuration = Configuration(model, indices, indices.curled(closure))
    return {finger: configuration.skeleton(finger) for finger in indices.knuckles}


def _unit(vector: Array, fallback_axis: int) -> Array:
    length = np.linalg.norm(vector)
    return vector / length if length > 1e-9 else np.eye(3)[fallback_axis]
