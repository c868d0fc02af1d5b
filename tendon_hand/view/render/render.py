"""`render`: a picture or a clip of a hand, a world or a scene."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from tendon_hand.description.hand_description import source_files
from tendon_hand.errors import InputError, finite, shown
from tendon_hand.logs.commands import read_commands
from tendon_hand.logs.log import Command
from tendon_hand.outputs import check_replaceable
from tendon_hand.sim.hand import Hand
from tendon_hand.view.poses import pose_closures
from tendon_hand.view.render import motions
from tendon_hand.view.render.pictures import RenderSettings, is_clip, record
from tendon_hand.view.stepper import Steppable, Stepper
from tendon_hand.world.model_file import asset_paths

SIDES = range(64, 4097)  # pixels
_MAX_DURATION = 1e6  # s
_SETTLING_TIME = 1.0  # s
_STILL_PERIOD = 0.01  # s between reports of progress


@dataclass(frozen=True)
class RenderResult:
    """What `render` wrote.

    Attributes:
        path: The file.
        seconds: The simulated time that was run [s].
    """

    path: Path
    seconds: float

    def to_dict(self) -> dict[str, Any]:
        """The same as plain values, ready for JSON."""
        return {"path": str(self.path), "seconds": self.seconds}


def render(
    subject: Steppable,
    out: str | PathLike[str],
    *,
    pose: str | None = None,
    pull: Mapping[str, float] | None = None,
    flex: Mapping[str, float] | None = None,
    reel: Mapping[str, float] | None = None,
    commands: str | PathLike[str] | None = None,
    grasp: str | None = None,
    seconds: float | None = None,
    fps: float = 25,
    size: tuple[int, int] = (960, 720),
    azimuth: float | None = None,
    elevation: float | None = None,
    see_through: bool | None = None,
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> RenderResult:
    """Run a simulation on from where it is, and write a picture of its end or a clip of it all.

    A hand eases into what `pose`, `pull`, `flex` and `reel` ask for, over 1 s. With no command at all, a clip of a
    hand tours the poses.

    Args:
        subject: A `Hand`, a `World` or a `Scene`. It is left as the run ends.
        out: A .png picture, or a .gif or .mp4 clip.
        pose: "open", "fist", "pinch" or "point".
        pull: Tensions by finger [N].
        flex: Closures by finger, from 0 to 1.
        reel: Cord to take in, by finger [m].
        commands: A CSV of timed commands. With it, the other commands are given at once.
        grasp: "ball" or "cylinder": reset the hand, and hold one out to it. The default pose is then a fist.
        seconds: Simulated time to run [s]. Default: until 1 s after the last command.
        fps: Frames for each simulated second of a clip.
        size: Width and height, each from 64 to 4096 pixels.
        azimuth: The way that the camera looks [°]. Default: at a hand's palm.
        elevation: Negative looks down [°].
        see_through: Whether bodies are translucent. Default: if they would hide the cords.
        force: Replace a file that is write-protected, edited or not ours.
        progress: Called with the share that is done.

    Returns:
        The file's path, and the time that was run.

    Raises:
        InputError: An argument is wrong, the clip is too large, or the file cannot be written.
        TendonHandError: There is no OpenGL, or the extra that writes this kind of file is not installed.
        SimulationError: The simulation diverged.
    """
    path = Path(out)
    settings = _checked_settings(size, azimuth, elevation, see_through)
    if seconds is not None and not 0 <= finite(seconds, "`seconds=`") <= _MAX_DURATION:
        raise InputError(f"`seconds=` must be from 0 to {_MAX_DURATION:.0f}, not {seconds}")
    if finite(fps, "`fps=`") <= 0:
        raise InputError(f"`fps=` must be above 0, not {fps}")
    clip = is_clip(path)
    stepper = Stepper(subject)
    sources = source_files(stepper.hand.description, commands) if stepper.hand else ()
    check_replaceable(path, chain(sources, asset_paths(stepper.world.simulation)), force=force)
    by_verb = {"pull": pull or {}, "flex": flex or {}, "reel": reel or {}}
    targets = [Command(0.0, verb, *each) for verb, values in by_verb.items() for each in values.items()]
    motion = None
    duration = _SETTLING_TIME
    if hand := stepper.hand:
        if pose := pose or ("fist" if grasp and not targets and not commands else None):
            targets = [Command(0.0, "flex", *each) for each in pose_closures(hand.description, pose).items()] + targets
        stepper.spawn_object(grasp)
        motion, duration = _motion(hand, targets, commands, clip)
    elif targets or pose or commands or grasp:
        raise InputError("commands, poses and objects to grasp are for a Hand, and this is a world or a scene.")
    duration = duration if seconds is None else seconds
    count = round(duration * fps) if clip else math.ceil(duration / _STILL_PERIOD - 1e-6)
    period = 1 / fps if clip else duration / max(count, 1)
    record(stepper, path, settings, count, period, motion, progress or (lambda share: None))
    return RenderResult(path, count * period)


def _checked_settings(
    size: tuple[int, int], azimuth: float | None, elevation: float | None, see_through: bool | None
) -> RenderSettings:
    if not isinstance(size, Sequence) or len(size) != 2 or any(side not in SIDES for side in size):
        raise InputError(f"`size=` takes a width and a height from {SIDES[0]} to {SIDES[-1]}, not {shown(size)}")
    finite(azimuth or 0.0, "`azimuth=`")
    finite(elevation or 0.0, "`elevation=`")
    return RenderSettings((int(size[0]), int(size[1])), azimuth, elevation, see_through)


def _motion(
    hand: Hand, targets: list[Command], commands: str | PathLike[str] | None, is_clip: bool
) -> tuple[motions.Motion, float]:
    """The motion, which starts at the hand's present time, and how long it takes [s]."""
    if commands:
        schedule = targets + read_commands(Path(commands), hand.description)
        motion = motions.timed(hand, schedule)
        duration = _SETTLING_TIME + (schedule[-1].time if schedule else 0.0)
    elif targets or not is_clip:
        motion = motions.into_pose(hand, targets)
        duration = motions.EASING + _SETTLING_TIME
    else:
        motion = motions.tour(hand)
        duration = motions.TOUR
    start = hand.time
    return lambda time: motion(time - start), duration
