"""Giving each hand of a batch its own springs, friction and slack."""

from collections.abc import Mapping
from fnmatch import fnmatchcase

import numpy as np

from tendon_hand.batch.knobs import Knob
from tendon_hand.errors import InputError, shown, unknown
from tendon_hand.hand.hand import Hand
from tendon_hand.hand.schema import SpecFile
from tendon_hand.hand.spec import HandSpec
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array
from tendon_hand.yaml_file import Place, validated

Ranges = Mapping[str, tuple[float, float]]
CALIBRATION = "calibration"

_KEYS = {
    "joints": ("stiffness", "preload_deg", "damping", "frictionloss", "armature"),
    "cords": ("slack", "axial_stiffness", "capstan"),
    "servos": ("radius", "zero_deg"),
    "drives": ("delay",),
}


def knobs_to_vary(vary: Ranges | str | None, spec: HandSpec, hand: Hand) -> list[Knob]:
    """One for each value that differs from hand to hand, with its range as its bounds."""
    if isinstance(vary, Mapping):
        ranges = {keys: span for pattern, span in vary.items() for keys in _checked(pattern, span, hand)}
    elif vary == CALIBRATION:
        if not spec.intervals:
            raise InputError(f"{spec.paths[-1]} has no calibration. Give a spec that `tendon-hand calibrate` wrote.")
        ranges = {keys: span for keys, span in spec.intervals.items() if keys[1] in _names(keys[0], hand)}
    elif vary is None:
        ranges = {}
    else:
        raise InputError(f'vary takes ranges by spec value, or "{CALIBRATION}", not {shown(vary)}')
    return [Knob(keys, low, high - low, low, high) for keys, (low, high) in sorted(ranges.items())]


def draw(knobs: list[Knob], count: int, seed: int) -> Array:
    """Evenly from each range. A hand's values do not depend on how many hands come after it."""
    low, high = np.array([(knob.least, knob.most) for knob in knobs]).reshape(-1, 2).T
    return np.random.default_rng(seed).uniform(low, high, (count, len(knobs)))


def _names(section: str, hand: Hand) -> list[str]:
    plan = hand._plan
    horns = [horn.servo.joint for horn in plan.horns]  # whose physics is their servos'
    return {
        "joints": [joint.name for joint in plan.joints if joint.name not in horns],
        "cords": [feed.cord for feed in plan.feeds.values()],
        "servos": [horn.servo.name for horn in plan.horns],
        "drives": list(plan.feeds),
    }[section]


def _checked(pattern: str, span: tuple[float, float], hand: Hand) -> list[tuple[str, ...]]:
    section, _, rest = str(pattern).partition(".")
    name, _, key = rest.rpartition(".")
    if section not in _KEYS or not name:
        raise InputError(f"vary: write a key as in joints.*_pip.stiffness: {unknown('section', section, _KEYS)}")
    if key not in _KEYS[section]:
        raise InputError(f"vary: {pattern}: {unknown('key', key, _KEYS[section])}")
    knuckles = [knuckle for each in hand.knuckles.values() for knuckle in each]
    known = _names(section, hand)
    names = [each for each in known if fnmatchcase(each, name) or (name == "<knuckle>" and each in knuckles)]
    if not names:
        raise InputError(f"vary: {pattern}: {unknown('name', name, known)}")
    low, high = values.vector(span, f"vary: {pattern}", 2).tolist()
    if low > high:
        raise InputError(f"vary: {pattern}: write the range as (least, most), not {shown(span)}")
    for end in (low, high):
        validated({"version": 1, section: {name: {key: end}}}, SpecFile, Place.of_argument("vary"))
    if key == "capstan" and (linear := [each for each in names if each in hand._plan.length_offsets]):
        raise InputError(f"vary: {pattern}: {linear[0]} is linear, which cannot express capstan friction")
    return [(section, each, key) for each in names]
