"""The CAD round. Exports come from the real exporter, offline; its failures come from stand-in scripts."""

import json
import math
import os
import pickle
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import psutil
import pytest
from cad_support import Bench, bare_export, named, needs_exporter, one_finger_hand, rewrite, setting, stiffness

import tendon_hand
from support import ROOT, cli, contents, refusal, replace_in, report, slow, succeeds
from tendon_hand import Hand
from tendon_hand.cad.reference.export import prepare_export

pytestmark = needs_exporter
RIGHT_ANGLE = math.pi / 2


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return one_finger_hand(tmp_path_factory.mktemp("template"))


@pytest.fixture
def bench(template, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("ONSHAPE_", "GIT_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bench' / 'bin'}{os.pathsep}{os.environ['PATH']}")
    bench = Bench(shutil.copytree(template, tmp_path / "bench"))
    monkeypatch.chdir(bench.model)
    return bench


def by_name(outcome):
    return {(change["kind"], change["name"]): change for change in outcome["changes"]}


@pytest.mark.slow
def test_a_changed_dimension_is_one_command_and_a_second_run_changes_no_byte(spec):
    model = spec.parent / "model"
    old, scene = Hand.load(spec), (model / "scene.xml").stat()
    replace_in(model / "dimensions.yaml", "[47, 28, 25]", "[47, 28, 30]")
    replace_in(model / "dimensions.yaml", "flexor: {offset_mm: 6,", "flexor: {offset_mm: 6.5,")
    replace_in(model / "dimensions.yaml", "[5.4, 2.4, 2.5]", "[5.4, 3.0, 2.5]")
    changes = by_name(report("reexport", "--spec", spec))

    moved = {name: change["message"] for (kind, name), change in changes.items() if kind == "guide"}
    assert moved.pop("tip_middle") == "moved 5.00 mm"
    assert len(moved) == 30 and all("_flex_" in name for name in moved) and set(moved.values()) == {"moved 0.50 mm"}
    assert [(name, each["message"]) for (kind, name), each in changes.items() if kind == "mass"] == [
        ("thumb_mp", "2.40 g -> 3.00 g")
    ]
    # A straight cord's arm is its offset from the centre line.
    assert changes["moment_arm", "tendon_flex_ring at ring_pip"]["message"] == "6.00 mm -> 6.50 mm, at 0% closed"
    assert {kind for kind, _ in changes} == {"guide", "mass", "moment_arm", "cord_travel"}
    new, travel = Hand.load(spec), changes["cord_travel", "tendon_flex_index"]
    assert [travel["before"], travel["after"]] == pytest.approx(
        [each.statics.travel("index", 1) for each in (old, new)]
    )
    assert new.state().fingertips["middle"] - old.state().fingertips["middle"] == pytest.approx([0, 0, 0.005], abs=1e-6)
    new.pull(middle=5)
    new.advance(1)
    assert new.state().closures["middle"] > 0.3

    before = contents(spec.parent)
    again = cli("reexport", "--spec", spec)
    assert "Writing robot.xml" in again.err and again.out.endswith("at its next start.\n")
    assert contents(spec.parent) == before
    assert (model / "scene.xml").stat().st_mtime_ns == scene.st_mtime_ns


def test_a_bare_export_and_a_build_give_the_same_bytes(bench):
    replace_in(bench.model / "dimensions.yaml", "[44, 26, 24]", "[48, 26, 24]")
    by_hand = shutil.copytree(bench.spec.parent, bench.folder / "by_hand")
    bare_export(by_hand / "model", seed=7)
    succeeds("build", "--spec", by_hand / "hand.yaml")
    before = contents(bench.spec.parent)
    said = succeeds("reexport", "--spec", bench.spec, "--dry-run", "--restart")
    assert "Would write" in said and "index_dip, index_pip: moved 4.00 mm" in said
    assert contents(bench.spec.parent) == before
    succeeds("reexport", "--spec", bench.spec)
    assert contents(bench.spec.parent) == contents(by_hand) != before
    assert report("reexport", "--spec", bench.spec)["written"] == []


def test_a_flipped_axis_another_order_and_other_body_names_change_nothing_that_a_user_sees(bench):
    def shuffle(root):
        setting("joint", "index_pip", axis="0 0 -1", range=f"{-RIGHT_ANGLE} 0")(root)
        for number, body in enumerate(root.iter("body")):
            body.set("name", f"part_{number}")
            body[:] = body[::-1]

    def seen():
        state = report("simulate", "--spec", bench.spec, "--pull", "index=4", "--seconds", 1)
        links = ET.fromstring(succeeds("urdf", "--spec", bench.spec)).iterfind("link")
        return state["angles"], {link.get("name") for link in links}

    angles, links = seen()
    outcome = report(*bench.taking(shuffle))
    assert outcome["changes"] == outcome["findings"] == [] and outcome["written"]
    assert seen() == (pytest.approx(angles, abs=1e-6), links) and list(seen()[0]) == list(angles)


def test_a_renamed_site_names_the_cord_the_site_and_the_nearest(bench):
    message = bench.refuses(*bench.taking(setting("site", "anchor_flex_index", name="anchor_flx_index")))
    assert all(word in message for word in ("tendon_flex_index", "'anchor_flex_index'", "'anchor_flx_index'"))
    replace_in(bench.spec, "anchor_flex_<finger>", "anchor_flx_<finger>")
    changes = by_name(report(*bench.taking()))
    assert set(changes) == {("guide", "anchor_flex_index"), ("guide", "anchor_flx_index")}


def test_a_free_root_is_held_and_named(bench):
    outcome = report(*bench.taking(lambda root: named(root, "body", "palm").insert(0, ET.Element("freejoint"))))
    assert [(each["check"], each["subject"]) for each in outcome["findings"]] == [("free_root", "palm")]
    assert Hand.load(bench.spec).model.nq == 4


def test_a_hand_assembled_in_another_pose_is_the_same_hand_with_another_zero(bench):
    def pose(root):
        setting("body", "index_intermediate", quat=f"{math.cos(0.1)} 0 0 {math.sin(0.1)}")(root)
        setting("joint", "index_pip", range=f"-0.2 {RIGHT_ANGLE - 0.2}")(root)

    outcome = report(*bench.taking(pose))
    assert [(each["kind"], each["name"], each["after"]) for each in outcome["changes"]] == [
        ("joint_zero", "index_pip", pytest.approx(0.2))
    ]
    assert "index_pip (11.5°)" in succeeds("verify", "--spec", bench.spec)


def test_a_link_that_has_turned_and_a_new_limit_are_named(bench):
    def bend(root):
        setting("body", "index_intermediate", quat=f"{math.cos(0.05)} 0 0 {math.sin(0.05)}")(root)
        setting("joint", "index_dip", range="0 1.2")(root)

    text = succeeds(*bench.taking(bend))
    assert "Joint zeros\n  index_pip: at angle 0, its link has turned by 5.7°\nMoment" in text
    assert "index_dip: 0.0° to 90.0° -> 0.0° to 68.8°" in text


def test_an_export_that_fails_verification_is_not_swapped_in(bench):
    message = bench.refuses(*bench.taking(setting("site", "anchor_flex_index", pos="0.011 -0.02 0")))
    assert "failure:" in message and "index_dip" in message and "The model is as it was" in message


def test_a_fault_that_the_last_build_had_too_does_not_block(bench):
    replace_in(bench.spec, "max_tension: 50, flex_tension: 10", "max_tension: 1")
    assert "does not close" in bench.refuses(*bench.taking())
    succeeds("build", "--spec", bench.spec)
    assert "fails in the same way" in succeeds(*bench.taking(setting("site", "tip_index", pos="0.03 0 0")))


def test_a_hand_edit_stops_the_round_until_it_is_kept(bench):
    replace_in(bench.model / "tendons.xml", 'stiffness="15"', 'stiffness="17"')
    assert 'tendon_flex_index: stiffness is "17"' in bench.refuses(*bench.taking())
    before = contents(bench.spec.parent)
    assert report(*bench.taking(), "--keep-edits", "--dry-run")["kept"]
    assert contents(bench.spec.parent) == before
    succeeds(*bench.taking(), "--keep-edits")
    assert stiffness(Hand.load(bench.spec).model, "tendon_flex_index") == 17


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize("has_record", [True, False])
def test_a_changed_mesh_is_overwritten_only_once_git_has_it(bench, has_record):
    if not has_record:
        (bench.model / ".last_export.json").unlink()
    bench.git("init")
    bench.git("add", ".")
    bench.git("commit", "-m", "first")
    shutil.copy(bench.model / "assets" / "index_distal.stl", bench.model / "assets" / "horn.stl")
    assert "assets/horn.stl" in bench.refuses(*bench.taking())
    bench.git("commit", "-am", "a mesh of my own")
    succeeds(*bench.taking())
    succeeds(*bench.taking())  # the mesh is now uncommitted, but ours


def test_an_export_made_in_place_is_not_overwritten_but_can_be_taken(bench):
    rewrite(bench.export / "robot.xml", setting("site", "tip_index", pos="0.025 0 0"))
    shutil.copy(bench.export / "robot.xml", bench.model)
    assert "never built" in bench.refuses()
    assert "tip_index: moved 1.00 mm" in succeeds("reexport", "--spec", bench.spec, "--from", bench.model)


def test_a_model_that_the_bare_exporter_truncated_is_mended(bench):
    words = bench.taking()
    succeeds(*words)
    before = contents(bench.spec.parent)
    (bench.model / "robot.xml").write_text("")
    succeeds(*words)
    assert contents(bench.spec.parent) == before


@pytest.mark.parametrize(
    "script, words",
    [
        ("echo HTTP 429; exit 1", ["HTTP 429", "exit status 1"]),
        ("kill -9 $$", ["killed by signal 9"]),
        (': > "$1/robot.xml"', ["the new robot.xml: is empty"]),
        ('rm "$1/robot.xml"', ["wrote no robot.xml"]),
        ('rm "$1/assets/horn.stl"', ["horn.stl"]),
    ],
)
def test_a_failing_exporter_leaves_the_model_as_it_was(bench, script, words):
    bench.stand_in(script)
    message = bench.refuses()
    assert all(word in message for word in words), message


def test_a_hanging_exporter_is_ended_with_its_children(bench):
    bench.stand_in(f'sleep 600 & echo $! > "{bench.folder}/pid"; wait')
    assert "time limit of 1 s" in bench.refuses("reexport", "--spec", bench.spec, "--timeout", 1)
    pid = int((bench.folder / "pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_an_edit_made_during_the_export_is_not_lost(bench):
    bench.stand_in(f'echo "<!-- mine -->" >> "{bench.model}/tendons.xml"')
    assert "tendons.xml" in refusal("reexport", "--spec", bench.spec)
    assert "mine" in (bench.model / "tendons.xml").read_text()


def test_api_keys_reach_the_exporter_but_no_log_and_no_file(bench, monkeypatch):
    monkeypatch.setenv("ONSHAPE_SECRET_BEARER", "synthetic-bearer")
    (bench.model / ".env").write_text("ONSHAPE_ACCESS_KEY=synthetic-access\n")
    keys = "$ONSHAPE_SECRET_BEARER $ONSHAPE_ACCESS_KEY $ONSHAPE_SECRET_KEY"
    bench.stand_in(f'echo {keys}; cp -r "$1" "{bench.folder}/stage"', onshape_secret_key="synthetic-secret")
    outcome = cli("reexport", "--spec", bench.spec)
    assert outcome.code == 0 and "[hidden] [hidden] [hidden]" in outcome.err
    assert "synthetic" not in outcome.out + outcome.err
    assert not any(b"synthetic" in content for content in contents(bench.folder / "stage").values())

    bench.stand_in(f'echo {keys} > "$1/export.log"')
    assert "API key into export.log" in bench.refuses()
    (bench.model / "config.json").write_text('{\n"onshape_secret_key": "synthetic-secret" "url": ""}')
    message = bench.refuses()
    assert "config.json:2" in message and "synthetic" not in message


def test_post_import_commands_work_on_the_staged_copy_and_must_succeed(bench, monkeypatch):
    monkeypatch.chdir(bench.folder)
    (bench.folder / "rename.py").write_text(
        "import pathlib, sys\npath = pathlib.Path(sys.argv[1])\n"
        "path.write_text(path.read_text().replace('horn_ext_index', 'spare'))"
    )
    commands = [f"{sys.executable} rename.py hand/model/robot.xml"]
    bench.stand_in(post_import_commands=[*commands, "false"])
    assert "post-import command `false` failed" in bench.refuses()
    bench.stand_in(postImportCommands=commands)
    rewrite(bench.export / "robot.xml", setting("joint", "index_pip", damping="1"))
    text = succeeds("reexport", "--spec", bench.spec)
    assert "spare: is new" in text and '`joints:` wins:\n  joint index_pip: damping is "1"' in text


def test_what_else_the_config_injects_is_kept_or_named(bench):
    exclusion = '<contact><exclude body1="palm" body2="index_distal"/></contact>'
    (bench.model / "more.xml").write_text(f'<sensor><jointpos name="mine" joint="index_pip"/></sensor>{exclusion}')
    replace_in(bench.model / "config.json", '"tendons.xml"', '["tendons.xml", "more.xml"],  // two')
    (bench.model / "robot.pkl").write_text("a stranger's pickle")
    assert "exclude palm and index_distal" in succeeds("reexport", "--spec", bench.spec)
    assert Hand.load(bench.spec).model.sensor("mine")


def test_with_no_source_it_says_what_to_do(bench):
    (bench.model / "dimensions.yaml").unlink()
    assert 'Set "url"' in bench.refuses()
    (bench.model / "config.json").unlink()
    assert "--from" in bench.refuses()


def test_restart_runs_compose_and_its_failure_is_told(bench):
    bench.program("docker", f'echo "$@" > "{bench.folder}/called"')
    succeeds(*bench.taking(), "--restart")
    assert (bench.folder / "called").read_text() == "compose restart mujoco_twin\n"
    bench.program("docker", "exit 1")
    assert "the model is in place" in refusal(*bench.taking(), "--restart")


def test_an_export_can_be_named_by_its_scene(bench):
    assert report("reexport", "--spec", bench.spec, "--from", bench.export / "scene.xml")["accepted"]


def test_a_restart_of_compose_is_advised_only_for_the_hand_that_it_runs(bench, monkeypatch):
    monkeypatch.delenv("HAND_DIR", raising=False)
    shutil.copy(ROOT / "docker-compose.yml", bench.folder)
    assert report(*bench.taking())["restart"] is None
    (bench.folder / ".env").write_text("HAND_DIR=./hand\n")
    assert succeeds(*bench.taking()).endswith("docker compose restart mujoco_twin\n")


def test_the_function_gives_what_the_verb_prints_and_names_its_arguments(bench):
    words = bench.taking(setting("site", "tip_index", pos="0.025 0 0"))
    result = tendon_hand.reexport(str(bench.spec), source=str(bench.export), dry_run=True)
    assert result.changes and result.to_dict() == report(*words, "--dry-run")
    assert tendon_hand.build(bench.spec).to_dict() == report("build", "--spec", bench.spec)
    replace_in(bench.model / "tendons.xml", 'stiffness="15"', 'stiffness="17"')
    with pytest.raises(tendon_hand.InputError, match="`keep_edits=True`"):
        tendon_hand.build(bench.spec)
    assert "Pass --keep-edits to" in bench.refuses(*words)


@pytest.mark.parametrize("status, cure", [(401, "API keys"), (402, "yearly quota"), (429, "Wait"), (502, "later")])
def test_an_http_error_on_which_the_real_exporter_exits_0_is_named(bench, monkeypatch, status, cure):
    class Onshape(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    with HTTPServer(("127.0.0.1", 0), Onshape) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        variables = {"ONSHAPE_API": address, "ONSHAPE_SECRET_BEARER": "synthetic", "no_proxy": "127.0.0.1"}
        for name, value in (variables | {"HOME": str(bench.folder)}).items():
            monkeypatch.setenv(name, value)
        config = {"document_id": "0" * 24, "output_format": "mujoco"}
        (bench.model / "config.json").write_text(json.dumps(config))
        message = bench.refuses()
        server.shutdown()
    assert all(words in message for words in (f"HTTP {status}", cure, "2,500 a year", "The model is as it was"))


def exported_from(bench, first_instance):
    """The real exporter's output for the same hand, had that link been the assembly's first instance."""
    path = prepare_export(bench.export)
    robot = pickle.loads(path.read_bytes())
    robot.base_links[:] = [link := robot.get_link(first_instance)]
    towards_palm = {joint.child: joint for joint in robot.joints}
    while joint := towards_palm.get(link):
        joint.child, joint.parent = (link := joint.parent), joint.child
    path.write_bytes(pickle.dumps(robot))
    subprocess.run([sys.executable, "-m", "onshape_to_robot.export", bench.export, "--convert"], check=True)
    return bench.taking()


@pytest.mark.parametrize("first", ["index_distal", slow("index_proximal"), "horn_index"])
def test_a_tree_that_starts_at_a_moving_part_is_refused(bench, first):
    message = bench.refuses(*exported_from(bench, first))
    assert f"starts at {first}" in message and "first instance" in message
    assert "first instance" in refusal("adopt", bench.export / "robot.xml", "--out", bench.folder / "adopted")


def test_parts_and_links_with_no_mass_are_named(bench):
    bench.stand_in("echo 'WARNING: part Nail <1> has no dynamics (maybe it is a surface)'")
    assert [each["subject"] for each in report("reexport", "--spec", bench.spec)["findings"]] == ["Nail <1>"]
    words = bench.taking(lambda root: named(root, "body", "index_distal").find("inertial").set("mass", "1e-09"))
    assert "index_distal weighs nothing. Give its parts a material" in bench.refuses(*words)


def test_it_makes_the_first_export_for_a_spec_and_for_a_folder_that_has_none(bench):
    wanted = (bench.model / "robot.xml").read_bytes()
    shutil.rmtree(bench.model / "assets")
    for path in [*bench.model.glob("*.xml"), bench.model / ".last_export.json"]:
        path.unlink()
    bare = shutil.copytree(bench.model, bench.folder / "bare")
    assert "tendon-hand reexport" in refusal("simulate", "--spec", bench.spec)
    assert "first export" in succeeds("reexport", "--spec", bench.spec)
    assert (bench.model / "robot.xml").read_bytes() == wanted and tendon_hand.verify(bench.spec).ok

    before = contents(bare)
    assert "Would write" in succeeds("reexport", "--spec", bare, "--dry-run") and contents(bare) == before
    assert "tendon-hand adopt" in succeeds("reexport", "--spec", bare)
    assert list(tendon_hand.adopt(bare / "robot.xml", out=bench.folder / "adopted").fingers) == ["index"]
