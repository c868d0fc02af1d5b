"""Servos as other programs leave them, and as we leave them."""

import pytest
from hardware_support import IDS, emulated, has_torque, wired, write_spec

from tendon_hand import HardwareError, RealHand, commission


def registers(emulator, *names):
    return [[servo[name] for name in names] for servo in emulator.device.servos]


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("dynamixel", ["watchdog", "goal_pwm", "goal_current", "profile_velocity", "torque"]),
        ("sts", ["torque_limit", "goal_speed", "torque"]),
        ("hls", ["torque_limit", "goal_current", "goal_speed", "torque"]),
        ("aero", None),
    ],
)
def test_closing_leaves_each_servo_as_it_was_found_with_torque_off(kind, names, tmp_path):
    spec = wired(tmp_path, kind)
    with emulated(spec) as emulator:

        def settings():
            return registers(emulator, *names) if names else list(emulator.device.limits)

        found = settings()
        with RealHand.connect(spec, port=emulator.port) as real:
            real.flex(index=0.3)
            real.advance(0.2)
            assert settings() != found
        emulator.time.sleep(0.02)
        assert settings() == found and not any(has_torque(emulator))


def test_an_hls3915_is_not_taken_for_an_hls3606m(tmp_path):
    truth = wired(tmp_path, "hls", "true.yaml", servos={finger: {"preset": "hls3915"} for finger in IDS})
    with emulated(truth) as emulator, pytest.raises(HardwareError, match="is an hls3915, and the spec has hls3606m"):
        RealHand.connect(wired(tmp_path, "hls"), port=emulator.port)


def commission_the_index(emulator, folder, bus):
    base = write_spec(folder / "base.yaml", hardware={"rate": 50})
    given = {"ids": {"index": 2}, "fingers": ["index"], "closes": {"index": "up"}, "out": folder / "mine.yaml"}
    return commission(base, port=emulator.port, bus=bus, **given)


def test_a_homing_offset_is_worked_with(tmp_path):
    with emulated(wired(tmp_path)) as emulator:
        emulator.device.servos[1].set(mode=5, homing_offset=-1500)
        found = commission_the_index(emulator, tmp_path, "dynamixel")
        assert found.ok and found.servos["pull_index"].open_position == pytest.approx(-500, abs=25)


def test_stored_position_limits_are_named(tmp_path):
    spec = wired(tmp_path, "sts")
    with emulated(spec) as emulator:
        emulator.device.servos[1].set(min_position=900, max_position=1900)
        with pytest.warns(UserWarning, match="stored position limits of 900 and 1900"):
            RealHand.connect(spec, port=emulator.port).close()
        (problem,) = commission_the_index(emulator, tmp_path, "feetech").problems
        assert "stored position limits of 900 and 1900" in problem and "Mount" not in problem
