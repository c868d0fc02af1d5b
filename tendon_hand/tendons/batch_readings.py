"""Tensions in every simulation of a batch, by the law that `TendonReader` applies to one."""

from contextlib import suppress
from copy import copy

import mujoco
import numpy as np
from mujoco.batch import Batch, SimulationError
from numpy.typing import NDArray

from tendon_hand.tendons.readings import Array, TendonReader, tendon_motors
from tendon_hand.tendons.tension_terms import are_cables, cable_tension, have_other_terms


class BatchTensionReader:
    """Springs, dampers and drives are summed on whole arrays, at the cost of about a step.

    A batch keeps no constraint forces. So if one of the tendons has friction, a stop or a coupling, each simulation
    is read in turn by a `TendonReader`, on one thread.
    """

    def __init__(self, batch: Batch, tendons: list[int]) -> None:
        self._batch = batch
        self._tendons = tendons
        self._is_plain = not have_other_terms(_AnyOfBatch(batch))[tendons].any()
        self._motors = tendon_motors(batch.model)
        self._stage = mujoco.mjtStage.mjSTAGE_ACC if self._motors else mujoco.mjtStage.mjSTAGE_VEL  # which is cheaper
        self._cables = are_cables(batch.model)

    def read(self, skipped: NDArray[np.bool_]) -> Array:
        """A row for each simulation and a column for each tendon [N]. The rows that are `skipped` mean nothing."""
        return self._read_arrays() if self._is_plain else self._read_each(skipped)

    def _read_arrays(self) -> Array:
        batch = self._batch
        lengths, speeds, forces = map(batch.bind, ("ten_length", "ten_velocity", "actuator_force"))
        with suppress(SimulationError):  # the next step flags it
            batch.forward(stage=self._stage.value)
        stiffness, damping, rests = (
            getattr(batch.model, field) if (own := batch.expanded(field)) is None else own
            for field in ("tendon_stiffness", "tendon_damping", "tendon_lengthspring")
        )
        spring = stiffness * (lengths - np.clip(lengths, rests[..., 0], rests[..., 1]))
        damper = damping * speeds
        tensions = np.where(self._cables, cable_tension(spring, damper), spring + damper)
        for _, tendon, output, _, gear in self._motors:
            tensions[:, tendon] -= gear * forces[:, output]
        return tensions[:, self._tendons]

    def _read_each(self, skipped: NDArray[np.bool_]) -> Array:
        batch = self._batch
        model = copy(batch.model)
        data = mujoco.MjData(model)
        tensions = np.zeros((batch.nsim, model.ntendon))
        reader = TendonReader(model, data, every_term=True)
        for sim in np.flatnonzero(~skipped).tolist():
            batch.get_model(sim, model)
            batch.get_data(sim, data)
            mujoco.mj_forward(model, data)
            tensions[sim] = reader.read().tensions
        return tensions[:, self._tendons]


class _AnyOfBatch:
    """The batch's model, with the greatest value over its simulations in each field that they do not share."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def __getattr__(self, name: str) -> object:
        own = self._batch.expanded(name) if name.startswith("tendon_") else None
        return getattr(self._batch.model, name) if own is None else own.max(axis=0)
