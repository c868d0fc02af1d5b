"""The drivers against the emulator: from the box to a calibrated twin, force and heat, the loop's rate, lost replies.

    python benchmarks/hardware.py [twin | force | hold | noise | rate | replies] [KIND...]

The first four run in lock-step with the emulator, so they do not depend on the machine. The others need it idle.
"""

import json
import statistics
import struct
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "test"))
from hardware_support import IDS, KINDS, emulated, goals_of, hold_a_ball, watch_tensions, wired, write_spec

from tendon_hand import HandDescription, HardwareError, RealHand, calibrate, commission, play
from tendon_hand.calibration.routine import routine
from tendon_hand.logs.commands import write_commands

# How the emulated hand differs from the shipped spec, besides its shuffled ids and its reversed ring finger.
SLACK = {"thumb": 0.003, "index": 0.005, "middle": 0.0005, "ring": 0.004, "pinky": 0.002}
SPRINGS = {"thumb": 0.8, "index": 1.3, "middle": 0.9, "ring": 1.2, "pinky": 0.7}
TARGETS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.4)
PRESETS = [f"{kind}:{preset}" for kind, presets in {
    "dynamixel": ["xl330-m288", "xc330-m288", "xc330-t288", "xc430-t240bb", "xm430-w210", "xm430-w350"],
    "sts": ["sts3215", "sts3215-7.4v"], "scs": ["scs0009"],
    "hls": ["hls3606m", "hls3915", "hls3930"], "aero": ["hls3606m"], "firmata": ["sg90", "mg90s", "mg996r"],
}.items() for preset in presets]  # fmt: skip
FAST = {"dynamixel": {"baud": 1_000_000}}
BY_EYE = 15  # µs, at most, by which the user's marks are off: about 1.5°


def different_hand(folder: Path, kind: str) -> Path:
    joints = {f"{finger}_*": {"stiffness": 0.042 * scale} for finger, scale in SPRINGS.items()}
    cords = {f"tendon_flex_{finger}": {"slack": slack} for finger, slack in SLACK.items()}
    return wired(folder, kind, "true.yaml", joints=joints, cords=cords)


def worst_flex_error(emulator: Any, spec: Path) -> float:
    worst = 0.0
    with RealHand.connect(spec, port=emulator.port) as real:
        for fingers in (["thumb"], ["index", "middle", "ring", "pinky"]):  # which would touch
            for target in TARGETS:
                real.flex(dict.fromkeys(fingers, target))
                real.advance(1.3)
                worst = max(worst, *(abs(emulator.state().closures[finger] - target) for finger in fingers))
            real.reset()
    return worst


def marks_by_eye(emulator: Any) -> dict[str, dict[str, int]]:
    """What the user of hobby servos adds: the pulses at which each cord is taut, and each finger closed."""
    eye = np.random.default_rng(0)
    marks: dict[str, dict[str, int]] = {"taut": {}, "closed": {}}
    for finger, slack in SLACK.items():
        servo = emulator.to_dict()["servos"][f"pull_{finger}"]
        for mark, cord in (("taut", slack), ("closed", slack + emulator.description.statics.travel(finger, 1))):
            pulse = (-1 if servo["reversed"] else 1) * cord / 0.017 * 1856 / np.pi + eye.uniform(-BY_EYE, BY_EYE)
            marks[mark][finger] = int(np.clip(servo["open_position"] + round(pulse), 544, 2400))
    return marks


@contextmanager
def filmed(emulator: Any, path: Path) -> Iterator[None]:
    """What else they add: the knuckles' angles at 25 Hz with 0.5° of noise, on a clock of their own."""
    knuckles = [joint for joints in emulator.description.knuckles.values() for joint in joints]
    rows = []
    stop = emulator.time.repeat(lambda: rows.append([*map(emulator.state().angles.get, knuckles)]), 0.04)
    yield
    stop()
    angles = np.random.default_rng(0).normal(rows, np.radians(0.5))
    table = np.column_stack([100 + 0.04 * np.arange(len(rows)), angles])
    np.savetxt(path, table, "%.4f", ",", header=",".join(["time", *knuckles]), comments="")


def twin(kind: str, folder: Path) -> dict[str, Any]:
    bus = KINDS[kind][0]
    mine, moves, run, calibrated = (folder / name for name in ("mine.yaml", "routine.csv", "run.csv", "fit.yaml"))
    with emulated(different_hand(folder, kind)) as emulator:
        marks = marks_by_eye(emulator) if bus == "firmata" else {}
        base = write_spec(folder / "base.yaml", hardware={"rate": 50})
        found = commission(base, port=emulator.port, bus=bus, ids=IDS, out=mine, **marks)
        report = {"commission_seconds": round(emulator.time.now()), "problems": found.problems}
        report["commissioned"] = worst_flex_error(emulator, mine)
        write_commands(moves, routine(HandDescription.load(mine)))
        logs = [run, folder / "film.csv"] if bus == "firmata" else [run]  # whose own log has only the commands
        with filmed(emulator, folder / "film.csv"):
            play(moves, spec=mine, port=emulator.port, record=run)
        calibrate(logs, spec=mine).save(calibrated)
        report["calibrated"] = worst_flex_error(emulator, calibrated)
    return report


def force(name: str, folder: Path) -> dict[str, Any]:
    """A blocked index finger's true tension [N], steady and at its peak, at the default rate and limits."""
    kind, preset = name.split(":")
    spec = wired(folder, kind, servos={finger: {"preset": preset} for finger in IDS}, hardware={"rate": 200})
    report: dict[str, Any] = {}
    with emulated(spec) as emulator:
        emulator.add_fault("blocked", "index")
        seen = watch_tensions(emulator)
        try:
            with RealHand.connect(spec, port=emulator.port) as real:
                for verb, value in [("pull", 2.0), ("pull", 5.0), ("flex", 0.3), ("flex", 1.0)]:
                    real.reset()
                    seen.clear()
                    getattr(real, verb)(index=value)
                    real.advance(3)
                    index = np.array(seen)[:, 1]
                    report[f"{verb} {value:g}"] = [round(float(index[-125:].mean()), 1), round(float(index.max()), 1)]
        except HardwareError as refusal:
            report["refused"] = str(refusal)
    return report


def hold(kind: str, folder: Path, seconds: int = 600) -> dict[str, Any]:
    with hold_a_ball(folder, kind) as (emulator, real, ball), warnings.catch_warnings(record=True) as said:
        start = ball.position
        real.advance(seconds)
        return {
            "slip_mm": round(1e3 * float(np.linalg.norm(ball.position - start)), 2),
            "hottest": round(max(motor.temperature for motor in emulator.motors), 1),
            "warnings": [str(each.message) for each in said],
        }


def noise(kind: str, folder: Path, seconds: int = 20) -> dict[str, Any]:
    spec = wired(folder, kind, servos={finger: {"travel_deg": 90} for finger in IDS})
    targets = np.random.default_rng(0)
    with emulated(spec) as emulator:
        emulator.add_fault("noise", value=0.05)
        with RealHand.connect(spec, port=emulator.port) as real:
            for _ in range(4 * seconds):
                real.turn({finger: targets.uniform(-2, 4) for finger in IDS})
                real.advance(0.25)
            channels = real.servo_loop.channels
        outside = goals = 0
        for finger in IDS:
            low, high = sorted(channels[f"pull_{finger}"].position_at(angle) for angle in (0, np.pi / 2))
            goals += len(goals_of(emulator, finger))
            outside += sum(not low <= goal <= high for goal in goals_of(emulator, finger))
    return {"goals": goals, "outside_the_travel": outside}


@contextmanager
def emulator_process(spec: Path) -> Iterator[str]:
    link = spec.with_name("bus")
    command = [Path(sys.executable).with_name("tendon-hand"), "emulate", "--spec", spec, "--link", link]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline()
        try:
            yield str(link)
        finally:
            process.terminate()


@contextmanager
def bare_loop(kind: str, port: str) -> Iterator[Any]:
    """As the maker's examples do it: a sync write and a sync read, of what the driver has in each cycle."""
    positions = {id: KINDS[kind][3 if finger == "ring" else 2] for finger, id in IDS.items()}
    if kind == "dynamixel":
        import dynamixel_sdk as sdk

        handler = sdk.PortHandler(port)
        packets = sdk.PacketHandler(2.0)
        handler.setBaudRate(1_000_000)
        writers = {
            sdk.GroupSyncWrite(handler, packets, 116, 4): lambda position: struct.pack("<i", position),
        }
        reader = sdk.GroupSyncRead(handler, packets, 124, 12)
        fields = [(124, 2), (126, 2), (132, 4)]
    else:
        import scservo_sdk as sdk

        handler = sdk.PortHandler(port)
        handler.openPort()
        writers = {sdk.GroupSyncWrite(sdk.sms_sts(handler), 42, 8): lambda position: struct.pack("<H4xH", position, 50)}
        reader = sdk.GroupSyncRead(sdk.sms_sts(handler), 56, 15)
        fields = [(56, 2), (60, 2), (63, 1), (69, 2)]
    for id in positions:
        reader.addParam(id)

    def exchange() -> bool:
        for writer, encode in writers.items():
            writer.clearParam()
            for id, position in positions.items():
                writer.addParam(id, list(encode(position)))
            writer.txPacket()
        if (reader.fastSyncRead() if kind == "dynamixel" else reader.txRxPacket()) or not reader.last_result:
            return False
        return bool([reader.getData(id, *field) for id in positions for field in fields])

    yield exchange
    handler.closePort()


@contextmanager
def by_hand(loop: Any) -> Iterator[Any]:
    """The driver's tick, with its thread ended meanwhile."""
    loop._end_ticks()
    try:
        yield loop._tick
        assert not loop.fault, loop.fault
    finally:
        loop._end_ticks = loop.clock.repeat(loop._tick, 0.005)


def rate(kind: str, folder: Path, rounds: int = 60, seconds: float = 0.1) -> dict[str, Any]:
    """The two take short turns on the same servos, with torque on. The driver's loop is given no rest."""
    spec = wired(folder, kind, hardware={"rate": 2000} | FAST.get(kind, {}))
    ours, bare = [], []
    with emulator_process(spec) as port:
        with (
            RealHand.connect(spec, port=port) as real,
            by_hand(real.servo_loop) as tick,
            bare_loop(kind, port) if kind in ("dynamixel", "sts") else nullcontext() as exchange,
        ):
            for _ in range(rounds):
                ours.append(per_second(tick, seconds))
                if exchange:
                    bare.append(per_second(exchange, seconds))
        with RealHand.connect(spec, port=port, overrides={"hardware.rate": 200}) as real:
            ticks = real.servo_loop.ticks
            start = time.monotonic()
            for step in range(300):
                real.flex(dict.fromkeys(["index", "middle", "ring", "pinky"], step / 400))
                real.state()
                real.advance(0.01)
            in_use = (real.servo_loop.ticks - ticks) / (time.monotonic() - start)
    report = {"driver_hz": statistics.median(ours), "at_200_hz_with_the_twin": in_use}
    if bare:
        report |= {"bare_hz": statistics.median(bare), "ratio": statistics.median(np.divide(bare, ours))}
    return report


def per_second(call: Any, seconds: float) -> float:
    end = time.monotonic() + seconds
    count = 0
    while time.monotonic() < end:
        call()
        count += 1
    return count / seconds


def replies(kind: str, folder: Path, count: int = 10_000) -> dict[str, Any]:
    with emulator_process(wired(folder, kind, hardware=FAST.get(kind))) as port, bare_loop(kind, port) as exchange:
        return {"sync_reads": count, "lost": sum(not exchange() for _ in range(count))}


MEASUREMENTS = {
    "twin": (twin, list(KINDS)),
    "force": (force, PRESETS),
    "hold": (hold, list(KINDS)),
    "noise": (noise, ["dynamixel", "sts", "aero", "firmata"]),
    "rate": (rate, ["dynamixel", "sts", "aero", "firmata"]),
    "replies": (replies, ["dynamixel", "sts"]),
}

if __name__ == "__main__":
    for name in sys.argv[1:2] or MEASUREMENTS:
        measure, kinds = MEASUREMENTS[name]
        for each in sys.argv[2:] or kinds:
            with tempfile.TemporaryDirectory() as scratch:
                print(name, each, json.dumps(measure(each, Path(scratch))), flush=True)
