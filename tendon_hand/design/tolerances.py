"""What a design loses when it is built a little off: each varied value in turn, too high and too low."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tendon_hand.design.goal import DesignGoal
from tendon_hand.design.scores import Outcome
from tendon_hand.design.search_space import Design
from tendon_hand.spec.joint_units import SLIDER_KEYS
from tendon_hand.spec.paths import ParameterPath

_LENGTH = 0.0002  # m, as a filament printer holds
_ANGLE = 1.0  # degrees
_SHARE = 0.1  # of any other value, as springs are sold
_LENGTH_KEYS = {
    "offset", "radius", "link_length", "arms", "linear_arms", "slack", "rest_length", "min_length", "max_length",
    "payout", "shrink", "position", "size", "height",
}  # fmt: skip


@dataclass(frozen=True)
class ToleranceCost:
    """One value of the best design, built too high or too low.

    Attributes:
        key: Its path.
        tolerance: How far off it is, in its unit: 0.2 mm for a length, 1° for an angle, and otherwise 10%.
        scores: By aim: the worse of the two builds; None if one of them lacks that score.
        broken: The bounds that either build breaks. "works" is among them if it fails the fingers' trial.
    """

    key: str
    tolerance: float
    scores: dict[str, float | None]
    broken: list[str]


def tolerance_costs(
    keys: Sequence[ParameterPath], design: Design, goal: DesignGoal, score: Callable[[list[Design]], list[Outcome]]
) -> list[ToleranceCost]:
    """What it costs to build each of a design's values a little off. Choices and counts are left out."""
    tolerances = {
        at: _tolerance(key, value)
        for at, (key, value) in enumerate(zip(keys, design, strict=True))
        if type(value) in (int, float) and not key.is_whole_number
    }
    builds = [
        (*design[:at], design[at] + way * tolerance, *design[at + 1 :])
        for at, tolerance in tolerances.items()
        for way in (-1, 1)
    ]
    outcomes = iter(score(builds))
    costs = []
    for at, tolerance in tolerances.items():
        pair = [next(outcomes), next(outcomes)]
        pair = [each for each in pair if not each["error"]] or pair  # one may be past what a spec allows
        scores = {}
        for aim in goal.aims:
            both = [each[aim.score] for each in pair]
            scores[aim.score] = None if None in both else (max if aim.sign > 0 else min)(both)
        broken = dict.fromkeys(str(bound) for each in pair for bound in goal.broken(each))
        costs.append(ToleranceCost(str(keys[at]), tolerance, scores, list(broken)))
    return costs


def _tolerance(key: ParameterPath, value: float) -> float:
    if key.key in (*_LENGTH_KEYS, *SLIDER_KEYS.values()):
        return _LENGTH
    return _ANGLE if key.key.endswith("_deg") else float(f"{_SHARE * abs(value):.3g}")
