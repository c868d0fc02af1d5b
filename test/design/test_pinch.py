"""The shipped pinching variant, by plain stepping and by the pinch scores."""

import numpy as np
import pytest

from support import ROOT
from tendon_hand import Hand
from tendon_hand.design.scores import score
from tendon_hand.design.study import Study

VARIANT = ROOT / "config/pinch.yaml"


def test_it_holds_a_pen_against_gravity_on_sg90s():
    hand = Hand.load(VARIANT)
    assert [horn.servo.stall_torque for horn in hand.description.plan.horns] == pytest.approx([0.177] * 5, abs=1e-3)
    pose = {"position": (0.072, 0.0362, 0.1885), "orientation": (0.684, -0.02, -0.729, 0.004)}
    pen = hand.world.add_capsule("pen", radius=0.005, height=0.09, mass=0.01, **pose)
    pen.pinned = True
    hand.flex(thumb=0.4, index=0.56)
    hand.advance(1)
    pen.pinned = False
    hand.advance(10)
    assert np.linalg.norm(pen.position - pose["position"]) < 0.004  # it swivels about the pinch
    assert pen.position[2] == pytest.approx(pose["position"][2], abs=0.001)
    touching = {hand.model.geom(geom).name for geom in hand.data.contact.geom.ravel()}
    assert touching == {"pen:0", "spec:thumb_ip", "spec:index_dip"}
    hand.flex(thumb=0, index=0)
    hand.advance(1)
    assert pen.position[2] < 0.15


def test_the_scores_tell_it_from_the_servo_hand():
    studies = [Study(spec, {}, [], [None], ["thumb", "index"]) for spec in (ROOT / "config/servo.yaml", VARIANT)]
    studies = [study.with_designs([None], frozenset(["pinch_force"])) for study in studies]
    plain, variant = (score(study.context, study.spec(0)) for study in studies)
    assert (plain["pinch_held"], variant["pinch_held"]) == (False, True)
    assert variant["works"] and variant["pinch_force"] > 0.5 > 0.3 > plain["pinch_force"] > 0.03
