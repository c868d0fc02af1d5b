"""What commissioning cannot sense: given as arguments, or asked of the user."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from tendon_hand.description.axes import axes_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, nearest, shown, unknown

Ask = Callable[[str], str]
DIRECTIONS = {"up": 1, "down": -1}
_JOG_DEGREES = 2


def drives_named(description: HandDescription, name: str, argument: str) -> tuple[str, ...]:
    if name not in (names := (*description.fingers, *axes_of(description))):
        raise InputError(f"`{argument}=`: {unknown('finger', name, names)}")
    return description.closers.get(name, (name,))


def by_drive(
    description: HandDescription, given: Mapping[str, Any] | None, argument: str, allowed: Collection[Any]
) -> dict[str, Any]:
    """An argument's values, which are by finger or drive."""
    values = {}
    for name, value in (given or {}).items():
        drive, *others = drives_named(description, name, argument)
        if others:
            raise InputError(f"`{argument}=`: several drives close {name}. Name each: {drive}, {', '.join(others)}.")
        if isinstance(value, bool) or value not in allowed:
            wanted = f"from {allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else " or ".join(allowed)
            raise InputError(f"`{argument}=`: {name} must be {wanted}, not {shown(value)}.")
        values[drive] = int(value) if isinstance(allowed, range) else value
    return values


def choose(ask: Ask, question: str, choices: Collection[str], hint: str = "") -> str:
    """Ask until the answer is one of `choices`, in any letter case."""
    folded = {choice.casefold(): choice for choice in choices}
    listed = f"[{hint or ', '.join(choices)}]"
    prompt = f"{question} {listed}"
    while (answer := ask(prompt).strip().casefold()) not in folded:
        guess = nearest(answer, choices)
        prompt = f"Did you mean {guess}? {listed}" if guess else f"{question} {listed}"
    return folded[answer]


def jog(ask: Ask, task: str, position: int, steps_per_degree: float, go: Callable[[int], int]) -> int:
    """Let the user turn a servo. `go` takes a position in its steps, and returns the one that it went to."""
    prompt = f"{task} Each + or - turns it {_JOG_DEGREES}°, as in +++. Then type ok."
    while (answer := ask(f"{prompt} [at {position}]").strip().casefold()) != "ok":
        position = go(position + round((answer.count("+") - answer.count("-")) * _JOG_DEGREES * steps_per_degree))
        prompt = "+, - or ok"
    return position
