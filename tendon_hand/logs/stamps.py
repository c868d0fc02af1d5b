"""A log's clock: dates as seconds, counters that wrap, and faults that cannot be repaired."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from tendon_hand.tendons.readings import Array

DAY = 86_400.0
COUNTER_WRAPS = (2.0**16, 2.0**31, 2.0**32)  # in the column's own unit
DATE_WRAPS = (3_600.0, DAY)  # a spreadsheet shows only minutes and seconds; other spellings give the time of day

_TIME_OF_DAY = re.compile(r"(?<![\d:])(?:(\d{1,2}):)?(\d{1,2}):(\d\d(?:[.,]\d+)?)(?![\d:])\s*(?:([ap])\.?m\b)?", re.I)
_MAX_WRAP_GAP = 20  # usual steps
_MIN_RUN = 5  # rows
_LATEST_DATE = 1e11  # s since 1970; the same date in milliseconds is past it
_MAX_INTERVAL = 4.0  # s between readings; a longer time is more likely in milliseconds
_MIN_INTERVAL = 1e-5  # s; a shorter time is more likely in a spreadsheet's days
_MAX_SHARED = 0.2  # of a sensor's readings, with the stamp of the one before
_MANY_ROWS = 200


class ClockFault(NamedTuple):
    row: int | None
    message: str


def seconds_of(date: str) -> float:
    """Seconds since 1970 for an ISO 8601 date. Any other may have day and month swapped, so it counts from midnight.

    Raises:
        ValueError: It holds no time.
    """
    try:
        moment = datetime.fromisoformat(date.strip())
    except ValueError:
        if not (match := _TIME_OF_DAY.search(date)):
            raise
        hours, minutes, seconds, half = match.groups()
        hour = int(hours or 0) % 12 + 12 * (half.lower() == "p") if half else int(hours or 0)
        if hours is None and seconds.isdigit():  # 10:15 may be hours and minutes, or minutes and seconds
            raise
        return 3600.0 * hour + 60.0 * int(minutes) + float(seconds.replace(",", "."))
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def unwrapped(stamps: Array, wraps: Sequence[float]) -> tuple[Array, int]:
    """The stamps, and how often they wrapped: where adding one of `wraps` makes a step back an ordinary step on."""
    steps = np.diff(stamps)
    if not (steps < 0).any():
        return stamps, 0
    usual = float(np.median(steps[steps > 0])) if (steps > 0).any() else 0.0
    added = np.zeros(len(steps))
    for wrap in wraps:
        longest = wrap if wrap == DAY else _MAX_WRAP_GAP * usual  # a counter may also start again; the day cannot
        added[(steps < -wrap / 2) & (steps + wrap >= 0) & (steps + wrap <= longest)] = wrap
    return stamps + np.append(0.0, added.cumsum()), int(np.count_nonzero(added))


def find_restart(times: Array, columns: Sequence[Array]) -> ClockFault | None:
    """Rows may be out of order. But a rising run that starts well before the end of the last is another clock."""
    breaks = np.flatnonzero(np.diff(times) < 0) + 1
    edges = np.concatenate([[0], breaks, [len(times)]])
    is_long = np.diff(edges) >= _MIN_RUN
    for at in np.flatnonzero(is_long[:-1] & is_long[1:]).tolist():
        start, row, end = edges[at : at + 3].tolist()
        before = times[start:row]
        after = times[row:end]
        overlap = min(np.count_nonzero(before > after[0]), np.count_nonzero(after < before[-1]))
        is_shared = any(not (np.isnan(each[start:row]).all() or np.isnan(each[row:end]).all()) for each in columns)
        if overlap >= _MIN_RUN and is_shared:
            went = f"the time goes back from {before[-1]:.10g} to {after[0]:.10g} s and runs on, as after a reboot"
            return ClockFault(row, f"{went}. Split the file at this line, and give the parts as two logs.")
    return None


def find_coarseness(times: Array, sensors: Sequence[Array]) -> ClockFault | None:
    for values in sensors:
        rows = np.flatnonzero(~np.isnan(values))
        shared = np.flatnonzero(np.diff(times[rows]) == 0)
        if len(shared) > max(_MAX_SHARED * len(rows), _MIN_RUN):
            counts = f"{len(rows)} readings have only {len(np.unique(times[rows]))} different times"
            cause = "A spreadsheet rounds times since 1970 when it saves: use the original file, or log milliseconds."
            return ClockFault(int(rows[shared[0] + 1]), f"the time is too coarse: {counts}. {cause}")
    return None


def find_other_unit(times: Array, has_sensors: bool) -> ClockFault | None:
    """A fault, if times that state no unit are unlikely to be seconds."""
    steps = np.diff(np.unique(times))
    is_odd = has_sensors and steps.size and not _MIN_INTERVAL <= np.median(steps) <= _MAX_INTERVAL
    if not (is_odd or times.max() > _LATEST_DATE):
        return None
    cure = "Head it `time (ms)`, (us), (ns), (days) or (s). If each row is a resting pose, pass `settled=True`."
    return ClockFault(None, f"these do not look like seconds. {cure}")


def may_be_milliseconds(times: Array) -> bool:
    """Whole numbers a few apart may be a slow log in seconds, or a fast one in milliseconds."""
    return len(times) >= _MANY_ROWS and not (times % 1).any()
