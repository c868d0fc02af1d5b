"""Knuckles whose limits reach behind the open pose."""

import math
import re

import pytest
from synthetic_hands import CORDS, MOTORS, TWO, adopted, extensor, model, pulled, works

from support import succeeds


def test_knuckles_that_bend_back_reopen_when_they_are_straight(tmp_path):
    hand, _ = adopted(tmp_path, model(TWO, CORDS, MOTORS).replace('range="0 90"', 'range="-30 90"'))
    assert pulled(hand, {"alpha": 0}, seconds=2).angles["alpha_j1"] == pytest.approx(math.radians(30), abs=0.03)
    succeeds("verify", "--spec", tmp_path / "out" / "hand.yaml")


def test_knuckles_that_would_lock_when_bent_back_keep_their_range_and_open_as_drawn(tmp_path):
    hand, notes = adopted(tmp_path, model(TWO, CORDS, MOTORS).replace('range="0 90"', 'range="-90 90"'))
    assert re.search("Two-way.*alpha_j0, alpha_j1, beta_j0, beta_j1", notes)
    assert hand.description.limits["beta_j1"] == pytest.approx((-math.pi / 2, math.pi / 2), abs=1e-5)
    works(tmp_path, hand)


def test_knuckles_that_bend_back_against_an_elastic_cord_reopen(tmp_path):
    elastics = "".join(extensor(name, more='stiffness="800"') for name in ("alpha", "beta"))
    adopted(tmp_path, model(TWO, CORDS + elastics, MOTORS, joints="").replace('range="0 90"', 'range="-20 90"'))
    succeeds("verify", "--spec", tmp_path / "out" / "hand.yaml")


def test_knuckles_whose_limits_allow_a_whole_turn_still_curl(tmp_path):
    hand, _ = adopted(tmp_path, model(TWO, CORDS, MOTORS).replace('range="0 90"', 'range="-180 180"'))
    angles = pulled(hand, {"alpha": 15}).angles
    assert angles["alpha_j1"] > 1 and abs(angles["beta_j1"]) < 0.1
