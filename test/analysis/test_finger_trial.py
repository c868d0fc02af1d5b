import pytest
from wrist_hand import wrist_hand

from support import overlay
from tendon_hand import HandDescription, verify
from tendon_hand.analysis.finger_trial import try_fingers
from tendon_hand.cad.build import build

SERVO = {"drive": "servo"}
NO_ANTAGONIST = {"drives.pull_extensor.max_tension": 1e-3}


def first_failure(spec, overrides):
    (trial,) = try_fingers(HandDescription.load(spec, overrides=overrides), ["index"])
    return next((step for step in trial.steps if not step.ok), None)


@pytest.mark.parametrize(
    ("overrides", "step", "kind", "key"),
    [
        (SERVO | {"servos.pull_index.stall_torque": 0.005}, "flex 0.5", "torque", "servos.pull_index"),
        (SERVO | {"servos.pull_index.radius": 0.004}, "flex 1", "travel", "servos.pull_index.radius"),
        ({"drives.pull_index.flex_tension": 5}, "flex 1", "tension", "drives.pull_index.flex_tension"),
        ({"drives.pull_index.max_tension": 5}, "flex 1", "tension", "drives.pull_index.max_tension"),
        ({"drives.pull_index.flex_tension": 9, "cords.flexor.frictionloss": 6}, "flex 0.5", "friction", "cords.flexor"),
        ({"cords.extensor.max_length": 0.012}, "flex 1", "cord_limit", "cords.extensor.max_length"),
        ({"cords.flexor.arms": {"first": 0.006}}, "flex 1", "moment_arm", "cords.flexor"),
        (NO_ANTAGONIST | {"joints.second.preload_deg": -30}, "rests open", "routing", "spring that moves second"),
        (NO_ANTAGONIST | {"joints.second.frictionloss": 0.01}, "reopens", "friction", "joints.second"),
        (NO_ANTAGONIST | {"joints.second.damping": 0.1}, "reopens", "damping", "joints.second"),
    ],
)
def test_a_planted_fault_is_named_with_its_key(tmp_path, overrides, step, kind, key):
    failure = first_failure(wrist_hand(tmp_path), overrides)
    assert (failure.name, failure.kind) == (step, kind) and key in failure.cause


def test_the_scene_is_not_in_the_way(tmp_path):
    spec = wrist_hand(tmp_path, scene='<geom type="box" size="0.01 0.1 0.1" fromto="0.025 0 0.17 0.025 0 0.3"/>')
    assert first_failure(spec, {"shapes.<knuckle>.shape": "capsule"}) is None


@pytest.mark.parametrize(("entry", "word"), [("stall_torque: 0.1", "torque"), ("travel_deg: 90", "travel")])
def test_verify_and_the_notes_name_a_servo_that_falls_short(index_spec, entry, word):
    build(index_spec)
    changed = overlay(index_spec, f"drive: servo\nservos: {{pull_index: {{{entry}}}}}")
    (failure,) = verify(changed).failures
    (note,) = HandDescription.load(changed).notes
    assert failure.subject == "index" and word in failure.message and "pull_index" in note and word in note
