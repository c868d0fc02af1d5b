"""Setting one value in a YAML file's text. ruamel finds its place and writes it, and the rest is left byte for byte.

Dumping the whole round-trip tree would even out the spacing, and drop the comments inside brackets.
"""

import io
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import reduce
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, SequenceNode

from tendon_hand.errors import InputError
from tendon_hand.spec.overlay import merged


def with_value(text: str, keys: Sequence[str], value: Any) -> str:
    """`text` with `value` at `keys`. New entries go last, since order can matter."""
    try:
        edited = _set(text, YAML(typ="safe", pure=True).compose(text), keys, value)
        if _data(edited) == merged(_data(text), _nested(keys, value)):
            return edited
    except YAMLError:
        pass
    raise InputError(f"{'.'.join(keys)} cannot be set on its own: is it a YAML alias? Set it to {value} there.")


def _set(text: str, mapping: MappingNode, keys: Sequence[str], value: Any) -> str:
    for key, node in mapping.value:
        if key.value != keys[0]:
            continue
        if _is_elsewhere(key, node):
            after_colon = text.index(":", key.end_mark.index) + 1
            return f"{text[:after_colon]} {_written(_nested(keys[1:], value))}{text[_end(text, node, key) :]}"
        if len(keys) > 1 and isinstance(node, MappingNode):
            return _set(text, node, keys[1:], value)
        if isinstance(value, list) and isinstance(node, SequenceNode) and node.value:
            return _set_items(text, node, value)
        return _overwrite(text, node, _nested(keys[1:], value))
    if not mapping.value:
        return _overwrite(text, mapping, _nested(keys, value))
    entry = f"{_written(keys[0])}: {_written(_nested(keys[1:], value))}"
    return _insert(text, mapping, _end(text, node, key), entry)


def _set_items(text: str, sequence: SequenceNode, items: list[Any]) -> str:
    """Only those that differ are written, so that each comment stays beside its own. The last go first."""
    nodes = sequence.value
    old = YAML(typ="safe", pure=True).constructor.construct_document(sequence)
    matcher = SequenceMatcher(None, list(map(_written, old)), list(map(_written, items)))
    for tag, first, last, new_first, new_last in reversed(matcher.get_opcodes()):
        changed, new = (nodes[first:last], items[new_first:new_last]) if tag != "equal" else ([], [])
        for item in reversed(new[len(changed) :]):
            after = _end(text, nodes[last - 1]) if last else None
            text = _insert(text, sequence, after, f"{'' if sequence.flow_style else '- '}{_written(item)}")
        for at, node in reversed(list(enumerate(changed))):
            text = _overwrite(text, node, new[at]) if at < len(new) else _remove(text, sequence, node)
    return text


def _overwrite(text: str, node: Node, value: Any) -> str:
    return text[: node.start_mark.index] + _written(value) + text[_end(text, node) :]


def _insert(text: str, parent: CollectionNode, after: int | None, entry: str) -> str:
    """Put an entry behind the one that ends at `after`, or with None before the first."""
    if after is None:
        at = (parent.value[0] if parent.flow_style else parent).start_mark.index
        entry += ", " if parent.flow_style else "\n" + " " * parent.start_mark.column
    elif parent.flow_style:
        at, entry = after, f"{' ' * text.endswith(':', 0, after)}, {entry}"
    else:
        column = (parent.value[0][0] if isinstance(parent, MappingNode) else parent).start_mark.column
        at, entry = (text + "\n").index("\n", after), f"\n{' ' * column}{entry}"
    return text[:at] + entry + text[at:]


def _remove(text: str, sequence: SequenceNode, node: Node) -> str:
    """With its dash or its comma, and with its line if that has no comment."""
    before, after = text[: node.start_mark.index], text[_end(text, node) :]
    if not sequence.flow_style:
        before = before.rstrip().removesuffix("-")
    elif after.lstrip().startswith(","):
        after = after.replace(",", "", 1)
    else:
        before = before.removesuffix(", ")
    if re.search(r"\n *\Z", before) and re.match(r" *\n", after):
        return before.rstrip(" ") + after.partition("\n")[2]
    return before + (after.lstrip(" ") if before.endswith((" ", "[")) and not re.match(" *#", after) else after)


def _is_elsewhere(key: Node, node: Node) -> bool:
    """Whether a value's marks are not at its key, as those of an empty value and of an alias are not."""
    return node.start_mark.index == node.end_mark.index or node.start_mark.index < key.start_mark.index


def _end(text: str, node: Node, key: Node | None = None) -> int:
    """Where a value's own text stops. The parser's mark for a block runs on over the comments after it."""
    if key and _is_elsewhere(key, node):
        after_key = re.compile(r"\s*:( +\*[^\s,\]}]+)?").match(text, key.end_mark.index)
        return after_key.end() if after_key else key.end_mark.index
    if not isinstance(node, CollectionNode) or node.flow_style:
        return node.end_mark.index
    return _end(text, *node.value[-1][::-1]) if isinstance(node, MappingNode) else _end(text, node.value[-1], key)


def _nested(keys: Sequence[str], value: Any) -> Any:
    return reduce(lambda inner, key: {key: inner}, reversed(keys), value)


def _written(value: Any) -> str:
    """On one line, and safe inside brackets."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = True
    yaml.width = 1_000_000
    yaml.dump({"_": value}, output := io.StringIO())
    return output.getvalue().removeprefix("{_: ").removesuffix("}\n")


def _data(text: str) -> Any:
    return YAML(typ="safe", pure=True).load(text)
