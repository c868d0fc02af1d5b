"""A hand bound to one compiled model. Each new model of its world gets a new binding."""

from collections.abc import Mapping

import mujoco
import numpy as np

from tendon_hand.compiler.motors import MotorControl
from tendon_hand.compiler.plan import antagonist_winch
from tendon_hand.description.commands import CommandChecker
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.indices import ModelIndices
from tendon_hand.description.targets import Targets
from tendon_hand.description.transmission import Transmission
from tendon_hand.errors import InputError
from tendon_hand.sim.drives import Drive, Drives, ServoDrive, WinchDrive
from tendon_hand.sim.switches import Switches
from tendon_hand.world.simulation import Simulation

_POSE_DIGITS = 4  # so that an arm at rest does not have its statics solved again


class Binding:
    """A hand's indices, drives and statics in the present model of its world.

    Attributes:
        prefix: What is before the hand's names in that model.
        cord_keys: The world's key for each cord, which outlives a renaming.
    """

    def __init__(
        self,
        description: HandDescription,
        sim: Simulation,
        prefix: str,
        cord_keys: Mapping[str, int],
    ) -> None:
        self.plan = plan = description.plan
        self.compiled = sim.ready()
        self.prefix = prefix
        self.cord_keys = cord_keys
        model = self.compiled.model
        data = self.compiled.data
        present = sim.records.tendons.cords
        cords = {name: present[key] for name, key in cord_keys.items() if key in present}
        names = {name: cord.description.name for name, cord in cords.items()}
        try:
            self.indices = ModelIndices(plan, model, prefix, names)
        except KeyError:
            raise InputError("this hand, or one of its links, is no longer in its world. Load it again.") from None

        horns = plan.horn_of
        self.switches = Switches(model, sim.records.switches)
        drives: dict[str, Drive] = {}
        seconds = {antagonist_winch(name): params for name, params in plan.antagonists.items()}
        for name, params in (plan.drives | seconds).items():
            if params.cord in cords and name in horns:
                drives[name] = ServoDrive(params, horns[name], prefix, model, data, self.switches)
            elif params.cord in cords and (winch := cords[params.cord].winch):
                open_length = self.indices.open_lengths[self.indices.cords[params.cord]]
                drives[name] = WinchDrive(params, winch, open_length, model, data, self.switches)
        self.checker = CommandChecker(description, missing=plan.drives.keys() - drives.keys())
        motors = {name: MotorControl(joint, model, data, prefix) for name, joint in plan.motor_joints.items()}
        targets = sim.records.targets.setdefault(prefix, np.zeros(Targets.size(description.ideal.plan)))
        self.drives = Drives(description, drives, motors, self.checker, targets)
        self.transmission = Transmission(plan, self.indices, model)
        self._description = description
        self._posed: tuple[dict[str, float], Transmission] = {}, self.transmission

    def motor_pose(self) -> dict[str, float]:
        """By each wrist or arm joint that is away from its home: its angle; or its target, if cords pull on it."""
        routing = self._description.statics.transmission.routing
        pulled = frozenset().union(*(channel.joints for channel in routing.channels.values() if channel.params))
        joints = self._description.ideal.plan.joints
        pose = {}
        for at in sorted(routing.carriers):
            joint = joints[at]
            angle = joint.home + self.drives.targets.angles[at]
            if joint.motor and at not in pulled:
                angle = joint.sign * (self.compiled.data.joint(self.prefix + joint.name).qpos[0] - joint.zero)
            if angle != joint.home:
                pose[joint.name] = round(float(angle), _POSE_DIGITS)
        return pose

    def transmission_at(self, pose: dict[str, float]) -> Transmission:
        """The statics with these joints at these angles."""
        if not pose:
            return self.transmission
        if pose != self._posed[0]:
            base = np.array([pose.get(joint.name, joint.home) for joint in self.plan.joints])
            self._posed = pose, Transmission(self.plan, self.indices, self.compiled.model, base)
        return self._posed[1]

    def copy_base_pose(self, other: "Binding") -> None:
        """Move this hand, which is not mounted, to where the same hand stands after a reset in another world."""
        model = self.compiled.model
        there = mujoco.MjData(other.compiled.model)
        there.qpos[:] = other.indices.open_pose
        mujoco.mj_kinematics(other.compiled.model, there)
        for root in set(model.body_rootid[model.dof_bodyid[self.indices.dofs]].tolist()):
            body = model.body(root)
            body.pos = there.body(other.prefix + body.name).xpos
            body.quat = there.body(other.prefix + body.name).xquat
