import math

import numpy as np
import pytest

from support import cli, overlay, refusal, report
from tendon_hand import Hand, Scene
from tendon_hand.calibration.fidelity_comparison import trace
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.sim.parameters import Parameter, rounded_entries, set_parameters
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.spec.paths import ParameterPath


@pytest.mark.slow
def test_the_fidelities_agree_on_the_index_finger_and_a_fit_can_be_kept(spec):
    mine = overlay(spec, "drive: servo\nfingers: {ring: {fidelity: linear}}")
    result = report("compare", "--spec", mine, "--out", spec.with_name("fit.yaml"), "--write", "linear")
    kept = load_spec(spec.with_name("fit.yaml"))
    assert kept.drive == "servo"
    assert [finger.name for finger in kept.fingers if finger.value.fidelity == "linear"] == ["index", "ring"]
    linear, spatial = (result["fidelities"][name] for name in ("linear", "spatial"))
    assert (result["finger"], result["period"]) == ("index", 3)
    assert spatial["after"]["angle_deg"] < 3 and result["linear_from_spatial"]["after"]["angle_deg"] < 5
    assert all(each["after"][key] < each["before"][key] for each in (linear, spatial) for key in each["after"])
    arms = Hand.load(spec.with_name("fit.yaml"), drive="force").world.tendons["tendon_flex_index"].moment_arms
    for joint, arm in linear["fitted"]["cords"]["tendon_flex_index"]["linear_arms"].items():
        assert abs(arms[joint]) == pytest.approx(arm)


@pytest.mark.slow
def test_the_fidelities_agree_on_the_bench():
    result = report("compare", "--bench")
    assert result["fidelities"]["spatial"]["after"]["angle_deg"] < 3
    assert result["linear_from_spatial"]["after"]["angle_deg"] < 5
    assert "128 elements" in result["notes"][0]
    # On its stops, the cable stretches by whatever of the 0.15 m the curl has not taken, at EA/L.
    half = math.radians(13.5)
    curls = {"linear": 3 * 0.05 * 2 * half, "spatial": 6 * (0.1 * (1 - math.cos(half)) + 0.05 * math.sin(half))}
    for fidelity, curl in curls.items():
        assert result["fidelities"][fidelity]["peak_tension"] == pytest.approx(7854 / 0.8 * (0.15 - curl), rel=0.01)


def test_the_fidelities_scene_curls_three_benches():
    scene = Scene.load("fidelities")
    scene.step(2500)
    angles = [math.degrees(joint.position) for joint in scene.world.joints.values()]
    assert angles == pytest.approx([27] * 9, abs=0.5)


def test_turning_a_knob_is_the_same_as_editing_the_spec(spec):
    linear = overlay(spec, "fingers: {ring: {fidelity: linear}}")
    settings = {
        ("joints", "ring_pip", "stiffness"): 0.06,
        ("joints", "ring_dip", "preload_deg"): 20,
        ("joints", "ring_mcp", "damping"): 0.02,
        ("cords", "tendon_flex_ring", "axial_stiffness"): 2000,
        ("cords", "tendon_flex_ring", "slack"): 0.002,
        ("cords", "tendon_flex_ring", "linear_arms", "ring_mcp"): 0.007,
    }
    knobs, values = [Parameter(ParameterPath(*keys), 0, 1) for keys in settings], list(settings.values())
    turned, edited = Hand.load(linear), Hand(HandDescription(load_spec(linear, rounded_entries(knobs, values))))
    set_parameters(turned, knobs, values)
    first, second = (trace(hand, "ring", {"pull_ring": 0.03}, 1) for hand in (turned, edited))
    np.testing.assert_allclose(first.angles, second.angles, atol=1e-6)


def test_bad_requests_are_refused_before_the_work(spec):
    assert "Did you mean 'ring'" in refusal("compare", "--finger", "rng")
    assert "is an input" in refusal("compare", "--spec", spec, "--out", spec)
    assert cli("compare", "--bench", "--spec", spec).code == 2


def test_a_fit_replaces_neither_another_hands_spec_nor_a_log(spec):
    (log := spec.with_name("run.csv")).write_text("time,pull_index\n0,1\n")
    for path in (spec, log, overlay(spec, "")):
        assert "would be overwritten" in refusal("compare", "--out", path)
