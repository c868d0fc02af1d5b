"""`move`, `reach` and `cocontract` in logs: a recording makes the same calls again."""

import warnings

import numpy as np
import pytest
from routed_hands import one_finger, routed_hand, spooled_finger

from support import cli, report
from tendon_hand import Hand, HandDescription, InputError, read_log
from tendon_hand.logs.commands import read_commands
from tendon_hand.logs.log import Command, by_axis, give
from tendon_hand.logs.playback import Player, calls_of
from tendon_hand.logs.simulate import simulate
from tendon_hand.logs.timeline import schedule, window

pytestmark = pytest.mark.filterwarnings("ignore:.*(cannot hold|never above 0)")


def coupled_finger(folder):
    return one_finger(folder, {"both": (0.006, 0.004)}, spring=0.02)


def shared_cord(folder):
    cords = {"both": {"index1": 0.006, "ring1": 0.004}}
    drives = {"lesser": {"cord": "both", "closes": ["index", "ring"]}}
    return routed_hand(folder, {"index": 1, "ring": 1}, cords, drives, {"<knuckle>": {"stiffness": 0.02}})


def random_calls(description, random):
    """Few values and few instants, so that calls repeat and coincide."""
    points = [description.fingertips(dict.fromkeys(description.movable, angle)) for angle in (0.3, 0.8)]
    by_verb = {
        "move": (description.movable, (0.2, 0.9)),
        "flex": (description.fingers, (0.1, 0.6)),
        "cocontract": (description.fingers, (0.0, 3.0)),
        "pull": (description.fingers + description.drives, (0.0, 2.0)),
        "reel": (description.drives, (-0.001, 0.003)),
    }
    for step in np.sort(random.integers(0, 40, 60)).tolist():
        if (verb := str(random.choice([*by_verb, "move", "reach"]))) == "reach":
            yield step, verb, by_axis(points[random.integers(2)])
        else:
            names, values = by_verb[verb]
            chosen = random.choice(names, random.integers(1, 3)).tolist()
            yield step, verb, {name: float(random.choice(values)) for name in chosen}


@pytest.mark.parametrize("routing", [one_finger, spooled_finger, coupled_finger, shared_cord])
@pytest.mark.parametrize("seed", range(2))
def test_any_calls_are_recorded_and_replayed_to_the_same_motion(routing, seed, tmp_path):
    hand = Hand.load(routing(tmp_path))
    commands = []
    for number, (step, verb, values) in enumerate(random_calls(hand.description, np.random.default_rng(seed))):
        hand.advance(max(0.02 * step - hand.time, 0))
        give(hand, verb, values)
        commands += [Command(0.02 * step + 1e-6 * number, verb, *each) for each in values.items()]
    hand.advance(1 - hand.time)
    called = hand.state().angles

    run = simulate(hand, commands, seconds=1, out=tmp_path / "run.csv")
    assert run.state.angles == pytest.approx(called, abs=1e-6)
    log = read_log(tmp_path / "run.csv", spec=hand.description)
    hand.reset()
    player = Player(hand, schedule(log), hand.world.timestep)
    for time, angle in zip(*log.angles["index1"], strict=True):
        player.advance_to(time)
        assert hand.state().angles["index1"] == pytest.approx(angle, abs=1e-6)
    assert hand.state().angles == pytest.approx(called, abs=1e-6)


def calls_in(spec, text):
    (path := spec.with_name("commands.csv")).write_text(text)
    commands = read_commands(path, HandDescription.load(spec))
    return [(call[0].time, call[0].verb, {each.target: each.value for each in call}) for call in calls_of(commands)]


def test_a_row_s_joints_are_one_call_even_if_only_one_has_changed(tmp_path):
    text = "time,move_index1,move_index2\n0,0.5,0.2\n1,0.5,0.2\n2,0.6,0.2\n3,0.6,\n"
    assert calls_in(coupled_finger(tmp_path), text) == [
        (0, "move", {"index1": 0.5, "index2": 0.2}),
        (2, "move", {"index1": 0.6, "index2": 0.2}),
        (3, "move", {"index1": 0.6}),
    ]


@pytest.mark.parametrize(("first", "second"), [("move_index1", "flex_index"), ("pull_index", "move_index1")])
def test_a_held_cell_does_not_overrule_a_later_command_and_a_repeated_one_does(first, second, tmp_path):
    spec = one_finger(tmp_path)
    verbs = [column.partition("_")[0] for column in (first, second)]
    held = calls_in(spec, f"time,{first},{second}\n0,0.5,\n1,0.5,0.3\n2,0.5,0.3\n")
    assert [call[:2] for call in held] == [(0, verbs[0]), (1, verbs[1])]
    repeated = calls_in(spec, f"time,{first},{second}\n0,0.5,\n1,,0.3\n2,0.5,\n")
    assert [call[:2] for call in repeated] == [(0, verbs[0]), (1, verbs[1]), (2, verbs[0])]


def test_a_window_starts_with_the_earlier_commands_in_their_order(tmp_path):
    (path := tmp_path / "log.csv").write_text("time (s),move_index1,flex_index,index1\n0,,0.5,0\n1,0.2,,0\n9,,,0.2\n")
    part = window(read_log(path, spec=one_finger(tmp_path)), 5, 10)
    assert [command.verb for command in schedule(part)] == ["flex", "move"]


def test_a_point_needs_its_three_axes_and_a_plausible_unit(tmp_path):
    spec = one_finger(tmp_path)
    with pytest.raises(InputError, match="needs reach_index_z too"):
        calls_in(spec, "time,reach_index_x,reach_index_y\n0,0.05,0\n")
    with pytest.raises(InputError, match="state the unit"):
        calls_in(spec, "time,reach_index_x,reach_index_y,reach_index_z\n0,50,0,100\n")


def test_a_two_way_joint_and_its_spool_may_be_negative_within_their_ranges(tmp_path):
    spec, path = spooled_finger(tmp_path), tmp_path / "log.csv"
    path.write_text("time,reel_index1,move_index2,index1\n0,-0.001,-0.45,-0.4\n1,-0.002,-0.45,-0.45\n")
    for drive in ("force", "servo"):
        with warnings.catch_warnings(action="error"):
            read_log(path, spec=spec, drive=drive)
    path.write_text("time,move_index2,index1\n0,0,-1.0\n1,0,-1.1\n")
    with pytest.warns(UserWarning, match="the twin goes from -28.65° to 85.94°"):
        read_log(path, spec=spec)


def test_simulate_takes_poses_as_flags(tmp_path):
    spec = one_finger(tmp_path)
    flags = ["--move", "index1=0.9", "--move", "index2=0.2", "--cocontract", "index=5"]
    moved = report("simulate", "--spec", spec, *flags, "--out", tmp_path / "run.csv")
    assert moved["angles"] == pytest.approx({"index1": 0.9, "index2": 0.2}, abs=0.03)
    assert min(moved["tensions"].values()) == pytest.approx(5, rel=0.1)
    assert report("replay", tmp_path / "run.csv", "--spec", spec)["rms"]["angles"] < 1e-6
    reached = report("simulate", "--spec", spec, "--reach", "index=0.05,0,0.1")
    assert reached["fingertips"]["index"] == pytest.approx([0.05, 0, 0.1], abs=2e-3)
    assert "FINGER=X,Y,Z" in cli("simulate", "--spec", spec, "--reach", "index=0.05,0").err
