"""Which of a finger's parameters some logs can tell at all, from the kinds of command and measurement in them."""

from collections.abc import Sequence
from dataclasses import replace

from tendon_hand.calibration.dataset import Dataset, verbs_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.logs.log import Log
from tendon_hand.sim.moment_arms import arm_paths
from tendon_hand.sim.parameters import Parameter, default_parameter, finger_paths, why_recompiled
from tendon_hand.spec.paths import ParameterPath

CLOCKS = "clocks"  # the section of the paths of clocks' offsets, which no spec has
OPTIONAL_TERMS = {
    "moment arms": ("offset", "linear_arms"),
    "servo": ("seconds_per_60_deg", "spin_up_time", "gain", "droop_deg", "damping_ratio", "friction"),
    "sensors' zeros": ("sensor_zero_deg",),
    "stops": ("closed_deg",),
}
"""The keys of the values that are fitted only if they help on held-out readings, in the order of that test."""
USUAL_DROOP_DEG = 10.0  # of a real servo at its factory's gains, to an order of magnitude
_MAX_DROOP_DEG = 45.0  # that a search tries
_DYNAMIC = ("damping", "armature", "delay", "seconds_per_60_deg", "spin_up_time", "damping_ratio")
_UPSTREAM_OF_HORN = ("delay", *OPTIONAL_TERMS["servo"])
_HIDDEN_FROM_MOTORS = ("capstan", "axial_stiffness", "armature", *_UPSTREAM_OF_HORN)
_MAX_CLOCK_ERROR = 0.3  # s, after the files have been joined


def fittable_paths(description: HandDescription, finger: str) -> list[ParameterPath]:
    return finger_paths(description, finger) + arm_paths(description, finger)


def is_optional(parameter: Parameter) -> bool:
    return parameter.path.section != CLOCKS and any(parameter.path.key in keys for keys in OPTIONAL_TERMS.values())


def clock_parameters(dataset: Dataset) -> list[Parameter]:
    """For each joined file: by how much its readings were taken later than they are timed [s]."""
    files = dict.fromkeys(source.clock for source in dataset.sources if source.clock)
    paths = [ParameterPath(CLOCKS, file, "lag") for file in files]
    return [Parameter(path, 0.0, 0.1, -_MAX_CLOCK_ERROR, _MAX_CLOCK_ERROR) for path in paths]


def sees_knuckles(description: HandDescription, finger: str, dataset: Dataset) -> bool:
    """Whether the finger's own motion is measured: a knuckle's angle, or its tip."""
    signals = (source.signal for source in dataset.sources if not source.is_assumed)
    return any(part == "fingertips" or name in description.knuckles[finger] for part, name in signals)


def observable_parameters(
    description: HandDescription, finger: str, logs: Sequence[Log], dataset: Dataset | None
) -> tuple[list[Parameter], dict[Parameter, str]]:
    """Of the finger's entries in the parameter table: those that the logs may tell, and the others with the reason.

    An optional term that the logs cannot tell is in neither.
    """
    verbs = verbs_of(description, finger, logs)
    measured = {name for log in logs for name in log.angles}
    seen_from_outside = measured.difference(*(log.feedback for log in logs))
    drive_of = {params.cord: drive for drive, params in description.drive_params.items()}
    sources = dataset.sources if dataset else []
    sees_pose = dataset and sees_knuckles(description, finger, dataset)
    has_only_motors = dataset and dataset.has_only_motors

    def why_unobservable(path: ParameterPath) -> str:
        horn = description.servos.get(drive_of[path.name] if path.section == "cords" else path.name)
        if path.key in _DYNAMIC and all(log.settled for log in logs):
            return "resting poses do not depend on it"
        if path.key == "delay" and sources and all(source.clock for source in sources):
            return "it acts just like the offset between the files' clocks"
        if path.key in ("slack", "axial_stiffness") and not ({"reel", "turn"} & verbs or horn in measured):
            return "it takes reel or servo commands"
        if path.key in ("radius", "gain") and not ("turn" in verbs or horn in measured):
            return "it takes servo commands"
        if path.key == "radius" and sources and not sees_pose:
            return "it takes a measure of the finger's motion"
        if path.key in _HIDDEN_FROM_MOTORS and has_only_motors:
            return "a motor's load at rest cannot tell it"
        if path.key in _UPSTREAM_OF_HORN and any(path.name in log.followed for log in logs):
            return "the twin follows the horn's measured angle, which comes after it"
        if path.key == "slack" and has_only_motors:
            return "commission measures it, and a motor's load at rest cannot tell it from the springs' preload"
        if path.key == "zero_deg" and not ("turn" in verbs and horn in seen_from_outside):
            return "it acts just like slack, unless the log has servo commands and an outside measure of the horn"
        if path.key == "gain" and horn not in measured:
            return "it acts just like the horn's radius"
        if path.key == "sensor_zero_deg" and not any(path.name in log.angles and not log.is_simulated for log in logs):
            return "it has no sensor"
        if path.key in ("closed_deg", "offset", "linear_arms") and ("flex" in verbs or not sees_pose):
            return "it takes the knuckles' motion, under other commands than flex"
        return ""

    reasons = {
        _physical(default_parameter(description, path)): (
            why_recompiled(description, path, in_fit=True) or why_unobservable(path)
        )
        for path in fittable_paths(description, finger)
    }
    unobservable = {each: why for each, why in reasons.items() if why and not is_optional(each)}
    return [each for each, why in reasons.items() if not why], unobservable


def _physical(parameter: Parameter) -> Parameter:
    """With the bounds of real parts."""
    if parameter.path.key in ("preload_deg", "preload"):  # a return spring opens its knuckle all the way
        return replace(parameter, low=min(parameter.initial, 0.0))
    return replace(parameter, high=_MAX_DROOP_DEG) if parameter.path.key == "droop_deg" else parameter


def in_series(description: HandDescription, parameters: Sequence[Parameter], dataset: Dataset) -> set[Parameter]:
    """Each cord's stiffness and its servo's droop, where both are free and the horn between them is not measured.

    The two give way alike under load, so either may account for all that the finger falls short.
    """
    by_path = {each.path: each for each in parameters}
    signals = {source.signal for source in dataset.sources}
    pairs = [
        (
            by_path.get(ParameterPath("cords", description.drive_params[drive].cord, "axial_stiffness")),
            by_path.get(ParameterPath("servos", drive, "droop_deg")),
        )
        for drive, horn in description.servos.items()
        if ("angles", horn) not in signals
    ]
    return {each for stiffness, droop in pairs if stiffness and droop for each in (stiffness, droop)}
