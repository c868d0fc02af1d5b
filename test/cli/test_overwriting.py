"""A file is replaced only if it carries our mark and is unchanged, or with --force. An input never is."""

import itertools

import pytest

from support import contents, killed, refusal, replace_in, succeeds
from tendon_hand import Hand, InputError, World
from tendon_hand.logs.recorder import live_log
from tendon_hand.logs.simulate import simulate
from tendon_hand.outputs import check_replaceable, write_output

MEASURED = "time,pull_index,index_mcp\n0,0,0\n1,0,0\n"
WRITERS = {
    "simulate --seconds 0 --pull index=1 --out": ("run.csv", MEASURED),
    "calibrate still.csv --out": ("fit.yaml", "version: 1\nextends: hand.yaml\n"),
    "urdf --out": ("hand.urdf", '<?xml version="1.0"?>\n<robot name="a">\n  <link name="hand_base"/>\n</robot>\n'),
    "scene elastic --steps 0 --export": ("world.xml", "<mujoco/>"),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "still.csv").write_text(MEASURED)


@pytest.mark.parametrize("command", WRITERS)
def test_a_verb_replaces_only_an_empty_file_or_its_own(tmp_path, command):
    name, theirs = WRITERS[command]
    words = [*command.split(), name]
    (path := tmp_path / name).touch()
    succeeds(*words)
    succeeds(*words)
    ours = path.read_text()
    path.chmod(0o444)
    assert "write-protected" in refusal(*words)
    succeeds(*words, "--force")
    path.chmod(0o644)
    path.write_text(theirs)
    assert "--force" in refusal(*words)
    assert path.read_text() == theirs
    succeeds(*words, "--force")
    assert path.read_text() == ours


@pytest.mark.parametrize(
    ("command", "old", "new"),
    list(zip(WRITERS, ["1.0", "still", "palm", "0.0"], ["2.0", "mine", "mine", "0.1"], strict=True)),
)
def test_an_output_that_was_edited_is_the_users(tmp_path, command, old, new):
    succeeds(*command.split(), path := tmp_path / WRITERS[command][0])
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    succeeds(*command.split(), path)
    replace_in(path, old, new)
    assert "edited" in refusal(*command.split(), path)


@pytest.mark.parametrize(
    "command",
    [
        "simulate --plot a.png",
        "replay still.csv --plot a.png",
        "compare --plot a.png",
        "compare --out a.yaml",
        "calibrate --routine a.csv",
        "render --out a.png",
        "scene elastic --screenshot a.png",
        "report --out a.html",
        "reexport --dry-run --report a.html",
    ],
)
def test_a_write_protected_file_stops_a_verb_before_its_work(tmp_path, command):
    for module in ("matplotlib", "PIL"):
        pytest.importorskip(module)
    (tmp_path / command.split()[-1]).touch(0o444)
    assert "write-protected" in refusal(*command.split())


@pytest.mark.parametrize("name", ["designs.csv", "trade_offs.png", "journal.jsonl"])
def test_a_sweep_spares_write_protected_files(tmp_path, name):
    pytest.importorskip("distributed")
    (tmp_path / name).touch(0o444)
    assert "write-protected" in refusal("sweep", "--vary", "timestep=0.001", "--out", tmp_path)


def test_a_build_spares_a_write_protected_model(spec):
    replace_in(spec, "0.042", "0.05")
    (spec.parent / "model" / "robot.xml").chmod(0o444)
    before = contents(spec.parent)
    assert "write-protected" in refusal("build", "--spec", spec)
    assert contents(spec.parent) == before
    assert "robot.xml" in succeeds("build", "--spec", spec, "--force")


def test_an_export_from_python_spares_a_write_protected_file(tmp_path):
    (path := tmp_path / "world.xml").touch(0o444)
    with pytest.raises(InputError, match="force=True"):
        World().export(path)
    World().export(path, force=True)
    assert path.stat().st_size


def test_an_export_from_python_replaces_only_an_export(tmp_path):
    for _ in range(2):
        World().export(path := tmp_path / "world.xml")
    path.write_text("<mujoco/>")
    with pytest.raises(InputError, match="not marked"):
        World().export(path)


def test_a_log_of_a_run_that_cannot_be_repeated_is_spared(tmp_path):
    succeeds("simulate", "--seconds", 0, "--out", "run.csv")
    with live_log(tmp_path / "run.csv", ["pull_index"], ["index_mcp"]) as recorder:
        recorder.write(0.0, [], {"index_mcp": 0.1})
    assert "not marked" in refusal("simulate", "--seconds", 0, "--out", "run.csv")


@pytest.mark.parametrize(
    "command", ["render --out a.png", "report --out a.html", "simulate --plot a.svg", "calibrate --routine a.csv"]
)
def test_a_file_is_not_ours_by_its_suffix(tmp_path, command):
    for module in ("matplotlib", "PIL"):
        pytest.importorskip(module)
    (path := tmp_path / command.split()[-1]).write_text("the user's own")
    assert "not marked" in refusal(*command.split())
    assert path.read_text() == "the user's own"


@pytest.mark.parametrize(
    "command", ["simulate --commands still.csv --out", "play still.csv --record", "teleop still.csv --out"]
)
def test_force_replaces_no_input(spec, tmp_path, command):
    (child := tmp_path / "child.yaml").write_text(f"version: 1\nextends: {spec}\n")
    model = spec.parent / "model"
    before = contents(tmp_path)
    for path in (child, spec, model / "robot.xml", model / "scene.xml", next(model.rglob("*.stl")), "still.csv"):
        assert "is an input" in refusal(*command.split(), path, "--spec", child, "--force")
    assert contents(tmp_path) == before


def test_a_full_disk_costs_no_earlier_log(tmp_path):
    resource = pytest.importorskip("resource")
    succeeds("simulate", "--seconds", 0.01, "--out", "run.csv")
    before = contents(tmp_path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot be written"):
            simulate(Hand.load(), [], seconds=1, out=tmp_path / "run.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents(tmp_path) == before


def test_an_output_is_still_ours_after_a_kill_at_any_moment(tmp_path):
    write_output(path := tmp_path / "run.csv", b"first")
    for at in itertools.count():
        if not killed(lambda: write_output(path, b"second"), tmp_path, at):
            break
        check_replaceable(path, ())
    assert at > 5 and path.read_bytes() == b"second"


def test_one_verb_spares_anothers_spec(tmp_path):
    succeeds("calibrate", "still.csv", "--out", "fit.yaml")
    assert "--force" in refusal("compare", "--out", "fit.yaml")
