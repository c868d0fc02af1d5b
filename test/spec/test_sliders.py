"""A slider's keys are in metres. test/released has specs of version 1, where they were not."""

import pytest

from support import overlay, replace_in, succeeds
from tendon_hand import Hand, Hands, InputError
from tendon_hand.cad.build import build

MODEL = """<mujoco><compiler angle="radian"/><worldbody><body name="base"><geom size=".01"/>
  <body name="b1" pos="0 .1 0"><joint name="lift" type="slide" axis="1 0 0" range="0 .05"/><geom size=".03"/></body>
  <body name="b2" pos="0 .2 0"><joint name="jaw" type="slide" axis="1 0 0" range="0 .02"/><geom size=".03"/></body>
  <body name="b3" pos="0 .3 0"><joint name="pin" range="0 1.5"/><geom size=".03"/></body>
</body></worldbody></mujoco>"""
SPEC = """version: 2
fingers: {a: {knuckles: [jaw]}, b: {knuckles: [pin]}}
joints:
  jaw: {stiffness: 200, damping: 10, preload: 0.004}
  pin: {stiffness: 0.04, damping: 0.005, armature: 0.0001}
  lift: {motor: {stiffness: 500}, hold_position: 0.03}
cords: {a_cord: {arms: {jaw: 1}}, b_cord: {arms: {pin: 0.008}}}
drives: {pull_<finger>: {cord: <finger>_cord, closes: <finger>}}
"""


@pytest.fixture
def spec(tmp_path):
    (model := tmp_path / "model").mkdir()
    (model / "robot.xml").write_text(MODEL)
    (model / "scene.xml").write_text('<mujoco><include file="robot.xml"/></mujoco>')
    (path := tmp_path / "hand.yaml").write_text(SPEC)
    return path


def pulled(hand):
    hand.pull(a=2.0)
    hand.advance(1)
    return hand


def test_the_preload_and_the_held_position_are_metres(spec):
    angles = pulled(Hand.load(spec)).state().angles
    assert (angles["jaw"], angles["lift"]) == pytest.approx((2 / 200 - 0.004, 0.03), abs=1e-5)
    hands = pulled(Hands.load(spec, count=3, vary={"joints.*.preload": (0.001, 0.008)}, seed=0))
    assert hands.angles[:, 0] == pytest.approx(2 / 200 - hands.values["joints.jaw.preload"], abs=1e-5)


@pytest.mark.parametrize(("version", "metres"), [(1, 0.10472), (2, 0.004)])
def test_a_pattern_in_degrees_reaches_a_slider_only_in_version_1(spec, version, metres):
    path = overlay(spec, "joints: {<knuckle>: {preload_deg: 6}}")
    replace_in(path, "version: 1", f"version: {version}")
    model = Hand.load(path).model
    assert [-model.joint(name).qpos_spring[0] for name in ("jaw", "pin")] == pytest.approx([metres, 0.10472], abs=1e-5)


@pytest.mark.parametrize(
    ("path", "cure"),
    [
        ("joints.jaw.preload_deg", "Give preload, in metres"),
        ("joints.j*.preload_deg", "Give preload, in metres"),
        ("joints.pin.preload", "Give preload_deg"),
    ],
)
def test_a_key_of_the_other_kind_is_refused(spec, path, cure):
    with pytest.raises(InputError, match=cure):
        Hand.load(spec, overrides={path: 1})


def test_an_edited_spring_is_kept_in_metres(spec):
    build(spec)
    replace_in(spec.parent / "model" / "robot.xml", 'springref="-0.004"', 'springref="-0.006"')
    succeeds("build", "--spec", spec, "--keep-edits")
    assert "preload: 0.006" in spec.read_text()
