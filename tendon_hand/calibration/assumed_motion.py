"""What keeps a fit to motors' loads from changing how a finger moves.

A load is one number, and cannot tell how a finger shares its bend among its knuckles. Left free, a fit trades the pose
for a slightly better load. So the spec's own motion under the log's commands enters the fit as a prior, and the result
stays within `MAX_SHIFT` of it. On that motion, its error against the true angles can grow by no more than that.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tendon_hand.calibration.dataset import with_assumed
from tendon_hand.calibration.fitter import Fitter
from tendon_hand.calibration.gauss_newton import GaussNewton
from tendon_hand.calibration.known_values import KnownValues
from tendon_hand.calibration.noise import rms
from tendon_hand.calibration.prediction import predict
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.logs.log import Log, Series, with_measured
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array

MAX_SHIFT = math.radians(0.35)  # RMS, over a finger's knuckles and the log
_PERIOD = 0.1  # s between assumed angles
_MAX_RETREATS = 3
_MAX_ROUNDS = 3
_TIGHTENING = 0.3  # of the prior's standard deviation, in each round
_HELPS = 0.9  # of the loads' error
_FORCES = ("stiffness", "damping", "frictionloss")
_FACTORS = (0.25, 4.0)


def assume_motion(
    description: HandDescription, episodes: Sequence[Log], problems: Mapping[str, GaussNewton], known: KnownValues
) -> list[Log]:
    """Add the spec's own angles to each problem that has only loads. Returns the episodes with those angles."""
    signals = {
        problem: [("angles", knuckle) for knuckle in description.knuckles[finger]]
        for finger, problem in problems.items()
        if problem.dataset.has_only_motors
    }
    if not (every_signal := [signal for own in signals.values() for signal in own]):
        return list(episodes)
    assumed = []
    for log in episodes:
        # A table's first row is left out, since the twin would be started from it.
        times = np.arange(1.0, max(log.end, 1) + 1) if log.settled else np.arange(0.0, log.end + _PERIOD, _PERIOD)
        blank = with_measured(log, log.measured | dict.fromkeys(every_signal, Series(times, np.zeros(len(times)))))
        angles = predict(Hand(known.applied(description, log)), blank)
        assumed.append(with_measured(log, log.measured | {each: Series(times, angles[each]) for each in every_signal}))
    for problem, own in signals.items():
        anchored = GaussNewton(problem.parameters, with_assumed(problem.dataset, assumed, own))
        problem.adopt(anchored.variant(active=problem.is_active))
    return assumed


def fit_loads(fitter: Fitter, problems: Sequence[GaussNewton]) -> None:
    """Scale each finger's forces to its loads, and refine that. The prior tightens while the motion shifts too far."""
    if not problems:
        return
    scaled = {each: each.variant(_scaled_to_loads(each)) for each in problems}
    fitter.evaluate(list(scaled.values()), fitter.evaluator.timestep)
    for problem, start in scaled.items():
        if _load_error(start) < _HELPS * _load_error(problem):
            problem.adopt(start)
    for _ in range(_MAX_ROUNDS):
        fitter.refit_roughly(problems)
        if not (problems := [each for each in problems if _shift(each) > MAX_SHIFT]):
            return
        for each in problems:
            each.spread = np.where(each.dataset.is_assumed, _TIGHTENING * each.spread, each.spread)
            each.set_residuals(each.residuals)
    _retreat(fitter, problems)


def _retreat(fitter: Fitter, problems: Sequence[GaussNewton]) -> None:
    """Move each fit back towards the spec's values, until it is within `MAX_SHIFT` of the assumed motion."""
    for retreat in range(_MAX_RETREATS + 1):
        if not (problems := [each for each in problems if _shift(each) > MAX_SHIFT]):
            return
        for each in problems:
            each.x = each.x * (0.9 * MAX_SHIFT / _shift(each) if retreat < _MAX_RETREATS else 0.0)
        fitter.evaluate(problems, fitter.evaluator.timestep)


def _shift(problem: GaussNewton) -> float:
    return rms(problem.residuals[problem.dataset.is_assumed])


def _load_error(problem: GaussNewton) -> float:
    return problem.dataset.error(problem.residuals, problem.dataset.is_training & ~problem.dataset.is_assumed)


def _scaled_to_loads(problem: GaussNewton) -> Array:
    """The `x` with all of the knuckles' forces times one factor, which hardly changes how the finger moves."""
    is_load = problem.dataset.is_training & ~problem.dataset.is_assumed
    measured = problem.dataset.values[is_load]
    factor = np.clip(measured.sum() / max((measured + problem.residuals[is_load]).sum(), 1e-9), *_FACTORS)
    x = [each.normalised(factor * each.initial) if each.path.key in _FORCES else 0.0 for each in problem.parameters]
    return np.array(x) * problem.is_active
