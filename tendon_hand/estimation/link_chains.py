"""Each finger's links as capsules, placed in hundreds of poses at once by the product of exponentials.

Arrays have the poses last, as in `FingerModels`, and a vector's coordinates first. Lengths are in each unit's moment
arms, and the frame is the hand's own, with its wrist and arm at home.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import mujoco
import numpy as np

from tendon_hand.description.balance import Balance
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.transmission import Transmission
from tendon_hand.tendons.readings import Array

FLOAT: Any = np.float32  # enough for a finger, and numpy is nearly twice as fast on it


class Link(NamedTuple):
    """What one curling knuckle moves. Its far end is the next such knuckle, or else the fingertip."""

    finger: str
    joint: int
    next_joint: int | None


class Unit(NamedTuple):
    """Fingers that share a cord."""

    balance: Balance
    fingers: list[str]
    links: list[Link]


class Placement(NamedTuple):
    """Coordinates by units by links by poses.

    Attributes:
        near: The end of a link's axis that is at its knuckle.
        along: The direction of that axis.
        face: The way that the link moves as it closes.
        side: The direction across those two.
        screws: By joint. The first three coordinates are its axis, and the rest the velocity that it gives the origin.
    """

    near: Array
    along: Array
    face: Array
    side: Array
    screws: Array


class LinkChains:
    """The first four arrays are units by links by 1.

    Attributes:
        lengths: Of each capsule's axis.
        radii: Of each capsule.
        is_first: It starts at the palm.
        is_last: It ends in a fingertip.
        same_finger: Units by links by links. A link that is only padding has no finger.
        metres: Units by 1 by 1: the length that counts as 1. `newtons` is the same for a force.
        friction: The coefficient of the links' surfaces.
    """

    def __init__(self, transmission: Transmission, units: Sequence[Unit]) -> None:
        configuration, indices = transmission.configuration, transmission.indices
        configuration.update(transmission.base)
        count = len(units)
        joints, links = max(each.balance.count for each in units), max(len(each.links) for each in units)
        self._homes = np.zeros((count, joints, 1), FLOAT)
        self._is_slider = np.zeros((count, joints, 1), bool)
        # Homogeneous vectors: the columns of a joint's twist and of its square; then its axis, anchor and slide.
        self._joint_vectors = np.zeros((count, joints, 11, 4), FLOAT)
        self._link_vectors = np.zeros((count, links, 4, 4), FLOAT)
        self._order = np.tile(np.arange(joints), (count, 1))  # parents first
        self._parents = np.full((count, joints), joints)
        self._joint_of = np.zeros((count, links), int)
        self._moves = np.zeros((count, links, joints), FLOAT)
        self.lengths, self.radii = np.ones((2, count, links, 1), FLOAT)
        self.is_first, self.is_last = np.zeros((2, count, links, 1), bool)
        self.same_finger = np.zeros((count, links, links), FLOAT)
        scales = [(each.balance.torque / each.balance.force, each.balance.force) for each in units]
        self.metres, self.newtons = np.array(scales, FLOAT).T[..., None, None]
        self.friction = transmission.plan.friction
        for at, (balance, _, own) in enumerate(units):
            arm = scales[at][0]
            dofs = indices.dofs[balance.joints].tolist()
            self._order[at, : len(dofs)] = np.argsort(dofs)
            self._homes[at, : len(dofs), 0] = transmission.base[balance.joints] / balance.scales
            chains = [_chain(configuration.model, dof, dofs) for dof in dofs]
            for number, joint in enumerate(balance.joints.tolist()):
                self._parents[at, number] = [*chains[number], joints][1]
                self._add_joint((at, number), configuration, joint, arm, balance.scales[number])
            for number, link in enumerate(own):
                self._joint_of[at, number] = joint = dofs.index(indices.dofs[link.joint])
                self._moves[at, number, chains[joint]] = 1.0
                self.is_first[at, number] = all(other.next_joint != link.joint for other in own)
                self._add_link((at, number), configuration, link, arm)
            self.same_finger[at, : len(own), : len(own)] = [[a.finger == b.finger for b in own] for a in own]

    def at(self, angles: Array) -> Placement:
        """`angles` are units by joints by poses."""
        count, joints, poses = angles.shape
        turns = (angles - self._homes)[:, :, None]
        sines, versines = np.where(self._is_slider[..., None], turns, np.sin(turns)), 1 - np.cos(turns)
        transforms = np.empty((3, count, joints + 1, 4, poses), FLOAT)
        transforms[:, :, joints] = np.eye(3, 4)[:, None, :, None]
        screws = np.empty((3, count, joints, 3, poses), FLOAT)
        units = np.arange(count)
        for joint in self._order.T:
            own, parents = (units, joint), transforms[:, units, self._parents[units, joint]]
            vectors = self._joint_vectors[own] @ parents
            transforms[:, units, joint] = parents + sines[own] * vectors[:, :, :4] + versines[own] * vectors[:, :, 4:8]
            screws[:, units, joint] = vectors[:, :, 8:]
        axes, anchors, slides = screws.transpose(3, 0, 1, 2, 4)
        frames = self._link_vectors @ transforms[:, units[:, None], self._joint_of]
        near, along, face, side = np.ascontiguousarray(frames.transpose(3, 0, 1, 2, 4))
        return Placement(near, along, face, side, np.concatenate([axes, cross(anchors, axes) + slides]))

    def motions(self, placed: Placement, points: Array, directions: Array) -> Array:
        """Units by links by joints by poses: how a point of each link moves in a direction."""
        wrenches = np.concatenate([cross(points, directions), directions])
        return np.asarray(np.einsum("iulp,iujp->uljp", wrenches, placed.screws) * self._moves[..., None])

    def twists(self, placed: Placement, steps: Array) -> Array:
        """How each link moves as the joints take a step, in the coordinates of `Placement.screws`."""
        return self._moves @ (placed.screws * steps)

    def _add_joint(
        self, at: tuple[int, int], configuration: Configuration, joint: int, arm: float, scale: float
    ) -> None:
        hinge = configuration.model.dof_jntid[configuration.indices.dofs[joint]]
        axis = configuration.data.xaxis[hinge] * configuration.indices.signs[joint]
        self._is_slider[at] = is_slider = _is_slider(configuration, hinge)
        turn, slide = axis * (not is_slider), axis * is_slider * scale / arm
        anchor = configuration.data.xanchor[hinge] / arm
        twist = np.zeros((4, 4))
        twist[:3] = np.column_stack([np.cross(np.eye(3), turn), np.cross(anchor, turn) + slide])
        own = np.column_stack([[turn, anchor, slide], [0, 1, 0]])
        self._joint_vectors[at] = np.vstack([twist.T, (twist @ twist).T, own])

    def _add_link(self, at: tuple[int, int], configuration: Configuration, link: Link, arm: float) -> None:
        near, axes, length = link_frame(configuration, link)
        radius = min(_radius(configuration, link) or arm, length / 2)
        self.is_last[at] = is_last = link.next_joint is None
        self.lengths[at], self.radii[at] = (length - radius * is_last) / arm, radius / arm
        self._link_vectors[at] = np.column_stack([[near / arm, *axes], [1, 0, 0, 0]])


def link_frame(configuration: Configuration, link: Link) -> tuple[Array, Array, float]:
    """In the world frame: a link's near end, a row for each of the directions in `Placement`, and its length [m]."""
    indices, data = configuration.indices, configuration.data
    hinges = configuration.model.dof_jntid[indices.dofs]
    near = data.xanchor[hinges[link.joint]].copy()
    far = configuration.fingertip(link.finger) if link.next_joint is None else data.xanchor[hinges[link.next_joint]]
    axis = data.xaxis[hinges[link.joint]] * indices.signs[link.joint] * np.sign(indices.spans[link.joint])
    along = _unit(far - near)
    face = axis if _is_slider(configuration, hinges[link.joint]) else _unit(np.cross(axis, along))
    return near, np.array([along, face, np.cross(along, face)]), float(np.linalg.norm(far - near))


def cross(first: Array, second: Array) -> Array:
    """Of vectors whose coordinates come first. numpy's own takes several times as long."""
    (a, b, c), (x, y, z) = first, second
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def dot(first: Array, second: Array) -> Array:
    return np.asarray(np.einsum("i...,i...->...", first, second))


def _chain(model: mujoco.MjModel, dof: int, dofs: list[int]) -> list[int]:
    """The places in `dofs` of this one and of those that carry it, from the fingertip's end."""
    chain = []
    while dof >= 0:
        chain.append(dof)
        dof = int(model.dof_parentid[dof])
    return [dofs.index(each) for each in chain if each in dofs]


def _is_slider(configuration: Configuration, hinge: int) -> bool:
    return bool(configuration.model.jnt_type[hinge] == mujoco.mjtJoint.mjJNT_SLIDE.value)


def _radius(configuration: Configuration, link: Link) -> float:
    """Half the thickness of its thickest shape, or 0 if it has none [m]."""
    model, indices = configuration.model, configuration.indices
    body = model.dof_bodyid[indices.dofs[link.joint]]
    own = [geom for geom in indices.shapes if model.body_weldid[model.geom_bodyid[geom]] == body]
    return float(np.sort(model.geom_aabb[own, 3:])[:, :2].mean(axis=1).max(initial=0.0))


def _unit(vector: Array) -> Array:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
