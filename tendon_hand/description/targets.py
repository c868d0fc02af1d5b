"""What a hand remembers between commands of poses, and how it turns the next one into setpoints."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tendon_hand.compiler.plan import Plan
from tendon_hand.description.closing_curves import ClosingCurve, Setpoints
from tendon_hand.description.grips import Grips
from tendon_hand.description.transmission import Request, Transmission
from tendon_hand.tendons.elementwise import Values
from tendon_hand.tendons.readings import Array


class Targets:
    """Views of one array, which is all zeros after a reset. In a batch, it has a column for each hand.

    Attributes:
        angles: Each joint's last target, less its angle in the open hand.
        closures: Each finger's last closure, where `is_flexed` says that this is newer than its joints' targets.
        cocontraction: Each finger's least tension [N].
        is_posed: For each drive: whether its last command was a pose, which it then keeps as a wrist moves.
        grips: Of the drives that grip.
    """

    def __init__(self, plan: Plan, values: Array) -> None:
        self.values = values
        ends = np.cumsum([len(plan.joints), *[len(plan.fingers)] * 3, len(plan.drives)])
        self.angles, self.closures, self.is_flexed, self.cocontraction, self.is_posed, grips = np.split(values, ends)
        self.grips = Grips(grips)

    @staticmethod
    def size(plan: Plan) -> int:
        return len(plan.joints) + 3 * len(plan.fingers) + (1 + Grips.ROWS) * len(plan.drives)


@dataclass
class PoseCommand:
    """A command by joint or by finger. In a batch, each value has a first axis for the hands."""

    angles: Mapping[str, Values] = field(default_factory=dict)
    fingertips: Mapping[str, Values] = field(default_factory=dict)
    fingers: tuple[str, ...] = ()
    """Those that are to be held as they are, with their present cocontraction."""


class Planner:
    """Turns the commands that need statics into setpoints, for one hand."""

    def __init__(self, transmission: Transmission) -> None:
        self.transmission = transmission

    def closure(self, finger: str, closure: Values) -> tuple[Setpoints, ClosingCurve]:
        """The setpoints on a finger's closing curve, and that curve; in a batch, the first hand's."""
        curve = self.transmission.curve(finger)
        return curve.setpoints(closure), curve

    def pose(self, targets: Targets, command: PoseCommand) -> tuple[Setpoints, list[str]]:
        """The setpoints of every channel that a command concerns, and the joints or fingers that will miss it.

        `targets` are those of one hand, and become the pose that it will hold.
        """
        transmission = self.transmission
        indices, routing = transmission.indices, transmission.routing
        angles = indices.homes + targets.angles
        fingers = list(transmission.fingers)
        for at in targets.is_flexed.nonzero()[0].tolist():
            curve = transmission.curve(fingers[at])
            moved = [joint not in routing.outside_flex for joint in curve.joints.tolist()]
            angles[curve.joints[moved]] = curve.pose(targets.closures[at])[moved]
            targets.is_flexed[at] = 0.0
        named = [transmission.joint_at[name] for name in command.angles]
        angles.put(named, list(command.angles.values()))
        angles = np.minimum(np.maximum(angles, indices.limits[:, 0]), indices.limits[:, 1])

        joints = set(named).union(*(routing.knuckles[finger] for finger in (*command.fingertips, *command.fingers)))
        groups = transmission.groups_of(joints)
        if routing.has_crossed_carriers and targets.is_posed.any():
            carriers = joints.union(*(routing.groups[at].carriers for at in groups))
            posed = {
                drive
                for drive, is_posed in zip(transmission.plan.drives, targets.is_posed.tolist(), strict=True)
                if is_posed
            }
            groups |= {
                at
                for at, group in enumerate(routing.groups)
                if group.carriers & carriers and all(each.name in posed for each in group.channels if each.params)
            }
        groups |= routing.wrist_groups
        cocontraction = {
            name: least for name, least in zip(fingers, targets.cocontraction.tolist(), strict=True) if least
        }
        setpoints: Setpoints = {}
        missed: list[str] = []
        held = angles
        for each in transmission.hold(groups, Request(angles, tuple(named), command.fingertips, {}, cocontraction)):
            setpoints |= each.setpoints()
            missed += each.missed
            held = each.found.pose
        if routing.compliant_carriers:
            held[list(routing.compliant_carriers)] = angles[list(routing.compliant_carriers)]
        targets.angles[:] = held - indices.homes
        return setpoints, missed

    def route_changes(self, targets: Array, finger: str) -> dict[str, Values]:
        """By each drive that `flex` commands: how much the joints that `flex` leaves alone shorten its route [m].

        `targets` are `Targets.angles`.
        """
        transmission = self.transmission
        curve, routing = transmission.curve(finger), transmission.routing
        channels = [each for each in (routing.channels[name] for name in curve.channels) if each.params]
        crossed = frozenset().union(*(each.joints for each in channels))
        apart = sorted(crossed - (set(curve.joints.tolist()) - routing.servoed))
        if not targets[apart].any():
            return {}
        cords = [transmission.indices.cords[each.params.cord] for each in channels if each.params]

        def taken_in(moves: Array) -> Array:
            angles = transmission.indices.homes.copy()
            angles[apart] += moves
            transmission.configuration.update(angles)
            return transmission.configuration.taken_in()[cords]

        changes = np.apply_along_axis(taken_in, 0, targets[apart])
        return dict(
            zip((each.name for each in channels), changes.tolist() if changes.ndim == 1 else changes, strict=True)
        )
