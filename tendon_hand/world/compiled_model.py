"""One `MjModel` with its `MjData`, and forward passes on scratch data that leave the simulation alone."""

from weakref import WeakSet

import mujoco
import numpy as np
from numpy.lib.stride_tricks import as_strided

from tendon_hand.tendons.friction import EyeletMonitor
from tendon_hand.tendons.readings import Array, TendonReader, TendonReadings
from tendon_hand.world.engine_errors import fault
from tendon_hand.world.snapshot import SitesAndContacts, Snapshot

_WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION.value


class CompiledModel:
    def __init__(self, model: mujoco.MjModel) -> None:
        self.model = model
        self.data = mujoco.MjData(model)
        # Forward passes run on scratch data, so that reading never changes what is simulated.
        self._scratch = mujoco.MjData(model)
        self._reader: TendonReader | None = None
        self._forwarded: Array | None = None
        self._observed = b""
        self._readings: TendonReadings | None = None
        self._state_size = mujoco.mj_stateSize(model, _WHOLE_STATE)
        self._snapshots: WeakSet[Snapshot] = WeakSet()
        # On divergence the engine resets itself and only counts a warning. The count stays until our reset.
        # These bytes run from the first count to the last. A view with gaps would take ten times as long to read.
        counts = self.data.warning.number
        span = (len(counts) - 1) * counts.strides[0] // counts.itemsize + 1
        self.warnings = as_strided(counts, (span,), (counts.itemsize,)).data
        self.no_warnings = bytes(self.warnings.nbytes)
        self.eyelets = EyeletMonitor(model, self.data)

    def raise_on_fault(self) -> None:
        if self.warnings.tobytes() != self.no_warnings and self.data.warning.number.any():
            raise fault(self.data)
        if self.eyelets.has_failed:
            self.eyelets.check()

    def state(self) -> Array:
        self.raise_on_fault()
        state = np.empty(self._state_size)
        mujoco.mj_getState(self.model, self.data, state, _WHOLE_STATE)
        return state

    def set_state(self, state: Array) -> None:
        mujoco.mj_setState(self.model, self.data, state, _WHOLE_STATE)

    def snapshot(self) -> Snapshot:
        snapshot = Snapshot(self.state(), self._tendons_at, self._sites_and_contacts_at)
        self._snapshots.add(snapshot)
        return snapshot

    def observe(self) -> mujoco.MjData:
        """Data after a forward pass on the present state. It is good until the next look."""
        state = self.state()
        if (key := state.tobytes()) != self._observed:
            self._forward(state)
            self._observed = key
            self._readings = None
        return self._scratch

    @property
    def reader(self) -> TendonReader:
        if self._reader is None:
            self._reader = TendonReader(self.model, self._scratch)
        return self._reader

    def readings(self) -> TendonReadings:
        self.observe()
        if self._readings is None:
            self._readings = self.reader.read()
        return self._readings

    def before_edit(self) -> None:
        """Work out the snapshots that are still held, while the model is the one that they were taken with."""
        for snapshot in self._snapshots:
            snapshot.tendons()
            snapshot.surroundings()
        self._snapshots.clear()
        self._forwarded = None
        self._observed = b""

    def before_tendon_edit(self) -> None:
        self.before_edit()
        self._reader = None

    def _forward(self, state: Array) -> None:
        if state is not self._forwarded:
            mujoco.mj_setState(self.model, self._scratch, state, _WHOLE_STATE)
            mujoco.mj_forward(self.model, self._scratch)
            self._forwarded = state
            self._observed = b""

    def _tendons_at(self, state: Array) -> TendonReadings:
        self._forward(state)
        return (self._reader or self.reader).read()

    def _sites_and_contacts_at(self, state: Array) -> SitesAndContacts:
        self._forward(state)
        return SitesAndContacts(self._scratch.site_xpos.copy(), self._contact_forces())

    def _contact_forces(self) -> list[tuple[int, int, float]]:
        data = self._scratch
        presses = []
        for at in range(data.ncon):
            if min(geoms := data.contact.geom[at]) >= 0:
                mujoco.mj_contactForce(self.model, data, at, wrench := np.empty(6))
                first, second = self.model.geom_bodyid[geoms].tolist()
                presses.append((first, second, float(wrench[0])))
        return presses
