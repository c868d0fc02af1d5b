"""What each servo of a bus turns: a horn with one cord, a spool with two, or a joint that has a motor."""

import math
from dataclasses import dataclass

from tendon_hand.compiler.horns import data_sheet
from tendon_hand.compiler.plan import HornPlan, JointPlan
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.spec.patterns import MergedEntry
from tendon_hand.spec.schema import ServoEntry
from tendon_hand.spec.servo_presets import Gears


@dataclass(frozen=True)
class ServoAxis:
    """One servo's output. Its angle counts from the lower end of its travel.

    Attributes:
        setting: Its entry under `servos`, whose name is its drive's or its joint's.
        horn: That of its drive, or None.
        joint: The joint that it turns itself, or None.
        stall_torque: [N·m].
        no_load_speed: [rad/s].
    """

    setting: MergedEntry[ServoEntry]
    horn: HornPlan | None
    joint: JointPlan | None
    stall_torque: float
    no_load_speed: float

    @property
    def ratio(self) -> float:
        """Its angle for each unit of the commands that it takes: `turn`, or its joint's `move`."""
        return self.setting.value.ratio if self.joint else 1.0

    @property
    def zero(self) -> float:
        """The command that sends it to an angle of 0."""
        return self.joint.lower if self.joint else self.horn.zero if self.horn else 0.0

    @property
    def travel(self) -> float:
        return self.joint.travel * self.ratio if self.joint else self.horn.servo.travel if self.horn else 0.0

    @property
    def home(self) -> float:
        """Its angle in the open hand."""
        return (self.joint.home - self.zero) * self.ratio if self.joint else self.horn.servo.home if self.horn else 0.0

    def command_at(self, angle: float) -> float:
        """The `turn`, or its joint's `move`, that sends it to an angle."""
        return self.zero + angle / self.ratio

    @property
    def droop(self) -> float:
        return math.radians(self.setting.value.droop_deg)

    @property
    def gears(self) -> Gears:
        """The real servo's friction: its preset's, unless the spec has its own. A `friction` of 0 is none at all."""
        entry = self.setting.value
        gears: Gears = data_sheet(self.setting)["gears"]
        if "viscous_share" in self.setting.places:
            gears = gears._replace(viscous_share=entry.viscous_share)
        if entry.friction is None:
            return gears
        return gears._replace(dry=entry.friction / self.stall_torque, of_load=gears.of_load * (entry.friction > 0))


def axes_of(description: HandDescription) -> dict[str, ServoAxis]:
    """By drive, and then by each joint of the hand that has a motor and stops."""
    plan = description.plan
    horns = plan.horn_of
    arm = plan.mount.joints if plan.mount else ()
    joints = {name: joint for name, joint in plan.motor_joints.items() if joint.travel and name not in (*arm, *horns)}
    axes = {}
    for name, setting in description.spec.servos.settings_among([*horns, *joints]).items():
        sheet = data_sheet(setting)
        speed = math.radians(60) / sheet["seconds_per_60_deg"]
        axes[name] = ServoAxis(setting, horns.get(name), joints.get(name), sheet["stall_torque"], speed)
    return axes


def is_two_way(description: HandDescription, name: str) -> bool:
    """Whether this drive's or joint's servo pulls whichever way it turns."""
    return name not in description.drives or bool(description.drive_params[name].antagonist)
