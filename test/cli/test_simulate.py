import csv
import subprocess
import sys

import pytest

from support import cli, contents, refusal, report, succeeds


def test_constant_commands_give_what_the_library_gives(hand):
    result = report("simulate", "--pull", "index=5", "--flex", "thumb=0.5", "--reel", "ring=0.02", "--seconds", 0.5)
    hand.pull(index=5)
    hand.flex(thumb=0.5)
    hand.reel(ring=0.02)
    hand.advance(0.5)
    state = hand.state()
    assert result["time"] == 0.5
    assert (result["angles"], result["lengths"], result["tensions"]) == (state.angles, state.lengths, state.tensions)


def test_timed_commands_take_hold_at_their_times_and_the_trajectory_replays(tmp_path):
    (moves := tmp_path / "moves.csv").write_text("time,pull_index,flex_index\n0.105,6,\n0.3,,0.2\n")
    first = report("simulate", "--commands", moves, "--seconds", 0.5, "--out", tmp_path / "out.csv")
    rows = {float(row["time"]): row for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())}
    assert len(rows) == 52
    assert [float(rows[time]["tendon_flex_index"]) for time in (0.1, 0.105, 0.29)] == pytest.approx([0, 6, 6], abs=0.01)
    assert float(rows[0.5]["index_mcp"]) == pytest.approx(first["angles"]["index_mcp"])
    assert report("simulate", "--commands", tmp_path / "out.csv", "--seconds", 0.5) == first


def test_the_table_shows_each_finger():
    assert "index" in succeeds("simulate", "--pull", "index=50").split("100%")[0].splitlines()[-1]


@pytest.mark.parametrize("words", [["--pull", "index"], ["--seconds", "-1"], ["--pull", "ring=1", "--flex", "ring=1"]])
def test_bad_usage_exits_with_2(words):
    assert cli("simulate", *words).code == 2


def test_bad_input_exits_with_1_and_writes_nothing(tmp_path):
    (moves := tmp_path / "moves.csv").write_text("time,pull_index\n0,6\n")
    before = contents(tmp_path)
    assert "Did you mean 'index'" in refusal("simulate", "--pull", "indx=1", "--out", tmp_path / "out.csv")
    assert "would overwrite" in refusal("simulate", "--commands", moves, "--out", moves)
    assert contents(tmp_path) == before


def test_init_makes_a_copy_that_runs_and_never_overwrites_one(tmp_path):
    folder = tmp_path / "my händ"
    succeeds("init", folder)
    assert report("simulate", "--spec", folder / "hand.yaml", "--pull", "ring=9")["closures"]["ring"] > 0.95
    (folder / "hand.yaml").write_text("mine")
    assert "already there" in refusal("init", folder)
    assert (folder / "hand.yaml").read_text() == "mine"


def test_help_waits_for_no_engine():
    code = "import sys, tendon_hand.cli.main; sys.exit(bool({'mujoco', 'numpy', 'rclpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
