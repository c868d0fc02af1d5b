"""What the benchmarks share: interleaved timing, and rows that hold a figure against its target."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    beside: str
    value: float
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def is_met(self) -> bool:
        return (self.at_most is None or self.value <= self.at_most) and (
            self.at_least is None or self.value >= self.at_least
        )

    @property
    def target(self) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most:.3g}"
        return "" if self.at_least is None else f"at least {self.at_least:.3g}"


def print_table(rows: Sequence[Row]) -> int:
    """As Markdown. Returns the exit status: 1 if a target is missed."""
    cells = [("Work", "Beside", "Measured", "Target", "From")]
    for row in rows:
        cells.append((row.work, row.beside, f"{row.value:.3g}", row.target + " MISSED" * (not row.is_met), row.detail))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for line in [cells[0], ["-" * width for width in widths], *cells[1:]]:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)) + " |")
    return int(not all(row.is_met for row in rows))


def best_times(
    jobs: Sequence[Callable[[], object]],
    rounds: int,
    before: Callable[[], object] = lambda: None,
    clock: Callable[[], float] = time.process_time,
) -> list[float]:
    """Each job's least time. They take turns, so that a noisy spell falls on all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for at, job in enumerate(jobs):
            before()
            start = clock()
            job()
            best[at] = min(best[at], clock() - start)
    return best
