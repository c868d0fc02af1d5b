"""A simulated hand's `HandState`, whose parts are computed from a snapshot of the engine when first read."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any

from tendon_hand.compiler.plan import closures_at
from tendon_hand.description.indices import ModelIndices
from tendon_hand.description.state import HandState
from tendon_hand.tendons.readings import Array
from tendon_hand.world.snapshot import Snapshot


def lazy_state(indices: ModelIndices, snapshot: Snapshot) -> HandState:
    state = _LazyState.__new__(_LazyState)  # `__init__` stays that of the dataclass, which `replace` calls
    state._indices = indices
    state._snapshot = snapshot
    return state


class _CachedProperty:
    """Python 3.11's `cached_property` takes a lock, which costs more than most of these parts."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute
        self._name = compute.__name__

    def __get__(self, state: Any, _: type) -> Any:
        if state is None:
            return self
        value = state.__dict__[self._name] = self._compute(state)
        return value


_cached: Callable[[Callable[[Any], Any]], Any] = _CachedProperty


class _LazyState(HandState):
    _indices: ModelIndices
    _snapshot: Snapshot

    @_cached
    def time(self) -> float:
        return float(self._snapshot.state[0])

    @_cached
    def angles(self) -> dict[str, float]:
        state = self._snapshot.state[: self._indices.velocities.start].tolist()
        return {name: sign * (state[at] - zero) for name, at, sign, zero in self._indices.angle_entries}

    @_cached
    def speeds(self) -> dict[str, float]:
        return self._by_joint(self._snapshot.state[self._indices.velocities].tolist())

    @_cached
    def torques(self) -> dict[str, float]:
        tendons = self._snapshot.tendons()
        torques = self._by_joint(tendons.joint_torques)
        for horn, sign, backlash in self._indices.backlash_tendons:
            torques[horn] += sign * tendons.tensions[backlash]
        return torques

    @_cached
    def closures(self) -> dict[str, float]:
        return closures_at(self._indices.fingers, self.angles)

    @_cached
    def lengths(self) -> dict[str, float]:
        lengths = self._by_cord(self._snapshot.tendons().lengths)
        for cord, offset in self._indices.length_offsets.items():
            lengths[cord] += offset
        return lengths

    @_cached
    def cord_speeds(self) -> dict[str, float]:
        return self._by_cord(self._snapshot.tendons().speeds)

    @_cached
    def tensions(self) -> dict[str, float]:
        return self._by_cord(self._snapshot.tendons().tensions)

    @_cached
    def anchor_tensions(self) -> dict[str, float]:
        return self._by_cord(self._snapshot.tendons().end_tensions)

    @_cached
    def contact_forces(self) -> dict[str, float]:
        forces = dict.fromkeys(self._indices.knuckles, 0.0)
        finger_of = self._indices.finger_of
        for first, second, force in self._snapshot.surroundings().presses:
            for finger in {finger_of[body] for body in (first, second) if body in finger_of}:
                forces[finger] += force
        return forces

    @_cached
    def touching(self) -> dict[str, bool]:
        return {finger: force > 0 for finger, force in self.contact_forces.items()}

    @_cached
    def slack(self) -> dict[str, float]:
        return self._by_cord(self._snapshot.tendons().slack)

    @_cached
    def fingertips(self) -> dict[str, Array]:
        positions = self._snapshot.surroundings().site_positions
        return {name: positions[site] for name, site in self._indices.tips.items()}

    def __reduce__(self) -> tuple[Callable[[], HandState], tuple[()]]:
        """A copy or a pickle holds the values, and nothing of the engine."""
        return partial(HandState, **{part.name: getattr(self, part.name) for part in fields(self)}), ()

    def _by_joint(self, by_dof: list[float]) -> dict[str, float]:
        return {name: sign * by_dof[dof] for name, dof, sign in self._indices.dof_entries}

    def _by_cord(self, by_tendon: list[float]) -> dict[str, float]:
        return {name: by_tendon[tendon] for name, tendon in self._indices.cords.items()}
