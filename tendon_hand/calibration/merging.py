"""Adding one calibration to an earlier one, so that fingers can be calibrated one at a time."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from tendon_hand.errors import InputError
from tendon_hand.spec.overlay import Entries, merged

_FITTED_SECTIONS = ("joints", "cords", "drives", "servos", "guides")
Part = tuple[str, str]  # a section of the spec, and a name in it


def merged_calibrations(
    earlier: Entries, new: Entries, *, path: Path, refitted: Collection[Part], was_loaded: bool
) -> dict[str, Any]:
    """The entries of both, with their intervals.

    Args:
        earlier: The entries of the calibration in `path`.
        new: Those of the new one.
        path: For messages.
        refitted: The parts of the fingers that the new one has values for.
        was_loaded: Whether the new fit began from the earlier values, and so relies on those that it did not move.
            If not, the earlier values of the refitted parts go: a finger's values hold only together.
    """
    if not was_loaded:
        earlier = _without(earlier, refitted)
        if not any(earlier.get(section) for section in _FITTED_SECTIONS):
            return dict(new)
        if _choices(earlier) != _choices(new):
            if not _parts(earlier) - _parts(new) - _patterns(earlier):
                return dict(new)
            raise InputError(
                f"{path}: has values that were fitted with another fidelity, drive or override, and is left as it is. "
                "To add to them, give it as `spec=`. Or name another file, or pass `force=True`."
            )
    both = merged(earlier, new)
    before, now = earlier.get("calibration", {}), new["calibration"]
    record = both["calibration"] = dict(both["calibration"])
    record["logs"] = list(dict.fromkeys([*before.get("logs", ()), *now["logs"]]))
    doubts = [each for each in before.get("undetermined", ()) if _part_of(each) not in refitted]
    record["undetermined"] = list(dict.fromkeys([*doubts, *now["undetermined"]]))
    # An interval describes the value that was saved with it.
    record["intervals"] = merged(_without_keys(before.get("intervals", {}), new), now["intervals"])
    return both


def _part_of(path: str) -> Part:
    section, name, *_ = [*path.split("."), ""]
    return section, name


def _parts(entries: Entries) -> set[Part]:
    return {(section, name) for section in _FITTED_SECTIONS for name in entries.get(section, ())}


def _patterns(entries: Entries) -> set[Part]:
    return {(section, name) for section, name in _parts(entries) if set(name) & set("*?[<")}


def _choices(entries: Entries) -> dict[Any, Any]:
    """What the fit was told, as against what it found."""
    whole = {key: value for key, value in entries.items() if key not in (*_FITTED_SECTIONS, "calibration")}
    return whole | {(section, name): entries[section][name] for section, name in _patterns(entries)}


def _without(entries: Entries, parts: Collection[Part]) -> dict[str, Any]:
    """Without these parts' values and intervals."""
    kept = dict(entries)
    for section in entries.keys() & _FITTED_SECTIONS:
        kept[section] = {name: entry for name, entry in entries[section].items() if (section, name) not in parts}
        if not kept[section]:
            del kept[section]
    if record := entries.get("calibration"):
        kept["calibration"] = {**record, "intervals": _without(record.get("intervals", {}), parts)}
    return kept


def _without_keys(tree: Entries, other: Entries) -> dict[str, Any]:
    """Of nested entries, those for which `other` has no value."""
    kept = {}
    for key, value in tree.items():
        if key not in other:
            kept[key] = value
        elif isinstance(value, dict) and (rest := _without_keys(value, other[key])):
            kept[key] = rest
    return kept
