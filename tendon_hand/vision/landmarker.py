"""Finding the operator's hand in pictures, with MediaPipe. It all happens in this process."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any, Self

import numpy as np

from tendon_hand.errors import InputError, TendonHandError, needs_extra
from tendon_hand.vision.hand_selector import Detection, HandSelector
from tendon_hand.vision.landmarks import CHAINS, LandmarkFrame, Picture, is_hand
from tendon_hand.vision.opencv import LIBRARIES_CURE, cv2

with needs_extra("vision"):
    import mediapipe

_WITHOUT_USAGE_DATA = "0.10.33"
_SHOWN_WIDTH = 480  # pixels


class Landmarker:
    """Takes the frames of one source in order, for the length of a `with` block."""

    def __init__(self, model: bytes) -> None:
        if (installed := version("mediapipe")) != _WITHOUT_USAGE_DATA:
            raise TendonHandError(
                f"mediapipe {installed} is installed, and releases after {_WITHOUT_USAGE_DATA} send usage data to "
                f"Google. Run `pip install mediapipe=={_WITHOUT_USAGE_DATA}`."
            )
        self._model = model
        # Looking for a second hand more than doubles a frame's time, so that is done only once one has been seen.
        self._for_one = create_landmarker(model, hands=1)
        self._for_two: Any = None
        self._selector = HandSelector()
        self._stamp = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for each in filter(None, (self._for_one, self._for_two)):
            each.close()

    def observe(self, time: float, picture: Picture) -> LandmarkFrame:
        """The operator's hand in the picture of `time` [s]."""
        landmarker = self._for_one
        if self._selector.sees_others:
            landmarker = self._for_two = self._for_two or create_landmarker(self._model, hands=2)
        self._stamp = max(self._stamp + 1, round(1e3 * time))
        image = mediapipe.Image(mediapipe.ImageFormat.SRGB, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
        found = landmarker.detect_for_video(image, self._stamp)
        hands = [
            Detection(
                np.array([(each.x, each.y, each.z) for each in world]),
                np.array([(each.x, each.y) for each in flat]) * picture.shape[1::-1],
                sides[0].category_name,
            )
            for world, flat, sides in zip(
                found.hand_world_landmarks, found.hand_landmarks, found.handedness, strict=True
            )
        ]
        hand = self._selector.select(time, [each for each in hands if is_hand(each.points)])
        return (
            LandmarkFrame(time, hand.points, hand.pixels, picture) if hand else LandmarkFrame(time, None, None, picture)
        )


def create_landmarker(model: bytes, hands: int) -> Any:
    """MediaPipe's own, for video. Close it, or its finaliser prints a traceback."""
    vision = mediapipe.tasks.vision
    base = mediapipe.tasks.BaseOptions(model_asset_buffer=model)
    try:
        with _native_log_hidden():
            options = vision.HandLandmarkerOptions(base, vision.RunningMode.VIDEO, num_hands=hands)
            return vision.HandLandmarker.create_from_options(options)
    except OSError as error:
        raise TendonHandError(f"MediaPipe cannot be loaded: {error}. {LIBRARIES_CURE}") from None
    except (RuntimeError, ValueError) as error:
        raise InputError(f"`model=` is not a hand_landmarker.task: {error}") from None


def annotated(observation: LandmarkFrame) -> Picture | None:
    """A small copy of the picture with the landmarks on it, in red, green and blue."""
    if observation.picture is None:
        return None
    scale = _SHOWN_WIDTH / max(observation.picture.shape[:2])
    picture: Picture = cv2.cvtColor(cv2.resize(observation.picture, None, fx=scale, fy=scale), cv2.COLOR_BGR2RGB)
    if observation.pixels is not None:
        pixels = np.rint(scale * observation.pixels).astype(np.int32)
        cv2.polylines(picture, list(pixels[CHAINS]), False, (255, 255, 255), 1, cv2.LINE_AA)
        for pixel in pixels.tolist():
            cv2.circle(picture, pixel, 3, (0, 158, 115), -1, cv2.LINE_AA)
    return picture


@contextmanager
def _native_log_hidden() -> Iterator[None]:
    """MediaPipe writes warnings about its own graph to the standard error, and has no setting against it."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
