"""The model's cameras, as `Image` and `CameraInfo`."""

import time
from array import array
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.publisher import Publisher
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from mujoco_twin.node.diagnostics import Diagnostics
from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.state_publisher import CHECK_PERIOD
from tendon_hand import Hand, TendonHandError
from tendon_hand.description.sensors import ModelCamera, cameras_of
from tendon_hand.tendons.readings import Array

if TYPE_CHECKING:
    from tendon_hand.view.render.camera_process import CameraProcess

_DEPTH = 2


class _Topics(NamedTuple):
    camera: ModelCamera
    image: Publisher
    info: Publisher


class CameraPublisher:
    """Another process draws, and a thread waits for it. A tick only copies the state, when the last picture is done."""

    def __init__(self, endpoints: Endpoints, hand: Hand, stamp: Callable[[], Time], diagnostics: Diagnostics) -> None:
        self._hand = hand
        self._stamp = stamp
        self._endpoints = endpoints
        self._diagnostics = diagnostics
        diagnostics.clear_status("cameras")
        self._topics = [
            _Topics(
                camera,
                endpoints.publisher(Image, f"cameras/{camera.name}/image_raw", _DEPTH),
                endpoints.publisher(CameraInfo, f"cameras/{camera.name}/camera_info", _DEPTH),
            )
            for camera in cameras_of(hand.model)
        ]
        self._thread = ThreadPoolExecutor(1)
        self._process: CameraProcess | None = None
        self._drawing: Future[None] | None = None
        self._due = 0.0

    def publish(self, rate: float) -> None:
        """Start on the next pictures if they are due, at most `rate` times a second."""
        if (now := time.monotonic()) < self._due or (self._drawing and not self._drawing.done()):
            return
        try:
            if self._drawing:
                self._drawing.result()
        except TendonHandError as error:
            self._endpoints.node.get_logger().error(f"the cameras are off: {error}")
            self._diagnostics.set_status("cameras", DiagnosticStatus.ERROR, str(error), {})
            self._topics = []
        self._drawing = None
        wanted = [each for each in self._topics if any(topic.get_subscription_count() for topic in each[1:])]
        self._due = max(self._due + 1 / rate, now) if wanted else now + CHECK_PERIOD
        if wanted:
            state = self._hand.binding.compiled.state()
            self._drawing = self._thread.submit(self._draw, wanted, state, self._stamp())

    def close(self) -> None:
        self._topics = []
        for _ in range(2):  # first to end a picture that is being drawn; then for a process that was just starting
            if self._process:
                self._process.close()
            self._thread.shutdown()

    def _draw(self, wanted: list[_Topics], state: Array, stamp: Time) -> None:
        from tendon_hand.view.render.camera_process import CameraProcess

        for camera, images, infos in wanted:
            header = Header(stamp=stamp, frame_id=self._endpoints.frame(camera.frame))
            width, height = camera.size
            if images.get_subscription_count():
                self._process = self._process or CameraProcess(self._hand.model)
                image = Image(header=header, width=width, height=height, encoding="rgb8", step=3 * width)
                image.data = array("B", self._process.render(camera, state))
                images.publish(image)
            infos.publish(_info(camera, header))


def _info(camera: ModelCamera, header: Header) -> CameraInfo:
    focal_x, focal_y = camera.focal
    centre_x, centre_y = camera.centre
    rows = [[focal_x, 0.0, centre_x], [0.0, focal_y, centre_y], [0.0, 0.0, 1.0]]
    return CameraInfo(
        header=header,
        width=camera.size[0],
        height=camera.size[1],
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=[value for row in rows for value in row],
        r=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        p=[value for row in rows for value in (*row, 0.0)],
    )
