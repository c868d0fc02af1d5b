"""Pulling each cord in the source and in the adopted hand, to see where they move differently."""

import copy
import math
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.cad.adopt.anatomy import Anatomy
from tendon_hand.cad.adopt.cords import Cords
from tendon_hand.cad.adopt.tree import Tree
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array

_SECONDS = 0.4
_TENSION_SHARE = 0.1  # of a drive's max_tension
_LOCKING_ARMATURE = 1e9
_SAME_ANGLE = math.radians(2)
_SAME_SLIDE = 0.0005  # m


@dataclass(frozen=True)
class CordComparison:
    """One cord, pulled alone for 0.4 s from the pose in which the source is drawn, with no contacts.

    Attributes:
        cord: Its name.
        tension: Of the pull: a tenth of its drive's `max_tension` [N].
        joint: The one at which the two hands end furthest apart.
        source: Its position in the source [rad, or m for a slider].
        adopted: Its position in the adopted hand, counted as in the source.
        agrees: Whether those are within 2°, or 0.5 mm.
    """

    cord: str
    tension: float
    joint: str
    source: float
    adopted: float
    agrees: bool


def compare(original: mujoco.MjModel, tree: Tree, anatomy: Anatomy, cords: Cords, hand: Hand) -> list[CordComparison]:
    """`original` is the source as it came, whose joints and tendons have the ids of `tree`."""
    joints = [joint for joint in tree.joints if tree.names[joint] in hand.description.joints]
    joints = [joint for joint in joints if joint not in anatomy.spools.values()]
    ours = [hand.model.joint(tree.names[joint]) for joint in joints]
    dofs = [joint.dofadr[0] for joint in ours]
    source, controls = _passive(original, tree, anatomy, hand)
    # Any adopted hand has stiff stops and friction that does not creep, and a guessed armature is listed.
    for field in ("dof_armature", "dof_solref", "dof_solimp"):
        getattr(source, field)[source.jnt_dofadr[joints]] = getattr(hand.model, field)[dofs]
    for field in ("jnt_solref", "jnt_solimp"):
        getattr(source, field)[joints] = getattr(hand.model, field)[[each.id for each in ours]]
    kept = [cord for cord, name in enumerate(tree.cords) if name in hand.description.cords]
    for field in ("tendon_solref_lim", "tendon_solimp_lim", "tendon_solref_fri", "tendon_solimp_fri"):
        getattr(source, field)[kept] = getattr(hand.model, field)[[hand.model.tendon(tree.cords[c]).id for c in kept]]
    data = mujoco.MjData(source)
    mujoco.mj_setConst(source, data)
    source.actuator_acc0[:] = original.actuator_acc0  # from which a muscle takes its strength
    hand.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value
    positions = [joint.qposadr[0] for joint in ours]
    steps = round(_SECONDS / source.opt.timestep)
    comparisons = []
    for cord, drive in zip(cords.driven, cords.drives, strict=False):
        tension = _TENSION_SHARE * hand.description.drive_params[drive].max_tension
        mujoco.mj_resetData(source, data)
        data.qpos[source.jnt_qposadr[tree.joints]] = tree.rest[tree.joints]
        data.ctrl[:] = controls
        _pull(source, data, cord, tension * cords.scales[cord], steps)
        hand.reset()
        hand.data.qpos[positions] = tree.rest[joints]
        hand.pull({drive: tension})
        mujoco.mj_step(hand.model, hand.data, steps)
        theirs, adopted = data.qpos[source.jnt_qposadr[joints]], hand.data.qpos[positions]
        gaps = np.abs(adopted - theirs) / np.where(tree.slides[joints], _SAME_SLIDE, _SAME_ANGLE)
        at = int(gaps.argmax())
        agrees = bool(gaps[at] < 1 and not data.warning.number.any() and not hand.data.warning.number.any())
        comparisons.append(
            CordComparison(
                tree.cords[cord], tension, tree.names[joints[at]], float(theirs[at]), float(adopted[at]), agrees
            )
        )
    return comparisons


def _passive(original: mujoco.MjModel, tree: Tree, anatomy: Anatomy, hand: Hand) -> tuple[mujoco.MjModel, Array]:
    """The source with its base and horns locked and its cords' servos off; and controls that hold its other joints."""
    model = copy.copy(original)
    model.opt.timestep, model.opt.integrator = hand.model.opt.timestep, hand.model.opt.integrator
    model.opt.iterations, model.opt.ls_iterations = hand.model.opt.iterations, hand.model.opt.ls_iterations
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value | mujoco.mjtDisableBit.mjDSBL_SENSOR.value
    is_free = model.jnt_type[model.dof_jntid] == mujoco.mjtJoint.mjJNT_FREE.value
    model.dof_armature[is_free | np.isin(model.dof_jntid, list(anatomy.spools.values()))] = _LOCKING_ARMATURE
    controls = np.zeros(len(model.actuator_ctrlrange))
    for at in np.flatnonzero(model.actuator_biastype == mujoco.mjtBias.mjBIAS_AFFINE.value).tolist():
        joint = model.actuator_trnid[at, 0]
        if model.actuator_trntype[at] == mujoco.mjtTrn.mjTRN_JOINT.value and anatomy.servos_hold:
            controls[model.actuator_ctrladr[at]] = tree.rest[joint] * model.actuator_gear[model.actuator_outadr[at], 0]
        else:
            model.actuator_gainprm[at] = model.actuator_biasprm[at] = 0
    return model, controls


def _pull(model: mujoco.MjModel, data: mujoco.MjData, tendon: int, force: float, steps: int) -> None:
    """Step the model with a force that shortens one tendon, whatever actuators it has."""
    row = slice(model.ten_J_rowadr[tendon], model.ten_J_rowadr[tendon] + model.ten_J_rownnz[tendon])
    slopes, dofs, applied = data.ten_J[row], model.ten_J_colind[row], data.qfrc_applied
    for _ in range(steps):
        mujoco.mj_step1(model, data)
        applied[dofs] = -force * slopes
        mujoco.mj_step2(model, data)
