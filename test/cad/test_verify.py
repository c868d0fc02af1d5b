import json

import pytest
from cad_support import named, rewrite, setting

from support import cli, overlay, refusal, replace_in, report
from tendon_hand import verify


def failures(spec):
    outcome = cli("verify", "--spec", spec, "--json")
    verdict = json.loads(outcome.out)
    assert outcome.code == 1 and not verdict["ok"]
    return "\n".join(
        f"{each['check']}: {each['message']}" for each in verdict["findings"] if each["level"] == "failure"
    )


def test_the_shipped_hand_passes():
    counts = {"fingers": 5, "joints": 20, "tendons": 10, "motors": 5}
    said = report("verify")
    assert [group["freedoms"] for group in said.pop("groups")] == [1] * 5
    assert said == {"ok": True, "findings": [], "counts": counts}


def test_stale_files_are_only_a_warning(spec):
    replace_in(spec, "stiffness: 15", "stiffness: 16")
    assert [(each["level"], each["check"]) for each in report("verify", "--spec", spec)["findings"]] == [
        ("warning", "stale")
    ]


def test_edits_and_missing_names_are_each_named(spec):
    def edit(root):
        setting("joint", "ring_pip", damping="0.5")(root)
        setting("motor", "pull_ring", ctrlrange="-9 9")(root)
        root.find("tendon").remove(named(root, "spatial", "tendon_ext_pinky"))

    rewrite(spec.parent / "model" / "robot.xml", edit)
    message = failures(spec)
    assert 'joint ring_pip: damping is "0.5", and was built as "0.01"' in message
    assert 'motor pull_ring: ctrlrange is "-9 9", and was built as "-50 50"' in message
    assert "has 9 tendons, and the spec 10. Missing: tendon_ext_pinky" in message


def test_an_export_that_was_never_built_fails(spec):
    rewrite(spec.parent / "model" / "robot.xml", lambda root: root.remove(root.find("custom")))
    assert "unbuilt:" in failures(spec)


def test_an_overlay_is_swept_as_it_runs(spec):
    message = refusal("verify", "--spec", overlay(spec, "drives: {pull_ring: {max_tension: 1, flex_tension: 1}}"))
    assert "failure: ring does not close" in message and "pull_ring.max_tension" in message and "stale" not in message


@pytest.mark.parametrize("file", ["robot.xml", "tendons.xml", "scene.xml", "assets/palm.stl"])
def test_a_file_that_does_not_load_is_a_failure_in_json_too(spec, file):
    (spec.parent / "model" / file).write_text("<broken")
    assert file.removeprefix("assets/") in failures(spec)


def test_its_data_is_what_the_verb_prints(spec):
    assert verify(spec).to_dict() == report("verify", "--spec", spec)
