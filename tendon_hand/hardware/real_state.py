"""The state of a real hand: what its servos measured, beside what its twin estimates."""

from dataclasses import dataclass, field, fields

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.estimation.estimated_state import EstimatedState
from tendon_hand.logs.column_names import angle_column, torque_column

ESTIMATED = tuple(part.name for part in fields(EstimatedState) if part.name != "time")


@dataclass(kw_only=True, eq=False, repr=False)
class RealHandState(EstimatedState):
    """An `EstimatedState`, with the measurements that it rests on.

    A servo that does not report a quantity is left out of that part. All are positive towards closing. The parts that
    are by drive also have each joint that has a servo of its own, with that joint's angle and torque.

    Attributes:
        estimated: The names of the parts that are estimates. A servo that reports nothing is taken to be where it
            was sent.
        age: Of the oldest servo's last reading [s].
        estimate_age: Of the readings that the estimates rest on [s]. It grows if the machine is too busy.
        horn_angles: Measured, by drive, as `turn` takes them [rad].
        currents: As each servo reports it, by drive [A]. A Dynamixel's is its supply's.
        motor_torques: From each servo's current or load, by drive [N·m]. They include the gears' losses.
        temperatures: Measured, by drive [°C].
        goals: Where each horn was last told to go, by drive, as `turn` takes them [rad].
        warnings: By drive: what is amiss short of a fault, such as a warm servo that has eased its pull. The key
            "estimates" is there while those lag by over a second.
        fault: Why any servo's torque is off, or None while all have it.
        stopped: The drives that have been switched off.
        unconfirmed: Those of them that have not confirmed it, and so may still have torque.
    """

    estimated: tuple[str, ...] = ESTIMATED
    age: float = 0.0
    estimate_age: float = 0.0
    horn_angles: dict[str, float] = field(default_factory=dict)
    currents: dict[str, float] = field(default_factory=dict)
    motor_torques: dict[str, float] = field(default_factory=dict)
    temperatures: dict[str, float] = field(default_factory=dict)
    goals: dict[str, float] = field(default_factory=dict)
    warnings: dict[str, str] = field(default_factory=dict)
    fault: str | None = None
    stopped: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()

    def __repr__(self) -> str:
        closures = ", ".join(f"{name} {closure:z.0%}" for name, closure in self.closures.items())
        stopped = f"; stopped: {self.fault}" if self.fault else ""
        return f"<RealHandState at {self.time:g} s, estimated: {closures}{stopped}>"


def servo_columns(description: HandDescription, state: RealHandState) -> dict[str, float]:
    """What a real hand's servos measured, as a log holds it."""
    columns = {angle_column(joint): angle for joint, angle in state.horn_angles.items() if joint in description.motors}
    for horn in description.plan.horns:
        if (drive := horn.servo.name) in state.horn_angles:
            columns[angle_column(horn.servo.joint)] = state.horn_angles[drive] - horn.zero
            columns[torque_column(description, drive)] = state.motor_torques[drive]
    return columns
