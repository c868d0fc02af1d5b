"""How closely a hand repeats itself where a log repeats its commands. No twin can be expected to do better."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.signal import correlate

from tendon_hand.calibration.noise import find_spikes
from tendon_hand.calibration.settled import command_table
from tendon_hand.logs.log import Log, Series, Signal
from tendon_hand.tendons.readings import Array

_PERIOD = 0.01  # s, of the grid on which commands are compared
_MIN_CYCLE = 1.0  # s
_SAME = 1e-3  # of the commands' variance
_MIN_REPEATS = 3


def repeatability(logs: Iterable[Log], signals: Collection[Signal] | None = None) -> dict[str, float]:
    """By kind of reading: the standard deviation between repeats, in SI units. Without repeats, a kind is absent."""
    deviations = defaultdict(list)
    for log in (log for log in logs if log.commands):
        measured = {key: each for key, each in log.measured.items() if signals is None or key in signals}
        groups = _alike_rows(log) if log.settled else None
        cycle = 0.0 if log.settled else _cycle(log)
        for (part, _), (times, values) in measured.items():
            if groups is not None:
                deviations[part].append(_within_groups(groups[times.astype(int)], values))
            elif cycle:
                is_sound = ~find_spikes(part, values)
                deviations[part].append(_between_cycles(Series(times[is_sound], values[is_sound]), cycle))
    pooled = {part: np.concatenate(each) for part, each in deviations.items()}
    return {part: float(np.sqrt(np.mean(each**2))) for part, each in pooled.items() if len(each) >= _MIN_REPEATS}


def _alike_rows(log: Log) -> NDArray[np.intp]:
    """A number for each row. Rows share one if they have the same command, and came from the same one."""
    table = command_table(log)
    before = np.vstack([np.full(table.shape[1], np.inf), table[:-1]])
    return np.unique(np.hstack([before, table]), axis=0, return_inverse=True)[1].reshape(-1)


def _within_groups(groups: NDArray[np.intp], values: Array) -> Array:
    """Deviations from each group's mean, scaled so that their mean square is the variance."""
    counts = np.bincount(groups)[groups]
    deviations = values - np.bincount(groups, values)[groups] / counts
    return deviations[counts > 1] / np.sqrt(1 - 1 / counts[counts > 1])


def _cycle(log: Log) -> float:
    """The shortest time after which all commands repeat, with at least a third of the log to compare [s]; or 0."""
    grid = np.arange(_PERIOD / 2, log.end, _PERIOD)
    lags = np.arange(2 * len(grid) // 3)
    mismatch = np.zeros(len(lags))
    for times, values in log.commands.values() if len(lags) else ():
        held = values[np.maximum(np.searchsorted(times, grid) - 1, 0)]
        if np.ptp(held):
            held = (held - held.mean()) / held.std()
            energy = np.append(0.0, np.cumsum(held**2))
            products = correlate(held, held, method="fft")[len(grid) - 1 :][lags]
            mismatch += (energy[len(grid) - lags] + energy[-1] - energy[lags] - 2 * products) / (len(grid) - lags)
    has_differed = np.maximum.accumulate(mismatch) > 0.5
    repeats = np.flatnonzero(has_differed & (mismatch < _SAME) & (lags * _PERIOD >= _MIN_CYCLE))
    if not repeats.size:
        return 0.0
    first = repeats[repeats < repeats[0] + _MIN_CYCLE / _PERIOD / 2]
    return float(first[mismatch[first].argmin()] * _PERIOD)


def _between_cycles(series: Series, cycle: float) -> Array:
    """Each reading less the one a cycle later, over √2; where there is one at that time, to a few milliseconds."""
    times, values = series
    later = np.minimum(np.searchsorted(times, times + cycle - _PERIOD / 2), len(times) - 1)
    is_paired = np.abs(times[later] - times - cycle) <= _PERIOD / 2
    return (values[later] - values)[is_paired] / np.sqrt(2)
