import math
import re

import pytest

from support import overlay
from tendon_hand import Hand
from tendon_hand.analysis.checks import check_hand
from tendon_hand.analysis.range_of_motion import sweep_joint


def findings(spec, text, check):
    return [each for each in check_hand(Hand.load(overlay(spec, text))) if each.check == check]


def angle_in(message):
    return float(re.search(r"at (-?\d+)°", message)[1])


def test_the_shipped_hand_has_no_fault(hand):
    assert check_hand(hand) == []
    assert hand.time == 0


def test_a_swept_moment_arm_is_that_of_the_triangle_round_the_knuckle(hand):
    # The guides are 6 mm off the centre line, 8 mm before the knuckle and 22 mm after it.
    first, second = math.hypot(0.008, 0.006), math.hypot(0.022, 0.006)
    swept = sweep_joint(hand, "index", "index_mcp")
    for angle, arm in zip(swept.angles, swept.arms["tendon_flex_index"], strict=True):
        apex = math.pi - math.atan2(6, 8) - math.atan2(6, 22) - angle
        chord = math.sqrt(first**2 + second**2 - 2 * first * second * math.cos(apex))
        assert arm == pytest.approx(first * second * math.sin(apex) / chord, abs=2e-6)


def test_a_flexor_whose_arm_changes_sign_fails_at_the_angle_where_its_guides_line_up(index_spec):
    (found,) = findings(index_spec, "guides: {palm_out_flex_index: {offset: [0.008, 0, 0]}}", "moment_arm")
    assert found.level == "failure" and "tendon_flex_index changes sign with index_mcp" in found.message
    assert angle_in(found.message) == pytest.approx(90 - math.degrees(math.atan2(6, 22)), abs=1)


def test_an_extensor_whose_arm_changes_sign_is_a_warning(index_spec):
    (found,) = findings(index_spec, "guides: {palm_out_ext_index: {offset: [-0.016, 0, 0]}}", "moment_arm")
    assert found.level == "warning" and "tendon_ext_index changes sign with index_mcp" in found.message


def test_an_arm_that_vanishes_is_named(index_spec):
    guides = "guides: {palm_out_flex_index: {offset: [0, -0.006, 0]}, proximal_flex_index: {offset: [0, -0.006, 0]}}"
    (found,) = findings(index_spec, guides, "moment_arm")
    assert found.level == "failure" and "tendon_flex_index vanishes (0.0 mm) with index_mcp at 0°" in found.message


def test_links_that_touch_at_rest_are_named(spec):
    found = findings(spec, "shapes: {index_mcp: {shape: sphere}, middle_mcp: {shape: sphere}}", "touching")
    assert any("index_mcp and middle_mcp touch" in each.message and each.level == "failure" for each in found)


def test_a_spring_too_strong_for_the_drive_is_named(index_spec):
    text = "joints: {index_pip: {stiffness: 1}}"
    (found,) = findings(index_spec, text, "closes")
    assert found.level == "failure" and "index" in found.message and "index_pip at" in found.message


def test_a_finger_that_stays_shut_is_named(index_spec):
    (found,) = findings(index_spec, "joints: {index_dip: {preload_deg: -60}}", "reopens")
    assert found.level == "failure" and "index_dip" in found.message
    assert angle_in(found.message) == pytest.approx(60, abs=3)


def test_a_model_that_is_unstable_at_full_pull_is_named(index_spec):
    text = "timestep: 0.01\njoints: {'index_*': {armature: 0, damping: 0}}"
    found = findings(index_spec, text, "unstable")
    assert "index pulled at 50 N" in found[0].message and re.search(r"index_\w+ at", found[0].message)


def test_a_switch_is_mended_by_the_springs_that_are_proposed(index_spec):
    no_springs = "joints:\n    <knuckle>: {stiffness: 0, preload_deg: 0}"
    found = findings(index_spec, no_springs, "switch")
    assert len(found) == 1 and all("is a switch" in each.message for each in found)
    proposals = "".join(each.message[each.message.index("\n") :] for each in found)
    mended = Hand.load(overlay(index_spec, no_springs + proposals))
    assert check_hand(mended) == []
    assert all(6 < mended.statics.tension(finger, 0.95) < 9 for finger in mended.fingers)


def round_a_pulley(radius, side):
    """The index's extensor, over a pulley on its middle knuckle."""
    return f"""
pulleys: {{drum: {{at: index_pip, radius: {radius}}}}}
guides: {{beside: {{at: index_pip, offset: {side}}}}}
cords:
  tendon_ext_index:
    route: [palm_out_ext_index, proximal_ext_index, {{wrap: drum, side: beside}}, intermediate_out_ext_index]
"""


def test_a_cord_that_runs_well_round_a_pulley_has_no_fault(index_spec):
    assert check_hand(Hand.load(overlay(index_spec, round_a_pulley(0.005, [-0.005, -0.01, 0])))) == []


def test_a_cord_that_cuts_its_pulley_is_named(index_spec):
    # The pulley is wrapped before the knuckle, and the next straight run is in its way as the finger curls.
    text = """
pulleys: {drum: {at: index_pip, offset: [-0.008, 0.014, 0], radius: 0.003}}
cords:
  tendon_flex_index:
    route: [palm_in_flex_index, palm_out_flex_index, drum, proximal_flex_index, intermediate_out_flex_index]
"""
    (found,) = findings(index_spec, text, "pulley")
    assert found.level == "failure" and "tendon_flex_index cuts through its pulley drum with index_pip" in found.message
    assert 10 < angle_in(found.message) < 90


def test_a_guide_inside_its_pulley_is_named(index_spec):
    (found,) = findings(index_spec, round_a_pulley(0.024, [0, -0.04, 0]), "pulley")
    assert "tendon_ext_index cuts through its pulley drum" in found.message and angle_in(found.message) == 0


def test_a_length_that_jumps_is_named(index_spec):
    # The side point turns with the link until it is nearer to the other way round.
    (found,) = findings(index_spec, round_a_pulley(0.005, [0.005, -0.01, 0]), "length_jump")
    assert found.level == "failure" and "tendon_ext_index jumps" in found.message and "index_pip at" in found.message


def test_a_strong_drive_does_not_make_a_finger_a_switch(index_spec):
    assert findings(index_spec, "drives: {pull_index: {max_tension: 400}}", "switch") == []
