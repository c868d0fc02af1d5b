"""A robot hand as chains of points, like a person's landmarks, with spheres along them that keep fingers apart."""

from collections.abc import Collection
from itertools import combinations
from typing import NamedTuple

import mujoco
import numpy as np

from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.transmission import Transmission
from tendon_hand.tendons.readings import Array

_SAME_PLACE = 0.004  # m between two joints
_SLENDERNESS = 0.09  # the radius of a link that has no shape, over its finger's length
_MIN_SLENDERNESS = 0.06
_TIP_LENGTH = 2.5  # radii


class Skeleton:
    """Each finger's chain runs through its joints to its tip. It starts where the finger, or all of a thumb, bends.

    Attributes:
        chains: By finger: the rows of its points, from root to tip.
        opened: The points of the open hand, in the world frame [m].
        distances: By finger: how far along it each of its points is [m].
    """

    def __init__(self, transmission: Transmission, thumbs: Collection[str]) -> None:
        self._model = model = transmission.model
        indices = transmission.indices
        self._configuration = Configuration(model, indices, transmission.base)
        data = self._configuration.data
        bodies: list[int] = []
        points: list[Array] = []
        self._radii: dict[int, float] = {}  # by point: half the thickness of the shapes that start there
        self.chains: dict[str, list[int]] = {}
        for finger, knuckles in indices.knuckles.items():
            first = 0 if finger in thumbs else int((indices.spans[knuckles] != 0).argmax())
            start = len(points)
            for joint in model.dof_jntid[indices.dofs[knuckles[first:]]].tolist():
                if len(points) == start or np.linalg.norm(data.xanchor[joint] - points[-1]) > _SAME_PLACE:
                    bodies.append(int(model.jnt_bodyid[joint]))
                    points.append(data.xanchor[joint].copy())
                for geom in indices.shapes:
                    if model.body_weldid[model.geom_bodyid[geom]] == model.jnt_bodyid[joint]:
                        half = float(np.median(model.geom_aabb[geom, 3:]))
                        self._radii[len(points) - 1] = max(half, self._radii.get(len(points) - 1, 0.0))
            bodies.append(int(model.site_bodyid[indices.tips[finger]]))
            points.append(self._configuration.fingertip(finger))
            self.chains[finger] = list(range(start, len(points)))
        self.opened = np.array(points)
        self.distances = {
            finger: np.append(0.0, np.linalg.norm(np.diff(self.opened[rows], axis=0), axis=1).clip(1e-4).cumsum())
            for finger, rows in self.chains.items()
        }
        self._bodies = np.array(bodies)
        self._origins, self._frames = data.xpos, data.xmat.reshape(-1, 3, 3)
        self._offsets = self._frames[bodies].transpose(0, 2, 1) @ (self.opened - self._origins[bodies])[..., None]
        self._points = np.zeros_like(self.opened)
        self._jacobians = np.zeros((len(points), 3, model.nv))
        rows = zip(self._jacobians, self._points, bodies, strict=True)
        self._calls = [(model, data, jacobian, None, point, body) for jacobian, point, body in rows]
        self._dofs = np.zeros((model.nv, len(indices.dofs)))
        self._dofs[indices.dofs, np.arange(len(indices.dofs))] = indices.signs

    def points(self, angles: Array) -> Array:
        """Every chain's points in a pose of all the hand's joints, in the world frame [m]."""
        self._configuration.update(angles)
        turned = self._frames.take(self._bodies, 0) @ self._offsets
        return np.add(self._origins.take(self._bodies, 0), turned[..., 0], out=self._points).copy()

    def jacobians(self, slopes: Array) -> Array:
        """The Jacobian of each of the last `points`, flattened to a row, given the joints' own, `slopes`."""
        for call in self._calls:
            mujoco.mj_jac(*call)
        return (self._jacobians.reshape(-1, self._model.nv) @ (self._dofs @ slopes)).reshape(len(self._points), -1)

    def radius(self, finger: str, distance: float) -> float:
        """The radius of the link that is this far along a finger [m]."""
        distances = self.distances[finger]
        start = self.chains[finger][max(int(np.searchsorted(distances, distance)) - 1, 0)]
        return max(self._radii.get(start, _SLENDERNESS * distances[-1]), _MIN_SLENDERNESS * distances[-1])

    def place(self, finger: str, distance: float) -> Array:
        """The weights on all the points that give the place which is this far along a finger [m]."""
        weights = np.zeros(len(self.opened))
        weights[self.chains[finger]] = interpolation(np.array([distance]), self.distances[finger])[0]
        return weights


class _Sphere(NamedTuple):
    finger: str
    radius: float
    is_tip: bool
    weights: Array


class Clearances:
    """Spheres along the fingers, and how far apart each two of them must stay.

    Only a finger that can `dodge` is kept from the others. Two that just curl side by side must be free to close.

    Attributes:
        least: For each pair of spheres [m]. It is never more than in the open hand.
    """

    def __init__(self, skeleton: Skeleton, dodge: Collection[str]) -> None:
        spheres = []
        for finger, distances in skeleton.distances.items():
            tip = skeleton.radius(finger, distances[-1])
            place = distances[-1] - tip
            while place > 0:
                radius = skeleton.radius(finger, place)
                is_tip = place > distances[-1] - _TIP_LENGTH * tip
                spheres.append(_Sphere(finger, radius, is_tip, skeleton.place(finger, place)))
                place -= radius
        self._pairs = [
            (a, b) for a, b in combinations(spheres, 2) if a.finger != b.finger and {a.finger, b.finger} & {*dodge}
        ]
        self._differences = np.reshape([a.weights - b.weights for a, b in self._pairs], (-1, len(skeleton.opened)))
        when_open = np.linalg.norm(self._differences @ skeleton.opened, axis=1)
        self.least = np.minimum([a.radius + b.radius for a, b in self._pairs], when_open)

    def between_tips(self, one: str, other: str) -> Array:
        """A mask of the pairs that meet when these two fingers pinch."""
        return np.array([a.is_tip and b.is_tip and {a.finger, b.finger} == {one, other} for a, b in self._pairs], float)

    def constraints(self, points: Array, jacobians: Array, least: Array, margin: float) -> tuple[Array, Array]:
        """For the pairs within `margin` of `least`: the Jacobian of their distances, and how far each must part [m]."""
        vectors = self._differences @ points
        distances = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-9
        near = (distances < least + margin).nonzero()[0]
        distances = distances[near]
        motions = (self._differences.take(near, 0) @ jacobians).reshape(len(near), 3, jacobians.shape[1] // 3)
        return np.einsum("ij,ijk->ik", vectors.take(near, 0), motions) / distances[:, None], least[near] - distances


def interpolation(places: Array, knots: Array) -> Array:
    """A row for each of `places`, with the weights on `knots` that interpolate linearly there."""
    return np.transpose([np.interp(places, knots, unit) for unit in np.eye(len(knots))])
