"""Probing a cord by its servo's load: which way it winds, where it is taut, and where the finger is closed."""

import math
from typing import NamedTuple

import numpy as np

from tendon_hand.hardware.commissioning.sweeps import Motion, SweepSample, readable_speed, sweep, turn_to
from tendon_hand.hardware.servo_channel import ServoChannel

_SWINGS = tuple(map(math.radians, (20, 45, 90)))  # each way
_FINE_SPEED = math.radians(13)  # a second
_SEARCH_SPEED = math.radians(30)
_CLOSING_SPEED = math.radians(60)
_CLEAR_OF_STOP = math.radians(1.5)
_RELAXING_TICKS = 30  # for a finger to open
_SETTLING_SAMPLES = 1  # at the start of a sweep, while the gears cross their play
_LEVEL_SAMPLES = 7
# Shares of the load that closes the twin's finger.
_CLEAR_CHANGE = 0.1
_FLAT = 0.04
_WELL_TAUT = 0.25


class Stroke(NamedTuple):
    """Angles of the servo [rad]: the `loosest` that was tried, where the cord is `taut`, and the `closed` finger."""

    loosest: float
    taut: float
    closed: float | None


class CordProbe:
    """Probes one servo's cord. It uses only the size of a load, since servos differ in its sign."""

    def __init__(self, channel: ServoChannel, closing_effort: float) -> None:
        """`closing_effort` is what the twin's finger takes to close, as a share of the stall torque."""
        self._channel = channel
        self._scale = min(closing_effort, channel.wiring.max_effort)
        self._search_speed = readable_speed(channel, _SEARCH_SPEED)
        self._fine_speed = readable_speed(channel, _FINE_SPEED)

    def direction(self) -> Motion[int | None]:
        """Swing further each way, until one side's load is clearly the greater. Returns None if it never is.

        Friction drops out of the mean of the way there and back. A hard stop gives all of its load at once.
        """
        channel = self._channel
        start = channel.latest.angle
        direction = None
        for swing in _SWINGS:
            yield from turn_to(channel, start - swing)
            up = (yield from sweep(channel, start + swing, self._search_speed)).samples[_SETTLING_SAMPLES:-1]
            down = (yield from sweep(channel, start - swing, self._search_speed)).samples[_SETTLING_SAMPLES:-1]
            if min(len(up), len(down)) < 4:
                continue
            angles, loads = np.transpose(up)
            tensions = np.abs(loads + np.interp(angles, *np.transpose(down[::-1]))) / 2
            change = np.median(tensions[-3:]) - np.median(tensions[:3])
            if abs(change) > _CLEAR_CHANGE * self._scale:
                direction = 1 if change > 0 else -1
                break
        yield from turn_to(channel, start)
        return direction

    def stroke(self, direction: int) -> Motion[Stroke | None]:
        """Let the cord go slack, and close the finger. Returns None if the cord never tightens."""
        channel = self._channel
        far = direction * math.inf
        backwards = yield from sweep(channel, -far, self._search_speed, self._is_level)
        loosest = channel.latest.angle + direction * _CLEAR_OF_STOP * backwards.met_load
        yield from turn_to(channel, loosest)
        yield from [None] * _RELAXING_TICKS
        samples, met_load = yield from sweep(
            channel, far, self._fine_speed, lambda it: self._rise(it[:-3]) > _WELL_TAUT
        )
        if not met_load:
            _, met_load = yield from sweep(channel, far, _CLOSING_SPEED)
        closed = yield from turn_to(channel, channel.aim)
        yield from turn_to(channel, loosest)
        # With a broken cord the load is level up to the horn's own stop, which the last sample may have touched.
        if len(samples) < 5 or self._rise(samples[:-1]) < _WELL_TAUT / 2:
            return None
        return Stroke(loosest, _knee(samples), closed if met_load else None)

    def _rise(self, samples: list[SweepSample]) -> float:
        loads = [each.load for each in samples]
        return abs(float(np.median(loads[-3:]) - np.median(loads[:3]))) / self._scale if loads else 0.0

    def _is_level(self, samples: list[SweepSample]) -> bool:
        if len(samples) < _SETTLING_SAMPLES + _LEVEL_SAMPLES:
            return False
        angles, loads = np.transpose(samples[-_LEVEL_SAMPLES:])
        return abs(np.polyfit(angles, loads, 1)[0]) * np.ptp(angles) < _FLAT * self._scale


def _knee(samples: list[SweepSample]) -> float:
    """The angle that best splits the loads into a level run and then a straight line."""
    angles, loads = np.transpose(samples)
    weights = np.where(np.arange(len(samples)) < _SETTLING_SAMPLES, 0.2, 1.0)

    def misfit(first_taut: int) -> float:
        is_taut = np.arange(len(samples)) >= first_taut
        terms = np.column_stack([np.ones(len(samples)), is_taut, is_taut * (angles - angles[first_taut])])
        terms *= weights[:, None]
        residuals = terms @ np.linalg.lstsq(terms, weights * loads, rcond=None)[0] - weights * loads
        return float(residuals @ residuals)

    first_taut = min(range(1, len(samples) - 2), key=misfit)
    return float(angles[first_taut - 1 : first_taut + 1].mean())
