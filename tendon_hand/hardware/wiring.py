"""Which real servo is behind each drive or joint, with its direction, zero and limits."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from tendon_hand.compiler.horns import data_sheet
from tendon_hand.compiler.plan import HornPlan
from tendon_hand.description.axes import ServoAxis, axes_of, is_two_way
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, unknown
from tendon_hand.hardware.buses import BUSES
from tendon_hand.hardware.buses.base import Attached, Bus, Limiter
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import ServoEntry
from tendon_hand.spec.servo_presets import Gears

COMMISSION = "`tendon-hand commission`"
_PAST_CLOSED = math.radians(20)
_UNLIMITED_MOTOR = 0.5  # of the stall torque, on a joint whose motor has no max_torque


@dataclass(frozen=True)
class Wiring:
    """One servo. Its angle counts from the lower end of its travel, and rises as it takes in cord or raises its joint.

    Attributes:
        id: Its id on the bus.
        preset: Its name in the spec.
        open_position: Its count at an angle of 0.
        direction: 1, or -1 if it closes by counting down.
        travel: The greatest angle [rad].
        max_speed: [rad/s].
        max_effort: Its greatest effort. Every effort is a share of its stall torque.
        flex_effort: The effort of its drive's `flex_tension`.
        max_load: Its drive's `max_tension` [N], or its joint's `max_torque` [N·m].
        stall_load: The tension [N] or joint torque [N·m] that its stall torque gives.
        volts: The supply at which it has that torque; NaN if the spec gives the torque, at the supply that it has.
        no_load_speed: [rad/s].
        compliance: How far its goal moves on, past a blocked finger, for an effort of 1 [rad].
        droop: The part of `compliance` that is the servo's own.
        gears: The friction of its gears.
        home: Its angle in the open hand [rad].
        is_two_way: It pulls whichever way it turns, as a spool with two cords or a joint's own servo does.
        is_on_joint: It turns a joint, and no cord.
        reach: The angle past which it has no use for its travel [rad].
        is_on_bench: It is being commissioned, and `open_position` is only a mark in the servo's present count.
        free_angles: Rising angles, from the one at which its cord is just taut. Empty if its zero is not known.
        free_efforts: The effort that holds the free finger at each of those angles.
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


def bus_of(description: HandDescription, bus: str | None = None) -> type[Bus]:
    """The bus that is named, or else the spec's."""
    spec = description.spec
    if (name := bus or spec.hardware.bus) is None:
        raise InputError(f"{spec.paths[-1]}: there is no hardware.bus. Give `bus=` one of: {', '.join(BUSES)}.")
    if name not in BUSES:
        raise InputError(f"`bus=`: {unknown('bus', name, BUSES)}")
    return BUSES[name]


def check_preset(setting: MergedEntry[ServoEntry], bus: type[Bus]) -> None:
    presets = [preset for model in bus.MODELS for preset in model.presets]
    if setting.value.preset not in presets:
        raise setting.at("preset").error(
            f"{setting.value.preset} is not a servo of the {bus.NAME} bus. Use one of: {', '.join(presets)}."
        )


def check_ids(settings: Collection[MergedEntry[ServoEntry]], bus: type[Bus]) -> None:
    """Raise `InputError` unless the ids that are given are valid on the bus, and differ."""
    owners: dict[int, str] = {}
    for setting in settings:
        if (id := setting.value.id) is None:
            continue
        if id not in bus.IDS:
            raise setting.at("id").error(f"on the {bus.NAME} bus it is from {bus.IDS[0]} to {bus.IDS[-1]}, not {id}.")
        if owners.setdefault(id, setting.name) != setting.name:
            raise setting.at("id").error(f"{owners[id]} has id {id} too. Give each servo its own.")


def wiring_of(description: HandDescription) -> dict[str, Wiring]:
    """The wiring of each drive, and of each joint that has a servo's id. Raises `InputError` if the spec lacks any."""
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
        each = replace(
            wiring_from_model(description, axis), id=entry.id, open_position=entry.open_position, direction=direction
        )
        wiring[name] = _with_free_curve(each, description, axis.horn) if axis.horn and not each.is_two_way else each
    return wiring


def wiring_from_model(description: HandDescription, axis: ServoAxis) -> Wiring:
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
    """Add the angles of a single cord's horn, and the efforts that hold its free finger there, up to `max_tension`."""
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
