"""What the bar and the alerts say. page.js shows them."""

from collections.abc import Iterable
from dataclasses import dataclass

from tendon_hand.view.live.backend import Alert, Status

_LEVELS = ("danger", "fault", "warning", "note")  # the first are on top


@dataclass(frozen=True)
class StatusBar:
    """The content of a heartbeat.

    Attributes:
        line: What the hand is doing, with its time and pace.
        alerts: The most urgent first.
        stale: Why the picture is not current, if it is not.
        can_stop: Whether Stop is shown.
        has_ended: Whether this is the last heartbeat, so that the silence after it is no fault.
    """

    line: str
    alerts: tuple[Alert, ...]
    stale: str
    can_stop: bool
    has_ended: bool = False


def status_line(status: Status) -> str:
    parts = [status.activity or ("paused" if status.paused else "running")]
    if status.time is not None:
        parts.append(f"time {status.time:.2f} s")
    if status.factor is not None and not status.paused:
        parts.append(f"real-time factor {status.factor:.2f}")
    return " · ".join(parts)


def by_urgency(alerts: Iterable[Alert]) -> tuple[Alert, ...]:
    """Those that have a text, each once."""
    return tuple(sorted((each for each in dict.fromkeys(alerts) if each.text), key=lambda each: _LEVELS.index(each[0])))
