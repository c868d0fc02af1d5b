"""`LiveView`, and the blocking form of it that the command line uses."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Self

from tendon_hand.description.protocol import HandProtocol
from tendon_hand.errors import InputError
from tendon_hand.hardware.emulator.emulator import Emulator
from tendon_hand.scenes.scene import SCENES, Scene
from tendon_hand.sim.hand import Hand
from tendon_hand.view.desktop import LOOPBACK
from tendon_hand.view.live.hand_backend import HandBackend
from tendon_hand.view.live.simulation_thread import SimulationThread
from tendon_hand.view.stepper import Steppable
from tendon_hand.world.world import World


class LiveView:
    """A page that shows and controls a hand, a world or a scene, served for the length of a `with` block.

    A simulation runs in real time, in the background. Any other `HandProtocol` keeps its own time, and is drawn from
    the states that it reports. The page has no password: whoever can connect to it has control.

    Args:
        subject: What to show. An `Emulator` is only watched, and the page's Reset clears its faults.
        host: The address to listen on. Default: this machine alone.
        port: 0 is any free one. Default: the first free one from 8080.
        paused: Whether a simulation starts paused.

    Attributes:
        url: The page's address, once the block is entered.

    Raises:
        InputError: On entering the block, if the address cannot be had or the subject is of another kind.
        TendonHandError: On entering the block, if the extra `view` is not installed.
    """

    url: str

    def __init__(
        self,
        subject: HandProtocol | World | Scene | Emulator,
        *,
        host: str = LOOPBACK,
        port: int | None = None,
        paused: bool = False,
    ) -> None:
        self._subject = subject
        self._host = host
        self._port = port
        self._paused = paused

    def __enter__(self) -> Self:
        from tendon_hand.view.live.page import Page

        backend = self._backend = _backend_for(self._subject, self._paused)
        wait = backend.wait if isinstance(backend, HandBackend) else time.sleep
        with ExitStack() as stack:
            page = stack.enter_context(Page(backend, self._host, self._port))
            if isinstance(backend, SimulationThread):
                stack.enter_context(backend)
            stack.enter_context(page.in_background(wait))
            self.url = page.url
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @contextmanager
    def editing(self) -> Iterator[None]:
        """A block in which the view leaves its subject alone. Command, read and edit the subject only in one.

        A simulation stands still meanwhile. After 3 s, the page says that it is not live.
        """
        with self._backend.lock:
            yield


def serve(
    subject: Steppable,
    name: str,
    *,
    host: str,
    port: int | None,
    stopped: Callable[[], bool],
    on_ready: Callable[[str], None],
    reload: Callable[[], Steppable] | None = None,
) -> None:
    """Serve a simulation from the calling thread. The page also offers the shipped hand and the ready-made scenes.

    Args:
        subject: What to show first.
        name: Its name in the page's list of scenes.
        host: The address to listen on.
        port: As for `LiveView`.
        stopped: Polled once a frame; serving ends when it is true.
        on_ready: Called with the page's address.
        reload: Reads the subject from its files again, for the page's Reload.
    """
    from tendon_hand.view.live.page import Page

    scenes: dict[str, Callable[[], Steppable]] = {"hand": Hand.load}
    scenes |= {each: partial(Scene.load, each) for each in SCENES}
    scenes[name] = lambda: subject
    simulation = SimulationThread(scenes, name, reload=reload)
    with Page(simulation, host, port) as page, simulation:
        on_ready(page.url)
        page.serve(stopped)


def _backend_for(subject: HandProtocol | World | Scene | Emulator, paused: bool) -> SimulationThread | HandBackend:
    if isinstance(subject, Steppable) or not isinstance(subject, HandProtocol | Emulator):
        return SimulationThread({"": lambda: subject}, "", paused)  # which refuses what it cannot step
    if paused and not isinstance(subject, Emulator):
        raise InputError("`paused=True` is for a simulation, and this hand keeps its own time.")
    return HandBackend(subject)
