"""What every kind of hand must do alike on a finger whose joints can be moved apart."""

import math

import pytest
from routed_hands import LINK

from tendon_hand import InputError

CLOSE = math.radians(2)


def pose(hand):
    hand.advance(1.2)
    return [hand.state().angles[joint] for joint in ("index1", "index2")]


def test_move_sends_the_joints_that_it_names_and_leaves_the_others(routed):
    routed.move(index1=0.9, index2=0.2)
    routed.move(index2=1.1)
    assert pose(routed) == pytest.approx([0.9, 1.1], abs=CLOSE)
    assert min(routed.state().tensions.values()) > 0.1
    routed.flex(index=0.2)
    assert pose(routed) == pytest.approx([0.3, 0.3], abs=CLOSE)


def test_reach_puts_the_fingertip_on_a_point(routed):
    point = [LINK * (math.sin(0.4) + math.sin(1.3)), 0, 0.05 + LINK * (math.cos(0.4) + math.cos(1.3))]
    routed.reach(index=point)
    assert pose(routed) == pytest.approx([0.4, 0.9], abs=CLOSE)
    assert routed.state().fingertips["index"] == pytest.approx(point, abs=2e-3)


def test_cocontract_tightens_three_cords_and_reel_pays_a_spool_out(routed):
    if "index1" in routed.description.drives:
        routed.reel(index1=-0.3 * 0.006)
        assert pose(routed) == pytest.approx([-0.3, 0], abs=CLOSE)
    else:
        routed.move(index1=0.6, index2=0.4)
        routed.cocontract(index=6)
        assert pose(routed) == pytest.approx([0.6, 0.4], abs=CLOSE)
        assert min(routed.state().tensions.values()) == pytest.approx(6, rel=0.15)


def test_a_bad_pose_is_refused_whole(routed):
    for call, said in [
        (lambda: routed.move(index1=1.0, indx2=1.0), "Did you mean 'index2'"),
        (lambda: routed.move(index1=1.0, index2=math.nan), "finite"),
        (lambda: routed.reach(index=(0.0, 0.1)), "index"),
        (lambda: routed.cocontract(thumb=1.0), "unknown finger"),
    ]:
        with pytest.raises(InputError, match=said):
            call()
    routed.advance(0.1)
    assert abs(routed.state().angles["index1"]) < CLOSE
