"""Robust, bounded Gauss-Newton for one finger's parameters.

Parameters are normalised as `Parameter` describes: x is 0 at the spec's value, and 1 a large change away. The cost is
the soft L1 loss of the residuals over their noise, plus |x|². That weak prior keeps a parameter that the data says
nothing about where it was. The caller evaluates residuals and Jacobians, so that one batch serves many fingers.
"""

from copy import copy

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import lsq_linear
from scipy.signal import correlate

from tendon_hand.calibration.dataset import Dataset
from tendon_hand.calibration.noise import RESOLUTION
from tendon_hand.sim.parameters import Parameter
from tendon_hand.tendons.readings import Array

_LOSS_SCALE = 1.5  # standard deviations, past which a residual counts by its size and no longer by its square
_RINGING = 2.5  # times the median norm of a Jacobian's rows
# The quantile from which noise is estimated, and its z for normal noise. A tension errs most in a few brief jolts.
_NOISE_QUANTILES = {False: (0.9, 1.645), True: (0.98, 2.326)}
_MAX_DISCOUNT = 20.0  # readings that count as one. With more, the prior would win wherever the model is a little wrong
_MAX_LAGS = 500  # readings
_MAX_RADIUS = 2.0
_NEGLIGIBLE = 1e-6
_POSE_PRIOR = np.radians(1.0)  # the standard deviation of an assumed angle. Any less, and no force can change


class GaussNewton:
    """The state of one finger's fit, from one start.

    Attributes:
        parameters: What may be fitted.
        dataset: What it is fitted to. Only its training readings count.
        x: The normalised parameters.
        lower: The bound of `x` from below.
        upper: The bound of `x` from above.
        is_active: For each parameter, whether it is in the model, and so has a column in the Jacobian.
        is_free: For each parameter, whether it may leave 0. Only an active one may.
        residuals: Of all readings, at `x`.
        spread: For each reading, by how many times its kind's noise it may be off. Infinity leaves it out.
        noise_std: For each training reading: its spread times the noise that its kind's residuals give.
        correlation_time: How many training readings in a row count as one independent one.
        discount: As many of those as the fit allows for.
        jacobians: The last two, of the training readings.
        predicted_gain: The fall in chi squared that the linear model promised for the last full step.
    """

    def __init__(self, parameters: list[Parameter], dataset: Dataset) -> None:
        self.parameters = parameters
        self.dataset = dataset
        self.x = np.zeros(len(parameters))
        self.lower, self.upper = np.transpose([each.normalised_bounds for each in parameters])
        self.is_active = np.ones(len(parameters), bool)
        self.is_free = self.is_active
        self.spread = np.ones(len(dataset.values))
        self.jacobians: list[Array] = []
        self.predicted_gain = 0.0
        self._trust_radius = 1.0

    def values(self, x: Array) -> list[float]:
        """The parameters at `x`, in the spec's units."""
        return [parameter.value_at(each) for parameter, each in zip(self.parameters, x.tolist(), strict=True)]

    def variant(self, x: Array | None = None, active: NDArray[np.bool_] | None = None) -> "GaussNewton":
        """The same problem from another `x`, or with other parameters active. A new `x` needs new residuals."""
        other = copy(self)  # no array is changed in place
        other.x = self.x if x is None else np.clip(x, self.lower, self.upper)
        other.is_active = other.is_free = self.is_active if active is None else active
        other.reset_trust_region()
        return other

    def with_all_terms(self, columns: Array) -> "GaussNewton":
        """The same problem with every parameter active, given the columns that its Jacobian lacks."""
        other = self.variant(active=np.ones(len(self.x), bool))
        is_dropped = self.dataset.can_ring[self.dataset.is_training] & ~self.jacobians[-1].any(axis=1)

        def completed(jacobian: Array) -> Array:
            jacobian = jacobian.copy()
            jacobian[:, ~self.is_active] = np.nan_to_num(columns[self.dataset.is_training]) * ~is_dropped[:, None]
            return jacobian

        other.jacobians = [completed(each) for each in self.jacobians]
        other._secant = completed(self._secant)
        return other

    def adopt(self, other: "GaussNewton") -> None:
        """Take over the state of a variant."""
        vars(self).update(vars(other))

    @property
    def is_feasible(self) -> bool:
        """Whether all that is not free is at 0."""
        return not self.x[~self.is_free].any()

    @property
    def training_error(self) -> float:
        return self.dataset.error(self.residuals, self.dataset.is_training)

    @property
    def held_out_error(self) -> float:
        return self.dataset.error(self.residuals, self.dataset.is_held_out)

    def set_residuals(self, residuals: Array) -> None:
        """Take the residuals at `x`, and estimate from them each kind of reading's noise."""
        self.residuals = residuals
        training = np.nan_to_num(residuals[self.dataset.is_training])
        parts = self.dataset.parts[self.dataset.is_training]
        self.noise_std = self.spread[self.dataset.is_training]
        sizes = np.abs(training) / self.noise_std
        for part in np.unique(parts):
            quantile, z = _NOISE_QUANTILES[part == "tensions"]
            noise_std = np.quantile(sizes[parts == part], quantile) / z
            is_prior = self.dataset.is_assumed[self.dataset.is_training][parts == part].any()
            self.noise_std[parts == part] *= _POSE_PRIOR if is_prior else max(noise_std, RESOLUTION[part])
        self.correlation_time = _correlation_time(np.clip(training / self.noise_std, -3, 3))
        self.discount = min(self.correlation_time, _MAX_DISCOUNT)

    def set_jacobian(self, columns: Array) -> None:
        """Take the Jacobian at `x`: a row for each reading, and a column for each active parameter."""
        jacobian = np.zeros((self.dataset.is_training.sum(), len(self.parameters)))
        jacobian[:, self.is_active] = np.nan_to_num(columns[self.dataset.is_training])
        # A stiff cord rings after a jump. Its tension then has steep derivatives that hold for no distance.
        shares = (self.dataset.can_ring / self.spread)[self.dataset.is_training]
        if (norms := np.linalg.norm(jacobian, axis=1) * shares).any():
            jacobian[norms > _RINGING * np.median(norms[norms > 0.01 * norms.mean()])] = 0.0
        self.jacobians = [*self.jacobians[-1:], jacobian]
        self._secant = jacobian

    def candidates(self) -> list[Array]:
        """The `x` after a full step, and after a damped one. Parameters that are not free return to 0."""
        radius = self._trust_radius
        full, damped = self.solve(self.is_free, radius), self.solve(self.is_free, radius / 3, 4 / radius)
        change = (self._secant @ (full - self.x)) * self.weights()
        self.predicted_gain = self.discount * float(change @ change)
        return [full, damped if self.is_feasible else self.x * self.is_free]

    def solve(self, free: NDArray[np.bool_], radius: float, damping: float = 0.0) -> Array:
        """The `x` that minimises the linear model, with the `free` parameters within `radius` and the others at 0."""
        x = np.zeros(len(free))
        if free.any():
            weights = self.weights()
            jacobian = self._secant * weights[:, None]
            target = jacobian @ self.x - np.nan_to_num(self.residuals[self.dataset.is_training]) * weights
            identity = np.eye(free.sum())
            # The rows are the data, the prior and the damping.
            orthogonal, triangular = np.linalg.qr(jacobian[:, free])
            matrix = np.vstack([triangular, identity, damping * identity])
            vector = np.concatenate([orthogonal.T @ target, np.zeros(free.sum()), damping * self.x[free]])
            lower = np.maximum(self.lower, self.x - radius)[free]
            upper = np.minimum(self.upper, self.x + radius)[free]
            x[free] = lsq_linear(matrix, vector, (lower, upper), method="bvls").x
        return np.where(np.abs(x) < _NEGLIGIBLE, 0.0, x)

    def accept_best(self, candidates: list[Array], residuals: Array) -> float:
        """Move to the best candidate if it lowers the cost, and adapt the trust region.

        `residuals` has a row for each candidate. Returns the fall in chi squared.
        """
        is_feasible = self.is_feasible
        cost = self.cost(self.x, self.residuals) if is_feasible else np.inf
        costs = [self.cost(x, each) for x, each in zip(candidates, residuals, strict=True)]
        best = int(np.argmin(costs))
        if costs[best] >= cost:
            self._trust_radius /= 4
            return 0.0
        self._trust_radius = min(self._trust_radius * (1.5 if best == 0 else 0.6), _MAX_RADIUS)
        if is_feasible and self.jacobians:
            self._update_secant(candidates[best] - self.x, residuals[best] - self.residuals)
        self.x = candidates[best]
        gain = (cost - costs[best]) * self.discount
        self.set_residuals(residuals[best])
        return gain

    def _update_secant(self, step: Array, change: Array) -> None:
        """Broyden's update: the Jacobian that steps are solved with learns what the last one really changed."""
        if step.any():
            error = np.nan_to_num(change[self.dataset.is_training]) - self._secant @ step
            self._secant = self._secant + np.outer(error, step / (step @ step))

    def reset_trust_region(self) -> None:
        self._trust_radius = 1.0

    def weights(self) -> Array:
        """Of iteratively reweighted least squares, for the soft L1 loss."""
        training = np.nan_to_num(self.residuals[self.dataset.is_training])
        robust = (1 + (training / (_LOSS_SCALE * self.noise_std)) ** 2) ** -0.25
        return robust / (self.noise_std * np.sqrt(self.discount))

    def cost(self, x: Array, residuals: Array) -> float:
        sizes = residuals[self.dataset.is_training] / (_LOSS_SCALE * self.noise_std)
        losses = 2 * _LOSS_SCALE**2 * (np.hypot(1, sizes) - 1)
        return float(np.nan_to_num(losses.sum() / self.discount + x @ x, nan=np.inf))


def _correlation_time(residuals: Array) -> float:
    """The integrated autocorrelation time: how many readings in a row count as one independent one."""
    autocorrelation = correlate(residuals, residuals)[len(residuals) - 1 :][:_MAX_LAGS]
    if not autocorrelation[0]:
        return 1.0
    lags = int(np.append(autocorrelation <= 0, True).argmax())
    return float(2 * autocorrelation[:lags].sum() / autocorrelation[0] - 1)
