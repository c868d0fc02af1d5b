"""The joints of a compiled model, and how its tendons cross them."""

from collections import Counter
from collections.abc import Collection, Mapping

import mujoco
import numpy as np

from tendon_hand.description.equality_constraints import EqualityConstraints
from tendon_hand.tendons.readings import Array, moment_arms

MIN_ARM = 1e-5  # m
_PROBE = 0.002  # rad or m, each way, on a joint with no limits
_MAX_ARM = 0.05  # m
_USUAL_SLIDE = 0.02  # m, for a slider with no limits
_MAX_SWEEP = 1.5 * np.pi  # over a whole turn, any routed cord's arm averages to nothing


def joints_above(model: mujoco.MjModel, body: int) -> list[int]:
    """The hinges and sliders that move a body, from the root outwards."""
    if body == 0:
        return []
    own = np.flatnonzero((model.jnt_bodyid == body) & (model.jnt_type >= mujoco.mjtJoint.mjJNT_SLIDE.value))
    return joints_above(model, model.body_parentid[body]) + own.tolist()


class Tree:
    """A source model's joints and tendons. Arrays are indexed by the engine's joint and tendon ids."""

    def __init__(self, model: mujoco.MjModel, working: Mapping[int, tuple[float, float]] | None = None) -> None:
        """`working` has the open and closed positions of two-way knuckles, which count as their limits here."""
        self.model = model
        self.data = mujoco.MjData(model)
        self.names = [model.joint(joint).name for joint in range(model.njnt)]
        self.cords = [model.tendon(tendon).name for tendon in range(model.ntendon)]
        self.joints: list[int] = np.flatnonzero(model.jnt_type >= mujoco.mjtJoint.mjJNT_SLIDE.value).tolist()
        self.paths = {j: [each for each in joints_above(model, model.jnt_bodyid[j]) if each <= j] for j in self.joints}
        self.limited = model.jnt_limited.astype(bool)
        drawn = model.qpos0[model.jnt_qposadr]
        self.limits = np.where(self.limited[:, None], model.jnt_range, drawn[:, None] + [-_PROBE, _PROBE])
        self.rest = drawn.clip(*self.limits.T)
        self._stops = self.limits.copy()
        for joint, ends in (working or {}).items():
            self.limits[joint] = sorted(ends)
            self._stops[joint] = self._stops[joint] if self.limited[joint] else self.limits[joint]
            self.limited[joint] = True
        self.slides = model.jnt_type == mujoco.mjtJoint.mjJNT_SLIDE.value
        usual = np.where(self.slides, _USUAL_SLIDE, np.pi / 2)
        self.travels = np.where(self.limited, np.ptp(self.limits, axis=1), usual)
        self.leans = (self.limits.sum(axis=1) - 2 * self.rest) / self.travels
        """From -1 to 1: the side on which a joint has room to move."""
        self.arms = np.zeros((model.ntendon, model.njnt))
        """Mean torque along each joint's axis, for one newton."""
        for joint in self.joints:
            low, high = self.limits[joint]
            if high - low > _MAX_SWEEP:
                low, high = self.limits[joint].clip(self.rest[joint] - np.pi / 2, self.rest[joint] + np.pi / 2)
            self.arms[:, joint] = (self.lengths({joint: low}) - self.lengths({joint: high})) / (high - low)
        self.rest_lengths = self.lengths({})
        self.axes = self.data.xaxis.copy()
        self.centres = self.data.subtree_com[model.jnt_bodyid]
        """Of the mass that each joint carries."""
        levers = np.where(self.slides, 1, np.linalg.norm(self.centres - self.data.xanchor, axis=1))
        self.weights = model.body_subtreemass[model.jnt_bodyid] * np.linalg.norm(model.opt.gravity) * levers
        """The most that gravity can load each joint."""

    def lengths(self, positions: dict[int, float]) -> Array:
        model = self.model
        data = self.data
        for joint in self.joints:
            data.qpos[model.jnt_qposadr[joint]] = positions.get(joint, self.rest[joint])
        mujoco.mj_fwdKinematics(model, data)
        return data.ten_length.copy()

    def arms_at(self, positions: dict[int, float]) -> Array:
        self.lengths(positions)
        return moment_arms(self.model, self.data)[:, self.model.jnt_dofadr]

    def crossed(self, tendon: int) -> list[int]:
        return np.flatnonzero(np.abs(self.arms[tendon]) > MIN_ARM).tolist()

    def is_fixed(self, tendon: int) -> bool:
        return bool(self.model.wrap_type[self.model.tendon_adr[tendon]] == mujoco.mjtWrap.mjWRAP_JOINT.value)

    def is_in_metres(self, tendon: int) -> bool:
        """False for a fixed tendon that is a sum of angles, with ratios in place of moment arms."""
        has_real_arms = np.abs(self.arms[tendon]).max() <= _MAX_ARM or self.slides[self.crossed(tendon)].any()
        return bool(has_real_arms or not self.is_fixed(tendon))

    def ends(self, tendon: int) -> list[int]:
        """The bodies to which a routed tendon is tied."""
        model = self.model
        steps = model.tendon_adr[tendon] + np.arange(model.tendon_num[tendon])
        sites = model.wrap_objid[steps[model.wrap_type[steps] == mujoco.mjtWrap.mjWRAP_SITE.value]]
        return model.site_bodyid[sites[[0, -1]]].tolist()

    def followers(self, joints: list[int]) -> list[int]:
        """The other joints that equalities tie to these."""
        return self.model.dof_jntid[self.equalities(joints).followers].tolist() if self.model.neq else []

    def equalities(self, joints: list[int]) -> EqualityConstraints:
        """The equalities that involve these joints, in the pose that the model is drawn in."""
        dofs = self.model.jnt_dofadr
        self.lengths({})
        return EqualityConstraints(self.model, self.data, dofs[joints], dofs[self.joints])

    def chains(self, joints: Collection[int]) -> list[list[int]]:
        """These joints, by branch of the tree. One that carries several branches is a wrist or a palm, and in none."""
        carrying = {above for joint in joints for above in self.paths[joint][:-1]}
        ends = sorted(set(joints) - carrying)
        counts = Counter(joint for end in ends for joint in self.paths[end])
        return [[joint for joint in self.paths[end] if joint in joints and counts[joint] == 1] for end in ends]

    def reach(self, tendon: int) -> tuple[float, float]:
        """About the shortest and longest that a tendon gets."""
        changes = -self.arms[tendon, :, None] * (self._stops - self.rest[:, None])
        return tuple(self.rest_lengths[tendon] + [changes.min(axis=1).sum(), changes.max(axis=1).sum()])
