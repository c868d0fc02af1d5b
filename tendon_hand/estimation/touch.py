"""A sense of touch with no sensor: from servos' angles and loads to what each finger touches, and how hard."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tendon_hand.description.axes import ServoAxis
from tendon_hand.description.balance import Balance
from tendon_hand.description.transmission import Transmission
from tendon_hand.estimation.contact_filter import COMPLIANCE_DOUBT, SENSOR_DOUBT, Channels, ContactFilter, Readings
from tendon_hand.estimation.finger_models import FingerModels
from tendon_hand.estimation.link_chains import Link, LinkChains
from tendon_hand.estimation.load_gauge import Loads
from tendon_hand.tendons.readings import Array

MODEL_DOUBT = 0.07  # rad: the error in a touching finger's angles that the particles' spread leaves out
_TRAVEL_DOUBT = 0.00015  # m of cord
_JOINT_DOUBT = 0.002  # rad, of a joint that a servo turns itself
_MIN_NOISE = 0.015  # of a balance's unit of effort
_STICK_SLIP = 0.6  # of a joint's friction: the noise that it adds to a load
# By how much a built finger may differ from its spec, as shares of what that has.
_SPRING_DOUBT = 0.2
_GEARING_DOUBT = 0.04
_FRICTION_DOUBT = 0.3
_CARRIED = 0.02  # rad by which a wrist or an arm moves before the fingers' statics are looked up again
_NEAR = 0.15  # rad within which a finger keeps the moment arms that were last worked out
_SURE = 0.85  # the chance at which a contact is reported, once it has lasted
_SURE_FOR = 0.03  # s
_UNSURE = 0.4  # the chance at which it no longer is
_STILL_FELT = 0.4  # of the least force that is noticed: a touch that has been felt lasts down to this
_UNLIKELY = 0.1  # a chance at which no force is worked out
_NOTICED = 3.0  # standard deviations of a load
_MIN_NOTICED = 0.16  # of a balance's unit of effort
_MIN_FORCE = 0.07  # of a balance's unit of force
_AVERAGED = 3.0  # by which the noise of one reading falls in the time that a touch takes to show
_RESTS_AFTER = 1.0  # s with nothing changing
_MINOR = 0.1  # of a finger's force; a link that has less is not listed


class Feeling(NamedTuple):
    """What the filter makes of one finger. Each doubt is a standard deviation.

    Attributes:
        chance: That it presses on something with a force that its servos could feel.
        is_touching: That chance is high.
        force: The median of the sum of its contacts' normal forces [N].
        force_doubt: [N].
        least_force: At its tip, that its servos can feel [N].
        angles: By joint, with those of the fingers that share its cords [rad].
        angle_doubts: [rad].
        contacts: For each link that is likely to touch: its `Link`, the point [m] and the force [N] in its frame.
    """

    chance: float
    is_touching: bool
    force: float
    force_doubt: float
    least_force: float
    angles: dict[str, float]
    angle_doubts: dict[str, float]
    contacts: list[tuple[Link, Array, Array]]


class Touch:
    """Converts between a hand's units and the filter's arrays. The same samples always give the same estimates.

    Attributes:
        frictions: By drive: roughly its joints' dry friction, as an effort [N].
        moment_arms: By drive: the greatest in its finger [m].
    """

    def __init__(self, transmission: Transmission, axes: Mapping[str, ServoAxis], noise: Array) -> None:
        """`noise` is the doubt of each axis's load [N·m]."""
        self._transmission = transmission
        self._models = models = FingerModels(transmission)
        self._chains = LinkChains(transmission, models.units)
        self.frictions: dict[str, float] = {}
        self.moment_arms: dict[str, float] = {}
        by_joint, by_channel = ((len(models.units), count) for count in models.counts[:2])
        self._axis_at = np.full(by_channel, len(axes))  # padding, and channels with no servo, read NaN
        self._to_travel, self._travel_zero, self._to_effort, self._from_metres = np.zeros((4, *by_channel))
        self._channels = Channels(*np.zeros((len(Channels._fields), *by_channel)))
        self._joint_at = np.zeros(by_joint, int)
        self._scales = np.full(by_joint, np.inf)
        self._damping, self._friction = np.zeros((2, *by_joint))
        for at, (balance, _, _) in enumerate(models.units):
            planned = [transmission.plan.joints[each] for each in balance.joints]
            own = at, slice(balance.count)
            self._joint_at[own], self._scales[own] = balance.joints, balance.scales
            self._damping[own] = [each.damping for each in planned] * balance.scales**2 / balance.torque
            self._friction[own] = balance.scales * [each.frictionloss for each in planned] / balance.torque
            for column in range(len(balance.channels)):
                self._add_channel((at, column), balance, axes, noise)
        self._base = transmission.base.copy()
        self._carriers = sorted(transmission.routing.carriers)
        self.reset()

    def reset(self) -> None:
        self._filter: ContactFilter | None = None
        self._arms: tuple[Array, Array, Array] | None = None
        self._quiet_for = 0.0
        self._last: Readings | None = None
        self._sure_for: dict[str, float] = {}
        self._feelings: dict[str, Feeling] = {}

    def update(
        self, seconds: float, angles: Array, loads: Loads, slacks: Array, pose: Array, sensed: Array
    ) -> dict[str, Feeling]:
        """Take a sample.

        Args:
            seconds: Since the last.
            angles: Of each axis: a horn's from its start, or a joint's [rad].
            loads: Of each axis.
            slacks: Of each axis's cord, beyond the spec's [m].
            pose: Of all the hand's joints, as the twin has them.
            sensed: Of all joints, as their own sensors have them; or NaN.

        Returns:
            By each finger that has a load or a sensor.
        """
        speeds = np.maximum(np.abs(loads.speeds), 1e-6) * loads.directions
        padded = np.column_stack([(angles, slacks, speeds, *loads[:4]), np.full(7, np.nan)])
        turned, slack, speed, *efforts = padded[:, self._axis_at]
        twin = pose[self._joint_at] / self._scales
        self._filter = self._filter or ContactFilter(
            self._models, self._chains, self._channels, twin, self._damping, self._friction
        )
        if np.abs(pose - self._base)[self._carriers].max(initial=0.0) > _CARRIED:
            self._base[self._carriers] = pose[self._carriers]
            self._models.carry(self._base, self._filter.mean(self._filter.particles.angles))
        travels = turned * self._to_travel - self._travel_zero - slack * self._from_metres
        if (np.isnan(travels) & (self._from_metres > 0)).any():  # a channel with no servo does as the twin's does
            travels = np.where(np.isnan(travels), self._models.at(twin[..., None]).travels[..., 0], travels)
        seen = np.where(np.isinf(self._scales), np.nan, sensed[self._joint_at] / self._scales)
        held, low, high, doubts = (each * self._to_effort for each in efforts)
        readings = Readings(
            np.nan_to_num(travels), np.nan_to_num(speed) * self._to_travel, held, low, high, doubts, seen
        )
        if not self._is_resting(seconds, readings, loads):
            self._filter.update(seconds, readings)
            self._feelings = self._feel(self._filter, seconds, readings)
        return self._feelings

    def _add_channel(self, at: tuple[int, int], balance: Balance, axes: Mapping[str, ServoAxis], noises: Array) -> None:
        channel, unit, channels = balance.channels[at[1]], balance.units[at[1]], self._channels
        self._from_metres[at] = scale = unit / balance.torque
        stiffness = 1e6
        if params := channel.params:  # the servo's own give is in its measured angle
            stiffness = (params.stiffness + (channel.antagonist.stiffness if channel.antagonist else 0)) / (
                unit * scale
            )
        channels.stiffness[at], channels.least[at] = stiffness, -1e9 * (balance.least[at[1]] < 0)
        channels.both_taut[at] = 2 * params.pretension / unit if params and channel.antagonist else np.inf
        self.moment_arms[channel.name] = 1 / scale
        self.frictions[channel.name] = float(self._friction[at[0]].mean() * unit)
        if axis := axes.get(channel.name):
            lever = axis.horn.radius if axis.horn else 1.0
            self._axis_at[at] = list(axes).index(channel.name)
            self._to_travel[at], self._to_effort[at] = lever * scale, 1 / (lever * unit)
            if axis.horn and params:
                self._travel_zero[at] = (axis.horn.payout + params.slack) * scale
            noise = noises[self._axis_at[at]] * self._to_effort[at]
            friction = self._friction[at[0]].max()
            channels.noise[at] = noise = math.hypot(noise, _STICK_SLIP * friction, _MIN_NOISE)
            gears = axis.gears.dry * axis.stall_torque * axis.ratio * self._to_effort[at]
            channels.gain_doubt[at] = _GEARING_DOUBT if channels.least[at] else _SPRING_DOUBT
            channels.friction_doubt[at] = _FRICTION_DOUBT * math.hypot(friction, gears)
            channels.coupling[at] = min(2 * noise / ((_TRAVEL_DOUBT if params else _JOINT_DOUBT) * scale), stiffness)

    def _is_resting(self, seconds: float, readings: Readings, loads: Loads) -> bool:
        """With nothing changing there is nothing to learn, and time alone would only wear the particles down."""
        last = self._last
        if (
            not last
            or loads.directions.any()
            or (np.abs(readings.loads - last.loads) > self._channels.noise).any()
            or (np.abs(readings.angles - last.angles) > _CARRIED).any()
            or (np.isnan(readings.loads) != np.isnan(last.loads)).any()
            or (np.isnan(readings.angles) != np.isnan(last.angles)).any()
        ):
            self._quiet_for, self._last = 0.0, readings
        self._quiet_for += seconds
        return self._quiet_for > _RESTS_AFTER

    def _feel(self, guesses: ContactFilter, seconds: float, readings: Readings) -> dict[str, Feeling]:
        particles, models = guesses.particles, self._models
        pressed = particles.forces * guesses.errors.gains.mean(axis=1, keepdims=True)
        means, link_forces = guesses.mean(particles.angles), guesses.mean(pressed)
        # Few particles outlive a grasp, so their spread leaves out most of the doubt in the cords' stretch.
        stretch = np.abs(guesses.mean(particles.efforts)) / np.maximum(self._channels.stiffness, 1e-9)
        variances = np.maximum(guesses.mean(particles.angles**2) - means**2, 0.0)
        spreads = np.sqrt(variances + (COMPLIANCE_DOUBT * stretch.max(axis=1, keepdims=True)) ** 2)
        # No particle need have quite the pose that the knuckles' own sensors show.
        trust = 1 / (1 + SENSOR_DOUBT**2 / (variances + MODEL_DOUBT**2))
        means = means + trust * np.nan_to_num(readings.angles - means)
        is_felt = ~np.isnan(readings.loads)
        doubts = np.hypot(guesses.errors.doubts, np.fmax(readings.doubts, 0.0) / _AVERAGED)
        noticed = np.maximum(_NOTICED * doubts, _MIN_NOTICED) * is_felt
        cord_arms, link_arms = self._moment_arms_near(means)
        # The torque that the least noticed load has on any joint, over each link's lever.
        leasts = (cord_arms * noticed).max(axis=1, keepdims=True) / link_arms
        leasts = np.maximum(leasts, _MIN_FORCE * is_felt.any(axis=1, keepdims=True))
        clearness = pressed / np.maximum(leasts, 1e-12)[..., None]
        # With no load on its servos, a finger that seems to be held may as well have a broken cord.
        is_loaded = np.asarray((np.abs(readings.loads) > noticed).any(axis=1) | ~is_felt.any(axis=1))
        is_known = is_felt.any(axis=1) | ~np.isnan(readings.angles).all(axis=1)
        names = self._transmission.indices.joint_names
        feelings = {}
        for at in np.flatnonzero(is_known).tolist():
            balance, fingers, links = models.units[at]
            joints = [names[each] for each in balance.joints.tolist()]
            angles, spread = (
                dict(zip(joints, (each[at, : balance.count] * balance.scales).tolist(), strict=True))
                for each in (means, spreads)
            )
            arm = balance.torque / balance.force
            weights, shares = guesses.weights[at], link_forces[at].tolist()
            for finger in fingers:
                mine = [number for number, link in enumerate(links) if link.finger == finger]
                own = slice(mine[0], mine[-1] + 1)
                least = float(leasts[at, mine[-1]]) * balance.force
                was_touching = self._sure_for.get(finger, 0.0) > _SURE_FOR
                is_clear = clearness[at, own].sum(axis=0) > (_STILL_FELT if was_touching else 1.0)
                chance = float(weights @ is_clear * is_loaded[at])
                low = force = high = 0.0
                if chance > _UNLIKELY:
                    forces = pressed[at, own].sum(axis=0) * balance.force
                    order = forces.argsort()
                    low, force, high = forces[order[weights[order].cumsum().searchsorted((0.16, 0.5, 0.84))]].tolist()
                total = sum(shares[own])
                points, normals = guesses.presses[at].swapaxes(0, 1)
                contacts = [
                    (links[number], points[number] * arm, normals[number] * shares[number] / total * force)
                    for number in mine
                    if force and shares[number] > _MINOR * total
                ]
                touches = self._is_sure(finger, chance, seconds)
                feelings[finger] = Feeling(chance, touches, force, (high - low) / 2, least, angles, spread, contacts)
        return feelings

    def _moment_arms_near(self, angles: Array) -> tuple[Array, Array]:
        """The greatest moment arm of each channel, and of each link's far end."""
        if self._arms is None or np.abs(angles - self._arms[0]).max() > _NEAR:
            chains, placed = self._chains, self._chains.at(angles[..., None])
            ends = placed.near + (chains.lengths + chains.is_last * chains.radii) * placed.along
            levers = self._models.at(angles[..., None]).levers[:, : self._models.counts[1]]
            cords, links = (
                np.abs(each).max(axis=(2, 3)) for each in (levers, chains.motions(placed, ends, placed.face))
            )
            self._arms = angles, cords, np.maximum(links, 1e-9)
        return self._arms[1:]

    def _is_sure(self, key: str, chance: float, seconds: float) -> bool:
        lasted = self._sure_for.get(key, 0.0)
        self._sure_for[key] = lasted + seconds if chance > (_UNSURE if lasted > _SURE_FOR else _SURE) else 0.0
        return self._sure_for[key] > _SURE_FOR
