"""The statics solver: forwards from efforts to a pose, and inversely from a wanted pose to the efforts that hold it.

Both take Newton steps, each of which is a small quadratic program.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.description.balance import Balance, BalanceTerms, Load
from tendon_hand.description.quadratic_programs import Rows, newton_step, prioritised_qp
from tendon_hand.tendons.readings import Array

_MAX_STEPS = 60
_USUAL_STEPS = 6  # a search that takes more is crawling, and keeps its derivatives while it stays `_NEARBY`
_NEARBY = 0.03  # in scaled angles
_TRUST_RADIUS = 0.6  # the longest step at first, in scaled angles
_STOP_GAP = 1e-6  # a joint that is this near to a stop touches it
_TORQUE_TOLERANCE = 1e-4  # a net torque below this counts as balanced
_MIN_STIFFNESS = 1e-4
_REACTION_SCALE = 30.0  # a reaction this large costs as much as an effort of 1
_UNBOUNDED = 1e30
_FINGER_LENGTH = 0.05  # m; a fingertip's miss by this counts as a radian


class Equilibrium(NamedTuple):
    """A pose of all the hand's joints, and what holds it in the scaled units of its `Balance`."""

    pose: Array
    efforts: Array
    reactions: Array
    terms: BalanceTerms


@dataclass
class Objective:
    """What `inverse_statics` is to meet, the most important first. Masks and `floors` follow the `Balance`."""

    angles: Array
    """A target for each of the hand's joints."""
    fixed: NDArray[np.bool_]
    """The joints that keep their `angles` whatever else is asked."""
    named: NDArray[np.bool_]
    """The joints whose `angles` are met next, together with `fingertips` and `sums`."""
    kept: NDArray[np.bool_]
    """The joints whose `angles` are met last, as far as is then possible."""
    floors: Array
    """The least effort that each channel should have, if the pose allows it."""
    fingertips: Mapping[str, Array] = field(default_factory=dict)
    sums: tuple[Array, Array] | None = None
    """Rows of weights on all the hand's angles, and what each row's sum should be. A closure is one."""
    strokes: Array | None = None
    """Two rows: the least and the most that each channel can take in [m]."""
    is_direct: bool = False
    """Whether each joint has one channel, which turns it both ways."""


def forward_statics(balance: Balance, load: Load, efforts: Array, start: Array) -> Equilibrium:
    """The stable pose that steady efforts take the joints to from `start`."""
    count = balance.count
    reactions, curvature, last = np.zeros(0), np.zeros(0), np.inf

    def step(pose: Array, radius: float) -> Array:
        nonlocal reactions, curvature, last
        terms = balance.linearise(pose, load)
        if not curvature.size:
            reactions = reactions if reactions.size else np.zeros(len(terms.low))
            stiffness = balance.stiffness(balance.nudged(pose, load, terms), efforts, reactions)
            values, vectors = np.linalg.eigh((stiffness + stiffness.T) / 2)
            curvature = (vectors * np.maximum(np.abs(values), _MIN_STIFFNESS)) @ vectors.T  # always downhill
        matrix, offset = balance.actuation(terms, efforts)
        move, reactions = newton_step(
            curvature, -offset - matrix @ efforts, terms.normals[count:], terms.low, terms.high
        )
        size = np.abs(move).max()
        if size > min(last / 4, 0.2):
            curvature = np.zeros(0)
        last = size
        return move

    pose = _descend(balance, start, step, 1e-6)
    return Equilibrium(pose, efforts, reactions, balance.linearise(pose, load))


def inverse_statics(balance: Balance, load: Load, goal: Objective, start: Array) -> Equilibrium:
    """The equilibrium that best meets `goal`, with the least efforts. The search begins at `start`."""
    pose = start.copy()
    pose[balance.joints] = balance.within_stops(pose[balance.joints])
    if goal.fingertips or goal.sums or balance.limited.size or balance.equality_count:
        pose = _inverse_kinematics(balance, goal, pose)
    terms = balance.linearise(pose, load)
    found = _direct_efforts(balance, pose, terms) if goal.is_direct else None
    is_balanced = found is not None or _is_balanced(balance, found := _efforts_at(balance, pose, terms, goal.floors))
    assert found
    if not goal.is_direct and not (goal.fixed | goal.named | goal.kept).all():
        is_balanced = False  # a joint that yields would be balanced here by the tensions, at the cost of the floors
    if is_balanced and _within(goal.strokes, terms.taken_in[: len(found.efforts)]):
        return found
    return _nearest_holdable(balance, load, goal, found)


def held_stiffness(balance: Balance, load: Load, found: Equilibrium) -> tuple[Array, Array]:
    """The motions that equalities and loaded stops leave free, as columns; and their stiffness with the drives held."""
    terms = found.terms
    binding = terms.normals[(np.abs(found.reactions) > _TORQUE_TOLERANCE) | terms.is_equality]
    _, sizes, directions = np.linalg.svd(binding) if len(binding) else (None, np.zeros(0), np.eye(balance.count))
    motions = directions[(sizes > 1e-6).sum() :].T
    stiffness = balance.stiffness(balance.nudged(found.pose, load, terms), found.efforts, found.reactions)
    stiffness = (stiffness + stiffness.T) / 2 + balance.holding_stiffness(terms, found.efforts)
    return motions, motions.T @ stiffness @ motions


def loose_joints(balance: Balance, load: Load, found: Equilibrium) -> NDArray[np.bool_]:
    """A mask of the joints that would not stay: they can move, or buckle, with no change in any cord's length."""
    motions, stiffness = held_stiffness(balance, load, found)
    values, vectors = np.linalg.eigh(stiffness)
    return np.linalg.norm(motions @ vectors[:, values < _MIN_STIFFNESS], axis=1) > 0.05


def reaction_bounds(terms: BalanceTerms, moved: Array | float = 0.0) -> tuple[Array, Array]:
    """A stop pushes only while it is touched, and only away from itself. An equality pushes either way."""
    is_equality = terms.is_equality
    low = np.where(is_equality | (terms.high - moved < _STOP_GAP), -_UNBOUNDED, 0.0)
    return low, np.where(is_equality | (moved - terms.low < _STOP_GAP), _UNBOUNDED, 0.0)


def _descend(balance: Balance, start: Array, step: Callable[[Array, float], Array], tolerance: float) -> Array:
    """Take steps until one is within `tolerance`. The trust region shrinks each time that a step turns back."""
    pose, radius, last = start.copy(), _TRUST_RADIUS, np.zeros(balance.count)
    for _ in range(_MAX_STEPS):
        move = step(pose, radius)
        size = float(np.abs(move).max())
        if move @ last < 0 and size > np.abs(last).max() / 2:
            radius = min(radius, size) / 2
        last = move * (radius / size) if size > radius else move
        pose[balance.joints] = balance.within_stops(pose[balance.joints] + last * balance.scales)
        if min(size, radius) < tolerance:
            break
    return pose


def _inverse_kinematics(balance: Balance, goal: Objective, start: Array) -> Array:
    """The pose that best meets the goal, whether or not the cords can hold it."""
    count = balance.count

    def step(pose: Array, radius: float) -> Array:
        normals, low, high = balance.constraints(pose)
        if not goal.fingertips:
            levels = [(normals[count:], low[count:], high[count:]), *_priority_levels(balance, goal, pose)]
            return prioritised_qp(low[:count].clip(-radius), high[:count].clip(None, radius), levels)
        rows, errors, damping = _tasks(balance, goal, pose)  # the least step keeps the other joints
        low[:count][goal.fixed] = high[:count][goal.fixed] = 0.0
        curvature = rows.T @ rows + (damping + 1e-7) * balance.identity
        return newton_step(curvature, -errors @ rows, normals[count:], low, high)[0]

    return _descend(balance, start, step, 3e-3)


def _direct_efforts(balance: Balance, pose: Array, terms: BalanceTerms) -> Equilibrium | None:
    """The efforts where each joint has one channel. None if they are past their limits, or a spool is not linear."""
    matrix, offset = balance.actuation(terms, np.zeros(balance.count))
    if offset is not terms.passive:
        return None
    efforts = np.asarray(np.linalg.solve(matrix, -offset), float)
    return (
        Equilibrium(pose, efforts, np.zeros(len(terms.low)), terms) if (np.abs(efforts) <= balance.most).all() else None
    )


def _efforts_at(balance: Balance, pose: Array, terms: BalanceTerms, floors: Array) -> Equilibrium:
    """The least efforts that balance a pose, or come nearest to it."""
    channels = len(floors)
    low, high = reaction_bounds(terms)
    pushing = np.flatnonzero(low < high)
    efforts = np.zeros(channels)
    least, most = np.concatenate([balance.least, low[pushing]]), np.concatenate([balance.most, high[pushing]])
    matrix, offset = balance.actuation(terms, efforts)
    for _ in range(4):  # a spool's law changes where one of its cords goes slack
        rows = np.hstack([matrix, _REACTION_SCALE * terms.normals[pushing].T])
        found = prioritised_qp(least, most, [(rows, -offset, -offset), _floor_rows(floors, 0, len(least))])
        efforts, earlier = found[:channels], matrix
        if offset is terms.passive:
            break
        matrix, offset = balance.actuation(terms, efforts)
        if (matrix == earlier).all():
            break
    reactions = np.zeros(len(low))
    reactions[pushing] = _REACTION_SCALE * found[channels:]
    return Equilibrium(pose, efforts, reactions, terms)


def _nearest_holdable(balance: Balance, load: Load, goal: Objective, first: Equilibrium) -> Equilibrium:
    """Move the pose and the efforts together, from a pose that cannot be held to the best that can."""
    count, channels = balance.count, len(goal.floors)
    efforts, reactions = first.efforts, first.reactions
    nudged: list[BalanceTerms] = []
    nudged_at, steps = first.pose, 0

    def step(pose: Array, radius: float) -> Array:
        nonlocal efforts, reactions, nudged, nudged_at, steps
        terms = balance.linearise(pose, load)
        matrix, offset = balance.actuation(terms, efforts)
        steps += 1
        if steps <= _USUAL_STEPS or (np.abs(pose - nudged_at)[balance.joints] > _NEARBY * balance.scales).any():
            nudged, nudged_at = balance.nudged(pose, load, terms), pose.copy()
        stiffness = balance.stiffness(nudged, efforts, reactions)
        torques = np.hstack([-stiffness, matrix, _REACTION_SCALE * terms.normals.T])
        width = torques.shape[1]
        physics = [(torques, -offset, -offset), (terms.normals[count:], terms.low[count:], terms.high[count:])]
        if goal.strokes is not None:
            size = balance.torque / balance.force
            paid_out, taken_in = (goal.strokes - terms.taken_in[:channels]) / size
            physics.append((terms.arms[:channels] / size, paid_out, taken_in))
        levels = [
            _stacked(each, width) for each in [physics, *([wish] for wish in _priority_levels(balance, goal, pose))]
        ]
        levels.append(_floor_rows(goal.floors, count, width))
        is_equality = terms.is_equality
        pushes = np.where(is_equality, -_UNBOUNDED, 0.0), np.where(is_equality, _UNBOUNDED, 0.0)
        low, high = terms.low[:count].clip(-radius), terms.high[:count].clip(None, radius)
        # A stop that the step runs into starts to push, and holds its joint or cord there.
        while True:
            least = np.concatenate([low, balance.least, pushes[0]])
            found = prioritised_qp(least, np.concatenate([high, balance.most, pushes[1]]), levels)
            moved = terms.normals @ found[:count]
            touching = reaction_bounds(terms, moved)
            if not (new := (touching[0] < touching[1]) & (pushes[0] == pushes[1])).any():
                break
            pushes = np.where(new, touching[0], pushes[0]), np.where(new, touching[1], pushes[1])
            low, high = (np.where(new[:count], found[:count], each) for each in (low, high))
            for bounds in levels[0][1:]:
                bounds[count : len(new)][new[count:]] = moved[count:][new[count:]]
        efforts, reactions = found[count : count + channels], _REACTION_SCALE * found[count + channels :]
        return found[:count]

    pose = _descend(balance, first.pose, step, 2e-4)
    found = Equilibrium(pose, efforts, reactions, balance.linearise(pose, load))
    if _is_balanced(balance, found, 10 * _TORQUE_TOLERANCE):
        return found
    found = _efforts_at(balance, pose, found.terms, goal.floors)
    return (
        found
        if _is_balanced(balance, found, 10 * _TORQUE_TOLERANCE)
        else forward_statics(balance, load, found.efforts, pose)
    )


def _tasks(balance: Balance, goal: Objective, pose: Array) -> tuple[Array, Array, float]:
    """The Jacobian and the errors of the named joints, fingertips and sums; and the damping for a step."""
    at, configuration = balance.joints, balance.configuration
    rows, errors, damping = (
        [balance.identity[goal.named]],
        [((goal.angles - pose)[at] / balance.scales)[goal.named]],
        0.0,
    )
    if tips := goal.fingertips:
        rows.append(configuration.jacobians(tips)[:, at] * (balance.scales / _FINGER_LENGTH))
        errors.append((np.array(list(tips.values())) - configuration.fingertips(tips)).ravel() / _FINGER_LENGTH)
        damping = float(np.abs(errors[-1]).max()) / 2  # or a finger that stretches for a far point would thrash
    if goal.sums:
        weights, totals = goal.sums
        rows.append(weights[:, at] * balance.scales)
        errors.append(totals - weights @ pose)
    return np.concatenate(rows), np.concatenate(errors), damping


def _priority_levels(balance: Balance, goal: Objective, pose: Array) -> list[Rows]:
    """The goal's fixed, named and kept joints, as three sets of equations in a step from `pose`."""
    identity = balance.identity
    rows, wanted, damping = _tasks(balance, goal, pose)
    if damping:
        rows, wanted = np.vstack([rows, identity * damping**0.5]), np.append(wanted, np.zeros(balance.count))
    errors = (goal.angles - pose)[balance.joints] / balance.scales
    kept = errors[goal.kept] * (not goal.fingertips)  # a fingertip has moved them as little as it could
    return [
        (identity[goal.fixed], errors[goal.fixed], errors[goal.fixed]),
        (rows, wanted, wanted),
        (identity[goal.kept], kept, kept),
    ]


def _floor_rows(floors: Array, first: int, width: int) -> Rows:
    """Inequalities that keep each effort above its floor. The efforts start at column `first`."""
    if not floors.any():
        return np.zeros((0, width)), floors[:0], floors[:0]
    wanted = np.flatnonzero(floors)
    return np.eye(width)[first + wanted], floors[wanted], np.full(len(wanted), _UNBOUNDED)


def _stacked(parts: list[Rows], width: int) -> Rows:
    """One set of rows, with zeros for the columns that a part lacks."""
    matrices, lows, highs = zip(*parts, strict=True)
    matrix = np.concatenate([np.hstack([each, np.zeros((len(each), width - each.shape[1]))]) for each in matrices])
    return matrix, np.concatenate(lows), np.concatenate(highs)


def _is_balanced(balance: Balance, found: Equilibrium, tolerance: float = _TORQUE_TOLERANCE) -> bool:
    return bool(np.abs(balance.torques(found.terms, found.efforts, found.reactions)).max() < tolerance)


def _within(bounds: Array | None, values: Array) -> bool:
    return bounds is None or bool(((bounds[0] <= values) & (values <= bounds[1])).all())
