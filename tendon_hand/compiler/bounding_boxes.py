"""Boxes round a link's CAD geometry, in the link's frame."""

from dataclasses import dataclass
from itertools import product

import mujoco
import numpy as np

from tendon_hand.tendons.readings import Array

COLLISION_GROUP = 3  # where the exporter, like most models, puts collision geometry
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True)
class BoundingBox:
    centre: Array
    axes: Array
    """Columns, from the shortest side to the longest."""
    half_sizes: Array


def parts(model: mujoco.MjModel, body: int) -> list[int]:
    """The geoms that stand for a body's parts: its collision geometry, or failing that all that it has."""
    geoms = np.flatnonzero(model.geom_bodyid == body)
    collision = geoms[model.geom_group[geoms] == COLLISION_GROUP]
    return (collision if collision.size else geoms).tolist()


def bounding_box(model: mujoco.MjModel, geoms: list[int]) -> BoundingBox:
    """The smallest box that lies along the link's axes, or along the principal axes of a part."""
    points = np.vstack([_points(model, geom) for geom in geoms])
    boxes = [_box_along(axes, points) for axes in [np.eye(3), *(rotation(model.geom_quat[geom]) for geom in geoms)]]
    # The link's own axes win a near tie, so that a grooved or tapered part does not get a tilted box.
    return min(boxes, key=lambda box: box.half_sizes.prod() * (1.0 if box is boxes[0] else 1.1))


def rotation(quaternion: Array) -> Array:
    matrix = np.empty(9)
    mujoco.mju_quat2Mat(matrix, quaternion)
    return matrix.reshape(3, 3)


def _points(model: mujoco.MjModel, geom: int) -> Array:
    if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_MESH.value:
        mesh = model.geom_dataid[geom]
        local = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    else:
        local = model.geom_aabb[geom, :3] + _CORNERS * model.geom_aabb[geom, 3:]
    return local @ rotation(model.geom_quat[geom]).T + model.geom_pos[geom]


def _box_along(axes: Array, points: Array) -> BoundingBox:
    low = (points @ axes).min(axis=0)
    high = (points @ axes).max(axis=0)
    order = np.argsort((high - low).round(6), kind="stable")
    ordered = axes[:, order]
    ordered[:, 0] = np.cross(ordered[:, 1], ordered[:, 2])
    return BoundingBox(axes @ (low + high) / 2, ordered, (high - low)[order] / 2)
