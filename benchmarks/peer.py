"""Each fidelity on the four-link bench, beside `superdex-physics`. See docs/measurements.md."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from table import Row

from tendon_hand import Hand, SimulationError
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.scenes.hands import BENCH, BENCH_PERIOD, BENCH_STROKE, FIDELITIES, raised_cosine
from tendon_hand.spec.hand_spec import load_spec

PEER = "superdex-physics"
VARIABLE = "PEER_PYTHON"
ABSENT = f"Skipped the peer: set {VARIABLE} to a Python that has {PEER}. See docs/measurements.md."
SAME_STEP = 0.001
TARGET = 3.0
ROUNDS = {"linear": 9, "spatial": 9, "rod": 3}
SAMPLE_PERIOD = 0.032
STEPS = [SAMPLE_PERIOD / 2**halvings for halvings in range(9)]  # the last is the fine step
TOLERANCE_DEG = 1.0
SAME_BENCH_DEG = 2.0  # the most that the two may differ at half stroke
MEASURES = {"worst": lambda gaps: np.abs(gaps).max(), "RMS": lambda gaps: np.sqrt(np.mean(gaps**2))}


@dataclass(frozen=True)
class Run:
    step: float
    degrees: np.ndarray
    """A row for each sample, and a column for each hinge. Not a number, if the run broke down."""
    cpu: float

    @property
    def seconds(self) -> float:
        return len(self.degrees) * SAMPLE_PERIOD

    @property
    def half_stroke(self) -> np.ndarray:
        return self.degrees[round(BENCH_PERIOD / 4 / SAMPLE_PERIOD) - 1]

    def error(self, fine: "Run", measure: str) -> float:
        return float(MEASURES[measure](self.degrees - fine.degrees))


Engine = Callable[[str, float], Run]


def travels(step: float) -> list[list[float]]:
    """The cable taken in by the end of each step, with a list for each sample."""
    shape = round(BENCH_PERIOD / SAMPLE_PERIOD), round(SAMPLE_PERIOD / step)
    shares = [raised_cosine((count + 1) * step, BENCH_PERIOD) for count in range(math.prod(shape))]
    return (BENCH_STROKE * np.reshape(shares, shape)).tolist()


def ours(fidelity: str, step: float) -> Run:
    stretches = travels(step)
    broken = Run(step, np.full((len(stretches), 3), np.nan), math.nan)
    if step > 0.02:  # the longest that a spec allows
        return broken
    hand = Hand(HandDescription(load_spec(BENCH, {"timestep": step, "fingers": {"*": {"fidelity": fidelity}}})))
    if hand.world.timestep != step:  # a rod halves a step that is too long for it
        return broken
    angles = []
    cpu = 0.0
    try:
        for stretch in stretches:
            began = time.process_time()
            for travel in stretch:
                hand.reel(winch=travel)
                hand.step()
            cpu += time.process_time() - began
            angles.append([hand.state().angles[hinge] for hinge in hand.knuckles["bench"]])
    except SimulationError:
        return broken
    return Run(step, np.degrees(angles), cpu)


@contextmanager
def peer(python: str) -> Iterator[tuple[Engine, str]]:
    """The peer, in a process that waits while our side runs; and its name with its version."""
    command = [python, "-I", str(Path(__file__).with_name("peer_bench.py"))]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=one_thread) as child:

        def answer() -> dict:
            if not (line := child.stdout.readline()):
                sys.exit(f"{PEER} stopped. This benchmark is written for its version 1.0.1.")
            return json.loads(line)

        def run(fidelity: str, step: float) -> Run:
            request = {"fidelity": fidelity, "step": step, "travels": travels(step)}
            print(json.dumps(request), file=child.stdin, flush=True)
            result = answer()
            return Run(step, np.degrees(result["angles"]), result["cpu"])

        yield run, f"{PEER} {answer()['version']}"


def find_peer(python: str | None) -> str | None:
    """The Python that is named here or in the environment, if it has the peer."""
    if not (python := python or os.environ.get(VARIABLE)):
        return None
    try:
        subprocess.run([python, "-I", "-c", "import superdex.physics"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        print(f"{python} cannot import {PEER}.", file=sys.stderr)
        return None
    return python


def race(first: Callable[[], Run], second: Callable[[], Run], rounds: int) -> tuple[float, Run, Run]:
    """How many times as fast the first is, and the two runs of the round that gave this median."""
    pairs = [(first(), second()) for _ in range(rounds)]
    ratios = [slow.cpu / fast.cpu for fast, slow in pairs]
    return (median := statistics.median_low(ratios)), *pairs[ratios.index(median)]


def rows(peer_python: str | None) -> list[Row]:
    """A row for each fidelity, at the same step. None, if the peer is absent."""
    if not (python := find_peer(peer_python)):
        print(ABSENT, file=sys.stderr)
        return []
    found = []
    with peer(python) as (theirs, name):
        for fidelity in FIDELITIES:
            ratio, our, their = race(*(partial(side, fidelity, SAME_STEP) for side in (ours, theirs)), ROUNDS[fidelity])
            angles = " against ".join(", ".join(f"{each:z.1f}" for each in run.half_stroke) for run in (our, their))
            if not np.abs(our.half_stroke - their.half_stroke).max() <= SAME_BENCH_DEG:
                sys.exit(f"The two {fidelity} benches are not the same. At half stroke: {angles} degrees.")
            costs = " against ".join(f"{1e6 * run.cpu * run.step / run.seconds:.1f}" for run in (our, their))
            detail = f"{costs} µs a step; half stroke at {angles}°"
            work = f"speed of {fidelity} on the bench, {1e3 * SAME_STEP:g} ms step"
            found.append(Row(work, name, ratio, at_least=TARGET, detail=detail))
    return found


def largest_step(run: Callable[[float], Run], measure: str) -> Run:
    """The fine step itself, if no longer one stays within the tolerance of it."""
    if np.isnan((fine := run(STEPS[-1])).degrees).any():
        sys.exit("A run at the fine step broke down, so there is nothing to judge the others by.")
    return next(each for each in map(run, STEPS) if each.error(fine, measure) <= TOLERANCE_DEG)


def equal_accuracy_table(peer_python: str | None) -> str:
    """Each side at the largest step at which it stays near its own fine-step result. In Markdown."""
    if not (python := find_peer(peer_python)):
        return ABSENT
    lines = [
        f"| Fidelity | Within {TOLERANCE_DEG:g}° | Ours: step, error, speed | Peer: step, error, speed | Faster |",
        "|---|---|---|---|---|",
    ]
    with peer(python) as (theirs, _):
        for fidelity in FIDELITIES:
            sides = [partial(side, fidelity) for side in (ours, theirs)]
            searches = [cache(side) for side in sides]
            for measure in MEASURES:
                steps = [largest_step(search, measure).step for search in searches]
                # A rod's runs at short steps last so long that one round is enough.
                ratio, *runs = race(*map(partial, sides, steps), 1 if fidelity == "rod" else ROUNDS[fidelity])
                cells = [_cell(run, search(STEPS[-1]), measure) for run, search in zip(runs, searches, strict=True)]
                winner = f"ours, {ratio:.1f}x" if ratio >= 1 else f"the peer, {1 / ratio:.1f}x"
                lines.append(f"| {' | '.join([fidelity, measure, *cells, winner])} |")
    return "\n".join(lines)


def _cell(run: Run, fine: Run, measure: str) -> str:
    error = "the fine step" if run.step == fine.step else f"{run.error(fine, measure):.2f}°"
    return f"{1e3 * run.step:g} ms, {error}, {run.seconds / run.cpu:.3g}x real time"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-python", metavar="FILE", help=f"a Python that has {PEER}; default: ${VARIABLE}")
    python = parser.parse_args().peer_python
    for row in (results := rows(python)):
        print(f"{row.work}: {row.value:.1f}x that of {row.beside} ({row.detail})", flush=True)
    if results:
        print(f"\n{equal_accuracy_table(python)}")
    sys.exit(any(row.value < TARGET for row in results))
