"""Applying the spec to the model's files."""

from pathlib import Path

from tendon_hand.cad.folder import Edit, ModelFolder
from tendon_hand.cad.mjcf import render
from tendon_hand.errors import InputError
from tendon_hand.hand.compiler import compile_plan
from tendon_hand.hand.hand import Hand
from tendon_hand.hand.spec import SpecPath, load_spec

_MOST_EDITS_LISTED = 20


def build(spec: SpecPath = None, *, discard_edits: bool = False) -> list[Path]:
    """Write robot.xml and tendons.xml. Returns the files that changed."""
    folder = ModelFolder(load_spec(spec))
    folder.check_writable()
    export = folder.without_edits() if discard_edits else folder.export
    plan = compile_plan(folder.spec, export)
    if not discard_edits and folder.edits:
        raise InputError(
            f"{folder.path} has hand edits that a build would lose:\n{listed(folder.edits)}\n"
            f"Put them in {folder.spec.paths[0]}, then pass --discard-edits."
        )
    Hand(plan, export)  # the scene must load with it
    return folder.write(render(plan, export))


def notices(spec: SpecPath = None) -> list[str]:
    """How the model's files depart from the spec, which is what a loaded hand runs by."""
    folder = ModelFolder(load_spec(load_spec(spec).paths[0]))
    try:
        if folder.edits:
            return [f"running by the spec, not by these hand edits in {folder.path}:\n{listed(folder.edits)}"]
        if folder.is_stale:
            return [f"running by the spec; the files in {folder.path} are stale. `tendon-hand build` updates them."]
    except InputError as error:
        return [str(error)]
    return []


def listed(edits: list[Edit]) -> str:
    lines = [f"  {edit}" for edit in edits[:_MOST_EDITS_LISTED]]
    return "\n".join(lines + [f"  and {len(edits) - len(lines)} more"] * (len(edits) > len(lines)))
