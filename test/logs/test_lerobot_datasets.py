"""On synthetic datasets in LeRobot's layout. test/lerobot_plugin reads those that LeRobot itself has written."""

import json

import numpy as np
import pytest

from support import refusal
from tendon_hand import Hand, HandDescription, InputError, calibrate, read_log, replay

pa = pytest.importorskip("pyarrow", reason="the `parquet` extra is not installed")
pq = pytest.importorskip("pyarrow.parquet")

FPS = 20
KNUCKLES = ("index_mcp", "index_pip", "index_dip")


def write_dataset(folder, episodes, robot_type="tendon_hand_twin", **changes):
    """Each episode is a list of frames, and each frame a pair of mappings: its state and its action."""
    (folder / "meta").mkdir(parents=True)
    (folder / "data/chunk-000").mkdir(parents=True)
    features = {"observation.state": episodes[0][0][0], "action": episodes[0][0][1]}
    for number, frames in enumerate(episodes):
        table = {"episode_index": [number] * len(frames), "frame_index": list(range(len(frames)))}
        for part, feature in enumerate(features):
            table[feature] = pa.array([list(frame[part].values()) for frame in frames], pa.list_(pa.float32()))
        pq.write_table(pa.table(table), folder / f"data/chunk-000/file-{9 - number:03}.parquet")
    info = {"codebase_version": "v3.0", "robot_type": robot_type, "fps": FPS, "total_frames": sum(map(len, episodes))}
    info["features"] = {feature: {"names": [f"{name}.pos" for name in first]} for feature, first in features.items()}
    (folder / "meta/info.json").write_text(json.dumps(info | changes))
    return folder


def demonstrated(hand, closures):
    frames = []
    for closure in closures:
        state = hand.state()
        seen = {"closure_index": state.closures["index"]} | {joint: state.angles[joint] for joint in KNUCKLES}
        seen["tension_tendon_flex_index"] = state.tensions["tendon_flex_index"]
        frames.append((seen, {"closure_index": closure}))
        hand.step()
        hand.flex(index=closure)
        hand.advance(1 / FPS - hand.world.timestep)
    return frames


def still(count=4, **state):
    return [({"index_mcp": 0.0} | state, {"closure_index": 0.0}) for _ in range(count)]


def test_episodes_replay_each_from_its_own_first_pose(tmp_path, hand):
    first = demonstrated(hand, np.linspace(0.3, 0.7, 10))
    hand.flex(index=0.4)  # between episodes, which is not recorded
    hand.advance(1)
    dataset = write_dataset(tmp_path / "set", [first, demonstrated(hand, np.linspace(0.6, 0.1, 10))])
    result = replay(dataset)
    errors = np.degrees([np.abs(track.errors) for track in result.angles.values()])
    assert errors[:, :10].max() < 0.2 and errors.max() < 2
    assert np.abs(result.tensions["tendon_flex_index"].errors[:10]).max() < 0.1
    assert result.log.resets == (2.0,) and result.angles["index_mcp"].times[[0, 9, 10]] == pytest.approx([1, 1.45, 3])


@pytest.mark.slow
def test_calibrate_finds_a_stiffer_spring_from_demonstrations(tmp_path, index_spec):
    stiffer = Hand.load(index_spec, overrides={"joints.index_pip.stiffness": 0.09})
    sweeps = [top * np.sin(np.linspace(0, np.pi, 25)) for top in (0.9, 0.6)]
    dataset = write_dataset(tmp_path / "set", [demonstrated(stiffer, [*each, 0, 0, 0]) for each in sweeps])
    fixed = ["joints.index_mcp.stiffness", "joints.index_dip.stiffness", "joints.*.preload_deg"]
    fixed += ["joints.*.damping", "joints.*.frictionloss", "cords.*.slack", "cords.*.axial_stiffness", "drives.*.delay"]
    calibrate(dataset, spec=index_spec, fix=fixed).save(fitted := tmp_path / "fitted.yaml")
    assert replay(dataset, spec=fitted).rms["angles"] < replay(dataset, spec=index_spec).rms["angles"] / 4


def test_a_real_hands_estimates_are_no_readings(tmp_path):
    frames = still(angle_servo_index=0.1, torque_index=0.02, tension_tendon_flex_index=1.0)
    log = read_log(write_dataset(tmp_path / "set", [frames], "tendon_hand"), drive="servo")
    assert set(log.measured) == {("angles", "servo_index"), ("torques", "pull_index")} and not log.is_simulated


def test_a_finger_is_left_out_while_it_touches_and_just_after(tmp_path, shipped):
    frames = [still(1, middle_mcp=0.0, touch_index=float(at in (2, 3)))[0] for at in range(20)]
    log = read_log(write_dataset(tmp_path / "set", [frames]), spec=shipped)
    kept = np.rint((log.angles["index_mcp"].times - 1) * FPS).tolist()
    assert kept[:2] == [0, 1] and kept[2] in (13, 14) and len(log.angles["middle_mcp"].times) == 20


def test_another_robots_names_and_units_can_be_renamed(tmp_path, shipped):
    dataset = write_dataset(tmp_path / "set", [3 * [({"j1": 90.0, "elbow": 1.0}, {"grip": 50.0})]], "other")
    with pytest.raises(InputError, match=r"none of its actions, such as grip\.pos"):
        read_log(dataset, spec=shipped)
    with pytest.warns(UserWarning, match=r"ignored.*elbow\.pos"):
        log = read_log(dataset, spec=shipped, rename={"j1.pos": "index_mcp (deg)", "grip.pos": "closure_index (%)"})
    assert log.angles["index_mcp"].values == pytest.approx(np.pi / 2)
    assert log.commands["flex", "index"].values == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fps": 0}, r"info\.json: fps"),
        ({"codebase_version": "v4.0"}, "reads v2 and v3"),
        ({"total_frames": 5}, "has 4 frames, and .* counts 5"),
        ({"features": {}}, r"features\.action has no list of names"),
        ({"features": dict.fromkeys(("action", "observation.state"), {"names": ["a", "b"]})}, "cannot be read"),  # noqa: RUF024
    ],
)
def test_a_faulty_dataset_is_refused(tmp_path, shipped, changes, message):
    with pytest.raises(InputError, match=message):
        read_log(write_dataset(tmp_path / "set", [still()], **changes), spec=shipped)


def test_a_torn_file_and_an_action_that_is_no_number_are_refused(tmp_path):
    dataset = write_dataset(tmp_path / "set", [still(), [({"index_mcp": 0.0}, {"closure_index": np.nan})]])
    with pytest.raises(InputError, match="no number in episode 1"):
        read_log(dataset, spec=HandDescription.load())
    file = dataset / "data/chunk-000/file-009.parquet"
    file.write_bytes(file.read_bytes()[:-20])
    assert "file-009.parquet: cannot be read" in refusal("replay", dataset)


def test_a_converted_dataset_that_was_copied_on_a_mac_reads_by_any_of_its_paths(tmp_path):
    frames = [({"index_mcp": 0.25, "index_pip": 0.5}, {"closure_index": 0.75})] * 2
    features = {"observation.state": {"names": {"motors": KNUCKLES[:2]}}, "action": {"names": [["closure_index"]]}}
    folder = write_dataset(tmp_path / "set", [frames], features=features)
    (folder / "data/chunk-000/._file-009.parquet").write_bytes(bytes(100))
    for path in (folder, folder / "data", folder / "meta/info.json"):
        log = read_log(path)
        assert log.angles["index_pip"].values.tolist() == [0.5, 0.5] and log.commands["flex", "index"][1][-1] == 0.75


def test_rows_that_do_not_match_their_names_are_refused(tmp_path, monkeypatch):
    action = {"closure_index": 0.5}
    ragged = [(dict.fromkeys(KNUCKLES[:count], 0.1), action) for count in (2, 1, 3)]
    with pytest.raises(InputError, match="one value for each of its 2 names"):
        read_log(folder := write_dataset(tmp_path / "ragged", [ragged]))
    features = {"observation.state": {"names": ["index_mcp"] * 2}, "action": {"names": [*action]}}
    with pytest.raises(InputError, match="'index_mcp' twice"):
        read_log(write_dataset(tmp_path / "twice", [ragged[:1]], features=features))
    copied = write_dataset(tmp_path / "copied", [ragged[:1]], total_frames=2)
    (copied / "data/chunk-000/copy.parquet").write_bytes((copied / "data/chunk-000/file-009.parquet").read_bytes())
    with pytest.raises(InputError, match="episode 0 has a frame twice"):
        read_log(copied)
    monkeypatch.setattr("tendon_hand.logs.lerobot_dataset._MAX_VALUES", 8)
    with pytest.raises(InputError, match="over 8 values"):
        read_log(folder)
