"""The twin behind the emulated servos, and the faults that its fingers and cords can be given."""

import math

import numpy as np

from tendon_hand.compiler.plan import Horn
from tendon_hand.description.hand_description import HandDescription, extended, plan_of
from tendon_hand.hardware.emulator.motor import Motor
from tendon_hand.hardware.wiring import gears_of, servo_settings
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.servo_presets import Gears

_LEAD = math.radians(2)  # that a setpoint may run ahead of its shaft
_PAST_TRAVEL = 3.0  # rad
_BLOCKING_DAMPING = 1e3  # N·m·s/rad
# No data sheet gives these: a servo at stall would settle at 125 °C, and reaches 65 °C in a minute.
_AMBIENT = 25.0  # °C
_RISE_AT_STALL = 100.0  # °C
_THERMAL_SECONDS = 120.0


class _Shaft:
    """Runs one horn's motor as its registers ask."""

    def __init__(self, hand: Hand, horn: Horn, motor: Motor, gears: Gears) -> None:
        model = hand.model
        self._gears = gears
        self.motor = motor
        self._servo = servo = horn.servo
        actuator = model.actuator(servo.name).id
        self._target = hand.data.ctrl[model.actuator_ctrladr[actuator] :][:1]
        self._setpoint = hand.data.act[model.actuator_actadr[actuator] :][:1]
        self._force = hand.data.actuator(servo.name).force
        self._force_range = model.actuator_forcerange[actuator]
        self._data = hand.data
        # The engine lists each joint's friction after the equalities, in the order of the joints.
        self._friction_row = np.count_nonzero(model.dof_frictionloss[: model.joint(servo.shaft).dofadr[0]])
        self._joint = hand.data.joint(servo.shaft)
        self._friction = model.joint(servo.shaft).frictionloss
        model.actuator_forcelimited[actuator] = True
        if horn.added and horn.servo.limits_torque:  # only the model gives such a horn stops
            model.joint(servo.joint).range += (-_PAST_TRAVEL, _PAST_TRAVEL)
        self._angle = 0.0
        self._speed = 0.0
        self._profile = 0.0

    def command(self, seconds: float) -> None:
        motor = self.motor
        servo = self._servo
        if motor.has_torque:
            reach = min(motor.max_speed, servo.no_load_speed) * seconds
            self._profile += min(max(motor.direction * motor.goal - self._profile, -reach), reach)
            self._profile = min(max(self._profile, self._angle - 3 * _LEAD), self._angle + 3 * _LEAD)
            back_emf = servo.back_emf * self._speed / servo.stall_torque
            # The duty at which duty * (duty - back_emf), the supply's current, is at its limit.
            by_supply = math.sqrt(back_emf**2 / 4 + motor.max_supply_current)
            duties = [side * min(motor.max_duty, 1.0, by_supply + side * back_emf / 2) for side in (-1, 1)]
            shares = [min(max(duty - back_emf, -motor.max_current), motor.max_current) for duty in duties]
            self._force_range[:] = [share * servo.stall_torque for share in shares]
        else:
            self._profile = self._angle
            self._force_range[:] = 0.0
        self._target[0] = self._profile
        self._setpoint[0] = min(max(self._setpoint[0], self._angle - _LEAD), self._angle + _LEAD)

    def measure(self, seconds: float) -> None:
        motor = self.motor
        servo = self._servo
        self._angle = servo.sign * float(self._joint.qpos[0])
        self._speed = servo.sign * float(self._joint.qvel[0])
        share = float(self._force[0]) / servo.stall_torque
        # What the gears pass on is the motor's torque and what their friction does.
        friction = (
            float(self._data.efc_force[self._data.ne + self._friction_row]) / servo.stall_torque
            if self._friction[0]
            else 0.0
        )
        gears = self._gears
        self._friction[0] = (gears.dry + gears.of_load * abs(2 * share + friction)) * servo.stall_torque
        duty = share + servo.back_emf * self._speed / servo.stall_torque if motor.has_torque else 0.0
        motor.angle = motor.direction * self._angle
        motor.speed = motor.direction * self._speed
        motor.current = motor.direction * share
        motor.duty = motor.direction * min(max(duty, -1.0), 1.0)
        motor.temperature += (_AMBIENT + _RISE_AT_STALL * share**2 - motor.temperature) * seconds / _THERMAL_SECONDS


class Mechanism:
    def __init__(self, description: HandDescription, motors: dict[str, Motor]) -> None:
        """`motors` are by drive."""
        gears = {name: gears_of(setting) for name, setting in servo_settings(description).items()}
        stall_torques = {horn.servo.name: horn.servo.stall_torque for horn in plan_of(description).horns}
        entries = {
            name: {"friction": each.dry * stall_torques[name], "viscous_share": each.viscous_share}
            for name, each in gears.items()
        }
        self.hand = Hand(description := extended(description, {"servos": entries}))
        self._shafts = [
            _Shaft(self.hand, horn, motors[horn.servo.name], gears[horn.servo.name])
            for horn in plan_of(description).horns
        ]
        self._intact = {name: getattr(self.hand.model, name).copy() for name in _EDITED}

    def step(self, n: int) -> None:
        seconds = n * self.hand.world.timestep
        for shaft in self._shafts:
            shaft.command(seconds)
        self.hand.step(n)
        for shaft in self._shafts:
            shaft.measure(seconds)

    def block(self, finger: str) -> None:
        for knuckle in self.hand.knuckles[finger]:
            self.hand.model.joint(knuckle).damping = _BLOCKING_DAMPING

    def cut(self, cord: str) -> None:
        self.stretch(cord, 10.0)

    def stretch(self, cord: str, metres: float) -> None:
        model = self.hand.model
        model.tendon_lengthspring[model.tendon(cord).id, 1] += metres

    def mend(self) -> None:
        for name, values in self._intact.items():
            getattr(self.hand.model, name)[:] = values


_EDITED = ("dof_damping", "tendon_lengthspring")
