"""Holding a tension with a servo that takes only a position, and perhaps a limit on its effort.

An effort is a share of the servo's stall torque. Angles are positive towards closing.
"""

import math

from tendon_hand.hardware.clock import Timer

_SPEED_ALLOWANCE = 0.9  # of the duty that a speed costs; any more, and a servo that is faster than its sheet runs away
_ADVANCE_SPEED = 0.2  # of the servo's greatest
_LOOP_GAIN = 0.3  # of the error in effort that one reading corrects
_CONTACT_SECONDS = 0.03  # over the limit; a shorter surge is the servo speeding up
_PAST_CONTACT = math.radians(2)
_FREE_GAIN = 0.7  # of the speed that the spare effort would give
_FAST = 0.3  # rad/s
_STRIKE_SECONDS = 0.15
_STALL_SECONDS = 0.2
_MOVED_ON = math.radians(1)
_NEW_AIM = math.radians(0.5)


def duty_limit(effort: float, speed_ratio: float) -> float:
    """The duty that gives an effort at a share of the no-load speed.

    A bare limit of 6% on a strong servo would also hold it to 6% of its speed. The allowance goes with the measured
    speed, so a servo that is blocked loses it at once.
    """
    return effort + _SPEED_ALLOWANCE * max(speed_ratio, 0.0)


class Stall:
    """Tells when a servo has pulled as hard as it may. Its gears' friction then holds the load with less torque.

    Attributes:
        is_stalled: Until its command changes, or its horn moves on.
    """

    def __init__(self) -> None:
        self.is_stalled = False
        self._straining = Timer()
        self._fast_at = -math.inf
        self._when_stalled = (0.0, 0.0, 0.0)
        self._retry_at = math.inf
        self._may_retry = True

    def update(self, now: float, angle: float, speed: float, is_straining: bool, aim: float, effort: float) -> None:
        """Take a reading. `aim` and `effort` are the command."""
        if self.is_stalled:
            angle_then, aim_then, effort_then = self._when_stalled
            has_moved_on = abs(aim - angle) < abs(aim - angle_then) - _MOVED_ON
            self._may_retry = has_moved_on or abs(aim - aim_then) > _NEW_AIM or effort != effort_then
            self.is_stalled = not self._may_retry and now < self._retry_at
            self._straining.lasted(False, now)
            return
        speed *= math.copysign(1, aim - angle)
        if speed > _FAST:
            self._fast_at = now
        # A rotor that runs into something stretches its cord further than its torque could, and then rebounds.
        has_struck = is_straining and speed < _FAST / 3 and now - self._fast_at < _STRIKE_SECONDS
        if has_struck or self._straining.lasted(is_straining and speed == 0, now) >= _STALL_SECONDS:
            self.is_stalled = True
            self._fast_at = -math.inf
            self._when_stalled = (angle, aim, effort)
            self._retry_at = now + _STALL_SECONDS if has_struck and self._may_retry else math.inf


class TensionGoal:
    """The goal of a servo that holds a tension by its limit.

    It starts where the twin's free finger has that tension, so that a lower tension is not left to the springs to
    reach through the gears. From there it advances for as long as the servo is not at its limit.
    """

    def __init__(self) -> None:
        self.advance = 0.0  # rad
        self._effort = 0.0

    def follow(self, effort: float) -> None:
        """Take a new command; 0 for one that holds no tension."""
        if effort < self._effort:
            self.advance *= effort / self._effort
        self._effort = effort

    def push_on(self, max_step: float) -> None:
        """`max_step` is what the servo can turn in this cycle [rad]."""
        self.advance += _ADVANCE_SPEED * max_step


class LoadLoop:
    """Limits a servo that has no limit of its own, by keeping its goal back once its load is too high.

    Attributes:
        ceiling: The furthest goal that it may have [rad].
    """

    def __init__(self, compliance: float, no_load_speed: float, step: float) -> None:
        """The first two are as in `Wiring`, and `step` is the least change of a goal [rad]."""
        self.ceiling = math.inf
        self._compliance = compliance
        self._no_load_speed = no_load_speed
        self._dead_band = step / compliance / 2
        self._contact = 0.0
        self._over_since = math.inf
        self._updated_at = 0.0

    def update(self, now: float, load: float, limit: float, angle: float, setpoint: float) -> None:
        """Take a reading of the `load` and `angle`, which answer the last `setpoint`."""
        excess = load - limit if abs(load - limit) > self._dead_band else 0.0
        self._over_since = min(self._over_since, now) if excess > 0 and setpoint >= angle else math.inf
        if self.ceiling < math.inf:
            gain = _LOOP_GAIN * self._compliance
            if excess * (angle - self._contact) >= 0:
                self._contact = angle
            elif abs(angle - self._contact) > _PAST_CONTACT:  # the finger gives way, so it takes far more cord
                gain = max(gain, _FREE_GAIN * self._no_load_speed * min(now - self._updated_at, _CONTACT_SECONDS))
            self.ceiling -= gain * excess
            if excess < 0 and setpoint < self.ceiling - _PAST_CONTACT:
                self.ceiling = math.inf
        elif now - self._over_since >= _CONTACT_SECONDS:
            self._contact = angle
            self.ceiling = min(setpoint, angle)
        self._updated_at = now
