"""Feetech's STS, SCS and HLS servos, through its `ftservo-python-sdk`. The three may share a line."""

import math
import struct
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from tendon_hand.errors import HardwareError
from tendon_hand.hardware.buses.base import Attached, Bus, Feedback, Goal, Limiter, retried
from tendon_hand.hardware.servo_models import ServoModel, model_named, models_of

# Addresses. Those below 40 are in EEPROM.
_MODEL = 3
_POSITION_LIMITS = 9
_MAX_TORQUE = 16
_PHASE = 18
_MODE = 33  # not on an SCS
_TORQUE_ENABLE = 40
_ACCELERATION = 41  # not on an SCS
_GOAL = 42  # position; time, or an HLS's current limit; speed; the duty's limit, which on an SCS is the EEPROM's lock
_AFTER_GOAL = 44
_LOCK = 55
_PRESENT = 56
_PRESENT_FIELDS = struct.Struct("<H2xHxB5xH")  # position, load, temperature, current
_SCS_PRESENT_FIELDS = struct.Struct(">H2xHxB")
_VOLTAGE = 62  # 0.1 V

_REPORTS_TURNS = 0x10  # in the phase
_MAX_GOAL = 30_719  # with both position limits at 0
_SCS_SERIES = 5  # the first byte of the model
_HLS_SERIES = 10
_HLS3606M_MAX_VOLTS = 7.0  # it is a 6 V servo, and the stronger HLS models are 12 V ones
_LIMITERS = {"sts": Limiter.DUTY, "scs": Limiter.DRIVER, "hls": Limiter.CURRENT}
HLS_SPEED_UNIT = 0.732 * math.tau / 60  # rad/s
_HLS_FULL_SPEED = 2400  # on an HLS 0 means stop, and on the others full speed
_ALARMS = {1: "a wrong supply voltage", 2: "an encoder fault", 4: "overheating", 8: "overcurrent", 32: "overload"}


class FeetechBus(Bus):
    NAME = "feetech"
    MODELS = models_of("sts", "scs", "hls")
    BAUDS = (1_000_000, 500_000, 250_000, 128_000, 115_200, 57_600, 38_400)
    IDS = range(253)

    def _open(self) -> Any:
        import scservo_sdk

        if not hasattr(scservo_sdk, "sms_sts"):
            raise HardwareError(
                "the module scservo_sdk is not Feetech's own. Run `pip uninstall feetech-servo-sdk`, and then "
                "`pip install --force-reinstall ftservo-python-sdk`."
            )
        port = scservo_sdk.PortHandler(self.port)
        if not port.setBaudRate(self.baud):
            raise self._unsupported_baud()
        port.ser.timeout = 0.002  # with none, the SDK spins while it waits
        self._packets = scservo_sdk.sms_sts(port)
        self._group = scservo_sdk.GroupSyncRead(self._packets, _PRESENT, _PRESENT_FIELDS.size)
        return port.ser

    def ping(self, id: int) -> int | None:
        if (reply := self._try_to_get(id, _MODEL, 2)) is None:
            return None
        return int.from_bytes(reply[1:], "big" if reply[1] == _SCS_SERIES else "little")

    def model_of(self, id: int, number: int) -> ServoModel:
        is_known = any(number in model.sheet.numbers for model in self.MODELS)
        if number & 0xFF == _HLS_SERIES and not is_known and self._volts(id) <= _HLS3606M_MAX_VOLTS:
            return model_named("hls3606m")
        return super().model_of(id, number)

    def attach(self, id: int, model: ServoModel) -> None:
        is_scs = model.sheet.family == "scs"
        order = ">" if is_scs else "<"
        low, high = struct.unpack(order + "HH", self._get(id, _POSITION_LIMITS, 4))
        if is_scs and low == high:
            raise HardwareError(f"servo {id} is set to turn freely. Give it position limits with Feetech's FD program.")
        if not is_scs and self._get(id, _MODE, 1) != b"\0":
            raise HardwareError(f"servo {id} is not in position mode. Run `tendon-hand commission --write-eeprom`.")
        counts_turns = not (low or high) and bool(self._get(id, _PHASE, 1)[0] & _REPORTS_TURNS)
        goals = (-_MAX_GOAL, _MAX_GOAL) if counts_turns else (low, high) if low < high else (0, 4095)
        is_narrowed = goals[1] - goals[0] < 0.95 * (1023 if is_scs else 4095)
        stored = f"position limits of {low} and {high}" * is_narrowed
        (max_torque,) = struct.unpack(order + "H", self._get(id, _MAX_TORQUE, 2))
        registers = self._get(id, _ACCELERATION, 7 if is_scs else 9)
        limiter = _LIMITERS[model.sheet.family]
        self.servos[id] = Attached(
            model, limiter, goals, stored, max_torque / 1000, self._volts(id), registers, counts_turns
        )
        if not is_scs:  # which has no sync read
            self._group.addParam(id)

    def read(self) -> dict[int, Feedback]:
        replies = self._group.data_dict
        replies |= dict.fromkeys(replies)  # the SDK keeps the last replies when none comes
        self._group.txRxPacket()
        readings = {}
        for id, servo in self.servos.items():
            model = servo.model
            fields = _SCS_PRESENT_FIELDS if model.sheet.family == "scs" else _PRESENT_FIELDS
            if reply := replies.get(id) or self._try_to_get(id, _PRESENT, fields.size):
                readings[id] = _feedback(model, reply[0], *fields.unpack_from(bytes(reply), 1))
        return readings

    def enable(self, goals: Mapping[int, Goal]) -> None:
        for id, goal in goals.items():
            if self.servos[id].model.sheet.family != "scs":
                self._set(id, _ACCELERATION, b"\0")
            self._set(id, _GOAL, self._encoded(id, goal))
            self._set(id, _TORQUE_ENABLE, b"\1")

    def write(self, goals: Mapping[int, Goal]) -> None:
        """A restart puts the limit back to full, and a goal switches torque on. So the two go in one packet."""
        by_size: dict[int, list[int]] = {}
        for id, goal in goals.items():
            encoded = self._encoded(id, goal)
            by_size.setdefault(len(encoded), []).extend((id, *encoded))
        for size, parameters in by_size.items():
            self._packets.syncWriteTxOnly(_GOAL, size, parameters, len(parameters))

    def disable(self, ids: Collection[int]) -> list[int]:
        parameters = [byte for id in ids for byte in (id, 0)]
        self._packets.syncWriteTxOnly(_TORQUE_ENABLE, 1, parameters, len(parameters))
        return [id for id in ids if not retried(partial(self._try_to_set, id, _TORQUE_ENABLE, b"\0"))]

    def restore(self, id: int, found: Attached) -> None:
        writes = [(_AFTER_GOAL, found.registers[_AFTER_GOAL - _ACCELERATION :]), (_TORQUE_ENABLE, b"\0")]
        if found.model.sheet.family != "scs":
            writes.insert(0, (_ACCELERATION, found.registers[:1]))
        for address, data in writes:
            retried(partial(self._try_to_set, id, address, data))

    def write_best_mode(self, id: int) -> bool:
        if self._get(id, _MODEL, 1)[0] == _SCS_SERIES:
            return False
        phase = self._get(id, _PHASE, 1)[0] | _REPORTS_TURNS
        wanted = [(_MODE, b"\0"), (_POSITION_LIMITS, bytes(4)), (_PHASE, bytes([phase]))]
        if changes := [(address, data) for address, data in wanted if self._get(id, address, len(data)) != data]:
            for address, data in [(_TORQUE_ENABLE, b"\0"), (_LOCK, b"\0"), *changes, (_LOCK, b"\1")]:
                self._set(id, address, data)
        return bool(changes)

    def _encoded(self, id: int, goal: Goal) -> bytes:
        servo = self.servos[id]
        sheet = servo.model.sheet
        position = abs(goal.position) | (goal.position < 0) << 15
        speed = math.ceil((goal.speed or 0) * servo.model.steps_per_radian)
        if sheet.family == "scs":
            return struct.pack(">HHH", position, 0, speed)
        if sheet.family == "sts":
            return struct.pack("<HHHH", position, 0, speed, round(1000 * goal.limit))
        speed = math.ceil(goal.speed / HLS_SPEED_UNIT) if goal.speed else _HLS_FULL_SPEED
        current = round(goal.limit * sheet.stall_current / sheet.amperes_per_count)
        return struct.pack("<HHHH", position, current, speed, round(1000 * servo.max_effort))

    def _volts(self, id: int) -> float:
        return self._get(id, _VOLTAGE, 1)[0] / 10

    def _get(self, id: int, address: int, size: int) -> bytes:
        return self._ask_or_raise(id, partial(self._try_to_get, id, address, size))[1:]

    def _set(self, id: int, address: int, data: bytes) -> None:
        self._ask_or_raise(id, partial(self._try_to_set, id, address, data))

    def _try_to_get(self, id: int, address: int, size: int) -> bytes | None:
        """The reply's error byte, and then its data."""
        data, _, error = self._packets.readTxRx(id, address, size)
        return bytes([error, *data]) if len(data) == size else None

    def _try_to_set(self, id: int, address: int, data: bytes) -> bool | None:
        failure, _ = self._packets.writeTxRx(id, address, len(data), list(data))
        return None if failure else True


def _feedback(
    model: ServoModel, error: int, position: int, load: int, temperature: int, counts: int | None = None
) -> Feedback:
    effort = _signed(load, 10) / 1000
    current = math.nan if counts is None else _signed(counts, 15) * model.sheet.amperes_per_count
    if model.sheet.family == "hls":
        effort = current / model.sheet.stall_current
    else:
        current = math.copysign(current, effort)
    alarm = " and ".join(alarm for bit, alarm in _ALARMS.items() if error & bit) if error else ""
    return Feedback(_signed(position, 15), effort, current, temperature, alarm)


def _signed(value: int, sign_bit: int) -> int:
    magnitude = value & ((1 << sign_bit) - 1)
    return -magnitude if value >> sign_bit & 1 else magnitude
