"""`read_log`: a CSV, a ROS 2 bag or a LeRobot dataset, as a `Log`."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import InputError, shown
from tendon_hand.logs.bag_log import read_bag
from tendon_hand.logs.bag_storage import BAG_SUFFIXES
from tendon_hand.logs.column_names import Renaming, meanings, rename_example
from tendon_hand.logs.csv_log import read_csv
from tendon_hand.logs.lerobot_dataset import dataset_folder, read_dataset
from tendon_hand.logs.log import Log
from tendon_hand.logs.range_checks import out_of_range
from tendon_hand.logs.timeline import shifted
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Fidelity, Overrides

LogSource = str | PathLike[str] | Log
AngleUnit = Literal["deg", "rad"] | None
_MAX_DURATION = 86_400.0  # s


def read_log(
    path: str | PathLike[str],
    *,
    spec: SpecPath | HandDescription = None,
    drive: str | None = None,
    rename: Mapping[str, str] | None = None,
    angles: AngleUnit = None,
    settled: bool = False,
) -> Log:
    """Read a recording of a hand's commands, and of what was measured.

    It warns of names that it ignores, and of values that are far outside the hand's reach.

    Args:
        path: A CSV; or a ROS 2 bag's folder, `.mcap` or `.db3` file, which needs the `bags` extra; or a LeRobot
            dataset's folder, which needs the `parquet` extra.
        spec: The hand whose names it has: the path of a spec, or a description. Default: the shipped hand.
        drive: "force" or "servo". Default: the spec's.
        rename: Our name for each of its own, with a sign and a unit where needed, as in `{"j1": "-index_mcp (deg)"}`.
            An empty name drops a column or topic with no warning.
        angles: The unit of the angles that state none. Default: radians.
        settled: Each row of the CSV is a command and the pose in which the hand came to rest. Any time is ignored.

    Returns:
        The log, in SI units. Its time counts from its first entry.

    Raises:
        InputError: The file cannot be read, has no command or no measurement, or a unit or a sign is in doubt.
    """
    return _read(path, description_of(spec, drive=drive), Renaming.of(rename, angles), settled, is_whole=True)


def _read(
    path: str | PathLike[str], description: HandDescription, renaming: Renaming, settled: bool, is_whole: bool
) -> Log:
    """Unless it `is_whole`, the file may have only commands or only readings."""
    if not isinstance(path, str | PathLike):
        raise InputError(f"a log is named by its path, not by {shown(path)}")
    path = Path(path)
    if path.name == "metadata.yaml":
        path = path.parent
    is_bag = path.is_dir() or path.suffix.lower() in BAG_SUFFIXES
    dataset = dataset_folder(path)
    if (is_bag or dataset) and settled:
        raise InputError(
            f"{path}: a bag or a dataset is no table of resting poses. Leave out `settled=True`, or give a CSV."
        )
    if dataset:
        log = read_dataset(dataset, description, renaming)
    elif is_bag:
        log = read_bag(path, description, renaming, needs_commands=is_whole)
    else:
        log = read_csv(path, description, renaming, settled=settled, needs_commands=is_whole)
    ignored = ", ".join(log.ignored[:20])
    if is_whole and not log.measured:
        unread = f" These meant nothing: {ignored}." if ignored else ""
        example = rename_example("j1", description.joints[0])
        raise InputError(
            f"{path}: has no measured angle or tension.{unread} Name them after the hand's joints and cords, "
            f"or rename them, as in {example}."
        )
    if settled and log.end >= _MAX_DURATION:  # its times are the rows' numbers
        cure = "If it is a log over time, leave out `settled=`."
        raise InputError(f"{path}: past the limit of {_MAX_DURATION:,.0f} resting poses. {cure}")
    if log.end - log.start > _MAX_DURATION:
        raise InputError(
            f"{path}: runs from {log.start:.10g} s to {log.end:.10g} s, past the limit of a day. "
            "Remove the stray stamp, or state the unit of time, as in `time (ms)`."
        )
    if ignored:
        warnings.warn(f"{path}: these are ignored, unless `rename=` names them: {ignored}", stacklevel=2)
    for warning in out_of_range(log, description):
        warnings.warn(f"{path}: {warning}", stacklevel=2)
    return shifted(log, -log.start) if log.start else log


def as_logs(
    sources: LogSource | Sequence[LogSource],
    description: HandDescription,
    rename: Mapping[str, str] | None,
    angles: AngleUnit,
    settled: bool,
) -> list[Log]:
    """Paths, read; and logs that were read before, checked. Of several files, one may lack commands or readings."""
    if isinstance(sources, str) or not isinstance(sources, Sequence):
        sources = [sources]
    if not sources:
        raise InputError("there is no log. Name at least one CSV or bag.")
    renaming = Renaming.of(rename, angles)
    for log in (source for source in sources if isinstance(source, Log)):
        if rename or angles or (settled and not log.settled):
            raise InputError(f"{log.name} has been read already. Give rename, angles and settled to read_log.")
        _check_names(log, description)
    is_whole = settled or len(sources) == 1
    logs = [
        each if isinstance(each, Log) else _read(each, description, renaming, settled, is_whole) for each in sources
    ]
    counts = Counter(log.name for log in logs)
    return [
        log if log is source or counts[log.name] == 1 else replace(log, name=str(source))  # told apart by their folders
        for log, source in zip(logs, sources, strict=True)
    ]


def _check_names(source: Log, description: HandDescription) -> None:
    known = set(meanings(description).values())
    unknown_names = [name for kind, name in (*source.commands, *source.measured) if (kind, name) not in known]
    unknown_names += (source.currents.keys() | source.torques.keys()) - description.servos.keys()
    if unknown_names:
        raise InputError(
            f"{source.name}: this hand has no {min(unknown_names)}. Read the log with the same spec and drive."
        )


def description_of(
    spec: SpecPath | HandDescription,
    *,
    fidelity: Fidelity = None,
    drive: str | None = None,
    overrides: Overrides = None,
) -> HandDescription:
    """The hand that a function's `spec`, `fidelity`, `drive` and `overrides` select."""
    if not isinstance(spec, HandDescription):
        return HandDescription.load(spec, fidelity=fidelity, drive=drive, overrides=overrides)
    if fidelity or drive or overrides:
        raise InputError("spec is a description, which cannot change. Give the other choices to HandDescription.load.")
    return spec
