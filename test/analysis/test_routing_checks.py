import pytest
from routed_hands import N_PLUS_ONE, one_finger, spooled_finger

from support import succeeds
from tendon_hand import Hand, HandDescription, verify
from tendon_hand.analysis.design_figures import finger_design
from tendon_hand.analysis.finger_trial import try_fingers
from tendon_hand.analysis.routing_checks import check_control, group_freedoms


@pytest.mark.parametrize(
    ("arms", "spring", "freedoms", "independent"),
    [
        (N_PLUS_ONE, 0.0, 2, ("index1", "index2")),
        ({"one": (0.006, 0.004)}, 0.03, 1, ()),
        ({"first": (0.006, 0, 0), "all": (0.006, 0.005, 0.004)}, 0.03, 2, ("index1",)),
        ({"in": (0.005, 0.005), "out": (-0.005, -0.005)}, 0.0, 1, ()),
    ],
)
def test_the_joints_that_can_be_moved_apart(tmp_path, arms, spring, freedoms, independent):
    (group,) = group_freedoms(HandDescription.load(one_finger(tmp_path, arms, spring)))
    assert (group.freedoms, group.independent) == (freedoms, independent)


def test_a_cord_that_would_have_to_push_is_named(tmp_path):
    # `near` is slack once the second joint is further curled than the first.
    two_flexors = one_finger(tmp_path / "a", {"near": (0.006, 0), "far": (0.005, 0.005)}, 0.03)
    (finding,) = check_control(HandDescription.load(two_flexors))
    assert finding.level == "warning" and "near would have to push" in finding.message
    assert not list(check_control(HandDescription.load(one_finger(tmp_path / "b"))))


@pytest.mark.parametrize("make", [one_finger, spooled_finger])
def test_a_finger_with_no_springs_passes_and_is_no_switch(tmp_path, make):
    spec = make(tmp_path, gravity=9.81)
    succeeds("build", "--spec", spec)
    assert "index1" in succeeds("verify", "--spec", spec) and not verify(spec).findings
    assert finger_design(Hand.load(spec), "index").hysteresis < 0.02


def test_the_trial_tries_poses_off_the_closing_curve(tmp_path):
    # `near` is so soft that the other two decide the closure, and friction then decides how the joints share it.
    arms = {"near": (0.006, 0.0), "far": (0.006, 0.006), "back": (-0.006, -0.006), "lift": (-0.006, 0.0)}
    overrides = {f"cords.{name}.axial_stiffness": 100 for name in ("near", "lift")}
    overrides |= {"joints.<knuckle>.frictionloss": 0.004}
    (trial,) = try_fingers(HandDescription.load(one_finger(tmp_path, arms), overrides=overrides))
    assert [step.ok for step in trial.steps[:4]] == [True] * 4
    assert not trial.works and {step.kind for step in trial.steps[4:]} >= {"friction"}
