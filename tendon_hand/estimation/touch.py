"""A sense of touch with no sensor: from servos' angles and torques to what each finger touches, and how hard."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tendon_hand.description.axes import Axis, axes_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.transmission import Transmission
from tendon_hand.estimation.contact_filter import Channels, ContactFilter, Readings
from tendon_hand.estimation.finger_models import FingerModels
from tendon_hand.estimation.load_gauge import LoadGauge, Loads
from tendon_hand.spec.servo_presets import Gears
from tendon_hand.tendons.readings import Array

_TRAVEL_DOUBT = 0.00015  # m of cord
_JOINT_DOUBT = 0.02  # rad, of a joint that a servo turns itself
_CARRIED = 0.02  # rad by which a wrist or an arm moves before the fingers' statics are looked up again
_SURE = 0.9  # the chance at which a contact or a jam is reported
_UNSURE = 0.5  # and that at which it no longer is
_NOTICED = 3.0  # standard deviations of a load
_RESTS_AFTER = 1.0  # s with nothing changing


class Feeling(NamedTuple):
    """What the filter makes of one finger. Each doubt is a standard deviation."""

    chance: float
    """That it presses on something with a force that its servos could feel."""
    is_touching: bool
    is_jammed: bool
    force: float
    force_doubt: float
    least_force: float
    """At its tip, that its servos can feel [N]."""
    angles: dict[str, float]
    angle_doubts: dict[str, float]
    contacts: list[tuple[int, float, float]]
    """For each link that is likely to touch: its knuckle, the place from 0 to 1 along it, and the force [N]."""
    efforts: dict[str, float]
    """By channel [N or N·m]."""


class Touch:
    """Give it each sample in turn. The same samples always give the same estimates.

    Attributes:
        slack: By drive: cord that it has to take in beyond the spec's [m]. Its owner may change it.
        loads: The last, in the order of `axes`.
    """

    def __init__(self, transmission: Transmission, axes: Mapping[str, Axis], gears: Mapping[str, Gears]) -> None:
        """`gears` are those of the servos that report their motor's torque, and not the load itself."""
        self.transmission = transmission
        self.axes = axes
        self.models = models = FingerModels(transmission)
        self._gauge = LoadGauge(list(axes.values()), [gears.get(name) for name in axes])
        self.slack = dict.fromkeys(axes, 0.0)
        self.loads: Loads | None = None
        joints, count = models.counts[:2]
        units = len(models.units)
        self._axis_at = np.full((units, count), len(axes))  # padding, and channels with no servo, read NaN
        self._to_travel, self._travel_zero, self._to_effort = np.zeros((3, units, count))
        self._metres = np.zeros((units, count))
        channels = Channels(*np.zeros((4, units, count)))
        self._joint_at = np.zeros((units, joints), int)
        self._scales = np.full((units, joints), np.inf)
        damping, friction = np.zeros((2, units, joints))
        names = list(axes)
        for at, (balance, _, _) in enumerate(models.units):
            planned = [transmission.plan.joints[each] for each in balance.joints]
            self._joint_at[at, : balance.count], self._scales[at, : balance.count] = balance.joints, balance.scales
            damping[at, : balance.count] = [each.damping for each in planned] * balance.scales**2 / balance.torque
            friction[at, : balance.count] = [each.frictionloss for each in planned] * balance.scales / balance.torque
            for column, (channel, unit) in enumerate(zip(balance.channels, balance.units, strict=True)):
                to_scale = unit / balance.torque
                stiffness = balance.rigidities[column] / (unit * to_scale)
                if params := channel.params:  # the servo's own give is in its measured angle
                    stiffness = (params.stiffness + (channel.antagonist.stiffness if channel.antagonist else 0)) / (unit * to_scale)
                channels.stiffness[at, column], channels.least[at, column] = stiffness, -1e9 * (balance.least[column] < 0)
                self._metres[at, column] = to_scale
                if axis := axes.get(channel.name):
                    lever = axis.horn.radius if axis.horn else 1.0
                    self._axis_at[at, column] = names.index(channel.name)
                    self._to_travel[at, column], self._to_effort[at, column] = lever * to_scale, 1 / (lever * unit)
                    self._travel_zero[at, column] = (axis.horn.payout + params.slack) * to_scale if axis.horn and params else 0.0
                    noise = self._gauge.noise[names.index(channel.name)] / (lever * unit)
                    channels.noise[at, column] = noise = math.hypot(noise, 0.5 * friction[at].max(), 0.015)
                    channels.coupling[at, column] = min(2 * noise / ((_TRAVEL_DOUBT if params else _JOINT_DOUBT) * to_scale), stiffness)
                    if not params:
                        channels.stiffness[at, column] = 1e6
        self._channels = channels
        self._joint_physics = damping, friction
        self._filter: ContactFilter | None = None
        self._base = transmission.base.copy()
        self._carriers = sorted(transmission.routing.carriers)
        self._quiet_for = 0.0
        self._last: Readings | None = None
        self._reported: dict[str, tuple[bool, bool]] = {}
        self.feelings: dict[str, Feeling] = {}

    def update(self, seconds: float, angles: Array, torques: Array, pose: Array, sensed: Array) -> None:
        """Take a sample, `seconds` after the last.

        Args:
            seconds: Since the last.
            angles: Of each axis: a horn's from its start, or a joint's [rad].
            torques: The mean of each one's motor meanwhile, at that horn or joint [N·m]; or NaN.
            pose: Of all the hand's joints, as the free twin has them.
            sensed: Of all joints, as their own sensors have them; or NaN.
        """
        self.loads = loads = self._gauge.read(seconds, angles, torques)
        padded = np.column_stack([(angles, loads.held, loads.low, loads.high, loads.doubt, list(self.slack.values())), np.full(6, np.nan)])
        turned, held, low, high, doubts, slack = padded[:, self._axis_at]
        if self._filter is None:
            self._filter = ContactFilter(self.models, self._channels, pose[self._joint_at] / self._scales, *self._joint_physics)
        means = self._mean(self._filter.particles.angles)
        if np.abs(pose - self._base)[self._carriers].max(initial=0.0) > _CARRIED:
            self._base[self._carriers] = pose[self._carriers]
            self.models.carry(self._base, means)
        travels = turned * self._to_travel - self._travel_zero - slack * self._metres
        if np.isnan(travels).any():  # with no servo, a channel is taken to do as the twin's does
            travels = np.where(np.isnan(travels), self.models.at((pose[self._joint_at] / self._scales)[:, None]).travels[:, 0], travels)
        own = np.where(np.isinf(self._scales), np.nan, sensed[self._joint_at] / self._scales)
        readings = Readings(travels, held * self._to_effort, low * self._to_effort, high * self._to_effort, doubts * self._to_effort, own)
        if not self._is_resting(seconds, readings, loads):
            self._filter.update(seconds, readings)
            self.feelings = self._feel(readings)

    def _is_resting(self, seconds: float, readings: Readings, loads: Loads) -> bool:
        """With nothing changing there is nothing to learn, and time alone would only wear the particles down."""
        last = self._last or readings
        changes = np.abs(readings.high - last.high) > 2 * self._channels.noise
        if loads.directions.any() or changes.any() or (np.abs(readings.angles - last.angles) > _CARRIED).any() or not self._last:
            self._quiet_for, self._last = 0.0, readings
        self._quiet_for += seconds
        return self._quiet_for > _RESTS_AFTER

    def _mean(self, values: Array) -> Array:
        assert self._filter
        return (self._filter.weights[:, None] @ values)[:, 0]

    def _feel(self, readings: Readings) -> dict[str, Feeling]:
        assert self._filter
        particles, weights = self._filter.particles, self._filter.weights
        means = self._mean(particles.angles)
        spreads = np.sqrt(np.maximum(self._mean(particles.angles**2) - means**2, 0.0))
        efforts, link_forces = self._mean(particles.efforts), self._mean(particles.forces)
        places = self._mean(particles.forces * particles.places) / np.maximum(link_forces, 1e-12)
        rows = self.models.at(means[:, None]).rows[:, 0]
        count, links = self.models.counts[1], self.models.counts[3]
        names = self.transmission.indices.joint_names
        doubts = np.hypot(self._channels.noise, 0.05 * efforts)
        feelings = {}
        for at, (balance, fingers, own) in enumerate(self.models.units):
            is_felt = ~np.isnan(readings.low[at])
            if not (is_felt.any() or (~np.isnan(readings.angles[at])).any()):
                continue
            joints = [names[each] for each in balance.joints.tolist()]
            angles, angle_doubts = (dict(zip(joints, (each[at, : balance.count] * balance.scales).tolist(), strict=True)) for each in (means, spreads))
            by_channel = dict(zip([each.name for each in balance.channels], (efforts[at, : len(balance.units)] * balance.units).tolist(), strict=True))
            jam = float(weights[at] @ particles.is_jammed[at])
            for finger in fingers:
                mine = [number for number, link in enumerate(own) if link.finger == finger]
                # The torque that the least noticed load has on any joint, over the tip's lever there.
                noticed = (np.abs(rows[at, :count]) * (_NOTICED * doubts[at] * is_felt)[:, None]).max(axis=0)
                least = float(noticed.max() / max(np.abs(rows[at, -2 * links + mine[-1]]).max(), 1e-9))
                forces = particles.forces[at][:, mine].sum(axis=1)
                chance = float(weights[at] @ (forces > least))
                was_touching, was_jammed = self._reported.get(finger, (False, False))
                self._reported[finger] = chance > (_UNSURE if was_touching else _SURE), jam > (_UNSURE if was_jammed else _SURE)
                force = float(weights[at] @ forces)
                contacts = [(own[n].joint, float(places[at, n]), float(link_forces[at, n]) * balance.force) for n in mine if link_forces[at, n] > 0.1 * force]
                feelings[finger] = Feeling(
                    chance, *self._reported[finger], force * balance.force, math.sqrt(weights[at] @ (forces - force) ** 2) * balance.force,
                    least * balance.force, angles, angle_doubts, contacts, by_channel,
                )
        return feelings
