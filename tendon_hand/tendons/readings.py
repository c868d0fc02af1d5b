"""The one place where tendons are read back from the engine."""

from dataclasses import dataclass

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class TendonReadings:
    """Every tendon of a model at one instant, indexed by the engine's tendon id."""

    lengths: Array
    speeds: Array
    tensions: Array
    slack: Array
    """Metres of loose cord; 0 when taut."""
    joint_torques: Array
    """What all tendons together exert on each degree of freedom."""


def read_tendons(model: mujoco.MjModel, data: mujoco.MjData) -> TendonReadings:
    """Read `data` after a forward pass. No sensor gives a total tension, so its terms are summed here."""
    lengths, speeds = data.ten_length.copy(), data.ten_velocity.copy()
    tensions = _passive_tensions(model, lengths, speeds)
    paid_out = model.tendon_lengthspring[:, 1].copy()

    motors = np.flatnonzero(model.actuator_trntype == mujoco.mjtTrn.mjTRN_TENDON.value)
    driven = model.actuator_trnid[motors, 0]
    np.subtract.at(tensions, driven, data.actuator_force[model.actuator_outadr[motors]])
    # A winch that holds a length has the cord's stiffness as its bias, and that length as its control.
    held = np.where(model.actuator_biasprm[motors, 1] < 0, data.ctrl[model.actuator_ctrladr[motors]], np.inf)
    np.minimum.at(paid_out, driven, held)

    slack = np.where(tensions > 0, 0.0, np.maximum(paid_out - lengths, 0.0))
    return TendonReadings(lengths, speeds, tensions, slack, tensions @ moment_arms(model, data))


def moment_arms(model: mujoco.MjModel, data: mujoco.MjData) -> Array:
    """Torque on each degree of freedom for one newton in each tendon: minus the slope of its length."""
    slopes = np.zeros((model.ntendon, model.nv))
    if slopes.size:
        mujoco.mju_sparse2dense(slopes, data.ten_J, model.ten_J_rownnz, model.ten_J_rowadr, model.ten_J_colind)
    return -slopes


def _passive_tensions(model: mujoco.MjModel, lengths: Array, speeds: Array) -> Array:
    """Spring and damper, by the law under "Cables" in the engine's manual: the damper fades so as not to push."""
    spring = model.tendon_stiffness * np.maximum(lengths - model.tendon_lengthspring[:, 1], 0.0)
    damper = model.tendon_damping * speeds
    reach = np.where(damper > 0, 2.0, 1.0) * spring
    return spring + reach * damper / np.maximum(np.hypot(reach, damper), mujoco.mjMINVAL)
