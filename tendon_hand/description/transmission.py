"""A hand's statics in one model. It turns requests by name into problems for the solver, and caches their set-up."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import mujoco
import numpy as np

from tendon_hand.compiler.plan import Plan
from tendon_hand.description.balance import Balance, Load
from tendon_hand.description.closing_curves import TAUT, ClosingCurve, FingerSolver, Setpoints
from tendon_hand.description.indices import ModelIndices
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.routing import Group, Routing
from tendon_hand.description.solver import Equilibrium, Objective, inverse_statics, loose_joints
from tendon_hand.errors import InputError, unknown
from tendon_hand.tendons.readings import Array

ANGLE_TOLERANCE = 0.0175  # of a pose that counts as met: a degree, or 0.175 mm of a slider
TIP_TOLERANCE = 0.001  # m


@dataclass
class Request:
    """A pose to hold. Joints are indices into the hand's."""

    angles: Array
    """Of all joints: the targets of the `named`, and where the others should stay."""
    named: tuple[int, ...] = ()
    fingertips: Mapping[str, Array] = field(default_factory=dict)
    forces: Mapping[str, Array] = field(default_factory=dict)
    cocontraction: Mapping[str, float] = field(default_factory=dict)
    """By finger: the least tension in its driven cords [N]."""
    sums: tuple[Array, Array] | None = None
    """As in an `Objective`."""


class HeldPose(NamedTuple):
    """The equilibrium of some groups of joints."""

    balance: Balance
    load: Load
    found: Equilibrium
    missed: list[str]
    """The joints and fingers for which the request was not met."""

    def setpoints(self) -> Setpoints:
        efforts = (self.found.efforts * self.balance.units).tolist()
        travels = self.balance.travels(self.found.terms, self.found.efforts).tolist()
        return {
            each.name: pair
            for each, pair in zip(self.balance.channels, zip(efforts, travels, strict=True), strict=True)
        }


class Transmission:
    """A hand's routing, closing curves and solvers. Call `checked` after a direct edit of the model.

    Attributes:
        base: The angles of all joints while the hand is open.
    """

    def __init__(self, plan: Plan, indices: ModelIndices, model: mujoco.MjModel, base: Array | None = None) -> None:
        self.plan = plan
        self.indices = indices
        self.model = model
        self.base = indices.homes if base is None else base
        self.fingers = {finger.name: finger for finger in plan.fingers}
        self.joint_at = {name: at for at, name in enumerate(indices.joint_names)}
        self._watched = (
            model.opt.gravity, model.body_mass, model.body_pos, model.body_quat, model.site_pos, model.eq_data,
            model.jnt_stiffness, model.qpos_spring, model.wrap_prm,
            model.tendon_stiffness, model.tendon_lengthspring, model.tendon_range,
        )  # fmt: skip
        self._watched_values = b""
        self._solvers: dict[str, FingerSolver] = {}
        self._curves: dict[str, ClosingCurve] = {}
        self._clusters: dict[frozenset[int], list[_Cluster]] = {}

    def checked(self) -> "Transmission":
        """Returns itself, after clearing its caches if the model has changed."""
        if (values := b"".join([array.tobytes() for array in self._watched])) != self._watched_values:
            self._watched_values = values
            self._solvers, self._curves, self._clusters = {}, {}, {}
            for name in ("configuration", "routing"):
                self.__dict__.pop(name, None)
        return self

    @cached_property
    def configuration(self) -> Configuration:
        return Configuration(self.model, self.indices)

    @cached_property
    def routing(self) -> Routing:
        self.configuration.update(self.indices.homes)
        return Routing(self.plan, self.configuration)

    def solver(self, finger: str) -> FingerSolver:
        """Raises `InputError` if there is no such finger, or one of its cords was removed."""
        if finger not in self._solvers:
            if finger not in self.fingers:
                raise InputError(unknown("finger", finger, self.fingers))
            if gone := [drive for drive in self.fingers[finger].flex_tensions if drive not in self.routing.channels]:
                raise InputError(f"{finger} has no statics: the cord of {gone[0]} was removed. Load the hand again.")
            self._solvers[finger] = FingerSolver(
                self.plan, self.configuration, self.routing, self.fingers[finger], self.base
            )
        return self._solvers[finger]

    def curve(self, finger: str) -> ClosingCurve:
        if finger not in self._curves:
            self._curves[finger] = self.solver(finger).curve()
        return self._curves[finger]

    def at(self, finger: str, closure: float) -> tuple[float, dict[str, float]]:
        """The greatest tension in a finger's closing cords at a closure [N], and the travel of each one's drive [m]."""
        setpoints = self.curve(finger).setpoints(closure)
        closers = self.fingers[finger].flex_tensions
        return max(setpoints[drive][0] for drive in closers), {drive: setpoints[drive][1] for drive in closers}

    def groups_of(self, joints: Collection[int]) -> frozenset[int]:
        """The numbers of the groups that have any of these joints."""
        group_of = self.routing.group_of
        return frozenset([group_of[joint] for joint in joints if joint in group_of])

    def hold(self, groups: frozenset[int], request: Request) -> list[HeldPose]:
        """Solve these groups, and those of the carriers that their cords cross."""
        if groups not in self._clusters:
            self._clusters[groups] = self._clustered(groups)
        parts: list[HeldPose] = []
        for cluster in self._clusters[groups]:  # each bears the weight of those before it where they are held
            parts.append(cluster.hold(replace(request, angles=parts[-1].found.pose) if parts else request))
        return parts

    def hold_finger(self, finger: str, request: Request) -> list[HeldPose]:
        """Solve the groups that have any of a finger's knuckles."""
        if finger not in self.fingers:
            raise InputError(unknown("finger", finger, self.fingers))
        return self.hold(self.groups_of(self.routing.knuckles[finger]), request)

    def _clustered(self, numbers: frozenset[int]) -> list["_Cluster"]:
        """Join the groups that share a carrier or a finger. Direct groups are all joined too, which is quicker."""
        groups = self.routing.groups
        numbers |= self.groups_of([joint for at in numbers for joint in groups[at].carriers])
        parts: list[list[Group]] = []
        for group in (groups[at] for at in sorted(numbers)):
            fingers = [each for each in self.routing.knuckles.values() if each & group.joints]
            reach = group.joints.union(group.carriers, *fingers)
            met = [part for part in parts if any(reach & (each.joints | each.carriers) for each in part)]
            parts = [part for part in parts if part not in met] + [[*(each for part in met for each in part), group]]
        clusters = [_Cluster(self, part) for part in parts]
        direct = [each for each in clusters if each.is_direct]
        if len(direct) > 1:
            direct = [_Cluster(self, [group for each in direct for group in each.groups])]
        return [*(each for each in clusters if not each.is_direct), *direct]


class _Cluster:
    """Groups that are solved as one."""

    def __init__(self, transmission: Transmission, groups: list[Group]) -> None:
        routing = transmission.routing
        self.groups = groups
        self._indices = transmission.indices
        channels = [channel for group in groups for channel in group.channels]
        joints = frozenset().union(*(group.joints | group.carriers for group in groups))
        self._balance = balance = Balance(transmission.plan, transmission.configuration, joints, channels)
        self._fingers = {name for name, knuckles in routing.knuckles.items() if knuckles & joints}
        self._fixed = np.isin(balance.joints, list(routing.carriers - routing.compliant_carriers))
        self._movable = ~np.isin(balance.joints, list(routing.carriers))
        # One cord alone cannot be tightened without moving its joints.
        floors = [TAUT * (each.is_one_cord and len(group.channels) > 1) for group in groups for each in group.channels]
        self._floors = np.array(floors) / balance.force
        self._cords_of = {
            name: np.array([each.is_one_cord and bool(each.joints & routing.knuckles[name]) for each in channels])
            for name in self._fingers
        }
        self._strokes = None
        if any(each.horn for each in channels):
            ends = [
                (-each.horn.payout, each.horn.servo.travel * each.horn.radius - each.horn.payout)
                if each.horn
                else (-1e3, 1e3)
                for each in channels
            ]
            self._strokes = (
                np.transpose(ends)
                - [each.params.slack if each.params else 0.0 for each in channels]
                + [[-1e-6], [1e-6]]
            )
        middle = self._indices.curled(0.5)
        terms = balance.linearise(middle, Load(middle, {}))
        levers = np.vstack([balance.actuation(terms, 0 * self._floors)[0].T, terms.normals[terms.is_equality]])
        is_square = len(channels) == len(levers) == balance.count == np.linalg.matrix_rank(levers, 1e-4)
        self.is_direct = bool(is_square and not any(each.is_one_cord for each in channels))
        """Whether each joint has a spool or a motor, so that every pose can be held, given the strength."""

    def hold(self, request: Request) -> HeldPose:
        balance = self._balance
        is_named = np.zeros(len(request.angles), bool)
        is_named.put(request.named, True)
        named = is_named[balance.joints]
        floors = self._floors
        for finger in self._fingers.intersection(request.cocontraction):
            floors = np.maximum(floors, self._cords_of[finger] * (request.cocontraction[finger] / balance.force))
        tips = {finger: point for finger, point in request.fingertips.items() if finger in self._fingers}
        goal = Objective(
            request.angles,
            self._fixed,
            named & self._movable,
            ~named & self._movable,
            floors,
            tips,
            request.sums,
            self._strokes,
            self.is_direct,
        )
        load = Load(request.angles, request.forces)
        found = inverse_statics(balance, load, goal, request.angles)
        misses = self._tip_misses(tips) if tips else {}
        if misses and max(misses.values()) > TIP_TOLERANCE:  # a straight finger cannot tell which way to bend
            start = request.angles.copy()
            knuckles = np.concatenate([self._indices.knuckles[name] for name in tips if misses[name] > TIP_TOLERANCE])
            bent = np.where(is_named | (self._indices.spans == 0), start, self._indices.curled(0.5))
            start[knuckles] = bent[knuckles]
            second = inverse_statics(balance, load, replace(goal, angles=start), start)
            if sum((others := self._tip_misses(tips)).values()) < sum(misses.values()) - TIP_TOLERANCE / 10:
                found, misses = second, others

        is_off = np.abs(found.pose - request.angles)[balance.joints] > ANGLE_TOLERANCE * balance.scales
        is_off &= goal.named | self._fixed
        missed = [finger for finger, miss in misses.items() if miss > TIP_TOLERANCE]
        if not self.is_direct and (tips or named.any()):
            loose = loose_joints(balance, load, found)
            is_off |= loose & named
            missed += [name for name in tips if np.isin(balance.joints[loose], self._indices.knuckles[name]).any()]
        for finger in self._fingers.intersection(request.cocontraction):
            tensions = found.efforts[self._cords_of[finger]] * balance.force
            if request.cocontraction[finger] > 1.02 * tensions.min(initial=np.inf if tensions.size else 0.0):
                missed.append(finger)
        missed += [self._indices.joint_names[at] for at in balance.joints[is_off].tolist()]
        return HeldPose(balance, load, found, list(dict.fromkeys(missed)))

    def _tip_misses(self, tips: Mapping[str, Array]) -> dict[str, float]:
        """By finger: its tip's distance from its target, in the pose that was solved last [m]."""
        configuration = self._balance.configuration
        return dict(zip(tips, map(math.dist, configuration.fingertips(tips).tolist(), tips.values()), strict=True))
