"""From someone else's MJCF to a folder that holds a spec and a built model."""

import os
import shutil
import warnings
import xml.etree.ElementTree as ET
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tendon_hand.analysis.finger_trial import FingerTrial
from tendon_hand.cad.adopt.account import account_for
from tendon_hand.cad.adopt.anatomy import Anatomy
from tendon_hand.cad.adopt.closing import Digit
from tendon_hand.cad.adopt.comparison import CordComparison, compare
from tendon_hand.cad.adopt.cords import Cords
from tendon_hand.cad.adopt.couplings import couple_tight_limits
from tendon_hand.cad.adopt.draft import Draft
from tendon_hand.cad.adopt.finishing import finish
from tendon_hand.cad.adopt.foreign import gather_assets
from tendon_hand.cad.adopt.joint_servos import add_spools
from tendon_hand.cad.adopt.joints import Joints
from tendon_hand.cad.adopt.leftovers import drop_leftovers
from tendon_hand.cad.adopt.licences import gather_licences
from tendon_hand.cad.adopt.naming import name_fingers, name_joints
from tendon_hand.cad.adopt.reading import no_cords, read_source
from tendon_hand.cad.adopt.scene import part_from_scene
from tendon_hand.cad.adopt.shapes import Shapes
from tendon_hand.cad.adopt.source import SourceModel, remove
from tendon_hand.cad.adopt.tree import Tree
from tendon_hand.cad.adopt.two_way import find_two_way
from tendon_hand.cad.project import SPEC, new_project
from tendon_hand.compiler.cad_export import OWNED_SECTIONS
from tendon_hand.errors import InputError
from tendon_hand.mjcf.xml_file import comments
from tendon_hand.spec.schema import SpecFile


@dataclass(frozen=True)
class Adoption:
    """The result of `adopt`.

    Attributes:
        spec: The spec file that was written.
        fingers: By finger, its `knuckles` and the `cords` that close it.
        notes: What was guessed, changed or left out. The spec starts with the same list.
        trials: Of each finger: whether it rests open, follows `flex` to 0.5 and to 1, and reopens. Each has `finger`,
            `works` and `steps`. Each step has a `name`, `ok`, the `closure` reached, and the `cause` of a failure.
        comparisons: For each driven cord of the source: how a pull on it moves the source and the adopted hand.
    """

    spec: Path
    fingers: dict[str, dict[str, list[str]]]
    notes: list[str]
    trials: list[FingerTrial] = field(default_factory=list)
    comparisons: list[CordComparison] = field(default_factory=list)

    @property
    def works(self) -> bool:
        """Whether every finger passed its trial."""
        return all(trial.works for trial in self.trials)

    def to_dict(self) -> dict[str, Any]:
        """What `tendon-hand adopt --json` prints."""
        return asdict(self) | {
            "spec": str(self.spec),
            "works": self.works,
            "trials": [t.to_dict() for t in self.trials],
        }


def adopt(model: str | os.PathLike[str], out: str | os.PathLike[str]) -> Adoption:
    """Write a spec for someone else's MJCF or URDF, or for a first CAD export. The source is only read.

    Args:
        model: The model's main file.
        out: The folder that gets `hand.yaml`, and a built copy of the model in `model/`.

    Returns:
        The spec's path, the fingers that were found, what was guessed, and how each finger did in its trial.
        A finger that fails it raises nothing: the spec is there to be edited.

    Raises:
        InputError: The model does not load or has no finger with a tendon or servos, or `out` already holds a hand.
    """
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        source = read_source(Path(model).expanduser())
        adoption = _adopt(source, Path(out).expanduser())
    heard = dict.fromkeys(" ".join(str(each.message).split()) for each in caught if each.category is UserWarning)
    adoption.notes.extend(f"MuJoCo warns: {text}" for text in heard)
    return adoption


def _adopt(source: SourceModel, folder: Path) -> Adoption:
    tree = Tree(original := source.compile())
    _check_no_rods(tree, source)
    if couple_tight_limits(tree, source):
        tree = Tree(source.compile())
    try:
        anatomy = Anatomy(tree, servos_hold=not source.is_export)
    except InputError as error:
        raise InputError(f"{source.path}: cannot be adopted: {error}") from None
    find_two_way(tree, anatomy, source)
    if not (digits := anatomy.fingers()):
        raise no_cords(source, tree.cords, [])
    if working := {joint: ends for d in digits for joint, ends in d.two_way.items() if ends[0] != ends[1]}:
        tree = Tree(tree.model, working)
    name_fingers(digits, tree, source)
    name_joints(digits, tree, source)
    source.notes.insert(0, f"Fingers, found from the cords and servos: {', '.join(each.name for each in digits)}.")
    source.note("Left out", [*drop_leftovers(source.root), *drop_leftovers(source.scene)])
    knuckles = [joint for digit in digits for joint in digit.knuckles]
    part_from_scene(source, {tree.names[joint] for joint in [*knuckles, *tree.followers(knuckles)]})
    cords = Cords(tree, anatomy, digits, source)
    joints = Joints(tree, anatomy, cords, source)
    draft = Draft(
        timestep=min(tree.model.opt.timestep, SpecFile(version=1).timestep),
        fingers={d.name: {"knuckles": [tree.names[joint] for joint in d.knuckles]} | _tip(d, tree) for d in digits},
        joints=joints.entries,
        cords=dict(cords.entries),
        drives=dict(cords.drives),
    )
    add_spools(tree, digits, anatomy.servos, draft, source)
    account_for(tree, anatomy, digits, draft, source)
    shapes = Shapes(source, tree.model, draft, tree.names)
    with new_project(folder) as project:
        try:
            _write_model(source, project / "model")
            comparing = partial(compare, original, tree, anatomy, cords)
            hand, trials, comparisons = finish(project / SPEC, draft, shapes, source, joints.guessed_springs, comparing)
        except InputError as error:
            raise InputError(f"{source.path}: cannot be adopted: {str(error).replace(f'{project}/', '')}") from None
    fingers = {
        finger: {"knuckles": list(knuckles), "cords": [hand.drive_params[each].cord for each in hand.closers[finger]]}
        for finger, knuckles in hand.knuckles.items()
    }
    return Adoption(folder / SPEC, fingers, source.notes, trials, comparisons)


def _check_no_rods(tree: Tree, source: SourceModel) -> None:
    model = tree.model
    moved = [joint for cord in range(model.ntendon) for joint in tree.crossed(cord)]
    if model.nflex and np.isin(model.jnt_bodyid[tree.followers(moved)], model.flex_vertbodyid).any():
        raise InputError(
            f"{source.path}: its cords are elastic rods, from which no route can be read. Export the hand under the "
            "spatial fidelity and adopt that. Then set `fidelity: rod` on its fingers."
        )


def _tip(digit: Digit, tree: Tree) -> dict[str, str]:
    model = tree.model
    sites = np.flatnonzero(model.body_weldid[model.site_bodyid] == model.jnt_bodyid[digit.knuckles[-1]])
    tips = [model.site(site).name for site in sites if "tip" in model.site(site).name.lower()]
    return {"tip": min(tips, key=len)} if tips else {}


def _write_model(source: SourceModel, folder: Path) -> None:
    if not source.is_export:
        gather_assets(source)
    gather_licences(source)
    remove(source.root, [each for each in source.root if each.tag in OWNED_SECTIONS])
    for name, root, preamble in ("robot.xml", source.root, source.preamble), ("scene.xml", source.scene, ()):
        ET.indent(root)
        head = comments(f"{comment.rstrip()} " for comment in preamble)
        source.files[name] = f"{head}{ET.tostring(root, encoding='unicode')}\n".encode()
    for name, content in source.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            (folder / name).write_bytes(content)
        elif content.is_file():
            shutil.copyfile(content, folder / name)
        else:
            raise InputError(f"there is no {content}. Restore it, or export again.")
