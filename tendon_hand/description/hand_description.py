"""`HandDescription`: all that is known of a hand with no simulation running."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Any, Self, TypeVar

import mujoco
import numpy as np

from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.fidelities_and_drives import refine
from tendon_hand.compiler.plan import DriveParams, Plan, closures_at
from tendon_hand.compiler.reshaping import reshaped
from tendon_hand.compiler.resolve import compile_plan
from tendon_hand.compiler.whole_model import hand_in_scene
from tendon_hand.description.indices import ModelIndices
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.servo_limits import servo_notes
from tendon_hand.description.statics import Statics
from tendon_hand.description.transmission import Transmission
from tendon_hand.errors import InputError, finite, shown, unknown
from tendon_hand.mjcf.xml_file import read_xml
from tendon_hand.spec.hand_spec import HandSpec, SpecPath
from tendon_hand.spec.overrides import Fidelity, Overrides, load_with_overrides
from tendon_hand.tendons.readings import Array
from tendon_hand.world.engine_errors import engine_errors_in
from tendon_hand.world.handle import Named

_Value = TypeVar("_Value")


class HandDescription:
    """A hand's names, limits, drives, kinematics and statics. It is immutable.

    Get one from `HandDescription.load`, or as any hand's `description`. It describes the hand as its spec has it:
    later edits to a simulated world, and `Hand.mount`, do not show in it.
    """

    def __init__(self, spec: HandSpec, export: CadExport | None = None, plan: Plan | None = None) -> None:
        export = export or CadExport(read_xml(spec.model_folder / "robot.xml"))
        if plan is None:
            export = reshaped(export, spec)
        self._spec = spec
        self._export = export
        self._plan = plan or refine(compile_plan(spec, export), spec, export)

    @classmethod
    def load(
        cls,
        spec: SpecPath = None,
        *,
        fidelity: Fidelity = None,
        drive: str | None = None,
        overrides: Overrides = None,
    ) -> Self:
        """Resolve a spec against the CAD model that it names.

        Args:
            spec: The path of a `hand.yaml`. Default: the shipped hand.
            fidelity: "linear", "spatial" or "rod", or a mapping from finger to one. Default: the spec's.
            drive: "force" or "servo". Default: the spec's.
            overrides: Spec values by path, as in `{"joints.<knuckle>.stiffness": 0.05}`. They beat the spec's own.

        Raises:
            InputError: The spec, its model or an argument is wrong. The message names the entry and the cure.
        """
        return cls(load_with_overrides(spec, fidelity, drive, overrides))

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"a HandDescription is immutable. Load it with overrides= in place of setting {name}.")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<HandDescription of {self._spec.paths[-1]}: {', '.join(self.fingers)}>"

    @cached_property
    def fingers(self) -> tuple[str, ...]:
        """The fingers' names, in the spec's order."""
        return tuple(finger.name for finger in self._plan.fingers)

    @cached_property
    def knuckles(self) -> Mapping[str, tuple[str, ...]]:
        """By finger: its joints, from the palm outwards."""
        fingers = self._plan.fingers
        return _read_only("finger", {each.name: tuple(joint.name for joint in each.knuckles) for each in fingers})

    @cached_property
    def joints(self) -> tuple[str, ...]:
        """Every hinge and slider, in the order of a state's `angles`: the knuckles first."""
        return tuple(joint.name for joint in self._plan.joints)

    @cached_property
    def limits(self) -> Mapping[str, tuple[float, float]]:
        """By each joint that has stops: its least and greatest angle [rad, or m for a slider]."""
        limits = {joint.name: joint.limits for joint in self._plan.joints if joint.travel}
        horns = {horn.servo.joint: (0.0, horn.servo.travel) for horn in self._plan.horns}
        return _read_only("limited joint", limits | horns)

    @cached_property
    def cords(self) -> tuple[str, ...]:
        """Every cord, in the order of a state's `tensions`."""
        return tuple(tendon.name for tendon in self._plan.tendons)

    @cached_property
    def drives(self) -> tuple[str, ...]:
        """Every drive: each winch or servo that pulls a cord."""
        return tuple(self._plan.drives)

    @cached_property
    def drive_params(self) -> Mapping[str, DriveParams]:
        """By drive: its cord, limits, stiffness, slack and delay."""
        return _read_only("drive", self._plan.drives)

    @cached_property
    def closers(self) -> Mapping[str, tuple[str, ...]]:
        """By finger: the drives that a command to it goes to."""
        return _read_only("finger", {finger.name: tuple(finger.flex_tensions) for finger in self._plan.fingers})

    @cached_property
    def servos(self) -> Mapping[str, str]:
        """By each drive that is a servo: the joint of its horn. Empty under the force drive."""
        return _read_only("servo", {horn.servo.name: horn.servo.joint for horn in self._plan.horns})

    @cached_property
    def motors(self) -> tuple[str, ...]:
        """The joints that have a motor of their own."""
        return tuple(self._plan.motor_joints)

    @cached_property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        """The sets of joints that cords, spools and equalities tie together. A wrist that they cross is no tie."""
        groups = self.statics.transmission.routing.groups
        return tuple(tuple(self.ideal.joints[at] for at in sorted(group.joints)) for group in groups)

    @cached_property
    def movable(self) -> tuple[str, ...]:
        """The joints that `move` takes: those that cords or a motor can move."""
        moved = {*self.motors, *(joint for group in self.groups for joint in group)}
        return tuple(joint for joint in self.joints if joint in moved)

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """The names of the spec's objects."""
        return tuple(each.name for each in self._plan.objects)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What was chosen for each rod, what the fidelity or drive cannot express, and servos that fall short."""
        servos = servo_notes(self._plan, self.statics.transmission) if self._plan.horns else ()
        return (*self._plan.notes, *self._plan.omissions, *servos)

    @cached_property
    def statics(self) -> Statics:
        """What holds a pose, and what a free finger does under a steady pull."""
        if (ideal := self.ideal) is not self:
            return ideal.statics
        return Statics(Transmission(self._plan, self.indices, self.shared_model))

    def closures(self, angles: Mapping[str, float]) -> dict[str, float]:
        """Each finger's closure in a pose.

        Args:
            angles: By joint [rad]. A joint that is left out is open.

        Returns:
            By finger: the mean of how far its curling knuckles are from open to closed.

        Raises:
            InputError: A joint is unknown, or an angle is not finite.
        """
        return closures_at(self._plan.fingers, self._full_pose(angles))

    def fingertips(self, angles: Mapping[str, float] | None = None) -> dict[str, Array]:
        """Forward kinematics of the fingertips.

        Args:
            angles: By joint [rad]. A joint that is left out is open. Limits and couplings are not applied.

        Returns:
            By finger: the tip's position in the world frame [m].

        Raises:
            InputError: A joint is unknown, or an angle is not finite.
        """
        self._configuration.update(np.array(list(self._full_pose({} if angles is None else angles).values())))
        return {finger: self._configuration.fingertip(finger) for finger in self.fingers}

    def moment_arms(self, angles: Mapping[str, float] | None = None) -> dict[str, dict[str, float]]:
        """The torque that each cord exerts on each joint that it crosses, for one newton of tension.

        Args:
            angles: By joint [rad]. A joint that is left out is open.

        Returns:
            By cord, and then by joint [m]. A positive arm turns the joint the positive way.

        Raises:
            InputError: A joint is unknown, or an angle is not finite.
        """
        pose = self._full_pose({} if angles is None else angles)
        ideal = self.ideal
        ideal._configuration.update(np.array([pose[joint] for joint in ideal.joints]))
        arms = ideal._configuration.moment_arms()
        return {
            cord: {joint: arm for joint, arm in zip(ideal.joints, arms[at].tolist(), strict=True) if abs(arm) > 1e-12}
            for cord, at in ideal.indices.cords.items()
        }

    def _full_pose(self, angles: Mapping[str, float]) -> dict[str, float]:
        if not isinstance(angles, Mapping):
            raise InputError(f"angles takes joints with values, as in {{{self.joints[0]!r}: 0.5}}, not {shown(angles)}")
        pose = {joint.name: joint.home for joint in self._plan.joints}
        for joint, angle in angles.items():
            if joint not in pose:
                raise InputError(f"angles: {unknown('joint', joint, pose)}")
            pose[joint] = finite(angle, f"angles: {joint}")
        return pose

    @property
    def spec(self) -> HandSpec:
        """Internal: the spec, with its overrides."""
        return self._spec

    @property
    def export(self) -> CadExport:
        """Internal: the CAD model."""
        return self._export

    @property
    def plan(self) -> Plan:
        """Internal: the spec resolved against the CAD model."""
        return self._plan

    @property
    def ideal(self) -> "HandDescription":
        """Internal: the same hand with winches and no rods, on which statics are solved. It may be this one."""
        return self._ideal or self

    @cached_property
    def shared_model(self) -> mujoco.MjModel:
        """Internal: the hand in its scene, without the spec's objects. Do not write to it."""
        with engine_errors_in(self._export.file.path.with_name("scene.xml")):
            scene = hand_in_scene(self._plan, self._export)
            scene.compiler.fusestatic = False
            return scene.compile()

    @cached_property
    def indices(self) -> ModelIndices:
        """Internal: where the hand's names are in `shared_model`."""
        return ModelIndices(self._plan, self.shared_model)

    @cached_property
    def _configuration(self) -> Configuration:
        return Configuration(self.shared_model, self.indices)

    @cached_property
    def _ideal(self) -> "HandDescription | None":
        return HandDescription(self._spec, self._export, self._plan.ideal) if self._plan.ideal else None


def _read_only(kind: str, by_name: dict[str, _Value]) -> Mapping[str, _Value]:
    return MappingProxyType(Named(kind, by_name))


def source_files(description: HandDescription, *others: str | PathLike[str] | None) -> Iterator[Path]:
    """The inputs of work on this hand: the files that it is made from, and `others`."""
    yield from (Path(each) for each in others if each)
    yield from description.spec.source_files()


def extended(description: HandDescription, entries: Mapping[str, Any]) -> HandDescription:
    """The same hand with these nested spec entries laid over it. No spec is read again."""
    return HandDescription(description.spec.extended(entries), description.export) if entries else description
