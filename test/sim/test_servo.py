import math

import numpy as np
import pytest

from support import FINGERS, ROOT, overlay, replace_in
from tendon_hand import Hand, InputError

CORD, STALL, RADIUS, RATED_SPEED = "tendon_flex_index", 0.177, 0.017, math.radians(60) / 0.12


def blocked(spec, text):
    hand = Hand.load(overlay(spec, f"drive: servo\n{text}"))
    for joint in hand.knuckles["index"]:
        hand.model.joint(joint).range = (0, 1e-9)
    return hand


def tension_after(hand, verb, value):
    getattr(hand, verb)(index=value)
    hand.advance(0.8)
    return hand.state().tensions[CORD]


@pytest.mark.parametrize("fidelity", ["linear", "spatial"])
def test_a_blocked_finger_takes_up_slack_stretches_its_cord_and_stalls_its_servo(spec, fidelity):
    text = f"servos: {{'*': {{backlash_deg: 0}}}}\ncords: {{{CORD}: {{slack: 0.005, axial_stiffness: 1000}}}}"
    hand = blocked(spec, f"{text}\nfingers: {{index: {{fidelity: {fidelity}}}}}")
    assert tension_after(hand, "reel", 0.003) == 0
    assert hand.state().slack[CORD] == pytest.approx(0.002, rel=0.05)
    assert tension_after(hand, "reel", 0.007) == pytest.approx(2, rel=0.05)
    assert tension_after(hand, "reel", 0.05) == pytest.approx(STALL / RADIUS, rel=0.01)
    assert tension_after(hand, "pull", 4) == pytest.approx(4, rel=0.01)
    assert tension_after(hand, "pull", 50) == pytest.approx(STALL / RADIUS, rel=0.01)


def test_a_loaded_horn_lags_by_half_its_backlash_and_its_zero_shifts_the_command(spec):
    cord = f"cords: {{{CORD}: {{slack: 0, axial_stiffness: 100}}}}"
    hand = blocked(spec, f"servos: {{'*': {{backlash_deg: 6, zero_deg: 10}}}}\n{cord}")
    tension_after(hand, "turn", math.radians(50))
    assert math.degrees(hand.state().angles["servo_index"]) == pytest.approx(50 - 10 - 3, abs=0.1)


@pytest.mark.parametrize("load", [0.0, 0.4, 0.8])
def test_a_horn_follows_the_torque_speed_line(spec, load):
    hand = Hand.load(overlay(spec, f"drive: servo\ncords: {{{CORD}: {{slack: 1}}}}"))
    hand.data.joint("servo_index").qfrc_applied = -load * STALL
    hand.turn(index=math.pi)
    hand.advance(0.2)
    assert hand.state().speeds["servo_index"] == pytest.approx((1 - load) * RATED_SPEED, rel=0.04)


def test_a_horn_keeps_to_its_rated_speed_and_its_travel_at_every_step():
    hand = Hand.load(drive="servo")
    for verb, value in [("flex", 1), ("flex", 0), ("turn", 99), ("turn", 1), ("pull", 50), ("pull", 0.1), ("pull", 0)]:
        getattr(hand, verb)(index=value)
        for _ in range(800):
            hand.step()
            state = hand.state()
            assert abs(state.speeds["servo_index"]) < 1.05 * RATED_SPEED
            assert -0.02 < state.angles["servo_index"] < math.pi


def test_each_finger_closes_and_reopens_and_together_they_touch():
    hand = Hand.load(ROOT / "config/servo.yaml")
    for finger in FINGERS:
        for closure, low, high in ((1, 0.9, 1.01), (0, -0.01, 0.01)):
            hand.flex({finger: closure})
            hand.advance(1.2)
            assert low < hand.state().closures[finger] < high
    hand.flex(dict.fromkeys(FINGERS, 1))
    hand.advance(1.5)
    assert hand.state().contact_forces["thumb"] > 0 and min(hand.state().closures.values()) > 0.8


def test_the_shipped_servo_spec_is_what_the_shorthand_means():
    written, short = Hand.load(ROOT / "config/servo.yaml"), Hand.load(drive="servo")
    for hand in (written, short):
        hand.flex(index=0.7)
        hand.advance(0.3)
    assert written.state().angles == short.state().angles
    first = short.model.tendon_adr[short.model.tendon("tendon_ext_ring").id]
    assert short.model.site(short.model.wrap_objid[first]).name == "horn_ext_ring"


def test_the_extensor_is_paid_out_as_the_flexor_is_taken_in():
    hand = Hand.load(drive="servo")
    before = hand.state().lengths
    hand.data.joint("servo_index").qpos = 2.0
    after = hand.state().lengths
    changes = [after[cord] - before[cord] for cord in (CORD, "tendon_ext_index")]
    assert changes == pytest.approx([2 * RADIUS, -2 * RADIUS], rel=0.01)


@pytest.mark.parametrize("fidelity", ["linear", "spatial"])
@pytest.mark.parametrize("attributes", ['axis="0 0 -1" range="-3.14159 0"', 'axis="0 0 1" range="-1.5708 1.5708"'])
def test_a_horn_works_whichever_way_the_cad_has_it(spec, attributes, fidelity):
    robot = spec.parent / "model" / "robot.xml"
    tag = next(line for line in robot.read_text().splitlines() if "<joint" in line and '"servo_index"' in line)
    replace_in(robot, tag, f'<joint name="servo_index" {attributes}/>')
    angles = []
    for hand in (Hand.load(each, drive="servo", fidelity=fidelity) for each in (spec, None)):
        hand.advance(0.2)
        hand.turn(index=1.5)
        hand.advance(1)
        angles.append(list(hand.state().angles.values()))
    np.testing.assert_allclose(*angles, atol=0.01)


def test_bad_servo_settings_are_named(spec, hand):
    for text, said in [
        ("servos: {pull_indx: {radius: 0.01}}", "Did you mean 'pull_index'"),
        ("drive: servo\nservos: {pull_index: {horn: servo_indx}}", "Did you mean 'servo_index'"),
        ("drive: servo\nservos: {pull_ring: {horn: servo_index}}", "pull_index has this horn"),
    ]:
        with pytest.raises(InputError, match=rf"overlay.yaml:\d.*{said}"):
            Hand.load(overlay(spec, text))
    with pytest.raises(InputError, match="no servos"):
        hand.turn(index=1)


def test_friction_on_every_cord_costs_a_servo_its_last_degrees(spec):
    hand = Hand.load(overlay(spec, "cords: {'*': {capstan: 0.15}}"), drive="servo")
    hand.flex(index=1)
    hand.advance(2)
    state = hand.state()
    assert 0.6 < state.closures["index"] < 0.95 and state.tensions[CORD] == pytest.approx(STALL / RADIUS, rel=0.02)


def test_a_cord_is_steady_on_its_horn_or_said_to_chatter(spec):
    def load(stiffness):
        return Hand.load(overlay(spec, f"cords: {{{CORD}: {{axial_stiffness: {stiffness}}}}}"), drive="servo")

    with pytest.warns(UserWarning, match=rf"{CORD} is too stiff.*under 4.4e\+05 N/m"):
        load(1e6)
    hand = load(3e5)
    assert not hand.notes
    tension_after(hand, "flex", 0.5)
    assert tension_after(hand, "flex", 0.5) == pytest.approx(hand.statics.tension("index", 0.5), rel=0.03)


def test_a_travel_that_the_horns_hinge_cuts_short_is_said(spec):
    with pytest.warns(UserWarning, match="pull_index turns only 180°.*servo_index"):
        Hand.load(overlay(spec, "servos: {pull_index: {travel_deg: 300}}"), drive="servo")


@pytest.mark.parametrize(
    ("wired", "bus", "travel_cure", "torque_cure"),
    [
        (False, "aero", "Raise servos.pull_index.radius", "stronger preset"),
        (True, "feetech", "fit a larger horn", "fit a stronger servo"),
        (True, "aero", "tighten its cord", "a cord that rubs"),
    ],
)
def test_a_servo_that_falls_short_gets_a_cure_that_its_owner_can_apply(wired, bus, travel_cure, torque_cure):
    servo = {"travel_deg": 60, "stall_torque": 0.02} | ({"id": 3, "open_position": 0} if wired else {})
    overrides = {f"servos.pull_index.{key}": value for key, value in servo.items()} | {"hardware.bus": bus}
    torque, travel = (note for note in Hand.load(drive="servo", overrides=overrides).notes if "index does not" in note)
    assert travel_cure in travel and torque_cure in torque
    assert ("calibrate" in travel) == wired and ("radius" in travel) != (wired and bus == "aero")
