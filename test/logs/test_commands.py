import math

import pytest
from wrist_hand import wrist_hand

from tendon_hand import HandDescription, InputError
from tendon_hand.logs.commands import read_commands

pytestmark = pytest.mark.filterwarnings("ignore:.*are ignored")
EXPECTED = [(0, "pull", "index", 2.5), (0.5, "pull", "index", 0), (0.5, "reel", "ring", 0.02)]


@pytest.fixture(scope="module")
def hand():
    return HandDescription.load()


def read(tmp_path, hand, text, encoding="utf-8"):
    (path := tmp_path / "moves.csv").write_bytes(text.encode(encoding))
    return [(each.time, each.verb, each.target, each.value) for each in read_commands(path, hand)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("time,pull_index,reel_ring\n0,2.5,\n0.5,0,0.02\n", "utf-8"),
        (
            "Bench run, 12 May\r\n\r\nTime (s);Pull Index [N];REEL_RING (mm)\r\n0;2,5;\r\n;;\r\n0,5;0;20\r\n",
            "utf-8-sig",
        ),
        ("time (ms)\tpull_index\treel_ring\tnotes\n500\t0\t2e-2\tgrüß\n0\t2.5\n", "utf-16"),
        ('"time","pull_index","reel_ring"\n"1700000000","2.5",""\n1700000000.5, 0, .02', "utf-8"),
    ],
    ids=["clean", "spreadsheet", "unsorted", "epoch"],
)
def test_a_file_reads_as_people_save_it(tmp_path, hand, text, encoding):
    assert read(tmp_path, hand, text, encoding) == EXPECTED


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("time,pull_indx\n0,1", r":1: .*Did you mean 'pull_index'"),
        ("time,pull_index\n0,1\n1,nan", r":3: .*not a finite number"),
        ("time,pull_index\n# a note\n#VALUE!,1", r":3: .*not a finite number"),
        ("time,pull_index\n0,1,5", r":2: .*decimal commas"),
        ("time;pull_index\n0.5;1,5", r":2: .*one decimal mark"),
        ('time,pull_index,note\n0,1,"a\nb"\n1,2,"open\n2,3,\n', r":4: .*never closes"),
        ("time,pull_index\n,1", r":2: .*needs a time"),
        ("time,pull_index (lbf)\n0,1", "unknown unit"),
        ("time,pull_index,flex_index\n0,1,1", "Leave one of them empty"),
        ("time,pull_index,Pull_Index\n0,1,1", "twice"),
        ("time,pull_index,log_version\n0,1,99", "Upgrade"),
        ("time,pull_index\n", "no commands"),
        ("t,pull_index\n0,1", "no header"),
        ("time" + ",x" * 3000, "2,000 columns"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(tmp_path, hand, text, said):
    with pytest.raises(InputError, match=rf"moves\.csv.*{said}"):
        read(tmp_path, hand, text)


def test_a_joint_with_a_motor_is_moved_first_and_a_bare_name_gets_the_cure(tmp_path):
    hand = HandDescription.load(
        wrist_hand(tmp_path), overrides={"joints.wrist.motor": {"stiffness": 20, "max_torque": 2}}
    )
    commands = read(tmp_path, hand, "time,flex_index,move_wrist (deg)\n0,0.5,-18\n")
    assert commands == [(0, "move", "wrist", pytest.approx(-math.pi / 10)), (0, "flex", "index", 0.5)]
    with pytest.warns(UserWarning, match="To move wrist, head it move_wrist"):
        read(tmp_path, hand, "time,flex_index,wrist\n0,0.5,0.3\n")
    with pytest.raises(InputError, match="look like degrees"):
        read(tmp_path, hand, "time,move_wrist\n0,18\n")


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("time", "14:03:21.1", "14:03:22.1"),
        ("time", "23:59:59.5", "00:00:00.5"),
        ("time", "2026-03-04T10:00:00", "2026-03-04T10:00:01"),
        ("time", "1700000000", "1700000001"),
        ("millis", "600000", "601000"),
        ("micros", "5000000", "6000000"),
        ("timestamp", "12", "13"),
    ],
)
def test_commands_on_a_clock_start_at_once(tmp_path, hand, heading, first, second):
    commands = read(tmp_path, hand, f"{heading},pull_index\n{first},1\n{second},2\n")
    assert [each[0] for each in commands] == pytest.approx([0, 1])


def test_a_plain_time_may_begin_with_a_wait(tmp_path, hand):
    assert read(tmp_path, hand, "time,pull_index\n5,1\n")[0][0] == 5
    assert read(tmp_path, hand, "time,pull_index\n0,\n600,1\n")[0][0] == 600
    with pytest.warns(UserWarning, match="start at once"):
        assert read(tmp_path, hand, "time (ms),pull_index\n600000,1\n")[0][0] == 0


@pytest.mark.parametrize(
    "rows", ["0\t1,000\n1\t2,000", "0\t500\n1\t1,000", "0|1,000", '0,"1,000"', "0;500\n1;1.000", "0;500\n1;1,000"]
)
def test_what_may_be_thousands_is_refused(tmp_path, hand, rows):
    with pytest.raises(InputError, match=r"moves.csv:\d: column 'pull_index \(gf\)': '1.000' may be thousands"):
        read(tmp_path, hand, f"time{rows[1]}pull_index (gf)\n{rows}\n")


@pytest.mark.parametrize("rows", ["0\t1,500\n0,5\t2,000", "0\t1,500\n1\t0,250", "0;1,500", "0\t1.500", "0,1.500"])
def test_three_decimals_read_where_the_file_shows_its_mark(tmp_path, hand, rows):
    assert read(tmp_path, hand, f"time{rows[1]}pull_index\n{rows}\n")[0][3] == 1.5


@pytest.mark.parametrize("row", ['{"time": 0, "pull_index": 1}', '["time", "pull_index"]'])
@pytest.mark.parametrize(
    ("start", "between", "end"), [("[", ", ", "]"), ('{"rows": [\n', ",\n", "]}"), ("[", "\n", "\n")]
)
def test_json_is_called_json(tmp_path, hand, row, start, between, end):
    with pytest.raises(InputError, match="is JSON"):
        read(tmp_path, hand, start + between.join(3000 * [row]) + end)
