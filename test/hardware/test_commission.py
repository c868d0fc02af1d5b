"""From the box to a twin. benchmarks/hardware.py does it with the whole hand, on every bus."""

import csv
from collections import deque

import pytest
from hardware_support import IDS, emulated, goals_of, has_torque, holds, wired, write_spec
from ruamel.yaml import YAML

from support import cli, refusal, report
from tendon_hand import HandDescription, HardwareError, RealHand, calibrate, commission, play, replay


def answers(*words):
    waiting = deque(words)
    return lambda question: waiting.popleft()


@pytest.fixture
def base(tmp_path):
    return write_spec(tmp_path / "base.yaml", hardware={"rate": 50})


def test_it_asks_only_which_finger_moved_and_later_tells_what_to_tighten(base, tmp_path):
    differences = {"joints": {"ring_*": {"stiffness": 0.05}}, "cords": {"tendon_flex_ring": {"slack": 0.005}}}
    true = wired(tmp_path, "hls", hardware={"baud": 500_000}, **differences)
    mine = tmp_path / "mine.yaml"
    with emulated(true) as emulator:
        for finger in ("thumb", "index", "middle", "pinky"):
            emulator.add_fault("silent", finger)
        asked = answers("rng", "Ring")
        found = commission(base, port=emulator.port, bus="feetech", fingers=["ring"], ask=asked, out=mine)
        servo = found.servos["pull_ring"]
        assert found.ok and (found.baud, servo.id, servo.preset, servo.reversed) == (500_000, 3, "hls3606m", True)
        # Of its 5 mm of slack, the spec has 1 mm. The horn's radius is 17 mm.
        assert servo.open_position == pytest.approx(3000 - 0.004 / 0.017 * 4096 / 6.283, abs=20)
        assert servo.travel_deg == pytest.approx(145, abs=4) and not any(has_torque(emulator))
        assert not [write for write in emulator.writes if write[1] == "eeprom"]

        emulator.add_fault("stretched", "ring", 0.003)
        again = cli("commission", "--spec", mine, "--finger", "ring")
        assert again.code == 1 and float(again.out.split("Tighten tendon_flex_ring by ")[1][:3]) == pytest.approx(
            3, abs=0.5
        )


@pytest.mark.slow
def test_a_finger_that_starts_half_closed_is_pulled_gently_and_eeprom_is_written_when_asked(base, tmp_path):
    with emulated(wired(tmp_path, servos={"index": {"backlash_deg": 0}})) as emulator:
        motor = emulator.motors[1]
        motor.goal, motor.has_torque = 1.2, True
        emulator.time.sleep(0.5)
        emulator.motors[1].max_speed = 0  # which holds it there until the driver takes over
        tensions = []
        emulator.time.repeat(lambda: tensions.append(emulator.state().tensions["tendon_flex_index"]), 0.05)
        flags = ["--bus", "dynamixel", "--id", "index=2", "--finger", "index", "--write-eeprom"]
        found = report("commission", "--spec", base, "--port", emulator.port, *flags, "--out", tmp_path / "mine.yaml")
        servo = found["servos"]["pull_index"]
        assert not servo["reversed"] and servo["open_position"] == pytest.approx(1000, abs=25)
        assert 10 < max(tensions) < 22  # of the servo's 30 N
        assert [write for write in emulator.writes if write[1] == "eeprom"] == [(2, "eeprom", 11)]


def test_a_servo_as_soft_as_a_real_xl330_is_commissioned_and_then_reaches_its_goals(base, tmp_path):
    """Its droop at the factory's gain is from Rhoban/bam."""
    soft = {"index": {"droop_deg": 50, "damping_ratio": 0}}
    with emulated(wired(tmp_path, servos=soft)) as emulator:
        given = {"ids": {"index": 2}, "fingers": ["index"], "out": tmp_path / "mine.yaml"}
        found = commission(base, port=emulator.port, bus="dynamixel", **given)
        servo = found.servos["pull_index"]
        assert found.ok and servo.open_position == pytest.approx(1000, abs=20) and 140 < servo.travel_deg < 150
        with RealHand.connect(wired(tmp_path, name="stiff.yaml"), port=emulator.port) as real:
            for closure in (0.8, 0.3):
                real.flex(index=closure)
                real.advance(2)
                assert emulator.state().closures["index"] == pytest.approx(closure, abs=0.02)


def test_a_broken_cord_is_named_and_nothing_is_written(base, tmp_path):
    with emulated(wired(tmp_path)) as emulator:
        emulator.add_fault("broken", "index")
        given = {"ids": {"index": 2}, "fingers": ["index"], "closes": {"index": "up"}, "out": tmp_path / "mine.yaml"}
        with pytest.raises(HardwareError, match=r"servo 2 \(pull_index\) does not feel a finger on its cord"):
            commission(base, port=emulator.port, bus="dynamixel", **given)
        assert not any(has_torque(emulator)) and not given["out"].exists()


def test_hobby_servos_are_marked_by_eye_and_flex_then_lands(base, tmp_path):
    """With 4 mm of slack, each cord is taut 139 µs from the horn's stop."""
    true = wired(tmp_path, "firmata", cords={"tendon_flex_<finger>": {"slack": 0.004}})
    mine = tmp_path / "mine.yaml"
    known = {finger: id for finger, id in IDS.items() if finger != "ring"}
    marks = {"taut": dict.fromkeys(known, 683), "closed": dict.fromkeys(known, 2140)}
    with emulated(true) as emulator:
        asked = answers("3", "go", "+" * 40, "--", "ok", "-" * 70, "ok")  # from 1472 µs, in steps of 20.6
        found = commission(base, port=emulator.port, bus="firmata", ids=known, ask=asked, out=mine, **marks)
        assert found.ok and found.servos["pull_ring"].reversed and not goals_of(emulator, "index")
        with RealHand.connect(mine) as real:
            real.flex(index=0.3, ring=0.7)
            real.advance(1)
            closures = emulator.state().closures
            assert (closures["index"], closures["ring"]) == pytest.approx((0.3, 0.7), abs=0.03)


def test_what_is_missing_is_said_before_anything_moves(base, tmp_path):
    out = ["--out", tmp_path / "mine.yaml"]
    with emulated(wired(tmp_path)) as emulator:
        start = ["commission", "--spec", base, "--port", emulator.port]
        assert "Give --bus one of" in refusal(*start, *out)
        assert "Give --out" in refusal(*start, "--bus", "dynamixel")
        assert "--taut thumb=900" in refusal(*start, *out, "--bus", "firmata")
        start += [*out, "--bus", "dynamixel"]
        assert "--id thumb=2. To choose from: 2, 3, 4, 5, 6" in refusal(*start)
        assert "the same servo" in refusal(*start, "--id", "ring=3", "--id", "index=3")
        assert "from 0 to 252, not 2.5" in refusal(*start, "--id", "ring=2.5")
        assert "up or down" in refusal(*start, "--closes", "ring=left")
        assert not emulator.writes


def test_play_records_what_was_measured_and_keeps_the_rows_of_a_run_that_is_cut_short(tmp_path):
    spec = wired(tmp_path)
    (moves := tmp_path / "moves.csv").write_text("time,flex_ring\n0,0\n0.2,0.6\n")
    log = tmp_path / "run.csv"
    with emulated(spec) as emulator:
        words = ["play", moves, "--spec", spec, "--port", emulator.port, "--record", log, "--seconds", 1]
        assert report(*words)["closures"]["ring"] == pytest.approx(0.6, abs=0.02) and not any(has_torque(emulator))
        rows = list(csv.DictReader(log.read_text().splitlines()))
        assert len(rows) == 51 and "ring_pip" not in "".join(rows[0])
        tension = HandDescription.load(spec).statics.tension("ring", 0.6)
        assert holds(tension, float(rows[-1]["torque_ring"]) / 0.017)
        assert replay(log, spec=spec).to_dict()["seconds"] == pytest.approx(1)

        assert "--force" in refusal(*words)
        emulator.time.sleep(1)
        emulator.time.repeat(lambda: log.read_text().count("\n") == 20 and emulator.add_fault("overload", "ring"), 0.01)
        assert "overload" in refusal(*words, "--force") and 20 <= len(log.read_text().splitlines()) < 30
    assert not report("play", moves, "--spec", spec, "--seconds", 0.3)["real"]


def test_play_keeps_time_on_a_busy_machine_without_the_twin_and_says_how_late_it_was(tmp_path, monkeypatch):
    spec = wired(tmp_path, "firmata")
    (moves := tmp_path / "moves.csv").write_text("time,pull_ring\n0,0\n1.0,4\n")
    with emulated(spec) as emulator:
        estimates = []
        monkeypatch.setattr(RealHand, "state", lambda hand, state=RealHand.state: estimates.append(1) or state(hand))
        busy = {"record": tmp_path / "run.csv", "seconds": 2, "progress": lambda share: emulator.time.sleep(0.3)}
        with pytest.warns(UserWarning, match="fell 0.[3-6] s behind"):
            played = play(moves, spec=spec, port=emulator.port, **busy)
        assert played.state.time < 2.9 and len(estimates) <= 2
        last = list(csv.DictReader(played.record.read_text().splitlines()))[-1]
        assert "pull_ring" not in last  # a hobby servo was sent an angle, and no force
        assert float(last["servo_ring"]) == pytest.approx(played.state.goals["pull_ring"])


def by_eye(*fingers):
    marks = {finger: (2300, 800) if finger == "ring" else (600, 2050) for finger in fingers}
    taut, closed = ({finger: each[at] for finger, each in marks.items()} for at in (0, 1))
    return {"ids": {finger: IDS[finger] for finger in fingers}, "taut": taut, "closed": closed, "fingers": fingers}


@pytest.mark.parametrize("extends_itself", [False, True])
def test_commissioning_one_finger_keeps_the_others(extends_itself, base, tmp_path):
    mine = tmp_path / "mine.yaml"
    with emulated(wired(tmp_path, "firmata")) as emulator:
        commission(base, port=emulator.port, bus="firmata", out=mine, **by_eye(*IDS))
        again = by_eye("index") | {"taut": {"index": 700}}
        commission(mine if extends_itself else base, port=emulator.port, bus="firmata", out=mine, **again)
    written = YAML().load(mine)
    assert written["extends"] == "base.yaml" and len(written["servos"]) == 5
    assert written["servos"]["pull_index"]["open_position"] == 700 - round(0.001 / 0.017 * 1856 / 3.1416)


def test_a_run_that_is_interrupted_keeps_the_fingers_that_it_has_done(base, tmp_path):
    def interrupt(question):
        raise KeyboardInterrupt

    given = by_eye("thumb", "index") | {"fingers": ["thumb", "index", "pinky"]}
    given["ids"]["pinky"] = IDS["pinky"]
    with emulated(wired(tmp_path, "firmata")) as emulator, pytest.raises(KeyboardInterrupt):
        commission(base, port=emulator.port, bus="firmata", out=tmp_path / "mine.yaml", ask=interrupt, **given)
    assert list(YAML().load(tmp_path / "mine.yaml")["servos"]) == ["pull_thumb", "pull_index"]


@pytest.mark.slow
@pytest.mark.parametrize(("gears", "within"), [({"friction": 0}, 0.03), ({}, 0.15)])
def test_calibrating_from_a_played_log_finds_the_springs_and_leaves_the_zero(gears, within, tmp_path):
    spec = wired(tmp_path)
    stiff = wired(tmp_path, name="true.yaml", servos={"ring": gears}, joints={"ring_*": {"stiffness": 0.055}})
    holds = (0.6, 1.3, 2.0, 1.6, 0.9, 0.3, 1.1, 1.8)
    rows = "".join(f"{0.7 * at:.1f},{angle}\n" for at, angle in enumerate(holds))
    (moves := tmp_path / "moves.csv").write_text("time,servo_ring\n" + rows)
    with emulated(stiff) as emulator:
        play(moves, spec=spec, port=emulator.port, record=tmp_path / "run.csv", seconds=5.6)
    result = calibrate(tmp_path / "run.csv", spec=spec)
    assert not [path for path in result.values if path.startswith("cords.")] and not result.intervals
    fitted = HandDescription.load(spec, overrides=result.values).statics
    truth = HandDescription.load(stiff).statics
    assert fitted.tension("ring", 0.5) == pytest.approx(truth.tension("ring", 0.5), rel=within)
    assert fitted.travel("ring", 0.5) == pytest.approx(truth.travel("ring", 0.5), rel=0.02)
