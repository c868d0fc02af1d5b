"""Turning what was measured on each servo into its spec entries, and into problems for the user to mend."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tendon_hand.compiler.horns import data_sheet
from tendon_hand.description.axes import ServoAxis, axes_of
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.errors import HardwareError
from tendon_hand.hardware.commissioning.result import MAX_DRIFT, MAX_PLAY_DEG, CommissionedServo
from tendon_hand.hardware.stops import Stops
from tendon_hand.spec.servo_presets import ANY_X_SERIES

# Shares of a two-way stroke. The first radius may be a guess, and a real ORCA's spreading joints turn 0.65 as far.
_MIN_RATIO_TO_GUESS, _MIN_RATIO_TO_EARLIER = 0.5, 0.9
_MIN_TURN = math.radians(10)
_PAST_STOP = math.radians(4)  # that a spool may turn, which presses its joint on the stop
_SHORT_STROKE = 0.75  # of the twin's
_NEARLY_CLOSED = 0.9
_LONG_STROKE = 1.4


@dataclass(frozen=True)
class CordMarks:
    """The positions that were found for a servo with one cord, in its steps.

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
        """The angle from `taut` to a position, positive towards closing [rad]."""
        return self.direction * (position - self.taut) / self.steps_per_radian


@dataclass(frozen=True)
class TwoWayStroke:
    """The stroke of a servo that moves a joint both ways. Each pair has positions in its steps, in order of angle.

    Attributes:
        ends: Where its joint just touches each stop.
        room: As far as it can go each way.
        play: How far it turns while its joint stands [rad], if that was measured.
    """

    id: int
    preset: str
    steps_per_radian: float
    direction: int
    ends: tuple[float, ...]
    room: tuple[float, ...]
    play: float | None


class FoundRange(NamedTuple):
    """A servo's positions, in its steps: at its two `ends` in the order of its angle, and in the open hand."""

    id: int
    ends: tuple[float, ...]
    home: float

    def towards(self, side: int, share: float) -> float:
        return self.home + share * (self.ends[side > 0] - self.home)


def closing_pull(description: HandDescription, drive: str) -> tuple[float, float] | None:
    """The tension [N] and the cord [m] with which this drive closes the twin's finger, if it closes one."""
    for finger, drives in description.closers.items():
        if drive in drives:
            setpoints = description.statics.transmission.curve(finger).setpoints(1.0)
            tension, travel = setpoints[drive]
            pull = max(abs(setpoints[each][0]) for each in drives) if len(drives) > 1 else tension
            is_spool = description.drive_params[drive].antagonist
            return abs(tension) if is_spool else pull, travel + tension / description.drive_params[drive].stiffness
    return None


class Findings:
    """What has been found so far.

    Attributes:
        entries: For the spec that is written.
        ranges: Of each servo that has entries, for the trial at the end.
    """

    def __init__(self, description: HandDescription) -> None:
        self.description = description
        self.axes = axes_of(description)
        self.servos: dict[str, CommissionedServo] = {}
        self.entries: dict[str, dict[str, Any]] = {"servos": {}}
        self.ranges: dict[str, FoundRange] = {}
        self.notes: list[str] = []
        self._problems: dict[tuple[str, str], str] = {}  # by servo and kind, so that a second look replaces the first
        self._by_preset: dict[str, tuple[HandDescription, dict[str, ServoAxis]]] = {}

    @property
    def problems(self) -> tuple[str, ...]:
        return tuple(self._problems.values())

    def with_preset(self, preset: str) -> tuple[HandDescription, dict[str, ServoAxis]]:
        """The hand with this servo everywhere, and all of its travel. A horn's default radius depends on both."""
        if preset not in self._by_preset:
            servos: dict[str, dict[str, Any]] = {}
            for name, axis in self.axes.items():
                entry = axis.setting.value
                servos[name] = {"preset": entry.preset if preset == ANY_X_SERIES else preset}
                if (entry.travel_deg or 0) <= 360:
                    servos[name]["travel_deg"] = None
            description = extended(self.description, {"servos": servos})
            self._by_preset[preset] = description, axes_of(description)
        return self._by_preset[preset]

    def add(self, drive: str, marks: CordMarks, known: Mapping[str, Any], *, has_own_range: bool = False) -> None:
        """Record a servo with one cord. `known` are entries that the maker's figures give it, and that the spec lacks.

        With `has_own_range`, its maker chose its range for the real finger, which may take less cord than the twin's.
        """
        entry = self.axes[drive].setting.value
        horn = self.with_preset(marks.preset)[1][drive].horn
        assert horn
        params = self.description.drive_params[drive]
        pull = closing_pull(self.description, drive)
        # With others on the same finger, its own stroke says nothing of how far it must go.
        stroke = pull[1] if pull and (drive,) in self.description.closers.values() else None
        turn = None if marks.closed is None or stroke is None else marks.angle_to(marks.closed)
        written = dict(known)
        radius = horn.radius
        if entry.radius is None and horn.starts[horn.cord] == horn.knot.name:  # the CAD does not give it
            radius = round(stroke / turn, 5) if stroke and turn else radius
            written["radius"] = radius
            self.notes.append(
                f"{drive}: its horn's radius is guessed to be {1e3 * radius:.1f} mm. If it is not, set "
                f"servos.{drive}.radius, and commission it again."
            )
        if stroke:
            self._check_stroke(drive, marks, radius / stroke, _SHORT_STROKE if has_own_range else _NEARLY_CLOSED)

        room = max(-marks.angle_to(marks.loosest) * radius, 0.0)
        payout = min(horn.payout, room)
        slack = min(params.slack, room - payout)
        if horn.payout:
            written["payout"] = round(payout, 5)
        if slack < params.slack:
            self.entries.setdefault("cords", {})[horn.cord] = {"slack": round(slack, 5)}
        lead = (slack + payout) / radius
        most = min(horn.servo.travel, lead + marks.angle_to(marks.end))
        travel = min(most, lead + turn if turn else math.radians(entry.travel_deg or math.inf))
        start = marks.taut - marks.direction * lead * marks.steps_per_radian

        drift = None
        if entry.open_position is not None and (entry.id, entry.reversed) == (marks.id, marks.direction < 0):
            lead = (params.slack + horn.payout) / radius  # its servo may have forgotten whole turns since
            drift = round(math.remainder(-marks.angle_to(entry.open_position) - lead, math.tau) * radius, 5)
            if abs(drift) > MAX_DRIFT:
                cure = f"{'Tighten' if drift > 0 else 'Loosen'} {horn.cord} by {1e3 * abs(drift):.1f} mm."
                self._problems[drive, "drift"] = cure
        self._record(drive, marks, start, travel, written, cord=horn.cord, drift=drift)
        if stroke:  # one that shares its finger cannot be tried alone
            end = marks.taut + marks.direction * marks.steps_per_radian * min(stroke / radius, travel)
            self.ranges[drive] = FoundRange(marks.id, (marks.taut, end), start)

    def add_two_way(self, name: str, stroke: TwoWayStroke, stops: Stops) -> None:
        """Record a spool with two cords, or a joint's own servo. Its two stops give its zero and its ratio."""
        before = self.axes[name]
        axis = self.with_preset(stroke.preset)[1][name]
        backlash = math.radians(data_sheet(axis.setting)["backlash_deg"])
        play = stroke.play or 0.0
        turn = stroke.direction * (stroke.ends[1] - stroke.ends[0]) / stroke.steps_per_radian - play
        if turn < _MIN_TURN:
            raise HardwareError(
                f"servo {stroke.id} ({name}) turns only {math.degrees(turn + play):.0f}° between its stops. Check that "
                "its joint moves freely, and that its cords are not too tight."
            )
        low, high = stops.travel(name, -1), stops.travel(name, 1)
        per_radian = (high - low) / turn  # of cord, or of the joint's angle
        steps = stroke.direction * stroke.steps_per_radian

        def position(travel: float) -> float:
            return sum(stroke.ends) / 2 + steps * (travel - (low + high) / 2) / per_radian

        to_joint = float(np.ptp(self.description.limits[stops.joints[name]])) / turn
        joint_play = play * to_joint
        written: dict[str, Any]
        if axis.horn:
            home, was = position(0.0), before.horn.radius if before.horn and before.setting.value.radius else None
            lead, trail = (min(_PAST_STOP, abs((a - b) / steps)) for a, b in zip(stroke.room, stroke.ends, strict=True))
            start, travel = stroke.ends[0] - steps * lead, lead + turn + play + trail
            written = {"radius": round(per_radian, 6), "payout": round((home - start) / steps * per_radian, 6)}
            if stroke.play is not None:
                self._check_play(name, max(play - backlash, 0.0) * per_radian, joint_play)
        else:
            assert axis.joint
            home, was = position(axis.joint.home), 1 / before.ratio if "ratio" in before.setting.places else None
            start, travel = position(axis.joint.lower), axis.joint.travel / per_radian
            written = {"ratio": round(1 / per_radian, 4)}
        self._problems.pop((name, "stroke"), None)
        least = _MIN_RATIO_TO_GUESS if before.setting.value.open_position is None else _MIN_RATIO_TO_EARLIER
        if was and not least < was / per_radian < 1 / least:
            self._problems[name, "stroke"] = (
                f"{name} turns {was / per_radian:.0%} as far between its stops as the spec says, and is scaled to "
                "that. Look for something in the way, a slipping knot, or a wrong radius or ratio in the spec."
            )
        entry = before.setting.value
        drift = None
        if entry.open_position is not None and (entry.id, entry.reversed) == (stroke.id, stroke.direction < 0):
            moved = math.remainder((home - entry.open_position) / steps - before.home, math.tau)
            drift = round(moved * per_radian, 5) if axis.horn else None
            if (degrees := math.degrees(abs(moved) * to_joint)) > MAX_PLAY_DEG:
                self._problems[name, "drift"] = f"The zero of {name} has moved by {degrees:.0f}°. `--out` writes it."
        cord = axis.horn.cord if axis.horn else ""
        play_deg = None if stroke.play is None else round(math.degrees(joint_play), 1)
        self._record(name, stroke, start, travel, written, cord=cord, drift=drift, play_deg=play_deg)
        self.ranges[name] = FoundRange(stroke.id, stroke.ends, home)

    def falls_short(self, name: str, share: float) -> None:
        self._problems[name, "trial"] = (
            f"{name} does not reach its range: it stops {share:.0%} of its stroke short. Look for something in the way "
            "or a cord that rubs; or let it pull harder, by its flex_tension and max_tension, or its max_torque."
        )

    def _check_play(self, drive: str, slack: float, joint_play: float) -> None:
        """`slack` is that of both cords together [m], and `joint_play` what it lets the joint move by [rad].

        It is not written into the spec. Friction can leave a joint at either side of its play, so `move` errs least
        by aiming at the middle.
        """
        params = self.description.drive_params[drive]
        cords = [params.cord, str(params.antagonist)]
        self._problems.pop((drive, "play"), None)
        if math.degrees(joint_play) > MAX_PLAY_DEG and slack:
            self._problems[drive, "play"] = (
                f"Tighten {' or '.join(cords)} by {1e3 * slack:.1f} mm: their joint has "
                f"{math.degrees(joint_play):.0f}° of play. Then commission it again."
            )

    def _record(
        self,
        name: str,
        found: CordMarks | TwoWayStroke,
        start: float,
        travel: float,
        more: dict[str, Any],
        **report: Any,
    ) -> None:
        wiring: dict[str, Any] = {
            "preset": found.preset,
            "id": found.id,
            "open_position": round(start),
            "reversed": found.direction < 0,
            "travel_deg": round(math.degrees(travel), 1),
        }
        self.entries["servos"][name] = wiring | {k: v for k, v in more.items() if k not in wiring}
        self.servos[name] = CommissionedServo(**wiring, **report)

    def _check_stroke(self, drive: str, marks: CordMarks, share_per_radian: float, enough: float) -> None:
        share = marks.angle_to(marks.end if marks.closed is None else marks.closed) * share_per_radian
        if marks.closed is None and share < enough:
            self._problems[drive, "stroke"] = (
                f"{drive} runs out of its servo's range with {share:.0%} of its cord taken in. "
                f"{marks.range_cure} Then commission it again."
            )
        elif share < _SHORT_STROKE:
            self._problems[drive, "stroke"] = (
                f"{drive} took in only {share:.0%} of the cord that closes the twin's finger, and its travel ends "
                "there. Look for something in the way, springs far stiffer than the spec's, or a larger horn."
            )
        elif share > _LONG_STROKE:
            self._problems[drive, "stroke"] = (
                f"{drive} took in {share:.0%} of the cord that closes the twin's finger. "
                "Look for a slipping knot, or a smaller horn than the spec's."
            )
