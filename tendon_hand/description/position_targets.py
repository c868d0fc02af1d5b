"""What a position means for each name that takes one, as on the topics `joint_commands` and `joint_trajectory`."""

from typing import NamedTuple

from tendon_hand.description.hand_description import HandDescription


class PositionTarget(NamedTuple):
    """The command `verb`, for its own `name`, with the value `scale * position + offset`."""

    verb: str
    name: str
    scale: float = 1.0
    offset: float = 0.0


def position_targets(description: HandDescription) -> dict[str, PositionTarget]:
    """A finger is flexed, a horn is turned to the angle that its joint reports, and any other joint is moved."""
    targets = {joint: PositionTarget("move", joint) for joint in description.movable}
    targets |= {finger: PositionTarget("flex", finger) for finger in description.fingers}
    for horn in description.plan.horns:
        targets[horn.servo.joint] = PositionTarget("turn", horn.servo.name, 1 / horn.gain, horn.zero)
    return targets | {joint: PositionTarget("move", joint) for joint in description.motors}
