"""The pose that a real hand's commands ask for."""

import time
from collections.abc import Mapping

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.sim.hand import Hand

_SETTLING_TIME = 2.0  # s
_MAX_ADVANCE = 0.1  # s


class CommandedHand:
    """A twin that gets the same goals as the real servos, and that nothing hinders. It steps only while it moves."""

    def __init__(self, description: HandDescription) -> None:
        self._twin = Hand(description)
        self._goals: Mapping[str, float] = {}
        self._unsettled = 0.0
        self._asked_at = time.monotonic()

    def angles(self, goals: Mapping[str, float]) -> dict[str, float]:
        """By joint [rad], after following `goals`, which are angles by drive or joint [rad], since the last call."""
        now = time.monotonic()
        seconds = min(now - self._asked_at, _MAX_ADVANCE)
        self._asked_at = now
        if goals != self._goals:
            self._goals = goals
            self._unsettled = _SETTLING_TIME
            motors = self._twin.description.motors
            self._twin.turn({name: goal for name, goal in goals.items() if name not in motors})
            self._twin.move({name: goal for name, goal in goals.items() if name in motors})
        if self._unsettled > 0:
            self._unsettled -= seconds
            self._twin.advance(seconds)
        return self._twin.state().angles
