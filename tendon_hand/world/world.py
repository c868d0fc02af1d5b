"""A compiled model, its state, and the passing of time."""

import operator
from collections.abc import Iterable
from weakref import WeakSet

import mujoco
import numpy as np

from tendon_hand.errors import InputError, SimulationError, finite, shown
from tendon_hand.tendons.description import TendonDescription
from tendon_hand.tendons.readings import Array, TendonReader
from tendon_hand.tendons.winch import Winch
from tendon_hand.world.engine import fault
from tendon_hand.world.snapshot import Derived, Snapshot

_WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION.value
_MOST_STEPS = 2**31 - 1  # the engine counts them in a C int


class World:
    def __init__(self, spec: mujoco.MjSpec, tendons: Iterable[TendonDescription]) -> None:
        """Compile `spec`, which already holds `tendons`."""
        self.model: mujoco.MjModel = spec.compile()
        self.data = mujoco.MjData(self.model)
        self.winches = {
            tendon.drive.name: Winch(tendon.drive, self.model, self.data, self._settle_snapshots)
            for tendon in tendons
            if tendon.drive
        }
        self._scratch = mujoco.MjData(self.model)
        self._reader = TendonReader(self.model, self._scratch)
        self._state_size = mujoco.mj_stateSize(self.model, _WHOLE_STATE)
        self._snapshots: WeakSet[Snapshot] = WeakSet()
        self._warnings = self.data.warning.number
        self._no_warnings = bytes(self._warnings.nbytes)
        self._steps_owed = 0.0

    def step(self, n: int = 1) -> None:
        """Take `n` engine steps."""
        if type(n) is not int or not 0 <= n <= _MOST_STEPS:
            n = _step_count(n)
        try:
            mujoco.mj_step(self.model, self.data, n)
        except mujoco.FatalError as error:
            raise SimulationError(f"the simulation failed. MuJoCo says: {error}") from None
        self._raise_on_fault()

    def advance(self, seconds: float) -> None:
        """Take the nearest whole number of steps. What rounding leaves over counts towards the next call."""
        longest = _MOST_STEPS * self.model.opt.timestep
        if not 0 <= finite(seconds, "seconds") < longest:
            raise InputError(f"seconds must be from 0 to {longest:.0f}, not {seconds}")
        owed = self._steps_owed + seconds / self.model.opt.timestep
        steps = max(round(owed), 0)
        self._steps_owed = owed - steps
        self.step(steps)

    def reset(self, positions: Array) -> None:
        """Return to time 0, at rest at `positions`, with every drive released."""
        mujoco.mj_resetData(self.model, self.data)
        self.data.qpos[:] = positions
        for winch in self.winches.values():
            winch.pull(0.0)
        self._steps_owed = 0.0
        mujoco.mj_forward(self.model, self.data)

    def snapshot(self) -> Snapshot:
        self._raise_on_fault()
        state = np.empty(self._state_size)
        mujoco.mj_getState(self.model, self.data, state, _WHOLE_STATE)
        snapshot = Snapshot(state, self._derive)
        self._snapshots.add(snapshot)
        return snapshot

    def _raise_on_fault(self) -> None:
        # On divergence the engine resets itself and only counts a warning. The count stays until our reset.
        if self._warnings.tobytes() != self._no_warnings:
            raise fault(self.data)

    def _derive(self, state: Array) -> Derived:
        # On scratch data, so that reading never changes what is simulated.
        mujoco.mj_setState(self.model, self._scratch, state, _WHOLE_STATE)
        mujoco.mj_forward(self.model, self._scratch)
        return Derived(self._reader.read(), self._scratch.site_xpos.copy())

    def _settle_snapshots(self) -> None:
        """Work out the snapshots that are still held, while the model is the one that they were taken with."""
        for snapshot in self._snapshots:
            snapshot.derived()
        self._snapshots.clear()


def _step_count(n: int) -> int:
    if hasattr(n, "__index__") and 0 <= operator.index(n) <= _MOST_STEPS:
        return operator.index(n)
    raise InputError(f"the number of steps must be a whole number from 0 to {_MOST_STEPS}, not {shown(n)}")
