"""The joint distribution of a finger's calibrated values: normal, and truncated to their intervals."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.tendons.readings import Array

_SWEEPS = 3  # of Gibbs sampling. One is exact where no interval's end is near


@dataclass(frozen=True, eq=False)
class JointDistribution:
    """Each array has a row for each of `paths`, and is in logarithms where `log_scale` is true.

    Attributes:
        paths: Of the values.
        log_scale: For each, whether it is its logarithm that is normal.
        mean: The fitted values.
        factor: The Cholesky factor of their covariance.
        bounds: The ends of their intervals.
    """

    paths: list[str]
    log_scale: NDArray[np.bool_]
    mean: Array
    factor: Array
    bounds: Array

    @property
    def uniforms_needed(self) -> int:
        return _SWEEPS * len(self.paths)

    def values(self, uniforms: Array) -> Array:
        """A row of values for each row of `uniforms_needed` numbers from 0 to 1.

        Clipping a value to its interval would part it from those that make up for it. So each independent normal
        behind the values is drawn in turn, from the range that keeps all of them inside.
        """
        from scipy.special import ndtr, ndtri

        values = np.tile(self.mean, (len(uniforms), 1))
        normals = np.zeros(values.shape)
        # The last normal moves only the last value, so this order frees a start that is on several bounds.
        order = _SWEEPS * np.flatnonzero(self.factor.any(axis=0))[::-1].tolist()
        for at, shares in zip(order, uniforms.T, strict=False):
            column = self.factor[:, at]
            moved = np.flatnonzero(column)
            first, second = ((end[moved] - values[:, moved]) / column[moved] for end in self.bounds.T)
            low = normals[:, at] + np.minimum(first, second).max(axis=1)
            high = normals[:, at] + np.maximum(first, second).min(axis=1)
            normal = np.clip(ndtri(ndtr(low) + shares * (ndtr(high) - ndtr(low))), low, high)
            values += np.outer(normal - normals[:, at], column)
            normals[:, at] = normal
        values = np.clip(values, *self.bounds.T)
        return np.exp(values, out=values, where=self.log_scale)


def distributions_of(spec: HandSpec) -> dict[str, JointDistribution]:
    """By finger. A later calibration's beats an earlier one's. Raises `InputError` if a record is damaged."""
    intervals = {".".join(keys): interval for keys, interval in spec.intervals.items()}
    records = {
        finger: (rows, top / "calibration" / "distributions" / finger)
        for file, top in spec.files
        for finger, rows in file.calibration.distributions.items()
    }
    distributions = {}
    for finger, (rows, place) in records.items():
        factor, points = np.zeros((len(rows), len(rows))), np.zeros((len(rows), 3))
        for at, row in enumerate(rows):
            low, high = intervals.get(row.path, (np.inf, -np.inf))
            if len(row.factors) != at + 1 or not low <= row.mean <= high or (row.log_scale and low <= 0):
                raise place.error(
                    f"{row.path} needs {at + 1} factors, and an interval that holds its mean. Calibrate it again."
                )
            factor[at, : at + 1] = row.factors
            points[at] = np.log([row.mean, low, high]) if row.log_scale else [row.mean, low, high]
        log_scale = np.array([row.log_scale for row in rows], bool)
        paths = [row.path for row in rows]
        distributions[finger] = JointDistribution(paths, log_scale, points[:, 0], factor, points[:, 1:])
    return distributions
