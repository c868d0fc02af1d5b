"""What is tried for a finger that the first fit leaves well above its noise: other starts, and more terms."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tendon_hand.calibration.fitter import Fitter
from tendon_hand.calibration.gauss_newton import GaussNewton
from tendon_hand.calibration.observability import OPTIONAL_TERMS, USUAL_DROOP_DEG, is_optional
from tendon_hand.tendons.readings import Array

_HELPS = 0.98  # of the held-out error without it
_CHANCE = 1.0  # chi squared that a needless value gains
_SPREAD = 0.7  # of the random starts, normalised
_STICKY = ("frictionloss", "capstan", "slack")  # a stuck joint has no gradient, so starts range widely in these
# Each round: how many starts go into it, and its iterations. A table of poses is quick to play, and rougher.
_ROUNDS = ((3, 4), (1, 8))
_SETTLED_ROUNDS = ((8, 4), (3, 5), (1, 8))
_HOPELESS = 4.0  # times the error of the fit so far: a random start that is worse will not catch up
_SAMPLES = 6  # drawn for each start; the best are taken


def search_further(fitter: Fitter, problems: Sequence[GaussNewton]) -> None:
    """Fit every term from several starts. Keep the terms, and the result, that help on the held-out readings."""
    rounds = _SETTLED_ROUNDS if fitter.is_settled else _ROUNDS
    fitter.choose_timesteps(problems)
    timestep = fitter.lengthen_timesteps(problems)
    rivals = _starts(fitter, problems, rounds[0][0])
    for count, iterations in rounds:
        rivals = {each: sorted(own, key=lambda one: one.training_error)[:count] for each, own in rivals.items()}
        fitter.search([one for own in rivals.values() for one in own], iterations)
    best = {problem: own[0] for problem, own in rivals.items()}
    if not fitter.is_settled:  # over time, a long step's own error would hide what a term is worth
        finalists = {problem: [rival, *_servo_start(problem)] for problem, rival in best.items()}
        if any(len(own) > 1 for own in finalists.values()):  # a slow servo beats damping only once both have converged
            timestep = fitter.evaluator.timestep
            fitter.polish([one for own in finalists.values() for one in own])
        else:
            fitter.polish_roughly(list(best.values()), timestep)
        best = {problem: min(own, key=lambda one: one.training_error) for problem, own in finalists.items()}
    for keys in OPTIONAL_TERMS.values():
        _drop_unless_it_helps(fitter, list(best.values()), keys, timestep)
    fitter.polish(list(best.values()))
    for problem, rival in best.items():
        has_untested_terms = (problem.is_active & [is_optional(each) for each in problem.parameters]).any()
        if has_untested_terms or rival.held_out_error < problem.held_out_error:
            problem.adopt(rival)


def _starts(fitter: Fitter, problems: Sequence[GaussNewton], count: int) -> dict[GaussNewton, list[GaussNewton]]:
    """The fit so far, the same with stops and zeros where the readings end, and the best of some random points."""
    random = np.random.default_rng(0)
    known = {}
    drawn = {}
    for problem in problems:
        everything = np.ones(len(problem.x), bool)
        informed = _with_extremes(problem)
        known[problem] = [problem.variant(x, everything) for x in (problem.x, informed)]
        is_sticky = np.array([each.path.key in _STICKY for each in problem.parameters])
        is_core = ~np.array([is_optional(each) for each in problem.parameters])
        draws = random.normal(size=(_SAMPLES * count, len(problem.x)))
        points = np.where(is_sticky, 2 * np.abs(draws), _SPREAD * draws) * is_core
        points[::2] += informed * ~is_core
        drawn[problem] = [problem.variant(x, everything) for x in points]
    fitter.evaluate([one for each in problems for one in known[each] + drawn[each]], fitter.search_timestep)
    ranked = {each: sorted(own, key=lambda one: one.training_error) for each, own in drawn.items()}
    if not fitter.is_settled:  # where each start costs seconds
        limits = {each: _HOPELESS * own[0].training_error for each, own in known.items()}
        ranked = {each: [one for one in own if one.training_error < limits[each]] for each, own in ranked.items()}
    return {each: (known[each] + ranked[each])[:count] for each in problems}


def _servo_start(problem: GaussNewton) -> list[GaussNewton]:
    """The spec's values, with the servo's free too. Without them, a slow servo is taken for a damped finger.

    It starts with a soft servo, since a stiff one's droop has hardly any gradient.
    """
    is_servo = np.array([each.path.key in OPTIONAL_TERMS["servo"] for each in problem.parameters])
    x = [each.normalised(USUAL_DROOP_DEG) if each.path.key == "droop_deg" else 0.0 for each in problem.parameters]
    return [problem.variant(np.maximum(x, 0), problem.is_active | is_servo)] if is_servo.any() else []


def _with_extremes(problem: GaussNewton) -> Array:
    """`x`, with each closed stop at its knuckle's greatest reading. A stop that is never touched has no gradient."""
    dataset = problem.dataset
    x = problem.x.copy()
    for at, parameter in enumerate(problem.parameters):
        sources = [at for at, each in enumerate(dataset.sources) if each.signal == ("angles", parameter.path.name)]
        if parameter.path.key == "closed_deg" and sources:
            greatest = np.degrees(np.quantile(dataset.values[np.isin(dataset.source_of, sources)], 0.98))
            x[at] = parameter.normalised(greatest) if greatest > parameter.low else 0.0
    return x


def _drop_unless_it_helps(
    fitter: Fitter, problems: Sequence[GaussNewton], keys: Sequence[str], timestep: float
) -> None:
    """Refit without one kind of term, and stay so unless both the cost and the held-out error rise."""

    def others(problem: GaussNewton) -> NDArray[np.bool_]:
        return problem.is_active & [each.path.key not in keys for each in problem.parameters]

    without = {each: each.variant(active=others(each)) for each in problems if (others(each) != each.is_active).any()}
    without = {each: trial for each, trial in without.items() if trial.is_active.any()}
    fitter.refit(list(without.values()), timestep)
    for problem, trial in without.items():
        harm = problem.cost(trial.x, trial.residuals) - problem.cost(problem.x, problem.residuals)
        is_chance = harm < _CHANCE * (problem.is_active.sum() - trial.is_active.sum())
        if trial.is_feasible and (is_chance or problem.held_out_error > _HELPS * trial.held_out_error):
            problem.adopt(trial)
