"""The format of a spec file. `config/hand.schema.json` and the reference of its keys are generated from it."""

import ast
import inspect
import json
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, TypeAdapter

from tendon_hand.yaml_file import NotNegative, NoTruthValue, Number, Positive, Table

VERSION = 2

Name = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]
Fraction = Annotated[float, Field(ge=0, le=1), NoTruthValue]
Degrees = Annotated[float, Field(ge=-360, le=360), NoTruthValue]
Shift = Annotated[float, Field(ge=-0.5, le=0.5), NoTruthValue]
Capstan = Annotated[float, Field(ge=0, le=2), NoTruthValue]
Fidelity = Literal["linear", "spatial", "rod"]
DriveKind = Literal["force", "servo"]
ServoPreset = Literal[
    "sg90", "mg90s", "mg996r", "scs0009", "hls3606m", "hls3915", "hls3930", "sts3215", "sts3215-7.4v", "xl330-m288",
    "xc330-m288", "xc330-t288", "xc430-t240bb", "xm430-w210", "xm430-w350", "x-series",
]  # fmt: skip


class FingerEntry(Table):
    """A finger's name becomes part of a topic, so it holds ASCII letters, digits and single underscores."""

    knuckles: list[Name] = []
    """The finger's joints, from the palm outwards. It is required. Each needs limits, unless it is `two_way`."""
    tip: Name | None = None
    """The site at the fingertip. Default: the far end of the last link."""
    fidelity: Fidelity = "spatial"
    """Its cords have constant moment arms (linear), follow their routes (spatial), or are elastic rods (rod)."""
    offset: tuple[Shift, Shift, Shift] = (0, 0, 0)
    """Moves the finger from where the CAD has it: metres along the model's x, y and z axes.

    The palm's guides that only its cords use go with it, and so does a part named `<finger>_mount`.
    """
    rotation_deg: tuple[Degrees, Degrees, Degrees] = (0, 0, 0)
    """Turns it about its first knuckle: degrees about the model's x, then y, then z axis."""


class MotorEntry(Table):
    """A position servo on a joint, which `move` commands."""

    stiffness: Positive | None = None
    """N·m/rad, or N/m on a slider."""
    max_torque: Positive | None = None
    """N·m, or N on a slider. Default: no limit."""
    damping: NotNegative | None = None
    """N·m·s/rad, added to the joint's own. Default: 0.02 s times the stiffness."""


class JointEntry(Table):
    """In a file of version 1, the keys that end in `_deg` also apply to sliders, as metres times 57.3."""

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
    preload: Number = 0
    """How far a slider's return spring is already stretched when it is open, in metres."""
    two_way: bool = False
    """It is driven both ways, and keeps the CAD's own angle, zero and whole range."""
    open_deg: Degrees | None = None
    """A two-way joint's angle in the open hand, in degrees. Default: as the CAD draws it."""
    open_at: Number | None = None
    """A two-way slider's position in the open hand, in metres."""
    closed_deg: Degrees | None = None
    """A knuckle's angle at its closed stop, in degrees from open. Default: the CAD's limit.

    Closure counts up to it, and `build` leaves the CAD's limit in its files.
    On a two-way knuckle it moves no stop, and is the angle that counts as closed. Default: the stop that its
    finger's cords pull it to. If that is `open_deg`, the knuckle spreads the finger and is no part of its closure.
    """
    closed_at: Number | None = None
    """The position at which a two-way slider counts as closed, in metres."""
    link_length: Positive | None = None
    """Metres from this knuckle to the next, or to the fingertip. Default: the CAD's.

    It may be 0.55 to 2 times that. The link stretches in its middle, and its mass grows in proportion.
    """
    sensor_zero_deg: Degrees = 0
    """What its sensor reads at an angle of 0, in degrees. Replay and calibration allow for it."""
    sensor_zero: Number = 0
    """What a slider's sensor reads at a position of 0, in metres."""
    hold: NotNegative = 0
    """The stiffness of a servo that holds the joint still, N·m/rad. It adds 0.02 s times that as damping."""
    hold_deg: Degrees = 0
    """The angle at which that servo holds the joint, or at which its motor starts, in degrees."""
    hold_position: Number = 0
    """Where that servo holds a slider, or where its motor starts, in metres."""
    motor: MotorEntry | None = None
    """A position servo on the joint, which `move` commands."""


class GuideEntry(Table):
    """A guide moves a site of the CAD, or adds a point."""

    at: Name | None = None
    """The site or joint that the guide is placed from. Default: the CAD's site of the same name."""
    offset: tuple[Number, Number, Number] = (0, 0, 0)
    """Metres, along the axes of that site, or of the link that the joint moves."""
    capstan: Capstan | None = None
    """The coefficient of friction of a cord that bends here. Default: the cord's."""


class PulleyEntry(Table):
    """A pulley that the CAD lacks. It has no mass, and only cords touch it."""

    at: Name | None = None
    """The site or joint that the pulley is placed from. Default: the one of the same name."""
    offset: tuple[Number, Number, Number] = (0, 0, 0)
    """Metres, along the axes of that site, or of the link that the joint moves."""
    radius: Positive | None = None
    """Metres, to the middle of the cord. It is required."""
    shape: Literal["cylinder", "sphere"] = "cylinder"
    """A cylinder lies along the joint's axis, or the site's z axis."""
    capstan: Capstan | None = None
    """The coefficient of friction of a cord that slides round it. Default: the cord's."""


class Turn(Table):
    """A step of a route that is not a plain site."""

    wrap: Name | None = None
    """The pulley, or the CAD's cylinder or sphere, that the cord runs round, between two sites."""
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
    """In place of a route: the cord's constant moment arm on each joint, m. Positive pulls along the CAD's axis.

    With no `via`, its length counts from the CAD's zero pose, and so can be negative.
    """
    via: list[Name] = []
    """With `arms`: the first sites of a real route, which goes on over pulleys of those radii, placed for it.

    If it turns several fingers, it divides as at a floating pulley.
    """
    stiffness: NotNegative = 0
    """The cord's weak passive spring, N/m. It pulls once the cord is longer than its rest length."""
    stiffening: NotNegative = 0
    """N/m²: the passive spring pulls with this times the square of its stretch too, as a muscle does."""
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
    axial_rigidity: Positive | None = None
    """EA, in newtons. Where axial_stiffness is not given, it is this over the route's length."""
    slack: Annotated[float, Field(ge=-0.1, le=1), NoTruthValue] | None = None
    """Metres that its drive takes in before it is taut. Default: 0.001 on a servo, and otherwise 0."""
    capstan: Capstan = 0
    """The coefficient of friction at each of its guides and pulleys."""
    linear_arms: dict[Name, Number] = {}
    """Its moment arms under the linear fidelity, m; positive curls. Default: stroke over angle."""
    width: Positive = 0.001
    """The radius at which the cord is drawn, m."""
    color: tuple[Fraction, Fraction, Fraction, Fraction] = (0.9, 0.3, 0.1, 1)
    """Red, green, blue and alpha, each from 0 to 1."""

    @property
    def has_route(self) -> bool:
        return bool(self.route or self.via)


class DriveEntry(Table):
    cord: Name | None = None
    """The cord that this drive pulls. It is required, and a cord has at most one drive."""
    antagonist: Name | None = None
    """A second cord on the same spool, which is paid out as the first is taken in."""
    pretension: NotNegative = 0
    """The tension in both cords of a spool in the open hand, N."""
    closes: Name | Annotated[list[Name], Field(max_length=64)] | None = None
    """The finger or fingers whose commands go to this drive. With none, it answers to its own name only."""
    max_tension: Positive = 50
    """The most that any command pulls, N."""
    flex_tension: Positive | None = None
    """The most that `flex` pulls, N: the grip on whatever blocks the finger. Default: max_tension.

    A hobby servo cannot keep it.
    """
    delay: Annotated[float, Field(ge=0, le=1), NoTruthValue] = 0
    """Seconds from a command until the drive acts on it. It is rounded up to whole time steps."""

    @property
    def fingers(self) -> list[str]:
        """The fingers that it closes."""
        return [self.closes] if isinstance(self.closes, str) else self.closes or []


class ServoEntry(Table):
    """By drive, or by a joint that has a `motor`."""

    preset: ServoPreset = "sg90"
    """The data sheet from which the next four values come, where they are not given."""
    stall_torque: Positive | None = None
    """N·m."""
    seconds_per_60_deg: Annotated[float, Field(ge=0.005, le=100), NoTruthValue] | None = None
    """Its speed with no load, as data sheets give it."""
    travel_deg: Annotated[float, Field(gt=0, le=36_000), NoTruthValue] | None = None
    """How far it can turn. The limits of the horn's hinge also bound that."""
    backlash_deg: Annotated[float, Field(ge=0, le=45), NoTruthValue] | None = None
    """The whole of the play between its gears and its horn."""
    stall_current: Positive | None = None
    """Amperes that it reports at the stall torque, by which a log's current is compared. Default: the preset's."""
    spin_up_time: Annotated[float, Field(ge=0.001, le=2), NoTruthValue] = 0.02
    """Seconds that its stall torque would take to bring it to its no-load speed."""
    droop_deg: Annotated[float, Field(ge=0.1, le=360), NoTruthValue] = 0.5
    """How far short of its goal it is when it gives its stall torque."""
    damping_ratio: Annotated[float, Field(ge=0, le=2), NoTruthValue] = 1
    """Of its controller, on the unloaded rotor. At 0 it is proportional only, as a Dynamixel's is from the factory."""
    friction: NotNegative | None = None
    """Its gears' dry friction, N·m. Default: none in the twin, and the preset's for a real or an emulated servo."""
    viscous_share: Annotated[float, Field(ge=0.02, le=0.9), NoTruthValue] = 0.5
    """The share of the slope of its torque-speed line that is its gears' viscous friction. The rest is back EMF."""
    gain: Annotated[float, Field(ge=0.2, le=5), NoTruthValue] = 1
    """The angle that it turns, for each that it is told to."""
    horn: Name | None = None
    """The hinge that it turns. Default: servo_<finger>, which is added if the CAD has none."""
    radius: Annotated[float, Field(ge=1e-4, le=10), NoTruthValue] | None = None
    """Of the horn, m. Default: out to flexor_site; with none, that which closes the finger in 80% of the travel."""
    ratio: Positive = 1
    """Of a joint's own servo: the angle that it turns for each radian, or metre, of the joint."""
    zero_deg: Degrees = 0
    """The commanded angle at which the horn is at its start."""
    reversed: bool = False
    """The cord is wound the other way, so the servo closes the finger by counting down. Commands keep their sign."""
    payout: Annotated[float, Field(ge=0, le=10), NoTruthValue] | None = None
    """Metres of cord that it can pay out from the open hand. Default: as much as the joints can draw out.

    For the only cord of a finger, the default is 0. An idle single cord is this loose, and `reel` takes that in first.
    """
    flexor_site: Name | None = None
    """Where the drive's cord is tied to the horn. Default: horn_flex_<finger>, if there is one."""
    extensor: Name | None = None
    """A passive cord that is wound the other way. Default: tendon_ext_<finger>, if there is one."""
    extensor_site: Name | None = None
    """Where that one is tied. Default: horn_ext_<finger>, if there is one."""
    id: Annotated[int, Field(ge=0, le=252), NoTruthValue] | None = None
    """The real servo's id on its bus; its pin on an Arduino; its channel on an Aero Hand."""
    open_position: Annotated[int, Field(ge=-1_048_575, le=1_048_575), NoTruthValue] | None = None
    """The real servo's count at the lower end of its travel, or µs for a hobby servo. It may be outside one turn."""


class Hardware(Table):
    """How to reach the real hand, and its safety limits. It changes nothing in the simulation."""

    bus: Literal["feetech", "dynamixel", "firmata", "aero"] | None = None
    """The protocol."""
    port: Name | None = None
    """The serial port, such as /dev/ttyUSB0. `play` and the node use a port only if you give it to them."""
    baud: Annotated[int, Field(ge=1200, le=4_500_000), NoTruthValue] | None = None
    """Default: the rate at which that bus leaves the factory. A Dynamixel's 57600 carries about 25 cycles a second."""
    rate: Annotated[float, Field(ge=20, le=2000), NoTruthValue] = 200
    """How often the servos are written and read, Hz. A slow line runs as fast as it can."""
    max_speed_deg: Positive | None = None
    """The fastest that a horn is turned, in degrees a second. Default: its speed with no load."""
    max_temperature: Annotated[float, Field(ge=20, le=100), NoTruthValue] = 65
    """°C. A servo eases its pull over the last 10 °C below this, and its torque goes off above it.

    Torque comes back only 5 °C below it.
    """
    stall_seconds: Annotated[float, Field(gt=0, le=3600), NoTruthValue] = 5
    """How long a servo may pull with over 70% of its stall torque, or a hobby servo hold on with no commander."""
    starts_open: bool = False
    """The hand is open whenever it is connected or reset. A stroke of more than one turn is refused without this."""


class RodEntry(Table):
    """By cord, under the rod fidelity."""

    rated_tension: Positive | None = None
    """N. It is stable up to this, and commands are clamped to it. Default: twice flex_tension, at most max_tension."""
    elements: Annotated[int, Field(ge=8, le=256), NoTruthValue] | None = None
    """Default: as many as make each 0.8 of the cord's thickness, from 16 to 128. Fewer bump through eyelets."""
    bending_rigidity: Positive = 1e-5
    """EI, N·m². The default is that of a limp line."""
    density: Positive = 1000
    """kg/m³."""


class ObjectEntry(Table):
    """Something to grasp. It is not written to robot.xml."""

    shape: Literal["sphere", "cylinder", "capsule", "box", "mesh"] = "sphere"
    """The next four keys give its size."""
    radius: Positive | None = None
    """Metres, of a sphere, cylinder or capsule."""
    height: Positive | None = None
    """Metres along its z axis, of a cylinder or capsule."""
    size: tuple[Positive, Positive, Positive] | None = None
    """Metres, of a box."""
    file: Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")] | None = None
    """A mesh's STL, OBJ or PLY file, relative to this file. It keeps its hollows."""
    scale: Positive | None = None
    """Metres for each unit of that file. Default: metres or millimetres, by its size."""
    mass: Positive = 0.1
    """kg."""
    position: tuple[Number, Number, Number] = (0, 0, 0)
    """Metres, in the world frame."""
    orientation: tuple[Number, Number, Number, Number] = (1, 0, 0, 0)
    """A quaternion: w, x, y, z."""
    kind: Literal["dynamic", "static"] = "dynamic"
    """A dynamic object falls from the first step, and a static one stays."""
    color: tuple[Fraction, Fraction, Fraction, Fraction] = (0.3, 0.7, 0.4, 1)
    """Red, green, blue and alpha, each from 0 to 1."""
    pinned: bool = False
    """It stays in mid-air until it is let go, and again after each reset."""


class MountEntry(Table):
    """The arm that carries the hand. It stands at the scene's origin."""

    model: str | None = None
    """Its MJCF or URDF file, relative to this file."""
    body: Name | None = None
    """The body or link that the hand is fixed to."""
    position: tuple[Number, Number, Number] = (0, 0, 0)
    """Of the origin of the hand's model, in that body's frame, m."""
    orientation: tuple[Number, Number, Number, Number] = (1, 0, 0, 0)
    """A quaternion in that body's frame: w, x, y, z."""
    prefix: Annotated[str, Field(max_length=50, pattern=r"^\w*$")] = ""
    """Goes before each of the arm's names, where some are also the hand's."""


class ShapeEntry(Table):
    """By link."""

    shape: Literal["capsule", "box", "sphere", "mesh", "none"] = "none"
    """What the link collides as. It is fitted to the CAD geometry; `mesh` is each part's convex hull."""
    per_part: bool = False
    """Fit one shape to each CAD part of the link, and not one round them all."""
    shrink: NotNegative = 0
    """Metres taken off every side of the fitted shape."""


class Contacts(Table):
    friction: Annotated[float, Field(gt=0, le=10), NoTruthValue] = 0.8
    """Sliding friction of the hand's shapes."""
    exclude: list[tuple[Name, Name]] = []
    """Pairs of links that never collide. Two links that share a joint need no entry."""


class CalibratedValue(Table):
    """One of a finger's values, in their joint normal distribution."""

    path: Name
    """As section.name.key."""
    mean: Number
    """The fitted value."""
    log_scale: bool = False
    """Whether it is the value's logarithm that is normal."""
    factors: Annotated[list[Number], Field(min_length=1)]
    """Its row of the Cholesky factor of their covariance."""


class CalibrationEntry(Table):
    """What `tendon-hand calibrate` found. It changes nothing in the simulation."""

    logs: list[str] = []
    """The names of the logs that were fitted."""
    intervals: dict[Literal["joints", "cords", "drives", "servos"], dict[Name, dict[Name, tuple[Number, Number]]]] = {}
    """The 95% interval of each fitted value, under the same section, name and key as the value."""
    distributions: dict[Name, list[CalibratedValue]] = {}
    """By finger: how the values that have intervals vary together. `vary="calibration"` draws from it."""
    undetermined: list[str] = []
    """The values that the logs could not determine, as section.name.key."""


class SpecFile(Table):
    """A tendon-driven hand: all that its CAD export does not say."""

    version: Literal[1, 2]
    """The version of this file's format."""
    extends: str | Annotated[list[str], Field(min_length=1, max_length=8)] | None = None
    """A spec that this one changes: a path from this file, or a `package://` name. Of a list, the first that exists."""
    model: str | None = None
    """The folder with scene.xml and robot.xml, relative to this file. Default: `model`."""
    table: bool = False
    """The model's dimensions.yaml gives the fingers, cords and drives, and this file changes what that says."""
    timestep: Annotated[float, Field(ge=1e-6, le=0.02), NoTruthValue] = 0.001
    """Seconds, up to 0.02."""
    drive: DriveKind = "force"
    """What pulls the cords: ideal winches, or servos that wind them on horns."""
    fingers: dict[Name, FingerEntry] = {}
    joints: dict[Name, JointEntry] = {}
    guides: dict[Name, GuideEntry] = {}
    pulleys: dict[Name, PulleyEntry] = {}
    cords: dict[Name, CordEntry] = {}
    drives: dict[Name, DriveEntry] = {}
    servos: dict[Name, ServoEntry] = {}
    """By drive."""
    rods: dict[Name, RodEntry] = {}
    """By cord."""
    objects: dict[Name, ObjectEntry] = {}
    shapes: dict[Name, ShapeEntry] = {}
    contacts: Contacts = Contacts()
    mount: MountEntry = MountEntry()
    hardware: Hardware = Hardware()
    calibration: CalibrationEntry = CalibrationEntry()


@cache
def json_schema(top: type[Table] = SpecFile) -> str:
    schema: dict[str, Any] = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    schema |= top.model_json_schema()
    for entry in schema["$defs"].values():
        entry["type"] = ["object", "null"]  # an entry may be left empty
    for table, key, description in _key_docstrings(Path(inspect.getfile(top))):
        properties = (schema if table == top.__name__ else schema["$defs"][table])["properties"]
        properties[key] = dict(sorted((properties[key] | {"description": description}).items()))
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"


def _key_docstrings(source: Path) -> Iterator[tuple[str, str, str]]:
    """Each table, key and docstring of a module. Pydantic can read them too, but then does so at every start."""
    for table in ast.parse(source.read_text(encoding="utf-8")).body:
        for pair in pairwise(table.body) if isinstance(table, ast.ClassDef) else ():
            match pair:
                case ast.AnnAssign(target=ast.Name(id=key)), ast.Expr(value=ast.Constant(value=str(text))):
                    yield table.name, key, inspect.cleandoc(text)  # type: ignore[attr-defined]
