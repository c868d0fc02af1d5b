"""`track`: knuckle angles from a film of a finger with markers on its side."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tendon_hand.description.hand_description import HandDescription, source_files
from tendon_hand.errors import InputError
from tendon_hand.logs.column_names import angle_column
from tendon_hand.logs.recorder import repeatable_log
from tendon_hand.outputs import check_replaceable
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.tendons.readings import Array
from tendon_hand.view.outputs import check_output
from tendon_hand.vision.markers.finger_fit import fit_finger, relative_turns
from tendon_hand.vision.markers.layout import MarkedFinger, marked_fingers, marker_side

_MIN_FRAMES = 10
_MIN_MOTION = np.radians(15)
_NEARLY_OPEN = np.radians(1.0)  # for each knuckle, from the most open frames
_MAX_ZERO_SHIFT = np.radians(15)
_MAX_ERROR = 0.04  # of a marker's side in the picture: a sighting that misses by more is dropped
_MAX_TILT = np.radians(45)
_PREVIEWS = {".png": ("cv2", "vision"), ".mp4": ("av", "video")}


@dataclass(frozen=True, eq=False)
class MarkerTracking:
    """What `track` returns.

    Attributes:
        times: Of each frame, from the film's start [s].
        angles: By knuckle: its angle in each frame [rad], or NaN where a marker beside it was not seen.
        seen: By marker, on each finger that has any in the film: the share of the frames that show it.
        pixel_errors: By finger: how far its markers' corners are from the fit, at the median [pixels].
        tilts: By finger: the angle between its hinges and the camera's axis [rad].
        out: The log, if one was asked for.
        preview: The picture or clip, if one was written.
    """

    times: Array
    angles: dict[str, Array]
    seen: dict[str, float]
    pixel_errors: dict[str, float]
    tilts: dict[str, float]
    out: Path | None
    preview: Path | None

    def to_dict(self) -> dict[str, Any]:
        """As `track --json` prints it: each knuckle's range, and not its every angle."""
        knuckles = {
            name: {"measured": float(np.mean(~np.isnan(each))), "least": np.nanmin(each), "most": np.nanmax(each)}
            for name, each in self.angles.items()
        }
        files = {name: path and str(path) for name, path in (("out", self.out), ("preview", self.preview))}
        film = {"frames": len(self.times), "seconds": float(self.times[-1]), "seen": self.seen}
        return film | {"knuckles": knuckles, "pixel_errors": self.pixel_errors, "tilts": self.tilts} | files


def track(
    video: str | os.PathLike[str],
    *,
    spec: SpecPath = None,
    out: str | os.PathLike[str] | None = None,
    preview: str | os.PathLike[str] | None = None,
    lens: str | os.PathLike[str] | None = None,
    size_mm: float = 10.0,
    force: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> MarkerTracking:
    """Measure knuckle angles from a film of the markers of `marker_sheet`. It needs the `vision` extra.

    The camera's pose and each marker's place on its link are fitted to the film. A finger's zero is the most open
    pose that the film shows, so it must be fully open at some time. It warns of what makes the angles doubtful.

    Args:
        video: The film, of one or more fingers from the side.
        spec: The hand's, as for the sheet. Default: the shipped hand.
        out: A CSV for the angles, which `calibrate` takes after the file of commands.
        preview: A `.png` or `.mp4` of what was found. Default: beside `out`, ending in `.markers.png`.
        lens: A film of the sheet's board, from the same camera. Default: the lens is fitted with the rest.
        size_mm: The side of a marker, as printed.
        force: Replace a file that is write-protected, edited or not ours.
        progress: Called with the share that is done, from 0 to 1.

    Raises:
        InputError: A film cannot be read, or shows no finger that can be measured, or a file cannot be written.
    """
    from tendon_hand.vision.markers.detection import detect_markers, measure_lens
    from tendon_hand.vision.markers.preview import write_preview
    from tendon_hand.vision.video import Film

    side = marker_side(size_mm)
    log = Path(out) if out else None
    picture = Path(preview) if preview else log and log.with_suffix(".markers.png")
    description = HandDescription.load(spec)
    for written in filter(None, (log, picture)):
        check_replaceable(written, source_files(description, video, lens), force=force)
    if log:
        check_output(log, "a log is a .csv file", {".csv": ("csv", "")})
    if picture:
        check_output(picture, "a preview is a .png or .mp4 file", _PREVIEWS)
    fingers = marked_fingers(description)
    film = Film(Path(video))
    optics = measure_lens(Path(lens)) if lens else None
    found = detect_markers(film, fingers[-1].ids[-1] + 1, progress)
    if optics and optics.size != found.size:
        sizes = " and ".join("x".join(map(str, size)) for size in (optics.size, found.size))
        raise InputError(f"{lens} and {video} are {sizes} pixels. Film both alike, with the camera the same way up.")
    centred = optics.undistorted(found.corners) if optics else found.corners - (np.array(found.size) - 1) / 2

    result = MarkerTracking(found.times, {}, {}, {}, {}, log, picture)
    problems = []
    for finger in fingers:
        corners = centred[:, finger.ids]
        is_seen = ~np.isnan(corners[:, :, 0, 0])
        if is_seen.sum() < _MIN_FRAMES:
            continue
        result.seen.update(zip(finger.labels, is_seen.mean(axis=0).tolist(), strict=True))
        try:
            _measure(result, finger, corners, side, max(found.size), optics.focal_length if optics else None)
        except InputError as error:
            problems.append(f"{finger.name} is not measured: {error}")
    if picture:
        write_preview(picture, film, found.times, found.corners, result.angles)
    if not result.angles:
        nothing = "no marker was found. Film nearer, so that each is 30 pixels wide, sharp, and has its white margin."
        raise InputError(f"{video}: {' '.join(problems) or nothing}" + (f" See {picture}." if picture else ""))
    for problem in problems:
        warnings.warn(problem, stacklevel=2)
    if log:
        columns = [angle_column(knuckle) for knuckle in result.angles]
        with repeatable_log(log, [], columns) as recorder:
            for time, *row in np.column_stack([found.times, *result.angles.values()]).tolist():
                recorder.write(time, [], {name: x for name, x in zip(columns, row, strict=True) if not np.isnan(x)})
    return result


def _measure(
    result: MarkerTracking, finger: MarkedFinger, corners: Array, side: float, long_side: int, focal: float | None
) -> None:
    """Add one finger to `result`. Raises `InputError` with the reason if it cannot be measured."""
    first, last = _visible_run(finger, ~np.isnan(corners[:, :, 0, 0]))
    knuckles = finger.knuckles[first:last]
    relative = relative_turns(corners[:, first : last + 1])
    frames = np.flatnonzero(~np.isnan(relative).all(axis=1))
    corners = corners[frames, first : last + 1]
    turns = np.angle(relative * np.nanmean(relative, axis=0).conj())
    if np.ptp(np.nanpercentile(turns, [1, 99], axis=0), axis=0).sum() < _MIN_MOTION:
        raise InputError("it hardly moves. Film it from fully open to curled.")
    pivots = finger.pivots[first : last + 1]
    fit = fit_finger(corners, pivots - pivots[0], side, long_side, focal)

    width = np.nanmedian(np.linalg.norm(corners[:, :, 0] - corners[:, :, 2], axis=2)) / np.sqrt(2)
    is_sound = fit.errors < _MAX_ERROR * width
    angles = np.where(is_sound[:, 1:] & is_sound[:, :-1], fit.angles, np.nan)
    whole = angles[~np.isnan(angles).any(axis=1)]
    if len(whole) < 0.7 * np.sum(~np.isnan(fit.errors).any(axis=1)):
        raise InputError(
            "its markers do not move as its links would. Check that each is flat and firm on the link that its label "
            "names, that `spec=` and `size_mm=` are those of the sheet, and that the film is sharp."
        )
    curls = whole.mean(axis=1)
    zeros = np.median(whole[curls <= np.percentile(curls, 1) + _NEARLY_OPEN], axis=0)
    lowest = np.nanpercentile(angles, 1, axis=0)
    for at, knuckle in enumerate(knuckles):
        # The base marker may be anywhere, so its place says nothing of the first knuckle's zero.
        if (at and abs(zeros[at]) > _MAX_ZERO_SHIFT) or lowest[at] < zeros[at] - _MAX_ZERO_SHIFT / 3:
            doubt = "seems never to be fully open with the rest, so its zero may be wrong. Start with the hand open."
            warnings.warn(f"{knuckle} {doubt}", stacklevel=3)
        result.angles[knuckle] = np.full(len(result.times), np.nan)
        result.angles[knuckle][frames] = angles[:, at] - zeros[at]
    if unseen := [knuckle for knuckle in finger.knuckles if knuckle not in knuckles]:
        warnings.warn(f"{', '.join(unseen)}: not measured, since a marker beside it is hardly ever seen.", stacklevel=3)
    if fit.tilt > _MAX_TILT:
        warnings.warn(f"{finger.name} is seen {np.degrees(fit.tilt):.0f}° off its side. Film it squarer.", stacklevel=3)
    result.pixel_errors[finger.name] = float(np.nanmedian(fit.errors))
    result.tilts[finger.name] = fit.tilt


def _visible_run(finger: MarkedFinger, is_seen: Array) -> tuple[int, int]:
    """The first and last of the most neighbouring markers that are often in one picture."""
    count = len(finger.ids)
    for length in range(count, 1, -1):
        for first in range(count - length + 1):
            if is_seen[:, first : first + length].all(axis=1).sum() >= max(_MIN_FRAMES, len(is_seen) / 20):
                return first, first + length - 1
    shares = ", ".join(f"{label} {share:.0%}" for label, share in zip(finger.labels, is_seen.mean(axis=0), strict=True))
    raise InputError(f"no two neighbouring markers are often seen together ({shares}). Film it from their side.")
