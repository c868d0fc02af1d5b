"""Placing a camera so that a model fills the picture."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import mujoco
import numpy as np
from numpy.typing import NDArray

from tendon_hand.description.indices import ModelIndices
from tendon_hand.description.palm import palm_axes
from tendon_hand.tendons.readings import Array
from tendon_hand.view.frame import Frame
from tendon_hand.view.geoms import visible_geoms
from tendon_hand.world.world import World

Viewpoint = tuple[float, float]
"""Azimuth and elevation [°]."""

FIELD_OF_VIEW = math.radians(30)  # from bottom to top
ALONG_Y: Viewpoint = (100.0, -12.0)
_SCENE_VIEWPOINTS = {"grasp": (225.0, -12.0), "fidelities": (65.0, -35.0)}
_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_MARGIN = 1.1
# How far from the moving links a shape may reach, and still be framed, as a multiple of their extent.
_OWN_REACH = 2.0
_SCENE_REACH = 1.0


@dataclass(frozen=True)
class Camera:
    """A free camera, as MuJoCo has it.

    Attributes:
        target: The point that it looks at [m].
        azimuth: The way that it looks [°].
        elevation: Negative looks down [°].
        distance: From the target [m].
        size: The diagonal of what it frames [m].
    """

    target: Array
    azimuth: float
    elevation: float
    distance: float
    size: float

    @property
    def position(self) -> Array:
        return self.target - self.distance * view_axes(self.azimuth, self.elevation)[2]


def world_viewpoint(world: World) -> Viewpoint:
    """Along the y axis, unless it is a ready-made scene that has a better one."""
    return _SCENE_VIEWPOINTS.get(world.name.rpartition(" scene ")[2], ALONG_Y)


def hand_viewpoint(model: mujoco.MjModel, indices: ModelIndices) -> Viewpoint:
    """Facing the palm, from the thumb's side."""
    along, outward, thumbward = palm_axes(model, indices)
    if abs(outward[2]) > 0.7:  # the palm is level, so its fingers curl in an upright plane
        x, y, _ = -thumbward - 0.4 * along
        elevation = -35.0 if outward[2] > 0 else -10.0
    else:
        x, y, _ = -outward - 0.55 * (thumbward if abs(along[2]) > 0.7 else along)
        elevation = -15.0
    return math.degrees(math.atan2(y, x)), elevation


def framing(frames: Iterable[Frame], azimuth: float, elevation: float, aspect: float) -> Camera:
    """The nearest camera that has all of every frame in sight. `aspect` is width over height."""
    axes = view_axes(azimuth, elevation)
    points = np.vstack([_outline(frame) for frame in frames]) @ axes.T
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    right, up, ahead = (points - middle).T
    distance = np.max(_MARGIN * np.maximum(abs(right) / aspect, abs(up)) / math.tan(FIELD_OF_VIEW / 2) - ahead)
    size = float(np.linalg.norm(np.ptp(points, axis=0)))
    return Camera(middle @ axes, azimuth, elevation, max(float(distance), 0.6 * size), size)


def half_extents(frame: Frame, camera: Camera, *, free_bodies: bool = True) -> Array:
    """Tangents of half the horizontal and vertical fields of view that have a frame in sight, with a margin.

    Without `free_bodies`, a loose object may leave the picture.
    """
    points = (_outline(frame, free_bodies) - camera.position) @ view_axes(camera.azimuth, camera.elevation).T
    depths = np.maximum(points[:, 2:], 1e-3 * camera.distance)
    return _MARGIN * np.abs(points[:, :2] / depths).max(axis=0, initial=1e-3)


def fixed_geometry(model: mujoco.MjModel) -> int:
    """A hash of where the links and shapes are, and of their sizes. Loose objects do not count."""
    free = model.jnt_bodyid[model.jnt_type == mujoco.mjtJoint.mjJNT_FREE.value]
    bodies = ~np.isin(model.body_rootid, free) & (model.body_mocapid[model.body_rootid] < 0)
    geoms = bodies[model.geom_bodyid]
    arrays = (model.body_pos[bodies], model.body_quat[bodies], model.geom_pos[geoms], model.geom_size[geoms])
    return hash(tuple(each.tobytes() for each in arrays))


def view_axes(azimuth: float, elevation: float) -> Array:
    """Unit vectors in the world frame, as rows: to the camera's right, up, and ahead."""
    turn = math.radians(azimuth)
    tilt = math.radians(elevation)
    ahead = np.array([math.cos(tilt) * math.cos(turn), math.cos(tilt) * math.sin(turn), math.sin(tilt)])
    right = np.array([math.sin(turn), -math.cos(turn), 0.0])
    return np.array([right, np.cross(right, ahead), ahead])


def _outline(frame: Frame, free_bodies: bool = True) -> Array:
    """The corners of each shape's bounding box, and the ends of each cord's segments."""
    model = frame.model
    shown = visible_geoms(model)
    if not free_bodies:
        free = model.jnt_bodyid[model.jnt_type == mujoco.mjtJoint.mjJNT_FREE.value]
        shown = shown[~np.isin(model.geom_bodyid[shown], free)]
    positions, axes = frame.geom_poses()
    boxes = frame.model.geom_aabb[shown, None]
    corners = positions[shown, None] + np.einsum(
        "nij,nkj->nki", axes[shown], boxes[..., :3] + _CORNERS * boxes[..., 3:]
    )
    if frame.closures:
        corners = corners[_is_at_hand(model, shown, corners)]
    points = np.vstack([each.reshape(-1, 3) for each in (corners, *(s.segments for s in frame.cords.values()))])
    if len(points):
        return points
    return 0.5 * _CORNERS if free_bodies else np.empty((0, 3))


def _is_at_hand(model: mujoco.MjModel, geoms: NDArray[np.intp], corners: Array) -> NDArray[np.bool_]:
    """Which shapes the cords move, or lie wholly near those. A room, or a body that the hand is on, is not framed."""
    moves = np.isin(np.arange(model.nbody), model.dof_bodyid[model.ten_J_colind])
    for body, parent in enumerate(model.body_parentid):
        moves[body] |= moves[parent]
    bodies = model.geom_bodyid[geoms]
    if not moves[bodies].any():
        return np.ones(len(geoms), bool)
    low = corners[moves[bodies]].min(axis=(0, 1))
    high = corners[moves[bodies]].max(axis=(0, 1))
    is_own = np.isin(model.body_rootid[bodies], model.body_rootid[moves])
    reach = np.where(is_own, _OWN_REACH, _SCENE_REACH)[:, None, None] * np.linalg.norm(high - low)
    return ((corners > low - reach) & (corners < high + reach)).all(axis=(1, 2))
