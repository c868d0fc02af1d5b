"""`Hand` and `Hands` give the same motion and tensions, for every key of a cord and a drive."""

import numpy as np
import pytest

from support import slow
from tendon_hand import Hand, Hands
from tendon_hand.spec.schema import CordEntry, DriveEntry

FLEXOR, EXTENSOR, DRIVE = "cords.tendon_flex_index", "cords.tendon_ext_index", "drives.pull_index"
OPEN = Hand.load().state().lengths
CASES = {
    "friction": {f"{FLEXOR}.frictionloss": 2, f"{EXTENSOR}.frictionloss": 0.5},
    "coil": {f"{EXTENSOR}.pushes": True, f"{EXTENSOR}.damping": 20, f"{EXTENSOR}.rest_length": 0.2},
    "stops": {
        f"{FLEXOR}.min_length": OPEN["tendon_flex_index"] - 0.012,
        "cords.tendon_ext_ring.max_length": OPEN["tendon_ext_ring"] + 0.004,
    },
    "elastic": {f"{FLEXOR}.stiffness": 80, f"{FLEXOR}.slack": 0.002, f"{FLEXOR}.axial_stiffness": 900},
    "capstan": {f"{FLEXOR}.capstan": 0.15, f"{FLEXOR}.axial_rigidity": 400},
    "arms": {
        f"{EXTENSOR}.route": [],
        f"{EXTENSOR}.arms": {"index_mcp": -0.004, "index_pip": -0.004},
        f"{FLEXOR}.linear_arms": {"index_pip": 0.011},
    },
    "muscle": {f"{EXTENSOR}.stiffening": 2000},
    "spool": {f"{DRIVE}.antagonist": "tendon_ext_index", f"{DRIVE}.pretension": 2},
    "drive": {f"{DRIVE}.max_tension": 6, f"{DRIVE}.flex_tension": 3, f"{DRIVE}.delay": 0.02},
}
QUICK = {case: [("spatial", "force"), ("linear", "servo")] for case in CASES} | {
    "capstan": [("spatial", "servo")],
    "drive": [("rod", "force"), ("linear", "servo")],
}
COURSE = [("pull", 8.0), ("reel", 0.02), ("flex", 0.7), ("pull", 0.0)]


def test_the_cases_cover_every_key_that_acts():
    covered = {path.rpartition(".")[2] for overrides in CASES.values() for path in overrides}
    assert {*CordEntry.model_fields, *DriveEntry.model_fields} - covered == {"width", "color", "cord", "closes", "via"}


def test_they_agree_on_cords_that_run_via_placed_pulleys():
    hand = Hand.load("package://tendon_hand/config/dexterous.yaml")
    hands = Hands(hand.description, 2)
    for each in (hand, hands):
        each.move(index_mcp=0.6)
        each.advance(0.2)
    assert hands.tensions[1] == pytest.approx(list(hand.state().tensions.values()), abs=1e-6)


@pytest.mark.filterwarnings("ignore:.*(cannot express|too stiff)")
@pytest.mark.parametrize(
    ("case", "fidelity", "drive"),
    [
        (pytest.param if (fidelity, drive) in QUICK[case] else slow)(case, fidelity, drive)
        for case in CASES
        for fidelity in ("linear", "spatial", "rod")
        for drive in ("force", "servo")
    ],
)
def test_they_agree(case, fidelity, drive):
    options = {"fidelity": {"index": fidelity}, "drive": drive, "overrides": CASES[case]}
    hand, hands = Hand.load(**options), Hands.load(count=2, threads=1, **options)
    for verb, value in COURSE:
        for each in (hand, hands):
            getattr(each, verb)(index=value, ring=value)
            each.advance(0.06)
        state = hand.state()
        # A batch's `flex` reads its curve from a table, which is off by up to a few micrometres of cord.
        tolerance = 1e-9 if COURSE.index((verb, value)) < 2 else 2e-3
        assert hands.angles[1] == pytest.approx(list(state.angles.values()), abs=tolerance)
        assert hands.tensions[1] == pytest.approx(list(state.tensions.values()), abs=100 * tolerance)
    assert np.abs(hands.angles).max() > 0.01
