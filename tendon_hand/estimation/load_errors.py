"""How a real finger's load differs from its model's, learnt while it moves freely.

A built finger has its own springs, drag and friction, which would otherwise be felt as a touch, or hide one. The error
in each channel's load is linear in four terms: a gain, its drag, the way that it last moved, and a part that wanders.
A Kalman filter follows them. Each particle has its own means, and they share the covariance.
"""

import numpy as np
from numpy.typing import NDArray

from tendon_hand.estimation.link_chains import FLOAT
from tendon_hand.tendons.readings import Array

_DRAG_DOUBT = 0.25  # of the model's
_WANDER_OF_LOAD = 0.025
_WANDER_OF_DRAG = 0.14
_MAX_ERROR = 3.0  # standard deviations, for each term
_STEADY = 0.5  # of a speed: the most by which it differs from the last
_SLOW = 0.5  # times the noise: a change of drag that is still steady, since a slow horn moves by single counts
_STEADY_SECONDS = 0.09
_SMOOTHING = 0.05  # s
_MIN_DRAG_RATIO = 0.3
_MEMORY = 120.0  # s of motion, in which the first three terms may change as much as they could differ at first


class LoadErrors:
    """Arrays are units by channels, and then by particles where those differ.

    Attributes:
        means: Units by channels by the four terms by particles.
    """

    def __init__(self, gain_doubt: Array, friction_doubt: Array, noise: Array, particles: int) -> None:
        """The doubts are those at first. `noise` is the doubt of the wandering part."""
        self._noise = noise
        doubts = np.broadcast_arrays(gain_doubt, _DRAG_DOUBT, friction_doubt, 0.0)
        self._prior = np.stack(doubts, axis=2)[..., None] ** 2 * np.eye(4)
        self._covariance = self._prior.copy()
        self._covariance[..., 3, 3] = noise**2
        self._terms = np.zeros((*noise.shape, 4))
        self._terms[..., 3] = 1.0
        self._free_efforts = self._steady_for = self._speeds = self._drag = np.zeros(noise.shape)
        self.means = np.zeros((*noise.shape, 4, particles), FLOAT)

    @property
    def gains(self) -> Array:
        """The real load over the model's, for all but its drag."""
        return 1 + self.means[:, :, 0]

    @property
    def drag_ratios(self) -> Array:
        """The damping that the model needs, as a multiple of its own, for its load times `gains` to be the real one."""
        return np.maximum((1 + self.means[:, :, 1]) / self.gains, _MIN_DRAG_RATIO)

    @property
    def offsets(self) -> Array:
        """What the real load has besides."""
        return (self._terms[:, :, None, 2:].astype(FLOAT) @ self.means[:, :, 2:])[:, :, 0]

    @property
    def doubts(self) -> Array:
        """The standard deviation of the error that is not learnt, in the load that the finger had while it was free."""
        terms = self._terms[..., :3].copy()
        terms[..., 0] = np.minimum(np.abs(terms[..., 0]), self._free_efforts) * np.sign(terms[..., 0])
        lasting = terms[..., None, :] @ self._covariance[..., :3, :3] @ terms[..., None]
        return np.sqrt(lasting[..., 0, 0] + self._wander())

    def move(self, seconds: float, efforts: Array, speeds: Array, drags: Array, kept: Array) -> None:
        """Take the model's efforts, the channels' speeds, and the model's drag for a unit of each speed.

        `kept` is the share of the wandering part that stays.
        """
        terms = self._terms
        is_taut = np.abs(efforts) > self._noise  # a slack cord drags no finger
        is_onwards = speeds * self._speeds > 0
        allowed = _STEADY * np.abs(speeds) + _SLOW * self._noise / drags
        is_steady = is_onwards & is_taut & (np.abs(speeds - self._speeds) < allowed)
        self._steady_for = (self._steady_for + seconds) * is_steady
        kept = kept * (is_onwards | (speeds == 0))  # friction starts afresh with each motion
        # Both are smoothed, and a reading old: noise that they shared with the surprise would bias what is learnt.
        drag = self._drag * is_taut
        own = np.stack([efforts - self.drag_ratios.mean(axis=2) * drag, drag], axis=2)
        terms[..., :2] += (own - terms[..., :2]) * min(seconds / _SMOOTHING, 1)
        self._speeds, self._drag = speeds, drags * speeds
        terms[..., 2] = np.where(speeds, np.sign(speeds), terms[..., 2])
        self.means[:, :, 3] *= kept[..., None]
        self._covariance[..., 3, :] *= kept[..., None]
        self._covariance[..., :, 3] *= kept[..., None]
        self._covariance[..., 3, 3] += (1 - kept**2) * self._wander()
        forgotten = (seconds / _MEMORY * (speeds != 0))[..., None, None]
        self._covariance += forgotten * (self._prior - self._covariance)

    def learn(
        self, surprises: Array, variances: Array, is_free: NDArray[np.bool_], are_free: NDArray[np.bool_]
    ) -> Array:
        """Take what the loads exceed the corrected model by. Returns its square, in units of its variance.

        `variances` are those of the readings. The first three terms change only where a finger `is_free` and
        moves steadily, and only for the particles that `are_free`.
        """
        self._free_efforts = np.where(is_free, np.abs(self._terms[..., 0]), self._free_efforts)
        shared = (self._covariance @ self._terms[..., None])[..., 0]
        total = (shared * self._terms).sum(axis=2, keepdims=True) + variances[..., None] + 1e-9
        gains = shared / total
        gains[..., :3] *= (is_free & (self._steady_for > _STEADY_SECONDS))[..., None]
        self.means[:, :, :3] += gains[..., :3, None] * (surprises * are_free)[:, :, None]
        self.means[:, :, 3] += gains[..., 3:] * surprises
        most = _MAX_ERROR * np.sqrt(
            np.diagonal(self._prior, axis1=2, axis2=3) + self._wander()[..., None] * (0, 0, 0, 1)
        )
        self.means.clip(-most[..., None].astype(FLOAT), most[..., None].astype(FLOAT), out=self.means)
        # Joseph's form, which holds for gains that are not the best ones.
        taken = gains[..., None] * (shared - gains * total / 2)[..., None, :]
        self._covariance -= taken + taken.swapaxes(2, 3)
        return surprises**2 / total

    def _wander(self) -> Array:
        of_load, of_drag = _WANDER_OF_LOAD * self._terms[..., 0], _WANDER_OF_DRAG * self._drag
        return self._noise**2 + of_load**2 + of_drag**2
