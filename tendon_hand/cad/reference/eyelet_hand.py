"""The parts of the hand that version 1 of the table describes. The default hand is one."""

from pathlib import Path

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray
from onshape_to_robot.robot import Robot

from tendon_hand.cad.reference import solids
from tendon_hand.cad.reference.assembly import IVORY, SERVO_BLUE, SLATE, Assembly, Pose, pose, shift
from tendon_hand.cad.reference.eyelet_table import EyeletTable, Finger

_SEGMENTS = ("proximal", "intermediate", "distal")


def assemble(table: EyeletTable, folder: Path) -> Robot:
    """The hand, standing on the origin with its palm towards +x. Writes its meshes to `folder`/assets."""
    assembly = Assembly(folder, "palm", table.left)
    pieces = _palm_solids(table)
    grams_per_volume = table.palm.mass_g / sum(solid.volume() for solid, _ in pieces.values())
    for name, (solid, color) in pieces.items():
        assembly.root.parts.append(assembly.part(name, solid, np.eye(4), grams_per_volume * solid.volume(), color))
    for name in table.fingers:
        _add_finger(assembly, table, name)
    for name in table.fingers:
        _add_horn(assembly, table, name)
    return assembly.robot


def _add_finger(assembly: Assembly, table: EyeletTable, name: str) -> None:
    finger = table.fingers[name]
    links = [assembly.root]
    poses = [_knuckle_pose(table, finger)]
    for index, solid in enumerate(solids.finger_solids(table, finger)[1:]):
        poses.append(at := poses[0] @ shift((sum(finger.lengths_mm[:index]), 0, 0)))
        part = assembly.part(f"{name}_{_SEGMENTS[index]}", solid, at, finger.masses_g[index], IVORY)
        joint = f"{name}_{finger.knuckles[index]}"
        links.append(assembly.hinge(joint, links[-1], part.name, at, (0, table.phalanx.travel_deg)))
        links[-1].parts.append(part)
    for link, at, guides in zip(links, poses, solids.guide_points(table, finger), strict=True):
        for guide, point in guides.items():
            assembly.site(link, f"{guide}_{name}", at @ shift(point))
    assembly.site(links[-1], f"tip_{name}", poses[-1] @ shift((finger.lengths_mm[-1], 0, 0)))


def _add_horn(assembly: Assembly, table: EyeletTable, name: str) -> None:
    at = _horn_pose(table, table.fingers[name])
    link = assembly.hinge(f"servo_{name}", assembly.root, f"horn_{name}", at, (0, table.horn.travel_deg))
    link.parts.append(assembly.part("horn", solids.horn(table.horn.radius_mm), at, table.horn.mass_g, IVORY))
    for cord, side, _ in table.sides:
        assembly.site(link, f"horn_{cord}_{name}", at @ shift((0, side * table.horn.radius_mm, 0)))


def _palm_solids(table: EyeletTable) -> dict[str, tuple[Manifold, tuple[float, ...]]]:
    """The parts that are fastened together as the palm, with their colours."""
    wrist = _wrist(table)
    plate = solids.rounded_box(table.palm.size_mm, wrist + (0, 0, table.palm.size_mm[2] / 2))
    forearm = solids.rounded_box(np.add(table.forearm.size_mm, (0, 0, 8)), wrist - (0, 0, table.forearm.size_mm[2] / 2))
    foot = solids.rounded_box(table.foot.size_mm, (0, 0, table.foot.size_mm[2] / 2))
    mounts = {}
    servos = []
    for name, finger in table.fingers.items():
        at = _knuckle_pose(table, finger)[:3]
        mount = solids.finger_solids(table, finger)[0].transform(at)
        if abs(finger.base_mm[0]) < table.palm.size_mm[0] / 2:
            guides = list(solids.guide_points(table, finger)[0].values())
            plate = plate + mount - solids.channels(guides, end=-table.phalanx.thickness_mm / 2).transform(at)
        else:  # a part of its own, so that a box round the plate stays flat
            mounts[f"{name}_mount"] = (mount, SLATE)
        at = _horn_pose(table, finger)[:3]
        window = 2 * table.horn.radius_mm + 4
        forearm -= solids.box((window, window, solids.HORN_THICKNESS + 2), (0, 0, 0)).transform(at)
        shaft = finger.servo_side * (solids.HORN_THICKNESS + table.servo.size_mm[2] + 1) / 2
        servos.append(solids.box(table.servo.size_mm, (0, 0, shaft)).transform(at))
    return {
        "palm": (plate, SLATE),
        **mounts,
        "forearm": (forearm, SLATE),
        "servos": (solids.union(servos), SERVO_BLUE),
        "foot": (foot, SLATE),
    }


def _wrist(table: EyeletTable) -> NDArray[np.float64]:
    return np.array([0.0, 0.0, table.foot.size_mm[2] + table.forearm.size_mm[2]])


def _knuckle_pose(table: EyeletTable, finger: Finger) -> Pose:
    return pose(_wrist(table) + finger.base_mm, finger.points, finger.curls)


def _horn_pose(table: EyeletTable, finger: Finger) -> Pose:
    return pose(_wrist(table) + (0, *finger.horn_mm), (0, 0, 1), (1, 0, 0))
