"""The commands to play on a real hand, so that its log can tell the values apart."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from tendon_hand.calibration.calibrate import UNIDENTIFIABLE, refuse_rods, set_up_fits
from tendon_hand.calibration.fitter import Fitter
from tendon_hand.calibration.prediction import predict
from tendon_hand.calibration.uncertainty import MOST_STD, standard_deviations
from tendon_hand.description.hand_description import HandDescription, model_of, plan_of, source_files
from tendon_hand.description.statics import curves_of
from tendon_hand.errors import InputError
from tendon_hand.logs.commands import log_of_commands, write_commands
from tendon_hand.logs.log import Command, Series
from tendon_hand.outputs import check_replaceable
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.parameters import Parameter

SECONDS = 30.0
PERIOD = 0.02
ASSUMED_NOISE = math.radians(0.5)
_REACH = 0.9  # of a full closure
# Each piece: whether it is by tension, its length in seconds, and the closures that it passes, in a ramp or in jumps.
_PIECES = (
    (True, 4.5, "ramp", (0, 1, 0)),  # slow: the slope is the springs, and the loop is friction
    (True, 4.5, "jumps", (0.5, 0.15, 0.9, 0.55, 1, 0.3, 0.7, 0)),  # fast: damping and delay, at several loads
    (False, 2.5, "ramp", (0, 0.3, 1, 0.6, 0)),  # where motion starts is slack, and its slope the horn's radius
    (False, 3.5, "jumps", (0.25, 0.8, 0.4, 1, 0.1, 0.6, 0)),  # a sudden load stretches the cord and slows a servo
)


def routine(description: HandDescription) -> list[Command]:
    """Fingers that could touch move in turn. A servo gets only angles, since that is all that a real one takes."""
    groups = _groups(description)
    commands = []
    length = sum(piece[1] for piece in _PIECES)
    horns = {horn.servo.name: horn for horn in plan_of(description).horns}
    for number in range(max(len(groups), round(SECONDS / length))):
        for finger, (time, by_tension, closure) in product(groups[number % len(groups)], _course()):
            time = round(time + number * length, 6)
            tension, travels = curves_of(description.statics).at(finger, _REACH * closure)
            for drive, travel in travels.items():
                target = finger if len(travels) == 1 else drive
                travel += description.drive_params[drive].slack * bool(closure)
                if horn := horns.get(drive):
                    verb = "turn"
                    value = min(travel / horn.radius, horn.servo.travel) + horn.zero
                else:
                    verb, value = ("pull", tension) if by_tension else ("reel", travel)
                commands.append(Command(time, verb, target, float(f"{value:.4g}") if closure or horn else 0.0))
    return sorted(commands, key=lambda command: command.time)


def write_routine(path: Path, description: HandDescription, *, force: bool = False) -> dict[str, Any]:
    """Write the routine as a CSV. Returns its length in `seconds`, and what it leaves `undetermined`, with reasons."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: a routine is a CSV. Name a .csv file.")
    check_replaceable(path, source_files(description), force=force)
    commands = routine(description)
    undetermined = {str(each.path): why for each, why in check_identifiability(description, commands).items()}
    write_commands(path, commands)
    return {"seconds": commands[-1].time, "undetermined": undetermined}


def check_identifiability(description: HandDescription, commands: list[Command]) -> dict[Parameter, str]:
    """What a log of every knuckle's angle would leave undetermined, and why, if the hand is much like its twin."""
    refuse_rods(description)
    times = np.arange(0, commands[-1].time, PERIOD)
    blank = {joint: Series(times, np.zeros(len(times))) for joints in description.knuckles.values() for joint in joints}
    log = replace(log_of_commands("the routine", commands, description), angles=blank)
    noise = np.random.default_rng(0)
    angles = {
        joint: Series(times, simulated + noise.normal(0, ASSUMED_NOISE, len(times)))
        for (_, joint), simulated in predict(Hand(description), log).items()
    }
    episodes = [replace(log, angles=angles)]
    fits, by_finger = set_up_fits(description, episodes)
    reasons = {parameter: why for fit in fits.values() for parameter, why in fit.undetermined.items()}
    if problems := list(by_finger.values()):
        Fitter(description, episodes, problems).linearise(problems)
    for problem in problems:
        stds = zip(problem.parameters, standard_deviations(problem), strict=True)
        reasons |= {parameter: UNIDENTIFIABLE for parameter, std in stds if std > MOST_STD}
    return reasons


def _course() -> Iterator[tuple[float, bool, float]]:
    """One finger's pass. For each period: the time, whether it is by tension, and the closure."""
    start = 0.0
    for by_tension, seconds, shape, closures in _PIECES:
        for time in np.arange(0, seconds - PERIOD / 2, PERIOD).tolist():
            ramp = np.interp(time / seconds, np.linspace(0, 1, len(closures)), closures)
            jumps = closures[int(time / seconds * len(closures))]
            yield start + time, by_tension, float(ramp if shape == "ramp" else jumps)
        start += seconds


def _groups(description: HandDescription) -> list[list[str]]:
    """The fingers, in groups whose members cannot touch each other."""
    model, indices = model_of(description)
    data = mujoco.MjData(model)
    touching = set()
    poses = np.random.default_rng(0)
    for _ in range(300):
        data.qpos[:] = indices.open_pose
        for at in indices.knuckles.values():
            data.qpos[indices.positions[at]] = (
                indices.zeros[at] + (indices.signs * indices.travels)[at] * poses.uniform()
            )
        mujoco.mj_fwdPosition(model, data)
        touching |= {
            frozenset(map(indices.finger_of.get, pair)) for pair in model.geom_bodyid[data.contact.geom].tolist()
        }
    groups: list[list[str]] = []
    for finger in description.fingers:
        apart = [group for group in groups if not any({finger, other} in touching for other in group)]
        if apart:
            apart[0].append(finger)
        else:
            groups.append([finger])
    return groups
