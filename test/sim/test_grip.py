import numpy as np
import pytest
from grasp_scenes import BALL, overlay
from hardware_support import write_spec

from support import ROOT
from tendon_hand import Hand, Hands, InputError
from tendon_hand.logs.commands import read_commands
from tendon_hand.logs.log import Command
from tendon_hand.logs.simulate import simulate


@pytest.fixture
def spec(tmp_path):
    return overlay(write_spec(tmp_path / "hand.yaml"), objects={"ball": BALL})


@pytest.mark.parametrize("drive", ["force", "servo"])
def test_a_grip_presses_as_asked_and_can_be_eased(spec, drive):
    hand = Hand.load(spec, drive=drive)
    hand.grip(index=2.4, middle=1)  # an SG90 stalls at 2.6 N
    hand.advance(4)
    assert [hand.state().contact_forces[each] for each in ("index", "middle")] == pytest.approx([2.4, 1], rel=0.1)
    assert hand.state().touching["index"] and not hand.state().touching["thumb"]
    hand.grip(index=1.5)
    hand.flex(middle=0)
    hand.advance(2)
    assert [hand.state().contact_forces[each] for each in ("index", "middle")] == pytest.approx([1.5, 0], rel=0.1)


def test_it_goes_by_time_outlives_a_checkpoint_and_ends_at_a_reset(spec):
    hand = Hand.load(spec)
    hand.grip(index=2)
    hand.step(333)
    mark = hand.world.checkpoint()
    hand.step(700)
    at_once = hand.state().angles
    hand.reset()
    hand.advance(0.3)
    assert hand.state().closures["index"] < 0.02
    hand.world.restore(mark)
    for _ in range(100):
        hand.step(7)
    assert hand.state().angles == pytest.approx(at_once, abs=1e-6)


def test_each_hand_of_a_batch_has_its_own_force(spec):
    hands = Hands.load(spec, count=3)
    hands.grip(index=[1.0, 3.0, 3.0])
    hands.reset([2])
    hands.advance(4)
    assert hands.contact_forces[:, 1] == pytest.approx([1, 3, 0], rel=0.15)
    assert np.array_equal(hands.touching[:, 1], [True, True, False])


def test_a_log_keeps_it(spec, tmp_path):
    hand = Hand.load(spec)
    commands = [
        Command(0, "grip", "index", 2.0),
        Command(0.3, "pull", "index", 0.0),
        Command(0.4, "grip", "index", 2.0),
    ]
    first = simulate(hand, commands, seconds=1, out=tmp_path / "log.csv").state
    again = simulate(hand, read_commands(tmp_path / "log.csv", hand.description), seconds=1).state
    assert first.closures["index"] > 0.03 and again.angles == pytest.approx(first.angles, abs=1e-6)


def test_a_force_of_zero_opens_the_finger(spec):
    hand = Hand.load(spec)
    for force in (3, 0):
        hand.grip(index=force)
        hand.advance(1.2)
        assert (hand.state().closures["index"] > 0.02) == bool(force)


def test_a_hand_that_is_reset_holds_its_spools_while_another_grips():
    hands = Hands.load(ROOT / "examples/routings/spools.yaml", count=2)
    hands.grip(index=2.0)
    hands.advance(0.1)
    hands.reset([0])
    hands.advance(0.5)
    untouched = Hands.load(ROOT / "examples/routings/spools.yaml", count=1).rollouts.batch.bind("ctrl")[0]
    assert hands.rollouts.batch.bind("ctrl")[0] == pytest.approx(untouched) and hands.closures[1, 0] > 0.05


def test_it_takes_a_finger(spec):
    with pytest.raises(InputError, match="takes a finger"):
        Hand.load(spec).grip(pull_index=1)
