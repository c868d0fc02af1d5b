"""Input past its limits is refused in words, and a slip in a name loses nothing."""

import pytest

from support import cli, refusal, report, succeeds
from tendon_hand import InputError, World
from tendon_hand.cad.staging import staged
from tendon_hand.files import read_bytes

NESTED = '<replicate count="9999"><replicate count="9999"><geom size="1"/></replicate></replicate>'


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("verb", [("scene", "--headless"), ("adopt", "--out", "out")])
@pytest.mark.parametrize(
    ("inside", "said"),
    [
        ('<asset><model name="m" file="m.xml"/></asset>', "includes itself"),
        (f"<worldbody>{NESTED}</worldbody>", "500,000 elements"),
        ('<include file="big.xml"/>', "big.xml: larger than the limit of 64 MiB"),
        ("<!--" * 100_000, "XML"),
    ],
    ids=["itself", "replicates", "include", "open comments"],
)
def test_a_model_that_expands_without_end(tmp_path, verb, inside, said):
    (tmp_path / "m.xml").write_text(f"<mujoco>{inside}</mujoco>")
    sparse(tmp_path / "big.xml", 2**27)
    assert said in refusal(*verb, "m.xml")


def test_an_export_of_too_many_elements(tmp_path, monkeypatch):
    monkeypatch.setattr("tendon_hand.mjcf.xml_file.MAX_ELEMENTS", 100)
    assert "robot.xml: past the limit of 100 elements" in refusal("urdf")


def test_a_urdf_of_too_many_links(tmp_path):
    (tmp_path / "m.urdf").write_text(f"<robot>{'<link/>' * 1001}</robot>")
    assert "1,000 links" in refusal("scene", "m.urdf", "--headless")


def test_replicates_in_a_row_add_up_and_comments_do_not_count(tmp_path):
    row = '<replicate count="10" offset="1 0 0"><geom size="0.1"/></replicate>' * 7
    (tmp_path / "m.xml").write_text(f"<mujoco><!-- {NESTED} --><worldbody>{row}</worldbody></mujoco>")
    assert World.load("m.xml").model.ngeom == 70


def test_a_file_may_just_reach_its_limit_and_an_endless_one_is_cut_off(tmp_path):
    sparse(path := tmp_path / "file", 1024)
    assert len(read_bytes(path, 1024)) == 1024
    for too_long in (path, tmp_path / "/dev/zero"):
        with pytest.raises(InputError, match="larger than"):
            read_bytes(too_long, 1023)


def test_a_bag_with_huge_metadata(tmp_path):
    pytest.importorskip("rosbags")
    sparse(tmp_path / "metadata.yaml", 2**25)
    assert "metadata.yaml: larger than the limit" in refusal("replay", tmp_path)


def test_a_huge_folder_is_not_staged(tmp_path):
    (model := tmp_path / "model").mkdir()
    sparse(model / "film.mp4", 3 * 2**30)
    with pytest.raises(InputError, match=r"film\.mp4.* 2 GiB"), staged(model):
        pass


@pytest.mark.parametrize("words", ["simulate --seconds 0 --out", "scene elastic --steps 0 --export", "urdf --out"])
def test_a_file_of_another_kind_is_not_overwritten(tmp_path, words):
    (spec := tmp_path / "hand.yaml").write_text("mine")
    assert "would be overwritten" in refusal(*words.split(), spec)
    assert spec.read_text() == "mine"


def test_a_name_that_the_system_refuses():
    assert "too long" in refusal("adopt", "a" * 300, "--out", "out")


def test_play_takes_the_cure_that_it_names(tmp_path):
    (moves := tmp_path / "moves.csv").write_text("time,servo_index\n0,1.5\n")
    assert "--drive servo" in refusal("play", moves)
    assert report("play", moves, "--drive", "servo", "--seconds", 0.5)["closures"]["index"] > 0.3
    assert "Leave out --drive" in refusal("play", moves, "--drive", "force", "--port", tmp_path / "port")
    moves.write_text("time,servo_index\n0,90\n")
    assert refusal("play", moves, "--drive", "servo").strip().endswith("(deg) or (rad).")


@pytest.mark.parametrize(
    "words",
    [("play", "a.csv", "--rate", 0), ("teleop", "a.csv", "--seconds", -1), ("teleop", "a.csv", "--follow", "index")],
)
def test_a_flag_of_the_wrong_form_is_bad_usage_in_every_verb(words):
    assert cli(*words).code == 2


def test_help_gives_each_verb_a_whole_line():
    assert "..." not in succeeds("--help").partition("Commands:")[2]
