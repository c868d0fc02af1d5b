"""A particle filter over what the fingers touch.

Each particle is one guess at a finger's contacts: which links have met something, where along them, and when. Its
angles follow from statics, with those things in the way. It is as likely as the load that it takes is near to the
servo's.

Arrays are units by joints, channels or links by particles, in the scales of `FingerModels`. With the particles last,
each of numpy's loops is a long one.
"""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.estimation.finger_models import FingerModels
from tendon_hand.estimation.load_errors import LoadErrors
from tendon_hand.tendons.elementwise import clip
from tendon_hand.tendons.readings import Array

PARTICLES = 192
COMPLIANCE_DOUBT = 0.3  # of a cord's stretch, by which a built one may differ from its spec
_NEWTON_STEPS = 3
_UNBOUNDED = 1e9
_STOP = 3e3  # the stiffness of a stop or an equality
_STICTION = 0.01  # rad over which a joint's friction builds up
_MIN_DAMPING = 0.001
_MAX_STEP = 0.5  # rad

# How often things happen, for each radian that a link turns and for each second.
_MEETS = 0.25
_MEETS_MORE = 1.5  # once another link of the finger touches
_PUSHES = 0.05
_LEAVES = 0.1  # a thing that is touched goes away
_FROM_BEHIND = 0.1  # of contacts, on a link that can be driven backwards

# What a contact may be like.
_OBJECT_STIFFNESS = (5e3, 1e5)  # N/m
_FRICTION = (0.2, 1.2)  # the range of its coefficient
_NEAREST = 0.3  # of a link: how near to its knuckle a thing can touch it
_SHEAR = 0.3  # its stiffness along the link, as a share of that across it
_LEFT_BEHIND = 0.003  # m; a link that has backed off so far no longer knows of the thing

# How the particles are kept diverse. Each island is resampled alone, and soon holds one guess. Their mean is nearer to
# the truth than any one, so the evidence for each counts only in part.
_ISLANDS = 4
_ISLAND_TEMPER = 0.15
_ISLAND_MEMORY = 1.0  # s
_TRIED = 0.2  # the share of them in which each link is tried against a new thing, once the load surprises
_LATE = 1.0  # steps by which a load may show a contact late
_YIELD = 0.001  # m by which a thing may have shifted, once the load surprises
_TEMPER = 0.85  # of a load's log-likelihood; more would leave too few of them alive
_SHAKE = 0.03  # of a link's length, by which copies of one particle differ
_SHAKEN_GAP = 5e-5  # m
_REDRAWN = 0.3  # of the doubt in a cord's stretch, by which copies differ

# The changes of travel and of load over which the wandering part of the model's error is renewed.
_WANDER_TRAVEL = 0.03  # m
_WANDER_LOAD = 1.5  # of the balance's unit
_FREE_CHANCE = 0.7  # above which a finger's loads are learnt from
_LOADED = 4.0  # times the noise; under a smaller load the real cord may be slack, and nothing is learnt
_TAILS = 6.0  # degrees of freedom of a reading's Student distribution
_SENSOR_DOUBT = 0.05  # rad, of a knuckle's own sensor
_SENSOR_MEMORY = 0.1  # s for which its error lasts


class Readings(NamedTuple):
    """Units by channels, and for `angles` by joints. A load or an angle that is not measured is NaN.

    Attributes:
        travels: Of the cord at its drive, less its slack; or a motor's angle.
        speeds: Of the same, or 0 if it is at rest.
        loads: This and the next three are the first four parts of `Loads`.
        angles: From the knuckles' own sensors.
    """

    travels: Array
    speeds: Array
    loads: Array
    low: Array
    high: Array
    doubts: Array
    angles: Array


class Channels(NamedTuple):
    """Units by channels. A channel that is only padding has no stiffness.

    Attributes:
        stiffness: Of the cord, or of a spool's two.
        both_taut: The load past which one of those is slack, so that the stiffness is half.
        coupling: The ratio of the doubt in its load to that in its travel, by which the two are weighed.
        least: Of its efforts.
        noise: The doubt in a slow reading of its load.
        gain_doubt: This and the next are as `LoadErrors` takes them.
    """

    stiffness: Array
    both_taut: Array
    coupling: Array
    least: Array
    noise: Array
    gain_doubt: Array
    friction_doubt: Array


@dataclass
class Particles:
    """The first three are by joint, the next two by channel, and the rest by link.

    Attributes:
        steps: The last change of the angles.
        compliances: By how much a cord's stretch differs from the model's, in standard deviations.
        ways: 1 if the link has met a thing as it closes, -1 if as it opens, and otherwise 0.
        places: From 0 at the link's knuckle to 1 at its far end.
    """

    angles: Array
    steps: Array
    frictions: Array
    efforts: Array
    compliances: Array
    ways: Array
    places: Array
    gaps: Array
    hardness: Array
    roughness: Array
    forces: Array
    shears: Array


class ContactFilter:
    """The same readings always give the same particles.

    Attributes:
        weights: Units by particles. Each row's sum is 1.
        errors: What has been learnt of the model's errors.
    """

    def __init__(
        self, models: FingerModels, channels: Channels, angles: Array, damping: Array, friction: Array
    ) -> None:
        """The last three are units by joints: where they start, their damping, and their dry friction."""
        self._models = models
        self._channels = Channels(*(each[..., None] for each in channels))
        self._random = np.random.default_rng(0)
        joints, count, _, links = models.counts
        units = len(models.units)
        self._damping = np.maximum(damping, _MIN_DAMPING)[..., None]
        self._friction = friction[..., None]
        self._stops = np.zeros((2, units, joints, 1))
        self._same_finger = np.zeros((units, links, links))
        for at, (balance, _, own) in enumerate(models.units):
            self._stops[:, at, : balance.count, 0] = balance.stops / balance.scales
            self._same_finger[at, : len(own), : len(own)] = [[a.finger == b.finger for b in own] for a in own]
        self._is_link = self._same_finger.any(axis=2, keepdims=True)
        start = models.at(angles[..., None])
        near, far, _ = start.links
        self._lengths = np.maximum(np.abs(far - near).max(axis=2), 1e-9)
        self._metres = np.array([each.balance.torque / each.balance.force for each in models.units])[:, None, None]
        self._newtons = np.array([each.balance.force for each in models.units])[:, None, None]
        levers = start.levers[:, :count]
        has_antagonists = (levers.min(axis=1) * levers.max(axis=1) < -0.01).any(axis=1, keepdims=True)
        self._from_behind = _FROM_BEHIND * (has_antagonists | (self._channels.least < 0).any(axis=1, keepdims=True))
        self.particles = Particles(
            *(np.zeros((units, size, PARTICLES)) for size in [joints] * 3 + [count] * 2 + [links] * 7)
        )
        self.particles.angles += angles[..., None]
        self._random.standard_normal(out=self.particles.compliances)
        self.weights = np.full((units, PARTICLES), 1 / PARTICLES)
        self._shares = self.weights.reshape(units, _ISLANDS, -1) * _ISLANDS  # of their islands
        self._evidence = np.zeros((units, _ISLANDS, 1))
        self.errors = LoadErrors(channels.gain_doubt, channels.friction_doubt, channels.noise, PARTICLES)
        self._last: Readings | None = None

    def update(self, seconds: float, readings: Readings) -> None:
        particles, channels = self.particles, self._channels
        last, self._last = self._last or readings, readings
        is_felt = ~np.isnan(readings.loads)
        parts = np.array([readings.loads - last.loads, readings.doubts, *readings[2:5]])
        change, doubts, *measured = np.where(np.isnan(parts), 0.0, parts)
        moved = np.abs(readings.travels - last.travels) * self._metres[..., 0] / _WANDER_TRAVEL
        kept = np.exp(-moved - np.abs(change) / _WANDER_LOAD)
        terms = self._models.at(particles.angles)
        levers = terms.levers[:, : particles.efforts.shape[1], :, 0]  # any particle's will do
        drags = 1 / np.maximum((levers**2 / self._damping.swapaxes(1, 2)).sum(axis=2), 1e-3)
        self.errors.move(seconds, self.mean(particles.efforts), readings.speeds, drags, kept)
        gains, offsets = self.errors.gains, self.errors.offsets
        loads, low, high = (np.array(measured)[..., None] - offsets) / gains
        felt = is_felt[..., None]

        def nearest_loads() -> Array:
            """Of those that the readings allow."""
            return clip(particles.efforts, low, high)

        surprises = felt * np.abs(particles.efforts - nearest_loads())
        surprises /= np.hypot(channels.noise + 1e-9, doubts[..., None] / 2)
        surprise = np.maximum(surprises.max(axis=1), np.abs(self._misses(readings)).max(axis=1))
        near, far, along = terms.links
        fits = self._meet_and_part(seconds, _along(far, particles.steps), ((surprise[:, None] - 1) / 3).clip(0, 1))

        # The cord is a soft spring about the measured load, so that travel and load each count as far as they can.
        is_held = particles.ways.any(axis=1, keepdims=True)
        centres = felt * np.where(is_held, loads, nearest_loads())
        coupling = np.where(felt, channels.coupling, np.minimum(channels.stiffness, 10))
        tensions = gains * centres + felt * offsets
        stretch = 2 * tensions - clip(tensions, -channels.both_taut, channels.both_taut)
        stretch *= np.exp(COMPLIANCE_DOUBT * particles.compliances) / np.maximum(channels.stiffness, 1e-9)
        pulls = centres + coupling * (readings.travels[..., None] - stretch - terms.travels)
        normals = (near + particles.places[:, :, None] * (far - near)) * -particles.ways[:, :, None]
        rows = np.concatenate([terms.levers, normals, along], axis=1)
        idle = [pulls, _STOP * terms.errors, -particles.hardness * particles.gaps, particles.shears]
        stiffness = [coupling + 0 * pulls, _STOP + 0 * terms.errors, particles.hardness, _SHEAR * particles.hardness]
        self._step(seconds, terms.passive, rows, np.concatenate(idle, axis=1), np.concatenate(stiffness, axis=1))

        excess = felt * gains * (np.where(is_held, centres, nearest_loads()) - particles.efforts)
        is_free = self.mean(particles.forces.sum(axis=1, keepdims=True) < channels.noise / 2) > _FREE_CHANCE
        is_loaded = np.abs(measured[0]) > _LOADED * channels.noise[..., 0]
        squares = self.errors.learn(excess, doubts**2 + (change / 2) ** 2, is_free & is_loaded)
        fits -= _TEMPER * _surprise(squares)
        self._weigh(seconds, fits - min(seconds / _SENSOR_MEMORY, 1.0) * _surprise(self._misses(readings) ** 2))

    def mean(self, values: Array) -> Array:
        """Over each unit's particles."""
        return (values @ self.weights[..., None])[..., 0]

    def _misses(self, readings: Readings) -> Array:
        """How far each particle is from the knuckles' sensors, in standard deviations."""
        is_seen = ~np.isnan(seen := readings.angles[..., None])
        return np.where(is_seen, self.particles.angles - seen, 0.0) / _SENSOR_DOUBT if is_seen.any() else 0.0 * is_seen

    def _meet_and_part(self, seconds: float, advances: Array, alarm: Array) -> Array:
        """Start and end contacts. More start than is likely, so it returns the log of each particle's weight.

        `advances` are the last ones of the links' far ends. `alarm` is from 0 to 1: how much the readings surprise.
        """
        particles = self.particles
        chance, place, firmness, grain, lateness = self._random.random((5, *particles.ways.shape))
        turned = advances / self._lengths
        is_met = particles.ways != 0
        can_meet = ~is_met & self._is_link
        rates = _MEETS + (_MEETS_MORE - _MEETS) * (self._same_finger @ is_met.astype(float) > 0)
        forwards = rates * np.maximum(turned, 0.0) + _PUSHES * seconds
        either_way = forwards + self._from_behind * (rates * np.maximum(-turned, 0.0) + _PUSHES * seconds)
        likely = np.minimum(either_way, 0.5)
        drawn = np.maximum(likely, _TRIED * alarm)
        is_new = can_meet & (chance < drawn)
        odds = np.where(is_new, likely / drawn, np.where(can_meet, (1 - likely) / (1 - drawn), 1.0)).prod(axis=1)
        stays = ~is_met | ((particles.gaps * self._metres < _LEFT_BEHIND) & (chance > _LEAVES * seconds))
        # A finger is touched from one side. Opposed contacts could squeeze it with any force, which no cord would feel.
        sides = np.sign(self._same_finger @ particles.ways)
        is_ahead = self._random.random(sides[:, :1].shape) * either_way.sum(1, keepdims=True) < forwards.sum(
            1, keepdims=True
        )
        particles.ways = np.where(is_new, np.where(sides, sides, 2.0 * is_ahead - 1), particles.ways * stays)
        particles.places = np.where(is_new, _NEAREST + (1 - _NEAREST) * place, particles.places)
        soft, hard = np.log(_OBJECT_STIFFNESS)
        hardness = np.exp(soft + (hard - soft) * firmness) * (self._metres / self._newtons)
        particles.hardness = np.where(is_new, hardness, particles.hardness * stays)
        particles.roughness = np.where(
            is_new, _FRICTION[0] + (_FRICTION[1] - _FRICTION[0]) * grain, particles.roughness
        )
        yields = _YIELD / self._metres * alarm
        gaps = (1 - (1 + _LATE) * lateness) * np.maximum(np.abs(advances) * particles.places, yields)
        particles.gaps = np.where(is_new, gaps, particles.gaps + yields * (lateness - 0.5))
        return np.log(odds)

    def _step(self, seconds: float, passive: Array, rows: Array, idle: Array, stiffness: Array) -> None:
        """Move the joints until their drag balances the rest.

        The force along each of `rows` is `idle`, less `stiffness` times the step along it. Cords and contacts do not
        pull both ways, and the shear in a contact is within its friction.
        """
        particles = self.particles
        joints, channels, _, links = self._models.counts
        normal, shear, diagonal = slice(-2 * links, -links), slice(-links, None), np.arange(joints)
        is_slack = ~particles.efforts.any(axis=1, keepdims=True)
        drag = self._damping / seconds * np.where(is_slack, self.errors.drag_ratios[:, :1], 1.0)
        stiction = self._friction / _STICTION
        least, most = np.full(idle.shape, -_UNBOUNDED), np.full(idle.shape, _UNBOUNDED)
        least[:, :channels], least[:, normal] = self._channels.least, 0.0
        most[:, shear] = particles.roughness * particles.forces
        least[:, shear] = -most[:, shear]
        step = particles.steps * ~particles.hardness.any(axis=1, keepdims=True)
        for _ in range(_NEWTON_STEPS):
            trial = idle - stiffness * _along(rows, step)
            forces = clip(trial, least, most)
            frictions = particles.frictions - stiction * step
            angles = particles.angles + step
            beyond = angles - clip(angles, *self._stops)
            left = passive + np.einsum("urjp,urp->ujp", rows, forces) - drag * step - _STOP * beyond
            left += clip(frictions, -self._friction, self._friction)
            slopes = stiffness * (forces == trial)
            # A sliding contact has its secant, with which Newton's method does not leap from one limit to the other.
            limit = most[:, shear]
            slopes[:, shear] = stiffness[:, shear] * limit / np.maximum(np.abs(trial[:, shear]), limit + 1e-9)
            matrix = np.einsum("urip,urjp->uijp", rows * slopes[:, :, None], rows)
            matrix[:, diagonal, diagonal] += (
                drag + stiction * (np.abs(frictions) < self._friction) + _STOP * (beyond != 0)
            )
            step = step + _solve(matrix, left)
        low, high = self._stops
        angles = clip(particles.angles + clip(step, -_MAX_STEP, _MAX_STEP), low - 0.01, high + 0.01)
        particles.steps, particles.angles = angles - particles.angles, angles
        particles.frictions = clip(particles.frictions - stiction * particles.steps, -self._friction, self._friction)
        moves = _along(rows, particles.steps)
        forces = clip(idle - stiffness * moves, least, most)
        particles.efforts, particles.forces, particles.shears = (
            forces[:, :channels],
            forces[:, normal],
            forces[:, shear],
        )
        particles.gaps += moves[:, normal]
        particles.places = clip(particles.places - moves[:, shear] / self._lengths, _NEAREST, 1.0)

    def _weigh(self, seconds: float, fits: Array) -> None:
        """Take each particle's log-likelihood."""
        by_island = fits.reshape(self._shares.shape)
        best = by_island.max(axis=2, keepdims=True)
        shares = self._shares * np.exp(by_island - best) + 1e-300
        totals = shares.sum(axis=2, keepdims=True)
        self._shares = shares / totals
        self._evidence = self._evidence * np.exp(-seconds / _ISLAND_MEMORY) + best + np.log(totals)
        if (is_spent := (self._shares**2).sum(axis=2) * shares.shape[2] > 2).any():
            self._resample(is_spent)
        odds = np.exp(_ISLAND_TEMPER * (self._evidence - self._evidence.max(axis=1, keepdims=True)))
        self.weights = (self._shares * odds / odds.sum(axis=1, keepdims=True)).reshape(fits.shape)

    def _resample(self, is_spent: NDArray[np.bool_]) -> None:
        """Draw the particles of some islands anew, each from its own. `is_spent` is units by islands."""
        particles, size = self.particles, self._shares.shape[2]
        units, islands = (each[:, None] for each in is_spent.nonzero())
        marks = np.arange(len(units))[:, None] + (np.arange(size) + self._random.random((len(units), 1))) / size
        chosen = self._shares[is_spent].cumsum().searchsorted(marks).clip(None, marks.size - 1) % size
        own, parents = ((units, Ellipsis, islands * size + each) for each in (np.arange(size), chosen))
        for values in (*(getattr(particles, part.name) for part in fields(Particles)), self.errors.means):
            values[own] = values[parents]
        self._shares[is_spent] = 1 / size
        # Exact copies of one particle would never find a better one.
        place, gap, grain = self._random.standard_normal((3, *marks.shape, particles.places.shape[1]))
        particles.places[own] = clip(particles.places[own] + _SHAKE * place, _NEAREST, 1.0)
        particles.roughness[own] = clip(particles.roughness[own] + 2 * _SHAKE * grain, *_FRICTION)
        particles.gaps[own] += _SHAKEN_GAP / self._metres[units[:, 0]] * gap
        kept = np.sqrt(1 - _REDRAWN**2) * particles.compliances[own]
        particles.compliances[own] = kept + _REDRAWN * self._random.standard_normal(kept.shape)


def _along(rows: Array, steps: Array) -> Array:
    return np.asarray(np.einsum("urjp,ujp->urp", rows, steps))


def _solve(matrices: Array, sides: Array) -> Array:
    """Gauss-Jordan elimination, of positive definite matrices. LAPACK would be called once for each particle."""
    table = np.concatenate([matrices, sides[:, :, None]], axis=2)
    for pivot in range(len(sides[0])):
        row = table[:, pivot, pivot + 1 :] / table[:, pivot, pivot, None]
        table[:, :, pivot + 1 :] -= table[:, :, pivot, None] * row[:, None]
        table[:, pivot, pivot + 1 :] = row
    return table[:, :, -1]


def _surprise(squares: Array) -> Array:
    """Minus the log-likelihood of errors whose squares are given in units of their variance, summed."""
    return (_TAILS + 1) / 2 * np.log1p(squares / _TAILS).sum(axis=1)
