"""What each particle of the contact filter takes to be in a finger's way: spheres that are fixed to the palm.

A small sphere stands for an edge, and a large one for a flat face. Each link can bring in one, which every link of its
finger then meets, and slides over.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.estimation.link_chains import FLOAT, LinkChains, Placement, cross, dot
from tendon_hand.tendons.elementwise import clip
from tendon_hand.tendons.readings import Array

# How often things happen, for each square metre that a link sweeps and for each second.
_MEETS = 200.0
_MEETS_MORE = 1500.0  # once the finger has met something
_PUSHES = 0.02
_LEAVES = 0.1  # a thing that is touched goes away
_FORGOTTEN = 2.0  # one that is hardly pressed. Otherwise it would explain away each small error of a finger at rest
_IDLE_FORCE = 0.03  # of the balance's unit
_FROM_BEHIND = 0.1  # of contacts, on a link that can be driven backwards

# What a thing may be like.
_RADII = (0.002, 0.01, 0.015, 0.022, 0.03, 0.04, 0.15)  # m; even quantiles
_STIFFNESS = (5e3, 1e5)  # N/m
_FRICTION = (0.6, 1.4)  # of the coefficient that the spec gives the hand
_ASKEW = 0.2  # the share that are met off the plane in which the link curls
_SKEWS = (0.3, 1.1)  # rad
_TIP_ARC = 0.03  # m of a link's side that are as likely to meet a thing as a radian of its rounded tip
_MAX_TIP_ANGLE = 1.2  # rad
_NEAREST = 0.25  # of a finger's first link: how near to the palm a thing can touch it
_LEFT_BEHIND = 0.003  # m; a finger that has backed off so far no longer knows of the thing
_OVERLAP = 0.004  # m; a new thing is no deeper in any link

_TRIED = 0.2  # the share of particles in which each link is tried against a new thing, once the load surprises
_DROPPED = 0.05  # and in which each thing is taken away
_LATE = 1.5  # steps by which a load may show a contact late
_YIELD = 0.0004  # m by which a thing may have shifted, once the load surprises
# The most by which the copies of one particle differ.
_SHAKEN_PLACE = 0.002  # m
_SHAKEN_GAP = 8e-5  # m
_SHAKEN_FRICTION = 0.1
_FAR = 1e4  # a gap that stands for no contact


@dataclass
class Spheres:
    """Units by the links that brought them in by particles. `centres` have their coordinates before the particles.

    Attributes:
        ways: 1 if the link met it as it closed, -1 if as it opened, and 0 if there is none.
    """

    centres: Array
    ways: Array
    radii: Array
    hardness: Array
    roughness: Array


class Contacts(NamedTuple):
    """Of each link, with the sphere that is nearest to it. One with no sphere has no hardness.

    Attributes:
        points: On its surface.
        normals: Out of it.
        tangents: Across those, in the plane in which it curls.
    """

    gaps: Array
    hardness: Array
    roughness: Array
    points: Array
    normals: Array
    tangents: Array


class Obstacles:
    def __init__(
        self, chains: LinkChains, is_two_way: NDArray[np.bool_], particles: int, random: np.random.Generator
    ) -> None:
        """A unit `is_two_way` if its drives can open it too."""
        self._chains = chains
        self._metres = chains.metres
        self._frictions = [share * chains.friction for share in _FRICTION]
        self._is_two_way = is_two_way
        self._random = random
        self._is_link = chains.same_finger.any(axis=2, keepdims=True)
        self._starts = _NEAREST * chains.lengths * chains.is_first
        self._outlines = chains.lengths - self._starts + _MAX_TIP_ANGLE * _TIP_ARC / self._metres * chains.is_last
        self._apart = np.where(chains.same_finger, 0, _FAR).astype(FLOAT)[..., None]
        shape = chains.lengths.shape[:2]
        self.spheres = Spheres(np.zeros((*shape, 3, particles), FLOAT), *np.zeros((4, *shape, particles), FLOAT))

    def meet(self, seconds: float, placed: Placement, steps: Array, forces: Array, alarm: Array) -> Array:
        """Bring in and take away spheres, more often than is likely. It returns the log of each particle's weight.

        `steps` are the joints' last, and `forces` the links'. `alarm` is from 0 to 1: how much the readings surprise.
        """
        spheres, chains = self.spheres, self._chains
        chance, shift = self._random.random((2, *spheres.ways.shape), FLOAT)
        yields = _YIELD / self._metres * alarm
        spheres.radii += yields * (shift - 0.5)
        twists = chains.twists(placed, steps)
        ends = _velocities(twists, placed.near + chains.lengths * placed.along)
        sides = np.sign(chains.same_finger @ spheres.ways)
        rates = (_MEETS + (_MEETS_MORE - _MEETS) * np.abs(sides)) * self._outlines * self._metres**2
        likely = np.minimum(rates * np.sqrt(dot(ends, ends)) / 2 + _PUSHES * seconds, 0.5)
        can_meet = (spheres.ways == 0) & self._is_link
        drawn = np.maximum(likely, _TRIED * alarm)
        odds = 1 + can_meet * (drawn - likely) / (1 - drawn)
        is_pressed = chains.same_finger @ forces > _IDLE_FORCE
        leaves = np.minimum(np.where(is_pressed, _LEAVES, _FORGOTTEN) * seconds, 0.5)
        dropped = np.maximum(leaves, _DROPPED * alarm)
        stays = chance > dropped
        odds = np.where(spheres.ways, np.where(stays, (1 - leaves) / (1 - dropped), leaves / dropped), odds)
        spheres.ways *= stays
        at = (can_meet & (chance < drawn)).nonzero()
        fits, advances, shares = self._bring_in(at, placed, twists, sides[at], yields[at[0], 0, at[2]])
        odds[at] = np.where(fits, shares * (rates[at] * advances + _PUSHES * seconds) / drawn[at], odds[at])
        return np.log(odds).sum(axis=1)

    def contacts(self, placed: Placement, is_copy: NDArray[np.bool_]) -> Contacts:
        """It also drops the spheres that the finger has left behind, and varies those of a particle that `is_copy`."""
        spheres, chains = self.spheres, self._chains
        centres = spheres.centres.transpose(2, 0, 1, 3)
        offsets = centres[:, :, None] - placed.near[:, :, :, None]
        distances, places = _to_axes(offsets, placed.along[:, :, :, None], chains.lengths[..., None])
        gaps = distances - spheres.radii[:, None] + (self._apart - chains.radii[..., None])
        # Behind its knuckle, a link's end is the last link's, or in the palm.
        gaps += FLOAT(_FAR) * (places <= self._starts[..., None] / 2)
        spheres.ways *= gaps.min(axis=1) < _LEFT_BEHIND / self._metres
        gaps += _FAR * (1 - np.abs(spheres.ways[:, None]))
        least = gaps.min(axis=2)
        is_met = least < _FAR / 2
        nearest = ((gaps == least[:, :, None]) & is_met[:, :, None]).astype(FLOAT)
        own = np.concatenate([centres, [spheres.hardness, spheres.roughness]])
        chosen = np.einsum("ulkp,iukp->iulp", nearest, own)
        on_axes = placed.near + (nearest * places).sum(axis=2) * placed.along
        normals = _unit(chosen[:3] - on_axes)
        tangents = _unit(cross(normals, placed.side))
        contacts = Contacts(least * is_met, chosen[3], chosen[4], on_axes + chains.radii * normals, normals, tangents)
        if is_copy.any():
            self._shake(is_copy, nearest * (gaps == gaps.min(axis=1, keepdims=True)), placed, contacts, chosen[:3])
        return contacts

    def _shake(
        self, is_copy: NDArray[np.bool_], touches: Array, placed: Placement, contacts: Contacts, centres: Array
    ) -> None:
        """Slide each sphere over the link that is nearest to it, for which `touches` is 1. `centres` are by link."""
        spheres = self.spheres
        place, gap, grain = (2 * self._random.random((3, *spheres.ways.shape), FLOAT) - 1) * is_copy[:, None]
        slides = _SHAKEN_PLACE / self._metres * place * contacts.tangents
        offsets = centres - placed.near
        before, after = (_to_axes(each, placed.along, self._chains.lengths)[0] for each in (offsets, offsets + slides))
        spheres.centres += np.einsum("ulkp,iulp->ukip", touches, slides + (before - after) * contacts.normals)
        spheres.radii += _SHAKEN_GAP / self._metres * gap
        spheres.roughness = clip(spheres.roughness + _SHAKEN_FRICTION * grain, *self._frictions)

    def _bring_in(
        self, at: tuple[NDArray[np.intp], ...], placed: Placement, twists: Array, sides: Array, yields: Array
    ) -> tuple[NDArray[np.bool_], Array, Array]:
        """Put a sphere against each of some links, unless another link of its finger is in the way.

        Returns:
            For each: whether it fits, how far the link last advanced towards it, and how likely its side is.
        """
        spheres, chains = self.spheres, self._chains
        unit, link, particle = at
        place, size, skew, firmness, grain, lateness, toss = self._random.random((7, len(unit)))
        metres, own = self._metres[unit, 0, 0], (unit, link, 0)
        # A finger is touched from one side. Opposed contacts could squeeze it with any force, which no cord would feel.
        is_either = self._is_two_way[unit, 0, 0] & (sides == 0)
        ways = np.where(sides, sides, np.where(is_either & (toss < 0.5), -1, 1))
        shares = np.where(ways > 0, 1.0, _FROM_BEHIND) * (1 + is_either)

        near, along, face, side = (each[:, unit, link, particle] for each in placed[:4])
        reached = self._starts[own] + place * self._outlines[own]
        places = np.minimum(reached, chains.lengths[own])
        tip_angles = (reached - places) * metres / _TIP_ARC
        points, normals = near + places * along, ways * np.cos(tip_angles) * face + np.sin(tip_angles) * along
        advances = np.maximum(dot(_velocities(twists[:, unit, link, particle], points), normals), 0.0)
        skews = np.interp(skew, (0, _ASKEW), _SKEWS, right=0.0) * self._random.choice((-1, 1), len(unit))
        radii = np.interp(size * (len(_RADII) - 1), range(len(_RADII)), _RADII) / metres
        gaps = (1 - (1 + _LATE) * lateness) * np.maximum(advances, yields)
        centres = points + (chains.radii[own] + radii + gaps) * (np.cos(skews) * normals + np.sin(skews) * side)

        nears, alongs = (each[:, unit, :, particle].transpose(1, 2, 0) for each in placed[:2])
        distances = _to_axes(centres[:, None] - nears, alongs, chains.lengths[unit, :, 0].T)[0]
        clearances = distances + (self._apart[unit, link] - chains.radii[unit])[..., 0].T
        fits = clearances.min(axis=0) - radii > np.minimum(gaps, 0) - _OVERLAP / metres
        spheres.ways[at], spheres.radii[at], spheres.centres[unit, link, :, particle] = ways * fits, radii, centres.T
        spheres.hardness[at] = (
            _STIFFNESS[0] * (_STIFFNESS[1] / _STIFFNESS[0]) ** firmness * metres / chains.newtons[unit, 0, 0]
        )
        spheres.roughness[at] = np.interp(grain, (0, 1), self._frictions)
        return fits, advances, shares


def _to_axes(offsets: Array, along: Array, lengths: Array) -> tuple[Array, Array]:
    """How far points are from line segments, and where along those they are nearest. `offsets` are from the starts."""
    reaches = dot(offsets, along)
    places = clip(reaches, 0.0, lengths)
    return np.sqrt(np.abs(dot(offsets, offsets) - places * (2 * reaches - places))), places


def _velocities(twists: Array, points: Array) -> Array:
    return cross(twists[:3], points) + twists[3:]


def _unit(vectors: Array) -> Array:
    return vectors / np.sqrt(dot(vectors, vectors) + 1e-12)
