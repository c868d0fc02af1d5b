"""A shorter log for the same motion: each finger on a clock of its own, which skips the time that it lies idle."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from tendon_hand.calibration.sensors import signals_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.scopes import Key, Scopes
from tendon_hand.logs.log import Log, Series, Signal, with_measured
from tendon_hand.tendons.readings import Array

_SETTLING_TIME = 2.0  # s after a finger's last command, by which it is at rest
_GRID = 0.1  # s; a cut is a multiple of this, so that commands and readings keep their places within a time step
_JITTER = (
    0.005  # of the widest range among commands of one kind. A horn's measured angle can be the command, and has noise
)


def without_idle_time(description: HandDescription, log: Log, fingers: Collection[str]) -> Log:
    """Only these fingers' commands and readings, so that fingers which moved in turn move at once.

    Every reading is kept, in its order. Those of an idle stretch share one time. It holds only for fingers that do
    not affect each other. A log is returned as it is if it has resets, grips or objects, or moves a wrist or a
    shared cord.
    """
    jitters = _jitters(log)
    changes = {key: list(_times_of_changes(series, jitters[key])) for key, series in log.commands.items()}
    scopes = Scopes(description)
    moved = {key: _fingers_moved(description, scopes.channels(*key)) for key in log.commands}
    held = [key for key in log.commands if not moved[key] and len(changes[key]) == 1]
    if log.resets or log.pinned or log.placed:
        return log
    if any(key[0] == "grip" or len(moved[key]) != 1 for key in log.commands.keys() - held):
        return log
    commands = {key: Series(log.commands[key].times[:1], log.commands[key].values[:1]) for key in held}
    measured: dict[Signal, Series] = {}
    for finger in fingers:
        own = {key: series for key, series in log.commands.items() if moved[key] == [finger]}
        busy = [time for key in own for time in (*changes[key], *_takeovers(scopes, key, own))]
        cuts = _idle_stretches(busy, log.end)
        commands |= {key: _skipping(series, *cuts) for key, series in own.items()}
        signals = signals_of(description, finger)
        measured |= {signal: _skipping(each, *cuts) for signal, each in log.measured.items() if signal in signals}
    in_order = {key: commands[key] for key in log.commands if key in commands}
    return with_measured(replace(log, commands=in_order), measured) if measured else log


def _fingers_moved(description: HandDescription, channels: Iterable[str]) -> list[str]:
    routing = description.statics.transmission.routing
    joints = {joint for name in channels if name in routing.channels for joint in routing.channels[name].joints}
    return [finger for finger, knuckles in routing.knuckles.items() if knuckles & joints]


def _jitters(log: Log) -> dict[Key, float]:
    """For each command, the change that counts as none. A horn that is held has only noise, and so no range itself."""
    kinds = {key: "turn" if key[0] == "move" else key[0] for key in log.commands}
    ranges = dict.fromkeys(kinds.values(), 0.0)
    for key, series in log.commands.items():
        ranges[kinds[key]] = max(ranges[kinds[key]], float(np.ptp(series.values)))
    return {key: _JITTER * ranges[kind] for key, kind in kinds.items()}


def _times_of_changes(series: Series, jitter: float) -> Iterable[float]:
    held = np.inf
    for time, value in zip(series.times.tolist(), series.values.tolist(), strict=True):
        if abs(value - held) > jitter:
            held = value
            yield time


def _takeovers(scopes: Scopes, key: Key, commands: Mapping[Key, Series]) -> Array:
    """The times at which a command takes a drive over from another kind of command."""
    rivals = [series.times for other, series in commands.items() if other != key and scopes.overlap(key, other)]
    times = commands[key].times
    return times[np.diff(np.searchsorted(np.sort(np.concatenate([[], *rivals])), times), prepend=-1) > 0]


def _idle_stretches(busy: Collection[float], end: float) -> tuple[Array, Array]:
    """The start and the length of each [s], given the times at which a command changes."""
    times = np.unique([0.0, end, *busy])
    lengths = _GRID * np.floor((np.diff(times) - _SETTLING_TIME) / _GRID - 1)
    return times[:-1][lengths > 0] + _SETTLING_TIME, lengths[lengths > 0]


def _skipping(series: Series, starts: Array, lengths: Array) -> Series:
    skipped = np.clip(series.times[:, None] - starts, 0, lengths).sum(axis=1)
    return Series(np.round(series.times - skipped, 9), series.values)
