"""Values in a log that the twin cannot reach. They mostly mean that the two count from different zeros."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.scopes import POSE_VERBS
from tendon_hand.logs.column_names import rename_example
from tendon_hand.logs.log import PREFIXES, Command, Log
from tendon_hand.sim.drives import MAX_TRAVEL
from tendon_hand.spec.joint_units import position_in
from tendon_hand.tendons.readings import Array

_MAX_OUTSIDE = 0.05  # of a series
_MARGIN = 0.15  # of a range
_ROUNDING = 1e-3  # of a range
_USUAL_TRAVEL = 0.05  # m; stands for the range of a winch, which has hardly any limit
_DEGREES = (180 / math.pi, "°")
_SHOWN = {
    "move": (1.0, ""),
    "pull": (1.0, " N"),
    "flex": (1.0, ""),
    "reel": (1e3, " mm"),
    "turn": _DEGREES,
    "angles": _DEGREES,
}


def clamped_commands(commands: Iterable[Command], description: HandDescription) -> Iterator[str]:
    """A warning for each column of commands of which the hand will clamp any."""
    by_column = defaultdict(list)
    for command in commands:
        by_column[command.verb, command.target].append(command.value)
    for (verb, target), values in by_column.items():
        yield from _clamped(verb, target, np.array(values), description, _ROUNDING)


def out_of_range(log: Log, description: HandDescription) -> Iterator[str]:
    """A warning for each series of a log that goes well past what the twin can reach."""
    plan = description.plan
    for (verb, target), (_, values) in log.commands.items():
        if values.min() < 0 >= values.max() and _must_be_positive(verb, target, description):
            column = f"{PREFIXES[verb]}_{target}"
            yield f"{column} is never above 0, so it moves nothing. A command that closes a finger is positive."
        else:
            yield from _clamped(verb, target, values, description, _MARGIN)
    settings = plan.spec.joints.with_defaults(description.joints)
    for joint in (joint for finger in plan.fingers for joint in finger.knuckles if joint.name in log.angles):
        values = log.angles[joint.name].values
        zero = position_in(settings[joint.name], "sensor_zero_deg", joint.is_slider)
        limits = (zero + joint.limits[0], zero + joint.limits[1])
        if joint.travel and _are_outside(values, limits, _MARGIN * joint.travel).mean() > _MAX_OUTSIDE:
            cure = "A knuckle's angle is 0 when open. " * (not joint.two_way) + "Check the sensor's zero and unit."
            yield f"{_ranges(joint.name, values, limits, 'angles')} {cure}"
    for cord, (_, values) in log.tensions.items():
        pushes = any(each.name == cord and each.rest[0] == each.rest[1] for each in plan.tendons)
        if not pushes and values.mean() < -values.std() / 4 and values.min() < -1:
            example = rename_example("NAME", f"-{cord}")
            yield f"{cord} is mostly negative, and a tension is positive. Rename it with a minus: {example}."


def _must_be_positive(verb: str, target: str, description: HandDescription) -> bool:
    """An antagonist or a spool may pay out cord throughout. The closers of a finger that springs reopen do not."""
    if verb != "reel":
        return verb in ("pull", "flex", "cocontract", "grip")
    fingers = [finger for finger, drives in description.closers.items() if target in (finger, *drives)]
    return bool(fingers) and not any(description.statics.transmission.curve(each).is_driven for each in fingers)


def _clamped(verb: str, target: str, values: Array, description: HandDescription, margin: float) -> Iterator[str]:
    if verb == "move":
        low, high = description.limits.get(target, (-math.inf, math.inf))
        if high < math.inf and _are_outside(values, (low, high), margin * (high - low)).any():
            yield f"{_ranges(f'move_{target}', values, (low, high), verb)} It clamps them. Check the unit."
        return
    if verb in (*POSE_VERBS, "grip"):
        return
    for drive in description.closers.get(target, [target]):
        if drive not in description.drives:  # the command itself will say so
            return
        horn = description.plan.horn_of.get(drive)
        if verb == "pull":
            limits = (0.0, description.drive_params[drive].max_tension)
            cure = f"the unit, and max_tension of drives.{drive}"
        elif verb == "flex":
            limits = (0.0, 1.0)
            cure = "the unit"
        elif horn:
            travel = horn.servo.travel
            reels = (-horn.payout, travel * horn.radius - horn.payout)
            limits = (horn.zero, horn.zero + travel) if verb == "turn" else reels
            cure = f"the unit, and {'zero_deg' if verb == 'turn' else 'radius'} and travel_deg of servos.{drive}"
        else:
            limits = (-MAX_TRAVEL, MAX_TRAVEL)
            cure = "the unit"
        span = _USUAL_TRAVEL if limits[1] == MAX_TRAVEL and verb == "reel" else limits[1] - limits[0]
        if _are_outside(values, limits, margin * span).any():
            yield f"{_ranges(f'{PREFIXES[verb]}_{target}', values, limits, verb)} It clamps them. Check {cure}."
            return


def _are_outside(values: Array, limits: tuple[float, float], margin: float) -> NDArray[np.bool_]:
    return (values < limits[0] - margin) | (values > limits[1] + margin)


def _ranges(name: str, values: Array, limits: tuple[float, float], kind: str) -> str:
    scale, symbol = _SHOWN[kind]
    theirs, ours = (
        f"{scale * low:z.4g}{symbol} to {scale * high:z.4g}{symbol}"
        for low, high in ((float(values.min()), float(values.max())), limits)
    )
    return f"{name} has values from {theirs}, and the twin goes from {ours}."
