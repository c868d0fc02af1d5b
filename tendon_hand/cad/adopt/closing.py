"""Which of a finger's cords close it, which of its joints are knuckles, and which way each curls."""

import re
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from tendon_hand.cad.adopt.probe import Probe, Pull
from tendon_hand.cad.adopt.tree import Tree
from tendon_hand.tendons.readings import Array

_CLOSING_NAME = re.compile("flex|flx|clos|curl", re.IGNORECASE)
_OPENING_NAME = re.compile("ext|open", re.IGNORECASE)
_MIN_MOTION = 0.01  # of a joint's range
_CLEAR_LEAN = 0.2
_CLEAR_ARM = 0.2  # of the mean
_PARALLEL = 0.7  # a cosine
_OPPOSED = -0.3  # a cosine: three jaws meet at -0.5
_MIN_STROKE_SHARE = 0.02  # of the stroke on the joint that is pulled hardest
_MAX_OPENING_SHARE = 0.15  # of a further cord's stroke, that may open knuckles
_MIN_CLOSING_SHARE = 0.6  # of a further cord's stroke, that must curl knuckles
_WHOLE_RANGE = 0.85


@dataclass
class Digit:
    knuckles: list[int]
    signs: list[float]
    """The way that each knuckle closes."""
    closers: list[int]
    directions: list[float]
    """-1 for a closer that is a fixed tendon, and pulls as the source's length of it grows."""
    is_jaws: bool = False
    """Whether it has parts that close on each other."""
    opens_jaws: bool = False
    """Whether its cord can only part them."""
    name: str = ""
    spreading: list[int] = field(default_factory=list)
    """Its other joints that are driven both ways."""
    motorised: dict[int, float] = field(default_factory=dict)
    """The knuckles that a servo of their own curls, and the way that each closes."""
    two_way: dict[int, tuple[float, float]] = field(default_factory=dict)
    """The open and closed positions of the joints that keep the source's angles."""

    @property
    def joints(self) -> list[int]:
        return sorted([*self.knuckles, *self.motorised, *self.spreading])


@dataclass(frozen=True)
class _PullOption:
    """One way in which the source can work one cord."""

    cord: int
    direction: float
    strokes: Array
    """By joint: the cord taken in as it runs from its low stop to its high one."""
    pulled: Pull
    opposite: Pull
    """The opposite effort, which shows the stroke of a finger that is drawn closed."""


def find_digit(tree: Tree, probe: Probe, joints: list[int], ways: dict[int, list[float]]) -> Digit:
    """Find which cords close these joints, and which way. `ways` has the directions in which each cord can act."""
    options = []
    drawn = tree.arms_at({})
    # A cord can slip to the other side of a joint far from there, which a mean moment arm would hide.
    arms = np.where(np.abs(drawn) > _CLEAR_ARM * np.abs(tree.arms), np.copysign(tree.arms, drawn), tree.arms)
    for cord, directions in ways.items():
        strokes = np.where(np.isin(np.arange(len(tree.names)), joints), arms[cord] * tree.travels, 0)
        pulls = {direction: probe.pull(cord, direction, joints) for direction in (1.0, -1.0)}
        options += [_PullOption(cord, way, way * strokes, pulls[way], pulls[-way]) for way in directions]
    jaws = _jaws(tree, [*joints, *tree.followers(joints)], options)
    if jaws:
        options.sort(key=lambda option: -_jaw_approach(tree, jaws, option.pulled.shifts - option.opposite.shifts))
    else:
        options.sort(key=lambda option: -_closing_score(tree, joints, option))
    best = options[0]
    signs = _knuckles_of(tree, joints, best)
    curl = sum(tree.axes[joint] * sign * abs(best.strokes[joint]) for joint, sign in signs.items())
    closers = {best.cord: best}
    for option in options[1:]:
        if option.cord not in closers and (more := _also_closed(tree, joints, option, signs, np.asarray(curl))):
            signs |= more
            closers[option.cord] = option
    signs = _knuckles_among_coupled(
        tree, signs, sum(each.pulled.motion - each.opposite.motion for each in closers.values())
    )
    return Digit(
        knuckles=sorted(signs),
        signs=[signs[joint] for joint in sorted(signs)],
        closers=sorted(closers),
        directions=[closers[cord].direction for cord in sorted(closers)],
        is_jaws=bool(jaws),
        opens_jaws=bool(jaws) and _jaw_approach(tree, jaws, best.pulled.shifts - best.opposite.shifts) < 0,
    )


def _jaws(tree: Tree, joints: list[int], options: list[_PullOption]) -> list[tuple[int, int]]:
    """The pairs of fingertips that one cord moves against each other."""
    tips = [joint for joint in joints if not any(joint in tree.paths[other][:-1] for other in joints)]
    sweeps = [option.pulled.shifts - option.opposite.shifts for option in options]
    return [(a, b) for a, b in combinations(tips, 2) if any(_cosine(each[a], each[b]) < _OPPOSED for each in sweeps)]


def _jaw_approach(tree: Tree, jaws: list[tuple[int, int]], shifts: Array) -> float:
    return sum(float((shifts[a] - shifts[b]) @ (tree.centres[b] - tree.centres[a])) for a, b in jaws)


def _closing_score(tree: Tree, joints: list[int], option: _PullOption) -> float:
    """How likely a pull is to close the finger, which curls further than it bends back or spreads. Names break ties."""
    moved = np.abs(option.pulled.motion / np.where(tree.slides, tree.travels, np.pi / 2))[joints].sum()
    name = tree.cords[option.cord]
    hint = 1.5 ** (bool(_CLOSING_NAME.search(name)) - bool(_OPENING_NAME.search(name)))
    # Of two ways that are alike, take the one that turns the joints forwards.
    return (round(float(moved), 2) + _MIN_MOTION) * hint + 1e-6 * np.sign(option.strokes.sum())


def _moves(tree: Tree, option: _PullOption, joint: int) -> bool:
    """False for a joint that the cord only presses into its stop."""
    return bool(abs(option.pulled.motion[joint]) > _MIN_MOTION * tree.travels[joint])


def _turn_sign(tree: Tree, option: _PullOption, joint: int) -> float:
    return float(np.sign(option.pulled.motion[joint] if _moves(tree, option, joint) else option.strokes[joint])) or 1.0


def _knuckles_of(tree: Tree, joints: list[int], option: _PullOption) -> dict[int, float]:
    """The joints that a pull curls, with their signs. It leaves out a spreading joint, which the cord barely turns."""
    moving = [joint for joint in joints if _moves(tree, option, joint)] or joints
    sizes = np.abs(option.strokes)
    main = max(moving, key=lambda joint: sizes[joint])
    signs = {}
    for joint in moving:
        way = _turn_sign(tree, option, joint)
        curls = tree.leans[joint] * way > _CLEAR_LEAN or abs(tree.axes[joint] @ tree.axes[main]) > _PARALLEL
        if sizes[joint] >= sizes[main] * (_MIN_STROKE_SHARE if curls else 0.5):
            signs[joint] = way
    return signs


def _also_closed(
    tree: Tree, joints: list[int], option: _PullOption, signs: dict[int, float], curl: Array
) -> dict[int, float]:
    """The knuckles that a further cord closes. Empty if it opposes those found so far, or mostly acts elsewhere."""
    sizes = np.abs(option.strokes)
    against = sum(sizes[joint] for joint, sign in signs.items() if sign * option.strokes[joint] < 0)
    closed = {}
    for joint in (joint for joint in joints if sizes[joint] > _MIN_STROKE_SHARE * sizes.max()):
        way = _turn_sign(tree, option, joint)
        along = _cosine(way * tree.axes[joint], curl)
        curls = along > _PARALLEL or (along > -_PARALLEL and tree.leans[joint] * way > 2 * _CLEAR_LEAN)
        if signs[joint] == way if joint in signs else _moves(tree, option, joint) and curls:
            closed[joint] = way
    agrees = (
        against <= _MAX_OPENING_SHARE * sizes.sum() and sizes[list(closed)].sum() >= _MIN_CLOSING_SHARE * sizes.sum()
    )
    return closed if agrees else {}


def _knuckles_among_coupled(tree: Tree, signs: dict[int, float], sweep: Array | int) -> dict[int, float]:
    """Of joints that equalities tie together, the knuckles are those that run through their whole range.

    There are never fewer of them than the equalities leave degrees of freedom.
    """
    sweep = np.asarray(sweep)
    shares = np.abs(sweep) / tree.travels
    kept = {}
    for knuckle, sign in signs.items():
        tied = tree.followers([knuckle])
        freedoms = 1 + len(tied) - (tree.equalities([knuckle]).count if tied else 0)
        ahead = sum(_WHOLE_RANGE * shares[each] > shares[knuckle] for each in tied if each in signs)
        if ahead < max(freedoms, 1):
            kept[knuckle] = sign
            for joint in (joint for joint in tied if joint not in signs and tree.limited[joint]):
                in_line = knuckle in tree.paths[joint] and abs(tree.leans[joint]) > _CLEAR_LEAN
                if in_line and abs(shares[joint] - shares[knuckle]) <= (1 - _WHOLE_RANGE) * shares[knuckle]:
                    kept[joint] = float(np.sign(sweep[joint])) or 1.0
    return kept


def _cosine(first: Array, second: Array) -> float:
    sizes = np.linalg.norm(first) * np.linalg.norm(second)
    return float(first @ second / sizes) if sizes > 1e-12 else 0.0
