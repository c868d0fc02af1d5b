"""Setting one value in a YAML file's text, through ruamel's round trip."""

import io
import re
from collections.abc import Sequence
from functools import reduce
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarfloat import ScalarFloat
from ruamel.yaml.util import load_yaml_guess_indent

from tendon_hand.errors import InputError
from tendon_hand.spec.overlay import merged

_COMMENT = re.compile(r"(?<!\S)#.*")
_INDENT = re.compile(r"^ +(?=[^\s#-])", re.MULTILINE)


class _Representer(RoundTripRepresenter):
    """ruamel's own changes the last digit of some numbers with an exponent."""


_Representer.add_representer(ScalarFloat, _Representer.represent_float)


def with_value(text: str, keys: Sequence[str], value: Any) -> str:
    """`text` with `value` at `keys`. New entries go last, since order can matter.

    The round trip has no place for a comment inside brackets or in a replaced list. Those move to the end of the text.
    """
    yaml = YAML()
    yaml.Representer = _Representer
    yaml.preserve_quotes = True
    yaml.width = 10_000
    _, list_indent, dash_offset = load_yaml_guess_indent(text)
    yaml.indent(mapping=len(next(iter(_INDENT.findall(text)), "  ")), sequence=list_indent, offset=dash_offset)
    tree = parent = yaml.load(text)
    depth = 0
    while depth < len(keys) - 1 and isinstance(parent.get(keys[depth]), dict):
        parent = parent[keys[depth]]
        depth += 1
    parent[keys[depth]] = _on_one_line(_nested(keys[depth + 1 :], value))
    yaml.dump(tree, output := io.StringIO())
    edited = output.getvalue()
    if _data(edited) != merged(_data(text), _nested(keys, value)):
        raise InputError(f"{'.'.join(keys)} cannot be set on its own: is it a YAML alias? Set it to {value} there.")
    return edited + "".join(f"{comment}\n" for comment in _COMMENT.findall(text) if comment.rstrip() not in edited)


def _nested(keys: Sequence[str], value: Any) -> Any:
    return reduce(lambda inner, key: {key: inner}, reversed(keys), value)


def _on_one_line(value: Any) -> Any:
    if isinstance(value, dict | list):
        value = CommentedMap(value) if isinstance(value, dict) else CommentedSeq(value)
        value.fa.set_flow_style()
    return value


def _data(text: str) -> Any:
    return YAML(typ="safe", pure=True).load(text)
