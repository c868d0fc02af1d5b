"""Checks on the numbers and names that users pass."""

import math
from typing import Any

import numpy as np

from tendon_hand.errors import InputError, finite, shown
from tendon_hand.tendons.readings import Array

UNBOUNDED = 1e10  # stands for infinity in a model, and is what the engine takes for divergence
_MAX_NAME = 200


def number(value: Any, what: str) -> float:
    if abs(result := finite(value, what)) >= UNBOUNDED:
        raise InputError(f"{what} must be smaller than {UNBOUNDED:g}, not {shown(value)}")
    return result


def bound(value: Any, what: str) -> float:
    """A number, or an infinity for no bound."""
    return value if isinstance(value, float) and math.isinf(value) else number(value, what)


def positive(value: Any, what: str) -> float:
    if (result := number(value, what)) <= 0:
        raise InputError(f"{what} must be positive, not {shown(value)}")
    return result


def not_negative(value: Any, what: str) -> float:
    if (result := number(value, what)) < 0:
        raise InputError(f"{what} must be 0 or more, not {shown(value)}")
    return result


def whole(value: Any, what: str, least: int, most: int) -> int:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {shown(value)}")
    return int(value)


def flag(value: Any, what: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{what} must be True or False, not {shown(value)}")
    return bool(value)


def array(value: Any, what: str) -> Array:
    try:
        result = np.array(value, dtype=float)
        if (np.abs(result) < UNBOUNDED).all():
            return result
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{what} must hold finite numbers, not {shown(value)}")


def vector(value: Any, what: str, size: int = 3) -> Array:
    if (result := array(value, what)).shape != (size,):
        raise InputError(f"{what} must be {size} numbers, not {shown(value)}")
    return result


def rgba(value: Any, what: str) -> tuple[float, float, float, float]:
    channels = array(value, what)
    if channels.shape not in ((3,), (4,)) or channels.min() < 0 or channels.max() > 1:
        raise InputError(f"{what} must be red, green, blue and optionally alpha, from 0 to 1, not {shown(value)}")
    red, green, blue, alpha = [*channels.tolist(), 1.0][:4]
    return red, green, blue, alpha


def label(value: Any, what: str) -> str:
    """A name. The colon is kept for the hidden parts that are named after it."""
    if not (isinstance(value, str) and 0 < len(value) <= _MAX_NAME and value.isprintable()) or ":" in value:
        raise InputError(f"{what} must be 1 to {_MAX_NAME} printable characters with no colon, not {shown(value)}")
    return value
