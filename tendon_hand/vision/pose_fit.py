"""The pose, among those that a robot hand can hold, that best matches a person's fingertips and finger shapes."""

from collections.abc import Mapping
from itertools import combinations

import daqp
import numpy as np
from scipy.spatial.distance import cdist

from tendon_hand.description.pose_space import PoseSpace
from tendon_hand.description.transmission import Transmission
from tendon_hand.tendons.elementwise import Values
from tendon_hand.tendons.readings import Array
from tendon_hand.vision.finger_roles import SHARES, pinching_pairs
from tendon_hand.vision.landmarks import CHAINS, in_palm_frame
from tendon_hand.vision.skeleton import Clearances, Skeleton, interpolation
from tendon_hand.vision.smoothing import blended

# Weights on errors in finger lengths. That of the vector between two fingertips is 1.
_TIP_WEIGHT = 0.5  # a fingertip, from its finger's root
_JOINT_WEIGHT = 0.3  # a joint, from its finger's root
_PINCH_WEIGHT = 12.0  # the gap in a full pinch
_CURL_WEIGHT = 0.2  # a radian away from the pose that the fingers' curls alone would give
_END_WEIGHT = 0.4  # added to that for a finger that is flat or in a fist, which the landmarks understate
_OVERLAP_WEIGHT = 30.0
_DAMPING = 0.5  # the share of its greatest curvature that a term which cannot be met adds to a step's
_SQUEEZE = 0.6  # the share of their clearance that two fingertips give up in a pinch
_STEPS = 3
_MAX_STEP = 0.6  # rad
_MARGIN = 0.15  # finger lengths, within which two spheres may meet in one step
_PINCH_SAMPLES = 1000  # poses, among which the search for the best pinch finds its starts
_PINCH_STARTS = 4
_PINCH_STEPS = 20
_PHALANGES = np.array([0.0, 0.44, 0.74, 1.0])  # where a person's joints are along a finger


class PoseFit:
    """A few Gauss-Newton steps in the hand's `PoseSpace`, each a quadratic program that keeps the fingers apart.

    The search starts from the fingers' curls, and in a pinch from the hand's own best pinch, so it needs no memory.

    Attributes:
        axes: The robot palm's, as rows in the world frame: along the fingers, towards the thumb, and out of the palm.
    """

    def __init__(self, transmission: Transmission, follows: Mapping[str, str], natural: Mapping[str, str]) -> None:
        """`follows` and `natural` are each finger's role and its default. Where they differ, only curl counts."""
        self.space = space = PoseSpace(transmission)
        self._indices = indices = transmission.indices
        self._base = transmission.base
        thumbs = [finger for finger, role in natural.items() if role == "thumb"]
        self._skeleton = skeleton = Skeleton(transmission, thumbs)
        others = [finger for finger in follows if finger not in thumbs] or thumbs
        self._length = float(np.mean([skeleton.distances[finger][-1] for finger in others]))
        self.axes = self._palm_axes(sorted(others, key=lambda finger: list(SHARES).index(natural[finger])), thumbs)
        shares = {finger: SHARES[role] for finger, role in follows.items()}
        self._curling = np.zeros((len(self._base), 5))
        for finger, knuckles in indices.knuckles.items():
            self._curling[knuckles] = np.outer(indices.spans[knuckles], shares[finger])
        self._curls = np.zeros((len(space.ranges), 5))
        for finger in others:
            self._curls[space.of_finger[finger]] = shares[finger]

        # A hand's size is its fingers' length, plus their roots' distance from the thumb's if it has one.
        self._size_weights = np.mean([SHARES[natural[finger]] for finger in others], axis=0)
        roots = {finger: skeleton.opened[rows[0]] for finger, rows in skeleton.chains.items()}
        spans = [np.linalg.norm(roots[finger] - roots[thumb]) for thumb in thumbs[:1] for finger in others]
        self._has_thumb = bool(spans)
        self._size = self._length + float(np.mean(spans or 0.0))

        # Each term compares a sum of the robot's points with a sum of the landmarks, scaled by a finger or the hand.
        placed = [each for each in follows if follows[each] == natural[each] and others != thumbs]
        unit = np.eye(len(skeleton.opened))
        tips = {finger: unit[rows[-1]] for finger, rows in skeleton.chains.items()}
        chains = {finger: np.tensordot(share, np.eye(21)[CHAINS[:, 1:]], 1) for finger, share in shares.items()}
        robot, human, weights, sizes = [], [], [], []
        for finger in placed:
            rows, distances = skeleton.chains[finger], skeleton.distances[finger]
            robot += list(unit[rows[1:]] - unit[rows[0]])
            places = interpolation(distances[1:] / distances[-1], _PHALANGES) @ chains[finger]
            human += list(distances[-1] * (places - chains[finger][0]))
            weights += [_JOINT_WEIGHT] * (len(rows) - 2) + [_TIP_WEIGHT]
            sizes += [np.append(shares[finger], 0.0)] * (len(rows) - 1)
        pinches = pinching_pairs(follows)
        pairs = [{*pair} for pair in combinations(placed, 2) if follows[pair[0]] != follows[pair[1]]]
        pairs += [{*pair} for pair in dict.fromkeys(pinches.values()) if {*pair} not in pairs]
        self._pinch_rows = np.zeros((4, len(weights) + len(pairs)))
        for one, other in map(sorted, pairs):
            self._pinch_rows[[at for at, pair in pinches.items() if {*pair} == {one, other}], len(weights)] = 1.0
            robot.append(tips[one] - tips[other])
            human.append(self._size * (chains[one][-1] - chains[other][-1]))
            weights.append(float(one in placed and other in placed))
            sizes.append(np.eye(6)[-1])
        self._robot_terms, self._human_terms = np.reshape(robot, (-1, len(unit))), np.reshape(human, (-1, 21))
        self._weights, self._sizes = np.array(weights), np.reshape(sizes, (-1, 6))

        spreads = np.isin(np.arange(len(self._base)), space.joints) & (indices.spans == 0)
        can_dodge = thumbs + [finger for finger, knuckles in indices.knuckles.items() if spreads[knuckles].any()]
        self._clearances = Clearances(skeleton, can_dodge)
        self._pinch_spheres = np.zeros((4, len(self._clearances.least)))
        self._pinching, self._pinches = np.zeros((2, 4, len(space.ranges)))
        draws = np.random.default_rng(0).uniform(-0.1, 1.1, (_PINCH_SAMPLES, len(space.ranges))).clip(0, 1)
        clouds = np.array([skeleton.points(space.linearised(each)[0]) for each in draws])
        for at, pair in pinches.items():
            self._pinch_spheres[at] = self._clearances.between_tips(*pair)
            self._pinching[at] = space.of_finger[pair[0]] | space.of_finger[pair[1]]
            gaps = cdist(*(clouds[:, skeleton.chains[finger][-1]] for finger in pair))
            nearest = gaps.min(axis=1).argsort()[:_PINCH_STARTS]
            starts = np.where(space.of_finger[pair[0]], draws[nearest], draws[gaps[nearest].argmin(axis=1)])
            self._pinches[at] = self._best_pinch(at, starts)

    def aligned(self, points: Array) -> Array:
        """Landmarks from the wrist, turned, mirrored and scaled to the robot's palm [m]."""
        return in_palm_frame(points) @ self.axes * (self._size / self._measure(points)[-1])

    def coordinates(self, points: Array, curls: Array, pinches: Array) -> Array:
        """The best pose in `space`. `curls` are by the person's finger, and `pinches` by all but the thumb."""
        targets = self._human_terms @ in_palm_frame(points) @ self.axes / (self._sizes @ self._measure(points))[:, None]
        start = self.space.coordinates(self._base + self._curling @ curls)
        weights, least = self._weights, self._clearances.least
        if pinches.any():
            start = blended(start, self._pinches, pinches[:, None] * self._pinching)
            closing = np.minimum(pinches @ self._pinch_rows, 1.0)
            targets *= 1 - closing[:, None]
            weights = weights + _PINCH_WEIGHT * closing**2
            least = least * (1 - _SQUEEZE * np.minimum(pinches @ self._pinch_spheres, 1.0))
        stiffness = _CURL_WEIGHT + _END_WEIGHT * self._curls @ (2 * curls - 1) ** 2 * (1 - pinches.max())
        return self._descend(start, start, stiffness, weights, targets, least, _STEPS)

    def coordinates_of(self, angles: Mapping[str, float]) -> Array:
        """The coordinates of a pose of the robot. A joint that is left out is open."""
        homes = zip(self._indices.joint_names, self._base.tolist(), strict=True)
        return self.space.coordinates(np.array([angles.get(joint, home) for joint, home in homes]))

    def targets(self, coordinates: Array) -> dict[str, float]:
        """The angles, by joint."""
        return self.space.named(coordinates)

    def _measure(self, points: Array) -> Array:
        """The length of each of the person's fingers, and then the size of the hand."""
        chains = points[CHAINS[:, 1:]]
        lengths = np.sqrt(((chains[:, 1:] - chains[:, :-1]) ** 2).sum(axis=2)).sum(axis=1)
        spans = np.sqrt(((chains[:, 0] - chains[0, 0]) ** 2).sum(axis=1))
        return np.append(lengths, self._size_weights @ (lengths + self._has_thumb * spans))

    def _descend(
        self, start: Array, rest: Array, stiffness: Values, weights: Array, targets: Array, least: Array, steps: int
    ) -> Array:
        """Minimise the weighted terms, plus `stiffness` times the distance from `rest`."""
        count, ranges = len(start), self.space.ranges
        weights = weights[:, None] / self._length
        robot, targets = weights * self._robot_terms, weights * targets
        springs, reach, damping = (stiffness * ranges) ** 2, _MAX_STEP / ranges, _DAMPING * ranges
        # The last variable is the fingers' overlap, so that each program has a solution.
        diagonal = np.diag(np.append(springs, (_OVERLAP_WEIGHT / self._length) ** 2))
        slope, here = np.zeros(count + 1), start
        for _ in range(steps):
            angles, slopes = self.space.linearised(here)
            points = self._skeleton.points(angles)
            jacobians = self._skeleton.jacobians(slopes)
            jacobian = (robot @ jacobians).reshape(3 * len(robot), count)
            errors = (robot @ points - targets).ravel()
            curvature = diagonal.copy()
            curvature[:count, :count] += jacobian.T @ jacobian
            curvature.ravel()[: -1 : count + 2] += np.abs(errors) @ np.abs(jacobian) * damping
            slope[:count] = errors @ jacobian + springs * (here - rest)
            parting, needed = self._clearances.constraints(points, jacobians, least, _MARGIN * self._length)
            rows = np.ones((len(needed), count + 1))
            rows[:, :count] = parting
            low = np.concatenate([np.maximum(-here, -reach), [0.0], needed])
            high = np.full(len(low), 1e30)
            high[:count] = np.minimum(1 - here, reach)
            step, _, flag, _ = daqp.solve(curvature, slope, rows, high, low, np.zeros(len(low), np.intc))
            if flag > 0:
                here = np.minimum(np.maximum(here + step[:count], 0.0), 1.0)
        return here

    def _best_pinch(self, pinch: int, starts: Array) -> Array:
        """Where one pinch's tips come nearest, with the fingers about half curled if there is a choice."""
        row = self._pinch_rows[pinch]
        rest = self.space.coordinates(self._base + self._curling @ np.full(5, 0.4))
        no_clearances, nothing = np.full(len(self._clearances.least), -1.0), np.zeros((len(row), 3))

        def cost(coordinates: Array) -> float:
            gap = row @ self._robot_terms @ self._skeleton.points(self.space.linearised(coordinates)[0]) / self._length
            return float(np.linalg.norm(gap) + 0.01 * np.linalg.norm((coordinates - rest) * self.space.ranges))

        found = [self._descend(each, rest, 0.02, row, nothing, no_clearances, _PINCH_STEPS) for each in (rest, *starts)]
        return min([*found, *starts], key=cost)

    def _palm_axes(self, fingers: list[str], thumbs: list[str]) -> Array:
        """`fingers` are in order from the thumb. The axes are left-handed where the robot is the other hand."""
        skeleton, opened = self._skeleton, self._skeleton.opened
        roots, tips = ([skeleton.chains[finger][end] for finger in fingers] for end in (0, -1))
        along = (opened[tips] - opened[roots]).sum(axis=0)
        closing = (skeleton.points(self._base + 0.05 * self._indices.spans) - opened)[tips].sum(axis=0)
        across = np.cross(along, closing)
        beside = opened[roots[0]] - opened[roots[-1]]
        if len(fingers) < 2 and thumbs:
            beside = opened[skeleton.chains[thumbs[0]][-1]] - opened[roots[0]]
        axes = np.array([along, across if across @ beside >= 0 else -across, closing])
        left, _, right = np.linalg.svd(axes / np.linalg.norm(axes, axis=1, keepdims=True).clip(1e-12))
        return np.asarray(left @ right)
