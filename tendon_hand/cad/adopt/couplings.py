"""Tendons whose limits are so tight that they couple joints, as equalities that the statics can hold."""

import xml.etree.ElementTree as ET

from tendon_hand.cad.adopt.actuators import read_efforts
from tendon_hand.cad.adopt.source import SourceModel, section
from tendon_hand.cad.adopt.tree import Tree, joints_above

_TIGHT = 0.1  # of a tendon's reach


def couple_tight_limits(tree: Tree, source: SourceModel) -> bool:
    """True if any tendon's limits became an equality."""
    model = tree.model
    motors = read_efforts(model)[0]
    elements = {tendon.get("name"): tendon for tendon in source.root.iterfind("tendon/*")}
    coupled = []
    for cord, name in enumerate(tree.cords):
        low, high = model.tendon_range[cord]
        shortest, longest = tree.reach(cord)
        if cord in motors or not model.tendon_limited[cord] or high - low >= _TIGHT * (longest - shortest):
            continue
        if tree.is_fixed(cord) or _is_along_one_branch(tree, cord):  # any other may be tied to a horn
            offset = (low + high) / 2 - model.tendon_length0[cord]
            equalities = section(source.root, "equality")
            ET.SubElement(equalities, "tendon", tendon1=name, polycoef=f"{offset:.6g} 0 0 0 0", solref="0.004 1")
            elements[name].set("limited", "false")
            coupled.append(name)
    source.note("Tight limits became an equality in robot.xml", coupled)
    return bool(coupled)


def _is_along_one_branch(tree: Tree, cord: int) -> bool:
    first, last = (set(joints_above(tree.model, body)) for body in tree.ends(cord))
    return first <= last or last <= first
