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
        return _equalities(self._model, self._data, self._mix)


def equality_ties(configuration: Configuration) -> list[list[int]]:
    """The degrees of freedom that each of the model's equations involves."""
    jacobian = _equalities(configuration.model, configuration.data)[1]
    return [np.flatnonzero(np.abs(row) > _MIN_SLOPE).tolist() for row in jacobian]


def _equalities(model: mujoco.MjModel, data: mujoco.MjData, mix: Array | None = None) -> tuple[Array, Array]:
    """The errors and the Jacobian of the model's equations; or of the sums of them that the rows of `mix` weigh."""
    mujoco.mj_makeConstraint(model, data)
    mix = np.eye(data.ne) if mix is None else mix
    weights, jacobian = np.zeros(data.nefc), np.zeros((len(mix), model.nv))
    for at in range(len(mix)):
        weights[: mix.shape[1]] = mix[at]
        mujoco.mj_mulJacTVec(model, data, jacobian[at], weights)
    return mix @ data.efc_pos[: mix.shape[1]], jacobian
