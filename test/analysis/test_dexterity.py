"""The report's answers about a routing, against closed forms and against pushing on the simulated finger."""

import numpy as np
import pytest
from pushing import felt_stiffness, greatest_push, touching_nothing
from routed_hands import LINK, N_PLUS_ONE, STOP, one_finger, routed_hand, spooled_finger

from support import ROOT
from tendon_hand import Hand, HandDescription
from tendon_hand.analysis import dexterity
from tendon_hand.design.scores import score
from tendon_hand.design.search_space import axes_of, grid
from tendon_hand.design.study import Study

DEXTEROUS = ROOT / "config/dexterous.yaml"


def test_a_pad_presses_until_the_cord_with_the_longest_lever_is_at_its_limit(tmp_path):
    found = dexterity.finger_dexterity(HandDescription.load(spooled_finger(tmp_path)), "index")
    lever = LINK * (1 + np.cos(found.pose.angles["index2"]))
    assert found.forces[0] == pytest.approx(50 * 0.006 / lever, rel=1e-3)
    assert (found.limit.channel, found.limit.cord, found.limit.cause) == ("index1", "index1_in", "tension")
    assert found.limit.loads["index2"] == pytest.approx(LINK / lever, abs=0.01)
    assert np.isinf(found.forces[-2:]).all()
    assert found.workspace.share == 1


def test_a_weak_servo_is_named_as_the_limit(tmp_path):
    servos = {"*": {"preset": "xl330-m288", "radius": 0.006}, "index2": {"stall_torque": 0.06}}
    found = dexterity.finger_dexterity(
        HandDescription.load(spooled_finger(tmp_path, drive="servo", servos=servos)), "index"
    )
    assert (found.limit.channel, found.limit.cause) == ("index2", "servo")
    assert found.forces[0] == pytest.approx(0.06 / LINK, rel=0.01)


def test_the_workspace_of_two_cords_against_springs_is_where_neither_would_push(tmp_path):
    """The long cord sets the second joint, and then the first is at least a quarter as far bent."""
    spec = one_finger(tmp_path, {"near": (0.006, 0.0), "far": (0.0015, 0.006)}, spring=0.05)
    assert dexterity.workspace(HandDescription.load(spec), "index").share == pytest.approx(1 - 1 / 8, abs=0.07)


def test_one_cord_holds_one_path_and_cannot_push_and_keep_its_shape():
    found = dexterity.finger_dexterity(HandDescription.load(), "index")
    assert not found.is_fully_driven and found.workspace.share == 0
    assert found.limit is None and found.forces.max() == pytest.approx(0, abs=1e-3)


def test_parallel_fingers_stay_as_far_apart_as_their_planes(tmp_path):
    cords = {name: {f"{name}1": 0.006} for name in ("thumb", "index", "ring")}
    drives = {f"pull_{name}": {"cord": name, "closes": name} for name in cords}
    spec = routed_hand(tmp_path, dict.fromkeys(cords, 1), cords, drives, {"<knuckle>": {"stiffness": 0.03}}, (0, STOP))
    assert dexterity.thumb_gaps(HandDescription.load(spec), tuple(cords)) == pytest.approx(
        {"index": 0.04, "ring": 0.08}
    )


def test_the_dexterous_thumb_meets_every_fingertip():
    description = HandDescription.load(DEXTEROUS)
    gaps = dexterity.thumb_gaps(description, description.fingers)
    assert len(gaps) == 4 and max(gaps.values()) < 0.002


def test_a_moment_arm_is_a_variable_that_the_scores_follow(tmp_path):
    axes = axes_of({"cords.near.arms.index1": [0.003, 0.004]})
    study = Study(one_finger(tmp_path, N_PLUS_ONE), {}, [axes[0].key], grid(axes))
    study = study.with_designs(study.designs, frozenset(["pad_force", "freedoms", "workspace", "tip_stiffness"]))
    short, long = (score(study.context, study.spec(number)) for number in (0, 1))
    assert long["pad_force"] > 1.1 * short["pad_force"] and long["tip_stiffness"] > short["tip_stiffness"] > 0
    assert (long["freedoms"], long["workspace"]) == (2, 1)


@pytest.mark.slow
def test_force_and_stiffness_are_those_of_the_simulated_finger():
    hand = touching_nothing(Hand.load(DEXTEROUS))
    found = dexterity.finger_dexterity(hand.description, "index")
    pad = found.pose.axes[0]
    assert found.forces[0] == pytest.approx(greatest_push(hand, "index", found.pose, pad, 8), rel=0.1)
    assert 1 / np.linalg.inv(found.stiffness)[0, 0] == pytest.approx(
        felt_stiffness(hand, "index", found.pose, pad), rel=0.1
    )
