"""The differences in geometry, masses and cords between two exports."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tendon_hand.cad.measurements import CLOSURES, JointMeasurements, Measurements
from tendon_hand.tendons.readings import Array

# The exporter writes six digits. Anything smaller than these is its rounding.
_MIN_LENGTH = 1e-5
_MIN_ANGLE = math.radians(0.05)
_MIN_MASS = 1e-5
_SCALES = {"m": (1e3, " mm"), "rad": (180 / math.pi, "°"), "kg": (1e3, " g")}


@dataclass(frozen=True)
class Change:
    kind: str
    name: str
    message: str
    before: object = None
    after: object = None
    """In SI units."""


def changes(old: Measurements, new: Measurements) -> list[Change]:
    found = [*_added_or_removed("guide", old.guides, new.guides), *_added_or_removed("joint", old.joints, new.joints)]
    for name in sorted(old.guides.keys() & new.guides.keys()):
        found += _moved("guide", name, old.guides[name], new.guides[name])
    for name in sorted(old.joints.keys() & new.joints.keys()):
        found += _joint(name, old.joints[name], new.joints[name])
    for name in sorted(old.masses.keys() & new.masses.keys()):
        found += _changed("mass", name, old.masses[name], new.masses[name], "kg")
    for cord, joint in sorted(old.arms.keys() & new.arms.keys()):
        before = old.arms[cord, joint]
        after = new.arms[cord, joint]
        at = int(np.abs(after - before).round(7).argmax())
        where = f", at {CLOSURES[at]:.0%} closed"
        found += _changed("moment_arm", f"{cord} at {joint}", before[at], after[at], "m", where)
    for cord in sorted(old.lengths.keys() & new.lengths.keys()):
        found += _changed("cord_length", cord, old.lengths[cord], new.lengths[cord], "m")
    for key in sorted(old.travels.keys() & new.travels.keys()):
        found += _changed("cord_travel", key[0], old.travels[key], new.travels[key], "m", f", to close {key[1]}")
    return found


def _added_or_removed(kind: str, old: dict, new: dict) -> Iterator[Change]:
    for name in sorted(old.keys() ^ new.keys()):
        yield Change(kind, name, "is new" if name in new else "is gone")


def _moved(kind: str, name: str, before: Array, after: Array) -> Iterator[Change]:
    if (distance := float(np.linalg.norm(after - before))) >= _MIN_LENGTH:
        yield Change(kind, name, f"moved {_shown(distance, 'm')}", before.tolist(), after.tolist())


def _changed(kind: str, name: str, before: float, after: float, unit: str, note: str = "") -> Iterator[Change]:
    if abs(after - before) >= {"m": _MIN_LENGTH, "rad": _MIN_ANGLE, "kg": _MIN_MASS}[unit]:
        yield Change(kind, name, f"{_shown(before, unit)} -> {_shown(after, unit)}{note}", float(before), float(after))


def _joint(name: str, old: JointMeasurements, new: JointMeasurements) -> Iterator[Change]:
    unit, least = ("rad", _MIN_ANGLE) if new.is_hinge else ("m", _MIN_LENGTH)
    yield from _moved("joint", name, old.anchor, new.anchor)
    if (tilt := _angle_between(old.axis, new.axis)) >= _MIN_ANGLE:
        yield Change("joint", name, f"axis turned {_shown(tilt, 'rad')}", old.axis.tolist(), new.axis.tolist())
    if not np.allclose(old.limits or math.inf, new.limits or math.inf, rtol=0, atol=least):
        before, after = (" to ".join(_shown(end, unit) for end in each.limits or ()) or "none" for each in (old, new))
        yield Change("limits", name, f"{before} -> {after}", old.limits, new.limits)
    yield from _changed("joint_zero", name, old.zero, new.zero, unit, ", the published angle at the CAD's zero")
    if abs(turn := _turn_when_open(old, new)) >= _MIN_ANGLE:
        yield Change("joint_zero", name, f"at angle 0, its link has turned by {_shown(turn, 'rad')}", 0.0, turn)


def _turn_when_open(old: JointMeasurements, new: JointMeasurements) -> float:
    """The link's rotation about its joint [rad]. A change of the link's frame alone does not count."""
    turn = old.frame.T @ new.frame
    if not np.allclose(turn @ new.local_axis, old.local_axis, atol=1e-3):
        return 0.0
    sine = np.dot([turn[2, 1] - turn[1, 2], turn[0, 2] - turn[2, 0], turn[1, 0] - turn[0, 1]], old.local_axis)
    angle = math.atan2(sine, np.trace(turn) - 1)
    frames_held = all(_angle_between(*pair) < abs(angle) / 4 for pair in zip(old.landmarks, new.landmarks, strict=True))
    return angle if frames_held else 0.0


def _angle_between(first: Array, second: Array) -> float:
    return math.atan2(np.linalg.norm(np.cross(first, second)), np.dot(first, second))


def _shown(value: float, unit: str) -> str:
    scale, symbol = _SCALES[unit]
    return f"{value * scale:z.{1 if unit == 'rad' else 2}f}{symbol}"
