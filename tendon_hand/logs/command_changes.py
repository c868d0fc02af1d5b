"""From rows that repeat the commands in force, to the calls that a hand was given."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.scopes import POSE_VERBS, Key, Scopes
from tendon_hand.logs.column_names import Meaning
from tendon_hand.logs.log import Series, slot_of
from tendon_hand.tendons.readings import Array

_ORDER = [*POSE_VERBS, "flex", "grip", "pull", "reel", "turn"]  # at one instant; `flex` then allows for a move


class _CommandColumn(NamedTuple):
    """The rows that have a command of one verb and target."""

    times: Array
    values: Array
    earlier: Array
    """When the command before each was given, in its slot."""
    is_new: NDArray[np.bool_]
    is_last: NDArray[np.bool_]


def command_changes(
    commands: Mapping[Meaning, Series], description: HandDescription, resets: Sequence[float], trusted: Collection[Key]
) -> dict[Key, Series]:
    """Drop the commands that are overruled at once, or that repeat one which is still in force.

    A call is kept whole if any part of it is new. Each target's last command is kept too, where that does no harm.
    The `trusted` series are from a twin or a topic, where each pose is a call, even if it repeats.
    """
    scopes = Scopes(description)
    cells: dict[Key, _CommandColumn] = {}
    for (_, target), own in _by_slot(commands, description, scopes).items():
        cells |= {(verb, target): each for verb, each in _cells_by_verb(own).items() if len(each.times)}
    interacting = {
        key: [other for other in cells if slot_of(*other) != slot_of(*key) and scopes.interact(key, other)]
        for key in cells
    }
    for key, (times, _, earlier, is_new, is_last) in cells.items():
        is_new |= key in trusted and key[0] in POSE_VERBS and key[1] not in description.motors
        is_new |= np.searchsorted(resets, times, "right") > np.searchsorted(resets, earlier, "right")
        for other in interacting[key]:
            theirs = cells[other].times
            is_new |= np.searchsorted(theirs, times) > np.searchsorted(theirs, earlier, "right")
            if other[0] == key[0]:  # the call no longer names it
                is_new |= np.isin(earlier, theirs) & ~np.isin(times, theirs)
        if not any(other[0] != key[0] and scopes.overlap(key, other) for other in interacting[key]):
            is_new |= is_last
    changes = {}
    for key in sorted(cells, key=lambda key: _ORDER.index(key[0])):
        times, values, _, is_new, _ = cells[key]
        for other in interacting[key]:
            overrules_finger = other[0] in ("flex", "grip") and key[0] not in POSE_VERBS
            if other[0] == key[0] or overrules_finger:
                is_new = is_new | np.isin(times, cells[other].times[cells[other].is_new])
        if is_new.any():
            changes[key] = Series(times[is_new], values[is_new])
    return changes


def _by_slot(
    commands: Mapping[Meaning, Series], description: HandDescription, scopes: Scopes
) -> dict[Key, list[tuple[str, Series]]]:
    """Where a finger and a drive of it both have commands, all go by drive that can, and the drive's own come last."""
    targets = {target for verb, target in commands if verb not in POSE_VERBS}
    shared = {finger: drives for finger, drives in description.closers.items() if targets.intersection(drives)}
    by_slot = defaultdict(list)
    for (verb, name), series in sorted(commands.items(), key=lambda item: item[0].target not in shared):
        is_by_drive = name in shared and verb not in (*POSE_VERBS, "grip")
        if is_by_drive and verb == "flex":
            is_by_drive = scopes.has_only_closers(name) and ("cocontract", name) not in commands
        for target in shared[name] if is_by_drive else [name]:
            by_slot[slot_of(verb, target)].append((verb, series))
    return by_slot


def _cells_by_verb(own: list[tuple[str, Series]]) -> dict[str, _CommandColumn]:
    """Split one slot's commands by verb. Of several at one instant, the last counts."""
    times, values = (np.concatenate(each) for each in zip(*(series for _, series in own), strict=True))
    verbs = np.repeat([_ORDER.index(verb) for verb, _ in own], [len(series.times) for _, series in own])
    order = np.argsort(times, kind="stable")
    order = order[np.append(np.diff(times[order]) > 0, True)]
    times, values, verbs = times[order], values[order], verbs[order]
    is_new = np.append(True, (np.diff(values) != 0) | (np.diff(verbs) != 0))
    parts = (times, values, np.append(-np.inf, times[:-1]), is_new, times == times[-1])
    return {verb: _CommandColumn(*(part[verbs == _ORDER.index(verb)] for part in parts)) for verb, _ in own}
