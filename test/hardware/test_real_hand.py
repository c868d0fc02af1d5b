"""What the commands do on each bus, judged by the emulator's true state."""

import math

import numpy as np
import pytest
from grasp_scenes import overlay
from hardware_support import KINDS, connected, emulated, has_torque, holds, wired

from tendon_hand import Hand, HardwareError, InputError, RealHand
from tendon_hand.hardware.buses.dynamixel import DynamixelBus

CORD = "tendon_flex_index"


@pytest.mark.parametrize("polarity", [1, -1])
def test_a_load_is_positive_whichever_way_the_servo_counts_it_and_however_it_has_moved(polarity, tmp_path, monkeypatch):
    def read(bus, as_sent=DynamixelBus.read):
        return {id: each._replace(effort=polarity * each.effort) for id, each in as_sent(bus).items()}

    monkeypatch.setattr(DynamixelBus, "read", read)
    with connected(wired(tmp_path)) as (emulator, real):
        for step in range(150):  # in a ramp, the horn brakes at the end of each cycle
            real.turn(dict.fromkeys(["index", "ring"], 2 - abs(step - 75) / 40))
            real.advance(0.02)
        real.turn(index=1.0, ring=1.0)
        real.advance(0.7)
        for finger in ("index", "ring"):
            tension = emulator.state().tensions[f"tendon_flex_{finger}"]
            assert holds(tension, real.state().motor_torques[f"pull_{finger}"] / 0.017)


def test_a_load_keeps_its_sign_while_a_soft_servo_s_goal_is_trimmed(tmp_path):
    spec = wired(tmp_path, hardware={"rate": 100})
    truth = overlay(spec, servos={"pull_index": {"droop_deg": 25}})
    with emulated(truth) as emulator, RealHand.connect(spec, port=emulator.port) as real:
        for closure in np.linspace(0, 0.3, 60):  # the trim grows on the way, and then leaves the horn past its setpoint
            real.flex(index=closure)
            real.advance(0.02)
        for _ in range(10):
            real.advance(0.1)
            assert holds(emulator.state().tensions[CORD], real.measure().motor_torques["pull_index"] / 0.017)


@pytest.mark.parametrize("kind", KINDS)
def test_commands_mean_what_they_do_on_the_twin(kind, tmp_path):
    spec = wired(tmp_path, kind, servos={"pinky": {"zero_deg": 20}})
    with connected(spec) as (emulator, real):
        twin = Hand(real.description)
        for hand in (twin, real):
            hand.flex(index=0.3, ring=0.6)
            hand.reel(middle=0.012)
            hand.turn(pinky=1.0)
            hand.advance(1.5 if kind == "sts" else 0.7)
        state = real.state()
        assert emulator.state().closures == pytest.approx(twin.state().closures, abs=0.01)
        assert state.closures == pytest.approx(emulator.state().closures, abs=0.01)
        assert state.closures["ring"] == pytest.approx(0.6, abs=0.02)
        assert {"angles", "tensions"} <= set(state.estimated) and state.age < 0.05 and state.fault is None
        assert state.goals["pull_pinky"] == pytest.approx(1.0)
        if kind == "firmata":
            assert not (state.horn_angles or state.motor_torques or state.temperatures or state.diagnoses)
        else:
            assert state.horn_angles["pull_pinky"] == pytest.approx(1.0, abs=0.02)
            assert holds(emulator.state().tensions["tendon_flex_ring"], state.motor_torques["pull_ring"] / 0.017, kind)
            assert state.temperatures["pull_thumb"] == 25 and set(state.diagnoses.values()) == {"ok"}
            assert bool(state.currents) == (kind != "scs")
    assert not any(has_torque(emulator))
    assert not [write for write in emulator.writes if write[1] == "eeprom"]


def test_going_over_from_a_pull_to_a_position_does_not_jerk_the_finger(tmp_path):
    with connected(wired(tmp_path, "hls")) as (emulator, real):
        real.pull(ring=4)
        real.advance(1.0)
        before = emulator.state().angles["servo_ring"]
        real.turn(ring=before)
        for _ in range(10):
            real.advance(0.02)
            assert emulator.state().angles["servo_ring"] == pytest.approx(before, abs=math.radians(3))


@pytest.mark.parametrize("kind", ["sts", "scs", "firmata"])
def test_pull_gives_a_free_finger_that_tension(kind, tmp_path):
    with connected(wired(tmp_path, kind)) as (emulator, real):
        real.pull(index=4)
        real.advance(1 if kind == "firmata" else 3)
        assert emulator.state().tensions[CORD] == pytest.approx(4, abs=1.2 if kind == "scs" else 0.7)


def test_each_fault_of_a_finger_is_diagnosed(tmp_path):
    with connected(wired(tmp_path)) as (emulator, real):
        emulator.add_fault("blocked", "index")
        emulator.add_fault("broken", "middle")
        emulator.add_fault("stretched", "ring", 0.024)
        real.flex(dict.fromkeys(["index", "middle", "ring", "pinky"], 0.8))
        real.advance(1)
        diagnoses = real.state().diagnoses
        expected = {"thumb": "ok", "index": "blocked", "middle": "cord broken", "ring": "gone slack", "pinky": "ok"}
        assert diagnoses == expected


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"servos.pull_ring.id": 9}, r"servo 9 \(pull_ring\) does not answer .* though others do"),
        ({"servos.pull_ring.preset": "xc330-t288"}, "is an xl330-m288, and the spec has xc330-t288. Set servos"),
        ({"hardware.baud": 1_000_000}, "run at 57600 baud, not 1000000. Set hardware.baud to 57600"),
        ({"hardware.baud": 12_345}, "cannot run at 12345 baud"),
        ({"servos.pull_index.open_position": 2000}, "is at 1000, far outside its travel"),
        ({"servos.pull_index.open_position": 5000}, "turns from 0 to 4095"),
    ],
)
def test_a_hand_that_is_not_the_spec_s_is_refused_with_the_cure(change, said, tmp_path):
    spec = wired(tmp_path)
    with emulated(spec) as emulator:
        with pytest.raises(HardwareError, match=said):
            RealHand.connect(spec, port=emulator.port, overrides=change)
        assert not any(has_torque(emulator))
        RealHand.connect(spec, port=emulator.port).close()  # the port was given up


def test_a_port_that_is_missing_busy_or_forbidden_is_refused_with_the_cure(tmp_path, monkeypatch):
    spec = wired(tmp_path)
    with pytest.raises(HardwareError, match=r"no such port\. Plug the adapter in"):
        RealHand.connect(spec, port=tmp_path / "absent")
    with pytest.raises(HardwareError, match="does not open as a serial port"):
        RealHand.connect(spec, port=spec)
    with connected(spec) as (emulator, real):
        with pytest.raises(HardwareError, match="another program is using it"):
            RealHand.connect(spec, port=emulator.port, overrides={"hardware.baud": 1_000_000})
        real.advance(0.7)  # and the first is undisturbed

    def forbidden(*_):  # root may open anything
        raise PermissionError(13, "Permission denied")

    with emulated(spec) as emulator, monkeypatch.context() as patch:
        patch.setattr("serial.serialposix.os.open", forbidden)
        with pytest.raises(HardwareError, match="usermod -aG dialout"):
            RealHand.connect(spec, port=emulator.port)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"hardware.bus": None}, "no hardware.bus"),
        ({"servos.pull_ring.id": None}, "no servos.pull_ring.id. Find it with `tendon-hand commission`"),
        ({"servos.pull_ring.id": 2}, "pull_index has id 2 too"),
        ({"servos.pull_ring.preset": "sg90"}, "sg90 is not a servo of the dynamixel bus"),
        ({}, "no hardware.port. Give `port=`"),
    ],
)
def test_a_spec_without_its_wiring_is_refused(change, said, tmp_path):
    with pytest.raises(InputError, match=said):
        RealHand.connect(wired(tmp_path), overrides=change)
