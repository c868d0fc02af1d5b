from itertools import product
from pathlib import Path

from tendon_hand.cli import sweep as cli_sweep
from tendon_hand.design.results_table import idle_keys
from tendon_hand.design.scores import SCORES
from tendon_hand.design.study import Study
from tendon_hand.design.sweep import SweepResult


def rows(designs, score):
    return [{"design": at, "a": a, "b": b, "force": score(a, b), "error": ""} for at, (a, b) in enumerate(designs)]


def test_a_key_is_idle_only_where_designs_that_differ_in_it_alone_score_alike():
    grid = list(product((1, 2), (3, 4)))
    assert idle_keys(["a", "b"], rows(grid, lambda a, b: a)) == ["b"]
    assert idle_keys(["a", "b"], rows(grid, lambda a, b: max(a + b, 5))) == []
    assert idle_keys(["a", "b"], rows([(1, 3), (2, 4)], lambda a, b: 0)) == []


def test_the_summary_names_the_servos_and_explains_a_force_of_nothing(capsys):
    study = Study(None, {}, [], [None])
    scores = {"fingertip_force": 0.0, "servo_travel_margin": 0.1, "works": True, "fault": None, "error": None}
    row = {"design": 0, **dict.fromkeys(SCORES), **scores}
    result = SweepResult([row], 0, {"name": "ball"}, Path("a.csv"), Path("a.png"), [], study.servos)
    cli_sweep._print_summary(result.to_dict())
    said = capsys.readouterr().out
    assert "SG90 (assumed" in said and "too weak" in said and "0 N" not in said
