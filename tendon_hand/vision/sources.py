"""A camera, a film or a CSV, as a stream of the operator's landmarks."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from tendon_hand.logs.table_text import WORKBOOKS
from tendon_hand.vision.landmark_model import load_model
from tendon_hand.vision.landmarks import LandmarkFrame, read_landmarks
from tendon_hand.vision.real_time import NewestFrames

Source = int | str | os.PathLike[str]
SILENCE = 1.0  # s with no frame, after which the operator counts as lost
_TABLES = (".csv", ".tsv", ".txt", *WORKBOOKS)


def camera_of(source: Source) -> int | str | None:
    """The camera's number or device file, if the source is one."""
    text = str(source)
    if text.isascii() and text.isdigit() and len(text) < 4:
        return int(text)
    return text if text.startswith(("/dev/video", "/dev/v4l/")) else None


class LandmarkSource:
    """Open for the length of a `with` block. Entering it raises if the source or the model is missing.

    Attributes:
        duration: A file's [s]; 0 for a camera.
    """

    def __init__(self, source: Source, model: str | os.PathLike[str] | None, sha256: str | None) -> None:
        self.duration = 0.0
        self._source = source
        self._model = model
        self._sha256 = sha256
        self._newest: NewestFrames[Any] | None = None
        self._observe: Callable[..., LandmarkFrame] = LandmarkFrame

    def __enter__(self) -> Self:
        camera = camera_of(self._source)
        path = Path(str(self._source))
        self._frames: Iterable[Any]
        with ExitStack() as stack:
            if camera is None and path.suffix.lower() in _TABLES:
                self._frames = rows = read_landmarks(path)
                self.duration = rows[-1].time
            else:
                from tendon_hand.vision.video import Film, camera_frames

                if camera is None:
                    film = Film(path)
                    self.duration = film.duration
                    self._frames = film.frames()
                else:
                    next(camera_frames(camera))  # so that its absence is told before any download
                    self._frames = camera_frames(camera)
                model = load_model(self._model, self._sha256)
                from tendon_hand.vision.landmarker import Landmarker

                self._observe = stack.enter_context(Landmarker(model)).observe
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def dropped(self) -> int:
        """The frames that were skipped to keep up."""
        return self._newest.dropped if self._newest else 0

    def observations(
        self, real_time: bool, stopped: Callable[[], bool], on_silence: Callable[[], object] = lambda: None
    ) -> Iterator[LandmarkFrame]:
        """The landmarks of each frame, or in `real_time` of the newest. They end with the source, or once `stopped`.

        `on_silence` is called again and again while the source has given no frame for a second.
        """
        frames = self._frames
        if real_time:
            frames = self._newest = self._stack.enter_context(NewestFrames(self._frames))
        heard_at = time.monotonic()
        for frame in frames:
            if stopped():
                return
            if frame is not None:
                yield self._observe(*frame)
                heard_at = time.monotonic()
            elif time.monotonic() - heard_at > SILENCE:
                on_silence()
