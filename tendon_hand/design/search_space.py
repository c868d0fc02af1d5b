"""The values that a sweep tries: a grid, or a seeded sample."""

import json
import math
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from tendon_hand.assignments import assignments
from tendon_hand.errors import InputError, shown
from tendon_hand.spec.paths import ParameterPath, parse_path
from tendon_hand.tendons import values

MAX_DESIGNS = 100_000
MAX_AXES = 32
MAX_CHARACTERS = 4_000  # in the values of one axis
_FORMS = "Write A,B,C or LOW:HIGH:COUNT, or LOW:HIGH with `samples=`, with decimal points and no units."

Design = tuple[Any, ...]  # a value for each axis


@dataclass(frozen=True)
class SearchAxis:
    key: ParameterPath
    choices: tuple[Any, ...] = ()
    span: tuple[float, float] | None = None
    """In place of choices: any value between these."""

    def at(self, shares: Sequence[float]) -> list[Any]:
        """Its values at these shares of the way along it."""
        if self.span is None:
            return [self.choices[int(share * len(self.choices))] for share in shares]
        return _tidy(self.key, np.interp(shares, (0, 1), self.span).tolist())


def split_assignments(words: Sequence[str]) -> dict[str, str]:
    """The `vary` argument that words such as `joints.*.damping=0.01:0.05:5` stand for."""
    return assignments(words, "`vary=`", "PATH=VALUES", split=str.partition)


def axes_of(vary: Mapping[str, Any]) -> list[SearchAxis]:
    """Each value of `vary` is a list of choices, a tuple (low, high), or text as on the command line."""
    if not isinstance(vary, Mapping) or not vary:
        raise InputError(f'vary takes values by path, as in {{"joints.*.damping": [0.01, 0.02]}}, not {shown(vary)}')
    if len(vary) > MAX_AXES:
        raise InputError(f"`vary=`: past the limit of {MAX_AXES} values that vary at once.")
    return [_axis(parse_path(name, "vary"), given) for name, given in vary.items()]


def _axis(key: ParameterPath, given: Any) -> SearchAxis:
    if isinstance(given, str):
        if not 0 < len(given) <= MAX_CHARACTERS:
            raise key.error(f"needs = and its values, in at most {MAX_CHARACTERS:,} characters. {_FORMS}")
        is_range = ":" in given and given[0] in "+-.0123456789"
        return _range(key, given) if is_range else SearchAxis(key, _listed(key, given))
    if isinstance(given, tuple):
        low, high = values.vector(given, f"vary: {key}: a tuple is a range (give choices as a list), and", 2).tolist()
        return _range(key, f"{low!r}:{high!r}")
    try:
        _check_count(len(given))
        texts = dict.fromkeys(json.dumps(each, allow_nan=False, default=lambda each: each.tolist()) for each in given)
    except InputError:
        raise
    except (TypeError, ValueError, AttributeError):
        texts = {}
    if not texts or isinstance(given, Mapping | Set):
        raise key.error(f"takes a list of values as a spec has them, or a tuple (low, high), not {shown(given)}")
    return SearchAxis(key, tuple(map(json.loads, texts)))


def grid(axes: Sequence[SearchAxis]) -> list[Design]:
    for axis in axes:
        if axis.span:
            raise axis.key.error("a grid needs a count. Write LOW:HIGH:COUNT, or add `samples=`.")
    _check_count(math.prod(len(axis.choices) for axis in axes))
    return list(product(*(axis.choices for axis in axes)))


def sample(axes: Sequence[SearchAxis], count: int, seed: int) -> list[Design]:
    """A Latin hypercube: along each axis, each of `count` equal stretches has one design."""
    from scipy.stats import qmc

    _check_count(values.whole(count, "`samples=`", 1, 2**63))
    shares = qmc.LatinHypercube(len(axes), seed=values.whole(seed, "`seed=`", 0, 2**128)).random(count) % 1
    return list(zip(*(axis.at(column) for axis, column in zip(axes, shares.T, strict=True)), strict=True))


def _check_count(count: int) -> None:
    if count > MAX_DESIGNS:
        raise InputError(f"that is past the limit of {MAX_DESIGNS:,} designs. Use fewer values, or fewer `samples=`.")


def _range(key: ParameterPath, text: str) -> SearchAxis:
    try:
        low, high, *counts = map(float, text.split(":"))
    except ValueError:
        raise key.error(f"cannot read {shown(text)}. {_FORMS}") from None
    if len(counts) > 1 or not math.isfinite(high - low) or low == high:
        raise key.error(f"{shown(text)} is not a range between two finite numbers. {_FORMS}")
    if not counts:
        return SearchAxis(key, span=(low, high))
    if not (counts[0].is_integer() and 2 <= counts[0] <= MAX_DESIGNS):
        raise key.error(f"the last of LOW:HIGH:COUNT is a whole number from 2 to {MAX_DESIGNS:,}, and not a step.")
    return SearchAxis(key, tuple(dict.fromkeys(_tidy(key, np.linspace(low, high, int(counts[0])).tolist()))))


def _listed(key: ParameterPath, text: str) -> tuple[Any, ...]:
    """Parse a list of values. Each is written as in a spec, so it may be a word or a list."""
    parser = YAML(typ="safe", pure=True)
    parser.max_depth = 8
    try:
        if any(getattr(event, "anchor", None) for event in parser.parse(f"[{text}]")):
            raise ValueError  # aliases can make a short text huge
        distinct = {json.dumps(each, allow_nan=False): each for each in parser.load(f"[{text}]")}
    except (YAMLError, ValueError, TypeError, RecursionError):
        raise key.error(f"cannot read {shown(text)}. {_FORMS}") from None
    if re.search(r"\d,0\d", text):
        raise key.error(f"is a decimal comma cutting a number in two in {shown(text)}? {_FORMS}")
    return tuple(distinct.values())


def _tidy(key: ParameterPath, numbers: list[float]) -> list[Any]:
    """Round numbers, so that the table shows 0.03 and 0, and not 0.030000000000000002 and 2e-19."""
    if key.is_whole_number:
        return [round(value) for value in numbers]
    digits = 9 - math.floor(math.log10(max(map(abs, numbers)) or 1))
    return [round(value, digits) + 0.0 for value in numbers]
