"""Validation of a tendon's properties and route."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from tendon_hand.errors import InputError, shown, unknown
from tendon_hand.tendons import values
from tendon_hand.tendons.description import Branch, Drive, JointTerm, Point, TendonDescription, Wrap

MAX_CAPSTANS = 8  # the engine's limit
_Check = Callable[[Any, str], Any]


def _optional(check: _Check) -> _Check:
    return lambda value, what: None if value is None else check(value, what)


def _interval(value: Any, what: str) -> tuple[float, float]:
    ends = list(value) if hasattr(value, "__iter__") else [value, value]
    if len(ends) == 2:
        low, high = (values.bound(end, what) for end in ends)
        if low <= high and low < math.inf and high > -math.inf:
            return low, high
    raise InputError(f"{what} must be a length, or the shortest and longest slack lengths, not {shown(value)}")


PROPERTIES: dict[str, _Check] = {
    "stiffness": values.not_negative,
    "rest": _interval,
    "damping": values.not_negative,
    "slack_damping": values.flag,
    "friction": values.not_negative,
    "armature": values.not_negative,
    "min_length": _optional(values.number),
    "max_length": _optional(values.number),
    "margin": values.not_negative,
    "compliance": values.not_negative,
    "correction_rate": values.positive,
    "width": values.positive,
    "color": values.rgba,
    "enabled": values.flag,
}
DRIVE_PROPERTIES: dict[str, _Check] = {
    "min_tension": values.bound,
    "max_tension": values.bound,
    "activation_time": values.not_negative,
}


def drive_of(tendon: TendonDescription) -> Drive:
    """A tendon's drive, or the one that it gets when first commanded. A cord only pulls; a joint sum goes both ways."""
    return tendon.drive or Drive(tendon.part("drive"), math.inf, 0.0, -math.inf if tendon.is_fixed else 0.0)


def changed(tendon: TendonDescription, changes: Mapping[str, Any]) -> TendonDescription:
    """`tendon` with new properties, if they are possible together."""
    owner = f"tendon {tendon.name!r}"
    checks = PROPERTIES | DRIVE_PROPERTIES
    for name in changes.keys() - checks.keys():
        raise InputError(f"{owner}: {unknown('property', name, checks)}")
    checked = {name: checks[name](value, f"{owner}: {name}") for name, value in changes.items()}
    of_drive = {name: checked.pop(name) for name in DRIVE_PROPERTIES if name in checked}
    if of_drive or tendon.has_capstan:  # the engine wants a source of tension for a capstan
        checked["drive"] = replace(drive_of(tendon), **of_drive)
    result = replace(tendon, **checked)
    if conflict := _conflict(result):
        raise InputError(f"{owner}: {conflict}")
    return result


def _conflict(tendon: TendonDescription) -> str | None:
    low = tendon.min_length
    high = tendon.max_length
    if low is not None and high is not None and low > high:
        return f"min_length {low:g} is above max_length {high:g}. To move both, use update()."
    if low is not None and high is not None and 0 < high - low <= 2 * tendon.margin:
        return f"margin {tendon.margin:g} leaves no room between the limits."
    if not tendon.terms and any(end is not None and end <= 0 for end in (high, tendon.locked_at)):
        return "a cord's upper limit, and the length that it is locked at, must be positive."
    if not tendon.terms and tendon.rest[1] < 0:
        return "a cord's rest length must be 0 or more."
    if tendon.drive and tendon.drive.min_tension >= tendon.drive.max_tension:
        return f"min_tension {tendon.drive.min_tension:g} must be below max_tension {tendon.drive.max_tension:g}."
    if not tendon.slack_damping and (tendon.terms or not tendon.rest[0] <= 0 < tendon.rest[1]):
        return "slack_damping=False needs a route of waypoints alone, and a pull-only spring: rest=(0, length)."
    if tendon.has_capstan and tendon.is_limited and tendon.stiffness == 0:
        return "capstan friction does not feel a limit's tension. Give the cord a stiffness and a rest length."
    return None


def check_route(tendon: TendonDescription) -> None:
    owner = f"tendon {tendon.name!r}"
    if not tendon.route:
        raise InputError(f"{owner}: the route is empty. List its points, or its joint terms.")
    if len({term.joint for term in tendon.terms}) < len(tendon.terms):
        raise InputError(f"{owner}: a joint is in the route twice. Add its coefficients up.")
    waypoints = [element for element in tendon.route if not isinstance(element, JointTerm)]
    runs = [(is_branch, list(run)) for is_branch, run in groupby(waypoints, lambda each: isinstance(each, Branch))]
    for is_branch, run in runs:
        if is_branch:
            if len(run) > 1 or run is runs[-1][1]:
                raise InputError(f"{owner}: each Branch must be followed by a strand of at least two points.")
        elif len(run) < 2 or not (isinstance(run[0], Point) and isinstance(run[-1], Point)):
            raise InputError(f"{owner}: each strand must start at one point and end at another.")
        elif run[0].friction or run[-1].friction:
            raise InputError(f"{owner}: the end of a strand is no bend, and can have no friction.")
    if tendon.has_capstan:
        if tendon.terms or len(runs) > 1:
            raise InputError(f"{owner}: capstan friction needs a route of one strand, with no joint terms.")
        if sum(isinstance(each, Point | Wrap) and each.friction > 0 for each in waypoints) > MAX_CAPSTANS:
            raise InputError(f"{owner}: at most {MAX_CAPSTANS} bends can have friction.")
