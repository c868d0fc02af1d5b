"""Synthetic hands of planar fingers on cords with constant moment arms, so that their statics have closed forms."""

import json

import numpy as np

LINK = 0.04
STOP = 1.5
N_PLUS_ONE = {"near": (0.006, 0.0), "far": (0.002, 0.006), "back": (-0.006, -0.005)}


def routed_hand(folder, fingers, cords, drives, joints=None, stops=(0, STOP), gravity=0.0, extra="", **entries):
    """`fingers` has the count of each one's joints, which are named as `index1`. `cords` has each one's arms."""
    bodies = ""
    for place, (finger, count) in enumerate(fingers.items()):
        links = f'<site name="{finger}_tip" pos="0 0 {LINK}"/>'
        for number in reversed(range(1, count + 1)):
            where = f"0 0 {LINK}" if number > 1 else f"0 {0.04 * place} 0.05"
            links = (
                f'<body name="{finger}_{number}" pos="{where}"><joint name="{finger}{number}"/><geom/>{links}</body>'
            )
        bodies += links
    limits = f'range="{stops[0]} {stops[1]}"' if stops else ""
    (folder / "model").mkdir(parents=True, exist_ok=True)
    (folder / "model/robot.xml").write_text(
        f'<mujoco><compiler angle="radian"/><default><joint axis="0 1 0" {limits}/>'
        '<geom type="capsule" size="0.004" fromto="0 0 0.01 0 0 0.03" mass="0.01"/></default>'
        f'<worldbody><body name="palm"><geom/>{bodies}</body></worldbody>{extra}</mujoco>'
    )
    scene = f'<mujoco><include file="robot.xml"/><option gravity="0 0 {-gravity}"/></mujoco>'
    (folder / "model/scene.xml").write_text(scene)
    spec = {
        "version": 2,
        "fingers": {
            name: {"knuckles": [f"{name}{n}" for n in range(1, count + 1)], "tip": f"{name}_tip"}
            for name, count in fingers.items()
        },
        "joints": {"*": {"damping": 0.004, "armature": 1e-4}} | (joints or {}),
        "cords": {name: {"arms": {j: arm for j, arm in arms.items() if arm}} for name, arms in cords.items()},
        "drives": drives,
    }
    (folder / "hand.yaml").write_text(json.dumps(spec | entries))
    return folder / "hand.yaml"


def one_finger(folder, arms=N_PLUS_ONE, spring=0.0, joints=None, **options):
    """An index finger with a drive on each cord. `arms` has a row for each; those that only curl it close it."""
    count = len(next(iter(arms.values())))
    cords = {name: {f"index{n}": float(arm) for n, arm in enumerate(row, 1)} for name, row in arms.items()}
    drives = {
        f"pull_{name}": {"cord": name, "closes": "index" if min(row) >= 0 else None} for name, row in arms.items()
    }
    joints = {"<knuckle>": {"stiffness": spring}} | (joints or {})
    return routed_hand(folder, {"index": count}, cords, drives, joints, **options)


def spooled_finger(folder, count=2, back=0.006, **options):
    """An index finger of two-way joints, each with a spool."""
    names = [f"index{n}" for n in range(1, count + 1)]
    cords = {f"{j}_{side}": {j: arm} for j in names for side, arm in (("in", 0.006), ("out", -back))}
    drives = {j: {"cord": f"{j}_in", "antagonist": f"{j}_out", "pretension": 4, "closes": "index"} for j in names}
    joints = {"<knuckle>": {"two_way": True}} | options.pop("joints", {})
    return routed_hand(folder, {"index": count}, cords, drives, joints, **{"stops": (-0.5, STOP)} | options)


def tip_jacobian(angles):
    """Of such a finger's tip, in the world frame."""
    turns = np.cumsum(angles)
    beyond = np.tril(np.ones((len(turns), len(turns))))
    return LINK * np.array([np.cos(turns) @ beyond, np.zeros(len(turns)), -np.sin(turns) @ beyond])


def settled(hand, seconds=2.0):
    hand.advance(seconds)
    return hand.state()
