"""The node's health, on /diagnostics."""

import time
from collections import Counter
from collections.abc import Mapping

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from tendon_hand.world.pacer import Pacer

_PERIOD = 1.0
_FAULT_SHOWN_FOR = 5.0  # s, so that someone who glances at a monitor sees it
_SLOW = 0.95  # of the factor that was asked for


class Diagnostics:
    """Publishes the statuses `simulation` and `commands`, and any that are set, once a second."""

    def __init__(self, node: Node, pacer: Pacer) -> None:
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._hardware_id = node.get_fully_qualified_name()
        # As with TF frames, a namespace is a prefix with no slash before it: `left/mujoco_twin`.
        self._name = f"{node.get_namespace().lstrip('/')}/{node.get_name()}"
        self._pacer = pacer
        self._due = time.monotonic() + _PERIOD
        self._factor = 0.0
        self._bad_commands = 0
        self._others: dict[str, tuple[bytes, str, Mapping[str, object]]] = {}
        self._divergences = 0
        self._fault = ""
        self._fault_until = 0.0

    def note_divergence(self, message: str) -> None:
        self._divergences += 1
        self._fault = message
        self._fault_until = time.monotonic() + _FAULT_SHOWN_FOR

    def set_status(self, part: str, level: bytes, message: str, values: Mapping[str, object]) -> None:
        """Add a status, such as `mirror`, to every later report. A change is reported at once."""
        if self._others.get(part) != (level, message, values):
            self._others[part] = (level, message, values)
            self._due = 0.0

    def clear_status(self, part: str) -> None:
        self._others.pop(part, None)

    def report_soon(self) -> None:
        self._due = 0.0

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def publish(self, stamp: Time, paused: bool, stopped: bool, asked_factor: float, commands: Counter[str]) -> None:
        now = time.monotonic()
        self._due = now + _PERIOD
        report = DiagnosticArray(
            status=[self._simulation(now, paused, stopped, asked_factor), self._command_health(commands)]
        )
        report.status.extend(self._status(part, *status) for part, status in self._others.items())
        report.header.stamp = stamp
        self._publisher.publish(report)

    def _simulation(self, now: float, paused: bool, stopped: bool, asked_factor: float) -> DiagnosticStatus:
        measured = self._pacer.measure_factor()
        self._factor = 0.0 if paused else self._factor if measured is None else measured
        if now < self._fault_until:
            level = DiagnosticStatus.ERROR
            message = self._fault
        elif not paused and measured is not None and measured < _SLOW * asked_factor:
            level = DiagnosticStatus.WARN
            message = f"running at {measured:.3g} of real time, not {asked_factor:g}"
        else:
            level = DiagnosticStatus.OK
            message = "stopped" if stopped else "paused" if paused else "running"
        values = {
            "real_time_factor": f"{self._factor:.4g}",
            "paused": paused,
            "stopped": stopped,
            "divergences": self._divergences,
        }
        return self._status("simulation", level, message, values)

    def _command_health(self, commands: Counter[str]) -> DiagnosticStatus:
        bad = commands["dropped"] + commands["negative"]
        new = bad - self._bad_commands
        self._bad_commands = bad
        if new:
            return self._status("commands", DiagnosticStatus.WARN, f"{new} bad since the last report", commands)
        return self._status("commands", DiagnosticStatus.OK, "ok", commands)

    def _status(self, part: str, level: bytes, message: str, values: Mapping[str, object]) -> DiagnosticStatus:
        pairs = [KeyValue(key=key, value=_text(value)) for key, value in values.items()]
        name = f"{self._name}: {part}"
        return DiagnosticStatus(level=level, name=name, message=message, hardware_id=self._hardware_id, values=pairs)


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
