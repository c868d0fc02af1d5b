"""Which real servo is behind each drive or joint, and opening its bus."""

import math
import os
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tendon_hand.compiler.horns import data_sheet
from tendon_hand.compiler.plan import HornPlan
from tendon_hand.description.axes import ServoAxis, axes_of, is_two_way
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import HardwareError, InputError, unknown
from tendon_hand.hardware.buses import BUSES
from tendon_hand.hardware.buses.base import PORT_ERRORS, Attached, Bus, Limiter, retried
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import ServoEntry
from tendon_hand.spec.servo_presets import ANY_X_SERIES, Gears

Port = str | os.PathLike[str] | None
COMMISSION = "`tendon-hand commission`"
_NEGLIGIBLE = math.radians(2)
_PAST_CLOSED = math.radians(20)
_UNLIMITED_MOTOR = 0.5  # of the stall torque, on a joint whose motor has no max_torque


@dataclass(frozen=True)
class Wiring:
    """One servo. Its angle counts from the lower end of its travel, and rises as it takes in cord or raises its joint.

    Attributes:
        id: On its bus.
        preset: Its name in the spec.
        open_position: At an angle of 0, in its steps.
        direction: 1, or -1 if it closes by counting down.
        travel: The greatest angle [rad].
        max_speed: [rad/s].
        max_effort: Like every effort, as a share of its stall torque.
        flex_effort: The effort of its drive's `flex_tension`.
        max_load: Its drive's `max_tension` [N], or its joint's `max_torque` [N·m].
        stall_load: What its stall torque gives, likewise.
        volts: The supply at which it has that torque; NaN if the spec gives the torque, at the supply that it has.
        no_load_speed: [rad/s].
        compliance: How far its goal moves on, past a blocked finger, for an effort of 1 [rad].
        droop: The servo's own part of that.
        gears: Their friction.
        home: Its angle in the open hand [rad].
        is_two_way: It pulls whichever way it turns, as a spool with two cords or a joint's own servo does.
        is_on_joint: It turns a joint, and no cord.
        reach: The angle past which it has no use for its travel [rad].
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
    max_load: float
    stall_load: float
    volts: float
    no_load_speed: float
    compliance: float
    droop: float
    gears: Gears
    home: float = 0.0
    is_two_way: bool = False
    is_on_joint: bool = False
    reach: float = math.inf
    is_on_bench: bool = False
    free_angles: tuple[float, ...] = ()
    free_efforts: tuple[float, ...] = ()

    def free_angle(self, effort: float) -> float:
        """Where an effort holds the free finger [rad]. With no spring against it, that is the end of its travel."""
        return float(np.interp(effort, self.free_efforts, self.free_angles)) if self.free_angles else self.travel

    def load(self, effort: float) -> str:
        """An effort as a tension or a torque, in words."""
        load = effort * self.stall_load
        return f"{load:.2f} N·m" if self.is_on_joint else f"{load:.1f} N".replace(".0 ", " ")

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
    spec = description.spec
    if (name := bus or spec.hardware.bus) is None:
        raise InputError(f"{spec.paths[-1]}: there is no hardware.bus. Give `bus=` one of: {', '.join(BUSES)}.")
    if name not in BUSES:
        raise InputError(f"`bus=`: {unknown('bus', name, BUSES)}")
    return BUSES[name]


def line_of(description: HandDescription, port: Port, bus: str | None = None, baud: int | None = None) -> Line:
    """The arguments, or else the spec's `hardware`."""
    spec = description.spec
    kind = bus_of(description, bus)
    if not (name := os.fspath(port) if port else spec.hardware.port):
        raise InputError(f"{spec.paths[-1]}: there is no hardware.port. Give `port=`, such as /dev/ttyUSB0.")
    spec_baud = spec.hardware.baud if spec.hardware.bus in (None, kind.NAME) else None
    return Line(kind, name, baud or spec_baud or kind.BAUDS[0])


def check_preset(setting: MergedEntry[ServoEntry], bus: type[Bus]) -> None:
    presets = [preset for model in bus.MODELS for preset in model.presets]
    if setting.value.preset not in presets:
        raise setting.at("preset").error(
            f"{setting.value.preset} is not a servo of the {bus.NAME} bus. Use one of: {', '.join(presets)}."
        )


def check_ids(settings: Collection[MergedEntry[ServoEntry]], bus: type[Bus]) -> None:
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
    """By drive, and by each joint that has a servo's id. Raises `InputError` if the spec lacks how one is wired."""
    spec = description.spec
    if spec.hardware.bus is None:
        raise InputError(f"{spec.paths[-1]}: there is no hardware.bus. Use the spec that {COMMISSION} writes.")
    bus = bus_of(description)
    axes = {name: each for name, each in axes_of(description).items() if each.horn or each.setting.value.id is not None}
    check_ids([axis.setting for axis in axes.values()], bus)
    wiring = {}
    for name, axis in axes.items():
        entry = axis.setting.value
        if entry.id is None or entry.open_position is None:
            key = "id" if entry.id is None else "open_position"
            raise InputError(f"{spec.paths[-1]}: there is no servos.{name}.{key}. Find it with {COMMISSION}.")
        check_preset(axis.setting, bus)
        direction = -1 if entry.reversed else 1
        each = replace(unwired(description, axis), id=entry.id, open_position=entry.open_position, direction=direction)
        wiring[name] = _with_free_curve(each, description, axis.horn) if axis.horn and not each.is_two_way else each
    return wiring


def unwired(description: HandDescription, axis: ServoAxis) -> Wiring:
    """All that is known of a servo before it has been found on the bus."""
    name, entry = axis.setting.name, axis.setting.value
    if axis.horn:
        params = description.drive_params[name]
        stall = axis.stall_torque / axis.horn.radius
        most = params.max_tension - params.pretension  # which the other cord may pull against it
        grip = params.flex_tension
        give = stall / params.stiffness / axis.horn.radius
    else:
        assert axis.joint and axis.joint.motor
        stall = axis.stall_torque * axis.ratio
        most = axis.joint.motor.max_torque
        grip = most if math.isfinite(most) else _UNLIMITED_MOTOR * stall
        give = 0.0
    return Wiring(
        id=0,
        preset=entry.preset,
        open_position=0,
        direction=1,
        travel=axis.travel,
        max_speed=min(axis.no_load_speed, math.radians(description.spec.hardware.max_speed_deg or math.inf)),
        max_effort=min(most / stall, 1.0),
        flex_effort=min(grip / stall, 1.0),
        max_load=most,
        stall_load=stall,
        volts=math.nan if entry.stall_torque else data_sheet(axis.setting)["volts"],
        no_load_speed=axis.no_load_speed,
        compliance=axis.droop + give,
        droop=axis.droop,
        gears=axis.gears,
        home=axis.home,
        is_two_way=is_two_way(description, name),
        is_on_joint=axis.joint is not None,
    )


def _with_free_curve(wiring: Wiring, description: HandDescription, horn: HornPlan) -> Wiring:
    """With the angles of a single cord's horn and the efforts that hold its free finger there, to `max_tension`."""
    drive = horn.servo.name
    params = description.drive_params[drive]
    transmission = description.statics.transmission
    points = [(0.0, 0.0)]
    is_alone = False
    for finger in (finger for finger, drives in description.closers.items() if drive in drives):
        curve = transmission.curve(finger)
        points = [(travel, effort) for effort, travel in curve.table[:, curve.channels.index(drive)].tolist()]
        is_alone = curve.channels == [drive] and set(transmission.routing.channels[drive].joints) <= set(curve.joints)
        is_alone &= transmission.routing.carriers.isdisjoint(curve.joints)
    points.append((points[-1][0], max(params.max_tension, points[-1][1])))
    angles = [horn.angle_for(params.reel_for(travel, tension)) - horn.zero for travel, tension in points]
    return replace(
        wiring,
        free_angles=tuple(np.maximum.accumulate(angles).tolist()),
        free_efforts=tuple(np.maximum.accumulate([tension / wiring.stall_load for _, tension in points]).tolist()),
        reach=angles[-1] + _PAST_CLOSED if is_alone else math.inf,
    )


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
    if (room := steps / bus.steps_per_radian(wiring.id)) < wiring.travel - _NEGLIGIBLE:
        warnings.warn(
            f"{drive} reaches the end of its servo's range after {math.degrees(room):.0f}° of its "
            f"{math.degrees(wiring.travel):.0f}°. {stored or range_cure(servo)}",
            stacklevel=2,
        )
