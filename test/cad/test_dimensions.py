"""Hands that are made from a table of dimensions."""

import json
import subprocess
import sys

import jsonschema
import numpy as np
import pytest
from ruamel.yaml import YAML

from support import ROOT, replace_in, succeeds
from tendon_hand import Hand, HandDescription, InputError
from tendon_hand.cad.project import init
from tendon_hand.cad.reference.export import prepare_export
from tendon_hand.cad.verify import verify
from tendon_hand.description.kinematics import Configuration
from tendon_hand.spec.dimensions import Dimensions
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.spec.schema import json_schema

pytest.importorskip("onshape_to_robot", reason="the `cad` extra is not installed")

DEXTEROUS = ROOT / "config/dexterous.yaml"
EXAMPLE = ROOT / "examples/three_fingers.yaml"
LINKS = {"mcp": {"length_mm": 40}, "pip": {"length_mm": 30}}
SPREADING = {"abd": {"axis": "spread", "length_mm": 14}} | LINKS
MIXED = {
    "version": 2,
    "wrist": {"flex": {"range_deg": [-40, 40]}, "wave": {"axis": "spread"}},
    "fingers": {
        "thumb": {
            "base_mm": [14, 36, 14], "points": [0.2, 1, 0.3], "curls": [0, 0, 1], "routing": "n",
            "joints": {"opp": {"axis": "oppose", "length_mm": 16}} | LINKS,
        },
        "index": {"base_mm": [0, 36, 84], "routing": "n+1", "joints": SPREADING},
        "middle": {"base_mm": [0, 0, 86], "joints": LINKS, "arms_mm": {"a": [7, 0], "b": [3, 5], "c": [-6, -4]}},
        "ring": {"base_mm": [0, -36, 84], "joints": SPREADING},
    },
}  # fmt: skip


def exported(folder, table):
    """The spec of a bare export, which saves the time of verifying it."""
    (file := folder / "table.yaml").write_text(table if isinstance(table, str) else json.dumps(table))
    model = init(folder / "hand", str(file)).parent / "model"
    (model / "tendons.xml").write_text("")
    prepare_export(model)
    subprocess.run(
        [sys.executable, "-m", "onshape_to_robot.export", model, "--convert"], check=True, capture_output=True
    )
    return model.parent / "hand.yaml"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return exported(tmp_path_factory.mktemp("mixed"), MIXED)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return exported(tmp_path_factory.mktemp("example"), EXAMPLE.read_text())


def poses(description, count):
    limits = description.indices.limits
    return np.random.default_rng(0).uniform(*limits.T, (count, len(limits)))


def assert_arms(description, wanted):
    """At both ends of every range too."""
    names = description.indices.joint_names
    for pose in [*poses(description, 10), *description.indices.limits.T]:
        arms = description.moment_arms(dict(zip(names, pose, strict=True)))
        for cord, row in wanted.items():
            found = [1e3 * arms[cord].get(name, 0) for name in names]
            assert found == pytest.approx([row.get(name, 0) for name in names], abs=0.01), cord


def test_real_routes_have_the_matrix_of_moment_arms_in_every_pose(mixed):
    description = HandDescription.load(mixed)
    assert not any(description.shared_model.wrap_type == 1)  # no cord is a fixed tendon
    assert_arms(
        description,
        {
            "middle_a_cord": {"middle_mcp": 7},
            "middle_b_cord": {"middle_mcp": 3, "middle_pip": 5},
            "middle_c_cord": {"middle_mcp": -6, "middle_pip": -4},
            "index_extensor_cord": {"index_abd": -6, "index_mcp": -6, "index_pip": -6},
            "thumb_opp_flexor_cord": {"thumb_opp": 6},
        },
    )


def test_an_override_of_a_moment_arm_lays_the_route_again():
    overrides = {"cords.index_mcp_flexor.arms.index_mcp": 0.009}
    assert_arms(HandDescription.load(DEXTEROUS, overrides=overrides), {"index_mcp_flexor": {"index_mcp": 9}})


def test_a_differential_gives_each_finger_half_of_its_tension(example):
    halves = {
        f"{finger}_{joint}": 3 * 0.85**at
        for finger in ("middle", "ring")
        for at, joint in enumerate(("mcp", "pip", "dip"))
    }
    assert_arms(HandDescription.load(example), {"lesser_cord": halves})


def test_the_example_is_short_and_holds_its_poses(example):
    assert len(EXAMPLE.read_text().splitlines()) <= 40
    hand = Hand.load(example)
    for pose in (
        {"thumb_opp": 0.9, "thumb_mp": 0.1, "thumb_ip": 0.8, "index_mcp": 0.1, "index_pip": 1.0, "middle_mcp": 0.4},
        {"thumb_opp": 0.2, "thumb_mp": 0.7, "thumb_ip": 0.1, "index_mcp": 1.0, "index_pip": 0.2, "middle_mcp": 0.9},
    ):
        hand.move(pose)
        hand.advance(1.5)
        angles = hand.state().angles
        assert [angles[name] for name in pose] == pytest.approx(list(pose.values()), abs=np.radians(2))
        assert angles["index_dip"] == pytest.approx(0.8 * angles["index_pip"], abs=0.01)


def test_a_left_hand_is_the_mirror_image_in_every_pose(mixed, tmp_path):
    right, left = (HandDescription.load(spec) for spec in (mixed, exported(tmp_path, MIXED | {"left": True})))
    for pose in poses(right, 5):
        one, other = (Configuration(each.shared_model, each.indices, pose) for each in (right, left))
        np.testing.assert_allclose(
            one.fingertips(right.fingers) * (1, -1, 1), other.fingertips(left.fingers), atol=1e-5
        )
        np.testing.assert_allclose(one.data.xipos * (1, -1, 1), other.data.xipos, atol=1e-5)
        np.testing.assert_allclose(one.moment_arms(), other.moment_arms(), atol=1e-5)


def test_a_table_that_was_edited_and_not_exported_is_refused(tmp_path):
    spec = init(tmp_path / "hand", "dexterous")
    replace_in(table := spec.parent / "model/dimensions.yaml", "left: false", "# A comment changes nothing.")
    load_spec(spec)
    replace_in(table, "length_mm: 38", "length_mm: 40")
    with pytest.raises(InputError, match=r"has changed since the hand was made from it. Run `tendon-hand reexport`"):
        load_spec(spec)


@pytest.mark.slow
def test_reexport_takes_in_other_routings_and_fewer_fingers(tmp_path):
    succeeds("init", tmp_path / "hand", "--from", EXAMPLE)
    replace_in(table := tmp_path / "hand/model/dimensions.yaml", "routing: pairs", "routing: spools")
    table.write_text(table.read_text().partition("  ring:")[0])
    succeeds("reexport", "--spec", spec := tmp_path / "hand/hand.yaml")
    description = HandDescription.load(spec)
    assert description.fingers == ("thumb", "index", "middle") and description.drive_params["index_mcp"].antagonist


@pytest.mark.slow
def test_every_routing_passes_verify(mixed, example):
    for spec in (mixed, example, DEXTEROUS):
        assert [
            str(each) for each in verify(spec).findings if each.check != "unbuilt" and " meets " not in each.message
        ] == []


@pytest.mark.slow
def test_the_committed_dexterous_hand_is_what_its_table_makes(tmp_path):
    made = Hand.load(exported(tmp_path, (ROOT / "mujoco_twin/dexterous/dimensions.yaml").read_text())).model
    committed = Hand.load(DEXTEROUS).model
    for field in ("body_pos", "body_mass", "site_pos", "jnt_range", "geom_size", "tendon_length0"):
        np.testing.assert_allclose(getattr(made, field), getattr(committed, field), rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("follows: pip", "follows: pipp", r":22: fingers.index.joints.dip.follows: .*Did you mean 'pip'"),
        ("[middle, ring]", "[middle, index]", r"differentials.lesser: index has other cords already"),
        ("routing: pairs", "arms_mm: {a: [6]}", r"arms_mm.a: give one moment arm for each of mcp, pip"),
        ("routing: pairs", "arms_mm: {a: [0.006, 0.005]}", "Is it in mm"),
        ("routing: pairs", "arms_mm: {a: [6, 0]}", "no cord turns pip"),
        ("routing: pairs", "arms_mm: {a: [6, -5]}", "no cord closes this finger"),
        ("[0, 60]", "[10, 60]", "holds 0"),
        ("length_mm: 48", "length_mm: 4", "no room for its pulleys"),
    ],
)
def test_a_bad_table_is_refused_before_anything_is_written(tmp_path, old, new, message):
    (table := tmp_path / "table.yaml").write_text(EXAMPLE.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        init(tmp_path / "hand", str(table))
    assert not (tmp_path / "hand").exists()


def test_the_schema_is_current_and_tells_good_from_bad():
    for folder in ("config", "mujoco_twin/dexterous"):
        assert (ROOT / folder / "dimensions.schema.json").read_text() == json_schema(Dimensions)
    schema, table = json.loads(json_schema(Dimensions)), YAML(typ="safe").load(EXAMPLE)
    jsonschema.validate(table, schema)
    table["fingers"]["index"]["routing"] = "pears"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(table, schema)
