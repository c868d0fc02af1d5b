"""Calibration, mirror mode and log reading at full size. All truth is synthetic.

python benchmarks/calibrate.py [five] [servo] [rod] [takumi] [motor] [mirror] [--minutes N] [--seed N]
"""

import argparse
import math
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from calibration_support import Hardware, error_deg, hand_with, perturbed, wandering, write_log

from support import OUTSIDE_HANDS
from tendon_hand import Hand, HandDescription, adopt, calibrate
from tendon_hand.calibration.routine import SECONDS, routine
from tendon_hand.logs.log import Command
from tendon_hand.spec.overlay import write_overlay

FINGERS = ("thumb", "index", "middle", "ring", "pinky")
UNSEEN = 12.0  # s
SLOW_SERVO = {"servos.pull_index.seconds_per_60_deg": 0.18, "servos.pull_index.spin_up_time": 0.05}


def waves() -> list[Command]:
    """Raised cosines of 3 s on the index finger, by tension and by length."""
    peaks = (("pull", 6.0), ("reel", 0.03), ("pull", 3.5), ("reel", 0.018))
    return [
        Command(3 * lap + row / 50, verb, "index", peak * math.sin(math.pi * row / 150) ** 2)
        for lap, (verb, peak) in enumerate(peaks)
        for row in range(150)
    ]


def fit(folder: Path, entries: dict[str, Any], fingers: tuple[str, ...], tensions: bool = False) -> None:
    base = {"drive": entries.get("drive", "force")}
    truth = hand_with(entries)
    spec = folder / "base.yaml"
    # The twin's drives are as strong as the truth's. A rod's are clamped to its rated tension.
    limits = {drive: {"max_tension": feed.max_tension} for drive, feed in truth.description.plan.drives.items()}
    write_overlay(spec, None, base | {"drives": limits}, "The twin before the fit.")
    twin = Hand.load(spec)
    commands = [command for command in routine(twin.description) if command.target in fingers]
    log = write_log(folder / "log.csv", truth, commands, SECONDS, fingers, tensions)
    wall = time.perf_counter()
    cpu = time.process_time()
    result = calibrate([log], spec=spec)
    print(f"  {time.perf_counter() - wall:.0f} s of wall time, {time.process_time() - cpu:.0f} s of CPU")
    verbs = ["turn"] if base["drive"] == "servo" else ["pull", "reel"]
    motions = {"jumps": wandering(fingers, 5, UNSEEN, verbs)} | ({"waves": waves()} if "fingers" in entries else {})
    for name, unseen in motions.items():
        for when, hand in (("before", twin), ("after", Hand.load(spec, overrides=result.values))):
            errors = error_deg(hand, truth, unseen, UNSEEN, fingers).values()
            print(f"  unseen {name}, {when}: {min(errors):.2f} to {max(errors):.2f} degrees RMS")
    if "fingers" in entries:  # a rod has no true values of ours
        return
    rows = []
    was = {path: row["was"] for each in result.to_dict()["fingers"].values() for path, row in each["values"].items()}
    for path, interval in result.intervals.items():
        section, name, key = path.split(".")
        rows.append((key, entries.get(section, {}).get(name, {}).get(key, was[path]), result.values[path], *interval))
    springs = [abs(value / true - 1) for key, true, value, *_ in rows if key == "stiffness"]
    slacks = [1e3 * abs(value - true) for key, true, value, *_ in rows if key == "slack"]
    print(f"  {len(springs)} springs within {max(springs, default=math.nan):.1%}")
    print(f"  {len(slacks)} slacks within {max(slacks, default=math.nan):.2f} mm")
    print(f"  {sum(low <= true <= high for _, true, _, low, high in rows)} of {len(rows)} intervals hold the truth")
    widths = [(high - low) / value for key, _, value, low, high in rows if key == "stiffness"]
    print(f"  a spring's interval is {np.median(widths or [math.nan]):.1%} wide, at the median")
    undetermined = [path for path in result.undetermined if any(finger in path for finger in fingers)]
    print("  undetermined:", ", ".join(undetermined) or "none")


def recover(folder: Path, spec: Path | None, drive: str | None, finger: str, truth: dict[str, float]) -> None:
    """A few values of one finger differ from the spec's."""
    commands = [each for each in routine(HandDescription.load(spec, drive=drive)) if each.target == finger]
    hand = Hand.load(spec, drive=drive, overrides=truth)
    result = calibrate(write_log(folder / "log.csv", hand, commands, SECONDS, [finger]), spec=spec, drive=drive)
    for path, value in truth.items():
        print(f"  {path}: {value} came back as {result.values.get(path)}, interval {result.intervals.get(path)}")


def takumi(folder: Path) -> None:
    if not (model := OUTSIDE_HANDS / "takumi_hand" / "hand.xml").is_file():
        return print(f"  needs {model}")
    adopt(model, out=folder / "takumi")
    description = HandDescription.load(spec := folder / "takumi" / "hand.yaml")
    finger = description.fingers[1]
    cord = description.drive_params[description.closers[finger][0]].cord
    recover(folder, spec, None, finger, {f"cords.{cord}.slack": 0.003})


def mirror(minutes: float) -> None:
    """The node mirrors a second twin, which runs here in real time and publishes as a driver would."""
    os.environ |= {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": "89"}
    from ros_support import Peer, nanoseconds
    from sensor_msgs.msg import JointState

    commands = [
        Command(each.time + 12 * lap, each.verb, each.target, each.value)
        for lap in range(math.ceil(5 * minutes))
        for each in wandering(FINGERS, lap, 12, ["turn"])
        if each.time < 12 * (minutes * 5 - lap)
    ]
    with Peer() as peer:
        peer.twin(mirror="true")
        hardware = Hardware(commands)
        truth = []
        knuckles = [joint for joints in hardware.hand.knuckles.values() for joint in joints]

        def run(seconds: float, until: str = "") -> float:
            began = time.monotonic()
            start = hardware.hand.time
            while (elapsed := time.monotonic() - began) < seconds:
                if (owed := start + elapsed - hardware.hand.time) >= 0.01:
                    hardware.advance(owed)
                    (positions, efforts) = hardware.reading()
                    angles = hardware.hand.state().angles
                    columns = {"position": list(positions.values()), "effort": list(efforts.values())}
                    peer.send("hardware/joint_states", JointState(name=list(positions), **columns))
                    truth.append([time.time() - (time.monotonic() - began - elapsed), *map(angles.get, knuckles)])
                    if until and until in peer.diagnostic("mirror")["message"]:
                        return elapsed
                peer._executor.spin_once(timeout_sec=0.002)
            return math.inf

        peer.send("hardware/joint_states", JointState(name=["index"], position=[0.0]))
        peer.diagnostic("mirror")
        for heard in (peer.states, peer._reports):
            heard.clear()
        run(60 * minutes)
        said = [status for report in peer._reports for status in report.status if status.name.endswith("mirror")]
        alarms = [status.message for status in said if ord(status.level) == 2]
        times, *real = np.transpose(truth)
        stamps = [nanoseconds(state.header.stamp) / 1e9 for state in peer.states]
        at = [peer.states[0].name.index(joint) for joint in knuckles]
        errors = np.array([state.position for state in peer.states])[:, at].T - [
            np.interp(stamps, times, r) for r in real
        ]
        print(f"  {minutes:g} minutes: {np.degrees(np.sqrt(np.mean(errors**2))):.2f} degrees RMS, lag included")
        print(f"  {len(alarms)} false alarms", *dict.fromkeys(alarms))
        hardware.hand.turn(thumb=0, index=1.2, middle=0, ring=1.2, pinky=0)
        run(1.5)
        for fault, finger, verdict in ((hardware.block, "ring", "blocked"), (hardware.cut, "index", "cord broken")):
            fault(finger)
            print(f"  {verdict} after {run(3, f'{finger}: {verdict}'):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["five", "servo", "rod", "takumi", "motor", "mirror"])
    parser.add_argument("--minutes", type=float, default=5.0, help="of free motion, in mirror mode")
    parser.add_argument("--seed", type=int, default=1, help="of the true values")
    arguments = parser.parse_args()
    rod = {"fingers": {"index": {"fidelity": "rod"}}}
    with tempfile.TemporaryDirectory() as name:
        parts = {
            "five": lambda: fit(Path(name), perturbed(FINGERS, arguments.seed), FINGERS),
            "servo": lambda: fit(Path(name), perturbed(FINGERS, arguments.seed, servo=True), FINGERS, tensions=True),
            "rod": lambda: fit(Path(name), perturbed(["index"], 1) | rod, ("index",)),
            "takumi": lambda: takumi(Path(name)),
            "motor": lambda: recover(Path(name), None, "servo", "index", SLOW_SERVO),
            "mirror": lambda: mirror(arguments.minutes),
        }
        for part in arguments.parts:
            print(part, flush=True)
            parts[part]()


if __name__ == "__main__":
    main()
