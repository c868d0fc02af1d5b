"""LeRobot's own commands, on the twin and on the emulated bus."""

import importlib
import json
import os
import subprocess
import sys
import time

import numpy as np
import pytest
from grasp_scenes import BAR, overlay
from hardware_support import wired, write_spec
from vision_support import FILM, model_in, needs_recordings, synthetic_landmarks, write_landmarks

from support import ROOT
from tendon_hand import Emulator, InputError, read_log, replay

os.environ["HF_HUB_OFFLINE"] = "1"
plugin = pytest.importorskip(
    "lerobot_robot_tendon_hand", reason="LeRobot needs Python 3.12 and PyTorch: `make test-lerobot` runs these"
)

DEXTEROUS = ROOT / "config/dexterous.yaml"
EXAMPLE = ROOT / "examples/teaching"
QUIET = ["--play_sounds=false"]


@pytest.fixture
def lerobot(monkeypatch):
    """Runs one of its commands in this process. Returns all that the robot observed."""

    def run(command, *flags):
        seen, observe = [], plugin.TendonHand.get_observation
        with monkeypatch.context() as patch:
            patch.setattr(sys, "argv", [f"lerobot-{command}", *map(str, flags)])
            patch.setattr(plugin.TendonHand, "get_observation", lambda robot: seen.append(observe(robot)) or seen[-1])
            importlib.import_module(f"lerobot.scripts.lerobot_{command}").main()
        return seen

    return run


@pytest.fixture
def closing(tmp_path):
    """Landmarks of a hand that closes in a second, and stays closed."""
    return write_landmarks(tmp_path / "hand.csv", [synthetic_landmarks(min(0.2 + at / 30, 1.2)) for at in range(900)])


def operated(source):
    return ["--robot.type=tendon_hand", "--teleop.type=tendon_hand_camera", f"--teleop.source={source}"]


def recording(folder, episodes=1, fps=20):
    flags = {"repo_id": "local/test", "root": folder, "single_task": "Close", "push_to_hub": "false", "fps": fps}
    flags |= {"num_episodes": episodes, "episode_time_s": 2, "reset_time_s": 1}
    return [f"--dataset.{name}={value}" for name, value in flags.items()] + QUIET


def loaded(folder):
    from lerobot.datasets import LeRobotDataset

    return LeRobotDataset("local/test", folder, video_backend="pyav")


@pytest.mark.parametrize("spec", [ROOT / "config/hand.yaml", DEXTEROUS], ids=lambda path: path.stem)
def test_a_recording_loads_and_replays_within_a_degree(lerobot, tmp_path, closing, spec):
    hand = [f"--robot.spec={spec}", "--robot.twin_cameras=[]"]
    lerobot("record", *operated(closing), *hand, *recording(tmp_path / "set"))
    dataset = loaded(tmp_path / "set")
    names = dataset.features["observation.state"]["names"]
    joints = [at for at, name in enumerate(names) if not name.startswith(("tension_", "torque_", "touch_", "force_"))]
    recorded = np.array([frame["observation.state"][joints].numpy() for frame in dataset])
    assert np.ptp(recorded[:, joints.index(names.index("middle_pip.pos"))]) > 0.5

    where = ["--dataset.repo_id=local/test", f"--dataset.root={tmp_path / 'set'}", "--dataset.episode=0"]
    seen = lerobot("replay", "--robot.type=tendon_hand", *hand, *where, *QUIET)
    theirs = np.degrees(np.abs([[each[names[at]] for at in joints] for each in seen] - recorded)).max()
    tracks = replay(tmp_path / "set", spec=spec).angles.values()
    ours = np.degrees(max(np.abs(each.simulated - each.measured).max() for each in tracks))
    print(f"worst of {recorded.shape}: lerobot-replay {theirs:.2g}°, tendon-hand replay {ours:.2g}°")
    assert theirs < 1 and ours < 1


def test_lerobot_finds_the_plugin_and_records_a_hand_on_an_arm_with_the_twins_camera(tmp_path, closing):
    flags = [*operated(closing), f"--robot.spec={EXAMPLE / 'hand.yaml'}", *recording(tmp_path / "set", 2, fps=5)]
    subprocess.run([sys.executable, "-m", "lerobot.scripts.lerobot_record", *flags], check=True)
    dataset = loaded(tmp_path / "set")
    picture = dataset[0]["observation.images.overview"]
    assert dataset.num_episodes == 2 and picture.shape == (3, 240, 320) and picture.std() > 0.02
    assert {"reach.pos", "closure_index.pos"} <= {*dataset.features["action"]["names"]}
    assert {"touch_index.pos", "tension_tendon_flex_index.pos"} <= {*dataset.features["observation.state"]["names"]}
    assert len(read_log(tmp_path / "set", spec=EXAMPLE / "hand.yaml").resets) == 1


@needs_recordings
def test_teleoperate_follows_a_film(lerobot, tmp_path):
    model = [f"--teleop.{name}={value}" for name, value in model_in(tmp_path).items()]
    hand = [f"--robot.spec={DEXTEROUS}", "--robot.twin_cameras=[]"]  # drawing would leave too few actions in 5 s
    seen = lerobot("teleoperate", *operated(FILM), *model, *hand, "--teleop_time_s=5")
    assert max(each["middle_pip.pos"] for each in seen) > 0.5


def test_a_real_hands_recording_has_its_measurements_and_leaves_its_torque_off(lerobot, tmp_path, closing):
    spec = wired(tmp_path)
    with Emulator(spec) as emulator:
        flags = [f"--robot.spec={spec}", f"--robot.port={emulator.port}", *recording(tmp_path / "set")]
        lerobot("record", *operated(closing), *flags)
        assert not any(motor.has_torque for motor in emulator.device.motors)
    log = read_log(tmp_path / "set", spec=spec)
    assert np.ptp(log.angles["servo_index"].values) > 0.3 and log.torques and "index_pip" not in log.angles
    twin = plugin.TendonHand(plugin.TendonHandConfig(spec=str(spec), twin_cameras=[]))
    assert loaded(tmp_path / "set").features["observation.state"]["names"] == list(twin.observation_features)


def test_a_hobby_servo_is_released_once_the_operator_is_lost(tmp_path):
    spec = wired(tmp_path, "firmata", hardware={"stall_seconds": 0.3})
    source = write_landmarks(tmp_path / "a.csv", 40 * [synthetic_landmarks(curl=0.8)] + 1800 * [None])
    closures, deadline = [0.0], time.monotonic() + 30
    with (
        Emulator(spec) as emulator,
        plugin.TendonHandCamera(plugin.TendonHandCameraConfig(source=str(source), spec=str(spec))) as camera,
        plugin.TendonHand(plugin.TendonHandConfig(spec=str(spec), port=emulator.port)) as robot,
    ):
        while not (max(closures) > 0.3 and closures[-1] < 0.05):
            robot.send_action(camera.get_action())
            closures.append(emulator.state().closures["index"])
            assert time.monotonic() < deadline
            time.sleep(0.03)


def test_missing_keys_are_held_and_wrong_ones_refused():
    with plugin.TendonHand(plugin.TendonHandConfig(fps=2)) as robot:
        robot.send_action({"closure_index.pos": 0.5})
        assert robot.send_action({"closure_ring.pos": 0.2})["closure_index.pos"] == 0.5
        assert robot.get_observation()["closure_index.pos"] == pytest.approx(0.5, abs=0.03)
        for action in ({"closure_indx.pos": 0.1}, {"closure_index.pos": np.nan}, {"index_pip.pos": 0.1}):
            with pytest.raises(InputError):
                robot.send_action(action)
    for wrong in ({"observe": ["smell"]}, {"twin_cameras": ["top"]}, {"fps": 0}, {"max_grip": 0}):
        with pytest.raises(InputError, match=f"--robot.{min(wrong)}"):
            plugin.TendonHand(plugin.TendonHandConfig(**wrong))


def test_max_grip_limits_the_force_and_what_was_sent_replays_to_the_same_motion(tmp_path):
    spec = overlay(write_spec(tmp_path / "hand.yaml"), objects={"bar": BAR})

    def run(max_grip, actions):
        with plugin.TendonHand(plugin.TendonHandConfig(spec=str(spec), twin_cameras=[], max_grip=max_grip)) as robot:
            return [robot.send_action(each) for each in actions], robot.get_observation()

    sent, limited = run(2.0, 120 * [{"closure_index.pos": 1}])
    assert limited["force_index.pos"] == pytest.approx(2, rel=0.15) and run(None, sent)[1]["force_index.pos"] > 2.5
    assert run(2.0, sent)[1] == pytest.approx(limited, abs=1e-3)


def test_max_grip_slows_the_joints_of_a_dexterous_hand():
    with plugin.TendonHand(plugin.TendonHandConfig(spec=str(DEXTEROUS), twin_cameras=[], max_grip=2)) as robot:
        sent = [robot.send_action({"index_mcp.pos": 0.8})["index_mcp.pos"] for _ in range(45)]
        assert sent[3] < 0.3 and robot.get_observation()["index_mcp.pos"] == pytest.approx(0.8, abs=0.05)


def test_max_grip_slows_a_real_hand_and_is_refused_where_no_load_is_felt(tmp_path):
    spec = wired(tmp_path)
    with (
        Emulator(spec) as emulator,
        plugin.TendonHand(plugin.TendonHandConfig(spec=str(spec), port=emulator.port, max_grip=1)) as robot,
    ):
        assert max(robot.send_action({"closure_index.pos": 1})["closure_index.pos"] for _ in range(3)) < 0.2
    spec = wired(tmp_path, "firmata")
    with Emulator(spec) as emulator, pytest.raises(InputError, match="report their load"):
        plugin.TendonHand(plugin.TendonHandConfig(spec=str(spec), port=emulator.port, max_grip=1)).connect()


def test_one_of_lerobots_arms_and_the_hand_are_one_robot():
    import draccus
    from lerobot.scripts.lerobot_teleoperate import TeleoperateConfig

    flags = [*operated(0), "--robot.arm.type=so101_follower", "--robot.arm.port=never_opened"]
    config = draccus.parse(TeleoperateConfig, args=flags)
    assert json.dumps(draccus.encode(config.robot), default=str).count("never_opened") == 1
    assert {"closure_index.pos", "elbow_flex.pos"} <= plugin.TendonHand(config.robot).action_features.keys()


def test_the_example_trains_a_policy_that_lerobot_rolls_out(lerobot, tmp_path):
    words = [EXAMPLE / "pick_up.py", tmp_path, "--episodes=2", "--steps=5", "--trials=1"]
    said = subprocess.run([sys.executable, *words], check=True, stdout=subprocess.PIPE, text=True).stdout
    assert "script: 2 of 2" in said and "twin: " in said and "emulator: " in said
    robot = [f"--robot.spec={EXAMPLE / 'hand.yaml'}", "--robot.observe=[objects]", "--robot.twin_cameras=[]"]
    policy = f"--policy.path={tmp_path / 'training/checkpoints/last/pretrained_model'}"
    seen = lerobot("rollout", "--robot.type=tendon_hand", *robot, policy, "--fps=15", "--duration=1", *QUIET)
    assert max(each["reach.pos"] for each in seen) > 0.02
