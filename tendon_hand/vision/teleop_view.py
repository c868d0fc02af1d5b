"""The live view during teleoperation: the hand, and the camera's picture beside it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from tendon_hand.errors import TendonHandError, needs_extra
from tendon_hand.tendons.readings import Array
from tendon_hand.view.live.backend import Alert
from tendon_hand.view.live.hand_backend import HandBackend
from tendon_hand.view.live.page import Page
from tendon_hand.vision.landmarks import CHAINS, MIDDLE_KNUCKLE, LandmarkFrame, Picture, palm_length
from tendon_hand.vision.robots import RealRobot, SimulatedRobot

with needs_extra("view"):
    from PIL import Image, ImageDraw

_SKETCH_SIZE = (480, 360)
_SKETCH_PALM = 140  # pixels
_MAX_WAIT = 60.0  # s for a browser


class OperatorFeed:
    """What the page shows of the operator."""

    def __init__(self, backend: HandBackend) -> None:
        self._backend = backend
        self._observation = LandmarkFrame(0.0, None)
        self.show("Starting")

    def show(self, activity: str, observation: LandmarkFrame | None = None) -> None:
        """A few words on what is going on, and the latest frame if there is a new one."""
        self._backend.activity = activity
        self._observation = observation or self._observation

    def camera(self) -> Picture | None:
        observation = self._observation
        if observation.picture is None:
            return _sketch(observation.points)
        from tendon_hand.vision.landmarker import annotated

        return annotated(observation)


@contextmanager
def served(robot: SimulatedRobot | RealRobot, host: str, port: int | None) -> Iterator[tuple[OperatorFeed, Page]]:
    """Serve the page. At the end a real hand is stopped first, so that the page's last word on its torque is true."""
    backend = HandBackend(robot.hand, driver=robot.lock)
    feed = OperatorFeed(backend)
    farewell = Alert("note", "Teleoperation has ended.")
    with Page(backend, host, port, feed.camera) as page:
        try:
            with page.in_background():
                yield feed, page
        except TendonHandError as error:
            if not (isinstance(robot, RealRobot) and str(error) == robot.fault):  # which the page already shows
                farewell = Alert("fault", f"Teleoperation has ended: {error}")
            raise
        finally:
            if isinstance(robot, RealRobot):
                backend.stop()
            page.end(farewell)


def wait_for_a_browser(page: Page, stopped: Callable[[], bool]) -> None:
    """Wait until a browser opens the page; for a minute at most, so that a run which nobody watches still ends."""
    deadline = time.monotonic() + _MAX_WAIT
    while not (page.is_watched or stopped()) and time.monotonic() < deadline:
        time.sleep(0.05)


def _sketch(points: Array | None) -> Picture:
    """Landmarks that came with no picture, seen along z, with y downwards as MediaPipe has it."""
    image = Image.new("RGB", _SKETCH_SIZE, (52, 58, 64))
    if points is not None:
        pixels = _SKETCH_PALM * (points - points[MIDDLE_KNUCKLE])[:, :2] / palm_length(points)
        pixels += np.divide(_SKETCH_SIZE, 2)
        draw = ImageDraw.Draw(image)
        for chain in pixels[CHAINS]:
            draw.line(chain.ravel().tolist(), fill="white", width=2)
        for pixel in pixels.tolist():
            draw.circle(pixel, 5, fill=(0, 158, 115))
    return np.asarray(image)
