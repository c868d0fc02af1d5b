"""The least tension that closes each finger, friction included."""

from collections.abc import Mapping

import numpy as np

from tendon_hand.analysis.closing_path import (
    ClosingPath,
    Hysteresis,
    hysteresis,
    rest_under,
    staircase,
    without_contacts,
)
from tendon_hand.analysis.range_of_motion import is_driven
from tendon_hand.sim.hand import Hand, ideal_hand
from tendon_hand.tendons.readings import crossed_dofs

_START_SHARE = 0.94  # of the tension that closes a finger with no friction


def closing_forces(hand: Hand, paths: Mapping[str, ClosingPath]) -> dict[str, float | None]:
    """By finger [N], as `hysteresis` gives it; None if its drives cannot close it. It leaves the hand reset."""
    hand = ideal_hand(hand)
    moving = {finger: path for finger, path in paths.items() if path.moves and not is_driven(hand, finger)}
    groups = [moving] if _are_independent(hand) else [{finger: path} for finger, path in moving.items()]
    forces: dict[str, float | None] = dict.fromkeys(paths)
    for group in filter(None, groups):
        for finger, climb in _ramp_up(hand, group).items():
            path = paths[finger]
            if climb.tensions[0] > 0 and climb.closing[0] >= path.closed:  # it closed on a stair that was skipped
                climb = hysteresis(hand, finger, path)
            forces[finger] = climb.tension_for(path.closed)
    for finger, path in paths.items():
        if path.moves and finger not in moving:
            forces[finger] = hysteresis(hand, finger, path).tension_for(path.closed)
    return forces


def _ramp_up(hand: Hand, paths: Mapping[str, ClosingPath]) -> dict[str, Hysteresis]:
    """Raise each finger's tension in steps. Only from just short of closed does it wait, and note the closure."""
    stairs = {finger: staircase(hand, finger, path) for finger, path in paths.items()}
    firsts = {
        finger: max(int(np.searchsorted(stairs[finger], _START_SHARE * path.closing_tension)) - 1, 0)
        for finger, path in paths.items()
    }
    rests: dict[str, dict[float, float]] = {finger: {} for finger in paths}
    climbing = list(paths)
    stair = -max(firsts.values())
    with without_contacts(hand):
        while climbing:
            tensions = {finger: stairs[finger][max(firsts[finger] + stair, 0)] for finger in climbing}
            closures = rest_under(hand, hand.pull, tensions, wait=stair >= 0)
            for finger in tensions if stair >= 0 else ():
                rests[finger][tensions[finger]] = closures[finger]
                if closures[finger] >= paths[finger].closed or tensions[finger] == stairs[finger][-1]:
                    climbing.remove(finger)
            stair += 1
    return {
        finger: Hysteresis(np.array(list(each)), np.array(list(each.values())), np.array([]))
        for finger, each in rests.items()
    }


def _are_independent(hand: Hand) -> bool:
    """Whether no joint, cord or equality passes one finger's motion on to another."""
    model = hand.model
    indices = hand.indices
    trees = [model.dof_treeid[indices.dofs[at[0]]] for at in indices.knuckles.values()]
    spans = (set(model.dof_treeid[list(crossed_dofs(model, [cord]))]) for cord in range(model.ntendon))
    return not model.neq and len(set(trees)) == len(trees) and all(len(span) <= 1 for span in spans)
