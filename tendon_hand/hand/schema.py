"""The format of a spec file. `config/hand.schema.json` is generated from it, descriptions included."""

import json
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter

from tendon_hand.yaml_file import NotNegative, NoTruthValue, Number, Positive, Table

VERSION = 1

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Fraction = Annotated[float, Field(ge=0, le=1), NoTruthValue]
Degrees = Annotated[float, Field(ge=-360, le=360), NoTruthValue]


class FingerEntry(Table):
    knuckles: list[Name] = []
    """The finger's joints, from the palm outwards."""
    tip: Name | None = None
    """The site at the fingertip. Default: the far end of the last link."""


class JointEntry(Table):
    frictionloss: NotNegative = 0
    """Dry friction, N·m."""
    armature: NotNegative = 0
    """Added inertia, kg·m²."""
    damping: NotNegative = 0
    """N·m·s/rad."""
    stiffness: NotNegative = 0
    """The return spring, N·m/rad."""
    preload_deg: Degrees = 0
    """How far the return spring is already wound when the knuckle is open, in degrees."""
    hold: NotNegative = 0
    """The stiffness of a servo that holds the joint still, N·m/rad. It brings its own damping."""
    hold_deg: Degrees = 0
    """The angle at which that servo holds the joint, in degrees."""


class GuideEntry(Table):
    at: Name | None = None
    """The site or joint that the guide is placed from. Default: the CAD's site of the same name."""
    offset: tuple[Number, Number, Number] = (0, 0, 0)
    """Metres, along the axes of that site, or of the link that the joint moves."""


class PulleyEntry(Table):
    at: Name | None = None
    """The site or joint that the pulley is placed from. Default: the one of the same name."""
    offset: tuple[Number, Number, Number] = (0, 0, 0)
    """Metres, along the axes of that site, or of the link that the joint moves."""
    radius: Positive | None = None
    """Metres, to the middle of the cord."""
    shape: Literal["cylinder", "sphere"] = "cylinder"
    """A cylinder lies along the joint's axis, or the site's z axis."""


class Turn(Table):
    """A step of a route that is not a plain site."""

    wrap: Name | None = None
    """The pulley, or the CAD's cylinder or sphere, that the cord runs round."""
    side: Name | None = None
    """A site or guide on the side that the cord passes. Default: the shorter way round."""
    branch: Positive | None = None
    """Starts another strand, which carries the cord's tension divided by this."""


_NAME = TypeAdapter[str](Name)


def _step(value: Any) -> Any:
    """Choose the kind of step first, so that a mistake gets one message and not one for each kind."""
    return Turn.model_validate(value) if isinstance(value, dict | Turn) else _NAME.validate_python(value)


class CordEntry(Table):
    route: list[Annotated[Name | Turn, BeforeValidator(_step)]] = []
    """The sites, guides and pulleys that the cord passes, from the drive end to the anchor."""
    arms: dict[Name, Number] = {}
    """In place of a route: the cord's constant moment arm on each joint, m. Positive pulls along the CAD's axis."""
    stiffness: NotNegative = 0
    """The cord's weak passive spring, N/m. It pulls once the cord is longer than its rest length."""
    damping: NotNegative = 0
    """N·s/m. It acts only while the passive spring is stretched."""
    rest_length: Number | None = None
    """Metres. Default: the cord's length in the open hand."""
    pushes: bool = False
    """The passive spring is a coil or a rod, which also pushes when shorter than its rest length."""
    frictionloss: NotNegative = 0
    """Dry friction along the cord, N."""
    min_length: Number | None = None
    """Metres: a hard stop, as a bead on the cord makes."""
    max_length: Number | None = None
    """Metres: a hard stop, as a cord that is tied at both ends makes."""
    axial_stiffness: Positive = 20_000
    """N/m: how far the cord gives while its drive holds a length."""
    width: Positive = 0.001
    """The radius at which the cord is drawn, m."""
    color: tuple[Fraction, Fraction, Fraction, Fraction] = (0.9, 0.3, 0.1, 1)
    """Red, green, blue and alpha, each from 0 to 1."""


class DriveEntry(Table):
    cord: Name | None = None
    """The cord that this drive pulls."""
    closes: Name | None = None
    """The finger whose commands go to this drive. With none, it answers to its own name only."""
    max_tension: Positive = 50
    """N."""
    flex_tension: Positive | None = None
    """The most that a `flex` command pulls, N: the grip on whatever blocks the finger. Default: max_tension."""


class ShapeEntry(Table):
    shape: Literal["capsule", "box", "sphere", "mesh", "none"] = "none"
    """What the link collides as. It is fitted to the CAD geometry; `mesh` keeps each part as it is."""
    per_part: bool = False
    """Fit one shape to each CAD part of the link, and not one round them all."""
    shrink: NotNegative = 0
    """Metres taken off every side of the fitted shape."""


class Contacts(Table):
    friction: Annotated[float, Field(gt=0, le=10), NoTruthValue] = 0.8
    """Sliding friction of the hand's shapes."""
    exclude: list[tuple[Name, Name]] = []
    """Pairs of links that never collide. Two links that share a joint need no entry."""


class SpecFile(Table):
    """A tendon-driven hand: all that its CAD export does not say."""

    version: Literal[1]
    """The version of this file's format."""
    extends: str | None = None
    """A spec that this one changes, relative to this file."""
    model: str | None = None
    """The folder with scene.xml and robot.xml, relative to this file."""
    timestep: Annotated[float, Field(ge=1e-6, le=0.02), NoTruthValue] = 0.001
    """Seconds."""
    fingers: dict[Name, FingerEntry] = {}
    joints: dict[Name, JointEntry] = {}
    guides: dict[Name, GuideEntry] = {}
    pulleys: dict[Name, PulleyEntry] = {}
    cords: dict[Name, CordEntry] = {}
    drives: dict[Name, DriveEntry] = {}
    shapes: dict[Name, ShapeEntry] = {}
    contacts: Contacts = Contacts()


def json_schema() -> str:
    schema: dict[str, Any] = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    schema |= SpecFile.model_json_schema()
    for entry in schema["$defs"].values():
        entry["type"] = ["object", "null"]  # an entry may be left empty
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
