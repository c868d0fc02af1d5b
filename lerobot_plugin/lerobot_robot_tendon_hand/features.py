"""The names of a hand's actions and observations in LeRobot, and their values in a state."""

from collections.abc import Collection

from tendon_hand import HandDescription, HandState, InputError
from tendon_hand.description.pose_space import is_dexterous
from tendon_hand.errors import unknown
from tendon_hand.hardware.real_state import RealHandState, servo_columns
from tendon_hand.logs.column_names import TENSION_PREFIX, angle_column, torque_column
from tendon_hand.logs.lerobot_dataset import CLOSURE_PREFIX, FORCE_PREFIX, SUFFIX, TOUCH_PREFIX

PARTS = ("tensions", "touch", "objects")
UNATTENDED = "unattended"
"""In an action: the hand's targets only hold the last ones, since the teleoperator has lost its operator."""


def key_of(verb: str, name: str) -> str:
    """Of a finger's closure under "flex", or of a joint's angle under "move"."""
    return (CLOSURE_PREFIX + name if verb == "flex" else angle_column(name)) + SUFFIX


class HandFeatures:
    """Those of the hand alone, with no arm, object or camera. Each action has an observation of the same name.

    Attributes:
        actions: By key: the verb and the name that it commands.
        observations: The keys, in order.
    """

    def __init__(self, description: HandDescription, observe: Collection[str], idle: Collection[str] = ()) -> None:
        """`observe` are among `PARTS`. `idle` are joints that take no command."""
        if strangers := set(observe) - set(PARTS):
            raise InputError(f"--robot.observe: {unknown('part', min(strangers), PARTS)}")
        self._description = description
        self._observe = observe
        plan = description.plan
        arm = plan.mount.joints if plan.mount else ()
        self._joints = [joint for joint in description.joints if joint not in arm]
        moved = [joint for joint in description.movable if joint not in (*arm, *idle)]
        self._flexed: tuple[str, ...] = ()
        if not is_dexterous(description.statics.transmission):
            knuckles = {joint for each in description.knuckles.values() for joint in each}
            closed = {joint for group in description.groups if knuckles.intersection(group) for joint in group}
            moved, self._flexed = [joint for joint in moved if joint not in closed], description.fingers
        commands = [("move", joint) for joint in moved] + [("flex", finger) for finger in self._flexed]
        self.actions = {key_of(*command): command for command in commands}
        zeros = dict.fromkeys((*description.joints, *description.cords, *description.fingers), 0.0)
        self.observations = list(self.values(HandState(angles=zeros, closures=zeros, tensions=zeros)))

    def values(self, state: HandState) -> dict[str, float]:
        """A real hand's horns and torques are measured, and the rest is its twin's estimate."""
        description = self._description
        values = {CLOSURE_PREFIX + finger: state.closures[finger] for finger in self._flexed}
        values |= {angle_column(joint): state.angles[joint] for joint in self._joints}
        if "tensions" in self._observe:
            values |= {TENSION_PREFIX + cord: state.tensions[cord] for cord in description.cords}
            for horn in description.plan.horns:
                pull = state.tensions[horn.cord] - (state.tensions[horn.extensor] if horn.extensor else 0.0)
                values[torque_column(description, horn.servo.name)] = pull * horn.radius
        if "touch" in self._observe:
            values |= {TOUCH_PREFIX + finger: state.touching.get(finger, False) for finger in description.fingers}
            values |= {FORCE_PREFIX + finger: state.contact_forces.get(finger, 0.0) for finger in description.fingers}
        if isinstance(state, RealHandState):
            values |= {name: value for name, value in servo_columns(description, state).items() if name in values}
        return {name + SUFFIX: float(value) for name, value in values.items()}
