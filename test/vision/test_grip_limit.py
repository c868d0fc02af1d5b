import pytest
from grasp_scenes import BALL, overlay
from hardware_support import write_spec

from tendon_hand import Hand
from tendon_hand.logs.log import give
from tendon_hand.vision.grip_limit import GripLimit


def test_a_finger_eases_to_the_limit_until_the_operator_opens_it(tmp_path):
    hand = Hand.load(overlay(write_spec(tmp_path / "hand.yaml"), objects={"ball": BALL}))
    limit = GripLimit(hand.description, 1.5)
    for closure, frames, force in ((1.0, 120, 1.5), (0.1, 30, 0.0)):
        for _ in range(frames):
            state = hand.state()
            for verb, values in limit.commands("flex", {"index": closure}, state.angles, state.contact_forces).items():
                give(hand, verb, values)
            hand.advance(1 / 30)
        assert hand.state().contact_forces["index"] == pytest.approx(force, rel=0.15)
    assert hand.state().closures["index"] == pytest.approx(0.1, abs=0.03)
