"""Steadying a pose over time: a One-Euro filter, a hold while the hand is lost, and an ease-in afterwards."""

import math

import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.tendons.readings import Array

EASE_IN = 0.5  # s
_MIN_CUTOFF = 1.0  # Hz
_BETA = 4.0  # Hz for each closure a second
_SPEED_CUTOFF = 1.0  # Hz
_MIN_LOSS = 0.15  # s; a frame or two without the hand needs no ease-in
_MAX_FRAME = 0.9  # s; a longer wait is a loss, even if no frame said so


def smoothstep(value: ArrayLike, start: float, end: float) -> Array:
    """0 at `start` and 1 at `end`, with no slope at either."""
    share = np.clip((np.asarray(value) - start) / (end - start), 0.0, 1.0)
    return np.asarray(share * share * (3 - 2 * share))


def blended(pose: Array, others: Array, weights: Array) -> Array:
    """`pose`, moved towards each row of `others` by that row's weights, and never past them."""
    return pose + (weights * (others - pose)).sum(axis=0) / np.maximum(weights.sum(axis=0), 1.0)


class OneEuroFilter:
    """A low-pass filter whose cutoff rises with speed (Casiez, Roussel and Vogel, 2012), on each value of an array."""

    def __init__(self, first: Array) -> None:
        self._value = first
        self._speed = np.zeros_like(first)

    def update(self, value: Array, period: float) -> Array:
        """`period` is the time since the last value [s]."""
        if period > 0:
            self._speed += _gain(_SPEED_CUTOFF, period) * ((value - self._value) / period - self._speed)
            self._value = self._value + _gain(_MIN_CUTOFF + _BETA * np.abs(self._speed), period) * (value - self._value)
        return self._value


def _gain(cutoff: float | Array, period: float) -> float | Array:
    return 1 / (1 + 1 / (2 * math.pi * cutoff * period))


class Smoother:
    """Smooths values from 0 to 1, such as closures. It starts from the robot's `present` ones."""

    def __init__(self, present: Array) -> None:
        self._output = self._held = np.clip(present, 0.0, 1.0)
        self._filter: OneEuroFilter | None = None
        self._seen_at = self._found_at = -math.inf
        self._was_missed = False
        self._is_slow = False

    def update(self, time: float, wanted: Array | None) -> Array | None:
        """What to command at `time` [s], given a frame's values or None. It is None until the first hand is seen."""
        if wanted is None:
            self._was_missed = True
        else:
            period = time - self._seen_at
            # A source whose every frame comes late must not start to ease in at each.
            was_silent = period > _MAX_FRAME and not self._is_slow
            self._is_slow = _MAX_FRAME < period < math.inf
            if self._filter is None or was_silent or (self._was_missed and period > _MIN_LOSS):
                self._filter = OneEuroFilter(wanted)
                self._held = self._output
                self._found_at = time
                period = 0.0
            self._output = self._filter.update(wanted, period)
            if time - self._found_at < EASE_IN:
                self._output = self._held + smoothstep(time - self._found_at, 0, EASE_IN) * (self._output - self._held)
            self._seen_at = time
            self._was_missed = False
        return self._output if self._filter else None
