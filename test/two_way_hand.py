"""A synthetic hand with three spools and a joint's own servo, and its wiring on a bus."""

import json

from routed_hands import routed_hand

WIRING = {
    "index1": {"id": 1, "reversed": False},
    "index2": {"id": 2, "reversed": True},
    "thumb1": {"id": 3, "reversed": False},
    "thumb2": {"id": 4, "reversed": True},
}
TRUTH = {
    "index1": {"open_position": 3000, "radius": 0.0042},
    "index2": {"open_position": 500, "radius": 0.0056},
    "thumb1": {"open_position": 900, "radius": 0.005},
    "thumb2": {"open_position": 4000, "ratio": 1.6},
}


def two_way_hand(folder):
    """Three joints have spools with arms of 10 mm, and thumb2 has a motor."""
    spooled = ("index1", "index2", "thumb1")
    cords = {f"{j}_{side}": {j: arm} for j in spooled for side, arm in (("in", 0.01), ("out", -0.01))}
    drive = {"pretension": 2, "max_tension": 60, "flex_tension": 20}
    drives = {j: {"cord": f"{j}_in", "antagonist": f"{j}_out", "closes": j[:-1]} | drive for j in spooled}
    joints = {"<knuckle>": {"two_way": True, "frictionloss": 0.01}}
    joints["thumb2"] = {"motor": {"stiffness": 2, "max_torque": 0.6}}
    hardware = {"bus": "dynamixel", "rate": 50}
    return routed_hand(folder, {"index": 2, "thumb": 2}, cords, drives, joints, (-0.5, 1.5), hardware=hardware)


def with_wiring(base, name, *servos, **entries):
    merged = {joint: {"preset": "xc330-t288"} for joint in WIRING}
    for layer in servos:
        merged = {joint: entry | layer.get(joint, {}) for joint, entry in merged.items()}
    path = base.with_name(name)
    path.write_text(json.dumps({"version": 2, "extends": base.name, "drive": "servo", "servos": merged, **entries}))
    return path
