"""What the spec says of a hand's sensors: from the twin's own values to what they would read."""

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.logs.log import AXES, Log, Signal
from tendon_hand.spec.joint_units import position_in
from tendon_hand.tendons.readings import Array
from tendon_hand.tendons.servo import ServoMotor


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
    settings = description.spec.joints.with_defaults(description.joints)
    return {
        joint.name: 0.0 if log.is_simulated else position_in(settings[joint.name], "sensor_zero_deg", joint.is_slider)
        for joint in description.plan.joints
    }


def reported_current(servo: ServoMotor, torques: Array) -> Array:
    """What a servo at rest reports for its motor's torques [A].

    Its supply's current is its motor's times the duty, and at rest the duty too is the share of the stall torque.
    """
    shares = torques / servo.stall_torque
    return servo.stall_current * shares * (abs(shares) if servo.reports_supply_current else 1.0)
