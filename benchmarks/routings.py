"""How near `move` and `reach` come on any hand, and what they cost.

    python benchmarks/routings.py accuracy SPEC...
    python benchmarks/routings.py speed SPEC

`speed` compares with mink, if that is installed.
"""

import argparse
import json
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from tendon_hand import Hand
from tendon_hand.analysis.closing_path import without_contacts
from tendon_hand.analysis.settling import settle

POSES = 50


def held_poses(hand: Hand, count: int = POSES) -> list[dict[str, float]]:
    """Seeded poses across the middle 80% of each range, each moved to the nearest that the hand can hold."""
    random = np.random.default_rng(0)
    joints = [joint for joint in hand.description.plan.joints if joint.name in hand.description.movable]
    poses: list[dict[str, float]] = []
    for _ in range(20 * count):
        wanted = {joint.name: np.interp(random.uniform(0.1, 0.9), (0, 1), joint.sweep) for joint in joints}
        nearest = hand.description.statics.solve(wanted).angles
        pose = {name: nearest[name] for name in wanted}
        if hand.description.statics.solve(pose).reachable:
            poses.append(pose)
        if len(poses) == count:
            break
    return poses


def accuracy(spec: str) -> dict[str, Any]:
    """From each pose to the next in one command: the worst joint after `move`, and the worst tip after `reach`."""
    hand = Hand.load(spec)
    knuckles = [joint for each in hand.knuckles.values() for joint in each]
    poses = held_poses(hand)
    angles, tips, worst = [], [], []
    with without_contacts(hand):
        for pose in poses:
            hand.move(pose)
            settle(hand, list(pose))
            misses = {joint: abs(hand.state().angles[joint] - angle) for joint, angle in pose.items()}
            worst.append(max(misses, key=misses.get))
            angles.append(np.degrees(misses[worst[-1]]))
        hand.reset()
        for pose in poses:
            points = hand.description.fingertips({joint: pose[joint] for joint in knuckles if joint in pose})
            hand.reach(points)
            settle(hand, list(pose))
            tips.append(1e3 * max(np.linalg.norm(hand.state().fingertips[name] - at) for name, at in points.items()))
    return {
        "poses": len(poses),
        "move_deg": {"median": np.median(angles).round(2), "worst": np.max(angles).round(2)},
        "worst_joint": worst[int(np.argmax(angles))],
        "reach_mm": {"median": np.median(tips).round(2), "worst": np.max(tips).round(2)},
    }


def microseconds(work: Callable[[Any], object], items: list[Any]) -> float:
    """The least of five passes, for each item."""
    passes = []
    for _ in range(5):
        start = time.process_time()
        for item in items:
            work(item)
        passes.append(time.process_time() - start)
    return round(1e6 * min(passes) / len(items), 1)


def speed(spec: str) -> dict[str, float]:
    """Along a path of 200 poses, as at 100 Hz."""
    hand = Hand.load(spec)
    first, last = held_poses(hand, 2)
    path = [
        {joint: first[joint] + share * (last[joint] - first[joint]) for joint in first}
        for share in np.linspace(0, 1, 100).tolist()
    ]
    path += path[::-1]
    knuckles = [joint for each in hand.knuckles.values() for joint in each]
    points = [hand.description.fingertips({joint: pose[joint] for joint in knuckles}) for pose in path]
    hand.advance(0.5)
    figures = {"step_us": microseconds(hand.step, [100] * 5) / 100, "move_us": microseconds(hand.move, path)}
    hand.reset()
    figures["reach_us"] = microseconds(hand.reach, points)
    try:
        import mink
    except ImportError:
        return figures
    configuration = mink.Configuration(hand.model)
    tasks = {
        name: mink.FrameTask(hand.model.site(site).name, "site", 1.0, 0.0, lm_damping=1.0)
        for name, site in hand.indices.tips.items()
    }
    limits = [mink.ConfigurationLimit(hand.model)]

    def solve(targets: dict[str, np.ndarray]) -> None:
        for name, task in tasks.items():
            task.set_target(mink.SE3.from_translation(targets[name]))
        velocity = mink.solve_ik(configuration, tasks.values(), 0.01, "daqp", damping=1e-6, limits=limits)
        configuration.integrate_inplace(velocity, 0.01)

    return figures | {"mink_us": microseconds(solve, points)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "speed"])
    parser.add_argument("specs", nargs="+")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for each in arguments.specs:
        print(each, json.dumps(globals()[arguments.what](each)), flush=True)
