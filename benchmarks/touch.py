"""The sense of touch against the emulator's true state.

python benchmarks/touch.py [--grasps 100] [--free 600] [--wear 600] [--grips 25] [--keep FOLDER] SPEC:SERVO...

SERVO is xl330, hls or sts. The emulated hand differs from the spec as `test/grasp_scenes.py` has it, and its servos
are as soft as at their factory's gains. It is commissioned, plays the routine, and is calibrated from that log.
A grasp is one finger that ends up pressing with over 0.5 N. Each scene is a new connection, so nothing has been learnt.
"""

import argparse
import json
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
from grasp_scenes import close_slowly, differences, long_fingers, overlay, scene, wander
from hardware_support import emulated

from tendon_hand import Hand, HandDescription, HandState, RealHand, RealHandState, calibrate, commission, play
from tendon_hand.calibration.routine import routine
from tendon_hand.description.axes import axes_of
from tendon_hand.hardware.estimator import Estimator
from tendon_hand.logs.commands import write_commands

# The bus, the preset, and the error at which the servo gives its stall torque [°].
SERVOS = {
    "xl330": ("dynamixel", "xl330-m288", 25),
    "hls": ("feetech", "hls3606m", 10),
    "sts": ("feetech", "sts3215", 10),
}


class Bench(NamedTuple):
    """The driver's `spec`, and the emulator's."""

    spec: Path
    truth: Path


def wired(base: str, servo: str, folder: Path) -> Path:
    bus, preset, _ = SERVOS[servo]
    names = axes_of(HandDescription.load(base, drive="servo"))
    servos = {name: {"preset": preset, "id": id, "open_position": 300} for id, name in enumerate(names, 1)}
    hardware = {"bus": bus, "rate": 100, "baud": 1_000_000, "starts_open": True}
    entries = {"version": 2, "extends": str(Path(base).resolve()), "drive": "servo"}
    (path := folder / "hand.yaml").write_text(json.dumps(entries | {"hardware": hardware, "servos": servos}))
    return path


def calibrated(base: str, servo: str, folder: Path, *, fits: bool) -> Bench:
    bench = Bench(folder / ("calibrated.yaml" if fits else "mine.yaml"), folder / "true.yaml")
    if not bench.spec.exists():
        folder.mkdir(parents=True, exist_ok=True)
        description = HandDescription.load(start := wired(base, servo, folder))
        overlay(start, **differences(description, np.random.default_rng(0), SERVOS[servo][2]))
        mine, moves, log = (folder / name for name in ("mine.yaml", "routine.csv", "run.csv"))
        with emulated(bench.truth) as emulator:
            ways = dict.fromkeys(axes_of(description), "up")
            commission(start, port=emulator.port, closes=ways, fingers=long_fingers(description), out=mine, force=True)
            if not fits:
                return bench
            write_commands(moves, routine(HandDescription.load(mine)))
            play(moves, spec=mine, port=emulator.port, record=log, force=True)
        calibrate(log, spec=mine).save(bench.spec)
    return bench


def rms_deg(errors: list[float]) -> float:
    return round(float(np.degrees(np.sqrt(np.mean(np.square(errors))))), 1)


def grasp(spec: Path, truth: Path, seconds: float) -> tuple[list[tuple[RealHandState, HandState]], HandState]:
    """The estimates and the true states, every 20 ms, and a free twin at the last horn angles."""
    pairs = []
    with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
        fingers = long_fingers(real.description)
        close_slowly(real, fingers, seconds, lambda: pairs.append((real.state(), emulator.state())))
        free = Hand(real.description)
        free.turn({name: at for name, at in pairs[-1][0].horn_angles.items() if name in free.drives})
        free.advance(1)
    return pairs, free.state()


def grasps(bench: Bench, count: int) -> dict[str, float]:
    spec = bench.spec
    description = HandDescription.load(spec)
    angles, free_angles, known, forces, inside, delays, leasts, verdicts, missed, shapes = ([] for _ in range(10))
    for seed in range(10 * count):
        if len(forces) >= count:
            break
        random = np.random.default_rng([1, seed])
        truth, thing = scene(bench.truth, random)
        pairs, free = grasp(spec, truth, seconds := random.uniform(1, 2.5))
        estimate, true = pairs[-1]
        pressed = [finger for finger in long_fingers(description) if true.contact_forces[finger] > 0.5]
        for finger in pressed:
            errors = {name: estimate.angles[name] - true.angles[name] for name in description.knuckles[finger]}
            angles += errors.values()
            free_angles += [free.angles[name] - true.angles[name] for name in errors]
            error = estimate.contact_forces[finger] - true.contact_forces[finger]
            forces.append(abs(error) / true.contact_forces[finger])
            inside += [abs(each) < 1.96 * estimate.angle_doubts[name] for name, each in errors.items()]
            inside.append(abs(error) < 1.96 * estimate.force_doubts[finger])
            leasts.append(estimate.least_forces[finger])
            verdicts.append(estimate.diagnoses[finger] != "ok")
            missed.append(not estimate.touching[finger])
            met = next(at for at, (_, each) in enumerate(pairs) if each.contact_forces[finger] > 0.5)
            felt = next((at for at, (each, _) in enumerate(pairs) if at >= met and each.touching[finger]), np.inf)
            delays.append(0.02 * (felt - met))
        shapes += len(pressed) * [thing["shape"]]
        if not seed % 4:
            estimate, true = grasp(overlay(spec, "known.yaml", objects={"thing": thing}), truth, seconds)[0][-1]
            known += [
                estimate.angles[name] - true.angles[name] for each in pressed for name in description.knuckles[each]
            ]
    return {
        "grasps": len(forces),
        "knuckles, ° RMS": rms_deg(angles),
        "as a free finger": rms_deg(free_angles),
        "object known": rms_deg(known or [np.nan]),
        "force, median error": round(np.median(forces), 2),
        "on bars and boxes": round(np.median(np.compress(np.array(shapes) != "sphere", forces)), 2),
        "noticed, median s": round(np.median(delays), 2),
        "unfelt": sum(missed),
        "called faults": sum(verdicts),
        "least force, N": round(np.median(leasts), 2),
        "intervals that hold": round(np.mean(inside), 2),
    }


def free_motion(bench: Bench, seconds: float) -> dict[str, float]:
    random = np.random.default_rng(20)
    spec, truth = bench
    touches, spent, tick = [], [], Estimator._tick

    def timed(estimator: Estimator) -> None:
        began = time.thread_time()
        tick(estimator)
        spent.append(time.thread_time() - began)

    Estimator._tick = timed
    with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
        fingers = long_fingers(real.description)

        def note() -> None:
            felt, true = real.state().touching, emulator.state().touching
            touches.append([(felt[finger], true[finger]) for finger in fingers])

        wander(real, fingers, random, seconds, note)
    Estimator._tick = tick
    felt, true = np.transpose(touches, (2, 0, 1))
    starts = np.argwhere(felt[1:] & ~felt[:-1])
    false = sum(not true[max(at - 15, 0) : at + 2, finger].any() for at, finger in starts)
    return {"false touches": false, "in s": round(0.02 * len(felt)), "share of a core": round(np.mean(spent) / 0.02, 2)}


def grips(bench: Bench, count: int) -> dict[str, float]:
    spec, errors = bench.spec, []
    for seed in range(count):
        random = np.random.default_rng([3, seed])
        truth, _ = scene(bench.truth, random)
        with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
            wanted = {finger: random.uniform(1, 5) for finger in long_fingers(real.description)}
            real.grip(wanted)
            real.advance(4)
            for _ in range(12):  # a slow servo may still be on its way
                real.advance(1)
                if all(abs(speed) < 0.05 for speed in emulator.state().speeds.values()):
                    break
            forces = emulator.state().contact_forces
        errors += [abs(forces[finger] / force - 1) for finger, force in wanted.items() if forces[finger]]
    return {
        "grips": len(errors),
        "median error": round(np.median(errors), 2),
        "within 25%": round(np.mean(np.less(errors, 0.25)), 2),
    }


def wear(bench: Bench, seconds: float) -> dict[str, float]:
    """The index's cord lengthens by 3 mm meanwhile."""
    random = np.random.default_rng(4)
    errors = []
    spec, truth = bench
    rounds = round(seconds / 12)
    with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
        for done in range(rounds):
            emulator.clear_faults()
            emulator.add_fault("stretched", "index", 0.003 * (done + 1) / rounds)
            wander(real, ["index"], random, 10)
            real.flex(index=0.5)
            real.advance(1)
            errors.append(abs(emulator.state().closures["index"] - 0.5))
    return {"flex, worst error": round(max(errors), 3), "median": round(np.median(errors), 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("hands", nargs="+", metavar="SPEC:SERVO")
    sizes = {grasps: ("grasps", 100), free_motion: ("free", 600), grips: ("grips", 25), wear: ("wear", 600)}
    for flag, default in sizes.values():
        parser.add_argument(f"--{flag}", type=int, default=default)
    parser.add_argument("--keep", type=Path, help="keep the calibrated hands here, and use those that are there")
    parser.add_argument("--no-fit", action="store_true", help="only commission each hand, which saves minutes")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for hand in arguments.hands:
        base, _, servo = hand.rpartition(":")
        with tempfile.TemporaryDirectory() as folder:
            own = (arguments.keep or Path(folder)) / f"{Path(base).resolve().parent.name}_{servo}"
            bench = calibrated(base, servo, own, fits=not arguments.no_fit)
            for measure, (flag, _) in sizes.items():
                if size := getattr(arguments, flag):
                    figures = measure(bench, size)
                    print(hand, "; ".join(f"{name}: {value}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    main()
