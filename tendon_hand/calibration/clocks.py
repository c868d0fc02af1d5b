"""Joining a file of readings to a file of commands whose clock differs by any amount."""

import warnings
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.signal import correlate, find_peaks

from tendon_hand.calibration.noise import find_spikes
from tendon_hand.calibration.prediction import predict
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError
from tendon_hand.logs.log import Clock, Log, Series, with_measured
from tendon_hand.logs.timeline import between
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array

_PERIOD = 0.01  # s, of the grid on which the two are compared
_TAIL = 1.0  # s after the last command, for which readings still count
_MIN_READINGS = 20
_MIN_CORRELATION = 0.7
_MIN_OVERLAP = 0.5  # of the readings' motion. With less, a part may match by chance, as of a film in slow motion
_CLEAR_CORRELATION = 0.95  # which is then needed
_RIVAL = 0.9  # of the best offset's score
_MIN_SEPARATION = 0.5  # s between two offsets that are rivals


def runs_of(description: HandDescription, logs: Sequence[Log]) -> list[Log]:
    """Each whole log is a run. A file with no commands joins the last one before it that has some, or else the first.

    If that run has the same signals already, the file makes another run of the same commands.
    """
    commanded = [log for log in logs if log.commands or log.is_simulated]
    if not commanded:
        raise InputError(f"{logs[0].name}: has no command, nor has any other file. Add the file of commands.")
    runs = {log: [log] for log in commanded}
    commands = commanded[0]
    for log in logs:
        if log in runs:
            commands = log
            continue
        if runs[commands][-1].measured.keys() & log.measured.keys():
            runs[commands].append(with_measured(replace(commands, is_simulated=False), {}))
        runs[commands][-1] = _joined(description, runs[commands][-1], log)
    for log, (run, *_) in runs.items():
        if not run.measured:
            raise InputError(f"{log.name}: has no measured angle or tension. Name the file of its readings after it.")
    return [run for each in runs.values() for run in each]


def commands_name(run: Log) -> str:
    """The name of the file that has a run's commands, whatever files were joined to it."""
    return run.name.removesuffix("".join(f" + {file}" for file in run.clocks))


def retimed(log: Log, file: str, seconds: float) -> Log:
    """With the readings from one joined file this much later."""
    if not (clock := log.clocks.get(file)):
        return log
    later = {
        signal: Series(np.maximum(times + seconds, 0.0), values)
        for signal, (times, values) in log.measured.items()
        if signal in clock.signals
    }
    clocks = log.clocks | {file: clock._replace(offset=clock.offset - seconds)}
    return with_measured(replace(log, clocks=clocks), log.measured | later)


def _joined(description: HandDescription, run: Log, readings: Log) -> Log:
    lag = _find_lag(description, run, readings)
    moved = {
        signal: between(Series(times + lag, values), 0.0, run.end + _TAIL)
        for signal, (times, values) in readings.measured.items()
    }
    clock = Clock(readings.origin - lag - run.origin, frozenset(moved))
    joined = replace(
        run,
        name=f"{run.name} + {readings.name}",
        ignored=run.ignored + readings.ignored,
        clocks=run.clocks | {readings.name: clock},
        is_simulated=False,
    )
    return with_measured(joined, run.measured | moved)


def _find_lag(description: HandDescription, run: Log, readings: Log) -> float:
    """The run's time at the readings' time 0 [s]: that at which they correlate best with the twin's motion."""
    grid = np.arange(0.0, run.end + _TAIL, _PERIOD)
    blank = with_measured(run, dict.fromkeys(readings.measured, Series(grid, np.zeros(len(grid)))))
    width = round(readings.end / _PERIOD) + 1
    scores = np.zeros(len(grid) + width - 1)
    best_correlations = np.zeros(len(scores))
    for signal, simulated in predict(Hand(description), blank).items():
        times, values = readings.measured[signal]
        is_sound = ~find_spikes(signal[0], values)
        counts, correlations = _correlations(simulated, np.rint(times[is_sound] / _PERIOD), values[is_sound], width)
        # The log likelihood that a straight line gains over a constant, which grows with the overlap.
        scores -= counts * np.log1p(-0.999 * correlations**2)
        best_correlations = np.maximum(best_correlations, correlations)
    best = int(scores.argmax())
    if best_correlations[best] < _MIN_CORRELATION:
        raise InputError(
            f"{readings.name}: at no offset of its clock does it move as the commands in {run.name} would have it. "
            "Check that the two are of one run, and the unit of time in each."
        )
    lag = (best - width + 1) * _PERIOD
    is_mostly_outside = _share_of_motion(readings, -lag, run.end + _TAIL - lag) < _MIN_OVERLAP
    if is_mostly_outside and best_correlations[best] < _CLEAR_CORRELATION:
        raise InputError(
            f"{readings.name}: it moves for far longer than the commands in {run.name} last. If it is from a film in "
            "slow motion, track the unmodified original, or film at normal speed. If not, cut it to that run."
        )
    peaks, _ = find_peaks(scores, height=_RIVAL * scores[best], distance=_MIN_SEPARATION / _PERIOD)
    if rivals := [peak for peak in peaks.tolist() if peak != best]:
        warnings.warn(
            f"{readings.name}: the commands repeat, so its clock may be off by {abs(rivals[0] - best) * _PERIOD:.2f} s "
            "from the offset that was found. Record a motion that does not repeat.",
            stacklevel=2,
        )
    return lag


def _share_of_motion(readings: Log, start: float, end: float) -> float:
    """Of the readings that are well away from their sensor's first, the share that is between these times."""
    moved = []
    for times, values in readings.measured.values():
        span = np.ptp(np.quantile(values, (0.05, 0.95)))
        moved.append(times[np.abs(values - np.median(values[:5])) >= span / 4])
    times = np.concatenate(moved)
    return float(np.mean((start <= times) & (times <= end)))


def _correlations(simulated: Array, bins: Array, values: Array, width: int) -> tuple[Array, Array]:
    """At each lag: how many readings overlap the simulation, and Pearson's r over those; 0 where it is not above 0."""
    if len(values) < _MIN_READINGS or not values.std() or simulated.std() < 1e-3 * values.std():
        nothing = np.zeros(len(simulated) + width - 1)
        return nothing, nothing
    x, y = ((each - each.mean()) / each.std() for each in (simulated, values))

    def total(x_power: int, y_power: int) -> Array:
        return np.asarray(correlate(x**x_power, np.bincount(bins.astype(int), y**y_power, width), method="fft"))

    counts = np.maximum(np.rint(total(0, 0)), 1)
    mean_x = total(1, 0) / counts
    mean_y = total(0, 1) / counts
    covariance = total(1, 1) / counts - mean_x * mean_y
    variances = np.maximum(total(2, 0) / counts - mean_x**2, 0.01) * np.maximum(total(0, 2) / counts - mean_y**2, 0.01)
    return counts, np.clip(covariance / np.sqrt(variances), 0, 1) * (counts >= _MIN_READINGS)
