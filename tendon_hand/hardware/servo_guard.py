"""What protects one servo and its cord: easing its effort, and finding the faults that switch it off."""

import math
from collections import deque
from statistics import median

from tendon_hand.errors import HardwareError
from tendon_hand.hardware.clock import Timer
from tendon_hand.hardware.wiring import COMMISSION, Wiring
from tendon_hand.spec.schema import Hardware

_ALARMING_READS = 3  # in a row, since a servo's temperature has spikes
_DERATING_BAND = 10.0  # °C below the limit, from where the effort that is allowed falls
_MIN_DERATED_EFFORT = 0.1
_COOLING = 5.0  # °C below the limit, before torque goes on again
_SUSTAINED_EFFORT = 0.7  # Feetech's servos call 80% an overload
_RELIEVED_EFFORT = 0.6
_STUCK_SECONDS = 0.2
_MIN_STUCK_EFFORT = 0.02  # beyond its gears' dry friction
_DIRECTION_PROOF = math.radians(10)  # a horn that has turned this far past taut turns the right way
_LIMP_SECONDS = 1.0
_LIMP_ERROR = math.radians(15)
_LIMP_EFFORT = 0.2  # of its limit
_MAX_RESTARTS = 3  # within `_RESTART_SECONDS`, before the supply is blamed
_RESTART_SECONDS = 10.0


class ServoGuard:
    """Watches one servo's readings. Efforts are shares of the stall torque, and angles count from the horn's start.

    Attributes:
        alarm: What the servo itself has reported for several readings, or "".
        max_effort: The most that it can keep up at present.
    """

    def __init__(self, name: str, wiring: Wiring, limits: Hardware) -> None:
        """`name` is how messages call the servo."""
        self.alarm = ""
        self.max_effort = 1.0
        self._name = name
        self._wiring = wiring
        self._limits = limits
        self._temperatures: deque[float] = deque(maxlen=2 * _ALARMING_READS - 1)
        self._temperature = math.nan
        self._alarms = 0
        self._has_turned = not wiring.free_angles
        self._restarts: deque[float] = deque(maxlen=_MAX_RESTARTS)
        self.rearm()

    def rearm(self) -> None:
        """Clear its timers before torque goes on. Raises `HardwareError` if the servo is hot or has an alarm."""
        if self._temperature > self._limits.max_temperature - _COOLING:
            raise HardwareError(f"{self._name} is still at {self._temperature:.0f} °C. Let it cool.")
        if self.alarm:
            raise HardwareError(self._alarm_message())
        self._is_derated = False
        self._straining = Timer()
        self._stuck = Timer()
        self._limp = Timer()
        self._restarts.clear()
        self._outage = ""

    @property
    def warning(self) -> str:
        """What is amiss, short of a fault; or ""."""
        force = self._wiring.load(self.max_effort)
        if self._temperature > self._limits.max_temperature - _DERATING_BAND:
            return (
                f"{self._name} is at {self._temperature:.0f} °C, so it has eased to at most {force}. "
                f"It lets go above {self._limits.max_temperature:g} °C."
            )
        if self._is_derated:
            return f"{self._name} has pulled near its stall for {self._limits.stall_seconds:g} s, and eased to {force}."
        return self._outage

    def note_outage(self, now: float, has_restarted: bool) -> None:
        """The servo was silent for a while, or has forgotten its settings. Raises `HardwareError` if that recurs."""
        self._outage = f"{self._name} dropped out, as in a dip in power. Its limits were restored. Check the supply."
        if has_restarted:
            self._restarts.append(now)
        if len(self._restarts) == _MAX_RESTARTS and now - self._restarts[0] < _RESTART_SECONDS:
            raise HardwareError(f"{self._name} keeps restarting. Give the servos a stronger power supply.")

    def check_health(self, temperature: float, alarm: str) -> str | None:
        """Take what the servo says of itself. Returns the reason to switch it off, if there is one."""
        self._temperatures.append(temperature)
        self._temperature = median(self._temperatures)
        self._alarms = self._alarms + 1 if alarm else 0
        self.alarm = alarm if self._alarms >= _ALARMING_READS else ""
        headroom = self._limits.max_temperature - self._temperature
        self.max_effort = _SUSTAINED_EFFORT if self._is_derated else 1.0
        if headroom < _DERATING_BAND:
            self.max_effort = min(self.max_effort, max(headroom / _DERATING_BAND, _MIN_DERATED_EFFORT))
        if headroom < 0:
            return f"{self._name} reports {self._temperature:.0f} °C, over hardware.max_temperature. Let it cool."
        return self._alarm_message() if self.alarm else None

    def check_motion(
        self, now: float, angle: float, error: float, effort: float, limit: float, is_still: bool
    ) -> str | None:
        """Take a reading of a servo with torque, which is `error` short of its goal. Returns as `check_health` does."""
        if self._straining.lasted(is_still and effort > _SUSTAINED_EFFORT, now) > self._limits.stall_seconds:
            self._is_derated = True
        self._is_derated &= effort > _RELIEVED_EFFORT
        is_limp = is_still and abs(error) > _LIMP_ERROR and effort < _LIMP_EFFORT * min(limit, 0.1) - 0.001
        if self._limp.lasted(is_limp, now) > _LIMP_SECONDS:
            return f"{self._name} gives no torque, though it is far from its goal. Switch its power off and on."
        if not self._has_turned:
            taut = self._wiring.free_angles[0]
            self._has_turned = angle > taut + _DIRECTION_PROOF
            least = max(0.8 * limit, self._wiring.gears.to_lift(_MIN_STUCK_EFFORT))
            is_stuck = is_still and angle < taut / 2 and error > 0 and effort > least
            if self._stuck.lasted(is_stuck, now) > _STUCK_SECONDS:
                return (
                    f"{self._name} meets a stop before its cord can be taut. Its `reversed` or its `open_position` is "
                    f"wrong: run {COMMISSION}."
                )
        return None

    def _alarm_message(self) -> str:
        return (
            f"{self._name} reports {self.alarm}. Remove the cause. If a reset does not clear it, switch its power off "
            "and on."
        )
