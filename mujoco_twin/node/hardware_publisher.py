"""Publishing what a real hand's servos measure, and its health."""

import time
from collections.abc import Callable

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticStatus

from mujoco_twin.interface import GOALS_TOPIC, SERVOS_TOPIC, TEMPERATURE_PREFIX, WARNING_PREFIX
from mujoco_twin.node.diagnostics import Diagnostics
from mujoco_twin.node.endpoints import Endpoints
from mujoco_twin.node.joint_state_publisher import JointStatePublisher
from tendon_hand import RealHand, RealHandState
from tendon_hand.estimation.faults import describe
from tendon_hand.view.torque_notice import torque_notice

_VALUES_PERIOD = 1.0  # s; a change of any value sends the diagnostics at once, and temperatures flicker


class HardwarePublisher:
    """Publishes `servo_states` and `servo_goals`, and sets the statuses `hardware` and `mirror`."""

    def __init__(
        self, endpoints: Endpoints, hand: RealHand, diagnostics: Diagnostics, stamp: Callable[[], Time]
    ) -> None:
        first = hand.state()
        drives = list(first.goals)
        self._goals = JointStatePublisher(endpoints, GOALS_TOPIC, drives, ["position"])
        self._servos = None
        if first.horn_angles:
            # A spool that has its joint's name goes by its horn's, so that no mirror takes it for that joint.
            horns, joints = hand.description.servos, hand.description.joints
            names = [horns[name] if name in horns and name in joints else name for name in drives]
            self._servos = JointStatePublisher(endpoints, SERVOS_TOPIC, names, ["position", "effort"])
        self._diagnostics = diagnostics
        self._stamp = stamp
        self._log = endpoints.node.get_logger()
        self._notice = ""
        self._warned: set[str] = set()
        self._values_due = 0.0

    def publish(self, state: RealHandState) -> None:
        stamp = self._stamp()
        self._goals.publish((stamp.sec, stamp.nanosec), [state.goals])
        if self._servos:
            self._servos.publish((stamp.sec, stamp.nanosec), [state.horn_angles, state.motor_torques])
            troubles = describe(state.diagnoses)
            level = DiagnosticStatus.ERROR if troubles else DiagnosticStatus.OK
            self._diagnostics.set_status("mirror", level, troubles or "tracking", state.diagnoses)
        notice = torque_notice(state)
        if notice and notice != self._notice:
            self._log.error(f"{notice} Call ~/reset to go on.")
        for drive in state.warnings.keys() - self._warned:
            self._log.warning(state.warnings[drive])
        if notice != self._notice or state.warnings.keys() != self._warned or time.monotonic() >= self._values_due:
            self._notice = notice
            self._warned = set(state.warnings)
            self._values_due = time.monotonic() + _VALUES_PERIOD
            self._report(state)

    def _report(self, state: RealHandState) -> None:
        values = {TEMPERATURE_PREFIX + drive: f"{each:g}" for drive, each in state.temperatures.items()}
        values |= {WARNING_PREFIX + drive: warning for drive, warning in state.warnings.items()}
        values |= {
            "age": f"{state.age:.3f}",
            "stopped": " ".join(state.stopped),
            "unconfirmed": " ".join(state.unconfirmed),
        }
        warnings = " ".join(state.warnings.values())
        level = DiagnosticStatus.ERROR if self._notice else DiagnosticStatus.WARN if warnings else DiagnosticStatus.OK
        self._diagnostics.set_status("hardware", level, self._notice or warnings or "ok", values)
