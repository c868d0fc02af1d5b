"""The weights of a particle filter whose particles live on islands, each of which is resampled alone.

An island soon holds one guess. The islands' mean is nearer to the truth than any one, so the evidence for each counts
only in part.
"""

import numpy as np
from numpy.typing import NDArray

from tendon_hand.tendons.readings import Array

_ISLANDS = 4
_TEMPER = 0.15
_MEMORY = 0.5  # s


class Islands:
    """Attributes:
    weights: Units by particles. Each row's sum is 1.
    """

    def __init__(self, units: int, particles: int, random: np.random.Generator) -> None:
        self._random = random
        self.weights = np.full((units, particles), 1 / particles)
        self._shares = self.weights.reshape(units, _ISLANDS, -1) * _ISLANDS  # of their islands
        self._evidence = np.zeros((units, _ISLANDS, 1))

    def weigh(self, seconds: float, fits: Array) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
        """Take each particle's log-likelihood, and resample the islands that have few likely ones left.

        Returns:
            For each particle that is to become a copy: its unit, its own number, and that of its parent.
        """
        by_island = fits.reshape(self._shares.shape)
        size = by_island.shape[2]
        best = by_island.max(axis=2, keepdims=True)
        shares = self._shares * np.exp(by_island - best, dtype=float) + 1e-300
        totals = shares.sum(axis=2, keepdims=True)
        self._shares = shares / totals
        self._evidence = self._evidence * np.exp(-seconds / _MEMORY) + best + np.log(totals)

        is_spent = (self._shares**2).sum(axis=2) * size > 2
        units, islands = (each[:, None] for each in is_spent.nonzero())
        marks = np.arange(len(units))[:, None] + (np.arange(size) + self._random.random((len(units), 1))) / size
        chosen = self._shares[is_spent].cumsum().searchsorted(marks).clip(None, marks.size - 1) % size
        self._shares[is_spent] = 1 / size

        odds = np.exp(_TEMPER * (self._evidence - self._evidence.max(axis=1, keepdims=True)))
        self.weights = (self._shares * odds / odds.sum(axis=1, keepdims=True)).reshape(fits.shape)
        return units.repeat(size), (islands * size + np.arange(size)).ravel(), (islands * size + chosen).ravel()
