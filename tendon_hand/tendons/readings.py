"""The one place where tendons are read back from the engine."""

import math
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class TendonReadings(NamedTuple):
    """Every tendon of a model at one instant, indexed by the engine's tendon id."""

    lengths: list[float]
    speeds: list[float]
    tensions: list[float]
    slack: list[float]
    """Metres of loose cord; 0 when taut."""
    joint_torques: list[float]
    """What all tendons together exert on each degree of freedom."""


class TendonReader:
    """Sums the terms of each tension, since no sensor gives the total.

    It works on plain lists. A node reads once a tick, on cold caches, where each distinct numpy
    operation costs as much as an engine step.
    """

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        motors = np.flatnonzero(model.actuator_trntype == mujoco.mjtTrn.mjTRN_TENDON.value)
        addresses = (
            motors,
            model.actuator_trnid[motors, 0],
            model.actuator_outadr[motors],
            model.actuator_ctrladr[motors],
        )
        self._motors = list(zip(*(each.tolist() for each in addresses), strict=True))
        rows = np.repeat(np.arange(model.ntendon), model.ten_J_rownnz)
        self._jacobian_entries = list(zip(rows.tolist(), model.ten_J_colind.tolist(), strict=True))
        self._dofs = model.nv
        self._views = (
            data.ten_length, data.ten_velocity, data.ten_J, data.actuator_force, data.ctrl,
            model.tendon_stiffness, model.tendon_damping, model.tendon_lengthspring[:, 1], model.actuator_biasprm[:, 1],
        )  # fmt: skip

    def read(self) -> TendonReadings:
        """Read the data after a forward pass."""
        lengths, speeds, slopes, forces, controls, stiffness, damping, paid_out, bias = (
            view.tolist() for view in self._views
        )
        tensions = list(map(_passive_tension, lengths, speeds, paid_out, stiffness, damping))
        for motor, tendon, output, control in self._motors:
            tensions[tendon] -= forces[output]
            # A winch that holds a length has the cord's stiffness as its bias, and that length as its control.
            if bias[motor] < 0:
                paid_out[tendon] = min(paid_out[tendon], controls[control])
        slack = [
            0.0 if tension > 0 else max(out - length, 0.0)
            for tension, out, length in zip(tensions, paid_out, lengths, strict=True)
        ]
        torques = [0.0] * self._dofs
        for (tendon, dof), slope in zip(self._jacobian_entries, slopes, strict=True):
            torques[dof] -= slope * tensions[tendon]
        return TendonReadings(lengths, speeds, tensions, slack, torques)


def moment_arms(model: mujoco.MjModel, data: mujoco.MjData) -> Array:
    """Torque on each degree of freedom for one newton in each tendon: minus the slope of its length."""
    slopes = np.zeros((model.ntendon, model.nv))
    if slopes.size:
        mujoco.mju_sparse2dense(slopes, data.ten_J, model.ten_J_rownnz, model.ten_J_rowadr, model.ten_J_colind)
    return -slopes


def _passive_tension(length: float, speed: float, rest: float, stiffness: float, damping: float) -> float:
    """Spring and damper, by the law under "Cables" in the engine's manual: the damper fades so as not to push."""
    spring, damper = stiffness * (length - rest), damping * speed
    if spring <= 0:
        return 0.0
    reach = 2 * spring if damper > 0 else spring
    return spring + reach * damper / math.hypot(reach, damper)
