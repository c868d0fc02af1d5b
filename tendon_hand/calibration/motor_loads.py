"""A servo's current or torque, as far as it can be compared with the twin's.

While the horn turns, nearly all of it goes into the gears and follows the controller's ripple, which no data sheet
describes. At rest it is the cord's load, which only pulls. So its sign, which some servos do not report, is dropped.
"""

import math
import warnings

import numpy as np
from numpy.typing import NDArray

from tendon_hand.calibration.sent_commands import following_horn, following_poses
from tendon_hand.compiler.plan import HornPlan
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError
from tendon_hand.logs.column_names import target_of
from tendon_hand.logs.log import Log, Series, with_measured
from tendon_hand.tendons.readings import Array

MOTOR_LOADS = ("currents", "torques")
_STILL = math.radians(0.4)  # a few of an encoder's steps
_HORN_REST = 0.12  # s for which a horn has been still
_COMMAND_REST = 0.5  # s for which its command has been, where the horn is not measured


def comparable(description: HandDescription, log: Log) -> Log:
    """The log with its motors' loads only where they are at rest. It warns of a load that is lost whole.

    Where a load comes with its horn's angle, that angle becomes the command, since a driver may slow a servo.
    """
    lost = []
    for horn in description.plan.horns:
        drive = horn.servo.name
        signals = [(part, drive) for part in MOTOR_LOADS if drive in getattr(log, part)]
        targets = {drive, target_of(description, drive)}
        measured = log.measured
        for part, _ in signals:
            times, values = measured.pop((part, drive))
            is_resting = _is_resting(log, horn, targets, times)
            if part == "currents" and not horn.servo.stall_current:
                lost.append(f"the current of {drive} is ignored, until the spec has servos.{drive}.stall_current.")
            elif not is_resting.any():
                lost.append(f"the load of {drive} is ignored, as its horn never rests. Hold each command for longer.")
            else:
                measured[part, drive] = Series(times[is_resting], np.abs(values[is_resting]))
        log = with_measured(log, measured)
        if any(signal in measured for signal in signals) and horn.servo.joint in log.angles and log.commands:
            log = following_horn(description, log, horn)
    if lost and not log.measured:
        raise InputError(f"{log.name}: has nothing to compare: {lost[0]}")
    if log.followed:
        log = following_poses(description, log)
    for message in lost:
        warnings.warn(f"{log.name}: {message}", stacklevel=3)
    return log


def _is_resting(log: Log, horn: HornPlan, targets: set[str], times: Array) -> NDArray[np.bool_]:
    is_resting = np.ones(len(times), bool)
    if log.settled:
        return is_resting
    if horn.servo.joint in log.angles:
        then = np.interp(times[:, None] + _HORN_REST * np.linspace(-1, 0.25, 6), *log.angles[horn.servo.joint])
        return np.asarray(np.ptp(then, axis=1) < _STILL)
    for (_, target), (at, values) in log.commands.items():
        if target in targets:
            changes = np.append(-np.inf, at[np.diff(values, prepend=np.nan) != 0])
            is_resting &= times - changes[np.searchsorted(changes, times) - 1] > _COMMAND_REST
    return is_resting
