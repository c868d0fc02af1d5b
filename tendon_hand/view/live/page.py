"""The live view's page, kept up to date with a backend."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any, Self

from tendon_hand.errors import needs_extra
from tendon_hand.view.camera import fixed_geometry
from tendon_hand.view.frame import Frame
from tendon_hand.view.live.backend import Alert, Backend, Capabilities, Status
from tendon_hand.view.live.requests import Requests
from tendon_hand.view.live.status_bar import StatusBar, by_urgency, status_line
from tendon_hand.view.occlusion import cords_are_hidden

with needs_extra("view"):
    from tendon_hand.view.live.camera_panel import CameraFeed, CameraPanel
    from tendon_hand.view.live.controls import Controls
    from tendon_hand.view.live.readouts import Readouts
    from tendon_hand.view.live.scene_graph import SceneGraph
    from tendon_hand.view.live.server import Server

_FRAME_PERIOD = 1 / 30  # s
_NUMBERS_PERIOD = 0.1  # s
_IDLE_PERIOD = 0.1  # s
_MAX_REST = 0.25  # s


class Page:
    """Serves a backend to browsers.

    The thread that calls `serve` alone uses the backend, Stop apart, and the server's event loop alone uses viser.
    """

    def __init__(self, backend: Backend, host: str, port: int | None, camera: CameraFeed | None = None) -> None:
        self._backend = backend
        self._camera = camera
        self._requests = Requests(backend)
        self._server = Server(host, port, self._requests.stop)
        self.url = self._server.url
        self._capabilities: Capabilities | None = None
        self._readouts: Readouts | None = None
        self._framed: tuple[object, ...] = ()
        self._folder: Any = None
        self._numbers_due = 0.0
        self._model: object = None
        self._geometry = 0
        self._server.call(self._set_up)
        self._refresh()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()
        self._requests.close()

    @property
    def is_watched(self) -> bool:
        """Whether a browser is connected."""
        return bool(self._server.get_clients())

    def end(self, farewell: Alert) -> None:
        """Leave the browsers with the last frame and this message, which then take the silence for no fault."""
        self._numbers_due = 0.0
        self._refresh()
        bar = self._bar
        alerts = by_urgency([*bar.alerts, farewell])
        self._server.call(self._server.send_heartbeat, StatusBar("ended", alerts, "", can_stop=False, has_ended=True))
        self._server.drain()

    def serve(self, stopped: Callable[[], bool], wait: Callable[[float], object] = time.sleep) -> None:
        """Carry out the user's requests, and draw while a browser is connected, until `stopped()`.

        Args:
            stopped: Polled once a frame.
            wait: Passes a number of seconds between frames.
        """
        while not stopped():
            began = time.monotonic()
            is_watched = self.is_watched
            self._requests.carry_out()
            if is_watched:
                self._refresh()
            spent = time.monotonic() - began
            period = _FRAME_PERIOD if is_watched else _IDLE_PERIOD
            wait(max(period - spent, min(2 * spent, _MAX_REST)))  # drawing leaves the physics most of the time

    @contextmanager
    def in_background(self, wait: Callable[[float], object] = time.sleep) -> Iterator[None]:
        """`serve` in a thread of its own, for the length of a `with` block."""
        stop = Event()
        drawing = Thread(target=self.serve, args=(stop.is_set, wait), name="page", daemon=True)
        drawing.start()
        try:
            yield
        finally:
            stop.set()
            drawing.join()

    def _refresh(self) -> None:
        self._server.call(self._draw, *self._backend.snapshot())
        if self._camera:
            self._server.call(self._camera_panel.show, self._camera())

    def _set_up(self) -> None:
        gui = self._server.gui
        gui.configure_theme(show_logo=False, show_share_button=False, brand_color=(0, 114, 178))
        gui.main_panel.dock_right()
        gui.main_panel.set_width(340)
        self._scene = SceneGraph(self._server)
        if self._camera:
            self._camera_panel = CameraPanel(gui)

    def _draw(self, capabilities: Capabilities, status: Status, frame: Frame | None) -> None:
        if capabilities != self._capabilities:
            self._build_controls(capabilities)
        if frame:
            self._aim(capabilities, frame)
            self._scene.draw(frame)
        if (now := time.monotonic()) >= self._numbers_due:
            self._numbers_due = now + _NUMBERS_PERIOD
            if frame:
                self._show_numbers(status, frame)
            alerts = by_urgency([*self._requests.alerts, *status.alerts])
            self._bar = StatusBar(status_line(status) if frame else "", alerts, status.stale, capabilities.can_stop)
            self._server.send_heartbeat(self._bar)

    def _aim(self, capabilities: Capabilities, frame: Frame) -> None:
        """Only for a changed model: a node that comes back with the same hand leaves the user's camera alone."""
        if frame.model is not self._model:
            self._model = frame.model
            self._geometry = fixed_geometry(frame.model)
        if (framed := (capabilities.scene, capabilities.viewpoint, self._geometry)) != self._framed:
            self._framed = framed
            self._scene.aim(frame, capabilities.viewpoint)
            self._scene.see_through = cords_are_hidden(frame.model, *capabilities.viewpoint)

    def _build_controls(self, capabilities: Capabilities) -> None:
        gui = self._server.gui
        if self._folder:
            self._folder.remove()
        if self._readouts:
            self._readouts.remove()
        self._capabilities = capabilities
        self._readouts = None
        self._numbers_due = 0.0
        self._folder = gui.add_folder(None, order=0)
        with self._folder:
            self._controls = Controls(gui, self._backend, capabilities, self._scene, self._requests)

    def _show_numbers(self, status: Status, frame: Frame) -> None:
        self._scene.keep_in_sight(frame)
        self._controls.show(status, frame)
        if self._readouts and not self._readouts.fits(frame):
            self._readouts.remove()
            self._readouts = None
        self._readouts = self._readouts or Readouts(self._server.gui, frame)
        self._readouts.show(frame, status.temperatures)
