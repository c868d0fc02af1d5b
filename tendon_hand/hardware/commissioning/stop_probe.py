"""Feeling for a joint's stop with the servo that moves it both ways, and for the play on the way back."""

import math
from typing import NamedTuple

import numpy as np

from tendon_hand.hardware.commissioning.sweeps import Motion, Sample, go, sweep
from tendon_hand.hardware.servo_channel import ServoChannel

_SEARCH_SPEED = math.radians(100)  # a second
_FINE_SPEED = math.radians(20)
_RUN_UP = math.radians(14)  # of level load, past what the cord stretches
_PRESSING_TICKS = 10
_MAX_PLAY = math.radians(40)
_UNLOADING = math.radians(2.5)  # past the stop, in which the cord that pressed may still be taut
_SIGNIFICANT = 5.0  # standard errors


class Stop(NamedTuple):
    """The servo's `angle` as its joint just touches the stop, and how far it then turns back before the joint does."""

    angle: float
    play: float


def press(channel: ServoChannel, side: int) -> Motion[bool]:
    """Turn until something stops it. Returns False if the end of its own range came first."""
    met_load = (yield from sweep(channel, side * math.inf, _SEARCH_SPEED)).met_load
    yield from [None] * _PRESSING_TICKS
    return met_load


def feel_stop(channel: ServoChannel, side: int) -> Motion[Stop]:
    """From pressing on the stop: back off slowly while the cord unloads, and then press again."""
    pressed = channel.latest.angle
    wiring = channel.wiring
    if wiring.is_on_joint:  # nothing stretches
        return Stop(pressed, 0.0)
    stretch = wiring.compliance * wiring.max_effort
    leaving = (yield from sweep(channel, pressed - side * (stretch + _MAX_PLAY), _FINE_SPEED)).samples
    yield from go(channel, pressed)
    near = [each for each in leaving if side * (pressed - each.angle) < stretch + _RUN_UP]
    touch = _foot(near[::-1], side) if len(near) > 4 else pressed - side * stretch
    return Stop(touch, _dead_zone([Sample(side * (touch - each.angle), each.load) for each in leaving]))


def _foot(samples: list[Sample], side: int) -> float:
    """The angle at which a level load starts to rise along a straight line."""
    angles, loads = np.transpose(samples)

    def misfit(foot: float) -> float:
        terms = np.column_stack([np.ones(len(angles)), np.maximum(side * (angles - foot), 0)])
        return float(np.sum((terms @ np.linalg.lstsq(terms, loads, rcond=None)[0] - loads) ** 2))

    return min(np.linspace(angles[-1], angles[1], 200).tolist(), key=misfit)


def _dead_zone(samples: list[Sample]) -> float:
    """Angles are from the stop. Until the other cord is taut the servo turns only its gears, so its load is less."""
    clear = [each for each in samples[:-1] if each.angle > _UNLOADING]
    if len(clear) < 6:
        return 0.0
    angles, loads = np.transpose(clear)

    def fit(first: int) -> tuple[float, float]:
        """The misfit, and the step in the load over its standard error."""
        is_past = np.arange(len(angles)) >= first
        terms = np.column_stack([is_past, np.ones(len(angles)), is_past * (angles - angles[first])])
        fitted = np.linalg.lstsq(terms, loads, rcond=None)[0]
        misfit = float(np.sum((terms @ fitted - loads) ** 2))
        variance = misfit / (len(angles) - 3) * np.linalg.inv(terms.T @ terms)[0, 0]
        return misfit, abs(fitted[0]) / math.sqrt(variance + 1e-18)

    first = min(range(2, len(angles) - 3), key=lambda at: fit(at)[0])
    return float(angles[first - 1 : first + 1].mean()) if fit(first)[1] > _SIGNIFICANT else 0.0
