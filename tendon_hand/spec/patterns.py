"""A section of the spec: entries whose keys are names or patterns, merged into one setting a name."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, Generic, TypeVar, get_args

from tendon_hand.errors import InputError, unknown
from tendon_hand.yaml_file import Place, Table

Entry = TypeVar("Entry", bound=Table)
Binding = Mapping[str, str]
Fingers = Mapping[str, Sequence[str]]  # each finger's knuckles

MAX_NAMES = 5_000  # in one section, with patterns expanded
_PLACEHOLDER = re.compile(r"<(\w+)>")


@dataclass(frozen=True)
class MergedEntry(Generic[Entry]):
    """All that the spec says about one name, and where it says each thing."""

    name: str
    value: Entry
    place: Place
    places: Mapping[str, Place]

    def at(self, field: str) -> Place:
        return self.places.get(field, self.place / field)


@dataclass(frozen=True)
class _Rule:
    rank: tuple[int, int, int]
    key: str
    binding: Binding
    values: Mapping[str, Any]
    place: Place


class Section(Generic[Entry]):
    """A later file beats the one that it extends. In one file a name beats `<finger>`, which beats `*`."""

    def __init__(
        self, kind: str, entry: type[Entry], files: Sequence[tuple[Mapping[str, Entry], Place]], fingers: Fingers
    ) -> None:
        self._kind = kind
        self._entry = entry
        self._nested = [field for field in entry.model_fields if nested_table(entry, field)]
        self._top = files[0][1]
        self._named: dict[str, list[_Rule]] = defaultdict(list)
        self._wild: list[_Rule] = []
        self._by_place: dict[tuple[int, int], list[_Rule]] = defaultdict(list)
        count = 0
        for layer, (entries, section) in enumerate(files):
            for position, (key, value) in enumerate(entries.items()):
                values = value.model_dump(exclude_unset=True)
                for binding in bindings(key, fingers, section / key):
                    rank = (layer, 0 if "*" in key else 1 if binding else 2, position)
                    rule = _Rule(rank, fill(key, binding, section / key), binding, values, section / key)
                    (self._wild if "*" in key else self._named[rule.key]).append(rule)
                    self._by_place[layer, position].append(rule)
                    if (count := count + 1) > MAX_NAMES:
                        raise section.error(f"past the limit of {MAX_NAMES:,} entries, with patterns expanded.")

    def declared(self) -> list[MergedEntry[Entry]]:
        """The settings of a section that brings its names into being, as `cords` does."""
        return self.settings(list(self._named))

    def settings(self, names: Collection[str], binding: str | None = None) -> list[MergedEntry[Entry]]:
        """The setting of each of `names` that has one. An entry that matches none of them is an error."""
        for rules in self._by_place.values():
            if not any(_matches(rule.key, names) for rule in rules):
                raise rules[0].place.error(unknown(self._kind, rules[0].key, names))
        merged = (self._merge(name, {binding: name} if binding else {}) for name in names)
        return [setting for setting in merged if setting]

    def with_defaults(self, names: Collection[str]) -> dict[str, MergedEntry[Entry]]:
        """A setting for each of `names`, whether or not the spec has an entry for it."""
        defaults = {name: MergedEntry(name, self._entry(), self._top / name, {}) for name in names}
        return defaults | {setting.name: setting for setting in self.settings(names)}

    def settings_among(self, names: Collection[str], ignored: str = "") -> dict[str, MergedEntry[Entry]]:
        """A setting for each of `names`, without the entry whose key is `ignored`. Other entries are no error."""
        merged = {name: self._merge(name, {}, ignored) for name in names}
        return {
            name: setting or MergedEntry(name, self._entry(), self._top / name, {}) for name, setting in merged.items()
        }

    def _merge(self, name: str, binding: Binding, ignored: str = "") -> MergedEntry[Entry] | None:
        wild = [rule for rule in self._wild if _matches(rule.key, [name]) and rule.key != ignored]
        rules = sorted([*wild, *self._named.get(name, [])], key=lambda rule: rule.rank)
        if not rules:
            return None
        known = dict(binding)
        for rule in rules:
            known |= rule.binding
        values: dict[str, Any] = {}
        places = {}
        for rule in rules:
            for field, value in rule.values.items():
                if field in self._nested and value and values.get(field):
                    value = values[field] | value
                values[field] = value
                places[field] = rule.place / field
        filled = {field: fill(value, known, places[field]) for field, value in values.items()}
        return MergedEntry(name, self._entry.model_validate(filled), rules[-1].place, places)

    def declared_names(self) -> list[str]:
        return list(self._named)

    def place(self, name: str) -> Place:
        return self._named[name][-1].place


def nested_table(entry: type[Table], field: str) -> type[Table] | None:
    """The schema of a key that is a table itself, such as a joint's `motor`. It too merges key by key."""
    kinds = get_args(entry.model_fields[field].annotation)
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Table)), None)


def bindings(text: str, fingers: Fingers, place: Place) -> Iterator[Binding]:
    """Each way to fill the placeholders in `text`."""
    used = set(_PLACEHOLDER.findall(text))
    if not used:
        yield {}
    elif not fingers:
        raise place.error('a finger\'s own name cannot hold a placeholder. Write the name, or "*" for all.')
    elif "knuckle" in used:
        yield from ({"finger": name, "knuckle": knuckle} for name in fingers for knuckle in fingers[name])
    else:
        yield from ({"finger": name} for name in fingers)


def fill(value: Any, binding: Binding, place: Place) -> Any:
    """`value` with the placeholders in its strings filled."""
    if isinstance(value, str):
        try:
            return _PLACEHOLDER.sub(lambda match: binding[match[1]], value)
        except KeyError as error:
            raise _unfilled(error.args[0], place) from None
    if isinstance(value, list | tuple):
        return [fill(item, binding, place) for item in value]
    if isinstance(value, dict):
        return {fill(key, binding, place): fill(item, binding, place) for key, item in value.items()}
    return value


def expand(key: str, fingers: Fingers, place: Place) -> list[str]:
    """`key` with its placeholders filled in each way. A `*` stays."""
    return [fill(key, binding, place) for binding in bindings(key, fingers, place)]


def matching(keys: Sequence[str], names: Collection[str]) -> list[str]:
    """Those of `names` that any of the expanded `keys` stands for."""
    return [name for name in names if any(_matches(key, [name]) for key in keys)]


def _unfilled(word: str, place: Place) -> InputError:
    if word in ("finger", "knuckle"):
        return place.error(f"<{word}> stands for nothing here. Put it in the entry's key too, or write the name.")
    return place.error(unknown("placeholder", f"<{word}>", ["<finger>", "<knuckle>"]))


def _matches(key: str, names: Collection[str]) -> bool:
    if "*" not in key:
        return key in names
    pattern = re.sub(r"[\[?]", r"[\g<0>]", key)  # only * is special
    return any(fnmatchcase(name, pattern) for name in names)
