"""The time that the drivers run on. Tests put a clock in its place that steps an emulator."""

import math
import threading
import time
from collections.abc import Callable


class Timer:
    """How long a condition has held."""

    def __init__(self) -> None:
        self._since = math.inf

    def lasted(self, holds: bool, now: float) -> float:
        self._since = min(self._since, now) if holds else math.inf
        return now - self._since


class WallClock:
    now = staticmethod(time.monotonic)
    sleep = staticmethod(time.sleep)
    has_wire_time = True  # an emulated line takes as long as a real one

    def repeat(self, tick: Callable[[], None], period: float) -> Callable[[], None]:
        """Call `tick` every `period` [s] in a thread. Returns the function that ends it."""
        ended = threading.Event()

        def run() -> None:
            due = self.now()
            while not ended.is_set():
                tick()
                now = self.now()
                due = max(due + period, now - period)
                if due > now:
                    time.sleep(due - now)

        # A daemon, since Python would otherwise wait for it before it runs the exit hook that ends it.
        thread = threading.Thread(target=run, name="servo loop", daemon=True)
        thread.start()

        def end() -> None:
            ended.set()
            thread.join()

        return end


CLOCK = WallClock()
