"""The ORCA Hand and the Aero Hand on the emulator: from the maker's model to `move`, and beside `orca-core`.

    python benchmarks/open_hands.py move orca MODEL.xml CONFIG.yaml
    python benchmarks/open_hands.py move aero MODEL.xml [RADIUS_SPREAD]
    python benchmarks/open_hands.py orca-core MODEL.xml CONFIG.yaml PYTHON [CORD_STIFFNESS]
    python benchmarks/open_hands.py rate MODEL.xml CONFIG.yaml PYTHON

CONFIG.yaml is orca-core's for the right hand of version 1, and PYTHON an interpreter that has orca-core. `move` runs in
lock-step with the emulator. The others need the machine idle.
"""

import json
import re
import statistics
import struct
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from ruamel.yaml import YAML

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from hardware import by_hand, emulator_process, per_second
from hardware_support import emulated

from tendon_hand import Emulator, Hand, HandDescription, RealHand, adopt, commission
from tendon_hand.description.kinematics import Configuration

POSES = 50
ORCA_CORE = """
import json, sys, time
from orca_core import OrcaHand
hand = OrcaHand(sys.argv[1])
assert hand.connect(interactive=False)[0]
for line in sys.stdin:
    verb, value = json.loads(line)
    if verb == "calibrate":
        hand.calibrate()
        hand.init_joints(move_to_neutral=False)
    elif verb == "pose":
        hand.set_joint_positions(value)
    elif verb == "rate":
        end, count, pose = time.monotonic() + value, 0, hand.config.neutral_position
        while time.monotonic() < end:
            hand.set_joint_positions(pose)
            hand.get_joint_position()
            count += 1
        value = count / value
    print("done", json.dumps(value), flush=True)
hand.disconnect()
"""


def extend(base: Path, name: str, **entries: Any) -> Path:
    (path := base.parent / name).write_text(json.dumps({"version": 2, "extends": base.name, **entries}))
    return path


def different_orca(base: Path, config: Path, random: np.random.Generator) -> Path:
    """With its own zeros, radii and slack. Its ids and directions are the config's."""
    emulator = Emulator(base, bus="dynamixel", orca=config)
    servos = emulator.to_dict()["servos"]
    cords = {}
    for entry in servos.values():
        entry["open_position"] = int(random.integers(4096))
    for horn in emulator.description.plan.horns:
        servos[horn.servo.name]["radius"] = horn.radius * random.uniform(0.85, 1.15)
        params = emulator.description.drive_params[horn.servo.name]
        slack = params.pretension / params.stiffness + random.uniform(-1e-4, 2e-4)
        cords |= {cord: {"slack": max(slack, 0.0)} for cord in (horn.cord, horn.extensor)}
    for joint in emulator.description.motors:
        servos[joint]["ratio"] = random.uniform(0.85, 1.15)
    return extend(base, "true.yaml", servos=servos, cords=cords, hardware={"bus": "dynamixel", "baud": 3_000_000})


def different_aero(base: Path, spread: float, random: np.random.Generator) -> Path:
    """Its board makes every channel count up, so only zeros, radii and slack can differ."""
    description = HandDescription.load(base)
    servos = {
        drive: {"open_position": int(random.integers(1500)), "radius": 0.009 * random.uniform(1 - spread, 1 + spread)}
        for drive in description.drives
    }
    cords = {params.cord: {"slack": random.uniform(0.0005, 0.002)} for params in description.drive_params.values()}
    return extend(base, "true.yaml", servos=servos, cords=cords, hardware={"bus": "aero"})


def free_poses(description: HandDescription, random: np.random.Generator, count: int) -> Iterator[dict[str, float]]:
    """That the hand can hold, in the middle 80% of each joint's range, with nothing touching on the way there."""
    configuration = Configuration(description.shared_model, description.indices)
    names = description.joints
    last = configuration.indices.homes
    while count:
        asked = {
            j: float(np.interp(random.random(), [-0.125, 1.125], description.limits[j])) for j in description.movable
        }
        moved = random.permutation(list(description.fingers))[:2]
        kept = {j: last[names.index(j)] for f in description.fingers if f not in moved for j in description.knuckles[f]}
        with warnings.catch_warnings(action="ignore"):
            held = description.statics.solve(asked | kept).angles
        pose = np.array([held.get(name, home) for name, home in zip(names, last, strict=True)])
        for share in np.linspace(1, 0.1, 10):
            configuration.update(last + share * (pose - last))
            mujoco.mj_collision(configuration.model, configuration.data)
            if configuration.data.ncon:
                break
        else:
            last, count = pose, count - 1
            yield {joint: held[joint] for joint in description.movable}


def summary(errors: list[dict[str, float]]) -> dict[str, Any]:
    worst = {joint: max(abs(each[joint]) for each in errors) for joint in errors[0]}
    return {
        "median_deg": round(float(np.degrees(np.median([abs(e) for each in errors for e in each.values()]))), 2),
        "poses_within_3_deg": sum(bool(max(map(abs, each.values())) < np.radians(3)) for each in errors),
        "worst_deg": {j: round(float(np.degrees(worst[j])), 1) for j in sorted(worst, key=worst.__getitem__)[:-5:-1]},
    }


def move(folder: Path, hand: str, model: str, more: str = "0") -> dict[str, Any]:
    random = np.random.default_rng(0)
    start = time.process_time()
    adopt(model, out=folder)
    report: dict[str, Any] = {"adopt_seconds": round(time.process_time() - start)}
    base = extend(folder / "hand.yaml", "base.yaml", hardware={"rate": 50})
    orca = Path(more) if hand == "orca" else None
    truth = different_orca(base, orca, random) if orca else different_aero(base, float(more), random)
    with emulated(truth) as emulator, warnings.catch_warnings(action="ignore"):
        bus = "dynamixel" if orca else "aero"
        found = commission(base, bus=bus, port=emulator.port, orca=orca, out=folder / "mine.yaml")
        report |= {"commission_seconds": round(emulator.time.now()), "problems": found.problems, "notes": found.notes}
        print(json.dumps(report), flush=True)
        if tight := re.findall(r"Tighten (\w+)_flexor or \w+ by ([\d.]+) mm", " ".join(found.problems)):
            for drive, millimetres in tight:  # as its owner would
                emulator.add_fault("stretched", drive, -float(millimetres) / 1000)
            found = commission(base, bus=bus, port=emulator.port, orca=orca, out=found.out)
            print(json.dumps({"after_tightening": found.problems}), flush=True)
        errors, twin_errors = [], []
        with RealHand.connect(found.out) as real:
            twin = None if orca else Hand(real.description)
            for pose in free_poses(HandDescription.load(base), random, POSES):
                real.move(pose)
                sent = emulator.time.now()
                real.advance(0.5)
                while max(map(abs, emulator.state().speeds.values())) > 0.02 and emulator.time.now() < sent + 10:
                    real.advance(0.3)
                angles = emulator.state().angles
                errors.append({joint: angles[joint] - angle for joint, angle in pose.items()})
                if twin:
                    twin.move(pose)
                    twin.advance(2.0)
                    twin_errors.append({joint: twin.state().angles[joint] - angle for joint, angle in pose.items()})
    if not twin_errors:
        return summary(errors)
    # A finger with one cord has only its closure under control.
    fingers = {name: joints for name, joints in real.description.knuckles.items() if name != "thumb"}
    thumb = [joint for joint in errors[0] if "thumb" in joint]
    means = [{name: np.mean([each[joint] for joint in joints]) for name, joints in fingers.items()} for each in errors]
    return {
        "every_joint": summary(errors),
        "the_twin_s_own": summary(twin_errors),
        "thumb": summary([{joint: each[joint] for joint in thumb} for each in errors]),
        "abduction": summary([{joint: each[joint] for joint in real.description.motors} for each in errors]),
        "mean_of_a_finger_s_knuckles": summary(means),
    }


@contextmanager
def orca_core(python: str, config: Path, port: str, folder: Path) -> Iterator[Any]:
    """A function that gives it a command, and returns when it has done."""
    entries = YAML(typ="safe").load(config) | {"port": port, "motor_type": "dynamixel", "baudrate": 3_000_000}
    (folder / "orca").mkdir(exist_ok=True)
    YAML(typ="safe").dump(entries, folder / "orca/config.yaml")
    command = [python, "-c", ORCA_CORE, folder / "orca/config.yaml"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env={}) as process:

        def ask(verb: str, value: Any = None) -> Any:
            assert process.stdin and process.stdout
            print(json.dumps([verb, value]), file=process.stdin, flush=True)
            return json.loads(next(line for line in process.stdout if line.startswith("done "))[5:])

        yield ask


def with_orca_core(folder: Path, model: str, config: str, python: str, stiffness: str = "20000") -> dict[str, Any]:
    """It maps its own ranges onto the stops, so a pose is given to it as the same share of each range.

    The cords have no slack, as after its tensioning.
    """
    random = np.random.default_rng(0)
    adopt(model, out=folder)
    base = folder / "hand.yaml"
    description = HandDescription.load(base)
    roms = YAML(typ="safe").load(Path(config))["joint_roms"]
    errors = []
    truth = different_orca(base, Path(config), random)
    with Emulator(truth, overrides={"cords.*.axial_stiffness": float(stiffness), "cords.*.slack": 0}) as emulator:
        with orca_core(python, Path(config), emulator.port, folder) as ask:
            start = time.monotonic()
            ask("calibrate")
            report = {"calibration_seconds": round(time.monotonic() - start)}
            ask("pose", {j: np.interp(0, description.limits[f"right_{j}"], rom) for j, rom in roms.items()})
            time.sleep(3)
            for pose in free_poses(description, random, 10):
                ranges = {
                    j: (description.limits[f"right_{j}"], rom[:: -1 if j == "wrist" else 1]) for j, rom in roms.items()
                }
                ask("pose", {j: np.interp(pose[f"right_{j}"], *both) for j, both in ranges.items()})
                time.sleep(2)
                angles = emulator.state().angles
                errors.append({joint: angles[joint] - angle for joint, angle in pose.items()})
        print(json.dumps(report | summary(errors)), flush=True)
        files = [Path(config), folder / "orca/calibration.yaml"]
        found = commission(base, bus="dynamixel", port=emulator.port, orca=files, out=folder / "mine.yaml")
    return report | summary(errors) | {"problems_with_its_calibration": found.problems}


@contextmanager
def bare_loop(port: str, ids: list[int], positions: list[int]) -> Iterator[Any]:
    """On the SDK's group classes: a sync write of goals, and a fast sync read of what the driver reads each cycle."""
    import dynamixel_sdk as sdk

    handler, packets = sdk.PortHandler(port), sdk.PacketHandler(2.0)
    handler.setBaudRate(3_000_000)
    writer, reader = sdk.GroupSyncWrite(handler, packets, 116, 4), sdk.GroupSyncRead(handler, packets, 124, 12)
    for id in ids:
        reader.addParam(id)

    def exchange() -> None:
        writer.clearParam()
        for id, position in zip(ids, positions, strict=True):
            writer.addParam(id, list(struct.pack("<i", position)))
        writer.txPacket()
        if not reader.fastSyncRead():
            for id in ids:
                reader.getData(id, 124, 2), reader.getData(id, 126, 2), reader.getData(id, 132, 4)

    yield exchange
    handler.closePort()


def rate(folder: Path, model: str, config: str, python: str, rounds: int = 30, seconds: float = 0.1) -> dict[str, Any]:
    """The three take short turns on the same 17 servos. The emulator takes the wire's time."""
    adopt(model, out=folder)
    truth = different_orca(folder / "hand.yaml", Path(config), np.random.default_rng(0))
    rates: dict[str, list[float]] = {"driver": [], "bare": [], "orca-core": []}
    with emulator_process(truth) as port, RealHand.connect(truth, port=port, overrides={"hardware.rate": 2000}) as real:
        real.flex(dict.fromkeys(real.description.fingers, 0.0))
        channels = real.servo_loop.channels.values()
        at = {each.wiring.id: each.wiring.open_position + each.wiring.direction * each.aim * 652 for each in channels}
        limits = {id: [float(count % 4096 + 400 + side) / 652 for side in (-400, 400)] for id, count in at.items()}
        (folder / "orca").mkdir()
        calibration = {"motor_limits": limits, "joint_to_motor_ratios": dict.fromkeys(at, 0.0001), "calibrated": True}
        YAML(typ="safe").dump(calibration, folder / "orca/calibration.yaml")
        with (
            by_hand(real.servo_loop) as tick,
            bare_loop(port, list(at), [round(each) % 4096 for each in at.values()]) as exchange,
            orca_core(python, Path(config), port, folder) as ask,
        ):
            ask("ready")
            for _ in range(rounds):
                rates["driver"].append(per_second(tick, seconds))
                rates["bare"].append(per_second(exchange, seconds))
                rates["orca-core"].append(ask("rate", seconds))
    report = {f"{name}_hz": statistics.median(each) for name, each in rates.items()}
    return report | {"cycle_over_bare": round(statistics.median(np.divide(rates["bare"], rates["driver"])), 2)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure: Any = {"move": move, "orca-core": with_orca_core, "rate": rate}[sys.argv[1]]
        print(json.dumps(measure(Path(scratch, "hand"), *sys.argv[2:])))
