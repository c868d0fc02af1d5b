"""The two cases that matter most, made by the real exporter from the reference hand."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from support import FINGERS, ROOT, cli, contents, replace_in, report, succeeds
from tendon_hand import Hand
from tendon_hand.cad.verify import Verification
from tendon_hand.spec.hand_spec import load_spec

pytest.importorskip("onshape_to_robot", reason="the `cad` extra is not installed")

SHIPPED = ROOT / "mujoco_twin" / "model"
SEGMENTS = ("palm_in", "palm_out", "proximal", "intermediate_in", "intermediate_out", "anchor")


def export(folder, change):
    from tendon_hand.cad.reference.eyelet_hand import assemble
    from tendon_hand.cad.reference.eyelet_table import read_eyelet_table

    robot = assemble(read_eyelet_table(SHIPPED / "dimensions.yaml"), folder)
    change(robot)
    (folder / "robot.pkl").write_bytes(pickle.dumps(robot))
    exporter = [sys.executable, "-m", "onshape_to_robot.export", folder, "--convert"]
    subprocess.run(exporter, check=True, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "0"})
    (folder / "robot.pkl").unlink()


def as_a_newcomer_models_it(robot):
    robot.links[0].fixed = False
    for link in robot.links:
        link.frames = dict(sorted(link.frames.items(), reverse=True))
        link.frames.pop("intermediate_out_ext_ring", None)


def as_the_old_checklist_has_it(robot, first_part=1):
    for number, link in enumerate(robot.links, start=first_part):
        link.name = f"part_{number}"
    for joint in robot.joints[::2]:
        joint.axis, joint.limits = -joint.axis, (-joint.limits[1], -joint.limits[0])


def old_tendons():
    text = "<tendon>\n"
    for finger in FINGERS:
        for side in ("flex", "ext"):
            text += f'<spatial name="tendon_{side}_{finger}" width="0.001" stiffness="15" damping="0.05">\n'
            text += f'<!-- <site site="horn_{side}_{finger}"/> -->\n'
            text += "".join(f'<site site="{segment}_{side}_{finger}"/>\n' for segment in SEGMENTS) + "</spatial>\n"
    return text + "</tendon>\n"


@pytest.fixture(scope="module")
def first_export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "config.json").write_text('{"document_id": "synthetic", "output_format": "mujoco"}')
    export(folder, as_a_newcomer_models_it)
    return folder, report("adopt", folder / "robot.xml", "--out", tmp_path_factory.mktemp("adopted"))


@pytest.fixture(scope="module")
def old_hand(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    (folder / "tendons.xml").write_text(old_tendons())
    (folder / "config.json").write_text(
        '{\n  // synthetic\n  "document_id": "synthetic",\n  "output_format": "mujoco",\n'
        '  "onshape_secret_key": "not-a-real-key",\n  "additional_xml": ["tendons.xml"],\n}'
    )
    export(folder, as_the_old_checklist_has_it)
    robot = folder / "robot.xml"
    replace_in(robot, 'frictionloss="0.1" armature="0.005"', 'frictionloss="0.002" armature="0.0002" damping="0.02"')
    replace_in(robot, '<geom group="3"/>', '<geom group="3" contype="1" conaffinity="0"/>')
    replace_in(robot, 'ext_ring" width="0.001" stiffness="15"', 'ext_ring" width="0.001" stiffness="12"')
    motors = "".join(f'<motor name="pull_{each}" tendon="tendon_flex_{each}" ctrlrange="-50 50"/>' for each in FINGERS)
    robot.write_text(re.sub("(?s)<actuator>.*</actuator>", f"<actuator>{motors}</actuator>", robot.read_text()))
    before = contents(folder)
    said = report("adopt", folder / "scene.xml", "--out", tmp_path_factory.mktemp("adopted"))
    assert contents(folder) == before
    return folder, said


def test_a_first_export_gets_the_routes_that_its_designer_meant(first_export):
    _, said = first_export
    routes = {cord.name: cord.value.route for cord in load_spec(said["spec"]).cords}
    meant = {cord.name: cord.value.route for cord in load_spec().cords}
    meant["tendon_ext_ring"].remove("intermediate_out_ext_ring")
    assert routes == meant
    notes = "\n".join(said["notes"])
    assert "missing from ring: intermediate_out_ext_ring." in notes and "fixed to the world: palm" in notes
    assert Hand.load(said["spec"]).data.ncon == 0
    failures = [
        each
        for each in json.loads(cli("verify", "--spec", said["spec"], "--json").out)["findings"]
        if each["level"] == "failure"
    ]
    assert all("ring" in each["message"] for each in failures)


def test_an_old_hand_keeps_its_tuning_and_hears_of_its_two_copies(old_hand):
    _, said = old_hand
    hand = Hand.load(said["spec"])
    assert set(hand.fingers) == set(FINGERS) and hand.data.ncon == 0
    for field, value in (
        ("dof_frictionloss", 0.002),
        ("dof_armature", 0.0002),
        ("dof_damping", 0.02),
        ("jnt_stiffness", 0),
    ):
        np.testing.assert_allclose(getattr(hand.model, field), value)
    assert hand.model.tendon_stiffness[hand.model.tendon("tendon_ext_ring").id] == 12
    assert any('tendon_ext_ring differ: stiffness is "12" in robot.xml and "15" in' in note for note in said["notes"])
    files = contents(Path(said["spec"]).parent)
    assert not any(b"not-a-real-key" in content for content in files.values())
    assert "part_" not in next(content for name, content in files.items() if name.name == "hand.yaml").decode()


@pytest.mark.slow
def test_an_old_hand_is_called_a_switch(old_hand):
    verdict = cli("verify", "--spec", old_hand[1]["spec"]).out
    assert all(re.search(f"{finger} is a switch.*\\n.*stiffness", verdict) for finger in FINGERS), verdict


def test_an_old_hand_survives_a_new_export(old_hand, tmp_path, monkeypatch):
    monkeypatch.setattr("tendon_hand.cad.reexport.verify_export", lambda *_: Verification([]))  # most of the time
    _, said = old_hand
    spec = shutil.copytree(Path(said["spec"]).parent, tmp_path / "hand") / "hand.yaml"

    def pose():
        return report("simulate", "--spec", spec, "--pull", "index=1", "--pull", "ring=1", "--seconds", 1)["angles"]

    before = pose()
    again = shutil.copytree(spec.parent / "model", tmp_path / "again")
    export(again, lambda robot: as_the_old_checklist_has_it(robot, first_part=4))
    succeeds("reexport", "--spec", spec, "--from", again)
    assert "part_24" in (spec.parent / "model" / "robot.xml").read_text()
    assert pose() == pytest.approx(before, abs=1e-6) and before["index_mcp"] > 0.1


@pytest.mark.parametrize("case", ["first_export", "old_hand"])
def test_a_finger_moves_on_its_topic(case, request, peer):
    peer.twin(spec=request.getfixturevalue(case)[1]["spec"])
    peer.until(
        lambda: min(peer.angle(f"index_{joint}") for joint in ("mcp", "pip", "dip")) > 60,
        lambda: peer.pull("index", 10),
    )
    assert peer.angle("middle_mcp") < 20


@pytest.mark.slow
def test_an_old_hand_survives_the_whole_round_with_the_real_exporter(old_hand, tmp_path):
    """With the table as its source, every body is renamed and every flipped axis flips back."""
    spec = shutil.copytree(Path(old_hand[1]["spec"]).parent, tmp_path / "hand") / "hand.yaml"
    shutil.copy(SHIPPED / "dimensions.yaml", spec.parent / "model")

    def pose():
        return report("simulate", "--spec", spec, "--pull", "index=1", "--pull", "thumb=1", "--seconds", 1)["angles"]

    before = pose()
    assert report("reexport", "--spec", spec)["changes"] == []
    assert 'name="part_2"' not in (spec.parent / "model" / "robot.xml").read_text()
    assert pose() == pytest.approx(before, abs=1e-4) and before["thumb_mp"] > 0.1
    assert report("reexport", "--spec", spec)["written"] == []
