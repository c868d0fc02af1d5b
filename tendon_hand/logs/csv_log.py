"""Reading a log, or only its commands, from a CSV."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.scopes import POSE_VERBS
from tendon_hand.errors import InputError, nearest, unknown
from tendon_hand.logs.column_names import (
    LENGTH_PREFIX,
    LOG_VERSION,
    VERSION_COLUMN,
    Alias,
    Meaning,
    Renaming,
    command_meanings,
    is_simulated,
    meanings,
)
from tendon_hand.logs.csv_table import TIME, Column, CsvTable, folded
from tendon_hand.logs.log import AXES, PREFIXES, Log, slot_of
from tendon_hand.logs.raw_series import RawSeries, log_of, scale_of
from tendon_hand.logs.stamps import (
    COUNTER_WRAPS,
    DATE_WRAPS,
    find_coarseness,
    find_other_unit,
    find_restart,
    may_be_milliseconds,
    unwrapped,
)
from tendon_hand.logs.topic_columns import topic_aliases
from tendon_hand.tendons.readings import Array

# What other programs call the time, with the unit that each implies. They count only in a file with no `time`.
_OTHER_TIMES = {"__time": "s", "millis": "ms", "micros": "us", "timestamp": "", "stamp": "", "datetime": "", "date": ""}
_EPOCH_TIME = 1e8  # s; a later time is a date
_MAX_WAIT = 60.0  # s
_LOG_HEADER = (
    "Rename another: `rename={'t': 'time'}`. A table of resting poses needs no time, but a command, and `settled=True`."
)


def read_csv(
    path: Path,
    description: HandDescription,
    renaming: Renaming,
    ignored: Sequence[str] = (),
    measured: bool = True,
    *,
    settled: bool = False,
    needs_commands: bool = True,
) -> Log:
    """Read a CSV, with its times as the file has them; or if `settled`, with its rows' numbers in their place.

    A file of commands alone, which is not `measured`, gets times from its start.
    Columns named in `ignored` are left out without a word.
    """
    known = meanings(description) if measured else command_meanings(description)
    renaming.check([TIME, *known])
    renaming = renaming.with_unit_suffixes(known)
    marks = {TIME, *command_meanings(description)} if settled else {TIME}  # by which the header is known
    marks |= {theirs for theirs, alias in renaming.aliases.items() if alias.name in marks}
    cure = _LOG_HEADER if measured else f"For example: time,pull_{description.fingers[0]}"
    table = CsvTable(path, marks, _OTHER_TIMES, cure)
    renaming = _with_usual_names(renaming, table, known, description)
    quiet = {folded(name) for name in (*ignored, *(LENGTH_PREFIX + cord for cord in description.cords))}
    columns, unknown_names = _sort_columns(table, known, renaming, quiet)
    if settled:
        columns.pop(TIME, None)
    elif TIME not in columns:
        raise InputError(f"{table.path}: its time column is renamed away. Rename one to `time`.")
    is_twin = is_simulated([column.heading for column in table.columns])
    needs_commands = needs_commands and not (is_twin and measured)
    if needs_commands and not any(name in known and known[name].kind in PREFIXES for name in columns):
        finger = description.fingers[0]
        raise InputError(f"{path}: has no command. Add a column such as pull_{finger}, flex_..., move_... or servo_...")
    table.drop_torn_row(is_recording=VERSION_COLUMN in columns)
    sensors = [column for name, column in columns.items() if name in known and known[name].kind not in PREFIXES]
    lines, numbers = table.numbers(list(columns.values()), may_be_nan=sensors, may_be_dates=columns.get(TIME))
    if skipped := sorted(table.skipped):
        numbered = ", ".join(map(str, skipped[:5])) + ", ..." * (len(skipped) > 5)
        warnings.warn(f"{path}: skipped {len(skipped)} line(s) that hold no whole row: {numbered}", stacklevel=2)
    cells = dict(zip(columns, numbers, strict=True))

    def refuse(rows: np.ndarray, name: str, message: str) -> None:
        if rows.any():
            raise table.error(int(lines[rows.argmax()]), columns[name], message)

    if VERSION_COLUMN in cells:
        too_new = cells.pop(VERSION_COLUMN) > LOG_VERSION
        refuse(too_new, VERSION_COLUMN, f"this release reads version {LOG_VERSION}. Upgrade tendon_hand.")
    if settled:
        times = np.arange(float(len(lines)))
    else:
        unit = renaming.alias(columns[TIME].name, columns[TIME].unit).unit
        times = _seconds(table, columns[TIME], cells.pop(TIME), unit)
        refuse(~(times >= 0), TIME, "each row needs a time, of 0 or more.")
        readings = [cells[name] for name, column in columns.items() if column in sensors]
        if len(times) > 1 and not is_twin:
            has_unit = bool(unit) or table.has_dates
            fault = find_restart(times, list(cells.values())) or find_coarseness(times, readings)
            if fault := fault or (None if has_unit else find_other_unit(times, bool(readings))):
                raise table.error(None if fault.row is None else int(lines[fault.row]), columns[TIME], fault.message)
            if readings and not has_unit and may_be_milliseconds(times):
                doubt = "its times are whole numbers, and are read as seconds. If they are not, head it `time (ms)`."
                warnings.warn(f"{table.place(None, columns[TIME])}: {doubt}", stacklevel=2)
        if not measured and len(times):
            times = times - _start_of_commands(table, columns[TIME], times)
    for first, second in combinations([name for name in cells if known[name].kind in PREFIXES], 2):
        if slot_of(*known[first]) == slot_of(*known[second]):
            both = ~np.isnan(cells[first]) & ~np.isnan(cells[second])
            refuse(both, second, f"{columns[first].heading} is set too. Leave one of them empty.")
    for name, axis in product([name for name in cells if known[name].kind == "reach"], AXES):
        is_missing = np.isnan(cells.get(name[:-1] + axis, np.nan))
        refuse(~np.isnan(cells[name]) & is_missing, name, f"a point needs {name[:-1]}{axis} too, in the same row.")

    channels = []
    for name, values in cells.items():
        alias = renaming.alias(columns[name].name, columns[name].unit)
        values *= alias.sign
        channels.append(RawSeries(table.place(None, columns[name]), known[name], alias.unit, times, values, is_twin))
    resets = np.unique(times[1:][np.diff(times) == 0]).tolist() if is_twin else ()  # it marks each by a second row
    log = log_of(path.name, channels, unknown_names, description, renaming, tuple(resets))
    if not log.commands and (needs_commands or not log.measured):
        raise InputError(f"{path}: has a header and no commands. Add rows below it.")
    if is_twin:
        log = replace(log, is_simulated=True, starts_at_reset=bool(times[0] == 0))
    return replace(log, settled=settled)


def _with_usual_names(
    renaming: Renaming, table: CsvTable, known: dict[str, Meaning], description: HandDescription
) -> Renaming:
    """Add aliases for other programs' names for the time, and for topics with fields. The user's renaming wins."""
    names = [column.name for column in table.columns]
    usual = topic_aliases(names, known, description)
    taken = {renaming.alias(name).name for name in names if name in renaming.aliases}
    usual = {name: alias for name, alias in usual.items() if alias.name not in taken - {""}}
    if TIME not in (renaming.alias(name).name for name in names):
        for name in [name for name in _OTHER_TIMES if name in names][:1]:
            usual[name] = Alias(TIME, table.columns[names.index(name)].unit or _OTHER_TIMES[name], 1.0)
    return replace(renaming, aliases=usual | renaming.aliases)


def _seconds(table: CsvTable, column: Column, stamps: Array, unit: str) -> Array:
    place = table.place(None, column)
    stamps, wraps = unwrapped(stamps, DATE_WRAPS if table.has_dates else COUNTER_WRAPS)
    if wraps and not table.has_dates:
        warnings.warn(f"{place}: the time counter wraps round {wraps} time(s), which is undone.", stacklevel=2)
        stamps -= min(stamps.min(), 0.0)  # a signed counter may start below 0
    return stamps if table.has_dates else stamps * scale_of(TIME, unit, place)


def _start_of_commands(table: CsvTable, column: Column, times: Array) -> float:
    """A column that reads a clock starts at its first row. Only a plain `time` may begin with a short wait."""
    first = float(times.min())
    if table.has_dates or column.name in _OTHER_TIMES or first > _EPOCH_TIME:
        return first
    if first <= _MAX_WAIT:
        return 0.0
    news = f"starts at {first:g} s, which is taken for a clock's reading, so the commands start at once"
    warnings.warn(f"{table.place(None, column)}: {news}. To wait, add a row at time 0.", stacklevel=2)
    return first


def _sort_columns(
    table: CsvTable, known: dict[str, Meaning], renaming: Renaming, quiet: set[str]
) -> tuple[dict[str, Column], list[str]]:
    columns: dict[str, Column] = {}
    unknown_names = []
    for column in table.columns:
        name = renaming.alias(column.name).name
        if name in known or name in (TIME, VERSION_COLUMN):
            if columns.setdefault(name, column) is not column:
                raise table.error(None, column, f"{name} is there twice, also as {columns[name].heading}. Remove one.")
        elif name and name not in quiet:
            # A misspelt command must not pass for a column of notes.
            verb, _, target = name.partition("_")
            commands = [meaning for meaning in known.values() if meaning.kind in PREFIXES.keys() - POSE_VERBS]
            targets = {meaning.target for meaning in commands}
            if (
                nearest(verb, {PREFIXES[meaning.kind] for meaning in commands})
                and nearest(target, targets)
                and "_" not in target
            ):
                raise table.error(None, column, unknown("command", name, known))
            unknown_names.append(column.heading)
    return columns, unknown_names
