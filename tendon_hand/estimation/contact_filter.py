"""A particle filter over what the fingers touch.

Each particle is one guess at what is in a finger's way. Its angles follow from statics, with those things there. It is
as likely as the load that it takes is near to the servo's.

Arrays are units by joints, channels or links by particles, in the scales of `FingerModels`. With the particles last,
each of numpy's loops is a long one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.estimation.finger_models import FingerModels
from tendon_hand.estimation.islands import Islands
from tendon_hand.estimation.link_chains import FLOAT, LinkChains, Placement
from tendon_hand.estimation.load_errors import LoadErrors
from tendon_hand.estimation.obstacles import Contacts, Obstacles
from tendon_hand.estimation.particle_motion import ParticleMotion, Particles
from tendon_hand.tendons.elementwise import clip
from tendon_hand.tendons.readings import Array

PARTICLES = 192

# A built cord's stretch, as a multiple of its spec's. Its knots and guides give way too.
_COMPLIANCE = 1.15
COMPLIANCE_DOUBT = 0.35
_MIN_COMPLIANCE = 0.3
# By how much the copies of one particle differ in that: as a share of its doubt, and at most.
_REDRAWN = 0.5
_SHAKEN_STRETCH = 5e-5  # m

# The changes of travel and of load over which the wandering part of the model's error is renewed.
_WANDER_TRAVEL = 0.03  # m
_WANDER_LOAD = 1.5  # of the balance's unit
_FREE_CHANCE = 0.72  # above which a finger's loads are learnt from
_LOADED = 5.0  # times the noise; under a smaller load the real cord may be slack, and nothing is learnt
_LAG = 0.3  # of the last change in a load: the doubt that comes from when it was read
_TAILS = 8.0  # degrees of freedom of a reading's Student distribution
_LOAD_WEIGHT = 1.3  # of a load's log-likelihood, since its doubts err on the wide side
SENSOR_DOUBT = 0.05  # rad, of a knuckle's own sensor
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


class ContactFilter:
    """The same readings always give the same particles.

    Attributes:
        presses: Units by links by 2 by 3: the mean point of contact, and the mean normal, in the link's own frame.
        errors: What has been learnt of the model's errors.
    """

    def __init__(
        self,
        models: FingerModels,
        chains: LinkChains,
        channels: Channels,
        angles: Array,
        damping: Array,
        friction: Array,
    ) -> None:
        """The last three are units by joints: where they start, their damping, and their dry friction."""
        self._models = models
        self._chains = chains
        self._channels = Channels(*(each[..., None].astype(FLOAT) for each in channels))
        self._random = np.random.default_rng(0)
        self._motion = ParticleMotion(models, chains, self._channels.least, damping, friction)
        joints, count, _, links = models.counts
        units = len(models.units)
        levers = models.at(angles[..., None]).levers[:, :count]
        has_antagonists = (levers.min(axis=1) * levers.max(axis=1) < -0.01).any(axis=1, keepdims=True)
        is_two_way = has_antagonists | (self._channels.least < 0).any(axis=1, keepdims=True)
        self.obstacles = Obstacles(chains, is_two_way, PARTICLES, self._random)
        sizes = [joints] * 3 + [count] * 2 + [links] * 2
        self.particles = Particles(*(np.zeros((units, size, PARTICLES), FLOAT) for size in sizes))
        self.particles.angles += angles[..., None]
        self._random.standard_normal(dtype=FLOAT, out=self.particles.compliances)
        self._islands = Islands(units, PARTICLES, self._random)
        self._is_copy = np.zeros((units, PARTICLES), bool)
        self.presses = np.zeros((units, links, 2, 3))
        self.errors = LoadErrors(channels.gain_doubt, channels.friction_doubt, channels.noise, PARTICLES)
        self._last: Readings | None = None

    @property
    def weights(self) -> Array:
        """Units by particles. Each row's sum is 1."""
        return self._islands.weights

    def update(self, seconds: float, readings: Readings) -> None:
        particles, channels = self.particles, self._channels
        readings = Readings(*(each.astype(FLOAT) for each in readings))
        last, self._last = self._last or readings, readings
        felt = ~np.isnan(readings.loads)[..., None]
        parts = np.array([readings.loads - last.loads, readings.doubts, *readings[2:5]])
        change, doubts, *measured = np.where(np.isnan(parts), 0.0, parts)
        moved = np.abs(readings.travels - last.travels) * self._chains.metres[..., 0] / _WANDER_TRAVEL
        kept = np.exp(-moved - np.abs(change) / _WANDER_LOAD)
        terms = self._models.at(particles.angles)
        self.errors.move(seconds, self.mean(particles.efforts), readings.speeds, self._motion.drags(terms), kept)
        gains, offsets = self.errors.gains, self.errors.offsets
        loads, low, high = (np.array(measured)[..., None] - offsets) / gains
        allowed = clip(particles.efforts, low, high)

        surprises = felt * np.abs(particles.efforts - allowed) / np.hypot(channels.noise + 1e-9, doubts[..., None] / 2)
        surprise = np.maximum(surprises.max(axis=1), np.abs(self._misses(readings)).max(axis=1))
        placed = self._chains.at(particles.angles)
        alarm = clip((surprise[:, None] - 1) / 3, 0, 1)
        fits = self.obstacles.meet(seconds, placed, particles.steps, particles.forces, alarm)
        contacts = self.obstacles.contacts(placed, self._is_copy)

        # The cord is a soft spring about the measured load, so that travel and load each count as far as they can.
        is_held = contacts.hardness.any(axis=1, keepdims=True)
        centres = felt * np.where(is_held, loads, allowed)
        coupling = np.where(felt, channels.coupling, np.minimum(channels.stiffness, 10))
        stretch = self._stretch(gains * centres + felt * offsets)
        pulls = centres + coupling * (readings.travels[..., None] - stretch - terms.travels)
        self._motion.step(particles, self.errors.drag_ratios / seconds, terms, placed, contacts, (pulls, coupling))
        self._note_presses(placed, contacts)

        excess = felt * gains * (clip(particles.efforts, low, high) - particles.efforts)
        are_free = particles.forces.sum(axis=1, keepdims=True) < channels.noise / 2
        teaches = (self.mean(are_free) > _FREE_CHANCE) & (np.abs(measured[0]) > _LOADED * channels.noise[..., 0])
        fits -= _LOAD_WEIGHT * _surprise(self.errors.learn(excess, doubts**2 + (_LAG * change) ** 2, teaches, are_free))
        fits -= min(seconds / _SENSOR_MEMORY, 1.0) * _surprise(self._misses(readings) ** 2)
        self._copy(*self._islands.weigh(seconds, fits))

    def mean(self, values: Array) -> Array:
        """Over each unit's particles."""
        return (values @ self.weights[..., None])[..., 0]

    def _stretch(self, tensions: Array) -> Array:
        channels = self._channels
        compliances = np.maximum(_COMPLIANCE + COMPLIANCE_DOUBT * self.particles.compliances, _MIN_COMPLIANCE)
        loads = 2 * tensions - clip(tensions, -channels.both_taut, channels.both_taut)
        return np.asarray(loads * compliances / np.maximum(channels.stiffness, 1e-9))

    def _misses(self, readings: Readings) -> Array:
        """How far each particle is from the knuckles' sensors, in standard deviations."""
        is_seen = ~np.isnan(seen := readings.angles[..., None])
        if not is_seen.any():
            return np.zeros_like(seen)
        return np.where(is_seen, self.particles.angles - seen, 0.0) / SENSOR_DOUBT

    def _note_presses(self, placed: Placement, contacts: Contacts) -> None:
        shares = self.weights[:, None].astype(FLOAT) * self.particles.forces
        shares /= shares.sum(axis=2, keepdims=True) + 1e-30
        own = np.array([contacts.points - placed.near, contacts.normals]) * shares
        self.presses = np.einsum("kiulp,jiulp->ulkj", own, np.array([placed.along, placed.face, placed.side]))

    def _copy(self, units: NDArray[np.intp], copies: NDArray[np.intp], parents: NDArray[np.intp]) -> None:
        self._is_copy[:] = False
        self._is_copy[units, copies] = True
        if not units.size:
            return
        particles = self.particles
        for values in (*vars(particles).values(), *vars(self.obstacles.spheres).values(), self.errors.means):
            values[units, ..., copies] = values[units, ..., parents]
        # Exact copies of one particle would never find a better one.
        own = units, slice(None), copies
        doubts = COMPLIANCE_DOUBT * self._chains.metres / np.maximum(self._channels.stiffness, 1e-9)
        redrawn = np.minimum(_SHAKEN_STRETCH / (np.abs(doubts * particles.efforts)[own] + 1e-9), _REDRAWN)
        kept = np.sqrt(1 - redrawn**2) * particles.compliances[own]
        particles.compliances[own] = kept + redrawn * self._random.standard_normal(kept.shape)


def _surprise(squares: Array) -> Array:
    """Minus the log-likelihood of errors whose squares are given in units of their variance, summed."""
    return (_TAILS + 1) / 2 * np.log1p(squares / _TAILS).sum(axis=1)
