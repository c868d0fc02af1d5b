"""Forward kinematics of a plan: cord lengths and moment arms, from which its other fidelities and drives follow."""

from dataclasses import replace

import mujoco
import numpy as np

from tendon_hand.compiler.assemble import assemble
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.plan import Joint, Plan, Vector
from tendon_hand.tendons.readings import Array, crossed_dofs
from tendon_hand.world.engine_errors import engine_errors_in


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
            self._pose(data, closure)
            mujoco.mj_fwdPosition(self.model, data)
        self._known_lengths: dict[tuple[float, Joint | None], Array] = {}

    def _pose(self, data: mujoco.MjData, closure: float, only: Joint | None = None) -> None:
        """With every knuckle, or `only` one, at this share of its range."""
        data.qpos = self.model.qpos0
        for name, position in self._plan.open_pose.items():
            data.joint(name).qpos = position
        for joint in [only] if only else [joint for finger in self._plan.fingers for joint in finger.knuckles]:
            data.joint(joint.name).qpos = joint.zero + joint.sign * (joint.lower + closure * joint.travel)
        mujoco.mj_fwdKinematics(self.model, data)

    def _lengths(self, closure: float, only: Joint | None) -> Array:
        """Of every cord in that pose."""
        if (closure, only) not in self._known_lengths:
            self._pose(self._scratch, closure, only)
            self._known_lengths[closure, only] = self._scratch.ten_length.copy()
        return self._known_lengths[closure, only]

    def open_length(self, cord: str) -> float:
        return float(self.open.tendon(cord).length[0])

    def longest_stroke(self, cord: str) -> float:
        """A cord may be shortest before the hand is closed: it may open a knuckle, or change sides on one."""
        return max(abs(self._stroke(cord, 1.0)), self.most_taken_in(cord))

    def most_taken_in(self, cord: str) -> float:
        """How much shorter than in the open hand the knuckles can make a cord [m]."""
        return self._sum_of_strokes(cord, 1.0)

    def most_drawn_out(self, cord: str) -> float:
        """How much longer than in the open hand the knuckles can make a cord [m]."""
        return max(-self._stroke(cord, 1.0), self._sum_of_strokes(cord, -1.0))

    def _stroke(self, cord: str, closure: float, only: Joint | None = None) -> float:
        return self.open_length(cord) - float(self._lengths(closure, only)[self.model.tendon(cord).id])

    def _sum_of_strokes(self, cord: str, sign: float) -> float:
        """Over the knuckles that a cord crosses: the most that each shortens it, or with a negative sign lengthens."""
        crossed = self.mean_arms(cord)
        knuckles = [joint for finger in self._plan.fingers for joint in finger.knuckles if joint.name in crossed]
        return sum(max(sign * self._stroke(cord, share / 8, joint) for share in range(9)) for joint in knuckles)

    def mean_arms(self, cord: str) -> dict[str, float]:
        """By each joint that the cord crosses: stroke over angle, positive if it curls the joint."""
        tendon = self.model.tendon(cord).id
        model = self.model
        dofs = crossed_dofs(model, [tendon])
        arms = {}
        for joint in self._plan.joints:
            if model.joint(joint.name).dofadr[0] in dofs:
                span = joint.travel or 1e-3
                start, end = (self._lengths(share, replace(joint, travel=span))[tendon] for share in (0, 1))
                arms[joint.name] = float(start - end) / span
        return {joint: arm for joint, arm in arms.items() if abs(arm) > 1e-9}

    def body_of(self, site: str) -> str:
        return self.model.body(self.model.site(site).bodyid[0]).name

    @staticmethod
    def local(data: mujoco.MjData, body: str, direction: Array) -> Vector:
        """A direction of the world frame, in a body's."""
        return tuple((direction @ data.body(body).xmat.reshape(3, 3)).tolist())


def unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)
