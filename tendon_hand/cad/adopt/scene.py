"""Parting the hand from the world round it, which goes to scene.xml."""

import xml.etree.ElementTree as ET

from tendon_hand.cad.adopt.source import SourceModel, remove, section
from tendon_hand.cad.export_checks import is_cad_part

_SCENERY = ("visual", "statistic", "option", "sensor", "deformable", "custom")
_REFERENCES = ("body1", "body2", "site1", "site2", "joint1", "joint2", "tendon1", "tendon2", "site", "joint", "geom")

_Names = set[tuple[str, str]]  # kind and name


def part_from_scene(source: SourceModel, joints: set[str]) -> None:
    """The hand is the trees of bodies that have `joints`, and those that their cords reach."""
    root = source.root
    scene = source.scene
    for world in root.findall("worldbody"):
        world[:] = [each for top in world for each in _one_frame_each(top)]
    tops = [each for world in root.findall("worldbody") for each in world if isinstance(each.tag, str)]
    hand = {("joint", name) for name in joints}
    hand |= {name for top in tops if _declared(top) & hand for name in _declared(top)}
    cords = [cord for cord in root.iterfind("tendon/*") if _used(cord) & hand]
    hand |= {name for cord in cords for name in _used(cord)}
    outside = [top for top in tops if not (_declared(top) & hand or (source.is_export and is_cad_part(top)))]
    strays = [cord for cord in root.iterfind("tendon/*") if cord not in cords]
    elsewhere = {name for top in outside for name in _declared(top)} | {("tendon", c.attrib["name"]) for c in strays}
    source.note("Not part of the hand, so in scene.xml", sorted(name for kind, name in elsewhere if kind == "body"))

    roots = [body for top in tops if top not in outside for body in list(top.iter("body"))[:1]]
    _fix(source, roots)
    fixed = {name for top in roots for each in [top, *top.findall("site")] for name in _own_name(each)}
    ties = [each for each in root.iterfind("equality/*") if _used(each) & elsewhere or each.get("flex")]
    exclusions = [each for each in root.iterfind("contact/exclude") if _used(each) & elsewhere]
    # A weld that carried the root about would now drag on a body that cannot move.
    mounts = [
        each for each in root.iterfind("equality/weld") if _used(each) & fixed and _used(each) <= fixed | elsewhere
    ]
    source.note("Welds that carried the hand about are left out", [_label(each) for each in mounts])
    source.note("Equalities that reach the scene are in scene.xml", [_label(e) for e in ties if e not in mounts])
    source.note("Tendons that miss the hand are in scene.xml, with no actuator", [c.attrib["name"] for c in strays])
    remove(root, {*mounts, *ties, *outside, *strays, *exclusions})
    moved = {"worldbody": outside, "tendon": strays, "contact": exclusions}
    for tag, elements in (moved | {"equality": [each for each in ties if each not in mounts]}).items():
        if elements:
            section(scene, tag).extend(elements)
    # An export's sensors come back with each export, from the file that injects them.
    scenery = [each for each in root if each.tag in (("option",) if source.is_export else _SCENERY)]
    remove(root, scenery)
    scene.extend(scenery)
    if scene.find(".//light") is None and root.find("worldbody//light") is None:
        ET.SubElement(section(scene, "worldbody"), "light", pos="0.6 0.3 1", dir="-0.6 -0.3 -1", directional="true")
    aimed = [each for each in root.iterfind("worldbody//*[@target]") if ("body", each.get("target")) in elsewhere]
    for element in aimed:
        element.attrib = {key: value for key, value in element.items() if key not in ("target", "mode")}


def _one_frame_each(element: ET.Element) -> list[ET.Element]:
    """A frame can hold both the hand and a part of the scene."""
    if element.tag != "frame":
        return [element]
    frames = []
    for child in (each for held in element for each in _one_frame_each(held)):
        frames.append(ET.Element("frame", {key: value for key, value in element.items() if key != "name"}))
        frames[-1].append(child)
    return frames


def _fix(source: SourceModel, roots: list[ET.Element]) -> None:
    floating = []
    for body in roots:
        joints = [*body.findall("freejoint"), *body.findall("joint[@type='free']")]
        if joints or body.attrib.pop("mocap", None) == "true":
            floating.append(body.attrib["name"])
        remove(body, joints)
    source.note("Floated free, and is now fixed to the world", floating)


def _label(equality: ET.Element) -> str:
    return equality.get("name") or " / ".join(sorted(name for _, name in _used(equality))) or equality.tag


def _own_name(element: ET.Element) -> _Names:
    return {(element.tag, element.attrib["name"])} if "name" in element.attrib else set()


def _declared(top: ET.Element) -> _Names:
    return {name for element in top.iter() for name in _own_name(element)}


def _used(element: ET.Element) -> _Names:
    names = {(key.rstrip("12"), value) for each in element.iter() for key, value in each.items() if key in _REFERENCES}
    return names | {("site", each.attrib["sidesite"]) for each in element.iterfind("*[@sidesite]")}
