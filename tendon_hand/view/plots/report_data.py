"""The numbers of the design report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import numpy as np

from tendon_hand.analysis.closing_path import CLOSED
from tendon_hand.analysis.design_figures import HALF_CLOSED, FingerDesign, finger_design, servos_named
from tendon_hand.analysis.dexterity import FingerDexterity, finger_dexterity, thumb_gaps
from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.finger_trial import try_fingers
from tendon_hand.analysis.range_of_motion import closing_cords, sweep_joint
from tendon_hand.cad.verify import verify
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, SimulationError
from tendon_hand.sim.hand import Hand, ideal_hand
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.tendons.readings import Array
from tendon_hand.view.plots.dexterity_figures import dexterity_json, thumb_topic
from tendon_hand.view.plots.report_answers import Answer, answers

VERSION = 1
_ARM_STRIDE = 2
_MIN_ARM = 1e-6  # m


@dataclass(frozen=True)
class MomentArmCurve:
    joint: str
    cord: str
    angles: Array
    arms: Array


@dataclass(frozen=True, repr=False)
class DesignReport:
    """A hand's design figures, from `report`. Read the numbers from `to_dict()`.

    Attributes:
        title: Names the spec.
        drive: "force" or "servo": the one that pulled the cords.
        findings: What `verify` finds, and each finger whose simulation diverged.
        notes: What was assumed or left out, and why a figure is missing or zero.
        servos: Names the servos that were judged. Empty if the hand can have none.
    """

    title: str
    drive: str
    _designs: dict[str, FingerDesign]
    _arms: dict[str, list[MomentArmCurve]]
    findings: list[Finding]
    notes: list[str]
    servos: str = ""
    _answers: Sequence[Answer] = ()
    _dexterity: dict[str, FingerDexterity] = field(default_factory=dict)
    _thumb_gaps: dict[str, float] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """Every figure by finger, in SI units, as `tendon-hand report --json` prints them.

        It has `version`, `drive`, `servos`, `answers`, `findings`, `notes`, `thumb_gaps`, and under `fingers`:

        - `reach`, `closing_force`, `cord_travel`, `servo_margin`: as a sweep's scores of those names.
        - `hysteresis`, `loop`: the widest gap in closure between closing and opening, and both curves.
        - `fingertip_force`: half closed, at the servo's stall tension `grip_tension`. It is found by virtual work, with
          no friction, for a finger that keeps its shape.
        - `servos`: each one's `horn_angle` against its `travel`, and its `torque` against its `stall_torque`.
        - `moment_arms`: of each closing cord at each knuckle, against that knuckle's angle, with the others open.
        - `freedoms`, `independent`, `workspace`, `forces`, `side_forces`, `stiffness`, `limit`: what the routing can
          do, in the pose and axes of `half_closed`. A force is null where the bearings take it.
        - `path`: tension, cord travel, fingertip position and fingertip force, against closure.
        """
        return {
            "version": VERSION,
            "drive": self.drive,
            "servos": self.servos,
            "answers": {each.question: each.text for each in self._answers},
            "fingers": {
                finger: _finger_json(design, self._arms[finger]) | dexterity_json(self._dexterity[finger])
                for finger, design in self._designs.items()
            },
            "thumb_gaps": self._thumb_gaps,
            "findings": [asdict(finding) for finding in self.findings],
            "notes": self.notes,
        }


def analyse(hand: Hand, spec: Path | None, progress: Callable[[str], None] = lambda doing: None) -> DesignReport:
    """Simulate each finger's closing. `hand` is that of `spec`, in any fidelity and drive."""
    progress("Verifying")
    findings = list(verify(spec).findings)
    notes = list(hand.description.plan.omissions)
    designs = {}
    if hand.description.plan.rods:
        notes.append("Rods are worked out here as spatial cords.")
    try:
        with_servos = (
            hand if hand.description.plan.horns else Hand(HandDescription(load_spec(spec, {"drive": "servo"})))
        )
    except InputError as error:
        with_servos = None
        notes.append(f"No servo is judged: {error}")
    if with_servos and (added := [horn.servo.name for horn in with_servos.description.plan.horns if horn.added]):
        notes.append(
            f"The model has no horn for {', '.join(added)}. Unless the spec gives its radius, each is sized to its "
            "cord's travel."
        )
    for finger in hand.fingers:
        progress(f"Closing {finger}")
        try:
            designs[finger] = finger_design(hand, finger, with_servos)
        except SimulationError as error:
            findings.append(Finding("failure", "unstable", str(error), finger))
    notes += [note for finger, design in designs.items() for note in _shortfalls(finger, design)]
    arms = {finger: _moment_arms(ideal_hand(hand), finger) for finger in designs}
    title = "the shipped hand" if spec is None else "/".join(spec.resolve().parts[-2:])
    drive = "servo" if hand.description.servos else "force"
    findings.sort(key=lambda finding: finding.level)
    judged = [fit.drive for design in designs.values() for fit in design.servos]
    servos = servos_named(hand.description.spec, judged) if judged else ""
    progress("Trying each finger")
    headline = answers(try_fingers(hand.description), designs, servos, findings)
    progress("Solving each finger's statics")
    dexterity = {finger: finger_dexterity(hand.description, finger) for finger in designs}
    if gaps := thumb_gaps(hand.description, hand.fingers):
        headline.insert(2, Answer(*thumb_topic(gaps)[:2], ""))
    return DesignReport(title, drive, designs, arms, findings, notes, servos, headline, dexterity, gaps)


def _shortfalls(finger: str, design: FingerDesign) -> Iterator[str]:
    """Why a figure is missing or zero."""
    path = design.path
    loop = design.loop
    if design.closing_force is None and path.moves:
        yield (
            f"{finger} has no closing force: at its max_tension of {loop.tensions[-1]:.3g} N, pulled slowly, "
            f"friction stops it {loop.closing.max():z.1%} closed, short of the {path.closed:.1%} that is {CLOSED:.0%} "
            "of its reach. Raise max_tension, or lower its frictionloss or capstan."
        )
    elif design.closing_force is None:
        yield (
            f"{finger} has no closing force: even with no friction, its max_tension does not move it. "
            "Raise that, lower its stiffness or preload, or lengthen its moment arms."
        )
    if design.reach < HALF_CLOSED:
        yield f"{finger} does not reach half closed, so its fingertip force is that at {design.reach:z.0%} closed."
    elif (needed := float(np.interp(HALF_CLOSED, path.closures, path.tensions))) >= design.grip_tension:
        yield (
            f"{finger} has no fingertip force: it takes {needed:.3g} N to hold it half closed, "
            f"and its {'servo' if design.servos else 'flex_tension'} gives {design.grip_tension:.3g} N."
        )


def _moment_arms(hand: Hand, finger: str) -> list[MomentArmCurve]:
    return [
        MomentArmCurve(each.joint, cord, each.angles[::_ARM_STRIDE], each.arms[cord][::_ARM_STRIDE])
        for each in (sweep_joint(hand, finger, joint) for joint in hand.knuckles[finger])
        for cord in closing_cords(hand, finger)
        if np.abs(each.arms[cord]).max() > _MIN_ARM
    ]


def _finger_json(design: FingerDesign, arms: list[MomentArmCurve]) -> dict[str, Any]:
    path = design.path
    numbers = {each.name: getattr(design, each.name) for each in fields(design) if each.name not in ("path", "loop")}
    verdicts = ("is_strong_enough", "turns_far_enough")
    return numbers | {
        "servo_margin": design.servo_margin,
        "servos": [asdict(fit) | {key: getattr(fit, key) for key in verdicts} for fit in design.servos],
        "moment_arms": [_listed(asdict(arm)) for arm in arms],
        "loop": _listed(asdict(design.loop)),
        "path": _listed(
            {"closures": path.closures, "tensions": path.tensions, "travels": _listed(path.travels)}
            | {"fingertips": path.tips, "fingertip_forces": path.tip_forces(design.grip_tension)}
        ),
    }


def _listed(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value.round(7).tolist() if isinstance(value, np.ndarray) else value for key, value in values.items()}
