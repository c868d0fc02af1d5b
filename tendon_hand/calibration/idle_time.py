"""A shorter log for the same motion: each finger on a clock of its own, which skips the time that it lies idle."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from tendon_hand.calibration.sensors import signals_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.scopes import POSE_VERBS
from tendon_hand.logs.log import Log, Series, Signal, with_measured
from tendon_hand.tendons.readings import Array

_SETTLING_TIME = 2.0  # s after a finger's last command, by which it is at rest
_GRID = 0.1  # s; a cut is a multiple of this, so that commands and readings keep their places within a time step
_JITTER = 0.005  # of a command's range. A horn's measured angle can be the command, and has noise


def without_idle_time(description: HandDescription, log: Log, fingers: Collection[str]) -> Log:
    """Only these fingers' commands and readings, so that fingers which moved in turn move at once.

    Every reading is kept, in its order. Those of an idle stretch share one time. It holds only for fingers that do
    not affect each other. A log that has resets, or commands more than fingers' closers, is returned as it is.
    """
    closing = {name for finger, drives in description.closers.items() for name in (finger, *drives)}
    if log.resets or any(verb in (*POSE_VERBS, "grip") or target not in closing for verb, target in log.commands):
        return log
    commands: dict[tuple[str, str], Series] = {}
    measured: dict[Signal, Series] = {}
    for finger in fingers:
        own = {key: each for key, each in log.commands.items() if key[1] in (finger, *description.closers[finger])}
        cuts = _idle_stretches(own.values(), log.end)
        commands |= {key: _skipping(series, *cuts) for key, series in own.items()}
        signals = signals_of(description, finger)
        measured |= {signal: _skipping(each, *cuts) for signal, each in log.measured.items() if signal in signals}
    in_order = {key: commands[key] for key in log.commands if key in commands}
    return with_measured(replace(log, commands=in_order), measured) if measured else log


def _idle_stretches(commands: Collection[Series], end: float) -> tuple[Array, Array]:
    """The start and the length of each [s]."""
    changes = [0.0, end]
    for series in commands:
        others = np.sort(np.concatenate([[], *(each.times for each in commands if each is not series)]))
        takes_over = np.diff(np.searchsorted(others, series.times), prepend=-1) > 0  # from another kind of command
        changes += [*series.times[takes_over], *_times_of_changes(series)]
    times = np.unique(changes)
    lengths = _GRID * np.floor((np.diff(times) - _SETTLING_TIME) / _GRID - 1)
    return times[:-1][lengths > 0] + _SETTLING_TIME, lengths[lengths > 0]


def _times_of_changes(series: Series) -> Iterable[float]:
    jitter = _JITTER * float(np.ptp(series.values))
    held = np.inf
    for time, value in zip(series.times.tolist(), series.values.tolist(), strict=True):
        if abs(value - held) > jitter:
            held = value
            yield time


def _skipping(series: Series, starts: Array, lengths: Array) -> Series:
    skipped = np.clip(series.times[:, None] - starts, 0, lengths).sum(axis=1)
    return Series(np.round(series.times - skipped, 9), series.values)
