"""The data of a fit: which parts of the logs are replayed, and which readings are for training or held out."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.calibration.motor_loads import MOTOR_LOADS
from tendon_hand.calibration.noise import RESOLUTION, find_spikes, noise_std, rms
from tendon_hand.calibration.prediction import Prediction
from tendon_hand.calibration.repeatability import repeatability
from tendon_hand.calibration.sensors import signals_of
from tendon_hand.calibration.settled import command_table, is_predicted
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.logs.log import Log, Series, Signal, with_measured
from tendon_hand.logs.timeline import between, window
from tendon_hand.tendons.readings import Array

MAX_SECONDS = 60.0  # that are replayed; more would cost time and tell little
MAX_POSES = 300  # of each table, for each finger
_WINDOW = 10.0
_MAX_RATE = 100.0  # readings a second
# Every fifth stretch is held out. They are spread out, since fingers may move in turn.
_STRETCH = 1.3
_EVERY = 5
_MIN_MOTION = 50  # resolutions
_MIN_READINGS = 20
_MIN_HELD_OUT = 4


class Source(NamedTuple):
    """One signal of one episode. `clock` names its file, if that was joined to the commands'.

    `start` is the time in the whole log at which the episode starts [s]. A signal that `is_assumed` was not measured:
    it is the spec's own motion, which the fit has to keep.
    """

    episode: int
    signal: Signal
    times: Array
    clock: str | None
    settled: bool
    start: float
    is_assumed: bool

    @property
    def can_ring(self) -> bool:
        return self.signal[0] == "tensions" and not self.settled


@dataclass(frozen=True, eq=False)
class Dataset:
    """One finger's readings from all episodes, end to end.

    Attributes:
        sources: Of each run of readings.
        values: The readings, in SI units.
        source_of: For each reading, its index into `sources`.
        parts: For each reading, its kind, such as "angles".
        is_training: For each reading, whether it is fitted.
        is_held_out: For each reading, whether it is kept to judge the fit.
        repeatability: By kind of reading, where the episodes repeat their commands.
        noise: By kind of reading: the standard deviation that no twin can explain, where the readings tell it.
    """

    sources: list[Source]
    values: Array
    source_of: NDArray[np.intp]
    parts: NDArray[np.str_]
    is_training: NDArray[np.bool_]
    is_held_out: NDArray[np.bool_]
    repeatability: dict[str, float]
    noise: dict[str, float]

    @property
    def has_only_motors(self) -> bool:
        return all(source.signal[0] in MOTOR_LOADS or source.is_assumed for source in self.sources)

    @property
    def is_assumed(self) -> NDArray[np.bool_]:
        """For each reading, whether it is the spec's own and not a measurement."""
        return np.array([source.is_assumed for source in self.sources])[self.source_of]

    @property
    def can_ring(self) -> NDArray[np.bool_]:
        """For each reading, whether it is a cord's tension in a log over time. A stiff cord rings after each jolt."""
        return np.array([source.can_ring for source in self.sources])[self.source_of]

    def residuals(
        self, predictions: Sequence[Prediction], adjust: Callable[[Source, Array], Array] = lambda _, values: values
    ) -> Array:
        """Simulated less measured, from a prediction for each episode: of one hand, or with a row for each of many."""
        simulated = [adjust(source, predictions[source.episode][source.signal]) for source in self.sources]
        return np.concatenate(simulated, axis=-1) - self.values

    def held_out_rms(self, residuals: Array) -> dict[str, float]:
        """By kind of reading, in SI units."""
        parts = self.parts[self.is_held_out]
        return {part: rms(residuals[self.is_held_out][parts == part]) for part in RESOLUTION if part in parts}

    def error(self, residuals: Array, chosen: NDArray[np.bool_]) -> float:
        """One figure by which to rank fits: the geometric mean, over kinds, of the RMS with outliers clipped."""
        logs = []
        for part in np.unique(self.parts[chosen]):
            sizes = np.abs(residuals[chosen & (self.parts == part)])
            logs.append(np.log(np.hypot(rms(np.minimum(sizes, np.quantile(sizes, 0.98))), RESOLUTION[part])))
        return float(np.nan_to_num(np.exp(np.mean(logs)), nan=np.inf))


def verbs_of(description: HandDescription, finger: str, logs: Sequence[Log]) -> set[str]:
    return {verb for log in logs for verb, target in log.commands if target in (finger, *description.closers[finger])}


def episodes_of(description: HandDescription, logs: Sequence[Log]) -> list[Log]:
    """The logs, less spikes and idle sensors. Of long ones, the windows in which each finger moves most."""
    used = {signal for finger in description.fingers for signal in signals_of(description, finger)}
    logs = [log for log in (_cleaned(log, used) for log in logs) if log.measured]
    tables = [part for log in logs if log.settled for part in _parts_of_table(description, log)]
    logs = [log for log in logs if not log.settled]
    if sum(log.end for log in logs) <= MAX_SECONDS + 1:
        return tables + logs
    spans = [(log, start) for log in logs for start in np.arange(0, log.end, _WINDOW).tolist()]
    motion = np.array(
        [[_motion(description, finger, log, start) for finger in description.fingers] for log, start in spans]
    )
    motion /= np.maximum(motion.max(axis=0), 1e-9)
    chosen = list[int]()
    served = np.zeros(len(description.fingers))
    while len(chosen) < MAX_SECONDS / _WINDOW and motion.any():
        chosen.append(int((motion @ (0.1 + served) ** -2).argmax()))
        served += motion[chosen[-1]]
        motion[chosen[-1]] = 0
    return tables + [window(log, start, start + _WINDOW) for log, start in (spans[at] for at in sorted(chosen))]


def dataset_of(
    description: HandDescription, finger: str, episodes: Sequence[Log], hold_out: bool = True
) -> Dataset | str:
    """A finger's readings; or, if they cannot tell anything, the reason."""
    signals = signals_of(description, finger)
    sources = [
        Source(at, signal, log.measured[signal].times, _clock_of(log, signal), log.settled, log.origin, False)
        for at, log in enumerate(episodes)
        for signal in signals
        if signal in log.measured
    ]
    # A joint's own servo reports that joint's angle, which tells nothing of the other knuckles.
    others = [each for each in sources if each.signal[0] != "angles" or each.signal[1] not in description.motors]
    if others and all(source.signal[0] in MOTOR_LOADS for source in others):
        sources = others
    if not verbs_of(description, finger, episodes):
        return "the log never moves it"
    if not sources:
        return "the log measures nothing of it"
    readings = [episodes[source.episode].measured[source.signal].values for source in sources]
    if not any(_moves(each.signal[0], values, each.settled) for each, values in zip(sources, readings, strict=True)):
        if all(source.signal[0] in MOTOR_LOADS for source in sources):
            return "its horn never rests under load. Hold each command for longer, or measure the knuckles"
        return "the log never moves it"
    source_of = np.repeat(np.arange(len(sources)), list(map(len, readings)))
    parts = np.array([source.signal[0] for source in sources])[source_of]
    is_used = np.concatenate([is_predicted(description, episodes[each.episode], each.signal) for each in sources])
    is_held_out = is_used & _held_out(sources) & hold_out
    is_training = is_used & ~is_held_out
    least = _MIN_HELD_OUT if any(source.settled for source in sources) else _MIN_READINGS
    if hold_out and (is_training.sum() < least or is_held_out.sum() < _MIN_HELD_OUT):
        return "the log has too few readings of it"
    repeats = repeatability(episodes, signals)
    noise = _noise(sources, readings, repeats)
    return Dataset(sources, np.concatenate(readings), source_of, parts, is_training, is_held_out, repeats, noise)


def with_assumed(dataset: Dataset, episodes: Sequence[Log], signals: Collection[Signal]) -> Dataset:
    """With these signals of the episodes too, as a prior. All of their readings are fitted."""
    sources, values = list(dataset.sources), [dataset.values]
    for at, log in enumerate(episodes):
        for signal in signals:
            sources.append(Source(at, signal, log.measured[signal].times, None, log.settled, log.origin, True))
            values.append(log.measured[signal].values)
    source_of = np.repeat(np.arange(len(sources)), [len(source.times) for source in sources])
    added = (0, len(source_of) - len(dataset.values))
    return replace(
        dataset,
        sources=sources,
        values=np.concatenate(values),
        source_of=source_of,
        parts=np.array([source.signal[0] for source in sources])[source_of],
        is_training=np.pad(dataset.is_training, added, constant_values=True),
        is_held_out=np.pad(dataset.is_held_out, added),
    )


def _parts_of_table(description: HandDescription, table: Log) -> Iterator[Log]:
    """Its first rows; and for a finger that starts to move only late in those, as many from there on."""
    commands = command_table(table)
    firsts = []
    for finger, drives in description.closers.items():
        own = commands[:, [target in (finger, *drives) for _, target in table.commands]]
        firsts += np.flatnonzero((own != own[0]).any(axis=1))[:1].tolist()
    spans = [[0, MAX_POSES]]
    for first in sorted(firsts):
        if first > spans[-1][1]:
            spans.append([first, first + MAX_POSES])
        elif first > spans[-1][1] - MAX_POSES / 2:
            spans[-1][1] = first + MAX_POSES
    return (part for start, end in spans if (part := window(table, start, end)).measured)


def _clock_of(log: Log, signal: Signal) -> str | None:
    return next((file for file, clock in log.clocks.items() if signal in clock.signals), None)


def _held_out(sources: Sequence[Source]) -> NDArray[np.bool_]:
    """Every fifth stretch of time, or every fifth row of a table."""
    longest = max((float(source.times.max()) for source in sources if not source.settled), default=0.0)
    stretch = min(_STRETCH, longest / (2 * _EVERY)) or _STRETCH
    stretches = np.concatenate([source.times // (1 if source.settled else stretch) for source in sources])
    return np.asarray(stretches % _EVERY == _EVERY - 2)


def _noise(sources: Sequence[Source], readings: Sequence[Array], repeats: Mapping[str, float]) -> dict[str, float]:
    noise = dict(repeats)
    for part in RESOLUTION:
        pairs = zip(sources, readings, strict=True)
        if stds := [noise_std(values) for each, values in pairs if each.signal[0] == part and not each.settled]:
            noise[part] = max(rms(np.array(stds)), repeats.get(part, 0.0))
    return {part: max(std, RESOLUTION[part]) for part, std in noise.items()}


def _moves(part: str, values: Array, settled: bool = False) -> bool:
    least = max(0.0 if settled else 12 * noise_std(values), _MIN_MOTION * RESOLUTION[part])
    return len(values) > 1 and float(np.ptp(values)) > least


def _motion(description: HandDescription, finger: str, log: Log, start: float) -> float:
    measured = log.measured
    total = 0.0
    for signal in measured.keys() & signals_of(description, finger):
        if _moves(signal[0], values := between(measured[signal], start, start + _WINDOW).values):
            total += float(values.std()) / RESOLUTION[signal[0]]
    return total


def _cleaned(log: Log, used: set[Signal]) -> Log:
    log = replace(log, origin=0.0)  # a window's then counts from the log's start
    measured = {signal: series for signal, series in log.measured.items() if signal in used}
    if log.settled:
        return with_measured(log, measured)
    for signal, (times, values) in measured.items():
        is_due = np.diff(np.rint(times * _MAX_RATE), prepend=-1) > 0
        keep = is_due & ~find_spikes(signal[0], values)
        measured[signal] = Series(times[keep], values[keep])
    return with_measured(log, measured)
