"""Dynamixel X servos under Protocol 2.0, through ROBOTIS's `dynamixel-sdk`, which also has their control tables.

Effort is limited and measured by the drive's duty, in every mode. An XL330's current is its supply's, which at
standstill goes as the square of its torque, so a limit on that current alone lets it pull far harder than it seems.
"""

import math
import struct
from collections.abc import Collection, Mapping
from typing import Any

from tendon_hand.errors import HardwareError
from tendon_hand.hardware import clock
from tendon_hand.hardware.buses.base import Attached, Bus, Feedback, Goal, Limiter, retried
from tendon_hand.hardware.servo_models import ServoModel, model_named, models_of
from tendon_hand.spec.servo_presets import ANY_X_SERIES

_SIGNED = {1: "<b", 2: "<h", 4: "<i"}
_PRESENT = struct.Struct("<hh4xi")  # from Present PWM: it, the current or the load, and the position
_SLOW_SECONDS = 0.1  # between two readings of the temperatures, and between two sendings of an unchanged limit
_FAST_READ_FIRMWARE = 46
_BROADCAST = 254
_GOALS_SIZE = 16  # bytes, from Goal PWM up to Goal Position
_RANGE = ("Homing Offset", "Max Position Limit", "Min Position Limit")
_POSITION_MODE = 3
_MULTI_TURN_MODE = 4
_CURRENT_BASED_MODE = 5
_FULL_PWM = 885
_LAST_STEP = 4095
_MAX_GOAL = 1_048_575  # in the modes that count turns
_MAX_OFFSET = 1024  # in position mode, which ignores a larger one
_WATCHDOG_UNIT = 0.02  # s
_SPEED_UNIT = 0.229 * math.tau / 60  # rad/s
_ALERT = 0x80
_ALARMS = {1: "a wrong supply voltage", 4: "overheating", 8: "an encoder fault", 16: "a short circuit", 32: "overload"}


class DynamixelBus(Bus):
    NAME = "dynamixel"
    MODELS = models_of("x")
    BAUDS = (57_600, 1_000_000, 115_200, 2_000_000, 3_000_000, 4_000_000, 9600)
    IDS = range(253)
    WATCHDOG_SECONDS = 0.5

    def _open(self) -> Any:
        import dynamixel_sdk

        self._port = dynamixel_sdk.PortHandler(self.port)
        self._packets = dynamixel_sdk.PacketHandler(2.0)
        self._tables: dict[int, dict[str, Any]] = {}
        self._common = _control_table(model_named("xl330-m288").sheet.numbers[0])
        self._reads_fast = True
        self._max_pwms: dict[int, int] = {}
        self._sent_pwms: dict[int, int] = {}
        self._sent_speeds: dict[int, float | None] = {}
        self._temperatures: dict[int, int] = {}
        self._refreshed_at = -math.inf
        if not self._port.setBaudRate(self.baud):
            raise self._unsupported_baud()
        self._port.ser.timeout = 0.002  # with none, the SDK spins while it waits
        return self._port.ser

    def ping(self, id: int) -> int | None:
        number, failure, _ = self._packets.ping(self._port, id)
        return None if failure else number

    def model_of(self, id: int, number: int) -> ServoModel:
        is_unlisted = not any(number in model.sheet.numbers for model in self.MODELS)
        table = _control_table(number)
        # One packet serves all the servos, so these must be where the others have them.
        shared = ("Torque Enable", "Goal PWM", "Goal Position", "Present PWM", "Present Temperature")
        if is_unlisted and all(name in table and table[name] == self._common[name] for name in shared):
            return model_named(ANY_X_SERIES)
        return super().model_of(id, number)

    def attach(self, id: int, model: ServoModel) -> None:
        mode = self._get(id, "Operating Mode")
        if mode not in (_POSITION_MODE, _MULTI_TURN_MODE, _CURRENT_BASED_MODE):
            raise HardwareError(
                f"servo {id} is in operating mode {mode}, which holds no position. "
                "Run `tendon-hand commission --write-eeprom`."
            )
        goals = (-_MAX_GOAL, _MAX_GOAL)
        stored = []
        if mode == _POSITION_MODE:
            offset, high, low = (self._get(id, name) for name in _RANGE)
            offset *= abs(offset) <= _MAX_OFFSET
            goals = (max(low, offset), min(high, offset + _LAST_STEP))
            stored += [f"Min and Max Position Limit of {low} and {high}"] * (high - low < _LAST_STEP)
            stored += [f"Homing Offset of {offset}"] * bool(offset)
        self._max_pwms[id] = self._get(id, "PWM Limit")
        max_effort = self._max_pwms[id] / _FULL_PWM
        if mode == _CURRENT_BASED_MODE and (sheet := model.sheet).stall_current:
            share = self._get(id, "Current Limit") * sheet.amperes_per_count / sheet.stall_current
            max_effort = min(max_effort, share**0.5 if sheet.reports_supply_current else share)
        volts = self._get(id, "Present Input Voltage") / 10
        self._reads_fast &= self._get(id, "Firmware Version") >= _FAST_READ_FIRMWARE
        self._temperatures[id] = self._get(id, "Present Temperature")
        registers = self._bytes(id, self._common["Goal PWM"].address, _GOALS_SIZE)
        self.servos[id] = Attached(
            model, Limiter.DUTY, goals, " and ".join(stored), max_effort, volts, registers, mode != _POSITION_MODE
        )

    def read(self) -> dict[int, Feedback]:
        replies = self._get_all(list(self.servos), "Present PWM", _PRESENT.size)
        if (now := clock.CLOCK.now()) - self._refreshed_at >= _SLOW_SECONDS:
            self._refreshed_at = now
            self._sent_pwms.clear()
            for id, (data, _) in self._get_all(list(replies), "Present Temperature", 1).items():
                self._temperatures[id] = data[0]
        readings = {}
        for id, (data, error) in replies.items():
            pwm, counts, position = _PRESENT.unpack(data)
            current = counts * (self.servos[id].model.sheet.amperes_per_count or math.nan)
            alarm = self._alarm(id) if error & _ALERT else ""
            readings[id] = Feedback(position, pwm / _FULL_PWM, current, self._temperatures[id], alarm)
        return readings

    def enable(self, goals: Mapping[int, Goal]) -> None:
        for id, goal in goals.items():
            self._set(id, "Bus Watchdog", 0)  # one that has fired keeps the goals read-only
            self._set(id, "Profile Acceleration", 0)
            self._set(id, "Profile Velocity", 0)
            self._sent_speeds.pop(id, None)
            self._sent_pwms[id] = self._pwm(id, goal)
            self._set(id, "Goal PWM", self._sent_pwms[id])
            if "Goal Current" in self._table(id):
                self._set(id, "Goal Current", self._get(id, "Current Limit"))
            self._set(id, "Goal Position", goal.position)
            self._set(id, "Bus Watchdog", round(self.WATCHDOG_SECONDS / _WATCHDOG_UNIT))
            self._set(id, "Torque Enable", 1)

    def write(self, goals: Mapping[int, Goal]) -> None:
        """A restart switches torque off, so a limit need not go with every goal."""
        sent = self._sent_pwms
        if pwms := {id: pwm for id, goal in goals.items() if (pwm := self._pwm(id, goal)) != sent.get(id)}:
            self._set_all("Goal PWM", pwms)
            sent |= pwms
        for id, goal in goals.items():
            if goal.speed != self._sent_speeds.get(id):
                self._set(id, "Profile Velocity", math.ceil((goal.speed or 0) / _SPEED_UNIT))
                self._sent_speeds[id] = goal.speed
        self._set_all("Goal Position", {id: goal.position for id, goal in goals.items()})

    def disable(self, ids: Collection[int]) -> list[int]:
        self._set_all("Torque Enable", dict.fromkeys(ids, 0))
        return [id for id in ids if self._try_to_set(id, self._common["Torque Enable"].address, b"\0") is None]

    def has_forgotten(self, id: int) -> bool:
        first, last = (self._common[name].address for name in ("Torque Enable", "Bus Watchdog"))
        data, failure, error = self._packets.readTxRx(self._port, id, first, last - first + 1)
        if failure or error or not data:  # an alarm switches torque off too, and is reported as such
            return False
        return (data[0], data[-1]) != (1, round(self.WATCHDOG_SECONDS / _WATCHDOG_UNIT))

    def reboot(self, id: int) -> bool:
        self._packets.reboot(self._port, id)
        return True

    def restore(self, id: int, found: Attached) -> None:
        table = self._table(id)
        self._try_to_set(id, table["Bus Watchdog"].address, b"\0")  # an armed one is a killed program's
        for name in table.keys() & {"Goal PWM", "Goal Current", "Profile Acceleration", "Profile Velocity"}:
            start = table[name].address - table["Goal PWM"].address
            self._try_to_set(id, table[name].address, found.registers[start : start + table[name].size])

    def write_best_mode(self, id: int) -> bool:
        best = _CURRENT_BASED_MODE if "Goal Current" in self._table(id) else _MULTI_TURN_MODE
        if self._get(id, "Operating Mode") == best:
            return False
        self._set(id, "Torque Enable", 0)
        self._set(id, "Operating Mode", best)
        return True

    def _pwm(self, id: int, goal: Goal) -> int:
        return min(round(goal.limit * _FULL_PWM), self._max_pwms[id])

    def _alarm(self, id: int) -> str:
        bits = self._get(id, "Hardware Error Status")
        return " and ".join(alarm for bit, alarm in _ALARMS.items() if bits & bit)

    def _table(self, id: int) -> dict[str, Any]:
        if id not in self._tables:
            self._tables[id] = _control_table(self._ask_or_raise(id, lambda: self.ping(id)))
        return self._tables[id]

    def _get(self, id: int, name: str) -> int:
        register = self._table(id)[name]
        return int.from_bytes(self._bytes(id, register.address, register.size), "little", signed=register.size == 4)

    def _bytes(self, id: int, address: int, size: int) -> bytes:
        return self._ask_or_raise(id, lambda: self._try_to_get(id, address, size))[0]

    def _try_to_get(self, id: int, address: int, size: int) -> tuple[bytes, int] | None:
        """The reply's data, and its error byte."""
        data, _, error = self._packets.readTxRx(self._port, id, address, size)
        return (bytes(data), error) if len(data) == size else None

    def _get_all(self, ids: list[int], name: str, size: int) -> dict[int, tuple[bytes, int]]:
        """As `_try_to_get`, of each servo that answers."""
        address = self._common[name].address
        replies = {}
        if ids:
            self._packets.syncReadTx(self._port, address, size, ids, len(ids), self._reads_fast)
        if ids and self._reads_fast:  # one reply has each servo's error, id, data and checksum
            data, _, _ = self._packets.fastSyncReadRx(self._port, _BROADCAST, (size + 4) * len(ids))
            if len(data) == (size + 4) * len(ids):
                replies = {id: (each, error) for error, id, each in struct.iter_unpack(f"BB{size}s2x", bytes(data))}
        else:
            for id in ids:
                data, failure, error = self._packets.readRx(self._port, id, size)
                if failure or len(data) != size:  # each servo waits for the one before it, so the rest are silent
                    break
                replies[id] = bytes(data), error
        return {id: reply for id in ids if (reply := replies.get(id) or self._try_to_get(id, address, size))}

    def _set(self, id: int, name: str, value: int) -> None:
        register = self._table(id)[name]
        error = self._try_to_set(id, register.address, struct.pack(_SIGNED[register.size], value))
        if error is None:
            raise self._silence(id)
        if error & ~_ALERT:
            reason = self._packets.getRxPacketError(error & ~_ALERT)
            raise HardwareError(f"servo {id} refused a {name} of {value}: {reason} Switch it off and on.")

    def _try_to_set(self, id: int, address: int, data: bytes) -> int | None:
        """The error byte of the reply, if one comes."""

        def ask() -> int | None:
            failure, error = self._packets.writeTxRx(self._port, id, address, len(data), list(data))
            return None if failure else error

        return retried(ask)

    def _set_all(self, name: str, values: Mapping[int, int]) -> None:
        register = self._common[name]
        layout = "<B" + _SIGNED[register.size][1]
        if parameters := list(b"".join([struct.pack(layout, *each) for each in values.items()])):
            self._packets.syncWriteTxOnly(self._port, register.address, register.size, parameters, len(parameters))


def _control_table(number: int) -> dict[str, Any]:
    """By name: each register's `address` and `size`. It is empty for a model that the SDK does not know."""
    from dynamixel_easy_sdk.control_table import ControlTable
    from dynamixel_easy_sdk.dynamixel_error import DxlRuntimeError

    try:
        return ControlTable.getControlTable(number)
    except DxlRuntimeError:
        return {}
