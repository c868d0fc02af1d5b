"""A table of commands and resting poses, as the twin plays it: in order, since friction remembers."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.logs.log import Log, Series, Signal, with_measured
from tendon_hand.tendons.readings import Array

RAMP = 1.0  # s in which a command goes from one row's value to the next one's
_RAMP_STEPS = 20
_HOLDS = (1.0, 8.0)  # s, the least and the most for which it is then held
_TIME_CONSTANTS = 4  # of the slowest knuckle, in a hold


def as_timed(description: HandDescription, log: Log, fold: bool = False) -> Log:
    """With each row's command ramped and held, and its readings at the end of the hold.

    With `fold`, a table that repeats one trial is played twice, and the second trial stands for all later ones.
    The readings keep their order, and so their times are no longer sorted.
    """
    knuckles = [joint for finger in description.plan.fingers for joint in finger.knuckles]
    slowest = max(joint.damping / joint.stiffness if joint.stiffness else 0.0 for joint in knuckles)
    period = RAMP + round(float(np.clip(_TIME_CONSTANTS * slowest, *_HOLDS)), 1)
    trial = _rows_in_a_trial(command_table(log)) if fold else int(log.end) + 1

    def reading_times(rows: Array) -> Array:
        # Just before the next ramp starts.
        return period * (1 + np.where(rows < trial, rows, trial + rows % trial))

    ramp = np.arange(1, _RAMP_STEPS + 1) / _RAMP_STEPS
    commands = {}
    for (verb, target), (rows, values) in log.commands.items():
        others = [each.times for (other, name), each in log.commands.items() if name == target and other != verb]
        verb_changes = np.searchsorted(np.sort(np.concatenate([[], *others])), rows)
        before = np.where(np.diff(verb_changes, prepend=-1) == 0, np.roll(values, 1), values)
        is_played = rows < 2 * trial
        times = (period * rows[:, None] + RAMP * ramp)[is_played]
        steps = (before[:, None] + (values - before)[:, None] * ramp)[is_played]
        if not rows[0]:  # in force from the start, where the hand is in the first row's pose
            times[0, 0] = 0.0
        commands[verb, target] = Series(times.ravel(), steps.ravel())
    measured = {signal: Series(reading_times(rows), values) for signal, (rows, values) in log.measured.items()}
    return with_measured(replace(log, commands=commands), measured)


def starting_pose(description: HandDescription, log: Log) -> dict[str, float]:
    """The knuckles' readings in the first row, if there are more rows. Friction may have left the hand anywhere."""
    knuckles = {knuckle for each in description.knuckles.values() for knuckle in each} if log.settled else ()
    first = {name: series for name, series in log.angles.items() if name in knuckles and len(series.times) > 1}
    return {name: float(values[0]) for name, (rows, values) in first.items() if not rows[0]}


def is_predicted(description: HandDescription, log: Log, signal: Signal) -> NDArray[np.bool_]:
    """For each of a signal's readings: false if the twin is started from it."""
    is_given = signal[0] == "angles" and signal[1] in starting_pose(description, log)
    return np.arange(len(log.measured[signal].times)) >= is_given


def command_table(log: Log) -> Array:
    """A row for each of the table's, with the latest value of each kind of command; 0 before its first."""
    rows = np.arange(log.end + 1)
    columns = [np.append(0.0, values)[np.searchsorted(at, rows, "right")] for at, values in log.commands.values()]
    return np.column_stack(columns)


def _rows_in_a_trial(table: Array) -> int:
    """After how many rows the commands repeat; or all rows, if they do not."""
    candidates = np.flatnonzero((table == table[0]).all(axis=1))[1:].tolist()
    return next((rows for rows in candidates if (table[rows:] == table[:-rows]).all()), len(table))
