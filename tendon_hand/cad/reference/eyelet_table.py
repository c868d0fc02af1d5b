"""Version 1 of the table of dimensions: fingers of three links, with cords through eyelets. In millimetres."""

from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tendon_hand.spec.dimensions import Size, Vector
from tendon_hand.yaml_file import NoTruthValue, Number, Positive, Table, read_yaml


class Block(Table):
    size_mm: tuple[Size, Size, Size]


class Palm(Block):
    mass_g: Positive


class Phalanx(Table):
    width_mm: Size
    thickness_mm: Size
    travel_deg: Annotated[float, Field(gt=0, le=180), NoTruthValue]


class Guides(Table):
    offset_mm: Size
    setback_mm: Number
    anchor_mm: Size


class Horn(Table):
    radius_mm: Size
    mass_g: Positive
    travel_deg: Positive


class Finger(Table):
    knuckles: tuple[str, str, str] = ("mcp", "pip", "dip")
    lengths_mm: tuple[Size, Size, Size]
    masses_g: tuple[Positive, Positive, Positive]
    base_mm: Vector
    points: Vector = (0, 0, 1)
    curls: Vector = (1, 0, 0)
    mount_mm: Size
    palm_in_mm: Size
    horn_mm: tuple[Number, Number]
    servo_side: Literal[-1, 1]

    @model_validator(mode="after")
    def _directions_span_a_plane(self) -> Self:
        if np.linalg.norm(np.cross(self.points, self.curls)) < 1e-6:
            raise ValueError("`points` and `curls` must be two different directions.")
        return self


class EyeletTable(Table):
    version: Literal[1]
    left: bool = False
    palm: Palm
    forearm: Block
    foot: Block
    servo: Block
    phalanx: Phalanx
    flexor: Guides
    extensor: Guides
    horn: Horn
    fingers: Annotated[
        dict[Annotated[str, Field(pattern=r"^[A-Za-z]\w*$")], Finger], Field(min_length=1, max_length=16)
    ]

    @property
    def sides(self) -> list[tuple[str, int, Guides]]:
        """Each cord's name in a site, its side of the finger, and its guides."""
        return [("flex", 1, self.flexor), ("ext", -1, self.extensor)]


def read_eyelet_table(path: Path) -> EyeletTable:
    table, top = read_yaml(path, EyeletTable, version=1)
    shortest = table.phalanx.thickness_mm + 3
    for name, finger in table.fingers.items():
        if min(finger.lengths_mm) < shortest:
            raise (top / "fingers" / name / "lengths_mm").error(
                f"a phalanx this short has no room for its knuckles. Make each at least {shortest:g} mm."
            )
    return table
