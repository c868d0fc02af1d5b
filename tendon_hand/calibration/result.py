"""`Calibration`: fitted values with their intervals, and saving them as a spec."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from tendon_hand.calibration.merging import merged_calibrations
from tendon_hand.calibration.noise import RESOLUTION
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.logs.log import Log
from tendon_hand.sim.parameters import Parameter, spec_entries_for
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overlay import merged, write_overlay

TITLE = "Written by `tendon-hand calibrate`. Pass it as --spec."
AMBIGUOUS = "the log tells it only together with other values, so its saved value is one of many that fit"
_BETTER = 0.95  # of the error before


class Estimate(NamedTuple):
    """A fitted value and the ends of its 95% interval, in the spec's unit."""

    value: float
    low: float
    high: float


@dataclass
class FingerFit:
    """One finger's part of a calibration.

    Attributes:
        fitted: The parameters that the data determined.
        ambiguous: Those that it did not, but that the fit needs.
        undetermined: The others, each with the reason. They stay as they were.
        pinned: Those that are saved as they were, since their defaults would follow a fitted stop or guide.
        factors: For each of `fitted` that is a whole value: its row of the Cholesky factor of their covariance.
        before: The RMS error on the held-out readings, by kind of reading, in SI units.
        after: The same, with the fitted values.
        repeatability: The hand's own, where the logs have repeats.
        misfit: Where the error is and what to check, if it is far above the noise.
        failed_trial: The step of `verify`'s trial that the fitted finger fails, and the spec's does not.
        is_refused: Whether the fit is dropped for that.
        from_loads_alone: Whether only motors' loads were measured, so that its motion was kept as it was.
        has_data: Whether the logs could tell anything at all.
    """

    fitted: dict[Parameter, Estimate] = field(default_factory=dict)
    ambiguous: dict[Parameter, Estimate] = field(default_factory=dict)
    undetermined: dict[Parameter, str] = field(default_factory=dict)
    pinned: list[Parameter] = field(default_factory=list)
    factors: dict[Parameter, list[float]] = field(default_factory=dict)
    before: dict[str, float] = field(default_factory=dict)
    after: dict[str, float] = field(default_factory=dict)
    repeatability: dict[str, float] = field(default_factory=dict)
    misfit: str = ""
    failed_trial: str = ""
    is_refused: bool = False
    from_loads_alone: bool = False
    has_data: bool = True

    @property
    def values(self) -> dict[Parameter, float]:
        """All that is saved."""
        estimates = {parameter: each.value for parameter, each in (self.fitted | self.ambiguous).items()}
        return {parameter: float(parameter.initial) for parameter in self.pinned} | estimates

    @property
    def distribution(self) -> list[dict[str, Any]]:
        """The joint distribution of `fitted`, as a spec stores it."""
        return [
            {
                "path": str(parameter.path),
                "mean": self.fitted[parameter].value,
                "log_scale": parameter.log_scale,
                "factors": [float(f"{factor:.3g}") for factor in row],
            }
            for parameter, row in self.factors.items()
        ]

    @property
    def reasons(self) -> dict[str, str]:
        """By the path of each value that is not determined."""
        reasons = self.undetermined | dict.fromkeys(self.ambiguous if self.is_kept else (), AMBIGUOUS)
        return {str(parameter.path): why for parameter, why in reasons.items()}

    @property
    def is_better(self) -> bool:
        """Whether one kind of reading's error fell, and not at the cost of the other's."""
        ratios = [(self.after[part] + RESOLUTION[part]) / (self.before[part] + RESOLUTION[part]) for part in self.after]
        return bool(ratios) and min(ratios) < _BETTER and min(ratios) * max(ratios) < 1

    @property
    def is_kept(self) -> bool:
        return self.is_better and not self.is_refused

    @property
    def outcome(self) -> str:
        if not self.has_data:
            return "cannot be determined"
        return "fails the trial" if self.is_refused else "calibrated" if self.is_better else "no better"

    def to_dict(self) -> dict[str, Any]:
        def rows(estimates: Mapping[Parameter, Estimate]) -> dict[str, Any]:
            return {
                str(parameter.path): {"was": float(parameter.initial), "value": value, "interval": [low, high]}
                for parameter, (value, low, high) in estimates.items()
                if self.is_kept
            }

        return {
            "outcome": self.outcome,
            "before": dict(self.before),
            "after": dict(self.after),
            "repeatability": dict(self.repeatability),
            "misfit": self.misfit or None,
            "failed_trial": self.failed_trial or None,
            "from_loads_alone": self.from_loads_alone,
            "values": rows(self.fitted),
            "ambiguous": rows(self.ambiguous),
            "undetermined": self.reasons,
        }


def fitted_entries(description: HandDescription, fits: Iterable[FingerFit]) -> dict[str, Any]:
    """The nested spec entries that give the fitted values."""
    return spec_entries_for(description, {each: value for fit in fits for each, value in fit.values.items()})


class Calibration:
    """What `calibrate` returns. A finger whose outcome is not "calibrated" keeps the values that it had."""

    def __init__(
        self,
        base: SpecPath,
        description: HandDescription,
        choices: Mapping[str, Any],
        logs: Sequence[str],
        episodes: Sequence[Log],
        fits: dict[str, FingerFit],
    ) -> None:
        self._base = None if base is None else Path(base).expanduser().absolute()
        self._choices = choices  # the spec entries that fidelity, drive and overrides stand for
        self._logs = list(logs)
        self._description = description
        self._seconds = sum(episode.end for episode in episodes if not episode.settled)
        self._poses = sum(int(episode.end) + 1 for episode in episodes if episode.settled)
        self._offsets = {file: clock.offset for episode in episodes for file, clock in episode.clocks.items()}
        self._fits = fits
        self._kept = [fit for fit in fits.values() if fit.is_kept]
        self._estimates = {each.path: estimate for fit in self._kept for each, estimate in fit.fitted.items()}

    def __repr__(self) -> str:
        return f"<Calibration: {len(self.values)} values, of {len(self._kept)} of {len(self._fits)} fingers>"

    @property
    def values(self) -> dict[str, float]:
        """All that `save` writes, by path, in the spec's units. `Hand.load` takes them as `overrides`."""
        return {str(each.path): value for fit in self._kept for each, value in fit.values.items()}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The 95% interval of each value that the logs determined, by path, in the spec's units."""
        return {str(path): (estimate.low, estimate.high) for path, estimate in self._estimates.items()}

    @property
    def undetermined(self) -> dict[str, str]:
        """By the path of each value that the logs could not tell: the reason."""
        return {path: why for fit in self._fits.values() for path, why in fit.reasons.items()}

    @property
    def clock_offsets(self) -> dict[str, float]:
        """By the name of each file that was joined to another's commands: how much more its clock reads [s]."""
        return dict(self._offsets)

    def to_dict(self) -> dict[str, Any]:
        """Each finger's outcome, errors (in SI units) and values, as `tendon-hand calibrate --json` prints them."""
        fingers = {finger: fit.to_dict() for finger, fit in self._fits.items()}
        return {"seconds": self._seconds, "poses": self._poses, "clock_offsets": self.clock_offsets, "fingers": fingers}

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write it as a spec that extends the calibrated one, with the `fidelity`, `drive` and `overrides` of the fit.

        An earlier calibration in the file keeps its values and intervals for the fingers that this one has none for.

        Args:
            path: The YAML file to write.
            force: Replace any file but those that the hand is made from, and keep nothing of it.

        Raises:
            InputError: The file is write-protected, edited or not a calibration; or its other fingers were fitted
                on another spec, fidelity or drive. It is left as it is.
        """
        path = Path(path)
        was_loaded = path.exists() and path.samefile(self._description.spec.paths[-1])
        merge = partial(merged_calibrations, path=path, refitted=self._parts(), was_loaded=was_loaded)
        write_overlay(path, self._base, self._entries(), TITLE, merge=merge, force=force)

    def _parts(self) -> set[tuple[str, str]]:
        """The section and name of each joint, cord, drive, servo and guide of the fingers that it has values for."""
        parts = {(each.path.section, each.path.name) for fit in self._kept for each in [*fit.values, *fit.undetermined]}
        for finger in (finger for finger, fit in self._fits.items() if fit.is_kept):
            parts |= {("joints", knuckle) for knuckle in self._description.knuckles[finger]}
            for drive in self._description.closers[finger]:
                parts |= {("drives", drive), ("servos", drive), ("cords", self._description.drive_params[drive].cord)}
        return parts

    def _entries(self) -> dict[str, Any]:
        intervals: dict[str, Any] = {}
        for path, (_, low, high) in self._estimates.items():
            if path.part is None:
                intervals.setdefault(path.section, {}).setdefault(path.name, {})[path.key] = [low, high]
        undetermined = [path for fit in self._kept for path in fit.reasons]
        distributions = {finger: fit.distribution for finger, fit in self._fits.items() if fit.is_kept}
        record = {
            "logs": self._logs,
            "intervals": intervals,
            "distributions": distributions,
            "undetermined": undetermined,
        }
        return merged(self._choices, fitted_entries(self._description, self._kept)) | {"calibration": record}
