"""A synthetic real hand: the shipped one with other values, and logs of it with a sensor's faults."""

import json
import math
from pathlib import Path

import numpy as np
from hardware_support import emulated

from tendon_hand import Hand, RealHand, commission, play, replay
from tendon_hand.calibration.routine import routine
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.logs.commands import write_commands
from tendon_hand.logs.log import Command
from tendon_hand.logs.playback import Player
from tendon_hand.spec.hand_spec import load_spec

PERIOD = 0.02
SMALL_HAND = Path(__file__).parent / "released" / "0.1.0" / "hand" / "hand.yaml"  # two fingers of two links


def perturbed(fingers, seed, servo=False):
    """Spec entries."""
    draw, knuckles = np.random.default_rng(seed), Hand.load().knuckles
    entries = {"joints": {}, "cords": {}, "drives": {}} | ({"drive": "servo", "servos": {}} if servo else {})
    for finger in fingers:
        for joint, factor in zip(knuckles[finger], draw.permutation([0.72, 1.1, 1.35]), strict=True):
            entries["joints"][joint] = {
                "stiffness": 0.042 * float(factor) * draw.uniform(0.95, 1.05),
                "preload_deg": draw.uniform(3, 10),
                "damping": draw.uniform(0.008, 0.014),
                "armature": 1e-4,
                "frictionloss": draw.uniform(0.0005, 0.002),
            }
        entries["cords"][f"tendon_flex_{finger}"] = {
            "slack": draw.uniform(0.002, 0.005),
            "axial_stiffness": draw.uniform(5000, 15000),
            "capstan": draw.uniform(0.02, 0.06),
        }
        entries["drives"][f"pull_{finger}"] = {"delay": 0.02}
        if servo:
            entries["servos"][f"pull_{finger}"] = {"radius": draw.uniform(0.0155, 0.0175)}
    return entries


def hand_with(entries):
    return Hand(HandDescription(load_spec(None, entries)))


def wandering(fingers, seed, seconds, verbs=("pull", "reel")):
    """Each finger jumps to a random command now and then. The thumb takes turns with the others, which it could hit."""
    draw, commands = np.random.default_rng(seed), []
    for finger in fingers:
        time = 0.0
        while time < seconds:
            verb = verbs[int(len(verbs) * time / seconds * 2) % len(verbs)]
            most = {"pull": 6.5, "reel": 0.033, "turn": 2.0}[verb]
            turn = (time + 0.01) / seconds * 2 - (finger != "thumb")
            rests = "thumb" in fingers and len(fingers) > 1 and not 0 <= turn < 1 - 2.4 / seconds
            commands.append(Command(round(time, 2), verb, finger, 0.0 if rests else draw.uniform(0, most)))
            time += PERIOD * int(draw.integers(15, 35))
    return sorted(commands, key=lambda command: command.time)


def readings(hand, commands, seconds, angles, tensions=()):
    """A row each period."""
    hand.reset()
    player = Player(hand, commands, hand.world.timestep)
    rows = []
    for row in range(round(seconds / PERIOD)):
        player.advance_to(row * PERIOD)
        state = hand.state()
        rows.append([state.angles[name] for name in angles] + [state.tensions[name] for name in tensions])
    return np.array(rows)


def write_columns(path, columns):
    np.savetxt(path, np.column_stack(list(columns.values())), "%.7f", ",", header=",".join(columns), comments="")
    return path


def write_log(path, hand, commands, seconds, fingers, tensions=False, seed=0):
    """With 0.5 degrees or 0.1 N of noise, and 2% of readings anywhere in the range."""
    joints = [joint for finger in fingers for joint in hand.knuckles[finger]]
    cords = [f"tendon_flex_{finger}" for finger in fingers] if tensions else []
    draw, table = np.random.default_rng(seed), readings(hand, commands, seconds, joints, cords)
    table += draw.normal(size=table.shape) * ([np.radians(0.5)] * len(joints) + [0.1] * len(cords))
    wild = draw.uniform(size=table.shape) * ([np.pi / 2] * len(joints) + [10] * len(cords))
    table = np.where(draw.uniform(size=table.shape) < 0.02, wild, table)
    columns, cells = list(dict.fromkeys(command.column for command in commands)), {}
    for command in commands:
        cells[round(command.time / PERIOD), command.column] = repr(command.value)
    rows = [
        [f"{row * PERIOD:.2f}", *(cells.get((row, column), "") for column in columns), *(f"{x:.5f}" for x in values)]
        for row, values in enumerate(table)
    ]
    path.write_text("".join(",".join(row) + "\n" for row in [["time", *columns, *joints, *cords], *rows]))
    return path


def error_deg(twin, truth, commands, seconds, fingers):
    """RMS, by finger."""
    joints = [joint for finger in fingers for joint in truth.knuckles[finger]]
    errors = np.degrees(readings(twin, commands, seconds, joints) - readings(truth, commands, seconds, joints))
    return dict(zip(fingers, np.sqrt(np.mean(errors.reshape(len(errors), -1, 3) ** 2, axis=(0, 2))), strict=True))


def emulated_truth(folder, base, bus, preset, seed):
    """Writes `true.yaml`: `base` on a bus, with each knuckle's spring, damping and friction and each cord its own."""
    draw, entries = np.random.default_rng(seed), {"joints": {}, "cords": {}}
    description = HandDescription.load(base)
    for finger in description.plan.fingers:
        common = draw.uniform(0.7, 1.3)
        for joint in finger.knuckles:
            entries["joints"][joint.name] = {
                "stiffness": joint.stiffness * common * draw.uniform(0.9, 1.1),
                "preload_deg": math.degrees(joint.preload) + draw.uniform(0, 4),
                "damping": joint.damping * draw.uniform(0.8, 1.2),
                "frictionloss": joint.frictionloss + draw.uniform(0, 0.001),
            }
    for params in description.drive_params.values():
        entries["cords"][params.cord] = {
            "slack": draw.uniform(0.0005, 0.004),
            "axial_stiffness": params.stiffness * draw.uniform(0.4, 1),
        }
    for cord in description.plan.spec.cords:
        if cord.value.stiffness and cord.name not in entries["cords"]:  # a return spring, which no fit changes
            entries["cords"][cord.name] = {"stiffness": cord.value.stiffness * draw.uniform(0.8, 1.2)}
    wiring = {"drive": "servo", "hardware": {"bus": bus, "rate": 50}, "servos": {"*": {"preset": preset}}}
    (path := folder / "true.yaml").write_text(json.dumps({"version": 1, "extends": str(base), **wiring, **entries}))
    return path


def record_emulated_hand(truth, base, seed):
    """Beside `truth`: `mine.yaml` from `commission`, `run.csv` from playing its routine, and `unseen.csv`."""
    mine, moves, start = (truth.with_name(name) for name in ("mine.yaml", "routine.csv", "start.yaml"))
    with emulated(truth) as emulator:
        bus, servos, closers = emulator.to_dict()["bus"], emulator.to_dict()["servos"], emulator.description.closers
        # Cords that share a finger cannot be felt one by one, so their wiring is given.
        given = {drive: servos[drive] for drives in closers.values() if len(drives) > 1 for drive in drives}
        entries = {"drive": "servo", "hardware": {"bus": bus, "rate": 50}, "servos": given}
        start.write_text(json.dumps({"version": 1, "extends": str(base), **entries}))
        ids = {drive: servo["id"] for drive, servo in servos.items() if drive not in given}
        # Through an STS3215's gears a weak finger may not be felt, and `commission` then asks which way it counts.
        stiff = [drive for drive in ids if servos[drive].get("preset") == "sts3215"]
        closes = {drive: "down" if servos[drive].get("reversed") else "up" for drive in stiff}
        commission(start, port=emulator.port, ids=ids, closes=closes, fingers=list(ids), out=mine)
        write_commands(moves, routine(HandDescription.load(mine)))
        play(moves, spec=mine, port=emulator.port, record=truth.with_name("run.csv"))
        _record_unseen(emulator, mine, truth.with_name("unseen.csv"), seed)


def _record_unseen(emulator, spec, path, seed):
    """Jumps to random closures, as the horns' goals and the true angles. The thumb moves first, and then the others."""
    draw, rows = np.random.default_rng(seed), []
    with RealHand.connect(spec, port=emulator.port) as real:
        fingers, knuckles = real.description.fingers, sum(real.description.knuckles.values(), ())
        for is_thumbs_turn in (True, False):
            for is_on in (*[True] * 5, False):
                moves = [finger for finger in fingers if is_on and (finger == "thumb") == is_thumbs_turn]
                real.flex({finger: draw.uniform(0.1, 0.85) * (finger in moves) for finger in fingers})
                goals = real.state().goals
                for _ in range(10):
                    rows.append([0.1 * len(rows), *goals.values(), *map(emulator.state().angles.get, knuckles)])
                    real.advance(0.1)
    header = ",".join(["time", *(f"servo_{drive}" for drive in goals), *knuckles])
    np.savetxt(path, rows, "%.5f", ",", header=header, comments="")


def replayed_error_deg(log, spec):
    """RMS, by finger."""
    description = HandDescription.load(spec)
    tracks = replay(log, spec=description).angles
    measured = {finger: names for finger, names in description.knuckles.items() if names[0] in tracks}
    errors = {finger: [tracks[name].errors for name in names] for finger, names in measured.items()}
    return {finger: math.degrees(np.sqrt(np.mean(np.concatenate(each) ** 2))) for finger, each in errors.items()}


class Hardware:
    """A second twin, as a driver would report it: servo positions with 0.1 degrees of noise, and loads with 0.1 N."""

    def __init__(self, commands=(), loads=True, knuckles=False):
        self.hand = Hand.load(drive="servo")
        self._player = Player(self.hand, commands)
        self._noise = np.random.default_rng(0)
        self._horns = [f"servo_{finger}" for finger in self.hand.fingers]
        self._names, self._loads = list(self.hand.state().angles) if knuckles else self._horns, loads

    def advance(self, seconds):
        self._player.send_due(self.hand.time)
        self.hand.advance(seconds)

    def reading(self):
        """Positions and efforts."""
        state, noise = self.hand.state(), self._noise.normal
        positions = {name: state.angles[name] + noise(0, np.radians(0.1)) for name in self._names}
        return positions, {name: state.torques[name] + noise(0, 0.1 * 0.017) for name in self._names if self._loads}

    def block(self, finger, count=3):
        """Stop its knuckles where they are, and try to close it."""
        for name in self.hand.knuckles[finger][:count]:
            limits = self.hand.model.joint(name).range
            limits[np.abs(limits).argmax()] = self.hand.data.joint(name).qpos[0] + np.sign(limits.sum()) * 1e-3
        self.hand.turn({finger: 2.1})

    def hold_a_knuckle(self, finger):
        self.block(finger, 1)

    def cut(self, finger):
        cord = self.hand.model.tendon(f"tendon_flex_{finger}").id
        self.hand.model.tendon_stiffness[cord] = self.hand.model.tendon_damping[cord] = 0

    def loosen(self, finger):
        self.hand.model.tendon_lengthspring[self.hand.model.tendon(f"tendon_flex_{finger}").id, 1] += 0.01
