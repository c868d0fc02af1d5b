"""The names that the node and its clients share."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tendon_hand import HandDescription

PULL_PREFIX = "pull_"
TARGET_TOPICS = {
    "flex": "hand/target_flexions",
    "reel": "hand/target_reels",
    "turn": "hand/target_horns",
    "move": "hand/target_angles",
    "reach": "hand/target_fingertips",
    "cocontract": "hand/target_cocontractions",
    "grip": "hand/target_grips",
}
# By `JointState` topic, then by its array: the part of a `HandState` that it carries.
STATE_TOPICS = {
    "joint_states": {"position": "angles", "velocity": "speeds", "effort": "torques"},
    "tendon_states": {"position": "lengths", "velocity": "cord_speeds", "effort": "tensions"},
    "contact_forces": {"position": "touching", "effort": "contact_forces"},
}
# Of a real hand, by drive.
SERVOS_TOPIC = "servo_states"
GOALS_TOPIC = "servo_goals"
TEMPERATURE_PREFIX = "temperature_"  # of the keys in the status `hardware`
WARNING_PREFIX = "warning_"  # likewise
# Latched.
FILES_TOPIC = "hand/files"
STOPPED_TOPIC = "hand/stopped"
UNATTENDED = "unattended"
"""The `frame_id` of a target that only holds the last one, since its sender has lost its operator."""


def pull_topics(description: "HandDescription") -> dict[str, str]:
    """By topic: the finger or drive that it pulls. A drive has a topic of its own name, unless that is a finger's."""
    drives = {drive: drive for drive in description.drives}
    return drives | {PULL_PREFIX + finger: finger for finger in description.fingers}


def load_description(spec: str, fidelity: str, drive: str) -> "HandDescription":
    """The hand that these values of the node's parameters select. An empty one is the default."""
    from tendon_hand import HandDescription
    from tendon_hand.spec.hand_spec import fidelities_in

    return HandDescription.load(spec or None, fidelity=fidelities_in(fidelity), drive=drive or None)
