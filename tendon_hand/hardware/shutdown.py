"""Switching every connected hand's torque off before the program ends or is suspended."""

import atexit
import os
import signal
import threading
from types import FrameType
from typing import Any, Protocol

from tendon_hand.signals import ending_signals


class Stoppable(Protocol):
    def stop(self, reason: str) -> bool: ...

    def close(self) -> bool: ...


# Ctrl-Z, a background job that uses its terminal, and Ctrl-\. By default each freezes or ends a program at once.
_ABRUPT = [getattr(signal, name) for name in ("SIGTSTP", "SIGTTIN", "SIGTTOU", "SIGQUIT") if hasattr(signal, name)]

_watched: list[Stoppable] = []
_previous: dict[int, Any] = {}


def watch(hand: Stoppable) -> None:
    """Python lets only the main thread catch signals. The program's own handlers run after the hands have stopped."""
    _watched.append(hand)
    if threading.current_thread() is threading.main_thread() and not _previous:
        for number in ending_signals() + _ABRUPT:
            if (handler := signal.getsignal(number)) not in (signal.SIG_IGN, None):
                _previous[number] = handler
                signal.signal(number, _stop_all)


def forget(hand: Stoppable) -> None:
    _watched.remove(hand)
    if threading.current_thread() is threading.main_thread() and not _watched:
        for number, handler in _previous.items():
            if signal.getsignal(number) is _stop_all:
                signal.signal(number, handler)
        _previous.clear()


def _stop_all(number: int, frame: FrameType | None) -> None:
    for hand in list(_watched):
        hand.stop(f"the program got {signal.Signals(number).name}.")
    if callable(handler := _previous.get(number)):
        handler(number, frame)
    elif number in _ABRUPT:
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)
        signal.signal(number, _stop_all)  # once the program has been resumed
    else:
        raise SystemExit(128 + number)


@atexit.register
def _close_all() -> None:
    for hand in list(_watched):
        hand.close()
