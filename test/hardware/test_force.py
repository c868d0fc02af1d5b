"""How hard a real hand pulls, judged by the emulator's true tensions."""

import warnings
from contextlib import suppress

import numpy as np
import pytest
from hardware_support import IDS, connected, emulated, has_torque, hold_a_ball, holds, watch_tensions, wired

from support import FINGERS
from tendon_hand import Hand, HardwareError, RealHand

CORD = "tendon_flex_index"
RADIUS = 0.017


@pytest.mark.parametrize("kind", ["dynamixel", "sts", "scs", "hls", "aero"])
def test_a_blocked_finger_gets_the_pull_that_was_asked_and_the_state_says_so(kind, tmp_path):
    with connected(wired(tmp_path, kind)) as (emulator, real):
        emulator.add_fault("blocked", "index")
        real.pull(index=2)
        real.advance(1.2)
        assert holds(emulator.state().tensions[CORD], 2, kind)
        real.flex(index=0.3)
        real.advance(1.2)
        assert emulator.state().tensions[CORD] == pytest.approx(10, abs=1.5)
        assert holds(emulator.state().tensions[CORD], real.state().tensions[CORD], kind)


@pytest.mark.parametrize("kind", ["dynamixel", "hls"])
def test_with_no_friction_in_its_gears_a_servo_pulls_just_what_was_asked(kind, tmp_path):
    with connected(wired(tmp_path, kind, servos={"index": {"friction": 0}})) as (emulator, real):
        emulator.add_fault("blocked", "index")
        for verb, value, tension in [("pull", 2, 2), ("flex", 0.3, 10)]:
            getattr(real, verb)(index=value)
            real.advance(1.2)
            assert emulator.state().tensions[CORD] == pytest.approx(tension, abs=0.2)
        assert real.state().tensions[CORD] == pytest.approx(10, abs=0.3)


def test_a_limit_that_the_gears_friction_alone_would_pass_is_refused(tmp_path):
    spec = wired(tmp_path, "sts", drives={"pull_index": {"max_tension": 3}})
    with emulated(spec) as emulator, pytest.raises(HardwareError, match=r"hold 3.1 N by their friction alone"):
        RealHand.connect(spec, port=emulator.port)


def test_the_twin_s_gears_have_the_dry_friction_that_the_spec_gives_them():
    hand = Hand.load(drive="servo", overrides={"servos.pull_index.friction": 0.034})
    hand.pull(index=6, ring=6)
    hand.advance(4)
    assert hand.state().tensions[CORD] == pytest.approx(hand.state().tensions["tendon_flex_ring"] - 2, abs=0.1)


@pytest.mark.parametrize(("preset", "tension"), [("sts3215", 7), ("xl330-m288", 7), ("mg996r", 0.922 / RADIUS)])
def test_the_twin_s_servo_obeys_flex_tension_where_the_real_one_can(preset, tension):
    limits = {"servos.pull_index.preset": preset, "drives.pull_index.flex_tension": 7}
    hand = Hand.load(drive="servo", overrides=limits)
    for knuckle in hand.knuckles["index"]:
        hand.model.joint(knuckle).damping = 1e3
    hand.flex(index=1)
    hand.advance(1)
    assert hand.state().tensions[CORD] == pytest.approx(tension, rel=0.03)


@pytest.mark.parametrize(
    ("kind", "preset", "force"), [("firmata", "mg996r", 54.2), ("scs", "scs0009", 13.3), ("firmata", "sg90", 10.4)]
)
def test_a_servo_that_takes_no_limit_and_is_too_strong_is_refused_with_its_force(kind, preset, force, tmp_path):
    spec = wired(tmp_path, kind, servos={finger: {"preset": preset} for finger in IDS})
    with emulated(spec) as emulator:
        with pytest.raises(HardwareError, match=rf"can pull {force} N, .* max_tension of 5 N.* raise max_tension to"):
            RealHand.connect(spec, port=emulator.port, overrides={"drives.pull_<finger>.max_tension": 5})
        assert not emulator.writes


def test_a_zero_that_is_25_degrees_off_is_limited_and_reported(tmp_path):
    spec = wired(tmp_path, "sts")
    wrong = {"servos.pull_index.open_position": 1000 + round(25 / 360 * 4096)}
    with emulated(spec) as emulator, RealHand.connect(spec, port=emulator.port, overrides=wrong) as real:
        real.flex(index=1)
        real.advance(4)
        assert emulator.state().tensions[CORD] < 11
        assert real.state().diagnoses["index"] == "blocked"


def test_a_ball_is_held_for_longer_than_stall_seconds(tmp_path):
    with hold_a_ball(tmp_path, "dynamixel", stall_seconds=0.3) as (emulator, real, ball):
        start = ball.position
        real.advance(0.7)
        assert np.linalg.norm(ball.position - start) < 0.001 and all(has_torque(emulator))


def random_run(emulator, real, random, steps):
    """Commands and faults, while the fingers meet things."""
    for _ in range(steps):
        finger = str(random.choice(FINGERS))
        verb, most = [("pull", 30), ("flex", 1), ("reel", 0.06), ("turn", 4)][random.integers(4)]
        fault = random.choice(["blocked", "blocked", "restart", "overload", "stretched", "hot", "clear", "none"])
        if fault == "clear":
            emulator.clear_faults()
        elif fault != "none":
            emulator.add_fault(fault, finger, {"stretched": 0.002, "hot": random.uniform(50, 75)}.get(fault))
        with suppress(HardwareError):
            if real.measure().fault and random.random() < 0.5:
                real.reset(wait=False)
        with suppress(HardwareError):
            getattr(real, verb)({each: random.uniform(0, most) for each in (finger, str(random.choice(FINGERS)))})
        emulator.time.sleep(random.uniform(0.05, 0.4))


SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["dynamixel", "sts", "hls", "aero"])
def test_under_any_commands_and_faults_no_cord_is_over_its_limit_for_a_fifth_of_a_second(kind, seed, tmp_path):
    limit = 15
    spec = wired(tmp_path, kind, drives={"pull_<finger>": {"max_tension": limit}})
    with connected(spec) as (emulator, real), warnings.catch_warnings(action="ignore"):
        seen = watch_tensions(emulator, period=0.02)
        random_run(emulator, real, np.random.default_rng([seed, len(kind)]), steps=16)
    is_over = np.array(seen) > 1.05 * limit
    assert np.max(seen) > 0.6 * limit
    assert not np.lib.stride_tricks.sliding_window_view(is_over, 10, axis=0).all(axis=-1).any()
