"""Feetech's STS, SCS and HLS servos, after the memory tables in its SDK."""

import math
import random
import struct
from typing import Literal

from tendon_hand.hardware.emulator.motor import Device, Encoder, Motor, sense

# By preset: the family, the two bytes of its model, the current that it reports at stall [A], and its supply [0.1 V].
_MODELS = {
    "sts3215": ("sts", (9, 3), 2.7, 120),
    "sts3215-7.4v": ("sts", (9, 3), 2.5, 74),
    "scs0009": ("scs", (5, 4), 0.0, 60),
    "hls3606m": ("hls", (10, 255), 6.5, 60),  # its second byte is in no source
    "hls3915": ("hls", (10, 27), 1.5, 120),
    "hls3930": ("hls", (10, 16), 2.8, 120),
}
_BAUDS = (1_000_000, 500_000, 250_000, 128_000, 115_200, 76_800, 57_600, 38_400)
_TABLE = {
    "id": (5, 1), "baud": (6, 1), "min_position": (9, 2), "max_position": (11, 2), "temperature_limit": (13, 1),
    "max_torque": (16, 2), "phase": (18, 1),
    "offset": (31, 2), "mode": (33, 1), "torque": (40, 1), "goal": (42, 2),
    "goal_current": (44, 2), "goal_speed": (46, 2), "torque_limit": (48, 2), "position": (56, 2), "speed": (58, 2),
    "load": (60, 2), "voltage": (62, 1), "temperature": (63, 1), "status": (65, 1), "moving": (66, 1),
    "current": (69, 2),
}  # fmt: skip
_EEPROM_END = 40
_READ_ONLY_START = 56
_BROADCAST = 254
_PING, _READ, _WRITE, _SYNC_READ, _SYNC_WRITE = 1, 2, 3, 0x82, 0x83
_OVERHEATING, _OVERLOAD = 4, 32
_REPORTS_TURNS = 0x10  # in the phase
_AMPERES = 0.0065  # in one count
_HLS_RAD_PER_SECOND = 0.732 * math.tau / 60  # in one count


def _with_sign(value: float, bit: int) -> int:
    magnitude = min(round(abs(value)), (1 << bit) - 1)
    return magnitude | (1 << bit if value < 0 and magnitude else 0)


def _from_sign(word: int, bit: int) -> int:
    return -(word ^ 1 << bit) if word & 1 << bit else word


class _FeetechServo:
    def __init__(self, motor: Motor, baud: int | None, noise: random.Random) -> None:
        self.motor = motor
        self._noise = noise
        self._lost_counts = 0
        self.family, model, self._stall_current, voltage = _MODELS[motor.preset]
        is_scs = self.family == "scs"
        self._order: Literal["big", "little"] = "big" if is_scs else "little"
        self._top = 1023 if is_scs else 4095
        counts_per_radian = 1024 / math.radians(300) if is_scs else 4096 / math.tau
        self._speed_unit = _HLS_RAD_PER_SECOND if self.family == "hls" else 1 / counts_per_radian
        self._encoder = Encoder(motor, counts_per_radian, 0, self._top)
        self.memory = bytearray(256)
        self.memory[0:5] = (3, 10, 0, *model)
        self.set(id=motor.id, baud=_BAUDS.index(baud) if baud in _BAUDS else 0, max_position=self._top)
        self.set(temperature_limit=70, max_torque=1000, voltage=voltage)
        if not is_scs and (motor.counts_turns or self._encoder.leaves_range):
            self.set(max_position=0, phase=_REPORTS_TURNS)
        self.boot()

    def boot(self) -> None:
        self._lost_counts = 0
        if self.family != "scs":
            self._lost_counts = self._count(self.motor.angle) // 4096 * 4096
        self.memory[_EEPROM_END:_READ_ONLY_START] = bytes(_READ_ONLY_START - _EEPROM_END)  # the goal is 0 too
        self.memory[48 if self.family == "scs" else 55] = 1  # the EEPROM's lock
        if self.family != "scs":
            self.set(torque_limit=self["max_torque"])
        self.apply()

    def __getitem__(self, name: str) -> int:
        address, size = _TABLE[name]
        return int.from_bytes(self.memory[address : address + size], self._order)

    def set(self, **values: int) -> None:
        for name, value in values.items():
            address, size = _TABLE[name]
            self.memory[address : address + size] = value.to_bytes(size, self._order)

    def _count(self, angle: float) -> int:
        return self._encoder.count(angle) - _from_sign(self["offset"], 11) - self._lost_counts

    def read(self, address: int, size: int) -> bytes:
        motor = sense(self.motor, self._noise)
        count = self._count(motor.angle)
        if self.family == "scs":
            count = min(max(count, 0), self._top)
        current = motor.current * self._stall_current / _AMPERES
        self.set(
            position=_with_sign(count, 15) if self["phase"] & _REPORTS_TURNS else count % 4096,
            speed=_with_sign(motor.speed / self._speed_unit, 15),
            load=_with_sign(1000 * motor.duty, 10),
            temperature=min(round(motor.temperature), 255),
            moving=int(abs(motor.speed) > 0.05),
            current=_with_sign(current if self.family == "hls" else abs(current), 15),
        )
        return bytes(self.memory[address : address + size])

    def write(self, address: int, data: bytes) -> list[str]:
        """Returns the registers that were set."""
        data = data[: max(_READ_ONLY_START - address, 0)] if address >= 5 else b""
        self.memory[address : address + len(data)] = data
        names = [name for name, (at, _) in _TABLE.items() if address <= at < address + len(data)]
        if "goal" in names:  # as on the real ones, a goal switches torque on
            self.set(torque=1)
        self.apply()
        return names

    def apply(self) -> None:
        motor = self.motor
        goal = self["goal"] if self.family == "scs" else _from_sign(self["goal"], 15)
        if self["min_position"] or self["max_position"]:
            goal = min(max(goal, self["min_position"]), self["max_position"])
        motor.goal = self._encoder.angle(goal + _from_sign(self["offset"], 11) + self._lost_counts)
        motor.max_speed = abs(_from_sign(self["goal_speed"], 15)) * self._speed_unit
        motor.max_duty = self["max_torque" if self.family == "scs" else "torque_limit"] / 1000
        if self.family == "hls":
            current = _from_sign(self["goal_current"], 15)
            motor.max_current = abs(current) * _AMPERES / self._stall_current
            if self["mode"] == 2:
                motor.goal = math.copysign(1e3, current)
                motor.max_speed = math.inf
        else:
            motor.max_speed = motor.max_speed or math.inf
        holds = self["mode"] == 0 or (self.family, self["mode"]) == ("hls", 2)  # the other modes are not emulated
        motor.has_torque = bool(self["torque"]) and holds and not self["status"] and motor.off_for <= 0


class FeetechDevice(Device):
    BAUD = 1_000_000
    PRESET = "sts3215"

    def __init__(self, motors: list[Motor], baud: int | None) -> None:
        super().__init__(motors, baud)
        self.servos = [_FeetechServo(motor, baud, self._noise) for motor in motors]

    def pass_time(self, seconds: float) -> None:
        super().pass_time(seconds)
        for servo in self.servos:
            is_hot = servo.motor.temperature > servo["temperature_limit"]
            status = _OVERHEATING * is_hot | _OVERLOAD * servo.motor.is_overloaded
            if status != servo["status"]:
                servo.set(status=status, torque=0)
                servo.apply()

    def _power_up(self, motor: Motor) -> None:
        next(servo for servo in self.servos if servo.motor is motor).boot()

    def _take_frame(self, received: bytearray) -> list[bytes] | None:
        if (start := received.find(b"\xff\xff")) < 0:
            del received[:-1]
            return None
        del received[:start]
        if len(received) < 4 or (received[2] != 0xFF and len(received) < 4 + received[3]):
            return None
        frame = bytes(received[: 4 + received[3]])
        if frame[2] == 0xFF or len(frame) < 6 or sum(frame[2:]) & 0xFF != 0xFF:
            del received[:1]
            return []
        del received[: len(frame)]
        servos = {servo["id"]: servo for servo in self.servos if not servo.motor.is_silent}
        try:
            if frame[2] == _BROADCAST:
                return self._broadcast(servos, frame[4], frame[5:-1])
            return self._answer(servos[frame[2]], frame[4], frame[5:-1]) if frame[2] in servos else []
        except (struct.error, IndexError):
            return []

    def _answer(self, servo: _FeetechServo, instruction: int, parameters: bytes) -> list[bytes]:
        if instruction == _READ:
            return [_status(servo, servo.read(parameters[0], min(parameters[1], 250)))]
        if instruction == _WRITE:
            self._write(servo, parameters[0], parameters[1:])
        return [_status(servo)] if instruction in (_PING, _WRITE) else []

    def _broadcast(self, servos: dict[int, _FeetechServo], instruction: int, parameters: bytes) -> list[bytes]:
        if instruction == _SYNC_READ:
            asked = [servos[id] for id in parameters[2:] if id in servos and servos[id].family != "scs"]
            return [reply for servo in asked for reply in self._answer(servo, _READ, parameters)]
        if instruction == _SYNC_WRITE:
            for id, data in struct.iter_unpack(f"B{parameters[1]}s", parameters[2:]):
                if id in servos:
                    self._write(servos[id], parameters[0], data)
            return []
        answers = [reply for servo in servos.values() for reply in self._answer(servo, instruction, parameters)]
        return answers if instruction == _PING else []

    def _write(self, servo: _FeetechServo, address: int, data: bytes) -> None:
        id = servo["id"]
        if address < _EEPROM_END or (servo.family == "scs" and address <= 48 < address + len(data)):
            self._note(id, "eeprom", address)
        for name in servo.write(address, data):
            self._note(id, name, servo[name])


def _status(servo: _FeetechServo, data: bytes = b"") -> bytes:
    body = bytes([servo["id"], len(data) + 2, servo["status"]]) + data
    return b"\xff\xff" + body + bytes([~sum(body) & 0xFF])
