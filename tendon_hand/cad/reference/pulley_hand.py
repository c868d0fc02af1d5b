"""The parts of the hand that a table of dimensions describes. The compiler adds its pulleys."""

import math
from pathlib import Path

import numpy as np
from manifold3d import Manifold
from onshape_to_robot.robot import Link, Relation, Robot

from tendon_hand.cad.reference import solids
from tendon_hand.cad.reference.assembly import IVORY, SERVO_BLUE, SLATE, Assembly, Pose, pose, shift
from tendon_hand.spec.dimensions import DigitEntry, Dimensions, HingeEntry
from tendon_hand.spec.servo_presets import SERVO_PRESETS
from tendon_hand.spec.table_routing import TableDrive, spool_radius, table_drives

_CASE = np.array([22.0, 20.0, 32.0])  # of a servo, as it is drawn whatever its model
_CASE_GRAMS = 20
_FOOT = 6.0
_WRIST_GAP = 14.0  # between a wrist's axes and the forearm
_CHEEK = 2.2  # each side plate of a link


def assemble(table: Dimensions, folder: Path) -> Robot:
    """The hand, standing on the origin with its palm towards +x. Writes its meshes to `folder`/assets."""
    assembly = Assembly(folder, "forearm" if table.wrist else "palm", table.left)
    drives = sorted(table_drives(table), key=lambda drive: -_base(table, drive)[1])
    cell = np.maximum(_CASE[1:] + 2, 2 * max(spool_radius(table, drive) for drive in drives) + 6)
    columns = min(max(round(table.palm_mm[1] / cell[0]), 1), len(drives))
    rows = math.ceil(len(drives) / columns)
    top = _FOOT + rows * cell[1] + 8
    wrist = np.array([0.0, 0.0, top + _WRIST_GAP * bool(table.wrist)])
    palm = _add_palm(assembly, table, wrist)
    for name, finger in table.fingers.items():
        _add_finger(assembly, palm, name, finger, pose(wrist + finger.base_mm, finger.points, finger.curls))
    cases = []
    for number, drive in enumerate(drives):
        column, row = divmod(number, rows)
        centre = np.array([0.0, ((columns - 1) / 2 - column) * cell[0], top - 4 - (row + 0.5) * cell[1]])
        cases.append(solids.box(_CASE, centre))
        _add_spool(assembly, table, drive, centre + (_CASE[0] / 2 + 3, 0, 0), palm, wrist)
    forearm = solids.rounded_box((_CASE[0] - 6, columns * cell[0] + 4, top + 4), (0, 0, top / 2 + 2))
    for name, solid, grams, color in [
        ("forearm", forearm, None, SLATE),
        ("servos", solids.union(cases), _CASE_GRAMS * len(drives), SERVO_BLUE),
        ("foot", solids.rounded_box((70, columns * cell[0] + 10, _FOOT), (0, 0, _FOOT / 2)), None, SLATE),
    ]:
        assembly.root.parts.append(assembly.part(name, solid, np.eye(4), grams, color))
    assembly.root.parts[-1].name = table.mark
    return assembly.robot


def _add_palm(assembly: Assembly, table: Dimensions, wrist: np.ndarray) -> Link:
    link = assembly.root
    at = pose(wrist, (0, 0, 1), (1, 0, 0))
    for number, (name, hinge) in enumerate(table.wrist.items(), start=1):
        body = "palm" if number == len(table.wrist) else f"wrist_{name}"
        link = assembly.hinge(f"wrist_{name}", link, body, at, hinge.stops, _axis(hinge, at))
        link.parts.append(assembly.part(f"wrist_{name}", Manifold.sphere(9 + number, 20), at, None, IVORY))
    plate = solids.rounded_box(table.palm_mm, wrist + (0, 0, table.palm_mm[2] / 2))
    link.parts.append(assembly.part("palm", plate, np.eye(4), None, SLATE))
    half = np.array(table.palm_mm) / 2
    for name, finger in table.fingers.items():
        radius = min(finger.thickness_mm, finger.width_mm, table.palm_mm[0]) / 2 - _CHEEK
        inside = np.clip(
            finger.base_mm,
            np.array([0, -half[1], 0]) + (0, radius, radius),
            (0, half[1] - radius, 2 * half[2] - radius),
        )
        ends = [
            Manifold.sphere(max(radius, 1) / share, 12).translate(tuple(wrist + end))
            for end, share in ((inside, 1), (finger.base_mm, 2))
        ]
        link.parts.append(assembly.part(f"{name}_mount", solids.union(ends).hull(), np.eye(4), None, SLATE))
    return link


def _add_finger(assembly: Assembly, link: Link, name: str, finger: DigitEntry, at: Pose) -> None:
    for number, (key, joint) in enumerate(finger.joints.items(), start=1):
        link = assembly.hinge(f"{name}_{key}", link, f"{name}_{key}", at, joint.stops, _axis(joint, at))
        if joint.follows:
            assembly.robot.joints[-1].relation = Relation(f"{name}_{joint.follows}", joint.ratio)
        solid = _link(finger, joint.length_mm, joint.axis == "curl", is_last=number == len(finger.joints))
        link.parts.append(
            assembly.part(f"{name}_{key}", solid, at, joint.mass_g, IVORY if joint.axis == "curl" else SLATE)
        )
        at = at @ shift((joint.length_mm, 0, 0))
    assembly.site(link, f"tip_{name}", at)


def _axis(hinge: HingeEntry, at: Pose) -> np.ndarray:
    """A hinge's axis in the frame of its link, which lies along x and curls towards y."""
    if hinge.axis == "oppose":
        return np.array([0.0, 0.0, 1.0 if at[1, 0] < 0 else -1.0]) @ at[:3, :3]
    return np.array([0.0, 0.0, 1.0] if hinge.axis == "curl" else [0.0, -1.0, 0.0])


def _link(finger: DigitEntry, length: float, curls: bool, is_last: bool) -> Manifold:
    """Two side plates and a bridge, so that the pulleys and cords between them show. The last link ends in a pad."""
    radius = finger.thickness_mm / 2
    width = finger.width_mm
    ball = Manifold.sphere(radius, 20).scale((1, 1, width / finger.thickness_mm))
    barrel = Manifold.cylinder(width, radius, -1, 20, True)
    if not curls and not is_last:  # a spar, round which its pulleys turn
        return (ball.scale((0.4, 0.4, 0.4)) + ball.scale((0.5, 0.5, 0.5)).translate((length, 0, 0))).hull()
    if is_last:
        solid = (barrel + ball.translate((max(length - radius, 1), 0, 0))).hull()
        return solid - solids.box((2.4 * radius, 4 * radius, width - 2 * _CHEEK), (0, 0, 0))
    solid = (barrel + barrel.translate((length, 0, 0))).hull()
    gap = solids.box((4 * length, 4 * radius, width - 2 * _CHEEK), (0, 0, 0))
    bridge = solids.box((max(length - 3 * radius, 2), 4 * radius, width), (length / 2, 0, 0))
    socket = Manifold.cylinder(2 * width, radius + solids.GAP, -1, 20, True) - Manifold.cylinder(
        width - 0.6 * _CHEEK, 2 * radius, -1, 8, True
    )
    return solid - (gap - bridge) - socket.translate((length, 0, 0))


def _add_spool(
    assembly: Assembly, table: Dimensions, drive: TableDrive, centre: np.ndarray, palm: Link, wrist: np.ndarray
) -> None:
    """Add a drive's spool, with the three guides that lead each of its cords to the finger."""
    radius = spool_radius(table, drive)
    at = pose(centre, (0, 0, 1), (0, -1, 0))
    stops = (0, SERVO_PRESETS[table.servo].travel_deg)
    horn = assembly.hinge(f"servo_{drive.name}", assembly.root, f"horn_{drive.name}", at, stops)
    horn.parts.append(assembly.part(f"spool_{round(10 * radius)}", solids.horn(radius), at, None, IVORY))
    _, y, z = _base(table, drive)
    half = np.array(table.palm_mm) / 2
    for cord, side in zip(drive.cords, (1, -1), strict=False):
        on_palm = (half[0] + 0.5, np.clip(y, 6 - half[1], half[1] - 6) + side * 2, np.clip(z - 22, 4, 2 * half[2] - 14))
        if len(drive.fingers) > 1:
            on_palm = (*on_palm[:2], on_palm[2] / 2)
        assembly.site(assembly.root, f"spool_{cord}", shift(centre + (0, side * radius, radius + 2)))
        on_forearm = (centre[0], centre[1] + side * radius, wrist[2] - _WRIST_GAP * bool(table.wrist) - 2)
        assembly.site(assembly.root, f"wrist_{cord}", shift(on_forearm))
        assembly.site(palm, f"palm_{cord}", shift(wrist + on_palm))


def _base(table: Dimensions, drive: TableDrive) -> np.ndarray:
    return np.mean([table.fingers[name].base_mm for name in drive.fingers], axis=0)
