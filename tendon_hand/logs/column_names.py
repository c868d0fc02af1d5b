"""What each name in a log means to a hand, and the user's renaming of them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, shown, unknown
from tendon_hand.logs.csv_table import TIME, folded, name_and_unit
from tendon_hand.logs.log import AXES, POSE_PARTS, PREFIXES

LOG_VERSION = 1
VERSION_COLUMN = "log_version"
ANGLE_PREFIX = "angle_"
TENSION_PREFIX = "tension_"
LENGTH_PREFIX = "length_"
PINNED_PREFIX = "pinned_"
PLACED_PREFIX = "placed_"
TIP_PREFIX = "tip_"
CURRENT_PREFIX = "current_"
TORQUE_PREFIX = "torque_"

_ANGLE = {"rad": 1.0, "radians": 1.0} | dict.fromkeys(("deg", "degree", "degrees", "°", "º"), math.pi / 180)
_LENGTH = {"m": 1.0, "cm": 1e-2, "mm": 1e-3}
_FORCE = {"n": 1.0, "newtons": 1.0, "kgf": 9.80665, "gf": 9.80665e-3}
# What one of each unit that a heading may state is in SI.
UNITS = {
    TIME: {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "μs": 1e-6, "ns": 1e-9}
    | {"millis": 1e-3, "micros": 1e-6, "days": 86_400.0},
    "pull": _FORCE,
    "flex": {"%": 1e-2, "1": 1.0},
    "reel": _LENGTH,
    "turn": _ANGLE,
    "move": _ANGLE | _LENGTH,
    "reach": _LENGTH,
    "cocontract": _FORCE,
    "grip": _FORCE,
    "angles": _ANGLE,
    "tensions": _FORCE,
    "fingertips": _LENGTH,
    "currents": {"a": 1.0, "ma": 1e-3},
    "pinned": {},
    "placed": {},
    "torques": dict.fromkeys(("nm", "n·m", "n.m", "n m"), 1.0),
}


class Meaning(NamedTuple):
    kind: str
    """A key of `UNITS`."""
    target: str


class Alias(NamedTuple):
    name: str
    """Empty for a name that is to be ignored."""
    unit: str
    sign: float


@dataclass(frozen=True)
class Renaming:
    aliases: dict[str, Alias] = field(default_factory=dict)
    """By the log's own name, folded."""
    angle_unit: str = ""
    """Of the angles that state none."""

    @classmethod
    def of(cls, rename: Mapping[str, str] | None, angle_unit: str | None = None) -> "Renaming":
        """The renaming that the `rename` and `angles` arguments of `read_log` give."""
        if angle_unit not in (None, "deg", "rad"):
            raise InputError(f"`angles=`: {unknown('unit', angle_unit, ['deg', 'rad'])}")
        rename = {} if rename is None else rename
        if not isinstance(rename, Mapping) or not all(isinstance(name, str) for name in (*rename, *rename.values())):
            raise InputError(f"write {rename_example('j1', 'index_mcp')}, not {shown(rename)}")
        aliases = {}
        for theirs, ours in rename.items():
            name, unit = name_and_unit(ours.strip().removeprefix("-"))
            aliases[name_and_unit(theirs)[0]] = Alias(name, unit, -1.0 if ours.strip().startswith("-") else 1.0)
        return cls(aliases, angle_unit or "")

    def alias(self, name: str, unit: str = "") -> Alias:
        alias = self.aliases.get(name, Alias(name, "", 1.0))
        return alias._replace(unit=alias.unit or unit)

    def with_unit_suffixes(self, known: Mapping[str, Meaning]) -> "Renaming":
        """Add aliases for headings such as `time_ms`, `reel_index mm` and `index_mcp / deg`."""
        kinds = {TIME: TIME} | {name: meaning.kind for name, meaning in known.items()}
        suffixed = {
            heading: Alias(name, unit, 1.0)
            for name, kind in kinds.items()
            for unit in UNITS[kind].keys() - {"1"}
            for joiner in ("_", "/", "_/_")
            if (heading := name + joiner + unit) not in known
        }
        return replace(self, aliases=suffixed | self.aliases)

    def check(self, known: Sequence[str]) -> None:
        for theirs, alias in self.aliases.items():
            if alias.name and alias.name not in known:
                raise InputError(f"`rename=` {theirs}: {unknown('name', alias.name, known)}")


def rename_example(theirs: str, ours: str) -> str:
    """For a message: the argument that renames one name."""
    return f"`rename={{{theirs!r}: {ours!r}}}`"


def command_meanings(description: HandDescription) -> dict[str, Meaning]:
    points = tuple(f"{finger}_{axis}" for finger in description.fingers for axis in AXES)
    names = {"move": description.movable, "reach": points} | dict.fromkeys(("cocontract", "grip"), description.fingers)
    return {
        folded(f"{prefix}_{name}"): Meaning(verb, name)
        for verb, prefix in PREFIXES.items()
        for name in names.get(verb, description.fingers + description.drives)
    }


def meanings(description: HandDescription) -> dict[str, Meaning]:
    """By column. `servo_index` is a command, so the measured angle of the hinge of that name is `angle_servo_index`."""
    tensions = {name: Meaning("tensions", name) for name in description.cords}
    angles = {name: Meaning("angles", name) for name in description.joints}
    # Where names clash, the later wins.
    parts = (("", tensions), ("", angles), (TENSION_PREFIX, tensions), (ANGLE_PREFIX, angles))
    measured = {folded(start + name): meaning for start, part in parts for name, meaning in part.items()}
    points = [f"{finger}_{axis}" for finger in description.fingers for axis in AXES]
    tips = {folded(TIP_PREFIX + name): Meaning("fingertips", name) for name in points}
    efforts = {
        folded(start + name): Meaning(part, drive)
        for start, part in ((CURRENT_PREFIX, "currents"), (TORQUE_PREFIX, "torques"))
        for drive in description.drives
        for name in (drive, target_of(description, drive))
    }
    pins = {folded(PINNED_PREFIX + name): Meaning("pinned", name) for name in description.objects}
    places = {
        folded(name): Meaning("placed", name) for each in free_objects(description) for name in pose_columns(each)
    }
    return places | pins | tips | efforts | measured | command_meanings(description)


def free_objects(description: HandDescription) -> list[str]:
    """Those that can be placed."""
    return [each.name for each in description.plan.objects if each.value.kind == "dynamic"]


def pose_columns(name: str) -> list[str]:
    """The headings for where an object was put."""
    return [f"{PLACED_PREFIX}{name}_{part}" for part in POSE_PARTS]


def angle_column(joint: str) -> str:
    """The heading for a joint's measured angle, which no command has."""
    return ANGLE_PREFIX + joint if is_command_column(joint) else joint


def tension_column(cord: str, joints: Collection[str]) -> str:
    """The heading for a cord's measured tension, which no command or joint has."""
    return TENSION_PREFIX + cord if cord in joints or is_command_column(cord) else cord


def torque_column(description: HandDescription, drive: str) -> str:
    """The heading for the measured torque of a servo's motor [N·m], positive when closing."""
    return TORQUE_PREFIX + target_of(description, drive)


@cache  # a recording asks for each row
def is_command_column(name: str) -> bool:
    return folded(name).startswith(tuple(f"{each}_" for each in PREFIXES.values()))


def is_simulated(headings: Sequence[str]) -> bool:
    """Whether these are the columns of a twin's log. Only a simulation records its cords' lengths."""
    return len(headings) > 2 and headings[-1] == VERSION_COLUMN and headings[-2].startswith(LENGTH_PREFIX)


def servo_names(description: HandDescription) -> dict[str, str]:
    """The drive that each name in a hardware's `JointState` stands for: its own, its horn's or its finger's."""
    servos = description.servos
    fingers = {finger: drives[0] for finger, drives in description.closers.items() if len(drives) == 1 and servos}
    return fingers | {name: drive for drive, joint in servos.items() for name in (joint, drive)}


def target_of(description: HandDescription, drive: str) -> str:
    """The finger, if this drive alone closes one. That is the name that a log gives it."""
    return next((finger for finger, drives in description.closers.items() if drives == (drive,)), drive)
