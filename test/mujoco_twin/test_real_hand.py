import signal
import time

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")

from hardware_support import wired
from ros_support import path
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Header
from two_way_hand import TRUTH, WIRING, two_way_hand, with_wiring

from tendon_hand import Emulator, Hand, read_log
from tendon_hand.estimation.mirror import Mirror

WARN = 1
HELD_UP = 1.0  # s


def test_with_a_port_the_node_drives_mirrors_records_and_stops_the_real_hand(peer, tmp_path):
    spec = wired(tmp_path, "hls", hardware={"stall_seconds": 600})
    with Emulator(spec) as emulator:
        motors = emulator.device.motors
        twin = peer.twin(spec=spec, port=emulator.port, record=tmp_path / "run.csv", publish_rate=25)
        servos, cords = peer.listen(JointState, "servo_states"), peer.listen(JointState, "tendon_states")
        half = JointState(name=["index", "ring"], position=[0.5, 0.5])

        def close():
            peer.send("hand/target_flexions", half)

        peer.until(lambda: servos and servos[-1].position[3] > 0.8 and peer.angle("ring_pip") > 40, close)
        peer.until(lambda: cords and max(cords[-1].effort) > 2)
        assert emulator.state().closures["ring"] > 0.3

        emulator.add_fault("broken", "ring")
        peer.until(lambda: peer.diagnostic("mirror")["ring"] == "cord broken")
        assert peer.diagnostic("hardware")["temperature_pull_thumb"] == "25"

        assert peer.call("stop").success and not any(motor.has_torque for motor in motors)
        peer.until(lambda: peer.diagnostic("commands")["dropped"] != "0", close)
        assert peer.diagnostic("hardware")["level"] == 2 and not any(motor.has_torque for motor in motors)
        assert peer.call("reset").success and all(motor.has_torque for motor in motors)

        twin.process.terminate()
        assert twin.wait() == 0 and not any(motor.has_torque for motor in motors), twin.log
    header = (tmp_path / "run.csv").read_text().partition("\n")[0].split(",")
    assert "angle_servo_ring" in header and "ring_pip" not in header  # measurements, and no estimate
    assert read_log(tmp_path / "run.csv", spec=spec)


def test_the_node_moves_spools_and_a_joint_s_servo_and_a_mirror_follows_their_readings(peer, tmp_path):
    spec = with_wiring(two_way_hand(tmp_path), "true.yaml", WIRING, TRUTH, hardware={"baud": 1_000_000})
    pose = {"index2": -0.3, "thumb2": 0.8}
    with Emulator(spec) as emulator:
        twin = peer.twin(spec=spec, port=emulator.port, publish_rate=25)
        servos = peer.listen(JointState, "servo_states")
        peer.until(
            lambda: servos and [peer.angle(joint) for joint in pose] == pytest.approx(np.degrees([-0.3, 0.8]), abs=1),
            lambda: peer.send("hand/target_angles", JointState(name=list(pose), position=list(pose.values()))),
        )
        peer.until(lambda: servos[-1].position[-1] > 0.79)
        assert {joint: emulator.state().angles[joint] for joint in pose} == pytest.approx(pose, abs=0.03)
        twin.process.terminate()
        assert twin.wait() == 0, twin.log
    mirror = Mirror(Hand.load(spec))
    mirror.update(dict(zip(servos[-1].name, servos[-1].position, strict=True)), {})
    for _ in range(100):
        mirror.step(10)
    assert {joint: mirror.hand.state().angles[joint] for joint in pose} == pytest.approx(pose, abs=0.03)


def test_the_log_keeps_the_clock_s_time_and_one_servo_s_trouble_leaves_the_others_working(peer, tmp_path):
    spec = wired(tmp_path, "hls", hardware={"rate": 25})
    with Emulator(spec) as emulator:
        twin = peer.twin(spec=spec, port=emulator.port, record=(log := tmp_path / "run.csv"), publish_rate=25)
        emulator.add_fault("hot", "thumb", 62)
        peer.until(lambda: peer.diagnostic("hardware")["level"] == WARN)
        assert "eased" in peer.diagnostic("hardware")["warning_pull_thumb"]

        twin.process.send_signal(signal.SIGSTOP)
        time.sleep(HELD_UP)
        twin.process.send_signal(signal.SIGCONT)
        emulator.add_fault("hot", "thumb", 90)
        peer.until(lambda: peer.diagnostic("hardware")["stopped"] == "pull_thumb")
        peer.until(lambda: "The other servos still have torque" in peer.diagnostic("hardware")["message"])
        peer.send("joint_commands", JointState(name=["thumb", "servo_index"], position=[0.5, 1.5]))
        peer.send("joint_trajectory", path(["thumb", "ring"], (0.5, 0.5, 0.5)))
        peer.until(lambda: min(emulator.state().closures[finger] for finger in ("index", "ring")) > 0.3)
        assert emulator.state().closures["thumb"] < 0.05
        client = peer.start("client.pull_fingers", "thumb=2")
        assert client.wait() == 1 and "has stopped thumb" in client.log
        twin.process.terminate()
        assert twin.wait() == 0, twin.log
    assert np.diff(np.genfromtxt(log, delimiter=",", names=True)["time"]).max() > 0.9 * HELD_UP


def test_a_hobby_servo_is_released_once_its_publisher_or_its_operator_has_gone(peer, tmp_path):
    spec = wired(tmp_path, "firmata", hardware={"stall_seconds": 0.5})
    with Emulator(spec) as emulator:
        peer.twin(spec=spec, port=emulator.port, publish_rate=25)

        def closure(finger):
            return emulator.state().closures[finger]

        leaving = peer.node.create_publisher(Float64, "pull_index", 1)
        peer.until(lambda: closure("index") > 0.2, lambda: leaving.publish(Float64(data=3.0)))
        peer.send("hand/target_flexions", JointState(name=["ring", "middle"], position=[0.5, 0.5]))
        peer.until(lambda: min(closure("ring"), closure("middle")) > 0.3)
        peer.node.destroy_publisher(leaving)
        peer.until(lambda: closure("index") < 0.05)

        held = JointState(name=["ring"], position=[0.5], header=Header(frame_id="unattended"))
        peer.until(lambda: closure("ring") < 0.05, lambda: peer.send("hand/target_flexions", held))
        assert closure("middle") > 0.3
        peer.until(lambda: "warning_pull_ring" in peer.diagnostic("hardware"))


def test_stop_relaxes_a_simulated_hand_until_a_reset(peer):
    peer.twin()
    peer.until(lambda: peer.angle("index_pip") > 30, lambda: peer.pull("index", 5))
    assert peer.call("stop").success
    peer.until(lambda: peer.angle("index_pip") < 1, lambda: peer.pull("index", 5))
    assert peer.call("reset").success
    peer.until(lambda: peer.angle("index_pip") > 30, lambda: peer.pull("index", 5))
