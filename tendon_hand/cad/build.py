"""Applying the spec to the model's files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tendon_hand.analysis.finding import Finding
from tendon_hand.cad.merge_edits import MergedEdits, merge_edits
from tendon_hand.cad.model_folder import ROBOT, TENDONS, ModelFolder, check_writable, listed, locked
from tendon_hand.cad.robot_xml import GeneratedXml, generate_xml
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.plan import Plan
from tendon_hand.compiler.reshaping import has_own_dimensions
from tendon_hand.compiler.resolve import compile_plan
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError
from tendon_hand.mjcf.differences import differences
from tendon_hand.mjcf.stamp import stamped_digest
from tendon_hand.outputs import as_plain_data, check_not_protected
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import SpecPath, load_spec


@dataclass(frozen=True)
class BuildResult:
    """The result of `build`. It is true if any file changed.

    Attributes:
        written: The files that changed.
        kept: The hand edits that went into the spec.
        discarded: The hand edits that were overwritten.
        findings: Warnings about the export, each with a `level`, `check`, `message` and `subject`.
    """

    written: list[Path]
    kept: list[str]
    discarded: list[str]
    findings: list[Finding]

    def __bool__(self) -> bool:
        return bool(self.written)

    def to_dict(self) -> dict[str, Any]:
        """What `tendon-hand build --json` prints."""
        return as_plain_data(self)


def build(
    spec: SpecPath = None, *, keep_edits: bool = False, discard_edits: bool = False, force: bool = False
) -> BuildResult:
    """Write the spec's cords, drives and joint physics into the model's robot.xml and tendons.xml.

    Args:
        spec: The hand's spec file, which must not extend another. Default: the shipped hand, in a checkout.
        keep_edits: Take hand edits of those two files into the spec.
        discard_edits: Overwrite hand edits; with `keep_edits`, those that the spec cannot hold.
        force: Replace files that are write-protected.

    Returns:
        What was written, kept and discarded.

    Raises:
        InputError: The spec or model is bad, or a hand edit would be lost. No file has changed.
    """
    hand_spec = load_spec(spec)
    check_writable(hand_spec)
    with locked(hand_spec.model_folder):
        folder = ModelFolder(hand_spec)
        merged = merge_edits(folder, keep=keep_edits, discard=discard_edits)
        export = folder.without_edits() if keep_edits or discard_edits else folder.export
        plan = compile_plan(merged.spec, export)
        Hand(HandDescription(plan.spec, export, plan))  # the scene must load with it
        generated = generate_xml(plan, export)
        for path in files_to_write(folder.path, generated, merged):
            check_not_protected(path, force=force)
        written = merged.write() + folder.write(generated)
    findings = [*free_roots(plan), *overruled_joints(export, generated), *_left_out(plan)]
    return BuildResult(written, merged.kept, merged.discarded, findings)


def files_to_write(model: Path, generated: GeneratedXml, merged: MergedEdits) -> list[Path]:
    """Which of the spec, robot.xml and tendons.xml a build would change."""
    built = {model / ROBOT: generated.robot_xml, model / TENDONS: generated.tendons_xml}
    changed = [path for path, content in built.items() if not path.is_file() or path.read_bytes() != content]
    return [*merged.spec.paths[: bool(merged.kept)], *changed]


def overruled_joints(export: CadExport, generated: GeneratedXml) -> list[Finding]:
    """Warn of joint physics in a bare export that the spec replaces. With no stamp, it cannot count as an edit."""
    if stamped_digest(export.file) is not None:
        return []
    lost = [
        f'joint {each.name}: {each.attribute} is "{each.after}"'
        for each in differences(generated.root, export.file.root, ["worldbody"])
        if each.kind == "joint" and each.attribute and each.after is not None
    ]
    message = f"the export sets joint physics of its own, and the spec's `joints:` wins:\n{listed(lost)}"
    return [Finding("warning", "overruled", message)] if lost else []


def _left_out(plan: Plan) -> list[Finding]:
    """Warn that the built files have winches and spatial cords, if the spec asks for anything else."""
    asked = [f"drive: {plan.spec.drive}"] * (plan.spec.drive != "force")
    asked += sorted({f"fidelity: {each.value.fidelity}" for each in plan.spec.fingers} - {"fidelity: spatial"})
    asked += ["link lengths and finger places"] * has_own_dimensions(plan.spec)
    message = (
        f"{ROBOT} has the force drive and spatial cords, and not the spec's {' or '.join(asked)}. The twin runs by "
        "the spec. For a file that has all of it, run `tendon-hand mjcf`."
    )
    return [Finding("warning", "left_out", message)] if asked else []


def free_roots(plan: Plan) -> list[Finding]:
    """Warn of each root body whose free joint was removed."""
    advice = "floats free in the export. The twin holds it still. Fix that part in the CAD."
    return [Finding("warning", "free_root", f"the root, {body}, {advice}", body) for body in plan.fixed_roots]


def built_folder(folder: ModelFolder) -> ModelFolder:
    """The model's files, beside the spec that owns them: the root of any chain of `extends`."""
    return folder if len(folder.spec.paths) == 1 else ModelFolder(load_spec(folder.spec.paths[0]))


def notices(description: HandDescription) -> list[str]:
    """Warnings that the model's files are stale or edited. A loaded hand runs by its spec all the same."""
    owner = load_spec(description.spec.paths[0])
    is_same_model = owner.model_folder == description.spec.model_folder
    folder = ModelFolder(owner, description.export if is_same_model else None)
    try:
        if folder.edits:
            return [
                f"{folder.path} has hand edits. Cords, motors and joint physics run by the spec, not by these:\n"
                f"{listed(folder.edits)}\n`tendon-hand build --keep-edits` takes them into the spec."
            ]
        if folder.is_stale:
            return [f"running by the spec; the files in {folder.path} are stale. `tendon-hand build` updates them."]
    except InputError as error:
        return [str(error)]
    return []
