"""The equalities that tie a finger's joints together: gears, coupling cords and linkages."""

import mujoco
import numpy as np
from numpy.typing import NDArray

from tendon_hand.description.kinematics import Configuration
from tendon_hand.tendons.readings import Array

_MIN_SLOPE = 1e-6  # m or rad, per radian; below it an equality says nothing about a joint


class EqualityConstraints:
    """The equalities that involve `knuckles`, as independent equations. Joints are given as degrees of freedom."""

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, knuckles: NDArray[np.int_], joints: NDArray[np.int_]
    ) -> None:
        self._model = model
        self._data = data
        mujoco.mj_fwdKinematics(model, data)
        jacobian = _equalities(model, data)[1]
        involves = (np.abs(jacobian) > _MIN_SLOPE) & np.isin(np.arange(model.nv), joints)
        moving = np.isin(np.arange(model.nv), knuckles)
        for _ in involves:  # a follower can have followers
            moving |= involves[involves[:, moving].any(axis=1)].any(axis=0)
        self.followers = np.setdiff1d(np.flatnonzero(moving), knuckles)
        # A flat linkage is closed by three equations, of which one is idle.
        mixes, sizes, _ = np.linalg.svd(jacobian[:, moving], full_matrices=False)
        self._mix = (mixes[:, sizes > _MIN_SLOPE] / sizes[sizes > _MIN_SLOPE]).T
        self.count = len(self._mix)

    def errors(self) -> tuple[Array, Array]:
        """How far the present pose is from each equation, in about radians, and the Jacobian of that."""
        errors, jacobian = _equalities(self._model, self._data)
        return self._mix @ errors, self._mix @ jacobian


def equality_ties(configuration: Configuration) -> list[list[int]]:
    """The degrees of freedom that each of the model's equations involves."""
    jacobian = _equalities(configuration.model, configuration.data)[1]
    return [np.flatnonzero(np.abs(row) > _MIN_SLOPE).tolist() for row in jacobian]


def _equalities(model: mujoco.MjModel, data: mujoco.MjData) -> tuple[Array, Array]:
    mujoco.mj_makeConstraint(model, data)
    jacobian = np.zeros((data.ne, model.nv))
    for row, unit in zip(jacobian, np.eye(data.ne, data.nefc), strict=True):
        mujoco.mj_mulJacTVec(model, data, row, unit)
    return data.efc_pos[: data.ne].copy(), jacobian
