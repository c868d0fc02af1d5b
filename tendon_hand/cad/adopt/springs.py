"""What brings each knuckle back, and a return spring where nothing would."""

import math
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.cad.adopt.closing import Digit
from tendon_hand.cad.adopt.cords import Cords
from tendon_hand.cad.adopt.tree import MIN_ARM, Tree
from tendon_hand.description.equality_constraints import EqualityConstraints
from tendon_hand.tendons.readings import Array

CLOSING_TENSION = 8.0  # N; what a guessed return spring takes to close, if little else loads it
_CLOSURES = np.array([0.0, 0.07, 0.25, 0.5, 0.75, 1.0])
_SAFETY = 1.5
_MIN_PRELOAD = 1 / 15  # of the range
_FRICTION_RATIO = (
    4  # the spring's rise from open to closed, over friction, which shifts the knuckles against each other
)
_REOPENING_TIME = 0.3  # s
_USABLE = 0.7  # of a drive's rating


@dataclass(frozen=True)
class Spring:
    """A spring to add to a knuckle's own."""

    stiffness: float
    preload: float
    """Its torque in the open hand, or its force on a slider."""
    is_weakened: bool
    """Whether its drive could not close the spring that the loads call for."""


@dataclass(frozen=True)
class KnuckleLoads:
    """What acts on one knuckle as its finger closes, with all that is tied to it. Torques are positive to close."""

    steady: Array
    """Of springs and gravity, at each of `_CLOSURES`."""
    springs: Array
    friction: float
    damping: float
    inertia: float
    arm: float
    """Of the closing cords together."""
    share: float
    """The part of that arm which is on this knuckle, and not on others that are tied to it."""
    behind: float
    """The closure at which it is drawn."""

    def comes_back(self) -> bool:
        """Whether the knuckle reopens: to its stop, or to where it is drawn if it can bend back from there."""
        away = np.greater(_CLOSURES, (self.behind if self.behind < 0.5 else 0) + 0.05)
        return bool((self.steady[away] + self.friction < 0).all() and (self.springs[away] < 0).all())


def measure_loads(
    tree: Tree, cords: Cords, digit: Digit, tunings: dict[int, dict[str, float]]
) -> dict[int, KnuckleLoads]:
    """By knuckle. `tunings` has each joint's `frictionloss`, `damping` and `armature`."""
    model = tree.model
    joints = [*digit.knuckles, *tree.followers(digit.knuckles)]
    count = len(digit.knuckles)
    dofs = model.jnt_dofadr[joints]
    behind = np.abs(tree.rest[digit.knuckles] - _opened(tree, digit)) / tree.travels[digit.knuckles]
    steady, springs, motion = _sweep(tree, cords, digit, joints, digit.knuckles)
    # One elastic cord can open a finger as a whole, and yet leave a knuckle curled while the next bends back.
    for at, joint in enumerate(digit.knuckles):
        alone = _sweep(tree, cords, digit, joints, [joint, *tree.followers([joint])])
        steady[:, at] = np.maximum(steady, alone[0])[:, at]
        springs[:, at] = np.maximum(springs, alone[1])[:, at]
    frictions = [tunings[joint]["frictionloss"] + cords.friction_torque(joint) for joint in joints]
    dampings = [tunings[joint]["damping"] for joint in joints]
    inertias = model.dof_M0[dofs] - model.dof_armature[dofs] + [tunings[joint]["armature"] for joint in joints]
    arms = cords.arms[digit.closers].sum(axis=0)[joints]
    tied_arms = np.abs(motion[:, :count]) @ np.abs(arms[:count])
    return {
        joint: KnuckleLoads(
            steady=steady[:, at],
            springs=springs[:, at],
            friction=float(np.abs(motion[at]) @ frictions),
            damping=float(motion[at] ** 2 @ dampings),
            inertia=float(motion[at] ** 2 @ inertias),
            arm=float(abs(motion[at] @ arms)),
            share=float(abs(arms[at]) / max(tied_arms[at], MIN_ARM)),
            behind=float(behind[at]),
        )
        for at, joint in enumerate(digit.knuckles)
    }


def return_spring(loads: KnuckleLoads, travel: float, rating: float) -> Spring:
    """One that beats the knuckle's loads all the way, and that a drive of `rating` newtons can close if any can."""
    rise = max(
        min(CLOSING_TENSION, rating / 2) * loads.arm,
        _FRICTION_RATIO * loads.friction,
        # With less, the knuckle would fall shut as its weight gains leverage.
        _SAFETY * travel * float(np.max(np.diff(loads.steady) / np.diff(_CLOSURES * travel))),
        travel * max(loads.damping / _REOPENING_TIME, 4 * loads.inertia / _REOPENING_TIME**2),
    )

    def preload(rise: float) -> float:
        return max(float(np.max(_SAFETY * (loads.steady + loads.friction) - rise * _CLOSURES)), _MIN_PRELOAD * rise)

    spare = _USABLE * rating * loads.arm - loads.friction + loads.steady[-1] - preload(rise)
    afforded = max(min(rise, spare), preload(0) * travel / math.tau, rise / 10)
    return Spring(loads.share * afforded / travel, loads.share * preload(afforded), spare < rise / 2)


def _opened(tree: Tree, digit: Digit) -> Array:
    return tree.limits[digit.knuckles, [int(sign < 0) for sign in digit.signs]]


def _sweep(tree: Tree, cords: Cords, digit: Digit, joints: list[int], curled: list[int]) -> tuple[Array, Array, Array]:
    """Close the `curled` knuckles, with the others open.

    Returns:
        By closure and knuckle, the closing torque of springs and gravity, and that of springs alone. Then by knuckle,
        how far each of `joints` moves with it, on average.
    """
    model = tree.model
    count = len(digit.knuckles)
    signs = np.array(digit.signs)
    strokes = signs * tree.travels[digit.knuckles] * np.isin(digit.knuckles, curled)
    weights = np.empty(model.nv)
    steady, springs, motions = [], [], []
    positions = tree.rest[joints].copy()
    for closure in _CLOSURES:
        positions[:count] = _opened(tree, digit) + closure * strokes
        motions.append(close_loops(tree, joints, count, positions) * signs[:, None])
        torques = cords.spring_torques(dict(zip(joints, positions, strict=True)))[joints]
        torques -= model.jnt_stiffness[joints] * (positions - model.qpos_spring[model.jnt_qposadr[joints]])
        mujoco.mj_rne(model, tree.data, 0, weights)
        springs.append(motions[-1] @ torques)
        steady.append(motions[-1] @ (torques - weights[model.jnt_dofadr[joints]]))
    return np.array(steady), np.array(springs), np.mean(motions, axis=0)


def close_loops(tree: Tree, joints: list[int], count: int, positions: Array) -> Array:
    """Move all but the first `count` joints until the equalities hold. Returns how all move with each of those."""
    dofs = tree.model.jnt_dofadr
    tree.lengths(dict(zip(joints, positions, strict=True)))
    equalities = EqualityConstraints(tree.model, tree.data, dofs[joints], dofs[tree.joints])
    if not equalities.count:
        return np.eye(count, len(joints))
    for _ in range(8):
        errors, jacobian = equalities.errors()
        jacobian = jacobian[:, dofs[joints]]
        positions[count:] -= np.linalg.lstsq(jacobian[:, count:], errors, rcond=1e-6)[0].clip(-0.3, 0.3)
        tree.lengths(dict(zip(joints, positions, strict=True)))
    free = (np.eye(len(joints)) - np.linalg.pinv(jacobian, 1e-4) @ jacobian)[:count]
    return free / np.maximum(free.diagonal(), 1e-6)[:, None]
