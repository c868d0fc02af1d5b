import math
import pickle
import shutil

import pytest

from support import OUTSIDE_HANDS, needs_outside_hands, overlay, report
from tendon_hand import HandDescription, TendonHandError
from tendon_hand.analysis.grasp import MAX_SLIP
from tendon_hand.design.scores import score
from tendon_hand.design.search_space import axes_of, grid, split_assignments
from tendon_hand.design.study import Study


def parse_axes(words):
    return axes_of(split_assignments(words))


def study_of(spec, *words, fingers=()):
    axes = parse_axes(words)
    return Study(spec, {}, [axis.key for axis in axes], grid(axes), fingers)


def scores_of(study, *wanted):
    study = study.with_designs(study.designs, frozenset(wanted))
    return [score(study.context, study.spec(number)) for number in range(len(study.designs))]


def test_scores_match_the_closed_forms_of_a_linear_finger(spec):
    arms = "{index_mcp: 0.008, index_pip: 0.008, index_dip: 0.008}"
    text = f"""fingers: {{index: {{fidelity: linear}}}}
joints: {{'index_*': {{frictionloss: 0, preload_deg: 0}}}}
cords: {{'*': {{stiffness: 0}}, tendon_flex_index: {{linear_arms: {arms}}}}}"""
    study = study_of(overlay(spec, text), "joints.index_*.stiffness=0.08", fingers=["index"])
    (got,) = scores_of(study, "closing_force")
    ranges = [joint.travel for joint in study.context.export.hand(study.spec(0)).description.plan.fingers[1].knuckles]
    assert ranges == pytest.approx([math.pi / 2] * 3, abs=1e-4)
    assert got["cord_travel"] == pytest.approx(0.008 * sum(ranges), rel=1e-3)
    force = 0.08 * 0.95 * math.pi / 2 / 0.008
    assert got["closing_force"] == pytest.approx(force, rel=0.03)  # the finger's weight helps a little
    assert got["servo_margin"] == pytest.approx(0.177 / (0.017 * force) - 1, abs=0.03)


def test_a_ball_is_found_that_the_hand_holds_and_a_slippery_hand_drops_it():
    held, dropped = scores_of(study_of(None, "contacts.friction=0.8,0.01", fingers=["index"]), "grasp_held")
    assert held["grasp_held"] and 0 < held["grasp_slip"] < MAX_SLIP
    assert dropped["grasp_held"] is False and dropped["grasp_slip"] is None


def test_the_specs_own_object_is_the_one_that_is_grasped(spec):
    text = "objects: {pea: {radius: 0.03, position: [0.041, -0.002, 0.182]}}"
    study = study_of(overlay(spec, text), "objects.pea.position[0]=0.041,0.3", fingers=["index"])
    assert study.ball is None
    assert [each["grasp_held"] for each in scores_of(study, "grasp_held")] == [True, False]


def test_a_guide_further_from_the_bone_trades_travel_for_force_with_no_file_on_disk(spec):
    study = study_of(spec, "guides.proximal_flex_<finger>.offset[1]=0,0.002", fingers=["index"])
    study = study.with_designs(study.designs)
    sent = pickle.dumps((study.context, [study.spec(0), study.spec(1)]))
    shutil.rmtree(spec.parent)
    context, specs = pickle.loads(sent)
    near, far = (score(context, each) for each in specs)
    assert far["cord_travel"] > near["cord_travel"]
    assert far["fingertip_force"] > near["fingertip_force"]


def test_a_spec_that_is_edited_midway_stops_the_sweep(spec):
    study = study_of(spec, "timestep=0.001")
    spec.write_text(spec.read_text().replace("friction: 0.8", "friction: 0.7"))
    with pytest.raises(TendonHandError, match="changed during the sweep"):
        study.check_spec_is_unchanged()


@needs_outside_hands
@pytest.mark.slow
def test_a_ball_is_found_for_someone_elses_hand(tmp_path):
    adopted = report("adopt", OUTSIDE_HANDS / "takumi_hand/hand.xml", "--out", tmp_path)["spec"]
    first = HandDescription.load(adopted).fingers[:1]
    assert scores_of(study_of(adopted, "contacts.friction=0.8", fingers=first), "grasp_held")[0]["grasp_held"]


def test_a_finger_that_does_not_reopen_is_marked():
    study = study_of(None, "joints.index_dip.frictionloss=0.03", fingers=["index"])
    (stuck,) = scores_of(study)
    assert stuck["works"] is False and stuck["fault"].startswith("index") and stuck["error"] is None
    assert stuck["residual_closure"] > 0.1


def test_closing_time_is_the_horn_s_turn_and_order_follows_the_springs(spec):
    slow = overlay(spec, "drive: servo\nservos: {pull_index: {seconds_per_60_deg: 0.5, stall_torque: 5}}")
    study = study_of(slow, "joints.index_mcp.stiffness=0.02,0.1", fingers=["index"])
    base_first, tip_first = scores_of(study, "closing_time")
    assert base_first["closing_order"] > 0.4 and tip_first["closing_order"] < -0.3
    turn = 0.95 * base_first["cord_travel"] / 0.017
    assert base_first["closing_time"] == pytest.approx(0.5 * turn / math.radians(60), rel=0.08)
