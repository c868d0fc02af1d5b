"""Which real servo is behind each drive, and opening its bus."""

import math
import os
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tendon_hand.compiler.horns import data_sheet
from tendon_hand.compiler.plan import Horn
from tendon_hand.description.hand_description import HandDescription, plan_of, spec_of
from tendon_hand.description.statics import transmission_of
from tendon_hand.errors import HardwareError, InputError, unknown
from tendon_hand.hardware.buses import BUSES
from tendon_hand.hardware.buses.base import PORT_ERRORS, Attached, Bus, Limiter, retried
from tendon_hand.spec.patterns import Setting
from tendon_hand.spec.schema import ServoEntry
from tendon_hand.spec.servo_presets import ANY_X_SERIES, Gears

Port = str | os.PathLike[str] | None
COMMISSION = "`tendon-hand commission`"
_NEGLIGIBLE = math.radians(2)


@dataclass(frozen=True)
class Wiring:
    """One drive's servo. Its angle counts from the horn's start, and is positive towards closing.

    Attributes:
        id: On its bus.
        preset: Its name in the spec.
        open_position: At an angle of 0, in its steps.
        direction: 1, or -1 if it closes by counting down.
        travel: The greatest angle [rad].
        max_speed: [rad/s].
        max_effort: Like every effort, as a share of its stall torque.
        flex_effort: The effort of its drive's `flex_tension`.
        max_tension: Its drive's [N].
        stall_tension: What its stall torque pulls with [N].
        volts: The supply at which it has that torque; NaN if the spec gives the torque, at the supply that it has.
        no_load_speed: [rad/s].
        compliance: How far its goal moves on, past a blocked finger, for an effort of 1 [rad].
        gears: Their friction.
        home: Its angle in the open hand [rad].
        is_two_way: It pulls whichever way it turns, as a spool with two cords or a joint's own servo does.
        is_on_bench: It is being commissioned, and `open_position` is only a mark in the servo's present count.
        free_angles: Rising angles, from the one at which its cord is just taut. Empty if its zero is not known.
        free_efforts: What holds the free finger at each.
    """

    id: int
    preset: str
    open_position: int
    direction: int
    travel: float
    max_speed: float
    max_effort: float
    flex_effort: float
    max_tension: float
    stall_tension: float
    volts: float
    no_load_speed: float
    compliance: float
    gears: Gears
    home: float = 0.0
    is_two_way: bool = False
    is_on_bench: bool = False
    free_angles: tuple[float, ...] = ()
    free_efforts: tuple[float, ...] = ()

    def free_angle(self, effort: float) -> float:
        """Where an effort holds the free finger [rad]."""
        return float(np.interp(effort, self.free_efforts, self.free_angles))

    def supply(self, servo: Attached) -> float:
        """The servo's torque at full duty, over the spec's stall torque."""
        ratio = servo.volts / self.volts
        return ratio if servo.limiter is not Limiter.CURRENT and ratio > 0 else 1.0


@dataclass(frozen=True)
class Line:
    """A kind of bus on a port."""

    bus: type[Bus]
    port: str
    baud: int

    def open(self, baud: int | None = None) -> Bus:
        return self.bus(self.port, baud or self.baud)


def bus_of(description: HandDescription, bus: str | None = None) -> type[Bus]:
    """The bus that is named, or else the spec's."""
    spec = spec_of(description)
    if (name := bus or spec.hardware.bus) is None:
        raise InputError(f"{spec.paths[-1]}: there is no hardware.bus. Give `bus=` one of: {', '.join(BUSES)}.")
    if name not in BUSES:
        raise InputError(f"`bus=`: {unknown('bus', name, BUSES)}")
    return BUSES[name]


def line_of(description: HandDescription, port: Port, bus: str | None = None, baud: int | None = None) -> Line:
    """The arguments, or else the spec's `hardware`."""
    spec = spec_of(description)
    kind = bus_of(description, bus)
    if not (name := os.fspath(port) if port else spec.hardware.port):
        raise InputError(f"{spec.paths[-1]}: there is no hardware.port. Give `port=`, such as /dev/ttyUSB0.")
    spec_baud = spec.hardware.baud if spec.hardware.bus in (None, kind.NAME) else None
    return Line(kind, name, baud or spec_baud or kind.BAUDS[0])


def servo_settings(description: HandDescription) -> dict[str, Setting[ServoEntry]]:
    return spec_of(description).servos.with_defaults(description.drives)


def check_preset(setting: Setting[ServoEntry], bus: type[Bus]) -> None:
    presets = [preset for model in bus.MODELS for preset in model.presets]
    if setting.value.preset not in presets:
        raise setting.at("preset").error(
            f"{setting.value.preset} is not a servo of the {bus.NAME} bus. Use one of: {', '.join(presets)}."
        )


def check_ids(settings: Collection[Setting[ServoEntry]], bus: type[Bus]) -> None:
    """Those that are given must be on the bus, and differ."""
    owners: dict[int, str] = {}
    for setting in settings:
        if (id := setting.value.id) is None:
            continue
        if id not in bus.IDS:
            raise setting.at("id").error(f"on the {bus.NAME} bus it is from {bus.IDS[0]} to {bus.IDS[-1]}, not {id}.")
        if owners.setdefault(id, setting.name) != setting.name:
            raise setting.at("id").error(f"{owners[id]} has id {id} too. Give each servo its own.")


def wiring_of(description: HandDescription) -> dict[str, Wiring]:
    """By drive. Raises `InputError` if the spec does not say how every one is wired."""
    spec = spec_of(description)
    if spec.hardware.bus is None:
        raise InputError(f"{spec.paths[-1]}: there is no hardware.bus. Use the spec that {COMMISSION} writes.")
    bus = bus_of(description)
    settings = servo_settings(description)
    check_ids(settings.values(), bus)
    wiring = {}
    for horn in plan_of(description).horns:
        servo = horn.servo
        setting = settings[servo.name]
        entry = setting.value
        if entry.id is None or entry.open_position is None:
            key = "id" if entry.id is None else "open_position"
            raise InputError(f"{spec.paths[-1]}: there is no servos.{servo.name}.{key}. Find it with {COMMISSION}.")
        check_preset(setting, bus)
        angles, tensions = _free_curve(description, horn)
        wiring[servo.name] = replace(
            unwired(description, horn),
            id=entry.id,
            open_position=entry.open_position,
            direction=-1 if entry.reversed else 1,
            free_angles=tuple(angles),
            free_efforts=tuple(tension * horn.radius / servo.stall_torque for tension in tensions),
        )
    return wiring


def unwired(description: HandDescription, horn: Horn) -> Wiring:
    """All that is known of a drive's servo before it has been found on the bus."""
    servo = horn.servo
    params = description.drive_params[servo.name]
    setting = servo_settings(description)[servo.name]
    entry = setting.value
    stall_tension = servo.stall_torque / horn.radius
    return Wiring(
        id=0,
        preset=entry.preset,
        open_position=0,
        direction=1,
        travel=servo.travel,
        max_speed=min(servo.no_load_speed, math.radians(spec_of(description).hardware.max_speed_deg or math.inf)),
        max_effort=min(params.max_tension / stall_tension, 1.0),
        flex_effort=min(params.flex_tension / stall_tension, 1.0),
        max_tension=params.max_tension,
        stall_tension=stall_tension,
        volts=math.nan if entry.stall_torque else data_sheet(setting)["volts"],
        no_load_speed=servo.no_load_speed,
        compliance=servo.droop + stall_tension / params.stiffness / horn.radius,
        gears=gears_of(setting),
    )


def gears_of(setting: Setting[ServoEntry]) -> Gears:
    """The real servo's friction: its preset's, unless the spec has its own. A `friction` of 0 means none at all."""
    entry = setting.value
    sheet = data_sheet(setting)
    gears: Gears = sheet["gears"]
    if "viscous_share" in setting.places:
        gears = gears._replace(viscous_share=entry.viscous_share)
    if entry.friction is not None:
        gears = gears._replace(dry=entry.friction / sheet["stall_torque"], of_load=gears.of_load * (entry.friction > 0))
    return gears


def _free_curve(description: HandDescription, horn: Horn) -> tuple[list[float], list[float]]:
    """Angles of a horn [rad], and the tensions that hold its free finger there [N], up to its `max_tension`."""
    drive = horn.servo.name
    params = description.drive_params[drive]
    curves = transmission_of(description.statics)
    points = [(0.0, 0.0)]
    for finger in (finger for finger, drives in description.closers.items() if drive in drives):
        points = [(curves.at(finger, each.closure)[1][drive], each.tension) for each in curves.curve(finger).equilibria]
    points.append((points[-1][0], max(params.max_tension, points[-1][1])))
    angles = [horn.angle_for(params.reel_for(travel, tension)) - horn.zero for travel, tension in points]
    return angles, [tension for _, tension in points]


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
    """For a servo whose EEPROM narrows its range."""
    low, high = servo.goals
    return (
        f"Servo {id} takes goals only from {low} to {high}, because of its stored {servo.stored_range}. "
        "Reset that with its maker's program."
    )


def range_cure(servo: Attached) -> str:
    """For a stroke that leaves a servo's range."""
    if servo.registers and servo.limiter is not Limiter.DRIVER:
        return "`tendon-hand commission --write-eeprom` lets its count go on past a turn."
    return "If the finger needs more, mount the horn further back."


def _check_force(drive: str, wiring: Wiring, servo: Attached) -> None:
    """A servo with no limit of its own must be too weak to pass `max_tension`."""
    supply = wiring.supply(servo)
    force = wiring.stall_tension * supply * servo.max_effort
    if servo.limiter in (Limiter.DRIVER, Limiter.NONE) and round(force, 1) > wiring.max_tension:
        stored = ", or lower its Max Torque with Feetech's FD program" * (servo.limiter is Limiter.DRIVER)
        raise HardwareError(
            f"{drive}: an {wiring.preset} takes no limit on its torque, and on this horn it can pull {force:.1f} N, "
            f"which is over the drive's max_tension of {wiring.max_tension:g} N. If the cord and the finger bear that, "
            f"raise max_tension to {math.ceil(force)}. If not, fit a weaker servo or a larger horn{stored}."
        )
    if wiring.gears.lifted_by(wiring.max_effort) <= 0:
        friction = wiring.gears.to_lift(0) * wiring.stall_tension
        raise HardwareError(
            f"{drive}: the gears of an {wiring.preset} hold {friction:.1f} N by their friction alone, so it cannot "
            f"keep to a limit of {wiring.max_tension:g} N. Raise max_tension, or fit a weaker servo or a larger horn."
        )
    if servo.max_effort < 1 and servo.max_effort * supply < wiring.flex_effort:
        warnings.warn(
            f"{drive} can pull only {force:.1f} N, because servo {wiring.id} has a stored limit of "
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
    if (room := steps / bus.steps_per_radian(wiring.id)) < wiring.travel - _NEGLIGIBLE:
        warnings.warn(
            f"{drive} reaches the end of its servo's range after {math.degrees(room):.0f}° of its "
            f"{math.degrees(wiring.travel):.0f}°. {stored or range_cure(servo)}",
            stacklevel=2,
        )
