"""Timed commands, and reading them from a CSV."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tendon_hand.errors import InputError, nearest, unknown
from tendon_hand.fit.csv_table import TIME, Column, CsvTable, folded
from tendon_hand.hand.hand import Hand

LOG_VERSION = 1
VERSION_COLUMN = "log_version"
# For each verb, and for time: what one of each unit that a heading may state is in SI.
UNITS = {
    TIME: {"": 1.0, "s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3},
    "pull": {"": 1.0, "n": 1.0},
    "flex": {"": 1.0, "%": 1e-2},
    "reel": {"": 1.0, "m": 1.0, "cm": 1e-2, "mm": 1e-3},
}
VERBS = ("pull", "flex", "reel")
_EPOCH_TIME = 1e8  # s; a later time is a date


@dataclass(frozen=True, slots=True)
class Command:
    time: float
    verb: str
    target: str
    value: float

    @property
    def column(self) -> str:
        return f"{self.verb}_{self.target}"

    def apply(self, hand: Hand) -> None:
        getattr(hand, self.verb)({self.target: self.value})


def read_commands(path: Path, hand: Hand, ignored: Sequence[str] = ()) -> tuple[list[Command], list[str]]:
    """A CSV's commands in order of time, and the headings of columns that are neither those nor `ignored`."""
    table = CsvTable(path)
    meanings = {folded(f"{verb}_{name}"): (verb, name) for verb in VERBS for name in hand.fingers + hand.drives}
    columns, strangers = _sort_columns(table, meanings, {folded(name) for name in ignored})
    time_column, version_column = columns.pop(TIME), columns.pop(VERSION_COLUMN, None)
    if not columns:
        raise InputError(f"{path}: has no command. Add a column such as pull_{hand.fingers[0]}, flex_... or reel_...")
    time_scale = _scale(table, time_column, TIME)
    sources = [(column, *meanings[name], _scale(table, column, meanings[name][0])) for name, column in columns.items()]

    commands = []
    for line, cells in table.rows():
        if version_column and (table.number(cells, version_column, line) or 0) > LOG_VERSION:
            raise table.error(line, version_column, f"this release reads version {LOG_VERSION}. Upgrade tendon_hand.")
        time = table.number(cells, time_column, line)
        if time is None or time < 0:
            raise table.error(line, time_column, "each row needs a time, of 0 or more.")
        given: dict[str, Column] = {}
        for column, verb, target, scale in sources:
            if (value := table.number(cells, column, line)) is not None:
                if given.setdefault(target, column) is not column:
                    raise table.error(line, column, f"{given[target].heading} is set too. Leave one of them empty.")
                commands.append(Command(time * time_scale, verb, target, value * scale))
    if not commands:
        raise InputError(f"{path}: has a header and no commands. Add rows below it.")
    commands.sort(key=lambda command: command.time)
    if (start := commands[0].time) > _EPOCH_TIME:
        commands = [Command(each.time - start, each.verb, each.target, each.value) for each in commands]
    return commands, strangers


def _sort_columns(
    table: CsvTable, meanings: dict[str, tuple[str, str]], ignored: set[str]
) -> tuple[dict[str, Column], list[str]]:
    columns: dict[str, Column] = {}
    strangers = []
    for column in table.columns:
        if column.name in meanings or column.name in (TIME, VERSION_COLUMN):
            if columns.setdefault(column.name, column) is not column:
                raise table.error(None, column, "is there twice. Remove one.")
        elif column.name and column.name not in ignored:
            # A misspelt command must not pass for a column of notes.
            if "_" in column.name and nearest(column.name.partition("_")[0], VERBS):
                raise table.error(None, column, unknown("command", column.name, meanings))
            strangers.append(column.heading)
    return columns, strangers


def _scale(table: CsvTable, column: Column, quantity: str) -> float:
    if column.unit not in UNITS[quantity]:
        raise table.error(None, column, unknown("unit", column.unit, filter(None, UNITS[quantity])))
    return UNITS[quantity][column.unit]
