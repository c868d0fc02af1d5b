"""What `optimize` looks for: scores to raise or lower, and bounds that a design must keep."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tendon_hand.design.scores import SCORES, Outcome
from tendon_hand.errors import InputError, shown, unknown

_BOUND = re.compile(r"\s*(\w+)\s*(?:([<>])=?(.*))?")
_FLAGS = ("works", "grasp_held", "pinch_held")
_MAX_AIMS = 4
_FAR = 10.0  # the violation of a bound whose score is missing


@dataclass(frozen=True)
class Aim:
    score: str
    sign: int
    """1 if less is better, and -1 if more is."""


@dataclass(frozen=True)
class Bound:
    score: str
    sign: int
    """1 for an upper bound, and -1 for a lower one."""
    limit: float

    def __str__(self) -> str:
        return self.score if self.score in _FLAGS else f"{self.score}{'<=' if self.sign > 0 else '>='}{self.limit:g}"

    def violation(self, outcome: Outcome) -> float:
        """0 if it is kept. It grows with the distance from the limit, up to 1."""
        if (value := outcome[self.score]) is None:
            return _FAR
        excess = max(self.sign * (value - self.limit), 0.0)
        return excess / (excess + (abs(self.limit) or 1.0))


# The best design is on the edge of what is allowed, and the trial passes a finger that is 0.1 from its command.
_MARGINS = (Bound("full_closure", -1, 0.95), Bound("residual_closure", 1, 0.02))


@dataclass(frozen=True)
class DesignGoal:
    aims: tuple[Aim, ...]
    bounds: tuple[Bound, ...]

    @property
    def scores(self) -> frozenset[str]:
        return frozenset([aim.score for aim in self.aims] + [bound.score for bound in self.bounds])

    def with_margins(self, before: Outcome) -> "DesignGoal":
        """Add bounds on closing and reopening where it has none, no stricter than a working hand already keeps."""
        margins = [bound for bound in _MARGINS if bound.score not in {each.score for each in self.bounds}]
        for at, bound in enumerate(margins):
            if before["works"] and bound.violation(before):
                margins[at] = replace(bound, limit=round(before[bound.score] + bound.sign * 0.01, 2))
        return replace(self, bounds=(*self.bounds, *margins))

    def broken(self, outcome: Outcome) -> list[Bound]:
        return [bound for bound in self.bounds if bound.violation(outcome)]

    def violation(self, outcome: Outcome) -> float:
        """0 only for a design that keeps every bound, and has every score that is aimed at."""
        missing = sum(outcome[aim.score] is None for aim in self.aims)
        return _FAR * missing + sum(bound.violation(outcome) for bound in self.bounds)

    def costs(self, outcome: Outcome) -> list[float]:
        """A cost for each aim. Less is better."""
        return [aim.sign * float(outcome[aim.score] or 0.0) for aim in self.aims]

    def front(self, outcomes: Sequence[Outcome]) -> list[int]:
        """The designs that keep the bounds, and that no other such beats on every aim; best on the first aim first."""
        allowed = [at for at, outcome in enumerate(outcomes) if not self.violation(outcome)]
        front: dict[int, np.ndarray] = {}
        for at in sorted(allowed, key=lambda at: self.costs(outcomes[at])):
            costs = np.array(self.costs(outcomes[at]))
            if not any((other <= costs).all() for other in front.values()):
                front[at] = costs
        return list(front)

    def compromise(self, outcomes: Sequence[Outcome], front: Sequence[int]) -> int:
        """The design nearest to the best of every aim, with each aim scaled to its span along the front."""
        costs = np.array([self.costs(outcomes[at]) for at in front])
        spans = np.ptp(costs, axis=0)
        shares = (costs - costs.min(axis=0)) / np.where(spans > 0, spans, 1.0)
        return front[int(np.linalg.norm(shares, axis=1).argmin())]

    def obstacle(self, outcomes: Sequence[Outcome]) -> str:
        """Why none of these designs will do."""
        if not (scored := [outcome for outcome in outcomes if not outcome["error"]]):
            return f"None can be scored: {outcomes[0]['error']}"
        if not (working := [outcome for outcome in scored if outcome["works"]]):
            nearest = min(scored, key=lambda outcome: sum(bound.violation(outcome) for bound in _MARGINS))
            return f"None works. The nearest: {nearest['fault']} Widen `vary=`, or mend that in the spec."
        for name in sorted(self.scores):
            if all(outcome[name] is None for outcome in working):
                return f"None that works has a {name}. Leave that score out."
        nearest = min(working, key=lambda outcome: (len(self.broken(outcome)), self.violation(outcome)))
        reasons = [
            f"{bound} is in the way" + _nearest_value(bound, nearest[bound.score]) for bound in self.broken(nearest)
        ]
        reason = "; and ".join(reasons) or "those that keep the bounds lack a score that is aimed at"
        return f"Of the {len(working)} that work, {reason}. Loosen that with `require=`, or widen `vary=`."


def parse_goal(maximize: Sequence[str], minimize: Sequence[str], require: Sequence[str]) -> DesignGoal:
    aims = [Aim(_known(name, "maximize"), -1) for name in _words(maximize, "maximize")]
    aims += [Aim(_known(name, "minimize"), 1) for name in _words(minimize, "minimize")]
    if not 0 < len(aims) <= _MAX_AIMS or len({aim.score for aim in aims}) < len(aims):
        raise InputError(
            f"give 1 to {_MAX_AIMS} different scores to `maximize=` or `minimize=`. They are: {', '.join(SCORES)}."
        )
    bounds = [Bound("works", -1, 1.0), *map(_bound, _words(require, "require"))]
    return DesignGoal(tuple(aims), tuple(dict.fromkeys(bounds)))


def _words(given: Sequence[str], argument: str) -> Sequence[str]:
    words = [given] if isinstance(given, str) else given
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise InputError(f"`{argument}=` takes text or a list of it, not {shown(given)}")
    return words


def _known(name: str, argument: str) -> str:
    if name not in SCORES:
        raise InputError(f"`{argument}=`: {unknown('score', name, SCORES)}")
    return name


def _bound(text: str) -> Bound:
    forms = "Write 'SCORE<=NUMBER' or 'SCORE>=NUMBER' in quotes, in SI units; or grasp_held or pinch_held alone."
    error = InputError(f"`require=`: cannot read {shown(text)}. {forms}")
    if not (match := _BOUND.fullmatch(text)) or (_known(match[1], "require") in _FLAGS) == bool(match[2]):
        raise error
    if not match[2]:
        return Bound(match[1], -1, 1.0)
    try:
        limit = float(match[3])
    except ValueError:
        raise error from None
    if not math.isfinite(limit):
        raise error
    return Bound(match[1], 1 if match[2] == "<" else -1, limit)


def _nearest_value(bound: Bound, value: float | None) -> str:
    return "" if value is None or bound.score in _FLAGS else f": the nearest design has {value:.3g}"
