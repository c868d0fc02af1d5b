"""What makes a fit quick must not change what it sees."""

from dataclasses import replace

import numpy as np
import pytest
from calibration_support import SMALL_HAND
from routed_hands import routed_hand

from tendon_hand import Hand, HandDescription
from tendon_hand.calibration.calibrate import set_up_fits
from tendon_hand.calibration.fitter import Fitter
from tendon_hand.calibration.idle_time import without_idle_time
from tendon_hand.calibration.prediction import predict
from tendon_hand.description.hand_description import extended
from tendon_hand.logs.log import Log, Series

TIMES = np.arange(300) * 0.04


def in_turn(description):
    """Each finger is pulled twice and let go, 6 s apart. The angles are the twin's own, with 0.1 degrees of noise."""
    commands = {
        ("pull", finger): Series(6.0 * at + np.array([0, 0.4, 0.8]), np.array([3.0, 1.0, 0.0]))
        for at, finger in enumerate(description.fingers)
    }
    blank = {joint: Series(TIMES, 0 * TIMES) for joints in description.knuckles.values() for joint in joints}
    log, noise = Log("log", commands, blank), np.random.default_rng(0)
    angles = {joint: values for (_, joint), values in predict(Hand(description), log).items()}
    return replace(log, angles={k: Series(TIMES, v + noise.normal(0, 0.002, len(v))) for k, v in angles.items()})


def test_fingers_that_moved_in_turn_give_the_same_readings_in_half_the_time():
    description = HandDescription.load(SMALL_HAND)
    log = in_turn(description)
    short = without_idle_time(description, log, description.fingers)
    assert short.end < 0.5 * log.end
    whole, skipped = (predict(Hand(description), each) for each in (log, short))
    for signal, angles in whole.items():
        assert np.ptp(angles) > 0.3
        np.testing.assert_allclose(skipped[signal], angles, atol=1e-3)


def test_time_is_skipped_for_a_knuckles_motor_and_not_for_a_cord_that_fingers_share(tmp_path):
    cords = {"a": {"a2": 0.006}, "b": {"b2": 0.006}, "both": {"a2": 0.003, "b2": 0.003}}
    drives = {f"pull_{cord}": {"cord": cord, "closes": cord if len(cord) == 1 else None} for cord in cords}
    joints = {"<knuckle>": {"stiffness": 0.04}, "b1": {"motor": {"stiffness": 0.1}}}
    description = HandDescription.load(routed_hand(tmp_path, {"a": 2, "b": 2}, cords, drives, joints))
    log = in_turn(description)
    moved = replace(log, commands=log.commands | {("move", "b1"): Series(np.array([7.0]), np.array([0.5]))})
    short = without_idle_time(description, moved, description.fingers)
    assert short.end < 0.6 * log.end
    whole, skipped = (predict(Hand(description), each)["angles", "b1"] for each in (moved, short))
    assert np.ptp(whole) > 0.3
    np.testing.assert_allclose(skipped, whole, atol=1e-3)
    shared = replace(log, commands=log.commands | {("pull", "pull_both"): Series(np.array([7.0]), np.array([2.0]))})
    assert without_idle_time(description, shared, description.fingers) is shared


def test_no_time_is_skipped_for_a_finger_that_is_slow_to_come_to_rest():
    for damping, takes_shortcuts in ((0.01, True), (0.1, False)):
        description = HandDescription.load(SMALL_HAND, overrides={"joints.*.damping": damping})
        episodes = [in_turn(description)]
        problems = list(set_up_fits(description, episodes)[1].values())
        (fitter := Fitter(description, episodes, problems)).start(problems)
        assert fitter.evaluator.takes_shortcuts is takes_shortcuts


@pytest.mark.parametrize("is_in_the_way", [False, True])
def test_shortcuts_keep_the_contacts_that_matter_and_bias_no_residual(is_in_the_way):
    free = HandDescription.load(SMALL_HAND)
    tip = free.fingertips(dict.fromkeys(free.knuckles[free.fingers[0]], 0.6))[free.fingers[0]]
    ball = {"shape": "sphere", "radius": 0.005, "position": (tip + (not is_in_the_way)).tolist(), "pinned": True}
    description = extended(free, {"objects": {"ball": ball}})
    episodes = [in_turn(description)]
    problems = list(set_up_fits(description, episodes)[1].values())
    (fitter := Fitter(description, episodes, problems)).start(problems)
    assert fitter.evaluator.takes_shortcuts and fitter.evaluator.keeps_contacts is is_in_the_way
    fitter.evaluate(problems, fitter.evaluator.timestep)
    whole = predict(Hand(description), episodes[0])
    for problem in problems:
        np.testing.assert_allclose(problem.residuals, problem.dataset.residuals([whole]), atol=1e-7)
