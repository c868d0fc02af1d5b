"""The ids and addresses of a hand's joints, cords and sites in a compiled model. They are looked up once, here."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tendon_hand.compiler.plan import Plan
from tendon_hand.tendons.readings import Array
from tendon_hand.world.handle import Named


class ModelIndices:
    def __init__(
        self, plan: Plan, model: mujoco.MjModel, prefix: str = "", cord_names: Mapping[str, str] | None = None
    ) -> None:
        """`cord_names` has the name in the model of each cord that is still there, if cords were renamed or removed."""
        self.fingers = plan.fingers
        self.joint_names = tuple(joint.name for joint in plan.joints)
        self.positions = np.array([model.joint(prefix + name).qposadr[0] for name in self.joint_names])
        self.dofs = np.array([model.joint(prefix + name).dofadr[0] for name in self.joint_names])
        self.signs = np.array([joint.sign for joint in plan.joints])
        self.zeros = np.array([joint.zero for joint in plan.joints])
        self.travels = np.array([joint.travel for joint in plan.joints])
        self.homes = np.array([joint.home for joint in plan.joints])
        self.spans = np.array([joint.span for joint in plan.joints])
        self.limits = np.array([joint.limits if joint.travel else (-np.inf, np.inf) for joint in plan.joints])
        # A snapshot holds the time, then the positions, then the velocities.
        self.velocities = slice(1 + model.nq, 1 + model.nq + model.nv)
        self.angle_entries = [
            (joint.name, 1 + at, joint.sign, joint.zero)
            for joint, at in zip(plan.joints, self.positions.tolist(), strict=True)
        ]
        self.dof_entries = [
            (joint.name, dof, joint.sign) for joint, dof in zip(plan.joints, self.dofs.tolist(), strict=True)
        ]

        if cord_names is None:
            cord_names = {tendon.name: prefix + tendon.name for tendon in plan.tendons}
        self.cords: dict[str, int] = {name: model.tendon(now).id for name, now in cord_names.items()}
        self.length_offsets = {name: offset for name, offset in plan.length_offsets.items() if name in self.cords}
        driven = [(drive, params.cord) for drive, params in plan.drives.items()]
        self.driven_cords = Named("drive", {drive: self.cords[cord] for drive, cord in driven if cord in self.cords})

        geared = [horn.servo for horn in plan.horns if horn.servo.shaft != horn.servo.joint]
        self.backlash_tendons = [
            (servo.joint, servo.sign, model.tendon(f"{prefix}{servo.name}:play").id) for servo in geared
        ]
        """The joint, sign and tendon of each horn's backlash, which is a tendon to the engine but no cord."""

        self.knuckles = {
            finger.name: np.array([self.joint_names.index(joint.name) for joint in finger.knuckles])
            for finger in plan.fingers
        }
        """Each finger's indices into the joint arrays above."""
        self.tips = {finger.name: model.site(prefix + finger.tip).id for finger in plan.fingers}
        self.shapes = {model.geom(prefix + shape.name).id for shape in plan.shapes}
        """The geoms that the hand's links collide as."""
        self.open_pose = model.qpos0.copy()
        for name, position in plan.open_pose.items():
            self.open_pose[model.joint(prefix + name).qposadr] = position
        self.finger_of: dict[int, str] = {}
        """By each body that a knuckle moves."""
        firsts = {int(model.joint(prefix + finger.knuckles[0].name).bodyid[0]): finger.name for finger in plan.fingers}
        for body, parent in enumerate(model.body_parentid.tolist()):
            if finger := firsts.get(body) or self.finger_of.get(parent):
                self.finger_of[body] = finger
        data = mujoco.MjData(model)
        data.qpos[:] = self.open_pose
        mujoco.mj_fwdKinematics(model, data)
        self.open_lengths: list[float] = data.ten_length.tolist()

    def write(self, qpos: Array, angles: ArrayLike, joints: Any = slice(None)) -> None:
        """Put the angles of all joints, or of those at these indices, into `qpos`. It may have a row for each hand."""
        qpos[..., self.positions[joints]] = self.zeros[joints] + self.signs[joints] * np.asarray(angles)

    def read(self, qpos: Array) -> Array:
        """The angles of all joints."""
        return self.signs * (qpos[..., self.positions] - self.zeros)

    def closure_weights(self, joints: NDArray[np.int_]) -> Array:
        """The weight of each of the hand's joints in the closure of those at these indices [1/rad]."""
        curling = joints[self.spans[joints] != 0]
        weights = np.zeros(len(self.spans))
        weights[curling] = 1 / self.spans[curling] / len(curling)
        return weights

    def curled(self, closure: ArrayLike) -> Array:
        """The angles of all joints, with each curling knuckle this share of the way from open to closed."""
        return self.homes + self.spans * np.asarray(closure)
