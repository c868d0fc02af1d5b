"""A bundle adjustment of one finger: its angles in each frame, with the lens and where each marker was stuck.

The finger is a planar chain. Its frame has x along the open finger, and z along the hinges, away from the camera.
Points in that plane are complex numbers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from tendon_hand.tendons.readings import Array

_SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) / 2  # a marker's corners, in OpenCV's order
_BASE_MARKER = -0.015  # m from the first knuckle, at a guess
_USUAL_FOCAL_LENGTH = 0.85  # of the picture's long side
_PIXEL_NOISE = 0.4  # of a corner; larger residuals count linearly
_TILTS = np.radians([[25, 0, 0], [-25, 0, 0], [0, 25, 0], [0, -25, 0]])  # to start from, since a tilt has a mirror twin
_KEYFRAMES = (12, 300)  # for choosing among those, and for the shared values
# Standard deviations from the first guess [m, rad]. They only settle what the film leaves open.
_LENS_STD = (0.4, 0.05)  # the logarithm of the focal length, and radial distortion
_CAMERA_STD = (1.0, 1.0, 1.0, 1.0, 1.0, 1.0)
_PIVOT_STD = (0.001, 0.001)
_BASE_STD = (0.03, 0.03, 0.02, 0.2, 0.2, 1.0)
_MOUNT_STD = (0.01, 0.002, 0.004, 0.15, 0.15, 1.0)
_SHAKE_STD = (0.03, 0.03, 0.03, 0.05, 0.05, 0.2)
_ANGLE_STD = 2.0


@dataclass(frozen=True)
class MarkerFit:
    """What a film says of one finger.

    Attributes:
        angles: By frame and knuckle [rad]. The zero is only as true as the markers are centred on their links.
        errors: By frame and marker: the RMS distance of its corners from the fit [pixels], or NaN if it was not seen.
        tilt: Of the hinges from the line of sight [rad].
    """

    angles: Array
    errors: Array
    tilt: float


def relative_turns(corners: Array) -> Array:
    """By frame and knuckle: its outer marker's direction over its inner one's, in the picture, as a unit complex."""
    directions = (corners @ [1, 1j]) @ (_SQUARE @ [1, -1j, 0])
    turns = directions[:, 1:] * directions[:, :-1].conj()
    with np.errstate(invalid="ignore"):
        return np.asarray(turns / np.abs(turns))


def fit_finger(corners: Array, pivots: Array, side: float, long_side: int, focal_length: float | None) -> MarkerFit:
    """Fit a film in which each frame shows two neighbouring markers, and some frames show all.

    Args:
        corners: By frame, marker, corner and axis, from the picture's centre [pixels]; NaN where unseen.
        pivots: As `MarkedFinger` has them.
        side: Of a marker [m].
        long_side: Of the picture [pixels].
        focal_length: If the lens was measured, and `corners` are free of its distortion [pixels].
    """
    focal = focal_length or _USUAL_FOCAL_LENGTH * long_side
    chain = min((_Chain(corners, pivots, side, focal, sign) for sign in (1, -1)), key=lambda each: each.first_misfit)
    if focal_length:
        chain.shared_std[:2] = 1e-6
    whole = np.flatnonzero(chain.is_seen.all(axis=1))
    few, many = (whole[np.unique(np.linspace(0, len(whole) - 1, count).astype(int))] for count in _KEYFRAMES)
    starts = np.zeros((len(_TILTS), len(chain.shared_std)))
    starts[:, 5:8] = _TILTS
    _, shared, _ = min((chain.refine(few, start, rounds=6) for start in starts), key=lambda each: each[0])
    _, shared, _ = chain.refine(many, shared, rounds=25)
    every = np.arange(len(corners))
    _, _, own = chain.refine(every, shared, rounds=15, is_shared_free=False)
    misses = chain.project(every, shared, own) - corners
    tilt = np.arccos(Rotation.from_rotvec(shared[5:8]).as_matrix()[2, 2])
    angles = chain.sign * (chain.first_turns + own[:, 6:])
    return MarkerFit(angles, np.sqrt((misses**2).sum(axis=3).mean(axis=2)), float(tilt))


class _Chain:
    """The model, as changes from a first guess that takes the camera to be square on.

    The shared values are the lens (2), the camera's pose (6), each pivot (2) and each marker's pose on its link (6).
    A frame's own are the camera's shake (6) and the knuckles' angles. `sign` is 1 if the finger curls clockwise.
    """

    def __init__(self, corners: Array, pivots: Array, side: float, focal: float, sign: int) -> None:
        self.sign = sign
        self.is_seen = ~np.isnan(corners[:, :, 0, 0])
        self._corners = corners
        self._side = side
        self._focal = focal
        ends = pivots @ [1, sign * 1j]
        self._pivots = ends[:-1]
        self._centres = np.append(_BASE_MARKER, (ends[:-1] + ends[1:]) / 2)
        count = len(self._pivots)
        self.shared_std = np.array(_LENS_STD + _CAMERA_STD + count * _PIVOT_STD + _BASE_STD + count * _MOUNT_STD)
        self._own_std = np.array(_SHAKE_STD + count * (_ANGLE_STD,))

        relative = relative_turns(corners)
        turns = np.angle(relative * np.nanmean(relative, axis=0).conj())
        whole = np.flatnonzero(self.is_seen.all(axis=1))
        most_open = whole[np.argsort(sign * turns[whole].sum(axis=1))[len(whole) // 50]]
        turns -= turns[most_open]
        self.first_turns = np.column_stack([_filled(each) for each in turns.T])
        # The similarity that lays the model's markers on the picture's.
        seen = corners[whole] @ [1, 1j]
        links, origins = _links(self._pivots, self.first_turns[whole])
        model = origins + links * self._centres
        found = seen.mean(axis=2)
        model_spread, found_spread = (each - each.mean(axis=1, keepdims=True) for each in (model, found))
        zoom = (found_spread * model_spread.conj()).sum() / (np.abs(model_spread) ** 2).sum()
        directions = seen @ (_SQUARE @ [1, -1j, 0]) / 2
        self._roll = zoom / abs(zoom)
        self._twists = np.angle((directions / links / self._roll).mean(axis=0))
        scale = np.abs(directions).mean() / side
        self.first_misfit = float(np.abs(found_spread - scale * self._roll * model_spread).mean())
        place = (found / scale - self._roll * model).mean()
        self._position = np.array([place.real, place.imag, focal / scale])

    def project(self, frames: NDArray[np.intp], shared: Array, own: Array) -> Array:
        """The corners in these frames, shaped as those that were seen."""
        count = len(self._pivots)
        lens, camera, pivots, mounts = np.split(shared, [2, 8, 8 + 2 * count])
        mounts = mounts.reshape(-1, 6)
        askew = Rotation.from_rotvec(mounts[:, 3:]).as_matrix()
        squares = self._side * _SQUARE @ askew.transpose(0, 2, 1)
        flat = np.exp(1j * self._twists)[:, None] * (squares @ [1, 1j, 0])
        flat += (self._centres + mounts[:, :2] @ [1, 1j])[:, None]
        depths = squares[:, :, 2] + mounts[:, 2:3]
        links, origins = _links(self._pivots + pivots.reshape(-1, 2) @ [1, 1j], self.first_turns[frames] + own[:, 6:])
        flat = self._roll * (origins[:, :, None] + links[:, :, None] * flat)
        points = np.stack([flat.real, flat.imag, np.broadcast_to(depths, flat.shape)], axis=3).reshape(len(own), -1, 3)
        turn = Rotation.from_rotvec(camera[3:] + own[:, 3:6]).as_matrix()
        zoom = np.exp(lens[0])  # the distance goes with it, so that the finger keeps its size in the picture
        position = (self._position + camera[:3] + own[:, :3]) * [1, 1, zoom]
        points = points @ turn.transpose(0, 2, 1) + position[:, None]
        rays = points[:, :, :2] / points[:, :, 2:]
        pixels = zoom * self._focal * rays * (1 + lens[1] * (rays**2).sum(axis=2, keepdims=True))
        return np.asarray(pixels.reshape(len(own), -1, 4, 2))

    def refine(
        self, frames: NDArray[np.intp], shared: Array, rounds: int, is_shared_free: bool = True
    ) -> tuple[float, Array, Array]:
        """Levenberg-Marquardt with a Huber loss. Returns the cost, the shared values and each frame's own.

        Frames are eliminated by a Schur complement, which SciPy's solvers cannot do, so the time is linear in them.
        """
        corners = self._corners[frames]
        own_weights = self._own_std**-2
        shared_weights = self.shared_std**-2

        def residuals(shared: Array, own: Array) -> Array:
            return np.nan_to_num(self.project(frames, shared, own) - corners).reshape(len(frames), -1) / _PIXEL_NOISE

        def costs(shared: Array, own: Array) -> Array:
            sizes = np.abs(residuals(shared, own))
            loss = np.where(sizes < 1, sizes**2, 2 * sizes - 1).sum(axis=1)
            return np.asarray(loss + own**2 @ own_weights + shared**2 @ shared_weights / len(frames))

        own = np.zeros((len(frames), len(own_weights)))
        cost = costs(shared, own)
        damping = np.full(len(frames), 1e-3)
        for _ in range(rounds):
            misses = residuals(shared, own)
            weights = 1 / np.sqrt(np.maximum(np.abs(misses), 1.0))[:, :, None]
            by_own = weights * _jacobian(partial(residuals, shared), own)
            misses = weights * misses[:, :, None]
            normal = by_own.transpose(0, 2, 1) @ by_own + np.diag(own_weights)
            inverse = np.linalg.inv(normal * (1 + damping[:, None, None] * np.eye(len(own_weights))))
            own_step = -inverse @ (by_own.transpose(0, 2, 1) @ misses + (own_weights * own)[:, :, None])
            shared_step = np.zeros(len(shared))
            if is_shared_free:
                by_shared = weights * _jacobian(partial(residuals, own=own), shared)
                cross = by_shared.transpose(0, 2, 1) @ by_own
                stacked = by_shared.reshape(-1, len(shared))
                reduced = (stacked.T @ stacked + np.diag(shared_weights)) * (1 + damping[0] * np.eye(len(shared)))
                reduced -= (cross @ inverse @ cross.transpose(0, 2, 1)).sum(axis=0)
                gradient = stacked.T @ misses.ravel() + shared_weights * shared + (cross @ own_step).sum(axis=0)[:, 0]
                shared_step = -np.linalg.solve(reduced, gradient)
                own_step -= inverse @ cross.transpose(0, 2, 1) @ shared_step[:, None]
            trial = costs(shared + shared_step, own + own_step[:, :, 0])
            is_better = np.full(len(frames), trial.sum() < cost.sum()) if is_shared_free else trial < cost
            has_converged = np.abs(trial - cost).sum() < 1e-3 * cost.sum()
            shared = shared + is_better[0] * shared_step
            own = own + is_better[:, None] * own_step[:, :, 0]
            cost = np.where(is_better, trial, cost)
            damping *= np.where(is_better, 0.1, 30.0)
            if has_converged and damping.min() < 1e-5:
                break
        return float(cost.sum()), shared, own


def _links(pivots: Array, turns: Array) -> tuple[Array, Array]:
    """By frame and link: the rotation and the shift that take its points from the open pose to this one."""
    rotations = np.exp(1j * np.cumsum(np.pad(turns, ((0, 0), (1, 0))), axis=1))
    shifts = np.cumsum(-np.diff(rotations, axis=1) * pivots, axis=1)
    return rotations, np.pad(shifts, ((0, 0), (1, 0)))


def _jacobian(function: Callable[[Array], Array], at: Array) -> Array:
    """By forward differences, along the last axis of `at`."""
    value = function(at)
    return np.stack([(function(at + step) - value) / 1e-7 for step in 1e-7 * np.eye(at.shape[-1])], axis=-1)


def _filled(values: Array) -> Array:
    known = np.flatnonzero(~np.isnan(values))
    return np.asarray(np.interp(np.arange(len(values)), known, values[known]))
