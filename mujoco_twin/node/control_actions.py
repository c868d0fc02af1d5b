"""The actions of `control_msgs`, for MoveIt and for whoever would use a ros2_control controller."""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from control_msgs.action import FollowJointTrajectory, GripperCommand
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.duration import Duration
from rclpy.task import Future
from trajectory_msgs.msg import JointTrajectoryPoint

from mujoco_twin.node.command_subscriber import CommandSubscriber
from mujoco_twin.node.goals import ActionGoal, GoalTolerances, GripGoal, Motion, Outcome, TrajectoryGoal
from mujoco_twin.node.twin_node import TwinNode
from tendon_hand import InputError
from tendon_hand.errors import finite
from tendon_hand.logs.trajectory import ErrorCode, TrajectoryError

_FOLLOW = "follow_joint_trajectory"
_GRIP = "gripper_cmd"
_FEEDBACK_PERIOD = 0.05  # s


class ControlActions:
    """Serves `follow_joint_trajectory` and `gripper_cmd`. The hand has one goal at a time."""

    def __init__(self, node: TwinNode) -> None:
        self._node = node
        self._running: tuple[Any, ActionGoal | None] = (None, None)
        self._feedback_due = 0.0
        options = {"cancel_callback": self._cancel, "callback_group": ReentrantCallbackGroup()}
        ActionServer(node, FollowJointTrajectory, _FOLLOW, self._follow_trajectory, **options)
        ActionServer(node, GripperCommand, _GRIP, self._grip, **options)

    async def _follow_trajectory(self, handle: Any) -> FollowJointTrajectory.Result:
        request = handle.request

        def start() -> ActionGoal | None:
            if request.multi_dof_trajectory.joint_names:
                raise TrajectoryError(ErrorCode.INVALID_JOINTS, "no joint here takes a multi_dof_trajectory.")
            path, goal = (_by_name(each) for each in (request.path_tolerance, request.goal_tolerance))
            tolerances = GoalTolerances(path, goal, Duration.from_msg(request.goal_time_tolerance).nanoseconds / 1e9)
            return self._subscriber.pursue_trajectory(request.trajectory, tolerances, _FOLLOW)

        def feedback(goal: TrajectoryGoal) -> FollowJointTrajectory.Feedback:
            errors = {
                name: Motion(*(a - b for a, b in zip(goal.desired[name], goal.actual[name], strict=True)))
                for name in goal.names
            }
            desired, actual, error = (_point(each, goal.elapsed) for each in (goal.desired, goal.actual, errors))
            message = FollowJointTrajectory.Feedback(
                joint_names=goal.names, desired=desired, actual=actual, error=error
            )
            message.header.stamp = self._node.stamp()
            return message

        _, outcome = await self._run(handle, start, feedback)
        return FollowJointTrajectory.Result(error_code=int(outcome.code), error_string=outcome.reason)

    async def _grip(self, handle: Any) -> GripperCommand.Result:
        command = handle.request.command

        def start() -> ActionGoal:
            closure = finite(command.position, "position")
            max_effort = 0.0 if command.max_effort == math.inf else finite(command.max_effort, "max_effort")
            return self._subscriber.pursue(GripGoal(self._node.topics.hand.description, closure, max_effort), _GRIP)

        goal, outcome = await self._run(handle, start, lambda goal: GripperCommand.Feedback(**_grip_fields(goal)))
        if outcome.code:  # its result has no place for the reason
            self._node.get_logger().warning(f"{_GRIP} failed: {outcome.reason}")
        return GripperCommand.Result(**(_grip_fields(goal) if goal else {}))

    async def _run(
        self, handle: Any, start: Callable[[], ActionGoal | None], feedback: Callable[[Any], Any]
    ) -> tuple[Any, Outcome]:
        """Start a goal, and see it to its end. `start` gives None if there is nothing to do."""
        ended = Future(executor=self._node.executor)
        ended.add_done_callback(lambda _: None)  # which wakes the executor, from the thread that ticks

        def send_feedback() -> None:
            if (now := time.monotonic()) >= self._feedback_due:
                self._feedback_due = now + _FEEDBACK_PERIOD
                handle.publish_feedback(feedback(goal))

        goal = None
        outcome = Outcome()
        with self._node.lock:
            try:
                goal = start()
            except InputError as error:
                outcome = Outcome(
                    error.code if isinstance(error, TrajectoryError) else ErrorCode.INVALID_GOAL, str(error)
                )
            self._subscriber.counts["dropped" if outcome.code else "accepted"] += 1
            if goal:
                goal.on_progress = send_feedback
                goal.on_end = ended.set_result
                self._running = (handle, goal)
        if goal:
            outcome = await ended
        if handle.is_cancel_requested:
            handle.canceled()
        elif outcome.code:
            handle.abort()
        else:
            handle.succeed()
        return goal, outcome

    def _cancel(self, handle: Any) -> CancelResponse:
        with self._node.lock:
            if self._running[0] is handle and self._running[1] is self._subscriber.goal:
                self._subscriber.abandon(Outcome(reason="it was cancelled"))
        return CancelResponse.ACCEPT

    @property
    def _subscriber(self) -> CommandSubscriber:
        subscriber = self._node.topics.subscriber
        assert isinstance(subscriber, CommandSubscriber)
        return subscriber


def _by_name(tolerances: Iterable[Any]) -> dict[str, Motion]:
    return {each.name: Motion(each.position, each.velocity, each.acceleration) for each in tolerances}


def _point(motions: Mapping[str, Motion], elapsed: float) -> JointTrajectoryPoint:
    positions, velocities, accelerations = (list(map(float, each)) for each in zip(*motions.values(), strict=True))
    since = Duration(seconds=max(elapsed, 0.0)).to_msg()
    return JointTrajectoryPoint(
        positions=positions, velocities=velocities, accelerations=accelerations, time_from_start=since
    )


def _grip_fields(goal: GripGoal) -> dict[str, Any]:
    return {
        "position": float(goal.position),
        "effort": float(goal.effort),
        "stalled": goal.is_stalled,
        "reached_goal": goal.has_reached,
    }
