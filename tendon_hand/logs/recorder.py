"""Writing a log as it happens."""

import csv
import io
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tendon_hand.description.state import HandState
from tendon_hand.errors import InputError, TendonHandError
from tendon_hand.files import as_cell, write_atomically
from tendon_hand.logs.column_names import (
    LENGTH_PREFIX,
    LOG_VERSION,
    PINNED_PREFIX,
    VERSION_COLUMN,
    angle_column,
    tension_column,
)
from tendon_hand.logs.csv_table import TIME
from tendon_hand.logs.log import Command
from tendon_hand.outputs import mark_file, output_writer
from tendon_hand.sim.hand import Hand


def measured_columns(state: HandState) -> dict[str, float]:
    """A state as a log holds it: angles by joint, tensions by cord, and lengths."""
    angles = {angle_column(joint): angle for joint, angle in state.angles.items()}
    tensions = {tension_column(cord, state.angles): tension for cord, tension in state.tensions.items()}
    return angles | tensions | {LENGTH_PREFIX + cord: length for cord, length in state.lengths.items()}


def twin_columns(hand: Hand) -> dict[str, float]:
    """As `measured_columns`, with whether each object is pinned, so that a replay lets it go at the same time."""
    pinned = {PINNED_PREFIX + name: float(hand.world.bodies[name].pinned) for name in hand.objects}
    return pinned | measured_columns(hand.state())


class Recorder:
    """Writes a log's rows. `live_log` and `repeatable_log` open one, once `check_replaceable` has passed its file."""

    def __init__(self, put: Callable[[bytes], object], commands: Sequence[str], measured: Sequence[str]) -> None:
        self._put = put
        self._commands = list(commands)
        self._measured = list(measured)
        self._time = -math.inf

    def write(self, time: float, in_force: Iterable[Command], measured: Mapping[str, float]) -> None:
        """A cell stays empty where there is no command or no reading. Rows of one instant are set 0.1 µs apart."""
        self._time = round(max(time, self._time + 1e-7), 7)
        self._write(in_force, measured)

    def write_reset(self, time: float, in_force: Collection[Command]) -> None:
        """Two rows with one time mark a reset of the twin."""
        self.write(time, in_force, {})
        self._write(in_force, {})

    def _write(self, in_force: Iterable[Command], measured: Mapping[str, float]) -> None:
        given = {command.column: repr(float(command.value)) for command in in_force}
        commands = (given.get(column, "") for column in self._commands)
        readings = (f"{measured[column]:z.7g}" if column in measured else "" for column in self._measured)
        self._put(f"{','.join([repr(self._time), *commands, *readings])},{LOG_VERSION}\n".encode())


@contextmanager
def live_log(path: Path, commands: Sequence[str], measured: Sequence[str]) -> Iterator[Recorder]:
    """The log of a run that cannot be repeated. It has no mark, and each row goes to the system whole and at once."""

    def put(row: bytes) -> None:
        try:
            while row:
                row = row[file.write(row) :]
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}. The rows so far are kept.") from None

    write_atomically(path, _header(commands, measured))
    try:
        mark_file(path).unlink(missing_ok=True)
        file = path.open("ab", buffering=0)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Check the folder.") from None
    with file:
        yield Recorder(put, commands, measured)


@contextmanager
def repeatable_log(path: Path, commands: Sequence[str], measured: Sequence[str]) -> Iterator[Recorder]:
    """The log of a run that can be repeated. It is marked, and takes the place of `path` when the run ends or stops.

    If it cannot be written, or the process is killed, the earlier file stays.
    """
    stop: BaseException | None = None
    with output_writer(path) as file:
        file.write(_header(commands, measured))
        try:
            yield Recorder(file.write, commands, measured)
        except (TendonHandError, KeyboardInterrupt) as error:
            stop = error
    if stop:
        raise stop


def _header(commands: Sequence[str], measured: Sequence[str]) -> bytes:
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(map(as_cell, [TIME, *commands, *measured, VERSION_COLUMN]))
    return header.getvalue().encode()
