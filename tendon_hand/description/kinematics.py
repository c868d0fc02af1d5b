"""A hand's kinematics in any pose: fingertips, cord lengths, moment arms and Jacobians, all in the hand's angles."""

from collections.abc import Collection

import mujoco
import numpy as np

from tendon_hand.description.indices import ModelIndices
from tendon_hand.tendons.readings import Array


class Configuration:
    """One pose of a hand, on engine data of its own. Arrays have an entry or a column for each joint.

    Attributes:
        data: The engine's, with the positions of bodies, sites and cords in that pose.
    """

    def __init__(self, model: mujoco.MjModel, indices: ModelIndices, angles: Array | None = None) -> None:
        """`angles` are by default those of the open hand."""
        self.model = model
        self.indices = indices
        self.data = data = mujoco.MjData(model)
        data.qpos[:] = indices.open_pose
        # Each look at one of the engine's arrays makes a new view, which costs as much as the arithmetic.
        self._qpos, self._lengths, self._sites, self._springs = (
            data.qpos,
            data.ten_length,
            data.site_xpos,
            data.qfrc_spring,
        )
        self._sparse = data.ten_J, model.ten_J_rownnz, model.ten_J_rowadr, model.ten_J_colind
        self._open_lengths = np.array(indices.open_lengths)
        self._slopes = np.zeros((model.ntendon, model.nv))
        self._weights = np.zeros(model.nv)
        self.update(indices.homes if angles is None else angles)

    def update(self, angles: Array) -> None:
        """Take a pose [rad, or m for a slider]. Limits and couplings are not applied."""
        indices = self.indices
        self._qpos[indices.positions] = indices.zeros + indices.signs * angles
        mujoco.mj_fwdKinematics(self.model, self.data)

    def taken_in(self) -> Array:
        """How much shorter each tendon of the model is than in the open hand [m]."""
        return self._open_lengths - self._lengths

    def slopes(self) -> Array:
        """Of each tendon's length, by the engine's degrees of freedom. The array is good until the next call."""
        if self._slopes.size:
            mujoco.mju_sparse2dense(self._slopes, *self._sparse)
        return self._slopes

    def moment_arms(self) -> Array:
        """A row for each tendon of the model [m]: the torque on each joint for one newton of tension."""
        return self.slopes().take(self.indices.dofs, 1) * -self.indices.signs

    def fingertip(self, finger: str) -> Array:
        """Its position in the world frame [m]."""
        return self._sites[self.indices.tips[finger]].copy()

    def fingertips(self, fingers: Collection[str]) -> Array:
        """A row for each fingertip's position [m]."""
        return self._sites.take([self.indices.tips[finger] for finger in fingers], 0)

    def skeleton(self, finger: str) -> Array:
        """A row for the position of each of a finger's knuckles, and then one for its tip [m]."""
        hinges = self.model.dof_jntid[self.indices.dofs[self.indices.knuckles[finger]]]
        return np.vstack([self.data.xanchor[hinges], self.fingertip(finger)])

    def jacobians(self, fingers: Collection[str]) -> Array:
        """Three rows for each fingertip: how it moves with each joint [m/rad]."""
        jacobians = np.empty((len(fingers), 3, len(self._weights)))
        for finger, jacobian in zip(fingers, jacobians, strict=True):
            mujoco.mj_jacSite(self.model, self.data, jacobian, None, self.indices.tips[finger])
        return jacobians.reshape(-1, len(self._weights)).take(self.indices.dofs, 1) * self.indices.signs

    def passive_torques(self) -> Array:
        """The torque on each joint from gravity, its own spring and the cords' passive springs [N·m]."""
        mujoco.mj_passive(self.model, self.data)
        mujoco.mj_rne(self.model, self.data, 0, self._weights)
        return (self._springs - self._weights)[self.indices.dofs] * self.indices.signs
