"""What an emulated device and the physics behind it share."""

import math
import random
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

_DIP_SECONDS = 0.2
# Standard deviations, of an XL330 at rest in Rhoban/bam's logs. The other servos are taken to be like it.
_ANGLE_NOISE = 0.19 * math.tau / 4096
_EFFORT_NOISE = 1 / 885
_TEMPERATURE_NOISE = 0.17  # °C


@dataclass
class Motor:
    """One servo's shaft. Angles count from where the horn starts, and grow the way that the servo counts up.

    Attributes:
        id: On the bus.
        preset: Its name in the spec.
        open_position: The servo's own count at an angle of 0. None for the device to choose.
        direction: 1, or -1 if the finger closes as the count falls.
        travel: Of the horn [rad].
        counts_turns: It is set up to count past a turn.
        has_torque: Set by the device, like the next four.
        goal: [rad].
        max_speed: [rad/s].
        max_duty: Of the drive, from 0 to 1.
        max_current: Its motor's, as a share of the stall current.
        max_supply_current: Likewise; it is the motor's times the duty.
        angle: Set by the physics, like the next four [rad].
        speed: [rad/s].
        current: As a signed share of the stall current.
        duty: Of the drive, from -1 to 1.
        temperature: [°C].
        is_cut_off: A fault: it hears nothing, and sends nothing.
        is_overloaded: A fault: its overload alarm is latched, and it has no torque.
        off_for: How much longer it is without power [s]. Its device then starts it afresh.
    """

    id: int
    preset: str
    open_position: int | None
    direction: int
    travel: float
    counts_turns: bool = False
    has_torque: bool = False
    goal: float = 0.0
    max_speed: float = math.inf
    max_duty: float = 1.0
    max_current: float = 1.0
    max_supply_current: float = 1.0
    angle: float = 0.0
    speed: float = 0.0
    current: float = 0.0
    duty: float = 0.0
    temperature: float = 25.0
    is_cut_off: bool = False
    is_overloaded: bool = False
    off_for: float = 0.0

    @property
    def is_silent(self) -> bool:
        return self.is_cut_off or self.off_for > 0

    def lose_power(self) -> None:
        """Start a dip in power, or a reboot. It clears a latched alarm."""
        self.off_for = _DIP_SECONDS
        self.has_torque = self.is_overloaded = False


class Sensed(NamedTuple):
    """A motor's figures, as its own sensors give them before they are rounded."""

    angle: float
    speed: float
    current: float
    duty: float
    temperature: float


def sense(motor: Motor, noise: random.Random) -> Sensed:
    effort = noise.gauss(0, _EFFORT_NOISE) * motor.has_torque
    angle = motor.angle + noise.gauss(0, _ANGLE_NOISE)
    temperature = motor.temperature + noise.gauss(0, _TEMPERATURE_NOISE)
    return Sensed(angle, motor.speed, motor.current + effort, min(max(motor.duty + effort, -1), 1), temperature)


class Encoder:
    """Between a motor's angle and its count. With no `open_position`, the travel is in the middle of the range."""

    def __init__(self, motor: Motor, counts_per_radian: float, low: int, high: int) -> None:
        self._scale = counts_per_radian
        half = min(motor.travel * counts_per_radian, high - low) / 2
        if motor.open_position is None:
            motor.open_position = round((low + high) / 2 - motor.direction * half)
        self._zero = motor.open_position
        end = self.count(motor.direction * motor.travel)
        self.leaves_range = min(self._zero, end) < low - 1 or max(self._zero, end) > high + 1

    def count(self, angle: float) -> int:
        return self._zero + round(angle * self._scale)

    def set_count(self, angle: float, count: int) -> None:
        """Move its zero, so that it has this count at this angle."""
        self._zero += count - self.count(angle)

    def angle(self, count: float) -> float:
        return (count - self._zero) / self._scale


class Device(ABC):
    """All that is at the far end of the line.

    Attributes:
        writes: If a list, it gains each write to a servo: its id, what was set, and the value.
        unasked: Replies that have become due since their requests.
    """

    BAUD: ClassVar[int | None]  # from the factory; None if the line has none, as native USB
    PRESET: ClassVar[str]  # where the spec names none

    def __init__(self, motors: list[Motor], baud: int | None) -> None:
        self.motors = motors
        self.writes: list[tuple[int, str, int]] | None = None
        self.unasked: list[bytes] = []
        self._received = bytearray()
        self._noise = random.Random(0)

    @staticmethod
    def usual_ids(count: int) -> list[int]:
        return list(range(1, count + 1))

    def receive(self, data: bytes) -> list[bytes]:
        """Take bytes from the line. Returns the replies."""
        self._received += data
        replies: list[bytes] = []
        while (answered := self._take_frame(self._received)) is not None:
            replies += answered
        return replies

    def reply_delay(self, reply: bytes) -> float:
        """How long the line is idle before this reply [s]."""
        return 0.0

    def drop_partial_frame(self) -> None:
        """The line has been quiet."""
        self._received.clear()

    def pass_time(self, seconds: float) -> None:
        for motor in self.motors:
            if motor.off_for > 0:
                motor.off_for -= seconds
                if motor.off_for <= 0:
                    self._power_up(motor)

    @abstractmethod
    def _power_up(self, motor: Motor) -> None:
        """Put what controls this motor as it is at start-up."""

    @abstractmethod
    def _take_frame(self, received: bytearray) -> list[bytes] | None:
        """Remove something from the front of `received`, and act on it; or return None to wait for more."""

    def _note(self, id: int, name: str, value: int) -> None:
        if self.writes is not None:
            self.writes.append((id, name, value))
