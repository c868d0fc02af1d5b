"""Taking in a new CAD export: check that nothing would be lost, export, apply the spec, verify, and swap in."""

import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tendon_hand.analysis.finding import Finding
from tendon_hand.cad.atomic_swap import copy_atomically, swap_in
from tendon_hand.cad.build import files_to_write, overruled_joints
from tendon_hand.cad.changes import Change, changes
from tendon_hand.cad.docker_compose import RESTART, compose_runs
from tendon_hand.cad.export_checks import check_masses, check_root, check_strangers
from tendon_hand.cad.exporter import Show, run_exporter
from tendon_hand.cad.exporter_config import CONFIG, ExporterConfig
from tendon_hand.cad.measurements import Measurements
from tendon_hand.cad.merge_edits import MergedEdits, merge_edits
from tendon_hand.cad.model_folder import LAST_BUILD, ROBOT, SCENE, ModelFolder, check_writable, listed, locked
from tendon_hand.cad.robot_xml import FRAGMENT_SECTIONS, GeneratedXml, generate_xml
from tendon_hand.cad.staging import Stage, staged
from tendon_hand.cad.uncommitted_files import uncommitted_files
from tendon_hand.cad.verify import verify_export
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.plan import Plan
from tendon_hand.compiler.resolve import compile_plan
from tendon_hand.errors import InputError, finite
from tendon_hand.mjcf.differences import differences
from tendon_hand.mjcf.xml_file import read_xml
from tendon_hand.outputs import as_plain_data, check_not_protected
from tendon_hand.spec.hand_spec import HandSpec, SpecPath, load_spec
from tendon_hand.tendons.description import Point

_MAX_TIMEOUT = 86_400  # s


@dataclass(frozen=True)
class ReexportResult:
    """The result of `reexport`.

    Attributes:
        accepted: False if the new export failed verification, so that the old model stays.
        changes: What the CAD changed, each with a `kind`, `name`, `message`, and `before` and `after` in SI units.
        findings: Failures and warnings, each with a `level`, `check`, `message` and `subject`.
        written: The files that changed, or that would in a dry run.
        kept: The hand edits that went into the spec.
        discarded: The hand edits and uncommitted files that were overwritten.
        dry_run: Whether nothing was to be written.
        restart: The command that restarts the twin, if docker compose runs this hand.
    """

    accepted: bool
    changes: list[Change]
    findings: list[Finding]
    written: list[Path] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    discarded: list[str] = field(default_factory=list)
    dry_run: bool = False
    restart: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """What `tendon-hand reexport --json` prints."""
        return as_plain_data(self)


def reexport(
    spec: SpecPath = None,
    *,
    source: str | os.PathLike[str] | None = None,
    keep_edits: bool = False,
    discard_edits: bool = False,
    dry_run: bool = False,
    force: bool = False,
    timeout: float = 900,
    progress: Callable[[str], None] | None = None,
) -> ReexportResult:
    """Export the CAD, apply the spec, verify the result, and only then replace the model.

    The model's folder may be waiting for its first export.

    Args:
        spec: The hand's spec file, which must not extend another. Default: the shipped hand, in a checkout. For a
            hand with no spec yet, the folder that holds its config.json: that gets a bare export, ready for `adopt`.
        source: An export that is already made, as its folder, robot.xml or scene.xml. Default: run onshape-to-robot.
        keep_edits: Take hand edits of robot.xml and tendons.xml into the spec.
        discard_edits: Overwrite hand edits and uncommitted meshes; with `keep_edits`, those that cannot be kept.
        dry_run: Report, and write nothing.
        force: Replace files that are write-protected.
        timeout: The time limit [s] for the exporter and its post-import commands together.
        progress: Called with each line that the exporter prints, less any API key.

    Returns:
        What changed, what verification found, and whether the export was accepted.

    Raises:
        InputError: The spec is bad, an edit would be lost, or the export failed. The model is as it was.
    """
    if not 0 <= finite(timeout, "`timeout=`") <= _MAX_TIMEOUT:
        raise InputError(f"`timeout=` must be from 0 to {_MAX_TIMEOUT} seconds, not {timeout:g}.")
    show = progress or (lambda _: None)
    if spec is not None and source is None and _awaits_first_export(folder_only := Path(spec).expanduser()):
        return _first_export(folder_only.resolve(), dry_run, timeout, show)
    hand_spec = load_spec(spec, exported=False)
    check_writable(hand_spec)
    model = hand_spec.model_folder
    spec_text = hand_spec.paths[0].read_bytes()
    origin = ExporterConfig(model) if source is None else _robot_file(Path(source).expanduser())
    in_place = isinstance(origin, Path) and origin.resolve() == (model / ROBOT).resolve()
    with locked(model), staged(model) as stage:
        folder = _current(hand_spec)
        merged = _check_nothing_is_lost(hand_spec, folder, in_place, keep_edits, discard_edits)
        findings: list[Finding] = []
        with _errors_in_users_paths(stage):
            if isinstance(origin, ExporterConfig):
                findings += run_exporter(stage, origin, timeout, show)
            else:
                stage.take(origin)
            export = CadExport(read_xml(stage.path / ROBOT))
            if in_place and folder and not folder.is_fresh_export:
                export = CadExport(replace(folder.without_edits().file, path=export.file.path))
            stage.check_assets(export)
            if wrong_root := check_root(export.file.root, [finger.value.knuckles for finger in hand_spec.fingers]):
                return ReexportResult(False, [], findings + wrong_root, dry_run=dry_run)
            plan = compile_plan(merged.spec, export)
            generated = generate_xml(plan, export)
            checked = verify_export(plan, export)
            found, notes = _compare(hand_spec, folder, plan, export)
        findings += notes + _overruled(export, generated, folder) + _strangers(export, plan)
        findings += _downgrade_old_failures(checked.findings, folder)
        if any(finding.level == "failure" for finding in findings):
            return ReexportResult(False, found, findings, dry_run=dry_run)
        written = files_to_write(model, generated, merged) + [model / name for name in stage.new_files()]
        if not dry_run:
            for path in written:
                check_not_protected(path, force=force)
            stage.check_model_unchanged()
            if hand_spec.paths[0].read_bytes() != spec_text:
                raise InputError(f"{hand_spec.paths[0]} changed during the export. Run it again.")
            merged.write()
            swap_in(stage, plan, export, generated)
    restart = RESTART if compose_runs(model) else None
    return ReexportResult(True, found, findings, written, merged.kept, merged.discarded, dry_run, restart)


def _robot_file(source: Path) -> Path:
    if source.is_dir():
        return source / ROBOT
    return source.with_name(ROBOT) if source.name == SCENE else source


def _awaits_first_export(folder: Path) -> bool:
    return os.path.isfile(folder / CONFIG) and not os.path.lexists(folder / ROBOT)  # noqa: PTH113


def _first_export(model: Path, dry_run: bool, timeout: float, show: Show) -> ReexportResult:
    """Make a bare export, with the checks that need no spec."""
    config = ExporterConfig(model)
    with locked(model), staged(model) as stage:
        with _errors_in_users_paths(stage):
            findings = run_exporter(stage, config, timeout, show)
            export = CadExport(read_xml(stage.path / ROBOT))
            stage.check_assets(export)
        findings += check_root(export.file.root) + check_masses(export.file.root)
        if any(finding.level == "failure" for finding in findings):
            return ReexportResult(False, [], findings, dry_run=dry_run)
        names = [*stage.new_files(), Path(ROBOT)]  # last, so that a run which is killed can be made again
        if replaced := [name for name in names if (model / name).exists()]:
            raise InputError(f"the export would overwrite these in {model}:\n{listed(replaced)}\nMove them away.")
        if not dry_run:
            for name in names:
                copy_atomically(stage.path / name, model / name)
    advice = f"there is no spec yet. Write one with `tendon-hand adopt {shlex.quote(str(model / ROBOT))} --out DIR`."
    findings.append(Finding("warning", "comparison", advice))
    return ReexportResult(True, [], findings, [model / name for name in names], dry_run=dry_run)


def _current(spec: HandSpec) -> ModelFolder | None:
    """The model as it stands. If an exporter has wrecked robot.xml, as it was last built."""
    for name in (ROBOT, LAST_BUILD):
        with suppress(InputError):
            return ModelFolder(spec, CadExport(read_xml(spec.model_folder / name)))
    return None


def _check_nothing_is_lost(
    spec: HandSpec, folder: ModelFolder | None, in_place: bool, keep: bool, discard: bool
) -> MergedEdits:
    merged = merge_edits(folder, keep=keep, discard=discard) if folder else MergedEdits(spec)
    unsaved = [] if in_place else uncommitted_files(spec.model_folder)
    if unsaved and not discard:
        raise InputError(
            f"{spec.model_folder} has uncommitted changes that an export would overwrite:\n{listed(unsaved)}\n"
            "Commit them, or pass `discard_edits=True`."
        )
    return replace(merged, discarded=merged.discarded + unsaved)


@contextmanager
def _errors_in_users_paths(stage: Stage) -> Iterator[None]:
    """Reword errors to name the user's files in place of the staged ones."""
    try:
        yield
    except InputError as error:
        message = str(error).replace(str(stage.path / ROBOT), f"the new {ROBOT}")
        raise InputError(f"{message.replace(str(stage.path), str(stage.model))}\nThe model is as it was.") from None


def _compare(
    spec: HandSpec, folder: ModelFolder | None, plan: Plan, export: CadExport
) -> tuple[list[Change], list[Finding]]:
    olds = [folder.export] if folder else []
    with suppress(InputError):
        olds.insert(0, CadExport(read_xml(spec.model_folder / LAST_BUILD)))
    if folder and not folder.is_fresh_export:
        olds.insert(0, folder.without_edits())
    for old in olds:
        with suppress(InputError):
            return changes(Measurements(old, compile_plan(spec, old)), Measurements(export, plan)), []
        with suppress(InputError):
            note = "the spec does not fit the old export, so cords are not compared, and joints are as in the CAD."
            return changes(Measurements(old, None), Measurements(export, None)), [
                Finding("warning", "comparison", note)
            ]
    why = "the old model does not load" if (spec.model_folder / ROBOT).exists() else "this is the first export"
    return [], [Finding("warning", "comparison", f"{why}, so there is nothing to compare with.")]


def _strangers(export: CadExport, plan: Plan) -> list[Finding]:
    knuckles = plan.knuckle_names
    sites = {step.site for tendon in plan.tendons for step in tendon.route if isinstance(step, Point)}
    return check_strangers(export.file.root, knuckles, sites)


def _overruled(export: CadExport, generated: GeneratedXml, folder: ModelFolder | None) -> list[Finding]:
    """Warn of the export's own joint physics, cords and contacts, which the spec replaces."""
    builds = [generated.root, *([folder.export.file.root] if folder else [])]
    each_build = [
        [each for each in differences(build, export.file.root, FRAGMENT_SECTIONS) if each.after is not None]
        for build in builds
    ]
    message = f"the export holds cords or contacts of its own, and the spec wins:\n{listed(each_build[-1])}"
    return overruled_joints(export, generated) + [Finding("warning", "overruled", message)] * all(each_build)


def _downgrade_old_failures(findings: list[Finding], folder: ModelFolder | None) -> list[Finding]:
    """Turn each failure that the last build had too into a warning."""
    known = set()
    if folder and any(finding.level == "failure" for finding in findings):
        with suppress(InputError):
            if not folder.is_stale:
                known = {(each.check, each.subject) for each in verify_export(folder.plan, folder.export).failures}
    return [
        Finding("warning", each.check, f"{each.message} The old model fails in the same way.")
        if each.level == "failure" and (each.check, each.subject) in known
        else each
        for each in findings
    ]
