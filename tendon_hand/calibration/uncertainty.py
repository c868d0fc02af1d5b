"""How far each fitted value may be from the truth, and which values the data leaves free.

The covariance is the sandwich estimate, over all parameters of the model, fitted or not. It allows for residuals that
are correlated, and for a model that does not fit: the error that the fit absorbed into its values is taken to be as
large as the error that it left.
"""

import numpy as np
from numpy.typing import NDArray

from tendon_hand.calibration.gauss_newton import GaussNewton
from tendon_hand.calibration.observability import is_optional
from tendon_hand.tendons.readings import Array

MAX_STD = 0.25  # of a normalised parameter that the data bears on
_MAX_WIDTH = 1.1  # normalised
_MISFIT = 0.08  # of the residuals' variance
_Z_95 = 1.96  # standard deviations in half of a 95% interval
_HARMLESS = 1.0  # chi squared, for each value that is put back
_COSTLY = ("capstan", "delay")  # these cost time at every step, so they are added only if significant
_MAX_CORRECTION = 0.5  # normalised


def systematic_shares(problem: GaussNewton) -> dict[str, float]:
    """By kind of reading: the share of the residuals' variance that is the model's error, and not noise."""
    dataset = problem.dataset
    sizes = np.clip(np.nan_to_num(problem.residuals[dataset.is_training]) / problem.noise_std, -3, 3)
    parts = dataset.parts[dataset.is_training]
    shares = {}
    for part in map(str, np.unique(dataset.parts[dataset.is_training & ~dataset.is_assumed])):
        own = sizes[parts == part]
        if any(source.settled and source.signal[0] == part for source in dataset.sources):
            # One pose says nothing of the next, so only repeats can tell noise from error.
            noise = dataset.repeatability.get(part, 0.0) / problem.noise_std[parts == part][0]
            share = np.mean(own**2) - noise**2
        else:
            # White noise adds nothing to the covariance of neighbours, but for two standard errors of chance.
            share = own[1:] @ own[:-1] / len(own) - 2 * np.mean(own**2) / np.sqrt(len(own))
        shares[part] = float(np.clip(share, 0, 1))
    return shares


def is_misfit(problem: GaussNewton) -> bool:
    """Whether the residuals hold more than noise, and so are worth more work.

    A table of poses is too small to rule that out. Motors' loads always do, since they include the gears' friction.
    """
    if problem.dataset.has_only_motors:
        return False
    return any(each.settled for each in problem.dataset.sources) or max(systematic_shares(problem).values()) > _MISFIT


def standard_deviations(problem: GaussNewton) -> Array:
    """Of each normalised parameter, whatever the other active ones are. It is 0 for one that is not active."""
    std = np.zeros(len(problem.x))
    std[problem.is_active] = np.sqrt(np.diag(covariance(problem, problem.is_active)))
    return std


def covariance(problem: GaussNewton, chosen: NDArray[np.bool_]) -> Array:
    """Of some active, normalised parameters, while the others stay as they are. Assumed readings tell nothing."""
    parts = problem.dataset.parts[problem.dataset.is_training]
    is_measured = ~problem.dataset.is_assumed[problem.dataset.is_training]
    precision = meat = np.eye(chosen.sum())
    for part, share in systematic_shares(problem).items():
        absorbed = 1 + share * (parts == part).sum() / problem.is_active.sum()
        # Kind by kind, so that the meat has no direction that the bread lacks.
        information = _information(problem, chosen, 1.0 * (is_measured & (parts == part)))
        precision = precision + information
        meat = meat + information * max(absorbed, problem.correlation_time) / problem.discount
    bread = np.linalg.inv(precision)
    return np.asarray(bread @ meat @ bread)


def intervals(problem: GaussNewton, with_unfitted: GaussNewton) -> tuple[Array, Array]:
    """The ends of each normalised parameter's 95% interval, whether or not the unfitted terms are as the spec says.

    It also covers the step that would remain if every active parameter were free, and the search had converged.
    """
    ends = []
    for each in (problem, with_unfitted):
        half_width = _Z_95 * standard_deviations(each)
        optimum = each.solve(each.is_active, _MAX_CORRECTION)
        ends += [np.minimum(each.x, optimum) - half_width, np.maximum(each.x, optimum) + half_width]
    return np.min(ends, axis=0), np.max(ends, axis=0)


def is_determined(low: Array, high: Array) -> NDArray[np.bool_]:
    """For each of `intervals`: whether it is narrower than a large change."""
    return high - low <= _MAX_WIDTH


def needless(problem: GaussNewton) -> NDArray[np.bool_]:
    """The active parameters that are best put back: undetermined ones that change nothing, and insignificant extras."""
    active = problem.is_active
    std = standard_deviations(problem)
    information = np.zeros((len(active), len(active)))
    information[np.ix_(active, active)] = _information(problem, active)
    chosen = np.zeros(len(active), bool)
    for at in sorted(np.flatnonzero(std > MAX_STD), key=lambda at: information[at, at] * problem.x[at] ** 2):
        change = problem.x * chosen
        change[at] = problem.x[at]
        chosen[at] = change @ information @ change < _HARMLESS * (1 + chosen.sum())
    is_absent = np.array([each.path.key in _COSTLY and not each.initial for each in problem.parameters])
    is_extra = is_absent | ([is_optional(each) for each in problem.parameters] & (std <= MAX_STD))
    return chosen | (active & is_extra & (np.abs(problem.x) < np.minimum(_Z_95 * std, MAX_STD)))


def _information(problem: GaussNewton, columns: NDArray[np.bool_], scales: Array | float = 1.0) -> Array:
    """JᵀWJ, with each reading's weight times its scale.

    Stick and slip make a Jacobian noisy, and its noise would look like information. So the two factors are the last
    two Jacobians, whose differences were taken in opposite directions.
    """
    weights = problem.weights() * np.sqrt(scales)
    first, second = (problem.jacobians[at][:, columns] * weights[:, None] for at in (0, -1))
    eigenvalues, eigenvectors = np.linalg.eigh((first.T @ second + second.T @ first) / 2)
    return np.asarray(eigenvectors * np.maximum(eigenvalues, 0) @ eigenvectors.T)
