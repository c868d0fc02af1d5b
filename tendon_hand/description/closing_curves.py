"""A finger's path from open to closed: the equilibria along it, and what each channel does there."""

from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tendon_hand.compiler.plan import FingerPlan, Plan
from tendon_hand.description.balance import Balance, Load
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.routing import Routing
from tendon_hand.description.solver import Equilibrium, Objective, forward_statics, inverse_statics
from tendon_hand.tendons.elementwise import Values
from tendon_hand.tendons.readings import Array

TAUT = 1.0  # N: the tension that keeps a cord taut, where the routing leaves a choice
_CLOSURE_TOLERANCE = 5e-4  # of interpolation along a curve
_MAX_CLOSURE_GAP = 0.1
_MAX_HALVINGS = 14  # a finger that snaps shut has a true jump, which no halving removes
_DRIVEN_STEPS = 32
_NEAR_END = 0.1  # a closure this near to 0 or 1 counts as open or closed
_SAG = 0.15  # of its range, by which one knuckle of an open finger may hang
_IDLE_SLACK = 2e-4  # m, in an antagonist that the springs do the work of
_MAX_CACHED = 256

Setpoints = dict[str, tuple[Values, Values]]
"""By channel: its effort and its travel."""


@dataclass(frozen=True)
class CurvePoint:
    tension: float
    """The greatest in any closing cord [N]."""
    angles: Array
    """Of the finger's knuckles."""
    closure: float
    fingertip: Array
    setpoints: Array
    """A row for each channel: its effort and its travel."""
    pose: Array
    """Of all the hand's joints."""


class ClosingCurve:
    """Points from open to closed, dense where they change.

    Attributes:
        channels: Those that `flex` commands, closers first.
        is_driven: Whether the finger needs its antagonists, spools or motors. If not, springs reopen it.
        crosses_cord_held: Whether its cords cross a joint, such as a wrist, that only other cords can hold.
    """

    def __init__(
        self,
        channels: list[str],
        joints: NDArray[np.int_],
        equilibria: list[CurvePoint],
        *,
        is_driven: bool,
        crosses_cord_held: bool,
    ) -> None:
        self.channels = channels
        self.joints = joints
        self.equilibria = equilibria
        self.is_driven = is_driven
        self.crosses_cord_held = crosses_cord_held
        self.closures: list[float] = np.maximum.accumulate([each.closure for each in equilibria]).tolist()
        self.table = np.array([each.setpoints for each in equilibria])
        self._rows = self.table.tolist()

    def setpoints(self, closure: float) -> Setpoints:
        """Each channel's effort and travel at the least tension that gives `closure`, or comes nearest to it."""
        index, share = self._locate(closure)
        pairs = zip(self.channels, self._rows[index - 1], self._rows[index], strict=True)
        return {name: (a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])) for name, a, b in pairs}

    def pose(self, closure: float) -> Array:
        """The angles of its `joints`."""
        index, share = self._locate(closure)
        before, after = (each.pose[self.joints] for each in self.equilibria[index - 1 : index + 1])
        return before + share * (after - before)

    def _locate(self, closure: float) -> tuple[int, float]:
        """The index of the first point at or past a closure, and the closure's share of the interval before it."""
        closure = min(closure, self.closures[-1] - 1e-9)
        if (index := bisect_left(self.closures, closure)) == 0:
            return 1, 0.0
        before, after = self.closures[index - 1 : index + 1]
        return index, (closure - before) / (after - before)


_CURVE_CACHE: dict[bytes, ClosingCurve] = {}


class FingerSolver:
    """One finger as it closes. Dry friction and contacts are left out, and other fingers stay as `base` has them."""

    def __init__(
        self, plan: Plan, configuration: Configuration, routing: Routing, finger: FingerPlan, base: Array
    ) -> None:
        indices = configuration.indices
        joints, channels = routing.closing(finger.name)
        channels = [replace(each, horn=None) for each in channels]  # what it takes, whether or not a servo has it
        self._finger = finger
        self._crosses_cord_held = any(each.joints & routing.cord_held for each in channels)
        self._closers = len(finger.flex_tensions)
        self._balance = self._pulled = Balance(plan, configuration, joints, channels)
        if any(not each.is_one_cord for each in channels[self._closers :]):
            self._pulled = Balance(plan, configuration, joints, channels[: self._closers])
        self._load = Load(base, {})
        self._knuckles = indices.knuckles[finger.name]
        self._weights = indices.closure_weights(self._knuckles)
        self._all_weights = indices.closure_weights(self._balance.joints)  # with the fingers that share its cords
        self._open = float(self._weights @ indices.homes)
        self.max_tension = min(plan.drives[drive].max_tension for drive in finger.flex_tensions)
        self.is_coupled = bool(self._balance.equality_count)

    def solve(self, tension: float, start: Array | None = None) -> CurvePoint:
        """The equilibrium with `tension` in each closing cord that is nearest to the pose `start`, or to open."""
        balance = self._pulled
        efforts = np.zeros(len(balance.channels))
        efforts[: self._closers] = tension / balance.force
        point = self._point(
            balance, forward_statics(balance, self._load, efforts, self._load.setpoints if start is None else start)
        )
        point.setpoints[self._closers :, 1] -= _IDLE_SLACK
        return point

    def curve(self) -> ClosingCurve:
        """The finger's closing curve. It is solved once for all hands in which this finger is the same."""
        key = self._fingerprint()
        if (curve := _CURVE_CACHE.get(key)) is None:
            for oldest in list(_CURVE_CACHE)[:-_MAX_CACHED]:
                _CURVE_CACHE.pop(oldest, None)
            curve = _CURVE_CACHE[key] = self._solve_curve()
        return curve

    def _solve_curve(self) -> ClosingCurve:
        if is_driven := not self._springs_reopen_it():
            points = [self._drive_to(closure) for closure in np.linspace(0, 1, _DRIVEN_STEPS + 1).tolist()]
        else:
            self._extend(points := [self.solve(0.0)], self.solve(self.max_tension), _MAX_HALVINGS)
        names = [each.name for each in self._balance.channels]
        return ClosingCurve(
            names, self._balance.joints, points, is_driven=is_driven, crosses_cord_held=self._crosses_cord_held
        )

    def _extend(self, points: list[CurvePoint], end: CurvePoint, halvings: int) -> None:
        """Add points up to `end`, halving the step in tension until straight lines between them are good enough."""
        start = points[-1]
        if halvings and end.closure - start.closure > 1e-9:
            middle = self.solve((start.tension + end.tension) / 2, start.pose)
            bend = abs(self._all_weights @ (middle.pose - (start.pose + end.pose) / 2))
            # Where the last knuckle arrives, a tiny bend can hide a large error in tension.
            arrives = end.closure - middle.closure < 1e-9
            if bend > _CLOSURE_TOLERANCE or arrives or end.closure - start.closure > _MAX_CLOSURE_GAP:
                self._extend(points, middle, halvings - 1)
                self._extend(points, end, halvings - 1)
                return
        points.append(end)

    def _springs_reopen_it(self) -> bool:
        """Whether springs reopen the finger. They are taken to, if it has no channel but its closers."""
        channels = self._balance.channels
        if not all(each.is_one_cord for each in channels):
            return False
        if len(channels) == self._closers:
            return True
        closed = self.solve(self.max_tension)
        reopened, indices = self.solve(0.0, closed.pose), self._balance.configuration.indices
        spans = np.abs(indices.spans[self._knuckles])
        is_open = np.abs(reopened.angles - indices.homes[self._knuckles])[spans > 0] < _SAG * spans[spans > 0]
        return closed.closure > 1 - _NEAR_END and abs(reopened.closure) < _NEAR_END and bool(is_open.all())

    def _drive_to(self, closure: float) -> CurvePoint:
        """The point at a closure, with the knuckles as evenly curled as the routing allows."""
        balance = self._balance
        angles = self._load.setpoints.copy()
        angles[self._knuckles] += closure * balance.configuration.indices.spans[self._knuckles]
        nothing = np.zeros(balance.count, bool)
        floors = np.array([TAUT * each.is_one_cord for each in balance.channels]) / balance.force
        knuckles = np.isin(balance.joints, self._knuckles)
        sums = self._weights[None], np.array([self._open + closure])
        goal = Objective(angles, nothing, nothing, knuckles, floors, sums=sums)
        return self._point(balance, inverse_statics(balance, self._load, goal, angles))

    def _point(self, balance: Balance, found: Equilibrium) -> CurvePoint:
        efforts = found.efforts * balance.units
        setpoints = np.column_stack([efforts, balance.travels(found.terms, found.efforts)])
        closure = float(self._weights @ found.pose) - self._open
        tip = balance.configuration.fingertip(self._finger.name)
        return CurvePoint(
            float(efforts[: self._closers].max()), found.pose[self._knuckles], closure, tip, setpoints, found.pose
        )

    def _fingerprint(self) -> bytes:
        """The curve's key in the cache: its limits, and the torques and geometry in poses across its range."""
        balance = self._balance
        model, indices = balance.configuration.model, balance.configuration.indices
        arrays = [balance.joints, self._weights, self._load.setpoints, balance.most, balance.units]
        for shares in (0.0, 1.0, np.linspace(0.3, 0.7, balance.count)):
            pose = self._load.setpoints.copy()
            pose[balance.joints] += shares * (indices.spans[balance.joints] + 0.1 * balance.scales)
            arrays += [*balance.linearise(pose, self._load), balance.configuration.fingertip(self._finger.name)]
        crossing = np.abs(balance.configuration.moment_arms()[:, balance.joints]).sum(axis=1) > 0
        arrays += [
            model.tendon_stiffness[crossing],
            model.tendon_stiffnesspoly[crossing],
            model.tendon_lengthspring[crossing],
        ]
        return repr((self._closers, self._crosses_cord_held, balance.channels)).encode() + b"".join(
            each.tobytes() for each in arrays
        )
