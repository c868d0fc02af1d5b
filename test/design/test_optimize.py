"""The search on closed forms, and then the verb on the hand."""

import json
import math
import shutil

import pytest
from calibration_support import SMALL_HAND

from support import overlay, refusal, succeeds
from tendon_hand import Hand, InputError, optimize
from tendon_hand.design.goal import parse_goal
from tendon_hand.design.proposals import propose
from tendon_hand.design.scores import failure
from tendon_hand.design.search_space import axes_of

pytest.importorskip("optuna", reason="the `sweep` extra is not installed")
pytest.importorskip("distributed", reason="the `sweep` extra is not installed")

SQUARE = axes_of({"joints.*.damping": (0, 1), "joints.*.armature": (0, 1)})


def outcome(**scores):
    return failure("") | {"works": True, "error": None} | scores


def search(axes, goal, score, count):
    designs = []
    while len(designs) < count:
        designs += propose(axes, goal, designs, [score(*design) for design in designs], 4, seed=0)
    return designs, [score(*design) for design in designs]


def test_it_closes_in_on_an_optimum_that_lies_on_a_bound():
    goal = parse_goal(["reach"], [], ["cord_travel<=0.5"])
    _, outcomes = search(SQUARE, goal, lambda x, y: outcome(reach=x + 2 * y, cord_travel=math.hypot(x, y)), 100)
    assert outcomes[goal.front(outcomes)[0]]["reach"] == pytest.approx(0.5 * math.sqrt(5), rel=0.02)


def test_choices_and_counts_vary_too():
    axes = axes_of({"servos.*.preset": "sg90,mg90s", "rods.*.elements": "16:40"})
    goal = parse_goal([], ["reach"], [])
    designs, outcomes = search(
        axes, goal, lambda kind, count: outcome(reach=abs(count - 23) + 9 * (kind == "sg90")), 32
    )
    assert designs[goal.front(outcomes)[0]] == ("mg90s", 23)


def test_the_front_leaves_out_what_is_beaten_or_does_not_work():
    goal = parse_goal(["reach"], ["cord_travel"], [])
    pairs = [(1, 1), (8, 2), (7, 3), (10, 9), (None, 0)]
    outcomes = [outcome(reach=reach, cord_travel=travel) for reach, travel in pairs]
    outcomes.append(outcome(reach=99, cord_travel=0, works=False))
    assert (front := goal.front(outcomes)) == [3, 1, 0]
    assert goal.compromise(outcomes, front) == 1


def test_the_bound_that_is_in_the_way_is_named():
    goal = parse_goal(["reach"], [], ["closing_time<0.1", "cord_travel <= 0.05"])
    outcomes = [outcome(reach=1, closing_time=time, cord_travel=0.04) for time in (0.4, 0.3)]
    said = goal.obstacle([*outcomes, outcome(reach=1, closing_time=0.05, cord_travel=0.04, works=False)])
    assert "closing_time<=0.1 is in the way: the nearest design has 0.3." in said and "cord_travel" not in said
    assert "None works. The nearest: stuck" in goal.obstacle([outcome(works=False, fault="stuck")])


def test_default_margins_yield_to_the_user_and_to_a_hand_that_works_with_less():
    goal = parse_goal(["reach"], [], ["residual_closure<=0.1"])
    fist = outcome(full_closure=0.74, residual_closure=0)
    assert list(map(str, goal.with_margins(fist).bounds)) == ["works", "residual_closure<=0.1", "full_closure>=0.73"]
    assert str(goal.with_margins(fist | {"works": False}).bounds[-1]) == "full_closure>=0.95"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({}, "give 1 to 4 different scores"),
        ({"maximize": ["reach"], "minimize": ["reach"]}, "different scores"),
        ({"maximize": "fingertip_forse"}, "Did you mean 'fingertip_force'"),
        ({"maximize": "reach", "require": ["closing_time"]}, "in quotes"),  # as a shell leaves closing_time<0.4
        ({"maximize": "reach", "require": ["closing_time<=400ms"]}, "SI units"),
        ({"maximize": "reach", "require": ["closing_time<=nan"]}, "cannot read"),
        ({"maximize": "reach", "designs": 0}, "designs"),
    ],
)
def test_mistakes_are_refused_before_any_work(arguments, said, tmp_path):
    with pytest.raises(InputError, match=said):
        optimize({"timestep": (0.001, 0.002)}, out=tmp_path / "best.yaml", **arguments)
    assert not list(tmp_path.iterdir())


def test_the_winner_works_and_an_interrupted_search_resumes_to_the_same(index_spec, scheduler):
    spec = overlay(index_spec, "drive: servo\nobjects: {ball: {radius: 0.03, position: [0.041, -0.002, 0.182]}}")
    out = spec.with_name("best.yaml")
    journal = spec.with_name("best_search") / "journal.jsonl"
    radius = "servos.pull_index.radius"
    words = ("optimize", "--spec", spec, "--out", out, "--finger", "index", "--vary", f"{radius}=0.009:0.018")
    words += ("--maximize", "fingertip_force", "--scheduler", scheduler, "--designs", 8)
    result = optimize(
        {radius: (0.009, 0.018)},
        spec=spec,
        out=out,
        fingers="index",
        maximize="fingertip_force",
        scheduler=scheduler,
        designs=8,
    )
    assert {row["works"] for row in result.rows} == {True, False}
    assert max(row["fingertip_force"] for row in result.rows) > result.after["fingertip_force"]
    assert result.after["fingertip_force"] > 1.3 * result.before["fingertip_force"]
    (cost,) = json.loads(json.dumps(result.to_dict()))["tolerances"]
    assert cost["tolerance"] == 0.0002
    assert 0.96 < cost["scores"]["fingertip_force"] / result.after["fingertip_force"] < 0.99
    hand = Hand.load(out)
    hand.world.bodies["ball"].remove()
    for closure in (1.0, 0.0):
        hand.flex(index=closure)
        hand.advance(1.5)
        assert hand.state().closures["index"] == pytest.approx(closure, abs=0.051)

    whole = journal.read_text()
    journal.write_text(whole[:-30])
    assert "8 designs (7 from an earlier run)" in succeeds(*words)
    assert journal.read_text() == whole
    assert "What differs: aims or bounds" in refusal(*words, "--require", "reach>=0.5")


def test_the_winner_breaks_no_finger_that_was_left_out(tmp_path, scheduler):
    """The spring is what opens the second finger, and the weaker it is the less tension closes the first."""
    hand = shutil.copytree(SMALL_HAND.parent, tmp_path / "hand") / "hand.yaml"
    spec = overlay(hand, "joints: {'*': {preload_deg: 30}, beta_*: {frictionloss: 0.004, preload_deg: 8}}")
    vary = {"joints.<knuckle>.stiffness": [0.01, 0.045]}
    options = {"fingers": "alpha", "minimize": "closing_force", "designs": 2, "batch": 2, "scheduler": scheduler}
    result = optimize(vary, spec=spec, out=tmp_path / "best.yaml", seed=4, **options)
    assert list(result.values.values()) == [0.045]
    (weak,) = (row for row in result.rows if not row["works"])
    assert weak["fault"].startswith("beta") and weak["closing_force"] < result.after["closing_force"]
