"""What users wait for, in CPU time, beside release 0.2.0 or a floor.

    python benchmarks/waits.py [--aero MODEL] [--muscles MODEL] [--only servos rod routine adopt]

The two sides get the same files, and run at the same time, so that the machine's load falls on both.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from beside import CHECKOUT, unpacked
from calibrate import FINGERS, UNSEEN
from table import Row, best_times, print_table

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from calibration_support import error_deg, hand_with, perturbed, wandering, write_log

from support import OUTSIDE_HANDS
from tendon_hand import Hand, HandDescription, read_log
from tendon_hand.calibration.routine import SECONDS, routine

RELEASE = "d7242a8"  # 0.2.0
AERO_HAND = OUTSIDE_HANDS / "aero_hand" / "right_hand.xml"
JOBS = ("rod", "servos", "adopt", "routine")  # the longest first
_AS_ACCURATE = 1.2  # times the release's error


@dataclass(frozen=True)
class Job:
    work: str
    at_most: float
    """Of the release's time."""
    verb: str
    source: Path
    arguments: dict[str, Any] = field(default_factory=dict)
    error: Callable[[dict[str, float]], float] | None = None
    """Of fitted values, in degrees."""

    def run(self, tree: Path) -> dict[str, Any]:
        script = Path(__file__).with_name("wait_job.py")
        command = [sys.executable, "-P", script, self.verb, self.source.resolve(), json.dumps(self.arguments)]
        environment = os.environ | {"PYTHONPATH": str(tree), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        with tempfile.TemporaryDirectory() as folder:
            result = json.loads(subprocess.check_output(command, cwd=folder, env=environment).splitlines()[-1])
        assert Path(result["code"]).is_relative_to(tree), "it imported another tree's code"
        return result


def fit_job(work: str, at_most: float, path: Path, entries: dict[str, Any], fingers: tuple[str, ...]) -> Job:
    """A synthetic log of the routine. The error is the worst finger's, on jumps that are not in the log."""
    truth, drive = hand_with(entries), entries.get("drive", "force")
    limits = {f"drives.{name}.max_tension": each.max_tension for name, each in truth.description.plan.drives.items()}
    commands = routine(HandDescription.load(drive=drive, overrides=limits))
    write_log(path, truth, [each for each in commands if each.target in fingers], SECONDS, fingers, drive == "servo")
    unseen = wandering(fingers, 5, UNSEEN, ["turn"] if drive == "servo" else ["pull", "reel"])

    def error(values: dict[str, float]) -> float:
        fitted = Hand.load(drive=drive, overrides=limits | values)
        return max(error_deg(fitted, truth, unseen, UNSEEN, fingers).values())

    return Job(work, at_most, "calibrate", path, {"drive": drive, "overrides": limits}, error)


def jobs(folder: Path, aero: Path, muscles: Path | None, only: Collection[str]) -> list[Job]:
    found = []
    if "rod" in only:
        entries = perturbed(["index"], 1) | {"fingers": {"index": {"fidelity": "rod"}}}
        found.append(fit_job("a fit to a rod's log", 1 / 3, folder / "rod.csv", entries, ("index",)))
    if "servos" in only:
        work, entries = "a fit to 30 s of five servo fingers", perturbed(FINGERS, 1, servo=True)
        found.append(fit_job(work, 1 / 2, folder / "servos.csv", entries, FINGERS))
    if "adopt" in only and muscles:
        found.append(Job("`adopt` of 43 muscles", 1 / 4, "adopt", muscles))
    if "routine" in only and aero.is_file():
        found.append(Job("`calibrate --routine` on the Aero Hand", 1 / 5, "routine", aero))
    return found


def hour_of_log(folder: Path) -> Row:
    hand = HandDescription.load()
    names = ["time", *(f"pull_{each}" for each in hand.fingers), *(j for each in hand.knuckles.values() for j in each)]
    minute = np.random.default_rng(0).uniform(size=(6_000, len(names) - 1))
    lines = [",".join(f"{value:.6f}" for value in row) for row in minute]
    path = folder / "hour.csv"
    path.write_text(",".join(names) + "\n" + "".join(f"{at / 100},{lines[at % 6_000]}\n" for at in range(360_000)))
    readers = [lambda: read_log(path, spec=hand), lambda: np.loadtxt(path, delimiter=",", skiprows=1)]
    ours, floor = best_times(readers, 2)
    return Row("reading an hour's log", "numpy.loadtxt", ours / floor, 2, detail=f"{ours:.1f} and {floor:.1f} s")


def rows(aero: Path = AERO_HAND, muscles: Path | None = None, only: Collection[str] = JOBS) -> list[Row]:
    """`aero` is the Aero Hand's right_hand.xml, and `muscles` the model of ingaschoeyen/BTR. Without one, no row."""
    with tempfile.TemporaryDirectory() as name, unpacked(RELEASE) as release, ThreadPoolExecutor(2) as pool:
        found = [hour_of_log(Path(name))]
        chosen = jobs(Path(name), aero, muscles, only)
        runs = [[pool.submit(job.run, tree) for tree in (release, CHECKOUT)] for job in chosen]
        results = [[run.result() for run in pair] for pair in runs]
    for job, (then, now) in zip(chosen, results, strict=True):
        detail = f"{now['seconds']:.1f} and {then['seconds']:.1f} s"
        found.append(Row(job.work, "release 0.2.0", now["seconds"] / then["seconds"], job.at_most, detail=detail))
        if job.error:
            ours, theirs = job.error(now["values"]), job.error(then["values"])
            detail = f"{ours:.2f}° and {theirs:.2f}°"
            found.append(Row("its error on other motion", "release 0.2.0", ours / theirs, _AS_ACCURATE, detail=detail))
    return found


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--aero", metavar="MODEL", type=Path, default=AERO_HAND, help="the Aero Hand's right_hand.xml")
    parser.add_argument("--muscles", metavar="MODEL", type=Path, help="final_model_from_mjc.xml of ingaschoeyen/BTR")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_arguments(parser)
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS)
    sys.exit(print_table(rows(**vars(parser.parse_args()))))
