"""What `adopt` says: its trial, its names, what it leaves out."""

import re

import pytest
from synthetic_hands import CORDS, MOTORS, TWO, adopted, finger, flexor, model

from support import slow, succeeds
from tendon_hand import Hand, adopt

ONE = finger("alpha", 0)
MOTOR = '<motor tendon="alpha_cord" ctrlrange="-30 0"/>'


def test_a_failed_trial_is_printed_with_the_key_to_change(tmp_path):
    (source := tmp_path / "model.xml").write_text(model(TWO, CORDS, MOTORS.replace('"-30 0"', '"-2 0"')))
    said = succeeds("adopt", source, "--out", tmp_path / "out")
    assert len(re.findall(r"alpha +(rests open|flex 0.5|flex 1|reopens): .* ok", said)) == 4
    assert re.search(r"beta +flex 1: .*FAILS: .*drives\.pull_beta\.max_tension", said)
    assert "do not work yet: beta." in said


def test_a_wrist_keeps_its_motor(tmp_path):
    servo = '<position joint="wrist" kp="20" kv="0.5" forcerange="-2 2"/>'
    wrist = '<joint name="wrist" axis="0 0 1" range="-60 60" stiffness="0"/>'
    hand, _ = adopted(tmp_path, model(ONE, flexor("alpha"), MOTOR + servo, palm=wrist))
    assert "motor: {stiffness: 20, max_torque: 2, damping: 0.5}" in (tmp_path / "out" / "hand.yaml").read_text()
    hand.move(wrist=0.3)
    hand.advance(1)
    assert hand.data.joint("wrist").qpos[0] == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize("drive", [slow("force"), "servo"])
def test_our_own_export_is_adopted(drive, index_spec, tmp_path):
    hand = Hand.load(index_spec, drive=drive)
    hand.world.export(tmp_path / "world.xml")
    adoption = adopt(tmp_path / "world.xml", tmp_path / "out")
    assert {name: tuple(each["knuckles"]) for name, each in adoption.fingers.items()} == hand.knuckles
    assert adoption.works


def test_a_finger_is_not_named_for_a_phalanx(tmp_path):
    text = model(ONE, flexor("alpha"), MOTOR).replace("alpha_link0", "proximal").replace("alpha_link1", "middle")
    hand, _ = adopted(tmp_path, text.replace("alpha_j", "knuckle_").replace("alpha_cord", "flexor"))
    assert hand.fingers == ("finger1",)


def test_what_is_not_used_is_listed_and_no_warning_escapes(tmp_path, recwarn):
    more = """<compiler settotalmass="0.1"/><worldbody><site name="hook"/><body name="bob" pos="1 0 0">
        <joint name="swing"/><geom size="0.01"/><site name="eye"/></body></worldbody>"""
    flap = '<body pos="-0.03 0 0"><joint name="flap"/><geom size="0.002"/></body>'
    line = '<spatial name="line"><site site="hook"/><site site="eye"/></spatial>'
    others = '<adhesion name="sticky" body="base" ctrlrange="0 1"/><motor joint="alpha_j0"/>'
    hand, notes = adopted(tmp_path, model(ONE + flap, flexor("alpha") + line, MOTOR + others, more))
    for reason in "freely.*flap", "scene.*swing", "miss the hand.*line", "neither.*sticky", "by cords.*alpha_j0":
        assert re.search(reason, notes)
    assert "No licence was found" in notes and not recwarn.list
    assert hand.model.body_mass.sum() == pytest.approx(0.1, rel=1e-3)


def test_a_cord_that_can_only_part_its_jaws_is_named(tmp_path):
    jaws = "".join(
        f'<body pos="0 {way / 100} 0.02"><joint name="{name}" type="slide" axis="0 {way} 0" range="0 0.02" damping="2"'
        ' stiffness="0"/><geom size="0.005"/></body>'
        for name, way in (("a", 1), ("b", -1))
    )
    cord = '<fixed name="both"><joint joint="a" coef="-0.5"/><joint joint="b" coef="-0.5"/></fixed>'
    _, notes = adopted(tmp_path, model(jaws, cord, '<motor tendon="both" ctrlrange="-20 0"/>'))
    assert "`flex` to 1 opens: finger1, finger2" in notes
