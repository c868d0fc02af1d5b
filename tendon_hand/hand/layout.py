"""Where the plan's names are in a compiled model. They are looked up once, here."""

import mujoco
import numpy as np

from tendon_hand.hand.plan import Plan


class Layout:
    def __init__(self, plan: Plan, model: mujoco.MjModel) -> None:
        self.joint_names = tuple(joint.name for joint in plan.joints)
        self.positions = np.array([model.joint(name).qposadr[0] for name in self.joint_names])
        self.dofs = np.array([model.joint(name).dofadr[0] for name in self.joint_names])
        self.signs = np.array([joint.sign for joint in plan.joints])
        self.zeros = np.array([joint.zero for joint in plan.joints])
        self.travels = np.array([joint.travel for joint in plan.joints])
        # A snapshot holds the time, then the positions, then the velocities.
        self.first_velocity = 1 + model.nq
        self.angle_entries = [
            (joint.name, 1 + at, joint.sign, joint.zero)
            for joint, at in zip(plan.joints, self.positions.tolist(), strict=True)
        ]
        self.dof_entries = [
            (joint.name, dof, joint.sign) for joint, dof in zip(plan.joints, self.dofs.tolist(), strict=True)
        ]

        self.cords: dict[str, int] = {tendon.name: model.tendon(tendon.name).id for tendon in plan.tendons}
        self.driven_cords = {tendon.drive.name: model.tendon(tendon.name).id for tendon in plan.tendons if tendon.drive}

        self.knuckles = {
            finger.name: np.array([self.joint_names.index(joint.name) for joint in finger.knuckles])
            for finger in plan.fingers
        }
        """Each finger's indices into the joint arrays above."""
        self.tips = {finger.name: model.site(finger.tip).id for finger in plan.fingers}
        self.open_pose = model.qpos0.copy()
        self.open_pose[self.positions] = self.zeros
        data = mujoco.MjData(model)
        data.qpos[:] = self.open_pose
        mujoco.mj_fwdKinematics(model, data)
        self.open_lengths: list[float] = data.ten_length.tolist()
