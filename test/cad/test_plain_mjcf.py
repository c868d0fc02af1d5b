import mujoco
import numpy as np
import pytest
from PIL import Image
from routed_hands import spooled_finger

from support import overlay, refusal, replace_in, report, succeeds
from tendon_hand import Hand, World, build, export_mjcf


@pytest.mark.parametrize(
    "text",
    [
        "drive: servo\njoints: {index_pip: {stiffness: 0.06}}\nservos: {'*': {zero_deg: 5, gain: 0.99}}",
        "drive: servo\nservos: {'*': {preset: sts3215, reversed: true}}\nfingers: {index: {fidelity: linear}}",
    ],
)
def test_stock_mujoco_follows_the_hand_from_the_files_own_table(spec, tmp_path, text):
    changed = overlay(spec, text)
    model = mujoco.MjModel.from_xml_string(export_mjcf(changed, out=tmp_path / "hand.xml").out.read_text())
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    data.ctrl[model.actuator_ctrladr[model.actuator("pull_index").id]] = model.numeric("flex:pull_index").data[12]
    hand = Hand.load(changed)
    hand.flex(index=0.6)
    for _ in range(20):
        hand.step(50)
        mujoco.mj_step(model, data, 50)
        assert np.degrees(np.abs(data.qpos - hand.data.qpos)).max() < 0.1
    assert hand.state().closures["index"] == pytest.approx(0.6, abs=0.02)


def test_a_blocked_bus_servo_keeps_to_its_flex_tension_in_stock_mujoco(index_spec, tmp_path):
    changed = overlay(index_spec, "drive: servo\nservos: {'*': {preset: sts3215}}")
    model = mujoco.MjModel.from_xml_path(str(export_mjcf(changed, out=tmp_path / "hand.xml").out))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    data.ctrl[model.actuator_ctrladr[model.actuator("pull_index").id]] = 4.0  # far past the closed finger's stops
    mujoco.mj_step(model, data, 5000)
    assert abs(data.joint("pull_index:rotor").qfrc_actuator[0]) / 0.017 == pytest.approx(10, rel=0.05)


def test_it_needs_no_other_file_and_says_what_it_left_out(spec, tmp_path):
    Image.new("RGB", (4, 4)).save(spec.parent / "model" / "wood.png")
    asset = '<texture name="a--b" type="2d" file="../wood.png"/><material name="wood" texture="a--b"/>'
    replace_in(spec.parent / "model" / "scene.xml", "</mujoco>", f"<asset>{asset}</asset></mujoco>")
    replace_in(spec.parent / "model" / "scene.xml", "../wood.png", str(spec.parent / "model" / "wood.png"))
    said = report("mjcf", "--spec", spec, "--out", tmp_path / "hand.xml")
    assert "file=" not in (tmp_path / "hand.xml").read_text()
    assert "left out: a--b" in said["notes"][-1] and "minus the tension" in said["controls"]["pull_index"]
    assert len(World.load(tmp_path / "hand.xml").tendons) == 10


def test_it_replaces_its_own_output_and_no_other(spec, tmp_path):
    for _ in range(2):
        succeeds("mjcf", "--out", tmp_path / "hand.xml")
    (tmp_path / "theirs.xml").write_text("<mujoco/>")
    assert "--force" in refusal("mjcf", "--out", tmp_path / "theirs.xml")
    assert "is an input" in refusal("mjcf", "--spec", spec, "--out", spec.parent / "model/robot.xml", "--force")


def test_build_says_that_it_leaves_the_servos_out(spec):
    assert not build(spec).findings
    replace_in(spec, "timestep:", "drive: servo\ntimestep:")
    assert "tendon-hand mjcf" in build(spec).findings[0].message


@pytest.mark.parametrize("drive", ["force", "servo"])
def test_a_spool_closes_in_stock_mujoco_by_its_table(tmp_path, drive):
    export_mjcf(spooled_finger(tmp_path, 1), out=tmp_path / "hand.xml", drive=drive)
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "hand.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    half = model.numeric("flex:index1").data[10]
    if drive == "force":
        data.ctrl[1] += data.ctrl[0] - half
    data.ctrl[0] = half
    mujoco.mj_step(model, data, 1500)
    assert data.joint("index1").qpos[0] == pytest.approx(0.75, abs=0.02)
