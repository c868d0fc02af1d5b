import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import cli, each_once, overlay, refusal, report, slow, succeeds
from tendon_hand import Hand, HandDescription, InputError, replay
from tendon_hand.logs.csv_table import CsvTable
from tendon_hand.logs.log import Log, Series
from tendon_hand.logs.range_checks import out_of_range
from tendon_hand.logs.reading import read_log
from tendon_hand.logs.timeline import schedule, window, with_lead_in

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
HALF = math.radians(30)


@pytest.fixture(scope="module")
def hand():
    return HandDescription.load(drive="servo")


def read(tmp_path, hand, text, *mapped, angles=None):
    (path := tmp_path / "log.csv").write_text(text)
    return read_log(path, spec=hand, rename=dict(each.split("=") for each in mapped), angles=angles)


@pytest.mark.parametrize(
    ("text", "mapped", "angles"),
    [
        (f"time,reel_index,index_mcp\n0,0.01,0\n0.5,,\n1.25,0.02,{HALF}\n", [], None),
        ("Run 3\n\nTime;Reel Index (mm);INDEX_MCP [°];notes\n0;10;0;a\n0,5;;#N/A;b\n1,25;20;30;", [], None),
        ("time,reel_index,index_mcp\n1700000001.25,0.02,30\n1700000000.5,,nan\n1700000000,0.01,0\n", [], "deg"),
        ("t,m1,j1\n0,10,0\n1250,20,-30\n", ["t=time (ms)", "m1=reel_index (mm)", "J1=-index_mcp (deg)"], None),
        ("time_ms,Reel Index mm,index_mcp / deg\n0,10,0\n1250,20,30\n", [], None),
        ("time;reel_index;index_mcp;notes\n[ms];mm;°;-\n0;10;0;a\n1250;20;30;\n", [], None),
    ],
    ids=["clean", "spreadsheet", "epoch and unsorted", "mapped", "units as suffixes", "a row of units"],
)
def test_a_log_reads_as_people_save_it(tmp_path, hand, text, mapped, angles):
    log = read(tmp_path, hand, text, *mapped, angles=angles)
    assert np.array(log.commands["reel", "index"]) == pytest.approx(np.array([[0, 1.25], [0.01, 0.02]]))
    assert np.array(log.angles["index_mcp"]) == pytest.approx(np.array([[0, 1.25], [0, HALF]]))


def test_a_servos_command_and_its_horns_angle_are_two_columns(tmp_path, hand):
    log = read(tmp_path, hand, "time,servo_ring,angle_servo_ring,servo_voltage\n0,1,0.25,5\n")
    assert (log.commands["turn", "ring"].values, log.angles["servo_ring"].values) == (1, 0.25)
    assert log.ignored == ("servo_voltage",)
    with pytest.raises(InputError, match='drive="servo"'):
        read_log(tmp_path / "log.csv", spec=HandDescription.load())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("time,pull_index,index_mcp\n0,1,0\n1,1,45", "index_mcp.*look like degrees.*angles='deg'"),
        ("time,servo_index,index_mcp\n0,90,0", "look like degrees"),
        ("time,reel_index,index_mcp\n0,20,0", "look like millimetres"),
        ("time,flex_index,index_mcp\n0,80,0", "look like percent"),
        ("time,pull_index\ns,N\n0,1\n1,x", ":4: column"),
        ("time,pull_index\nsoon,2\n0,1", "'soon' is not a finite number"),
        ("time,pull_index,index_mcp\n0,1,0\n1,1,-1", "'NAME': '-index_mcp'"),
        ("time,pull_index,index_mcp\n0,1,0\n20,1,0\n40,1,0", "not look like seconds"),
        ("time (s),pull_index,index_mcp\n0,1,0\n1700000000,1,0", "stray stamp"),
        ("time,pull_index,j1\n0,1,0", "no measured.*j1.*rename="),
        ("time,index_mcp\n0,1", "no command"),
    ],
)
def test_a_doubt_stops_the_reading(tmp_path, hand, text, said):
    with pytest.raises(InputError, match=rf"log\.csv.*{said}"):
        read(tmp_path, hand, text)


def test_a_mapping_to_an_unknown_name_is_refused(tmp_path, hand):
    with pytest.raises(InputError, match="Did you mean 'index_mcp'"):
        read(tmp_path, hand, "time,pull_index,j1\n0,1,0", "j1=index_mpc")


@given(st.lists(st.tuples(st.floats(0, 99), st.none() | st.floats(-1e9, 1e9)), min_size=1), st.sampled_from(",;\t"))
def test_plain_and_quoted_cells_read_alike(tmp_path_factory, rows, separator):
    for quote in ("", '"'):
        cells = [[f"{quote}{'' if each is None else each}{quote}" for each in (*row, None)] for row in rows]
        text = "\n".join(separator.join(row) for row in [["time", "x", "y"], *cells])
        (path := tmp_path_factory.getbasetemp() / "cells.csv").write_text(text.replace(".", ".,"[separator == ";"]))
        table = CsvTable(path)
        np.testing.assert_array_equal(np.transpose(table.numbers(table.columns[:2])[1]), np.array(rows, dtype=float))


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ".")])
def test_a_long_file_keeps_its_values_gaps_and_line_numbers(tmp_path, separator, mark):
    """Its plain stretches are read by numpy, and the others cell by cell."""
    true = np.random.default_rng(0).normal(size=(16_000, 4))
    true[:, 0] = np.arange(len(true)) / 100
    true[9000:9010, 1:] = true[9500, 2] = np.nan
    rows = [separator.join(map(repr, row)).replace("nan", "").replace(".", mark) for row in true.tolist()]
    lines = [separator.join(["time", *"xyz"]), *rows[:5000], "", "# a note", *rows[5000:]]
    (path := tmp_path / "long.csv").write_text("\n".join(lines))
    table = CsvTable(path)
    numbers, columns = table.numbers(table.columns[::-1])
    np.testing.assert_array_equal(np.transpose(columns[::-1]), true)
    assert numbers.tolist() == [*range(2, 5002), *range(5004, 16_004)]
    for cell, said in (("1e999", "not a finite"), ("nan", "not a finite"), (f"1{separator}2", "more cells")):
        path.write_text("\n".join([*lines[:14_000], separator.join(["140", "0", "0", cell]), *lines[14_000:]]))
        with pytest.raises(InputError, match=f":14001: .*{said}"):
            (table := CsvTable(path)).numbers(table.columns)


def test_an_error_deep_in_a_long_file_names_its_line(tmp_path, hand):
    rows = [f"{row / 100},1,0.5\n" for row in range(60_000)]
    rows[50_000] = "500,1,oops\n"
    with pytest.raises(InputError, match=r":50002: column 'index_mcp'"):
        read(tmp_path, hand, "time,pull_index,index_mcp\n" + "".join(rows))


def test_a_window_starts_with_the_commands_in_force():
    def series(*pairs):
        return Series(*np.transpose(pairs).astype(float))

    commands = {("pull", "index"): series((0, 1), (12, 3)), ("reel", "index"): series((5, 0.02))}
    part = window(Log("log", commands, {"index_mcp": series((9.5, 0.1), (11, 0.2), (25, 0.3))}), 10, 20)
    assert [(each.time, each.verb, each.value) for each in schedule(part)] == [(0, "reel", 0.02), (3, "pull", 3)]
    assert np.array(part.angles["index_mcp"]).tolist() == [[2], [0.2]]


def test_a_recording_replays_exactly_and_another_hand_does_not(tmp_path):
    (moves := tmp_path / "moves.csv").write_text("time,servo_index,flex_ring\n0.105,1.5,\n0.3,0.5,0.5\n")
    succeeds(
        "simulate", "--drive", "servo", "--commands", moves, "--seconds", 0.6, "--out", log := tmp_path / "log.csv"
    )
    same = report("replay", log, "--drive", "servo")
    assert max(same["rms"].values()) < 1e-5
    assert (same["angles"]["servo_index"]["readings"], same["ignored"]) == (62, [])
    other = report("replay", log, "--drive", "servo", "--fidelity", "index=linear")["angles"]
    assert other["index_mcp"]["rms"] > 0.005 > 1e-5 > other["ring_mcp"]["rms"]


def test_replay_counts_spikes_apart_and_plots(tmp_path):
    pytest.importorskip("matplotlib")
    rows = [f"{row / 50},0,{60 if row == 20 else 2}\n" for row in range(50)]
    (log := tmp_path / "log.csv").write_text("time,pull_index,index_mcp (deg)\n" + "".join(rows))
    row = next(line for line in succeeds("replay", log, "--plot", tmp_path / "a.svg").splitlines() if "mcp" in line)
    assert row.split() == ["index_mcp", "2.00", "-2.00", "2.00", "50", "1"]
    assert "index_mcp: 2.00° RMS" in (tmp_path / "a.svg").read_text()
    assert ".png" in refusal("replay", log, "--out", log)


def test_a_log_that_starts_curled_gives_the_twin_time_to_catch_up(tmp_path):
    hand = Hand.load()
    hand.reel(index=0.02)
    hand.advance(3)
    rows = [f"{row / 50},0.02,{hand.state().angles['index_pip']}\n" for row in range(10)]
    (log := tmp_path / "log.csv").write_text("time,reel_index,index_pip\n" + "".join(rows))
    assert report("replay", log)["rms"]["angles"] < math.radians(0.5)


def test_a_row_that_was_cut_short_is_skipped(tmp_path, hand):
    succeeds("simulate", "--pull=ring=4", "--seconds=0.5", "--rate=100", "--out", log := tmp_path / "log.csv")
    assert len(read_log(log, spec=hand).angles["ring_mcp"].times) == 51
    log.write_text(log.read_text()[:-40])  # as a kill or a full disk leaves a recording
    assert len(read_log(log, spec=hand).angles["ring_mcp"].times) == 50


def test_a_finger_and_its_drive_overrule_each_other_also_in_a_recording(tmp_path):
    (moves := tmp_path / "moves.csv").write_text("time,pull_pull_ring,pull_ring\n0,,3\n0.1,6,\n0.2,,3\n0.3,,1\n")
    succeeds("simulate", "--commands", moves, "--seconds", 0.4, "--rate", 20, "--out", log := tmp_path / "log.csv")
    tensions = read_log(log, spec=HandDescription.load()).tensions["tendon_flex_ring"].values
    assert tensions[1::2] == pytest.approx([3, 6, 3, 1], abs=0.01)
    assert max(report("replay", log)["rms"].values()) < 1e-5


def test_a_cord_named_like_a_command_or_a_joint_is_recorded_as_a_tension(tmp_path, spec):
    cords = ", ".join(f"{name}: {{arms: {{index_mcp: -0.004}}, stiffness: 300}}" for name in ("flex_ring", "index_mcp"))
    spec = overlay(spec, f"cords: {{{cords}}}")
    succeeds("simulate", "--spec", spec, "--pull=index=5", "--seconds=0.3", "--out", path := tmp_path / "log.csv")
    log = read_log(path, spec=HandDescription.load(spec))
    assert list(log.commands) == [("pull", "index")]
    stretch = 0.004 * log.angles["index_mcp"].values[-1]
    assert [log.tensions[name].values[-1] for name in ("flex_ring", "index_mcp")] == pytest.approx(
        [300 * stretch] * 2, rel=1e-3
    )
    assert stretch > 0.001


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("servo_index (deg),index_mcp\n0,-90,0\n1,45,1", "-90° to 45°, and the twin goes from 0° to 180°.*zero_deg"),
        ("pull_index,index_mcp\n0,0,0\n1,500,1", "0 N to 500 N.*max_tension"),
        ("pull_index,index_mcp\n0,0,0\n1,-5,1", "pull_index is never above 0"),
        ("pull_index,index_mcp (deg)\n0,0,180\n1,5,120", "index_mcp has values from 120° to 180°"),
        ("pull_index,tendon_flex_index\n0,0,0\n1,5,-5", "'NAME': '-tendon_flex_index'"),
        ("servo_index (deg),index_mcp (deg),tendon_flex_index\n0,-5,-3,-0.3\n1,185,95,0.1", "^$"),
    ],
)
def test_values_that_the_twin_cannot_reach_get_a_warning(tmp_path, hand, text, said):
    assert re.search(said, "".join(out_of_range(read(tmp_path, hand, f"time,{text}"), hand)))


def test_replay_prints_that_warning(tmp_path):
    (log := tmp_path / "log.csv").write_text("time,pull_index,index_mcp\n0,-5,0\n")
    assert "log.csv: pull_index is never above 0" in cli("replay", log).err


def test_the_largest_float_is_no_reading(tmp_path, hand):
    log = read(tmp_path, hand, "time,pull_index,tendon_flex_index\n0,1,1.797e308\n1,1,0.9\n2,1,-3.403e38")
    assert np.array(log.tensions["tendon_flex_index"]).tolist() == [[1], [0.9]]


COMMANDS = ["--pull=index=5", "--pull=index=50", "--flex=index=7", "--reel=ring=3", "--json"]
RATES = [7, 1, 30, 100, 5000]


@pytest.mark.parametrize(("command", "rate"), each_once(COMMANDS, RATES) + [slow(each, 0.2) for each in COMMANDS])
def test_the_twin_replays_its_own_log_at_any_rate(tmp_path, command, rate):
    succeeds("simulate", command, "--seconds", min(2 / rate + 0.1, 10), "--rate", rate, "--out", tmp_path / "run.csv")
    assert max(report("replay", tmp_path / "run.csv")["rms"].values()) < 1e-5


@pytest.mark.parametrize(
    ("angles", "period", "starts_open"),
    [((0, 0.4, 0.7), 1 / 30, True), ((1.2, 0, 0), 0.02, True), ((0, 0.9, 0.9), 0.01, False), ((0.5, 0.5), 1, False)],
    ids=["closing at once", "a spike", "a sensor that wakes late", "curled"],
)
def test_the_first_readings_tell_whether_a_hand_started_open(angles, period, starts_open):
    readings = Series(period * np.arange(len(angles)), np.array(angles, dtype=float))
    log = Log("log", {("pull", "index"): Series(np.zeros(1), np.ones(1))}, {"index_mcp": readings})
    assert (with_lead_in(log, {("angles", "index_mcp"): 0.0}) is log) == starts_open


@pytest.mark.parametrize(
    ("column", "fine", "clamped"),
    [
        slow("pull_index", 5, -5),
        ("pull_index", 0, 500),
        slow("flex_ring", 1, 1.1),
        ("reel_ring", 0.02, 0.09),
        ("servo_ring", 3.142, 3.3),
    ],
)
def test_simulate_warns_of_a_single_command_that_is_clamped(tmp_path, column, fine, clamped):
    for last in (fine, clamped):
        rows = "".join(f"{row / 100},{fine * (row % 2)}\n" for row in range(50))
        (moves := tmp_path / "moves.csv").write_text(f"time,{column}\n{rows}1,{last}\n")
        said = cli("simulate", "--drive=servo", "--commands", moves, "--seconds=0").err
        assert bool(re.search(f"{column} has values.*clamps", said)) == (last == clamped)
    assert "flex_index" in cli("simulate", "--flex=index=2", "--seconds=0").err


def test_python_and_the_command_line_give_the_same_replay_in_their_own_words(tmp_path):
    (path := tmp_path / "log.csv").write_text("time,pull_index,j1,notes\n0,0,2,a\n1,0,2,b\n")
    with pytest.warns(UserWarning, match="ignored.*notes"):
        log = read_log(str(path), rename={"j1": "index_mcp (deg)"})
    result = replay(log)
    assert result.angles["index_mcp"].errors == pytest.approx([-math.radians(2)] * 2, abs=1e-3)
    assert result.to_dict() == report("replay", path, "--map", "j1=index_mcp (deg)")
    assert "--map j1=thumb_cmc" in refusal("replay", path)
    assert "warning: " in cli("replay", path, "--map", "j1=index_mcp").err
    with pytest.raises(InputError, match="this hand has no wrist"):
        replay(replace(log, angles={"wrist": log.angles["index_mcp"]}))
