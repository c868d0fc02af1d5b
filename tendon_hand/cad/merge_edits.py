"""What to do about hand edits: take them into the spec, discard them, or refuse to go on."""

import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tendon_hand.cad.model_folder import LAST_BUILD, ROBOT, Edit, ModelFolder, listed
from tendon_hand.cad.yaml_editing import with_value
from tendon_hand.compiler.cad_export import OURS
from tendon_hand.compiler.plan import Plan
from tendon_hand.compiler.resolve import compile_plan
from tendon_hand.errors import InputError
from tendon_hand.files import read_text, write_atomically
from tendon_hand.mjcf.differences import Difference
from tendon_hand.spec.hand_spec import HandSpec, load_spec
from tendon_hand.spec.joint_units import in_own_unit, own_key
from tendon_hand.tendons.description import Point
from tendon_hand.yaml_file import MAX_BYTES

_Keys = tuple[str, ...]
_JOINT_FIELDS = ("stiffness", "damping", "armature", "frictionloss")


@dataclass(frozen=True)
class MergedEdits:
    """The outcome of `merge_edits`, which `write` saves."""

    spec: HandSpec
    """The spec, with the kept edits in it."""
    text: str | None = None
    """What the spec's file should hold, if that has changed."""
    kept: list[str] = field(default_factory=list)
    discarded: list[str] = field(default_factory=list)

    def write(self) -> list[Path]:
        if self.text is None:
            return []
        path = self.spec.paths[0]
        newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
        return [path] if write_atomically(path, self.text.replace("\n", newline).encode()) else []


def merge_edits(folder: ModelFolder, *, keep: bool, discard: bool) -> MergedEdits:
    """Keep or discard hand edits, in memory. With both options, keep what the spec can hold and discard the rest."""
    try:
        edits = folder.edits
    except InputError as error:
        if keep or not discard:
            raise
        return MergedEdits(folder.spec, discarded=[str(error)])
    if edits and not keep and not discard:
        raise InputError(
            f"{folder.path} has hand edits that would be lost:\n{listed(edits)}\n"
            f"Pass `keep_edits=True` to take them into {folder.spec.paths[0]}, "
            "or `discard_edits=True` to overwrite them."
        )
    if not edits or not keep:
        return MergedEdits(folder.spec, discarded=list(map(str, edits)))
    values, others = _spec_values_of(edits, folder)
    if others and not discard:
        raise InputError(
            f"the spec has no entry for these hand edits, so nothing was changed:\n{listed(others)}\n"
            "Make them in the CAD, or write them in the spec yourself (`guides:` moves a site). "
            "What is no part of the hand belongs in scene.xml. "
            "To drop them and keep the rest, add `discard_edits=True`."
        )
    text = read_text(folder.spec.paths[0], MAX_BYTES)
    for keys, value in values.items():
        text = with_value(text, keys, value)
    kept = [f"{'.'.join(keys)}: {value}" for keys, value in values.items()]
    return MergedEdits(_spec_from(text, folder), text, kept, list(map(str, others)))


def _spec_values_of(edits: list[Edit], folder: ModelFolder) -> tuple[dict[_Keys, Any], list[Edit]]:
    plan = compile_plan(folder.spec, folder.without_edits())
    held = folder.spec.held_joints([joint.name for joint in plan.joints])
    values: dict[_Keys, Any] = {}
    sources: dict[_Keys, Edit] = {}
    others = []
    for edit in edits:
        try:
            entries = _entries(edit.difference, plan, held) if edit.difference else None
        except ValueError:  # not the numbers that the attribute takes
            entries = None
        if entries is None:
            others.append(edit)
            continue
        for keys, value in entries.items():
            if values.setdefault(keys, value) != value:
                raise InputError(f"these hand edits disagree. Undo one of them:\n{listed([sources[keys], edit])}")
            sources[keys] = edit
    return values, others


def _entries(difference: Difference, plan: Plan, held: set[str]) -> dict[_Keys, Any] | None:
    """Where an edit belongs in the spec, and its values there. None if the spec cannot hold it."""
    name = difference.name
    text = difference.after
    joints = {joint.name: joint for joint in plan.joints}
    by_sites = {tendon.name for tendon in plan.tendons if all(isinstance(step, Point) for step in tendon.route)}
    match difference.kind, difference.attribute:
        case "tendon", "stiffness" | "damping" | "frictionloss" | "width" as key:
            return {("cords", name, key): float(text or 0)}
        case "tendon", "range" if text:
            ends = zip(
                ("min_length", "max_length"), text.split(), (difference.before or "nan nan").split(), strict=True
            )
            return {("cords", name, key): float(new) for key, new, old in ends if float(new) != float(old)}
        case "tendon", "limited" if text == "true":
            return {}  # its range says so
        case "tendon", "rgba" if text:
            return {("cords", name, "color"): list(map(float, text.split()))}
        case "tendon", "springlength" if text and text.split():
            return {("cords", name, "rest_length"): float(text.split()[-1])}
        case "tendon", "route" if text and name in by_sites:
            return {("cords", name, "route"): [site.removeprefix(OURS) for site in text.split(", ")]}
        case "motor", "ctrlrange" | "forcerange" if text:
            low, _ = map(float, text.split())
            # A negative control pulls, so the upper bound is not a rating.
            if low < 0 and low != float((difference.before or "0").split()[0]):
                return {("drives", name, "max_tension"): -low}
        case "joint", "stiffness" | "damping" | "springref" if name in held:
            return None  # the file holds the sum of the joint's own spring and its servo
        case "joint", str(key) if key in _JOINT_FIELDS and (name in joints or name.startswith("in default")):
            return {("joints", name if name in joints else "*", key): float(text or 0)}
        case "joint", "springref" if name in joints:
            preload = joints[name].sign * (
                joints[name].position(joints[name].home * joints[name].two_way) - float(text or 0)
            )
            slides = joints[name].is_slider
            return {("joints", name, own_key("preload_deg", slides)): round(in_own_unit(preload, slides), 6)}
        case "option", "timestep" if text:
            return {("timestep",): float(text)}
    return None


def _spec_from(text: str, folder: ModelFolder) -> HandSpec:
    """Load and compile a spec's new text. Errors name the user's files, and not the temporary copies."""
    original = folder.spec
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, original.paths[0].name)
        path.write_text(with_value(text, ["model"], str(original.model_folder)), encoding="utf-8")
        try:
            spec = replace(load_spec(path, exported=False), paths=original.paths)
            compile_plan(spec, folder.without_edits())
        except InputError as error:
            reason = str(error).replace(str(path), str(original.paths[0])).replace(LAST_BUILD, ROBOT)
            raise InputError(f"the spec cannot take these hand edits, so nothing was changed: {reason}") from None
    return spec
