"""New hands' figures. Run `python benchmarks/new_hand.py table|push|grasp|optimize [SPEC]`."""

import argparse
import math
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from mujoco.batch import Batch

from tendon_hand import Hand, HandDescription, grasp, optimize, reexport, verify
from tendon_hand.analysis import dexterity
from tendon_hand.analysis.grasp_objects import EVERYDAY
from tendon_hand.analysis.grasp_trials import GraspBench
from tendon_hand.cad.project import init

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "test"))
from pushing import felt_stiffness, greatest_push, touching_nothing  # noqa: E402

DEXTEROUS = str(ROOT / "config/dexterous.yaml")
NAMED = ("thumb_opp", "thumb_mp", "thumb_ip", "index_mcp", "index_pip", "middle_mcp")


def table(options: argparse.Namespace, folder: Path) -> None:
    """The example's table: `verify`, and `move` to 50 seeded poses, each in one jump from the last."""
    source = ROOT / "examples/three_fingers.yaml"
    reexport(spec := init(folder / "hand", str(source)))
    print(f"{len(source.read_text().splitlines())} lines; verify finds {verify(spec).findings or 'nothing'}")
    hand = touching_nothing(Hand.load(spec))
    lows, highs = np.transpose([hand.description.limits[name] for name in NAMED])
    errors = []
    for angles in np.random.default_rng(0).uniform(lows, highs, (50, len(NAMED))):
        solution = hand.statics.solve(pose := dict(zip(NAMED, angles.tolist(), strict=True)))
        hand.move(pose)
        hand.advance(2)
        found = hand.state().angles
        knuckles = (name for each in hand.knuckles.values() for name in each)
        errors.append(max(abs(found[name] - (solution.angles | pose)[name]) for name in knuckles))
    print(
        f"worst knuckle of each pose: median {np.degrees(np.median(errors)):.2f}°, worst {np.degrees(max(errors)):.2f}°"
    )


def push(options: argparse.Namespace, folder: Path) -> None:
    """The report's force and stiffness of each half-closed finger, against pushing on the simulated one."""
    for spec in options.specs or [DEXTEROUS]:
        hand = touching_nothing(Hand.load(spec, drive=options.drive))
        for finger in options.fingers or hand.fingers:
            pose = dexterity.half_closed(hand.description, finger)
            forces = list(dexterity.tip_forces(hand.description, finger, pose))
            for name, way, force in (
                ("pad", pose.axes[0], forces[0]),
                ("back", -pose.axes[0], forces[12]),
                ("side", pose.axes[2], forces[-2]),
            ):
                if 0 < force < math.inf:
                    print(f"{finger} {name}: {force:.2f} N, simulated {greatest_push(hand, finger, pose, way):.2f} N")
            gives = np.linalg.inv(dexterity.tip_stiffness(hand.description, finger, pose))
            for axis, name in enumerate(("pad", "link", "side")):
                if gives[axis, axis] > 1e-6:
                    felt = felt_stiffness(hand, finger, pose, pose.axes[axis])
                    print(f"{finger} {name}: {1 / gives[axis, axis]:.0f} N/m, simulated {felt:.0f} N/m")


def grasps(options: argparse.Namespace, folder: Path) -> None:
    """20 trials of each object on one thread, and the share of the time that the engine's own stepping takes.

    With --halve, the same trials of the same hold are made again with half the time step.
    """
    engine = [0.0]
    step = Batch.step

    def timed(*arguments: Any, **keywords: Any) -> None:
        began = time.process_time()
        try:
            step(*arguments, **keywords)
        finally:
            engine[0] += time.process_time() - began

    Batch.step = timed
    for spec in options.specs or [None]:
        began, engine[0] = time.process_time(), 0.0
        description = HandDescription.load(spec)
        found = {}
        for name, thing in EVERYDAY.items():
            bench = GraspBench(description, thing, 20, 0, 1)
            found[name] = bench.measure(bench.best_hold(), pull=True)
        taken = time.process_time() - began
        print(f"{spec or 'shipped'}: {taken:.1f} s of CPU, {taken / engine[0]:.2f} times the engine's", flush=True)
        finer = HandDescription.load(spec, overrides={"timestep": Hand(description).model.opt.timestep / 2})
        for name, each in found.items():
            line = f"  {name:5}{each.held:3} of 20, {each.interval[0]:.2f} to {each.interval[1]:.2f}, {each.hold.kind}"
            line += f", {each.pull_out_force or math.nan:.1f} N, {each.diverged} diverged"
            if options.halve:
                again = GraspBench(finer, EVERYDAY[name], 20, 0, 1).measure(each.hold, pull=False)
                is_inside = each.interval[0] <= again.success <= each.interval[1]
                line += f"; half the step: {again.held}, {'inside' if is_inside else 'OUTSIDE'}"
            print(line, flush=True)


def search(options: argparse.Namespace, folder: Path) -> None:
    """Search the shipped hand's springs and thumb on two objects, and judge it on other objects and another seed."""
    seen = ["can", "key"]
    vary = {"joints.<knuckle>.stiffness": (0.012, 0.05), "fingers.thumb.rotation_deg[2]": (-30, 10)}
    best = optimize(
        vary, out=folder / "best.yaml", maximize=["grasp_success"], objects=seen, trials=8, designs=options.designs,
        workers=1,
    )  # fmt: skip
    print(best.values, f"seen: {best.before['grasp_success']:.2f} to {best.after['grasp_success']:.2f}", flush=True)
    for spec in (None, best.spec):
        result = grasp(spec, objects=[name for name in EVERYDAY if name not in seen], seed=1)
        print(
            f"unseen: {result.success:.2f}", {name: each["held"] for name, each in result.objects.items()}, flush=True
        )


if __name__ == "__main__":
    parts = {"table": table, "push": push, "grasp": grasps, "optimize": search}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("specs", nargs="*")
    parser.add_argument("--fingers", nargs="*")
    parser.add_argument("--drive")
    parser.add_argument("--halve", action="store_true")
    parser.add_argument("--designs", type=int, default=8)
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts[chosen.part](chosen, Path(scratch))
