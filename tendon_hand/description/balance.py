"""The balance of torques on some joints of a hand, and all that limits it, linearised about a pose.

    passive(q) + actuation(q) @ efforts + normals(q).T @ reactions = 0

Everything here is scaled to be of order one, so that one set of tolerances serves any hand.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.compiler.plan import DriveParams, Plan
from tendon_hand.description.equality_constraints import EqualityConstraints
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.routing import Channel
from tendon_hand.tendons.elementwise import Values, clip
from tendon_hand.tendons.readings import Array

SLIDER_UNIT = 0.01  # m, which counts as a radian does
_DIFFERENCE_STEP = 1e-6
_NO_LIMIT = 1e6


class Load(NamedTuple):
    """What acts on the joints from outside the transmission."""

    setpoints: Array
    """A target angle for every joint of the hand. A motor that is no channel pulls its joint there, like a spring."""
    forces: Mapping[str, Array]
    """By finger: what its tip exerts, in the world frame [N]."""


class BalanceTerms(NamedTuple):
    """The terms of the balance of torques, linearised at one pose. Each column is a joint, in scaled units."""

    passive: Array
    """The torques of springs, gravity and the load."""
    arms: Array
    """Moment arms: a row for each channel's cord or motor, and then for each spool's antagonist [m]."""
    taken_in: Array
    """For each row of `arms`: the cord that is taken in [m], or a motor's angle."""
    normals: Array
    """The constraints' Jacobian: a row for each joint's stops, each cord's stops and each equality, in that order."""
    low: Array
    high: Array
    """How far a step may go along each of `normals`."""

    @property
    def is_equality(self) -> NDArray[np.bool_]:
        """A mask of the `normals` that allow no motion."""
        return self.low == self.high


def antagonist_tension(first: DriveParams, second: DriveParams, effort: Values, taken_in: Values = 0.0) -> Values:
    """The tension in a spool's antagonist [N].

    `effort` is the difference of the two cords' tensions [N]. `taken_in` is how much shorter the two routes are
    together than in the open hand [m].
    """
    share = second.stiffness / (first.stiffness + second.stiffness)
    taut = first.pretension - share * (effort + first.stiffness * (taken_in + first.slack + second.slack))
    return clip(taut, clip(-effort, 0.0, math.inf), math.inf)


class Balance:
    """The balance of torques on `joints`, which `channels` move. The hand's other joints stay where a pose has them.

    Attributes:
        scales: The angle of each joint that counts as 1.
        units: The effort of each channel that counts as 1 [N or N·m].
        least: The least effort of each channel, and `most` the greatest, in those units.
        force: The tension that counts as 1 [N].
        torque: The joint torque that counts as 1 [N·m].
        rigidities: Each channel's stiffness while it holds its travel.
        spools: The numbers of the channels that have an antagonist.
        limited: The model's tendons that cross these joints and have stops.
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
        self.scales = np.array([SLIDER_UNIT if joint.is_slider else 1.0 for joint in planned])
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
        self._agonists, self._antagonists = (_stacked_params([pair[side] for pair in pairs]) for side in (0, 1))
        self._share = self._antagonists.stiffness / (self._agonists.stiffness + self._antagonists.stiffness)

        configuration.update(indices.homes)
        arms = np.abs(configuration.moment_arms()[:, at] * self.scales)
        self._arm = max(float(arms[[row for row in rows if row < model.ntendon]].max(initial=0.0)), 1e-3)
        self.force = max([each.params.max_tension for each in channels if each.params], default=50.0) / 5
        self.torque = self.force * self._arm
        self.units, self.least, self.most, self.rigidities = (
            np.array([self._channel_limits(plan, each) for each in channels]).reshape(-1, 4).T
        )
        self._torque_per_arm, self._per_torque = self.units / self.torque, self.scales / self.torque
        self.limited = np.flatnonzero(model.tendon_limited & (arms.sum(axis=1) > 1e-9))
        self._dofs, self._per_unit = indices.dofs[at], indices.signs[at] * self.scales
        self._arm_entries, self._limited_entries = (
            model.nv * tendons[:, None] + self._dofs for tendons in (self._rows, self.limited)
        )
        self._motor_slopes = np.zeros((len(self._motors), model.nv))
        self._motor_slopes[:, indices.dofs] = -self._motors * indices.signs
        self._equalities = EqualityConstraints(model, configuration.data, self._dofs, self._dofs)
        self.equality_count = self._equalities.count
        self.identity = np.eye(self.count)

    def _channel_limits(self, plan: Plan, channel: Channel) -> tuple[float, float, float, float]:
        """A channel's unit, its least and greatest effort in that unit, and its stiffness while it holds still."""
        if params := channel.params:
            most, compliance = (
                params.max_tension,
                1 / (params.stiffness + (channel.antagonist.stiffness if channel.antagonist else 0)),
            )
            if horn := channel.horn:
                most, compliance = (
                    min(most, horn.servo.stall_torque / horn.radius),
                    compliance + horn.radius**2 / horn.servo.stiffness,
                )
            return self.force, -most / self.force if channel.antagonist else 0.0, most / self.force, 1 / compliance
        joint = plan.joints[min(channel.joints)]
        assert joint.motor
        unit = self.torque / (SLIDER_UNIT if joint.is_slider else 1.0)
        most = min(joint.motor.max_torque / unit, _NO_LIMIT)
        return unit, -most, most, joint.motor.stiffness

    def within_stops(self, angles: Array) -> Array:
        return np.minimum(np.maximum(angles, self.stops[0]), self.stops[1])

    def constraints(self, pose: Array) -> tuple[Array, Array, Array]:
        """Move the configuration to a pose. Returns its `normals`, `low` and `high`, as in `BalanceTerms`."""
        configuration = self.configuration
        configuration.update(pose)
        bounds = (self.stops - pose[self.joints]) / self.scales
        if not self.limited.size and not self.equality_count:
            return self.identity, bounds[0], bounds[1]
        normals, gaps = [self.identity], [bounds]
        if self.limited.size:
            normals.append(configuration.slopes().take(self._limited_entries) * (self._per_unit / self._arm))
            spare = configuration.model.tendon_range[self.limited].T - configuration.data.ten_length[self.limited]
            gaps.append(np.minimum(np.maximum(spare / self._arm, -_NO_LIMIT), _NO_LIMIT))
        if self.equality_count:
            errors, jacobian = self._equalities.errors()
            rows = jacobian.take(self._dofs, 1) * self._per_unit
            size = np.maximum(np.sqrt((rows * rows).sum(axis=1)), 1e-9)
            normals.append(rows / size[:, None])
            gaps.append(np.array([-errors / size] * 2))
        bounds = np.concatenate(gaps, axis=1)
        return np.concatenate(normals), bounds[0], bounds[1]

    def linearise(self, pose: Array, load: Load) -> BalanceTerms:
        configuration, at = self.configuration, self.joints
        constraints = self.constraints(pose)
        torques = configuration.passive_torques()
        if load.forces:
            torques -= np.concatenate(list(load.forces.values())) @ configuration.jacobians(load.forces)
        torques = torques[at]
        if self._has_springs:
            torques += self.springs * (load.setpoints - pose)[at]
        slopes, taken_in = configuration.slopes(), configuration.taken_in()
        if len(self._motors):
            slopes = np.concatenate([slopes, self._motor_slopes])
            taken_in = np.concatenate([taken_in, self._motors @ pose])
        arms = slopes.take(self._arm_entries) * -self._per_unit
        return BalanceTerms(torques * self._per_torque, arms, taken_in[self._rows], *constraints)

    def antagonist_tensions(self, terms: BalanceTerms, efforts: Array) -> Array:
        """The tension in each spool's antagonist [N]."""
        both = terms.taken_in[self.spools] + terms.taken_in[len(self.channels) :]
        return antagonist_tension(self._agonists, self._antagonists, efforts[self.spools] * self.force, both)

    def actuation(self, terms: BalanceTerms, efforts: Array) -> tuple[Array, Array]:
        """The joint torques, without the reactions, as `matrix @ efforts + offset`. It holds near these efforts."""
        count = len(self.channels)
        matrix = terms.arms[:count].T * self._torque_per_arm
        if not self.spools.size:
            return matrix, terms.passive
        both = terms.arms.take(self.spools, 0) + terms.arms[count:]
        if not np.count_nonzero(both):  # mirrored cords: their pretension turns nothing
            return matrix, terms.passive
        both = both.T / self._arm
        pulls = efforts[self.spools]
        second = self.antagonist_tensions(terms, efforts) / self.force
        slopes = np.where(second <= 0, 0.0, np.where(second + pulls <= 1e-12, -1.0, -self._share))
        matrix[:, self.spools] += both * slopes
        return matrix, terms.passive + both @ (second - slopes * pulls)

    def torques(self, terms: BalanceTerms, efforts: Array, reactions: Array) -> Array:
        """The net torque on each joint, which is 0 in equilibrium."""
        matrix, offset = self.actuation(terms, efforts)
        return offset + matrix @ efforts + reactions @ terms.normals

    def nudged(self, pose: Array, load: Load, terms: BalanceTerms) -> list[BalanceTerms]:
        """`terms`, which are those at `pose`; and then those after a tiny move of each joint."""
        found = [terms]
        for joint, scale in zip(self.joints, self.scales, strict=True):
            moved = pose.copy()
            moved[joint] += _DIFFERENCE_STEP * scale
            found.append(self.linearise(moved, load))
        self.configuration.update(pose)
        return found

    def stiffness(self, nudged: list[BalanceTerms], efforts: Array, reactions: Array) -> Array:
        """The joint stiffness matrix at steady efforts, by finite differences between the `nudged` terms."""
        torques = np.transpose([self.torques(terms, efforts, reactions) for terms in nudged])
        return (torques[:, :1] - torques[:, 1:]) / _DIFFERENCE_STEP

    def holding_stiffness(self, terms: BalanceTerms, efforts: Array) -> Array:
        """What the channels add to `stiffness` while they hold their travels. A slack cord adds nothing."""
        levers = self.actuation(terms, efforts)[0] * (self.torque / self.units)
        is_taut = (efforts > 1e-5) | (self.least < 0)
        return (levers * (self.rigidities * is_taut)) @ levers.T / self.torque

    def travels(self, terms: BalanceTerms, efforts: Array) -> Array:
        """Each channel's travel. `DriveParams.reel_for` adds the slack and the stretch under its effort."""
        count = len(self.channels)
        travels = terms.taken_in[:count].copy()
        if self.spools.size:
            first, second = self._agonists, self._antagonists
            pulls = efforts[self.spools] * self.force
            beyond = self.antagonist_tensions(terms, efforts) - first.pretension
            # The cord that pulls harder is the one that is sure to be taut.
            back = -second.reel_for(terms.taken_in[count:], beyond) - first.reel_for(0.0, pulls)
            travels[self.spools] = np.where(pulls >= 0, travels[self.spools] + beyond / first.stiffness, back)
        return travels

    def reaction_tensions(self, reactions: Array) -> Array:
        """What the stops of each of the `limited` cords add to its tension [N]."""
        return -reactions[self.count :][: len(self.limited)] * self.force


def _stacked_params(params: list[DriveParams]) -> DriveParams:
    """One record, with an array for each number that a spool's law reads."""
    stiffness, slack, pretension = (
        np.array([(each.stiffness, each.slack, each.pretension) for each in params]).reshape(-1, 3).T
    )
    return DriveParams("", 0.0, 0.0, stiffness, slack, 0.0, pretension=pretension)
