"""Link lengths and finger places in the spec, against the hand that the generator makes with the same dimensions."""

import mujoco
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from support import ROOT, overlay, replace_in, succeeds
from tendon_hand import Hand, HandDescription, InputError, urdf
from tendon_hand.cad.reference.eyelet_table import read_eyelet_table
from tendon_hand.description.hand_description import extended

TEXT = """joints: {index_mcp: {link_length: 0.05}, index_pip: {link_length: 0.022}, index_dip: {link_length: 0.03}}
fingers: {thumb: {offset: [0.002, -0.004, 0.01], rotation_deg: [10, -5, -20]}}"""


def test_every_site_is_where_the_generator_puts_it(spec):
    assembly = pytest.importorskip("tendon_hand.cad.reference.eyelet_hand", reason="the `cad` extra is not installed")
    table = read_eyelet_table(ROOT / "mujoco_twin/model/dimensions.yaml")
    thumb = table.fingers["thumb"]
    turn = Rotation.from_euler("xyz", [10, -5, -20], degrees=True)
    moved = {"points": turn.apply(thumb.points), "curls": turn.apply(thumb.curls)}
    fingers = {
        "thumb": thumb.model_copy(update=moved | {"base_mm": np.add(thumb.base_mm, (2, -4, 10))}),
        "index": table.fingers["index"].model_copy(update={"lengths_mm": (50, 22, 30)}),
        "ring": table.fingers["ring"],
    }
    (folder := spec.parent / "generated").mkdir()
    robot = assembly.assemble(table.model_copy(update={"fingers": fingers}), folder)
    frames = {name: pose[:3, 3] for link in robot.links for name, pose in link.frames.items()}
    hand = Hand.load(overlay(spec, TEXT))
    assert len(frames) == 45
    for name, position in frames.items():
        assert hand.data.site(name).xpos == pytest.approx(position, abs=2e-6), name
    mount = next(part for part in robot.links[0].parts if part.name == "thumb_mount")
    geom = hand.model.geom_dataid.tolist().index(hand.model.mesh("thumb_mount").id)
    assert hand.data.geom_xpos[geom] == pytest.approx(mount.com, abs=1e-3)  # the engine fills its grooves
    assert hand.model.geom("spec:index_mcp").size[:2] == pytest.approx([0.008, 0.025], abs=1e-5)


def test_a_link_keeps_its_density():
    drawn, longer = (
        Hand.load(overrides=each).model.body("index_proximal") for each in ({}, {"joints.index_mcp.link_length": 0.066})
    )
    assert longer.mass == pytest.approx(1.5 * drawn.mass)
    assert longer.ipos[0] == pytest.approx(1.5 * drawn.ipos[0])
    assert longer.inertia.min() == pytest.approx(1.5 * drawn.inertia.min(), rel=0.01)  # about its long axis


def test_dimensions_apply_once_and_reach_every_output_but_the_built_files(spec, tmp_path):
    variant = overlay(spec, TEXT)
    description = HandDescription.load(variant)
    tip = description.fingertips()["thumb"]
    assert extended(description, {"drive": "servo"}).fingertips()["thumb"] == pytest.approx(tip)
    succeeds("mjcf", "--spec", variant, "--out", tmp_path / "hand.xml")
    data = mujoco.MjData(model := mujoco.MjModel.from_xml_path(str(tmp_path / "hand.xml")))
    mujoco.mj_kinematics(model, data)
    assert data.site("tip_thumb").xpos == pytest.approx(tip, abs=1e-5)
    assert 'xyz="0.05 0 0"' in urdf(description)
    spec.write_text(spec.read_text().replace("  index:\n", "  index: {offset: [0, 0, 0.01]}\n"))
    before = HandDescription.load(spec).fingertips()["index"]
    succeeds("build", "--spec", spec)
    assert HandDescription.load(spec).fingertips()["index"] == pytest.approx(before)


@pytest.mark.parametrize(
    ("key", "said"), [("index_mcp", "is 0.044 m in the CAD. Give 0.0242 to 0.088"), ("servo_index", "is no knuckle")]
)
def test_a_length_that_cannot_be_is_refused(key, said):
    with pytest.raises(InputError, match=said):
        HandDescription.load(overrides={f"joints.{key}.link_length": 50})


def test_a_length_that_would_pull_a_linkage_apart_is_refused(spec):
    joined = '<equality><connect site1="tip_index" site2="palm_out_flex_index"/></equality></mujoco>'
    replace_in(spec.parent / "model" / "robot.xml", "</mujoco>", joined)
    HandDescription.load(spec, overrides={"joints.ring_mcp.link_length": 0.05})
    with pytest.raises(InputError, match="pulls a linkage apart: tip_index"):
        HandDescription.load(spec, overrides={"joints.index_mcp.link_length": 0.05})
