"""Seeded emulated hands, commissioned and then calibrated from their servos' loads alone. All truth is synthetic.

    python benchmarks/loads_alone.py [--seeds 0 1 ...] [--out FOLDER]

Each finger is judged by the emulator's true angles, on motion that is not in the log. It exits 1 if a finger gets
more than 0.5° worse, or a saved spec fails a check of `verify` that it passed before the fit. It runs in lock-step, so
it does not depend on the machine.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from calibration_support import emulated_truth, record_emulated_hand, replayed_error_deg
from hardware_support import KINDS

from support import OUTSIDE_HANDS, ROOT
from tendon_hand import adopt, calibrate, verify

MAX_WORSENING = 0.5  # degrees RMS
SERVOS = ("dynamixel", "sts", "scs", "hls", "aero")
AERO_HAND = OUTSIDE_HANDS / "aero_hand" / "right_hand.xml"
AERO_EVERY = 5  # seeds


def base_spec(seed: int, out: Path) -> Path:
    """The shipped hand; or for every fifth seed the adopted Aero Hand, where its model is at hand."""
    if seed % AERO_EVERY != SERVOS.index("aero") or not AERO_HAND.is_file():
        return ROOT / "config" / "hand.yaml"
    if not (spec := out / "aero_hand" / "hand.yaml").is_file():
        adopt(AERO_HAND, out=spec.parent)
    return spec


def judge(seed: int, out: Path) -> tuple[float, bool]:
    """By how many degrees the worst finger got worse, and whether `verify` finds no new failure."""
    kind, base, folder = SERVOS[seed % len(SERVOS)], base_spec(seed, out), out / str(seed)
    if not (folder / "unseen.csv").is_file():
        folder.mkdir(parents=True, exist_ok=True)
        record_emulated_hand(emulated_truth(folder, base, *KINDS[kind][:2], seed), base, seed)
    result = calibrate(folder / "run.csv", spec=folder / "mine.yaml")
    result.save(folder / "fit.yaml", force=True)
    before, after = (replayed_error_deg(folder / "unseen.csv", folder / name) for name in ("mine.yaml", "fit.yaml"))
    found = verify(folder / "fit.yaml").failures
    inherited = {finding.message for finding in verify(folder / "mine.yaml").failures} if found else set()
    failures = [finding for finding in found if finding.message not in inherited]
    print(f"seed {seed}, {base.parent.name}, {kind}: {len(found)} failures of verify, {len(failures)} of them new")
    for finger, fit in result.to_dict()["fingers"].items():
        loads = "".join(f"; {1e3 * fit['before'][k]:.1f} to {1e3 * v:.1f} mN·m" for k, v in fit["after"].items())
        print(f"  {finger}: {before[finger]:.2f}° to {after[finger]:.2f}°{loads}; {fit['outcome']}", flush=True)
    for failure in found:
        print(f"  {failure.message}")
    return max(after[finger] - before[finger] for finger in before), not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(20))
    parser.add_argument("--out", type=Path, help="keep the specs and logs here, and use the logs that are there")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        worsenings, passes = np.transpose([judge(seed, arguments.out or Path(scratch)) for seed in arguments.seeds])
    print(f"At worst, a finger got {worsenings.max():.2f}° worse.")
    print(f"{passes.sum():.0f} of {len(passes)} saved specs have no new failure.")
    return int(worsenings.max() > MAX_WORSENING or not passes.all())


if __name__ == "__main__":
    sys.exit(main())
