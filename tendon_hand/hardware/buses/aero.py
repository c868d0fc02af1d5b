"""TetherIA's Aero Hand, through its `aero-open-sdk`. An id is one of its seven channels."""

import math
from collections import deque
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from tendon_hand.errors import HardwareError
from tendon_hand.hardware import clock
from tendon_hand.hardware.buses.base import Attached, Bus, Feedback, Goal, Limiter, retried
from tendon_hand.hardware.buses.feetech import HLS_SPEED_UNIT
from tendon_hand.hardware.servo_models import ServoModel, model_named

HLS3606M = model_named("hls3606m")
AMPERES_PER_COUNT = HLS3606M.sheet.amperes_per_count
_STEPS = 65_535  # over each channel's range
_REPLY_SECONDS = 0.04
_ROUNDS_TO_DISABLE = 3
_SLOW_READS_EVERY = 4  # reads; for the temperatures
_DEFAULT_LIMIT = 700  # counts, as the firmware starts. It has no way to read a limit
_FULL_SPEED = 32_766
_UNLOADED = 20  # counts
_FAR_DEGREES = 5.0  # from its goal; a real servo under load falls short by up to 3.5°
_PROBE_SECONDS = 0.2
_STALE_SECONDS = 0.5


class _MedianOfThree:
    """A frame has no checksum, so one wrong reading must count for nothing."""

    def __init__(self) -> None:
        self._last: deque[list[float]] = deque(maxlen=3)
        self.values: list[float] = []

    def take(self, values: list[float] | None) -> bool:
        if values:
            self._last.append(values)
            if len(self._last) == 3:
                self.values = [sorted(three)[1] for three in zip(*self._last, strict=True)]
        return bool(values and self.values)


class _StalenessCheck:
    """If one servo does not answer the board, the board serves the old readings of all seven, and says nothing.

    Readings that never change are suspect if a servo is far from its goal and does not strain, or if one is under
    load. The limit of a loaded one is then lowered little by little, which a living servo's current must follow.
    """

    def __init__(self) -> None:
        self.is_stale = False
        self.probe = 1.0  # the share of its present current that a loaded servo is allowed
        self._frame: list[float] = []
        self._since = 0.0

    def take(self, frame: list[float], is_suspect: bool) -> None:
        now = clock.CLOCK.now()
        if frame != self._frame or not (is_suspect or self.is_stale):
            self._since = now
        self._frame = frame
        self.is_stale = now - self._since > _STALE_SECONDS
        self.probe = 1 - min(max(now - self._since - _PROBE_SECONDS, 0.0), _STALE_SECONDS)


class AeroBus(Bus):
    NAME = "aero"
    MODELS = (HLS3606M,)
    BAUDS = (921_600,)
    IDS = range(7)
    SILENCE = (
        "has stopped answering, or another servo of the hand has: the board then serves no new reading of any. "
        "Check their cables and the power supply."
    )

    def _open(self) -> Any:
        from aero_open_sdk import aero_hand

        aero_hand.print = lambda *_: None  # it prints each lost reply to standard output

        class Impatient(aero_hand.AeroHand):
            def _wait_for_ack(self, opcode: int, timeout_s: float) -> bytes:
                return super()._wait_for_ack(opcode, _REPLY_SECONDS)  # and not 2 s, with the motors running

        self._hand = hand = Impatient(self.port, self.baud)
        hand.ser.timeout = _REPLY_SECONDS
        hand.ser.write_timeout = 1.0  # a frame that is cut short would put every later one out of step
        self._lows = hand.actuation_lower_limits
        self._degrees_per_step = [
            (high - low) / _STEPS for low, high in zip(self._lows, hand.actuation_upper_limits, strict=True)
        ]
        self._angles = _MedianOfThree()
        self._currents = _MedianOfThree()
        self._temperatures = _MedianOfThree()
        self._staleness = _StalenessCheck()
        self._reads = 0
        self._goals: list[float] = []
        self._limits: dict[int, int] = {}  # in counts, as the board has confirmed them
        self._wanted: dict[int, int] = {}
        self._speeds: dict[int, int] = {}  # as confirmed; one that is missing is at full speed
        return hand.ser

    def ping(self, id: int) -> int | None:
        return 0 if self._hand.get_actuations() else None

    def model_of(self, id: int, number: int) -> ServoModel:
        return HLS3606M

    def attach(self, id: int, model: ServoModel) -> None:
        self.servos[id] = Attached(model, Limiter.CURRENT, (0, _STEPS))

    def steps_per_radian(self, id: int) -> float:
        return math.degrees(1) / self._degrees_per_step[id]

    def read(self) -> dict[int, Feedback]:
        has_angles = self._angles.take(self._hand.get_actuations())
        self._currents.take(self._hand.get_actuator_currents())
        if self._reads % _SLOW_READS_EVERY == 0 or not self._temperatures.values:
            self._temperatures.take(self._hand.get_actuator_temperatures())
        self._reads += 1
        if not has_angles:  # the board may be restarting, and would then have its default limits
            self._limits.clear()
        if not (has_angles and self._currents.values and self._temperatures.values):
            return {}
        self._staleness.take(self._angles.values + self._currents.values, any(map(self._is_suspect, self.servos)))
        if self._staleness.is_stale:
            return {}
        readings = {}
        for id, servo in self.servos.items():
            position = (self._angles.values[id] - self._lows[id]) / self._degrees_per_step[id]
            current = self._currents.values[id] / 1000
            effort = current / servo.model.sheet.stall_current
            readings[id] = Feedback(position, effort, current, self._temperatures.values[id])
        return readings

    def enable(self, goals: Mapping[int, Goal]) -> None:
        # A frame has all seven, so those that are not attached are held where they are.
        others = [id for id in self.IDS if id not in self.servos and not self._wanted.get(id)]
        self._goals = [(self._goals if self._wanted.get(id) else self._angles.values)[id] for id in self.IDS]
        self._wanted = dict.fromkeys(self.IDS, 0) | self._wanted | dict.fromkeys(others, _DEFAULT_LIMIT)
        self._set_wanted(goals)
        self._limits.clear()
        if not retried(lambda: self._send() or None):
            raise HardwareError(
                f"the Aero Hand on {self.port} takes no torque limit, so it could not be stopped. Update its firmware."
            )

    def write(self, goals: Mapping[int, Goal]) -> None:
        self._set_wanted(goals)
        self._send()

    def disable(self, ids: Collection[int]) -> list[int]:
        """Set the limits to zero. The firmware has no torque switch, and its torque mode never goes quite to zero.

        The board confirms a limit whether or not the servo hears it, so the servo's current must confirm it too.
        """
        self._wanted |= dict.fromkeys(ids, 0)
        if not any(self._wanted.get(id) for id in self.servos):
            self._wanted = dict.fromkeys(self.IDS, 0)
        self._goals = self._goals or list(self._angles.values or self._lows)
        for id in ids:
            self._limits.pop(id, None)
        # Limits reach the servos with the next goals. A frame may be lost, so it goes more than once.
        if sum(self._send() for _ in range(_ROUNDS_TO_DISABLE)) == 0 or self._staleness.is_stale:
            return list(ids)
        return [id for id in ids if self._load(id) > _UNLOADED]

    def has_forgotten(self, id: int) -> bool:
        """A limit cannot be read, so it is sent again with the next goals."""
        self._limits.pop(id, None)
        return False

    def restore(self, id: int, found: Attached) -> None:
        """The servos get these limits only with the next program's goals, so their torque stays off until then."""
        self._set_speed(id, _FULL_SPEED)
        for each in (each for each in self.IDS if each == id or each not in self.servos):
            if self._limits.get(each) != _DEFAULT_LIMIT:
                retried(partial(self._limit, each, _DEFAULT_LIMIT))

    def _set_wanted(self, goals: Mapping[int, Goal]) -> None:
        for id, goal in goals.items():
            self._goals[id] = self._lows[id] + (goal.position + 0.5) * self._degrees_per_step[id]  # the SDK truncates
            self._set_speed(id, math.ceil(goal.speed / HLS_SPEED_UNIT) if goal.speed else _FULL_SPEED)
            self._wanted[id] = round(goal.limit * HLS3606M.sheet.stall_current / AMPERES_PER_COUNT)

    def _set_speed(self, id: int, counts: int) -> None:
        if self._speeds.get(id, _FULL_SPEED) != counts:
            with suppress(TimeoutError):  # the next goals try again
                self._hand.set_speed(id, counts)
                self._speeds[id] = counts

    def _send(self) -> bool:
        """Send the limits that the board lacks; and then the goals, if it has confirmed every limit."""
        limits = dict(self._wanted)
        if self._staleness.probe < 1 and (load := self._load(id := max(self.servos, key=self._load))) > _UNLOADED:
            limits[id] = min(limits[id], math.floor(self._staleness.probe * load))
        if all(self._limits.get(id) == counts or self._limit(id, counts) for id, counts in limits.items()):
            self._hand.set_actuations(list(self._goals))
            return True
        return False

    def _load(self, id: int) -> float:
        """The size of a servo's current, in counts."""
        return abs(self._currents.values[id]) / 1000 / AMPERES_PER_COUNT if self._currents.values else 0.0

    def _is_suspect(self, id: int) -> bool:
        is_driven = self._wanted.get(id, 0) > 2 * _UNLOADED
        return self._load(id) > _UNLOADED or (
            is_driven and abs(self._goals[id] - self._angles.values[id]) > _FAR_DEGREES
        )

    def _limit(self, id: int, counts: int) -> bool | None:
        self._limits.pop(id, None)
        try:
            if self._hand.set_torque(id, counts) != {"Servo ID": id, "Torque": counts}:
                return None
        except TimeoutError:
            return None
        self._limits[id] = counts
        return True
