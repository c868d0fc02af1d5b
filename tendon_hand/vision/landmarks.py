"""A person's hand as 21 points in MediaPipe's order, and what is measured on them.

Each measure is the same for a left or a right hand, seen from anywhere.
"""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tendon_hand.errors import InputError
from tendon_hand.logs.csv_table import TIME, CsvTable
from tendon_hand.logs.raw_series import scale_of
from tendon_hand.tendons.readings import Array

Picture = NDArray[np.uint8]  # height x width x (blue, green, red), as OpenCV has it

FINGERS = ("thumb", "index", "middle", "ring", "pinky")
CHAINS = np.array([[0, *range(first, first + 4)] for first in range(1, 21, 4)])
"""By finger: its points, from the wrist to the tip."""
WRIST = 0
MIDDLE_KNUCKLE = 9
_PALM = np.array([(1, 1, 1, 1), (3, 1, -1, -3)]) @ np.eye(21)[CHAINS[1:, 1]]  # its length and width, from the knuckles
_THUMB_SIDE = 0.2  # how much the thumb's side of the palm counts, beside the way that the fingers bend
_TILT = math.radians(25)  # by which MediaPipe reads the fingers of a flat hand as leaning out of the palm
_UNTILT = np.array([(math.cos(_TILT), 0, -math.sin(_TILT)), (0, 1, 0), (math.sin(_TILT), 0, math.cos(_TILT))])
_COLUMNS = [f"{axis}{point}" for point in range(21) for axis in "xyz"]
_HEADER = "A file of landmarks has time, x0, y0, z0, ... z20."
_MAX_DURATION = 86_400.0  # s


class LandmarkFrame(NamedTuple):
    """One frame. `points` [m] and `pixels` are the operator's landmarks, or None if that hand is not in sight."""

    time: float
    points: Array | None
    pixels: Array | None = None
    picture: Picture | None = None


def checked_points(points: ArrayLike) -> Array:
    try:
        checked = np.asarray(points, float)
    except (TypeError, ValueError):
        checked = np.empty(0)
    if checked.shape != (21, 3) or not is_hand(checked):
        raise InputError("points must be 21 landmarks of 3 finite numbers, in MediaPipe's order, and not coincide.")
    return checked


def is_hand(points: Array) -> bool:
    """Whether the points are finite, and each bone and the palm has a length."""
    return bool(np.isfinite(points).all() and np.diff(points[CHAINS], axis=1).any(axis=2).all())


def bends(points: Array) -> Array:
    """By finger: the sum of its three joints' bends [rad]."""
    bones = np.diff(points[CHAINS], axis=1)
    bones /= np.linalg.norm(bones, axis=2, keepdims=True)
    return np.asarray(np.arccos((bones[:, 1:] * bones[:, :-1]).sum(axis=2).clip(-1, 1)).sum(axis=1))


def palm_length(points: Array) -> float:
    return float(np.linalg.norm(points[MIDDLE_KNUCKLE] - points[WRIST]))


def pinch_gaps(points: Array) -> Array:
    """The distance from the thumb's tip to each of the other four, in palm lengths."""
    tips = points[CHAINS[:, -1]]
    return np.asarray(np.linalg.norm(tips[1:] - tips[0], axis=1) / palm_length(points))


def in_palm_frame(points: Array) -> Array:
    """The points from the wrist, on axes along flat fingers, towards the thumb, and out of the palm."""
    points = points - points[WRIST]
    along, across = _PALM @ points
    along /= math.hypot(*along) or 1.0
    across -= along * (along @ across)
    across /= math.hypot(*across) or 1.0
    (a, b, c), (d, e, f) = along.tolist(), across.tolist()
    local = points @ np.array([(a, b, c), (d, e, f), (b * f - c * e, c * d - a * f, a * e - b * d)]).T
    chains = local[CHAINS[1:]]
    ahead, _, out = (chains[:, 1:] - chains[:, :-1]).T
    turning = (ahead[1:-1] * out[2:] - out[1:-1] * ahead[2:]).sum()  # of the two outer joints, which bend one way
    if turning + _THUMB_SIDE * local[MIDDLE_KNUCKLE, 0] * local[CHAINS[0], 2].sum() < 0:
        local[:, 2] *= -1
    return np.asarray(local @ _UNTILT)


def read_landmarks(path: Path) -> list[LandmarkFrame]:
    """A CSV of `time`, `x0`, `y0`, `z0` ... `z20`. A row whose points are empty, or all zero, has no hand."""
    table = CsvTable(path, cure=_HEADER)
    columns = {column.name: column for column in table.columns}
    if missing := [name for name in _COLUMNS if name not in columns]:
        raise InputError(f"{path}: has no column {missing[0]}. {_HEADER}")
    coordinates = [columns[name] for name in _COLUMNS]
    for column in table.columns:
        if column.name in (TIME, *_COLUMNS) and columns[column.name] is not column:
            raise table.error(None, column, "it is there twice. Keep the columns of one hand.")
    lines, (times, *values) = table.numbers([columns[TIME], *coordinates], may_be_nan=coordinates)
    if not len(times):
        raise InputError(f"{path}: has a header and no landmarks. Add rows below it.")
    is_empty = np.array([np.isnan(each).all() for each in values])
    if is_empty.any() and not is_empty.all():
        raise table.error(None, coordinates[is_empty.argmax()], "it is empty. Each landmark needs its x, y and z.")
    times = (times - times[0]) * scale_of(TIME, columns[TIME].unit, table.place(None, columns[TIME]))
    if (is_wrong := ~(np.diff(times, prepend=-1.0) > 0)).any():
        raise table.error(int(lines[is_wrong.argmax()]), columns[TIME], "each row needs a time, later than the last.")
    if times[-1] > _MAX_DURATION or (len(times) > 1 and not columns[TIME].unit and np.median(np.diff(times)) >= 1):
        raise table.error(None, columns[TIME], "these do not look like seconds. Head it `time (ms)`, (us) or (ns).")
    frames = np.column_stack(values).reshape(-1, 21, 3)
    return [LandmarkFrame(t, each if is_hand(each) else None) for t, each in zip(times.tolist(), frames, strict=True)]
