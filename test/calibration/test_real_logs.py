"""Settled tables, two clocks, new kinds of reading and honest doubt. The truth is a small synthetic hand."""

import math

import numpy as np
import pytest
import yaml
from calibration_support import SMALL_HAND, write_columns

from support import refusal, report, succeeds
from tendon_hand import Hand, Hands, InputError, calibrate, read_log, replay
from tendon_hand.spec.hand_spec import load_spec

KNUCKLES = ("alpha_j0", "alpha_j1")
SPRINGS = {"joints.alpha_j0.stiffness": 0.055, "joints.alpha_j1.stiffness": 0.03}
ONLY_SPRINGS = [f"joints.*.{key}" for key in ("preload_deg", "frictionloss", "armature")] + ["cords.*.capstan"]


def pulled(hand, pulls, times):
    """The states at `times`, under a new pull each 0.4 s."""
    states = []
    for time in times:
        while hand.time < time - 1e-4:
            hand.pull(alpha=pulls[int(hand.time / 0.4 + 1e-6)])
            hand.advance(min(time, 0.4 * (1 + int(hand.time / 0.4 + 1e-6))) - hand.time)
        states.append(hand.state())
    return states


def angles_of(states, noise_deg=0.3):
    noise = np.random.default_rng(0)
    true = {name: np.array([state.angles[name] for state in states]) for name in KNUCKLES}
    return {name: angles + noise.normal(0, math.radians(noise_deg), len(states)) for name, angles in true.items()}


@pytest.fixture(scope="module")
def run():
    """The commands, and states at 50 Hz."""
    pulls = np.random.default_rng(1).uniform(0, 3, 20)
    times = np.arange(400) * 0.02
    commands = {"time": times, "pull_alpha": np.repeat(pulls, 20)}
    return commands, pulled(Hand.load(SMALL_HAND, overrides=SPRINGS), pulls, times)


def settled_table(path, overrides, zeros_deg=(0, 0), trials=3):
    hand = Hand.load(SMALL_HAND, overrides=overrides)
    pulls = np.tile([0, 1, 2, 3, 4, 6, 2.5], trials)
    states = []
    for before, pull in zip(np.roll(pulls, 1) * (np.arange(len(pulls)) > 0), pulls, strict=True):
        for between in np.linspace(before, pull, 11):
            hand.pull(alpha=between)
            hand.advance(0.1)
        hand.advance(1.0)
        states.append(hand.state())
    angles = angles_of(states)
    sensed = {name: angles[name] + math.radians(zero) for name, zero in zip(KNUCKLES, zeros_deg, strict=True)}
    return write_columns(path, {"pull_alpha": pulls, **sensed})


def test_a_settled_table_tells_a_stop_and_a_sensors_zero(tmp_path):
    table = settled_table(tmp_path / "poses.csv", {"joints.alpha_j1.closed_deg": 70}, zeros_deg=(6, 0))
    fix = [word for key in [*ONLY_SPRINGS, "joints.*.stiffness"] for word in ("--fix", key)]
    assert "--settled" in refusal("replay", table, "--spec", SMALL_HAND)
    result = report(
        "calibrate", table, "--settled", *fix, "--spec", SMALL_HAND, "--out", mine := tmp_path / "mine.yaml"
    )
    alpha = result["fingers"]["alpha"]
    assert alpha["values"]["joints.alpha_j1.closed_deg"]["value"] == pytest.approx(70, abs=1)
    assert alpha["values"]["joints.alpha_j0.sensor_zero_deg"]["value"] == pytest.approx(6, abs=0.5)
    assert "guides" not in mine.read_text()
    assert "resting poses" in alpha["undetermined"]["joints.alpha_j0.damping"]
    again = report("replay", table, "--settled", "--spec", mine)
    assert again["poses"] == 21
    assert math.degrees(again["rms"]["angles"]) < 0.5
    assert math.degrees(again["repeatability"]["angles"]) == pytest.approx(0.3, rel=0.4)
    assert math.degrees(Hand.load(mine).description.limits["alpha_j1"][1]) == pytest.approx(70, abs=1)


def test_a_finger_that_moves_only_late_in_a_long_table_is_fitted_too(tmp_path):
    pulls = np.tile([0, 1, 2, 3], 4)
    hand, states = Hand.load(SMALL_HAND, overrides=SPRINGS), []
    for pull in pulls:
        hand.pull(alpha=pull)
        hand.advance(2)
        states.append(hand.state())
    late = {name: np.append(np.zeros(400), each) for name, each in ({"pull_alpha": pulls} | angles_of(states)).items()}
    table = write_columns(tmp_path / "poses.csv", late | {"pull_beta": np.zeros(416)})
    optional = ["joints.*.sensor_zero_deg", "joints.*.closed_deg", "guides.*.offset"]
    values = calibrate(table, spec=SMALL_HAND, settled=True, fix=[*ONLY_SPRINGS, *optional]).values
    assert {path: values[path] for path in SPRINGS} == pytest.approx(SPRINGS, rel=0.03)


def test_a_calibrated_sensors_zero_is_no_reading_out_of_range(tmp_path, recwarn):
    table = write_columns(tmp_path / "poses.csv", {"pull_alpha": [0, 9, 0], "alpha_j0": np.radians([30, 115, 30])})
    replay(table, spec=SMALL_HAND, settled=True, overrides={"joints.alpha_j0.sensor_zero_deg": 30})
    assert not recwarn
    with pytest.warns(UserWarning, match="alpha_j0 has values from 30"):
        replay(table, spec=SMALL_HAND, settled=True)


@pytest.mark.slow
def test_logs_with_other_springs_share_one_fit(tmp_path):
    words = []
    for folder, stiffness in (("soft", 0.02), ("stiff", 0.07)):
        (tmp_path / folder).mkdir()
        truth = {"joints.alpha_j0.stiffness": stiffness, "joints.alpha_j0.preload_deg": 20}
        table = settled_table(tmp_path / folder / "poses.csv", truth, trials=2)
        words += [table, "--known", f"{table}:joints.alpha_j0.stiffness={stiffness}"]
    fix = ["joints.*.frictionloss", "cords.*.capstan", "joints.*.closed_deg", "guides.*.offset"]
    words += [word for key in fix for word in ("--fix", key)]
    words += ["--settled", "--spec", SMALL_HAND, "--out", mine := tmp_path / "mine.yaml"]
    alpha = report("calibrate", *words)["fingers"]["alpha"]
    assert alpha["values"]["joints.alpha_j0.preload_deg"]["value"] == pytest.approx(20, abs=1)
    assert math.degrees(alpha["after"]["angles"]) < 0.5
    assert "stiffness" not in yaml.safe_load(mine.read_text())["joints"]["alpha_j0"]
    for known, said in (
        ("other.csv:joints.alpha_j0.stiffness=1", "is not among the logs"),
        (f"{table}:joints.alpha_j0.stiffness=-1", "stiffness"),
        (f"{table}:joints.alpha_j0.closed_deg=50", "cannot differ between logs"),
        ("joints.alpha_j0.stiffness=1", "LOG:KEY=VALUE"),
        (f"{table}:joints.alpha_j0.stifness=1", "error: --known 'joints.alpha_j0.stifness': unknown key"),
    ):
        assert said in refusal("calibrate", *words, "--known", known)
    assert "error: --fix 'joints.*.stifness': unknown key" in refusal("calibrate", *words, "--fix", "joints.*.stifness")


def test_in_a_settled_table_friction_remembers_the_order_and_the_first_pose(tmp_path):
    sticky = {"joints.*.frictionloss": 0.008}
    header, *rows = settled_table(tmp_path / "poses.csv", sticky, trials=2).read_text().splitlines()

    def error_deg(chosen):
        (path := tmp_path / "some.csv").write_text("\n".join([header, *chosen]))
        return math.degrees(replay(path, spec=SMALL_HAND, overrides=sticky, settled=True).rms["angles"])

    assert float(rows[7].split(",")[1]) > math.radians(8)  # the second trial does not start open
    assert error_deg(rows) < 0.5
    assert error_deg(rows[7:]) < 0.5
    assert error_deg(rows[::-1]) > 5


@pytest.mark.parametrize("offset", [0.2, 1.7e9])
def test_a_film_on_another_clock_is_joined_and_its_offset_reported(tmp_path, run, offset):
    commands, _ = run
    frames = np.round(np.arange(1, 7.5, 1 / 30) + np.random.default_rng(0).uniform(0, 0.01, 195), 3)
    frames = frames[(frames < 3) | (frames > 3.7)]
    states = pulled(Hand.load(SMALL_HAND, overrides=SPRINGS), commands["pull_alpha"][::20], frames)
    film = {"time": frames + offset, **angles_of(states)}
    files = [write_columns(tmp_path / "commands.csv", commands), write_columns(tmp_path / "film.csv", film)]
    result = calibrate(files, spec=SMALL_HAND, fix=ONLY_SPRINGS)
    assert result.clock_offsets["film.csv"] == pytest.approx(offset, abs=0.004)
    assert {path: result.values[path] for path in SPRINGS} == pytest.approx(SPRINGS, rel=0.02)
    assert "clocks" in result.undetermined["drives.pull_alpha.delay"]
    result.save(mine := tmp_path / "mine.yaml")
    said = succeeds("replay", *files, "--spec", mine)
    assert "The clock of film.csv reads" in said
    assert float(said.split("\nall")[1].split()[0]) < 0.6


def test_files_that_do_not_belong_together_are_refused(tmp_path, run):
    commands, states = run
    noise = {"time": commands["time"], "alpha_j0": np.random.default_rng(0).uniform(0, 1, 400)}
    files = [write_columns(tmp_path / "commands.csv", commands), write_columns(tmp_path / "film.csv", noise)]
    whole = write_columns(tmp_path / "whole.csv", commands | angles_of(states))
    for logs, said in ((files, "at no offset"), (files[1:] * 2, "no command"), ([whole, whole], "separate runs")):
        with pytest.raises(InputError, match=said):
            replay(logs, spec=SMALL_HAND)


@pytest.mark.parametrize("slowdown", [4, 8])
def test_a_film_with_slow_motion_baked_in_is_refused(tmp_path, run, slowdown):
    commands, states = run
    times = commands["time"] + (slowdown - 1) * np.clip(commands["time"] - 1, 0, 6)
    film = write_columns(tmp_path / "film.csv", {"time": times, **angles_of(states)})
    with pytest.raises(InputError, match=r"slow motion|at no offset"):
        calibrate([write_columns(tmp_path / "commands.csv", commands), film], spec=SMALL_HAND)


def test_fingertip_positions_alone_tell_the_springs(tmp_path, run):
    commands, states = run
    tips = 1e3 * np.array([state.fingertips["alpha"] for state in states])
    tips += np.random.default_rng(0).normal(0, 0.2, tips.shape)
    columns = {f"tip_alpha_{axis} (mm)": values for axis, values in zip("xyz", tips.T, strict=True)}
    log = write_columns(tmp_path / "tips.csv", commands | columns)
    assert replay(log, spec=SMALL_HAND, overrides=SPRINGS).rms["fingertips"] == pytest.approx(2e-4, rel=0.2)
    values = calibrate(log, spec=SMALL_HAND, fix=ONLY_SPRINGS).values
    assert {path: values[path] for path in SPRINGS} == pytest.approx(SPRINGS, rel=0.03)
    with pytest.raises(InputError, match="world frame"):
        read_log(write_columns(log, commands | {"tip_alpha_z": tips[:, 2]}), spec=SMALL_HAND)


def test_hands_drawn_from_a_calibration_match_its_log(tmp_path, run):
    """Over a narrow range of pulls, a stiffer spring makes up for less preload."""
    commands, _ = run
    pulls, times = 2 + commands["pull_alpha"][::20] / 4, commands["time"]
    states = pulled(Hand.load(SMALL_HAND, overrides=SPRINGS | {"joints.alpha_*.preload_deg": 8}), pulls, times)
    log = write_columns(tmp_path / "log.csv", {"time": times, "pull_alpha": np.repeat(pulls, 20), **angles_of(states)})
    fix = [each for each in ONLY_SPRINGS if "preload" not in each]
    calibrate(log, spec=SMALL_HAND, fix=fix).save(mine := tmp_path / "mine.yaml")
    intervals = {".".join(keys): interval for keys, interval in load_spec(mine).intervals.items()}

    def spread_deg(vary):
        hands = Hands.load(mine, count=40, vary=vary, seed=1)
        assert all(low <= min(hands.values[path]) < max(hands.values[path]) <= high for path, (low, high) in pairs)
        hands.pull(alpha=2.4)
        hands.advance(2)
        return math.degrees(hands.angles[:, :2].std(axis=0).max())

    pairs = [(path, interval) for path, interval in intervals.items() if path in SPRINGS]
    assert len(pairs) == 2
    assert spread_deg("calibration") < 0.1  # the readings' noise is 0.3°, and there are hundreds of them
    assert spread_deg(intervals) > 4 * spread_deg("calibration")


def test_a_motors_current_is_its_load_over_its_torque_constant(tmp_path):
    hand = Hand.load(SMALL_HAND, drive="servo", overrides={"servos.*.radius": 0.01})
    hand.turn(alpha=1.5)
    hand.advance(3)
    amperes = hand.state().tensions["alpha_cord"] * 0.01 * 0.65 / 0.177
    (log := tmp_path / "log.csv").write_text(f"time,servo_alpha,current_alpha (mA)\n0,1.5,\n3,1.5,{1e3 * amperes}\n")
    choices = {"spec": SMALL_HAND, "drive": "servo"}
    result = replay(log, **choices, overrides={"servos.*.radius": 0.01, "servos.*.stall_current": 0.65})
    assert amperes > 0.03
    assert result.currents["pull_alpha"].simulated == pytest.approx([amperes], rel=0.03)
    with pytest.raises(InputError, match="stall_current"):
        replay(log, **choices)


@pytest.mark.slow
def test_a_misfit_is_named_with_its_place_and_widens_the_intervals(tmp_path, run):
    commands, states = run
    angles = angles_of(states)
    optional = ["joints.*.sensor_zero_deg", "joints.*.closed_deg", "guides.*.offset"]
    fit = {"spec": SMALL_HAND, "fix": ONLY_SPRINGS + optional}
    clean = calibrate(write_columns(tmp_path / "log.csv", commands | angles), **fit)
    angles["alpha_j1"] += np.radians(np.linspace(-2, 8, 400))  # a marker that slips
    slipped = calibrate(write_columns(tmp_path / "log.csv", commands | angles), **fit)
    assert clean.to_dict()["fingers"]["alpha"]["misfit"] is None
    said = slipped.to_dict()["fingers"]["alpha"]["misfit"]
    assert "alpha_j1" in said
    assert "drifts" in said
    low, high = slipped.intervals[path := "joints.alpha_j1.stiffness"]
    assert low < SPRINGS[path] < high
    assert high - low > 10 * np.ptp(clean.intervals[path])


def test_springs_that_only_lengths_were_asked_of_are_not_listed_as_fitted(tmp_path):
    """Under a stiff cord, all springs and dampers can be scaled together with no change in the motion."""
    hand = Hand.load(SMALL_HAND, overrides=SPRINGS)
    times = np.arange(200) * 0.02
    reels = 0.012 * np.sin(times * 1.5) ** 2
    states = []
    for reel in reels:
        states.append(hand.state())
        hand.reel(alpha=reel)
        hand.advance(0.02)
    log = write_columns(tmp_path / "log.csv", {"time": times, "reel_alpha": reels, **angles_of(states)})
    result = calibrate(log, spec=SMALL_HAND, fix=ONLY_SPRINGS)
    assert not SPRINGS.keys() & result.intervals.keys()
    assert SPRINGS.keys() <= result.undetermined.keys()
    first, second = (result.values[path] for path in SPRINGS)
    assert first / second == pytest.approx(0.055 / 0.03, rel=0.05)


def test_a_timed_log_that_repeats_shows_its_repeatability(tmp_path):
    times = np.arange(300) * 0.02
    wobble = np.random.default_rng(0).normal(0, 0.01, 300)
    columns = {"time": times, "pull_alpha": np.tile(np.repeat([0, 2, 1, 3], 25), 3), "alpha_j0": 0.3 + wobble}
    assert replay(write_columns(tmp_path / "a.csv", columns), spec=SMALL_HAND).repeatability["angles"] == pytest.approx(
        0.01, rel=0.2
    )
    columns["pull_alpha"] = times
    assert replay(write_columns(tmp_path / "a.csv", columns), spec=SMALL_HAND).repeatability == {}


def test_a_servos_gain_and_droop_are_as_the_spec_says():
    entries = {"servos.*.gain": 1.1, "servos.*.droop_deg": 8, "servos.*.backlash_deg": 0, "servos.*.radius": 0.01}
    hand = Hand.load(SMALL_HAND, drive="servo", overrides=entries)
    hand.turn(alpha=1.5)
    hand.advance(3)
    state = hand.state()
    droop = math.radians(8) * state.tensions["alpha_cord"] * 0.01 / 0.177
    assert droop > 0.005
    assert state.angles["servo_alpha"] == pytest.approx(1.1 * 1.5 - droop, abs=0.001)
