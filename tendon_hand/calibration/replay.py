"""`replay`: a log's commands played through the twin, and its error against what was measured."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tendon_hand.calibration.clocks import runs_of
from tendon_hand.calibration.motor_loads import comparable
from tendon_hand.calibration.noise import find_spikes, rms
from tendon_hand.calibration.prediction import predict
from tendon_hand.calibration.repeatability import repeatability
from tendon_hand.calibration.settled import is_predicted
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError
from tendon_hand.estimation.estimated_state import EstimatedState
from tendon_hand.estimation.from_log import estimates_of
from tendon_hand.logs.log import PARTS, Log
from tendon_hand.logs.reading import AngleUnit, LogSource, as_logs, description_of
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Fidelity, Overrides
from tendon_hand.tendons.readings import Array


@dataclass(frozen=True, eq=False)
class Track:
    """One signal, such as a joint's angle, as measured and as simulated, in SI units.

    Attributes:
        times: Of the readings [s]; in a table of resting poses, their rows, from 0.
        measured: The log's readings.
        simulated: The twin's, at the same times.
        is_spike: For each reading, whether it is taken for a fault of the sensor.
    """

    times: Array
    measured: Array
    simulated: Array
    is_spike: NDArray[np.bool_]

    @property
    def errors(self) -> Array:
        """Simulated less measured, without the spikes; or with them, if there is nothing else."""
        errors = self.simulated - self.measured
        return errors if self.is_spike.all() else errors[~self.is_spike]


@dataclass(frozen=True, eq=False, repr=False)
class Replay:
    """What `replay` returns.

    Attributes:
        log: The log that was played.
        angles: A track for each measured joint.
        tensions: A track for each measured cord.
        fingertips: A track for each measured coordinate of a fingertip, as in "index_x".
        currents: A track for each servo whose current was measured, by drive.
        torques: A track for each servo whose torque was measured, by drive.
    """

    log: Log
    angles: dict[str, Track]
    tensions: dict[str, Track]
    fingertips: dict[str, Track] = field(default_factory=dict)
    currents: dict[str, Track] = field(default_factory=dict)
    torques: dict[str, Track] = field(default_factory=dict)
    _estimate: Callable[[], Iterable[EstimatedState]] = list

    @cached_property
    def estimates(self) -> list[EstimatedState]:
        """A real hand's estimates for every 20 ms, worked out again from its servos' readings."""
        return list(self._estimate())

    def __repr__(self) -> str:
        errors = ", ".join(f"{part} {error:.3g}" for part, error in self.rms.items())
        return f"<Replay of {self.log.name}, RMS error: {errors}>"

    @property
    def rms(self) -> dict[str, float]:
        """The RMS error of each kind of reading that the log has, such as "angles", in SI units."""
        errors = {part: [track.errors for track in getattr(self, part).values()] for part in PARTS}
        return {part: rms(np.concatenate(each)) for part, each in errors.items() if each}

    @property
    def repeatability(self) -> dict[str, float]:
        """By kind of reading: the hand's own standard deviation where the log repeats its commands, in SI units."""
        return repeatability([self.log])

    def to_dict(self) -> dict[str, Any]:
        """The errors, in SI units, as `tendon-hand replay --json` prints them."""
        return {
            "seconds": 0.0 if self.log.settled else self.log.end,
            "poses": int(self.log.end) + 1 if self.log.settled else 0,
            "clock_offsets": {file: clock.offset for file, clock in self.log.clocks.items()},
            "rms": self.rms,
            "repeatability": self.repeatability,
            **{part: {name: _summary(track) for name, track in getattr(self, part).items()} for part in PARTS},
            "ignored": list(self.log.ignored),
        }


def replay(
    log: LogSource | Sequence[LogSource],
    *,
    spec: SpecPath | HandDescription = None,
    fidelity: Fidelity = None,
    drive: str | None = None,
    overrides: Overrides = None,
    settled: bool = False,
    rename: Mapping[str, str] | None = None,
    angles: AngleUnit = None,
    progress: Callable[[float], None] | None = None,
) -> Replay:
    """Play a log's commands through the twin, and compare it with the log's measurements.

    Args:
        log: The path of a CSV, a ROS 2 bag or a LeRobot dataset; or a `Log`. Or a list of one run's files: that with
            the commands, and others of readings, whose clocks' offsets are found.
        spec: The path of the twin's spec, or its description. Default: the shipped hand.
        fidelity: As `Hand.load` takes it.
        drive: As `Hand.load` takes it.
        overrides: As `Hand.load` takes them.
        settled: As `read_log` takes it.
        rename: As `read_log` takes it.
        angles: As `read_log` takes it.
        progress: Called with the share that is done, from 0 to 1.

    Returns:
        Each signal as measured and as simulated, and the errors.

    Raises:
        InputError: The log, the spec or an argument is wrong.
        SimulationError: The twin diverged.
    """
    description = description_of(spec, fidelity=fidelity, drive=drive, overrides=overrides)
    given = as_logs(log, description, rename, angles, settled)
    files = [comparable(description, each) for each in given]
    log, *others = runs_of(description, files)
    if others:
        raise InputError(f"{log.name} and {others[0].name} are separate runs. Replay one at a time.")
    simulated = predict(Hand(description), log, progress or (lambda share: None))
    tracks: dict[str, dict[str, Track]] = {part: {} for part in PARTS}
    for (part, name), (times, values) in log.measured.items():
        is_spike = np.zeros(len(times), bool) if log.settled else find_spikes(part, values)
        kept = is_predicted(description, log, (part, name))
        tracks[part][name] = Track(times[kept], values[kept], simulated[part, name][kept], is_spike[kept])
    # The comparison keeps a servo's load only where it rests, and the estimates need all of it.
    whole = next((each for each in given if each.torques), given[0])
    return Replay(log, **tracks, _estimate=partial(estimates_of, description, whole))


def _summary(track: Track) -> dict[str, float]:
    errors = track.errors
    return {
        "rms": rms(errors),
        "mean": float(errors.mean()),
        "worst": float(np.abs(errors).max()),
        "readings": len(track.times),
        "spikes": int(track.is_spike.sum()),
    }
