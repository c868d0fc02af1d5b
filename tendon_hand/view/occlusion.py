"""Whether a model's bodies hide its cords, so that they should be drawn see-through."""

import mujoco
import numpy as np

from tendon_hand.tendons.readings import Array
from tendon_hand.view.camera import view_axes
from tendon_hand.view.geoms import visible_geoms

_MAX_BEHIND = 0.9  # of the cords' length
_MAX_INSIDE = 0.4
_SIGHT_LINES = 200
_PRIMITIVES = range(mujoco.mjtGeom.mjGEOM_SPHERE.value, mujoco.mjtGeom.mjGEOM_BOX.value + 1)
_PULLEY = -2  # in `wrap_obj`
_SITE = -1


def cords_are_hidden(model: mujoco.MjModel, azimuth: float, elevation: float) -> bool:
    """Whether much of the cords' length runs inside bodies, or nearly all of it behind them.

    It is judged in the model's reference pose, so that the answer does not change as a hand closes.
    """
    data = mujoco.MjData(model)
    for stage in (mujoco.mj_kinematics, mujoco.mj_comPos, mujoco.mj_flex, mujoco.mj_tendon):
        stage(model, data)
    ahead = view_axes(azimuth, elevation)[2]
    shown = visible_geoms(model).tolist()

    def hits(geom: int, point: Array, direction: Array) -> bool:
        kind = model.geom_type[geom]
        if kind == mujoco.mjtGeom.mjGEOM_MESH.value:
            return mujoco.mj_rayMesh(model, data, geom, point, direction) >= 0
        shape = data.geom_xpos[geom], data.geom_xmat[geom], model.geom_size[geom]
        return kind in _PRIMITIVES and mujoco.mju_rayGeom(*shape, point, direction, kind) >= 0

    bodies = model.geom_bodyid
    behind = 0
    inside = 0
    for point in _points_along(_segments(model, data)):
        in_front = {bodies[geom] for geom in shown if hits(geom, point, -ahead)}
        behind += bool(in_front)
        inside += any(hits(geom, point, ahead) for geom in shown if bodies[geom] in in_front)
    return behind > _MAX_BEHIND * _SIGHT_LINES or inside > _MAX_INSIDE * _SIGHT_LINES


def _segments(model: mujoco.MjModel, data: mujoco.MjData) -> Array:
    """The ends of each straight stretch of a spatial tendon or a rod."""
    points = data.wrap_xpos.reshape(-1, 3)
    objects = data.wrap_obj.ravel()
    segments = []
    for start, count in zip(data.ten_wrapadr, data.ten_wrapnum, strict=True):
        for at in range(start, start + count - 1):
            first, second = objects[at : at + 2]
            is_arc = first == second != _SITE
            if not is_arc and _PULLEY not in (first, second):
                segments.append(points[at : at + 2])
    for flex in np.flatnonzero(model.flex_dim == 1):
        edges = model.flex_edge[model.flex_edgeadr[flex] :][: model.flex_edgenum[flex]]
        segments.extend(data.flexvert_xpos[model.flex_vertadr[flex] + edges])
    return np.array(segments).reshape(-1, 2, 3)


def _points_along(segments: Array) -> Array:
    """Evenly spaced over the segments' whole length."""
    if not len(segments):
        return np.empty((0, 3))
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    ends = lengths.cumsum()
    along = np.linspace(0, ends[-1], _SIGHT_LINES, endpoint=False)
    at = np.searchsorted(ends, along)
    shares = (ends[at] - along) / np.maximum(lengths[at], 1e-12)
    return segments[at, 1] + shares[:, None] * (segments[at, 0] - segments[at, 1])
