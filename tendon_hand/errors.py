"""The errors that users see, and the checks that word them."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

_MAX_NAMES_LISTED = 12


class TendonHandError(Exception):
    """The base of every error raised on purpose. Its message is written for the user."""


class InputError(TendonHandError, ValueError):
    """A bad value, name or file."""


class OutOfMemoryError(InputError, MemoryError):
    """More was asked for than fits in memory."""


class SimulationError(TendonHandError, RuntimeError):
    """The simulation diverged, or the engine reported another fault."""


class HardwareError(TendonHandError, RuntimeError):
    """A real hand cannot be reached, or has been stopped."""


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` most resembles, if any is close."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name[:200].casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def unknown(kind: str, name: object, known: Iterable[str]) -> str:
    """Say that there is no such name, and what to write in its place."""
    names = list(known)
    message = f"unknown {kind} {shown(name)}."
    if guess := nearest(str(name), names):
        return f"{message} Did you mean {guess!r}?"
    if not names:
        return f"{message} There are none."
    more = ", ..." if len(names) > _MAX_NAMES_LISTED else "."
    return f"{message} Use one of: {', '.join(names[:_MAX_NAMES_LISTED])}{more}"


def shown(value: object) -> str:
    """A user's value, quoted and short enough for a message."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def finite(value: Any, what: str) -> float:
    """`value` as a float, if it is a finite number."""
    try:
        if math.isfinite(value):
            return float(value)
    except (TypeError, OverflowError):
        pass
    raise InputError(f"{what} must be a finite number, not {shown(value)}")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ImportError as error:
        raise TendonHandError(
            f"{error.name or error} is missing: run `pip install '.[{extra}]'` in a checkout of tendon_hand"
        ) from None
