"""Pictures with their times, from a film or a camera."""

import math
import sys
import time
import warnings
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple

from tendon_hand.errors import HardwareError, InputError, needs_extra
from tendon_hand.vision.landmarks import Picture
from tendon_hand.vision.opencv import cv2

_MAX_PIXELS = 8192 * 4320
_MIN_DECODED = 0.9  # of the film's stated length
_MIN_SLOW_MOTION_RATE = 100  # frames a second; an ordinary film falls short of its tag's rate in dim light


class VideoFrame(NamedTuple):
    """`time` counts from the first frame [s]."""

    time: float
    picture: Picture


class Film:
    """A video file, upright as its rotation flag says, and with each frame's own time stamp, in real time.

    Attributes:
        duration: As its header states it [s], or 0.
    """

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: there is no such file. Check the path.")
        self.path = path
        capture = self._open()
        rate = capture.get(cv2.CAP_PROP_FPS)
        played = max(capture.get(cv2.CAP_PROP_FRAME_COUNT) / rate, 0.0) if rate > 0 else 0.0
        pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        is_readable = pixels <= _MAX_PIXELS and capture.grab()
        capture.release()
        if not is_readable:
            raise InputError(f"{path}: cannot be read as a video. Save it as an MP4, in H.264 or H.265, of at most 8K.")
        self._slowdown = _slowdown(path, rate) if rate > 0 else 1.0
        self.duration: float = played / self._slowdown

    def frames(self) -> Generator[VideoFrame, None, None]:
        capture = self._open()
        start = None
        latest = -1.0
        try:
            while (read := capture.read())[0]:
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1e3 / self._slowdown
                start = stamp if start is None else start
                if stamp - start > latest:
                    latest = stamp - start
                    yield VideoFrame(latest, read[1])
        finally:
            capture.release()
        if latest + 1 < _MIN_DECODED * self.duration:
            message = f"{self.path}: only {latest:.1f} s of its {self.duration:.1f} s can be read. Copy it again."
            warnings.warn(message, stacklevel=2)

    def _open(self) -> "cv2.VideoCapture":
        capture = cv2.VideoCapture(str(self.path.resolve()), cv2.CAP_FFMPEG)
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        return capture


def _slowdown(path: Path, rate: float) -> float:
    """How many times slower than life the film's stamps run, which have `rate` frames a second.

    Android stamps slow motion and time lapses for playback, and states the camera's rate in a tag. An iPhone's
    original has true stamps.
    """
    with needs_extra("vision"):
        import av

    try:
        with av.open(str(path.resolve()), metadata_errors="ignore") as movie:
            captured = float(movie.metadata.get("com.android.capture.fps", rate))
    except (av.FFmpegError, ValueError):
        return 1.0
    if max(_MIN_SLOW_MOTION_RATE, 1.9 * rate) <= captured < math.inf:
        return round(captured / rate)  # the playback rate is a mean, and a little off its nominal value
    return captured / round(rate) if 0 < captured < rate / 3 and rate >= 1 else 1.0


def camera_frames(device: int | str) -> Generator[VideoFrame, None, None]:
    """The frames of the camera with this number or device file, stamped as they arrive."""
    capture = cv2.VideoCapture(device, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
    try:
        if not capture.isOpened():
            found = ", ".join(sorted(map(str, Path("/dev").glob("video*")))) or "none"
            raise HardwareError(
                f"camera {device} cannot be opened (video devices: {found}). Plug one in, close other programs that "
                "use it, and check that you may: on Linux, join the group `video`. Or name a video file instead."
            )
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 1)
        start = None
        while (read := capture.read())[0]:
            start = start or time.monotonic()
            yield VideoFrame(time.monotonic() - start, read[1])
        raise HardwareError(f"camera {device} gives no more pictures. Check its cable, and that nothing else uses it.")
    finally:
        capture.release()
