"""The poses that a hand's routing can hold, as a quick function of a few coordinates."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space, qr

from tendon_hand.description.balance import SLIDER_UNIT, Balance, Load
from tendon_hand.description.transmission import ANGLE_TOLERANCE, Request, Transmission
from tendon_hand.tendons.readings import Array

_NODES = {1: 65, 2: 13, 3: 6}  # along each axis of a table, by its number of coordinates
_MIN_LEVER = 0.02  # of a group's greatest, for a motion to count as driven


@dataclass(frozen=True)
class _Table:
    """One group's poses on an even grid of its coordinates, with multilinear interpolation."""

    joints: NDArray[np.int_]
    columns: slice
    poses: Array

    def at(self, coordinates: list[float]) -> Array:
        """A row with its joints' angles, and then a row with their slopes along each coordinate."""
        cells = len(self.poses) - 1
        corner = [min(int(each * cells), cells - 1) for each in coordinates]
        rows = [[1.0] for _ in range(1 + len(corner))]
        for axis, (each, cell) in enumerate(zip(coordinates, corner, strict=True), 1):
            share = each * cells - cell
            rows = [
                [weight * end for weight in row for end in ((-cells, cells) if at == axis else (1 - share, share))]
                for at, row in enumerate(rows)
            ]
        return np.dot(rows, self.poses[tuple(slice(cell, cell + 2) for cell in corner)].reshape(-1, len(self.joints)))


class PoseSpace:
    """Each coordinate runs from 0 to 1, and is the mean angle of some joints that move together.

    A group has one for each independent motion of its channels. Its poses are solved once, on a grid, unless
    they are linear in the coordinates. A wrist or an arm stays as the open hand has it.

    Attributes:
        joints: Those that the coordinates move, as indices into the hand's.
        ranges: How far each coordinate's joints turn from 0 to 1 [rad].
        of_finger: By finger: a mask of the coordinates that move it.
    """

    def __init__(self, transmission: Transmission) -> None:
        self._transmission = transmission
        groups = _coordinate_weights(transmission)
        self.joints = np.array(sorted(joint for at in groups for joint in transmission.routing.groups[at].joints), int)
        self._weights = np.concatenate([np.zeros((0, len(transmission.base))), *groups.values()])
        self._starts, self.ranges = np.zeros((2, len(self._weights)))
        self._origin = transmission.base.copy()
        self._slopes = np.zeros(self._weights.T.shape)
        self._tables: list[_Table] = []
        self._untabulated: set[int] = set()
        self.of_finger = {name: np.zeros(len(self._weights), bool) for name in transmission.fingers}
        first = 0
        for group, weights in groups.items():
            columns = slice(first, first := first + len(weights))
            self._add(group, columns)
            for finger, knuckles in transmission.routing.knuckles.items():
                self.of_finger[finger][columns] = bool(knuckles & transmission.routing.groups[group].joints)

    def coordinates(self, angles: Array) -> Array:
        """The coordinates of a pose of all the hand's joints, which need not be one that it can hold."""
        return np.minimum(np.maximum((self._weights @ angles - self._starts) / self.ranges, 0.0), 1.0)

    def linearised(self, coordinates: Array) -> tuple[Array, Array]:
        """The angles of all the hand's joints, and their Jacobian in the coordinates. The next call overwrites that."""
        angles = self._origin + self._slopes @ coordinates
        for table in self._tables:
            rows = table.at(coordinates[table.columns].tolist())
            angles[table.joints] = rows[0]
            self._slopes[table.joints, table.columns] = rows[1:].T
        return angles, self._slopes

    def named(self, coordinates: Array) -> dict[str, float]:
        """The angles of `joints`, by name. A group that is too large for a table is solved here."""
        angles = self.linearised(coordinates)[0]
        if self._untabulated:
            request = Request(angles, tuple(self.joints.tolist()))
            angles = self._transmission.hold(frozenset(self._untabulated), request)[-1].found.pose
        indices = self._transmission.indices
        angles = np.minimum(np.maximum(angles, indices.limits[:, 0]), indices.limits[:, 1]).tolist()
        return {indices.joint_names[at]: angles[at] for at in self.joints.tolist()}

    def _add(self, group: int, columns: slice) -> None:
        transmission = self._transmission
        joints = np.array(sorted(transmission.routing.groups[group].joints))
        weights = self._weights[columns]
        count = len(weights)

        def held(rows: Array, sums: Array, start: Array) -> Array:
            start = start + np.linalg.pinv(rows) @ (sums - rows @ start)
            return transmission.hold(frozenset([group]), Request(start, sums=(rows, sums)))[-1].found.pose

        middle = transmission.base.copy()
        sweeps = np.array([transmission.plan.joints[at].sweep for at in joints])
        middle[joints] = sweeps.mean(axis=1)
        ends = np.sort(weights[:, joints, None] * sweeps, axis=2).sum(axis=1)
        for row, pair in zip(weights, ends, strict=True):  # its cords may not take it as far as its stops
            pair[:] = [row @ held(row[None], np.array([end]), middle) for end in pair]
        starts = self._starts[columns] = ends[:, 0]
        ranges = self.ranges[columns] = np.maximum(ends[:, 1] - starts, 1e-6)

        # Corners are where a routing falls short, and the points between them show a bend.
        draws = np.random.default_rng(0).uniform(-0.3, 1.3, (4 + 4 * count, count)).clip(0, 1)
        probes = np.vstack([np.linspace(0, 1, 5)[:, None] * np.ones(count), np.eye(count), 1 - np.eye(count), draws])
        poses = np.array([held(weights, starts + ranges * each, middle)[joints] for each in probes])
        terms = np.column_stack([np.ones(len(probes)), probes])
        fit = np.linalg.lstsq(terms, poses, rcond=None)[0]
        self._origin[joints], self._slopes[joints, columns] = fit[0], fit[1:].T
        if np.abs((terms @ fit - poses) / _units(transmission)[joints]).max() < ANGLE_TOLERANCE / 4:
            return
        if count not in _NODES:
            self._untabulated.add(group)
            return
        pose, table = middle, []
        for node in product(np.linspace(0, 1, _NODES[count]), repeat=count):
            pose = held(weights, starts + ranges * node, pose if node[-1] else middle)
            table.append(pose[joints])
        self._tables.append(_Table(joints, columns, np.reshape(table, (*[_NODES[count]] * count, -1))))


def is_dexterous(transmission: Transmission) -> bool:
    """Whether some finger has more freedom than its closure."""
    routing = transmission.routing
    fingers = routing.knuckles.values()
    if all(sum(bool(each.joints & knuckles) for each in routing.channels.values()) < 2 for knuckles in fingers):
        return False
    groups = _coordinate_weights(transmission).items()
    return any(sum(len(rows) for at, rows in groups if routing.groups[at].joints & own) > 1 for own in fingers)


def _units(transmission: Transmission) -> Array:
    """The angle of each joint that counts as a radian."""
    return np.array([SLIDER_UNIT if joint.is_slider else 1.0 for joint in transmission.plan.joints])


def _coordinate_weights(transmission: Transmission) -> dict[int, Array]:
    """By the number of each group that has a knuckle: a row of weights on the hand's joints for each coordinate."""
    routing = transmission.routing
    middle = transmission.indices.curled(0.5)
    weights = {}
    for number, group in enumerate(routing.groups):
        if not any(group.joints & knuckles for knuckles in routing.knuckles.values()):
            continue
        balance = Balance(transmission.plan, transmission.configuration, group.joints, group.channels)
        terms = balance.linearise(middle, Load(middle, {}))
        levers = balance.actuation(terms, np.zeros(len(group.channels)))[0]
        ties = terms.normals[terms.is_equality]
        free = null_space(ties) if len(ties) else balance.identity
        motions, sizes, _ = np.linalg.svd(free @ free.T @ (levers / np.linalg.norm(levers, axis=0).clip(1e-9)))
        if not (count := int((sizes > max(_MIN_LEVER * sizes[0], 1e-9)).sum())):
            continue
        # The most independent joints each start a coordinate. Any other joins the one that it moves most like.
        motions = motions[:, :count]
        leaders = np.sort(qr(motions.T, pivoting=True, mode="r")[1][:count])
        likeness = motions @ np.linalg.inv(motions[leaders])
        signs = np.sign(likeness.round(6)) * (np.abs(likeness).argmax(axis=1)[:, None] == np.arange(count))
        weights[number] = np.zeros((count, len(middle)))
        weights[number][:, balance.joints] = (signs / np.abs(signs).sum(axis=0)).T / balance.scales
    return weights
