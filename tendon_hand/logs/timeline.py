"""Operations on a log's time axis: ordering its commands, shifting it, and cutting a window from it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from tendon_hand.description.scopes import POSE_VERBS, Key
from tendon_hand.logs.log import Command, Log, Series, Signal, slot_of, with_measured

LEAD_IN = 1.0  # s in which the twin catches up with a hand that is not open when a log starts
_NEARLY_OPEN = 0.05  # rad
_FINGER_LENGTH = 0.08  # m
_MAX_JOINT_SPEED = 30.0  # rad/s
_COMMANDS_AT_ONCE = 10_000

_Key = TypeVar("_Key")


def schedule(log: Log) -> Iterator[Command]:
    """The log's commands, in order of time."""
    keys = list(log.commands)
    series = log.commands.values()
    if not keys:
        return
    times, values = (np.concatenate(part) for part in zip(*series, strict=True))
    kinds = np.repeat(np.arange(len(keys)), [len(each.times) for each in series])
    order = np.argsort(times, kind="stable")
    for first in range(0, len(order), _COMMANDS_AT_ONCE):
        some = order[first : first + _COMMANDS_AT_ONCE]
        for time, kind, value in zip(*(part[some].tolist() for part in (times, kinds, values)), strict=True):
            yield Command(time, keys[kind][0], keys[kind][1], value)


def between(series: Series, start: float, end: float) -> Series:
    """The part from `start`, and before `end`."""
    first, last = np.searchsorted(series.times, (start, end))
    return Series(series.times[first:last], series.values[first:last])


def shifted(log: Log, seconds: float) -> Log:
    """The same log, this much later."""

    def shift(series: Series) -> Series:
        return Series(series.times + seconds, series.values)

    resets = tuple(time + seconds for time in log.resets if time + seconds > 0)
    commands, pinned, placed = (_each(part, shift) for part in (log.commands, log.pinned, log.placed))
    later = replace(log, commands=commands, pinned=pinned, placed=placed, origin=log.origin - seconds, resets=resets)
    return with_measured(later, _each(log.measured, shift))


def with_lead_in(log: Log, when_open: Mapping[Signal, float]) -> Log:
    """The log as a twin that starts open should play it: if the hand did not, its first commands come earlier.

    `when_open` has what each angle's and fingertip's sensor reads in the open hand.
    """
    angles = [Series(at[:3], values[:3] - when_open["angles", name]) for name, (at, values) in log.angles.items()]
    for name, (at, values) in log.fingertips.items():
        angles.append(Series(at[:3], np.abs(values[:3] - when_open["fingertips", name]) / _FINGER_LENGTH))
    if log.starts_at_reset or all(map(_starts_open, angles)):
        return log
    later = shifted(log, LEAD_IN)
    early = {
        key: Series(np.append(0.0, later.commands[key].times), np.append(value, later.commands[key].values))
        for key, value in _first_commands(log).items()
    }
    return replace(later, commands=later.commands | early)


def window(log: Log, start: float, end: float) -> Log:
    """The readings from `start` to `end`. Time 0 is a lead-in before `start`, with the commands then in force."""
    origin = max(start - LEAD_IN, 0.0)
    latest: dict[Key, tuple[float, str, str, float]] = {}
    for (verb, target), (times, values) in log.commands.items():
        if at := int(np.searchsorted(times, origin)):
            own = (times[at - 1], verb, target, values[at - 1])
            latest[slot_of(verb, target)] = max(latest.get(slot_of(verb, target), own), own)
    # A pose depends on what came before it, so such commands keep their order.
    instants = sorted({each[0] for each in latest.values()}, reverse=True)
    spacing = 1e-7 * any(verb in POSE_VERBS for verb, _ in latest)
    commands = {key: between(series, origin, end) for key, series in log.commands.items()}
    for time, verb, target, value in latest.values():
        times, values = commands[verb, target]
        first = origin - spacing * (1 + instants.index(time))
        commands[verb, target] = Series(np.append(first, times), np.append(value, values))
    commands = _each(commands, lambda series: series)
    part = replace(log, commands=commands, starts_at_reset=log.starts_at_reset and not origin)
    return shifted(with_measured(part, _each(log.measured, lambda series: between(series, start, end))), -origin)


def _starts_open(angles: Series) -> bool:
    """The first reading tells, unless it is a spike, or the 0 of a sensor that has not yet woken."""
    times, values = angles
    if np.median(values[:3]) < _NEARLY_OPEN:
        return True
    return bool(values[0] < _NEARLY_OPEN and values[1] - values[0] < _MAX_JOINT_SPEED * (times[1] - times[0]))


def _first_commands(log: Log) -> dict[tuple[str, str], float]:
    """Each target's first command, if it comes right at the start."""
    latest_first = sorted(log.commands, key=lambda key: -log.commands[key].times[0])
    firsts = {key: log.commands[key] for key in {slot_of(*key): key for key in latest_first}.values()}
    return {key: float(values[0]) for key, (times, values) in firsts.items() if times[0] < LEAD_IN / 10}


def _each(by_key: dict[_Key, Series], change: Callable[[Series], Series]) -> dict[_Key, Series]:
    """Each series changed, without those that end up empty."""
    changed = {key: change(series) for key, series in by_key.items()}
    return {key: series for key, series in changed.items() if len(series.times)}
