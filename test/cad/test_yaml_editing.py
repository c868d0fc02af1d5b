import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from support import ROOT
from tendon_hand import InputError
from tendon_hand.cad.yaml_editing import with_value

TEXT = """# top
flow: {a: {x: 1}, b: {}, c: }  # beside
block:
    a:
        x: 1  # one
        y:
          - p  # first
          - q
    b:   # empty
    c: {y: [p,
            q]}

# about the next
empty:
last: {}"""
KEYS = st.tuples(
    st.sampled_from(["flow", "block", "empty", "last", "new"]),
    st.sampled_from(["a", "b", "c", "*", "two words: é", "true", "1"]),
    st.sampled_from(["x", "y", "z"]),
)


@given(st.dictionaries(KEYS, st.floats(-1e9, 1e9) | st.just(["r", "s t"]), min_size=1, max_size=6))
def test_each_value_is_set_and_every_comment_stays(values):
    text = TEXT
    for keys, value in values.items():
        text = with_value(text, keys, value)
    data = YAML().load(text)
    assert all(data[section][name][key] == value for (section, name, key), value in values.items())
    assert all(f"# {word}" in text for word in ("top", "beside", "one", "first", "empty", "about the next\nempty:"))


def test_a_value_that_other_entries_share_is_not_changed_under_them():
    with pytest.raises(InputError, match="alias"):
        with_value("a: &shared {x: 1}\nb: *shared\n", ["a", "x"], 2.0)


@pytest.mark.parametrize("spec", ["hand", "servo", "pinch"])
def test_only_the_edited_line_of_a_shipped_spec_changes(spec):
    text = (ROOT / f"config/{spec}.yaml").read_text()
    assert with_value(text, ["timestep"], 1e-5).replace("timestep: 1e-05\n", "") == re.sub(r"timestep: .*\n", "", text)


LAID_OUT = """---
a:    { x:   1.50,   # inside
        y: [ p,  # first
             q,
             r ] }
b:
   y:
   - p    # first
   # between
   - 'q'
   - r
c:  [0.5,   1, 0]
"""


@pytest.mark.parametrize(
    ("keys", "value", "old", "new"),
    [
        ("a.x", 2.0, "1.50", "2"),
        ("a.z", 0.5, "r ] }", "r ], z: 0.5 }"),
        ("a.y", ["p", "s", "r"], " q,", " s,"),
        ("a.y", ["p", "r"], "             q,\n", ""),
        ("a.y", ["q", "r"], "[ p,  # first", "[   # first"),
        ("a.y", ["o", "p", "q", "r"], "[ p", "[ o, p"),
        ("b.y", ["o", "p", "q", "r"], "   - p", "   - o\n   - p"),
        ("b.y", ["p", "s", "t", "q", "r"], "   # between", "   - s\n   - t\n   # between"),
        ("b.y", ["p", "r"], "   - 'q'\n", ""),
        ("b.z", 1.0, "   - r\n", "   - r\n   z: 1\n"),
        ("c", [0.5, 1.0, 1.0], "1, 0]", "1, 1]"),
        ("c", [0.5, 1.0], "1, 0]", "1]"),
    ],
)
def test_nothing_but_the_value_changes_in_a_file_that_was_laid_out_by_hand(keys, value, old, new):
    assert with_value(LAID_OUT, keys.split("."), value) == LAID_OUT.replace(old, new)


@given(st.sampled_from("ab"), st.lists(st.sampled_from(["p", "q", "r", "s", "t, u"]), min_size=1, max_size=6))
def test_any_list_is_set_with_its_comments_in_their_order(name, items):
    edited = with_value(LAID_OUT, [name, "y"], items)
    assert YAML().load(edited)[name]["y"] == items
    assert re.findall("#.*", edited) == re.findall("#.*", LAID_OUT)
