"""The statics of a batch: each distinct hand's own, applied to all at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tendon_hand.description.closing_curves import ClosingCurve, Setpoints
from tendon_hand.description.targets import Planner, PoseCommand, Targets
from tendon_hand.description.transmission import Transmission
from tendon_hand.sim.hand import ideal_hand
from tendon_hand.sim.variants import Variants
from tendon_hand.tendons.elementwise import Values
from tendon_hand.tendons.readings import Array

_SPACING = 8  # added to each curve's closures, so that one sorted array holds all curves


class _Curves(NamedTuple):
    """The distinct closing curves of one finger, end to end. The last three have an entry for each hand."""

    first: ClosingCurve
    closures: Array
    table: Array
    offsets: NDArray[np.intp]
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]


class BatchPlanner(Planner):
    """`values` has a row of parameter values for each hand. Call `forget` when they change."""

    def __init__(self, variants: Variants, values: Array) -> None:
        self._variants = variants
        self._values = values
        self._curves: dict[str, _Curves] = {}
        self._solved: dict[str, dict[bytes, ClosingCurve]] = {}

    def forget(self) -> None:
        self._curves = {}

    def closure(self, finger: str, closure: Values) -> tuple[Setpoints, ClosingCurve]:
        if finger not in self._curves:
            self._curves[finger] = self._joined_curves(finger)
        first, closures, table, offsets, starts, ends = self._curves[finger]
        place = np.clip(closure + offsets, closures[starts], np.maximum(closures[ends] - 1e-9, closures[starts]))
        after = np.searchsorted(closures, place).clip(starts + 1, ends)
        share = (place - closures[after - 1]) / np.maximum(closures[after] - closures[after - 1], 1e-300)
        rows = table[after - 1] + share[:, None, None] * (table[after] - table[after - 1])
        return {name: (rows[:, at, 0], rows[:, at, 1]) for at, name in enumerate(first.channels)}, first

    def route_changes(self, targets: Array, finger: str) -> dict[str, Values]:
        return Planner(self._variants.description.statics.transmission).route_changes(targets, finger)

    def pose(self, targets: Targets, command: PoseCommand) -> tuple[Setpoints, list[str]]:
        count = len(self._values)
        targets.is_posed[:] = targets.is_posed.max(axis=1, keepdims=True)  # so that all hands command the same drives
        angles = {name: np.broadcast_to(each, count) for name, each in command.angles.items()}
        tips = {name: np.broadcast_to(each, (count, 3)) for name, each in command.fingertips.items()}
        static = self._values[:, self._variants.static_columns()]
        rows = np.column_stack([static, targets.values.T, *angles.values(), *tips.values()])
        _, firsts, of_hand = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        solved, key = [], None
        missed: dict[str, None] = {}
        for index in firsts.tolist():  # hands with the same statics are neighbours here
            if key != (key := static[index].tobytes()):
                planner = Planner(self._transmission(index))
            own_angles, own_tips = ({name: each[index] for name, each in part.items()} for part in (angles, tips))
            own = PoseCommand(own_angles, own_tips, command.fingers)
            setpoints, misses = planner.pose(Targets(planner.transmission.plan, targets.values[:, index]), own)
            solved.append(list(setpoints.values()))
            missed |= dict.fromkeys(misses)
        of_hand = of_hand.reshape(-1)
        targets.values[:] = targets.values[:, firsts[of_hand]]
        table: Array = np.array(solved)[of_hand]
        return {name: (table[:, at, 0], table[:, at, 1]) for at, name in enumerate(setpoints)}, list(missed)

    def _transmission(self, index: int) -> Transmission:
        """The transmission of one hand of the batch. It is valid until the next call."""
        hand = self._variants.with_values(self._values[index].tolist())
        return ideal_hand(hand).binding.transmission.checked()

    def _joined_curves(self, finger: str) -> _Curves:
        static = np.column_stack([np.zeros(len(self._values)), self._values[:, self._variants.static_columns(finger)]])
        _, firsts, of_hand = np.unique(static, axis=0, return_index=True, return_inverse=True)
        earlier = self._solved.get(finger, {})  # a new draw for a few hands leaves the others' as they were
        keys = {static[first].tobytes(): first for first in firsts.tolist()}
        self._solved[finger] = {
            key: earlier.get(key) or self._transmission(at).curve(finger) for key, at in keys.items()
        }
        curves = list(self._solved[finger].values())
        ends = np.cumsum([len(curve.closures) for curve in curves])
        closures = np.concatenate([np.add(curve.closures, _SPACING * at) for at, curve in enumerate(curves)])
        of_hand = of_hand.reshape(-1)
        table = np.concatenate([curve.table for curve in curves])
        return _Curves(curves[0], closures, table, _SPACING * of_hand, np.append(0, ends)[of_hand], ends[of_hand] - 1)
