"""Carrying the user's requests to the backend: Stop at once, and the rest in order."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread

from tendon_hand.errors import TendonHandError
from tendon_hand.view.live.backend import Alert, Backend, NoAnswerError

_REFUSAL_SHOWN_FOR = 5.0  # s
_STOP_AGAIN_AFTER = 0.1  # s


class Requests:
    """A queue for the page's thread. Stop has a thread of its own, so that nothing can hold it up."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._queue: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._carrying_out = Lock()
        self._closed = Event()
        self._stopper: Thread | None = None
        self._stop_failure = ""
        self._refusal = ""
        self._refusal_until = 0.0

    @property
    def is_empty(self) -> bool:
        return self._queue.empty()

    @property
    def alerts(self) -> list[Alert]:
        refusal = self._refusal if time.monotonic() < self._refusal_until else ""
        return [Alert("danger", self._stop_failure), Alert("fault", refusal)]

    def put(self, method: Callable[..., None], *arguments: object) -> None:
        """Queue a call. It is refused while a Stop is on its way, since it could arrive later and undo that."""
        if self._is_stopping:
            self._refuse("Nothing else is sent until Stop has arrived.")
        else:
            self._queue.put(partial(method, *arguments))

    def carry_out(self) -> None:
        """Make the calls that are waiting."""
        with self._carrying_out, suppress(Empty):
            while True:
                try:
                    self._queue.get_nowait()()
                except TendonHandError as error:
                    self._refuse(str(error))

    def stop(self) -> None:
        """Drop the calls that are waiting, and send Stop until it arrives. It returns at once."""
        with suppress(Empty):
            while True:
                self._queue.get_nowait()
        if not self._is_stopping:
            self._stopper = Thread(target=self._stop, name="stop", daemon=True)
            self._stopper.start()

    def close(self) -> None:
        self._closed.set()
        if self._stopper:
            self._stopper.join()

    @property
    def _is_stopping(self) -> bool:
        return bool(self._stopper and self._stopper.is_alive())

    def _stop(self) -> None:
        was_busy = self._carrying_out.locked()
        if self._deliver_stop() or was_busy:  # an earlier Reset may have been carried out after it
            with self._carrying_out:
                self._deliver_stop()

    def _deliver_stop(self) -> bool:
        """Returns whether it had to be sent again."""
        while True:
            try:
                self._backend.stop()
            except NoAnswerError as error:
                self._stop_failure = (
                    f"Stop has not arrived: {error} It is sent again until it does. "
                    "A real hand may still have torque: cut its power."
                )
                if not self._closed.wait(_STOP_AGAIN_AFTER):
                    continue
            except TendonHandError as error:
                self._refuse(str(error))
            was_late = bool(self._stop_failure)
            self._stop_failure = ""
            return was_late

    def _refuse(self, reason: str) -> None:
        self._refusal = reason
        self._refusal_until = time.monotonic() + _REFUSAL_SHOWN_FOR
