import csv

import numpy as np
import pytest
from routed_hands import LINK, one_finger, routed_hand, spooled_finger
from scipy.spatial.transform import Rotation
from vision_support import (
    PINCHES,
    deepest_overlap,
    landmarks,
    needs_recordings,
    synthetic_landmarks,
    write_landmarks,
)

from support import ROOT
from tendon_hand import Emulator, HandDescription, InputError, Retargeter, replay, teleop
from tendon_hand.description.pose_space import PoseSpace
from tendon_hand.vision.follower import Follower
from tendon_hand.vision.landmarks import CHAINS, LandmarkFrame

DEXTEROUS = ROOT / "config/dexterous.yaml"


@pytest.fixture(scope="module")
def description():
    return HandDescription.load(DEXTEROUS)


@pytest.fixture(scope="module")
def retargeter(description):
    return Retargeter(description)


def gap(description, angles, one, other):
    tips = description.fingertips(angles)
    return np.linalg.norm(tips[one] - tips[other])


def fanned(share):
    """A synthetic hand whose four fingers are turned about their knuckles, by this share of their own splay."""
    points = synthetic_landmarks(curl=0.3)
    for chain, splay in zip(CHAINS[1:, 1:], (-0.3, -0.1, 0.1, 0.3), strict=True):
        root = points[chain[0]]
        points[chain] = root + Rotation.from_rotvec([0, 0, share * splay]).apply(points[chain] - root)
    return points


def test_one_cord_against_two_springs_holds_only_a_line_until_a_stop(tmp_path):
    spec = one_finger(tmp_path, {"flexor": (0.008, 0.004)}, spring=0.05)
    space = PoseSpace(HandDescription.load(spec).statics.transmission)
    near, far = np.transpose([list(space.named(np.array([each])).values()) for each in np.linspace(0, 1, 23)])
    assert near == pytest.approx(np.minimum(2 * far, 1.5), abs=0.02)
    assert (far[0], far[-1]) == pytest.approx((0, 1.5), abs=0.01)


def test_two_cords_that_only_curl_hold_a_wedge(tmp_path):
    spec = one_finger(tmp_path, {"short": (0.006, 0.0), "long": (0.006, 0.006)}, spring=0.05)
    space = PoseSpace(HandDescription.load(spec).statics.transmission)
    assert list(space.named(np.array([0.8, 0.3])).values()) == pytest.approx([1.2, 0.45], abs=0.01)
    for coordinates in np.random.default_rng(0).uniform(0, 1, (20, 2)):
        near, far = space.named(coordinates).values()
        assert far < near + 0.01  # or the short cord would have to push


@pytest.mark.slow
def test_a_group_that_is_too_large_for_a_table_still_gets_poses_that_it_can_hold(tmp_path):
    spec = one_finger(tmp_path, {f"to{n}": [0.006] * n + [0.0] * (4 - n) for n in range(1, 5)}, spring=0.05)
    space = PoseSpace(HandDescription.load(spec).statics.transmission)
    for coordinates in np.random.default_rng(0).uniform(0, 1, (5, 4)):
        assert np.diff(list(space.named(coordinates).values())).max() < 0.01


def test_only_a_hand_with_more_freedom_than_closures_is_dexterous(tmp_path, retargeter):
    assert retargeter.is_dexterous and not Retargeter(HandDescription.load()).is_dexterous
    assert not Retargeter(HandDescription.load(spooled_finger(tmp_path / "one", count=1))).is_dexterous
    two = Retargeter(HandDescription.load(spooled_finger(tmp_path / "two")))
    opened, fist = (two.angles(synthetic_landmarks(curl)) for curl in (0.2, 1.4))
    assert two.is_dexterous and max(opened.values()) < 0.4 < 1.0 < min(fist.values())


def test_a_pinch_closes_two_planar_fingers_to_the_distance_between_their_planes(tmp_path):
    joints = [f"{finger}{n}" for finger in ("thumb", "index") for n in (1, 2)]
    spec = routed_hand(
        tmp_path,
        {"thumb": 2, "index": 2},
        {joint + "_cord": {joint: 0.006} for joint in joints},
        {"pull_" + joint: {"cord": joint + "_cord", "closes": joint[:-1]} for joint in joints},
        {"<knuckle>": {"stiffness": 0.05}},
    )
    description = HandDescription.load(spec)
    points = synthetic_landmarks(curl=0.4)
    points[4] = points[8] + 0.01
    assert gap(description, Retargeter(description).angles(points), "thumb", "index") == pytest.approx(LINK, abs=5e-4)


def test_the_pose_is_the_same_for_either_hand_at_any_size_from_any_side(retargeter):
    draw = np.random.default_rng(0)
    for curl in (0.15, 0.6, 1.3):
        points = synthetic_landmarks(curl) + draw.normal(0, 0.002, (21, 3))
        moved = Rotation.random(rng=draw).apply(points * [-1, 1, 1]) * draw.uniform(0.3, 3) + 0.5
        assert retargeter.angles(moved) == pytest.approx(retargeter.angles(points), abs=1e-6)


def test_fingers_spread_and_do_not_cross(description, retargeter):
    apart, together, crossed = (retargeter.angles(fanned(share)) for share in (0, -2.5, -5))
    assert gap(description, apart, "index", "pinky") > gap(description, together, "index", "pinky") + 0.015
    assert deepest_overlap(description, crossed) < 0.002


def test_any_landmarks_give_a_pose_within_the_limits(description, retargeter):
    draw = np.random.default_rng(0)
    for points in [*draw.normal(0, 0.05, (10, 21, 3)), np.outer(np.arange(21), [1, 0, 0])]:
        for joint, angle in retargeter.angles(points).items():
            assert description.limits[joint][0] <= angle <= description.limits[joint][1]
    with pytest.raises(InputError, match="21 landmarks"):
        retargeter.angles(np.zeros((21, 3)))


def test_a_finger_with_another_role_takes_that_fingers_curl(description):
    points = synthetic_landmarks(curl=0.1)
    points[CHAINS[3]] = synthetic_landmarks(curl=1.4)[CHAINS[3]]
    closures = description.closures(Retargeter(description, follow={"index": "ring", "ring": "index"}).angles(points))
    assert closures["index"] > 0.8 and closures["ring"] < 0.2


@needs_recordings
def test_on_the_film_each_pinch_closes_in_a_pose_that_can_be_held(description, retargeter):
    frames = landmarks()
    for finger, instant in PINCHES.items():
        angles = retargeter.angles(frames[round(30 * instant)])
        assert description.statics.solve(angles).reachable and gap(description, angles, "thumb", finger) < 0.005
    opened, fist = (list(description.closures(retargeter.angles(frames[at])).values())[1:] for at in (200, 264))
    assert max(opened) < 0.3 and min(fist) > 0.7


def test_angles_ease_in_from_the_robots_pose_and_hold_while_the_hand_is_lost(retargeter):
    start, points = retargeter.angles(synthetic_landmarks(curl=0.5)), synthetic_landmarks(curl=1.2)
    follower = Follower(retargeter, start)
    poses = [follower.update(LandmarkFrame(at / 10, points if at < 7 else None)) for at in range(12)]
    assert follower.verb == "move" and poses[0] == pytest.approx(start, abs=0.01)
    assert poses[6] == poses[-1] == pytest.approx(retargeter.angles(points))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_teleop_logs_every_joint_and_the_log_replays(tmp_path):
    source = write_landmarks(tmp_path / "a.csv", 20 * [fanned(0.5)])
    result = teleop(source, spec=DEXTEROUS, out=tmp_path / "run.csv")
    last = list(csv.DictReader((tmp_path / "run.csv").read_text().splitlines()))[-1]
    assert float(last["move_index_abd"]) == result.angles["index_abd"] != 0 and not last["flex_index"]
    assert replay(tmp_path / "run.csv", spec=DEXTEROUS).rms["angles"] < 1e-3


@pytest.mark.slow
def test_teleop_moves_each_joint_of_a_real_hand_and_leaves_its_torque_off(tmp_path):
    pytest.importorskip("dynamixel_sdk", reason="the `hardware` extra is not installed")
    servos = {f"index{n}": {"preset": "xc330-t288", "id": n, "open_position": 1000, "radius": 0.005} for n in (1, 2)}
    spec = spooled_finger(tmp_path, drive="servo", hardware={"bus": "dynamixel", "rate": 50}, servos=servos)
    points = synthetic_landmarks(curl=0.8)
    wanted = Retargeter(HandDescription.load(spec)).angles(points)
    with Emulator(spec) as emulator:

        def has_arrived():
            return all(abs(emulator.state().angles[joint] - angle) < 0.08 for joint, angle in wanted.items())

        source = write_landmarks(tmp_path / "a.csv", 900 * [points])
        assert teleop(source, spec=spec, port=emulator.port, stopped=has_arrived).seconds < 29
        assert min(wanted.values()) > 0.3 and not any(motor.has_torque for motor in emulator.device.motors)


@pytest.mark.slow
def test_hand_tracker_spreads_a_dexterous_twins_fingers(peer, tmp_path, retargeter):
    wanted = np.degrees(retargeter.angles(fanned(0.5))["index_abd"])
    peer.twin(spec=str(DEXTEROUS), publish_rate=10)
    tracker = peer.start("tracker.main", write_landmarks(tmp_path / "a.csv", 1800 * [fanned(0.5)]), "--spec", DEXTEROUS)
    peer.until(lambda: abs(peer.angle("index_abd") - wanted) < 3)
    assert abs(wanted) > 6 and "Traceback" not in tracker.log
