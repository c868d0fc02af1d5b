"""Finding the servos on a line."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial

from tendon_hand.errors import HardwareError
from tendon_hand.hardware.buses.base import Bus, retried
from tendon_hand.hardware.connection import Line

_USUAL_IDS = 32  # a ping that nobody answers takes up to 50 ms, so the rest are tried only if servos are missing


def scan(
    line: Line, any_baud: bool, expected: Collection[int], count: int, progress: Callable[[str], None]
) -> tuple[Line, dict[int, int]]:
    """The line at the baud rate at which servos answer, and their model numbers by id.

    It stops as soon as it has `count` servos that are all `expected`.
    """
    bauds = [line.baud, *(baud for baud in line.bus.BAUDS if any_baud and baud != line.baud)]
    for baud in bauds:
        progress(f"Scanning {line.port} at {baud} baud")
        bus = line.open(baud)
        try:
            found = _answering(bus, expected)
            if len(expected) < count:
                found |= _answering(bus, [id for id in bus.IDS[:_USUAL_IDS] if id not in found])
            if not found:
                continue
            found |= {id: n for id in expected if id not in found and (n := retried(partial(bus.ping, id))) is not None}
            if len(found) < count:
                found |= _answering(bus, [id for id in bus.IDS if id not in found])
            return replace(line, baud=baud), dict(sorted(found.items()))
        finally:
            bus.close()
    raise HardwareError(
        f"no {line.bus.NAME} servo answers on {line.port} at {', '.join(map(str, bauds))} baud. Check the power supply "
        "and the cable. New servos all have id 1, and drown each other out: give each its own with the maker's program."
    )


def _answering(bus: Bus, ids: Iterable[int]) -> dict[int, int]:
    return {id: number for id in ids if (number := bus.ping(id)) is not None}
