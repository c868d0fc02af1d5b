"""What holds a pose, and what a free finger does under a steady pull, without stepping through time."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.compiler.plan import closures_at
from tendon_hand.description.closing_curves import CurvePoint
from tendon_hand.description.fingertip_limits import max_force, tip_stiffness
from tendon_hand.description.transmission import ANGLE_TOLERANCE, HeldPose, Request, Transmission
from tendon_hand.errors import InputError, finite, shown, unknown
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array

Angles = Mapping[str, float] | None


@dataclass(frozen=True)
class Solution:
    """The pose that is nearest to the one asked for, among those that the hand can hold, and what holds it.

    Attributes:
        reachable: Whether all that was asked is met: angles within 1°, and fingertips within 1 mm.
        missed: The joints and fingers for which it is not.
        angles: By joint [rad, or m for a slider].
        fingertips: By finger, in the world frame [m].
        tensions: By cord, as a state reports them [N].
        travels: By drive, with slack and stretch: ready for `hand.reel` [m].
        torques: Of each motor on the hand, by joint [N·m].
    """

    reachable: bool
    missed: tuple[str, ...]
    angles: dict[str, float]
    fingertips: dict[str, Array]
    tensions: dict[str, float]
    travels: dict[str, float]
    torques: dict[str, float]


@dataclass(frozen=True)
class Reach:
    """The nearest that a free fingertip comes to a point, under steady tensions.

    Attributes:
        reachable: Whether the miss is within the tolerance.
        miss: The distance from the point [m].
        fingertip: Its position in the world frame [m].
        tensions: By drive [N]. They are ready for `hand.pull`, if springs reopen the finger.
        angles: By knuckle, ready for `hand.move` [rad].
        closure: Of the finger.
    """

    reachable: bool
    miss: float
    fingertip: Array
    tensions: dict[str, float]
    angles: dict[str, float]
    closure: float


class Statics:
    """The balance of springs, gravity and cords on a hand that touches nothing.

    A simulated finger stops short of these answers by its dry friction: about `frictionloss / stiffness` radians.
    Tensions and closures out of range are clamped. An unknown name, or a value that is not finite, raises `InputError`.
    """

    def __init__(self, transmission: Transmission) -> None:
        self._transmission = transmission

    @property
    def transmission(self) -> Transmission:
        """Internal: the routing and its solvers, up to date with the model."""
        return self._transmission.checked()

    def solve(
        self,
        angles: Angles = None,
        forces: Mapping[str, ArrayLike] | None = None,
        *,
        fingertips: Mapping[str, ArrayLike] | None = None,
        cocontraction: Mapping[str, float] | None = None,
    ) -> Solution:
        """The least tensions that hold a pose, with every cord within its limit, and taut where that is possible.

        Args:
            angles: By joint [rad]. The other joints stay as near to open as the routing lets them.
            forces: By finger: the force that its tip exerts, in the world frame [N].
            fingertips: By finger: where its tip is to be, in the world frame [m].
            cocontraction: By finger: the least tension in its driven cords [N].

        Returns:
            That pose or the nearest, with its tensions and travels.
        """
        transmission = self.transmission
        request = self._request(angles)
        request.forces = _by_name("forces", forces, "finger", transmission.fingers, values.vector)
        request.fingertips = _by_name("fingertips", fingertips, "finger", transmission.fingers, values.vector)
        request.cocontraction = _by_name("cocontraction", cocontraction, "finger", transmission.fingers, finite)
        return _solution(
            transmission, request, transmission.hold(frozenset(range(len(transmission.routing.groups))), request)
        )

    def max_force(self, finger: str, angles: Angles, direction: ArrayLike) -> float:
        """The greatest force that a fingertip can exert exactly along a direction, and stay in its pose.

        Args:
            finger: Its name.
            angles: The pose, by joint [rad]. A joint that is left out goes where the routing takes it.
            direction: In the world frame. Its length does not matter.

        Returns:
            Newtons: 0 if a cord would have to push, and infinity if the joints' bearings or stops take all of it.
        """
        along = values.vector(direction, "direction")
        if not (length := np.linalg.norm(along)):
            raise InputError("direction is all zeros. Give one such as (1, 0, 0).")
        request = self._request(angles)
        held = self.transmission.hold_finger(finger, request)
        return max_force(self.transmission.plan, held, request, finger, along / length)

    def stiffness(self, finger: str, angles: Angles, cocontraction: float = 0.0) -> Array:
        """How a fingertip resists a small push, while its drives hold their cords' lengths.

        Args:
            finger: Its name.
            angles: The pose, by joint [rad]. It is the nearest that can be held.
            cocontraction: The least tension in its driven cords [N].

        Returns:
            3 by 3, in the world frame [N/m]. A direction in which no joint lets it move has 1e7.
        """
        request = self._request(angles)
        request.cocontraction = {finger: finite(cocontraction, "cocontraction")}
        return tip_stiffness(self.transmission.hold_finger(finger, request), finger)

    def pose(self, finger: str, tension: float) -> dict[str, float]:
        """The pose in which a finger rests.

        Args:
            finger: Its name.
            tension: In each cord that closes it [N].

        Returns:
            Its knuckles' angles [rad].
        """
        angles = self._rest(finger, tension).angles.tolist()
        return dict(zip((joint.name for joint in self._transmission.fingers[finger].knuckles), angles, strict=True))

    def fingertip(self, finger: str, tension: float) -> Array:
        """Where a finger's tip rests.

        Args:
            finger: Its name.
            tension: In each cord that closes it [N].

        Returns:
            A position in the world frame [m].
        """
        return self._rest(finger, tension).fingertip

    def reach(self, finger: str, position: ArrayLike, tolerance: float = 0.001) -> Reach:
        """Inverse statics: the tensions that bring a fingertip nearest to a point.

        Args:
            finger: Its name.
            position: The point, in the world frame [m].
            tolerance: The greatest miss that counts as reached [m].

        Returns:
            The tensions by drive, with the pose that they give and its miss.
        """
        point = values.vector(position, "position")
        tolerance = values.not_negative(tolerance, "tolerance")
        transmission = self.transmission
        # From the nearest point of its closing curve, since a finger on one cord reaches nothing else.
        start = min(
            transmission.curve(finger).equilibria, key=lambda each: float(np.linalg.norm(each.fingertip - point))
        )
        pose = np.where(
            np.isin(np.arange(len(start.pose)), list(transmission.routing.carriers)), transmission.base, start.pose
        )
        request = Request(pose, fingertips={finger: point})
        held = self.transmission.hold_finger(finger, request)
        solution = _solution(transmission, request, held)
        miss = float(np.linalg.norm(solution.fingertips[finger] - point))
        planned = transmission.fingers[finger]
        efforts = {name: effort for each in held for name, (effort, _) in each.setpoints().items()}
        tensions = {name: effort for name, effort in efforts.items() if name in transmission.plan.drives}
        angles = {joint.name: solution.angles[joint.name] for joint in planned.knuckles}
        return Reach(
            miss <= tolerance,
            miss,
            solution.fingertips[finger],
            tensions,
            angles,
            closures_at([planned], angles)[finger],
        )

    def tension(self, finger: str, closure: float) -> float:
        """The least tension that holds a finger at a closure.

        Args:
            finger: Its name.
            closure: From 0 (open) to 1 (closed).

        Returns:
            The tension in each cord that closes it [N].
        """
        return self.transmission.at(finger, finite(closure, "closure"))[0]

    def travel(self, finger: str, closure: float) -> float:
        """The cord that is taken in between open and a closure.

        Args:
            finger: Its name.
            closure: From 0 (open) to 1 (closed).

        Returns:
            The travel [m], without slack and stretch; of the first cord, if several close the finger.
        """
        _, travels = self.transmission.at(finger, finite(closure, "closure"))
        return next(iter(travels.values()))

    def _rest(self, finger: str, tension: float) -> CurvePoint:
        solver = self.transmission.solver(finger)
        return solver.solve(min(max(finite(tension, "tension"), 0.0), solver.max_tension))

    def _request(self, angles: Angles) -> Request:
        transmission = self._transmission
        given = _by_name("angles", angles, "joint", transmission.joint_at, finite)
        named = [transmission.joint_at[name] for name in given]
        pose = transmission.base.copy()
        pose[named] = list(given.values())
        return Request(pose, tuple(named))


def _by_name(
    argument: str, given: object, kind: str, known: Collection[str], check: Callable[[Any, str], Any]
) -> dict[str, Any]:
    if not isinstance(given := {} if given is None else given, Mapping):
        raise InputError(f"{argument} takes a mapping by {kind}, not {shown(given)}")
    for name in given:
        if name not in known:
            raise InputError(f"{argument}: {unknown(kind, name, known)}")
    return {name: check(value, f"{argument}: {name}") for name, value in given.items()}


def _solution(transmission: Transmission, request: Request, parts: list[HeldPose]) -> Solution:
    indices, model, configuration = transmission.indices, transmission.model, transmission.configuration
    pose = request.angles.clip(*indices.limits.T)
    solved = np.array([bool(joint.motor) for joint in transmission.plan.joints])
    for held in parts:
        solved[held.balance.joints] = True
    pose[~solved] = transmission.base[~solved]  # nothing moves these
    missed = [name for held in parts for name in held.missed]
    missed += [indices.joint_names[at] for at in request.named if abs(pose[at] - request.angles[at]) > ANGLE_TOLERANCE]
    tensions = np.zeros(model.ntendon)
    travels, torques = {}, {}
    for held in parts:
        balance, found = held.balance, held.found
        pose[balance.joints] = found.pose[balance.joints]
        tensions[balance.limited] += balance.reaction_tensions(found.reactions)
        seconds = iter(balance.antagonist_tensions(found.terms, found.efforts).tolist())
        for channel, (effort, travel) in zip(balance.channels, held.setpoints().values(), strict=True):
            if not (params := channel.params):
                torques[channel.name] = effort
                continue
            travels[channel.name] = params.reel_for(travel, effort) + (
                channel.horn.lost_motion(effort) if channel.horn else 0.0
            )
            tensions[indices.cords[params.cord]] += effort
            if params.antagonist:
                tensions[[indices.cords[params.cord], indices.cords[params.antagonist]]] += next(seconds)
    configuration.update(pose)
    lengths = configuration.data.ten_length
    stretches = lengths - lengths.clip(*model.tendon_lengthspring.T)
    tensions += stretches * (model.tendon_stiffness + model.tendon_stiffnesspoly[:, 0] * stretches)
    return Solution(
        reachable=not missed,
        missed=tuple(dict.fromkeys(missed)),
        angles=dict(zip(indices.joint_names, pose.tolist(), strict=True)),
        fingertips={finger: configuration.fingertip(finger) for finger in indices.tips},
        tensions={cord: float(tensions[at]) for cord, at in indices.cords.items()},
        travels=travels,
        torques=torques,
    )
