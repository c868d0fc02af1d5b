"""What the spec says of a hand's sensors: from the twin's own values to what they would read."""

from tendon_hand.description.hand_description import HandDescription, plan_of, spec_of
from tendon_hand.logs.log import AXES, Log, Signal
from tendon_hand.spec.joint_units import position_in


def signals_of(description: HandDescription, finger: str) -> list[Signal]:
    """All that can be measured of a finger, its driven cords and its servos."""
    drives = description.closers[finger]
    servos = [drive for drive in drives if drive in description.servos]
    names = {
        "angles": [*description.knuckles[finger], *(description.servos[drive] for drive in servos)],
        "tensions": [description.drive_params[drive].cord for drive in drives],
        "fingertips": [f"{finger}_{axis}" for axis in AXES],
        "currents": servos,
        "torques": servos,
    }
    return [(part, name) for part, each in names.items() for name in each]


def sensor_zeros(description: HandDescription, log: Log) -> dict[str, float]:
    """By joint: what the log's sensor reads at an angle of 0 [rad]."""
    settings = spec_of(description).joints.with_defaults(description.joints)
    return {
        joint.name: 0.0 if log.is_simulated else position_in(settings[joint.name], "sensor_zero_deg", joint.is_slider)
        for joint in plan_of(description).joints
    }


def amperes_per_torque(description: HandDescription) -> dict[str, float]:
    """By each drive whose servo has a known stall current [A/(N·m)]."""
    servos = [horn.servo for horn in plan_of(description).horns]
    return {servo.name: servo.stall_current / servo.stall_torque for servo in servos if servo.stall_current}
