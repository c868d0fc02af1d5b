"""Moving the contact filter's particles: each finger's joints turn until their drag balances the other torques.

Arrays are units by joints, channels or links by particles, in the scales of `FingerModels`.
"""

from dataclasses import dataclass

import numpy as np

from tendon_hand.estimation.finger_models import FingerModels, PoseTerms
from tendon_hand.estimation.link_chains import FLOAT, LinkChains, Placement
from tendon_hand.estimation.obstacles import Contacts
from tendon_hand.tendons.elementwise import clip
from tendon_hand.tendons.readings import Array

_NEWTON_STEPS = 3
_UNBOUNDED = 1e9
_STOP = FLOAT(3e3)  # the stiffness of a stop or an equality
_PAST_STOP = 0.01  # rad
_STICTION = 0.01  # rad over which a joint's friction builds up
_SHEAR = 0.15  # a contact's stiffness along the link, as a share of that across it
_MIN_DAMPING = 0.001
_MAX_STEP = 0.5  # rad


@dataclass
class Particles:
    """The first three are by joint, the next two by channel, and the last two by link.

    Attributes:
        steps: The last change of the angles.
        compliances: By how much a cord's stretch differs from what is expected, in standard deviations.
        forces: Along each contact's normal.
        shears: Across it.
    """

    angles: Array
    steps: Array
    frictions: Array
    efforts: Array
    compliances: Array
    forces: Array
    shears: Array


class ParticleMotion:
    def __init__(self, models: FingerModels, chains: LinkChains, least: Array, damping: Array, friction: Array) -> None:
        """`least` is each channel's least effort. The last two are units by joints."""
        self._chains = chains
        self._least = least
        self._damping = np.maximum(damping, _MIN_DAMPING)[..., None].astype(FLOAT)
        self._friction = friction[..., None].astype(FLOAT)
        # Each joint has the damping of the channels that move it. One that none moves has their mean.
        shares = models.at(models.ranges.mean(axis=0)[..., None]).levers[:, : least.shape[1], :, 0] ** 2 + 1e-9
        self._channel_shares = (shares / shares.sum(axis=1, keepdims=True)).swapaxes(1, 2).astype(FLOAT)
        self._stops = np.zeros((2, *self._friction.shape), FLOAT)
        for at, (balance, _, _) in enumerate(models.units):
            self._stops[:, at, : balance.count, 0] = balance.stops / balance.scales

    def drags(self, terms: PoseTerms) -> Array:
        """Units by channels: the effort that a free finger's drag takes, for a unit of speed."""
        levers = terms.levers[:, : self._least.shape[1], :, 0]  # any particle's will do
        return np.asarray(1 / np.maximum((levers**2 / self._damping.swapaxes(1, 2)).sum(axis=2), 1e-3))

    def step(
        self,
        particles: Particles,
        rates: Array,
        terms: PoseTerms,
        placed: Placement,
        contacts: Contacts,
        cords: tuple[Array, Array],
    ) -> None:
        """Take one step.

        `rates` are by channel: the damping of its joints as a multiple of the model's, over the step's time. `cords`
        are each channel's effort if the joints were to stay still, and its stiffness.

        Channels, equalities and contacts are all springs, with a row for each. Cords and contacts do not pull both
        ways, and the shear in a contact is within its friction.
        """
        (pulls, coupling), hardness = cords, contacts.hardness
        channels, links = pulls.shape[1], hardness.shape[1]
        normal, shear, diagonal = slice(-2 * links, -links), slice(-links, None), np.arange(terms.passive.shape[1])
        pressing = [
            self._chains.motions(placed, contacts.points, way) for way in (-contacts.normals, contacts.tangents)
        ]
        rows = np.concatenate([terms.levers, *pressing], axis=1)
        idle = np.concatenate([pulls, _STOP * terms.errors, -hardness * contacts.gaps, particles.shears], axis=1)
        stiffness = np.full_like(idle, _STOP)
        stiffness[:, :channels], stiffness[:, normal], stiffness[:, shear] = coupling, hardness, _SHEAR * hardness
        least, most = np.full_like(idle, -_UNBOUNDED), np.full_like(idle, _UNBOUNDED)
        least[:, :channels], least[:, normal] = self._least, 0.0
        drag, stiction = self._damping * (self._channel_shares @ rates), self._friction / _STICTION
        pressures = particles.forces
        step = particles.steps * ~hardness.any(axis=1, keepdims=True)
        for done in range(_NEWTON_STEPS):
            trial = idle - stiffness * _along(rows, step)
            if done:
                pressures = (pressures + np.maximum(trial[:, normal], 0)) / 2
            most[:, shear] = limit = contacts.roughness * pressures
            least[:, shear] = -limit
            forces = clip(trial, least, most)
            frictions = particles.frictions - stiction * step
            angles = particles.angles + step
            beyond = angles - clip(angles, *self._stops)
            left = terms.passive + np.einsum("urjp,urp->ujp", rows, forces) - drag * step - _STOP * beyond
            left += clip(frictions, -self._friction, self._friction)
            slopes = stiffness * (forces == trial)
            # A sliding contact has its secant, with which Newton's method does not leap from one limit to the other.
            slopes[:, shear] = stiffness[:, shear] * limit / np.maximum(np.abs(trial[:, shear]), limit + 1e-9)
            matrix = np.einsum("urip,urjp->uijp", rows * slopes[:, :, None], rows)
            is_stuck = np.abs(frictions) < self._friction
            matrix[:, diagonal, diagonal] += drag + stiction * is_stuck + _STOP * (beyond != 0)
            step = step + _solve(matrix, left)
        low, high = self._stops
        angles = clip(particles.angles + clip(step, -_MAX_STEP, _MAX_STEP), low - _PAST_STOP, high + _PAST_STOP)
        particles.steps, particles.angles = angles - particles.angles, angles
        particles.frictions = clip(particles.frictions - stiction * particles.steps, -self._friction, self._friction)
        forces = clip(idle - stiffness * _along(rows, particles.steps), least, most)
        particles.efforts = forces[:, :channels]
        particles.forces, particles.shears = forces[:, normal], forces[:, shear]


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
