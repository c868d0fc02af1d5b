"""Playing timed commands through a hand, and logging what it does."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tendon_hand.files import atomic_writer
from tendon_hand.fit.commands import LOG_VERSION, VERSION_COLUMN, Command
from tendon_hand.fit.csv_table import TIME, as_heading
from tendon_hand.hand.hand import Hand
from tendon_hand.hand.state import HandState

Sample = tuple[HandState, list[Command]]  # and the commands in force from then on


def play(hand: Hand, commands: Sequence[Command], seconds: float, period: float) -> Iterator[Sample]:
    """Run from a reset for `seconds`. Samples come every `period`, at each command and at the end.

    A command takes hold at the engine step nearest to its time.
    """
    timestep = hand.model.opt.timestep
    end, stride = round(seconds / timestep), max(round(period / timestep), 1)
    waiting = deque(commands)
    in_force: dict[str, Command] = {}
    hand.reset()
    step = 0
    while True:
        while waiting and round(waiting[0].time / timestep) <= step:
            command = waiting.popleft()
            command.apply(hand)
            in_force.pop(command.target, None)
            in_force[command.target] = command
        yield hand.state(), list(in_force.values())
        if step == end:
            return
        stop = min(end, (step // stride + 1) * stride, round(waiting[0].time / timestep) if waiting else end)
        hand.step(stop - step)
        step = stop


def measured_columns(state: HandState) -> dict[str, float]:
    """A state as a log holds it: angles by joint, tensions by cord, and lengths."""
    return state.angles | state.tensions | {f"length_{cord}": length for cord, length in state.lengths.items()}


def logged(samples: Iterable[Sample], path: Path, commands: Sequence[Command]) -> Iterator[Sample]:
    """Pass the samples on, and write them as a CSV that appears once the last has passed."""
    command_columns = list(dict.fromkeys(command.column for command in commands))
    with atomic_writer(path) as file:
        row_text = io.StringIO()
        writer = csv.writer(row_text, lineterminator="\n")
        for index, (state, in_force) in enumerate(samples):
            measured, given = measured_columns(state), {command.column: command.value for command in in_force}
            if index == 0:
                writer.writerow(map(as_heading, [TIME, *command_columns, *measured, VERSION_COLUMN]))
            readings = (f"{value:z.7g}" for value in measured.values())
            writer.writerow([round(state.time, 7), *map(given.get, command_columns), *readings, LOG_VERSION])
            file.write(row_text.getvalue().encode())
            row_text.seek(0)
            row_text.truncate()
            yield state, in_force
