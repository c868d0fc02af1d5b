"""Keeping simulated time in step with the wall clock."""

import time
from collections.abc import Callable

from tendon_hand.world.steps import steps_due

SECOND = 1_000_000_000
_MAX_DELAY = SECOND // 10  # that is made up for; a longer one is a stall
_MIN_BUDGET = SECOND // 100
_STEPS_BETWEEN_LOOKS = 50  # at the wall clock


class Pacer:
    """Counts simulated time in whole nanoseconds, and takes the engine steps that fit in it."""

    def __init__(
        self, step: Callable[[int], None], timestep: float, wall: Callable[[], int] = time.monotonic_ns
    ) -> None:
        self.time = 0
        """Simulated nanoseconds. It never goes back, whatever happens to the simulation."""
        self._step = step
        self._timestep = timestep * SECOND
        self._wall = wall
        self._unstepped = 0.0
        self._followed_at = wall()
        self._measured_at = (self._followed_at, 0)

    def switch_to(self, step: Callable[[int], None], timestep: float) -> None:
        """Go on with another simulation, from the same time."""
        self._step = step
        self._timestep = timestep * SECOND
        self.restart()

    def follow(self, factor: float, period: int) -> None:
        """Simulate `factor` times the wall time since the last call, which is due every `period`.

        Time that was lost to a stall, or that the engine is too slow for, stays lost.
        """
        now = self._wall()
        elapsed = now - self._followed_at
        self._followed_at = now
        owed = round(factor * (elapsed if elapsed <= period + _MAX_DELAY else period))
        deadline = now + max(period, _MIN_BUDGET)
        most = round(_STEPS_BETWEEN_LOOKS * self._timestep)
        while owed > 0:
            self.advance(min(owed, most))
            owed -= most
            if self._wall() > deadline:
                break

    def keep_up(self) -> None:
        """Move on by all of the wall time since the last call, as a real hand does."""
        now = self._wall()
        elapsed, self._followed_at = now - self._followed_at, now
        self.advance(elapsed)

    def advance(self, nanoseconds: int) -> None:
        """Move on by exactly this much. What is short of a whole step counts towards the next."""
        self.time += nanoseconds
        steps, self._unstepped = steps_due(nanoseconds, self._timestep, self._unstepped, round_down=True)
        self._step(steps)

    def restart(self) -> None:
        """Owe nothing for the past: after a pause or a reset."""
        self._unstepped, self._followed_at = 0.0, self._wall()
        self._measured_at = (self._followed_at, self.time)

    def measure_factor(self) -> float | None:
        """Simulated over wall time since the last measurement or restart; None if none has been followed."""
        wall, simulated = self._measured_at
        self._measured_at = (self._followed_at, self.time)
        return (self.time - simulated) / (self._followed_at - wall) if self._followed_at > wall else None
