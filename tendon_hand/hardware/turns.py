"""Keeping track of the whole turns of a servo that counts them, and forgets them when its power goes."""

import math

from tendon_hand.hardware.servo_models import STEPS_PER_TURN

_JUST_OUTSIDE = math.radians(5)  # its stroke; a stretched cord lets a servo stand there
_NEAR_HOME = math.radians(45)
_TOP_SPEED = 1.5  # times the no-load speed, when a load drives it


class TurnCounter:
    """Finds the whole turns between a servo's own count and the spec's. Angles are as in `Wiring`.

    Attributes:
        shift: What the servo's count has over the spec's, in steps.
        is_lost: The last reading fits several turns, and nothing tells which.
    """

    def __init__(self, direction: int, stroke: float, no_load_speed: float, home: float | None) -> None:
        """`home` is the angle that it is taken to be near when several turns fit, if the user has promised that."""
        self.shift = 0
        self.is_lost = True
        self._direction = direction
        self._stroke = stroke
        self._top_speed = _TOP_SPEED * no_load_speed
        self._home = home
        self._last_reading = (-math.inf, 0.0)  # when it was last placed, and where

    def assume(self, now: float, angle: float) -> None:
        """Take the servo's present count to be right."""
        self.is_lost = False
        self._last_reading = (now, angle)

    def place(self, now: float, angle: float, was_silent: bool) -> float:
        """The true angle, given the one that the servo's own count says."""
        angle -= self._direction * self.shift * math.tau / STEPS_PER_TURN
        then, before = self._last_reading
        if self.is_lost or was_silent or abs(angle - before) > math.pi:
            reach = math.inf if self.is_lost else (now - then) * self._top_speed + _JUST_OUTSIDE
            turns = self._turns_to_add(angle, before, reach)
            self.is_lost = turns is None
            angle += (turns or 0) * math.tau
            self.shift -= self._direction * (turns or 0) * STEPS_PER_TURN
        self._last_reading = (now, angle)
        return angle

    def _turns_to_add(self, angle: float, before: float, reach: float) -> int | None:
        lowest = math.ceil((-_JUST_OUTSIDE - angle) / math.tau)
        inside = range(lowest, math.floor((self._stroke + _JUST_OUTSIDE - angle) / math.tau) + 1)
        if not inside:
            return round((self._stroke / 2 - angle) / math.tau)
        fits = [turns for turns in inside if abs(angle + turns * math.tau - before) <= reach] or list(inside)
        if len(fits) > 1 and self._home is not None and math.isinf(reach):
            fits = [turns for turns in fits if abs(angle + turns * math.tau - self._home) < _NEAR_HOME]
        return fits[0] if len(fits) == 1 else None
