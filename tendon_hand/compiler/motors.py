"""A joint's own position servo: its actuator in a spec, and commanding it in a compiled model."""

import math

import mujoco

from tendon_hand.compiler.plan import JointPlan
from tendon_hand.tendons.elementwise import Values, clip

DAMPING_TIME = 0.02  # s: a holding servo's damping over its stiffness. At a time step or more, any hold is stable
_MAX_ANGLE = 1e3  # rad, for a joint with no stops


def add_motor(spec: mujoco.MjSpec, joint: JointPlan) -> None:
    """Add a joint's motor. Its control counts from the joint's home, so that a reset holds the open pose."""
    motor = joint.motor
    assert motor
    actuator = spec.add_actuator(name=motor.name, target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    actuator.set_to_position(kp=motor.stiffness, kv=motor.damping)
    actuator.gear = (joint.sign, 0, 0, 0, 0, 0)
    actuator.biasprm[0] = motor.stiffness * (joint.home + joint.sign * joint.zero)
    actuator.ctrllimited = bool(joint.travel)
    actuator.ctrlrange = [limit - joint.home for limit in joint.limits] if joint.travel else (0, 0)
    actuator.forcelimited = math.isfinite(motor.max_torque)
    actuator.forcerange = (-motor.max_torque, motor.max_torque) if actuator.forcelimited else (0, 0)


class MotorControl:
    """The target of one motor, in one hand or in a batch. `prefix` is before the hand's names in the model."""

    def __init__(self, joint: JointPlan, model: mujoco.MjModel, data: mujoco.MjData, prefix: str = "") -> None:
        assert joint.motor
        self.joint = joint
        self._stiffness = joint.motor.stiffness
        self._limits = joint.limits if joint.travel else (-_MAX_ANGLE, _MAX_ANGLE)
        self._control = data.ctrl[model.actuator_ctrladr[model.actuator(prefix + joint.motor.name).id] :][:1]

    @property
    def target(self) -> Values:
        """The angle that it holds [rad, or m for a slider]."""
        return self._control[0] + self.joint.home

    def move(self, angle: Values) -> None:
        self._control[0] = clip(angle, *self._limits) - self.joint.home

    def hold(self, angle: Values, torque: Values) -> None:
        """Aim beyond an angle by as much as gives a torque there [N·m]."""
        self.move(angle + torque / self._stiffness)
