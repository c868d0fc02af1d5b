"""The truth is synthetic: the shipped hand with other values. benchmarks/calibrate.py has the long runs."""

import numpy as np
import pytest
from calibration_support import SMALL_HAND, error_deg, hand_with, perturbed, wandering, write_log

from support import cli, refusal, report, succeeds
from tendon_hand import Hand, HandDescription, InputError, calibrate, read_log, replay
from tendon_hand.cad.project import init
from tendon_hand.calibration.dataset import MAX_SECONDS, episodes_of
from tendon_hand.calibration.result import TITLE
from tendon_hand.calibration.routine import check_identifiability, routine
from tendon_hand.logs.commands import read_commands, write_commands
from tendon_hand.logs.log import Command, Log, Series
from tendon_hand.logs.playback import play
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.spec.overlay import write_overlay

INDEX = ["index"]


def test_a_fit_finds_the_truth_of_a_small_hand(tmp_path):
    true = {"cords.alpha_cord.slack": 0.003, "drives.pull_alpha.delay": 0.02, "joints.alpha_j0.frictionloss": 0.001}
    true |= {"joints.alpha_j0.stiffness": 0.055, "joints.alpha_j1.stiffness": 0.03, "joints.alpha_j1.damping": 0.008}
    true |= {"joints.alpha_j0.preload_deg": 6, "joints.alpha_j1.preload_deg": 4}
    truth = Hand.load(SMALL_HAND, overrides=true)
    commands = [each for each in routine(HandDescription.load(SMALL_HAND)) if each.target == "alpha"]
    log = write_log(tmp_path / "log.csv", truth, [each for each in commands if each.time < 15], 15, ["alpha"])
    fingers = report("calibrate", log, "--spec", SMALL_HAND, "--out", mine := tmp_path / "mine.yaml")["fingers"]
    found = fingers["alpha"]["values"]
    for path, value in true.items():
        assert found[path]["value"] == pytest.approx(value, rel=0.03 if "stiffness" in path else 0.2), path
    holds = [row["interval"][0] <= true.get(path, row["was"]) <= row["interval"][1] for path, row in found.items()]
    assert np.mean(holds) > 0.7
    assert replay(log, spec=mine).rms["angles"] < np.radians(1) < np.radians(5) < fingers["alpha"]["before"]["angles"]
    assert fingers["beta"]["outcome"] == "cannot be determined" and "beta" not in mine.read_text()


@pytest.mark.slow
def test_a_fit_finds_the_truth_and_leaves_the_rest_alone(tmp_path):
    spec, entries, mine = init(tmp_path / "hand"), perturbed(INDEX, seed=1), tmp_path / "hand" / "mine.yaml"
    truth, commands = hand_with(entries), [each for each in routine(HandDescription.load()) if each.target == "index"]
    commands = [Command(each.time - commands[0].time, each.verb, each.target, each.value) for each in commands]
    log = write_log(tmp_path / "log.csv", truth, commands, 15, ["index", "ring"])
    fingers = report("calibrate", log, "--spec", spec, "--out", mine)["fingers"]
    index, unseen = fingers["index"], wandering(INDEX, seed=9, seconds=5)

    assert error_deg(Hand.load(), truth, unseen, 5, INDEX)["index"] > 5
    assert error_deg(Hand.load(mine), truth, unseen, 5, INDEX)["index"] < 1
    assert np.degrees(index["after"]["angles"]) < 1 < 5 < np.degrees(index["before"]["angles"])
    found = {tuple(name.split(".")): row for name, row in index["values"].items()}
    true = {keys: entries[keys[0]][keys[1]][keys[2]] for keys in found}
    for joint in truth.knuckles["index"]:
        assert found["joints", joint, "stiffness"]["value"] == pytest.approx(
            true["joints", joint, "stiffness"], rel=0.1
        )
    for keys, bound in ((("cords", "tendon_flex_index", "slack"), 5e-4), (("drives", "pull_index", "delay"), 2e-3)):
        assert found[keys]["value"] == pytest.approx(true[keys], abs=bound)
    assert np.mean([row["interval"][0] <= true[keys] <= row["interval"][1] for keys, row in found.items()]) > 0.7

    assert fingers["ring"]["outcome"] == fingers["thumb"]["outcome"] == "cannot be determined"
    assert "ring_" not in mine.read_text()
    assert "extends: hand.yaml" in mine.read_text()
    assert load_spec(mine).intervals == {keys: tuple(row["interval"]) for keys, row in found.items()}


@pytest.mark.slow
def test_a_fit_that_is_no_better_says_so_and_changes_nothing(tmp_path, hand):
    log = write_log(tmp_path / "log.csv", hand, wandering(INDEX, 2, 3, ["pull"]), 3, INDEX)
    said = succeeds("calibrate", log, "--out", tmp_path / "mine.yaml")
    assert "no better" in next(line for line in said.splitlines() if line.startswith("index"))
    assert "thumb, middle, ring, pinky: cannot be determined: the log never moves it" in said
    assert "joints" not in (tmp_path / "mine.yaml").read_text()


def test_a_calibration_that_determined_nothing_replaces_no_values(tmp_path):
    (log := tmp_path / "still.csv").write_text("time,pull_index,index_mcp\n0,0,0\n1,0,0\n")
    for _ in range(2):
        succeeds("calibrate", log, "--out", mine := tmp_path / "mine.yaml")
    write_overlay(mine, None, {"joints": {"index_mcp": {"stiffness": 0.06}}}, TITLE)
    succeeds("calibrate", log, "--out", mine)
    assert "0.06" in mine.read_text()
    succeeds("calibrate", log, "--out", mine, "--force")
    assert "0.06" not in mine.read_text()


@pytest.mark.slow
def test_one_slow_pull_leaves_values_undetermined(tmp_path):
    truth = hand_with({"joints": {"index_*": {"stiffness": 0.06}}})
    ramp = [Command(row / 50, "pull", "index", row / 50) for row in range(200)]
    log = write_log(tmp_path / "log.csv", truth, ramp, 4, INDEX)
    index = report("calibrate", log, "--out", tmp_path / "mine.yaml")["fingers"]["index"]
    assert index["outcome"] == "calibrated"
    assert "reel" in index["undetermined"]["cords.tendon_flex_index.slack"]
    # On one steady ramp, preload, dry friction and damping are each a constant torque.
    for joint in truth.knuckles["index"]:
        assert any(
            f"joints.{joint}.{key}" in index["undetermined"] for key in ("preload_deg", "frictionloss", "damping")
        )
    assert not index["undetermined"].keys() & index["values"].keys()


def test_of_a_long_log_each_fingers_motion_is_used(hand):
    times, commands, angles = np.arange(0, 600, 0.05), {}, {}
    for finger, (start, end) in {"index": (0, 400), "ring": (520, 530)}.items():
        commands["pull", finger] = Series(times, times % 3)
        angles[f"{finger}_mcp"] = Series(times, np.where((start <= times) & (times < end), np.sin(times) ** 2, 0))
    episodes = episodes_of(hand.description, [Log("long", commands, angles)])
    assert len(episodes) == MAX_SECONDS / 10
    assert any(np.ptp(episode.angles["ring_mcp"].values) > 0.9 for episode in episodes)


def test_the_routine_moves_every_finger_and_none_into_another(tmp_path):
    hand = Hand.load(drive="servo")
    write_commands(tmp_path / "routine.csv", routine(hand.description))
    commands = read_commands(tmp_path / "routine.csv", hand.description)
    assert {command.verb for command in commands} == {"turn"}
    states = [sample.state for sample in play(hand, commands, 31, 0.1, hand.world.timestep)][::4]
    assert all(max(state.closures[finger] for state in states) > 0.8 for finger in hand.fingers)
    assert max(states[-1].closures.values()) < 0.1
    assert not any(min(state.closures["thumb"], state.closures["index"]) > 0.1 for state in states)


def test_the_routine_identifies_the_springs_and_the_slack(hand):
    commands = [each for each in routine(hand.description) if each.target == "thumb"]
    unknown = {each.path for each in check_identifiability(hand.description, commands)}
    assert {path.key for path in unknown if "thumb" in path.name} <= {"axial_stiffness", "frictionloss"}
    assert "joints.index_mcp.stiffness" in map(str, unknown)


def test_bad_requests_are_refused_before_any_work(tmp_path):
    (log := tmp_path / "log.csv").write_text("time,pull_index,index_mcp\n0,1,0\n")
    assert cli("calibrate", log).code == cli("calibrate", log, "--routine", "a.csv").code == 2
    assert "is an input" in refusal("calibrate", log, "--out", log)
    assert "folder that exists" in refusal("calibrate", log, "--out", tmp_path / "no" / "mine.yaml")
    assert "--fidelity spatial" in refusal("calibrate", log, "--out", tmp_path / "a.yaml", "--fidelity", "index=rod")
    assert list(tmp_path.iterdir()) == [log]


def test_from_python_a_fixed_value_stays_and_the_choices_are_saved(tmp_path):
    truth = Hand.load(overrides={"joints.index_*.stiffness": 0.06, "joints.*.damping": 0.02})
    log = read_log(write_log(tmp_path / "log.csv", truth, wandering(INDEX, 2, 4, ["pull"]), 4, INDEX))
    fix = ["joints.*.damping", "joints.<knuckle>.armature", "joints.*.frictionloss", "cords.*.capstan"]
    result = calibrate(log, overrides={"joints.*.damping": 0.02}, fix=fix)
    assert result.values["joints.index_mcp.stiffness"] == pytest.approx(0.06, rel=0.05)
    assert not any("damping" in path for path in result.values) and result.values.keys() == result.intervals.keys()

    earlier = {"joints": {"*": {"damping": 0.02}, "ring_mcp": {"stiffness": 0.05}}}
    write_overlay(mine := tmp_path / "mine.yaml", None, earlier, TITLE)
    result.save(mine)
    assert Hand.load(mine).model.joint("ring_mcp").stiffness[0] == 0.05
    assert error_deg(Hand.load(mine), truth, wandering(INDEX, 9, 2, ["pull"]), 2, INDEX)["index"] < 1


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"fix": "joints.*.stifness"}, "fix=.*Did you mean 'stiffness'"),
        ({"fix": ["timestep"]}, "does not fit"),
        ({"fidelity": {"index": "rod"}}, 'fidelity="spatial"'),
        ({"angles": "grad"}, "angles=.*unknown unit"),
        ({"rename": ["j1=index_mcp"]}, "rename="),
    ],
)
def test_from_python_errors_name_arguments(tmp_path, arguments, said):
    (log := tmp_path / "log.csv").write_text("time,pull_index,index_mcp\n0,1,0\n")
    with pytest.raises(InputError, match=said) as raised:
        calibrate([log], **arguments)
    assert "--" not in str(raised.value)
