"""The node with fingers whose joints can be moved apart."""

import math

import pytest

pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")

from ros_support import path
from routed_hands import one_finger, spooled_finger
from sensor_msgs.msg import JointState

from support import report, slow
from tendon_hand import replay

JOINTS = ["index1", "index2"]


def goes_to(peer, *angles):
    peer.until(lambda: [math.radians(peer.angle(joint)) for joint in JOINTS] == pytest.approx(angles, abs=0.04))


@pytest.mark.parametrize("routing", [spooled_finger, slow(one_finger)])
def test_a_recording_of_every_kind_of_command_replays_exactly(routing, peer, tmp_path):
    spec, log = routing(tmp_path), tmp_path / "log.csv"
    twin = peer.twin(spec=spec, record=log, real_time_factor=2)
    peer.more_states(3)
    for _ in range(2):  # the same command again, after a reset
        peer.send("hand/target_flexions", JointState(name=["index"], position=[0.4]))
        goes_to(peer, 0.6, 0.6)
        assert peer.call("reset").success
        goes_to(peer, 0, 0)
    for joint, angle in zip(JOINTS, (0.2, 1.1), strict=True):
        peer.send("joint_commands", JointState(name=[joint], position=[angle]))
    goes_to(peer, 0.2, 1.1)
    peer.send("joint_trajectory", path(JOINTS, (0.3, 0.8, 0.3)))
    peer.send("hand/target_cocontractions", JointState(name=["index"], position=[3.0]))
    goes_to(peer, 0.8, 0.3)
    for _ in range(20):
        peer.send("hand/target_fingertips", JointState(name=["index_x", "index_y", "index_z"], position=[0, 0, 1.0]))
    goes_to(peer, 0, 0)
    peer.send("hand/target_fingertips", JointState(name=["index_x"], position=[0.05]))
    peer.logged(twin, "Check index_y")
    twin.process.terminate()
    assert twin.wait() == 0 and "Traceback" not in twin.log
    warnings = [line for line in twin.log.splitlines() if "reach: the hand cannot hold" in line]
    assert 1 <= len(warnings) < 4 and all("[WARN]" in line for line in warnings)
    assert report("replay", log, "--spec", spec)["rms"]["angles"] < 1e-6


def test_a_timeout_relaxes_the_antagonist_too_and_a_pull_ends_its_group_s_trajectory(peer, tmp_path):
    peer.twin(spec=one_finger(tmp_path), real_time_factor=2)
    cords = peer.listen(JointState, "tendon_states")
    peer.send("joint_trajectory", path(JOINTS, (0.2, 0.5, 0.5), (1000, 0.5, 0.5)))
    goes_to(peer, 0.5, 0.5)
    peer.pull("index", 0)
    peer.until(lambda: cords and max(cords[-1].effort) < 0.05)

    peer.send("hand/target_cocontractions", JointState(name=["index"], position=[4.0]))
    peer.until(lambda: min(cords[-1].effort) > 3)
    assert peer.set_parameter("command_timeout", 0.1).successful
    peer.until(lambda: max(cords[-1].effort) == 0)


def test_a_grip_is_recorded_and_replays(peer, tmp_path):
    twin = peer.twin(record=tmp_path / "log.csv", start_paused=True, step_duration=0.1)
    peer.until(
        lambda: peer.angle("index_pip") > 15,
        lambda: (peer.send("hand/target_grips", JointState(name=["index"], position=[3.0])), peer.call("step")),
    )
    twin.process.terminate()
    assert twin.wait() == 0
    track = replay(tmp_path / "log.csv").angles["index_pip"]
    assert track.measured.max() > 0.1 and track.simulated == pytest.approx(track.measured, abs=1e-3)
