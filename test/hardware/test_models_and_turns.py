"""Any mix of models on a bus, and strokes that cross a servo's zero or are longer than a turn."""

import math
import warnings

import numpy as np
import pytest
from calibration_support import SMALL_HAND
from hardware_support import connected, emulated, has_torque, wired, write_spec

from tendon_hand import HandDescription, HardwareError, InputError, RealHand, commission
from tendon_hand.hardware.turns import TurnCounter

ANY_X = {"preset": "x-series", "stall_torque": 1.4, "seconds_per_60_deg": 0.175}


@pytest.mark.parametrize(
    ("kind", "presets"),
    [
        ("dynamixel", ["xc330-m288", "xc430-t240bb", "xm430-w210", "xm430-w350", ANY_X]),
        ("hls", ["hls3930", "hls3915", "sts3215-7.4v", "hls3606m", "hls3606m"]),
    ],
)
def test_models_share_a_bus(kind, presets, tmp_path):
    fingers = ["index", "middle", "ring", "pinky", "thumb"]
    servos = {f: each if each is ANY_X else {"preset": each} for f, each in zip(fingers, presets, strict=True)}
    with connected(wired(tmp_path, kind, servos=servos)) as (emulator, real):
        real.flex(dict.fromkeys(fingers, 0.2))
        real.advance(1.5)
        assert emulator.state().closures == pytest.approx(dict.fromkeys(fingers, 0.2), abs=0.02)
        assert kind == "hls" or set(real.state().currents) == {"pull_index", "pull_ring", "pull_pinky"}


def test_a_dynamixel_with_no_preset_needs_its_torque_and_speed(tmp_path):
    with pytest.raises(InputError, match="give this servo's stall_torque and seconds_per_60_deg"):
        HandDescription.load(wired(tmp_path, servos={"index": {"preset": "x-series"}}))
    truth = wired(tmp_path, name="true.yaml", servos={"index": ANY_X})
    with emulated(truth) as emulator, pytest.raises(HardwareError, match=r"pull_index\.preset to x-series, and give"):
        RealHand.connect(wired(tmp_path), port=emulator.port)


def test_older_firmware_is_read_without_the_fast_instruction(tmp_path):
    spec = wired(tmp_path)
    with emulated(spec) as emulator:
        device = emulator.device
        device.servos[2].set(firmware=44)
        heard, receive = [], device.receive
        device.receive = lambda data: heard.append(data) or receive(data)
        with RealHand.connect(spec, port=emulator.port) as real:
            real.advance(0.2)
            assert real.measure().age < 0.03 and b"\x00\x8a\x7c\x00" not in b"".join(heard)


@pytest.mark.parametrize("kind", ["dynamixel", "hls"])
def test_a_stroke_across_the_servo_s_zero_is_placed_again_after_a_dip_in_power(kind, tmp_path):
    spec = wired(tmp_path, kind, servos={"index": {"open_position": 3900}, "ring": {"open_position": 4096 + 300}})
    with connected(spec) as (emulator, real), warnings.catch_warnings(action="ignore"):
        real.flex(index=0.6, ring=0.6)
        real.advance(0.8)
        for finger in ("index", "ring"):
            emulator.add_fault("restart", finger)
        real.advance(0.8)
        for closure in (0.6, 0.1):
            real.flex(index=closure, ring=closure)
            real.advance(0.6)
            closures = emulator.state().closures
            assert (closures["index"], closures["ring"]) == pytest.approx((closure, closure), abs=0.02)


def test_a_stroke_of_two_turns_is_refused_unless_its_turn_is_known(tmp_path):
    pytest.importorskip("dynamixel_sdk")
    horn = {"preset": "xl330-m288", "open_position": 500, "radius": 0.003, "travel_deg": 700}
    servos = {"pull_alpha": horn | {"id": 1}, "pull_beta": horn | {"id": 2}}
    entries = {"extends": str(SMALL_HAND), "hardware": {"bus": "dynamixel", "rate": 50}, "servos": servos}
    spec = write_spec(
        tmp_path / "long.yaml", drives={"pull_<finger>": {"flex_tension": 20, "max_tension": 170}}, **entries
    )
    with emulated(spec) as emulator, warnings.catch_warnings(action="ignore"):
        with pytest.raises(HardwareError, match=r"could be in any of them.*hardware.starts_open"):
            RealHand.connect(spec, port=emulator.port)
        assert not any(has_torque(emulator))
        with RealHand.connect(spec, port=emulator.port, overrides={"hardware.starts_open": True}) as real:
            real.flex(alpha=0.8)
            real.advance(2)
            assert emulator.state().angles["servo_alpha"] > 1.2 * math.tau
            emulator.add_fault("restart", "alpha")
            real.advance(1)
            assert emulator.state().closures["alpha"] == pytest.approx(0.8, abs=0.03)
        with pytest.raises(HardwareError, match="could be in any of them"):  # since it is plainly not open
            RealHand.connect(spec, port=emulator.port, overrides={"hardware.starts_open": True})


@pytest.mark.parametrize("seed", range(20))
def test_a_servo_is_never_placed_in_a_wrong_turn(seed):
    random = np.random.default_rng(seed)
    direction, stroke, speed = random.choice([-1, 1]), random.uniform(1, 20), 6.0
    counter = TurnCounter(direction, stroke, speed, None)
    now, angle, forgotten = 0.0, random.uniform(0, stroke), 0
    counter.assume(now, angle)
    for _ in range(50):
        is_cut = random.random() < 0.3
        now += (gap := random.exponential(0.3) if is_cut else 0.01)
        angle = np.clip(angle + gap * random.uniform(-speed, speed), 0, stroke)
        forgotten = random.integers(-3, 4) if is_cut else forgotten
        placed = counter.place(now, angle + direction * forgotten * math.tau, is_cut)
        assert stroke > 6 if counter.is_lost else (placed, counter.shift) == pytest.approx((angle, 4096 * forgotten))


def test_a_horn_that_is_mounted_across_the_zero_is_commissioned_once_its_servo_counts_turns(tmp_path):
    base = write_spec(tmp_path / "base.yaml", hardware={"rate": 50})
    given = {"ids": {"index": 2}, "fingers": ["index"], "closes": {"index": "up"}, "out": tmp_path / "mine.yaml"}
    with emulated(wired(tmp_path, "hls", servos={"index": {"open_position": 3500}})) as emulator:
        emulator.device.servos[1].set(max_position=4095, phase=0)
        (problem,) = commission(base, port=emulator.port, bus="feetech", **given).problems
        assert "--write-eeprom" in problem
        found = commission(base, port=emulator.port, bus="feetech", write_eeprom=True, **given)
        assert found.ok and found.servos["pull_index"].travel_deg == pytest.approx(145, abs=4)
