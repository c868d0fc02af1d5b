"""Domain randomisation: from the `vary` argument to each hand's own values."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, shown
from tendon_hand.sim.joint_distribution import JointDistribution, distributions_of
from tendon_hand.sim.parameter_table import Entry, row_of
from tendon_hand.sim.parameters import Parameter, find_paths, why_recompiled
from tendon_hand.spec.overrides import spec_entries
from tendon_hand.spec.paths import ParameterPath, parse_path
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array

Ranges = Mapping[str, tuple[float, float]]
Vary = Ranges | str | Sequence[Ranges | str] | None
CALIBRATION = "calibration"


@dataclass(frozen=True, kw_only=True)
class CorrelatedParameter(Parameter):
    """A parameter that is drawn together with the others of its `distribution`."""

    distribution: JointDistribution


def varied_parameters(description: HandDescription, vary: Vary) -> list[Parameter]:
    """One for each value that differs from hand to hand, with its range as its bounds. In a list, the later wins."""
    parts = vary if isinstance(vary, list | tuple) else [vary]
    by_path = {each.path: each for part in parts for each in _parameters(description, part)}
    return [by_path[path] for path in sorted(by_path, key=lambda it: (it.section, it.name, it.key, str(it.part)))]


def _parameters(description: HandDescription, vary: object) -> list[Parameter]:
    if isinstance(vary, Mapping):
        parameters = []
        patterns = [(parse_path(text, "vary"), span) for text, span in vary.items()]
        for pattern, span in sorted(patterns, key=lambda item: item[0].exactness):
            paths = _varied_paths(description, pattern)
            low, high = _checked_range(description, pattern, span)
            parameters += [Parameter(path, low, high - low, low, high) for path in paths]
        return parameters
    if vary == CALIBRATION:
        return _calibrated(description)
    if vary is not None:
        raise InputError(f'vary takes ranges by spec value, "{CALIBRATION}", or a list of those; not {shown(vary)}')
    return []


def _calibrated(description: HandDescription) -> list[Parameter]:
    """A finger that has a joint distribution is drawn from that alone. Any other interval is a range of its own."""
    spec = description.spec
    distributions = distributions_of(spec)
    of_path = {path: each for each in distributions.values() for path in each.paths}
    parameters: list[Parameter] = []
    for (section, name, key), (low, high) in spec.intervals.items():
        path = ParameterPath(section, name, key, argument="vary")
        if name not in row_of(path).names(description, section):
            continue
        if distribution := of_path.get(str(path)):
            parameters.append(CorrelatedParameter(path, low, high - low, low, high, distribution=distribution))
        elif Entry(description, path).finger not in distributions:
            parameters.append(Parameter(path, low, high - low, low, high))
    was_fitted = any(file.calibration.logs for file, _ in spec.files)
    if not parameters:
        cure = "Its logs determined no value." if was_fitted else "Give a spec that `tendon-hand calibrate` wrote."
        raise InputError(f"{spec.paths[-1]} has no calibration's intervals. {cure}")
    if was_fitted and not all(isinstance(each, CorrelatedParameter) for each in parameters):
        warnings.warn(
            f"{spec.paths[-1]}: an earlier release calibrated it, and did not store how its values vary together. "
            "Each is drawn by itself, so some hands will not match the log. Calibrate it again.",
            stacklevel=2,
        )
    return parameters


def draw(parameters: list[Parameter], count: int, random: np.random.Generator) -> Array:
    """Uniformly from each range, or from a calibration's distribution.

    A hand's values do not depend on how many hands come after it.
    """
    columns: dict[JointDistribution, list[int]] = {}
    for at, each in enumerate(parameters):
        if isinstance(each, CorrelatedParameter):
            columns.setdefault(each.distribution, []).append(at)
    widths = np.cumsum([len(parameters), *(each.uniforms_needed for each in columns)])
    shares, *others = np.hsplit(random.random((count, widths[-1])), widths[:-1])
    low, high = np.array([(each.low, each.high) for each in parameters]).reshape(-1, 2).T
    drawn = low + (high - low) * shares
    for (distribution, own), uniforms in zip(columns.items(), others, strict=True):
        places = [distribution.paths.index(str(parameters[at].path)) for at in own]
        drawn[:, own] = distribution.values(uniforms)[:, places]
    return np.asarray(drawn)


def _varied_paths(description: HandDescription, pattern: ParameterPath) -> list[ParameterPath]:
    if not pattern.section or pattern.is_whole_number:
        raise pattern.error("the hands of a batch cannot differ in this. A sweep can vary any value.")
    paths = find_paths(description, pattern)
    plan = description.plan
    linear = plan.length_offsets.keys() - {rod.name for rod in plan.rods}
    for path in paths:
        if (path.section, path.key) == ("cords", "capstan") and path.name in linear:
            raise pattern.error(f"{path.name} is linear, which cannot express capstan friction")
    if pattern.section == "joints":  # a pattern passes over the joints that a servo holds, if it matches any other
        return [path for path in paths if not why_recompiled(description, path)] or paths
    return paths


def _checked_range(description: HandDescription, pattern: ParameterPath, span: object) -> tuple[float, float]:
    low, high = values.vector(span, f"vary: {pattern}", 2).tolist()
    if low > high:
        raise pattern.error(f"write the range as (least, most), not {shown(span)}")
    spec = description.spec
    for end in (low, high):
        spec.extended(spec_entries(spec, [(pattern, end)]), "vary")
    return low, high
