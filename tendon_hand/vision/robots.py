"""The hand that teleoperation drives, simulated or real: its clock, and what its log holds."""

import time
from collections.abc import Mapping
from contextlib import suppress
from threading import RLock

from tendon_hand.errors import HardwareError
from tendon_hand.hardware.real_hand import RealHand
from tendon_hand.hardware.real_state import servo_columns
from tendon_hand.logs.log import give
from tendon_hand.logs.playback import Player
from tendon_hand.logs.recorder import twin_columns
from tendon_hand.sim.hand import Hand
from tendon_hand.view.torque_notice import is_stopped, torque_notice

_MAX_CATCH_UP = 0.2  # s; in real time, what a slow twin owes beyond this stays lost
_GRIP_BEFORE_RELEASE = 0.3  # s


class SimulatedRobot:
    """Lets go of each pinned object once the hand has held it for a moment.

    Attributes:
        lock: Held while the hand is used.
        fault: Which of a real hand's drives are off, and why. A twin has none.
    """

    fault = ""

    def __init__(self, hand: Hand, real_time: bool) -> None:
        self.hand = hand
        self.lock = RLock()
        self._player = Player(hand, [], hand.world.timestep)
        self._real_time = real_time
        self._lost = 0.0
        self._free_at = {name: 0.0 for name in hand.objects if hand.world.bodies[name].pinned}

    def advance_to(self, frame_time: float) -> float:
        """Run until a frame's time [s]. Returns the hand's own."""
        if self._real_time:
            self._lost = max(self._lost, frame_time - self.hand.time - _MAX_CATCH_UP)
        now = self._player.rounded(frame_time - self._lost)
        self._player.advance_to(now)
        grasped = self.hand.grasped if self._free_at else {}
        for name, free_at in list(self._free_at.items()):
            if not grasped[name]:
                self._free_at[name] = now
            elif now - free_at >= _GRIP_BEFORE_RELEASE:
                self.hand.place(name, pinned=False)
                del self._free_at[name]
        return now

    def follow(self, verb: str, targets: Mapping[str, float]) -> None:
        give(self.hand, verb, targets)

    def lose_operator(self) -> None:
        """The last command holds."""

    def measured(self) -> dict[str, float]:
        return twin_columns(self.hand)


class RealRobot:
    """The same for a real hand, whose time is the wall clock's. While only some drives are off, the others go on."""

    def __init__(self, hand: RealHand) -> None:
        self.hand = hand
        self.lock = RLock()
        self.fault = ""
        self._start: float | None = None

    def check(self) -> None:
        """Bring `fault` up to date. Raises `HardwareError` if every drive has been switched off."""
        state = self.hand.measure()
        self.fault = torque_notice(state)
        if is_stopped(state):
            raise HardwareError(self.fault)

    def advance_to(self, frame_time: float) -> float:
        self.check()
        self._start = self._start or time.monotonic() - frame_time
        return time.monotonic() - self._start

    def follow(self, verb: str, targets: Mapping[str, float]) -> None:
        with suppress(HardwareError):  # the healthy drives have taken it, and `check` reports the rest
            give(self.hand, verb, targets)

    def lose_operator(self) -> None:
        """The last command holds, but a servo that could overheat unnoticed is released after a while."""
        self.hand.unattended()

    def measured(self) -> dict[str, float]:
        return servo_columns(self.hand.description, self.hand.measure())
