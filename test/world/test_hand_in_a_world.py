import numpy as np
import pytest

from tendon_hand import Hand, Hinge, InputError, World

CORD = "tendon_flex_index"


def test_its_cords_are_ordinary_tendons(hand):
    cord = hand.world.tendons[CORD]
    cord.pull(5)
    hand.advance(0.5)
    state = hand.state()
    assert state.closures["index"] > 0.4 and cord.drive_tension == 5
    assert (cord.length, cord.tension) == (state.lengths[CORD], state.tensions[CORD])
    cord.lock()
    hand.pull(index=0)
    hand.advance(0.5)
    assert hand.state().lengths[CORD] == pytest.approx(state.lengths[CORD], abs=1e-5)
    assert hand.state().tensions[CORD] == pytest.approx(cord.limit_tension)
    assert 3 < cord.limit_tension <= 5  # the knuckles' dry friction holds the rest


def test_commands_statics_and_held_states_outlive_edits(hand):
    plain = Hand.load()
    for each in (hand, plain):
        each.flex(index=0.5)
        each.advance(0.1)
    held, expected, model = hand.state(), plain.state().tensions, hand.model
    hand.world.tendons[CORD].name = "renamed"
    hand.world.tendons["tendon_flex_thumb"].stiffness = 15
    hand.world.add_sphere("ball", 0.02, position=(1, 0, 1))
    for each in (hand, plain):
        each.advance(0.1)
        each.flex(ring=0.7)
        each.advance(0.3)
    assert hand.model is not model and held.tensions == expected
    assert hand.state().angles == pytest.approx(plain.state().angles, abs=1e-6)
    hand.world.tendons["tendon_ext_index"].stiffness = 200
    assert hand.statics.tension("index", 0.5) > plain.statics.tension("index", 0.5) + 1


def test_a_checkpoint_brings_back_the_command_and_a_removed_cord(hand):
    hand.reel(index=0.02)
    hand.advance(0.05)
    checkpoint = hand.world.checkpoint()
    hand.advance(0.1)
    expected = hand.state()
    hand.world.tendons[CORD].remove()
    assert CORD not in hand.state().tensions
    with pytest.raises(InputError, match="index"):
        hand.pull(index=1)
    hand.world.restore(checkpoint)
    hand.advance(0.1)
    assert (hand.state().angles, hand.state().tensions) == (expected.angles, expected.tensions)


def test_two_hands_are_mounted_with_nothing_lost(hand):
    world = World(timestep=hand.world.timestep)
    wrist = world.add_sphere("wrist", 0.01, position=(0, 0, 1), joint=Hinge("turn", (0, 0, 1), damping=1))
    right, left = hand.mount(wrist, prefix="right/"), hand.mount(world, prefix="left/", position=(1, 0, 0))
    assert (len(world.tendons), world.model.nu) == (20, 10)
    for each in (hand, right):
        each.flex(index=0.5)
        each.pull(thumb=4)
        each.advance(0.6)
    assert right.state().angles == pytest.approx(hand.state().angles, abs=0.01)
    assert max(left.state().closures.values()) < 0.01
    assert world.tendons["right/tendon_flex_thumb"].drive_tension == 4
    with pytest.raises(InputError, match="another prefix"):
        hand.mount(wrist, prefix="left/")
    wrist.remove()
    left.reset()
    assert len(world.tendons) == 10
    with pytest.raises(InputError, match="no longer in its world"):
        right.state()


def test_its_world_exports_to_one_file_that_goes_on(hand, tmp_path):
    hand.flex(index=0.5)
    hand.advance(0.05)
    hand.world.export(tmp_path / "hand.xml")
    assert "file=" not in (tmp_path / "hand.xml").read_text()
    again = World.load(tmp_path / "hand.xml")
    hand.advance(0.3)
    again.advance(0.3)
    assert np.abs(again.data.qpos - hand.data.qpos).max() < 1e-3
