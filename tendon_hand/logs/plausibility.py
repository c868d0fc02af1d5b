"""Noticing a series whose unit, sign or frame is unlikely to be the one that its name implies."""

import math

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.logs.column_names import Meaning, rename_example
from tendon_hand.logs.log import AXES
from tendon_hand.tendons.readings import Array

_MAX_GLITCHES = 0.05  # the share of a sensor's readings that may be wild before its unit is in doubt
_MAX_CURRENT = 15.0  # A
_MAX_REACH = 3.0  # m from the world's origin; a target past it is more likely in millimetres
_GLITCH_VALUES = 20  # a sensor's error codes are few, and a movement has many values


def why_implausible(meaning: Meaning, values: Array, unit: str, description: HandDescription) -> str | None:
    """Why these values, in SI, are unlikely to mean what their name says."""
    kind, target = meaning

    def many(are_odd: np.ndarray) -> bool:
        return bool(
            are_odd.mean() > _MAX_GLITCHES or len(np.unique(values[are_odd])) > _GLITCH_VALUES + len(values) / 40
        )

    peak = f"values up to {np.abs(values).max():.4g}"
    if kind == "reel" and not unit and np.abs(values).max() > 1:
        return f"{peak} look like millimetres, not metres. State the unit after the name: (mm), (cm) or (m)."
    if kind == "flex" and not unit and values.max() > 2:
        return f"{peak} look like percent, not a closure from 0 to 1. State the unit after the name: (%) or (1)."
    if kind == "currents" and not unit and many(np.abs(values) > _MAX_CURRENT):
        return f"{peak} look like milliamperes, not amperes. State the unit after the name: (mA) or (A)."
    if kind == "fingertips" or (kind == "reach" and not unit and np.abs(values).max() > _MAX_REACH):
        return _why_out_of_reach(target, values, description)
    if kind in ("angles", "turn", "move"):
        plan = description.plan
        joints = [joint for joint in plan.joints if joint.name == target and kind != "turn"]
        travel = max([joint.travel for joint in joints] or [horn.servo.travel for horn in plan.horns])
        farthest = max([travel, *(abs(end) for joint in joints for end in joint.limits)])
        if not unit and travel and many(np.abs(values) > farthest + math.pi / 2):
            for_all = " Or pass `angles='deg'`." if kind == "angles" else ""  # files of commands take no such argument
            return f"{peak} look like degrees, not radians. State the unit after the name: (deg) or (rad).{for_all}"
        is_knuckle = any(target in knuckles for knuckles in description.knuckles.values())
        is_one_way = is_knuckle and any(not joint.two_way for joint in joints)
        if is_one_way and many(values < -travel / 4) and np.mean(values < -travel / 4) > np.mean(values > travel / 4):
            return (
                "its angles are negative, and a knuckle's is 0 when open and positive when curled. "
                f"If the sensor counts the other way, rename it with a minus: {rename_example('NAME', '-' + target)}."
            )
    return None


def _why_out_of_reach(name: str, values: Array, description: HandDescription) -> str | None:
    """Why these are unlikely to be one coordinate of a fingertip, in metres and in the model's world frame."""
    finger, _, axis = name.rpartition("_")
    knuckles = description.plan.finger(finger).knuckles
    poses = [{each.name: each.home + share * each.span for each in knuckles} for share in np.linspace(0, 1, 9).tolist()]
    poses += [pose | {each.name: end} for pose in poses for each in knuckles if each.two_way for end in each.sweep]
    path = np.array([description.fingertips(pose)[finger] for pose in poses])
    margin = np.ptp(path, axis=0).max() / 2
    low, high = np.quantile(path[:, AXES.index(axis)], (0, 1))
    if low - margin <= np.median(values) <= high + margin:
        return None
    return (
        f"it is about {np.median(values):.4g} m, and the twin's fingertip goes from {low:.4g} to {high:.4g} m. "
        "Give it in the model's world frame, and state the unit after the name: (mm), (cm) or (m)."
    )
