"""Which designs `optimize` tries next: a Latin hypercube first, and then the choices of Optuna's TPE sampler.

They follow from the seed and the designs so far alone, so a resumed search goes on as it would have.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tendon_hand.design.goal import DesignGoal
from tendon_hand.design.scores import Outcome
from tendon_hand.design.search_space import Design, SearchAxis, sample
from tendon_hand.errors import needs_extra

_MIN_SAMPLE = 12
_LEADERS_PER_AXIS = 2
_MIN_REACH = 0.02  # of an axis, on each side of the best design


def check_optuna() -> None:
    with needs_extra("sweep"):
        import optuna  # noqa: F401


def propose(
    axes: Sequence[SearchAxis],
    goal: DesignGoal,
    designs: Sequence[Design],
    outcomes: Sequence[Outcome],
    batch: int,
    seed: int,
) -> list[Design]:
    """The next designs, to be scored together. `outcomes` are those of `designs`."""
    if designs:
        proposals = _ask_optuna(axes, goal, designs, outcomes, batch, seed)
    else:
        proposals = sample(axes, max(_MIN_SAMPLE, 3 * len(axes), batch), seed)
    return [tuple(map(_rounded, axes, design)) for design in proposals]


def _ask_optuna(
    axes: Sequence[SearchAxis],
    goal: DesignGoal,
    designs: Sequence[Design],
    outcomes: Sequence[Outcome],
    batch: int,
    seed: int,
) -> list[Design]:
    import optuna
    from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution

    spans = _spans(axes, goal, designs, outcomes)
    space: dict[str, BaseDistribution] = {
        str(at): FloatDistribution(*spans[at]) if axis.span else CategoricalDistribution(range(len(axis.choices)))
        for at, axis in enumerate(axes)
    }
    batch_seed = int(np.random.SeedSequence([seed, len(designs)]).generate_state(1)[0])
    sampler = optuna.samplers.TPESampler(n_startup_trials=1, seed=batch_seed)
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        study = optuna.create_study(directions=["minimize"] * len(goal.aims), sampler=sampler)
        for design, outcome in zip(designs, outcomes, strict=True):
            if all(low <= design[at] <= high for at, (low, high) in spans.items()):
                values = [
                    each if axis.span else axis.choices.index(each) for axis, each in zip(axes, design, strict=True)
                ]
                trial = optuna.trial.create_trial(
                    params=dict(zip(space, values, strict=True)),
                    distributions=space,
                    values=goal.costs(outcome),
                    constraints={"bounds": goal.violation(outcome)},
                )
                study.add_trial(trial)
        asked = [study.ask(space).params for _ in range(batch)]
    finally:
        optuna.logging.set_verbosity(verbosity)
    return [
        tuple(each[name] if axis.span else axis.choices[each[name]] for name, axis in zip(space, axes, strict=True))
        for each in asked
    ]


def _spans(
    axes: Sequence[SearchAxis], goal: DesignGoal, designs: Sequence[Design], outcomes: Sequence[Outcome]
) -> dict[int, tuple[float, float]]:
    """By each axis that is a range: the part of it to search.

    TPE's kernels are a fixed share of the range, too wide to close in on a bound. So with one aim, the range is
    centred on the best design, and reaches a little beyond the next best ones.
    """
    spans = {at: (min(axis.span), max(axis.span)) for at, axis in enumerate(axes) if axis.span}
    ranked = sorted(range(len(designs)), key=lambda at: (goal.violation(outcomes[at]), goal.costs(outcomes[at])))
    if len(goal.aims) > 1 or goal.violation(outcomes[ranked[0]]):
        return spans
    best, *leaders = (designs[at] for at in ranked[: _LEADERS_PER_AXIS * len(axes) + 2])
    for at, (low, high) in spans.items():
        reach = max([2 * abs(design[at] - best[at]) for design in leaders] + [_MIN_REACH * (high - low)])
        spans[at] = max(low, best[at] - reach), min(high, best[at] + reach)
    return spans


def _rounded(axis: SearchAxis, value: Any) -> Any:
    """Round a value to about a thousandth of its range, which is finer than anybody builds."""
    if not axis.span:
        return value
    low, high = sorted(axis.span)
    if axis.key.is_whole_number:
        return min(max(round(value), math.ceil(low)), math.floor(high))
    return min(max(round(value, 3 - math.floor(math.log10(high - low))), low), high) + 0.0
