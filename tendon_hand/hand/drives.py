"""What a command means to each kind of drive."""

from dataclasses import dataclass

from tendon_hand.hand.plan import Feed, Horn
from tendon_hand.tendons.servo import ServoControl
from tendon_hand.tendons.winch import Winch

_MOST_TRAVEL = 10.0  # m


class WinchDrive:
    def __init__(self, feed: Feed, winch: Winch, open_length: float) -> None:
        self.feed, self.winch, self.paid_out = feed, winch, open_length + feed.slack
        self.pull = winch.pull

    def reel(self, travel: float, max_tension: float) -> None:
        self.winch.hold_length(self.paid_out - min(max(travel, 0.0), _MOST_TRAVEL), max_tension)


@dataclass(frozen=True)
class ServoDrive:
    feed: Feed
    horn: Horn
    control: ServoControl

    def pull(self, tension: float) -> None:
        if tension > 0:
            self.control.twist(min(tension, self.feed.max_tension) * self.horn.radius)
        else:  # the springs alone would be slow to drive the gears backwards
            self.control.turn(0.0)

    def reel(self, travel: float, max_tension: float) -> None:
        """A servo knows no limit but its stall torque."""
        self.control.turn(travel / self.horn.radius)

    def turn(self, angle: float) -> None:
        self.control.turn(angle - self.horn.zero)


Drive = WinchDrive | ServoDrive
