"""An emulated hand and its driver in one process, on a clock that runs only while somebody sleeps."""

import json
from contextlib import contextmanager

import pytest

from support import FINGERS, ROOT
from tendon_hand import Emulator, RealHand
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.hardware import clock

SDKS = {"dynamixel": "dynamixel_sdk", "feetech": "scservo_sdk", "aero": "aero_open_sdk", "firmata": "pyfirmata2"}
# By kind of servo: its bus, its preset, and where it is open if it counts up and if it counts down.
KINDS = {
    "dynamixel": ("dynamixel", "xl330-m288", 1000, 3000),
    "sts": ("feetech", "sts3215", 1000, 3000),
    "scs": ("feetech", "scs0009", 200, 800),
    "hls": ("feetech", "hls3606m", 1000, 3000),
    "aero": ("aero", "hls3606m", 8000, 56000),
    "firmata": ("firmata", "sg90", 544, 2400),
}
IDS = {"thumb": 4, "index": 2, "middle": 6, "ring": 3, "pinky": 5}


class LockStep:
    """Takes the place of the wall clock. Sleeping runs, in order of time, all that was asked to repeat."""

    has_wire_time = False

    def __init__(self):
        self._now = 0.0
        self._repeats = []

    def now(self):
        return self._now

    def sleep(self, seconds):
        end = self._now + seconds
        while self._repeats and (due := min(self._repeats, key=lambda each: each[0]))[0] <= end + 1e-9:
            self._now = max(self._now, due[0])
            due[0] += due[1]
            due[2]()
        self._now = end

    def repeat(self, tick, period):
        entry = [self._now + period, period, tick]
        self._repeats.append(entry)
        return lambda: self._repeats.remove(entry)

    @contextmanager
    def driver_held_up(self):
        """Inside the block, only the emulator runs."""
        held = self._repeats[1:]
        del self._repeats[1:]
        yield
        for entry in held:
            entry[0] = self._now
        self._repeats += held


_PLANS = {}


def _shared_plan(description, spec, export=None, plan=None, compile_it=HandDescription.__init__):
    """Compiling the same spec again would be half of a test's time. `hardware` is no part of a plan."""
    key = repr([file.model_dump(exclude={"hardware"}) for file, _ in spec.files])
    known = _PLANS.get(key) if plan is None else None
    compile_it(description, spec, *(known or (export, plan)))
    if plan is None:
        _PLANS[key] = (description.export, description.plan)


@contextmanager
def lock_step():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HandDescription, "__init__", _shared_plan)
        patch.setattr(clock, "CLOCK", LockStep())
        yield clock.CLOCK


def write_spec(path, **entries):
    path.write_text(json.dumps({"version": 1, "extends": str(ROOT / "config/hand.yaml"), **entries}))
    return path


def wired(folder, kind="dynamixel", name="wired.yaml", servos=None, hardware=None, **entries):
    """The shipped hand on a bus, with its ids out of order. The ring closes by counting down."""
    bus, preset, up, down = KINDS[kind]
    pytest.importorskip(SDKS[bus], reason="the `hardware` extra is not installed")
    wiring = {
        f"pull_{finger}": {"preset": preset, "id": IDS[finger], "open_position": down if finger == "ring" else up}
        | {"reversed": finger == "ring"}
        | (servos or {}).get(finger, {})
        for finger in FINGERS
    }
    hardware = {"bus": bus, "rate": 50} | (hardware or {})
    return write_spec(folder / name, drive="servo", hardware=hardware, servos=wiring, **entries)


@contextmanager
def emulated(spec, **arguments):
    """The emulator, in lock-step. It notes each write in `emulator.writes`."""
    with lock_step() as time, Emulator(spec, link=spec.with_name("bus"), **arguments) as emulator:
        emulator.writes = emulator.device.writes = []
        emulator.motors = emulator.device.motors
        emulator.time = time
        yield emulator


@contextmanager
def connected(spec, **overrides):
    with emulated(spec) as emulator, RealHand.connect(spec, port=emulator.port, overrides=overrides) as real:
        yield emulator, real


@contextmanager
def hold_a_ball(folder, kind, **hardware):
    """The hand has made a fist on a 60 mm, 100 g ball, which was then let go."""
    spec = wired(folder, kind, hardware=hardware)
    ball = {"radius": 0.03, "mass": 0.1, "position": [0.041, -0.002, 0.182], "pinned": True}
    truth = wired(folder, kind, "true.yaml", objects={"ball": ball})
    with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
        for step in range(1, 41):
            real.flex(dict.fromkeys(FINGERS, step / 40))
            real.advance(0.03)
        real.advance(2.5 if kind == "sts" else 0.8)
        with emulator.editing() as hand:
            body = hand.world.bodies["ball"]
            body.pinned = False
        if kind == "sts":  # too slow at its limit to follow a ball that jumps into place, so it is handed over
            damping = hand.model.dof_damping
            held = hand.model.dof_bodyid == hand.model.body("ball").id
            damping[held], before = (500, 500, 500, 0.1, 0.1, 0.1), damping[held]
            real.advance(4)
            damping[held] = before
        real.advance(0.5)
        yield emulator, real, body


def watch_tensions(emulator, period=0.004):
    """A list that gains each finger's true tension, in the order of `FINGERS`, every `period`."""
    seen = []

    def note():
        tensions = emulator.state().tensions
        seen.append([tensions[f"tendon_flex_{finger}"] for finger in FINGERS])

    emulator.time.repeat(note, period)
    return seen


def holds(tension, torque, kind="dynamixel", slop=0.3):
    """Whether a motor's torque and a cord's tension, both in newtons at the horn, are within the gears' friction."""
    dry, of_load = {"sts": (3.06, 0.0), "scs": (0.23, 0.122), "dynamixel": (0.52, 0.122)}.get(kind, (0.6, 0.122))
    return abs(torque - tension) <= dry + of_load * (torque + tension) + slop


def has_torque(emulator):
    return [motor.has_torque for motor in emulator.motors]


def goals_of(emulator, finger):
    return [value for id, name, value in emulator.writes if (id, name) == (IDS[finger], "goal")]
