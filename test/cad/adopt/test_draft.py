from hypothesis import given
from hypothesis import strategies as st

from tendon_hand.cad.adopt.draft import Draft, spec_text
from tendon_hand.spec.hand_spec import load_spec

FINGERS = ("a", "a_b", "c")
KNUCKLES = [f"{finger}_{link}" for finger in FINGERS for link in (1, 2)]
TUNING = st.fixed_dictionaries({"stiffness": st.sampled_from([0, 1, 1, 2]), "damping": st.sampled_from([3, 3, 4])})


@given(st.lists(TUNING, min_size=10, max_size=10), st.lists(st.booleans(), min_size=3, max_size=3))
def test_folding_a_spec_changes_no_value(tmp_path, tunings, detours):
    joints = dict(zip([*KNUCKLES, "wrist"], tunings, strict=False))
    cords = {
        f"cord_{finger}": {"route": [f"in_{finger}", *["in_c"] * detour, f"end_{finger}"]} | tuning
        for finger, detour, tuning in zip(FINGERS, detours, tunings[7:], strict=True)
    }
    drives = {f"pull_{finger}": {"cord": f"cord_{finger}", "closes": finger} for finger in FINGERS}
    fingers = {finger: {"knuckles": [f"{finger}_1", f"{finger}_2"]} for finger in FINGERS}
    text = spec_text(Draft(0.001, fingers, joints, cords, drives), "model.xml", ["a note\nversion: 3"])
    (tmp_path / "model").mkdir(exist_ok=True)
    for name in ("model/robot.xml", "model/scene.xml", "hand.yaml"):
        (tmp_path / name).write_text(text)
    spec = load_spec(tmp_path / "hand.yaml")
    for settings, entries in (spec.joints.settings(joints), joints), (spec.cords, cords), (spec.drives, drives):
        assert {each.name: each.value.model_dump(include=set(entries[each.name])) for each in settings} == entries
    assert "pull_<finger>" in text and "pull_c" not in text
