"""A real servo's commands as the angles that it went to, which do not change with the values being fitted."""

import warnings
from dataclasses import replace

import numpy as np

from tendon_hand.compiler.plan import HornPlan
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.scopes import POSE_VERBS
from tendon_hand.errors import InputError
from tendon_hand.logs.column_names import ANGLE_PREFIX, TORQUE_PREFIX, folded, target_of
from tendon_hand.logs.log import PREFIXES, Log, Series
from tendon_hand.tendons.readings import Array

_CLOSURES = np.linspace(0.0, 1.0, 101)
_SERVO_READINGS = (TORQUE_PREFIX, f"{ANGLE_PREFIX}{PREFIXES['turn']}_")


def following_horn(description: HandDescription, log: Log, horn: HornPlan) -> Log:
    """The log with a horn's measured angle as its servo's only command, and no longer as a reading."""
    drive, angles = horn.servo.name, dict(log.angles)
    times, measured = angles.pop(horn.servo.joint)
    if not log.settled:
        times = np.maximum(times - horn.servo.spin_up_time, 0.0)  # the twin's servo lags its goal by about that
    commands = {key: series for key, series in log.commands.items() if key[1] not in _targets(description, drive)}
    commands["turn", drive] = Series(times, measured / horn.gain + horn.zero)
    return replace(log, commands=commands, angles=angles, followed=log.followed | {drive})


def following_poses(description: HandDescription, log: Log) -> Log:
    """A real log whose commands needed the statics or the sense of touch, with its horns' angles in their place.

    The driver worked those commands out from its spec, so a twin with other values would not repeat them.

    Raises:
        InputError: It lacks a horn's angle.
    """
    curve = description.statics.transmission.curve
    planned = [
        (verb, target)
        for verb, target in log.commands
        if (verb in (*POSE_VERBS, "grip") and (verb != "move" or target not in description.motors))
        or (verb == "flex" and target in description.fingers and curve(target).is_driven)
    ]
    if log.is_simulated or not (planned and description.servos and description.spec.hardware.bus):
        return log
    for horn in description.plan.horns:
        if horn.servo.joint in log.angles:
            log = following_horn(description, log, horn)
        elif horn.servo.name not in log.followed:
            raise InputError(
                f"{log.name}: {'_'.join(planned[0])} does not say where the servo of {horn.servo.name} went. "
                "Give a log that has the horns' angles, as that of `tendon-hand play --record` does."
            )
    commands = {key: series for key, series in log.commands.items() if key[0] == "turn" and key[1] in log.followed}
    for joint in description.motors:
        if series := log.angles.get(joint) or log.commands.get(("move", joint)):
            commands["move", joint] = series
    return replace(log, commands=commands)


def as_sent(description: HandDescription, log: Log) -> Log:
    """The log with a real hand's commands as angles: its horns' own under `pull`, or those that its driver works out.

    Raises:
        InputError: The log has a real servo's `pull`, and nothing tells what the servo made of it.
    """
    if log.is_simulated:
        return log
    log = following_poses(description, log)
    for horn in description.plan.horns:
        is_pulled = any(("pull", target) in log.commands for target in _targets(description, horn.servo.name))
        if is_pulled and horn.servo.joint in log.angles:
            log = following_horn(description, log, horn)
    _refuse_unknown_pulls(description, log)
    spec = description.spec
    if not (spec.hardware.bus and description.servos) or all(verb in ("turn", "move") for verb, _ in log.commands):
        return log
    if any(file.calibration.logs for file, _ in spec.files):
        warnings.warn(
            f"{log.name}: its servos' angles are worked out from this spec, which is calibrated already. "
            "If the log was played with another, give that one as `spec=`.",
            stacklevel=3,
        )
    commands = {key: series for key, series in log.commands.items() if key[0] == "move"}
    for horn in description.plan.horns:
        drive = horn.servo.name
        fingers = [finger for finger, drives in description.closers.items() if drive in drives]
        own = [
            (series.times, _angles(description, horn, fingers, verb, series.values))
            for name in (*fingers, drive)  # at one time, a drive's command beats its finger's
            for (verb, target), series in log.commands.items()
            if target == name and verb != "move" and (name == drive or drive not in log.followed)
        ]
        if own:
            times, angles = (np.concatenate(each) for each in zip(*own, strict=True))
            order = np.argsort(times, kind="stable")
            commands["turn", drive] = Series(times[order], angles[order])
    return replace(log, commands=commands)


def _targets(description: HandDescription, drive: str) -> set[str]:
    """The names under which a log commands this drive and no other."""
    return {drive, target_of(description, drive)}


def _refuse_unknown_pulls(description: HandDescription, log: Log) -> None:
    servos = {horn.servo.name for horn in description.plan.horns}
    readings = [name for name in log.ignored if folded(name).startswith(_SERVO_READINGS)]
    for target in (target for verb, target in log.commands if verb == "pull"):
        drives = set(description.closers.get(target, (target,)))
        if readings and not servos:
            raise InputError(
                f"{log.name}: has a servo's {readings[0]}, but this spec has winches, which would take pull_{target} "
                "for newtons. Give the hand's own spec as `spec=`."
            )
        if drives & servos - log.followed and description.spec.hardware.bus != "firmata":
            raise InputError(
                f"{log.name}: pull_{target} does not say what a real servo did: some are sent an angle for it, and "
                "the others lose much of it in their gears. Give a log that has the horns' angles, as that of "
                "`tendon-hand play --record` does. Or play the routine of `tendon-hand calibrate --routine`, written "
                "for the hand's own spec, which has only angles."
            )


def _angles(description: HandDescription, horn: HornPlan, fingers: list[str], verb: str, values: Array) -> Array:
    if verb == "turn":
        return values
    if verb == "reel" or not fingers:
        return np.asarray(horn.angle_for(values * (verb == "reel")))
    params = description.drive_params[drive := horn.servo.name]
    curve = [description.statics.transmission.at(fingers[0], closure) for closure in _CLOSURES.tolist()]
    reels = [params.reel_for(travels[drive], tension) for tension, travels in curve]
    if verb == "flex":
        return np.asarray(horn.angle_for(np.interp(values, _CLOSURES, reels)))
    # A hobby servo goes to where the spec's free finger has that tension, and to its start for none.
    angles = horn.angle_for(np.interp(values, [tension for tension, _ in curve], reels))
    return np.where(values > 0, angles, horn.zero)
