import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from vision_support import CURLED, PINCHES, RECORDINGS, jitter, lag, landmarks, needs_recordings, smoothed

from support import FINGERS, replace_in
from tendon_hand import Hand, HandDescription, InputError, Retargeter
from tendon_hand.vision import finger_roles
from tendon_hand.vision.hand_selector import Detection, HandSelector
from tendon_hand.vision.operator_profile import DEFAULT_PROFILE, OperatorProfile
from tendon_hand.vision.smoothing import Smoother


@pytest.fixture(scope="module")
def description():
    return HandDescription.load()


@pytest.fixture(scope="module")
def retargeter(description):
    return Retargeter(description)


def skeleton(bends):
    """A synthetic hand, each of whose fingers has this sum of bends [rad]."""
    points = [np.zeros(3)]
    for spread, bend in zip((1.5, 0.3, 0.0, -0.3, -0.6), bends, strict=True):
        along = np.array([np.sin(spread), np.cos(spread), 0])
        points.append(0.09 * along)
        for turn in bend * np.arange(1, 4) / 3:
            points.append(points[-1] + 0.025 * (np.cos(turn) * along + np.sin(turn) * np.array([0, 0, 1])))
    return np.array(points)


@given(st.integers(0, 10**6))
def test_a_curl_is_the_same_from_any_side_at_any_size_and_for_either_hand(retargeter, seed):
    draw = np.random.default_rng(seed)
    curls = draw.uniform(0.05, 0.95, 5)
    points = skeleton(DEFAULT_PROFILE.opened + curls * (DEFAULT_PROFILE.fist - DEFAULT_PROFILE.opened))
    moved = Rotation.random(rng=draw).apply(points * [draw.choice([-1, 1]), 1, 1]) * draw.uniform(0.3, 3) + 0.5
    assert list(retargeter.closures(moved).values()) == pytest.approx(curls, abs=1e-3)


def test_a_finger_that_cannot_close_uses_all_of_the_operators_travel():
    weak = HandDescription.load(overrides={"drives.pull_index.max_tension": 4, "drives.pull_index.flex_tension": 4})
    hand = Hand(weak)
    hand.pull(index=4)
    hand.advance(2)
    half = skeleton((DEFAULT_PROFILE.opened + DEFAULT_PROFILE.fist) / 2)
    assert (most := hand.state().closures["index"]) < 0.8
    assert Retargeter(weak).closures(half)["index"] == pytest.approx(most / 2, abs=0.02)


@pytest.mark.parametrize("points", [np.zeros((21, 3)), np.ones((21, 2)), np.full((21, 3), np.nan), "hand", None])
def test_what_is_no_hand_is_refused(retargeter, points):
    with pytest.raises(InputError, match="21 landmarks"):
        retargeter.closures(points)


def test_fingers_are_matched_by_name_or_else_by_place(spec, monkeypatch):
    replace_in(spec, "  ring:\n  pinky:\n", "")
    three = HandDescription.load(spec)
    assert finger_roles.finger_roles(three, {"middle": "fingers"})["middle"] == "fingers"
    assert [finger_roles._role_in_name(name) for name in ("rh_LF", "Index2", "fingers")] == [
        "pinky",
        "index",
        "fingers",
    ]
    with pytest.raises(InputError, match="Did you mean 'index'"):
        Retargeter(three, follow={"middle": "indx"})
    monkeypatch.setattr(finger_roles, "_role_in_name", lambda name: None)
    assert finger_roles.finger_roles(three) == {name: name for name in FINGERS[:3]}


@needs_recordings
def test_a_real_hands_poses(retargeter):
    frames = landmarks()
    for time, curled in CURLED.items():
        for finger, closure in retargeter.closures(frames[round(30 * time)]).items():
            assert closure > (0.85 if len(curled) > 1 else 0.5) if finger in curled else closure < 0.3, (time, finger)


@needs_recordings
def test_other_peoples_open_hands_and_fists_differ_even_with_no_depth(retargeter):
    rows = [line.split(",") for line in (RECORDINGS / "gestures_2d/poses.csv").read_text().splitlines()[1:]]
    opened = [np.pad(np.reshape(row[1:], (21, 2)).astype(float), ((0, 0), (0, 1))) for row in rows if row[0] == "open"]
    highest = [max(list(retargeter.closures(points).values())[1:]) for points in opened]
    assert len(highest) > 100 and np.mean(np.array(highest) < 0.3) > 0.9


@needs_recordings
def test_a_pinch_brings_the_tips_as_near_as_a_search_of_the_twin_does(description, retargeter):
    hand = Hand(description)
    paths = {}
    for finger in ("thumb", "index"):
        hand.reset()
        paths[finger] = []
        for closure in np.linspace(0, 1, 30):
            hand.flex({finger: closure})
            hand.advance(0.1)
            paths[finger].append(hand.state().fingertips[finger])
    nearest = np.linalg.norm(np.array(paths["thumb"])[:, None] - paths["index"], axis=2).min()
    closures = retargeter.closures(landmarks()[round(30 * PINCHES["index"])])
    tips = []
    for finger in paths:
        hand.reset()
        hand.flex({finger: closures[finger]})
        hand.advance(1)
        tips.append(hand.state().fingertips[finger])
    assert np.linalg.norm(tips[0] - tips[1]) < nearest + 0.003
    assert max(closures[finger] for finger in FINGERS[2:]) < 0.1


@needs_recordings
def test_a_pinch_closes_a_gripper(spec):
    replace_in(spec, "  thumb:\n    knuckles: [thumb_cmc, thumb_mp, thumb_ip]\n", "")
    replace_in(spec, "  middle:\n  ring:\n  pinky:\n", "")
    gripper = Retargeter(HandDescription.load(spec), follow={"index": "fingers"})
    assert [gripper.closures(landmarks()[at])["index"] for at in (200, 320)] == pytest.approx([0, 1], abs=0.01)


@needs_recordings
def test_the_filter_steadies_a_still_hand_and_lags_little(retargeter):
    raw = np.array([list(retargeter.closures(points).values()) for points in landmarks()])
    times = np.arange(len(raw)) / 30
    filtered = smoothed(times, raw)
    assert jitter(times, filtered) < 0.02
    assert 0 < lag(times, raw, filtered) < 0.08


def test_the_filter_halves_noise_and_follows_a_two_second_close_within_80_ms():
    times = np.arange(300) / 30
    noise = np.random.default_rng(0).normal(0.5, 0.02, (300, 5))
    assert smoothed(times, noise).std() < 0.01
    ramp = np.outer(np.clip((times - 1) / 2, 0, 1), np.ones(5))
    assert 0.03 < lag(times, ramp, smoothed(times, ramp)) < 0.08


@pytest.mark.parametrize("is_reported", [True, False])
def test_a_lost_hand_holds_its_grip_and_eases_in_when_it_is_back(is_reported):
    smoother = Smoother(np.array([0.2]))
    assert smoother.update(0, None) is None
    start = [smoother.update(at / 30, np.array([0.9]))[0] for at in range(1, 31)]
    assert start[0] == 0.2 and start[-1] == pytest.approx(0.9)
    for at in range(31, 61) if is_reported else ():
        assert smoother.update(at / 30, None) == [start[-1]]
    back = [smoother.update(at / 30, np.array([0.0]))[0] for at in range(61, 80)]
    assert back[0] == start[-1] and back[-1] == 0 and np.abs(np.diff(back)).max() < 0.1


def test_a_very_slow_source_still_moves_the_hand():
    smoother = Smoother(np.array([0.0]))
    assert [smoother.update(time, np.array([1.0]))[0] for time in (0, 1, 2)] == [0, 0, 1]


def test_a_profile_spans_the_operators_own_range(tmp_path, description):
    opened, fist = np.radians([20, 30, 30, 30, 30]), np.radians([70, 150, 150, 150, 150])
    profile = OperatorProfile.fit(20 * [opened] + [(opened + fist) / 2] + 20 * [fist])
    profile.save(path := tmp_path / "me.json")
    mine = Retargeter(description, operator=path)
    for bends, closure in ((opened, 0), ((opened + fist) / 2, 0.5), (fist, 1)):
        assert list(mine.closures(skeleton(bends)).values()) == pytest.approx(5 * [closure], abs=0.01)
    with pytest.raises(InputError, match="bent by only 0°"):
        OperatorProfile.fit(20 * [opened])
    replace_in(path, '"operator_version": 1', '"operator_version": 2')
    with pytest.raises(InputError, match=r"me\.json: operator_version"):
        Retargeter(description, operator=path)


def hand_at(x, side="Right"):
    points = skeleton(np.zeros(5))
    return Detection(points, 1000 * points[:, :2] + (x, 0), side)


@pytest.mark.parametrize("side", ["Left", "Right"])
def test_a_second_hand_does_not_take_over(side):
    selector, mine, other = HandSelector(), hand_at(100), hand_at(600, side)
    scenes = [[mine], [other, mine], *200 * [[other]], [other, hand_at(200)]]
    chosen = [selector.select(at / 30, hands) for at, hands in enumerate(scenes)]
    assert chosen[0] is mine and chosen[1] is mine and not any(chosen[2:-1]) and chosen[-1] is scenes[-1][1]
    assert selector.select(8, []) is None and selector.select(11, [other]) is other  # after an empty picture, it may
