"""`move`, `reach`, `cocontract` and `flex` on each kind of routing, judged by the engine's own motion."""

import warnings

import numpy as np
import pytest
from routed_hands import N_PLUS_ONE, STOP, one_finger, routed_hand, settled, spooled_finger
from scipy.optimize import linprog
from wrist_hand import wrist_hand

from tendon_hand import Hand, Hands, InputError

pytestmark = pytest.mark.filterwarnings("error:move|reach|cocontract")
BOTH_DRIVES = pytest.mark.parametrize("drive", ["force", "servo"])
JOINTS = ("index1", "index2")
NEAR = np.radians(1)


def angles_of(state, joints=JOINTS):
    return [state.angles[joint] for joint in joints]


@BOTH_DRIVES
@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 60))])
def test_a_random_routing_holds_what_a_linear_program_says_it_can(tmp_path, seed, drive):
    random = np.random.default_rng(seed)
    count = 1 + seed % 4
    spring = random.choice([0.0, 0.03])
    arms = random.uniform(0.002, 0.008, (random.integers(count + (not spring), 2 * count + 1), count))
    arms *= random.choice([-1, 0, 1, 1], arms.shape)
    arms[0] = np.abs(arms[0]) + 0.002
    arms[~arms.any(axis=1), 0] = -0.005
    overrides = {"servos.*.preset": "mg996r"}
    spec = one_finger(tmp_path, {f"c{n}": row for n, row in enumerate(arms)}, spring)
    hand = Hand.load(spec, drive=drive, overrides=overrides)
    for pose in random.uniform(0.1, STOP - 0.1, (4, count)):
        wanted = dict(zip(hand.knuckles["index"], pose, strict=True))

        def is_feasible(least, most, pose=pose):
            return linprog(np.ones(len(arms)), A_eq=arms.T, b_eq=spring * pose, bounds=(least, most)).success

        if is_feasible(1, 40) and np.linalg.matrix_rank(arms) == count:
            hand.move(wanted)
            state = settled(hand, 3)
            assert angles_of(state, wanted) == pytest.approx(pose, abs=2 * NEAR)
            assert min(state.tensions.values()) > 0.2
        elif spring and not is_feasible(0, 50):
            solution = hand.description.statics.solve(wanted)
            nearest = np.array(angles_of(solution, wanted))
            assert solution.reachable == (np.abs(nearest - pose).max() < NEAR)
            with warnings.catch_warnings(record=True, action="always") as caught:
                hand.move(wanted)
            assert bool(caught) != solution.reachable
            assert angles_of(settled(hand, 3), wanted) == pytest.approx(nearest, abs=2 * NEAR)


@BOTH_DRIVES
def test_flex_uses_the_antagonist_and_cocontraction_outlasts_it(tmp_path, drive):
    hand = Hand.load(one_finger(tmp_path), drive=drive)
    for closure in (0.25, 1, 0):
        hand.flex(index=closure)
        assert settled(hand).closures["index"] == pytest.approx(closure, abs=0.01)
    hand.cocontract(index=6)
    hand.flex(index=0.4)
    state = settled(hand)
    assert angles_of(state) == pytest.approx([0.4 * STOP] * 2, abs=NEAR)
    assert min(state.tensions.values()) == pytest.approx(6, rel=0.1)


def test_joints_that_are_not_named_keep_their_targets_until_a_reset_or_a_restore(tmp_path):
    hand = Hand.load(one_finger(tmp_path))
    hand.move(index2=0.8)
    saved = hand.world.checkpoint()
    hand.flex(index=0.2)
    hand.move(index1=1)
    assert angles_of(settled(hand)) == pytest.approx([1, 0.3], abs=NEAR)
    hand.world.restore(saved)
    hand.world.add_sphere("far", 0.01, position=(1, 1, 1))
    hand.move(index1=0.5)
    assert angles_of(settled(hand)) == pytest.approx([0.5, 0.8], abs=NEAR)
    hand.reset()
    hand.move(index1=0.5)
    assert angles_of(settled(hand)) == pytest.approx([0.5, 0], abs=NEAR)


@pytest.mark.parametrize("fidelity", ["linear", "spatial"])
def test_a_finger_on_one_cord_meets_the_named_joint_and_warns_of_a_pose_off_its_curve(fidelity):
    hand = Hand.load(fidelity=fidelity, overrides={"joints.*.frictionloss": 0})
    for joint, angle in (("index_pip", 0.7), ("index_mcp", 1.55), ("index_dip", 0.02), ("index_mcp", 0)):
        hand.move({joint: angle})
        assert settled(hand).angles[joint] == pytest.approx(angle, abs=NEAR / 2)
    with pytest.warns(UserWarning, match="cannot hold what is asked of index_mcp, index_pip"):
        hand.move(index_mcp=1.2, index_pip=0.1)
    with pytest.warns(UserWarning, match="cocontract.* ring"):
        hand.cocontract(ring=5)
    with pytest.raises(InputError, match="no cord or motor moves servo_index"):
        hand.move(servo_index=1)


@BOTH_DRIVES
def test_a_spool_holds_the_open_pose_from_the_start_and_drives_both_ways(tmp_path, drive):
    spec = spooled_finger(tmp_path, gravity=9.81, joints={"index2": {"open_deg": 30}})
    hand = Hand.load(spec, drive=drive, overrides={"drives.*.delay": 0.01})
    assert hand.description.limits["index2"] == (-0.5, STOP)
    for _ in range(2):
        state = settled(hand, 0.5)
        assert angles_of(state) == pytest.approx([0, np.radians(30)], abs=NEAR)
        assert list(state.tensions.values()) == pytest.approx([4] * 4, abs=0.5)
        hand.move(index1=-0.4, index2=1.2)
        assert angles_of(settled(hand)) == pytest.approx([-0.4, 1.2], abs=NEAR / 2)
        hand.flex(index=0.5)
        assert angles_of(settled(hand)) == pytest.approx([STOP / 2, (STOP + np.radians(30)) / 2], abs=NEAR / 2)
        hand.reel(index1=-0.0018)
        assert settled(hand).angles["index1"] == pytest.approx(-0.3, abs=NEAR)
        hand.reset()


@BOTH_DRIVES
def test_a_spools_unequal_arms_tighten_it_one_way_and_slacken_it_the_other(tmp_path, drive):
    hand = Hand.load(spooled_finger(tmp_path, 1, 0.0055, joints={"index1": {"stiffness": 0.02}}), drive=drive)
    for angle in (-0.4, 0.3, 1.3):
        hand.move(index1=angle)
        state = settled(hand)
        assert state.angles["index1"] == pytest.approx(angle, abs=NEAR / 2)
        assert state.tensions == pytest.approx(hand.statics.solve({"index1": angle}).tensions, abs=0.1)
    assert state.tensions["index1_out"] == 0


def test_a_two_way_knuckle_needs_no_stops_and_one_that_spreads_is_left_alone_by_flex(tmp_path):
    spec = spooled_finger(tmp_path, stops=None)
    hand = Hand.load(spec, overrides={"drives.index1.closes": None, "joints.index2.closed_deg": 60})
    hand.move(index1=-2.0)
    hand.flex(index=1)
    state = settled(hand)
    assert angles_of(state) == pytest.approx([-2, np.radians(60)], abs=NEAR)
    assert state.closures["index"] == pytest.approx(1, abs=0.01)


@BOTH_DRIVES
def test_one_cord_closes_two_fingers(tmp_path, drive):
    cords = {"shared": {"index1": 0.005, "middle1": 0.005}}
    drives = {"both": {"cord": "shared", "closes": ["index", "middle"]}}
    joints = {"index1": {"stiffness": 0.02}, "middle1": {"stiffness": 0.04}}
    hand = Hand.load(routed_hand(tmp_path, {"index": 1, "middle": 1}, cords, drives, joints), drive=drive)
    assert hand.description.groups == (("index1", "middle1"),)
    hand.flex(middle=0.2)
    assert settled(hand).closures == pytest.approx({"index": 0.4, "middle": 0.2}, abs=0.02)
    hand.move(middle1=1.2)
    assert angles_of(settled(hand), ["index1", "middle1"]) == pytest.approx([STOP, 1.2], abs=NEAR)


@BOTH_DRIVES
def test_a_motor_on_a_knuckle_bears_the_cord_that_crosses_it(tmp_path, drive):
    joints = {"index1": {"stiffness": 0, "motor": {"stiffness": 0.5}}}
    hand = Hand.load(one_finger(tmp_path, {"flexor": (0.008, 0.005)}, 0.04, joints), drive=drive)
    hand.move(index1=0.3, index2=1.1)
    assert angles_of(settled(hand)) == pytest.approx([0.3, 1.1], abs=NEAR / 2)
    assert hand.statics.solve({"index1": 0.3, "index2": 1.1}).torques == pytest.approx({"index1": -0.04 * 1.1 * 8 / 5})
    hand.flex(index=0.6)
    assert angles_of(settled(hand)) == pytest.approx([0.6 * STOP] * 2, abs=NEAR)


def test_coupled_joints_follow_and_a_cords_stop_ends_the_range(tmp_path):
    gear = '<equality><joint joint1="index3" joint2="index2" polycoef="0 0.5 0.1" solref="0.002 1" solimp="0.99 0.99 0.001"/></equality>'  # noqa: E501
    arms = {name: (*row, 0.0) for name, row in N_PLUS_ONE.items()}
    hand = Hand.load(one_finger(tmp_path, arms, 0.01, extra=gear), overrides={"cords.near.min_length": -0.006})
    hand.move(index1=0.4, index3=0.6)
    assert angles_of(settled(hand), (*JOINTS, "index3")) == pytest.approx([0.4, 1, 0.6], abs=NEAR)
    with pytest.warns(UserWarning, match="index1"):
        hand.move(index1=1.4)
    assert angles_of(settled(hand)) == pytest.approx([1, 1], abs=NEAR)


@BOTH_DRIVES
def test_a_finger_keeps_its_pose_as_a_soft_wrist_moves(tmp_path, drive):
    hand = Hand.load(wrist_hand(tmp_path), drive=drive, overrides={"joints.wrist.motor": {"stiffness": 0.5}})
    hand.move(first=0.6)
    hand.move(wrist=0.3)
    state = settled(hand)
    assert state.angles["first"] == pytest.approx(0.6, abs=NEAR) and state.angles["wrist"] > 0.25


def test_a_fingertip_goes_to_points_in_reach_and_towards_one_that_is_not(tmp_path):
    hand = Hand.load(spooled_finger(tmp_path, 3))
    for pose in ((-0.3, 0.6, 0.2), (1.0, 1.0, 0.1)):
        point = hand.description.fingertips(dict(zip(hand.knuckles["index"], pose, strict=True)))["index"]
        hand.reach(index=point)
        assert settled(hand).fingertips["index"] == pytest.approx(point, abs=2e-4)
    with pytest.warns(UserWarning, match="reach.* index"):
        hand.reach(index=(0.3, 0, 0.45))
    assert settled(hand).fingertips["index"] == pytest.approx([0.6 * 0.12, 0, 0.05 + 0.8 * 0.12], abs=1e-3)


@BOTH_DRIVES
@pytest.mark.parametrize("make", [one_finger, spooled_finger])
def test_each_hand_of_a_batch_does_what_one_hand_does(tmp_path, make, drive):
    spec = make(tmp_path)
    hands = Hands.load(spec, count=3, drive=drive, vary={"joints.index1.stiffness": (0.0, 0.002)})
    hands.move(index1=[0.2, 0.9, 0.9], index2=0.5)
    hands.advance(0.3)
    hands.reset([2])
    hands.advance(0.1)
    hands.flex(index=[0.3, 0.7, 0.1])
    hands.move(index2=[0.4, 0.4, 1.0])
    hands.advance(0.4)
    for at, (first, closure, second) in enumerate([(0.2, 0.3, 0.4), (0.9, 0.7, 0.4), (None, 0.1, 1.0)]):
        spring = {"joints.index1.stiffness": float(hands.values["joints.index1.stiffness"][at])}
        hand = Hand.load(spec, drive=drive, overrides=spring)
        if first:
            hand.move(index1=first, index2=0.5)
            hand.advance(0.3)
        hand.advance(0.1)
        hand.flex(index=closure)
        hand.move(index2=second)
        assert hands.angles[at] == pytest.approx(list(settled(hand, 0.4).angles.values()), abs=1e-5)
    hands.reach(index=(point := hands.fingertips[0, 0]))
    hands.advance(2)
    assert hands.fingertips[:, 0] == pytest.approx(np.tile(point, (3, 1)), abs=5e-4)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"drives.index1.antagonist": "index2_in"}, "already pulls index2_in"),
        ({"drives.index1.antagonist": None}, "Name its `antagonist`"),
        ({"drives.index1.pretension": 30}, "at most 25"),
        ({"drives.index1.closes": ["index", "midle"]}, "midle"),
        ({"joints.*.two_way": False, "joints.<knuckle>.two_way": False, "joints.index1.open_deg": 5}, "two_way: true"),
        ({"joints.<knuckle>.closed_deg": 0}, "no knuckle of index curls"),
    ],
)
def test_a_routing_that_cannot_be_is_refused(tmp_path, overrides, message):
    with pytest.raises(InputError, match=message):
        Hand.load(spooled_finger(tmp_path), overrides=overrides)
