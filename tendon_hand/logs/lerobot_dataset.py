"""Reading a LeRobot dataset as a log, and the names that our robot gives its channels there."""

import math
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError

from tendon_hand.description.axes import axes_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.position_targets import position_targets
from tendon_hand.description.scopes import Scopes
from tendon_hand.errors import InputError, needs_extra, shown
from tendon_hand.files import read_text
from tendon_hand.logs.column_names import Meaning, Renaming, meanings, rename_example
from tendon_hand.logs.csv_table import folded
from tendon_hand.logs.log import PARTS, Log
from tendon_hand.logs.raw_series import RawSeries, log_of
from tendon_hand.logs.timeline import LEAD_IN
from tendon_hand.names import first_repeated
from tendon_hand.tendons.readings import Array

REAL_ROBOT = "tendon_hand"
TWIN_ROBOT = "tendon_hand_twin"
SUFFIX = ".pos"  # of every channel, since `lerobot-rollout` shows a policy no other kind
CLOSURE_PREFIX = "closure_"
TOUCH_PREFIX = "touch_"
FORCE_PREFIX = "force_"
OBJECT_PREFIX = "object_"
INFO = Path("meta/info.json")

_ACTION = "action"
_STATE = "observation.state"
_MAX_INFO_BYTES = 2**20
_MAX_VALUES = 200_000_000
_AFTER_TOUCH = 0.5  # s in which a finger that has let go is still not where a free one would be


class _Info(BaseModel):
    codebase_version: str
    robot_type: str | None = None
    fps: float = Field(gt=0, le=10_000)
    total_frames: int
    features: dict[str, dict[str, Any]]


def dataset_folder(path: Path) -> Path | None:
    """The dataset that `path` is, or that it is the `meta/info.json` or the `data` folder of."""
    depth = 2 if path.parts[-2:] == INFO.parts else 1 if path.name in ("data", "meta") else 0
    return next((each for each in (path, *path.parents[:depth]) if (each / INFO).is_file()), None)


def read_dataset(path: Path, description: HandDescription, renaming: Renaming) -> Log:
    """Read a dataset's episodes in order. Each follows a reset, and a lead-in that takes the hand to its first pose.

    Left out are a real hand's estimates, which are the twin's own, and a finger's readings while it touches something.
    """
    info = _read_info(path)
    known = meanings(description)
    renaming.check(list(known) + [CLOSURE_PREFIX + finger for finger in description.fingers])
    headings = {feature: _headings(path, info, feature) for feature in (_ACTION, _STATE)}
    episodes, frames, tables = _read_frames(path, info, {feature: len(each) for feature, each in headings.items()})
    firsts = np.flatnonzero(np.append(True, np.diff(episodes) != 0))
    counts = np.diff(firsts, append=len(frames))
    seconds = (frames - np.repeat(frames[firsts], counts)) / info.fps
    starts = np.append(0.0, np.cumsum(np.ceil(seconds[firsts + counts - 1] + 1 / info.fps) + LEAD_IN)[:-1])
    times = np.repeat(starts, counts) + LEAD_IN + seconds
    columns: dict[str, dict[str, tuple[str, str, Array]]] = defaultdict(dict)
    for feature, own in headings.items():
        for heading, values in zip(own, tables[feature].T, strict=True):
            alias = renaming.alias(folded(heading))
            if name := alias.name.removesuffix(SUFFIX):
                columns[feature][name] = heading, alias.unit, alias.sign * values
    observed = {name: values for name, (_, _, values) in columns[_STATE].items()}

    is_twin = info.robot_type == TWIN_ROBOT
    targets = position_targets(description)
    commands = {name: targets[it.target] for name, it in known.items() if it.kind == "angles" and it.target in targets}
    commands |= {folded(CLOSURE_PREFIX + finger): targets[finger] for finger in description.fingers}
    sent_at = times + description.plan.timestep  # after the frame's readings, which it would change at once
    channels, unknown_names = [], []
    for name, (heading, unit, values) in columns[_ACTION].items():
        if name not in commands:
            unknown_names.append(heading)
            continue
        if not np.isfinite(values).all():
            at = np.isfinite(values).argmin()
            raise InputError(f"{path}: {heading} is no number in episode {episodes[at]}. Delete that episode.")
        verb, target, scale, offset = commands[name]
        first_pose = observed.get(name, values)[firsts]
        values = np.insert(values, firsts, np.where(np.isfinite(first_pose), first_pose, values[firsts]))
        given = np.insert(sent_at, firsts, starts), scale * values + offset
        channels.append(RawSeries(f"{path}: action {heading}", Meaning(verb, target), unit, *given, is_twin))
    if not channels:
        raise InputError(
            f"{path}: none of its actions, such as {headings[_ACTION][0]}, is this hand's. Give the spec that it was "
            f"recorded with, or rename them, as in {rename_example('j1.pos', description.joints[0])}."
        )

    measured = _measured(description, info.robot_type)
    disturbed = _disturbed(description, times, observed)
    quiet = (CLOSURE_PREFIX, TOUCH_PREFIX, FORCE_PREFIX, OBJECT_PREFIX)
    for name, (heading, unit, values) in columns[_STATE].items():
        meaning = known.get(name)
        if meaning in measured:
            values = np.where(disturbed.get(meaning, False), math.nan, values)
            channels.append(RawSeries(f"{path}: state {heading}", meaning, unit, times, values, is_twin))
        elif not meaning and not name.startswith(quiet):
            unknown_names.append(heading)
    unknown_names = list(dict.fromkeys(unknown_names))
    log = log_of(path.resolve().name, channels, unknown_names, description, renaming, tuple(starts[1:].tolist()))
    return replace(log, is_simulated=is_twin, starts_at_reset=True)


def _read_info(path: Path) -> _Info:
    try:
        info = _Info.model_validate_json(read_text(path / INFO, _MAX_INFO_BYTES))
    except ValidationError as error:
        first = error.errors()[0]
        entry = ".".join(map(str, first["loc"])) or "not a LeRobot dataset's"
        raise InputError(f"{path / INFO}: {entry}: {first['msg']}. Copy or download the dataset again.") from None
    if not info.codebase_version.startswith(("v2.", "v3.")):
        raise InputError(f"{path / INFO}: is of version {info.codebase_version[:20]}. This release reads v2 and v3.")
    return info


def _headings(path: Path, info: _Info, feature: str) -> list[str]:
    names = info.features.get(feature, {}).get("names")
    if isinstance(names, dict | list) and len(names) == 1:  # converted datasets have {"motors": [...]} or [[...]]
        (only,) = names.values() if isinstance(names, dict) else names
        names = only if isinstance(only, list) else names
    if not (names and isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise InputError(f"{path / INFO}: features.{feature} has no list of names. A log needs actions and states.")
    if twice := first_repeated(names):
        raise InputError(f"{path / INFO}: features.{feature} has the name {shown(twice)} twice. Rename one.")
    return names


def _read_frames(
    path: Path, info: _Info, widths: dict[str, int]
) -> tuple[NDArray[np.int_], NDArray[np.int_], dict[str, Array]]:
    """Each frame's episode and number, in order, and its row of each feature. Pictures are not read."""
    with needs_extra("parquet"):
        import pyarrow as pa
        import pyarrow.parquet as pq

    indices = ["episode_index", "frame_index"]
    parts: dict[str, list[Array]] = defaultdict(list)
    count = values = 0
    for file in sorted(path.glob("data/*/[!.]*.parquet")):  # macOS leaves a hidden file beside each on a USB stick
        try:
            with pq.ParquetFile(file) as parquet:
                count += parquet.metadata.num_rows
                groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
                columns = (group.column(at) for group in groups for at in range(group.num_columns))
                values += sum(each.num_values for each in columns if each.path_in_schema.startswith((*widths,)))
                if values > _MAX_VALUES:
                    raise InputError(f"{path}: has over {_MAX_VALUES:,} values. Split it with lerobot-edit-dataset.")
                table = parquet.read([*indices, *widths])
            for name in indices:
                parts[name].append(table[name].combine_chunks().to_numpy().astype(int))
            for name, width in widths.items():
                column = table[name].combine_chunks()
                if not pa.types.is_floating(column.type):  # one value is no list
                    if set(column.value_lengths().unique().to_pylist()) - {width}:
                        raise ValueError(f"a row of {name} does not have one value for each of its {width} names")
                    column = column.flatten()
                parts[name].append(column.to_numpy(zero_copy_only=False).astype(float).reshape(len(table), width))
        except (InputError, MemoryError):
            raise
        except (pa.ArrowException, OSError, KeyError, ValueError, AttributeError) as error:
            reason = str(error).splitlines()[0][:200].rstrip(".")
            raise InputError(f"{file}: cannot be read: {reason}. Let its recording finish, or copy it again.") from None
    if not count or count != info.total_frames:
        raise InputError(
            f"{path}: has {count} frames, and {INFO} counts {info.total_frames}. Record an episode, or copy it whole."
        )
    whole: dict[str, Any] = {name: np.concatenate(each) for name, each in parts.items()}
    order = np.lexsort([whole[name] for name in reversed(indices)])
    episodes, frames = (whole[name][order] for name in indices)
    if (repeats := (np.diff(episodes) == 0) & (np.diff(frames) == 0)).any():
        raise InputError(f"{path}: episode {episodes[repeats.argmax()]} has a frame twice. Delete that episode.")
    return episodes, frames, {name: whole[name][order] for name in widths}


def _measured(description: HandDescription, robot_type: str | None) -> set[Meaning]:
    """What in a state is a reading to compare with the twin."""
    readings = {each for each in meanings(description).values() if each.kind in PARTS}
    if robot_type == TWIN_ROBOT:
        return {each for each in readings if each.kind != "torques"}  # which only repeat its tensions
    if robot_type == REAL_ROBOT:
        sensed = {*description.servos.values(), *(name for name, axis in axes_of(description).items() if axis.joint)}
        return {
            each for each in readings if each.kind == "torques" or (each.kind == "angles" and each.target in sensed)
        }
    return readings


def _disturbed(description: HandDescription, times: Array, observed: dict[str, Array]) -> dict[Meaning, Array]:
    """By reading: a mask of the frames in which a finger that it depends on touches something, or just has."""
    scopes, masks = Scopes(description), defaultdict[Meaning, Any](bool)
    for finger in description.fingers:
        touching = observed.get(folded(TOUCH_PREFIX + finger), np.zeros(len(times))) > 0.5
        is_recent = times - np.maximum.accumulate(np.where(touching, times, -np.inf)) <= _AFTER_TOUCH
        knuckles = description.knuckles[finger]
        joints = {*knuckles, *(joint for group in description.groups if {*group} & {*knuckles} for joint in group)}
        drives = scopes.channels("cocontract", finger) & {*description.drives}
        horns = [description.servos[drive] for drive in drives & description.servos.keys()]
        arms = description.moment_arms()
        signals = [Meaning("angles", joint) for joint in (*joints, *horns)]
        signals += [Meaning("tensions", cord) for cord in arms if arms[cord].keys() & joints]
        for signal in [*signals, *(Meaning("torques", drive) for drive in drives)]:
            masks[signal] = masks[signal] | is_recent
    return masks
