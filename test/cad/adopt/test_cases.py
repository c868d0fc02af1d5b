"""Small models that each stand for a kind of fault. The right result is in the NOTE.txt beside each."""

import math
import shutil

import numpy as np
import pytest

from support import OUTSIDE_HANDS, cli, overlay, replace_in
from tendon_hand import Hand, InputError, World, adopt, reexport
from tendon_hand.view.camera import framing
from tendon_hand.view.frame import capture

CASES = OUTSIDE_HANDS.parent / "cases" / "adopt"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason="the cases are not here")
WORKS = pytest.approx([0, 0.5, 1, 0], abs=0.05)


@pytest.fixture
def adopted(tmp_path):
    return lambda case: adopt(CASES / case / "model.xml", tmp_path / "hand")


def closures(hand, finger=None):
    """With no command, and then after `flex` to 0.5, 1 and 0."""
    finger = finger or hand.fingers[0]
    reached = []
    for target in None, 0.5, 1, 0:
        if target is not None:
            hand.flex({finger: target})
        hand.advance(1.5)
        reached.append(hand.state().closures[finger])
    return reached


def flexed(hand, closure):
    hand.flex(dict.fromkeys(hand.fingers, closure))
    hand.advance(2)
    return hand.data.qpos.copy()


@pytest.mark.parametrize("case", ["plain-finger", "lenient-xml", "friction-beats-guess", "linkage-spring"])
def test_it_stays_open_follows_flex_and_reopens(case, adopted):
    hand = Hand.load(adopted(case).spec)
    hand.advance(1)
    assert np.abs(hand.data.qpos).max() < 0.02
    assert closures(hand) == WORKS


def test_a_linkage_passes_verify(adopted):
    adoption = adopted("linkage-spring")
    assert cli("verify", "--spec", adoption.spec).code == 0
    assert any("only follow" in note and "jaw_pad, jaw_rocker" in note for note in adoption.notes)


def test_a_counterweight_is_no_finger(adopted):
    hand = Hand.load(adopted("counterweight").spec)
    assert hand.knuckles == {"finger1": ("knuckle",)} and closures(hand) == WORKS


def test_a_coupling_survives_the_servo_drive(adopted):
    hand = Hand.load(adopted("equality-lost-on-servo").spec, drive="servo")
    flexed(hand, 1)
    assert math.degrees(hand.data.joint("right_1").qpos[0]) > 85


def test_a_loose_ball_in_an_export_goes_to_the_scene(adopted):
    spec = adopted("export-loose-object").spec
    assert "ball" not in (spec.parent / "model" / "robot.xml").read_text()
    hand = Hand.load(spec)
    hand.advance(0.1)
    assert hand.data.body("ball").xpos[2] == pytest.approx(0.2 - 9.81 * 0.1**2 / 2, abs=0.002)


def test_reexport_names_a_loose_ball(adopted, tmp_path):
    spec = adopted("export-loose-object").spec
    (tmp_path / "new").mkdir()
    robot = shutil.copyfile(CASES / "export-loose-object" / "model.xml", tmp_path / "new" / "robot.xml")
    replace_in(robot, 'name="ball"', 'name="marble"')
    findings = reexport(spec, source=robot, dry_run=True).findings
    assert [each.subject for each in findings if each.check == "scene"] == ["marble"]


def test_an_extensor_closes_nothing(adopted):
    adoption = adopted("extensor-as-closer")
    assert adoption.fingers["thumb"]["cords"] == ["thumb_flexor"]
    assert np.degrees(flexed(Hand.load(adoption.spec), 1)) == pytest.approx([28, 44, 75], abs=2)


def test_verify_does_not_blame_a_spring_for_a_post(adopted):
    verdict = cli("verify", "--spec", adopted("grasp-blames-spring").spec)
    assert "stiffness" not in verdict.out and (verdict.code == 0 or "post" in verdict.out)


def test_an_unlimited_knuckle_is_closed_within_the_cord_s_reach(adopted):
    hand = Hand.load(adopted("guessed-limit-reverses").spec)
    assert hand.data.qpos[0] == 0
    closed = 1 / hand.description.closures({"seg_1": 1.0})[hand.fingers[0]]
    assert not hand.model.jnt_limited[0] and 0.4 < closed < 2 * math.atan(0.3)
    assert closures(hand) == WORKS


def test_jaws_that_are_drawn_shut_close_on_flex(adopted):
    hand = Hand.load(adopted("jaws-drawn-shut").spec)
    assert flexed(hand, 1) == pytest.approx([0, 0], abs=0.001)
    assert flexed(hand, 0) == pytest.approx([0.03, 0.03], abs=0.001)


def test_the_licence_above_a_mesh_is_copied(adopted):
    model = adopted("licence-in-parent/hand").spec.parent / "model"
    assert (model / "LICENSE").read_bytes() == (CASES / "licence-in-parent" / "LICENSE").read_bytes()


def test_flex_allows_for_a_posed_wrist(adopted):
    hand = Hand.load(overlay(adopted("posed-wrist").spec, "joints: {wrist: {hold_deg: 40}}"))
    assert closures(hand) == WORKS
    assert math.degrees(hand.state().angles["wrist"]) == pytest.approx(40, abs=1)


def test_a_picture_frames_the_finger_and_not_the_room(adopted):
    hand = Hand.load(adopted("room-in-picture").spec)
    frame = capture(hand.world, hand)
    camera = framing([frame], 100, -12, 1)
    assert frame.cords["index_flex"].radius < 0.002
    assert camera.size < 0.25 and camera.target == pytest.approx([0, 0, 0.15], abs=0.03)


def test_an_idle_antagonist_s_servo_pays_out(adopted):
    assert closures(Hand.load(adopted("servo-antagonist").spec, drive="servo")) == WORKS


def test_a_servo_that_is_too_weak_is_named(adopted):
    hand = Hand.load(adopted("servo-too-weak").spec, drive="servo")
    assert any("torque" in note and "index" in note for note in hand.notes)


def test_each_section_is_a_knuckle(adopted):
    adoption = adopted("two-sections")
    assert adoption.fingers == {"finger1": {"knuckles": ["j1", "j2"], "cords": ["a_flex", "b_flex"]}}
    assert np.degrees(flexed(Hand.load(adoption.spec), 1)) == pytest.approx([80, 80], abs=2)


def test_a_urdf_finds_its_package_or_says_how_to(tmp_path, monkeypatch):
    urdf = CASES / "urdf-package-uri" / "my_hand" / "urdf" / "hand.urdf"
    assert World.load(urdf).model.nmesh == 1
    stray = shutil.copyfile(urdf, tmp_path / "hand.urdf")
    with pytest.raises(InputError, match=r"package://my_hand/meshes/tet\.obj.*ROS_PACKAGE_PATH"):
        World.load(stray)
    monkeypatch.setenv("ROS_PACKAGE_PATH", str(urdf.parents[2]))
    assert World.load(stray).model.nmesh == 1
