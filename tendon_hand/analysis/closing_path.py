"""How one free finger closes: the poses that it passes through, and the tension that friction adds."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.analysis.range_of_motion import closing_cords, is_driven, rated_tension
from tendon_hand.analysis.settling import MAX_DURATION, settle
from tendon_hand.description.kinematics import Configuration
from tendon_hand.errors import SimulationError
from tendon_hand.sim.hand import Hand, ideal_hand
from tendon_hand.tendons.readings import Array

CLOSED = 0.95
"""The share of its reach at which a finger counts as closed. Its last degrees may take any tension."""
_POSES = 41
_STAIRS = 20  # up to the tension that closes the finger with no friction
_MIN_STAIR = 0.002  # of the rated tension
_CHECK_PERIOD = 0.05  # s


@dataclass(frozen=True)
class ClosingPath:
    """Resting poses with no friction, evenly spaced from open to as far as the drives can close the finger."""

    closures: Array
    tensions: Array
    travels: dict[str, Array]
    """By each cord that closes the finger."""
    skeletons: Array
    """For each pose: the knuckles and then the fingertip, in the world frame."""
    curls: Array
    """For each pose: each knuckle's angle over its range."""

    @property
    def tips(self) -> Array:
        return self.skeletons[:, -1]

    @property
    def moves(self) -> bool:
        return bool(np.ptp(self.closures) > 1e-3)

    @property
    def closed(self) -> float:
        return CLOSED * float(self.closures[-1])

    @property
    def closing_tension(self) -> float:
        """The tension that closes the finger, with no friction [N]."""
        return float(np.interp(self.closed, self.closures, self.tensions))

    @property
    def closing_order(self) -> float:
        """Halfway along: the first knuckle's curl less the last one's. Above 0, the finger closes from the base."""
        halfway = self.curls[len(self.curls) // 2]
        return float(halfway[0] - halfway[-1])

    def tip_forces(self, tension: float) -> Array:
        """What the tip pushes with along its path: by virtual work, the spare tension times cord over tip travel."""
        taken_in = np.gradient(sum(self.travels.values()))
        moved = np.linalg.norm(np.gradient(self.tips, axis=0), axis=1)
        return np.maximum(tension - self.tensions, 0.0) * taken_in / np.where(moved > 1e-12, moved, np.inf)


@dataclass(frozen=True)
class Hysteresis:
    """Closures at rest on a staircase of tensions, up until the finger is closed and then down again.

    A finger that no springs reopen climbs by `flex`, and the tensions are the pulls that this takes.
    """

    tensions: Array
    closing: Array
    opening: Array

    def tension_for(self, closure: float) -> float | None:
        """The rising tension at which the finger reaches a closure. None if the drives cannot get it there."""
        if self.closing.max() < closure:
            return None
        if (first := int(np.argmax(self.closing >= closure))) == 0:
            return 0.0
        return float(np.interp(closure, self.closing[first - 1 : first + 1], self.tensions[first - 1 : first + 1]))


def closing_path(hand: Hand, finger: str) -> ClosingPath:
    hand = ideal_hand(hand)
    indices = hand.indices
    model = hand.model
    configuration = Configuration(model, indices)
    data = configuration.data
    rests = hand.statics.transmission.curve(finger).equilibria
    at = indices.knuckles[finger]
    # Of the rests at which the finger has stopped, only the first tells what it takes to get there.
    rests = rests[: 1 + next(n for n, rest in enumerate(rests) if rest.closure > rests[-1].closure - 1e-6)]
    known = np.maximum.accumulate([rest.closure for rest in rests])
    closures = np.linspace(known[0], known[-1], _POSES)
    angles = np.column_stack([np.interp(closures, known, each) for each in np.transpose([r.pose for r in rests])])
    skeletons = []
    lengths = []
    for pose in angles:
        configuration.update(pose)
        skeletons.append(configuration.skeleton(finger))
        lengths.append(data.ten_length.copy())
    taken_in = (indices.open_lengths - np.array(lengths)).T
    travels = {cord: taken_in[indices.cords[cord]] for cord in closing_cords(hand, finger)}
    tensions = np.interp(closures, known, [rest.tension for rest in rests])
    curling = at[indices.spans[at] != 0]
    curls = (angles - indices.homes)[:, curling] / indices.spans[curling]
    return ClosingPath(closures, tensions, travels, np.array(skeletons), curls)


def hysteresis(hand: Hand, finger: str, path: ClosingPath) -> Hysteresis:
    """Simulate a finger's hysteresis, with dry and capstan friction and no contacts. It leaves the hand reset."""
    hand = ideal_hand(hand)
    by_flex = is_driven(hand, finger)
    command = hand.flex if by_flex else hand.pull
    stairs, tensions, closing = [], [], []
    with without_contacts(hand):
        for stair in np.linspace(0, 1, _STAIRS + 1).tolist() if by_flex else staircase(hand, finger, path):
            stairs.append(stair)
            closing.append(rest_under(hand, command, {finger: stair})[finger])
            tensions.append(_resting_pull(hand, finger) if by_flex else stair)
            if closing[-1] >= (1 + CLOSED) / 2 * path.closures[-1]:
                break
        opening = [rest_under(hand, command, {finger: stair})[finger] for stair in reversed(stairs)]
    return Hysteresis(np.maximum.accumulate(tensions), np.array(closing), np.array(opening[::-1]))


def _resting_pull(hand: Hand, finger: str) -> float:
    """The greatest among a finger's closing drives [N]. A spool's is its cord's tension less its antagonist's."""
    hand.advance(_CHECK_PERIOD)  # a stiff cord still rings when its finger is all but still
    tensions = hand.state().tensions
    drives = [hand.description.drive_params[drive] for drive in hand.closers[finger]]
    return max(0.0, *(tensions[each.cord] - (tensions[each.antagonist] if each.antagonist else 0) for each in drives))


@contextmanager
def without_contacts(hand: Hand) -> Iterator[None]:
    """The hand is reset before and after."""
    options = hand.model.opt
    before = options.disableflags
    options.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value
    try:
        hand.reset()
        yield
    finally:
        options.disableflags = before
        hand.reset()


def staircase(hand: Hand, finger: str, path: ClosingPath) -> list[float]:
    """Rising tensions from 0 to the rated one [N]."""
    rated = rated_tension(hand, finger)
    stair = max(path.closing_tension / _STAIRS, _MIN_STAIR * rated)
    tensions = [0.0]
    while tensions[-1] < rated:
        tensions.append(min(tensions[-1] + max(stair, tensions[-1] / _STAIRS), rated))
    return tensions


def rest_under(
    hand: Hand, command: Callable[[Mapping[str, float]], None], values: Mapping[str, float], wait: bool = True
) -> dict[str, float]:
    """Command these fingers, and step until they are still, or just briefly. Returns closures."""
    command(values)
    knuckles = [joint for finger in values for joint in hand.knuckles[finger]]
    settled = settle(hand, knuckles, MAX_DURATION if wait else _CHECK_PERIOD, period=_CHECK_PERIOD, still_for=0.0)
    if settled.instability and not settled.only_shakes:
        asked = " and ".join(f"{finger}={value:.3g}" for finger, value in values.items())
        raise SimulationError(f"under {command.__name__}({asked}), {settled.instability}")
    return dict(hand.state().closures)
