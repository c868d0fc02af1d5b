"""Holding a tension with a servo that takes only a position, and perhaps a limit on its effort.

An effort is a share of the servo's stall torque. Angles are positive towards closing.
"""

import math

from tendon_hand.spec.servo_presets import Gears

_SPEED_ALLOWANCE = 0.9  # of the duty that a speed costs; any more, and a servo that is faster than its sheet runs away
_ADVANCE_SPEED = 0.2  # of the servo's greatest
_LOOP_GAIN = 0.3  # of the error in effort that one reading corrects
_CONTACT_SECONDS = 0.03  # over the limit; a shorter surge is the servo speeding up
_PAST_CONTACT = math.radians(2)
_FREE_GAIN = 0.7  # of the speed that the spare effort would give
_FAST = 0.2  # rad/s
_SLOW = 0.13
_STRIKE_SECONDS = 0.15
_RELIEF_SECONDS = 0.25  # and as long again to regain its effort
_TRIM_SECONDS = 0.25
_TRIM_SPEED = 0.6  # rad/s; a faster servo is behind because of its speed
_MAX_TRIM = math.radians(60)
_START_SECONDS = 0.1
_NEW_AIM = math.radians(0.5)


def duty_limit(effort: float, speed_ratio: float) -> float:
    """The duty that gives an effort at a share of the no-load speed.

    A bare limit of 6% on a strong servo would also hold it to 6% of its speed. The allowance goes with the measured
    speed, so a servo that is blocked loses it at once.
    """
    return effort + _SPEED_ALLOWANCE * max(speed_ratio, 0.0)


class GearAllowance:
    """The motor's effort that puts a wanted effort through the gears, which also hold more than the motor gives.

    It keeps pushing, so that a finger follows what it grasps. But the gears would keep the surge of a rotor that runs
    into something, so the motor then lets go for a moment. And at rest it gives no more than lets the gears slip at
    the drive's `max_tension`, except to start a new motion.
    """

    def __init__(self, gears: Gears, max_effort: float, max_load: float) -> None:
        """`max_load` is `max_tension` as a share of the stall torque. `max_effort` is the most that it ever gives."""
        self.max_at_rest = min(gears.lifted_by(max_load), max_effort)
        self._gears = gears
        self._max_effort = max_effort
        self._fast_at = self._struck_at = self._started_at = -math.inf
        self._start = (math.inf, 0.0)  # the command at that time
        self._now = 0.0
        self._is_advancing = False

    def update(self, now: float, speed: float, may_have_struck: bool, aim: float, effort: float) -> None:
        """Take a reading, whose `speed` is towards the `aim` [rad/s]. `effort` is what is wanted."""
        self._now = now
        self._is_advancing = speed > 0
        if speed > _FAST:
            self._fast_at = now
        elif may_have_struck and speed < _SLOW and now - self._fast_at < _STRIKE_SECONDS:
            self._struck_at = now
            self._fast_at = -math.inf
        is_new = abs(aim - self._start[0]) > _NEW_AIM or effort != self._start[1]
        if is_new and now - self._started_at > 4 * _START_SECONDS:
            self._started_at = now
            self._start = (aim, effort)

    def motor_effort(self, effort: float) -> float:
        holding = max(self._gears.lifted_by(effort), 0.0)
        regained = min(max((self._now - self._struck_at) / _RELIEF_SECONDS - 1, 0.0), 1.0)
        is_moving = self._is_advancing or self._now - self._started_at < _START_SECONDS
        most = self._max_effort if is_moving else self.max_at_rest
        return min(holding + regained * (self._gears.to_lift(effort) - holding), most)


class DroopTrim:
    """Moves a goal on until the servo gives way no more than the spec says.

    At its factory's gain an XL330 stands 50° short of its goal at full duty, and so 10° short with a light finger.

    Attributes:
        offset: To add to the goal [rad].
    """

    def __init__(self) -> None:
        self.offset = 0.0
        self._updated_at = math.inf

    def update(self, now: float, error: float, speed: float, is_straining: bool) -> None:
        """`error` is what it is short by, beyond the spec's droop [rad]."""
        seconds = min(max(now - self._updated_at, 0.0), _TRIM_SECONDS / 4)
        self._updated_at = now
        is_winding_up = is_straining and error * self.offset >= 0
        if abs(error) > _NEW_AIM and abs(speed) < _TRIM_SPEED and not is_winding_up:
            self.offset = min(max(self.offset + error * seconds / _TRIM_SECONDS, -_MAX_TRIM), _MAX_TRIM)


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
