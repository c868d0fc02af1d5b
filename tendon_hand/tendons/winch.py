"""A tendon's drive: its actuator in a spec, and commanding it in a compiled model."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import mujoco
import numpy as np

from tendon_hand.tendons.description import Drive
from tendon_hand.tendons.elementwise import Values, clip, where
from tendon_hand.tendons.readings import Array
from tendon_hand.tendons.values import UNBOUNDED

PULLING = -1.0
"""In the place of a length's greatest tension: the winch holds a tension."""
_NO_BIAS = mujoco.mjtBias.mjBIAS_NONE.value


class Servo(NamedTuple):
    """All of a length servo but its target."""

    stiffness: float
    damping: float
    speed: float = 0.0
    feedforward: float = 0.0
    max_tension: float = math.inf


class _Live(NamedTuple):
    ctrl: Array
    ctrl_index: int
    model: mujoco.MjModel
    actuator: int
    before_edit: Callable[[], None]


def write_drive(spec: mujoco.MjSpec, tendon: str, drive: Drive) -> None:
    """Add the drive's actuator as a plain motor, or bring it up to date."""
    motor = spec.actuator(drive.name)
    if motor is None:
        motor = spec.add_actuator(name=drive.name, target=tendon, trntype=mujoco.mjtTrn.mjTRN_TENDON)
    motor.set_to_motor()
    motor.gear = (1, 0, 0, 0, 0, 0)
    motor.ctrllimited = motor.forcelimited = True
    motor.ctrlrange, motor.forcerange = _ranges(drive)
    motor.actearly = drive.activation_time > 0
    if motor.actearly:
        motor.dyntype = mujoco.mjtDyn.mjDYN_FILTEREXACT
        motor.dynprm[0] = drive.activation_time
    motor.actdim = -1


def _ranges(drive: Drive, max_tension: float = math.inf) -> tuple[tuple[float, float], tuple[float, float]]:
    """Of the control and of the force. A negative force pulls: with no room above zero, the cord cannot push."""
    most = clip(clip(drive.max_tension, -math.inf, max_tension), -math.inf, UNBOUNDED)
    least = max(drive.min_tension, -UNBOUNDED)
    widest = clip(abs(most), abs(least), math.inf)
    return (-widest, widest), (-most, 0.0 - least)


@dataclass
class Winch:
    """One actuator that holds a tension or a length. Under one force range, the bounds clamp their sum.

    Both laws run in the engine. Which one is in force lives in the model, so `before_edit` is
    called ahead of each switch. With no model, it keeps the command for the next one.
    Bound to a batch, it takes an array wherever it takes a float.
    """

    drive: Drive
    servo: Servo | None = None
    target: float = 0.0
    """A tension; under a servo, a length."""
    enabled: bool = True
    unsent: bool = False
    """Whether the control in the engine's data is out of date."""
    _live: _Live | None = field(default=None, init=False, repr=False, compare=False)
    _holding: tuple[Servo, Drive] | None = field(default=None, init=False, repr=False, compare=False)
    """The law that `hold_length` last put in force, and the drive that it was made for."""

    def bind(self, model: mujoco.MjModel, data: mujoco.MjData, before_edit: Callable[[], None]) -> None:
        actuator = model.actuator(self.drive.name).id
        self._live = _Live(data.ctrl, int(model.actuator_ctrladr[actuator]), model, actuator, before_edit)
        self._write_law()

    def unbind(self) -> None:
        self._live = None

    def pull(self, tension: Values) -> None:
        """Hold a tension, clamped to what the drive can give."""
        self.target = tension
        if self.servo is None and not self.unsent and (live := self._live):
            live.ctrl[live.ctrl_index] = -clip(tension, self.drive.min_tension, self.drive.max_tension)
        else:
            self._switch(None)

    def hold_length(self, length: Values, max_tension: Values) -> None:
        """Pay out `length` of an elastic cord, and slip above `max_tension`. It needs a model."""
        assert self._live
        self.target = length
        law, drive = self._holding or (None, None)
        # By identity, since these may hold arrays. A miss only costs writing the same law again.
        is_in_force = law is self.servo and drive is self.drive and law and law.max_tension is max_tension
        if is_in_force and not self.drive.activation_time:
            self._live.ctrl[self._live.ctrl_index] = length
            return
        stiffness = self.drive.axial_stiffness
        # The engine integrates damping implicitly, and this much keeps any stiffness stable.
        law = Servo(stiffness, stiffness * self._live.model.opt.timestep, max_tension=max_tension)
        self._holding = law, self.drive
        self._switch(law)

    def law(self) -> Values:
        """The one in the model: the `max_tension` of `hold_length`, or `PULLING`. In a batch, for each simulation."""
        assert self._live
        model, at = self._live.model, self._live.actuator
        return where(model.actuator_biastype[at] == _NO_BIAS, PULLING, -model.actuator_forcerange[at, 0])

    def set_law(self, law: Values) -> None:
        """Change the law, and leave the control as it is."""
        assert self._live
        control = self._live.ctrl[self._live.ctrl_index].copy()
        if np.all(is_pulling := law == PULLING):
            self.pull(-control)
        else:
            self.hold_length(control, where(is_pulling, self.drive.max_tension, law))
            if np.any(is_pulling):
                self.release(is_pulling)
        self._live.ctrl[self._live.ctrl_index] = control

    def set_control(self, target: Values, *, is_tension: bool) -> None:
        """Change the control, and leave the law as it is."""
        assert self._live
        self.target = target
        control = -clip(target, self.drive.min_tension, self.drive.max_tension) if is_tension else target
        self._live.ctrl[self._live.ctrl_index] = control

    def release(self, simulations: np.ndarray | slice) -> None:
        """Return some simulations of a batch to the law of `pull`. The rest hold on."""
        assert self._live
        model, at = self._live.model, self._live.actuator
        model.actuator_biastype[at, simulations] = _NO_BIAS
        model.actuator_gainprm[at, 0, simulations] = self.enabled
        strongest = model.actuator_forcerange[at, 0]
        strongest[simulations] = np.broadcast_to(_ranges(self.drive)[1][0], strongest.shape)[simulations]
        self._holding, self.unsent = None, True  # so the next command writes its law in full

    def follow(self, length: float, servo: Servo) -> None:
        self.target = length
        if servo == self.servo and not self.drive.activation_time and (live := self._live):
            live.ctrl[live.ctrl_index] = length
        else:
            self._switch(servo)

    @property
    def feedforward(self) -> float:
        if self.servo:
            return self.servo.feedforward
        return clip(self.target, self.drive.min_tension, self.drive.max_tension)

    def save_law(self, spec: mujoco.MjSpec) -> None:
        """Copy the law in force from the model to `spec`."""
        assert self._live
        model = self._live.model
        at = self._live.actuator
        motor = spec.actuator(self.drive.name)
        motor.biastype = mujoco.mjtBias(model.actuator_biastype[at])
        motor.gainprm = model.actuator_gainprm[at]
        motor.biasprm = model.actuator_biasprm[at]
        motor.forcelimited = self.enabled
        motor.forcerange = model.actuator_forcerange[at]
        motor.ctrllimited = self.servo is None

    def _switch(self, servo: Servo | None) -> None:
        self.servo = servo
        self.unsent = True
        if self._live:
            self._live.before_edit()
            self._write_law()

    def _write_law(self) -> None:
        assert self._live
        ctrl, index, model, at, _ = self._live
        gain = 1.0
        bias = [0.0, 0.0, 0.0]
        control = -self.feedforward
        if servo := self.servo:
            bias = [servo.damping * servo.speed, -servo.stiffness, -servo.damping]
            # Only the control passes through the filter, so with a filter the target moves to the bias.
            if self.drive.activation_time:
                bias[0] = bias[0] + servo.stiffness * self.target
            else:
                gain = servo.stiffness
                control = self.target
                bias[0] = bias[0] - servo.feedforward
        model.actuator_biastype[at] = (mujoco.mjtBias.mjBIAS_AFFINE if servo else mujoco.mjtBias.mjBIAS_NONE).value
        model.actuator_gainprm[at, 0] = gain * self.enabled
        for term, value in enumerate(bias):
            model.actuator_biasprm[at, term] = value if self.enabled else 0.0
        model.actuator_ctrllimited[index] = servo is None
        model.actuator_forcelimited[at] = self.enabled
        controls, forces = _ranges(self.drive, servo.max_tension if servo else math.inf)
        model.actuator_ctrlrange[index, 0], model.actuator_ctrlrange[index, 1] = controls
        model.actuator_forcerange[at, 0], model.actuator_forcerange[at, 1] = forces
        if self.drive.activation_time:
            model.actuator_dynprm[at, 0] = self.drive.activation_time
        if self.unsent:
            ctrl[index] = control
            self.unsent = False
