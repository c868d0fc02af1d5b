"""The one parser of parameter paths, such as `guides.proximal_flex_<finger>.offset[1]`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, get_args, get_origin

from tendon_hand.errors import InputError, shown, unknown
from tendon_hand.spec.patterns import Fingers, expand, matching, nested_table
from tendon_hand.spec.schema import SpecFile
from tendon_hand.yaml_file import Place, Table

_NOT_PARAMETERS = ("version", "extends", "model", "table")
_INDEXED = re.compile(r"(.*)\[(\d{1,3})\]", re.ASCII)


@dataclass(frozen=True)
class ParameterPath:
    """Where a value is in a spec.

    Attributes:
        section: Such as "joints". Empty for a key at the top level.
        name: The entry, which may be a pattern. Empty in a section that has no entries, such as "contacts".
        key: Such as "stiffness".
        part: An index into the value, if that is a list; or a name in it, if it is a mapping.
        argument: The argument that gave this path, for messages.
    """

    section: str
    name: str
    key: str
    part: int | str | None = None
    argument: str = field(default="parameter", compare=False)

    def __str__(self) -> str:
        text = ".".join([*self.parents, self.key])
        if self.part is None:
            return text
        return f"{text}[{self.part}]" if isinstance(self.part, int) else f"{text}.{self.part}"

    @property
    def parents(self) -> tuple[str, ...]:
        """Its section and its entry, where it has them."""
        return tuple(each for each in (self.section, self.name) if each)

    @property
    def table(self) -> type[Table]:
        """The schema that has its key."""
        if not self.section:
            return SpecFile
        kind: Any = SpecFile.model_fields[self.section].annotation
        return get_args(kind)[1] if self.name else kind

    @property
    def is_whole_number(self) -> bool:
        return "'integer'" in str(self.table.model_json_schema()["properties"][self.key])

    @property
    def exactness(self) -> tuple[bool, bool]:
        """Sorts as a spec ranks its entries: a name beats a placeholder, which beats `*`."""
        return "*" not in self.name, "<" not in self.name

    def matches(self, names: Collection[str], fingers: Fingers) -> list["ParameterPath"]:
        """This path for each of `names` that its pattern stands for. Raises `InputError` if there is none."""
        filled = expand(self.name, fingers, Place.of_argument(self.argument) / str(self))
        if not (found := matching(filled, names)):
            raise self.error(unknown("name", filled[0], names))
        return [replace(self, name=name) for name in found]

    def error(self, message: str) -> InputError:
        return _error(self.argument, str(self), message)


def parse_path(text: str, argument: str) -> ParameterPath:
    """Check a path against the spec's schema. `argument` is the caller's name for it, for messages."""
    if not isinstance(text, str):
        raise InputError(f'{argument}: a path is text, such as "joints.*.stiffness", not {shown(text)}')
    indexed = _INDEXED.fullmatch(text)
    section, *words = (indexed[1] if indexed else text).split(".")
    part: int | str | None = int(indexed[2]) if indexed else None
    sections = [name for name in SpecFile.model_fields if name not in _NOT_PARAMETERS]
    if section not in sections:
        raise _error(argument, text, unknown("section", section, sections))
    kind: Any = SpecFile.model_fields[section].annotation
    if get_origin(kind) is dict:
        table = get_args(kind)[1]
        if len(words) > 2 and _is_mapping(table, words[-2]):
            part = words.pop()
        name = ".".join(words[:-1])  # a name may hold dots
        if not name:
            keys = ", ".join(table.model_fields)
            raise _error(argument, text, f"write {section}.NAME.KEY, where KEY is one of: {keys}.")
        path = ParameterPath(section, name, words[-1], part, argument)
    elif isinstance(kind, type) and issubclass(kind, Table):
        path = ParameterPath(section, "", ".".join(words), part, argument)
    else:
        path = ParameterPath("", "", ".".join([section, *words]), part, argument)
    if path.key not in path.table.model_fields:
        raise _error(argument, text, unknown("key", path.key, path.table.model_fields))
    if part is not None and not path.name:
        raise path.error(f"{path.key} is set as a whole. Leave out the index.")
    return path


def _is_mapping(table: type[Table], key: str) -> bool:
    if key not in table.model_fields:
        return False
    return get_origin(table.model_fields[key].annotation) is dict or bool(nested_table(table, key))


def _error(argument: str, text: str, message: str) -> InputError:
    return InputError(f"`{argument}=` {shown(text)}: {message}")
