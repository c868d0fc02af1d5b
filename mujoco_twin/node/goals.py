"""The goals of the `control_msgs` actions. This module imports none of those messages, which have no wheels."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tendon_hand import HandDescription, HandState
from tendon_hand.logs.trajectory import ErrorCode, Trajectory

Send = Callable[[str, dict[str, float]], object]
"""Takes a verb, and its values by name."""

_GRIP_RAMP = 1.0  # s in which the gripper's command rises
_GRIP_TIMEOUT = 10.0  # s
_GRIPPED = 0.9  # of the force
_REACHED = 0.05  # of closure
_STILL = 0.005  # of closure, over `_STILL_FOR`
_STILL_FOR = 0.3  # s


class Outcome(NamedTuple):
    code: ErrorCode = ErrorCode.SUCCESSFUL
    reason: str = ""


class Motion(NamedTuple):
    """The position, velocity and acceleration of one name; or tolerances on them, where 0 or less means none."""

    position: float
    velocity: float = 0.0
    acceleration: float = 0.0


class ActionGoal(ABC):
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
class GoalTolerances:
    """A trajectory's tolerances by name, and how long after its last point it may still reach its goal [s]."""

    path: Mapping[str, Motion]
    goal: Mapping[str, Motion]
    goal_time: float = 0.0


class TrajectoryGoal(ActionGoal):
    """Judges a trajectory that the node follows, as FollowJointTrajectory.action describes.

    Attributes:
        desired: By name: the trajectory's motion at the last update.
        actual: By name: the hand's motion at the last update.
        elapsed: Since the time that the trajectory's points count from [s].
    """

    def __init__(self, description: HandDescription, trajectory: Trajectory, tolerances: GoalTolerances) -> None:
        super().__init__(trajectory.names)
        self.desired: dict[str, Motion] = {}
        self.actual: dict[str, Motion] = {}
        self.elapsed = 0.0
        self._description = description
        self._homes = {joint.name: joint.home for joint in description.plan.joints}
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
            return Outcome(ErrorCode.PATH_TOLERANCE_VIOLATED, f"at {self.elapsed:.2f} s, {miss}") if miss else None
        if not (miss := self._first_miss(self._tolerances.goal)):
            return Outcome()
        if (late := now - trajectory.end) >= self._tolerances.goal_time:
            return Outcome(ErrorCode.GOAL_TOLERANCE_VIOLATED, f"{late:.2f} s after the last point, {miss}")
        return None

    def _first_miss(self, tolerances: Mapping[str, Motion]) -> str:
        for name, limits in tolerances.items():
            for part, limit, desired, actual in zip(
                Motion._fields, limits, self.desired[name], self.actual[name], strict=True
            ):
                if 0 < limit < abs(desired - actual):
                    return f"the {part} of {name} is off by {abs(desired - actual):.3g}, and its tolerance is {limit:g}"
        return ""


class GripGoal(ActionGoal):
    """Takes every finger to one closure. With a `max_effort` [N] above 0, each grips what it meets with that force.

    Attributes:
        position: The fingers' mean closure.
        effort: The greatest of the fingers' contact forces [N].
        has_reached: Whether every finger is at the closure.
        is_stalled: Whether the fingers have come to rest short of it.
    """

    def __init__(self, description: HandDescription, closure: float, max_effort: float) -> None:
        super().__init__(list(description.fingers))
        self.position = 0.0
        self.effort = 0.0
        self.has_reached = False
        self.is_stalled = False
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
            if self._pressing:
                send("grip", {name: self._max_effort for name in self.names if name in self._pressing})
        began, first = self._start
        share = min((now - began) / _GRIP_RAMP, 1.0)
        targets = {}
        for name in self.names:
            if name in self._pressing and closures[name] >= self._closure:
                self._pressing.remove(name)
                first[name] = self._closure
            if name not in self._pressing:
                targets[name] = first[name] + share * (self._closure - first[name])
        if targets:
            send("flex", targets)
        self.position = sum(closures.values()) / len(closures)
        self.effort = max(state.contact_forces.values(), default=0.0)
        self.has_reached = all(abs(closure - self._closure) < _REACHED for closure in closures.values())
        forces = [state.contact_forces.get(name, 0.0) for name in self._pressing]
        is_building = (
            min(forces, default=self._max_effort) < _GRIPPED * self._max_effort and now - began < _GRIP_TIMEOUT / 2
        )
        if (
            share < 1
            or is_building
            or any(abs(closures[name] - then) > _STILL for name, then in self._last_move[1].items())
        ):
            self._last_move = (now, closures)
        if now - self._last_move[0] >= _STILL_FOR:
            self.is_stalled = not self.has_reached
            return Outcome()
        return (
            Outcome(ErrorCode.GOAL_TOLERANCE_VIOLATED, "it did not come to rest")
            if now - began > _GRIP_TIMEOUT
            else None
        )
