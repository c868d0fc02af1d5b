"""Pulling a source's cords in simulation, to see what they move."""

import copy
from collections.abc import Collection
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.cad.adopt.tree import Tree
from tendon_hand.errors import InputError
from tendon_hand.tendons.readings import Array

_STEP = 0.01  # s
_STEPS = 150
_SPEED = 2.0  # ranges a second, of the joint that is pulled hardest
_DRAG = 1e4  # J·s, over a joint's range squared; beside it, the links' own inertia is nothing
_HELD = 1e3  # times that drag
_MIN_RANGE = 1e-3  # m or rad
_FAR = 1e3  # m: a spring that is stretched so far pulls with a constant force
_OFF = ("CONTACT", "GRAVITY", "ACTUATION", "FRICTIONLOSS", "SENSOR")


@dataclass(frozen=True)
class Pull:
    """What a pull did. Arrays are indexed by joint."""

    motion: Array
    """Of the joint, from where it is drawn."""
    shifts: Array
    """Of the centre of mass of all that the joint carries, in the world frame."""


class Probe:
    """The source's mechanism alone: its routes, stops and equalities, with no weight, springs or friction.

    Each joint has a drag in proportion to its range, so the motion is the same at any scale, and each joint moves by
    its share of the cord's stroke until a stop, a linkage or the route ends that.
    """

    def __init__(self, tree: Tree, slack: Collection[int]) -> None:
        """The limits of the `slack` cords are ignored."""
        self._tree = tree
        self._model = model = copy.copy(tree.model)
        self._data = mujoco.MjData(model)
        model.opt.timestep = _STEP
        model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
        model.opt.solver = mujoco.mjtSolver.mjSOL_NEWTON
        model.opt.iterations = model.opt.ls_iterations = 50
        model.opt.noslip_iterations = 0
        model.opt.enableflags = model.opt.disableflags = 0
        model.opt.disableflags = sum(getattr(mujoco.mjtDisableBit, f"mjDSBL_{name}").value for name in _OFF)
        model.opt.density = model.opt.viscosity = 0
        model.jnt_stiffness[:] = model.tendon_damping[:] = model.tendon_stiffness[:] = 0
        model.body_simple[:] = model.body_simple.clip(max=1)  # or a lone slider's stops go by its mass alone
        model.tendon_limited[list(slack)] = False
        for joint in tree.joints:
            if not tree.limited[joint] and tree.arms[:, joint].any():
                model.jnt_limited[joint] = True
                model.jnt_range[joint] = tree.rest[joint] + tree.travels[joint] * np.array([-1, 1])
        for kind, end in ("jnt", ""), ("eq", ""), ("tendon", "_lim"):
            getattr(model, f"{kind}_solref{end}")[:] = 2 * _STEP, 1
            getattr(model, f"{kind}_solimp{end}")[:] = 0.999, 0.999, 0.001, 0.5, 2
        self._free: list[int] | None = None

    def pull(self, cord: int, direction: float, joints: list[int]) -> Pull:
        """Shorten a cord, or with a `direction` of -1 lengthen it. Only `joints`, and those tied to them, can move."""
        tree = self._tree
        model = self._model
        data = self._data
        self._release(joints)
        tension = _SPEED * _DRAG / np.abs(tree.arms[cord] * tree.travels)[joints].max()
        model.tendon_stiffness[:] = 0
        model.tendon_stiffness[cord] = tension / _FAR
        model.tendon_lengthspring[cord] = tree.rest_lengths[cord] - direction * _FAR
        mujoco.mj_resetData(model, data)
        data.qpos[model.jnt_qposadr[tree.joints]] = tree.rest[tree.joints]
        mujoco.mj_step(model, data, _STEPS)
        mujoco.mj_fwdKinematics(model, data)
        motion = data.qpos[model.jnt_qposadr] - tree.rest
        if data.warning.number.any() or (np.abs(motion) > 2 * tree.travels)[joints].any():
            raise InputError(
                f"a pull on {tree.cords[cord]} breaks the model's stops. Check that its equalities and limits can "
                "all hold in the pose that it is drawn in."
            )
        return Pull(motion, data.subtree_com[model.jnt_bodyid] - tree.centres)

    def _release(self, joints: list[int]) -> None:
        if joints != self._free:
            self._free = joints
            model = self._model
            own = _DRAG / np.maximum(self._tree.travels, _MIN_RANGE) ** 2
            # The solver stops short if inertias lie further apart than these.
            drags = np.full(len(own), _HELD * own[joints].max())
            drags[joints] = own[joints]
            # A joint that is only carried along must not slow those that carry it.
            followers = self._tree.followers(joints)
            drags[followers] = own[followers] / 10
            model.dof_damping[:] = drags[model.dof_jntid]
            model.dof_armature[:] = model.dof_damping * 2 * _STEP
            mujoco.mj_setConst(model, self._data)
