"""The state of a hand that is only followed, with the doubt of each estimate."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tendon_hand.description.state import HandState
from tendon_hand.tendons.readings import Array


class LinkContact(NamedTuple):
    """Where a link presses on something, in the world frame: its `position` [m], and the `force` that it exerts [N]."""

    position: Array
    force: Array


@dataclass(kw_only=True, eq=False, repr=False)
class EstimatedState(HandState):
    """A `HandState` that rests on what servos report. Each doubt is a standard deviation.

    A finger whose servos report no load, and whose knuckles have no sensors, is not in `touching` or the parts below.
    Its angles are those of a free finger, which it may not be.

    Attributes:
        angle_doubts: By knuckle [rad].
        force_doubts: By finger, of its `contact_forces` [N].
        least_forces: By each finger with a load: the least force at its tip that its servos can feel in this pose [N].
        contacts: By finger: each link's that is likely to touch.
        diagnoses: By finger: "ok", "blocked", "gone slack" or "cord broken". A finger that grasps is "ok".
    """

    angle_doubts: dict[str, float] = field(default_factory=dict)
    force_doubts: dict[str, float] = field(default_factory=dict)
    least_forces: dict[str, float] = field(default_factory=dict)
    contacts: dict[str, tuple[LinkContact, ...]] = field(default_factory=dict)
    diagnoses: dict[str, str] = field(default_factory=dict)
