"""The demonstration: closures over time, which any hand follows, whether or not springs reopen it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Move:
    title: str
    seconds: float
    closures: dict[str, float]


def routine(fingers: Sequence[str]) -> list[Move]:
    def closing(closure: float, *closed: str) -> dict[str, float]:
        return {finger: closure if finger in closed else 0.0 for finger in fingers}

    return [
        *(Move(f"curl {finger}", 0.8, closing(1.0, finger)) for finger in fingers),
        Move("half closed", 1.2, closing(0.5, *fingers)),
        Move("fist", 1.2, closing(1.0, *fingers)),
        Move("open", 1.5, closing(0.0)),
    ]


def eased(before: dict[str, float], move: Move, elapsed: float) -> dict[str, float]:
    """A raised cosine over the first half of the move, which leaves the second half to settle."""
    share = (1 - math.cos(math.pi * min(2 * elapsed / move.seconds, 1.0))) / 2
    return {finger: before[finger] + share * (end - before[finger]) for finger, end in move.closures.items()}
