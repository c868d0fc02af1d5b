"""Hands that springs do not reopen, and logs of poses. The hand is synthetic."""

import json

import numpy as np
import pytest
from routed_hands import routed_hand

from tendon_hand import Hand, HandDescription, InputError
from tendon_hand.calibration.dataset import dataset_of
from tendon_hand.calibration.routine import routine
from tendon_hand.calibration.sent_commands import as_sent
from tendon_hand.logs.log import Log, Series
from tendon_hand.logs.simulate import simulate


@pytest.fixture
def spec(tmp_path):
    spooled = ("index1", "index2")
    cords = {f"{j}_{side}": {j: arm} for j in spooled for side, arm in (("in", 0.01), ("out", -0.01))}
    drives = {j: {"cord": f"{j}_in", "antagonist": f"{j}_out", "closes": "index", "pretension": 2} for j in spooled}
    base = routed_hand(tmp_path, {"index": 2}, cords, drives, {"<knuckle>": {"two_way": True}}, (-0.5, 1.5))
    entries = {"version": 2, "extends": base.name, "hardware": {"bus": "dynamixel"}}
    (path := base.with_name("real.yaml")).write_text(json.dumps(entries | {"servos": {"*": {"preset": "xc330-t288"}}}))
    return path


@pytest.mark.parametrize("drive", ["force", "servo"])
def test_the_routine_takes_spools_from_open_to_closed(spec, drive):
    hand = Hand.load(spec, drive=drive)
    states = simulate(hand, routine(hand.description), seconds=2.4, keep_states=True).states
    closures = [state.closures["index"] for state in states]
    assert min(closures) > -0.03 and max(closures) == pytest.approx(0.9, abs=0.05)


def test_the_angle_of_a_joints_own_servo_is_no_measure_of_the_fingers_pose(tmp_path):
    cords, drives = {"flexor": {"index2": 0.006}}, {"pull_index": {"cord": "flexor", "closes": "index"}}
    joints = {"index2": {"stiffness": 0.04}, "index1": {"motor": {"stiffness": 0.1}}}
    description = HandDescription.load(routed_hand(tmp_path, {"index": 2}, cords, drives, joints), drive="servo")
    ramp = Series(np.arange(500) * 0.02, np.linspace(0, 1, 500))
    for joint, has_only_motors in (("index1", True), ("index2", False)):
        log = Log("real", {("turn", "pull_index"): ramp}, {joint: ramp}, torques={"pull_index": ramp})
        assert dataset_of(description, "index", [log]).has_only_motors is has_only_motors


def test_a_real_pose_is_taken_as_the_angles_that_its_horns_went_to(spec):
    description = HandDescription.load(spec, drive="servo")
    times = np.array([0.0, 1.0])
    commands = {("move", "index1"): Series(times, np.array([0.2, 0.9]))}
    horns = {joint: Series(times, np.array([1.0, 2.0])) for joint in description.servos.values()}
    sent = as_sent(description, Log("real", commands, horns)).commands
    assert {key: series.values.tolist() for key, series in sent.items()} == {
        ("turn", drive): [1.0, 2.0] for drive in description.drives
    }
    with pytest.raises(InputError, match="move_index1 does not say where"):
        as_sent(description, Log("real", commands))
