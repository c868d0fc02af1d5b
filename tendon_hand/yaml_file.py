"""YAML files checked against a pydantic model, with errors that point at the line."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError
from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer, MaxDepthExceededError
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.scalarbool import ScalarBoolean

from tendon_hand.errors import InputError, shown, unknown
from tendon_hand.files import read_text

MAX_BYTES = 256 * 1024
MAX_DEPTH = 16
MAX_WRITTEN = 20_000  # keys and values. Each takes 0.1 ms to parse, and a hand of 43 muscles has 2,100
MAX_VALUES = 50_000  # counted with aliases expanded

Keys = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise PydanticCustomError("float_type", "Input should be a number")
    return value


# Bounds go before this validator, or they would not reach the JSON Schema.
NoTruthValue = BeforeValidator(_not_a_truth_value)
Number = Annotated[float, Field(ge=-1e9, le=1e9), NoTruthValue]
Positive = Annotated[float, Field(gt=0, le=1e9), NoTruthValue]
NotNegative = Annotated[float, Field(ge=0, le=1e9), NoTruthValue]


class Table(BaseModel):
    """A mapping with fixed keys. Left empty, it takes its defaults."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return {} if data is None else data
        for key in data:
            if key not in cls.model_fields:
                advice = unknown("key", key, cls.model_fields)
                if key.isdigit():
                    advice = "is a decimal comma cutting a number in two? Write a decimal point."
                raise PydanticCustomError("unknown_key", "{advice}", {"key": key, "advice": advice})
        return data


@dataclass(frozen=True)
class Place:
    """An entry of a file."""

    path: Path
    lines: Mapping[Keys, int]
    keys: Keys = ()

    @classmethod
    def of_argument(cls, name: str) -> "Place":
        """The top of entries that came from no file."""
        return cls(Path(name), {})

    def __truediv__(self, key: str | int) -> "Place":
        return Place(self.path, self.lines, (*self.keys, key))

    def __str__(self) -> str:
        # An entry that is missing is reported at the nearest parent that is there.
        parents = (self.keys[:depth] for depth in range(len(self.keys), 0, -1))
        line = next((self.lines[keys] for keys in parents if keys in self.lines), 1)
        entry = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys)[1:]
        source = f"{self.path}:{line}" if self.lines or self.path.suffix else str(self.path)  # or it is no file
        return f"{source}: {entry}" if entry else source

    def error(self, message: str) -> InputError:
        return InputError(f"{self}: {message}")


def read_yaml(path: Path, model: type[Model], version: int) -> tuple[Model, Place]:
    """Read a versioned file. Returns its content, and the place of its top level."""
    data, top = read_plain_yaml(path, f", starting with `version: {version}`")
    if isinstance(written := data.get("version"), int) and written > version:
        raise (top / "version").error(f"this release reads version {version}, not {written}. Upgrade tendon_hand.")
    return validated(data, model, top), top


def read_plain_yaml(path: Path, advice: str = "") -> tuple[dict[str, Any], Place]:
    """The entries of any file, unchecked. `advice` ends the message for one that has none."""
    text = read_text(path, MAX_BYTES)
    lines: dict[Keys, int] = {}
    top = Place(path, lines)
    try:
        tree = _parse(text)
    except MarkedYAMLError as error:
        line = (error.problem_mark or error.context_mark).line
        raise InputError(f"{path}:{line + 1}: {_syntax_advice(error, text.split(chr(10))[line])}") from None
    except (YAMLError, ValueError, TypeError, KeyError, AssertionError, RecursionError) as error:
        raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0][:200]}") from None
    data = _plain(tree, top, lines)
    if not isinstance(data, dict):
        raise top.error(f"expected `key: value` entries{advice}.")
    return data, top


def validated(data: Mapping[str, Any], model: type[Model], top: Place) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        messages = dict.fromkeys(_explain(details, top) for details in error.errors()[:10])
        raise InputError("\n".join(messages)) from None


class _TooLongError(MarkedYAMLError):
    pass


class _CountingComposer(Composer):
    """Stops at the limit, so that a long file is refused without being parsed to its end."""

    _count = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._count += 1
        if self._count > MAX_WRITTEN:
            raise _TooLongError(problem_mark=self.parser.peek_event().start_mark)
        return super().compose_node(parent, index)


@lru_cache(maxsize=32)  # parsing is a third of loading a hand, and most verbs load a spec several times
def _parse(text: str) -> Any:
    """The round-trip tree, which knows its lines. It is shared, so it must not be changed."""
    parser = YAML()
    parser.Composer = _CountingComposer
    parser.max_depth = MAX_DEPTH
    return parser.load(text)


def _syntax_advice(error: MarkedYAMLError, line: str) -> str:
    if isinstance(error, MaxDepthExceededError):
        return f"nested deeper than the limit of {MAX_DEPTH} levels."
    if isinstance(error, _TooLongError):
        return f"past the limit of {MAX_WRITTEN:,} keys and values. Is this the right file?"
    if isinstance(error, DuplicateKeyError):
        return f"{str(error.problem).split(' with value')[0]}. Keep one of the two, or merge them."
    if "\t" in line:
        return "YAML does not allow this tab. Use spaces."
    if line.lstrip().startswith("*"):
        return 'a pattern that starts with * needs quotes, as in "*_mcp".'
    return f"not valid YAML: {error.problem}. Check the indentation, colons and brackets up to {shown(line.strip())}."


def _plain(node: Any, place: Place, lines: dict[Keys, int]) -> Any:
    """Copy a round-trip tree to plain data, noting the line of each entry."""
    if len(place.keys) > MAX_DEPTH or len(lines) > MAX_VALUES:
        raise InputError(
            f"{place.path}: past the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels. Check its aliases."
        )
    if not isinstance(node, dict | list):
        return bool(node) if isinstance(node, ScalarBoolean) else node
    positions = getattr(getattr(node, "lc", None), "data", None) or {}
    copy = {}
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        entry = place / (str(key) if isinstance(node, dict) else key)
        lines[entry.keys] = positions[key][0] + 1 if key in positions else lines.get(place.keys, 1)
        copy[entry.keys[-1]] = _plain(value, entry, lines)
    return copy if isinstance(node, dict) else list(copy.values())


def _explain(details: ErrorDetails, top: Place) -> str:
    place = Place(top.path, top.lines, tuple(details["loc"]))
    kind = details["type"]
    value = details["input"]
    context = details.get("ctx", {})
    if kind == "unknown_key":
        return f"{place / context['key']}: {details['msg']}"
    if kind == "missing":
        return f"{place}: is missing. Add it."
    if kind == "value_error":
        return f"{place}: {context['error']}"
    if kind in ("model_type", "dict_type"):
        return f"{place}: should hold `key: value` entries, not {shown(value)}."
    if kind in ("list_type", "tuple_type"):
        return f"{place}: should be a list, as in [a, b], not {shown(value)}."
    cure = " Write it with a decimal point and no unit." if kind == "float_parsing" else ""
    return f"{place}: {details['msg'].removeprefix('Input ')}; it is {shown(value)}.{cure}"
