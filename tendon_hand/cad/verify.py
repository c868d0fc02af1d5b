"""Whether a hand works, and whether its files say what its spec says."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import mujoco

from tendon_hand.analysis.checks import check_hand
from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.finger_trial import free_hand
from tendon_hand.analysis.geometry_checks import check_arm_contacts
from tendon_hand.analysis.routing_checks import GroupFreedom, group_freedoms
from tendon_hand.cad.asset_record import INCOMING
from tendon_hand.cad.build import built_folder, free_roots
from tendon_hand.cad.export_checks import check_masses, check_root
from tendon_hand.cad.model_folder import LAST_BUILD, ROBOT, TENDONS, ModelFolder
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.fidelities_and_drives import refine
from tendon_hand.compiler.plan import Plan
from tendon_hand.compiler.reshaping import has_own_dimensions
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError
from tendon_hand.mjcf.assets import asset_files
from tendon_hand.outputs import as_plain_data
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.rattle import rattle_notes
from tendon_hand.spec.hand_spec import SpecPath, load_spec
from tendon_hand.world.engine_errors import engine_errors_in

_MIN_SHIFT = math.radians(0.5)


@dataclass(frozen=True)
class Verification:
    """The result of `verify`.

    Attributes:
        findings: Failures and warnings, each with a `level`, `check`, `message` and `subject`.
        counts: The numbers of fingers, joints, tendons and motors. Empty if the hand does not compile.
        groups: For each group of coupled joints: its `joints` and `channels`, how many `freedoms` it has, and the
            joints that are `independent` of all others.
    """

    findings: list[Finding]
    counts: dict[str, int] = field(default_factory=dict)
    groups: list[GroupFreedom] = field(default_factory=list)

    @property
    def failures(self) -> list[Finding]:
        """The findings that are not warnings."""
        return [finding for finding in self.findings if finding.level == "failure"]

    @property
    def ok(self) -> bool:
        """Whether there is no failure."""
        return not self.failures

    def to_dict(self) -> dict[str, Any]:
        """What `tendon-hand verify --json` prints."""
        return {"ok": self.ok, **as_plain_data(self)}


def verify(spec: SpecPath = None) -> Verification:
    """Check that a hand works, and that its model's files match its spec.

    Each finger is swept through its range, pulled and released, and sent to closures with `flex`: with the spec's
    drive and fidelity, and with nothing of the scene in its way. Nothing is written.

    Args:
        spec: The hand's spec file. Default: the shipped hand.

    Returns:
        The findings. A spec or model that does not load is a failure among them, and not an exception.
    """
    findings: list[Finding] = []
    try:
        folder = ModelFolder(load_spec(spec))
        findings += check_root(folder.export.file.root, [finger.value.knuckles for finger in folder.spec.fingers])
        for finding in _check_files(built_folder(folder)):  # one by one, so that an error keeps those before it
            findings.append(finding)
        checked = verify_export(folder.plan, folder.export)
    except InputError as error:
        return Verification([*findings, Finding("failure", "loads", str(error))])
    return Verification(findings + checked.findings, checked.counts, checked.groups)


def verify_export(plan: Plan, export: CadExport) -> Verification:
    """Run the checks that need only a plan and an export, and no built files."""
    refined = None if has_own_dimensions(plan.spec) else refine(plan, plan.spec, export)
    hand = free_hand(HandDescription(plan.spec, export, refined))
    counts = {"fingers": len(plan.fingers), "joints": len(plan.joints), "tendons": len(plan.tendons)}
    findings = [*free_roots(plan), *check_masses(export.file.root), *_check_zeros(plan, hand.model), *check_hand(hand)]
    if plan.spec.mount:
        findings += check_arm_contacts(Hand(hand.description))
    findings += [Finding("warning", "omitted", note) for note in hand.description.plan.omissions]
    if not any(finding.check == "unstable" for finding in findings):
        findings += [Finding("warning", "rattles", note) for note in rattle_notes(hand.description, Hand)]
    return Verification(findings, counts | {"motors": len(hand.drives)}, group_freedoms(hand.description))


def _check_files(folder: ModelFolder) -> Iterator[Finding]:
    for edit in folder.edits:
        cure = "`tendon-hand build` with --keep-edits takes it into the spec, and with --discard-edits undoes it."
        yield Finding("failure", "hand_edit", f"{edit}. {cure}")
    if folder.is_fresh_export:
        message = f"{folder.path / ROBOT} is a bare export, without the spec's joints and motors."
        # Where there was a build, something has replaced it. Otherwise nothing is lost.
        was_built = any((folder.path / name).exists() for name in (TENDONS, LAST_BUILD))
        yield Finding("failure" if was_built else "warning", "unbuilt", f"{message} Run `tendon-hand build`.")
        return
    yield from _check_names(folder)
    if not folder.edits and folder.is_stale:
        message = f"the files in {folder.path} are stale: the spec has changed since they were built."
        yield Finding("warning", "stale", f"{message} The twin runs by the spec. Run `tendon-hand build`.")
    if any(asset.path.parent.name.startswith(INCOMING) for asset in asset_files(folder.export.file.root)):
        message = "a reexport was cut short. The model is whole, but some meshes are not yet in their place."
        yield Finding("warning", "interrupted", f"{message} Run `tendon-hand reexport` again.")
    with engine_errors_in(scene := folder.path / "scene.xml"):  # as the stock viewer would
        mujoco.MjModel.from_xml_path(str(scene))


def _check_names(folder: ModelFolder) -> Iterator[Finding]:
    for kind, path in (("tendons", "tendon/*"), ("motors", "actuator/*")):
        wanted, found = (
            [element.get("name", "(unnamed)") for element in root.iterfind(path) if isinstance(element.tag, str)]
            for root in (folder.wanted.root, folder.export.file.root)
        )
        if sorted(wanted) != sorted(found):
            odd = {"Missing": set(wanted) - set(found), "Not in the spec": set(found) - set(wanted)}
            detail = "".join(f" {label}: {', '.join(sorted(names))}." for label, names in odd.items() if names)
            message = f"{ROBOT} has {len(found)} {kind}, and the spec {len(wanted)}.{detail}"
            yield Finding("failure", "names", f"{message} Run `tendon-hand build`.")


def _check_zeros(plan: Plan, model: mujoco.MjModel) -> Iterator[Finding]:
    shifted = []
    for knuckle in (joint for finger in plan.fingers for joint in finger.knuckles if not joint.two_way):
        joint = model.joint(knuckle.name)
        shift = knuckle.sign * (joint.qpos0[0] - knuckle.zero)
        if joint.type[0] == mujoco.mjtJoint.mjJNT_HINGE.value and abs(shift) > _MIN_SHIFT:
            shifted.append(f"{knuckle.name} ({math.degrees(shift):.1f}°)")
    if shifted:
        message = f"the CAD's zero is not the open stop of {', '.join(shifted)}."
        yield Finding("warning", "joint_zero", f"{message} Angles count from the stop: check that it is meant as open.")
