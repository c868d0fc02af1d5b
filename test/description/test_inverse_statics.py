"""`solve`, `max_force` and `stiffness`, against linear algebra and against pushing on the simulated finger."""

import math

import numpy as np
import pytest
from routed_hands import N_PLUS_ONE, one_finger, settled, spooled_finger, tip_jacobian
from scipy.optimize import linprog

from tendon_hand import Hand, HandDescription, InputError

ARMS = np.array(list(N_PLUS_ONE.values()))
SPRING = 0.02
POSE = {"index1": 0.4, "index2": 0.9}
ANGLES = np.array(list(POSE.values()))


@pytest.fixture(scope="module")
def description(tmp_path_factory):
    return HandDescription.load(one_finger(tmp_path_factory.mktemp("hand"), spring=SPRING))


def test_moment_arms_are_the_slopes_of_the_cords_lengths(hand):
    before = hand.state().lengths
    hand.data.joint("index_pip").qpos += 1e-6
    turned = hand.state()
    arms = hand.description.moment_arms()
    for cord in ("tendon_flex_index", "tendon_ext_index"):
        slope = (before[cord] - turned.lengths[cord]) / turned.angles["index_pip"]
        assert arms[cord]["index_pip"] == pytest.approx(slope, rel=1e-4) and "ring_pip" not in arms[cord]


@pytest.mark.parametrize("seed", range(5))
def test_the_tensions_balance_a_force_and_are_the_least_that_are_taut(description, seed):
    force = np.random.default_rng(seed).normal(0, 0.5, 3)
    solution = description.statics.solve(POSE, forces={"index": force})
    least = linprog([1, 1, 1], A_eq=ARMS.T, b_eq=SPRING * ANGLES + force @ tip_jacobian(ANGLES), bounds=(1, 50))
    assert solution.reachable and list(solution.tensions.values()) == pytest.approx(least.x, abs=1e-3)
    assert list(solution.travels.values()) == pytest.approx(ARMS @ ANGLES + least.x / 20_000, abs=1e-7)


def test_what_cannot_be_held_is_named(description, tmp_path):
    assert description.statics.solve(POSE, forces={"index": (100, 0, 0)}).missed == tuple(POSE)
    assert description.statics.solve({"index1": 2.0}).missed == ("index1",)
    # With no springs, these two cords balance in every pose, and decide only the sum of the angles.
    loose = HandDescription.load(one_finger(tmp_path, {"in": (0.005, 0.005), "out": (-0.005, -0.005)}))
    assert not loose.statics.solve(POSE).reachable
    with pytest.raises(InputError, match="Did you mean 'index1'"):
        description.statics.solve({"indx1": 0})


@pytest.mark.parametrize("turn", range(0, 360, 60))
def test_the_greatest_force_is_that_of_a_linear_program(description, turn):
    direction = np.array([math.cos(math.radians(turn)), 0, math.sin(math.radians(turn))])
    rows = np.column_stack([ARMS.T, -direction @ tip_jacobian(ANGLES)])
    best = linprog([0, 0, 0, -1], A_eq=rows, b_eq=SPRING * ANGLES, bounds=[(0, 50)] * 3 + [(0, None)])
    assert description.statics.max_force("index", POSE, 3 * direction) == pytest.approx(best.x[3], rel=1e-4)


def test_the_bearings_take_any_force_across_a_planar_finger(description):
    assert description.statics.max_force("index", POSE, (0, 1, 0)) == math.inf


@pytest.mark.parametrize(
    ("make", "drive"), [(one_finger, "force"), (spooled_finger, "force"), (spooled_finger, "servo")]
)
def test_stiffness_is_what_a_push_on_the_simulated_finger_finds(tmp_path, make, drive):
    hand = Hand.load(make(tmp_path), drive=drive, overrides={"servos.*.backlash_deg": 0})
    hand.move(POSE)
    if make is one_finger:
        hand.cocontract(index=5)
    free = settled(hand).fingertips["index"]
    compliance = np.linalg.inv(hand.description.statics.stiffness("index", POSE))
    for push in np.array([(0.05, 0, 0), (0, 0, 0.05)]):
        hand.press(index=push)
        assert settled(hand).fingertips["index"] - free == pytest.approx(compliance @ push, rel=0.05, abs=1e-6)
