"""Named poses for any hand. They need no simulation."""

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.pinch import pinch_closures, thumb_and_index
from tendon_hand.errors import InputError, unknown

POSES = ("open", "fist", "pinch", "point")
_THUMB_IN_A_FIST = 0.45  # any more, and it gets to the palm before the fingers do


def pose_closures(description: HandDescription, pose: str) -> dict[str, float]:
    """Each finger's closure in one of `POSES`. A pinch has the tips of thumb and index as near as they can come."""
    if pose not in POSES:
        raise InputError(unknown("pose", pose, POSES))
    thumb, index = thumb_and_index(description.fingers)
    closures = dict.fromkeys(description.fingers, 0.0 if pose in ("open", "pinch") else 1.0)
    if pose == "pinch":
        closures[thumb], closures[index] = pinch_closures(description, thumb, index)
    elif pose != "open" and thumb != index:
        closures[thumb] = _THUMB_IN_A_FIST
    if pose == "point":
        closures[index] = 0.0
    return closures
