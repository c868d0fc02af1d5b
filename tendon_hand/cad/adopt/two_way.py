"""The joints that keep their source's angles and whole range, and where each counts as open and as closed."""

import numpy as np

from tendon_hand.cad.adopt.anatomy import Anatomy
from tendon_hand.cad.adopt.closing import Digit
from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.cad.adopt.springs import close_loops
from tendon_hand.cad.adopt.tree import Tree

_TWO_WAY = 0.4  # of its range: a knuckle with so much behind it is open as drawn, and at neither stop
_DRAWN_CURLED = 0.75  # of its range
_SAMPLES = 45
_MIN_LEVERAGE = 0.3  # of the best moment arm so far; with less, a cord is nearly as short as it gets
_CLEARANCE = 0.9  # of the angle at which that happens


def find_two_way(tree: Tree, anatomy: Anatomy, source: SourceModel) -> None:
    """Fill in each digit's `two_way`. No limit changes."""
    guessed = []
    for digit in anatomy.digits:
        for joint, sign in [*zip(digit.knuckles, digit.signs, strict=True), *digit.motorised.items()]:
            opened, closed = tree.limits[joint, :: int(sign)].tolist()
            drawn = float(tree.rest[joint])
            behind = abs(drawn - opened) / tree.travels[joint]
            is_pulled = bool(digit.closers) and joint not in digit.motorised
            if not tree.limited[joint]:
                closed = _reachable_stop(tree, digit, joint, sign) if is_pulled else drawn + sign * tree.travels[joint]
                guessed.append(tree.names[joint])
            elif (
                is_pulled and joint not in anatomy.opposed and not _bends_back(tree, digit, joint, sign, behind, source)
            ):
                continue
            digit.two_way[joint] = (opened if tree.limited[joint] and behind > _DRAWN_CURLED else drawn, closed)
        digit.two_way |= {joint: (float(tree.rest[joint]),) * 2 for joint in digit.spreading}
        if not digit.closers:
            _follow_leaders(tree, digit, anatomy)
    source.note("Knuckles with no limits get none. The angle at which each counts as closed is a guess", guessed)
    two_way = [tree.names[joint] for digit in anatomy.digits for joint in sorted(digit.two_way)]
    source.note("Two-way joints, which keep the source's angles and whole range", two_way)


def _bends_back(tree: Tree, digit: Digit, joint: int, sign: float, behind: float, source: SourceModel) -> bool:
    """Whether a knuckle bends back as far as forwards, or so far that its cord would hold it there."""
    opened = tree.limits[joint, int(sign < 0)]
    if (
        behind < _DRAWN_CURLED
        and _arm(tree, digit, joint, opened) * sign < 0 < _arm(tree, digit, joint, tree.rest[joint]) * sign
    ):
        return True
    return _TWO_WAY < behind < 1 - _TWO_WAY and not (digit.is_jaws or tree.slides[joint] or source.is_export)


def _follow_leaders(tree: Tree, digit: Digit, anatomy: Anatomy) -> None:
    """Give each joint that mimics another the positions that it has when that one is open and closed."""
    leaders = [joint for joint in digit.joints if joint in anatomy.servos]
    joints = [*leaders, *tree.followers(leaders)]
    ends = np.tile(tree.rest[joints], (2, 1))
    ends[:, : len(leaders)] = np.transpose([digit.two_way[joint] for joint in leaders])
    for positions in ends:
        close_loops(tree, joints, len(leaders), positions)
    digit.two_way |= {
        joint: tuple(each) for joint, each in zip(joints, ends.T.tolist(), strict=True) if joint in digit.joints
    }


def _arm(tree: Tree, digit: Digit, joint: int, position: float) -> float:
    return float(tree.arms_at({joint: position})[digit.closers, joint] @ digit.directions)


def _reachable_stop(tree: Tree, digit: Digit, joint: int, sign: float) -> float:
    moves = sign * np.linspace(0, tree.travels[joint], _SAMPLES + 1)
    arms = sign * np.array([_arm(tree, digit, joint, tree.rest[joint] + move) for move in moves])
    spent = np.flatnonzero(arms[1:] < _MIN_LEVERAGE * np.maximum.accumulate(arms)[1:])
    return float(tree.rest[joint] + (_CLEARANCE * moves[max(spent[0], 1)] if spent.size else moves[-1]))
