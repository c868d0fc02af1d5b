"""What the actions of `control_msgs` do. It needs none of their messages, which have no wheels."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tendon_hand import HandDescription, HandState, InputError
from tendon_hand.description.hand_description import plan_of
from tendon_hand.description.statics import transmission_of
from tendon_hand.logs.trajectory import Code, Trajectory

Send = Callable[[str, dict[str, float]], object]
"""Takes a verb, and its values by name."""

_GRIP_RAMP = 1.0  # s in which the gripper's command rises
_GRIP_TIMEOUT = 10.0  # s
_REACHED = 0.05  # of closure
_STILL = 0.005  # of closure, over `_STILL_FOR`
_STILL_FOR = 0.3  # s


class Outcome(NamedTuple):
    code: Code = Code.SUCCESSFUL
    reason: str = ""


class Motion(NamedTuple):
    """Of one joint or finger, at one instant; or the tolerances on those, where 0 or less means none."""

    position: float
    velocity: float = 0.0
    acceleration: float = 0.0


class Goal(ABC):
    """An action's goal, which the node updates as the hand's time passes.

    Attributes:
        names: The fingers and joints that it drives. Another command to one of them ends it.
        on_progress: Called after each update that does not end it.
        on_end: Called once.
    """

    def __init__(self, names: list[str]) -> None:
        self.names = list(names)
        self.on_progress: Callable[[], None] = lambda: None
        self.on_end: Callable[[Outcome], None] = lambda _: None

    @abstractmethod
    def update(self, now: float, state: HandState, send: Send) -> Outcome | None:
        """The outcome, once there is one. `now` is the hand's time [s]."""


@dataclass(frozen=True)
class Tolerances:
    """By name; and for how long after its last point a trajectory may still reach its goal [s]."""

    path: Mapping[str, Motion]
    goal: Mapping[str, Motion]
    goal_time: float = 0.0


class TrajectoryGoal(Goal):
    """Judges a trajectory that the node follows, as FollowJointTrajectory.action describes.

    Attributes:
        desired: By name, at the last update.
        actual: Likewise.
        elapsed: Since the time that the trajectory's points count from [s].
    """

    def __init__(self, description: HandDescription, trajectory: Trajectory, tolerances: Tolerances) -> None:
        super().__init__(trajectory.names)
        self.desired: dict[str, Motion] = {}
        self.actual: dict[str, Motion] = {}
        self.elapsed = 0.0
        self._description = description
        self._homes = {joint.name: joint.home for joint in plan_of(description).joints}
        self._trajectory = trajectory
        self._tolerances = tolerances

    def update(self, now: float, state: HandState, send: Send) -> Outcome | None:
        trajectory = self._trajectory
        period = now - trajectory.start - self.elapsed
        self.elapsed = now - trajectory.start
        positions = state.angles | state.closures
        # A closure is linear in its angles, counted from the open hand.
        a_second_on = {joint: self._homes[joint] + speed for joint, speed in state.speeds.items()}
        speeds = state.speeds | self._description.closures(a_second_on)
        before = self.actual
        self.actual = {}
        for name in self.names:
            speed = speeds.get(name, 0.0)
            acceleration = (speed - before[name].velocity) / period if before and period > 0 else 0.0
            self.actual[name] = Motion(positions[name], speed, acceleration)
        self.desired = {name: Motion(*values) for name, values in trajectory.motion_at(now).items()}
        if now < trajectory.end:
            miss = self.elapsed >= 0 and self._first_miss(self._tolerances.path)
            return Outcome(Code.PATH_TOLERANCE_VIOLATED, f"at {self.elapsed:.2f} s, {miss}") if miss else None
        if not (miss := self._first_miss(self._tolerances.goal)):
            return Outcome()
        if (late := now - trajectory.end) >= self._tolerances.goal_time:
            return Outcome(Code.GOAL_TOLERANCE_VIOLATED, f"{late:.2f} s after the last point, {miss}")
        return None

    def _first_miss(self, tolerances: Mapping[str, Motion]) -> str:
        for name, limits in tolerances.items():
            for part, limit, desired, actual in zip(
                Motion._fields, limits, self.desired[name], self.actual[name], strict=True
            ):
                if 0 < limit < abs(desired - actual):
                    return f"the {part} of {name} is off by {abs(desired - actual):.3g}, and its tolerance is {limit:g}"
        return ""


class _Finger:
    """A finger's statics, which relate its cord's tension to the force at its tip by virtual work."""

    def __init__(self, description: HandDescription, name: str) -> None:
        curves = transmission_of(description.statics)
        poses = {each.closure: each for each in reversed(curves.curve(name).equilibria)}
        self._closures = sorted(poses)
        self._tensions = [poses[closure].tension for closure in self._closures]
        tips = np.array([poses[closure].fingertip for closure in self._closures])
        path = np.cumsum(np.linalg.norm(np.diff(tips, axis=0, prepend=tips[:1]), axis=1))
        travels = np.array([sum(curves.at(name, closure)[1].values()) for closure in self._closures])
        # Over a tenth of the closure, since the poses are not evenly spaced.
        ends = np.clip(np.add.outer([-0.05, 0.05], self._closures), 0.0, self._closures[-1])
        tip_moves, cord_moves = (np.ptp(np.interp(ends, self._closures, each), axis=0) for each in (path, travels))
        self._leverages = np.maximum(tip_moves, 1e-9) / np.maximum(cord_moves, 1e-9)
        self._cords = [description.drive_params[drive].cord for drive in description.closers[name]]
        self._max_tension = min(
            next(each for each in plan_of(description).fingers if each.name == name).flex_tensions.values()
        )

    def tension_for(self, force: float, closure: float) -> float:
        """No more than `flex` would pull."""
        springs, leverage = self._at(closure)
        return min(springs + force * leverage, self._max_tension)

    def force(self, state: HandState, closure: float) -> float:
        springs, leverage = self._at(closure)
        return max(max(state.tensions.get(cord, 0.0) for cord in self._cords) - springs, 0.0) / leverage

    def _at(self, closure: float) -> tuple[float, float]:
        springs, leverage = (np.interp(closure, self._closures, each) for each in (self._tensions, self._leverages))
        return float(springs), float(leverage)


class GripGoal(Goal):
    """Takes every finger to one closure. With a `max_effort` [N] above 0, no fingertip presses harder than that.

    Such a finger closes under a tension that balances its springs and that force, and holds its length on arrival.

    Attributes:
        position: The fingers' mean closure.
        effort: The greatest force at a fingertip, from the tension that its springs do not take [N].
        has_reached: Whether every finger is at the closure.
        is_stalled: Whether the fingers have come to rest short of it.
    """

    def __init__(self, description: HandDescription, closure: float, max_effort: float) -> None:
        super().__init__(list(description.fingers))
        driven = [name for name in self.names if transmission_of(description.statics).curve(name).is_driven]
        if driven and max_effort > 0:
            raise InputError(f"max_effort is for fingers that springs reopen, and {driven[0]} is not one. Give 0.")
        self.position = 0.0
        self.effort = 0.0
        self.has_reached = False
        self.is_stalled = False
        self._fingers = {name: _Finger(description, name) for name in self.names}
        self._closure = min(max(closure, 0.0), 1.0)
        self._max_effort = max_effort
        self._start: tuple[float, dict[str, float]] | None = None
        self._last_move: tuple[float, dict[str, float]] = (0.0, {})
        self._pressing: set[str] = set()

    def update(self, now: float, state: HandState, send: Send) -> Outcome | None:
        closures = dict(state.closures)
        if self._start is None:
            self._start = self._last_move = (now, closures)
            self._pressing = {name for name in closures if self._max_effort > 0 and closures[name] < self._closure}
        began, first = self._start
        share = min((now - began) / _GRIP_RAMP, 1.0)
        targets = {}
        for name, finger in self._fingers.items():
            if name in self._pressing and closures[name] >= self._closure:
                self._pressing.remove(name)
                first[name] = self._closure
            if name in self._pressing:
                send("pull", {name: finger.tension_for(self._max_effort, closures[name])})
            else:
                targets[name] = first[name] + share * (self._closure - first[name])
        if targets:
            send("flex", targets)
        self.position = sum(closures.values()) / len(closures)
        self.effort = max(finger.force(state, closures[name]) for name, finger in self._fingers.items())
        self.has_reached = all(abs(closure - self._closure) < _REACHED for closure in closures.values())
        if share < 1 or any(abs(closures[name] - then) > _STILL for name, then in self._last_move[1].items()):
            self._last_move = (now, closures)
        if now - self._last_move[0] >= _STILL_FOR:
            self.is_stalled = not self.has_reached
            return Outcome()
        return Outcome(Code.GOAL_TOLERANCE_VIOLATED, "it did not come to rest") if now - began > _GRIP_TIMEOUT else None
