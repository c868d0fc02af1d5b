"""The driver must not break a hand."""

import math
import os
import signal
import subprocess
import sys
import warnings
from itertools import pairwise

import numpy as np
import pytest
from hardware_support import IDS, KINDS, connected, emulated, goals_of, has_torque, holds, watch_tensions, wired

from tendon_hand import HardwareError, RealHand

BUSES = ["dynamixel", "sts", "aero", "firmata"]


def horn(emulator, finger="index"):
    return math.degrees(emulator.state().angles[f"servo_{finger}"])


@pytest.mark.parametrize("kind", BUSES)
def test_nothing_jumps_on_connecting(kind, tmp_path):
    spec = wired(tmp_path, kind, joints={"<knuckle>": {"stiffness": 0, "frictionloss": 0.01}})  # it stays as it is left
    with emulated(spec) as emulator:
        motor = emulator.motors[1]
        motor.goal, motor.has_torque = 1.0, True  # a hand that somebody has curled, behind the registers' back
        emulator.time.sleep(0.5)
        motor.has_torque = False
        emulator.time.sleep(0.2)
        before = horn(emulator)
        with RealHand.connect(spec, port=emulator.port) as real:
            real.advance(0.3)
            assert before > 50 and horn(emulator) == pytest.approx(before, abs=1.1)
            assert has_torque(emulator) == [kind != "firmata"] * 5
            assert real.state().closures["index"] > 0.3 or kind == "firmata"
        if KINDS[kind][0] in ("dynamixel", "feetech"):
            order = [name for id, name, _ in emulator.writes if id == IDS["index"]]
            assert order.index("goal") < order.index("torque")


def test_a_hobby_servo_s_first_pulse_is_that_of_the_open_finger(tmp_path):
    with connected(wired(tmp_path, "firmata")) as (emulator, real):
        real.flex(ring=0)
        real.advance(0.1)
        assert goals_of(emulator, "ring")[0] > 2300 and has_torque(emulator) == [False, False, False, True, False]


@pytest.mark.parametrize("kind", ["dynamixel", "sts", "aero"])
def test_travel_speed_and_tension_are_the_spec_s(kind, tmp_path):
    limits = {"servos.pull_ring.travel_deg": 45, "hardware.max_speed_deg": 60, "drives.pull_index.max_tension": 9}
    with connected(wired(tmp_path, kind), **limits) as (emulator, real):
        emulator.add_fault("blocked", "index")
        real.turn(index=100, ring=100, pinky=-100)
        angles = []
        for _ in range(6):
            real.advance(0.2)
            angles.append(horn(emulator, "ring"))
        assert max(np.diff(angles)) == pytest.approx(0.2 * 60, abs=0.6)
        assert angles[-1] == pytest.approx(45, abs=1) and abs(horn(emulator, "pinky")) < 1
        assert 5 < emulator.state().tensions["tendon_flex_index"] < 9.3


@pytest.mark.parametrize("kind", BUSES)
def test_stop_switches_torque_off_until_a_reset_after_which_nothing_moves(kind, tmp_path):
    with connected(wired(tmp_path, kind)) as (emulator, real):
        real.flex(index=0.8)
        real.advance(0.2)
        real.stop()
        assert not any(has_torque(emulator)) and real.state().fault == "stop was called."
        for refused in (lambda: real.flex(index=1), lambda: real.advance(0.1)):
            with pytest.raises(HardwareError, match="stopped until it is reset"):
                refused()
        emulator.time.sleep(0.1)
        assert not any(has_torque(emulator))
        real.reset()
        before = horn(emulator)
        real.advance(0.3)
        assert horn(emulator) <= before + 1 and (kind == "firmata" or horn(emulator) > before - 2)
        real.flex(index=0.2)
        real.advance(0.8)
        assert emulator.state().closures["index"] == pytest.approx(0.2, abs=0.03)


def test_an_exception_switches_torque_off(tmp_path):
    with pytest.raises(ZeroDivisionError), connected(wired(tmp_path)) as (emulator, real):
        assert all(has_torque(emulator))
        real.flex(index=1 / 0)
    assert not any(has_torque(emulator))
    with pytest.raises(HardwareError, match="closed"):
        real.flex(index=1)


PROGRAM = """
import sys, time
from tendon_hand import RealHand
hand = RealHand.connect(sys.argv[1], port=sys.argv[2])
try:
    print("ready", flush=True)
    sys.stdin.readline()
except KeyboardInterrupt:  # as a notebook does
    print(hand.state().fault, flush=True)
    sys.stdin.readline()
raise RuntimeError
"""


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT, None], ids=["SIGTERM", "Ctrl-C", "exception"])
def test_a_program_with_no_with_block_switches_torque_off_too(ending, tmp_path):
    spec = wired(tmp_path, "sts")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    as_in_a_shell = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with emulated(spec) as emulator:
        motors = emulator.motors
        with subprocess.Popen(
            [sys.executable, "-c", PROGRAM, spec, emulator.port], **pipes, **as_in_a_shell
        ) as program:
            assert program.stdout.readline() == "ready\n" and all(motor.has_torque for motor in motors)
            if ending:
                program.send_signal(ending)
            if ending == signal.SIGINT:
                assert "SIGINT" in program.stdout.readline() and not any(motor.has_torque for motor in motors)
            elif ending:
                assert program.wait() == 128 + ending
        assert not any(motor.has_torque for motor in motors)


def test_ctrl_z_lets_go_before_the_program_is_frozen(tmp_path):
    spec = wired(tmp_path, "sts")
    with emulated(spec) as emulator:
        command = [sys.executable, "-c", PROGRAM, spec, emulator.port]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0) as program:
            assert program.stdout.readline() == b"ready\n" and all(has_torque(emulator))
            program.send_signal(signal.SIGTSTP)
            is_frozen = os.WIFSTOPPED(os.waitpid(program.pid, os.WUNTRACED)[1])
            program.kill()
        assert is_frozen and not any(has_torque(emulator))


@pytest.mark.parametrize("kind", ["dynamixel", "scs", "aero"])
def test_a_hot_servo_eases_and_says_so_and_then_lets_go_alone_until_it_has_cooled(kind, tmp_path):
    with connected(wired(tmp_path, kind)) as (emulator, real):
        emulator.add_fault("blocked", "ring")
        real.flex(index=0.4, ring=1)
        real.advance(0.5)
        emulator.add_fault("hot", "ring", 63)
        with pytest.warns(UserWarning, match=r"servo 3 \(pull_ring\) is at 63 °C, so it has eased"):
            real.advance(0.6)
        stall = {"dynamixel": 0.52, "scs": 0.226, "aero": 0.588}[kind] / 0.017
        assert holds(emulator.state().tensions["tendon_flex_ring"], 0.2 * stall, kind, slop=1)
        emulator.add_fault("hot", "ring", 67)
        with pytest.raises(HardwareError, match=r"servo 3 \(pull_ring\) reports 67 °C.*The other servos hold on"):
            real.advance(1)
        emulator.add_fault("hot", "ring", 63)
        emulator.time.sleep(0.3)
        assert has_torque(emulator) == [True, True, True, False, True] and real.measure().stopped == ("pull_ring",)
        with pytest.raises(HardwareError, match="still at 63 °C"):
            real.reset()
        emulator.clear_faults()
        emulator.time.sleep(0.3)
        real.reset()
        assert all(has_torque(emulator)) and emulator.state().closures["index"] == pytest.approx(0.4, abs=0.03)


def test_a_servo_s_own_alarm_is_raised(tmp_path):
    with connected(wired(tmp_path), **{"hardware.max_temperature": 90}) as (emulator, real):
        emulator.add_fault("hot", "ring", 75)
        with pytest.raises(HardwareError, match="reports overheating"):
            real.advance(1)


def test_reset_reboots_a_dynamixel_whose_overload_has_latched(tmp_path):
    with connected(wired(tmp_path)) as (emulator, real):
        emulator.add_fault("overload", "index")
        with pytest.raises(HardwareError, match=r"servo 2 \(pull_index\) reports overload"):
            real.advance(1)
        real.reset()
        real.flex(index=0.5)
        real.advance(0.6)
        assert emulator.state().closures["index"] == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(("kind", "said"), [("sts", "switch its power off"), ("aero", "gives no torque")])
def test_an_overload_that_no_instruction_clears_is_reported(kind, said, tmp_path):
    with connected(wired(tmp_path, kind)) as (emulator, real):
        emulator.add_fault("overload", "index")
        real.flex(dict.fromkeys(["index", "ring"], 0.8))
        with pytest.raises(HardwareError, match=f"{said}|stopped answering"):
            real.advance(2)


def test_a_pull_near_stall_eases_and_is_never_cut(tmp_path):
    limits = {"hardware.stall_seconds": 0.5, "drives.pull_index.flex_tension": 50}
    with connected(wired(tmp_path), **limits) as (emulator, real):
        emulator.add_fault("blocked", "index")
        real.flex(index=1)
        with pytest.warns(UserWarning, match="has pulled near its stall for 0.5 s, and eased to 21.4 N"):
            real.advance(1.5)
        assert real.measure().motor_torques["pull_index"] == pytest.approx(0.7 * 0.52, rel=0.05)


@pytest.mark.parametrize("kind", ["dynamixel", "sts", "hls", "aero"])
def test_after_a_dip_in_power_the_servo_goes_on_within_its_limit(kind, tmp_path):
    with connected(wired(tmp_path, kind)) as (emulator, real), warnings.catch_warnings(action="ignore"):
        emulator.add_fault("blocked", "index")
        real.flex(index=1)
        real.advance(1)
        seen = watch_tensions(emulator)
        emulator.add_fault("restart", "index")
        real.advance(1.3)
        index = np.array(seen)[:, 1]
        assert index.min() < 8 and index.max() < 35 and index[-1] == pytest.approx(10, abs=1.5)
        assert kind == "aero" or "dropped out" in real.measure().warnings["pull_index"]


def test_an_aero_hand_that_serves_old_readings_is_noticed_as_it_holds_a_finger(tmp_path):
    with connected(wired(tmp_path, "aero")) as (emulator, real):
        real.flex(index=0.5)
        real.advance(1.5)
        emulator.add_fault("silent", "thumb")
        with pytest.raises(HardwareError, match="the board then serves no new reading"):
            real.advance(1.5)
        assert not any(has_torque(emulator)[1:]) and "pull_index" in real.measure().unconfirmed
        emulator.clear_faults()
        emulator.time.sleep(0.3)


def test_connecting_again_after_a_kill_does_not_keep_the_old_grip(tmp_path):
    spec = wired(tmp_path, "sts")
    with emulated(spec) as emulator:
        emulator.add_fault("blocked", "index")
        servo = emulator.device.servos[1]
        servo.set(goal=2000, torque_limit=280, torque=1)
        servo.apply()
        emulator.time.sleep(1)
        assert emulator.state().tensions["tendon_flex_index"] > 45
        with RealHand.connect(spec, port=emulator.port) as real:
            real.advance(1)
            assert emulator.state().tensions["tendon_flex_index"] < 7  # of which its gears hold 3 N


@pytest.mark.parametrize("kind", ["dynamixel", "sts"])
def test_a_wrong_reversed_is_found_at_the_horn_s_stop_within_a_second(kind, tmp_path):
    spec = wired(tmp_path, kind)
    wrong = {"servos.pull_index.reversed": True, "servos.pull_index.travel_deg": 80}
    with emulated(spec) as emulator, RealHand.connect(spec, port=emulator.port, overrides=wrong) as real:
        real.flex(index=0.5)
        with pytest.raises(HardwareError, match="Its `reversed` or its `open_position` is wrong"):
            real.advance(1)


def test_a_hobby_servo_is_opened_once_its_commander_has_gone_and_not_before(tmp_path):
    with connected(wired(tmp_path, "firmata"), **{"hardware.stall_seconds": 0.3}) as (emulator, real):
        real.flex(index=0.6, ring=0.6)
        real.unattended("index")
        with pytest.warns(UserWarning, match=r"servo 2 \(pull_index\) was opened"):
            real.advance(1.3)
        closures = emulator.state().closures
        assert (closures["index"], closures["ring"]) == pytest.approx((0, 0.6), abs=0.03)


def test_the_watchdog_halts_a_servo_whose_driver_hangs_and_the_driver_then_goes_on(tmp_path):
    with connected(wired(tmp_path)) as (emulator, real):
        with emulator.time.driver_held_up():
            emulator.time.sleep(0.6)
        assert [servo["watchdog"] for servo in emulator.device.servos] == [-1] * 5
        real.flex(index=0.3)
        real.advance(0.5)
        assert emulator.state().closures["index"] == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize("kind", BUSES)
def test_a_silent_servo_stops_the_hand(kind, tmp_path):
    with connected(wired(tmp_path, kind, hardware={"rate": 20})) as (emulator, real):
        emulator.add_fault("silent", "thumb")
        real.flex(index=0.5)  # an idle Aero Hand's old readings are also true
        emulator.time.sleep(0.3)
        with pytest.raises(HardwareError, match=r"servo 4 \(pull_thumb\) has stopped answering.* Check"):
            real.advance(1.5)
        assert real.state().age > 0.49
        with pytest.raises(HardwareError, match="Cut their power"):
            real.stop()
        assert not any(has_torque(emulator)[1:]) and "pull_thumb" in real.measure().unconfirmed
        emulator.clear_faults()
        emulator.time.sleep(0.3)
        assert not any(has_torque(emulator))


@pytest.mark.parametrize("kind", ["dynamixel", "firmata"])
def test_after_a_pulled_cable_nothing_moves_until_it_is_commanded(kind, tmp_path):
    with connected(wired(tmp_path, kind), **{"hardware.max_speed_deg": 90}) as (emulator, real):
        real.flex(index=1)
        real.advance(0.3)
        emulator.__exit__()
        with pytest.raises(HardwareError, match=r"is gone, and the servos may still have torque\. Plug the cable in"):
            real.advance(0.1)
        with pytest.raises(HardwareError, match="no such port"):
            real.reset()
        emulator.__enter__()
        emulator.time.sleep(0.7)
        assert not any(has_torque(emulator))
        real.reset()
        real.advance(0.5)
        assert horn(emulator) < 30
        real.turn(index=1)
        real.advance(0.8)
        assert horn(emulator) == pytest.approx(57.3, abs=1)


@pytest.mark.parametrize("kind", BUSES)
def test_with_a_noisy_line_the_hand_goes_on_and_no_goal_is_outside_the_travel(kind, tmp_path):
    spec = wired(tmp_path, kind, servos={finger: {"travel_deg": 90} for finger in IDS})
    _, _, up, down = KINDS[kind]
    steps = {"aero": 65535 * 90 / 262.43, "firmata": 928}.get(kind, 1024)
    targets = np.random.default_rng(0)
    with emulated(spec) as emulator:
        emulator.add_fault("noise", value=0.05)
        with RealHand.connect(spec, port=emulator.port) as real:
            for _ in range(6):
                real.turn(index=targets.uniform(-1, 3), ring=targets.uniform(-1, 3))
                real.advance(0.15)
            real.turn(index=0.5)
            real.advance(1.2)
            assert horn(emulator) == pytest.approx(math.degrees(0.5), abs=1)
        index, ring = goals_of(emulator, "index"), goals_of(emulator, "ring")
        assert up <= min(index) < max(index) <= up + steps + 1 and down - steps <= min(ring) < max(ring) <= down
        assert max(after - before for before, after in pairwise(index)) < steps / 4  # no faster than the servo
        assert not any(has_torque(emulator))
