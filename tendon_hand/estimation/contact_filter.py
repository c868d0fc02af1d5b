"""A particle filter over what the fingers touch.

Each particle is one story of a finger: which links have met something, where along them, and when. Its angles follow
from statics, with that thing in the way. A story is as likely as the load that it takes is near to the servo's.
Particles are units by particles by joints, channels or links, in the scales of `FingerModels`.
"""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from tendon_hand.estimation.finger_models import FingerModels
from tendon_hand.tendons.readings import Array

PARTICLES = 128
_NEWTON_STEPS = 3
_FREE = 1e9
_STOP = 3e3  # the stiffness of a stop or an equality
_STICTION = 0.01  # rad over which a joint's friction builds up
_MIN_DAMPING = 0.05
_OBJECT_STIFFNESS = (5e3, 1e5)  # N/m

# How often things happen, for each radian that a link turns and for each second.
_MEETS = 0.25
_MEETS_MORE = 1.5  # once another link of the finger touches
_PUSHES = 0.05
_LEAVES = 0.1  # a thing that is touched goes away
_FROM_BEHIND = 0.1  # of contacts, on a link that can be driven backwards
_LEFT_BEHIND = 0.003  # m; a link that has backed off so far no longer knows of the thing
_FRICTION = (0.2, 1.2)  # the range of its coefficient
_NEAREST = 0.3  # of a link: how near to its knuckle a thing can touch it
_SHEAR = 0.3  # of the stiffness of a contact, along the link
_TRIED = 0.2  # the share of particles in which each link is tried against a new thing, once the load surprises
_LATE = 1.0  # steps by which a load may show a contact late
_YIELD = 0.001  # m by which a thing may have shifted, once the load surprises
_TEMPER = 0.6  # of a load's log-likelihood; more would leave too few stories alive
_SHAKE = 0.03  # of a link's length, by which copies of one story differ

# The model's error in a load. It is much the same from one reading to the next, and changes with travel and load.
_BIAS_OF_LOAD = 0.05
_MAX_BIAS = 3.0  # standard deviations
_BIAS_TRAVEL = 0.03  # m
_BIAS_LOAD = 1.5  # of the balance's unit
_TAILS = 6.0  # degrees of freedom of a reading's Student distribution
_SENSOR_DOUBT = 0.05  # rad, of a knuckle's own sensor
_SENSOR_MEMORY = 0.1  # s for which its error lasts


class Readings(NamedTuple):
    """Units by channels, and for `angles` by joints. What is not measured is NaN."""

    travels: Array
    """Of the cord at its drive, less its slack; or a motor's angle."""
    loads: Array
    low: Array
    high: Array
    doubts: Array
    angles: Array


class Channels(NamedTuple):
    """Units by channels. A channel that is only padding has no stiffness."""

    stiffness: Array
    """Of the cord."""
    coupling: Array
    """The ratio of the doubt in its load to that in its travel, by which the two are weighed."""
    least: Array
    noise: Array
    """The doubt in a slow reading of its load."""


@dataclass
class Particles:
    angles: Array
    steps: Array
    frictions: Array
    efforts: Array
    biases: Array
    ways: Array
    """By link: 1 if it has met a thing as it closes, -1 if as it opens, and otherwise 0."""
    places: Array
    """From 0 at the link's knuckle to 1 at its far end."""
    gaps: Array
    hardness: Array
    roughness: Array
    forces: Array
    shears: Array


class ContactFilter:
    """Attributes:
    weights: Units by particles. Each row's sum is 1.
    """

    def __init__(
        self, models: FingerModels, channels: Channels, angles: Array, damping: Array, friction: Array
    ) -> None:
        """The last three are units by joints: where they start, their damping, and their dry friction."""
        self._models = models
        self._channels = Channels(*(each[:, None] for each in channels))
        self._random = np.random.default_rng(0)
        joints, count, _, links = models.counts
        units = len(models.units)
        self._damping = np.maximum(damping, _MIN_DAMPING * 0.02)[:, None]
        self._friction = friction[:, None]
        self._stops = np.zeros((2, units, 1, joints))
        self._is_link = np.zeros((units, 1, links), bool)
        self._same_finger = np.zeros((units, links, links))
        for at, (balance, _, own) in enumerate(models.units):
            self._stops[:, at, 0, : balance.count] = balance.stops / balance.scales
            self._is_link[at, 0, : len(own)] = True
            self._same_finger[at, : len(own), : len(own)] = [[a.finger == b.finger for b in own] for a in own]
        self._metres = np.array([each.balance.torque / each.balance.force for each in models.units])[:, None, None]
        self._newtons = np.array([each.balance.force for each in models.units])[:, None, None]
        self._is_two_way = (self._channels.least < 0).any(axis=2, keepdims=True)

        def zeros(*last: int) -> Array:
            return np.zeros((units, PARTICLES, *last))

        sizes = [joints] * 3 + [count] * 2 + [links] * 7
        self.particles = Particles(*map(zeros, sizes))
        self.particles.angles += angles[:, None]
        self.weights = zeros() + 1 / PARTICLES
        self._bias_variance = self._channels.noise**2
        self._last: Readings | None = None

    def update(self, seconds: float, readings: Readings) -> None:
        particles, channels = self.particles, self._channels
        statics = self._models.at(particles.angles)
        _, count, equalities, links = self._models.counts
        own = count + equalities
        near, far, along = np.split(statics.rows[:, :, own:], 3, axis=2)
        travels, loads, low, high, doubts = (each[:, None] for each in readings[:5])
        is_felt = ~np.isnan(loads)
        doubts = np.nan_to_num(doubts)

        def errors() -> Array:
            return np.where(is_felt, particles.efforts - np.minimum(np.maximum(particles.efforts, low), high), 0.0)

        surprises = np.abs(errors() - particles.biases) / np.hypot(channels.noise + 1e-9, 0.5 * doubts)
        misses = np.nan_to_num(particles.angles - readings.angles[:, None]) / _SENSOR_DOUBT
        surprise = np.maximum(surprises.max(axis=2), np.abs(misses).max(axis=2))
        tried = _TRIED * ((surprise - 1) / 3).clip(0, 1)[..., None]
        fits = self._meet_and_part(seconds, near, far, tried)

        # The cord is a soft spring about the measured load, so that travel and load each count as far as they can.
        is_held = particles.ways.any(axis=2, keepdims=True)
        centres = np.where(is_felt, np.where(is_held, loads, particles.efforts - errors()), 0.0)
        coupling = np.where(is_felt, channels.coupling, channels.stiffness.clip(None, 10))
        pulls = centres + coupling * (travels - centres / np.maximum(channels.stiffness, 1e-9) - statics.travels)
        contacts = (near + particles.places[..., None] * (far - near)) * particles.ways[..., None]
        rows = np.concatenate([statics.rows[:, :, :own], -contacts, along], axis=2)
        idle = [pulls, _STOP * statics.errors, -particles.hardness * particles.gaps, particles.shears]
        stiffness = [np.broadcast_to(coupling, pulls.shape), np.full(statics.errors.shape, _STOP), particles.hardness]
        stiffness.append(_SHEAR * particles.hardness)
        forces = self._step(seconds, statics.passive, rows, np.concatenate(idle, 2), np.concatenate(stiffness, 2))
        particles.efforts = forces[..., :count]
        particles.forces, particles.shears = forces[..., own:-links], forces[..., -links:]
        moves = (rows @ particles.steps[..., None])[..., 0]
        particles.gaps += moves[..., own:-links]
        particles.places = (particles.places - moves[..., -links:] / _lengths(near, far)).clip(_NEAREST, 1)

        fits += _TEMPER * self._load_fit(
            readings, np.where(is_held & is_felt, particles.efforts - centres, errors()), doubts
        )
        misses = np.nan_to_num(particles.angles - readings.angles[:, None]) / _SENSOR_DOUBT
        self._weigh(fits - min(seconds / _SENSOR_MEMORY, 1.0) * _surprise(misses**2))

    def mean(self, values: Array) -> Array:
        """Over each unit's particles."""
        return (self.weights[:, None] @ values)[:, 0]

    def _meet_and_part(self, seconds: float, near: Array, far: Array, tried: Array) -> Array:
        """Start and end contacts. More start than is likely, so it returns the log of each one's weight."""
        particles = self.particles
        draws = self._random.random((5, *particles.ways.shape))
        advances = (far @ particles.steps[..., None])[..., 0]
        turned = advances / _lengths(near, far)
        is_met = particles.ways != 0
        can_meet = ~is_met & self._is_link
        rates = np.where(is_met @ self._same_finger > 0, _MEETS_MORE, _MEETS)
        forwards = rates * np.maximum(turned, 0.0) + _PUSHES * seconds
        backwards = _FROM_BEHIND * self._is_two_way * (rates * np.maximum(-turned, 0.0) + _PUSHES * seconds)
        likely = np.minimum(forwards + backwards, 0.5)
        drawn = np.maximum(likely, tried)
        is_new = can_meet & (draws[0] < drawn)
        odds = np.where(is_new, likely / drawn, np.where(can_meet, (1 - likely) / (1 - drawn), 1.0)).prod(axis=2)
        is_gone = is_met & ((particles.gaps * self._metres > _LEFT_BEHIND) | (draws[0] < _LEAVES * seconds))
        is_ahead = draws[0] * (forwards + backwards) < drawn * forwards
        particles.ways = np.where(is_new, 2.0 * is_ahead - 1, particles.ways * ~is_gone)
        particles.places = np.where(is_new, _NEAREST + (1 - _NEAREST) * draws[1], particles.places)
        soft, hard = _OBJECT_STIFFNESS
        hardness = soft * (hard / soft) ** draws[2] * self._metres / self._newtons
        particles.hardness = np.where(is_new, hardness, particles.hardness * ~is_gone)
        particles.roughness = np.where(is_new, _FRICTION[0] + np.ptp(_FRICTION) * draws[3], particles.roughness)
        yields = _YIELD / self._metres * (tried / _TRIED)
        gaps = (1 - (1 + _LATE) * draws[4]) * np.maximum(np.abs(advances) * particles.places, yields)
        particles.gaps = np.where(is_new, gaps, particles.gaps + yields * (draws[4] - 0.5))

        return np.log(odds)

    def _step(self, seconds: float, passive: Array, rows: Array, idle: Array, stiffness: Array) -> Array:
        """Move the joints until their drag balances the rest. Returns the force along each of `rows`.

        That force is `idle`, less `stiffness` times the step along the row. Cords and contacts do not pull both ways,
        and the shear in a contact is within its friction.
        """
        particles = self.particles
        links = particles.ways.shape[2]
        drag = self._damping / seconds
        grip = self._friction / _STICTION
        columns = rows.swapaxes(2, 3)
        diagonal = np.arange(passive.shape[2])
        least, most = np.full(idle.shape, -_FREE), np.full(idle.shape, _FREE)
        least[..., : particles.efforts.shape[2]] = self._channels.least
        least[..., -2 * links :] = 0.0
        most[..., -links:] = particles.roughness * particles.forces
        step = particles.steps * (particles.hardness == 0).all(axis=2, keepdims=True)
        for _ in range(_NEWTON_STEPS):
            least[..., -links:] = -most[..., -links:]
            trial = idle - stiffness * (rows @ step[..., None])[..., 0]
            forces = np.minimum(np.maximum(trial, least), most)
            frictions = particles.frictions - grip * step
            angles = particles.angles + step
            beyond = angles - np.minimum(np.maximum(angles, self._stops[0]), self._stops[1])
            left = passive + (columns @ forces[..., None])[..., 0] - drag * step - _STOP * beyond
            left += np.minimum(np.maximum(frictions, -self._friction), self._friction)
            slopes = stiffness * (forces == trial)
            # A sliding contact has its secant, with which Newton's method does not leap from one limit to the other.
            slopes[..., -links:] = (
                stiffness[..., -links:] * (most / np.maximum(np.abs(trial), most + 1e-9))[..., -links:]
            )
            matrix = (columns * slopes[:, :, None]) @ rows
            matrix[..., diagonal, diagonal] += (
                drag + grip * (np.abs(frictions) < self._friction) + _STOP * (beyond != 0)
            )
            step = step + np.linalg.solve(matrix, left[..., None])[..., 0]
        angles = particles.angles + step.clip(-0.5, 0.5)
        angles = np.minimum(np.maximum(angles, self._stops[0] - 0.01), self._stops[1] + 0.01)
        particles.steps, particles.angles = angles - particles.angles, angles
        particles.frictions = (particles.frictions - grip * particles.steps).clip(-self._friction, self._friction)
        return np.minimum(np.maximum(idle - stiffness * (rows @ particles.steps[..., None])[..., 0], least), most)

    def _load_fit(self, readings: Readings, errors: Array, doubts: Array) -> Array:
        """The log-likelihood of each particle's errors in load. A Kalman filter takes out the part that lasts."""
        particles, last = self.particles, self._last or readings
        self._last = readings
        loads, before = (np.nan_to_num(each.loads[:, None]) for each in (readings, last))
        moved = np.abs(readings.travels - last.travels)[:, None] * self._metres / _BIAS_TRAVEL
        kept = np.exp(-moved - np.abs(loads - before) / _BIAS_LOAD)
        steady = self._channels.noise**2 + (_BIAS_OF_LOAD * loads) ** 2
        variance = kept**2 * self._bias_variance + (1 - kept**2) * steady
        surprises = errors - kept * particles.biases
        total = variance + doubts**2 + (0.5 * (loads - before)) ** 2 + 1e-9
        most = _MAX_BIAS * np.sqrt(steady)
        particles.biases = (kept * particles.biases + variance / total * surprises).clip(-most, most)
        self._bias_variance = variance * (1 - variance / total)
        return -_surprise(surprises**2 / total)

    def _weigh(self, fits: Array) -> None:
        weights = self.weights * np.exp(fits - fits.max(axis=1, keepdims=True)) + 1e-300
        self.weights = weights / weights.sum(axis=1, keepdims=True)
        for at in np.flatnonzero(1 / (self.weights**2).sum(axis=1) < PARTICLES / 2).tolist():
            marks = (np.arange(PARTICLES) + self._random.random()) / PARTICLES
            chosen = np.searchsorted(np.cumsum(self.weights[at]), marks).clip(None, PARTICLES - 1)
            for part in fields(Particles):
                values = getattr(self.particles, part.name)
                values[at] = values[at, chosen]
            self.weights[at] = 1 / PARTICLES
            # Copies of one story would never find a better one.
            particles = self.particles
            shaken = self._random.normal(0, 1, (3, *particles.places[at].shape))
            particles.places[at] = (particles.places[at] + _SHAKE * shaken[0]).clip(_NEAREST, 1)
            particles.roughness[at] = (particles.roughness[at] + 2 * _SHAKE * shaken[2]).clip(*_FRICTION)
            particles.gaps[at] += 5e-5 / self._metres[at] * shaken[1]


def _lengths(near: Array, far: Array) -> Array:
    return np.maximum(np.abs(far - near).max(axis=3), 1e-9)


def _surprise(squares: Array) -> Array:
    """Minus the log-likelihood of errors whose squares are given in units of their variance, summed."""
    return (_TAILS + 1) / 2 * np.log1p(squares / _TAILS).sum(axis=2)
