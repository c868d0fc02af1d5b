"""The servos that are being commissioned, each free to turn gently over its whole range."""

import math
from collections.abc import Mapping
from dataclasses import replace

from tendon_hand.description.hand_description import HandDescription, spec_of
from tendon_hand.errors import HardwareError, InputError
from tendon_hand.hardware.commissioning.answers import DIRECTIONS, Ask, choose, jog
from tendon_hand.hardware.commissioning.entries import Marks, closing_pull, horn_of, with_preset
from tendon_hand.hardware.commissioning.probe import CordProbe
from tendon_hand.hardware.commissioning.sweeps import Motion, Result, run_together
from tendon_hand.hardware.servo_channel import Target
from tendon_hand.hardware.servo_loop import ServoLoop
from tendon_hand.hardware.wiring import (
    Line,
    Wiring,
    range_cure,
    servo_settings,
    stored_range_cure,
    unlisted_model,
    unwired,
)
from tendon_hand.spec.servo_presets import ANY_X_SERIES, Gears

_SPEED_DEG = 120.0  # a second, at most
_REACH = 1.25  # times its travel, each way, for a servo that counts turns
_MOST_PULL = 2.0  # times the tension that closes the twin's finger
_LEAST_EFFORT = 0.15  # of the stall torque; with less, a servo may not overcome its own friction


class Bench:
    """Its servos hold where they stand until they are probed. `close` switches their torque off.

    Attributes:
        notes: What was changed in a servo.
    """

    def __init__(
        self,
        description: HandDescription,
        line: Line,
        numbers: Mapping[int, int],
        candidates: Mapping[int, list[str]],
        write_eeprom: bool,
    ) -> None:
        """`numbers` has each servo's model number, and `candidates` the drives that it may be; both are by id."""
        self.notes: list[str] = []
        self._description = description
        self._ranges: dict[int, tuple[int, int]] = {}
        self._steps_per_radian: dict[int, float] = {}
        self._closing_efforts: dict[int, float] = {}
        hardware = spec_of(description).hardware
        speed = math.radians(min(_SPEED_DEG, hardware.max_speed_deg or math.inf))
        wiring = {}
        bus = line.open()
        try:
            for id, drives in candidates.items():
                model = bus.model_of(id, numbers[id])
                if write_eeprom and bus.write_best_mode(id):
                    self.notes.append(f"servo {id}: its operating mode was changed, in its EEPROM.")
                bus.attach(id, model)
                named = servo_settings(description)[drives[0]].value.preset
                preset = named if named in model.presets else model.presets[0]
                if preset == ANY_X_SERIES != named:
                    raise unlisted_model(id, drives[0])
                low, high = bus.servos[id].goals
                steps = self._steps_per_radian[id] = bus.steps_per_radian(id)
                self._closing_efforts[id], gentle = self._gentle_wiring(drives, preset)
                if bus.servos[id].counts_turns:
                    here = round(bus.position(id))
                    low, high = (here + side * round(_REACH * gentle.travel * steps) for side in (-1, 1))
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
        """If a servo's EEPROM narrows its range: that, and the cure."""
        servo = self._channels[id].servo
        return servo.stored_range and stored_range_cure(id, servo)

    def probe(self, id: int, direction: int | None, ask: Ask | None) -> Marks | None:
        """Close whatever a servo pulls, and let it go again. Returns None if no cord tightens."""
        probe = CordProbe(self._channels[id], self._closing_efforts[id])
        if not (direction := direction or self._run(probe.direction())):
            if ask is None:
                return None
            question = f"The load on servo {id} does not show which way it winds its cord. Counting"
            if (answer := choose(ask, question, [*DIRECTIONS, "neither"])) == "neither":
                return None
            direction = DIRECTIONS[answer]
        if (stroke := self._run(probe.stroke(direction))) is None:
            return None
        at = self._channels[id].position_at
        closed = None if stroke.closed is None else at(stroke.closed)
        return self._marks(id, direction, at(stroke.taut), closed, at(stroke.loosest))

    def mark(
        self, id: int, drive: str, taut: int | None, closed: int | None, direction: int | None, ask: Ask | None
    ) -> Marks:
        """By the user's eye. With a `direction`, `closed` is not needed. A servo moves only if something is missing."""
        low, high = self._ranges[id]
        for argument, position in (("taut", taut), ("closed", closed)):
            if position is not None and not low <= position <= high:
                raise InputError(f"`{argument}=`: the servo of {drive} turns from {low} to {high}, not to {position}.")
        if taut is None:
            assert ask
            task = f"Turn {drive} until the hand is open, and its cord just taut."
            taut = self._jog(ask, id, task)
        if closed is None and direction is None:
            assert ask
            closed = self._jog(ask, id, f"Turn {drive} until it has pulled its finger as far as that goes.")
            self._go(id, taut)
        if closed is not None:
            if abs(closed - taut) < self._steps_per_radian[id] * math.radians(5):
                raise InputError(f"{drive} is taut at {taut} and closed at {closed}: less than 5° apart.")
            direction = 1 if closed > taut else -1
        assert direction
        return self._marks(id, direction, taut, closed, low if direction > 0 else high)

    def _run(self, motion: Motion[Result]) -> Result:
        return run_together(self._loop, [motion])[0]

    def _gentle_wiring(self, drives: list[str], preset: str) -> tuple[float, Wiring]:
        """The effort that closes the lightest of these drives' fingers, and a wiring that is safe for them all."""
        found = with_preset(self._description, drives, preset)
        wirings = [unwired(found, horn_of(found, drive)) for drive in drives]
        closing = []
        for drive, wiring in zip(drives, wirings, strict=True):
            pull = closing_pull(self._description, drive)
            closing.append(pull[0] / wiring.stall_tension if pull else wiring.flex_effort)
        weakest = min(wirings, key=lambda each: each.max_tension / each.stall_tension)
        effort = min(max(weakest.gears.to_lift(_MOST_PULL * max(closing)), _LEAST_EFFORT), weakest.max_effort)
        # The probe reads the effort as it is, with no allowance for friction.
        flex_effort = min(effort, weakest.gears.to_lift(weakest.flex_effort))
        return min(closing), replace(weakest, max_effort=effort, flex_effort=flex_effort, gears=Gears())

    def _marks(self, id: int, direction: int, taut: float, closed: float | None, loosest: float) -> Marks:
        channel = self._channels[id]
        end = self._ranges[id][direction > 0]
        stored = self.stored_range(id) or range_cure(channel.servo)
        steps = self._steps_per_radian[id]
        return Marks(id, channel.wiring.preset, steps, direction, loosest, taut, closed, end, stored)

    def _jog(self, ask: Ask, id: int, task: str) -> int:
        channel = self._channels[id]
        if channel.target is None and not channel.has_feedback:
            entry = next(
                (each.value for each in servo_settings(self._description).values() if each.value.id == id), None
            )
            start = entry.open_position if entry and entry.open_position else sum(self._ranges[id]) // 2
            if choose(ask, f"Servo {id} will jump to {start} µs, from wherever it is.", ["go", "quit"]) == "quit":
                raise HardwareError("stopped, as you asked.")
            channel.setpoint = (start - self._ranges[id][0]) / self._steps_per_radian[id]
            self._go(id, start)
        here = channel.position_at(channel.aim)
        return jog(ask, task, here, math.radians(self._steps_per_radian[id]), lambda position: self._go(id, position))

    def _go(self, id: int, position: int) -> int:
        channel = self._channels[id]
        channel.target = Target((position - self._ranges[id][0]) / self._steps_per_radian[id])
        self._loop.wait(abs(channel.aim - channel.setpoint) / channel.wiring.max_speed + 0.1)
        return channel.position_at(channel.aim)
