"""`--teleop.type=tendon_hand_camera`: a person's hand in front of a camera."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from threading import Event, main_thread
from typing import Any

from lerobot.configs.parser import parse_arg
from lerobot.teleoperators import Teleoperator, TeleoperatorConfig
from lerobot.utils.decorators import check_if_already_connected, check_if_not_connected

from lerobot_robot_tendon_hand.features import UNATTENDED, HandFeatures, key_of
from tendon_hand import HandDescription, Retargeter
from tendon_hand.vision.follower import Follower
from tendon_hand.vision.sources import LandmarkSource

_NAME = "tendon_hand_camera"
_log = logging.getLogger(__name__)


@TeleoperatorConfig.register_subclass(_NAME)
@dataclass(kw_only=True)
class TendonHandCameraConfig(TeleoperatorConfig):
    # A camera's number, a video, or a CSV of landmarks.
    source: str = "0"
    # The robot hand's spec. Default: that of --robot.spec, or the shipped hand.
    spec: str | None = None
    # A profile from `tendon-hand teleop --learn`.
    operator: str | None = None
    # By robot finger: which of yours it follows.
    follow: dict[str, str] = field(default_factory=dict)
    # MediaPipe's hand_landmarker.task. Default: Google's, downloaded once.
    model: str | None = None
    # The checksum of another model.
    sha256: str | None = None


class TendonHandCamera(Teleoperator):
    """Tracks in a thread of its own, from the first `get_action`, which returns the newest targets at once.

    While the hand is out of sight, or once a file has ended, the last targets are held and marked `UNATTENDED`.
    """

    config_class = TendonHandCameraConfig
    name = _NAME

    def __init__(self, config: TendonHandCameraConfig) -> None:
        self._stack: ExitStack | None = None
        super().__init__(config)
        self.config = config
        description = HandDescription.load(config.spec or parse_arg("robot.spec"))
        self._retargeter = Retargeter(description, operator=config.operator, follow=config.follow)
        knuckles = {joint for each in description.knuckles.values() for joint in each}
        fingers = {joint for group in description.groups if knuckles.intersection(group) for joint in group}
        self._keys = list(HandFeatures(description, (), set(description.movable) - fingers).actions)

    @property
    def action_features(self) -> dict[str, Any]:
        return dict.fromkeys(self._keys, float)

    @property
    def feedback_features(self) -> dict[str, Any]:
        return {}

    @property
    def is_connected(self) -> bool:
        return self._stack is not None

    @property
    def is_calibrated(self) -> bool:
        return True

    def calibrate(self) -> None:
        """`tendon-hand teleop --learn` writes an operator's profile."""

    def configure(self) -> None:
        """`connect` does all that is needed."""

    def send_feedback(self, feedback: dict[str, Any]) -> None:
        """A camera can show the operator nothing."""

    @check_if_already_connected
    def connect(self, calibrate: bool = True) -> None:
        config = self.config
        self._action: dict[str, float] = {UNATTENDED: 1.0}
        self._tracking: Future[None] | None = None
        self._stop = Event()
        with ExitStack() as stack:
            self._source = stack.enter_context(LandmarkSource(config.source, config.model, config.sha256))
            self._thread = stack.enter_context(ThreadPoolExecutor(1, "hand tracking"))
            stack.callback(self._stop.set)
            self._stack = stack.pop_all()

    @check_if_not_connected
    def get_action(self) -> dict[str, Any]:
        self._tracking = self._tracking or self._thread.submit(self._track)
        if self._tracking.done():
            self._tracking.result()  # raises what stopped the camera
        return dict(self._action)

    @check_if_not_connected
    def disconnect(self) -> None:
        stack, self._stack = self._stack, None
        assert stack
        stack.close()

    def _track(self) -> None:
        follower, status = Follower(self._retargeter, {}), ""

        def is_over() -> bool:
            return self._stop.is_set() or not main_thread().is_alive()

        def lose_operator() -> None:
            self._action = self._action | {UNATTENDED: 1.0}

        for observation in self._source.observations(True, is_over, lose_operator):
            targets = follower.update(observation) or {}
            action = {key_of(follower.verb, name): value for name, value in targets.items()}
            self._action = action | ({} if observation.points is not None else {UNATTENDED: 1.0})
            if follower.status != status:
                _log.info(status := follower.status)
        lose_operator()
