"""An Arduino Uno that runs StandardFirmata 2.5, as far as servos go."""

import math

from tendon_hand.hardware.emulator.motor import Device, Encoder, Motor

_ANALOG, _SYSEX, _PIN_MODE, _END_SYSEX, _VERSION, _RESET = 0xE0, 0xF0, 0xF4, 0xF7, 0xF9, 0xFF
_CAPABILITIES, _ANALOG_MAPPING, _EXTENDED_ANALOG, _SERVO_CONFIG, _FIRMWARE = 0x6B, 0x69, 0x6F, 0x70, 0x79
_DATA_BYTES = {0x90: 2, 0xC0: 1, 0xD0: 1, _ANALOG: 2, _PIN_MODE: 2, 0xF5: 2}
_SERVO_MODE = 4
_MIN_PULSE = 544  # µs, at 0°
_MAX_PULSE = 2400  # µs, at 180°
_ON_ATTACHING = 1500  # µs


class FirmataDevice(Device):
    BAUD = 57_600
    PRESET = "sg90"

    def __init__(self, motors: list[Motor], baud: int | None) -> None:
        super().__init__(motors, baud)
        self._motors = {motor.id: motor for motor in motors}
        scale = (_MAX_PULSE - _MIN_PULSE) / math.pi
        self._encoders = {motor.id: Encoder(motor, scale, _MIN_PULSE, _MAX_PULSE) for motor in motors}
        self._attached: dict[int, tuple[int, int]] = {}  # by pin: the shortest and longest pulse
        self._unasked: list[bytes] = []

    @staticmethod
    def usual_ids(count: int) -> list[int]:
        return list(range(2, 2 + count))

    def _power_up(self, motor: Motor) -> None:
        """A hobby servo has no settings, so it is the board that restarts. It then sends its name."""
        for pin in list(self._attached):
            self._detach(pin)
        self._unasked = self._sysex(_FIRMWARE, b"")

    def _take_frame(self, received: bytearray) -> list[bytes] | None:
        if not received:
            return None
        command = received[0] & 0xF0 if received[0] < _SYSEX else received[0]
        size = received.find(_END_SYSEX) + 1 if command == _SYSEX else 1 + _DATA_BYTES.get(command, 0)
        if not 0 < size <= len(received):
            return None
        frame = bytes(received[:size])
        del received[:size]
        if any(motor.is_silent for motor in self.motors):  # all are behind one board
            return []
        if command == _VERSION:
            unasked, self._unasked = self._unasked, []
            return [*unasked, bytes([_VERSION, 2, 5])]
        if command == _SYSEX and size > 2:
            return self._sysex(frame[1], frame[2:-1])
        if command == _ANALOG:
            self._write(frame[0] & 0x0F, _number(frame[1:]))
        elif command == _PIN_MODE and frame[2] == _SERVO_MODE:
            self._attach(frame[1], _MIN_PULSE, _MAX_PULSE)
        elif command in (_PIN_MODE, _RESET):
            for pin in [frame[1]] if command == _PIN_MODE else list(self._attached):
                self._detach(pin)
        return []

    def _sysex(self, command: int, data: bytes) -> list[bytes]:
        if command == _SERVO_CONFIG and len(data) >= 5:
            self._attach(data[0], _number(data[1:3]), _number(data[3:5]))
        elif command == _EXTENDED_ANALOG and len(data) >= 2:
            self._write(data[0], _number(data[1:]))
        elif command == _FIRMWARE:
            return [_reply(_FIRMWARE, b"\2\5" + "StandardFirmata.ino".encode("utf-16-le"))]
        elif command == _CAPABILITIES:  # input, output and servo; and on the last six, analog input
            digital = bytes([0, 1, 1, 1, _SERVO_MODE, 14])
            return [_reply(command + 1, b"\x7f" * 2 + (digital + b"\x7f") * 12 + (digital + b"\x02\x0a\x7f") * 6)]
        elif command == _ANALOG_MAPPING:
            return [_reply(command + 1, b"\x7f" * 14 + bytes(range(6)))]
        return []

    def _attach(self, pin: int, shortest: int, longest: int) -> None:
        self._attached[pin] = (shortest, longest)
        self._send_pulses(pin, _ON_ATTACHING)

    def _detach(self, pin: int) -> None:
        if self._attached.pop(pin, None) and pin in self._motors:
            self._motors[pin].has_torque = False

    def _write(self, pin: int, value: int) -> None:
        if pin in self._attached:
            shortest, longest = self._attached[pin]
            if value < _MIN_PULSE:  # degrees
                value = shortest + min(value, 180) * (longest - shortest) // 180
            self._note(pin, "goal", pulse := min(max(value, shortest), longest))
            self._send_pulses(pin, pulse)

    def _send_pulses(self, pin: int, microseconds: int) -> None:
        if motor := self._motors.get(pin):
            motor.goal = self._encoders[pin].angle(microseconds)
            motor.has_torque = True


def _number(septets: bytes) -> int:
    return sum(septet << 7 * at for at, septet in enumerate(septets))


def _reply(command: int, data: bytes) -> bytes:
    return bytes([_SYSEX, command]) + data + bytes([_END_SYSEX])
