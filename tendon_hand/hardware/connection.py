"""Opening a real hand's bus, and checking that each servo on it is the one that the spec describes."""

import math
import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import HardwareError, InputError
from tendon_hand.hardware.buses.base import PORT_ERRORS, Attached, Bus, Limiter, retried
from tendon_hand.hardware.wiring import (
    COMMISSION,
    Wiring,
    bus_of,
)
from tendon_hand.spec.servo_presets import ANY_X_SERIES

Port = str | os.PathLike[str] | None
_MAX_LOST_TRAVEL = math.radians(2)


@dataclass(frozen=True)
class Line:
    """A kind of bus on a port."""

    bus: type[Bus]
    port: str
    baud: int

    def open(self, baud: int | None = None) -> Bus:
        return self.bus(self.port, baud or self.baud)


def line_of(description: HandDescription, port: Port, bus: str | None = None, baud: int | None = None) -> Line:
    """The line that the arguments name. What they leave out comes from the spec's `hardware`."""
    spec = description.spec
    kind = bus_of(description, bus)
    if not (name := os.fspath(port) if port else spec.hardware.port):
        raise InputError(f"{spec.paths[-1]}: there is no hardware.port. Give `port=`, such as /dev/ttyUSB0.")
    spec_baud = spec.hardware.baud if spec.hardware.bus in (None, kind.NAME) else None
    return Line(kind, name, baud or spec_baud or kind.BAUDS[0])


def connect(line: Line, wiring: Mapping[str, Wiring]) -> Bus:
    """Open the line, and attach each servo once it has proved to be the spec's. Nothing is written."""
    bus = line.open()
    try:
        first = {each.id: bus.ping(each.id) for each in wiring.values()}
        if all(number is None for number in first.values()) and all(bus.ping(id) is None for id in first):
            bus.close()
            raise _silent_line(line, list(first))
        for drive, each in wiring.items():
            if (number := retried(partial(bus.ping, each.id)) if first[each.id] is None else first[each.id]) is None:
                raise HardwareError(
                    f"servo {each.id} ({drive}) does not answer on {line.port}, though others do. Check its cable, "
                    f"or find its id with {COMMISSION}."
                )
            model = bus.model_of(each.id, number)
            if each.preset not in model.presets and ANY_X_SERIES in model.presets:
                raise unlisted_model(each.id, drive)
            if each.preset not in (*model.presets, ANY_X_SERIES):
                raise HardwareError(
                    f"servo {each.id} is an {model.presets[0]}, and the spec has {each.preset}. "
                    f"Set servos.{drive}.preset to {model.presets[0]}, or run {COMMISSION}."
                )
            bus.attach(each.id, model)
            _check_force(drive, each, bus.servos[each.id])
            _check_range(drive, each, bus)
    except BaseException as error:
        bus.close()
        if isinstance(error, PORT_ERRORS):
            raise lost_port(line.port) from None
        raise
    return bus


def unlisted_model(id: int, drive: str) -> HardwareError:
    return HardwareError(
        f"servo {id} is a Dynamixel with no preset of its own. Set servos.{drive}.preset to {ANY_X_SERIES}, and give "
        "its stall_torque and seconds_per_60_deg at your supply's voltage, from its data sheet."
    )


def lost_port(port: str) -> HardwareError:
    return HardwareError(
        f"{port} is gone, and the servos may still have torque. Plug the cable in, or cut their power."
    )


def _silent_line(line: Line, ids: list[int]) -> HardwareError:
    for baud in (baud for baud in line.bus.BAUDS if baud != line.baud):
        bus = line.open(baud)
        try:
            if any(bus.ping(id) is not None for id in ids[:3]):
                return HardwareError(
                    f"the servos on {line.port} run at {baud} baud, not {line.baud}. Set hardware.baud to {baud}."
                )
        finally:
            bus.close()
    return HardwareError(
        f"no servo answers on {line.port}, at any baud rate. Check their power supply and cable, "
        f"and that this is a {line.bus.NAME} bus with ids {', '.join(map(str, ids))}."
    )


def stored_range_cure(id: int, servo: Attached) -> str:
    """The message for a servo whose EEPROM narrows its range."""
    low, high = servo.goals
    return (
        f"Servo {id} takes goals only from {low} to {high}, because of its stored {servo.stored_range}. "
        "Reset that with its maker's program."
    )


def range_cure(servo: Attached) -> str:
    """The advice for a stroke that leaves a servo's range."""
    if servo.limiter in (Limiter.DRIVER, Limiter.NONE):
        return "If the finger needs more, mount the horn further back."
    if servo.registers:
        return "`tendon-hand commission --write-eeprom` lets its count go on past a turn."
    return "Tighten its cord, and home the hand with its maker's program."


def _check_force(drive: str, wiring: Wiring, servo: Attached) -> None:
    """A servo with no limit of its own must be too weak to pass its drive's or its joint's."""
    effort = wiring.supply(servo) * servo.max_effort
    force = effort * wiring.stall_load
    key = "max_torque" if wiring.is_on_joint else "max_tension"
    limit = wiring.load(wiring.max_load / wiring.stall_load)
    if servo.limiter in (Limiter.DRIVER, Limiter.NONE) and force > 1.005 * wiring.max_load:
        stored = ", or lower its Max Torque with Feetech's FD program" * (servo.limiter is Limiter.DRIVER)
        raise HardwareError(
            f"{drive}: an {wiring.preset} takes no limit on its torque, and here it can pull {wiring.load(effort)}, "
            f"which is over its {key} of {limit}. If the hand bears that, raise {key} to {math.ceil(force)}. If not, "
            f"fit a weaker servo or a larger horn{stored}."
        )
    if wiring.gears.lifted_by(wiring.max_effort) <= 0:
        raise HardwareError(
            f"{drive}: the gears of an {wiring.preset} hold {wiring.load(wiring.gears.to_lift(0))} by their friction "
            f"alone, so it cannot keep to a limit of {limit}. Raise {key}, or fit a weaker servo or a larger horn."
        )
    if servo.max_effort < 1 and effort < wiring.flex_effort:
        warnings.warn(
            f"{drive} can pull only {wiring.load(effort)}, because servo {wiring.id} has a stored limit of "
            f"{servo.max_effort:.0%} on its torque. If the finger needs more, reset that with its maker's program.",
            stacklevel=2,
        )


def _check_range(drive: str, wiring: Wiring, bus: Bus) -> None:
    servo = bus.servos[wiring.id]
    low, high = servo.goals
    stored = servo.stored_range and stored_range_cure(wiring.id, servo)
    if not low <= wiring.open_position <= high:
        cure = stored or f"Servo {wiring.id} turns from {low} to {high}. Find it with {COMMISSION}. {range_cure(servo)}"
        raise HardwareError(f"servos.{drive}.open_position is {wiring.open_position}. {cure}")
    steps = high - wiring.open_position if wiring.direction > 0 else wiring.open_position - low
    if (room := steps / bus.steps_per_radian(wiring.id)) < wiring.travel - _MAX_LOST_TRAVEL:
        warnings.warn(
            f"{drive} reaches the end of its servo's range after {math.degrees(room):.0f}° of its "
            f"{math.degrees(wiring.travel):.0f}°. {stored or range_cure(servo)}",
            stacklevel=2,
        )
