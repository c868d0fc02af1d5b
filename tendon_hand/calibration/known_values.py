"""Values that the user has measured: those that a fit keeps, and those that differ from one log to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tendon_hand.calibration.clocks import commands_name
from tendon_hand.calibration.observability import fittable_paths, is_optional
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.errors import InputError, shown
from tendon_hand.logs.log import Log
from tendon_hand.sim.parameters import Parameter, default_parameter, spec_entries_for, why_recompiled
from tendon_hand.spec.overrides import spec_entries
from tendon_hand.spec.paths import ParameterPath, parse_path

Known = Mapping[Any, Mapping[str, float]] | None


def paths_matching(description: HandDescription, text: str, argument: str) -> list[ParameterPath]:
    """The values that calibration fits and that a pattern stands for. Raises `InputError` if there is none."""
    pattern = parse_path(text, argument)
    fittable = [path for finger in description.fingers for path in fittable_paths(description, finger)]
    alike = [path for path in fittable if (path.section, path.key) == (pattern.section, pattern.key)]
    if not alike:
        raise pattern.error("calibration does not fit this value. Leave it out.")
    matches = pattern.matches(list(dict.fromkeys(path.name for path in alike)), description.knuckles)
    return [path for path in alike if path in matches or replace(path, part=None) in matches]


class KnownValues:
    """What was changed on the hand between logs, such as its springs.

    Attributes:
        parameters: All that some log has a value for. The other logs have the spec's.
    """

    def __init__(self, description: HandDescription, known: Known = None, logs: Sequence[Log] = ()) -> None:
        """`known` is as `calibrate` takes it. Raises `InputError` if it names no such log or value."""
        self._by_log: dict[str, dict[Parameter, float]] = {}
        names = {Path(log.name): log.name for log in logs if log.commands}
        for log, values in (known or {}).items():
            path = Path(log.name if isinstance(log, Log) else log)
            name = names.get(path) or names.get(Path(path.name))
            if name is None:
                given = ", ".join(names.values())
                raise InputError(f"`known=` {log}: is not among the logs that have commands. Name one of: {given}.")
            if not isinstance(values, Mapping):
                raise InputError(f"`known=` {log}: takes values by path, not {shown(values)}.")
            self._by_log[name] = _checked(description, values)
        self.parameters = list(dict.fromkeys(each for values in self._by_log.values() for each in values))

    def of(self, run: Log) -> dict[Parameter, float]:
        """The value of each of `parameters` in a run, or in an episode of it."""
        return {each: each.initial for each in self.parameters} | self._by_log.get(commands_name(run), {})

    def applied(self, description: HandDescription, run: Log) -> HandDescription:
        """The hand as it was in that run."""
        values = self.of(run)
        return extended(description, spec_entries_for(description, values)) if values else description


def _checked(description: HandDescription, values: Mapping[str, float]) -> dict[Parameter, float]:
    checked = {}
    for text, value in values.items():
        pattern = parse_path(text, "known")
        for path in paths_matching(description, text, "known"):
            parameter = default_parameter(description, path)
            if is_optional(parameter) or why_recompiled(description, path):
                raise pattern.error("this value cannot differ between logs. Calibrate each log by itself.")
            checked[parameter] = value
        spec = description.spec
        spec.extended(spec_entries(spec, [(pattern, value)]), "known")  # for the schema's checks
    return checked
