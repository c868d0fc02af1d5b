"""How one free finger closes: the poses that it passes through, and the tension that friction adds."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.analysis.range_of_motion import closing_cords, rated_tension
from tendon_hand.description.statics import transmission_of
from tendon_hand.errors import SimulationError
from tendon_hand.sim.hand import Hand, ideal_hand, indices_of
from tendon_hand.tendons.readings import Array
from tendon_hand.world.engine_errors import fault

CLOSED = 0.95
"""The share of its reach at which a finger counts as closed. Its last degrees may take any tension."""
_POSES = 41
_STAIRS = 20  # up to the tension that closes the finger with no friction
_LEAST_STAIR = 0.002  # of the rated tension
_LOOK_PERIOD = 0.05  # s
_LOOKS = 80  # for each stair
_STILL_SPEED = 0.02  # rad/s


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
        """That closes it, with no friction."""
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
    """Closures at rest on a staircase of tensions, up until the finger is closed and then down again."""

    tensions: Array
    closing: Array
    opening: Array

    def tension_for(self, closure: float) -> float | None:
        """On the way up. None if the drives cannot get it there."""
        if self.closing.max() < closure:
            return None
        if (first := int(np.argmax(self.closing >= closure))) == 0:
            return 0.0
        return float(np.interp(closure, self.closing[first - 1 : first + 1], self.tensions[first - 1 : first + 1]))


def closing_path(hand: Hand, finger: str) -> ClosingPath:
    hand = ideal_hand(hand)
    indices = indices_of(hand)
    model = hand.model
    data = mujoco.MjData(hand.model)
    rests = transmission_of(hand.statics).curve(finger).equilibria
    at = indices.knuckles[finger]
    # Of the rests at which the finger has stopped, only the first tells what it takes to get there.
    rests = rests[: 1 + next(n for n, rest in enumerate(rests) if rest.closure > rests[-1].closure - 1e-6)]
    known = np.maximum.accumulate([rest.closure for rest in rests])
    closures = np.linspace(known[0], known[-1], _POSES)
    angles = np.column_stack([np.interp(closures, known, each) for each in np.transpose([r.angles for r in rests])])
    data.qpos[:] = indices.open_pose
    skeletons = []
    lengths = []
    for pose in angles:
        data.qpos[indices.positions[at]] = indices.zeros[at] + indices.signs[at] * pose
        mujoco.mj_fwdKinematics(model, data)
        skeletons.append(
            np.vstack([data.xanchor[model.dof_jntid[indices.dofs[at]]], data.site_xpos[indices.tips[finger]]])
        )
        lengths.append(data.ten_length.copy())
    taken_in = (indices.open_lengths - np.array(lengths)).T
    travels = {cord: taken_in[indices.cords[cord]] for cord in closing_cords(hand, finger)}
    tensions = np.interp(closures, known, [rest.tension for rest in rests])
    return ClosingPath(closures, tensions, travels, np.array(skeletons), angles / indices.travels[at])


def hysteresis(hand: Hand, finger: str, path: ClosingPath) -> Hysteresis:
    """Simulated, so with dry and capstan friction; and with no contacts. It leaves the hand reset."""
    hand = ideal_hand(hand)
    model = copy(hand.model)
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value
    tensions = []
    closing = []
    try:
        hand.reset()
        for tension in staircase(hand, finger, path):
            tensions.append(tension)
            closing.append(rest_under(hand, model, {finger: tension})[finger])
            if closing[-1] >= (1 + CLOSED) / 2 * path.closures[-1]:
                break
        opening = [rest_under(hand, model, {finger: tension})[finger] for tension in reversed(tensions)]
    finally:
        hand.reset()
    return Hysteresis(np.array(tensions), np.array(closing), np.array(opening[::-1]))


def staircase(hand: Hand, finger: str, path: ClosingPath) -> list[float]:
    """Tensions from 0 to the rated one."""
    rated = rated_tension(hand, finger)
    stair = max(path.closing_tension / _STAIRS, _LEAST_STAIR * rated)
    tensions = [0.0]
    while tensions[-1] < rated:
        tensions.append(min(tensions[-1] + max(stair, tensions[-1] / _STAIRS), rated))
    return tensions


def rest_under(hand: Hand, model: mujoco.MjModel, tensions: Mapping[str, float], wait: bool = True) -> dict[str, float]:
    """Pull, and step the hand's data in `model` until these fingers are still, or just briefly. Returns closures."""
    hand.pull(tensions)
    data = hand.data
    indices = indices_of(hand)
    dofs = indices.dofs[np.concatenate([indices.knuckles[finger] for finger in tensions])]
    for _ in range(_LOOKS if wait else 1):
        mujoco.mj_step(model, data, max(round(_LOOK_PERIOD / model.opt.timestep), 1))
        if data.warning.number.any():
            pulls = " and ".join(f"{finger} pulled at {tension:.3g} N" for finger, tension in tensions.items())
            raise SimulationError(f"with {pulls}, {fault(data)}")
        if np.abs(data.qvel[dofs]).max() < _STILL_SPEED:
            break
    return dict(hand.state().closures)
