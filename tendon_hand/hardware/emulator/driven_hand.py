"""The twin behind the emulated servos, and the faults that its fingers and cords can be given."""

import math
from collections import deque
from dataclasses import replace
from typing import Any

import mujoco
import numpy as np

from tendon_hand.description.axes import ServoAxis, axes_of
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.hardware.emulator.motor import Motor
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array

_LEAD = math.radians(2)  # that a setpoint may run ahead of its shaft
_SLEW = 7  # in a DC motor's dynprm: the greatest rate of its setpoint
_PAST_TRAVEL = 6.0  # rad; the model leaves one turn of cord on each horn
_BLOCKING_DAMPING = 1e3  # N·m·s/rad
# No data sheet gives these: a servo at stall would settle at 125 °C, and reaches 65 °C in a minute.
_AMBIENT = 25.0  # °C
_RISE_AT_STALL = 100.0  # °C
_THERMAL_SECONDS = 120.0
# The spec's controller is far stiffer than a real one, so its torque ripples with each new goal, as a real one's does
# not. A servo reports its mean effort over so many of the latest exchanges with its registers.
_EFFORT_SAMPLES = 5


class _Shaft:
    """Runs one servo's motor as its registers ask. The model's joint moves by `1 / axis.ratio` of the servo's angle."""

    def __init__(self, hand: Hand, axis: ServoAxis, motor: Motor) -> None:
        model = hand.model
        self.motor = motor
        self._axis = axis
        self._ratio = axis.ratio
        self._gears = gears = axis.gears
        self._back_emf = (1 - gears.viscous_share) / axis.no_load_speed  # of the stall torque, for each rad/s
        self._setpoint = None
        if axis.horn:
            servo = axis.horn.servo
            actuator, joint = model.actuator(servo.name), model.joint(servo.shaft)
            self._setpoint = hand.data.act[model.actuator_actadr[actuator.id] :][:1]
            self._slew = actuator.dynprm[_SLEW:][:1]
            self._sign, self._zero, self._idle = servo.sign, 0.0, 0.0
            if axis.horn.added and servo.limits_torque:  # only the model gives such a horn stops
                model.joint(servo.joint).range += (-_PAST_TRAVEL, _PAST_TRAVEL)
        else:
            assert axis.joint and axis.joint.motor
            actuator, joint = model.actuator(axis.joint.motor.name), model.joint(axis.joint.name)
            self._sign, self._zero, self._idle = axis.joint.sign, axis.joint.position(axis.zero), axis.home
            _make_servo(model, axis)
        self._target = hand.data.ctrl[model.actuator_ctrladr[actuator.id] :][:1]
        self._actuator = actuator.id
        self._force = hand.data.actuator(actuator.name).force
        self._force_range = model.actuator_forcerange[actuator.id]
        model.actuator_forcelimited[actuator.id] = True
        self._data = hand.data
        self._joint = hand.data.joint(joint.name)
        self._friction = joint.frictionloss
        self._own_friction = axis.joint.frictionloss if axis.joint else 0.0
        # The engine lists each joint's friction after the equalities, in the order of the joints.
        self._friction_row = np.count_nonzero(model.dof_frictionloss[: joint.dofadr[0]])
        self._angle = self._profile = axis.home
        self._speed = 0.0
        self._efforts = deque([(0.0, 0.0)], maxlen=_EFFORT_SAMPLES)

    def command(self, seconds: float) -> None:
        motor = self.motor
        if motor.has_torque:
            reach = min(motor.max_speed, self._axis.no_load_speed) * seconds
            lead = max(3 * _LEAD, 2 * self._axis.droop)
            self._profile += min(max(motor.direction * motor.goal - self._profile, -reach), reach)
            self._profile = min(max(self._profile, self._angle - lead), self._angle + lead)
            back_emf = self._back_emf * self._speed
            # The duty at which duty * (duty - back_emf), the supply's current, is at its limit.
            by_supply = math.sqrt(back_emf**2 / 4 + motor.max_supply_current)
            duties = [side * min(motor.max_duty, 1.0, by_supply + side * back_emf / 2) for side in (-1, 1)]
            shares = [min(max(duty - back_emf, -motor.max_current), motor.max_current) for duty in duties]
            self._force_range[:] = [share * self._axis.stall_torque * self._ratio for share in shares]
        else:
            self._profile = self._angle
            self._force_range[:] = 0.0
        self._target[0] = (self._profile - self._idle) / self._ratio
        if self._setpoint is not None:
            self._slew[0] = min(max(motor.max_speed, 1e-6), 0.98 * self._axis.no_load_speed)
            lead = max(_LEAD, 2 * self._axis.droop)
            self._setpoint[0] = min(max(self._setpoint[0], self._angle - lead), self._angle + lead)

    def measure(self, seconds: float, forces: Array) -> None:
        """`forces` are the means of all actuators' over those `seconds`."""
        motor, before = self.motor, self._angle
        stall = self._axis.stall_torque * self._ratio
        self._angle = self._sign * (float(self._joint.qpos[0]) - self._zero) * self._ratio
        self._speed = self._sign * float(self._joint.qvel[0]) * self._ratio
        share = float(self._force[0]) / stall
        if (gears := self._gears).of_load:  # which is the motor's torque, and what the gears pass on of it
            friction = self._sign * float(self._data.efc_force[self._data.ne + self._friction_row]) / stall
            self._friction[0] = self._own_friction + (gears.dry + gears.of_load * abs(2 * share + friction)) * stall
        mean = forces[self._actuator] / stall
        self._efforts.append((mean, mean + self._back_emf * (self._angle - before) / seconds))
        current, duty = (motor.has_torque * sum(each) / len(each) for each in zip(*self._efforts, strict=True))
        motor.angle = motor.direction * self._angle
        motor.speed = motor.direction * self._speed
        motor.current = motor.direction * current
        motor.duty = motor.direction * min(max(duty, -1.0), 1.0)
        motor.temperature += (_AMBIENT + _RISE_AT_STALL * share**2 - motor.temperature) * seconds / _THERMAL_SECONDS


def _make_servo(model: mujoco.MjModel, axis: ServoAxis) -> None:
    """Give a joint's motor the stiffness, the inertia and the losses of its servo."""
    assert axis.joint and axis.joint.motor
    actuator, joint = model.actuator(axis.joint.motor.name), model.joint(axis.joint.name)
    slope = axis.stall_torque / axis.no_load_speed * axis.ratio**2
    stiffness = axis.stall_torque / axis.droop * axis.ratio**2
    inertia = max(axis.setting.value.spin_up_time * slope, 16 * stiffness * model.opt.timestep**2)
    actuator.biasprm[:3] = np.array([actuator.biasprm[0] / actuator.gainprm[0], -1, 0]) * stiffness
    actuator.biasprm[2] = -2 * math.sqrt(stiffness * (inertia + joint.M0[0]))
    actuator.gainprm[0] = stiffness
    actuator.ctrllimited = False
    joint.armature += inertia
    joint.damping += axis.gears.viscous_share * slope
    mujoco.mj_setConst(model, mujoco.MjData(model))


class DrivenHand:
    def __init__(self, description: HandDescription, motors: dict[str, Motor]) -> None:
        """`motors` are by drive or joint."""
        axes = {name: axis for name, axis in axes_of(description).items() if name in motors}
        entries: dict[str, dict[str, Any]] = {"servos": {}, "joints": {}}
        for name, axis in axes.items():
            dry = axis.gears.dry * axis.stall_torque
            entries["servos"][name] = {"friction": dry, "viscous_share": axis.gears.viscous_share}
            if axis.joint:
                friction = axis.joint.frictionloss + dry * axis.ratio
                entries["joints"][name] = {"frictionloss": friction, "motor": {"damping": 0}}
        self.hand = Hand(extended(description, entries))
        horns = self.hand.description.plan.horn_of
        self._shafts = [_Shaft(self.hand, replace(it, horn=horns.get(name)), motors[name]) for name, it in axes.items()]
        self._intact = {name: getattr(self.hand.model, name).copy() for name in _EDITED}

    def step(self, n: int) -> None:
        seconds = n * self.hand.world.timestep
        for shaft in self._shafts:
            shaft.command(seconds)
        present = self.hand.data.actuator_force
        forces = np.zeros_like(present)
        for _ in range(n):
            self.hand.step(1)
            forces += present
        forces /= n
        for shaft in self._shafts:
            shaft.measure(seconds, forces)

    def block(self, name: str) -> None:
        """A finger, or one joint."""
        for joint in self.hand.knuckles.get(name, (name,)):
            self.hand.model.joint(joint).damping = _BLOCKING_DAMPING

    def cut(self, cord: str) -> None:
        self.stretch(cord, 10.0)

    def stretch(self, cord: str, metres: float) -> None:
        model = self.hand.model
        model.tendon_lengthspring[model.tendon(cord).id, 1] += metres

    def mend(self) -> None:
        for name, values in self._intact.items():
            getattr(self.hand.model, name)[:] = values


_EDITED = ("dof_damping", "tendon_lengthspring")
