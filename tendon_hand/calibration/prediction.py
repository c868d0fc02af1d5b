"""What the twin's sensors read at each of a log's measurements, under the log's commands."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from tendon_hand.calibration.sensors import reported_current, sensor_zeros
from tendon_hand.calibration.settled import as_timed, starting_pose
from tendon_hand.compiler.plan import HornPlan
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.indices import ModelIndices
from tendon_hand.logs.log import AXES, Log, Signal
from tendon_hand.logs.playback import Player, set_objects
from tendon_hand.logs.timeline import schedule, with_lead_in
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.rollouts import Rollouts
from tendon_hand.tendons.readings import Array

Prediction = dict[Signal, Array]


def predict(hand: Hand, log: Log, progress: Callable[[float], None] = lambda share: None) -> Prediction:
    """A value for each measurement. Raises `SimulationError` if the hand diverges."""
    sampler = _Sampler(hand.description, log, hand.model.opt.timestep)
    horns = {horn.servo.name: horn for horn in hand.description.plan.horns}
    table = np.empty((len(sampler.times), len(sampler.rows)))
    hand.reset()
    sampler.set_starting_pose(hand.indices, hand.data.qpos)
    for row in sampler.run(hand):
        state = hand.state()
        for column, (part, name) in enumerate(sampler.rows):
            if part == "fingertips":
                table[row, column] = state.fingertips[name[:-2]][AXES.index(name[-1])]
            elif part in ("currents", "torques"):
                pull = _pull_on(horns[name], list(state.tensions)) @ list(state.tensions.values())
                table[row, column] = pull * horns[name].radius
            else:
                table[row, column] = getattr(state, part)[name]
        if not row % 100:
            progress(row / len(table))
    return {signal: sampler.read(signal, table[:, column]) for column, signal in enumerate(sampler.rows)}


def predict_batch(description: HandDescription, hands: Rollouts, log: Log) -> Prediction:
    """A row for each hand, and a column for each measurement. The row of a hand that diverged is NaN."""
    sampler = _Sampler(description, log, hands.timestep, fold=True)
    horns = description.plan.horns
    pulls = np.transpose([_pull_on(horn, hands.names["tensions"]) for horn in horns])
    radii = np.transpose([hands.horn_radii(horn.servo.name) for horn in horns])
    tips = list(hands.indices.tips.values())
    names = hands.names | {part: [horn.servo.name for horn in horns] for part in ("currents", "torques")}
    names["fingertips"] = [f"{finger}_{axis}" for finger in hands.indices.tips for axis in AXES]
    qpos = hands.batch.bind("qpos")
    readers: dict[str, Callable[[], Array]] = {
        "angles": qpos.copy,  # turned into angles all at once
        "tensions": hands.tensions,
        "fingertips": lambda: hands.placed("site_xpos")[:, tips].reshape(-1, len(names["fingertips"])),
        **dict.fromkeys(("currents", "torques"), lambda: hands.tensions() @ pulls * radii),
    }
    readings: dict[str, list[Array]] = {part: [] for part, _ in sampler.rows}
    hands.reset()
    sampler.set_starting_pose(hands.indices, qpos)
    for _ in sampler.run(hands):
        for part, rows in readings.items():
            rows.append(readers[part]())
    tables = {part: np.where(hands.failed[:, None], np.nan, each) for part, each in readings.items()}
    if "angles" in tables:
        tables["angles"] = hands.indices.read(tables["angles"])
    return {
        (part, name): sampler.read((part, name), tables[part][:, :, names[part].index(name)]).T
        for part, name in sampler.rows
    }


def _pull_on(horn: HornPlan, cords: Sequence[str]) -> Array:
    """From the cords' tensions to the net pull on a horn's rim.

    That is a real motor's load at rest. The twin's own motor will not do: it jolts at each step of a logged angle.
    """
    return np.array([(cord == horn.cord) - (cord == horn.extensor) for cord in cords], float)


class _Sampler:
    """Plays a log, and stops at each engine step at which anything was measured.

    Attributes:
        times: Of the stops [s].
        rows: By signal: the stop of each of its measurements.
    """

    def __init__(self, description: HandDescription, log: Log, timestep: float, fold: bool = False) -> None:
        self._zeros = sensor_zeros(description, log)
        self._servos = {horn.servo.name: horn.servo for horn in description.plan.horns}
        self._pose = starting_pose(description, log)
        when_open = {("angles", joint): zero for joint, zero in self._zeros.items()}
        for finger, tip in description.fingertips({}).items() if log.fingertips else ():
            when_open |= {("fingertips", f"{finger}_{axis}"): at for axis, at in zip(AXES, tip, strict=True)}
        self._log = as_timed(description, log, fold) if log.settled else with_lead_in(log, when_open)
        self._timestep = timestep
        steps = {signal: np.rint(series.times / timestep) for signal, series in self._log.measured.items()}
        stops = np.unique(np.concatenate(list(steps.values())))
        self.times: Array = stops * timestep
        self.rows: dict[Signal, NDArray[np.intp]] = {
            signal: np.searchsorted(stops, own) for signal, own in steps.items()
        }

    def set_starting_pose(self, indices: ModelIndices, qpos: Array) -> None:
        for name, reading in self._pose.items():
            at = indices.joint_names.index(name)
            angle = np.clip(reading - self._zeros[name], *indices.limits[at])
            qpos[..., indices.positions[at]] = indices.zeros[at] + indices.signs[at] * angle

    def run(self, hand: Hand | Rollouts) -> Iterator[int]:
        """Yields the number of each stop, once the commands of that step are given."""
        player = Player(hand, schedule(self._log), self._timestep, resets=self._log.resets)
        since = -np.inf
        for row, time in enumerate(self.times.tolist()):
            player.advance_to(time)
            set_objects(hand, self._log, since, since := time + self._timestep / 2)
            yield row

    def read(self, signal: Signal, by_stop: Array) -> Array:
        """What a signal's sensor reads at each of its measurements, given the twin's own value at each stop."""
        part, name = signal
        values = by_stop[self.rows[signal]]
        if part == "angles":
            return values + self._zeros[name]
        return reported_current(self._servos[name], values) if part == "currents" else values
