"""A folder that onshape-to-robot writes to. It keeps its layout, so that it can be exported again."""

import json
import xml.etree.ElementTree as ET
from copy import deepcopy
from pathlib import Path
from typing import Any

from tendon_hand.cad.adopt.leftovers import drop_leftovers
from tendon_hand.cad.adopt.source import SourceModel, remove
from tendon_hand.cad.exporter_config import CONFIG, read_config
from tendon_hand.cad.model_folder import ROBOT, TENDONS
from tendon_hand.compiler.cad_export import OWNED_SECTIONS
from tendon_hand.errors import InputError
from tendon_hand.mjcf.assets import asset_files, is_inside
from tendon_hand.mjcf.differences import differences
from tendon_hand.mjcf.xml_file import XmlFile, read_fragment, read_xml
from tendon_hand.spec.dimensions import DIMENSIONS

_SCENE = "scene.xml"
_EXTRAS = "extras.xml"  # takes what else the source's tendons.xml holds


def read_export(entry: XmlFile) -> SourceModel | None:
    """The export that `entry` is, or is the scene of. None for any other model."""
    folder = entry.path.parent
    robot = next((file for file in [entry, *_included(entry)] if _is_export(file)), None)
    if robot is None:
        return None
    source = SourceModel(robot.path, robot.root, is_export=True, preamble=robot.preamble)
    scenes = [entry] if robot is not entry else [read_xml(folder / _SCENE)] if (folder / _SCENE).is_file() else []
    scene = next((each for each in scenes if _includes(each.root, robot.path.name)), None)
    config = read_config(folder / CONFIG) if (folder / CONFIG).is_file() else {}
    injected = config.get("additional_xml") or []
    names = dict.fromkeys([*([injected] if isinstance(injected, str) else injected), TENDONS])
    fragments = {name: read_fragment(folder / name) for name in names if (folder / str(name)).is_file()}
    if scene:
        _take_scene(source, scene, fragments)
    _compare_tendons(source, fragments)
    if config:
        _keep_config(source, config, _keep_fragments(source, fragments))
    else:
        source.notes.append(f"There is no {CONFIG}. `reexport` needs one, with additional_xml set to {TENDONS}.")
    if (folder / DIMENSIONS).is_file():
        source.files[DIMENSIONS] = folder / DIMENSIONS
    source.files |= {asset.path.as_posix(): folder / asset.path for asset in asset_files(source.root, source.scene)}
    # A model that reaches outside its folder is no longer laid out as the exporter left it.
    return source if all(is_inside(Path(name)) for name in source.files) else None


def _included(entry: XmlFile) -> list[XmlFile]:
    files = []
    for include in entry.root.findall("include"):
        try:
            if (path := entry.path.parent / include.get("file", "")).parent == entry.path.parent:
                files.append(read_xml(path))
        except InputError:
            continue  # no export, so it is for the engine to judge
    return files


def _includes(scene: ET.Element, name: str) -> list[ET.Element]:
    return [include for include in scene.findall("include") if Path(include.get("file", "")) == Path(name)]


def _is_export(file: XmlFile) -> bool:
    root = file.root
    is_signed = any("onshape-to-robot" in comment for comment in file.preamble)
    return (
        (is_signed or (file.path.name == ROBOT and file.path.with_name(CONFIG).is_file()))
        and root.find("compiler[@angle='radian']") is not None
        and root.find(".//include") is None
        and root.find("worldbody//joint[@type='ball']") is None
        and all(each.get("name") for path in ("worldbody//joint", "worldbody//body") for each in root.iterfind(path))
    )


def _take_scene(source: SourceModel, scene: XmlFile, fragments: dict[str, ET.Element]) -> None:
    """Tendons and motors that were kept in the scene are the hand's all the same."""
    source.scene = root = scene.root
    for include in root.findall("include"):
        path = scene.path.parent / include.get("file", "")
        if path == source.path:
            include.set("file", ROBOT)
            continue
        at = list(root).index(include)
        root[at : at + 1] = read_xml(path).root
        fragments.pop(include.get("file", ""), None)
    owned = [each for each in root if each.tag in ("tendon", "actuator")]
    source.root.extend(owned)
    remove(root, owned)


def _compare_tendons(source: SourceModel, fragments: dict[str, ET.Element]) -> None:
    copies = {name: fragment for name, fragment in fragments.items() if fragment.find("tendon/*") is not None}
    kept = ET.Element("mujoco")
    kept.extend(deepcopy(each) for fragment in copies.values() for each in fragment.findall("tendon"))
    files = " and ".join(copies)
    robot = source.path.name
    if copies and source.root.find("tendon/*") is None:
        source.root.extend(kept)
        source.notes.append(f"{robot} has no tendons, so they were taken from {files}.")
    elif copies:
        for each in differences(kept, source.root, ["tendon"]):
            there, here = (f'"{value}"' if value is not None else "not set" for value in (each.before, each.after))
            what = f"it is only in {robot if each.before is None else files}"
            if each.attribute:
                what = f"{each.attribute} is {here} in {robot} and {there} in {files}"
            source.notes.append(f"The two copies of {each.kind} {each.name} differ: {what}. The spec follows {robot}.")


def _keep_fragments(source: SourceModel, fragments: dict[str, ET.Element]) -> list[str]:
    """Keep what the spec does not own. Returns the files for the exporter to inject."""
    kept = []
    for name, fragment in fragments.items():
        drop_leftovers(fragment)
        remove(fragment, [each for each in fragment if each.tag in OWNED_SECTIONS])
        if any(isinstance(each.tag, str) for each in fragment):
            kept.append(_EXTRAS if name == TENDONS else name)
            source.files[kept[-1]] = b"".join(map(ET.tostring, fragment))
    return [*kept, TENDONS]


def _keep_config(source: SourceModel, config: dict[str, Any], injected: list[str]) -> None:
    secrets = [key for key in config if key.endswith(("_key", "_bearer"))]
    source.note(f"Left out of {CONFIG}, since keys belong in the environment", secrets)
    wanted = {key: value for key, value in config.items() if key not in (*secrets, "output_filename")}
    if config.get("additional_xml") != injected:
        wanted["additional_xml"] = injected if len(injected) > 1 else TENDONS
    unchanged = source.path.with_name(CONFIG)
    source.files[CONFIG] = unchanged if wanted == config else f"{json.dumps(wanted, indent=2)}\n".encode()
