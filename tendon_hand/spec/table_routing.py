"""The cords and drives that a table of dimensions stands for, and the entries of a spec that say so."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from tendon_hand.names import first_repeated
from tendon_hand.spec.dimensions import DigitEntry, Dimensions, Knuckle
from tendon_hand.spec.schema import VERSION
from tendon_hand.spec.servo_presets import SERVO_PRESETS
from tendon_hand.yaml_file import Place

MM = 1e-3
_ARM = 3 / 8  # of a finger's thickness
_TAPER = 0.85  # of one flexor's arm, from each joint to the next
_CLOSING_TENSION = 9.0  # N, against the return springs
_PRELOAD = 10.0  # degrees
_USABLE_TRAVEL = 0.8  # of a servo's
_MIN_SPOOL = 6.0  # mm
_MAX_TENSION = 50.0  # N
_GRIP = 0.3  # of a drive's greatest tension: a servo holds that without overheating
_JOINT = {"frictionloss": 0.0005, "armature": 0.0001, "damping": 0.01}
_FLEXOR, _EXTENSOR = (0.95, 0.35, 0.1, 1), (0.1, 0.65, 0.85, 1)

Arms = dict[str, float]  # by joint [mm]


@dataclass(frozen=True)
class TableDrive:
    """One servo. It pulls one cord, or is a spool whose second cord has the opposite arms."""

    name: str
    fingers: tuple[str, ...]
    arms: Arms
    is_spool: bool = False

    @property
    def cords(self) -> dict[str, Arms]:
        if not self.is_spool:
            return {f"{self.name}_cord": self.arms}
        return {f"{self.name}_flexor": self.arms, f"{self.name}_extensor": {j: -arm for j, arm in self.arms.items()}}


def knuckles(table: Dimensions) -> dict[str, Knuckle]:
    """By full name."""
    return {f"{name}_{key}": joint for name, each in table.fingers.items() for key, joint in each.joints.items()}


def table_drives(table: Dimensions) -> list[TableDrive]:
    drives = [drive for name, finger in table.fingers.items() for drive in _finger_drives(name, finger)]
    for name, fingers in table.differentials.items():
        joined = [each for each in drives if each.fingers[0] in fingers and not each.is_spool]
        arms = {joint: arm / len(joined) for each in joined for joint, arm in each.arms.items()}
        drives = [each for each in drives if each not in joined] + [TableDrive(name, tuple(fingers), arms)]
    return drives


def _finger_drives(name: str, finger: DigitEntry) -> Iterator[TableDrive]:
    joints = {f"{name}_{key}": joint for key, joint in finger.free.items()}
    one = TableDrive("", (name,), {})
    for cord, row in finger.arms_mm.items():
        yield replace(one, name=f"{name}_{cord}", arms={j: arm for j, arm in zip(joints, row, strict=True) if arm})
    if finger.arms_mm:
        return
    routing = finger.routing or "one_cord"
    arms = {key: joint.arm_mm or _ARM * finger.thickness_mm for key, joint in joints.items()}
    # A spring cannot hold a joint that goes both ways, so that one gets a spool.
    two_way = [key for key, joint in joints.items() if joint.stops[0] < 0 and not joint.closed]
    spooled = list(joints) if routing == "spools" else two_way if routing in ("one_cord", "n") else []
    yield from (replace(one, name=key, arms={key: arms[key]}, is_spool=True) for key in spooled)
    arms = {key: arm for key, arm in arms.items() if key not in spooled}
    if routing == "one_cord":
        tapered = {key: joints[key].arm_mm or arm * _TAPER**at for at, (key, arm) in enumerate(arms.items())}
        yield replace(one, name=f"{name}_flexor", arms=tapered)
        return
    yield from (replace(one, name=f"{key}_flexor", arms={key: arm}) for key, arm in arms.items())
    if routing == "pairs":
        yield from (replace(one, name=f"{key}_extensor", arms={key: -arm}) for key, arm in arms.items())
    if routing == "n+1":
        yield replace(one, name=f"{name}_extensor", arms={key: -arm for key, arm in arms.items()})


def spool_radius(table: Dimensions, drive: TableDrive) -> float:
    """The table's own radius, or else the least that winds the drive's cord within its servo's travel [mm]."""
    joints = knuckles(table)
    stroke = sum(abs(arm) * (joints[name].stops[1] - joints[name].stops[0]) for name, arm in drive.arms.items())
    least = stroke / (_USABLE_TRAVEL * SERVO_PRESETS[table.servo].travel_deg)
    return table.spool_mm or max(math.ceil(2 * least) / 2, _MIN_SPOOL)


def table_entries(table: Dimensions, top: Place) -> dict[str, Any]:
    """The content of a spec for the hand that `table` describes. Its sites are those of `cad.reference`."""
    if not (stall_torque := SERVO_PRESETS[table.servo].stall_torque):
        raise (top / "servo").error("this preset has no torque. Name one model of servo.")
    drives = table_drives(table)
    if twice := first_repeated(each.name for each in drives):
        raise (top / "fingers").error(f"two drives would be called {twice}. Rename a finger, joint or cord.")
    joints = knuckles(table)
    entries: dict[str, Any] = {section: {} for section in ("fingers", "cords", "drives", "servos")}
    for drive in drives:
        radius = spool_radius(table, drive) * MM
        most = round(min(stall_torque / radius, _MAX_TENSION), 1)
        curling = [arm for name, arm in drive.arms.items() if joints[name].closed]
        closes = bool(curling) and min(curling) > 0
        for cord, arms in drive.cords.items():
            entries["cords"][cord] = {
                "arms": {name: round(arm * MM, 7) for name, arm in arms.items()},
                "via": [f"{part}_{cord}" for part in ("spool", "wrist", "palm")],
                "width": 0.0005,
                "color": _FLEXOR if sum(arms.values()) > 0 else _EXTENSOR,
            }
        entry = dict(zip(("cord", "antagonist"), drive.cords, strict=False))
        entries["drives"][drive.name] = entry | {
            "closes": list(drive.fingers) if closes else None,
            "max_tension": most,
            "flex_tension": round(
                min(max(_GRIP * most, 2 * _CLOSING_TENSION * (not drive.is_spool)) * len(drive.fingers), most), 1
            ),
            "pretension": round(most / 10, 1) if drive.is_spool else 0,
        }
        entries["servos"][drive.name] = {"preset": table.servo, "horn": f"servo_{drive.name}", "radius": radius}
    entries["joints"] = {name: _joint_entry(name, joint, drives) for name, joint in joints.items()}
    entries["shapes"] = {
        name: {"shape": "box", "per_part": True} for name in ["palm", "forearm"][: 1 + bool(table.wrist)]
    }
    excluded = [("palm", "forearm")] * (len(table.wrist) > 1)
    for name, finger in table.fingers.items():
        own = [f"{name}_{key}" for key in finger.joints]
        entries["fingers"][name] = {"knuckles": own, "tip": f"tip_{name}"}
        _check_driven(name, finger, drives, entries["drives"], top / "fingers" / name)
        # A short link is a gimbal inside its neighbours, which then overlap as two links that share a joint do.
        long = [key for key in own if joints[key].length_mm > finger.thickness_mm or key == own[-1]]
        entries["shapes"] |= {key: {"shape": "capsule"} for key in long}
        excluded += [pair for pair in pairwise(["palm", *long]) if pair not in pairwise(["palm", *own])]
    for name in (f"wrist_{key}" for key in table.wrist):
        entries["joints"][name] = _JOINT | {"two_way": True, "motor": {"stiffness": 20, "max_torque": stall_torque}}
        entries["servos"][name] = {"preset": table.servo}
    return entries | {"version": VERSION, "contacts": {"exclude": excluded}}


def _check_driven(
    name: str, finger: DigitEntry, drives: list[TableDrive], entries: dict[str, Any], place: Place
) -> None:
    if not any(name in (entry["closes"] or ()) for entry in entries.values()):
        raise (place / "arms_mm").error("no cord closes this finger. Give one no negative arm on a curling joint.")
    for key in finger.free:
        if not any(f"{name}_{key}" in drive.arms for drive in drives):
            raise (place / "arms_mm").error(f"no cord turns {key}. Give one an arm there, or let it follow a joint.")


def _joint_entry(name: str, joint: Knuckle, drives: list[TableDrive]) -> dict[str, Any]:
    """A joint that no cord opens gets a return spring, so that all of a finger's joints close together."""
    entry: dict[str, Any] = dict(_JOINT)
    if joint.stops[0] < 0 or joint.closed != joint.stops[1]:
        entry |= {"two_way": True, "closed_deg": joint.closed}
    arms = [cord[name] * len(each.fingers) for each in drives for cord in each.cords.values() if name in cord]
    if arms and min(arms) * max(arms) > 0:
        far, near = joint.stops[::-1] if arms[0] > 0 else joint.stops
        stiffness = _CLOSING_TENSION * abs(sum(arms)) * MM / math.radians(abs(far - near) + _PRELOAD)
        entry |= {"stiffness": round(stiffness, 5), "preload_deg": math.copysign(_PRELOAD, arms[0]) - near}
    return entry
