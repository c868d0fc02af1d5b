"""One instant of a world: cheap to take, worked out when first read."""

from collections.abc import Callable
from typing import NamedTuple

from tendon_hand.tendons.readings import Array, TendonReadings


class Derived(NamedTuple):
    """What takes a forward pass to know."""

    tendons: TendonReadings
    site_positions: Array
    presses: list[tuple[int, int, float]]
    """For each contact between two shapes: their bodies, and its normal force."""


class Snapshot:
    __slots__ = ("__weakref__", "_derive", "_derived", "state")

    def __init__(self, state: Array, derive: Callable[[Array], Derived]) -> None:
        self.state = state
        """The engine's integration state: time, then positions, then velocities, then the rest."""
        self._derive = derive
        self._derived: Derived | None = None

    def derived(self) -> Derived:
        if self._derived is None:
            self._derived = self._derive(self.state)
        return self._derived
