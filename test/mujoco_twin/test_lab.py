"""The hand on an arm, over topics: joint commands, trajectories, objects, sensors, cameras and reloads."""

import math
import sys
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("rclpy")

from geometry_msgs.msg import PoseStamped, WrenchStamped
from rclpy.serialization import serialize_message
from ros_support import Peer, nanoseconds, path
from sensor_msgs.msg import CameraInfo, Image, Imu, JointState
from std_msgs.msg import Bool
from std_srvs.srv import SetBool

from support import ROOT, overlay
from tendon_hand import Hand, Hands, InputError, read_log, replay
from tendon_hand.calibration.prediction import predict_batch
from tendon_hand.logs.bag_messages import TRAJECTORY, BagTopic
from tendon_hand.logs.trajectory import ErrorCode, Trajectory

SPEC = ROOT / "examples/arm/hand.yaml"


def position(peer, joint):
    return math.radians(peer.angle(joint))


def send(peer, topic, message, outcome="accepted"):
    """To a paused twin, and wait until it has counted the message."""
    before = int(peer.diagnostic("commands")[outcome])
    peer.send(topic, message)
    peer.until(lambda: int(peer.diagnostic("commands")[outcome]) > before)


def step(peer, times=1):
    for _ in range(times):
        assert peer.call("step").success
    peer.more_states(3)


@pytest.fixture(scope="module")
def twin():
    with Peer() as peer:
        peer.twin(spec=SPEC, start_paused=True, step_duration=0.5, publish_clock=True, publish_rate=30, camera_rate=0.5)
        yield peer


@pytest.fixture
def lab(twin):
    assert twin.call("reset").success
    return twin


def test_a_cubic_trajectory_is_the_cubic_through_its_points():
    cubic = np.polynomial.Polynomial([0.2, 0, 3, -2])
    message = path(["a"], (0.4, cubic(0.4)), (1.5, cubic(1.5)), speeds=[[cubic.deriv()(at)] for at in (0.4, 1.5)])
    trajectory = Trajectory(message, {"a": 0.2}, now=10.0, start=10.0)
    for time in np.linspace(0, 2, 21):
        motion = [cubic.deriv(order)(time) for order in range(3)] if time < 1.5 else [cubic(1.5), 0, 0]
        assert trajectory.motion_at(10 + time)["a"] == pytest.approx(motion, abs=1e-9)


def test_a_bag_s_reader_takes_a_trajectory_as_rclpy_writes_it():
    message = path(["a", "wrist"], (0.4, 1, 2), (1.5, 3, 4))
    (topic := BagTopic(TRAJECTORY)).add(serialize_message(message), 7 * 10**9)
    ((arrival, start, read),) = topic.trajectories("bag")
    assert Trajectory(read, {"a": 0, "wrist": 0}, arrival, start).at(7.95) == pytest.approx({"a": 2, "wrist": 3})


@pytest.mark.parametrize(
    ("message", "said", "code"),
    [
        (path(["a", "a"], (1, 0, 0)), "once", ErrorCode.INVALID_JOINTS),
        (path(["a"], (1, 0, 0)), "2 positions", None),
        (path(["a"], (1, 0), (1, 1)), "must rise", None),
        (path(["a"], (2, math.nan)), "not finite", None),
        (path(["a"], (0.5, 0)), "ended 1.5 s ago", ErrorCode.OLD_HEADER_TIMESTAMP),
    ],
)
def test_a_bad_trajectory_is_refused(message, said, code):
    with pytest.raises(InputError, match=said) as refusal:
        Trajectory(message, {"a": 0.0}, now=2.0, start=0.0)
    assert getattr(refusal.value, "code", None) == code


def test_a_trajectory_runs_in_simulated_time_until_another_command_takes_over(lab):
    send(lab, "joint_trajectory", path(["reach", "index", "servo_ring"], (2, 0.2, 1, 2)))
    step(lab, 2)
    lag = 0.1 * 200 / 8000  # its speed, times the slide's damping over its stiffness
    assert position(lab, "reach") == pytest.approx(0.1 - lag, abs=1e-3)
    assert position(lab, "index_pip") == pytest.approx(math.pi / 4, abs=0.1)
    assert position(lab, "servo_ring") == pytest.approx(1, abs=0.05)
    send(lab, "joint_trajectory", path(["reach", "index_pop"], (1, 0, 0)), "dropped")
    send(lab, "hand/target_flexions", JointState(name=["index"], position=[0.0]))
    step(lab, 3)
    assert position(lab, "reach") == pytest.approx(0.2, abs=1e-3) and lab.angle("index_pip") < 2


def test_joint_commands_take_the_short_arrays_of_ros2_control_and_no_others(lab):
    send(lab, "joint_commands", JointState(name=["index_mcp", "sway", "index_pip", "servo_index"], position=[0.05, 1]))
    send(lab, "joint_commands", JointState(name=["reach", "sway"], position=[0.1]), "dropped")
    send(
        lab, "joint_commands", JointState(name=["reach", "index_mcp", "servo_ring"], position=[0.1, 1, 1, 1]), "dropped"
    )
    send(lab, "joint_commands", JointState(name=["ring_mcp", "servo_middle"], position=[0.5, 0.7]))
    step(lab)
    reached = [position(lab, joint) for joint in ("sway", "servo_index", "reach", "servo_middle")]
    assert reached == pytest.approx([0.05, 1, 0, 0.7], abs=0.02)
    assert position(lab, "ring_mcp") == pytest.approx(0.5, abs=0.05)


def test_a_ball_is_placed_grasped_felt_let_go_and_put_back(lab):
    poses = lab.listen(PoseStamped, "objects/ball/pose")
    grasps = lab.listen(Bool, "objects/ball/grasped")
    wrists = lab.listen(WrenchStamped, "sensors/wrist_torque")
    tips = lab.listen(WrenchStamped, "sensors/middle_tip")
    imus = lab.listen(Imu, "sensors/wrist_rate")
    place = PoseStamped()
    place.pose.position.x, place.pose.position.y, place.pose.position.z = -0.059, -0.002, 0.232
    send(lab, "objects/ball/set_pose", place)
    step(lab)
    lab.until(lambda: poses and grasps and wrists and tips and imus)
    assert poses[-1].header.frame_id == f"{lab.namespace[1:]}/world" and not grasps[-1].data
    unloaded = wrists[-1].wrench.force.z
    assert unloaded == pytest.approx(9.81 * Hand.load(SPEC).model.body("flange").subtreemass[0], rel=0.01)
    assert imus[-1].linear_acceleration.z == pytest.approx(9.81, abs=0.05) and imus[-1].orientation_covariance[0] == -1
    send(lab, "joint_commands", JointState(name=["thumb", "index", "middle", "ring", "pinky"], position=[1.0] * 5))
    step(lab, 3)
    pin = lab.node.create_client(SetBool, "objects/ball/pin")
    lab.until(pin.service_is_ready)
    lab.until(pin.call_async(SetBool.Request(data=False)).done)
    weights = []
    for _ in range(5):  # a light contact that comes and goes jolts a single reading
        step(lab)
        lab.until(lambda: nanoseconds(wrists[-1].header.stamp) == nanoseconds(lab.states[-1].header.stamp))
        weights.append(wrists[-1].wrench.force.z - unloaded)
    assert grasps[-1].data and sorted(weights)[2] == pytest.approx(0.981, abs=0.05)
    send(lab, "joint_trajectory", path(["thumb", "index", "middle", "ring", "pinky"], (20, 1, 1, 1, 1, 1)))
    step(lab)
    assert grasps[-1].data and poses[-1].pose.position.z > 0.22, "a trajectory sets off from the grip's targets"
    lab.call("reset")
    step(lab)
    lab.until(lambda: poses[-1].pose.position.z == pytest.approx(0.232, abs=1e-5) and not grasps[-1].data)


def test_a_camera_sees_the_ball_where_its_info_and_the_urdf_put_it(lab, tmp_path):
    import yourdfpy

    from tendon_hand import HandDescription, urdf

    images = lab.listen(Image, "cameras/overview/image_raw", 1)
    infos = lab.listen(CameraInfo, "cameras/overview/camera_info", 1)
    lab.until(lambda: images and infos)
    (tmp_path / "arm.urdf").write_text(urdf(HandDescription.load(SPEC)))
    camera = yourdfpy.URDF.load(tmp_path / "arm.urdf", load_meshes=False).get_transform("overview_optical_frame")
    ray = np.reshape(infos[-1].k, (3, 3)) @ (np.linalg.inv(camera) @ [0.141, -0.002, 0.232, 1])[:3]
    red, green, blue = np.array(images[-1].data, float).reshape(240, 320, 3).transpose(2, 0, 1)
    rows, columns = np.nonzero((green > 1.5 * red) & (green > 1.4 * blue))
    assert images[-1].header.frame_id.endswith("/overview_optical_frame")
    assert [columns.mean(), rows.mean()] == pytest.approx(ray[:2] / ray[2], abs=1.5)


@pytest.mark.slow
def test_a_recording_of_an_arm_in_motion_replays_exactly(tmp_path):
    with Peer() as peer:
        twin = peer.twin(spec=SPEC, start_paused=True, step_duration=0.2, record=(log := tmp_path / "arm.csv"))
        send(peer, "joint_trajectory", path(["reach", "index"], (0.3, 0.05, 0.3)))
        step(peer, 3)
        assert position(peer, "reach") == pytest.approx(0.05, abs=0.005)
        twin.process.kill()
        twin.wait()
    assert replay(log, spec=SPEC).rms["angles"] < 1e-6


def test_a_recording_has_where_an_object_was_put(spec, tmp_path):
    scene = overlay(spec, "objects: {ball: {radius: 0.03, mass: 1, position: [1, 0, 1], pinned: true}}")
    place = PoseStamped()
    place.pose.position.x, place.pose.position.z = 0.041, 0.18
    with Peer() as peer:
        twin = peer.twin(spec=scene, start_paused=True, step_duration=0.3, record=(log := tmp_path / "log.csv"))
        for is_undone in (True, False):
            step(peer)
            send(peer, "objects/ball/set_pose", place)
            assert not is_undone or peer.call("reset").success
        send(peer, "joint_commands", JointState(name=["index"], position=[1.0]))
        step(peer, 2)
        twin.process.kill()
        twin.wait()
    track = replay(log, spec=scene).angles["index_mcp"]
    assert track.simulated == pytest.approx(track.measured, abs=1e-4)
    read = read_log(log, spec=scene)
    assert read.placed["ball"].values.tolist() == [[0.041, 0, 0.18, 1, 0, 0, 0]]
    assert replay(replace(read, placed={}), spec=scene).rms["angles"] > 0.01
    batch = Hands.load(scene, count=1)
    fitted = predict_batch(batch.description, batch.rollouts, read)["angles", "index_mcp"]
    assert fitted[0] == pytest.approx(track.measured, abs=1e-4)


def test_a_reload_keeps_the_clock_and_a_bad_one_keeps_the_hand(spec):
    edited = overlay(spec, "")
    first = edited.read_text()
    with Peer() as peer:
        peer.twin(spec=edited, publish_clock=True, publish_rate=25)
        peer.pull("index", 8)
        peer.until(lambda: peer.angle("index_pip") > 80)
        edited.write_text(first + "joints: {index_pipp: {stiffness: 1}}\n")
        refused = peer.call("reload")
        assert not refused.success and "Did you mean 'index_pip'" in refused.message
        peer.more_states(5)
        assert peer.angle("index_pip") > 80
        edited.write_text(first + f"timestep: 0.0005\nmount: {{model: {SPEC.with_name('arm.xml')}, body: flange}}\n")
        assert peer.call("reload").success
        peer.until(lambda: "lift" in peer.states[-1].name)
        assert peer.angle("index_pip") < 1
        peer.pull("index", 8)
        peer.until(lambda: peer.angle("index_pip") > 80)
        stamps = [nanoseconds(state.header.stamp) for state in peer.states]
        assert stamps == sorted(stamps)


@pytest.mark.slow
def test_the_example_picks_the_ball_up_and_records_a_bag(tmp_path):
    highlevel = pytest.importorskip("rosbags.highlevel")
    with Peer() as peer:
        peer.twin(spec=SPEC, publish_clock=True, publish_rate=25, real_time_factor=2)
        words = ["--bag", tmp_path / "bag", "--scatter", 0.005, "--ros-args", "-r", f"__ns:={peer.namespace}"]
        example = peer.run(sys.executable, SPEC.with_name("pick_and_place.py"), *words)
        assert example.process.wait(300) == 0, example.log
    with highlevel.AnyReader([tmp_path / "bag"]) as bag:
        poses = [each for each in bag.connections if each.topic.endswith("pose")]
        heights = [bag.deserialize(raw, each.msgtype).pose.position.z for each, _, raw in bag.messages(poses)]
    assert max(heights) - heights[-1] == pytest.approx(0.2, abs=0.02)
