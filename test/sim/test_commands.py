import math

import numpy as np
import pytest

from support import degrees, overlay, replace_in
from tendon_hand import Hand, InputError, SimulationError, TendonHandError

VERBS = ("pull", "flex", "reel")


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize("bad", [{"ring": math.nan}, {"ring": -math.inf}, {"ring": "3"}, {"ring": None}, {"rng": 1}])
def test_a_bad_command_raises_and_changes_nothing(hand, verb, bad):
    with pytest.raises(ValueError, match="ring") as raised:
        getattr(hand, verb)(index=1, **bad)
    assert isinstance(raised.value, TendonHandError)
    hand.advance(0.3)
    assert degrees(hand, "index").max() < 0.1


@pytest.mark.parametrize(
    ("verb", "wild", "tame"), [("pull", 1e9, 50), ("pull", -3, 0), ("flex", 7, 1), ("reel", -1e9, -10)]
)
def test_a_value_out_of_range_is_clamped(hand, verb, wild, tame):
    poses = []
    for value in (wild, tame):
        hand.reset()
        getattr(hand, verb)(index=value)
        hand.advance(0.05)
        poses.append(hand.state().angles)
    assert poses[0] == poses[1]


def test_a_command_goes_by_finger_or_by_drive_and_holds(hand):
    hand.pull({"pull_index": np.float32(3)}, ring=4)
    hand.advance(1)
    hand.pull(thumb=2)
    hand.advance(1)
    tensions = hand.state().tensions
    assert [tensions[f"tendon_flex_{name}"] for name in hand.fingers] == pytest.approx([2, 3, 0, 4, 0], abs=1e-3)


def test_reel_takes_in_that_much_cord_less_its_stretch(hand):
    start = hand.state().lengths["tendon_flex_ring"]
    hand.reel(ring=0.02)
    hand.advance(1)
    state = hand.state()
    stretch = state.tensions["tendon_flex_ring"] / 20_000
    assert start - state.lengths["tendon_flex_ring"] == pytest.approx(0.02 - stretch, abs=1e-6)


def test_a_reel_that_pays_out_leaves_slack_and_does_not_push(hand):
    hand.pull(ring=9)
    hand.advance(1)
    hand.reel(ring=0.0)
    state = hand.state()
    assert state.tensions["tendon_flex_ring"] == 0
    assert state.slack["tendon_flex_ring"] == pytest.approx(0.127 - state.lengths["tendon_flex_ring"], abs=1e-6)


@pytest.mark.parametrize(("verb", "value", "grip"), [("flex", 1, 10), ("reel", 0.04, 50)])
def test_a_blocked_finger_is_pulled_with_its_limit(hand, verb, value, grip):
    for joint in hand.knuckles["index"]:
        hand.model.joint(joint).range = (0, 0.2)
    getattr(hand, verb)(index=value)
    hand.advance(0.5)
    assert hand.state().tensions["tendon_flex_index"] == pytest.approx(grip, abs=1e-3)


def test_reset_leaves_no_trace_of_any_command(hand):
    fresh = Hand.load()
    hand.flex(thumb=0.7)
    hand.reel(index=0.03)
    hand.pull(ring=5)
    hand.advance(0.3337)
    hand.reset()
    for each in (hand, fresh):
        each.pull(index=3)
        each.advance(0.2)
    assert hand.state().angles == fresh.state().angles
    assert hand.time == pytest.approx(0.2)


def test_short_advances_add_up(hand):
    for _ in range(600):
        hand.advance(1 / 3000)
    assert hand.time == pytest.approx(0.2)


@pytest.mark.parametrize(("verb", "amount"), [("advance", -1), ("advance", math.nan), ("step", -1), ("step", 1.5)])
def test_time_only_goes_forward(hand, verb, amount):
    with pytest.raises(ValueError, match=r"from 0|finite"):
        getattr(hand, verb)(amount)


def test_divergence_raises_until_a_reset(hand):
    hand.data.qvel[0] = 1e12
    for attempt in (hand.step, hand.step, hand.state):
        with pytest.raises(SimulationError, match="diverged"):
            attempt()
    hand.reset()
    hand.advance(0.1)
    assert hand.state().time == pytest.approx(0.1)


def test_a_hand_with_other_fingers_needs_only_another_spec(spec):
    robot = spec.parent / "model" / "robot.xml"
    robot.write_text(
        robot.read_text()
        .replace("index", "pointer")
        .replace('file="pointer', 'file="index')
        .replace('mesh="pointer', 'mesh="index')
    )
    replace_in(spec, "  index:\n  middle:\n  ring:\n", "  pointer:\n")
    hand = Hand.load(spec)
    hand.flex(pointer=0.5)
    hand.advance(1)
    assert (hand.fingers, hand.model.ntendon) == (("thumb", "pointer", "pinky"), 6)
    assert hand.state().closures["pointer"] == pytest.approx(0.5, abs=0.03)


def test_delayed_commands_that_are_on_their_way_outlive_an_edit(spec):
    edited, plain = (Hand.load(overlay(spec, "drives: {pull_ring: {delay: 0.05}}")) for _ in range(2))
    for hand in (edited, plain):
        hand.reel(ring=0.005)
        hand.advance(0.2)
        hand.reel(ring=0.01)
        hand.advance(0.02)
    edited.world.add_sphere("bystander", 0.01, position=(1, 1, 1))
    for hand in (edited, plain):
        hand.advance(0.04)
    assert edited.state().angles == pytest.approx(plain.state().angles, abs=1e-6)


def test_a_command_to_a_finger_whose_cord_was_removed_says_so():
    hand = Hand.load()
    hand.world.tendons["tendon_flex_index"].remove()
    for command, name in ((hand.pull, "index"), (hand.flex, "index"), (hand.reel, "pull_index")):
        with pytest.raises(InputError, match=f"nothing pulls {name}: .* no longer has tendon_flex_index"):
            command({name: 0.5})
    with pytest.raises(InputError, match="was removed"):
        hand.statics.travel("index", 1)
    with pytest.raises(InputError, match="pull_ring is a drive"):
        hand.press(pull_ring=(1, 0, 0))
