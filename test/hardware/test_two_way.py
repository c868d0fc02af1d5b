"""Spools with two cords and joints with servos of their own, on the bus. The hand is synthetic."""

import csv
import json
import math
import warnings
from types import SimpleNamespace

import numpy as np
import pytest
from hardware_support import connected, emulated, has_torque
from routed_hands import routed_hand
from two_way_hand import TRUTH, WIRING, two_way_hand, with_wiring

from tendon_hand import HandDescription, HardwareError, InputError, RealHand, commission, play, replay
from tendon_hand.hardware.stops import Stops
from tendon_hand.logs.column_names import angle_column
from tendon_hand.view.live import commanded_hand

pytest.importorskip("dynamixel_sdk", reason="the `hardware` extra is not installed")

JOINTS = ("index1", "index2", "thumb2")
POSE = {"index1": 0.9, "index2": -0.3, "thumb2": 1.1}


@pytest.fixture
def base(tmp_path):
    return two_way_hand(tmp_path)


@pytest.fixture
def truth(base):
    return with_wiring(base, "true.yaml", WIRING, TRUTH)


def angles(state, joints=JOINTS):
    return {joint: state.angles[joint] for joint in joints}


def test_move_and_reach_turn_each_joint_both_ways_and_reset_brings_it_back(truth):
    with connected(truth) as (emulator, real):
        real.move(POSE)
        real.advance(1.5)
        state = real.state()
        assert angles(emulator.state()) == pytest.approx(POSE, abs=0.02)
        assert angles(state) == pytest.approx(POSE, abs=0.02) and set(state.diagnoses.values()) == {"ok"}
        assert state.horn_angles["thumb2"] == pytest.approx(1.1, abs=0.01) == state.goals["thumb2"]
        point = real.description.fingertips({"index1": 0.2, "index2": 0.7})["index"]
        real.reach(index=point)
        real.advance(1.5)
        assert emulator.state().fingertips["index"] == pytest.approx(point, abs=0.002)
        real.reset()
        assert angles(emulator.state()) == pytest.approx(dict.fromkeys(JOINTS, 0), abs=0.02)
    assert not any(has_torque(emulator))


@pytest.mark.parametrize("side", [1, -1])
def test_a_blocked_joint_is_pulled_no_harder_than_its_limit_either_way_and_is_reported(side, truth):
    with connected(truth) as (emulator, real):
        emulator.add_fault("blocked", "index1")
        emulator.add_fault("blocked", "thumb2")
        real.move(index1=0.45 * side, thumb2=0.45 * side)
        real.advance(1.5)
        cord = "index1_in" if side > 0 else "index1_out"
        state = real.state()
        assert emulator.state().tensions[cord] == pytest.approx(20, abs=5)  # its gears hold 3.7 N, and 12%
        assert state.tensions[cord] == pytest.approx(emulator.state().tensions[cord], abs=5)
        assert 0.3 < side * state.motor_torques["thumb2"] <= 0.6
        assert state.diagnoses == {"index": "blocked", "thumb": "blocked"}


def test_a_joint_s_servo_is_guarded_as_a_cord_s_is(truth):
    with connected(truth) as (emulator, real), warnings.catch_warnings(action="ignore"):
        real.move(POSE)
        emulator.add_fault("restart", "thumb2")
        emulator.add_fault("restart", "index2")
        real.advance(1.8)
        assert angles(emulator.state()) == pytest.approx(POSE, abs=0.02)
        emulator.add_fault("hot", "thumb2", 67)
        with pytest.raises(HardwareError, match=r"servo 4 \(thumb2\) reports 6. °C.*The other servos hold on"):
            real.advance(1)
        emulator.time.sleep(0.1)
        assert has_torque(emulator) == [True, True, True, False]


def test_a_motor_with_no_servo_on_the_bus_takes_no_move(base):
    spec = with_wiring(base, "partly.yaml", WIRING, TRUTH, {"thumb2": {"id": None}})
    with connected(spec) as (emulator, real), pytest.raises(InputError, match=r"no servos\.thumb2\.id"):
        assert len(emulator.motors) == 3
        real.move(thumb2=1)


def test_the_page_s_commanded_hand_follows_the_goals_of_spools_and_joints(truth, monkeypatch):
    with connected(truth) as (emulator, real):
        monkeypatch.setattr(commanded_hand, "time", SimpleNamespace(monotonic=emulator.time.now))
        commanded = commanded_hand.CommandedHand(real.description)
        real.move(POSE)
        for _ in range(15):
            real.advance(0.1)
            drawn = commanded.angles(real.measure().goals)
    assert {joint: drawn[joint] for joint in POSE} == pytest.approx(POSE, abs=0.03)


def test_play_moves_joints_and_its_log_replays(truth, tmp_path):
    (moves := tmp_path / "moves.csv").write_text("time,move_index2,move_thumb2\n0,-0.3,0.5\n")
    with emulated(truth) as emulator:
        played = play(moves, spec=truth, port=emulator.port, record=tmp_path / "run.csv", seconds=1)
    assert angles(played.state, ["index2", "thumb2"]) == pytest.approx({"index2": -0.3, "thumb2": 0.5}, abs=0.02)
    last = list(csv.DictReader(played.record.read_text().splitlines()))[-1]
    assert float(last[angle_column("thumb2")]) == pytest.approx(0.5, abs=0.01)
    assert replay(played.record, spec=truth).to_dict()["seconds"] == pytest.approx(1)


def test_commissioning_finds_each_zero_and_ratio_between_the_stops_and_names_the_slack_pair(base, tmp_path):
    slack = {"index2_in": {"slack": 0.0006}, "index2_out": {"slack": 0.0006}}
    mine = tmp_path / "mine.yaml"
    with emulated(with_wiring(base, "true.yaml", WIRING, TRUTH, cords=slack)) as emulator:
        found = commission(with_wiring(base, "known.yaml", WIRING), port=emulator.port, out=mine)
        assert emulator.time.now() < 45
        (problem,) = found.problems  # of the 1.2 mm, the pretension takes up 0.2
        assert float(problem.removeprefix("Tighten index2_in or index2_out by ")[:3]) == pytest.approx(1.0, abs=0.25)
        assert found.servos["index2"].play_deg == pytest.approx(math.degrees(0.1) + 0.6, abs=1.5)
        with RealHand.connect(mine, port=emulator.port) as real:
            for pose in (POSE, {"index1": -0.4, "thumb2": -0.4}):
                real.move(pose)
                real.advance(2.5)
                for joint, angle in pose.items():
                    assert emulator.state().angles[joint] == pytest.approx(
                        angle, abs=0.07 if joint == "index2" else 0.02
                    )


def test_ids_and_directions_are_asked_for_and_never_guessed(base, truth, tmp_path):
    out = tmp_path / "mine.yaml"
    with emulated(truth) as emulator:
        with pytest.raises(InputError, match="both stops of index2 feel alike"):
            commission(base, port=emulator.port, out=out, fingers=["index2"], ids={"index2": 2})
        assert not emulator.writes
        for joint in ("index1", "thumb1", "thumb2"):
            emulator.add_fault("silent", joint)

        def ask(question):
            if "Which joint" in question:
                return "index2"
            return "upper" if emulator.state().angles["index2"] > 0 else "lower"

        found = commission(base, port=emulator.port, out=out, fingers=["index2"], ask=ask)
        assert (found.servos["index2"].id, found.servos["index2"].reversed, found.ok) == (2, True, True)


def test_a_cut_cord_is_named_before_the_spool_winds_it_in_for_ever(base, truth, tmp_path):
    known = with_wiring(base, "known.yaml", {"index1": WIRING["index1"]})
    with emulated(truth) as emulator, pytest.raises(HardwareError, match=r"servo 1 \(index1\) .* both of its cords"):
        emulator.add_fault("broken", "index1")
        commission(known, port=emulator.port, out=tmp_path / "mine.yaml", fingers=["index1"])


def orca_files(folder, limits):
    """As orca-core writes them. Its index2 counts the other way from the model's."""
    roms = {"index1": [-28.6, 85.9], "index2": [-85.9, 28.6], "thumb1": [-28.6, 85.9], "thumb2": [-28.6, 85.9]}
    config = {"port": "auto", "joint_to_motor_map": {"index1": 1, "index2": 2, "thumb1": 3, "thumb2": -4}}
    (folder / "config.yaml").write_text(json.dumps(config | {"joint_roms": roms}))
    lines = "".join(f"  {id}:\n  - {low}\n  - {high}\n" for id, (low, high) in limits.items())
    (folder / "calibration.yaml").write_text(f"calibrated: true\nmotor_limits:\n{lines}")
    return folder / "config.yaml", folder / "calibration.yaml"


def test_orca_core_s_files_stand_in_for_the_questions_and_the_trial_finds_what_is_stuck(base, truth, tmp_path):
    limits = {}
    for joint, entry in TRUTH.items():  # a spool's stroke is in the middle of its turn
        ratio = entry.get("ratio") or 0.01 / entry["radius"]
        lower = 0 if "ratio" in entry else math.pi - ratio
        ends = np.array([lower, lower + 2 * ratio]) * (-1 if WIRING[joint]["reversed"] else 1)
        limits[WIRING[joint]["id"]] = sorted(ends + entry["open_position"] * math.tau / 4096)
    mine = tmp_path / "mine.yaml"
    with emulated(truth) as emulator:
        emulator.add_fault("blocked", "thumb1")
        found = commission(base, port=emulator.port, out=mine, orca=orca_files(tmp_path, limits))
        assert [each.split(":")[0] for each in found.problems] == ["thumb1 does not reach its range"]
        assert "count the other way" in "".join(found.notes)
        with RealHand.connect(mine, port=emulator.port) as real:
            real.move(POSE)
            real.advance(2)
            assert angles(emulator.state()) == pytest.approx(POSE, abs=0.02)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("joint_to_motor_map: {indx1: 1}\njoint_roms: {indx1: [0, 1]}", r"config.yaml:1.*Did you mean 'index1'"),
        ("joint_to_motor_map: {index1: 1, index2: -1}\njoint_roms: {index1: [0, 1]}", "a servo of its own"),
        ("joint_to_motor_map: {index1: one}\njoint_roms: {}", r"config.yaml:1.*index1"),
        ("motor_limits: {}", "give one config.yaml"),
        ("[", "config.yaml:"),
    ],
)
def test_a_wrong_orca_file_is_refused_before_the_port_is_opened(text, said, base, tmp_path):
    (config := tmp_path / "config.yaml").write_text(text)
    with pytest.raises(InputError, match=said):
        commission(base, port=tmp_path / "absent", out=tmp_path / "mine.yaml", orca=config)


def test_a_finger_that_is_in_the_way_goes_to_its_own_stop_first(tmp_path):
    """Two fingers that spread, 40 mm apart and 80 mm long."""
    names = ("index1", "ring1")
    cords = {f"{j}_{side}": {j: arm} for j in names for side, arm in (("in", 0.01), ("out", -0.01))}
    drives = {j: {"cord": f"{j}_in", "antagonist": f"{j}_out", "closes": j[:-1]} for j in names}
    joints = {"<knuckle>": {"two_way": True}, "*2": {"hold": 5}}
    spec = routed_hand(
        tmp_path, {"index": 2, "ring": 2}, cords, drives, joints, (-0.8, 0.8), shapes={"<knuckle>": {"shape": "mesh"}}
    )
    model = tmp_path / "model/robot.xml"
    model.write_text(model.read_text().replace('axis="0 1 0"', 'axis="1 0 0"'))
    visits = Stops(HandDescription.load(spec), names, names).visits
    assert visits == [[{"index1": 1}, {"ring1": 1}], [{"ring1": -1}, {"index1": -1}]]
