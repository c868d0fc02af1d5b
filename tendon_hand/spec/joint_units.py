"""A joint's positions in a spec: a hinge has keys in degrees, and a slider has its own in metres."""

import math
from collections.abc import Iterable, Mapping

from tendon_hand.spec.patterns import Fingers, MergedEntry, expand, matching
from tendon_hand.spec.schema import JointEntry, SpecFile
from tendon_hand.yaml_file import Place

SLIDER_KEYS = {
    "preload_deg": "preload", "hold_deg": "hold_position", "sensor_zero_deg": "sensor_zero", "open_deg": "open_at",
}  # fmt: skip
"""By a hinge's key: the same for a slider."""


def own_key(hinge_key: str, is_slider: bool) -> str:
    return SLIDER_KEYS[hinge_key] if is_slider else hinge_key


def in_own_unit(position: float, is_slider: bool) -> float:
    """Convert a position from radians or metres to the unit of the joint's keys."""
    return position if is_slider else math.degrees(position)


def position_in(setting: MergedEntry[JointEntry], hinge_key: str, is_slider: bool, default: float = 0.0) -> float:
    """The value of that key, or on a slider that of its counterpart [rad or m]."""
    value: float | None = getattr(setting.value, key := own_key(hinge_key, is_slider))
    if value is None or key not in setting.places:
        return default
    return value if is_slider else math.radians(value)


def check_units(files: Iterable[tuple[SpecFile, Place]], fingers: Fingers, is_slider: Mapping[str, bool]) -> None:
    """Refuse a key that reaches only joints of the other kind. A pattern gives each kind its own keys."""
    for file, top in files:
        for pattern, entry in file.joints.items():
            given, place = entry.model_fields_set, top / "joints" / pattern
            names = matching(expand(pattern, fingers, place), is_slider)
            kinds = {is_slider[name] for name in names}
            for hinge_key, slider_key in SLIDER_KEYS.items():
                if kinds == {True} and hinge_key in given and file.version > 1:
                    raise (place / hinge_key).error(f"{names[0]} is a slider. Give {slider_key}, in metres.")
                if kinds == {False} and slider_key in given and hinge_key not in given:
                    raise (place / slider_key).error(f"{names[0]} is a hinge. Give {hinge_key}, in degrees.")


def migrated(file: SpecFile) -> SpecFile:
    """A spec of version 1 in today's keys. There, a key in degrees also served sliders, as metres times 180/π."""
    if file.version > 1:
        return file
    joints = {
        name: entry.model_copy(
            update={
                key: math.radians(getattr(entry, old))
                for old, key in SLIDER_KEYS.items()
                if old in entry.model_fields_set
                and key not in entry.model_fields_set
                and getattr(entry, old) is not None
            }
        )
        for name, entry in file.joints.items()
    }
    intervals = {
        name: {key: tuple(map(math.radians, spans[old])) for old, key in SLIDER_KEYS.items() if old in spans} | spans
        for name, spans in file.calibration.intervals.get("joints", {}).items()
    }
    calibration = file.calibration.model_copy(update={"intervals": file.calibration.intervals | {"joints": intervals}})
    return file.model_copy(update={"joints": joints, "calibration": calibration})
