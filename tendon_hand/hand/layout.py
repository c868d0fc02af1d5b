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
        self.state_positions = 1 + self.positions
        self.state_velocities = 1 + model.nq + self.dofs

        self.cord_names = tuple(tendon.name for tendon in plan.tendons)
        self.cords = np.array([model.tendon(name).id for name in self.cord_names])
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
