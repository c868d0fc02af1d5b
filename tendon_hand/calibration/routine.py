"""The commands to play on a real hand, so that its log can tell the values apart."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, product
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from tendon_hand.calibration.calibrate import UNIDENTIFIABLE, refuse_rods, set_up_fits
from tendon_hand.calibration.fitter import Fitter
from tendon_hand.calibration.observability import in_series
from tendon_hand.calibration.uncertainty import MAX_STD, standard_deviations
from tendon_hand.compiler.plan import HornPlan
from tendon_hand.description.closing_curves import Setpoints
from tendon_hand.description.hand_description import HandDescription, source_files
from tendon_hand.errors import InputError
from tendon_hand.logs.commands import log_of_commands, write_commands
from tendon_hand.logs.log import Command, Series
from tendon_hand.outputs import check_replaceable
from tendon_hand.sim.parameters import Parameter

SECONDS = 30.0
PERIOD = 0.02
ASSUMED_NOISE = math.radians(0.5)
_REACH = 0.9  # of a full closure
# Each piece: whether it is by tension, its length in seconds, and the closures that it passes, in a ramp or in jumps.
Piece = tuple[bool, float, str, tuple[float, ...]]
_WINCH_PIECES: tuple[Piece, ...] = (
    (True, 4.5, "ramp", (0, 1, 0)),  # slow: the slope is the springs, and the loop is friction
    (True, 4.5, "jumps", (0.5, 0.15, 0.9, 0.55, 1, 0.3, 0.7, 0)),  # fast: damping and delay, at several loads
    (False, 2.5, "ramp", (0, 0.3, 1, 0.6, 0)),  # where motion starts is slack, and its slope the horn's radius
    (False, 3.5, "jumps", (0.25, 0.8, 0.4, 1, 0.1, 0.6, 0)),  # a sudden load stretches the cord
)
_SERVO_PIECES: tuple[Piece, ...] = (
    (False, 3.6, "ramp", (0, 1, 0)),
    (False, 7.2, "jumps", (0.2, 0.45, 0.7, 1, 0.8, 0.55, 0.3, 0)),  # short steps, long holds: a load counts at rest
    (False, 4.2, "jumps", (0.5, 0.15, 0.9, 0.55, 1, 0.3, 0)),
)


def routine(description: HandDescription) -> list[Command]:
    """Fingers that could touch move in turn, and no command is outside what its drive takes.

    A servo gets only angles, which mean the same to every real one, and whatever values are being fitted.
    """
    groups = _groups(description)
    commands: list[Command] = []
    pieces = _SERVO_PIECES if description.servos else _WINCH_PIECES
    length = sum(piece[1] for piece in pieces)
    horns = {horn.servo.name: horn for horn in description.plan.horns}
    for number in range(max(len(groups), round(SECONDS / length))):
        for finger, (time, by_tension, closure) in product(groups[number % len(groups)], _course(pieces)):
            time = round(time + number * length, 6)
            if (curve := description.statics.transmission.curve(finger)).is_driven:
                commands += _pose_commands(description, time, curve.setpoints(_REACH * closure), horns)
                continue
            tension, travels = description.statics.transmission.at(finger, _REACH * closure)
            for drive, travel in travels.items():
                target = finger if len(travels) == 1 else drive
                params = description.drive_params[drive]
                travel = max(travel + params.slack, 0.0) * bool(closure)  # one of several cords may be paid out
                if horn := horns.get(drive):
                    verb, value = "turn", _turn(horn, travel + horn.payout * bool(closure))
                elif by_tension:
                    verb, value = "pull", _rounded_down(min(max(tension, 0.0), params.max_tension) * bool(closure))
                else:
                    verb, value = "reel", _rounded_down(travel)
                commands.append(Command(time, verb, target, value))
    return sorted(commands, key=lambda command: command.time)


def _pose_commands(
    description: HandDescription, time: float, setpoints: Setpoints, horns: dict[str, HornPlan]
) -> Iterator[Command]:
    """For a finger that springs do not reopen: each of its drives and motors goes to its place in that pose."""
    for name, (effort, travel) in setpoints.items():
        if name not in description.drives:
            yield Command(time, "move", name, _rounded_down(travel))
            continue
        reel = description.drive_params[name].reel_for(travel, effort)
        if horn := horns.get(name):
            yield Command(time, "turn", name, _turn(horn, reel + horn.payout))
        else:
            yield Command(time, "reel", name, _rounded_down(reel))


def _turn(horn: HornPlan, wound: float) -> float:
    """The angle at which it has wound so much cord from its start [m]."""
    return horn.zero + _rounded_down(min(max(wound / horn.radius, 0.0), horn.servo.travel))


def write_routine(
    path: Path, description: HandDescription, *, force: bool = False, check: bool = False
) -> dict[str, Any]:
    """Write it as a CSV. Returns its `seconds`, whether it is for `servos`, and with `check` what is `undetermined`."""
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: a routine is a CSV. Name a .csv file.")
    check_replaceable(path, source_files(description), force=force)
    refuse_rods(description)
    commands = routine(description)
    report: dict[str, Any] = {"seconds": commands[-1].time, "servos": bool(description.servos)}
    if check:
        reasons = check_identifiability(description, commands)
        report["undetermined"] = {str(each.path): why for each, why in reasons.items()}
    write_commands(path, commands)
    return report


def check_identifiability(description: HandDescription, commands: list[Command]) -> dict[Parameter, str]:
    """What a log of every knuckle's angle would leave undetermined, and why, if the hand is much like its twin."""
    times = np.arange(0, commands[-1].time, PERIOD)
    # The intervals depend on the readings' times and noise, and not on their values. So a ramp stands in for them.
    ramps = {joint: Series(times, times / times[-1]) for joints in description.knuckles.values() for joint in joints}
    episodes = [replace(log_of_commands("the routine", commands, description), angles=ramps, starts_at_reset=True)]
    fits, by_finger = set_up_fits(description, episodes)
    reasons = {parameter: why for fit in fits.values() for parameter, why in fit.undetermined.items()}
    if problems := list(by_finger.values()):
        noise = np.random.default_rng(0)
        for problem in problems:
            problem.set_residuals(noise.normal(0, ASSUMED_NOISE, len(problem.dataset.values)))
        fitter = Fitter(description, episodes, problems)
        fitter.preview(problems)
        for problem, with_unfitted in fitter.with_unfitted_terms(problems).items():
            confounded = in_series(description, problem.parameters, problem.dataset)
            is_unknown = standard_deviations(with_unfitted) > MAX_STD
            is_unknown |= [each in confounded for each in problem.parameters]
            reasons |= dict.fromkeys(compress(problem.parameters, is_unknown & problem.is_active), UNIDENTIFIABLE)
    return reasons


def _rounded_down(value: float) -> float:
    return math.floor(1e6 * value) / 1e6


def _course(pieces: Sequence[Piece]) -> Iterator[tuple[float, bool, float]]:
    """One finger's pass. For each period: the time, whether it is by tension, and the closure."""
    start = 0.0
    for by_tension, seconds, shape, closures in pieces:
        for time in np.arange(0, seconds - PERIOD / 2, PERIOD).tolist():
            ramp = np.interp(time / seconds, np.linspace(0, 1, len(closures)), closures)
            jumps = closures[int(time / seconds * len(closures))]
            yield start + time, by_tension, float(ramp if shape == "ramp" else jumps)
        start += seconds


def _groups(description: HandDescription) -> list[list[str]]:
    """The fingers, in groups whose members cannot touch each other."""
    model, indices = description.shared_model, description.indices
    data = mujoco.MjData(model)
    touching = set()
    poses = np.random.default_rng(0)
    for _ in range(300):
        data.qpos[:] = indices.open_pose
        for at in indices.knuckles.values():
            indices.write(data.qpos, indices.homes[at] + indices.spans[at] * poses.uniform(), at)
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
