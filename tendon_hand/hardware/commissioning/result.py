"""What commissioning found."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

MAX_DRIFT = 0.001  # m
MAX_PLAY_DEG = 3.0  # of a joint


@dataclass(frozen=True)
class CommissionedServo:
    """One drive's or joint's servo, as it was found. The first five are its entry in the spec.

    Attributes:
        preset: Its model.
        id: On the bus.
        open_position: The lower end of its travel, in the servo's steps.
        reversed: It closes the finger by counting down.
        travel_deg: From there to the other end [°].
        cord: The cord that it pulls, or "" if it turns a joint.
        drift: How much more slack the cord has than the spec said [m]. None if the spec had no wiring for it.
        play_deg: Of a joint that it moves both ways: how far that joint can move while the servo stands [°].
    """

    preset: str
    id: int
    open_position: int
    reversed: bool
    travel_deg: float
    cord: str
    drift: float | None
    play_deg: float | None = None


@dataclass(frozen=True)
class Commissioning:
    """What `commission` returns.

    Attributes:
        bus: Its kind.
        baud: The rate at which the servos answered.
        servos: By drive or joint.
        problems: What to put right on the hand, such as a cord to tighten and by how much.
        notes: What was changed or guessed.
        out: The spec that was written, if any.
    """

    bus: str
    baud: int
    servos: dict[str, CommissionedServo]
    problems: tuple[str, ...]
    notes: tuple[str, ...]
    out: Path | None

    @property
    def ok(self) -> bool:
        """Whether there are no problems."""
        return not self.problems

    def to_dict(self) -> dict[str, Any]:
        """As `commission --json` prints it."""
        return {"ok": self.ok, **asdict(self), "out": self.out and str(self.out)}
