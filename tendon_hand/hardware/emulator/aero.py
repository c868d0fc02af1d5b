"""The Aero Hand's controller, after its firmware: frames of an opcode, a zero and seven words."""

import math
import struct
from collections.abc import Iterator

from tendon_hand.hardware.emulator.motor import Device, Encoder, Motor, sense

_FRAME = struct.Struct("<Bx7H")
_RANGES_DEG = (100.0, 104.125, 262.4289, 288.1603, 288.1603, 288.1603, 288.1603)
_TOP = 0xFFFF
_STEP = math.tau / 4096  # of a servo's encoder
_STALL_COUNTS = 1000  # the top of the firmware's scale
_DEFAULT_LIMIT = 700
_HOT_LIMIT = 500
_HOT = 70  # °C
_RAD_PER_SECOND = 0.732 * math.tau / 60  # in one count
_HOMING_ABDUCTION, _HOMING_CORD = (-1, 650), (1, 950)  # which way, and with how many counts
_HOMING_SPEED = 3.0  # rad/s; the real board is slower
_HOMING_REST, _HOMING_TIMEOUT = 0.15, 25.0  # s
_HOME, _SET_POSITIONS, _SET_TORQUES, _SET_SPEED, _SET_LIMIT = 0x01, 0x11, 0x12, 0x31, 0x32
_POSITIONS, _SPEEDS, _CURRENTS, _TEMPERATURES = 0x22, 0x23, 0x24, 0x25


class AeroDevice(Device):
    BAUD = None
    PRESET = "hls3606m"

    def __init__(self, motors: list[Motor], baud: int | None) -> None:
        super().__init__(motors, baud)
        self._motors = {motor.id: motor for motor in motors}
        self._encoders = {each.id: Encoder(each, _TOP / math.radians(_RANGES_DEG[each.id]), 0, _TOP) for each in motors}
        self._speeds = [32_766] * 7
        self.limits = [_DEFAULT_LIMIT] * 7
        self._readings = self._read_servos()
        self._homing: Iterator[None] | None = None
        self._seconds = 0.0

    @staticmethod
    def usual_ids(count: int) -> list[int]:
        return [3, 4, 5, 6, 2, 1, 0][:count]  # the widest ranges first

    def pass_time(self, seconds: float) -> None:
        """The board reads all seven at once, and keeps its old readings unless every one answers."""
        super().pass_time(seconds)
        self._seconds += seconds
        if self._homing and next(self._homing, True):
            self._homing = None
            self.unasked.append(_FRAME.pack(_HOME, *[0] * 7))
        for motor in self.motors:
            motor.has_torque &= not motor.is_overloaded  # the board does not pass the alarm on
        if not any(motor.is_silent for motor in self.motors):
            self._readings = self._read_servos()

    def _power_up(self, motor: Motor) -> None:
        """The board sends its limit with each goal, so a servo has nothing to forget."""

    def _home(self) -> Iterator[None]:
        """Each channel in turn goes on until it is stopped, which becomes an end of its range. Then it opens."""
        for id, motor in sorted(self._motors.items()):
            side, limit = _HOMING_ABDUCTION if id == 0 else _HOMING_CORD
            self._drive(motor, 0, limit)
            motor.goal, motor.max_speed = side * 1e3, _HOMING_SPEED
            yield from self._until_still(motor)
            self._encoders[id].set_count(motor.angle, _TOP * (side > 0))
            self._drive(motor, 0, _HOT_LIMIT)
            yield from self._until_still(motor)

    def _until_still(self, motor: Motor) -> Iterator[None]:
        start = moved_at = self._seconds
        while self._seconds - moved_at < _HOMING_REST and self._seconds - start < _HOMING_TIMEOUT:
            yield
            moved_at = self._seconds if abs(motor.speed) > 0.05 else moved_at

    def _read_servos(self) -> dict[int, bytes]:
        opcodes = range(_POSITIONS, _TEMPERATURES + 1)
        return {each: _FRAME.pack(each, *(self._reading(each, id) & _TOP for id in range(7))) for each in opcodes}

    def _take_frame(self, received: bytearray) -> list[bytes] | None:
        if len(received) < _FRAME.size or self._homing:
            return None
        opcode, *words = _FRAME.unpack_from(received)
        del received[: _FRAME.size]
        if opcode == _HOME:  # it answers when it has done, and hears nothing meanwhile
            self._homing = self._home()
            return []
        if opcode == _SET_POSITIONS:
            self._set_positions(words)
        elif opcode == _SET_TORQUES:
            for id, motor in self._motors.items():
                self._drive(motor, _TOP, words[id])
        elif opcode in (_SET_SPEED, _SET_LIMIT):
            channel, value = words[:2]
            if channel >= 7:
                return [_FRAME.pack(opcode, _TOP, *[0] * 6)]
            settings, most = (self._speeds, 32_766) if opcode == _SET_SPEED else (self.limits, 1023)
            settings[channel] = min(value, most)
            return [_FRAME.pack(opcode, channel, settings[channel], *[0] * 5)]
        elif _POSITIONS <= opcode <= _TEMPERATURES:
            return [self._readings[opcode]]
        return []

    def _set_positions(self, words: list[int]) -> None:
        for id, motor in self._motors.items():
            self._note(id, "goal", words[id])
            self._drive(motor, words[id], self.limits[id])

    def _drive(self, motor: Motor, goal: int, limit: int) -> None:
        if motor.is_silent or motor.is_overloaded:
            return
        if motor.temperature >= _HOT:
            limit = min(limit, _HOT_LIMIT)
        motor.goal = self._encoders[motor.id].angle(goal)
        motor.max_speed = self._speeds[motor.id] * _RAD_PER_SECOND
        motor.max_current = limit / _STALL_COUNTS
        motor.has_torque = limit > 0

    def _reading(self, opcode: int, id: int) -> int:
        if id not in self._motors:
            return 0
        motor = sense(self._motors[id], self._noise)
        if opcode == _POSITIONS:
            return min(max(self._encoders[id].count(round(motor.angle / _STEP) * _STEP), 0), _TOP)
        if opcode == _SPEEDS:
            return round(motor.speed / _RAD_PER_SECOND)
        return round(motor.current * _STALL_COUNTS if opcode == _CURRENTS else motor.temperature)
