"""A simulation that keeps to the wall clock, in a thread of its own."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import Event, RLock, Thread
from typing import Self

from tendon_hand.errors import TendonHandError
from tendon_hand.view.frame import Frame
from tendon_hand.view.grasp_object import SHAPES
from tendon_hand.view.live.backend import Alert, Backend, Capabilities, Status, Verb, movable_objects
from tendon_hand.view.stepper import Steppable, Stepper
from tendon_hand.world.pacer import SECOND, Pacer

_PERIOD = SECOND // 100  # between ticks, and of a single step
_MIN_REST = 0.0005  # s; without it, a slow simulation would never let go of the lock


class SimulationThread(Backend):
    """Steps one of `scenes`, which are loaders by name, for the length of a `with` block.

    `reload` reads the `first` scene from its files again.
    """

    def __init__(
        self,
        scenes: Mapping[str, Callable[[], Steppable]],
        first: str,
        paused: bool = False,
        reload: Callable[[], Steppable] | None = None,
    ) -> None:
        self.lock = RLock()
        """While it is held, the simulation stands still."""
        self._scenes = dict(scenes)
        self._first = first
        self._reload = reload
        self._status = Status(paused=paused)
        self._stop = Event()
        self._thread = Thread(target=self._run, name="physics", daemon=True)
        self._load(first)

    def __enter__(self) -> Self:
        self._pacer.restart()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def snapshot(self) -> tuple[Capabilities, Status, Frame | None]:
        with self.lock:
            if self._thread.ident and not self._thread.is_alive():
                return self._capabilities, Status(stale="The simulation has ended. See the terminal."), None
            try:
                frame = self.stepper.frame()
            except TendonHandError as error:  # an edit has broken the world
                return self._capabilities, replace(self._status, stale=str(error)), None
            hand = self.stepper.hand
            angles = hand.state().angles if hand else {}
            return self._capabilities, replace(self._status, time=frame.time, angles=angles), frame

    def command(self, verb: Verb, values: Mapping[str, float]) -> None:
        with self.lock:
            getattr(self.stepper.hand, verb)(values)

    def pause(self, paused: bool) -> None:
        with self.lock:
            self._status = replace(self._status, paused=paused, factor=None, alerts=())
            self._pacer.restart()

    def step(self) -> None:
        with self.lock:
            self._advance_or_pause(
                lambda: self._pacer.advance(max(_PERIOD, round(SECOND * self.stepper.world.timestep)))
            )

    def reset(self) -> None:
        with self.lock:
            self.stepper.reset()
            self.pause(self._status.paused)

    def reload(self) -> None:
        assert self._reload
        subject = self._reload()
        self._scenes[self._first] = lambda: subject
        self._load(self._first)

    def set_speed(self, speed: float) -> None:
        with self.lock:
            self._status = replace(self._status, speed=speed)

    def spawn_object(self, shape: str | None) -> None:
        with self.lock:
            self.stepper.spawn_object(shape)

    def place(self, name: str, position: tuple[float, ...] | None, pinned: bool) -> None:
        with self.lock:
            assert self.stepper.hand
            self.stepper.hand.place(name, position, pinned=pinned)

    def load_scene(self, scene: str) -> None:
        """The scene that is left is reset, since it may be chosen again."""
        left = self.stepper
        if scene != self._capabilities.scene:
            self._load(scene)
            left.spawn_object(None)
            left.reset()

    def _load(self, scene: str) -> None:
        stepper = Stepper(self._scenes[scene]())
        capabilities = Capabilities()
        if hand := stepper.hand:
            for finger in hand.fingers:  # the first `flex` works out statics, which would be a stall later on
                hand.statics.travel(finger, 0.0)
            capabilities = replace(Capabilities.of_hand(hand.description, stepper.viewpoint), objects=SHAPES)
            movable = {name: at for name, at in movable_objects(hand.description).items() if name in hand.objects}
            capabilities = replace(capabilities, movable=movable)
        capabilities = replace(capabilities, viewpoint=stepper.viewpoint, scenes=tuple(self._scenes), scene=scene)
        capabilities = replace(capabilities, can_reload=bool(self._reload) and scene == self._first)
        with self.lock:
            self.stepper = stepper
            self._capabilities = capabilities
            self._pacer = Pacer(stepper.step, stepper.world.timestep)
            self.pause(self._status.paused)

    def _run(self) -> None:
        measure_at = time.monotonic() + 1
        while not self._stop.is_set():
            due = time.monotonic() + _PERIOD / SECOND
            with self.lock:
                if not self._status.paused:
                    self._advance_or_pause(lambda: self._pacer.follow(self._status.speed, _PERIOD))
                    if due > measure_at:
                        self._status = replace(self._status, factor=self._pacer.measure_factor())
                        measure_at = due + 1
            time.sleep(max(due - time.monotonic(), _MIN_REST))

    def _advance_or_pause(self, advance: Callable[[], None]) -> None:
        try:
            advance()
        except TendonHandError as error:
            self._status = replace(self._status, paused=True, alerts=(Alert("fault", str(error)),))
