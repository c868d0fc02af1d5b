"""From a file's raw series to a log, in SI units and in order. CSVs, bags and datasets all end here."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, unknown
from tendon_hand.logs.column_names import UNITS, Meaning, Renaming, free_objects, pose_columns
from tendon_hand.logs.command_changes import command_changes
from tendon_hand.logs.log import NO_READING, PARTS, PREFIXES, Log, Series, with_measured
from tendon_hand.logs.plausibility import (
    why_implausible,
)
from tendon_hand.tendons.readings import Array


@dataclass(frozen=True)
class RawSeries:
    place: str
    """The file and the column or topic, for messages."""
    meaning: Meaning
    unit: str
    times: Array
    values: Array
    """NaN where there is none."""
    is_trusted: bool = False
    """Whether its unit and sign are known for certain, however odd its values."""


def scale_of(kind: str, unit: str, place: str) -> float:
    if unit and unit not in UNITS[kind]:
        raise InputError(f"{place}: {unknown('unit', unit, UNITS[kind])}")
    return UNITS[kind][unit] if unit else 1.0


def log_of(
    name: str,
    raw_series: Sequence[RawSeries],
    ignored: Sequence[str],
    description: HandDescription,
    renaming: Renaming,
    resets: tuple[float, ...] = (),
) -> Log:
    found: dict[Meaning, list[Series]] = defaultdict(list)
    ignored = list(ignored)
    for raw in raw_series:
        kind = raw.meaning.kind
        times = raw.times
        values = raw.values
        unit = raw.unit or (renaming.angle_unit if kind in ("angles", "turn", "move") else "")
        scale = scale_of(kind, unit, raw.place)
        if not (present := np.abs(values) < (math.inf if kind in PREFIXES else NO_READING)).all():
            times = times[present]
            values = values[present]
        if not len(times):
            continue
        if kind == "turn" and not description.servos:
            raise InputError(f'{raw.place}: commands a servo, and this hand has none. Pass `drive="servo"`.')
        if kind in ("currents", "torques") and not description.servos:
            ignored.append(f"{kind[:-1]}_{raw.meaning.target} (this hand has no servos)")
            continue
        series = Series(times, values if scale == 1 else values * scale)
        if not raw.is_trusted and (doubt := why_implausible(raw.meaning, series.values, unit, description)):
            raise InputError(f"{raw.place}: {doubt}")
        found[raw.meaning].append(series)
    whole = {meaning: _merged(parts) for meaning, parts in found.items()}
    measured = {(kind, target): series for (kind, target), series in whole.items() if kind in PARTS}
    given = {meaning: series for meaning, series in whole.items() if meaning.kind in PREFIXES}
    commands = command_changes(given, description, resets, {each.meaning for each in raw_series if each.is_trusted})
    pinned = {target: series for (kind, target), series in whole.items() if kind == "pinned"}
    placed = {each: poses for each in free_objects(description) if (poses := _poses(name, each, whole))}
    log = Log(name, commands, ignored=tuple(ignored), resets=resets, pinned=pinned, placed=placed)
    return with_measured(log, measured)


def _poses(file: str, name: str, whole: dict[Meaning, Series]) -> Series | None:
    """An object's placings, with a row of values for each."""
    columns = pose_columns(name)
    if not (parts := [whole[key] for column in columns if (key := Meaning("placed", column)) in whole]):
        return None
    if len(parts) < len(columns) or not all(np.array_equal(each.times, parts[0].times) for each in parts):
        raise InputError(f"{file}: a row that places {name} needs all of {', '.join(columns)}.")
    return Series(parts[0].times, np.column_stack([each.values for each in parts]))


def _merged(parts: list[Series]) -> Series:
    times, values = parts[0] if len(parts) == 1 else (np.concatenate(each) for each in zip(*parts, strict=True))
    if (np.diff(times) < 0).any():
        order = np.argsort(times, kind="stable")
        times = times[order]
        values = values[order]
    return Series(times, values)
