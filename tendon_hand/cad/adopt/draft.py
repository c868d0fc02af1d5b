"""Writing a spec as a person would: what is shared said once, with the guesses on top."""

import io
import json
import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq

from tendon_hand.spec.schema import VERSION

Entries = dict[str, dict[str, Any]]

_WIDTH = 110
_NAMING = ("cord", "antagonist", "closes", "route", "arms", "knuckles", "tip")  # fields that make an entry what it is
_ZERO_MATTERS = ("rest_length", "min_length", "max_length", "open_deg", "open_at", "closed_deg", "closed_at")


@dataclass
class Draft:
    timestep: float
    fingers: Entries
    joints: Entries
    cords: Entries
    drives: Entries
    shapes: Entries = field(default_factory=dict)
    servos: Entries = field(default_factory=dict)
    exclusions: list[list[str]] = field(default_factory=list)
    friction: float | None = None


def spec_text(draft: Draft, origin: str, notes: list[str]) -> str:
    fingers = list(draft.fingers)
    knuckles = [name for finger in draft.fingers.values() for name in finger["knuckles"]]
    joints = _tidy(draft.joints)
    cords = _tidy(draft.cords)
    joints = _shared("*", joints, list(joints)) | _shared("<knuckle>", joints, knuckles) | joints
    shapes = _tidy(draft.shapes)
    contacts = {"friction": draft.friction, "exclude": draft.exclusions}
    sections = {
        "fingers": draft.fingers,
        "joints": _by_finger(joints, fingers),
        "cords": _by_finger(_shared("*", cords, list(cords)) | cords, fingers),
        "drives": _by_finger(_tidy(draft.drives), fingers),
        "servos": _by_finger(draft.servos, fingers),
        "shapes": _by_finger(_shared("<knuckle>", shapes, knuckles) | shapes, fingers),
        "contacts": {key: value for key, value in contacts.items() if value},
    }
    lines = ["yaml-language-server: $schema=hand.schema.json", "", f"Adopted from {origin}. Units are SI."]
    lines += ['In a key, <finger> stands for each finger, <knuckle> for each knuckle, and "*" for any text.']
    lines += ["", "What `tendon-hand adopt` guessed, changed or left out:"]
    for note in notes:
        lines += textwrap.wrap(note, _WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
    header = "".join(f"# {''.join(filter(str.isprintable, line))}".rstrip() + "\n" for line in lines)
    top = _dump({"version": VERSION, "model": "model", "timestep": draft.timestep})
    return header + "\n".join([top, *(_dump({name: entries}) for name, entries in sections.items() if entries)])


def _tidy(entries: Entries) -> Entries:
    """Rounded, and without the zeros that are the defaults."""
    return {
        name: {key: value for key, value in _rounded(entry).items() if value or key in _ZERO_MATTERS}
        for name, entry in entries.items()
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    if isinstance(value, str | bool | None):
        return value
    number = float(f"{value:.6g}")
    return int(number) if number.is_integer() else number


def _shared(pattern: str, entries: Entries, names: list[str]) -> Entries:
    """Take out of `entries` what most of `names` have alike, and return it under `pattern`."""
    if len(names) < 2 or not entries.keys() >= set(names):
        return {}
    usual = {key: value for key, value in _usual([entries[name] for name in names]).items() if key not in _NAMING}
    for name in names:
        entries[name] = {key: value for key, value in entries[name].items() if usual.get(key) != value}
    return {pattern: usual}


def _by_finger(entries: Entries, fingers: list[str]) -> Entries:
    """One entry for those that differ only by the finger's name, followed by the exceptions."""
    folded: Entries = {}
    left = dict(entries)
    for name in entries:
        patterns = (_blanked(name, finger) for finger in fingers if len(fingers) > 1)
        for pattern in (each for each in patterns if each != name and each not in folded):
            kin = {finger: pattern.replace("<finger>", finger) for finger in fingers}
            if all(left.get(each) for each in kin.values()):
                blanks = {each: _blanked(left[each], finger) for finger, each in kin.items()}
                folded[pattern] = usual = _usual(list(blanks.values()))
                for each, blank in blanks.items():
                    left[each] = {key: value for key, value in left[each].items() if usual.get(key) != blank[key]}
        folded[name] = {}  # its place in the order
    return {name: entry for name, entry in (folded | left).items() if entry}


def _usual(entries: list[dict[str, Any]]) -> dict[str, Any]:
    """The fields that all have, at the value that most have. A more exact key can change a value, but not unset it."""
    usual = {}
    for key in (key for key in entries[0] if all(key in entry for entry in entries)):
        values = [entry[key] for entry in entries]
        if values.count(value := max(values, key=values.count)) > len(values) / 2:
            usual[key] = value
    return usual


def _blanked(value: Any, finger: str) -> Any:
    """The value, with the finger's name replaced by `<finger>` in its names."""
    if isinstance(value, dict):
        return {key: _blanked(each, finger) for key, each in value.items()}
    if isinstance(value, list):
        return [_blanked(each, finger) for each in value]
    return re.sub(f"(?<![^_ ]){finger}(?![^_ ])", "<finger>", value) if isinstance(value, str) else value


def _dump(content: dict[str, Any]) -> str:
    yaml = YAML()
    text = io.StringIO()
    yaml.width = 10 * _WIDTH
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(_styled(content, 0), text)
    return text.getvalue()


def _styled(value: Any, depth: int) -> Any:
    """What fits on a line goes on one."""
    if not isinstance(value, dict | list):
        return value
    styled: CommentedMap | CommentedSeq
    if isinstance(value, dict):
        styled = CommentedMap((key, _styled(each, depth + 1)) for key, each in value.items())
    else:
        styled = CommentedSeq(_styled(each, depth + 1) for each in value)
    if depth > 1 and len(json.dumps(value).replace('"', "")) < _WIDTH - 20:
        styled.fa.set_flow_style()
    else:
        styled.fa.set_block_style()
    return styled
