import numpy as np
import pytest

from support import degrees, overlay
from tendon_hand import Hand, Hands, InputError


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


# By step. Some switches follow each other within the delay.
SWITCHES = {
    0: ("reel", 0.01), 150: ("pull", 3), 155: ("pull", 4), 300: ("flex", 0.2), 305: ("pull", 6), 312: ("reel", 0.015),
    450: ("pull", 0), 500: ("pull", 2),
}  # fmt: skip
DRIVES = {"winch": {}, "sg90": {"drive": "servo"}, "sts3215": {"drive": "servo", "servos.*.preset": "sts3215"}}


def motion(hand, late=0, at_step=lambda step: None):
    """The angles at every tenth step, with each of `SWITCHES` given `late` steps late."""
    angles = []
    for step in range(650):
        if step - late in SWITCHES:
            verb, value = SWITCHES[step - late]
            getattr(hand, verb)(index=value)
        at_step(step)
        hand.step()
        if step % 10 == 0:
            angles.append(hand.angles if isinstance(hand, Hands) else list(hand.state().angles.values()))
    return np.degrees(angles)


def delayed(kind, seconds):
    return Hand.load(overrides=DRIVES[kind] | {"drives.pull_index.delay": seconds})


@pytest.mark.parametrize(("kind", "tolerance"), [("winch", 1e-6), ("sg90", 1e-6), ("sts3215", 0.3)])
def test_a_switch_between_a_tension_and_a_length_is_the_same_motion_later(kind, tolerance):
    expected = motion(delayed(kind, 0), late=20)
    assert motion(delayed(kind, 0.02)) == pytest.approx(expected, abs=tolerance)
    assert np.abs(motion(delayed(kind, 0)) - expected).max() > 2


@pytest.mark.parametrize("kind", DRIVES)
def test_each_hand_of_a_batch_switches_after_its_own_delay(kind):
    hands = Hands.load(count=3, overrides=DRIVES[kind], vary={"drives.pull_index.delay": (0, 0.04)}, threads=1)
    together = motion(hands)
    for at, seconds in enumerate(hands.values["drives.pull_index.delay"]):
        assert together[:, at] == pytest.approx(motion(delayed(kind, float(seconds))), abs=1e-6)


def test_a_waiting_switch_outlives_an_edit_and_a_checkpoint_but_not_a_reset(tmp_path):
    hand = delayed("winch", 0.02)

    def disturb(step):
        if step == 160:
            saved = hand.world.checkpoint()
            hand.step(30)
            hand.world.restore(saved)
        if step == 315:
            hand.world.add_box("far", size=(0.01,) * 3, position=(1, 1, 1))

    assert motion(hand, at_step=disturb) == pytest.approx(motion(delayed("winch", 0.02)), abs=1e-3)
    hand.reel(index=0.02)
    with pytest.raises(InputError, match="on its way"):
        hand.world.export(tmp_path / "world.xml")
    hand.reset()
    hand.step(100)
    assert hand.state().closures["index"] < 0.01


def test_a_delay_stays_a_whole_number_of_steps_as_the_clock_runs():
    hand = delayed("winch", 0.02)
    for tension in np.linspace(1, 2, 40):
        hand.pull(index=tension)
        for steps, has_arrived in ((19, False), (1, True), (7, True)):
            hand.step(steps)
            assert (hand.state().tensions["tendon_flex_index"] == pytest.approx(tension, abs=1e-3)) == has_arrived


@pytest.mark.parametrize("kind", ["sg90", "sts3215"])
def test_a_blocked_servo_lets_go_one_delay_later(kind):
    ball = {"objects.ball.radius": 0.03, "objects.ball.kind": "static", "objects.ball.position": [0.041, 0.02, 0.18]}

    def steps_to_let_go(seconds):
        hand = Hand.load(overrides=DRIVES[kind] | ball | {"drives.pull_index.delay": seconds})
        hand.flex(index=1)
        hand.advance(3)
        blocked = hand.state().angles["servo_index"]
        hand.flex(index=0)
        return next(n for n in range(500) if hand.step() or hand.state().angles["servo_index"] < blocked - 0.02)

    assert steps_to_let_go(0.05) - steps_to_let_go(0) == pytest.approx(50, abs=1)
