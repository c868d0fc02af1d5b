import numpy as np
import pytest
from routed_hands import spooled_finger

from support import ROOT, overlay
from tendon_hand import HandDescription, InputError, replay
from tendon_hand.calibration.observability import observable_parameters
from tendon_hand.logs.reading import read_log

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
rosbag2 = pytest.importorskip("rosbags.rosbag2", reason="the `bags` extra is not installed")
from rosbags.typesys import Stores, get_typestore  # noqa: E402

STORE = get_typestore(Stores.ROS2_JAZZY)
FLOAT, JOINTS = "std_msgs/msg/Float64", "sensor_msgs/msg/JointState"
EPOCH = 1_700_000_000


@pytest.fixture(scope="module")
def hand():
    return HandDescription.load(drive="servo")


def number(value):
    return FLOAT, STORE.serialize_cdr(STORE.types[FLOAT](value), FLOAT)


def joints(stamp, positions, efforts=(), **options):
    time = STORE.types["builtin_interfaces/msg/Time"](int(stamp), round(stamp % 1 * 1e9))
    arrays = (np.array(each, dtype=float) for each in (list(positions.values()), [], efforts))
    message = STORE.types[JOINTS](STORE.types["std_msgs/msg/Header"](time, "base"), list(positions), *arrays)
    return JOINTS, STORE.serialize_cdr(message, JOINTS, **options)


def bag(path, messages, storage="MCAP"):
    with rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage]) as writer:
        connections = {}
        for time, topic, (kind, raw) in messages:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=STORE)
            writer.write(connections[topic], round((EPOCH + time) * 1e9), raw)
    return path


def rounded(series):
    return np.round(series, 5).tolist()


@pytest.mark.parametrize("storage", ["MCAP", "SQLITE3"])
def test_a_bag_of_the_nodes_topics_reads_whole_or_by_its_file(tmp_path, hand, storage):
    messages = [
        (0.0, "/left/pull_index", number(4.0)),
        (0.1, "/left/hand/target_horns", joints(0, {"ring": 1.5})),
        (0.3, "/left/joint_states", joints(EPOCH + 0.25, {"index_mcp": 0.1, "servo_ring": 0.7, "wrist": 3})),
        (0.5, "/left/joint_states", joints(0, {"index_mcp": 0.2}, little_endian=False)),
        (0.6, "/left/tendon_states", joints(12.0, {"tendon_flex_index": 0.12}, [3.9])),
    ]
    folder = bag(tmp_path / "bag", messages, storage)
    (file,) = set(folder.iterdir()) - {folder / "metadata.yaml"}
    logs = [read_log(folder, spec=hand), read_log(file, spec=hand)]
    (folder / "metadata.yaml").unlink()
    for log in (*logs, read_log(folder, spec=hand)):
        commands = {key: rounded(series) for key, series in log.commands.items()}
        assert commands == {("pull", "index"): [[0], [4]], ("turn", "ring"): [[0.1], [1.5]]}
        assert rounded(log.angles["index_mcp"]) == [[0.25, 0.5], [0.1, 0.2]]
        assert rounded(log.angles["servo_ring"]) == [[0.25], [0.7]]
        assert rounded(log.tensions["tendon_flex_index"]) == [[0.6], [3.9]]
        assert log.ignored == ("wrist in /left/joint_states",)


def test_the_largest_float_is_no_reading_and_a_closure_may_be_past_one(tmp_path, hand):
    unknown = float(np.finfo(np.float32).max)
    messages = [
        (0.0, "/hand/target_flexions", joints(0, {"thumb": 5})),
        (0.1, "/hardware/joint_states", joints(0, {"ring": unknown, "ring_mcp": 0.1}, [unknown, 0])),
        (0.2, "/hardware/joint_states", joints(0, {"ring": 1.0, "ring_mcp": 0.2}, [0, 0])),
    ]
    log = read_log(bag(tmp_path / "bag", messages), spec=hand)
    assert [rounded(series.values) for series in log.commands.values()] == [[5], [1]]
    assert not log.tensions


def test_rclpys_own_messages_read(tmp_path, hand):
    serialization = pytest.importorskip("rclpy.serialization", reason="no ROS")
    from sensor_msgs.msg import JointState

    raw = serialization.serialize_message(JointState(name=["ring_pip", "index_mcp"], position=[0.25, 0.5]))
    log = read_log(
        bag(tmp_path / "bag", [(0, "/pull_index", number(1.0)), (1, "/joint_states", (JOINTS, raw))]), spec=hand
    )
    assert {name: series.values[0] for name, series in log.angles.items()} == {"ring_pip": 0.25, "index_mcp": 0.5}


def test_a_drivers_topic_maps_to_servo_commands_and_loads(tmp_path, hand):
    messages = [(0, "/servos", joints(0, {"m1": 90}, [-0.051])), (0, "/joint_states", joints(0, {"index_mcp": 0.3}))]
    renaming = {"/servos": "hardware/joint_states", "m1": "servo_index (deg)"}
    log = read_log(bag(tmp_path / "bag", messages), spec=hand, rename=renaming)
    assert log.commands["turn", "index"].values == pytest.approx(np.pi / 2)
    assert log.tensions["tendon_flex_index"].values == pytest.approx(0.051 / 0.017)
    assert (log.angles, log.ignored) == ({}, ("/joint_states",))


def test_two_hands_in_one_bag_need_a_choice(tmp_path, hand):
    states = [
        (1, f"/{side}/joint_states", joints(0, {"index_mcp": at})) for side, at in (("left", 0.1), ("right", 0.2))
    ]
    path = bag(tmp_path / "bag", [(0, "/pull_index", number(1.0)), *states])
    with pytest.raises(InputError, match=r"both /left/joint_states and /right/joint_states.*rename="):
        read_log(path, spec=hand)
    assert read_log(path, spec=hand, rename={"/right/joint_states": "joint_states"}).angles["index_mcp"].values == 0.2


def test_what_is_not_a_bag_is_refused(tmp_path, hand):
    with pytest.raises(InputError, match="no bag in it"):
        read_log(tmp_path, spec=hand)
    garbled = bag(tmp_path / "bag", [(0, "/joint_states", (JOINTS, joints(0, {"index_mcp": 0.1})[1][:30]))])
    for name in ("a.mcap", "a.db3"):
        (tmp_path / name).write_text("time,pull_index")
    for path in (garbled, tmp_path / "a.mcap", tmp_path / "a.db3", tmp_path / "absent.mcap"):
        with pytest.raises(InputError, match="cannot be read as a ROS 2 bag"):
            read_log(path, spec=hand)


def test_a_servos_own_position_counts_from_its_zero_and_cannot_tell_it(tmp_path, spec):
    spec = overlay(spec, "drive: servo\nservos: {pull_index: {zero_deg: -90}}")
    hand, middle = HandDescription.load(spec), joints(0, {"index": -0.5})
    messages = [(0, "/hand/target_horns", middle), *((at, "/hardware/joint_states", middle) for at in (0.1, 0.2))]
    log = read_log(bag(tmp_path / "bag", messages), spec=hand)
    assert log.angles["servo_index"].values == pytest.approx([np.pi / 2 - 0.5] * 2)
    assert np.abs(replay(log, spec=hand).angles["servo_index"].errors).max() < 0.02
    _, undetermined = observable_parameters(hand, "index", [log], None)
    assert [each.path.key for each in undetermined] == ["zero_deg"]


def test_a_killed_recorders_file_reads_up_to_its_last_whole_message(tmp_path, hand):
    messages = [(0.0, "/pull_index", number(4.0))]
    messages += [(row / 100, "/joint_states", joints(0, {"index_mcp": row / 100})) for row in range(100)]
    (file,) = bag(tmp_path / "bag", messages).glob("*.mcap")
    whole = file.read_bytes()
    end_of_row_60 = whole.index(messages[61][2][1]) + len(messages[61][2][1])
    for cut, rows in [(end_of_row_60 - 1, 60), (end_of_row_60, 61), (end_of_row_60 + 20, 61), (len(whole) - 30, 100)]:
        file.write_bytes(whole[:cut])
        with pytest.warns(UserWarning, match="cut off"):
            assert read_log(file.parent, spec=hand).angles["index_mcp"].values.tolist() == [
                row / 100 for row in range(rows)
            ]


def test_no_topic_is_dropped_without_a_word(tmp_path, hand):
    flag = "std_msgs/msg/Bool"
    messages = [
        (0.0, "/pull_index", number(4.0)),
        (0.1, "/joint_states", joints(0, {"index_mcp": 0.1})),
        (0.2, "/pull_ring", (flag, STORE.serialize_cdr(STORE.types[flag](True), flag))),
        (0.3, "/tendon_states", joints(0, {"tendon_flex_index": 0.12})),
    ]
    folder = bag(tmp_path / "bag", messages)
    metadata = folder / "metadata.yaml"
    metadata.write_text(metadata.read_text().replace("serialization_format: cdr", "serialization_format: other", 1))
    log = read_log(folder, spec=hand)
    assert log.ignored == ("/pull_ring", "/tendon_states (it has no values)") and ("pull", "index") in log.commands


def test_joint_commands_mean_what_they_do_to_the_node(tmp_path):
    arm = HandDescription.load(ROOT / "examples/arm/hand.yaml", overrides={"servos.pull_ring.zero_deg": 30})
    positions = joints(0, {"index": 0.4, "servo_ring": 1.0, "reach": 0.1})
    path = bag(tmp_path / "bag", [(0, "/joint_commands", positions), (1, "/joint_states", joints(1, {"reach": 0.1}))])
    commands = {key: series.values[0] for key, series in read_log(path, spec=arm).commands.items()}
    assert commands == pytest.approx({("move", "reach"): 0.1, ("flex", "index"): 0.4, ("turn", "ring"): 1 + np.pi / 6})


def trajectory(names, *points, stamp=0.0):
    """Each point is a time, positions and velocities."""

    def split(seconds):
        return int(seconds), round(seconds % 1 * 1e9)

    kind, types = "trajectory_msgs/msg/JointTrajectory", STORE.types
    points = [
        types[f"{kind}Point"](
            *(np.array(each, dtype=float) for each in (positions, velocities, [], [])),
            types["builtin_interfaces/msg/Duration"](*split(time)),
        )
        for time, positions, velocities in points
    ]
    header = types["std_msgs/msg/Header"](types["builtin_interfaces/msg/Time"](*split(stamp)), "")
    return kind, STORE.serialize_cdr(types[kind](header, names, points), kind)


def test_poses_are_read_from_their_topics_and_a_joint_is_not_taken_for_its_spool(tmp_path):
    description = HandDescription.load(spooled_finger(tmp_path, count=1))
    messages = [
        (0.0, "/joint_states", joints(0, {"index1": 0.0})),
        (0.0, "/joint_commands", joints(0, {"index1": -0.3})),
        (1.0, "/hand/target_cocontractions", joints(0, {"index": 2.0})),
        (2.0, "/hand/target_fingertips", joints(0, {"index_x": 0.02, "index_y": 0.0, "index_z": 0.08})),
        (3.0, "/hand/target_angles", joints(0, {"index1": -0.3})),
    ]
    commands = read_log(bag(tmp_path / "bag", messages), spec=description).commands
    assert rounded(commands["move", "index1"]) == [[0, 3], [-0.3, -0.3]]
    assert rounded(commands["cocontract", "index"]) == [[1], [2]]
    assert rounded(commands["reach", "index_z"]) == [[2], [0.08]] and len(commands) == 5


def test_a_trajectory_sets_off_from_the_last_target_until_another_command_takes_over(tmp_path):
    arm = HandDescription.load(ROOT / "examples/arm/hand.yaml")
    messages = [
        (0.0, "/joint_states", joints(0, {"wrist": 0.2, "reach": 0.09})),
        (0.0, "/joint_commands", joints(0, {"reach": 0.1})),
        (1.0, "/joint_trajectory", trajectory(["reach", "wrist", "index"], (2, [0.2, 1.0, 0.8], []))),
        (1.5, "/pull_index", number(2.0)),
        (1.7, "/joint_trajectory", trajectory(["elbow"], (1, [0], []))),
        (2.0, "/joint_trajectory", trajectory(["wrist"], (0.5, [0.0], [0.0]), stamp=EPOCH + 2.5)),
        (4.0, "/joint_states", joints(0, {"wrist": 0.2})),
    ]
    with pytest.warns(UserWarning, match="skipped 1 that the node would drop.*elbow"):
        commands = read_log(bag(tmp_path / "bag", messages), spec=arm).commands

    def commanded(verb, name, *times):  # each command is where the trajectory is 5 ms later
        return np.interp(np.array(times) - 0.005, *commands[verb, name])

    assert commanded("move", "reach", 1.5, 2, 4) == pytest.approx([0.125, 0.15, 0.15], abs=1e-4)
    smoothstep = [0.6 * (1 - 3 * share**2 + 2 * share**3) for share in (0.25, 0.5, 1)]
    assert commanded("move", "wrist", 1.5, 2.25, 2.5, 3) == pytest.approx([0.4, *smoothstep], abs=1e-3)
    assert commanded("flex", "index", 1.25, 4) == pytest.approx([0.1, 0.2], abs=3e-3)
    assert commands["flex", "index"].times[-1] < 1.5


def test_a_bag_s_trajectories_are_limited_and_a_mac_s_hidden_files_are_skipped(tmp_path, hand, monkeypatch):
    kind, raw = trajectory(["index"], (1, [0.5], []), (2, [0.6], []))
    start, end = ((time, "/joint_states", joints(0, {"index_mcp": 0.0})) for time in (0, 3))
    folder = bag(tmp_path / "bag", [start, (0.1, "/joint_trajectory", (kind, raw)), end])
    (folder / "._bag.mcap").write_bytes(bytes(100))
    assert read_log(folder, spec=hand).commands["flex", "index"].values[-1] == pytest.approx(0.6)
    with pytest.raises(InputError, match="/joint_trajectory: a message is garbled"):
        read_log(bag(tmp_path / "cut", [start, (0.1, "/joint_trajectory", (kind, raw[:-9]))]), spec=hand)
    monkeypatch.setattr("tendon_hand.logs.bag_messages._MAX_TOPIC_POINTS", 1)
    with pytest.raises(InputError, match="limit of 1 points"):
        read_log(folder, spec=hand)
