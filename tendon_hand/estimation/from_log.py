"""The estimates of a real hand, made again from a log of its servos' readings."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError
from tendon_hand.estimation.estimated_state import EstimatedState
from tendon_hand.estimation.mirror import PERIOD, Mirror, twin_of
from tendon_hand.logs.column_names import angle_column, tension_column
from tendon_hand.logs.log import Log, Series
from tendon_hand.logs.recorder import repeatable_log


def estimates_of(description: HandDescription, log: Log) -> Iterator[EstimatedState]:
    """One for each 20 ms, with the log's times. Knuckles' angles are used where the log has them."""
    horns = {horn.servo.name: horn for horn in description.plan.horns}
    zeros = {horn.servo.joint: horn.zero for horn in horns.values() if horn.servo.joint in log.angles}
    if log.settled or not zeros:
        raise InputError(
            f"{log.name}: has no servo's angle over time, so nothing can be estimated. Record it with `play --port`."
        )
    mirror = Mirror(twin_of(description))
    positions = {name: Series(times, values + zeros.get(name, 0.0)) for name, (times, values) in log.angles.items()}
    efforts = {horns[drive].servo.joint: series for drive, series in log.torques.items() if drive in horns}
    times = np.unique(np.concatenate([log.angles[name].times for name in zeros])).tolist()
    last = times[0]
    mirror.settle({name: float(positions[name].values[0]) for name in zeros})
    for time in times:
        if time - last > 0.9 * PERIOD:
            mirror.update(_at(positions, last, time), _at(efforts, last, time))
            mirror.advance(time - last)
            state = mirror.state()
            state.time = last = time
            yield state


def write_estimates(path: Path, states: list[EstimatedState]) -> None:
    """As a CSV. A finger that cannot be felt has empty cells for its touch and its force."""
    rows = [
        {angle_column(joint): angle for joint, angle in state.angles.items()}
        | {tension_column(cord, state.angles): tension for cord, tension in state.tensions.items()}
        | {f"touching_{finger}": float(touches) for finger, touches in state.touching.items()}
        | {f"contact_force_{finger}": state.contact_forces[finger] for finger in state.touching}
        for state in states
    ]
    with repeatable_log(path, [], list(dict.fromkeys(name for row in rows for name in row))) as recorder:
        for state, row in zip(states, rows, strict=True):
            recorder.write(state.time, [], row)


def _at(series: dict[str, Series], after: float, time: float) -> dict[str, float]:
    """The latest reading of each that has a new one."""
    latest = {name: (each, each.times.searchsorted(time, "right") - 1) for name, each in series.items()}
    return {name: float(each.values[at]) for name, (each, at) in latest.items() if at >= 0 and each.times[at] > after}
