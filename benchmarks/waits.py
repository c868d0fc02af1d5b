"""What users wait for, in CPU time. `beside.py` gives each beside an earlier commit.

python benchmarks/waits.py [--aero SPEC] [--muscles MODEL]
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from table import Row, print_table

from tendon_hand import HandDescription, adopt, read_log
from tendon_hand.calibration.routine import write_routine


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def hour_of_log(folder: Path) -> Row:
    hand = HandDescription.load()
    names = ["time", *(f"pull_{each}" for each in hand.fingers), *(j for each in hand.knuckles.values() for j in each)]
    minute = np.random.default_rng(0).uniform(size=(6_000, len(names) - 1))
    lines = [",".join(f"{value:.6f}" for value in row) for row in minute]
    path = folder / "hour.csv"
    path.write_text(",".join(names) + "\n" + "".join(f"{at / 100},{lines[at % 6_000]}\n" for at in range(360_000)))
    ours = seconds(lambda: read_log(path, spec=hand))
    floor = seconds(lambda: np.loadtxt(path, delimiter=",", skiprows=1))
    return Row("reading an hour's log", "numpy.loadtxt", ours / floor, 2, detail=f"{ours:.1f} and {floor:.1f} s")


def rows(aero: str | None = None, muscles: str | None = None) -> list[Row]:
    """`aero` is an adopted Aero Hand's spec, and `muscles` the model of ingaschoeyen/BTR."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        found = [hour_of_log(folder)]
        if aero:
            spent = seconds(lambda: write_routine(folder / "routine.csv", HandDescription.load(aero, drive="servo")))
            found.append(Row("`calibrate --routine` on the Aero Hand, s", "", spent, 7.2))
        if muscles:
            found.append(Row("`adopt` of 43 muscles, s", "", seconds(lambda: adopt(muscles, folder / "hand")), 21.5))
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--aero", metavar="SPEC")
    parser.add_argument("--muscles", metavar="MODEL")
    sys.exit(print_table(rows(**vars(parser.parse_args()))))
