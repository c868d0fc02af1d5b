"""A sweep's results, as rows and as a CSV."""

import csv
import io
import json
import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tendon_hand.design.scores import Outcome
from tendon_hand.design.study import Study
from tendon_hand.files import as_cell
from tendon_hand.outputs import check_not_input, check_not_protected, check_replaceable, mark_file, write_output

VERSION_COLUMN = "sweep_version"
VERSION = 1

Row = dict[str, Any]


def rows_of(study: Study, outcomes: Mapping[int, Outcome]) -> list[Row]:
    """A row for each design, in the designs' order whatever order they finished in."""
    return [
        {"design": number, **{str(key): value for key, value in study.changes(number)}, **outcomes[number]}
        for number in sorted(outcomes)
    ]


def write_table(path: Path, rows: Sequence[Row]) -> None:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow([*rows[0], VERSION_COLUMN])
    writer.writerows([*map(_cell, row.values()), VERSION] for row in rows)
    write_output(path, text.getvalue().encode(errors="replace"))


def check_results(journal: Path, results: Sequence[Path], inputs: Sequence[Path], force: bool) -> None:
    """Check the files that a sweep or a search writes again each time that it is resumed.

    Releases up to 0.2.0 did not mark them. So beside a journal, one with no mark is kept under another name.
    """
    check_not_protected(journal, force=force)
    for path in results:
        check_not_input(path, inputs)
        check_not_protected(path, force=force)
        kept = path.with_stem(f"{path.stem}_earlier")
        if journal.is_file() and path.is_file() and not (force or mark_file(path).exists() or kept.exists()):
            path.rename(kept)
            warnings.warn(f"{path} is not marked as ours, so it is kept as {kept.name}.", stacklevel=3)
        check_replaceable(path, (), force=force)


def idle_keys(keys: Sequence[str], rows: Sequence[Row]) -> list[str]:
    """The keys that change no score between designs that differ in nothing else."""

    def is_idle(key: str) -> bool:
        alike: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            if not row["error"]:
                alike[repr([row[other] for other in keys if other != key])].append(row)
        pairs = [(group[0], row) for group in alike.values() for row in group if row[key] != group[0][key]]
        return bool(pairs) and all(a[name] == b[name] for a, b in pairs for name in a.keys() - {"design", key})

    return [key for key in keys if is_idle(key)]


def best_trade_offs(points: Sequence[tuple[float, float]]) -> list[int]:
    """The indices of the points that no other beats on both counts, from left to right. Less is better."""
    front: list[int] = []
    for index in sorted(range(len(points)), key=points.__getitem__):
        if not front or points[index][1] < points[front[-1]][1]:
            front.append(index)
    return front


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return as_cell(value)
    if isinstance(value, float):
        return f"{value:z.10g}"
    return "" if value is None else json.dumps(value)
