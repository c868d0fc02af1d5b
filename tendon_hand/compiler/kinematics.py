"""Forward kinematics of a plan: cord lengths and moment arms, from which its other fidelities and drives follow."""

import mujoco
import numpy as np

from tendon_hand.compiler.assemble import assemble
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.plan import JointPlan, Plan, Vector
from tendon_hand.tendons.readings import Array, crossed_dofs
from tendon_hand.world.engine_errors import engine_errors_in

_Pose = tuple[tuple[str, float], ...]  # the name and `qpos` of each joint that is not open


class Kinematics:
    def __init__(self, plan: Plan, export: CadExport) -> None:
        spec = export.scene()
        with engine_errors_in(export.file.path):
            assemble(spec, plan)
            self.model = spec.compile()
        self._plan = plan
        self.reference = mujoco.MjData(self.model)
        """At the model's own zero pose, in whose world frame new bodies are placed."""
        mujoco.mj_forward(self.model, self.reference)
        self.open, self.half_closed, self._scratch = (mujoco.MjData(self.model) for _ in range(3))
        for data, closure in ((self.open, 0.0), (self.half_closed, 0.5)):
            self._pose(data, self._curled(closure))
            mujoco.mj_fwdPosition(self.model, data)
        self._known_lengths: dict[_Pose, Array] = {}

    def _curled(self, closure: float) -> _Pose:
        knuckles = (joint for finger in self._plan.fingers for joint in finger.knuckles)
        return tuple((joint.name, joint.position(joint.home + closure * joint.span)) for joint in knuckles)

    def _pose(self, data: mujoco.MjData, pose: _Pose) -> None:
        data.qpos = self.model.qpos0
        for name, position in (*self._plan.open_pose.items(), *pose):
            data.joint(name).qpos = position
        mujoco.mj_fwdKinematics(self.model, data)

    def _stroke(self, cord: str, pose: _Pose) -> float:
        """How much shorter a cord is in a pose than in the open hand [m]."""
        if pose not in self._known_lengths:
            self._pose(self._scratch, pose)
            self._known_lengths[pose] = self._scratch.ten_length.copy()
        return self.open_length(cord) - float(self._known_lengths[pose][self.model.tendon(cord).id])

    def _stroke_at(self, cord: str, joint: JointPlan, angle: float) -> float:
        return self._stroke(cord, ((joint.name, joint.position(angle)),))

    def open_length(self, cord: str) -> float:
        return float(self.open.tendon(cord).length[0])

    def longest_stroke(self, cord: str) -> float:
        """A cord may be shortest before the hand is closed: it may open a knuckle, or change sides on one."""
        return max(abs(self._stroke(cord, self._curled(1.0))), self.max_taken_in(cord))

    def max_taken_in(self, cord: str) -> float:
        """How much shorter than in the open hand the knuckles can make a cord [m]."""
        return self._sum_of_strokes(cord, 1.0)

    def max_drawn_out(self, cord: str) -> float:
        """How much longer than in the open hand the knuckles can make a cord [m]."""
        return max(-self._stroke(cord, self._curled(1.0)), self._sum_of_strokes(cord, -1.0))

    def _sum_of_strokes(self, cord: str, sign: float) -> float:
        """Over the joints that a cord drives: the most that each shortens it, or with a negative sign lengthens."""
        crossed = self.mean_arms(cord)
        knuckles = self._plan.knuckle_names
        joints = [
            each for each in self._plan.joints if each.name in crossed and (each.name in knuckles or each.two_way)
        ]
        return sum(
            max(sign * self._stroke_at(cord, joint, angle) for angle in np.linspace(*joint.sweep, 9).tolist())
            for joint in joints
        )

    def mean_arms(self, cord: str) -> dict[str, float]:
        """By each joint that the cord crosses: stroke over angle, positive if it turns the joint the positive way."""
        model = self.model
        dofs = crossed_dofs(model, [model.tendon(cord).id])
        arms = {}
        for joint in self._plan.joints:
            if model.joint(joint.name).dofadr[0] in dofs:
                low, high = joint.sweep if joint.travel or joint.two_way else (0.0, 1e-3)
                arms[joint.name] = (self._stroke_at(cord, joint, high) - self._stroke_at(cord, joint, low)) / (
                    high - low
                )
        return {joint: arm for joint, arm in arms.items() if abs(arm) > 1e-9}

    def body_of(self, site: str) -> str:
        return self.model.body(self.model.site(site).bodyid[0]).name

    @staticmethod
    def local(data: mujoco.MjData, body: str, direction: Array) -> Vector:
        """A direction of the world frame, in a body's."""
        return tuple((direction @ data.body(body).xmat.reshape(3, 3)).tolist())


def unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)
