"""Routes for a first export, from sites named `<segment>_<flex|ext>_<finger>`."""

import re
import xml.etree.ElementTree as ET
from collections import defaultdict

import mujoco
import numpy as np

from tendon_hand.cad.adopt.source import SourceModel, section
from tendon_hand.cad.adopt.tree import joints_above

_GUIDE = re.compile(r"(?P<segment>.+)_(?P<side>flex|ext)_(?P<finger>.+)", re.IGNORECASE)
_COLORS = {"flex": "0.95 0.35 0.1 1", "ext": "0.1 0.65 0.85 1"}


def draft_tendons(source: SourceModel) -> None:
    """Add a tendon for each finger's flexor and extensor, and a motor for the flexor."""
    model = source.compile()
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    guides: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for site in range(model.nsite):
        if match := _GUIDE.fullmatch(model.site(site).name):
            guides[match["finger"], match["side"].lower()][match["segment"]] = site
    fingers = list(dict.fromkeys(finger for finger, _ in guides))
    routes = {key: _in_order(model, data, list(sites.values())) for key, sites in guides.items()}
    whole = [key for key, route in routes.items() if len({model.body_weldid[model.site_bodyid[s]] for s in route}) > 1]
    drafted = [(finger, side) for finger, side in whole if (finger, "flex") in whole]
    for finger, side in drafted:
        name = f"tendon_{side}_{finger}"
        tendon = ET.SubElement(section(source.root, "tendon"), "spatial", name=name, rgba=_COLORS[side], width="0.001")
        tendon.extend(ET.Element("site", site=model.site(site).name) for site in routes[finger, side])
        if side == "flex":
            ET.SubElement(section(source.root, "actuator"), "motor", tendon=name)
    source.is_draft = bool(drafted)
    source.note("Routes drafted from the sites' names", [f"tendon_{side}_{finger}" for finger, side in drafted])
    source.note("Left out, for want of flex sites on two links", [f for f in fingers if (f, "flex") not in whole])
    routed = {site for key in drafted for site in routes[key]}
    unrouted = [site for sites in guides.values() for site in sites.values() if site not in routed]
    source.note("On no route", [model.site(site).name for site in unrouted])
    segments = dict.fromkeys(segment for sites in guides.values() for segment, site in sites.items() if site in routed)
    for finger in fingers:
        missing = [f"{s}_{side}_{finger}" for side in _COLORS for s in segments if s not in guides[finger, side]]
        source.note(f"Sites that other cords have, and that are missing from {finger}", missing)


def _in_order(model: mujoco.MjModel, data: mujoco.MjData, sites: list[int]) -> list[int]:
    """Sort sites from the palm to the tip. Sites off that path, such as a servo horn's, are left out."""
    above = {site: joints_above(model, model.site_bodyid[site]) for site in sites}
    # Of two paths that are as long, the finger's is the one that is not named for a servo.
    path = max(
        above.values(), key=lambda joints: (len(joints), all("servo" not in model.joint(j).name for j in joints))
    )
    if not path:
        return []
    on_path = [site for site in sites if above[site] == path[: len(above[site])]]

    def progress(site: int) -> tuple[int, float]:
        depth = len(above[site])
        point = data.site_xpos[site]
        if depth == len(path):
            return depth, float(np.linalg.norm(point - data.xanchor[path[-1]]))
        ahead = data.xanchor[path[depth]]
        beyond = [data.site_xpos[each] for each in on_path if len(above[each]) > depth]
        # Measured to a point well past the joint, since a guide can overhang the joint itself.
        return depth, -float(np.linalg.norm(point - max(beyond, key=lambda each: float(np.linalg.norm(each - ahead)))))

    return sorted(on_path, key=progress)
