"""`Log`: the commands that a hand was given, and what was measured, over time."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tendon_hand.description.scopes import POSE_VERBS, Key
from tendon_hand.errors import InputError
from tendon_hand.tendons.readings import Array

PREFIXES = {"pull": "pull", "flex": "flex", "reel": "reel", "turn": "servo"} | {
    verb: verb for verb in (*POSE_VERBS, "grip")
}
"""By verb of the hand protocol: how its columns start."""
NO_READING = 1e30  # some drivers send the largest float for "unknown"

PARTS = ("angles", "tensions", "fingertips", "currents", "torques")
"""The kinds of measurement."""
AXES = "xyz"
POSE_PARTS = (*AXES, "qw", "qx", "qy", "qz")

Signal = tuple[str, str]  # one of PARTS, and a name in it


@dataclass(frozen=True, slots=True)
class Command:
    """At `time` [s], a verb of the hand protocol, with a value for one finger, drive or joint.

    `reach` has one for each axis, as in "index_x". Commands that follow each other, with one time and verb, are a call.
    """

    time: float
    verb: str
    target: str
    value: float

    @property
    def column(self) -> str:
        return f"{PREFIXES[self.verb]}_{self.target}"


def give(hand: object, verb: str, values: Mapping[str, float]) -> None:
    """Make one call to a hand, or to a batch of them. The values of `reach` are by finger and axis."""
    if verb != "reach":
        return getattr(hand, verb)(values)
    fingers = dict.fromkeys(name[:-2] for name in values)
    if odd := values.keys() ^ {f"{finger}_{axis}" for finger in fingers for axis in AXES}:
        raise InputError(f"reach takes <finger>_x, <finger>_y and <finger>_z together. Check {min(odd)}.")
    getattr(hand, verb)({finger: [values[f"{finger}_{axis}"] for axis in AXES] for finger in fingers})


def by_axis(points: Mapping[str, Any]) -> dict[str, float]:
    """Points by finger, as the values that `give` takes."""
    return {f"{name}_{axis}": float(at) for name, point in points.items() for axis, at in zip(AXES, point, strict=True)}


def slot_of(verb: str, target: str) -> Key:
    """Commands with the same slot exclude each other at an instant, as `pull` and `flex` of one finger do."""
    return verb if verb in POSE_VERBS else "", target


class Series(NamedTuple):
    """One quantity over time: `times` [s], in order, and as many `values`."""

    times: Array
    values: Array


class Clock(NamedTuple):
    """The clock of a file that was joined to a log. It is `offset` [s] ahead of the commands', and timed `signals`."""

    offset: float
    signals: frozenset[Signal]


@dataclass(frozen=True, eq=False, repr=False)
class Log:
    """A recording, in SI units and the hand's own names. Get one from `read_log`.

    Each series is a pair of arrays, `times` [s] and `values`, and none is empty.

    Attributes:
        name: The name of its file.
        commands: By verb of the hand protocol and finger, drive or joint; for "reach", by finger and axis, as in
            "index_x". A value holds until the next command to its drives.
        angles: Measured, by joint [rad].
        tensions: Measured, by cord [N].
        ignored: The columns, topics and names that had no meaning.
        feedback: The horn joints whose angles are their servos' own readings, and so cannot tell a horn's zero.
        starts_at_reset: Whether a twin recorded it from a reset, so that nothing came before its first row.
        fingertips: Measured, in the world frame, by finger and axis, as in "index_x" [m].
        currents: Measured, by the drive of each servo; positive when closing [A].
        torques: Measured, of each servo's motor, likewise [N·m].
        is_simulated: Whether a twin recorded it, so that no sensor's zero applies.
        settled: Whether it is a table of commands and resting poses. Its times are then the rows' numbers, from 0.
        origin: The time in its file that is 0 here [s].
        clocks: By the name of each file of readings that was joined to it.
        resets: The times at which the twin that recorded it was reset [s].
        followed: The drives whose `turn` commands are their horns' measured angles, as a replay may make them.
        pinned: By object of the twin that recorded it: 1 while it was pinned, and 0 while it was free.
        placed: By object: the times at which it was put somewhere, each with its position [m] and its quaternion.
    """

    name: str
    commands: dict[tuple[str, str], Series]
    angles: dict[str, Series] = field(default_factory=dict)
    tensions: dict[str, Series] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()
    feedback: frozenset[str] = frozenset()
    starts_at_reset: bool = False
    fingertips: dict[str, Series] = field(default_factory=dict)
    currents: dict[str, Series] = field(default_factory=dict)
    torques: dict[str, Series] = field(default_factory=dict)
    is_simulated: bool = False
    settled: bool = False
    origin: float = 0.0
    clocks: dict[str, Clock] = field(default_factory=dict)
    resets: tuple[float, ...] = ()
    followed: frozenset[str] = frozenset()
    pinned: dict[str, Series] = field(default_factory=dict)
    placed: dict[str, Series] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Log {self.name}: {len(self.commands)} commanded and {len(self.measured)} measured series>"

    @property
    def measured(self) -> dict[Signal, Series]:
        """Every measured series, by its kind and name, as in `("angles", "index_mcp")`."""
        return {(part, name): series for part in PARTS for name, series in getattr(self, part).items()}

    @property
    def start(self) -> float:
        """The time of its first entry [s]. It is 0 in a log from `read_log`."""
        return min(float(series.times[0]) for series in (*self.commands.values(), *self.measured.values()))

    @property
    def end(self) -> float:
        """The time of its last entry [s]."""
        return max(float(series.times[-1]) for series in (*self.commands.values(), *self.measured.values()))


def with_measured(log: Log, measured: Mapping[Signal, Series]) -> Log:
    """The log with these measurements in place of its own. Empty series are left out."""
    parts: dict[str, Any] = {part: {} for part in PARTS}
    for (part, name), series in measured.items():
        if len(series.times):
            parts[part][name] = series
    return replace(log, **parts)
