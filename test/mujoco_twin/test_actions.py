"""The goals of `follow_joint_trajectory` and `gripper_cmd`, and the actions where ROS has their messages."""

import pytest

pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")

from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from hardware_support import write_spec
from rclpy.action import ActionClient
from ros_support import path

from mujoco_twin.node.goals import GoalTolerances, GripGoal, Motion, TrajectoryGoal
from support import ROOT
from tendon_hand import Hand
from tendon_hand.logs.trajectory import ErrorCode, Trajectory

ARM = ROOT / "examples/arm/hand.yaml"
LAG = 0.2 * 200 / 8000  # m: the slide's speed, times its damping over its stiffness
PERIOD = 0.005


@pytest.fixture(scope="module")
def arm():
    return Hand.load(ARM)


def pursue(hand, goal, trajectory=None):
    hand.reset()
    while True:
        if trajectory:
            hand.move(trajectory.at(hand.time + PERIOD))
        hand.advance(PERIOD)
        if outcome := goal.update(hand.time, hand.state(), lambda verb, values: getattr(hand, verb)(values)):
            return outcome


@pytest.mark.parametrize(
    ("on_the_way", "at_the_end", "spare_time", "code", "ends"),
    [
        (Motion(-1), Motion(0), 0, ErrorCode.SUCCESSFUL, (0.5, 0.51)),
        (Motion(3 * LAG), Motion(LAG / 5), 1, ErrorCode.SUCCESSFUL, (0.51, 1)),
        (Motion(0), Motion(0, velocity=1e-3), 2, ErrorCode.SUCCESSFUL, (0.55, 2)),
        (Motion(LAG / 5), Motion(0), 1, ErrorCode.PATH_TOLERANCE_VIOLATED, (0, 0.1)),
        (Motion(0), Motion(LAG / 5), 0, ErrorCode.GOAL_TOLERANCE_VIOLATED, (0.5, 0.51)),
        (Motion(0), Motion(1e-12), 0.1, ErrorCode.GOAL_TOLERANCE_VIOLATED, (0.6, 0.61)),
    ],
)
def test_a_trajectory_is_held_to_its_tolerances(arm, on_the_way, at_the_end, spare_time, code, ends):
    trajectory = Trajectory(path(["reach"], (0.5, 0.1)), {"reach": 0.0}, 0.0, 0.0)
    tolerances = GoalTolerances({"reach": on_the_way}, {"reach": at_the_end}, spare_time)
    outcome = pursue(arm, TrajectoryGoal(arm.description, trajectory, tolerances), trajectory)
    assert outcome.code == code and ends[0] - 1e-6 <= arm.time <= ends[1]
    assert ("reach" in outcome.reason) == bool(code)


def test_a_gripper_reaches_its_closure_with_or_without_a_limit(hand):
    for max_effort in (0, 0.5):
        goal = GripGoal(hand.description, 0.5, max_effort)
        assert pursue(hand, goal).code == ErrorCode.SUCCESSFUL and goal.has_reached and not goal.is_stalled
        assert hand.state().closures["index"] == pytest.approx(0.5, abs=0.02)


def test_a_blocked_fingertip_presses_with_max_effort(hand, tmp_path):
    tip = hand.statics.fingertip("index", hand.statics.tension("index", 0.15))
    stop = {"shape": "box", "size": [0.02, 0.012, 0.02], "position": tip.tolist(), "kind": "static"}
    blocked = Hand.load(write_spec(tmp_path / "stop.yaml", objects={"stop": stop}))
    for max_effort in (0.2, 0.5):
        goal = GripGoal(blocked.description, 0.9, max_effort)
        assert pursue(blocked, goal).code == ErrorCode.SUCCESSFUL and goal.is_stalled and not goal.has_reached
        assert blocked.state().contact_forces["index"] == pytest.approx(max_effort, rel=0.25)
        assert goal.effort == pytest.approx(max_effort, rel=0.25)


def test_the_actions_give_feedback_and_each_error_code(peer):
    pytest.importorskip("control_msgs", reason="it has no wheel, and no sourced ROS has it")
    from control_msgs.action import FollowJointTrajectory, GripperCommand
    from control_msgs.msg import JointTolerance

    peer.twin(spec=ARM, publish_rate=25)
    follow = ActionClient(peer.node, FollowJointTrajectory, "follow_joint_trajectory")
    grip = ActionClient(peer.node, GripperCommand, "gripper_cmd")
    peer.until(lambda: follow.server_is_ready() and grip.server_is_ready())
    feedback = []

    def answer(future):
        peer.until(future.done)
        return future.result()

    def start(client, goal):
        return answer(client.send_goal_async(goal, lambda message: feedback.append(message.feedback)))

    def code_of(trajectory, **more):
        handle = start(follow, FollowJointTrajectory.Goal(trajectory=trajectory, **more))
        return answer(handle.get_result_async()).result.error_code

    tight = [JointTolerance(name="reach", position=LAG / 10)]
    out, back = path(["reach"], (0.5, 0.1)), path(["reach"], (0.5, 0))
    codes = FollowJointTrajectory.Result
    assert code_of(out, goal_tolerance=tight, goal_time_tolerance=Duration(sec=2)) == codes.SUCCESSFUL
    desired, actual, error = (getattr(feedback[0], part).positions[0] for part in ("desired", "actual", "error"))
    assert feedback[0].joint_names == ["reach"] and error == pytest.approx(desired - actual)
    assert code_of(back, goal_tolerance=tight) == codes.GOAL_TOLERANCE_VIOLATED
    assert code_of(out, path_tolerance=tight) == codes.PATH_TOLERANCE_VIOLATED
    assert code_of(path(["index_pip"], (1, 0))) == codes.INVALID_JOINTS
    assert code_of(path(["reach"], (1, 0), (1, 0))) == codes.INVALID_GOAL
    back.header.stamp.sec = 1
    assert code_of(back) == codes.OLD_HEADER_TIMESTAMP

    handle = start(follow, FollowJointTrajectory.Goal(trajectory=path(["reach"], (600, 0.2))))
    feedback.clear()
    peer.until(lambda: feedback)
    handle.cancel_goal_async()
    assert answer(handle.get_result_async()).status == GoalStatus.STATUS_CANCELED

    goal = GripperCommand.Goal()
    goal.command.position, goal.command.max_effort = 0.3, 0.5
    result = answer(start(grip, goal).get_result_async()).result
    assert result.reached_goal and result.position == pytest.approx(0.3, abs=0.03)
