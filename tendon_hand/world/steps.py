"""Seconds as a whole number of engine steps."""


def steps_in(seconds: float, timestep: float, at_least: int | None = None) -> int:
    """The nearest number."""
    steps = round(seconds / timestep)
    return steps if at_least is None else max(steps, at_least)


def steps_due(seconds: float, timestep: float, owed: float, *, round_down: bool = False) -> tuple[int, float]:
    """The nearest number, with the part of a step that is `owed` from before; and the part that is owed after it."""
    owed += seconds / timestep
    steps = max(int(owed + 1e-9) if round_down else round(owed), 0)
    return steps, owed - steps
