"""The servos that are being commissioned, each free to turn gently over its whole range."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

from tendon_hand.errors import HardwareError, InputError
from tendon_hand.hardware.commissioning.answers import DIRECTIONS, Ask, choose, jog
from tendon_hand.hardware.commissioning.findings import CordMarks, Findings, TwoWayStroke, closing_pull
from tendon_hand.hardware.commissioning.probe import CordProbe
from tendon_hand.hardware.commissioning.stop_probe import Stop, measure_stop, press
from tendon_hand.hardware.commissioning.sweeps import Motion, Result, run_together, turn_to
from tendon_hand.hardware.connection import Line, range_cure, stored_range_cure, unlisted_model
from tendon_hand.hardware.servo_channel import ServoChannel, Target
from tendon_hand.hardware.servo_loop import ServoLoop
from tendon_hand.hardware.servo_models import STEPS_PER_TURN
from tendon_hand.hardware.stops import BACK_OFF, Stops
from tendon_hand.hardware.wiring import Wiring, wiring_from_model
from tendon_hand.spec.servo_presets import ANY_X_SERIES, Gears

_SPEED_DEG = 120.0  # a second, at most
_REACH = 1.25  # times its travel, each way, for a servo that counts turns
_MAX_PULL = 2.0  # times the tension that closes the twin's finger
_MIN_EFFORT = 0.15  # of the stall torque; with less, a servo may not overcome its own friction
_MIN_TWO_WAY_EFFORT = 0.25  # its cords rub, since they are taut against each other
_NUDGE = math.radians(25)
_TRIAL_SHARE = 0.9  # of the way to each end
_TRIAL_TOLERANCE = 0.03  # of its stroke


class Bench:
    """The servos under test. They hold where they stand until they are probed, and `close` switches their torque off.

    A position is in a servo's steps.
    """

    def __init__(
        self,
        findings: Findings,
        line: Line,
        numbers: Mapping[int, int],
        candidates: Mapping[int, list[str]],
        write_eeprom: bool,
    ) -> None:
        """`numbers` has each servo's model number, and `candidates` the drives that it may be; both are by id."""
        self._findings = findings
        self._ranges: dict[int, tuple[int, int]] = {}
        self._steps_per_radian: dict[int, float] = {}
        self._closing_efforts: dict[int, float] = {}
        hardware = findings.description.spec.hardware
        speed = math.radians(min(_SPEED_DEG, hardware.max_speed_deg or math.inf))
        wiring = {}
        bus = line.open()
        try:
            for id, drives in candidates.items():
                model = bus.model_of(id, numbers[id])
                named = findings.axes[drives[0]].setting.value.preset
                preset = named if named in model.presets else model.presets[0]
                if preset == ANY_X_SERIES != named:
                    raise unlisted_model(id, drives[0])
                if write_eeprom and bus.write_best_mode(id):
                    findings.notes.append(f"servo {id}: its operating mode was changed, in its EEPROM.")
                bus.attach(id, model)
                low, high = bus.servos[id].goals
                steps = self._steps_per_radian[id] = bus.steps_per_radian(id)
                self._closing_efforts[id], gentle = self._gentle_wiring(drives, preset)
                if bus.servos[id].counts_turns:
                    reach = round(_REACH * max(gentle.travel, math.tau) * steps)
                    low, high = (round(bus.position(id)) + side * reach for side in (-1, 1))
                self._ranges[id] = low, high
                travel = (high - low) / steps
                wiring[drives[0] if len(drives) == 1 else f"id {id}"] = replace(
                    gentle, id=id, open_position=low, travel=travel, max_speed=speed, home=travel / 2, is_on_bench=True
                )
        finally:
            bus.close()
        self._loop = ServoLoop(line, wiring, hardware)
        self._channels = {channel.wiring.id: channel for channel in self._loop.channels.values()}

    def close(self) -> None:
        self._loop.close()

    def stored_range(self, id: int) -> str:
        """The message for a servo whose EEPROM narrows its range, or else an empty string."""
        servo = self._channels[id].servo
        return servo.stored_range and stored_range_cure(id, servo)

    def range_of(self, id: int) -> tuple[int, int]:
        return self._ranges[id]

    def position(self, id: int) -> int:
        return self._channels[id].position_at(self._channels[id].latest.angle)

    def turn(self, positions: Mapping[int, float]) -> None:
        """Send servos to positions, by id, and wait until they are at rest."""
        self._run_all(turn_to(self._channels[id], self._angle(id, position)) for id, position in positions.items())

    def nudge(self, id: int, while_there: Callable[[], Result]) -> Result:
        """Count up a little, for the user to see what moves."""
        start = self.position(id)
        self.turn({id: start - _NUDGE * self._steps_per_radian[id]})
        self._loop.wait(1.0)
        self.turn({id: start + _NUDGE * self._steps_per_radian[id]})
        result = while_there()
        self.turn({id: start})
        return result

    def probe(self, id: int, direction: int | None, ask: Ask | None) -> CordMarks | None:
        """Close whatever a servo pulls, and let it go again. Returns None if no cord tightens."""
        probe = CordProbe(self._channels[id], self._closing_efforts[id])
        if not (direction := direction or self._run_all([probe.direction()])[0]):
            if ask is None:
                return None
            question = f"The load on servo {id} does not show which way it winds its cord. Counting"
            if (answer := choose(ask, question, [*DIRECTIONS, "neither"])) == "neither":
                return None
            direction = DIRECTIONS[answer]
        if (stroke := self._run_all([probe.stroke(direction)])[0]) is None:
            return None
        at = self._channels[id].position_at
        closed = None if stroke.closed is None else at(stroke.closed)
        return self._marks(id, direction, at(stroke.taut), closed, at(stroke.loosest))

    def find_stops(
        self, stops: Stops, ids: Mapping[str, int], directions: Mapping[str, int], progress: Callable[[str], None]
    ) -> Iterator[tuple[str, TwoWayStroke]]:
        """Take each two-way servo to both of its stops, and back to where it was."""
        found: dict[str, dict[int, Stop]] = {}
        done = set()
        for visit in stops.visits:
            starts = []
            for stage in visit:
                progress(f"To their stops: {', '.join(stage)}")
                starts.append({ids[name]: self.position(ids[name]) for name in stage})
                sides = {name: side * directions[name] for name, side in stage.items()}
                met = self._run_all(press(self._channels[ids[name]], side) for name, side in sides.items())
                if not all(met):
                    raise self._no_stop(ids[list(sides)[met.index(False)]])
                new = [name for name in sides if name in stops.wanted and sides[name] not in found.get(name, {})]
                measured = self._run_all(self._measure_stop(stops, name, ids[name], sides[name]) for name in new)
                for name, stop in zip(new, measured, strict=True):
                    found.setdefault(name, {})[sides[name]] = stop
            for positions in reversed(starts):
                self.turn(positions)
            for name in [name for name, ends in found.items() if len(ends) == 2 and name not in done]:
                done.add(name)
                low, high = (self._channels[ids[name]].position_at(found[name][side].angle) for side in (-1, 1))
                play = min(stop.play for stop in found[name].values())  # gravity can lengthen one of the two
                yield name, self.stroke(ids[name], directions[name], low, high, play)

    def stroke(self, id: int, direction: int, low: float, high: float, play: float | None = None) -> TwoWayStroke:
        """A two-way stroke, from a servo's lower and higher position at its joint's stops."""
        channel = self._channels[id]
        if channel.servo.counts_turns:  # they may be from before its power was cut
            turns = round((self.position(id) - (low + high) / 2) / STEPS_PER_TURN) * (high - low < STEPS_PER_TURN)
            low, high = low + turns * STEPS_PER_TURN, high + turns * STEPS_PER_TURN
        ends = (low, high)[::direction]
        steps = self._steps_per_radian[id]
        return TwoWayStroke(id, channel.wiring.preset, steps, direction, ends, self._ranges[id][::direction], play)

    def try_hand(self, stops: Stops, progress: Callable[[str], None]) -> None:
        """Send servos nearly to their ends, as hard as `flex` would, and note what falls short.

        A two-way servo is tried only if `stops` wants it. The others have just been to their stops, and only go home.
        """
        progress("Trying the hand")
        tried = {name: it for name, it in self._findings.ranges.items() if self._channels[it.id].has_feedback}
        homes = {name: it.home for name, it in tried.items()}
        self._try_positions(homes)
        for visit in stops.visits + [[{name: 1}] for name in tried if name not in stops.joints]:
            stages = [{name: side for name, side in stage.items() if name in tried} for stage in visit]
            for stage in stages:
                self._try_positions({name: tried[name].towards(side, _TRIAL_SHARE) for name, side in stage.items()})
            for stage in reversed(stages):
                self.turn({tried[name].id: homes[name] for name in stage})

    def mark(
        self, id: int, drive: str, taut: int | None, closed: int | None, direction: int | None, ask: Ask | None
    ) -> CordMarks:
        """Have the user set a servo's marks by eye, where they are not given. With a `direction`, `closed` is not
        needed.
        """
        low, high = self._ranges[id]
        is_two_way = self._channels[id].wiring.is_two_way
        for argument, position in (("taut", taut), ("closed", closed)):
            if position is not None and not low <= position <= high:
                raise InputError(f"`{argument}=`: the servo of {drive} turns from {low} to {high}, not to {position}.")
        if taut is None:
            assert ask
            until = (
                "its joint is at its open, or lower, stop" if is_two_way else "the hand is open, and its cord just taut"
            )
            taut = self._jog(ask, id, f"Turn {drive} until {until}.")
        if closed is None and (direction is None or is_two_way):
            assert ask
            closed = self._jog(ask, id, f"Turn {drive} until it has pulled its finger as far as that goes.")
            self._go(id, taut)
        if closed is not None:
            if abs(closed - taut) < self._steps_per_radian[id] * math.radians(5):
                raise InputError(f"{drive} is taut at {taut} and closed at {closed}: less than 5° apart.")
            direction = 1 if closed > taut else -1
        assert direction
        return self._marks(id, direction, taut, closed, low if direction > 0 else high)

    def _run_all(self, motions: Iterable[Motion[Result]]) -> list[Result]:
        return run_together(self._loop, motions)

    def _angle(self, id: int, position: float) -> float:
        return (position - self._ranges[id][0]) / self._steps_per_radian[id]

    def _measure_stop(self, stops: Stops, name: str, id: int, side: int) -> Motion[Stop]:
        channel = self._channels[id]
        axis = self._findings.with_preset(channel.wiring.preset)[1][name]
        stroke = (stops.travel(name, 1) - stops.travel(name, -1)) / axis.horn.radius if axis.horn else 0.0
        return measure_stop(channel, side, axis.gears, BACK_OFF * stroke)

    def _try_positions(self, positions: Mapping[str, float]) -> None:
        ranges = self._findings.ranges
        goals = [(self._channels[ranges[name].id], position) for name, position in positions.items()]
        self._run_all(turn_to(it, self._angle(it.wiring.id, position), it.wiring.flex_effort) for it, position in goals)
        for name, position in positions.items():
            it = ranges[name]
            if (short := abs(self.position(it.id) - position) / abs(it.ends[1] - it.ends[0])) > _TRIAL_TOLERANCE:
                self._findings.falls_short(name, short)

    def _no_stop(self, id: int) -> HardwareError:
        channel: ServoChannel = self._channels[id]
        cure = "Check that both of its cords are whole and tied."
        if not channel.servo.counts_turns:
            cure = self.stored_range(id) or range_cure(channel.servo)
        return HardwareError(f"{channel} turned as far as it may, and met no stop. {cure}")

    def _gentle_wiring(self, drives: list[str], preset: str) -> tuple[float, Wiring]:
        """The effort that closes the lightest of these drives' fingers, and a wiring that is safe for them all."""
        description, axes = self._findings.with_preset(preset)
        wirings = [wiring_from_model(description, axes[drive]) for drive in drives]
        closing = []
        for drive, wiring in zip(drives, wirings, strict=True):
            pull = closing_pull(self._findings.description, drive)
            closing.append(pull[0] / wiring.stall_load if pull else wiring.flex_effort * (not wiring.is_two_way))
        weakest = min(wirings, key=lambda each: each.max_load / each.stall_load)
        is_two_way = any(each.is_two_way for each in wirings)
        least = _MIN_TWO_WAY_EFFORT if is_two_way else _MIN_EFFORT
        effort = min(max(weakest.gears.to_lift(_MAX_PULL * max(closing)), least), weakest.max_effort)
        # The probes read the effort as it is, with no allowance for friction.
        flex_effort = min(effort, weakest.gears.to_lift(weakest.flex_effort))
        return min(closing), replace(
            weakest, max_effort=effort, flex_effort=flex_effort, gears=Gears(), is_two_way=is_two_way
        )

    def _marks(self, id: int, direction: int, taut: float, closed: float | None, loosest: float) -> CordMarks:
        channel = self._channels[id]
        end = self._ranges[id][direction > 0]
        cure = self.stored_range(id) or range_cure(channel.servo)
        return CordMarks(
            id, channel.wiring.preset, self._steps_per_radian[id], direction, loosest, taut, closed, end, cure
        )

    def _jog(self, ask: Ask, id: int, task: str) -> int:
        channel = self._channels[id]
        if channel.target is None and not channel.has_feedback:
            entries = (axis.setting.value for axis in self._findings.axes.values())
            start = next((each.open_position for each in entries if each.id == id), None) or sum(self._ranges[id]) // 2
            if choose(ask, f"Servo {id} will jump to {start} µs, from wherever it is.", ["go", "quit"]) == "quit":
                raise HardwareError("stopped, as you asked.")
            channel.setpoint = self._angle(id, start)
            self._go(id, start)
        here = channel.position_at(channel.aim)
        return jog(ask, task, here, math.radians(self._steps_per_radian[id]), lambda position: self._go(id, position))

    def _go(self, id: int, position: int) -> int:
        channel = self._channels[id]
        channel.target = Target(self._angle(id, position))
        self._loop.wait(abs(channel.aim - channel.setpoint) / channel.wiring.max_speed + 0.1)
        return channel.position_at(channel.aim)
