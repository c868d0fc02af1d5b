"""robot.xml as the CAD made it: the file, less all that the spec owns.

The file is both the input and the output of a build. Taking our own work out first is what makes
a build repeatable, and what makes loading run by the spec whatever the file says.
"""

import xml.etree.ElementTree as ET
from collections.abc import Callable, Sequence
from copy import copy, deepcopy
from pathlib import Path

import mujoco

from tendon_hand.errors import InputError
from tendon_hand.mjcf.xml_file import XmlFile, read_xml
from tendon_hand.world.engine_errors import engine_errors_in

OURS = "spec:"  # starts the name of each element that the spec adds among the CAD's own
OUR_PULLEY = f"{OURS}pulley:"
OWNED_SECTIONS = ("tendon", "contact", "actuator")
_SETTINGS = ("compiler", "option", "visual", "default")
OWNED_OPTIONS = ("timestep", "integrator", "cone", "impratio")
OWNED_JOINT_ATTRIBUTES = (
    "stiffness", "springref", "damping", "armature", "frictionloss", "solreflimit", "solimplimit", "springdamper",
    "solreffriction", "solimpfriction",
)  # fmt: skip


class CadExport:
    def __init__(self, file: XmlFile) -> None:
        if not any(compiler.get("angle") == "radian" for compiler in file.root.findall("compiler")):
            raise InputError(f'{file.path}: not an export: it lacks <compiler angle="radian"/>. Export it again.')
        self.file = file
        self.bare = _without_spec(file.root)
        self.fixed_roots = _fix_roots(self.bare)
        self._bare_xml = ET.tostring(self.bare, encoding="unicode")
        self._edits: Sequence[Callable[[mujoco.MjSpec], None]] = ()

    @property
    def as_drawn(self) -> "CadExport":
        """The export without the edits that `edited` gave it."""
        return self.edited(()) if self._edits else self

    def edited(self, edits: Sequence[Callable[[mujoco.MjSpec], None]]) -> "CadExport":
        """The same files, with these edits made to the robot each time that it is parsed."""
        export = copy(self)
        export._edits = edits
        return export

    def robot(self) -> mujoco.MjSpec:
        """The bare robot, with no scene."""
        return self._with_edits(self._parse_robot())

    def scene(self, with_robot: bool = True) -> mujoco.MjSpec:
        """The scene beside the file, with the bare robot in it, or with only the robot's settings."""
        scene = self._parse_scene(with_robot)
        return self._with_edits(scene) if with_robot else scene

    def _with_edits(self, spec: mujoco.MjSpec) -> mujoco.MjSpec:
        for edit in self._edits:
            edit(spec)
        return spec

    def _parse_robot(self) -> mujoco.MjSpec:
        with engine_errors_in(self.file.path):
            spec = mujoco.MjSpec.from_string(self._bare_xml)
        spec.modelfiledir = f"{self.file.path.parent}/"
        return spec

    def _parse_scene(self, with_robot: bool) -> mujoco.MjSpec:
        path = self.file.path.with_name("scene.xml")
        scene = read_xml(path).root
        if not any(Path(include.get("file", "")) == Path("robot.xml") for include in scene.iter("include")):
            raise InputError(f'{path}: does not hold the hand. Add <include file="robot.xml"/>.')
        with engine_errors_in(path):
            spec = mujoco.MjSpec.from_string(
                ET.tostring(scene, encoding="unicode"), include={"robot.xml": self.included(with_robot)}
            )
        if spec.compiler.degree:
            raise InputError(f'{path}: angle="degree" would also apply to robot.xml. Remove it, and use radians.')
        spec.modelfiledir = f"{path.parent}/"
        return spec

    def included(self, with_robot: bool) -> bytes:
        """What stands for robot.xml in the scene."""
        if with_robot:
            return self._bare_xml.encode()
        settings = ET.Element("mujoco")
        settings.extend(section for section in self.bare if section.tag in _SETTINGS)
        return ET.tostring(settings)


def _without_spec(original: ET.Element) -> ET.Element:
    root = deepcopy(original)
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if not _is_owned(child, parent)]
    for option in root.findall("option"):
        _drop(option, OWNED_OPTIONS)
    for joint in root.findall("worldbody//joint"):
        _drop(joint, OWNED_JOINT_ATTRIBUTES)
    for geom in root.findall("worldbody//geom"):
        geom.attrib |= {"contype": "0", "conaffinity": "0"}
    root[:] = [child for child in root if child.tag not in ("option", "custom") or child.attrib or len(child)]
    return root


def _fix_roots(root: ET.Element) -> tuple[str, ...]:
    """Take out the free joint that the exporter gives a root which the CAD does not fix. Returns those bodies."""
    fixed = []
    for body in root.findall("worldbody/body"):
        for joint in [*body.findall("freejoint"), *body.findall("joint[@type='free']")]:
            body.remove(joint)
            fixed.append(body.get("name", "the root"))
    if fixed:  # a keyframe counts on the joint's coordinates
        root[:] = [section for section in root if section.tag != "keyframe"]
    return tuple(fixed)


def _is_owned(element: ET.Element, parent: ET.Element) -> bool:
    if element.tag is ET.Comment:  # type: ignore[comparison-overlap]
        return (element.text or "").strip().startswith((OURS, "Additional tendons.xml"))
    if parent.tag == "mujoco":
        return element.tag in OWNED_SECTIONS
    return element.get("name", "").startswith(OURS)


def _drop(element: ET.Element, attributes: tuple[str, ...]) -> None:
    element.attrib = {key: value for key, value in element.attrib.items() if key not in attributes}
