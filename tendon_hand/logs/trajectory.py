"""A `JointTrajectory`, checked and sampled: for the node that follows it, and for the reader of a bag."""

from collections.abc import Collection, Mapping
from enum import IntEnum
from typing import Any

import numpy as np

from tendon_hand.errors import InputError, shown
from tendon_hand.tendons.readings import Array

MAX_POINTS = 10_000
_SAMPLES_AT_ONCE = 100_000
SAMPLE_PERIOD = 0.005  # s between two of its commands


class ErrorCode(IntEnum):
    """The values of `error_code` in FollowJointTrajectory.action."""

    SUCCESSFUL = 0
    INVALID_GOAL = -1
    INVALID_JOINTS = -2
    OLD_HEADER_TIMESTAMP = -3
    PATH_TOLERANCE_VIOLATED = -4
    GOAL_TOLERANCE_VIOLATED = -5


class TrajectoryError(InputError):
    """A refusal that has a code of its own."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code


class Trajectory:
    """Straight between points; or cubic, if each point has velocities.

    Attributes:
        names: Those that it still drives.
        start: What its points count from, in the hand's time [s].
        end: When it is over, in the hand's time [s].
    """

    def __init__(self, message: Any, present: Mapping[str, float], now: float, start: float) -> None:
        """Check a message that has at least one point.

        Args:
            message: The trajectory, with the fields of `trajectory_msgs/JointTrajectory`.
            present: The position of each of its names, from which it sets off.
            now: The hand's time [s].
            start: The hand's time that its points count from [s].

        Raises:
            InputError: A length, a value or a time is wrong.
        """
        names = list(message.joint_names)
        points = message.points
        if len(points) > MAX_POINTS:
            raise InputError(f"{len(points)} points, and the limit is {MAX_POINTS:,}. Send it in parts.")
        if not names or len(set(names)) < len(names):
            raise TrajectoryError(ErrorCode.INVALID_JOINTS, f"joint_names is {shown(names)}. Name each joint once.")
        for number, point in enumerate(points):
            if len(point.positions) != len(names) or len(point.velocities) not in (0, len(names)):
                counts = f"{len(point.positions)} positions and {len(point.velocities)} velocities"
                raise InputError(f"point {number} has {counts}, for {len(names)} names. Give one position a name.")
        times = np.array([point.time_from_start.sec + 1e-9 * point.time_from_start.nanosec for point in points])
        if times[0] < 0 or (np.diff(times) <= 0).any():
            raise InputError("time_from_start must not be negative, and must rise from each point to the next.")
        if (ago := now - start - times[-1]) > 1.0:
            raise TrajectoryError(
                ErrorCode.OLD_HEADER_TIMESTAMP, f"by its header's stamp it ended {ago:.3g} s ago. Leave the stamp 0."
            )
        is_cubic = all(len(point.velocities) for point in points)
        positions = np.array([point.positions for point in points])
        speeds = np.array([point.velocities for point in points]) if is_cubic else np.zeros_like(positions)
        if not (np.isfinite(positions).all() and np.isfinite(speeds).all()):
            raise InputError("a position or velocity is not finite.")
        times += start
        if times[0] > now:
            times = np.insert(times, 0, now)
            positions = np.vstack([[present[name] for name in names], positions])
            speeds = np.vstack([np.zeros(len(names)), speeds])
        self.names = names
        self.start = start
        self.end = float(times[-1])
        self._columns = {name: column for column, name in enumerate(names)}
        self._times = times
        self._positions = positions
        self._speeds = speeds if is_cubic else None

    def at(self, time: float) -> dict[str, float]:
        """By each of `names`: its position."""
        return {name: position for name, (position, *_) in self.motion_at(time).items()}

    def positions_at(self, times: Array) -> dict[str, Array]:
        """As `at`, for many times."""
        positions = np.tile(self._positions[-1], (len(times), 1))
        moving = np.flatnonzero(times < self.end)
        for first in range(0, len(moving), _SAMPLES_AT_ONCE):
            some = moving[first : first + _SAMPLES_AT_ONCE]
            positions[some] = self._between(times[some])[0]
        return {name: positions[:, self._columns[name]] for name in self.names}

    def motion_at(self, time: float) -> dict[str, list[float]]:
        """By each of `names`: its position, velocity and acceleration. After its end it is at rest."""
        last = self._positions[-1]
        rows = np.array([last, 0 * last, 0 * last] if time >= self.end else self._between(time)).T.tolist()
        return {name: rows[self._columns[name]] for name in self.names}

    def release(self, names: Collection[str]) -> None:
        """Stop driving these."""
        self.names = [name for name in self.names if name not in names]

    def _between(self, time: float | Array) -> list[Array]:
        after = np.maximum(np.searchsorted(self._times, time, side="right"), 1)
        span = (self._times[after] - self._times[after - 1])[..., None]
        share = (time - self._times[after - 1])[..., None] / span
        start, end = self._positions[after - 1], self._positions[after]
        straight = start + share * (end - start)
        if self._speeds is None:
            return [straight, (end - start) / span, 0 * start]
        # A cubic Hermite segment, as the straight line and what its end slopes add to it.
        first, last = (span * self._speeds[at] - (end - start) for at in (after - 1, after))
        return [
            straight + share * (1 - share) * ((1 - share) * first - share * last),
            (end - start + (1 - share) * (1 - 3 * share) * first + share * (3 * share - 2) * last) / span,
            ((6 * share - 4) * first + (6 * share - 2) * last) / span**2,
        ]
