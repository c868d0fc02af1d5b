"""Timed commands as a CSV."""

import csv
import io
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.scopes import Key
from tendon_hand.logs.column_names import Meaning, Renaming, angle_column, tension_column
from tendon_hand.logs.csv_log import read_csv
from tendon_hand.logs.csv_table import TIME
from tendon_hand.logs.log import Command, Log, slot_of
from tendon_hand.logs.range_checks import clamped_commands
from tendon_hand.logs.raw_series import RawSeries, log_of
from tendon_hand.logs.timeline import schedule
from tendon_hand.outputs import write_output


def read_commands(path: Path, description: HandDescription) -> list[Command]:
    """A CSV's commands, in order of time. It warns of columns that it ignores, and of values that will be clamped."""
    measured = [angle_column(joint) for joint in description.joints if joint not in description.motors]
    measured += [tension_column(cord, description.joints) for cord in description.cords]
    log = read_csv(path, description, Renaming(), ignored=measured, measured=False)
    commands = list(schedule(log))
    if unknown_names := [name for name in log.ignored if ("move", name) not in log.commands]:
        cure = "".join(f" To move {name}, head it move_{name}." for name in unknown_names if name in description.motors)
        ignored = ", ".join(unknown_names[:20]) + (f".{cure}" if cure else "")
        warnings.warn(f"{path}: these columns are not commands, and are ignored: {ignored}", stacklevel=2)
    for warning in clamped_commands(commands, description):
        warnings.warn(f"{path}: {warning}", stacklevel=2)
    return commands


def log_of_commands(name: str, commands: Sequence[Command], description: HandDescription) -> Log:
    """A log that has these commands, and no measurement yet."""
    by_meaning = defaultdict(list)
    for command in commands:
        by_meaning[Meaning(command.verb, command.target)].append((command.time, command.value))
    channels = []
    for meaning, pairs in by_meaning.items():
        times, values = np.transpose(pairs)
        channels.append(RawSeries(name, meaning, "", times, values, is_trusted=True))
    return replace(log_of(name, channels, (), description, Renaming()), starts_at_reset=True)


def write_commands(path: Path, commands: Sequence[Command]) -> None:
    """A row for each time, with every command that is then in force."""
    rows: dict[float, dict[str, float]] = {}
    in_force: dict[Key, Command] = {}
    for command in commands:
        in_force[slot_of(command.verb, command.target)] = command
        rows[command.time] = {each.column: each.value for each in in_force.values()}
    columns = list(dict.fromkeys(command.column for command in commands))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([TIME, *columns])
    writer.writerows([time, *map(row.get, columns)] for time, row in rows.items())
    write_output(path, text.getvalue().encode())
