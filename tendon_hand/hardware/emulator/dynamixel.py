"""Dynamixel X servos, after the control table and Protocol 2.0 in ROBOTIS's e-Manual."""

import math
import random
import struct
from itertools import takewhile

from tendon_hand.hardware.emulator.motor import Device, Encoder, Motor, sense

# By preset: the model number, the stall current and the current limit [counts], the supply [0.1 V], and the current
# that it measures. One that measures none reports its load there, and has no current limit.
_MODELS = {
    "xl330-m288": (1200, 1470, 1750, 50, "supply"),
    "xc330-m288": (1240, 1800, 2352, 50, "supply"),
    "xc330-t288": (1220, 800, 910, 111, "supply"),
    "xc430-t240bb": (1080, 1000, 0, 120, "none"),
    "xm430-w210": (1030, 855, 1193, 120, "motor"),
    "xm430-w350": (1020, 855, 1193, 120, "motor"),
    "x-series": (1060, 1000, 0, 111, "none"),  # an XL430-W250
}
_BAUDS = (9600, 57_600, 115_200, 1_000_000, 2_000_000, 3_000_000, 4_000_000)
_TABLE = {
    "model": (0, "H"), "firmware": (6, "B"), "id": (7, "B"), "baud": (8, "B"), "reply_delay": (9, "B"),
    "mode": (11, "B"), "protocol": (13, "B"), "shutdown": (63, "B"), "position_gain": (84, "H"),
    "homing_offset": (20, "i"), "temperature_limit": (31, "B"), "pwm_limit": (36, "H"),
    "current_limit": (38, "H"), "velocity_limit": (44, "I"), "max_position": (48, "i"), "min_position": (52, "i"),
    "torque": (64, "B"), "status_level": (68, "B"), "hardware_error": (70, "B"), "watchdog": (98, "b"),
    "goal_pwm": (100, "h"), "goal_current": (102, "h"), "profile_velocity": (112, "I"), "goal": (116, "i"),
    "moving": (122, "B"), "pwm": (124, "h"), "current": (126, "h"), "velocity": (128, "i"), "position": (132, "i"),
    "voltage": (144, "H"), "temperature": (146, "B"),
}  # fmt: skip
_EEPROM_END = 64
_READ_ONLY_START = 120
_SIZE = 256
_RAD_PER_SECOND = 0.229 * math.tau / 60  # in one unit of velocity
_HEADER = b"\xff\xff\xfd\x00"
_BROADCAST = 254
_PING, _READ, _WRITE, _REBOOT, _SYNC_READ, _SYNC_WRITE, _BULK_READ, _BULK_WRITE = 1, 2, 3, 8, 0x82, 0x83, 0x92, 0x93
_FAST_SYNC_READ = 0x8A
_INSTRUCTION_ERROR, _RANGE_ERROR, _LENGTH_ERROR, _LIMIT_ERROR, _ACCESS_ERROR = 2, 4, 5, 6, 7
_OVERHEATING, _OVERLOAD = 4, 32


def _crc_of_byte(byte: int) -> int:
    crc = byte << 8
    for _ in range(8):
        crc = (crc << 1 ^ 0x8005 if crc & 0x8000 else crc << 1) & 0xFFFF
    return crc


_CRC_TABLE = [_crc_of_byte(byte) for byte in range(256)]


def _crc(data: bytes | bytearray, so_far: bytes = b"") -> bytes:
    crc = int.from_bytes(so_far, "little")
    for byte in data:
        crc = (crc << 8 & 0xFFFF) ^ _CRC_TABLE[crc >> 8 ^ byte]
    return crc.to_bytes(2, "little")


class _DynamixelServo:
    def __init__(self, motor: Motor, baud: int | None, noise: random.Random) -> None:
        self.motor = motor
        self._noise = noise
        self._lost_counts = 0
        self.quiet_for = 0.0
        self.memory = bytearray(_SIZE)
        self._encoder = Encoder(motor, 4096 / math.tau, 0, 4095)
        model, self._stall_current, current_limit, voltage, self._senses = _MODELS[motor.preset]
        self.set(model=model, firmware=52, id=motor.id, baud=_BAUDS.index(baud) if baud in _BAUDS else 1, mode=3)
        if motor.counts_turns or self._encoder.leaves_range:
            self.set(mode=5 if current_limit else 4)
        self.set(protocol=2, temperature_limit=70, pwm_limit=885, current_limit=current_limit, velocity_limit=445)
        self.set(max_position=4095, voltage=voltage, reply_delay=250, shutdown=52)
        self.boot()

    def __getitem__(self, name: str) -> int:
        address, kind = _TABLE[name]
        return struct.unpack_from("<" + kind, self.memory, address)[0]

    def set(self, **values: int) -> None:
        for name, value in values.items():
            address, kind = _TABLE[name]
            struct.pack_into("<" + kind, self.memory, address, value)

    def boot(self) -> None:
        self.quiet_for = 0.0
        self._forget_turns()
        self.memory[_EEPROM_END:_READ_ONLY_START] = bytes(_READ_ONLY_START - _EEPROM_END)
        self.set(status_level=2, goal_pwm=self["pwm_limit"], goal_current=self["current_limit"], goal=self.position())
        self.set(position_gain=400)
        self.apply()

    def _forget_turns(self) -> None:
        self._lost_counts = self._encoder.count(self.motor.angle) // 4096 * 4096

    def position(self, angle: float | None = None) -> int:
        count = self._encoder.count(self.motor.angle if angle is None else angle) - self._lost_counts
        return (count % 4096 if self["mode"] == 3 else count) + self._offset

    @property
    def _offset(self) -> int:
        offset = self["homing_offset"]
        return 0 if self["mode"] == 3 and abs(offset) > 1024 else offset

    def read(self, address: int, size: int) -> bytes:
        if address + size <= _READ_ONLY_START:
            return bytes(self.memory[address : address + size])
        motor = sense(self.motor, self._noise)
        self.set(
            moving=abs(motor.speed) > 10 * _RAD_PER_SECOND,
            pwm=round(885 * motor.duty),
            current=round(self._stall_current * motor.current * (abs(motor.duty) if self._senses == "supply" else 1)),
            velocity=round(motor.speed / _RAD_PER_SECOND),
            position=self.position(motor.angle),
            temperature=min(round(motor.temperature), 255),
        )
        return bytes(self.memory[address : address + size])

    def write(self, address: int, data: bytes) -> tuple[int, list[str]]:
        """Returns the error, and the registers that were set."""
        end = address + len(data)
        names = [name for name, (at, _) in _TABLE.items() if address <= at < end]
        is_locked = address < _EEPROM_END and self["torque"]
        if is_locked or address < 7 or (end > _READ_ONLY_START and address < 168) or end > _SIZE:
            return _ACCESS_ERROR, []
        if any(_TABLE[name][0] + struct.calcsize(_TABLE[name][1]) > end for name in names):
            return _LENGTH_ERROR, []
        if self["watchdog"] < 0 and any(name.startswith("goal") for name in names):
            return _RANGE_ERROR, []
        before = bytes(self.memory)
        self.memory[address:end] = data
        if error := self._check(names):
            self.memory[:] = before
            return error, []
        if "mode" in names:
            self._forget_turns()
            self.set(profile_velocity=0, goal_pwm=self["pwm_limit"], goal_current=self["current_limit"])
        if "torque" in names and self["torque"] and not before[_TABLE["torque"][0]]:
            self.set(goal=self.position())
        self.apply()
        return 0, names

    def apply(self) -> None:
        motor = self.motor
        motor.goal = self._encoder.angle(self["goal"] - self._offset + self._lost_counts)
        motor.max_speed = self["profile_velocity"] * _RAD_PER_SECOND or math.inf
        motor.max_duty = abs(self["goal_pwm"]) / 885
        limit = abs(self["goal_current"]) / self._stall_current if self["mode"] in (0, 5) else 2.0
        motor.max_supply_current, motor.max_current = (limit, 2.0) if self._senses == "supply" else (2.0, limit)
        if self["mode"] == 0:
            motor.goal = math.copysign(1e3, self["goal_current"])
        motor.has_torque = bool(self["torque"]) and not self["hardware_error"] and motor.off_for <= 0

    def _check(self, names: list[str]) -> int:
        if self["mode"] not in ((3, 4) if self._senses == "none" else (0, 3, 4, 5)):  # no velocity or PWM control
            return _RANGE_ERROR
        if self._senses == "none" and "goal_current" in names:
            return _ACCESS_ERROR
        is_outside = self["mode"] == 3 and not self["min_position"] <= self["goal"] <= self["max_position"]
        is_too_strong = "goal_pwm" in names and abs(self["goal_pwm"]) > self["pwm_limit"]
        is_too_strong |= "goal_current" in names and abs(self["goal_current"]) > self["current_limit"]
        return _LIMIT_ERROR if ("goal" in names and is_outside) or is_too_strong else 0


class DynamixelDevice(Device):
    BAUD = 57_600
    PRESET = "xl330-m288"

    def __init__(self, motors: list[Motor], baud: int | None) -> None:
        super().__init__(motors, baud)
        self.servos = [_DynamixelServo(motor, baud, self._noise) for motor in motors]

    def reply_delay(self, reply: bytes) -> float:
        first = reply[9] if reply[4] == _BROADCAST else reply[4]
        return next((2e-6 * servo["reply_delay"] for servo in self.servos if servo["id"] == first), 0.0)

    def pass_time(self, seconds: float) -> None:
        super().pass_time(seconds)
        for servo in self.servos:
            servo.quiet_for += seconds
            if servo.motor.has_torque and 0 < 0.02 * servo["watchdog"] < servo.quiet_for:
                servo.set(watchdog=-1, goal=servo.position(), goal_current=servo["goal_current"] * bool(servo["mode"]))
                servo.apply()
            is_hot = servo.motor.temperature > servo["temperature_limit"]
            if errors := _OVERHEATING * is_hot | _OVERLOAD * servo.motor.is_overloaded:
                servo.set(hardware_error=servo["hardware_error"] | errors, torque=0)
                servo.apply()

    def _power_up(self, motor: Motor) -> None:
        next(servo for servo in self.servos if servo.motor is motor).boot()

    def _take_frame(self, received: bytearray) -> list[bytes] | None:
        if (start := received.find(_HEADER)) < 0:
            del received[:-3]
            return None
        del received[:start]
        if len(received) < 7 or len(received) < (end := 7 + int.from_bytes(received[5:7], "little")):
            return None
        frame = bytes(received[:end])
        if end < 10 or _crc(frame[:-2]) != frame[-2:]:
            del received[:4]
            return []
        del received[:end]
        body = frame[7:-2].replace(b"\xff\xff\xfd\xfd", b"\xff\xff\xfd")
        servos = {servo["id"]: servo for servo in self.servos if not servo.motor.is_silent}
        for servo in servos.values():
            servo.quiet_for = 0.0
        try:
            if frame[4] == _BROADCAST:
                return self._broadcast(servos, body[0], body[1:])
            return [self._answer(servos[frame[4]], body[0], body[1:])] if frame[4] in servos else []
        except struct.error:
            return [_status(servos[frame[4]], _LENGTH_ERROR)] if frame[4] in servos else []

    def _answer(self, servo: _DynamixelServo, instruction: int, parameters: bytes) -> bytes:
        if instruction == _PING:
            return _status(servo, 0, servo.read(0, 2) + servo.read(6, 1))
        if instruction == _READ:
            address, size = struct.unpack("<HH", parameters)
            return _status(servo, 0, servo.read(address, size)) if address + size <= _SIZE else _status(servo, 7)
        if instruction == _WRITE:
            return _status(servo, self._write(servo, struct.unpack_from("<H", parameters)[0], parameters[2:]))
        if instruction == _REBOOT:
            servo.motor.lose_power()
            return _status(servo, 0)
        return _status(servo, _INSTRUCTION_ERROR)

    def _broadcast(self, servos: dict[int, _DynamixelServo], instruction: int, parameters: bytes) -> list[bytes]:
        reads: list[tuple[int, ...]] = []
        if instruction in (_SYNC_READ, _FAST_SYNC_READ):
            reads = [(id, *struct.unpack_from("<HH", parameters)) for id in parameters[4:]]
        elif instruction == _BULK_READ:
            reads = list(struct.iter_unpack("<BHH", parameters))
        elif instruction == _SYNC_WRITE:
            address, size = struct.unpack_from("<HH", parameters)
            for id, data in struct.iter_unpack(f"B{size}s", parameters[4:]):
                if id in servos:
                    self._write(servos[id], address, data)
        elif instruction == _BULK_WRITE:
            while parameters:
                id, address, size = struct.unpack_from("<BHH", parameters)
                if id in servos:
                    self._write(servos[id], address, parameters[5 : 5 + size])
                parameters = parameters[5 + size :]
        else:
            answers = [self._answer(servo, instruction, parameters) for _, servo in sorted(servos.items())]
            return answers if instruction == _PING else []
        # Each waits for the reply of the one before it.
        parts = [(servos[id], servos[id].read(*span)) for id, *span in takewhile(lambda it: it[0] in servos, reads)]
        if instruction != _FAST_SYNC_READ or not parts:
            return [_status(servo, 0, data) for servo, data in parts]
        frame = _HEADER + struct.pack("<BHB", _BROADCAST, 1 + sum(size + 4 for *_, size in reads), 0x55)
        crc = _crc(frame)
        for servo, data in parts:
            part = bytes([0x80 if servo["hardware_error"] else 0, servo["id"]]) + data
            part += (crc := _crc(part, crc))
            crc = _crc(crc, crc)
            frame += part
        return [frame]

    def _write(self, servo: _DynamixelServo, address: int, data: bytes) -> int:
        id = servo["id"]
        error, names = servo.write(address, data)
        if address < _EEPROM_END and not error:
            self._note(id, "eeprom", address)
        for name in names:
            self._note(id, name, servo[name])
        return error


def _status(servo: _DynamixelServo, error: int, data: bytes = b"") -> bytes:
    alert = 0x80 if servo["hardware_error"] else 0
    body = (bytes([0x55, error | alert]) + data).replace(b"\xff\xff\xfd", b"\xff\xff\xfd\xfd")
    frame = _HEADER + struct.pack("<BH", servo["id"], len(body) + 2) + body
    return frame + _crc(frame)
