"""From where a servo's cord is taut and its finger closed, to its entries in a spec."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from tendon_hand.compiler.plan import Horn
from tendon_hand.description.hand_description import HandDescription, extended, plan_of
from tendon_hand.description.statics import transmission_of
from tendon_hand.hardware.commissioning.result import MOST_DRIFT, CommissionedServo
from tendon_hand.hardware.wiring import servo_settings

_SHORT_STROKE = 0.75  # of the twin's
_NEARLY_CLOSED = 0.9
_LONG_STROKE = 1.4


@dataclass(frozen=True)
class Marks:
    """Positions of a servo, in its steps.

    Attributes:
        loosest: As far as it may go the opening way.
        taut: Where the cord of the open finger is just taut.
        closed: Where the finger is closed, if that was found.
        end: As far as it can go the closing way.
        range_cure: What to do if its stroke leaves its range.
    """

    id: int
    preset: str
    steps_per_radian: float
    direction: int
    loosest: float
    taut: float
    closed: float | None
    end: float
    range_cure: str

    def angle_to(self, position: float) -> float:
        """From `taut`, towards closing [rad]."""
        return self.direction * (position - self.taut) / self.steps_per_radian


def horn_of(description: HandDescription, drive: str) -> Horn:
    return next(horn for horn in plan_of(description).horns if horn.servo.name == drive)


def with_preset(description: HandDescription, drives: Collection[str], preset: str) -> HandDescription:
    """With the servo that was found, and all of its travel. A horn's default radius depends on both."""
    settings = servo_settings(description)
    turn = {drive: {"travel_deg": None} for drive in drives if (settings[drive].value.travel_deg or 0) <= 360}
    return extended(description, {"servos": {drive: {"preset": preset} | turn.get(drive, {}) for drive in drives}})


def closing_pull(description: HandDescription, drive: str) -> tuple[float, float] | None:
    """The tension [N] and the cord [m] with which this drive closes the twin's finger, if it closes one."""
    for finger, drives in description.closers.items():
        if drive in drives:
            tension, travels = transmission_of(description.statics).at(finger, 1.0)
            return tension, travels[drive] + tension / description.drive_params[drive].stiffness
    return None


@dataclass
class Findings:
    description: HandDescription
    servos: dict[str, CommissionedServo] = field(default_factory=dict)
    entries: dict[str, dict[str, Any]] = field(default_factory=lambda: {"servos": {}})
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, drive: str, marks: Marks) -> None:
        entry = servo_settings(self.description)[drive].value
        horn = horn_of(with_preset(self.description, [drive], marks.preset), drive)
        params = self.description.drive_params[drive]
        pull = closing_pull(self.description, drive)
        # With others on the same finger, its own stroke says nothing of how far it must go.
        stroke = pull[1] if pull and (drive,) in self.description.closers.values() else None
        turn = None if marks.closed is None or stroke is None else marks.angle_to(marks.closed)
        written: dict[str, Any] = {}
        radius = horn.radius
        if entry.radius is None and horn.starts[horn.cord] == horn.knot.name:  # the CAD does not give it
            radius = round(stroke / turn, 5) if stroke and turn else radius
            written["radius"] = radius
            self.notes.append(
                f"{drive}: its horn's radius is guessed to be {1e3 * radius:.1f} mm. If it is not, set "
                f"servos.{drive}.radius, and commission it again."
            )
        if stroke:
            self._check_stroke(drive, marks, radius / stroke)

        slack = min(params.slack, max(-marks.angle_to(marks.loosest) * radius - horn.payout, 0.0))
        if slack < params.slack:
            self.entries.setdefault("cords", {})[horn.cord] = {"slack": round(slack, 5)}
        lead = min((slack + horn.payout) / radius, -marks.angle_to(marks.loosest))
        most = min(horn.servo.travel, lead + marks.angle_to(marks.end))
        travel = min(most, lead + turn if turn else math.radians(entry.travel_deg or math.inf))
        wiring: dict[str, Any] = {
            "preset": marks.preset,
            "id": marks.id,
            "open_position": round(marks.taut - marks.direction * lead * marks.steps_per_radian),
            "reversed": marks.direction < 0,
            "travel_deg": round(math.degrees(travel), 1),
        }
        self.entries["servos"][drive] = wiring | written

        drift = None
        if entry.open_position is not None and (entry.id, entry.reversed) == (marks.id, marks.direction < 0):
            lead = (params.slack + horn.payout) / radius  # its servo may have forgotten whole turns since
            drift = round(math.remainder(-marks.angle_to(entry.open_position) - lead, math.tau) * radius, 5)
            if abs(drift) > MOST_DRIFT:
                self.problems.append(
                    f"{'Tighten' if drift > 0 else 'Loosen'} {horn.cord} by {1e3 * abs(drift):.1f} mm."
                )
        self.servos[drive] = CommissionedServo(**wiring, cord=horn.cord, drift=drift)

    def _check_stroke(self, drive: str, marks: Marks, share_per_radian: float) -> None:
        share = marks.angle_to(marks.end if marks.closed is None else marks.closed) * share_per_radian
        if marks.closed is None and share < _NEARLY_CLOSED:
            self.problems.append(
                f"{drive} runs out of its servo's range with {share:.0%} of its cord taken in. "
                f"{marks.range_cure} Then commission it again."
            )
        elif share < _SHORT_STROKE:
            self.problems.append(
                f"{drive} took in only {share:.0%} of the cord that closes the twin's finger, and its travel ends "
                "there. Look for something in the way, springs far stiffer than the spec's, or a larger horn."
            )
        elif share > _LONG_STROKE:
            self.problems.append(
                f"{drive} took in {share:.0%} of the cord that closes the twin's finger. "
                "Look for a slipping knot, or a smaller horn than the spec's."
            )
