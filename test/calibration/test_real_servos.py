"""What a real servo hand's log may and may not tell. The truth is synthetic: a small hand with other values."""

import json
import math

import numpy as np
import pytest
from calibration_support import SMALL_HAND, replayed_error_deg, write_columns, write_log

from support import refusal, succeeds
from tendon_hand import Hand, HandDescription, Hands, InputError, calibrate, replay, verify
from tendon_hand.calibration.routine import routine
from tendon_hand.cli.log_reports import print_calibration
from tendon_hand.logs.commands import read_commands, write_commands
from tendon_hand.logs.range_checks import clamped_commands

KNUCKLES = ("alpha_j0", "alpha_j1")
RADIUS = 0.01
SPRINGS = {"joints.alpha_j0.stiffness": 0.063, "joints.alpha_j1.stiffness": 0.05}
OPTIONAL = ["joints.*.sensor_zero_deg", "joints.*.closed_deg", "guides.*.offset"]
KNOWN = [*OPTIONAL, "cords.*.capstan", *(f"joints.*.{key}" for key in ("frictionloss", "armature", "damping"))]
SERVO_SPEED = ["servos.*.seconds_per_60_deg", "servos.*.spin_up_time", "drives.*.delay"]
TIMES = np.arange(300) * 0.02
PULLS = np.repeat([0, 1, 2, 3, 4, 3.5, 2.5, 1.5, 0.5, 0], 30)
GOALS = np.repeat([0, 0.2, 0.45, 0.7, 0.9, 0.8, 0.55, 0.3, 0.1, 0], 30)


def on_a_bus(path, bus, preset, **entries):
    servos = {
        f"pull_{finger}": {"preset": preset, "radius": RADIUS, "id": id, "open_position": 1000}
        for id, finger in enumerate(("alpha", "beta"), 2)
    }
    wiring = {"drive": "servo", "hardware": {"bus": bus, "rate": 50}, "servos": servos}
    path.write_text(json.dumps({"version": 1, "extends": str(SMALL_HAND), **wiring, **entries}))
    return path


def turned(spec, overrides, goals):
    """By column: what can be measured of the truth, with a goal for each of `TIMES`."""
    hand, rows, noise = Hand.load(spec, overrides=overrides), [], np.random.default_rng(0)
    for goal in goals:
        state = hand.state()
        angles = {name: state.angles[name] + noise.normal(0, math.radians(0.1)) for name in KNUCKLES}
        load = state.tensions["alpha_cord"] * RADIUS + noise.normal(0, 2e-4)
        rows.append(angles | {"angle_servo_alpha": state.angles["servo_alpha"], "torque_alpha": load})
        hand.turn(alpha=goal)
        hand.advance(0.02)
    return {name: [row[name] for row in rows] for name in rows[0]}


def angles_for_pulls(spec):
    """Where the spec's own horn comes to rest under each of `PULLS`. That is what a position servo is sent."""
    hand, angles = Hand.load(spec), {0: 0.0}
    for pull in np.unique(PULLS)[1:]:
        hand.pull(alpha=pull)
        hand.advance(3)
        angles[pull] = hand.state().angles["servo_alpha"]
    return [angles[pull] for pull in PULLS]


@pytest.fixture(scope="module")
def sts(tmp_path_factory):
    """A spec, and the columns that release 0.2.0 recorded for `pull` on STS3215s, with the knuckles' too."""
    spec = on_a_bus(tmp_path_factory.mktemp("sts") / "mine.yaml", "feetech", "sts3215")
    return spec, {"time": TIMES, "pull_alpha": PULLS} | turned(spec, SPRINGS, GOALS)


def without(columns, *names):
    return {name: column for name, column in columns.items() if name not in names}


def test_a_position_servos_pull_is_not_taken_for_newtons(tmp_path, sts, capsys):
    spec, columns = sts
    result = calibrate(write_columns(tmp_path / "run.csv", columns), spec=spec, fix=[*KNOWN, "joints.*.preload_deg"])
    print_calibration(result.to_dict(), details=True)
    listed = capsys.readouterr().out
    assert all(path in listed for path in [*result.intervals, "drives.pull_alpha.delay"])
    for path, true in SPRINGS.items():
        assert result.values[path] == pytest.approx(true, rel=0.05)
        assert result.intervals[path][0] <= true <= result.intervals[path][1]
    assert "follows the horn" in result.undetermined["drives.pull_alpha.delay"]


def test_a_pull_that_says_nothing_of_the_servo_is_refused(tmp_path, sts):
    spec, columns = sts
    blind = write_columns(tmp_path / "blind.csv", without(columns, "angle_servo_alpha", "torque_alpha"))
    with pytest.raises(InputError, match="does not say what a real servo did"):
        calibrate(blind, spec=spec)
    log = write_columns(tmp_path / "run.csv", without(columns, "torque_alpha"))
    assert "--spec" in refusal("calibrate", log, "--spec", SMALL_HAND, "--out", tmp_path / "fit.yaml")


def test_a_hobby_servos_pull_is_fitted_as_the_angle_that_was_sent(tmp_path):
    spec = on_a_bus(tmp_path / "mine.yaml", "firmata", "sg90")
    truth = SPRINGS | {"cords.alpha_cord.slack": 0.002}
    measured = without(turned(spec, truth, angles_for_pulls(spec)), "angle_servo_alpha", "torque_alpha")
    log = write_columns(tmp_path / "run.csv", {"time": TIMES, "pull_alpha": PULLS} | measured)
    servo = [*SERVO_SPEED, "servos.*.radius", "servos.*.droop_deg"]
    result = calibrate(log, spec=spec, fix=[*KNOWN, *servo, "joints.*.preload_deg"])
    assert result.values["cords.alpha_cord.slack"] == pytest.approx(0.002, abs=3e-4)  # which no tension can tell
    first, second = (result.values.get(path, 0.04) for path in SPRINGS)
    assert first / second == pytest.approx(0.063 / 0.05, rel=0.05)
    assert not SPRINGS.keys() & result.intervals.keys()


def test_droop_is_not_given_as_stretch(tmp_path):
    spec = on_a_bus(tmp_path / "mine.yaml", "firmata", "sg90", joints={"alpha_*": {"stiffness": 0.12}})
    goals = 1.2 * (1 - np.abs(np.linspace(-1, 1, len(TIMES))))
    measured = without(turned(spec, {"servos.*.droop_deg": 25}, goals), "angle_servo_alpha", "torque_alpha")
    log = write_columns(tmp_path / "run.csv", {"time": TIMES, "servo_alpha": goals} | measured)
    result = calibrate(log, spec=spec, fix=[*KNOWN, "joints.*.stiffness", "joints.*.preload_deg", *SERVO_SPEED])
    alpha = result.to_dict()["fingers"]["alpha"]
    assert alpha["outcome"] == "calibrated"
    assert "cords.alpha_cord.axial_stiffness" in result.undetermined
    truth = {"cords.alpha_cord.axial_stiffness": 20_000, "servos.pull_alpha.droop_deg": 25}
    for path, row in (alpha["values"] | alpha["ambiguous"]).items():
        assert row["interval"][0] <= truth.get(path, row["was"]) <= row["interval"][1], path


def test_loads_alone_correct_the_forces_and_make_no_pose_worse(tmp_path, sts):
    spec, columns = sts
    log = write_columns(tmp_path / "run.csv", without(columns, *KNUCKLES))
    said = succeeds("calibrate", log, "--spec", spec, "--out", fit := tmp_path / "fit.yaml")
    assert "Loads cannot tell a pose" in said
    assert said.startswith("Calibrated 1 of 2 fingers") and said.count("\n") < 15
    poses = {"time": TIMES, "servo_alpha": GOALS} | {name: columns[name] for name in KNUCKLES}
    before, after = (replayed_error_deg(write_columns(tmp_path / "true.csv", poses), each) for each in (spec, fit))
    assert after["alpha"] < before["alpha"] + 0.5
    assert replay(log, spec=fit).rms["torques"] < 0.3 * replay(log, spec=spec).rms["torques"]
    assert not verify(fit).failures
    with pytest.raises(InputError, match="determined no value"):
        Hands.load(fit, count=2, vary="calibration")


def test_loads_that_a_negative_preload_would_explain_get_none(tmp_path, sts):
    spec, columns = sts
    lighter = np.maximum(1.5 * np.array(columns["torque_alpha"]) - 0.015, 0)
    log = write_columns(tmp_path / "run.csv", without(columns, *KNUCKLES) | {"torque_alpha": lighter})
    values = calibrate(log, spec=spec).values
    assert values
    assert all(values.get(f"joints.{knuckle}.preload_deg", 0) >= 0 for knuckle in KNUCKLES)


def test_a_fit_to_loads_that_fails_the_trial_is_not_saved(tmp_path, sts):
    """With these springs, the drive's greatest tension would no longer close the finger."""
    spec = on_a_bus(tmp_path / "mine.yaml", "feetech", "sts3215", drives={"pull_alpha": {"max_tension": 4.4}})
    heavy = without(sts[1], *KNUCKLES) | {"torque_alpha": 1.5 * np.array(sts[1]["torque_alpha"])}
    result = calibrate(write_columns(tmp_path / "run.csv", heavy), spec=spec)
    assert result.to_dict()["fingers"]["alpha"]["outcome"] == "fails the trial"
    assert result.values == {}


def test_a_supplys_current_goes_as_the_square_of_the_load(tmp_path):
    stall_torque, amperes = 0.52, 1.47  # of an XL330
    hand = Hand.load(spec := on_a_bus(tmp_path / "mine.yaml", "dynamixel", "xl330-m288"))
    hand.turn(alpha=1.2)
    hand.advance(3)
    share = hand.state().tensions["alpha_cord"] * RADIUS / stall_torque
    (log := tmp_path / "log.csv").write_text("time,servo_alpha,current_alpha\n0,1.2,\n3,1.2,0.01\n")
    assert 0.03 < share < 0.5
    assert replay(log, spec=spec).currents["pull_alpha"].simulated == pytest.approx([amperes * share**2], rel=0.05)


@pytest.mark.parametrize(
    "overrides",
    [
        {"drive": "servo", "servos.*.radius": 0.004, "servos.*.zero_deg": 17, "cords.*.slack": 0.004},
        {"drives.*.max_tension": 2.3456789},
    ],
)
def test_the_routine_is_never_clamped_on_the_spec_that_it_was_written_for(tmp_path, overrides):
    description = HandDescription.load(SMALL_HAND, overrides=overrides)
    write_commands(path := tmp_path / "routine.csv", routine(description))
    commands = read_commands(path, description)
    assert list(clamped_commands(commands, description)) == []
    assert {each.verb for each in commands} == ({"turn"} if description.servos else {"pull", "reel"})


@pytest.mark.slow
def test_a_slow_servo_is_not_taken_for_a_damped_finger(tmp_path):
    truth = {"servos.pull_index.seconds_per_60_deg": 0.18, "servos.pull_index.spin_up_time": 0.05}
    commands = [each for each in routine(HandDescription.load(drive="servo")) if each.target == "index"]
    log = write_log(tmp_path / "log.csv", Hand.load(drive="servo", overrides=truth), commands, 30.0, ["index"])
    values = calibrate(log, drive="servo").values
    assert {path: values.get(path) for path in truth} == pytest.approx(truth, rel=0.1)
