"""A bag's trajectories, as the positions that the node commands while it follows them."""

import math
import warnings
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from tendon_hand.errors import InputError
from tendon_hand.logs.bag_messages import TimedTrajectory
from tendon_hand.logs.log import Series
from tendon_hand.logs.trajectory import SAMPLE_PERIOD, Trajectory

_MAX_SAMPLES = 20_000_000


def sample_trajectories(
    place: str,
    messages: Iterable[TimedTrajectory],
    others: Mapping[str, Series],
    position_at: Callable[[str, float], float],
    end: float,
) -> dict[str, Series]:
    """By name: its commanded positions. A message that the node would drop is skipped, with a warning.

    Args:
        place: The bag and the topic, for messages.
        messages: In order of arrival.
        others: By each name that takes a position: its other commands, in order of time. One that is no position,
            such as a pull, is NaN. Each takes its name out of a running trajectory.
        position_at: Where a name is at a time. A trajectory sets off from there if the name has no target.
        end: When the bag ends [s].
    """
    parts: dict[str, list[Series]] = {}
    running: tuple[Trajectory, float] | None = None
    faults = []
    count = 0

    def finish(until: float) -> None:
        nonlocal count
        if not running:
            return
        trajectory, began = running
        steps = math.ceil(min(trajectory.end - began, until - began) / SAMPLE_PERIOD - 1e-3)
        if (count := count + steps * len(trajectory.names)) > _MAX_SAMPLES:
            raise InputError(f"{place}: past the limit of {_MAX_SAMPLES:,} commands. Split the bag.")
        times = began + SAMPLE_PERIOD * np.arange(max(steps, 1))
        for name, positions in trajectory.positions_at(times + SAMPLE_PERIOD).items():
            taken_at = np.append(others[name].times, math.inf)[np.searchsorted(others[name].times, began, "right")]
            parts.setdefault(name, []).append(Series(times[times < taken_at], positions[times < taken_at]))

    def start_position(name: str, now: float) -> float:
        candidates = [(-math.inf, math.nan)]
        if at := np.searchsorted(others[name].times, now, "right"):
            candidates.append((others[name].times[at - 1], others[name].values[at - 1]))
        if name in parts:
            candidates.append((parts[name][-1].times[-1], parts[name][-1].values[-1]))
        if running and name in running[0].names:
            candidates.append((running[1], running[0].at(now)[name]))
        target = max(candidates, key=lambda candidate: candidate[0])[1]
        return position_at(name, now) if math.isnan(target) else float(target)

    for now, start, message in messages:
        try:
            if unknown_names := set(message.joint_names) - others.keys():
                raise InputError(f"{min(unknown_names)} takes no position.")
            present = {name: start_position(name, now) for name in message.joint_names}
            following = (Trajectory(message, present, now, start), now) if message.points else None
        except InputError as error:
            faults.append(error)
            continue
        finish(now)
        running = following
    finish(end)
    if faults:
        warnings.warn(f"{place}: skipped {len(faults)} that the node would drop. The first: {faults[0]}", stacklevel=2)
    return {name: Series(*map(np.concatenate, zip(*each, strict=True))) for name, each in parts.items()}
