"""Commanding a tendon's drive in a compiled model."""

from collections.abc import Callable

import mujoco

from tendon_hand.tendons.description import Drive


class Winch:
    """One actuator that either holds a tension or holds a length.

    Both laws run in the engine. Which one is in force lives in the model, so `before_edit` is
    called ahead of each switch.
    """

    def __init__(
        self, drive: Drive, model: mujoco.MjModel, data: mujoco.MjData, before_edit: Callable[[], None]
    ) -> None:
        self.drive = drive
        self._actuator = model.actuator(drive.name)
        self._options, self._ctrl = model.opt, data.ctrl
        self._ctrl_index = int(model.actuator_ctrladr[self._actuator.id])
        self._before_edit = before_edit
        self._length_hold_limit: float | None = None

    def pull(self, tension: float) -> None:
        """Hold a tension, clamped to what the drive can give."""
        if self._length_hold_limit is not None:
            self._switch(None)
        self._ctrl[self._ctrl_index] = -min(max(tension, 0.0), self.drive.max_tension)

    def hold_length(self, length: float, max_tension: float) -> None:
        """Pay out `length` of cord, and slip above `max_tension`."""
        if self._length_hold_limit != max_tension:
            self._switch(max_tension)
        self._ctrl[self._ctrl_index] = length

    def _switch(self, length_hold_limit: float | None) -> None:
        self._before_edit()
        self._length_hold_limit = length_hold_limit
        actuator, rated = self._actuator, self.drive.max_tension
        if length_hold_limit is None:
            actuator.biastype = mujoco.mjtBias.mjBIAS_NONE.value
            actuator.gainprm[0], actuator.biasprm[1:3], actuator.forcerange[0] = 1, 0, -rated
        else:
            stiffness = self.drive.axial_stiffness
            actuator.biastype = mujoco.mjtBias.mjBIAS_AFFINE.value
            actuator.gainprm[0] = stiffness
            # The engine integrates damping implicitly, and this much keeps any stiffness stable.
            actuator.biasprm[1:3] = -stiffness, -stiffness * self._options.timestep
            actuator.forcerange[0] = -min(length_hold_limit, rated)
        actuator.ctrllimited = length_hold_limit is None
