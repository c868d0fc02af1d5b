"""Logs as real tools write them. Each is a synthetic copy of one motion, and must read as that motion."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tendon_hand import HandDescription, InputError, read_log
from tendon_hand.calibration.noise import find_spikes
from tendon_hand.logs.column_names import Renaming
from tendon_hand.logs.csv_log import read_csv
from tendon_hand.logs.reading import as_logs

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TIMES = np.arange(60) * 0.02
ANGLES = np.round(0.5 - 0.5 * np.cos(3 * TIMES), 5)
NEAR_MIDNIGHT = datetime(2026, 3, 4, 23, 59, 59, 500_000)


@pytest.fixture(scope="module")
def hand():
    return HandDescription.load()


def table(header="time,pull_index,index_mcp", stamp="{:.2f}".format, row="{},4,{:.5f}"):
    lines = [header, *(row.format(stamp(time), angle) for time, angle in zip(TIMES, ANGLES, strict=True))]
    return "\r\n".join([*lines, ""]).encode()


def dated(spelling):
    return lambda time: (NEAR_MIDNIGHT + timedelta(seconds=time)).strftime(spelling)


def monitored(content):
    clock = [dated("%H:%M:%S.%f")(max(line - 1, 0) * 0.02)[:-3] for line in range(61)]
    return b"".join(f"{at} -> ".encode() + line for at, line in zip(clock, content.splitlines(True), strict=True))


def inserted(line, content):
    lines = content.splitlines(True)
    return b"".join([*lines[:30], line, *lines[30:]])


FILES = {
    "plotjuggler": table("__time,/left/pull_index/data,/left/joint_states/index_mcp/position"),
    "iso": table(stamp=dated("%Y-%m-%dT%H:%M:%S.%f+01:00")),
    "american": table("Timestamp,pull_index,index_mcp", dated("%m/%d/%Y %I:%M:%S.%f %p")),
    "german": table("date;pull_index;index_mcp", dated("%d.%m.%Y %H:%M:%S,%f"), "{};4;{:.5f}"),
    "minutes only": table(stamp=dated("%M:%S.%f")),
    "millis": table("millis,pull_index,index_mcp", lambda time: round(1e3 * time) + 7),
    "micros that wrap": table("micros,pull_index,index_mcp", lambda time: (round(1e6 * time) - 500_000) % 2**32),
    "boot noise": b'rl\x8dl"\x9c\x00|\x81\r\n\x81\x02' + inserted(b"0.5\x81,4,9\n", table()),
    "a message": inserted(b"Servo attached\r\n", table()),
    "overflow": inserted(b"0.57,4,ovf\n", table()),
    "torn": table() + b"1.20,4,0.9",
    "power cut": table() + b"1.20,4,0.94838" + bytes(300),
    "monitor": monitored(table()),
    "monitor's clock": monitored(table("pull_index,index_mcp", lambda _: "", "{}4,{:.5f}")),
    "monitor's clock, and trailing commas": monitored(table("pull_index,index_mcp,", lambda _: "", "{}4,{:.5f},")),
    "monitor's clock, after a greeting": b"23:59:58.000 -> Ready\r\n23:59:58.100 -> Servo on, sensor on\r\n"
    + monitored(table("pull_index,index_mcp", lambda _: "", "{}4,{:.5f}")),
    "a message below the header": monitored(table()).replace(b"\n", b"\n23:59:59.500 -> Wait, please\r\n", 1),
    "no unit for the time": table("time,pull_index,index_mcp\r\n-,gf,rad", row=f"{{}},{4e3 / 9.80665!r},{{:.5f}}"),
    "wide brackets": table("time\uff08ms\uff09,pull_index,index_mcp", lambda time: round(1e3 * time)),
}


def read(folder, hand, content, **options):
    (folder / "log.csv").write_bytes(content)
    return read_log(folder / "log.csv", spec=hand, **options)


def assert_is_the_motion(log):
    np.testing.assert_allclose(log.angles["index_mcp"], [TIMES, ANGLES], atol=1e-6)
    assert set(log.commands["pull", "index"].values.round(9)) == {4} and not log.ignored


@pytest.mark.parametrize("kind", FILES)
def test_it_reads_as_the_clean_log(tmp_path, hand, kind):
    assert_is_the_motion(read(tmp_path, hand, FILES[kind]))


def test_skipped_lines_are_counted(tmp_path, hand):
    with pytest.warns(UserWarning, match=r"skipped 2 line\(s\).*: 31, 63"):
        read(tmp_path, hand, FILES["a message"] + b"1.20,4")


def test_a_workbook_with_dates_reads_and_a_broken_one_is_named(tmp_path, hand):
    book = pytest.importorskip("openpyxl", reason="the `xlsx` extra is not installed").Workbook()
    book.active.append(["Notes", "on this run"])
    sheet = book.create_sheet()
    sheet.calculate_dimension = lambda: "A1:C9"  # fewer rows than it has
    for row in [["Run 3"], ["Time", "pull_index", "index_mcp"]]:
        sheet.append(row)
    for time, angle in zip(TIMES, ANGLES, strict=True):
        sheet.append([NEAR_MIDNIGHT + timedelta(seconds=time), 4, angle])
    book.save(path := tmp_path / "log.xlsx")
    assert_is_the_motion(read_log(path, spec=hand))
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read_log(path, spec=hand)


def test_indexed_columns_stay_apart(tmp_path, hand):
    content = table("time,pull_index,position[0],position[1]", row="{},4,0.25,{:.5f}")
    log = read(tmp_path, hand, content, rename={"position[0]": "ring_mcp", "position[1]": "index_mcp"})
    assert_is_the_motion(log)
    assert set(log.angles["ring_mcp"].values) == {0.25}


def test_an_echo_gives_joints_their_positions_and_cords_their_efforts(tmp_path, hand):
    (tmp_path / "joints.csv").write_text(
        "7,5000000,,index_mcp,ring_mcp,0.1,0.2,9,9,8,8\n7,25000000,,index_mcp,ring_mcp,0.3,0.4,9,9,8,8\n"
    )
    (tmp_path / "cords.csv").write_text("7,0,base,tendon_flex_index,0.12,0,3.5\n")
    joints, cords = as_logs([tmp_path / "joints.csv", tmp_path / "cords.csv"], hand, None, None, False)
    np.testing.assert_allclose(joints.angles["ring_mcp"], [[0, 0.02], [0.2, 0.4]], atol=1e-9)
    assert cords.tensions["tendon_flex_index"].values.tolist() == [3.5] and not joints.ignored


@pytest.mark.parametrize("before", ["", "WARNING: topic [/joint_states] does not appear to be published yet\n"])
@pytest.mark.parametrize("arrays", ["0.1,0.2,3,,", "0.1,0.2,3,9,9,9,", "0.1,0.2,3,,7,7,7"])
def test_an_echo_may_have_empty_arrays_and_start_with_a_warning(tmp_path, hand, before, arrays):
    (path := tmp_path / "echo.csv").write_text(f"{before}7,0,,index_mcp,ring_mcp,tendon_flex_index,{arrays}\n")
    log = read_csv(path, hand, Renaming(), needs_commands=False)
    assert log.angles["ring_mcp"].values.tolist() == [0.2]
    assert [each.values[0] for each in log.tensions.values()] == [7] * arrays.endswith("7")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (table() + table(stamp=lambda time: f"{time + 0.003:.3f}"), ":63: .*goes back from 1.18 to 0.003"),
        (table(stamp=lambda time: f"{time + 100:.2f}") + table(), "goes back from 101.18 to 0 "),
        (table(stamp=lambda time: f"00:{round(50 * time):02}"), "'00:00' is no date with seconds"),
        (table(stamp=lambda time: f"{1.7e9 + time:.2E}"), "too coarse: 60 readings have only 1 "),
        (table(stamp=dated("%Y-%m-%d %H:%M:%S")), "too coarse"),
        (table(stamp=lambda time: f"{46085 + time / 86400:.9f}"), "not look like seconds"),
        (inserted(b"noon,4,0\n", FILES["iso"]), ":31: .*'noon' is no date"),
        (np.random.default_rng(0).bytes(5000), "not a text file"),
    ],
)
def test_a_broken_clock_or_file_is_named(tmp_path, hand, content, said):
    with pytest.raises(InputError, match=said):
        read(tmp_path, hand, content)


@given(st.floats(4, 40), st.floats(0, 6.3), st.integers(0, 1))
def test_no_peak_of_a_fast_wave_is_a_spike_and_a_glitch_beside_it_is(period, phase, extra):
    wave = np.maximum(np.sin(2 * np.pi * np.arange(80) / period + phase), -0.7)
    values = np.concatenate([np.zeros(200), wave * np.hanning(80), np.zeros(20)])
    values[100 : 101 + extra] = 1.0
    assert np.flatnonzero(find_spikes("angles", values)).tolist() == list(range(100, 101 + extra))


def test_a_servos_position_in_plotjuggler_does_not_overrule_its_commands(tmp_path):
    header = "__time,/pull_index/data,/hardware/joint_states/index_mcp/position,/hardware/joint_states/index/position"
    log = read(tmp_path, HandDescription.load(drive="servo"), table(header, row="{},4,{:.5f},1"))
    assert list(log.commands) == [("pull", "index")] and log.ignored == ("/hardware/joint_states/index/position",)


def test_too_many_resting_poses_are_counted_as_poses(tmp_path, hand, monkeypatch):
    monkeypatch.setattr("tendon_hand.logs.reading._MAX_DURATION", 59.0)
    with pytest.raises(InputError, match="limit of 59 resting poses"):
        read(tmp_path, hand, table(), settled=True)


def test_a_workbooks_percentages_are_not_divided_twice(tmp_path, hand):
    book = pytest.importorskip("openpyxl", reason="the `xlsx` extra is not installed").Workbook()
    book.active.append(["time", "flex_index (%)", "index_mcp"])
    book.active.append([0, 0.5, 0.7])
    book.active["B2"].number_format = "0%"
    book.save(path := tmp_path / "log.xlsx")
    with pytest.raises(InputError, match=r":2: .*'50%' .*Write a plain one"):
        read_log(path, spec=hand)
