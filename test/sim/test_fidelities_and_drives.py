"""What a `Hand` of every fidelity and drive must do alike, beyond the hand protocol."""

import math

import pytest

from support import OUTSIDE_HANDS, needs_outside_hands, overlay, slow, succeeds
from tendon_hand import Hand, World

CORD = "tendon_flex_index"
KINDS = [("linear", "servo"), ("spatial", "force"), ("spatial", "servo"), ("rod", "force")]
KINDS += [slow(("linear", "force")), slow(("rod", "servo"))]


@pytest.fixture(scope="module", params=KINDS, ids="-".join)
def loaded(request):
    fidelity, drive = request.param
    return Hand.load(fidelity={"index": fidelity}, drive=drive)


@pytest.fixture
def hand(loaded):
    loaded.reset()
    return loaded


def test_it_reads_the_anchor_s_tension_and_the_torque_that_the_spring_holds(hand):
    assert not any(hand.state().contact_forces.values())
    hand.pull(index=5)
    hand.advance(3)
    state = hand.state()
    assert state.anchor_tensions[CORD] == pytest.approx(5, rel=0.05)
    # At rest, the cords' torque is what the return spring and dry friction hold, give or take gravity.
    assert state.torques["index_dip"] == pytest.approx(0.042 * (state.angles["index_dip"] + math.radians(6)), abs=0.003)


def test_a_command_outlives_an_edit_and_a_checkpoint_replays(hand):
    start = hand.world.checkpoint()
    hand.reel(index=0.02)
    hand.advance(0.05)
    hand.world.add_sphere("bystander", 0.01, position=(1, 1, 1))
    middle, ends = hand.world.checkpoint(), []
    for _ in range(2):
        hand.world.restore(middle)
        hand.advance(0.4)
        ends.append(hand.state().angles)
    hand.world.restore(start)
    assert ends[0] == ends[1] and 35 < math.degrees(ends[0]["index_pip"]) < 55


def test_it_can_be_mounted_and_exported(hand, tmp_path):
    world = World(integrator="discrete" if hand.notes else "implicitfast")
    base = world.add_box("base", (0.1, 0.1, 0.1), kind="static", position=(1, 0, 1), orientation=(1, 0, 0, 1))
    mounted = hand.mount(base, prefix="left/", position=(0, 0, 0.06))
    mounted.flex(index=0.5)
    world.advance(0.1)
    world.export(tmp_path / "world.xml")
    again = World.load(tmp_path / "world.xml")
    for each in (world, again):
        each.advance(0.4)
    assert mounted.state().closures["index"] == pytest.approx(0.5, abs=0.04)
    assert again.joints["left/index_pip"].position == pytest.approx(mounted.state().angles["index_pip"], abs=0.01)
    assert len(world.bodies) < 30


def test_the_shorthands_are_checked():
    for arguments, said in [
        ({"fidelity": "rods"}, "Did you mean 'rod'"),
        ({"fidelity": {"indx": "rod"}}, "Did you mean 'index'"),
        ({"drive": "servos"}, "Did you mean 'servo'"),
    ]:
        with pytest.raises(ValueError, match=said):
            Hand.load(**arguments)


@needs_outside_hands
@pytest.mark.parametrize("entry", ["aero_hand/right_hand.xml", "takumi_hand/hand.xml"])
@pytest.mark.slow
def test_an_adopted_hand_takes_the_other_fidelities_and_drive(entry, tmp_path):
    succeeds("adopt", OUTSIDE_HANDS / entry, "--out", tmp_path / "hand")
    spec = overlay(tmp_path / "hand" / "hand.yaml", "servos: {'*': {stall_torque: 1}}")
    finger = Hand.load(spec).fingers[1]
    for fidelity, drive in [("linear", "force"), ("spatial", "servo"), ("linear", "servo")]:
        hand = Hand.load(spec, fidelity=fidelity, drive=drive)
        hand.flex({finger: 0.3})
        hand.advance(2)
        assert hand.state().closures[finger] == pytest.approx(0.3, abs=0.15), (fidelity, drive)
