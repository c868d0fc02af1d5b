"""The balance of torques on some joints of a hand, and all that limits it, linearised about a pose.

    passive(q) + actuation(q) @ efforts + normals(q).T @ reactions = 0

Everything here is scaled to be of order one, so that one set of tolerances serves any hand.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tendon_hand.compiler.plan import DriveParams, Plan
from tendon_hand.description.equality_constraints import EqualityConstraints
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.routing import Channel
from tendon_hand.tendons.elementwise import Values, clip
from tendon_hand.tendons.readings import Array

_SLIDER_UNIT = 0.01  # m, which counts as a radian does
_NUDGE = 1e-6
_NO_LIMIT = 1e6


class Load(NamedTuple):
    """What acts on the joints from outside the transmission."""

    setpoints: Array
    """Of every joint of the hand. A motor that is no channel pulls towards its own, as a spring does."""
    forces: Mapping[str, Array]
    """By finger: what its tip exerts, in the world frame [N]."""


class Linearised(NamedTuple):
    """A balance at one pose. Its columns are scaled joints."""

    passive: Array
    arms: Array
    """A row for each channel's cord or motor, and then for each spool's antagonist [m]."""
    taken_in: Array
    """Likewise [m, or a motor's angle]."""
    normals: Array
    """A row for each joint's stops, each cord's stops and each equality, in that order."""
    low: Array
    high: Array
    """How far a step may go along each of `normals`."""


def antagonist_tension(first: DriveParams, second: DriveParams, effort: Values, taken_in: Values = 0.0) -> Values:
    """Of a spool whose cords' tensions differ by `effort` [N], and whose two routes are together `taken_in` [m]."""
    share = second.stiffness / (first.stiffness + second.stiffness)
    taut = first.pretension - share * (effort + first.stiffness * (taken_in + first.slack + second.slack))
    return clip(taut, clip(-effort, 0.0, math.inf), math.inf)


class Balance:
    """The joints at `joints`, moved by `channels`. All others stay where a pose has them.

    Attributes:
        scales: The angle of each joint that counts as 1.
        units: The effort of each channel that counts as 1 [N or N·m].
        least: The least effort of each channel, and `most` the greatest, in those units.
    """

    def __init__(
        self, plan: Plan, configuration: Configuration, joints: Collection[int], channels: Sequence[Channel]
    ) -> None:
        model, indices = configuration.model, configuration.indices
        self.configuration = configuration
        self.channels = channels
        self.joints = at = np.array(sorted(joints))
        self.count = len(at)
        planned = [plan.joints[each] for each in at]
        self.scales = np.array([_SLIDER_UNIT if joint.is_slider else 1.0 for joint in planned])
        self.stops = indices.limits[at].T.clip(-_NO_LIMIT, _NO_LIMIT)
        names = {each.name for each in channels}
        self.springs = np.array(
            [each.motor.stiffness if each.motor and each.name not in names else 0.0 for each in planned]
        )
        self._has_springs = bool(self.springs.any())

        # A motor is a cord of its own, after the model's tendons, with a moment arm of 1.
        self._motors = np.eye(len(plan.joints))[[min(each.joints) for each in channels if not each.params]]
        motor_rows = iter(range(model.ntendon, model.ntendon + len(channels)))
        rows = [indices.cords[each.params.cord] if each.params else next(motor_rows) for each in channels]
        self.spools = np.array([number for number, each in enumerate(channels) if each.antagonist], int)
        pairs = [(each.params, each.antagonist) for each in channels if each.params and each.antagonist]
        self._rows = np.array(rows + [indices.cords[second.cord] for _, second in pairs], int)
        self._first, self._second = (_side_by_side([pair[side] for pair in pairs]) for side in (0, 1))
        self._share = self._second.stiffness / (self._first.stiffness + self._second.stiffness)

        configuration.update(indices.homes)
        arms = np.abs(configuration.moment_arms()[:, at] * self.scales)
        self._arm = max(float(arms[[row for row in rows if row < model.ntendon]].max(initial=0.0)), 1e-3)
        self.force = max([each.params.max_tension for each in channels if each.params], default=50.0) / 5
        self.torque = self.force * self._arm
        self.units, self.least, self.most, self.rigidities = (
            np.array([self._rated(plan, each) for each in channels]).reshape(-1, 4).T
        )
        self.limited = np.flatnonzero(model.tendon_limited & (arms.sum(axis=1) > 1e-9))
        self._equalities = EqualityConstraints(model, configuration.data, indices.dofs[at], indices.dofs[at])
        self.equality_count = self._equalities.count
        self.identity = np.eye(self.count)

    def _rated(self, plan: Plan, channel: Channel) -> tuple[float, float, float, float]:
        """A channel's unit, its least and greatest effort in that unit, and its stiffness while it holds still."""
        if params := channel.params:
            most, give = (
                params.max_tension,
                1 / (params.stiffness + (channel.antagonist.stiffness if channel.antagonist else 0)),
            )
            if horn := channel.horn:
                most, give = (
                    min(most, horn.servo.stall_torque / horn.radius),
                    give + horn.radius**2 / horn.servo.stiffness,
                )
            return self.force, -most / self.force if channel.antagonist else 0.0, most / self.force, 1 / give
        joint = plan.joints[min(channel.joints)]
        assert joint.motor
        unit = self.torque / (_SLIDER_UNIT if joint.is_slider else 1.0)
        most = min(joint.motor.max_torque / unit, _NO_LIMIT)
        return unit, -most, most, joint.motor.stiffness

    def within_stops(self, angles: Array) -> Array:
        return np.minimum(np.maximum(angles, self.stops[0]), self.stops[1])

    def constraints(self, pose: Array) -> tuple[Array, Array, Array]:
        """Take a pose. Returns its `normals`, `low` and `high`, as in `Linearised`."""
        configuration, at = self.configuration, self.joints
        configuration.update(pose)
        normals, (low, high) = self.identity, (self.stops - pose[at]) / self.scales
        if self.limited.size:
            gaps = configuration.model.tendon_range[self.limited].T - configuration.data.ten_length[self.limited]
            normals = np.vstack(
                [normals, configuration.moment_arms()[self.limited][:, at] * (self.scales / -self._arm)]
            )
            low, high = np.hstack([(low, high), (gaps / self._arm).clip(-_NO_LIMIT, _NO_LIMIT)])
        if self.equality_count:
            errors, jacobian = self._equalities.errors()
            indices = configuration.indices
            rows = jacobian[:, indices.dofs[at]] * indices.signs[at] * self.scales
            size = np.linalg.norm(rows, axis=1).clip(1e-9)
            normals = np.vstack([normals, rows / size[:, None]])
            low, high = np.append(low, -errors / size), np.append(high, -errors / size)
        return normals, low, high

    def linearise(self, pose: Array, load: Load) -> Linearised:
        configuration, at = self.configuration, self.joints
        constraints = self.constraints(pose)
        torques = configuration.passive_torques()
        if load.forces:
            torques -= np.concatenate(list(load.forces.values())) @ configuration.jacobians(load.forces)
        torques = torques[at]
        if self._has_springs:
            torques += self.springs * (load.setpoints - pose)[at]
        arms, taken_in = configuration.moment_arms(), configuration.taken_in()
        if len(self._motors):
            arms, taken_in = np.concatenate([arms, self._motors]), np.concatenate([taken_in, self._motors @ pose])
        arms = arms.take(self._rows, 0).take(at, 1) * self.scales
        return Linearised(torques * (self.scales / self.torque), arms, taken_in[self._rows], *constraints)

    def antagonist_tensions(self, point: Linearised, efforts: Array) -> Array:
        """Of each spool [N]."""
        both = point.taken_in[self.spools] + point.taken_in[len(self.channels) :]
        return antagonist_tension(self._first, self._second, efforts[self.spools] * self.force, both)

    def actuation(self, point: Linearised, efforts: Array) -> tuple[Array, Array]:
        """The matrix and the offset that give the torques of all but the reactions, for efforts near these."""
        count = len(self.channels)
        matrix = point.arms[:count].T * (self.units / self.torque)
        if not self.spools.size:
            return matrix, point.passive
        both = point.arms.take(self.spools, 0) + point.arms[count:]
        if not np.count_nonzero(both):  # mirrored cords: their pretension turns nothing
            return matrix, point.passive
        both = both.T / self._arm
        pulls = efforts[self.spools]
        second = self.antagonist_tensions(point, efforts) / self.force
        slopes = np.where(second <= 0, 0.0, np.where(second + pulls <= 1e-12, -1.0, -self._share))
        matrix[:, self.spools] += both * slopes
        return matrix, point.passive + both @ (second - slopes * pulls)

    def torques(self, point: Linearised, efforts: Array, reactions: Array) -> Array:
        """What is left over on each joint."""
        matrix, offset = self.actuation(point, efforts)
        return offset + matrix @ efforts + reactions @ point.normals

    def stiffness(self, pose: Array, load: Load, point: Linearised, efforts: Array, reactions: Array) -> Array:
        """How the torques fall as each joint moves, at steady efforts. `point` is that of `pose`."""
        here = self.torques(point, efforts, reactions)
        columns = []
        for joint, scale in zip(self.joints, self.scales, strict=True):
            nudged = pose.copy()
            nudged[joint] += _NUDGE * scale
            columns.append(here - self.torques(self.linearise(nudged, load), efforts, reactions))
        self.configuration.update(pose)
        return np.transpose(columns) / _NUDGE

    def holding_stiffness(self, point: Linearised, efforts: Array) -> Array:
        """What the channels add to `stiffness` while they hold their travels. A slack cord adds nothing."""
        levers = self.actuation(point, efforts)[0] * (self.torque / self.units)
        is_taut = (efforts > 1e-5) | (self.least < 0)
        return (levers * (self.rigidities * is_taut)) @ levers.T / self.torque

    def travels(self, point: Linearised, efforts: Array) -> Array:
        """Of each channel. With its effort, `DriveParams.reel_for` makes it what the drive is to take in."""
        count = len(self.channels)
        travels = point.taken_in[:count].copy()
        if self.spools.size:
            first, second = self._first, self._second
            pulls = efforts[self.spools] * self.force
            beyond = self.antagonist_tensions(point, efforts) - first.pretension
            # The cord that pulls harder is the one that is sure to be taut.
            back = -second.reel_for(point.taken_in[count:], beyond) - first.reel_for(0.0, pulls)
            travels[self.spools] = np.where(pulls >= 0, travels[self.spools] + beyond / first.stiffness, back)
        return travels

    def reaction_tensions(self, reactions: Array) -> Array:
        """What the stops of each of the `limited` cords add to its tension [N]."""
        return -reactions[self.count :][: len(self.limited)] * self.force


def _side_by_side(params: list[DriveParams]) -> DriveParams:
    """One record, with an array for each number that a spool's law reads."""
    stiffness, slack, pretension = (
        np.array([(each.stiffness, each.slack, each.pretension) for each in params]).reshape(-1, 3).T
    )
    return DriveParams("", 0.0, 0.0, stiffness, slack, 0.0, pretension=pretension)
