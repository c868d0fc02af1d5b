"""Any hand as one self-contained MJCF file, for programs that know MuJoCo and not this package."""

import os
import re
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from tendon_hand.compiler.plan import antagonist_winch
from tendon_hand.description.hand_description import HandDescription, source_files
from tendon_hand.outputs import XML_COMMENT, as_plain_data, check_replaceable
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Fidelity, Overrides
from tendon_hand.tendons.servo import control_for
from tendon_hand.world.model_file import exported_root, write_root

_CLOSURES = np.linspace(0, 1, 21).tolist()


@dataclass(frozen=True)
class MjcfResult:
    """The result of `export_mjcf`.

    Attributes:
        out: The file.
        controls: By actuator: what its entries of `ctrl` mean.
        notes: What plain MJCF cannot hold.
    """

    out: Path
    controls: dict[str, str]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """What `tendon-hand mjcf --json` prints."""
        return as_plain_data(self)


def export_mjcf(
    spec: SpecPath = None,
    *,
    out: str | os.PathLike[str],
    fidelity: Fidelity = None,
    drive: str | None = None,
    overrides: Overrides = None,
    force: bool = False,
) -> MjcfResult:
    """Write a hand, with its scene, objects, calibration, servos and fidelities, as one MJCF that needs no other file.

    The result's controls and notes are also at the top of the file. `World.load` reads it too.

    Args:
        spec: The hand's spec file. Default: the shipped hand.
        out: The file to write.
        fidelity: "linear", "spatial" or "rod", or a mapping from finger to one. Default: the spec's.
        drive: "force" or "servo". Default: the spec's.
        overrides: Spec values by path.
        force: Replace a file that is write-protected, edited, or not an earlier export.

    Returns:
        How to command the model, and what it leaves out.

    Raises:
        InputError: The spec or model is bad, or `out` must not be replaced.
    """
    path = Path(out).expanduser()
    description = HandDescription.load(spec, fidelity=fidelity, drive=drive, overrides=overrides)
    check_replaceable(path, source_files(description), comment=XML_COMMENT, force=force)
    hand = Hand(description)
    notes = [*hand.notes, *_limits(hand)]
    tables = _flex_tables(hand)
    leads = _limit_servos(hand)
    sim = hand.world.simulation
    model = hand.model
    notes += _drop_files(sim.restructure(), model)
    root = exported_root(sim, path, inline_all_meshes=True)
    custom = root.findall("custom")[-1]
    for name, table in tables.items():
        values = " ".join(f"{each + leads.get(name, 0.0):.8g}" for each in table)
        ET.SubElement(custom, "numeric", name=f"flex:{name}", data=values)
    controls = dict(_controls(hand))
    lines = ["Written by `tendon-hand mjcf`.", *(f"{name}: {meaning}" for name, meaning in controls.items()), *notes]
    comment = "".join(f"\n    {line}" for line in lines) + "\n  "
    root.insert(0, ET.Comment(re.sub("-(?=-)", "- ", comment)))  # type: ignore[arg-type]  # XML forbids -- there
    write_root(root, path)
    return MjcfResult(path, controls, notes)


def _limit_servos(hand: Hand) -> dict[str, float]:
    """Give each bus servo its `flex_tension`. Returns, by drive, what that adds to the control of its angle [rad]."""
    plan = hand.description.plan
    model, data = hand.model, hand.data
    leads = {}
    for horn in (horn for horn in plan.horns if horn.servo.limits_torque):
        name = horn.servo.name
        control_for(horn.servo, model, data).turn(horn.servo.home, plan.drives[name].flex_tension * horn.radius)
        leads[name] = float(data.ctrl[model.actuator_ctrladr[model.actuator(name).id]]) - horn.servo.home
    return leads


def _controls(hand: Hand) -> Iterator[tuple[str, str]]:
    plan = hand.description.plan

    def entry(actuator: str) -> int:
        return int(hand.model.actuator_ctrladr[hand.model.actuator(actuator).id])

    ctrl = hand.data.ctrl
    for name, params in plan.drives.items():
        at = entry(name)
        if not (horn := plan.horn_of.get(name)) and params.antagonist:
            second = entry(antagonist_winch(name))
            lengths = f"ctrl[{at}] and ctrl[{second}] are the lengths of its two cords"
            yield (
                name,
                f"{lengths}: {ctrl[at]:.6g} and {ctrl[second]:.6g} m when open. "
                "Take from one what you add to the other.",
            )
            continue
        if not horn:
            yield name, f"ctrl[{at}] is minus the tension, up to {params.max_tension:g} N."
            continue
        is_plain = horn.zero == 0 and horn.gain == 1
        zero = "" if is_plain else f" That is {horn.gain:.6g} times (the command of `turn` less {horn.zero:.6g})."
        angle = f"ctrl[{at}] is the horn's angle, from 0 to {horn.servo.travel:.6g} rad.{zero}"
        if horn.servo.limits_torque:
            angle += f" Add {ctrl[at] - horn.servo.home:.6g}."
            angle += f" The keyframe's other controls limit it to {params.flex_tension:g} N."
        yield name, f"{angle} Leave ctrl[{at + 1}] at {ctrl[at + 1]:z.6g}."
        for other in horn.servo.actuators[1:]:
            yield other, f"Leave ctrl[{entry(other)}] at {ctrl[entry(other)]:z.6g}."
    for joint in plan.motor_joints.values():
        assert joint.motor
        home = f", less {joint.home:.6g}" if joint.home else ""
        yield joint.motor.name, f"ctrl[{entry(joint.motor.name)}] is the position of {joint.name}{home}."


def _flex_tables(hand: Hand) -> dict[str, list[float]]:
    """By each drive that `flex` commands: the control that gives each of `_CLOSURES`."""
    plan = hand.description.plan
    tables: dict[str, list[float]] = {}
    for finger in hand.fingers:
        curve = hand.description.statics.transmission.curve(finger)
        for drive in plan.drives.keys() & curve.channels - tables.keys():
            efforts, travels = np.transpose([curve.setpoints(closure)[drive] for closure in _CLOSURES])
            reeled = plan.drives[drive].reel_for(travels, efforts)
            if horn := plan.horn_of.get(drive):
                controls = np.clip(horn.gain * (horn.angle_for(reeled) - horn.zero), 0.0, horn.servo.travel)
            elif drive in plan.antagonists:
                controls = hand.data.ctrl[hand.model.actuator_ctrladr[hand.model.actuator(drive).id]] - reeled
            else:
                controls = 0.0 - efforts
            tables[drive] = controls.tolist()
    return {drive: tables[drive] for drive in plan.drives if drive in tables}


def _limits(hand: Hand) -> Iterator[str]:
    plan = hand.description.plan
    yield f"There is no `flex`. The numeric flex:<drive> has the control for the closures 0, {_CLOSURES[1]:g} ... 1."
    if plan.horns:
        yield "There is no `pull`, and a servo's angle is not clamped to its travel."
    elif len(plan.antagonists) < len(plan.drives):
        yield "There is no `reel`, so a cord's axial_stiffness and slack have no effect."
    if (hand.indices.open_pose != hand.model.qpos0).any():
        yield "The open hand is the keyframe tendon_hand, and not qpos0. Reset to that keyframe."
    if plan.rods:
        yield "Nothing notices a rod that leaves its eyelets."
    if plan.spec.intervals:
        yield "It has the calibrated values, and not their intervals."
    if pinned := [name for name in hand.objects if hand.world.bodies[name].pinned]:
        yield f"MJCF has no pins, so in other programs these fall: {', '.join(pinned)}."


def _drop_files(spec: mujoco.MjSpec, model: mujoco.MjModel) -> list[str]:
    """Leave the spec with no file but its meshes', which the export writes out. Returns notes of what was lost."""
    lost = [texture for texture in spec.textures if texture.file or any(texture.cubefiles)]
    names = [texture.name for texture in lost]
    for material in spec.materials:
        material.textures = ["" if name in names else name for name in material.textures]
    for field in spec.hfields:
        if field.file:
            compiled = model.hfield(field.name)
            field.file = field.content_type = ""
            field.nrow, field.ncol = compiled.data.shape
            field.userdata = compiled.data.ravel()
    skins = [skin for skin in spec.skins if skin.file]
    names += [skin.name for skin in skins]
    for each in [*lost, *skins]:
        spec.delete(each)
    return [f"Textures and skins that are files are left out: {', '.join(names)}."] if names else []
