"""What every kind of hand must do alike. These tests use nothing but `HandProtocol`."""

import math

import pytest

from tendon_hand import HandDescription, HandProtocol, HandState, InputError

CORD = "tendon_flex_index"


def test_it_rests_open_and_reports_its_description_s_names(hand):
    assert isinstance(hand, HandProtocol) and isinstance(hand.description, HandDescription)
    hand.advance(0.3)
    state, description = hand.state(), hand.description
    assert isinstance(state, HandState) and state.time >= 0.299
    assert (tuple(state.angles), tuple(state.closures)) == (description.joints, description.fingers)
    assert tuple(state.tensions) == description.cords == HandDescription.load().cords
    assert max(map(abs, state.closures.values())) < 1e-3 and max(state.tensions.values()) < 0.05


def test_a_pull_gives_that_tension_and_the_pose_of_the_statics(hand):
    hand.pull(index=5)
    hand.advance(3)
    state, description = hand.state(), hand.description
    assert state.tensions[CORD] == pytest.approx(5, rel=0.05)
    for joint, angle in description.statics.pose("index", 5).items():
        assert state.angles[joint] == pytest.approx(angle, abs=math.radians(8))
    assert abs(state.closures["ring"]) < 1e-3
    assert state.closures == pytest.approx(description.closures(state.angles))
    assert state.fingertips["index"] == pytest.approx(description.fingertips(state.angles)["index"], abs=1e-6)


def test_it_follows_flex_and_reel_clamps_and_never_pushes(hand):
    description = hand.description
    travel, tension = description.statics.travel("index", 0.3), description.statics.tension("index", 0.3)
    reel = description.drive_params["pull_index"].reel_for(travel, tension)
    course = [("flex", 0.5, 0.5), ("pull", 1e3, 0.98), ("reel", reel, 0.3), ("flex", -7, 0.0)]
    for verb, value, closure in course:
        getattr(hand, verb)({"pull_index": value})
        for _ in range(10):
            hand.advance(0.1)
            assert min(hand.state().tensions.values()) >= 0
        assert hand.state().closures["index"] == pytest.approx(closure, abs=0.03), verb


def test_move_meets_the_joint_that_it_names_on_a_finger_with_one_cord(hand):
    hand.move(index_pip=0.6)
    hand.advance(0.8)
    assert hand.state().angles["index_pip"] == pytest.approx(0.6, abs=math.radians(4))


def test_turn_moves_a_horn_and_is_refused_without_one(hand):
    if not (horn := hand.description.servos.get("pull_index")):
        with pytest.raises(InputError, match="no servos"):
            hand.turn(index=1.0)
        return
    hand.turn(index=1.0)
    hand.advance(0.5)
    assert hand.state().angles[horn] == pytest.approx(1.0, abs=math.radians(1.5))


@pytest.mark.parametrize("verb", ["pull", "reel", "flex"])
def test_a_bad_command_is_refused_whole(hand, verb):
    for bad, said in [({"rng": 1.0}, "Did you mean 'ring'"), ({"ring": math.nan}, "finite")]:
        with pytest.raises(InputError, match=said):
            getattr(hand, verb)({"index": 1.0}, **bad)
    hand.advance(0.1)
    assert abs(hand.state().closures["index"]) < 1e-3


def test_a_state_keeps_its_values_and_a_reset_drops_every_command(hand):
    hand.flex(index=0.5)
    hand.advance(0.6)
    closed = hand.state()
    hand.reset()
    hand.advance(0.2)
    assert closed.closures["index"] > 0.4 and closed.tensions[CORD] > 2
    assert abs(hand.state().closures["index"]) < 1e-3
