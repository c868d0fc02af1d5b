"""What is known of the servos of two open hands, TetherIA's Aero Hand and the ORCA Hand, as spec entries."""

import math
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from tendon_hand.description.axes import axes_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, unknown
from tendon_hand.hardware.servo_models import STEPS_PER_TURN
from tendon_hand.yaml_file import Number, Place, read_plain_yaml, validated

Entries = dict[str, dict[str, Any]]  # under `servos`, by drive or joint
OrcaFiles = Collection[str | os.PathLike[str]] | str | os.PathLike[str] | None

# From the maker's SDK. Its board counts each channel up as the hand closes, from where its homing left it.
_AERO_FINGERS = ("index", "middle", "ring", "pinky")
_AERO_RADIUS = 0.009  # m
_ORCA_JOINTS = ("wrist", "index_abd", "index_mcp", "index_pip", "pinky_abd", "thumb_abd", "thumb_dip")
_ORCA_PRESETS = {"dynamixel": ("xc330-t288", "xc430-t240bb"), "feetech": ("hls3915", "hls3930")}  # fingers, wrist
ORCA_BAUDS = {"dynamixel": 3_000_000, "feetech": 1_000_000}
_SAME_RANGE = 3.0  # degrees


def aero_entries(description: HandDescription) -> Entries:
    """The servos' channels and pulleys, if this is an Aero Hand; or else nothing."""
    closers = description.closers
    abduction = [joint for joint in description.motors if joint.endswith("thumb_cmc_abd")]
    if not (abduction and [len(closers.get(name, ())) for name in ("thumb", *_AERO_FINGERS)] == [2, 1, 1, 1, 1]):
        return {}
    arms = description.moment_arms()
    last = description.knuckles["thumb"][-1]
    thumb = sorted(closers["thumb"], key=lambda drive: abs(arms[description.drive_params[drive].cord].get(last, 0)))
    drives = [*thumb, *(closers[finger][0] for finger in _AERO_FINGERS)]
    entries: Entries = {abduction[0]: {"id": 0, "open_position": 0}}
    entries |= {drive: {"id": id, "radius": _AERO_RADIUS} for id, drive in enumerate(drives, 1)}
    return {name: entry | {"preset": "hls3606m", "reversed": False} for name, entry in entries.items()}


def orca_presets(description: HandDescription, bus: str) -> Entries:
    """The servos that it is sold with, if this is an ORCA Hand; or else nothing."""
    names = axes_of(description)
    if bus not in _ORCA_PRESETS or not all(_named(names, joint) for joint in _ORCA_JOINTS):
        return {}
    return {name: {"preset": _ORCA_PRESETS[bus][name.endswith("wrist")]} for name in names}


def where_unset(description: HandDescription, entries: Entries) -> dict[str, Entries]:
    """A `servos` section with those values of `entries` that the spec does not give itself."""
    axes = axes_of(description)
    unset = {
        name: {key: value for key, value in entry.items() if key not in axes[name].setting.places}
        for name, entry in entries.items()
    }
    return {"servos": unset} if any(unset.values()) else {}


class _OrcaConfig(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    joint_to_motor_map: dict[str, Annotated[int, Field(ge=-252, le=252, strict=True)]]
    joint_roms: dict[str, tuple[Number, Number]]


class _OrcaCalibration(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    motor_limits: dict[int, tuple[Number | None, Number | None]] | None


@dataclass
class OrcaWiring:
    """What `orca-core`'s files say, by drive or joint.

    Attributes:
        ids: Each servo's.
        rises: 1 if its joint's angle in the model rises as the servo counts up, or else -1.
        stops: The servo's lower and higher count at its joint's two stops, for those that were calibrated.
        notes: Where the files and the model disagree.
    """

    ids: dict[str, int] = field(default_factory=dict)
    rises: dict[str, int] = field(default_factory=dict)
    stops: dict[str, tuple[float, float]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_orca(files: OrcaFiles, description: HandDescription, bus: str) -> OrcaWiring:
    """`files` are a config.yaml, and perhaps its calibration.yaml."""
    wiring = OrcaWiring()
    if not files:
        return wiring
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
    read = [read_plain_yaml(path) for path in paths]
    configs = [each for each in read if "joint_to_motor_map" in each[0]]
    calibrations = [each for each in read if "motor_limits" in each[0]]
    if len(configs) != 1 or len(calibrations) != len(read) - 1 or len(read) > 2:
        raise InputError(
            f"`orca=`: give one config.yaml, with joint_to_motor_map, and at most one calibration.yaml, with "
            f"motor_limits. These were given: {', '.join(map(str, paths))}."
        )
    if bus not in _ORCA_PRESETS:
        raise InputError(f"`orca=`: an ORCA Hand's bus is {' or '.join(_ORCA_PRESETS)}, not {bus}.")
    data, top = configs[0]
    config = validated(data, _OrcaConfig, top)
    limits = validated(calibrations[0][0], _OrcaCalibration, calibrations[0][1]).motor_limits if calibrations else {}
    counts = (-1 if bus == "feetech" else 1) * STEPS_PER_TURN / math.tau  # orca-core counts a Feetech backwards
    for joint, signed_id in config.joint_to_motor_map.items():
        place = top / "joint_to_motor_map" / joint
        name = _named(axes_of(description), joint)
        if not name or name not in description.limits:
            raise place.error(f"{unknown('joint', joint, description.movable)} Use the model of your hand's version.")
        if abs(signed_id) in wiring.ids.values() or joint not in config.joint_roms:
            raise place.error("each joint needs a servo of its own, and an entry under joint_roms.")
        wiring.ids[name] = abs(signed_id)
        sense = _direction(description, name, config.joint_roms[joint], top / "joint_roms" / joint, wiring.notes)
        wiring.rises[name] = sense * (1 if signed_id * counts >= 0 else -1)
        low, high = (limits or {}).get(abs(signed_id), (None, None))
        if low is not None and high is not None:
            wiring.stops[name] = (min(low * counts, high * counts), max(low * counts, high * counts))
    return wiring


def _direction(
    description: HandDescription, joint: str, rom: tuple[float, float], place: Place, notes: list[str]
) -> int:
    """1 if the model's angle rises with orca-core's, or else -1, by their ranges. Its zero is the model's `ref`."""
    plan = description.plan.joint(joint)
    reference = plan.sign * (float(description.shared_model.joint(joint).qpos0[0]) - plan.zero)
    low, high = (math.degrees(limit - reference) for limit in plan.limits)
    same, opposite = (max(abs(a - rom[0]), abs(b - rom[1])) for a, b in ((low, high), (-high, -low)))
    is_opposite = opposite < same - _SAME_RANGE
    if min(same, opposite) > _SAME_RANGE or is_opposite:
        way = "count the other way, and to " * is_opposite
        notes.append(
            f"{place}: is {rom[0]:g}° to {rom[1]:g}°, and the model has {low:.0f}° to {high:.0f}°. The model is taken "
            f"to {way}have the real stops. Check that `move` turns {joint} the right way."
        )
    return -1 if is_opposite else 1


def _named(names: Mapping[str, object], joint: str) -> str | None:
    """The model may have the hand's side before the name."""
    return next((name for name in (joint, f"right_{joint}", f"left_{joint}") if name in names), None)
