"""The model that is being adopted, as XML that is ours to change."""

import xml.etree.ElementTree as ET
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import mujoco

from tendon_hand.world.engine_errors import engine_errors_in

_MAX_NAMES_LISTED = 8


@dataclass
class SourceModel:
    path: Path
    root: ET.Element
    is_export: bool = False
    """Whether onshape-to-robot will write it again, so that only the names of joints and sites will last."""
    preamble: tuple[str, ...] = ()
    scene: ET.Element = field(default_factory=lambda: ET.fromstring('<mujoco><include file="robot.xml"/></mujoco>'))
    files: dict[str, Path | bytes] = field(default_factory=dict)
    """What else goes in the model's folder."""
    unnamed_joints: set[str] = field(default_factory=set)
    """The joints whose names are stopgaps of ours."""
    is_draft: bool = False
    """Whether the tendons are drafted from the names of sites."""
    notes: list[str] = field(default_factory=list)
    """What was guessed, changed or left out."""

    def compile(self) -> mujoco.MjModel:
        with engine_errors_in(self.path):
            spec = mujoco.MjSpec.from_string(ET.tostring(self.root, encoding="unicode"))
            spec.modelfiledir = f"{self.path.parent}/"
            return spec.compile()

    def note(self, text: str, names: Iterable[str]) -> None:
        """Note that `text` holds for `names`, if there are any."""
        if listed := list(dict.fromkeys(names)):
            more = len(listed) - _MAX_NAMES_LISTED
            shown = [*listed[:_MAX_NAMES_LISTED], f"and {more} more"] if more > 1 else listed
            self.notes.append(f"{text}: {', '.join(shown)}.")

    def joint(self, name: str) -> ET.Element:
        return next(joint for joint in self.root.iterfind("worldbody//joint") if joint.get("name") == name)


def section(root: ET.Element, tag: str) -> ET.Element:
    """The section of that kind, which is added if there is none."""
    return found if (found := root.find(tag)) is not None else ET.SubElement(root, tag)


def remove(root: ET.Element, elements: Iterable[ET.Element]) -> None:
    parents = {child: parent for parent in root.iter() for child in parent}
    for element in list(elements):
        parents[element].remove(element)
