"""`simulate`: timed commands run on the twin, and recorded as a log."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tendon_hand.description.hand_description import source_files
from tendon_hand.description.state import HandState
from tendon_hand.errors import InputError, finite
from tendon_hand.logs.log import Command
from tendon_hand.logs.playback import play
from tendon_hand.logs.recorder import measured_columns, repeatable_log
from tendon_hand.outputs import check_replaceable
from tendon_hand.sim.hand import Hand

MAX_DURATION = 86_400.0  # s
_SETTLING_TIME = 2.0  # s
_UNOBSERVED_PERIOD = 0.1  # s between samples that only show progress
_MAX_STATES = 4000
_REPORTED = (
    "angles", "speeds", "torques", "closures", "lengths", "cord_speeds", "tensions", "anchor_tensions", "slack",
    "contact_forces", "touching",
)  # fmt: skip


@dataclass(frozen=True)
class Run:
    """What `simulate` returns.

    Attributes:
        state: The hand's at the end.
        states: With `keep_states`, about 4,000 at most, from the first to the last.
    """

    state: HandState
    states: list[HandState]

    def to_dict(self) -> dict[str, Any]:
        """The last state, in SI units, as `simulate --json` prints it."""
        parts = {part: dict(getattr(self.state, part)) for part in _REPORTED}
        fingertips = {finger: position.tolist() for finger, position in self.state.fingertips.items()}
        return {"time": round(self.state.time, 7), **parts, "fingertips": fingertips}


def simulate(
    hand: Hand,
    commands: Sequence[Command],
    *,
    seconds: float | None = None,
    out: Path | None = None,
    rate: float = 100.0,
    keep_states: bool = False,
    force: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> Run:
    """Run a simulated hand from a reset.

    Args:
        hand: It is left in its last state.
        commands: In order of time. Each takes hold at the engine step that is nearest to its time.
        seconds: How long to run. Default: until 2 s after the last command.
        out: A CSV to record to, with a row at each sample and at each command.
        rate: Samples a second.
        keep_states: Keep the samples for a plot, thinned out if they are many.
        force: Replace an `out` that is write-protected, edited or not ours.
        progress: Called with the share that is done, from 0 to 1.

    Raises:
        InputError: An argument or a command is wrong, or `out` cannot be written.
        SimulationError: The simulation diverged. The rows so far are kept.
    """
    seconds = checked_duration(commands, seconds, rate)
    columns = list(dict.fromkeys(command.column for command in commands))
    if out:
        check_replaceable(out, source_files(hand.description), force=force)
    period = 1 / rate if out or keep_states else _UNOBSERVED_PERIOD
    states: list[HandState] = []
    with ExitStack() as stack:
        recorder = None
        for time, state, in_force in play(hand, commands, seconds, period, hand.world.timestep):
            if out:
                measured = measured_columns(state)
                # Opened late, so that a first command that is refused costs no earlier log.
                recorder = recorder or stack.enter_context(repeatable_log(out, columns, list(measured)))
                recorder.write(time, in_force, measured)
            if keep_states and (not states or time >= states[-1].time + seconds / _MAX_STATES):
                states.append(state)
            progress(time / (seconds or 1))
    if states and states[-1] is not state:
        states.append(state)
    return Run(state, states)


def checked_duration(commands: Sequence[Command], seconds: float | None, rate: float) -> float:
    """How long to play these commands [s], once the arguments `seconds` and `rate` have been checked."""
    if finite(rate, "`rate=`") <= 0:
        raise InputError(f"`rate=` must be above 0, not {rate:g}")
    if seconds is None:
        seconds = _SETTLING_TIME + (commands[-1].time if commands else 0.0)
        if seconds > MAX_DURATION:
            raise InputError("the commands last over a day. If their times are not seconds, head them `time (ms)`.")
    elif not 0 <= finite(seconds, "`seconds=`") <= MAX_DURATION:
        raise InputError(f"`seconds=` must be from 0 to {MAX_DURATION:g}, not {seconds:g}")
    elif commands and commands[0].time > seconds:
        warnings.warn(f"the run ends before the first command, at {commands[0].time:g} s.", stacklevel=3)
    return seconds
