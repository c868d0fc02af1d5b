"""The two stops of each joint that a two-way servo moves, and how to reach them with nothing in the way."""

from collections.abc import Collection
from functools import cached_property
from itertools import product
from typing import NamedTuple

import mujoco
import numpy as np

from tendon_hand.description.hand_description import HandDescription, extended, model_of
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.statics import transmission_of
from tendon_hand.errors import InputError
from tendon_hand.tendons.readings import Array

_PATH = np.linspace(1, 0, 8, endpoint=False)  # the end is likeliest to touch
_TOUCHING = 1e-4  # m deeper than in the open hand
_MAX_HELPERS = 4
_FINE_PATH = np.linspace(0, 1, 101)[1:]

Step = dict[str, int]
"""Servos that turn together: 1 to the stop that takes in their first cord or raises their joint, or -1 to the other."""


class Visit(NamedTuple):
    """One `step` out from the open hand and back, in which the stops of the servos in `measured` are found."""

    step: Step
    measured: tuple[str, ...]


class Stops:
    """From the model alone. A name is a spool's drive, or a joint with a motor."""

    def __init__(self, description: HandDescription, names: Collection[str], wanted: Collection[str] = ()) -> None:
        """`wanted` are those of `names` whose stops are to be found. The others can get out of their way."""
        self.wanted = list(wanted)
        self._description = description = extended(description, {"drive": "force"})
        self._configuration = Configuration(*model_of(description))
        self._names = list(names)
        self.joints: dict[str, str] = {name: name for name in names if name not in description.drives}
        """The joint that each one moves."""
        self._rises = dict.fromkeys(self.joints, 1)
        arms = description.moment_arms()
        crossed = {name: arms[description.drive_params[name].cord] for name in names if name not in self.joints}
        for name in sorted(crossed, key=lambda name: np.count_nonzero(list(crossed[name].values()))):
            strokes = {
                joint: abs(arm) * np.ptp(description.limits[joint])
                for joint, arm in crossed[name].items()
                if joint not in (*self.joints.values(), *description.motors)
            }
            joint = max(strokes, key=strokes.__getitem__, default="")
            if not 0 < strokes.get(joint, 0) < np.inf:
                raise InputError(f"{name} moves no joint of its own between two stops, so they cannot give its zero.")
            self.joints[name] = joint
            self._rises[name] = 1 if crossed[name][joint] > 0 else -1
        self._shares: dict[tuple[str, int], float] = {}

    def rises(self, name: str) -> int:
        """1 if its joint's angle rises as it takes in its first cord, or else -1."""
        return self._rises[name]

    def travel(self, name: str, side: int) -> float:
        """Cord taken in at a stop [m], or the joint's angle there. After `visits`, a part in the way is the stop."""
        indices = self._configuration.indices
        pose = indices.homes + self.untouched(name, side) * self._moves[name, side]
        if name not in self._description.drives:
            return float(pose[indices.joint_names.index(name)])
        self._configuration.update(pose)
        return float(self._configuration.taken_in()[indices.cords[self._description.drive_params[name].cord]])

    def untouched(self, name: str, side: int) -> float:
        """After `visits`: the share of the way to a stop that is clear of other parts."""
        return self._shares.get((name, side), 1.0)

    @property
    def obstructed(self) -> list[str]:
        """After `visits`: those that touch another part before one of their stops, whatever the others do."""
        return list(dict.fromkeys(name for name, _ in self._shares))

    @cached_property
    def visits(self) -> list[Visit]:
        """Both stops of each. Servos that cannot run into each other go at the same time."""
        visits: list[Visit] = []
        for side, name in product((1, -1), self.wanted):
            if (step := self._cleared({name: side}, _MAX_HELPERS)) is None:
                step = {name: side}
                free = [share for share in _FINE_PATH if not self._blockers(share * self._moves[name, side])]
                self._shares[name, side] = max((a for a, b in zip(free, _FINE_PATH, strict=False) if a == b), default=0)
                visits.append(Visit(step, (name,)))
                continue
            for at, other in enumerate(visits):
                if self._may_join(step, other):
                    visits[at] = Visit(other.step | step, (*other.measured, name))
                    break
            else:
                visits.append(Visit(step, (name,)))
        return visits

    @cached_property
    def _moves(self) -> dict[tuple[str, int], Array]:
        """From the open hand to each stop, with the joints that are coupled to it."""
        indices = self._configuration.indices
        statics = self._description.statics
        routing = transmission_of(statics).routing
        own = {indices.joint_names.index(joint) for joint in self.joints.values()}
        moves = {}
        for name, side in product(self._names, (1, -1)):
            at = indices.joint_names.index(self.joints[name])
            move = np.zeros(len(indices.homes))
            limit = indices.limits[at, int(side == self._rises[name])]
            if coupled := [each for group in routing.groups if at in group.joints for each in group.joints - own]:
                angles = statics.solve({self.joints[name]: limit}).angles
                move[coupled] = [angles[indices.joint_names[each]] - indices.homes[each] for each in coupled]
            move[at] = limit - indices.homes[at]
            moves[name, side] = move
        return moves

    def _move(self, step: Step) -> Array:
        return np.sum([self._moves[each] for each in step.items()], axis=0)

    def _in_the_way(self, step: Step) -> set[int]:
        move = self._move(step)
        return next(filter(None, (self._blockers(share * move) for share in _PATH)), set())

    def _cleared(self, step: Step, helpers: int) -> Step | None:
        """The step with the fewest others that get out of its way."""
        steps = [step]
        for _ in range(helpers + 1):
            blocked = []
            for each in steps:
                if not (bodies := self._in_the_way(each)):
                    return each
                blocked.append((each, bodies))
            grown = (each | {name: side} for each, bodies in blocked for name, side in self._movers(each, bodies))
            steps = list({frozenset(each.items()): each for each in grown}.values())[:200]
        return None

    def _movers(self, step: Step, bodies: set[int]) -> list[tuple[str, int]]:
        model = self._configuration.model
        chain = set()
        for body in bodies:
            while body:
                chain.add(body)
                body = model.body_parentid[body]
        names = [name for name in self._names if name not in step and model.joint(self.joints[name]).bodyid[0] in chain]
        return list(product(names, (1, -1)))

    def _may_join(self, step: Step, visit: Visit) -> bool:
        if any(visit.step.get(name, side) != side for name, side in step.items()):
            return False
        if any(each in self._shares for each in visit.step.items()):
            return False
        shared = {name: side for name, side in step.items() if name in visit.step}
        if shared:
            return not self._in_the_way(visit.step | step)
        first, second = self._move(step), self._move(visit.step)
        timings = product((1, 0.66, 0.33), repeat=2)  # either may get ahead of the other
        return not any(self._blockers(a * first + b * second) for a, b in timings)

    def _blockers(self, move: Array) -> set[int]:
        """The bodies that touch after a move, and not in the open hand."""
        depths = self._depths(move)
        return {body for pair, depth in depths.items() if depth > self._open.get(pair, 0) + _TOUCHING for body in pair}

    @cached_property
    def _open(self) -> dict[tuple[int, int], float]:
        return self._depths(0 * self._configuration.indices.homes)

    def _depths(self, move: Array) -> dict[tuple[int, int], float]:
        configuration = self._configuration
        configuration.update(configuration.indices.homes + move)
        mujoco.mj_collision(configuration.model, configuration.data)
        contacts = configuration.data.contact
        depths: dict[tuple[int, int], float] = {}
        for (a, b), distance in zip(
            configuration.model.geom_bodyid[contacts.geom].tolist(), contacts.dist, strict=True
        ):
            depths[a, b] = max(depths.get((a, b), 0.0), -distance)
        return depths
