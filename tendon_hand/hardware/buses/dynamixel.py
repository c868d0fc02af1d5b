"""Dynamixel X servos under Protocol 2.0, through ROBOTIS's `dynamixel-sdk`.

Effort is limited and measured by the drive's duty, in every mode. An XL330's current is its supply's, which at
standstill goes as the square of its torque, so a limit on that current alone lets it pull far harder than it seems.
"""

import struct
from collections.abc import Collection, Mapping
from typing import Any

from tendon_hand.errors import HardwareError
from tendon_hand.hardware.buses.base import Attached, Bus, Feedback, Goal, Limiter, retried
from tendon_hand.hardware.servo_models import XC330_T288, XL330_M288, ServoModel

# Addresses. Those below 64 are in EEPROM.
_MODE = 11
_HOMING_OFFSET = 20
_PWM_LIMIT = 36  # and then the current limit
_MAX_POSITION = 48  # and then the least
_TORQUE_ENABLE = 64
_HARDWARE_ERROR = 70
_WATCHDOG = 98
_GOAL_PWM = 100  # and then the goal current
_PROFILE = 108  # acceleration and velocity
_GOAL_POSITION = 116
_PRESENT = 124
_PRESENT_FIELDS = struct.Struct("<hh4xi10xB")  # PWM, current [mA], position, temperature
_VOLTAGE = 144  # 0.1 V

_POSITION_MODE = 3
_POSITION_MODES = (3, 4, 5)
_CURRENT_BASED_MODE = 5
_FULL_PWM = 885
_LAST_STEP = 4095
_MAX_OFFSET = 1024  # in position mode, which ignores a larger one
_WATCHDOG_UNIT = 0.02  # s
_ALERT = 0x80
_ALARMS = {1: "a wrong supply voltage", 4: "overheating", 8: "an encoder fault", 16: "a short circuit", 32: "overload"}


class DynamixelBus(Bus):
    NAME = "dynamixel"
    MODELS = (XL330_M288, XC330_T288)
    BAUDS = (57_600, 1_000_000, 115_200, 2_000_000, 3_000_000, 4_000_000, 9600)
    IDS = range(253)
    WATCHDOG_SECONDS = 0.5

    def _open(self) -> Any:
        import dynamixel_sdk

        self._port = dynamixel_sdk.PortHandler(self.port)
        self._packets = dynamixel_sdk.PacketHandler(2.0)
        self._stored_limits: dict[int, tuple[int, int]] = {}  # PWM and current
        if not self._port.setBaudRate(self.baud):
            raise self._unsupported_baud()
        self._port.ser.timeout = 0.002  # with none, the SDK spins while it waits
        return self._port.ser

    def ping(self, id: int) -> int | None:
        number, failure, _ = self._packets.ping(self._port, id)
        return None if failure else number

    def attach(self, id: int, model: ServoModel) -> None:
        (mode,) = self._get(id, _MODE, "B")
        if mode not in _POSITION_MODES:
            raise HardwareError(
                f"servo {id} is in operating mode {mode}, which holds no position. "
                "Run `tendon-hand commission --write-eeprom`."
            )
        (offset,) = self._get(id, _HOMING_OFFSET, "<i")
        # The other modes count turns, but forget them when the power goes.
        goals = (offset, offset + _LAST_STEP)
        stored = []
        if mode == _POSITION_MODE:
            offset *= abs(offset) <= _MAX_OFFSET
            high, low = self._get(id, _MAX_POSITION, "<ii")
            goals = (max(low, offset), min(high, offset + _LAST_STEP))
            stored += [f"Min and Max Position Limit of {low} and {high}"] * (high - low < _LAST_STEP)
            stored += [f"Homing Offset of {offset}"] * bool(offset)
        pwm, milliamperes = self._stored_limits[id] = self._get(id, _PWM_LIMIT, "<HH")
        max_effort = pwm / _FULL_PWM
        if mode == _CURRENT_BASED_MODE:
            max_effort = min(max_effort, (milliamperes / 1000 / model.stall_current) ** 0.5)
        volts = self._get(id, _VOLTAGE, "<H")[0] / 10
        (registers,) = self._get(id, _GOAL_PWM, f"{_GOAL_POSITION - _GOAL_PWM}s")
        self.servos[id] = Attached(model, Limiter.DUTY, goals, " and ".join(stored), max_effort, volts, registers)

    def read(self) -> dict[int, Feedback]:
        size = _PRESENT_FIELDS.size
        ids = list(self.servos)
        self._packets.syncReadTx(self._port, _PRESENT, size, ids, len(ids), False)
        replies = {}
        for id in ids:
            data, failure, error = self._packets.readRx(self._port, id, size)
            if failure:  # each servo waits for the one before it, so one loss silences the rest
                break
            replies[id] = data, failure, error
        readings = {}
        for id in ids:
            data, _, error = replies.get(id) or self._packets.readTxRx(self._port, id, _PRESENT, size)
            if len(data) == size:
                pwm, milliamperes, position, temperature = _PRESENT_FIELDS.unpack(bytes(data))
                alarm = self._alarm(id) if error & _ALERT else ""
                readings[id] = Feedback(position, pwm / _FULL_PWM, milliamperes / 1000, temperature, alarm)
        return readings

    def enable(self, goals: Mapping[int, Goal]) -> None:
        for id, goal in goals.items():
            self._set(id, _WATCHDOG, "B", 0)  # one that has fired keeps the goals read-only
            self._set(id, _PROFILE, "<II", 0, 0)
            self._set(id, _GOAL_PWM, "<hh", *self._limits(id, goal))
            self._set(id, _GOAL_POSITION, "<i", goal.position)
            self._set(id, _WATCHDOG, "B", round(self.WATCHDOG_SECONDS / _WATCHDOG_UNIT))
            self._set(id, _TORQUE_ENABLE, "B", 1)

    def write(self, goals: Mapping[int, Goal]) -> None:
        self._set_all(_GOAL_PWM, "<Bhh", {id: self._limits(id, goal) for id, goal in goals.items()})
        self._set_all(_GOAL_POSITION, "<Bi", {id: (goal.position,) for id, goal in goals.items()})

    def disable(self, ids: Collection[int]) -> list[int]:
        self._set_all(_TORQUE_ENABLE, "BB", dict.fromkeys(ids, (0,)))
        return [id for id in ids if self._try_to_set(id, _TORQUE_ENABLE, b"\0") is None]

    def has_forgotten(self, id: int) -> bool:
        data, failure, error = self._packets.readTxRx(self._port, id, _TORQUE_ENABLE, _WATCHDOG - _TORQUE_ENABLE + 1)
        if failure or error or not data:  # an alarm switches torque off too, and is reported as such
            return False
        return (data[0], data[-1]) != (1, round(self.WATCHDOG_SECONDS / _WATCHDOG_UNIT))

    def reboot(self, id: int) -> bool:
        self._packets.reboot(self._port, id)
        return True

    def restore(self, id: int, found: Attached) -> None:
        self._try_to_set(id, _WATCHDOG, b"\0")  # whatever it was: an armed one is a killed program's
        self._try_to_set(id, _GOAL_PWM, found.registers)

    def write_best_mode(self, id: int) -> bool:
        if self._get(id, _MODE, "B") == (_CURRENT_BASED_MODE,):
            return False
        self._set(id, _TORQUE_ENABLE, "B", 0)
        self._set(id, _MODE, "B", _CURRENT_BASED_MODE)
        return True

    def _limits(self, id: int, goal: Goal) -> tuple[int, int]:
        """PWM and current. The current is what the motor itself draws at that duty, so the duty binds first."""
        pwm, milliamperes = self._stored_limits[id]
        current = round(1000 * goal.limit * self.servos[id].model.stall_current)
        return min(round(goal.limit * _FULL_PWM), pwm), min(current, milliamperes)

    def _alarm(self, id: int) -> str:
        (bits,) = self._get(id, _HARDWARE_ERROR, "B")
        return " and ".join(alarm for bit, alarm in _ALARMS.items() if bits & bit)

    def _get(self, id: int, address: int, layout: str) -> tuple[Any, ...]:
        size = struct.calcsize(layout)

        def ask() -> tuple[Any, ...] | None:
            data, _, _ = self._packets.readTxRx(self._port, id, address, size)
            return struct.unpack(layout, bytes(data)) if len(data) == size else None

        return self._insist(id, ask)

    def _set(self, id: int, address: int, layout: str, *values: int) -> None:
        error = self._try_to_set(id, address, struct.pack(layout, *values))
        if error is None:
            raise self._silence(id)
        if error & ~_ALERT:
            reason = self._packets.getRxPacketError(error & ~_ALERT)
            raise HardwareError(f"servo {id} refused {values} at address {address}: {reason} Switch it off and on.")

    def _try_to_set(self, id: int, address: int, data: bytes) -> int | None:
        """The error byte of the reply, if one comes."""

        def ask() -> int | None:
            failure, error = self._packets.writeTxRx(self._port, id, address, len(data), list(data))
            return None if failure else error

        return retried(ask)

    def _set_all(self, address: int, layout: str, values: Mapping[int, tuple[int, ...]]) -> None:
        """`layout` is that of an id and its values."""
        parameters = list(b"".join([struct.pack(layout, id, *each) for id, each in values.items()]))
        self._packets.syncWriteTxOnly(self._port, address, struct.calcsize(layout) - 1, parameters, len(parameters))
