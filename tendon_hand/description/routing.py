"""What moves what: a hand's channels, and the groups of joints that cords and equalities tie together."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tendon_hand.compiler.plan import DriveParams, HornPlan, Plan
from tendon_hand.description.equality_constraints import equality_ties
from tendon_hand.description.kinematics import Configuration
from tendon_hand.tendons.readings import crossed_dofs

Joints = frozenset[int]  # indices into the hand's joints


@dataclass(frozen=True)
class Channel:
    """One actuator: a drive on one cord, a spool with two, or a motor on a joint of the hand.

    Its *effort* is a tension, the difference of a spool's two, or a torque. Its *travel* is cord taken in, or an angle.
    """

    name: str
    """The name of the drive, or of the motor's joint."""
    joints: Joints
    """The joints that it exerts a torque on."""
    params: DriveParams | None = None
    """None for a motor."""
    antagonist: DriveParams | None = None
    horn: HornPlan | None = None
    """The servo, whose torque and travel then limit it."""

    @property
    def is_one_cord(self) -> bool:
        return bool(self.params and not self.antagonist)


@dataclass(frozen=True)
class Group:
    """Joints that cannot be solved apart, and the channels that move them."""

    joints: Joints
    channels: tuple[Channel, ...]
    carriers: Joints
    """The joints outside the group that its cords cross, such as a wrist."""


class Routing:
    """A hand's channels and groups.

    A *carrier* is a joint that is no knuckle and has an actuator of its own, as a wrist has. The cords that cross it
    load it, but it does not tie their fingers into one group.
    """

    def __init__(self, plan: Plan, configuration: Configuration) -> None:
        model, indices = configuration.model, configuration.indices
        self._plan = plan
        joint_of = {dof: at for at, dof in enumerate(indices.dofs.tolist())}

        def crossed(*tendons: int) -> Joints:
            return frozenset(joint_of[dof] for dof in crossed_dofs(model, tendons) if dof in joint_of)

        self.knuckles = {finger: frozenset(joints.tolist()) for finger, joints in indices.knuckles.items()}
        self._all_knuckles = knuckles = _union(self.knuckles.values())
        self._curling = frozenset(np.flatnonzero(indices.spans).tolist())
        self.channels: dict[str, Channel] = {}
        for name, params in plan.drives.items():
            cords = [cord for cord in (params.cord, params.antagonist) if cord]
            if all(cord in indices.cords for cord in cords):
                params, horn = plan.stands_for.get(name, (params, None))
                joints = crossed(*(indices.cords[cord] for cord in cords))
                self.channels[name] = Channel(name, joints, params, plan.antagonists.get(name), horn)
        for at, joint in enumerate(plan.joints):
            if joint.motor and not (plan.mount and joint.name in plan.mount.joints):
                self.channels[joint.name] = Channel(joint.name, frozenset([at]))

        self._equalities = [
            frozenset(joint_of[dof] for dof in tie if dof in joint_of) for tie in equality_ties(configuration)
        ]
        passive = np.flatnonzero(
            (model.tendon_stiffness + model.tendon_stiffnesspoly[:, 0] > 0) | model.tendon_limited
        ).tolist()
        self._cords = [each.joints for each in self.channels.values()] + [crossed(tendon) for tendon in passive]
        held = frozenset(at for at, joint in enumerate(plan.joints) if joint.motor or joint.is_held)
        driven = _union(each.joints for each in self.channels.values() if not each.joints & knuckles)
        self.carriers = (held | driven) - knuckles
        self.compliant_carriers = self.carriers - (
            driven - {at for at, joint in enumerate(plan.joints) if joint.is_held}
        )
        """The carriers that no channel moves: those with a `hold`, and an arm's. They give way as springs do."""
        self.groups = self._find_groups()
        self.group_of = {joint: at for at, group in enumerate(self.groups) for joint in group.joints}
        self.has_crossed_carriers = any(group.carriers for group in self.groups)
        self.wrist_groups = frozenset(
            at
            for at, group in enumerate(self.groups)
            if group.joints <= self.carriers and not any(each.params for each in group.channels)
        )
        """The numbers of the groups that are a carrier with a motor, which bears the fingers' weight."""
        closers = _union(finger.flex_tensions for finger in plan.fingers)
        self._others = [each for name, each in self.channels.items() if name not in closers]
        own = [each for each in self._others if not each.joints & self._curling]
        self.outside_flex = self.carriers | _union(each.joints for each in own)
        """The joints that `flex` leaves at their targets: carriers, and knuckles that spread by their own channels."""
        self.servoed = self.outside_flex & held
        """The joints outside `flex` that a motor or a `hold` keeps in place."""
        self.cord_held = _union(each.joints for each in own if each.is_one_cord) - held
        """The joints outside `flex` that stay in place only while their cords are commanded."""

    def closing(self, finger: str) -> tuple[Joints, list[Channel]]:
        """The joints that move as a finger closes, and the channels that `flex` commands, closers first."""
        closers = {each.name: each.flex_tensions.keys() for each in self._plan.fingers}
        # A cord that closes several fingers moves them all. Any other finger stays open.
        together = _connected(frozenset(closers[finger]), [frozenset(each) for each in closers.values()])
        knuckles = _union(self.knuckles[name] for name, drives in closers.items() if drives & together)
        barred = self.outside_flex | (self._all_knuckles - knuckles)
        joints = _connected(knuckles - self.outside_flex, [tie - barred for tie in self._cords] + self._equalities)
        channels = [self.channels[name] for name in closers[finger]]
        channels += [
            each for each in self._others if each.joints & joints and each.joints - self.outside_flex <= joints
        ]
        return joints | (_union(each.joints for each in channels) & self.servoed), channels

    def _find_groups(self) -> list[Group]:
        ties = [tie - self.carriers or tie - self.compliant_carriers for tie in self._cords] + self._equalities
        groups: list[Group] = []
        for channel in self.channels.values():
            seed = channel.joints - self.carriers or channel.joints - self.compliant_carriers
            if seed and not any(seed & group.joints for group in groups):
                joints = _connected(seed, ties)
                channels = [
                    each for each in self.channels.values() if (each.joints - self.carriers or each.joints) & joints
                ]
                groups.append(Group(joints, tuple(channels), _union(each.joints for each in channels) - joints))
        return sorted(groups, key=lambda group: min(group.joints))


def _union(sets: Iterable[Iterable]) -> frozenset:
    return frozenset().union(*sets)


def _connected(seed: frozenset, ties: list[frozenset]) -> frozenset:
    """`seed`, and all that a chain of ties leads to from it."""
    while (grown := seed | _union(tie for tie in ties if tie & seed)) != seed:
        seed = grown
    return seed
