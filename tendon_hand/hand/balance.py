"""Where one free finger comes to rest under a steady pull."""

from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.hand.layout import Layout
from tendon_hand.hand.plan import Finger
from tendon_hand.tendons.readings import Array, moment_arms


@dataclass(frozen=True)
class Rest:
    tension: float
    angles: Array
    closure: float
    lengths: Array
    """Of every tendon in the model."""


class Balance:
    """Minimises the potential energy of springs, gravity and the pull, between the knuckles' stops.

    The engine supplies energy and forces. Dry friction and contacts are left out, and the other
    fingers stay open.
    """

    def __init__(self, model: mujoco.MjModel, layout: Layout, finger: Finger) -> None:
        self._model, self._data = model, mujoco.MjData(model)
        self._data.qpos[:] = layout.open_pose
        knuckles = layout.knuckles[finger.name]
        self._positions, self._dofs = layout.positions[knuckles], layout.dofs[knuckles]
        self._signs, self._zeros = layout.signs[knuckles], layout.zeros[knuckles]
        self._travels = layout.travels[knuckles]
        self._cords = [layout.driven_cords[drive] for drive in finger.flex_tensions]
        self._weight = np.empty(model.nv)

    def rest(self, tension: float, start: Rest | None = None) -> Rest:
        """The resting pose nearest to `start`, or to open, with `tension` in each closing cord."""
        from scipy.optimize import minimize  # half a second, which only statics need

        # In units of the springs' stiffness, the solver's first guess at the curvature is about right.
        scale = max(float(self._model.jnt_stiffness[self._model.dof_jntid[self._dofs]].mean()), 1e-3)
        angles = minimize(
            self._energy,
            start.angles if start else np.zeros(len(self._dofs)),
            args=(tension, scale),
            jac=True,
            method="SLSQP",
            bounds=[(0.0, travel) for travel in self._travels],
            options={"ftol": 1e-12, "maxiter": 200},
        ).x.clip(0, self._travels)
        self._pose(angles)
        return Rest(tension, angles, float(np.mean(angles / self._travels)), self._data.ten_length.copy())

    def _pose(self, angles: Array) -> None:
        self._data.qpos[self._positions] = self._zeros + self._signs * angles
        mujoco.mj_fwdKinematics(self._model, self._data)

    def _energy(self, angles: Array, tension: float, scale: float) -> tuple[float, Array]:
        model, data = self._model, self._data
        self._pose(angles)
        mujoco.mj_energyPos(model, data)
        mujoco.mj_passive(model, data)
        mujoco.mj_rne(model, data, 0, self._weight)
        energy = data.energy[0] + tension * data.ten_length[self._cords].sum()
        torques = data.qfrc_spring - self._weight + tension * moment_arms(model, data)[self._cords].sum(axis=0)
        return energy / scale, -torques[self._dofs] * self._signs / scale
