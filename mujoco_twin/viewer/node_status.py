"""The page's status, from a node's diagnostics."""

from collections.abc import Mapping

from diagnostic_msgs.msg import DiagnosticStatus

from mujoco_twin.interface import TEMPERATURE_PREFIX, WARNING_PREFIX
from tendon_hand.view.live.backend import Alert, Status


def status_of(parts: Mapping[str, DiagnosticStatus]) -> Status:
    """`parts` are one report's statuses, by the last word of their names. The speed that is asked for is not in it."""
    simulation = _values(parts["simulation"])
    hardware = _values(parts["hardware"]) if "hardware" in parts else {}
    is_mirror = "mirror" in parts and not hardware
    is_stopped = simulation.get("stopped") == "true"
    is_paused = simulation["paused"] == "true"
    stale = ""
    alerts = [Alert("warning", text) for text in _by_drive(hardware, WARNING_PREFIX).values()]
    for name, part in parts.items():
        if part.level == DiagnosticStatus.STALE:
            stale = f"the hardware is not heard ({part.message})."
        elif part.level == DiagnosticStatus.ERROR:
            is_danger = name == "hardware" and hardware.get("unconfirmed")
            alerts.append(Alert("danger" if is_danger else "fault", part.message))
        elif part.level == DiagnosticStatus.WARN and name not in ("hardware", "commands"):
            alerts.append(Alert("warning", part.message))
    if is_stopped or hardware.get("stopped"):
        alerts.append(Alert("note", "Press Reset to go on."))
    doing = "real hand" if hardware else "mirroring" if is_mirror and not is_paused else ""
    return Status(
        activity="no feed" if stale else "stopped" if is_stopped else doing,
        paused=is_paused,
        factor=None if hardware else float(simulation["real_time_factor"]),
        stale=stale,
        alerts=tuple(alerts),
        takes_commands=not is_stopped,
        temperatures={drive: float(each) for drive, each in _by_drive(hardware, TEMPERATURE_PREFIX).items()},
    )


def _values(part: DiagnosticStatus) -> dict[str, str]:
    return {each.key: each.value for each in part.values}


def _by_drive(values: Mapping[str, str], prefix: str) -> dict[str, str]:
    return {key.removeprefix(prefix): value for key, value in values.items() if key.startswith(prefix)}
