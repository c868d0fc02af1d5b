"""The table of dimensions, from which a hand is made before it has any CAD. Lengths are in millimetres.

`config/dimensions.schema.json` is generated from this file, descriptions included.
"""

import hashlib
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tendon_hand.errors import unknown
from tendon_hand.spec.schema import ServoPreset
from tendon_hand.yaml_file import NoTruthValue, Number, Place, Positive, Table, read_yaml

DIMENSIONS = "dimensions.yaml"
VERSION = 2
MAX_JOINTS = 8  # of a finger

Size = Annotated[float, Field(ge=1, le=1000), NoTruthValue]
Offset = Annotated[float, Field(ge=-1000, le=1000), NoTruthValue]
Angle = Annotated[float, Field(ge=-150, le=150), NoTruthValue]
Vector = tuple[Number, Number, Number]
Word = Annotated[str, Field(pattern=r"^[A-Za-z](_?[A-Za-z0-9])*$", max_length=40)]


class HingeEntry(Table):
    axis: Literal["curl", "spread", "oppose"] = "curl"
    """Positive curls the finger, spreads it towards the thumb's side, or swings it round to the front of the palm."""
    range_deg: tuple[Angle, Angle] | None = None
    """Its stops. It is open at 0. Default: [0, 90]; for `spread`, [-20, 20]."""

    @property
    def stops(self) -> tuple[float, float]:
        return self.range_deg or ((-20.0, 20.0) if self.axis == "spread" else (0.0, 90.0))

    @model_validator(mode="after")
    def _range_holds_zero(self) -> Self:
        if not self.stops[0] <= 0 <= self.stops[1] or self.stops[1] - self.stops[0] < 2:
            raise ValueError("`range_deg` goes from low to high, and holds 0, where the joint is open. Try [0, 90].")
        return self


class Knuckle(HingeEntry):
    length_mm: Size
    """From this joint to the next, or to the fingertip."""
    closed_deg: Angle | None = None
    """Its angle in the closed hand. Default: its upper stop; for `spread`, 0."""
    arm_mm: Size | None = None
    """The moment arm of a named routing's cords here. Default: 3/8 of the finger's thickness, or less further out."""
    follows: Word | None = None
    """An earlier joint of this finger, to which it is coupled. It then has no cords of its own."""
    ratio: Annotated[float, Field(ge=0.05, le=5), NoTruthValue] = 1
    """The angle that it turns for each of the joint that it follows."""
    mass_g: Positive | None = None
    """Of its link. Default: that of solid plastic."""

    @property
    def closed(self) -> float:
        return (0.0 if self.axis == "spread" else self.stops[1]) if self.closed_deg is None else self.closed_deg


class DigitEntry(Table):
    base_mm: tuple[Offset, Offset, Offset]
    """Its first joint, from the middle of the wrist."""
    joints: Annotated[dict[Word, Knuckle], Field(min_length=1, max_length=MAX_JOINTS)]
    """From the palm outwards. A joint's full name is <finger>_<joint>."""
    points: Vector = (0, 0, 1)
    """Where the open finger points."""
    curls: Vector = (1, 0, 0)
    """The side towards which it curls."""
    routing: Literal["one_cord", "n", "n+1", "pairs", "spools"] | None = None
    """One flexor; a flexor to each joint; those and one extensor; two drives to each joint; a spool to each joint.

    Default: one_cord, unless it has `arms_mm`.
    """
    arms_mm: Annotated[dict[Word, list[Offset]], Field(max_length=2 * MAX_JOINTS)] = {}
    """In place of `routing`: by cord, its moment arm on each joint that follows no other. Positive curls."""
    width_mm: Annotated[float, Field(ge=6, le=100), NoTruthValue] = 16
    thickness_mm: Annotated[float, Field(ge=6, le=100), NoTruthValue] = 16

    @property
    def free(self) -> dict[str, Knuckle]:
        """The joints that follow no other."""
        return {name: joint for name, joint in self.joints.items() if not joint.follows}


class Dimensions(Table):
    """A right hand stands upright, with its palm towards +x and its thumb towards +y."""

    version: Literal[2]
    """The version of this file's format."""
    left: bool = False
    """Mirror all of it."""
    palm_mm: tuple[Size, Size, Size] = (18, 84, 76)
    """Thickness, width and height."""
    wrist: Annotated[dict[Word, HingeEntry], Field(max_length=3)] = {}
    """Its joints, from the forearm outwards. Each has a servo of its own, and the full name wrist_<joint>."""
    servo: ServoPreset = "xl330-m288"
    """The model of every servo. With `spool_mm`, it limits each cord's tension."""
    spool_mm: Annotated[float, Field(ge=2, le=30), NoTruthValue] | None = None
    """The radius of every spool. Default: for each, the least that winds its cord in 80% of the servo's travel."""
    fingers: Annotated[dict[Word, DigitEntry], Field(min_length=1, max_length=16)]
    differentials: Annotated[dict[Word, list[Word]], Field(max_length=8)] = {}
    """By drive: the fingers that it closes together, through a floating pulley. Each has the routing one_cord."""

    @property
    def mark(self) -> str:
        """The name of a part, by which an export shows that it was made from this table."""
        return "table_" + hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:8]


def read_dimensions(path: Path) -> tuple[Dimensions, Place]:
    """The table, checked, and the place of its top level."""
    table, top = read_yaml(path, Dimensions, VERSION)
    for name, finger in table.fingers.items():
        if name == "wrist":
            raise (top / "fingers" / name).error("the wrist's joints have this name. Choose another.")
        _check_finger(finger, top / "fingers" / name)
    shared: set[str] = set()
    for drive, fingers in table.differentials.items():
        place = top / "differentials" / drive
        if len(fingers) < 2:
            raise place.error("a differential closes two fingers or more. List them.")
        for name in fingers:
            if name not in table.fingers:
                raise place.error(unknown("finger", name, table.fingers))
            if name in shared or table.fingers[name].arms_mm or table.fingers[name].routing not in (None, "one_cord"):
                raise place.error(f"{name} has other cords already. List it once, and give it `routing: one_cord`.")
            shared.add(name)
    return table, top


def _check_finger(finger: DigitEntry, place: Place) -> None:
    if np.linalg.norm(np.cross(finger.points, finger.curls)) < 1e-6:
        raise (place / "curls").error("`points` and `curls` must be two different directions.")
    earlier: list[str] = []
    for name, joint in finger.joints.items():
        at = place / "joints" / name
        if joint.length_mm < (shortest := 0.75 * finger.thickness_mm):
            raise (at / "length_mm").error(f"a link this short has no room for its pulleys. Give it {shortest:g} mm.")
        if not 0 <= joint.closed <= joint.stops[1]:
            raise (at / "closed_deg").error(f"should be from 0 to its upper stop, which is {joint.stops[1]:g}.")
        if joint.follows and joint.follows not in earlier:
            raise (at / "follows").error(unknown("earlier joint that follows no other", joint.follows, earlier))
        if not joint.follows and "ratio" in joint.model_fields_set:
            raise (at / "ratio").error("this joint follows no other. Name one, as in `follows: pip`.")
        if joint.arm_mm and (joint.follows or finger.arms_mm):
            raise (at / "arm_mm").error("it would have no effect beside `follows` or `arms_mm`. Leave it out.")
        earlier += [name] * (not joint.follows)
    if not any(joint.closed for joint in finger.free.values()):
        raise (place / "joints").error("none of these closes the finger. Add a joint with `axis: curl`.")
    if finger.routing and finger.arms_mm:
        raise (place / "arms_mm").error("this finger has a `routing` too. Keep one of the two.")
    for cord, arms in finger.arms_mm.items():
        if len(arms) != len(finger.free):
            raise (place / "arms_mm" / cord).error(f"give one moment arm for each of {', '.join(finger.free)}.")
        if not any(arms) or any(0 < abs(arm) < 1 for arm in arms):
            raise (place / "arms_mm" / cord).error("each arm is 0 or at least 1 mm, and not all are 0. Is it in mm?")
