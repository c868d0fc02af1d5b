import math

import pytest

from support import FINGERS, overlay
from tendon_hand import Hand


@pytest.fixture
def frictionless(spec):
    return Hand.load(overlay(spec, "joints: {'*': {frictionloss: 0}}"))


@pytest.mark.parametrize("finger", FINGERS)
def test_statics_agree_with_a_finger_that_has_settled(frictionless, finger):
    hand, cord = frictionless, f"tendon_flex_{finger}"
    open_length = hand.state().lengths[cord]
    for tension in (2.0, 4.5, 7.0):
        hand.pull({finger: tension})
        hand.advance(6)
        state, pose = hand.state(), hand.statics.pose(finger, tension)
        assert pose == pytest.approx({joint: state.angles[joint] for joint in pose}, abs=math.radians(0.1))
        assert hand.statics.tension(finger, state.closures[finger]) == pytest.approx(tension, abs=0.02)
        travel = open_length - state.lengths[cord]
        assert hand.statics.travel(finger, state.closures[finger]) == pytest.approx(travel, abs=5e-5)


def test_a_knuckle_starts_to_move_when_the_pull_beats_its_preload(hand):
    hand.model.opt.gravity[:] = 0
    threshold = 0.042 * math.radians(6) / 0.006  # spring times preload, over the guides' offset
    assert max(hand.statics.pose("index", 0.99 * threshold).values()) == pytest.approx(0, abs=1e-9)
    assert min(hand.statics.pose("index", 1.02 * threshold).values()) > 1e-4


def test_statics_follow_an_edit_of_the_model_and_leave_the_hand_alone(hand):
    before = hand.statics.tension("ring", 0.5)
    hand.model.jnt_stiffness[:] *= 2
    assert hand.statics.tension("ring", 0.5) == pytest.approx(2 * before, rel=0.1)
    assert hand.time == 0 and not hand.data.qpos.any()


def test_an_unknown_finger_or_a_nan_is_refused(hand):
    with pytest.raises(ValueError, match="Did you mean 'ring'"):
        hand.statics.pose("rng", 1)
    with pytest.raises(ValueError, match="finite"):
        hand.statics.travel("ring", math.nan)
