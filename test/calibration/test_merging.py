"""Fingers can be calibrated one at a time, into one file."""

from functools import partial

import pytest

from tendon_hand import InputError
from tendon_hand.calibration.merging import merged_calibrations
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.spec.overlay import merged, write_overlay


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine.yaml"


def save(path, joint, base=None, choices=None, force=False, **values):
    intervals = {"joints": {joint: {key: [value / 2, value * 2] for key, value in values.items()}}}
    record = {"logs": [f"{joint}.csv"], "intervals": intervals, "undetermined": [f"joints.{joint}.armature"]}
    draws = [{"path": f"joints.{joint}.{key}", "mean": value, "factors": [0.001]} for key, value in values.items()]
    record["distributions"] = {joint.partition("_")[0]: draws[:1]}
    entries = {**(choices or {}), "joints": {joint: values}, "calibration": record}
    merge = partial(merged_calibrations, path=path, refitted={("joints", joint)}, was_loaded=base == path)
    write_overlay(path, base, entries, "A fit.", merge=merge, force=force)
    return load_spec(path).files[-1][0]


@pytest.mark.parametrize("is_the_spec", [False, True])
def test_a_second_finger_keeps_the_first(mine, is_the_spec):
    first = save(mine, "index_mcp", stiffness=0.06)
    both = save(mine, "ring_mcp", mine if is_the_spec else None, stiffness=0.03)
    assert {name: entry.stiffness for name, entry in both.joints.items()} == {"index_mcp": 0.06, "ring_mcp": 0.03}
    assert both.calibration.intervals["joints"]["index_mcp"] == {"stiffness": (0.03, 0.12)}
    assert both.calibration.logs == ["index_mcp.csv", "ring_mcp.csv"] and len(both.calibration.undetermined) == 2
    assert both.calibration.distributions.keys() == {"index", "ring"}
    assert both.extends == first.extends


@pytest.mark.parametrize(("is_the_spec", "keys"), [(False, {"stiffness"}), (True, {"stiffness", "damping"})])
def test_a_refitted_finger_keeps_only_the_values_that_its_fit_began_from(mine, is_the_spec, keys):
    save(mine, "ring_mcp", stiffness=0.03)
    save(mine, "index_mcp", stiffness=0.06, damping=0.02)
    again = save(mine, "index_mcp", mine if is_the_spec else None, stiffness=0.05)
    assert again.joints["index_mcp"].model_fields_set == keys
    assert again.calibration.intervals["joints"]["index_mcp"].keys() == keys


@pytest.mark.parametrize(
    "change", [{"choices": {"drive": "servo"}}, {"base": "package://tendon_hand/config/servo.yaml"}]
)
def test_fits_of_different_hands_are_not_mixed(mine, change):
    save(mine, "index_mcp", stiffness=0.06)
    save(mine, "index_mcp", stiffness=0.05, **change)  # a rerun, which loses no finger
    with pytest.raises(InputError, match="left as it is"):
        save(mine, "ring_mcp", stiffness=0.03)
    assert list(save(mine, "ring_mcp", force=True, stiffness=0.03).joints) == ["ring_mcp"]


def test_an_edited_spec_is_not_added_to_even_with_force(mine):
    save(mine, "index_mcp", stiffness=0.06)
    mine.write_text(mine.read_text() + "# measured by hand\n")
    with pytest.raises(InputError, match="is an input"):
        write_overlay(mine, mine, {"drive": "servo"}, "A fit.", merge=merged, force=True)
