"""Running a scene, and checking at every step that its constraints hold."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from tendon_hand.errors import SimulationError
from tendon_hand.world.tendon import Tendon, description_of
from tendon_hand.world.world import World

_MAX_LENGTH_ERROR = 0.01
_MAX_COUPLING_ERROR = 0.001
_MIN_MOTION = 1e-6
_STEPS_TO_MOVE = 1000


@dataclass
class SceneCheck:
    """The result of `Scene.check`. Lengths are in metres, but a fixed tendon's have no unit.

    Attributes:
        tendons: How many the scene has.
        couplings: Likewise.
        steps: The engine steps that were taken, which are fewer than asked for if it diverged.
        max_length_error: The furthest that any tendon was past a limit, or from its lock.
        max_coupling_error: The largest residual of an active coupling.
        max_length_change: The furthest that any tendon was from its length at the start.
        us_per_step: CPU time of a single step with the controller, without the checks [µs].
        failures: Why the run failed; empty if it passed.
    """

    tendons: int
    couplings: int
    steps: int = 0
    max_length_error: float = 0.0
    max_coupling_error: float = 0.0
    max_length_change: float = 0.0
    us_per_step: float = 0.0
    failures: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The same as plain values, as `tendon-hand scene --json` prints them."""
        return asdict(self)


def check_run(world: World, step: Callable[[], None], steps: int, progress: Callable[[float], None]) -> SceneCheck:
    """Call `step` this many times, and check the world before the first and after each."""
    tendons = list(world.tendons.values())
    couplings = list(world.couplings.values())
    run = SceneCheck(len(tendons), len(couplings))
    seconds = 0.0
    bounds = [_bounds(tendon) for tendon in tendons]
    starts = [tendon.length for tendon in tendons]
    first_pose = world.data.qpos.copy()
    moved = 0.0
    try:
        while True:
            for tendon, (low, high), start in zip(tendons, bounds, starts, strict=True):
                length = tendon.length
                run.max_length_error = max(run.max_length_error, low - length, length - high)
                run.max_length_change = max(run.max_length_change, abs(length - start))
            run.max_coupling_error = max([run.max_coupling_error, *(abs(c.error) for c in couplings if c.active)])
            moved = max(moved, np.abs(world.data.qpos - first_pose).max(initial=0.0))
            if run.steps == steps:
                break
            began = time.process_time()
            step()
            seconds += time.process_time() - began
            run.steps += 1
            progress(run.steps / steps)
    except SimulationError as error:
        run.failures.append(str(error))
    run.us_per_step = 1e6 * seconds / max(run.steps, 1)
    if run.max_length_error > _MAX_LENGTH_ERROR:
        run.failures.append(f"a limit was passed by {run.max_length_error:.3g}, which is over {_MAX_LENGTH_ERROR}")
    if run.max_coupling_error > _MAX_COUPLING_ERROR:
        run.failures.append(f"a coupling was out by {run.max_coupling_error:.3g}, which is over {_MAX_COUPLING_ERROR}")
    if run.steps >= _STEPS_TO_MOVE and moved < _MIN_MOTION:
        run.failures.append(f"nothing moved in {run.steps} steps")
    return run


def _bounds(tendon: Tendon) -> tuple[float, float]:
    wanted = description_of(tendon).in_force()
    low, high = (wanted.min_length, wanted.max_length) if wanted.held_length is None else [wanted.held_length] * 2
    return -np.inf if low is None else low, np.inf if high is None else high
