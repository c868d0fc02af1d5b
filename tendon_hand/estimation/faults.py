"""Fault detection: a real finger's load and angles against its twin's."""

import math
from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.tendons.readings import Array

OK = "ok"
BLOCKED = "blocked"
SLACK = "gone slack"
BROKEN = "cord broken"

_SMOOTHING = 0.05  # s
_DEBOUNCE = 0.12  # s that a verdict must last; and however sparse the observations are, it takes several
_UNLOADED = 0.4  # of the load's tolerance
_GIVE = 0.05  # rad by which a finger that has met something still closes, if it is not jammed
_START = 0.2  # rad by which one that has started has closed, within the next
_START_SECONDS = 0.3
_NEARLY_CLOSED = 0.75  # closure
_WOUND = 0.015  # rad
_TAUT = 0.15  # of `flex_tension`
_STRAINING = 0.7  # of `flex_tension`
_JAM_SECONDS = 0.2
_BEYOND_SLACK = 0.2  # a closure that no slack would hide


def describe(verdicts: Mapping[str, str]) -> str:
    """The fingers that are not OK, as in "index: cord broken; ring: blocked"."""
    return "; ".join(f"{finger}: {verdict}" for finger, verdict in verdicts.items() if verdict != OK)


class Tolerances(NamedTuple):
    """How far a finger may be from its twin: in `load` [N], and in each knuckle's `angle` [rad]."""

    load: float = 1.0
    angle: float = 0.15


class Observation(NamedTuple):
    """One finger at one instant. What was not measured is NaN.

    Attributes:
        min_load: The least pull at the horn's rim that its motor's load can mean, through its gears' friction [N].
        max_load: The greatest [N].
        expected_load: The twin's [N].
        closure: The twin's.
        speed_ratio: The horn's speed over its no-load speed.
        is_pressed: The twin's finger touches something, or its last stop. Its load then hangs on a tenth of a mm.
        angles: Measured, for each knuckle [rad].
        expected_angles: The twin's [rad].
    """

    min_load: float
    max_load: float
    expected_load: float
    closure: float
    speed_ratio: float
    is_pressed: bool
    angles: Array
    expected_angles: Array


class _Step(NamedTuple):
    """Of a free finger's drives: where they were, and by how much they had closed it since the last [rad]."""

    time: float
    turns: Array
    under_load: Array


class JamDetector:
    """Tells a jam from a grasp: a jammed finger neither starts nor gives way, however hard it is pulled.

    One that stops dead on its way is taken to grasp, since about one rigid grasp in fifteen reads just the same. If it
    has jammed, it does not reopen, and so does not start when it is next pulled. One that stops dead when nearly
    closed has likelier met its own stops, because its servo's zero is wrong.
    """

    def __init__(self) -> None:
        self._free_steps: deque[_Step] = deque()
        self._met_at: Array | None = None
        self._has_met = False
        self._free_for = self._stuck_for = 0.0

    @property
    def is_jammed(self) -> bool:
        return self._stuck_for > _JAM_SECONDS

    def update(
        self, seconds: float, turns: Array, stretches: Array, efforts: Array, closure: float, *, is_free: bool
    ) -> None:
        """Take a sample of a finger's drives.

        Args:
            seconds: Since the last.
            turns: Each one's travel, over its moment arm [rad].
            stretches: Of each one's cord, likewise.
            efforts: Each one's load, as a share of its `flex_tension`.
            closure: The twin's.
            is_free: Whether the finger seems to touch nothing.
        """
        reached, ways = turns - stretches, np.sign(efforts)
        closed_by = (reached - (reached if self._met_at is None else self._met_at)) * ways
        is_straining, has_given = np.abs(efforts) > _STRAINING, (closed_by > _GIVE).any()
        # Once it has met something, it is free again only when it moves on or eases.
        self._has_met = not is_free or bool(self._has_met and is_straining.any() and not has_given)
        if not self._has_met or self._met_at is None:
            self._met_at, self._stuck_for = reached, 0.0
            self._note_step(seconds * is_free, turns, closed_by * (np.abs(efforts) > _TAUT))
            return
        is_pulled = (is_straining & self._is_wound(turns, ways)).any()
        is_grasp = has_given or (self._has_started() and closure < _NEARLY_CLOSED)
        self._stuck_for = self._stuck_for + seconds if is_pulled and not is_grasp else 0.0

    def _note_step(self, seconds_free: float, turns: Array, under_load: Array) -> None:
        self._free_for += seconds_free
        self._free_steps.append(_Step(self._free_for, turns, under_load))
        while self._free_steps[0].time < self._free_for - _START_SECONDS:
            self._free_steps.popleft()

    def _has_started(self) -> bool:
        return bool((np.sum([each.under_load for each in self._free_steps], axis=0) > _START).any())

    def _is_wound(self, turns: Array, ways: Array) -> NDArray[np.bool_]:
        """A push from outside loads a cord too, but does not wind it in. One never seen free counts as wound."""
        before = next(each.turns for each in self._free_steps if each.time > self._free_for - _START_SECONDS / 2)
        return ((turns - before) * ways > _WOUND) | (self._free_for < _START_SECONDS / 2)


class FaultDetector:
    """Low-pass filters one drive's observations, and classifies them. `verdict` changes once a class has lasted."""

    def __init__(self) -> None:
        self.verdict = OK
        self._candidate = OK
        self._candidate_for = 0.0
        self._filtered = np.empty(0)

    def update(self, observation: Observation, seconds: float, tolerances: Tolerances) -> None:
        """Take an observation, `seconds` after the last."""
        now = np.array([*observation[:6], *observation.angles, *observation.expected_angles], dtype=float)
        before = np.where(np.isnan(self._filtered), now, self._filtered) if self._filtered.size else now
        self._filtered = now + (before - now) * math.exp(-seconds / _SMOOTHING)
        least, most, expected, closure, speed_ratio, pressed = self._filtered[:6].tolist()
        angles = self._filtered[6:].reshape(2, -1)
        filtered = Observation(least, most, expected, closure, speed_ratio, pressed > 0.05, *angles)
        candidate = self._classify(filtered, tolerances)
        self._candidate_for = self._candidate_for + min(seconds, _DEBOUNCE / 4) if candidate == self._candidate else 0.0
        self._candidate = candidate
        if self._candidate_for >= _DEBOUNCE:
            self.verdict = candidate

    def _classify(self, seen: Observation, tolerances: Tolerances) -> str:
        known = ~np.isnan(seen.angles)
        angles = seen.angles[known]
        excess = (seen.angles - seen.expected_angles)[known]
        # Readings of a fast horn lag, so the tolerances grow with its speed.
        most_load = tolerances.load * (1 + 3 * seen.speed_ratio)
        max_angle = tolerances.angle * (1 + seen.speed_ratio)
        is_off_angle = bool((np.abs(excess) > max_angle).any())
        is_open = bool(known.any() and (angles < tolerances.angle / 2).all())
        is_unloaded = is_open if math.isnan(seen.min_load) else seen.min_load < _UNLOADED * tolerances.load
        if is_unloaded and self.verdict == BROKEN:  # opening the hand does not mend a cord
            return BROKEN
        if is_off_angle and excess.mean() > max_angle / 2:  # held shut, which slackens its cord too
            return BLOCKED
        least_expected = seen.max_load - seen.min_load + tolerances.load * (1 + seen.speed_ratio)
        should_be_loaded = is_off_angle if math.isnan(seen.min_load) else seen.expected_load > least_expected
        if is_unloaded and should_be_loaded and seen.closure > _BEYOND_SLACK:
            return BROKEN
        if seen.is_pressed:
            return OK
        if seen.min_load - seen.expected_load > most_load:
            return BLOCKED
        if seen.expected_load - seen.max_load > most_load:
            return SLACK
        if is_off_angle:  # with one knuckle held, the others take up the cord
            return BLOCKED if excess.max() > max_angle / 4 else SLACK
        return OK
