import copy
import dataclasses
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import FINGERS
from tendon_hand import Hand, HandDescription, HandState, InputError
from tendon_hand.description.closing_curves import FingerSolver

SHIPPED = HandDescription.load()


def test_it_has_the_names_and_limits_of_the_spec():
    assert SHIPPED.fingers == FINGERS and SHIPPED.knuckles["thumb"] == ("thumb_cmc", "thumb_mp", "thumb_ip")
    assert SHIPPED.limits["index_pip"] == pytest.approx((0, math.pi / 2), abs=1e-4)
    assert dataclasses.astuple(SHIPPED.drive_params["pull_ring"]) == ("tendon_flex_ring", 50, 10, 2e4, 0, 0, None, 0)
    servo = HandDescription.load(drive="servo", overrides={"servos.pull_ring.travel_deg": 120})
    assert not SHIPPED.servos and servo.limits[servo.servos["pull_ring"]] == pytest.approx((0, math.radians(120)))


def test_it_cannot_be_changed():
    with pytest.raises(AttributeError, match="immutable"):
        SHIPPED.fingers = ()
    with pytest.raises(TypeError):
        SHIPPED.knuckles["index"] = ()
    with pytest.raises(InputError, match="Did you mean 'index'"):
        SHIPPED.knuckles["indx"]


@given(angle=st.floats(0, 1.5))
def test_a_fingertip_swings_about_its_knuckle(angle):
    straight, bent = (SHIPPED.fingertips({"index_mcp": each}) for each in (0, angle))
    radius = np.linalg.norm(SHIPPED.fingertips({"index_mcp": math.pi})["index"] - straight["index"]) / 2
    assert np.linalg.norm(bent["index"] - straight["index"]) == pytest.approx(
        2 * radius * math.sin(angle / 2), abs=1e-9
    )
    assert (bent["ring"] == straight["ring"]).all()
    assert SHIPPED.closures({"index_mcp": angle})["index"] == pytest.approx(angle / (1.5 * math.pi), abs=1e-4)


@pytest.mark.parametrize(("angles", "said"), [({"index_mc": 1}, "'index_mcp'"), ({"index_mcp": math.inf}, "finite")])
def test_a_bad_pose_is_refused(angles, said):
    with pytest.raises(InputError, match=said):
        SHIPPED.fingertips(angles)


def test_overrides_beat_the_spec_and_the_more_exact_one_wins():
    overrides = {"joints.index_pip.stiffness": np.float32(0.5), "joints.<knuckle>.stiffness": 0.25}
    model = Hand.load(overrides=overrides | {"timestep": 0.0005, "contacts.friction": 0.3}).model
    assert [model.joint(name).stiffness[0] for name in ("index_pip", "ring_pip", "servo_ring")] == [0.5, 0.25, 0]
    assert model.opt.timestep == 0.0005 and 0.3 in model.geom_friction[:, 0]


def test_an_override_of_one_item_keeps_the_others_also_where_they_are_overridden():
    overrides = {"cords.tendon_flex_index.color[1]": 0.5, "cords.*.color": (0, 0, 1, 1)}
    colors = {cord.name: cord.value.color for cord in HandDescription.load(overrides=overrides).spec.cords}
    assert (colors["tendon_flex_index"], colors["tendon_flex_ring"]) == ((0, 0.5, 1, 1), (0, 0, 1, 1))


@pytest.mark.parametrize(
    ("overrides", "said"),
    [
        ({"joint.*.damping": 1}, "Did you mean 'joints'"),
        ({"joints.*.dampin": 1}, "Did you mean 'damping'"),
        ({"joints.indx_pip.damping": 1}, "Did you mean 'index_pip'"),
        ({"joints.*.damping": -1}, r"overrides: joints\.\*\.damping: should be greater"),
        ({"joints": {"index_pip": {"damping": 1}}}, "write joints.NAME.KEY"),
        ({"model": "elsewhere"}, "unknown section"),
        (["joints.*.damping=1"], "takes values by path"),
    ],
)
def test_a_bad_override_is_refused(overrides, said):
    with pytest.raises(InputError, match=said):
        HandDescription.load(overrides=overrides)


def test_a_state_is_plain_data(hand):
    assert HandState(time=1.0, angles={"a": 0.5}).tensions == {}
    hand.pull(index=5)
    hand.advance(0.2)
    state = hand.state()
    for other in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state), dataclasses.replace(state, slack={})):
        assert (other.time, other.angles, other.tensions) == (state.time, state.angles, state.tensions)


@pytest.mark.parametrize("drive", ["force", "servo"])
def test_statics_are_solved_again_only_after_an_edit_that_concerns_the_hand(drive, monkeypatch):
    hand = Hand.load(drive=drive)
    hand.flex(index=0.5)
    solved, solve = [], FingerSolver.solve
    monkeypatch.setattr(FingerSolver, "solve", lambda *arguments: solved.append(1) or solve(*arguments))
    ball = hand.world.add_sphere("ball", 0.01, position=(1, 0, 1))
    hand.press(index=(0, 0, 0))
    hand.flex(index=0.6)
    ball.remove()
    hand.flex(index=0.7)
    assert not solved
    hand.world.gravity = (50, 0, 0)
    assert hand.statics.tension("index", 0.1) < hand.description.statics.tension("index", 0.1) - 0.1
