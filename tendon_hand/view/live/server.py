"""viser's server, made safe to update from another thread, kept to its address and away from outside services."""

import asyncio
import contextlib
import io
import json
import re
import socket
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import viser
import websockets.asyncio.server
from viser._messages import RunJavascriptMessage

from tendon_hand.errors import InputError
from tendon_hand.view.live.status_bar import StatusBar

_USUAL_PORTS = range(8080, 8180)
_THIS_MACHINE = r"(localhost|127(\.\d+){3}|\[?::1\]?)"
_DRAIN_TIME = 0.2  # s
_Result = TypeVar("_Result")


class Server(viser.ViserServer):
    """Everything that adds, changes or removes a viser handle must go through `call`.

    viser signals each update with an `asyncio.Event`, which is not thread-safe. Set from another thread, it can
    raise, or lose the wake-up, after which a browser stays connected and is sent nothing more.
    """

    def __init__(self, host: str, port: int | None, on_stop: Callable[[], None] = lambda: None) -> None:
        """With no port, the first free one from 8080. `on_stop` is called in the event loop when Stop is pressed."""
        # viser would move on from any port that is taken, and hang on a bad host.
        port = _free_port(host, _USUAL_PORTS if port is None else [port])
        is_ready = asyncio.Event()
        with contextlib.redirect_stdout(io.StringIO()), _restricted(host, is_ready, on_stop):  # viser prints a banner
            super().__init__(host=host, port=port, label="tendon_hand", verbose=False)
        self._last_heartbeat: RunJavascriptMessage | None = None
        self.call(self._install_script)
        self.call(is_ready.set)

    @property
    def url(self) -> str:
        """The page's address."""
        host = socket.gethostname() if self.get_host() in ("0.0.0.0", "::") else self.get_host()
        return f"http://{f'[{host}]' if ':' in host else host}:{self.get_port()}"

    def call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """Run a function in the server's event loop, and wait for its result. Its updates are sent together."""

        async def run() -> _Result:
            return function(*arguments)

        return asyncio.run_coroutine_threadsafe(run(), self.get_event_loop()).result()

    def send_heartbeat(self, bar: StatusBar) -> None:
        """Tell the browsers that all that was sent is current, and what their bar says. See page.js."""
        self._websock_server.get_message_buffer().remove_from_buffer(lambda each: each is self._last_heartbeat)
        self._last_heartbeat = RunJavascriptMessage(
            f"twinPage.heartbeat({time.monotonic()}, {json.dumps(asdict(bar))})"
        )
        self._websock_server.queue_message(self._last_heartbeat)

    def drain(self) -> None:
        """Send what is waiting. `stop` would drop it."""
        self.call(self.flush)
        asyncio.run_coroutine_threadsafe(asyncio.sleep(_DRAIN_TIME), self.get_event_loop()).result()

    def request_share_url(self, verbose: bool = True) -> Any:
        """Do nothing. viser would open a tunnel to an outside service, which a client can ask for with no button."""
        return None

    def stop(self) -> None:
        """Close the port and every connection."""
        with contextlib.redirect_stdout(io.StringIO()):
            super().stop()

    def _install_script(self) -> None:
        style, script = (Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", "page.js"))
        self._websock_server.queue_message(RunJavascriptMessage(f"const STYLE = {json.dumps(style)};\n{script}"))


@contextlib.contextmanager
def _restricted(host: str, is_ready: asyncio.Event, on_stop: Callable[[], None]) -> Iterator[None]:
    """Give the socket server that viser starts inside this block three rules for which viser has no setting.

    On loopback it refuses the pages of other sites, which a browser lets through. And connections wait until
    `is_ready`, since viser's constructor makes updates from the calling thread. A connection to `/stop` is a press
    of Stop, and is answered.
    """
    module: Any = websockets.asyncio.server
    serve = module.serve
    origins = [re.compile(rf"https?://{_THIS_MACHINE}(:\d+)?"), None] if re.fullmatch(_THIS_MACHINE, host) else None

    def serve_restricted(handler: Callable[[Any], Awaitable[None]], *arguments: Any, **settings: Any) -> Any:
        async def handle_when_ready(connection: Any) -> None:
            await is_ready.wait()
            if connection.request.path == "/stop":
                on_stop()
                with contextlib.suppress(websockets.ConnectionClosed):
                    await connection.send("arrived")
            else:
                await handler(connection)

        return serve(handle_when_ready, *arguments, origins=origins, **settings)

    module.serve = serve_restricted
    try:
        yield
    finally:
        module.serve = serve


def _free_port(host: str, ports: range | list[int]) -> int:
    if not host.strip():
        raise InputError("the host is empty. Give 127.0.0.1 for this machine alone, or 0.0.0.0 for every network.")
    for port in ports:
        try:
            with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
                return probe.getsockname()[1]
        except (OSError, OverflowError, TypeError) as error:
            reason = str(getattr(error, "strerror", None) or error).split(" (while")[0]
    raise InputError(f"cannot listen on {host}, port {port}: {reason}. Choose another port or host.")
