"""Keeping names distinct."""

from collections import Counter
from collections.abc import Iterable


def unused(name: str, taken: set[str]) -> str:
    """`name`, numbered if need be. The result is added to `taken`."""
    candidate, number = name, 1
    while candidate in taken:
        candidate = f"{name}_{(number := number + 1)}"
    taken.add(candidate)
    return candidate


def first_repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)
