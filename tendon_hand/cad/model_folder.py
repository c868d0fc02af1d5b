"""A model folder beside its spec: whether it is built, stale or edited by hand, and writing it."""

import os
import sys
import xml.etree.ElementTree as ET
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tendon_hand.cad.asset_record import record_assets
from tendon_hand.cad.robot_xml import FRAGMENT_SECTIONS, GeneratedXml, generate_xml
from tendon_hand.compiler.cad_export import CadExport
from tendon_hand.compiler.plan import Plan
from tendon_hand.compiler.resolve import compile_plan
from tendon_hand.errors import InputError
from tendon_hand.files import write_atomically
from tendon_hand.locks import try_lock
from tendon_hand.mjcf.differences import Difference, differences
from tendon_hand.mjcf.stamp import digest, stamped_digest
from tendon_hand.mjcf.xml_file import read_fragment, read_xml
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.spec.shipped import is_installed_copy

ROBOT = "robot.xml"
TENDONS = "tendons.xml"
SCENE = "scene.xml"
# The stamp tells that robot.xml was edited. This copy tells what it held before.
LAST_BUILD = ".last_build.xml"

_MAX_LISTED = 20


@dataclass(frozen=True)
class Edit:
    """A change that someone made to a generated file."""

    file: str
    difference: Difference | None
    """None if all that is known is that the file changed."""

    def __str__(self) -> str:
        return f"{self.file}: {self.difference or 'was edited, and its last build is not there to compare with'}"


class ModelFolder:
    """Compares a model's files with what its spec would generate."""

    def __init__(self, spec: HandSpec, export: CadExport | None = None) -> None:
        self.spec = spec
        self.path = spec.model_folder
        self.export = export.as_drawn if export else CadExport(read_xml(self.path / ROBOT))

    @cached_property
    def plan(self) -> Plan:
        return compile_plan(self.spec, self.export)

    @cached_property
    def wanted(self) -> GeneratedXml:
        """What a build would write now."""
        return generate_xml(self.plan, self.export)

    @property
    def is_fresh_export(self) -> bool:
        return stamped_digest(self.export.file) is None

    @property
    def is_stale(self) -> bool:
        """Whether a build would change what the files mean."""
        return (
            self.is_fresh_export
            or bool(differences(self.export.file.root, self.wanted.root))
            or bool(differences(self._fragment, self.wanted.root, FRAGMENT_SECTIONS))
        )

    @cached_property
    def edits(self) -> list[Edit]:
        """The hand edits that a build would undo. One that the spec has caught up with is no longer an edit."""
        if not (edits := self._changes_since_build()):
            return []
        export = self.without_edits()
        try:
            wanted = generate_xml(compile_plan(self.spec, export), export).root
        except InputError:
            return edits
        roots = {ROBOT: self.export.file.root, TENDONS: self._fragment}
        undone = {file: differences(wanted, root) for file, root in roots.items()}
        return [edit for edit in edits if not edit.difference or any(map(edit.difference.overlaps, undone[edit.file]))]

    def _changes_since_build(self) -> list[Edit]:
        robot = self.export.file.root
        stamp = stamped_digest(self.export.file)
        last_build = read_last_build(self.path)
        if stamp == digest(robot):
            built = robot
            edits = []
        elif stamp is None:
            # An export holds a copy of tendons.xml, and nothing else of ours.
            built = self.wanted.root if last_build is None else last_build
            edits = self._fragment_edits(ROBOT, robot, [built])
        elif last_build is not None and digest(last_build) == stamp:
            built = last_build
            edits = [Edit(ROBOT, each) for each in differences(last_build, robot)]
        else:
            built = self.wanted.root
            edits = [Edit(ROBOT, each) for each in differences(built, robot)] or [Edit(ROBOT, None)]
        # A build that was killed between two files leaves tendons.xml as the one before wrote it.
        return edits + self._fragment_edits(TENDONS, self._fragment, [built, last_build])

    def without_edits(self) -> CadExport:
        """The export as it was before anyone edited it, as far as that is known."""
        last_build = read_last_build(self.path)
        stamp = stamped_digest(self.export.file)
        if last_build is not None and digest(last_build) == stamp != digest(self.export.file.root):
            return CadExport(read_xml(self.path / LAST_BUILD))
        return self.export

    def write(self, generated: GeneratedXml) -> list[Path]:
        if self.is_fresh_export:
            record_assets(self.path, generated.root)
        return write_built(self.path, generated)

    @cached_property
    def _fragment(self) -> ET.Element:
        return read_fragment(self.path / TENDONS)

    def _fragment_edits(self, file: str, root: ET.Element, builds: list[ET.Element | None]) -> list[Edit]:
        found = [differences(build, root, FRAGMENT_SECTIONS) for build in builds if build is not None]
        edits = found[0] if all(found) and any(root.find(tag) is not None for tag in FRAGMENT_SECTIONS) else []
        if file == TENDONS:  # whatever else it holds is someone's addition
            others = {child.tag for child in root} - set(FRAGMENT_SECTIONS)
            edits = edits + differences(ET.Element("mujoco"), root, others)
        return [Edit(file, each) for each in edits]


def read_last_build(folder: Path) -> ET.Element | None:
    try:
        return read_xml(folder / LAST_BUILD).root
    except InputError:
        return None


def write_built(folder: Path, generated: GeneratedXml) -> list[Path]:
    """Write the generated files, and return those that changed. A kill between two leaves them stale, not edited."""
    contents = {ROBOT: generated.robot_xml, TENDONS: generated.tendons_xml, LAST_BUILD: generated.robot_xml}
    written = [name for name, content in contents.items() if write_atomically(folder / name, content)]
    return [folder / name for name in written if name != LAST_BUILD]


def check_writable(spec: HandSpec) -> None:
    """Refuse an installed copy, and a spec that extends another."""
    if is_installed_copy(spec.model_folder):
        raise InputError(
            f"{spec.model_folder} is an installed copy. Make your own with `tendon-hand init DIR`, "
            "and pass DIR/hand.yaml as `spec=`."
        )
    if len(spec.paths) > 1:
        raise InputError(
            f"{spec.paths[-1]} extends another spec, so it compiles in memory and owns no files. "
            f"Pass {spec.paths[0]} as `spec=`."
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep a second writer out. The lock is on the folder itself, so a kill leaves nothing behind."""
    if sys.platform == "win32":  # it cannot open a folder
        yield
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        if not try_lock(descriptor):
            raise InputError(f"another build or reexport is at work on {folder}. Wait for it to end.")
        yield
    finally:
        os.close(descriptor)


def listed(items: Sequence[object]) -> str:
    lines = [f"  {item}" for item in items[:_MAX_LISTED]]
    return "\n".join(lines + [f"  and {len(items) - len(lines)} more"] * (len(items) > len(lines)))
