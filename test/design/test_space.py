import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import FINGERS, overlay
from tendon_hand import InputError
from tendon_hand.design.results_table import best_trade_offs
from tendon_hand.design.search_space import axes_of, grid, sample, split_assignments
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.spec.overrides import spec_entries
from tendon_hand.spec.paths import parse_path


def parse_axes(words):
    return axes_of(split_assignments(words))


def test_a_grid_has_every_combination():
    axes = parse_axes(["joints.*.damping=-0.01:0.03:5", "drive = force, servo"])
    assert grid(axes) == [(each, drive) for each in (-0.01, 0, 0.01, 0.02, 0.03) for drive in ("force", "servo")]


@pytest.mark.parametrize(
    ("word", "values"),
    [
        ("timestep=1e-3,2e-3,0.001", [0.001, 0.002]),
        ("rods.*.elements=16:21:3", [16, 18, 21]),
        ("guides.a.offset=[0,0,0],[0,0.001,0]", [[0, 0, 0], [0, 0.001, 0]]),
        ("cords.a.route=[a, {wrap: b}, c]", [["a", {"wrap": "b"}, "c"]]),
        ("cords.a.pushes=true,false", [True, False]),
    ],
)
def test_values_are_written_as_in_a_spec(word, values):
    assert [value for (value,) in grid(parse_axes([word]))] == values


@given(st.integers(1, 40), st.integers(0, 2**32))
def test_a_sample_is_seeded_and_covers_each_stretch_once(half, seed):
    axes, count = parse_axes(["contacts.friction=1:2", "drive=force,servo"]), 2 * half
    frictions, drives = zip(*(designs := sample(axes, count, seed)), strict=True)
    assert sorted(np.floor((np.array(frictions) - 1) * count)) == list(range(count))
    assert drives.count("servo") == half
    assert designs == sample(axes, count, seed) != sample(axes, count, seed + 1)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["joint.a.damping=1"], "Did you mean 'joints'"),
        (["joints.a.dampng=1"], "Did you mean 'damping'"),
        (["joints.damping=1"], "joints.NAME.KEY"),
        (["model=a,b"], "unknown section"),
        (["timestep[0]=1"], "Leave out the index"),
        (["timestep"], "needs = and its values"),
        (["timestep=1", "timestep=2"], "twice"),
        (["timestep=1:2"], "needs a count"),
        (["timestep=0:1:0.1"], "not a step"),
        (["timestep=0:inf:3"], "finite"),
        (["timestep=1mm:2mm:3"], "no units"),
        (["timestep=0,001"], "decimal comma"),
        (["timestep=.nan"], "cannot read"),
        (["timestep=[1"], "cannot read"),
        (["timestep=&a [1], *a"], "cannot read"),
        (["timestep=" + "[" * 500 + "]" * 500], "cannot read"),
        (["timestep=0:1:1000", "contacts.friction=0:1:1000"], "limit of 100,000"),
    ],
)
def test_a_bad_axis_is_explained(words, said):
    with pytest.raises(InputError, match=said):
        grid(parse_axes(words))


def test_one_part_of_a_value_varies_and_each_entry_keeps_its_others(spec):
    text = "guides: {proximal_flex_ring: {offset: [1, 2, 3]}}\ncords: {tendon_flex_ring: {linear_arms: {ring_mcp: 4}}}"
    base = load_spec(overlay(spec, text))
    keys = ["guides.proximal_flex_<finger>.offset[1]", "guides.*_ring.offset[2]", "cords.*x_ring.linear_arms.ring_pip"]
    entries = spec_entries(base, zip((parse_path(key, "vary") for key in keys), (7, 8, 9), strict=True))
    offsets = {finger: [0, 7, 0] for finger in FINGERS} | {"ring": [1, 7, 8]}
    assert entries["guides"] == {f"proximal_flex_{finger}": {"offset": each} for finger, each in offsets.items()}
    assert entries["cords"] == {"tendon_flex_ring": {"linear_arms": {"ring_mcp": 4, "ring_pip": 9}}}
    for key, said in [("guides.a.offset[3]", "Count from 0"), ("guides.b*.offset[0]", "matches none")]:
        with pytest.raises(InputError, match=said):
            spec_entries(base, [(parse_path(key, "vary"), 0)])


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), unique=True))
def test_the_best_trade_offs_are_those_that_nothing_beats(points):
    unbeaten = [at for at, (x, y) in enumerate(points) if sum(a <= x and b <= y for a, b in points) == 1]
    assert sorted(best_trade_offs(points)) == unbeaten
