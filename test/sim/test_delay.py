import pytest

from support import degrees, overlay
from tendon_hand import Hand


@pytest.mark.parametrize(
    ("drive", "verb", "value"), [("force", "pull", 5), ("force", "reel", 0.02), ("servo", "turn", 1)]
)
def test_a_delay_is_the_same_motion_later(spec, drive, verb, value):
    prompt, late = (Hand.load(path, drive=drive) for path in (spec, overlay(spec, "drives: {'*': {delay: 0.02}}")))
    for hand, wait in ((prompt, 20), (late, 0)):
        getattr(hand, verb)(index=0)
        hand.step(50 + wait)
        getattr(hand, verb)(index=value)
        hand.world.step(80 - wait)
    assert degrees(late, "index") == pytest.approx(degrees(prompt, "index"), abs=1e-6)
    assert degrees(late, "index").max() > 3


def test_a_waiting_tension_is_never_taken_for_a_length(spec):
    hand = Hand.load(overlay(spec, "drives: {'*': {delay: 0.05}}"))
    hand.reel(index=0)
    hand.step(25)
    assert hand.state().tensions["tendon_flex_index"] < 0.1


def test_a_waiting_command_survives_a_new_model(spec):
    hand = Hand.load(overlay(spec, "drives: {'*': {delay: 0.05}}"))
    hand.pull(index=5)
    hand.step(30)
    hand.world.add_sphere("far", 0.01, position=(1, 0, 0))
    for steps, tension in ((15, 0), (10, 5)):
        hand.step(steps)
        assert hand.state().tensions["tendon_flex_index"] == pytest.approx(tension, abs=0.05)
