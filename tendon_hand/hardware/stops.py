"""The two stops of each joint that a two-way servo moves, and how to reach them with nothing in the way."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import product, takewhile

import mujoco
import numpy as np

from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.description.kinematics import Configuration
from tendon_hand.errors import InputError
from tendon_hand.tendons.readings import Array

_PATH = np.linspace(0, 1, 13)[1:]
_FINE_PATH = np.linspace(0, 1, 201)[1:]
_TOUCHING = 1e-4  # m deeper than in the open hand
_MAX_HELPERS = 3
BACK_OFF = 0.25  # of its range: how far a joint leaves its stop while its play is measured
_TIMINGS = 48

Move = tuple[str, int]
"""A servo, and 1 for the stop at which it has taken in its first cord or raised its joint, or -1 for the other."""
Visit = list[dict[str, int]]
"""Stages that lead out from the open hand, and back in reverse. The moves of one stage are made together."""


class Stops:
    """Plans, from the model alone, how each two-way servo reaches its stops.

    A servo is named by its spool's drive, or by its joint if it is a motor.
    """

    def __init__(self, description: HandDescription, names: Collection[str], wanted: Collection[str] = ()) -> None:
        """`wanted` are those of `names` whose stops are to be found. The others can get out of their way."""
        self.wanted = list(wanted)
        self._description = description = extended(description, {"drive": "force"})
        self._configuration = Configuration(description.shared_model, description.indices)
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
        self._clear_shares: dict[Move, float] = {}

    def rises(self, name: str) -> int:
        """1 if its joint's angle rises as it takes in its first cord, or else -1."""
        return self._rises[name]

    def travel(self, name: str, side: int) -> float:
        """Cord taken in at a stop [m], or the joint's angle there. After `visits`, a part in the way is the stop."""
        indices = self._configuration.indices
        pose = indices.homes + self.clear_share(name, side) * self._moves[name, side]
        if name not in self._description.drives:
            return float(pose[indices.joint_names.index(name)])
        self._configuration.update(pose)
        return float(self._configuration.taken_in()[indices.cords[self._description.drive_params[name].cord]])

    def clear_share(self, name: str, side: int) -> float:
        """After `visits`: the share of the way to a stop that is clear of other parts."""
        return self._clear_shares.get((name, side), 1.0)

    @property
    def obstructed(self) -> list[str]:
        """After `visits`: the servos that touch another part before one of their stops, whatever the others do."""
        return list(dict.fromkeys(name for name, _ in self._clear_shares))

    @cached_property
    def visits(self) -> list[Visit]:
        """The visits to both stops of each wanted servo. Servos that cannot collide at any speed move together."""
        routes = [self._shortest_route((name, side)) for side, name in product((1, -1), self.wanted)]
        visits: list[Visit] = []
        for route in sorted(routes, key=len, reverse=True):
            if any(route[-1] in stage.items() for visit in visits for stage in visit):
                continue
            for at, visit in enumerate(visits):
                if joined := self._merged_visit(visit, route):
                    visits[at] = joined
                    break
            else:
                visits.append([dict([move]) for move in route])
        return visits

    @cached_property
    def _moves(self) -> dict[Move, Array]:
        """By move: the change of pose from the open hand to that stop, with the joints that are coupled to it."""
        indices = self._configuration.indices
        statics = self._description.statics
        routing = statics.transmission.routing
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

    def _shortest_route(self, move: Move) -> list[Move]:
        """The fewest moves that clear a move's way, and then the move. If it stays blocked, the furthest touch is its
        stop.
        """
        routes = []
        for helpers in range(_MAX_HELPERS + 1):
            routes.append(self._route(move, [], helpers))
            if routes[-1][0] > 1:
                return routes[-1][1]
        route = max(routes, key=lambda each: each[0])[1]
        before = self._pose(route[:-1])
        free = takewhile(lambda share: not self._blockers(before + share * self._moves[move]), _FINE_PATH)
        self._clear_shares[move] = float(max(free, default=0.0))
        return route

    def _route(
        self, move: Move, done: list[Move], helpers: int, busy: tuple[str, ...] = ()
    ) -> tuple[float, list[Move]]:
        """The share of a move at which it first touches something, or infinity; and the moves that lead to that."""
        before = self._pose(done)
        touches = ((share, bodies) for share in _PATH if (bodies := self._blockers(before + share * self._moves[move])))
        share, bodies = next(touches, (np.inf, set()))
        best = (share, [*done, move])
        busy = (*busy, move[0])
        for helper in self._movers(bodies, {*busy, *dict(done)}) if helpers else ():
            reach, cleared = self._route(helper, done, helpers - 1, busy)
            if reach > 1:
                found = self._route(move, cleared, helpers - len(cleared) + len(done), busy[:-1])
                best = max(best, found, key=lambda each: (each[0], -len(each[1])))
        return best

    def _movers(self, bodies: set[int], taken: set[str]) -> list[Move]:
        model = self._configuration.model
        chain = set()
        for body in bodies:
            while body:
                chain.add(body)
                body = model.body_parentid[body]
        names = [
            name for name in self._names if name not in taken and model.joint(self.joints[name]).bodyid[0] in chain
        ]
        return list(product(names, (1, -1)))

    def _pose(self, moves: Iterable[Move]) -> Array:
        """The change of pose from the open hand that these moves make together."""
        return sum(
            (self.clear_share(*move) * self._moves[move] for move in moves), 0 * self._configuration.indices.homes
        )

    def _merged_visit(self, visit: Visit, route: list[Move]) -> Visit | None:
        """The visit with this route in it too, if that is safe."""
        made = {name: side for stage in visit for name, side in stage.items()}
        if any(made.get(name, side) != side for name, side in route):
            return None
        new = [move for move in route if move[0] not in made]
        for start in range(len(visit) + 1):
            stages = [dict(stage) for stage in visit] + [{} for _ in range(start + len(new) - len(visit))]
            for stage, move in zip(stages[start:], new, strict=False):
                stage.update([move])
            if self._is_safe(stages, start):
                return stages
        return None

    def _is_safe(self, visit: Visit, first: int) -> bool:
        """Whether no parts collide from the stage `first` on, in random timings of each stage's moves."""
        random = np.random.default_rng(0)
        for at in range(first, len(visit)):
            before = self._pose(move for stage in visit[:at] for move in stage.items())
            ends = np.array([self._pose([move]) for move in visit[at].items()])
            backs = np.array([self._pose([(name, -side)]) for name, side in visit[at].items()])
            lengths, spans = np.linalg.norm(ends, axis=1), np.linalg.norm(ends - backs, axis=1)
            starts = np.where((lengths < BACK_OFF * spans)[:, None], ends + BACK_OFF * (backs - ends), 0.0)
            for shares in random.uniform(-0.3, 1.5, (_TIMINGS, len(ends))).clip(0, 1):
                if self._blockers(before + starts.sum(axis=0) + shares @ (ends - starts)):
                    return False
        return True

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
