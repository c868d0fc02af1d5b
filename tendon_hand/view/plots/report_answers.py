"""The report's headline: one plain line for each question."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tendon_hand.analysis.design_figures import FingerDesign, ServoFit
from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.finger_trial import FingerTrial


class Answer(NamedTuple):
    """`level` is "good", "warning" or "failure"."""

    question: str
    text: str
    level: str


def answers(
    trials: Sequence[FingerTrial], designs: Mapping[str, FingerDesign], servos: str, findings: Sequence[Finding]
) -> list[Answer]:
    """`servos` names those that the designs were judged with."""
    strong = _of_servos(designs, lambda fit: fit.is_strong_enough, lambda fit: fit.torque_margin, needs_torque=True)
    far = _of_servos(designs, lambda fit: fit.turns_far_enough, lambda fit: fit.travel_margin, needs_torque=False)
    return [
        Answer("Does each finger close?", *_closing(trials)),
        Answer("Does each finger reopen?", *_reopening(trials)),
        Answer("Which servos are judged?", f"{servos or 'None'}.", ""),
        Answer("Are they strong enough?", *strong),
        Answer("Do they turn far enough?", *far),
        Answer("Does the hand pass verify?", *_verified(findings)),
    ]


def percent(margin: float) -> str:
    """With its sign, and with enough digits that it does not read as 0."""
    if abs(margin) >= 0.01 or not margin:
        return f"{margin:+z.0%}"
    return np.format_float_positional(100 * margin, precision=1, fractional=False, sign=True, trim="-") + "%"


def _closing(trials: Sequence[FingerTrial]) -> tuple[str, str]:
    steps = {trial.finger: step for trial in trials for step in trial.steps if step.name == "flex 1"}
    unstable = [each.finger for each in trials if each.finger not in steps or steps[each.finger].kind == "unstable"]
    stable = {finger: step for finger, step in steps.items() if finger not in unstable}
    faults = [f"{finger} stops at {step.closure:z.0%}" for finger, step in stable.items() if not step.ok]
    if faults:
        return f"No: {', '.join([*faults, *(f'{finger} is unstable' for finger in unstable)])}.", "failure"
    if unstable:
        return f"Not known: the simulation of {', '.join(unstable)} is unstable.", "failure"
    met = [f"{name} meets the hand at {step.closure:.0%}" for name, step in steps.items() if step.kind == "contact"]
    return f"Yes{'; ' * bool(met)}{', '.join(met)}.", "good"


def _reopening(trials: Sequence[FingerTrial]) -> tuple[str, str]:
    steps = {trial.finger: step for trial in trials for step in trial.steps if step.name == "reopens"}
    stable = {finger: step for finger, step in steps.items() if step.kind != "unstable"}
    if faults := [f"{finger} stays {step.closure:z.0%} closed" for finger, step in stable.items() if not step.ok]:
        return f"No: {', '.join(faults)}.", "failure"
    if untried := [trial.finger for trial in trials if trial.finger not in stable]:
        return f"Not known for {', '.join(untried)}.", "warning"
    return "Yes.", "good"


def _of_servos(
    designs: Mapping[str, FingerDesign],
    passes: Callable[[ServoFit], bool],
    margin_of: Callable[[ServoFit], float | None],
    needs_torque: bool,
) -> tuple[str, str]:
    fitted = {finger: design for finger, design in designs.items() if design.servos}
    unknown = [finger for finger, design in fitted.items() if needs_torque and design.closing_force is None]
    judged = {finger: design.servos for finger, design in fitted.items() if finger not in unknown}
    margins = {
        finger: min((each for each in map(margin_of, fits) if each is not None), default=math.inf)
        for finger, fits in judged.items()
    }
    rest = f" Not known for {', '.join(unknown)}, whose closing force is above its max_tension." * bool(unknown)
    if short := [f"{name} ({percent(margins[name])})" for name, fits in judged.items() if not all(map(passes, fits))]:
        return f"Not for {', '.join(short)}.{rest}", "failure"
    if not judged:
        return rest.strip() or "Not known.", "warning"
    least = min(margins.values())
    spare = f", with a margin of at least {percent(least)}" if math.isfinite(least) else ""
    return f"Yes{spare}.{rest}", "warning" if unknown else "good"


def _verified(findings: Sequence[Finding]) -> tuple[str, str]:
    counts = {level: sum(each.level == level for each in findings) for level in ("failure", "warning")}
    listed = " and ".join(f"{count} {level}{'s' * (count > 1)}" for level, count in counts.items() if count)
    if counts["failure"]:
        return f"No: {listed}.", "failure"
    return (f"Yes, with {listed}." if listed else "Yes."), "good"
