"""Parameters: values of one hand's spec that vary, found by path in the table and set on a loaded hand."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.sim import model_edits
from tendon_hand.sim.hand import Hand, ideal_hand
from tendon_hand.sim.parameter_table import TABLE, Entry, row_of
from tendon_hand.spec.overrides import spec_entries
from tendon_hand.spec.paths import ParameterPath

_LOG_RANGE = (0.01, 30)  # of the initial value, for a search by factors


@dataclass(frozen=True)
class Parameter:
    """One number of a spec, with the range in which it varies. All are in the spec's unit.

    A search works on it normalised: `x = (value - initial) / scale`, or on a log scale
    `x = log(value / initial) / log(1 + scale / initial)`.
    """

    path: ParameterPath
    initial: float
    scale: float
    low: float = -math.inf
    high: float = math.inf
    log_scale: bool = False
    in_fit: bool = False

    @property
    def unit(self) -> str:
        return row_of(self.path).unit

    @property
    def normalised_bounds(self) -> tuple[float, float]:
        return self.normalised(self.low), self.normalised(self.high)

    @property
    def slope(self) -> float:
        """The change in the value, or on a log scale in its logarithm, for each unit of `x`."""
        return math.log1p(self.scale / self.initial) if self.log_scale else self.scale

    def normalised(self, value: float) -> float:
        if self.log_scale:
            return math.log(value / self.initial) / math.log1p(self.scale / self.initial)
        return (value - self.initial) / self.scale

    def value_at(self, x: float) -> float:
        """The value, within its bounds, at a normalised `x`."""
        value = self.initial * (1 + self.scale / self.initial) ** x if self.log_scale else self.initial + self.scale * x
        return min(max(value, self.low), self.high)


def find_paths(description: HandDescription, pattern: ParameterPath) -> list[ParameterPath]:
    """The hand's values that a path with `*` or placeholders stands for. Raises `InputError` if there is none."""
    if not (names := row_of(pattern).names(description, pattern.section)):
        cure = ' Load it with drive="servo".' if pattern.section == "servos" else ""
        raise pattern.error(f"this hand has no {pattern.section} with such a value.{cure}")
    return pattern.matches(names, description.knuckles)


def finger_paths(description: HandDescription, finger: str) -> list[ParameterPath]:
    """Each single value in the table that a finger's knuckles, closing cords and drives have."""
    entries = [("joints", knuckle) for knuckle in description.knuckles[finger]]
    for drive in description.closers[finger]:
        entries += [("cords", description.drive_params[drive].cord), ("drives", drive)]
        entries += [("servos", drive)] * (drive in description.servos)
    keys = [(section, key) for section, key in TABLE if key != "linear_arms"]
    paths = [ParameterPath(section, name, key) for section, name in entries for of, key in keys if of == section]
    return [path for path in paths if path.name in row_of(path).names(description, path.section)]


def default_parameter(description: HandDescription, path: ParameterPath) -> Parameter:
    """A value of the table as the hand has it, with the table's range for a search."""
    row = row_of(path)
    assert row.search, f"{path} has no search range in the table"
    initial, scale, low, high = row.search(Entry(description, path))
    if log_scale := row.log_scale and initial > 0:
        least, most = (initial * factor for factor in _LOG_RANGE)
        # A bound of 0 or infinity says nothing on this scale.
        low, high = (max(low, least), min(high, most)) if low else (least, most)
    return Parameter(path, initial, scale, min(low, initial), max(high, initial), log_scale, in_fit=True)


def why_recompiled(description: HandDescription, path: ParameterPath, in_fit: bool = False) -> str:
    """Why `set_parameters` cannot write this value into a compiled hand; or "" if it can."""
    row = row_of(path)
    if not row.write or (row.only_in_fits and not in_fit):
        return "it is compiled into the model"
    return row.obstacle(Entry(description, path))


def set_parameters(hand: Hand, parameters: Sequence[Parameter], values: Sequence[float]) -> None:
    """Make `hand` behave as if its spec had these values. Give its commands afterwards.

    The hand must have been loaded with `required_features(parameters)`, and none may need recompiling.
    """
    binding = hand.binding
    binding.compiled.before_tendon_edit()
    rows = [row_of(parameter.path) for parameter in parameters]
    for parameter, row, value in zip(parameters, rows, values, strict=True):
        assert row.write, f"{parameter.path} needs recompiling"
        row.write(binding, parameter.path, value)
    if any(row.changes_lengths for row in rows):
        model_edits.retie_cords(binding)
    static = [at for at, row in enumerate(rows) if row.affects_statics]
    if static and binding.plan.ideal:  # whose statics `flex` goes by
        set_parameters(ideal_hand(hand), [parameters[at] for at in static], [values[at] for at in static])


def required_features(parameters: Sequence[Parameter]) -> dict[str, Any]:
    """The spec entries that give a hand the parts that these are written into. A delay needs a finite `high`."""
    reserved = {each: reserve(each.high) for each in parameters if (reserve := row_of(each.path).reserve)}
    return rounded_entries(list(reserved), list(reserved.values()))


def spec_entries_for(description: HandDescription, values: Mapping[Parameter, float]) -> dict[str, Any]:
    """The nested spec entries that give these values. A list or a mapping keeps its other parts."""
    return spec_entries(description.spec, [(parameter.path, value) for parameter, value in values.items()])


def rounded_entries(parameters: Sequence[Parameter], values: Sequence[float]) -> dict[str, Any]:
    """The nested spec entries that give these values, to four digits. A mapping gets only the parts that are given."""
    entries: dict[str, Any] = {}
    for parameter, value in zip(parameters, values, strict=True):
        path = parameter.path
        *parents, last = [*path.parents, path.key] + ([] if path.part is None else [str(path.part)])
        table = entries
        for parent in parents:
            table = table.setdefault(parent, {})
        table[last] = float(f"{value:.4g}")
    return entries
