import codecs
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import killed
from tendon_hand import InputError
from tendon_hand.cad.project import new_project
from tendon_hand.files import atomic_writer, read_text, write_atomically


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path):
    (path := tmp_path / "kept").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_writer(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_write_keeps_a_link_and_the_mode(tmp_path):
    (target := tmp_path / "target").write_text("old")
    target.chmod(0o640)
    (link := tmp_path / "link").symlink_to(target)
    assert write_atomically(link, b"new") and not write_atomically(link, b"new")
    assert link.is_symlink() and target.read_text() == "new" and target.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("name", [".", "missing/file"])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written"):
        write_atomically(tmp_path / name, b"")


def test_a_killed_writers_draft_goes_at_the_next_write_and_a_live_one_stays(tmp_path):
    def write():
        write_atomically(tmp_path / "first", b"1")

    at = 0
    while killed(write, tmp_path, at):
        write_atomically(tmp_path / "other", bytes(at))
        assert [each.name for each in tmp_path.iterdir()] == ["other"]
        at += 1
    assert at > 3
    (foreign := tmp_path / ".theirs.0123abcd.tmp").touch()
    with atomic_writer(tmp_path / "slow") as file:
        write_atomically(tmp_path / "other", b"meanwhile")
        file.write(b"whole")
    assert (tmp_path / "slow").read_text() == "whole" and foreign.exists()


@pytest.mark.parametrize("exists", [True, False])
def test_a_killed_project_is_whole_or_can_be_made_again(tmp_path, exists):
    def make(text="first"):
        with new_project(folder) as draft:
            (draft / "model").mkdir()
            for name in ("hand.yaml", "model/robot.xml"):
                (draft / name).write_text(text)

    halfway = 0
    for at in itertools.count():
        folder = tmp_path / str(at) / "hand"
        (folder if exists else folder.parent).mkdir(parents=True)
        if not killed(make, folder.parent, at):
            break
        if (folder / "hand.yaml").exists():
            assert (folder / "model/robot.xml").read_text() == "first"
            continue
        if (robot := folder / "model/robot.xml").exists():
            halfway += 1
            robot.write_text("edited since")
            with pytest.raises(InputError, match="already there"):
                make()
            robot.write_text("first")
        make("second")
        assert robot.read_text() == "second"
        assert not list(folder.parent.rglob(".*"))
    assert bool(halfway) == exists


@given(
    st.text(st.sampled_from("time,;0.5 #°µé€™ß\n"), min_size=1),
    st.sampled_from(
        [(b"", "utf-8"), (b"", "utf-8-sig"), (b"", "cp1252"), (b"", "utf-16"), (codecs.BOM_UTF16_BE, "utf-16-be")]
    ),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_text_reads_alike_however_it_was_saved(tmp_path_factory, text, encoding, newline):
    text = text.replace("ß", "ß ").replace("é", "é ")  # in Windows-1252, "ß°" is also valid UTF-8
    path = tmp_path_factory.getbasetemp() / "text"
    path.write_bytes(encoding[0] + text.replace("\n", newline).encode(encoding[1]))
    assert read_text(path, 1000) == text


def test_an_empty_file_is_empty_text_and_a_binary_one_is_refused(tmp_path):
    (path := tmp_path / "file").touch()
    assert read_text(path, 1000) == ""
    for content in (b"PK\3\4\0\0", "time".encode("utf-16-le"), b"\x81\x8d\xff"):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a text file"):
            read_text(path, 1000)
