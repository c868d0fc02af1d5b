"""Cords that cut through their pulleys. The engine wraps a cord only between the two guides next to the pulley."""

from collections.abc import Iterator

import mujoco
import numpy as np

from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.range_of_motion import closing_cords, poses, where
from tendon_hand.compiler.cad_export import OUR_PULLEY
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array

_GRAZE = 0.02  # of the radius
_BRANCH_MARK = -2  # in the engine's list of path points
_WRAPS = (mujoco.mjtWrap.mjWRAP_SPHERE.value, mujoco.mjtWrap.mjWRAP_CYLINDER.value)


def check_pulleys(hand: Hand, finger: str, joint: str) -> Iterator[Finding]:
    model = hand.model
    cords = hand.indices.cords
    dof = model.joint(joint).dofadr[0]
    unseen = [
        (cord, wrap)
        for cord, tendon in cords.items()
        if dof in model.ten_J_colind[model.ten_J_rowadr[tendon] :][: model.ten_J_rownnz[tendon]]
        for wrap in range(model.tendon_adr[tendon], model.tendon_adr[tendon] + model.tendon_num[tendon])
        if model.wrap_type[wrap] in _WRAPS
    ]
    for angle, pose in poses(hand, joint) if unseen else ():
        for cord, wrap in list(unseen):
            if _cuts(model, pose.data, cords[cord], wrap):
                unseen.remove((cord, wrap))
                pulley = model.geom(model.wrap_objid[wrap]).name.removeprefix(OUR_PULLEY)
                yield Finding(
                    "failure" if cord in closing_cords(hand, finger) else "warning",
                    "pulley",
                    f"{cord} cuts through its pulley {pulley} with {where(hand, joint, angle)}. "
                    "Move its guides clear of the pulley, or make the pulley smaller.",
                    f"{cord} {pulley}",
                )


def _cuts(model: mujoco.MjModel, data: mujoco.MjData, tendon: int, wrap: int) -> bool:
    geom = model.wrap_objid[wrap]
    side = round(model.wrap_prm[wrap])
    is_cylinder = model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_CYLINDER.value
    radial = np.array([1.0, 1.0, 0.0 if is_cylinder else 1.0])
    radius = (1 - _GRAZE) * model.geom_size[geom, 0]

    def local(points: Array) -> Array:
        return (points - data.geom_xpos[geom]) @ data.geom_xmat[geom].reshape(3, 3)

    def inside(points: Array) -> Array:
        return np.linalg.norm(points * radial, axis=-1) < radius

    if side >= 0 and inside(local(data.site_xpos[side])):
        return False  # a ring, which the cord is meant to pass through
    if inside(local(data.site_xpos[model.wrap_objid[[wrap - 1, wrap + 1]]])).any():
        return True
    path = slice(data.ten_wrapadr[tendon], data.ten_wrapadr[tendon] + data.ten_wrapnum[tendon])
    points = local(data.wrap_xpos.reshape(-1, 3)[path])
    owners = data.wrap_obj.ravel()[path]
    is_arc = (owners[:-1] == owners[1:]) & (owners[1:] >= 0)
    straight = ~is_arc & (owners[:-1] != _BRANCH_MARK) & (owners[1:] != _BRANCH_MARK)
    starts = points[:-1][straight]
    spans = np.diff(points, axis=0)[straight]
    along = -(starts * spans) @ radial / np.maximum(spans**2 @ radial, mujoco.mjMINVAL)
    nearest = starts + along.clip(0, 1)[:, None] * spans
    beside = np.abs(nearest[:, 2]) > model.geom_size[geom, 1] if is_cylinder else False
    return bool(np.any(inside(nearest) & ~np.asarray(beside)))
