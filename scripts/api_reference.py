"""`make reference`: write docs/api.md and the JSON schemas, from the docstrings."""

import inspect
import json
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import griffe

import tendon_hand
from tendon_hand.analysis.finding import Finding
from tendon_hand.calibration.replay import Track
from tendon_hand.compiler.plan import DriveParams
from tendon_hand.description.statics import Reach, Solution, Statics
from tendon_hand.envs import register
from tendon_hand.files import write_atomically
from tendon_hand.hardware.commissioning.result import CommissionedServo
from tendon_hand.spec.dimensions import Dimensions
from tendon_hand.spec.schema import json_schema
from tendon_hand.spec.servo_presets import ANY_X_SERIES, SERVO_PRESETS
from tendon_hand.world.handle import Setting

PAGE = Path(__file__).resolve().parents[1] / "docs" / "api.md"
INTRODUCTION = """\
# Reference

Every key of a spec, all that `tendon_hand` exports, and the types that those return. These keep working in every later
release. Units are in brackets, and [The hand](hand.md#terms) has the terms. `make reference` writes this page from the
docstrings.
"""
RETURNED = (Statics, Reach, Solution, DriveParams, Finding, Track, CommissionedServo)
# By the package that defines it. Any other is a verb, or a verb's result.
CHAPTERS = {
    "Hands": ("description", "sim", "compiler", "hardware"),
    "Verbs": (),
    "Worlds": ("world", "tendons", "scenes"),
    "Views": ("view",),
    "Errors": ("errors",),
}
CONSTRUCTED = {
    "Hand", "HandState", "World", "Scene", "LiveView", "Emulator", "Retargeter", "Branch", "Hinge", "Slider",
    "Sphere", "Box", "Cylinder", "Capsule", "Cone", "Mesh",
}  # fmt: skip


def reference() -> str:
    things = [*(getattr(tendon_hand, name) for name in tendon_hand.__all__), *RETURNED, register]
    sections = dict(_spec_sections("", json.loads(json_schema())))
    links = (f"[{name or 'top level'}](#spec-{name.replace('.', '') or 'top-level'})" for name in sections)
    index = [f"- **The spec:** {', '.join(links)}, [servo presets](#servo-presets)"]
    chapters = ["## The spec", *sections.values(), _servo_presets()]
    for title in CHAPTERS:
        own = sorted((thing for thing in things if _chapter(thing) == title), key=lambda thing: thing.__name__.lower())
        index.append(f"- **{title}:** " + ", ".join(f"[{each.__name__}](#{each.__name__.lower()})" for each in own))
        chapters += [f"## {title}", *(block for thing in own for block in _entry(thing))]
    return "\n\n".join([INTRODUCTION.strip(), "\n".join(index), *chapters]) + "\n"


def _spec_sections(path: str, table: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """By its path, the section for this table of the JSON schema, and for each that it holds."""
    tables = json.loads(json_schema())["$defs"]
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    inner = {}
    for key, entry in table["properties"].items():
        if held := re.search(r"#/\$defs/(\w+)", json.dumps(entry)):
            inner[f"{path}.{key}".lstrip(".")] = tables[held[1]]
        if path or not held:
            rows.append(f"| `{key}` | {_default(entry)} | {_meaning(entry)} |")
    yield (
        path,
        f"### Spec: {path or 'top level'}\n\n" + "\n\n".join(filter(None, [table.get("description"), "\n".join(rows)])),
    )
    for name, each in inner.items():
        yield from _spec_sections(name, each)


def _default(entry: dict[str, Any]) -> str:
    default = entry.get("default")
    return "" if default in (None, "", [], {}) else "`" + json.dumps(default).strip('"') + "`"


def _meaning(entry: dict[str, Any]) -> str:
    choices = [f"`{each}`" for kind in entry.get("anyOf", [entry]) for each in kind.get("enum", ())]
    return _line(entry["description"]) + f" One of {', '.join(choices)}." * bool(choices)


def _servo_presets() -> str:
    rows = [
        f"| `{name}` | {each.volts:g} | {each.stall_torque:g} | {each.seconds_per_60_deg:g} | {each.travel_deg:g} "
        f"| {each.source} |"
        for name, each in SERVO_PRESETS.items()
        if name != ANY_X_SERIES
    ]
    head = ["| `preset` | Volts | `stall_torque` | `seconds_per_60_deg` | `travel_deg` | Source |", "|---" * 6 + "|"]
    other = f"`{ANY_X_SERIES}` is any other Dynamixel X. It needs your `stall_torque` and `seconds_per_60_deg`."
    return "\n".join(["### Servo presets", "", *head, *rows, "", other])


def _chapter(thing: Any) -> str:
    package = thing.__module__.split(".")[1]
    return next((title for title, packages in CHAPTERS.items() if package in packages), "Verbs")


def _entry(thing: Any) -> Iterator[str]:
    yield f"### {thing.__name__}"
    if inspect.isfunction(thing) or thing.__name__ in CONSTRUCTED:
        yield f"`{_call(thing.__name__, thing)}`"
    yield from _docstring(thing)
    members = _members(thing) if inspect.isclass(thing) else {}
    properties = {
        name: each for name, each in members.items() if isinstance(each, property | cached_property | Setting)
    }
    if properties:
        yield "Properties:"
        yield "\n".join(_item(name, each.__doc__ or "") for name, each in properties.items())
    for name in members:
        if inspect.isroutine(method := getattr(thing, name)) and name not in properties:
            yield f"#### `{_call(f'{thing.__name__}.{name}', method)}`"
            yield from _docstring(method)


def _members(kind: type) -> dict[str, Any]:
    """In the order of the source, with those of our own base classes."""
    bases = [base for base in kind.__mro__ if base.__module__.startswith("tendon_hand")]
    names = dict.fromkeys(name for base in bases for name in vars(base) if not name.startswith("_"))
    members = {name: inspect.getattr_static(kind, name) for name in names}
    return {name: each for name, each in members.items() if not (each.__doc__ or "").startswith("Internal:")}


def _call(name: str, thing: Any) -> str:
    parameters = [each for each in inspect.signature(thing).parameters.values() if each.name != "self"]
    signature = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    return name + re.sub(r"Ellipsis|<factory>|<function .*? at \w+>", "...", str(signature))


def _docstring(thing: Any) -> Iterator[str]:
    options = {"warnings": False, "returns_multiple_items": False, "returns_named_value": False}
    for section in griffe.parse_google(griffe.Docstring(thing.__doc__ or ""), **options):
        match section.kind.value:
            case "text":
                yield section.value
            case "parameters":
                yield "\n".join(_item(each.name, each.description) for each in section.value)
            case "attributes":
                yield "Attributes:"
                yield "\n".join(_item(each.name, each.description) for each in section.value)
            case "returns":
                # griffe would take what comes before a colon for the name of a type
                yield "Returns: " + _line(inspect.getdoc(thing).split("Returns:\n")[1].split("\n\n")[0])
            case "raises":
                yield " ".join(f"Raises `{each.annotation}`: {_line(each.description)}" for each in section.value)
            case other:
                raise ValueError(f"{thing.__qualname__}: the reference has no place for a section of {other}")


def _item(name: str, text: str) -> str:
    return f"- `{name}`: {_line(text)}"


def _line(text: str) -> str:
    return " ".join(text.split())


if __name__ == "__main__":
    write_atomically(PAGE, reference().encode())
    write_atomically(PAGE.parents[1] / "config" / "hand.schema.json", json_schema().encode())
    for folder in ("config", "mujoco_twin/dexterous"):
        write_atomically(PAGE.parents[1] / folder / "dimensions.schema.json", json_schema(Dimensions).encode())
