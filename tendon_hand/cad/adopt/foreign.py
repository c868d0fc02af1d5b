"""A model put in the form of an export: one file, in radians, with a name on all that a spec refers to."""

import html
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import mujoco
import numpy as np

from tendon_hand.cad.adopt.source import SourceModel, remove, section
from tendon_hand.compiler.cad_export import OURS
from tendon_hand.errors import InputError, unknown
from tendon_hand.mjcf.assets import COMPILER_SETTINGS, asset_files
from tendon_hand.mjcf.packages import find_package_files
from tendon_hand.names import unused
from tendon_hand.world.engine_errors import engine_errors_in
from tendon_hand.world.model_file import NOTES

_KEPT_FROM_BALL = ("class", "pos", "damping", "stiffness", "armature", "frictionloss")


def read_foreign(path: Path, text: str, preamble: tuple[str, ...] = (), is_urdf: bool = False) -> SourceModel:
    """The engine resolves includes, attached models, degrees and Euler angles as it saves."""
    with engine_errors_in(path):
        spec = mujoco.MjSpec.from_file(str(path.absolute())) if path.suffix == ".xml" else _from_text(path, text)
        find_package_files(spec, path)
        if is_urdf:
            _drive_joints(spec, path, text)
        for own in filter(None, [spec.text(NOTES), spec.key(NOTES)]):  # of a world that we exported
            spec.delete(own)
        spec.compiler.fusestatic = spec.compiler.discardvisual = False
        had_keyframes = bool(spec.keys)
        for key in spec.keys:  # they count on actuators and free joints that will go
            spec.delete(key)
        unnamed = [joint for joint in spec.joints if not joint.name]
        for elements, kind in ((spec.bodies, "link"), (spec.joints, "joint"), (spec.tendons, "cord")):
            names = {element.name for element in elements}
            for number, element in enumerate(elements, start=kind != "link"):
                element.name = element.name or unused(f"{kind}_{number}", names)
        model = spec.compile()
        if spec.compiler.settotalmass > 0:
            _keep_masses(spec, model)
            spec.compile()
        source = SourceModel(path, ET.fromstring(spec.to_xml()), preamble=preamble)
    for element in source.root.iterfind("custom/text"):  # the engine takes its content only as CDATA
        element.set("data", element.get("data") or element.text or "")
        element.text = None
    source.unnamed_joints = {joint.name for joint in unnamed}
    source.note("Left out", ["keyframes"] * had_keyframes)
    _find_assets(source)
    _split_balls(source, model)
    return source


def gather_assets(source: SourceModel) -> None:
    """Point the model at copies of its files, all in one folder."""
    copies: dict[str, str] = {}
    stems: set[str] = set()
    for asset in asset_files(source.root):
        original = asset.path
        if str(original) not in copies:
            copies[str(original)] = unused(original.stem.casefold(), stems) + original.suffix
            source.files[f"assets/{copies[str(original)]}"] = original
        asset.point_to(copies[str(original)])
    section(source.root, "compiler").attrib |= {"meshdir": "assets", "texturedir": "assets"}


def disown(root: ET.Element) -> None:
    """What a build of ours added is the source's now, except for the shapes, which are proposed again."""
    ours = [each for each in root.iter() if each.get("name", "").startswith(OURS)]
    remove(root, [each for each in ours if each.tag == "text" or each.get("priority")])
    for element in root.iter():
        element.attrib = {key: re.sub(f"^{OURS}", "added_", value) for key, value in element.items()}


def _from_text(path: Path, text: str) -> mujoco.MjSpec:
    """The engine goes by a file's ending, and does not know `.XML` or `.mjcf`."""
    folder = path.parent.resolve()
    text = re.sub(r"""(<include\s+file\s*=\s*["'])(?!/)""", lambda tag: f"{tag[1]}{html.escape(str(folder))}/", text)
    spec = mujoco.MjSpec.from_string(text)
    spec.modelfiledir = f"{folder}/"
    return spec


def _drive_joints(spec: mujoco.MjSpec, path: Path, text: str) -> None:
    """A URDF has no actuators, and means that each joint has one unless it mimics another."""
    names = [joint.name for joint in spec.joints]
    for leader in re.findall(r"""<mimic\s[^>]*joint\s*=\s*["']([^"']*)""", re.sub("(?s)<!--.*?-->", "", text)):
        if html.unescape(leader) not in names:  # the engine would drop it without a word
            raise InputError(f"{path}: a <mimic> names an {unknown('joint', leader, names)}")
    for equality in spec.equalities:
        equality.solref, equality.solimp = (0.002, 1), (0.999, 0.999, 0.001, 0.5, 2)
    mimics = {equality.name1 for equality in spec.equalities}
    for joint in spec.joints:
        if joint.type.value >= mujoco.mjtJoint.mjJNT_SLIDE.value and joint.name not in mimics:
            spec.add_actuator(target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT).forcerange = joint.actfrcrange


def _keep_masses(spec: mujoco.MjSpec, model: mujoco.MjModel) -> None:
    """`settotalmass` would scale the hand anew once its scene is taken out, and the engine warns of it at each load."""
    spec.compiler.settotalmass = -1
    spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_AUTO
    for body in spec.bodies[1:]:
        scaled = model.body(body.name)
        body.explicitinertial = True
        body.mass = scaled.mass[0]
        body.fullinertia = np.full(6, np.nan)
        for key in ("inertia", "ipos", "iquat"):
            setattr(body, key, getattr(scaled, key))


def _find_assets(source: SourceModel) -> None:
    folder = source.path.parent
    for asset in asset_files(source.root):
        name = asset.name
        places = [folder / asset.path, folder / name]
        # An attached model has folders of its own, which the saved file no longer names.
        found = [place for place in places if place.is_file()][:1] or [
            place for place in folder.rglob(f"*{name.suffix}") if place.name == name.name
        ]
        if len(found) != 1:
            raise InputError(f"{source.path}: cannot tell which file {name} is. Give its full path in the model.")
        asset.point_to(found[0].resolve())
    for compiler in source.root.findall("compiler"):
        compiler.attrib = {key: value for key, value in compiler.items() if key not in COMPILER_SETTINGS}
    section(source.root, "compiler").set("angle", "radian")


def _split_balls(source: SourceModel, model: mujoco.MjModel) -> None:
    """A spec knows only joints with one axis."""
    balls = [model.joint(at).name for at in range(model.njnt) if model.jnt_type[at] == mujoco.mjtJoint.mjJNT_BALL.value]
    parents = {child: parent for parent in source.root.iter() for child in parent}
    taken = {model.joint(at).name for at in range(model.njnt)}
    for name in balls:
        ball = source.joint(name)
        kept = {key: value for key, value in ball.items() if key in _KEPT_FROM_BALL}
        hinges = [
            ET.Element("joint", kept, name=unused(f"{name}_{letter}", taken), type="hinge", axis=axis, limited="false")
            for letter, axis in (("x", "1 0 0"), ("y", "0 1 0"), ("z", "0 0 1"))
        ]
        at = list(parents[ball]).index(ball)
        parents[ball][at : at + 1] = hinges
        if name in source.unnamed_joints:
            source.unnamed_joints |= {hinge.attrib["name"] for hinge in hinges}
    if balls:
        users = [*source.root.iterfind("actuator/*"), *source.root.iterfind("sensor/*")]
        remove(source.root, [each for each in users if {each.get("joint"), each.get("jointinparent")} & set(balls)])
    source.note("Each ball joint became three hinges", balls)
