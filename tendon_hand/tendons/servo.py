"""A servo on a hinge: its actuator in a spec, and commanding it in a compiled model."""

import math
from dataclasses import dataclass

import mujoco
import numpy as np

from tendon_hand.tendons.elementwise import Values, clip, where
from tendon_hand.tendons.solver_params import friction_params

# What no data sheet gives.
_SLEW = 0.98  # of the no-load speed, since the horn overshoots that a little when its load lets go
# Under a steady voltage, the time that a tension takes to build is the servo's drag over the finger's stiffness.
_MAX_DRAG = 100.0  # N·s/m at the cord; an SG90 on a horn of 17 mm has 70, and takes about a second
_COMPENSATED_DRAG = 25.0  # N·s/m at the cord
_FAR = 1e6  # rad
_INPUTS = mujoco.mjtCtrlInput.mjINPUT_POS.value | mujoco.mjtCtrlInput.mjINPUT_VOLTAGE.value


@dataclass(frozen=True)
class ServoMotor:
    name: str
    joint: str
    sign: float
    zero: float
    """Its angle is `sign * (position - zero)`, from 0 to `travel`."""
    travel: float
    stall_torque: float
    no_load_speed: float
    backlash: float
    """The whole of the play between its gears and its horn."""
    home: float = 0.0
    """Its angle while it is idle. A spool with two cords is part of the way along its travel in the open hand."""
    compensated_share: float = 0.0
    """The share of its inertia and losses that it compensates while it holds a torque; see `compensated_share`."""
    spin_up_time: float = 0.02
    """It sets the inertia of motor and gears [s]."""
    droop: float = math.radians(0.5)
    """The error at which its controller asks for stall torque."""
    damping_ratio: float = 1.0
    """Of its controller, on the unloaded rotor."""
    friction: float = 0.0
    """Its gears' dry friction [N·m]."""
    viscous_share: float = 0.5
    """The part of the slope of its torque-speed line that its gears lose."""
    stall_current: float = 0.0
    """0 if it is unknown [A]."""
    limits_torque: bool = False
    """Whether it can be told a greatest torque, as a servo on a bus can."""
    reports_supply_current: bool = False
    """Whether the current that it reports is its motor's times the drive's duty."""

    @property
    def shaft(self) -> str:
        """The hinge that the motor turns. It starts at 0, which is where a reset sends a motor."""
        return f"{self.name}:rotor" if np.any(self.backlash + abs(self.zero) + self.compensated_share) else self.joint

    @property
    def actuators(self) -> tuple[str, ...]:
        """The one that holds an angle, and then its helpers: one that holds a torque, and one for a torque limit."""
        helpers = ("torque",) * bool(np.any(self.compensated_share)) + ("speed_allowance",) * self.limits_torque
        return (self.name, *(f"{self.name}:{helper}" for helper in helpers))

    @property
    def stiffness(self) -> float:
        """N·m/rad, while it holds an angle."""
        return self.stall_torque / self.droop

    @property
    def back_emf(self) -> float:
        """The torque that its motor loses to speed at a given voltage [N·m·s/rad]. The gears lose the rest."""
        return (1 - self.viscous_share) * self.stall_torque / self.no_load_speed


def compensated_share(stall_torque: float, no_load_speed: float, radius: float) -> float:
    """The share of its inertia and losses that a servo compensates. It is 0 unless a tension would take seconds to
    build.

    Such a servo holds a torque as a loop closed on that torque does, which hides most of its inertia and losses.
    """
    drag = stall_torque / no_load_speed / radius**2
    return 1 - _COMPENSATED_DRAG / drag if drag > _MAX_DRAG else 0.0


def add_servo(spec: mujoco.MjSpec, servo: ServoMotor) -> None:
    """A DC motor, since a position actuator with a force range runs at many times the rated speed."""
    horn = spec.joint(servo.joint)
    step = spec.option.timestep
    slope = servo.stall_torque / servo.no_load_speed
    # At least the inertia that keeps the controller stable at this time step.
    inertia = max(servo.spin_up_time * slope, 16 * servo.stiffness * step**2)
    # The torque-speed line has all of the servo's losses in it. Those of the gears keep the horn from racing
    # across its play when a cord pulls it.
    gear_losses = servo.viscous_share * slope
    on_horn = 1 - servo.compensated_share
    horn.damping = (on_horn * gear_losses, 0, 0)
    horn.frictionloss = 0
    horn.armature = inertia
    if servo.shaft != servo.joint:
        horn.armature = min(max(on_horn * inertia / 2, 2 * step * slope), inertia / 2)  # no full speed in one step
        _add_shaft(spec, servo.shaft, inertia - horn.armature, servo.compensated_share * gear_losses)
        _add_play(spec, servo)
    shaft = spec.joint(servo.shaft)
    shaft.frictionloss = servo.friction
    shaft.solref_friction, shaft.solimp_friction = friction_params(spec.option)
    # The engine's controller cancels the back EMF, which a real one leaves in.
    damping = max(2 * servo.damping_ratio * math.sqrt(servo.stiffness * inertia), servo.back_emf)
    controller = [servo.stiffness, 0, damping, _SLEW * servo.no_load_speed, 0, 1]
    no_load_speed = servo.no_load_speed / (1 - servo.viscous_share)
    _add_motor(spec, servo, servo.name, servo.shaft, no_load_speed, controller, _INPUTS)
    if servo.compensated_share:
        # Equalities and controls are state, so either mode outlives a recompile, a checkpoint and a reset.
        slip = _add_shaft(spec, f"{servo.name}:slip", horn.armature / 4, 0.0)
        spec.tendon(f"{servo.name}:play").wrap_joint(slip.name, -1)
        clutch = spec.add_equality(name=f"{servo.name}:clutch", type=mujoco.mjtEq.mjEQ_JOINT, name1=slip.name)
        clutch.objtype = mujoco.mjtObj.mjOBJ_JOINT
        clutch.data[:5] = 0
        clutch.solref = (2 * step, 1)
        clutch.solimp = (0.9999, 0.9999, 0.001, 0.5, 2)
        feedforward = mujoco.mjtCtrlInput.mjINPUT_FF.value
        _add_motor(spec, servo, servo.actuators[1], servo.joint, servo.no_load_speed, [0, 0, 0, 0, 0, 1], feedforward)
    if servo.limits_torque:
        _add_speed_allowance(spec, servo)


def _add_speed_allowance(spec: mujoco.MjSpec, servo: ServoMotor) -> None:
    """A torque limit lowers the voltage. While the horn winds in, this gives back the speed that would be lost."""
    allowance = spec.add_actuator(name=servo.actuators[-1], target=servo.shaft, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    allowance.set_to_motor()
    allowance.gaintype = mujoco.mjtGain.mjGAIN_AFFINE
    allowance.gainprm[:3] = (0, 0, servo.stall_torque / servo.no_load_speed)
    allowance.gear = (servo.sign, 0, 0, 0, 0, 0)
    allowance.ctrllimited = False
    allowance.forcelimited = True
    allowance.forcerange = (0, servo.stall_torque)


def _add_shaft(spec: mujoco.MjSpec, name: str, inertia: float, damping: float) -> mujoco.MjsJoint:
    body = spec.worldbody.add_body(name=name, mass=1e-9, inertia=[1e-12] * 3, explicitinertial=True)
    body.ipos = (0, 0, 0)
    return body.add_joint(name=name, armature=inertia, damping=damping, frictionloss=0, stiffness=0, limited=False)


def _add_play(spec: mujoco.MjSpec, servo: ServoMotor) -> None:
    play = spec.add_tendon(name=f"{servo.name}:play", limited=True, stiffness=0, damping=0, frictionloss=0)
    half = max(servo.backlash / 2, 1e-6)
    play.range = (servo.zero - half, servo.zero + half)
    play.solref_limit = (2 * spec.option.timestep, 1)
    play.solimp_limit = (0.99, 0.99, 0.001, 0.5, 2)  # any harder, and a loaded horn rattles
    play.wrap_joint(servo.joint, 1)
    play.wrap_joint(servo.shaft, -1)


def _add_motor(
    spec: mujoco.MjSpec, servo: ServoMotor, name: str, joint: str, speed: float, controller: list[float], inputs: int
) -> None:
    motor = spec.add_actuator(name=name, target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    # At 1 V, so that a voltage is a share of the stall torque.
    nominal = [1, servo.stall_torque, speed]
    motor.set_to_dcmotor(motorconst=[0, 0], resistance=0, nominal=nominal, controller=controller, ctrlspec=inputs)
    motor.gear = (servo.sign, 0, 0, 0, 0, 0)
    motor.ctrllimited = False
    motor.forcelimited = False


def control_for(servo: ServoMotor, model: mujoco.MjModel, data: mujoco.MjData, prefix: str = "") -> "ServoControl":
    kind = _CompensatedControl if np.any(servo.compensated_share) else ServoControl
    return kind(servo, model, data, prefix)


class ServoControl:
    """Commands a servo. Angles and torques are in the engine's state, not its model, so they outlive a recompile."""

    def __init__(self, servo: ServoMotor, model: mujoco.MjModel, data: mujoco.MjData, prefix: str = "") -> None:
        at = model.actuator(prefix + servo.name).id
        self.servo = servo
        self._inputs = data.ctrl[model.actuator_ctrladr[at] :][:2]
        self._setpoint = data.act[model.actuator_actadr[at] :][:1]
        self._shaft = data.qpos[model.joint(prefix + servo.shaft).qposadr[0] :][:1]
        self.mode_state = [self._setpoint]
        """The views of the engine's state, besides the controls, that a command writes. The setpoint is first."""
        self._allowance = None
        if servo.limits_torque:
            self._allowance = data.ctrl[model.actuator_ctrladr[model.actuator(prefix + servo.actuators[-1]).id] :][:1]

    def turn(self, angle: Values, max_torque: Values = math.inf) -> None:
        """Go to an angle [rad], at no more than the no-load speed.

        A servo that `limits_torque` moves as one whose stall torque is `max_torque` [N·m].
        """
        servo = self.servo
        goal = clip(angle, 0.0, servo.travel)
        withheld: Values = 0.0
        if self._allowance is not None:
            # The raw input takes this share off the controller's voltage, and a further goal puts it back, up to full.
            withheld = self._allowance[0] = clip(1 - max_torque / servo.stall_torque, 0.0, 1.0)
            goal = goal + withheld * servo.droop
        self._setpoint[0] = self._setpoint_for(goal)
        self._inputs[0] = goal
        self._inputs[1] = 0.0 - withheld

    def twist(self, torque: Values) -> None:
        """Give a steady torque [N·m] at standstill, and less along the torque-speed line.

        With no torque it turns back to its home, since springs alone would be slow to drive the gears backwards.
        """
        # A far setpoint holds the controller at full voltage, and the raw input takes off what is not wanted.
        is_on = torque > 0
        self._setpoint[0] = where(is_on, _FAR, self._setpoint_for(self.servo.home))
        self._inputs[0] = where(is_on, _FAR, self.servo.home)
        self._inputs[1] = where(is_on, clip(torque / self.servo.stall_torque, 0.0, 1.0) - 1, 0.0)
        if self._allowance is not None:
            self._allowance[0] = 0.0

    def start(self) -> None:
        """Hold its home, where it is after a reset."""
        self._setpoint[0] = self._inputs[0] = self.servo.home

    def asks_torque(self) -> Values:
        """Whether the last command was a torque."""
        return self._inputs[0] == _FAR

    def holds_torque(self) -> Values:
        """Whether `mode_state` is that of a torque."""
        return self._setpoint[0] > _FAR / 2

    def set_mode(self, holds_torque: Values, is_due: Values) -> None:
        """Write `mode_state` as a new command does, where one `is_due`. The controls stay as they are."""
        self._setpoint[0] = where(holds_torque, _FAR, where(is_due, self._near_shaft(), self._setpoint[0]))

    def _setpoint_for(self, goal: Values) -> Values:
        """A new goal starts from near the shaft, since a blocked servo's setpoint has run on ahead of it.

        The same goal changes nothing, so the motion does not depend on how often a command is repeated.
        """
        return where(goal == self._inputs[0], self._setpoint[0], self._near_shaft())

    def _near_shaft(self) -> Values:
        now = self.servo.sign * self._shaft[0]
        lead = 4 * self.servo.droop
        return clip(self._setpoint[0], now - lead, now + lead)


class _CompensatedControl(ServoControl):
    """To hold a torque, a clutch parts the heavy rotor from the horn, which a current-controlled motor then drives."""

    def __init__(self, servo: ServoMotor, model: mujoco.MjModel, data: mujoco.MjData, prefix: str = "") -> None:
        super().__init__(servo, model, data, prefix)
        name = prefix + servo.name
        rotor = model.joint(prefix + servo.shaft)
        slip = model.joint(f"{name}:slip")
        self._torque = data.ctrl[model.actuator_ctrladr[model.actuator(f"{name}:torque").id] :][:1]
        self._is_engaged = data.eq_active[model.equality(f"{name}:clutch").id :][:1]
        self._rotor_and_slip = [
            (data.qpos[rotor.qposadr[0] :][:1], data.qpos[slip.qposadr[0] :][:1]),
            (data.qvel[rotor.dofadr[0] :][:1], data.qvel[slip.dofadr[0] :][:1]),
        ]
        self.mode_state += [self._is_engaged, *(view for pair in self._rotor_and_slip for view in pair)]

    def turn(self, angle: Values, max_torque: Values = math.inf) -> None:
        self._set_clutch(True)
        self._torque[0] = 0.0
        super().turn(angle, max_torque)

    def twist(self, torque: Values) -> None:
        self._set_clutch(torque <= 0)
        self._torque[0] = clip(torque, 0.0, self.servo.stall_torque)
        super().turn(self.servo.home)

    def asks_torque(self) -> Values:
        return self._torque[0] > 0

    def holds_torque(self) -> Values:
        return self._is_engaged[0] == 0

    def set_mode(self, holds_torque: Values, is_due: Values) -> None:
        self._set_clutch(np.logical_not(holds_torque))
        self._setpoint[0] = where(is_due, self._near_shaft(), self._setpoint[0])

    def _set_clutch(self, is_engaged: Values) -> None:
        """As it engages, the rotor takes up the horn's angle and speed."""
        engages = is_engaged & self.holds_torque()
        for rotor, slip in self._rotor_and_slip:
            taken_up = slip[0] * engages
            rotor[0] += taken_up
            slip[0] -= taken_up
        self._is_engaged[0] = is_engaged
