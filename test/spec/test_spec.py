import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from support import ROOT, overlay, replace_in
from tendon_hand import Hand, InputError
from tendon_hand.spec.schema import json_schema


def line_of(spec, text):
    return next(number for number, line in enumerate(spec.read_text().splitlines(), 1) if text in line)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("timestep:", "timestpe:", "Did you mean 'timestep'"),
        ("stiffness: 0.042", "stifness: 0.042", "Did you mean 'stiffness'"),
        ("stiffness: 0.042", "stiffness: .nan", "finite"),
        ("stiffness: 0.042", "stiffness: -1", "greater than or equal to 0"),
        ("stiffness: 0.042", "stiffness: true", "a number"),
        ("stiffness: 0.042", "stiffness: 0,042", "decimal comma"),
        ("stiffness: 0.042", "stiffness: 42 mN", "no unit"),
        ("timestep: 0.001", "timestep: 0", "timestep"),
        ("version: 1", "version: 3", "Upgrade"),
        ("  ring:", "  index:  # again", "duplicate key"),
        ("  ring:", "\tring:", "tab"),
        ("  ring:", "  ring finger:", "ROS topic"),
        ("thumb_mp,", "thumb_mcp,", "Did you mean 'thumb_mp'"),
        ("- anchor_flex_<finger>", "- ancor_flex_<finger>", "Did you mean 'anchor_flex_thumb'"),
        ("tip_<finger>", "tip_<fingre>", "Did you mean '<finger>'"),
        ("cord: tendon_flex_", "cord: tendn_flex_", "Did you mean 'tendon_flex_thumb'"),
        ("[servo_<finger>, palm]", "[servo_<finger>, plam]", "Did you mean 'palm'"),
        ("model: model", "model: elsewhere", "scene.xml"),
    ],
)
def test_an_error_gives_the_file_the_line_and_the_cure(spec, old, new, said):
    replace_in(spec, old, new)
    with pytest.raises(InputError) as raised:
        Hand.load(spec)
    assert f"{spec}:{line_of(spec, new)}: " in str(raised.value)
    assert said in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_reads_as_windows_saves_it(spec, encoding):
    text = spec.read_text().replace("armature: 0.0001", "armature: 2e-4") + "# 90°\n"
    spec.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert Hand.load(spec).model.joint("ring_pip").armature == 2e-4


def test_the_more_exact_key_wins_and_a_later_file_beats_them_all(spec):
    exact = "joints:\n  index_pip: {damping: 3}\n  <finger>_pip: {damping: 2}"
    replace_in(spec, "joints:", exact.replace("<finger>_pip", "servo_<finger>") + "\n  servo_ring: {damping: 4}")
    model = Hand.load(spec).model
    names = ("index_pip", "ring_pip", "servo_index", "servo_ring")
    assert [model.joint(name).damping[0] for name in names] == [3, 0.01, 2, 4]
    model = Hand.load(overlay(spec, "joints: {'*_pip': {damping: 5}}")).model
    assert [model.joint(name).damping[0] for name in names] == [5, 5, 2, 4]
    assert model.joint("index_pip").stiffness == 0.042


def test_a_guide_can_be_moved_or_added(spec):
    text = """
guides:
  palm_in_flex_ring: {offset: [-0.01, 0, 0]}
  extra: {at: anchor_ext_ring, offset: [0.004, 0, 0]}
cords:
  strap: {route: [anchor_ext_ring, extra]}
"""
    lengths = Hand.load(overlay(spec, text)).state().lengths
    assert (lengths["tendon_flex_ring"], lengths["strap"]) == pytest.approx((0.137, 0.004), abs=1e-6)


def test_specs_cannot_extend_each_other_in_a_circle(spec):
    replace_in(spec, "version: 1", "version: 1\nextends: overlay.yaml")
    with pytest.raises(InputError, match="circle"):
        Hand.load(overlay(spec, ""))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "version: 2"),
        ("a: " + "[" * 5000 + "]" * 5000, "16 levels"),
        ("a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}1]\n" for n in range(12)), "aliases"),
        ("a: [" + "1," * 120_000 + "}", "20,000 keys and values"),  # its end is never reached
        ("#" * 300_000, "256 KiB"),
        ("\0\1\2", "not a text file"),
    ],
    ids=["empty", "deep", "aliases", "long", "large", "binary"],
)
def test_a_file_past_the_limits_is_refused(tmp_path, text, said):
    (tmp_path / "hand.yaml").write_text(text)
    with pytest.raises(InputError, match=said):
        Hand.load(tmp_path / "hand.yaml")


@given(at=st.integers(330, 1800), cut=st.integers(0, 12), junk=st.text("*&!:-[]{}<>,.'\"\n 019e", max_size=4))
def test_a_slip_of_the_keyboard_loads_or_is_explained(tmp_path_factory, at, cut, junk):
    text = (ROOT / "config/hand.yaml").read_text()
    spec = tmp_path_factory.mktemp("slip") / "hand.yaml"
    spec.write_text((text[:at] + junk + text[at + cut :]).replace("../mujoco_twin", str(ROOT / "mujoco_twin")))
    try:
        assert Hand.load(spec).fingers
    except InputError as error:
        assert "hand.yaml" in str(error)


def test_the_json_schema_is_current_and_tells_good_from_bad():
    assert (ROOT / "config/hand.schema.json").read_text() == json_schema()
    schema, shipped = json.loads(json_schema()), YAML(typ="safe").load(ROOT / "config/hand.yaml")
    jsonschema.validate(shipped, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(shipped | {"joints": {"*": {"damping": -1}}}, schema)
