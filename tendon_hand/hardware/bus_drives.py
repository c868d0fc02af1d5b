"""The twin's drives and motors, with a last step that sets a real servo's target."""

from collections.abc import Mapping

from tendon_hand.compiler.motors import MotorControl
from tendon_hand.compiler.plan import HornPlan
from tendon_hand.description.axes import ServoAxis
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.estimation.cord_wear import CordWear
from tendon_hand.hardware.servo_channel import ServoChannel, Target, pull_target
from tendon_hand.sim.drives import ServoDrive
from tendon_hand.tendons.elementwise import Values

_TAUT_BY = 0.001  # m of travel over which a command comes to allow for learnt slack


class BusDrive(ServoDrive):
    """For a servo that winds a cord. `wear` is what has been learnt of each cord."""

    def __init__(
        self, description: HandDescription, horn: HornPlan, channel: ServoChannel, wear: Mapping[str, CordWear]
    ) -> None:
        self.params = description.drive_params[horn.servo.name]
        self.horn = horn
        self._channel = channel
        self._wear = wear

    def reel(self, travel: Values, max_tension: Values) -> None:
        """The open hand goes to where the spec has it, so that each closing shows where the cord comes taut."""
        if wear := self._wear.get(self.horn.servo.name):
            travel += wear.slack * min(max((travel - self.params.slack) / _TAUT_BY, 0.0), 1.0)
        super().reel(travel, max_tension)

    def turn(self, angle: Values, max_tension: Values) -> None:
        self._channel.target = Target(angle - self.horn.zero, max_tension / self._channel.wiring.stall_load)

    def pull(self, tension: Values) -> None:
        self._channel.target = pull_target(self._channel.wiring, tension)


class BusMotor(MotorControl):
    """For a joint's own servo."""

    def __init__(self, axis: ServoAxis, channel: ServoChannel) -> None:
        assert axis.joint
        self.joint = axis.joint
        self._axis = axis
        self._channel = channel

    @property
    def target(self) -> Values:
        return self._axis.command_at(self._channel.aim)

    def move(self, angle: Values) -> None:
        self._channel.target = Target((angle - self._axis.zero) * self._axis.ratio, self._channel.wiring.flex_effort)

    def hold(self, angle: Values, torque: Values) -> None:
        self.move(angle)
