import json
import shutil
from dataclasses import replace

import pytest

from support import OUTSIDE_HANDS, needs_outside_hands, overlay, refusal, replace_in, report, slow, succeeds
from tendon_hand import Hand
from tendon_hand.analysis.design_figures import finger_design, servos_named
from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.finger_trial import FingerTrial, TrialStep
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.view.plots.report_answers import answers

pytest.importorskip("matplotlib", reason="the `plot` extra is not installed")


@pytest.fixture
def short_spec(spec):
    replace_in(spec, "  middle:\n  ring:\n  pinky:\n", "")
    return spec


def test_the_page_needs_no_other_file_and_names_what_is_wrong(browser, short_spec, tmp_path):
    weak = overlay(short_spec, "servos: {pull_index: {stall_torque: 0.05}}\njoints: {thumb_ip: {frictionloss: 0.03}}")
    weak = weak.rename(weak.with_name("<script>x.yaml"))
    numbers = report("report", "--spec", weak, "--out", tmp_path / "report.html")
    assert numbers["fingers"]["index"]["servo_margin"] < 0 < numbers["fingers"]["index"]["servos"][0]["travel_margin"]

    browser.page.goto((tmp_path / "report.html").as_uri())
    text = browser.page.inner_text("body")
    assert "<script>x.yaml" in text and browser.page.locator("script").count() == 0
    assert "Not for index (-" in text and "thumb does not reopen" in text
    assert f"{numbers['fingers']['index']['closing_force']:.2f}" in text
    assert numbers["drive"] == "force" and "figures are for the force drive" in text
    plots = "[...document.querySelectorAll('section img')]"
    assert browser.page.evaluate(f"{plots}.map(i => i.naturalWidth > 0)") == [True] * 18

    browser.page.set_viewport_size({"width": 390, "height": 844})
    edges = browser.page.evaluate("[...document.querySelectorAll('body *')].map(e => e.getBoundingClientRect().right)")
    assert max(edges) <= 390
    assert min(browser.page.evaluate(f"{plots}.map(i => i.width / i.naturalWidth)")) > 0.9
    assert [url for url in browser.requests if not url.startswith("data:")] == [browser.page.url]


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ("joints: {<knuckle>: {frictionloss: 1}}", "50 N, pulled slowly, friction stops it"),
        slow("drives: {pull_thumb: {max_tension: 0.1}}", "does not move it"),
        slow("servos: {pull_thumb: {stall_torque: 0.01}}", "thumb has no fingertip force"),
    ],
)
def test_a_figure_that_is_missing_or_zero_is_explained(short_spec, entries, said):
    replace_in(short_spec, "  index:\n", "")
    assert said in " ".join(report("report", "--spec", overlay(short_spec, entries))["notes"])


def test_the_report_names_the_servo_drive(short_spec):
    replace_in(short_spec, "  index:\n", "")
    numbers = report("report", "--spec", short_spec, "--drive", "servo")
    assert numbers["drive"] == "servo" and numbers["servos"].startswith("SG90 (assumed")
    assert [text[:3] for text in numbers["answers"].values()][:5] == ["Yes", "Yes", "SG9", "Yes", "Yes"]


def test_each_question_keeps_its_answer_when_others_fail(short_spec):
    hand = Hand.load(short_spec, drive="servo")
    design = finger_design(hand, "index")
    (fit,) = design.servos
    weak = replace(design, servos=(replace(fit, torque=1.004 * fit.stall_torque, torque_margin=-0.004),))
    unknown = replace(design, closing_force=None, servos=(replace(fit, torque=None, torque_margin=None),))
    steps = (TrialStep("flex 1", True, 0.99), TrialStep("reopens", False, 0.3, "friction"))
    findings = [Finding("failure", "reopens", "thumb does not reopen", "thumb")]
    lines = answers([FingerTrial("thumb", steps)], {"index": weak, "thumb": unknown}, "SG90", findings)
    closes, reopens, servos, strong, far, verified = (each.text for each in lines)
    assert (closes, reopens, servos) == ("Yes.", "No: thumb stays 30% closed.", "SG90.")
    assert strong.startswith("Not for index (-0.4%). Not known for thumb")
    assert far.startswith("Yes") and verified.startswith("No: 1 failure")


def test_servos_are_named_as_the_spec_gives_them(short_spec):
    named = load_spec(overlay(short_spec, "servos: {pull_index: {preset: sts3215}, pull_thumb: {stall_torque: 0.05}}"))
    assert servos_named(named, ["pull_index"]) == "STS3215"
    assert (
        servos_named(named, ["pull_index", "pull_thumb"])
        == "a servo of 0.05 N·m for pull_thumb; STS3215 for pull_index"
    )


def test_reexport_refreshes_the_report_unless_it_is_a_dry_run(short_spec, tmp_path):
    replace_in(short_spec, "  index:\n", "")
    succeeds("build", "--spec", short_spec)
    page, export = tmp_path / "report.html", shutil.copytree(short_spec.parent / "model", tmp_path / "export")
    words = ("reexport", "--spec", short_spec, "--from", export, "--report", page, "--json")
    succeeds(*words, "--dry-run")
    assert not page.exists()
    assert json.loads(succeeds(*words))["accepted"] and "<h2>thumb</h2>" in page.read_text()


def test_it_overwrites_only_a_page(spec):
    assert ".html" in refusal("report", "--spec", spec, "--out", spec)


@needs_outside_hands
@pytest.mark.parametrize("model", ["aero_hand/right_hand.xml", "takumi_hand/hand.xml"])
@pytest.mark.slow
def test_it_works_for_other_people_s_hands(model, tmp_path):
    adopted = report("adopt", OUTSIDE_HANDS / model, "--out", tmp_path / "hand")
    fingers = report("report", "--spec", adopted["spec"])["fingers"]
    assert fingers.keys() == adopted["fingers"].keys()
    assert all(each["cord_travel"] > 0.005 and each["servos"] and each["moment_arms"] for each in fingers.values())
    servos = [servo for each in fingers.values() for servo in each["servos"]]
    # Their horns are sized by us, from the stroke. Slack and stretch use up the margin of the Aero's shortest cord.
    assert all(servo["horn_angle"] < 1.01 * servo["travel"] for servo in servos)
    assert 1 < fingers["index"]["closing_force"] < 50
    if "aero" in model:  # its maker measured 45.53 mm on the real hand
        assert fingers["index"]["cord_travel"] == pytest.approx(0.04553, abs=0.001)
