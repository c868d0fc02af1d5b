"""Design figures against the closed forms of a lever: one knuckle, one spring, one constant moment arm."""

import math

import pytest
from routed_hands import STOP, spooled_finger
from synthetic_hands import adopted, model

from support import overlay
from tendon_hand import Hand
from tendon_hand.analysis.closing_force import closing_forces
from tendon_hand.analysis.closing_path import closing_path, hysteresis
from tendon_hand.analysis.design_figures import finger_design

ARM, SPRING, FRICTION, RADIUS, STALL, SLACK, CORD = 0.008, 0.04, 0.004, 0.01, 0.15, 0.002, 5000
LEVER = """<body name="lever"><joint name="knuckle" axis="0 0 1" range="0 90"/>
  <geom type="capsule" size="0.004" fromto="0.04 0 0 0.06 0 0"/><site name="tip" pos="0.06 0 0"/></body>"""
TENDON = f'<fixed name="cord"><joint joint="knuckle" coef="{-ARM}"/></fixed>'


def lever(tmp_path, friction=FRICTION):
    motor = '<motor name="winch" tendon="cord" ctrlrange="-30 0"/>'
    adopted(tmp_path, model(LEVER, TENDON, motor, joints=f'stiffness="{SPRING}" frictionloss="{friction}"'))
    servos = f'servos: {{"*": {{radius: {RADIUS}, stall_torque: {STALL}}}}}'
    spec = overlay(
        tmp_path / "out/hand.yaml", f"{servos}\ncords: {{cord: {{slack: {SLACK}, axial_stiffness: {CORD}}}}}"
    )
    hand = Hand.load(spec)
    return hand, finger_design(hand, hand.fingers[0], Hand.load(spec, drive="servo"))


def test_a_lever_s_figures_are_those_of_its_closed_forms(tmp_path):
    hand, design = lever(tmp_path)
    force, (fit,) = (SPRING * 0.95 * math.pi / 2 + FRICTION) / ARM, design.servos
    reach = math.hypot(*hand.state().fingertips[hand.fingers[0]][:2])
    assert design.reach == pytest.approx(1) and hand.time == 0
    assert design.closing_force == pytest.approx(force, rel=0.01)
    assert design.hysteresis == pytest.approx(2 * FRICTION / SPRING / (math.pi / 2), rel=0.05)
    assert design.cord_travel == pytest.approx(ARM * math.pi / 2, rel=1e-4)
    assert design.fingertip_force == pytest.approx((STALL / RADIUS * ARM - SPRING * math.pi / 4) / reach, rel=0.005)
    assert fit.horn_angle == pytest.approx((ARM * math.pi / 2 + SLACK + force / CORD) / RADIUS, rel=0.005)
    assert design.servo_margin == pytest.approx(STALL / (force * RADIUS) - 1, abs=0.02)
    assert fit.is_strong_enough and fit.turns_far_enough


def test_a_finger_that_friction_holds_open_has_no_closing_force(tmp_path):
    _, design = lever(tmp_path, friction=0.22)
    assert design.closing_force is None and design.servo_margin is None and not design.servos[0].is_strong_enough


def test_capstan_friction_widens_the_loop_and_eats_the_margin(spec):
    smooth = finger_design(Hand.load(spec, drive="servo"), "index")
    rough = finger_design(
        Hand.load(overlay(spec, "cords: {tendon_flex_index: {capstan: 0.1}}"), drive="servo"), "index"
    )
    assert rough.hysteresis > 2 * smooth.hysteresis and rough.servo_margin < smooth.servo_margin - 0.1


def test_the_top_of_the_staircase_gives_the_same_force_as_all_of_it():
    hand = Hand.load(overrides={"joints.ring_*.frictionloss": 0.004})
    paths = {finger: closing_path(hand, finger) for finger in ("ring", "pinky")}
    forces = closing_forces(hand, paths)
    assert forces["ring"] > 1.03 * paths["ring"].closing_tension
    whole = hysteresis(hand, "ring", paths["ring"]).tension_for(paths["ring"].closed)
    assert forces["ring"] == pytest.approx(whole, rel=0.005)


def test_a_spool_s_servo_bears_the_springs_and_not_the_pretension(tmp_path):
    spec = spooled_finger(tmp_path, 1, joints={"index1": {"stiffness": 0.01}}, gravity=0)
    design = finger_design(Hand.load(spec), "index", Hand.load(spec, drive="servo"))
    force = 0.01 * 0.95 * STOP / 0.006
    assert design.closing_force == pytest.approx(force, rel=0.03)
    assert design.servos[0].torque == pytest.approx(force * design.servos[0].horn_radius, rel=0.03)
