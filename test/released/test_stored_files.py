"""What users stored with a release opens whole today."""

import json
import shutil
from pathlib import Path

import pytest

from support import refusal, replace_in, report, succeeds
from tendon_hand import Hand, World, replay

# As 0.1.0 simulated them, in radians.
ANGLES = {
    "hand.yaml": {"alpha_j0": 0.87325, "alpha_j1": 0.89237, "beta_j0": 0.32784, "beta_j1": 0.35103},
    "calibrated.yaml": {"alpha_j0": 0.44773, "alpha_j1": 0.88872, "beta_j0": 0.32784, "beta_j1": 0.35103},
}


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "moved")


@pytest.mark.parametrize("name", ANGLES)
def test_a_spec_and_a_calibration_move_as_they_did(stored, name):
    hand = Hand.load(stored / "hand" / name)
    hand.pull(alpha=3.0)
    hand.reel(beta=0.005)
    hand.advance(2)
    assert dict(hand.state().angles) == pytest.approx(ANGLES[name], abs=0.002)


def test_a_recording_replays(stored):
    winches = replay(stored / "hand" / "run.csv", spec=stored / "hand" / "real.yaml")
    assert len(winches.angles) == 4
    assert len(winches.tensions) == 2
    assert winches.rms["angles"] < 0.002
    assert winches.rms["tensions"] < 0.01
    servos = replay(stored / "shipped.csv", drive="servo")
    assert servos.angles["index_pip"].measured.max() > 0.5
    assert servos.rms["angles"] < 0.005


def test_a_recording_calibrates(stored):
    folder = stored / "hand"
    succeeds("calibrate", folder / "run.csv", "--spec", folder / "hand.yaml", "--out", folder / "again.yaml")
    stiffness = Hand.load(folder / "again.yaml").model.joint("alpha_j0").stiffness[0]
    assert stiffness == pytest.approx(0.06, rel=0.02)


def test_an_exported_world_moves_as_it_did(stored):
    world = World.load(stored / "world.xml")
    world.step(500)
    assert world.tendons["cord"].length == pytest.approx(1.037635, rel=1e-4)


def test_a_build_stamp_tells_an_edit_from_none(stored):
    spec = stored / "hand" / "hand.yaml"
    edited = shutil.copytree(spec.parent, stored / "edited")
    replace_in(edited / "model" / "robot.xml", 'stiffness="0.04"', 'stiffness="0.07"')
    assert "0.07" in refusal("build", "--spec", edited / "hand.yaml")
    replace_in(spec, "stiffness: 0.04", "stiffness: 0.05")
    succeeds("build", "--spec", spec)
    assert 'stiffness="0.05"' in (spec.parent / "model" / "robot.xml").read_text()


def test_a_sweep_resumes(stored):
    folder = stored / "hand"
    journal = folder / "sweep" / "journal.jsonl"
    header, first, second = journal.read_text().splitlines(keepends=True)
    journal.write_text(header + first)
    arguments = ["--spec", folder / "hand.yaml", "--out", journal.parent, "--finger", "alpha", "--workers", 1]
    kept, scored = report("sweep", *arguments, "--vary", "joints.<knuckle>.stiffness=0.03,0.05")["rows"]
    assert journal.read_text().startswith(header + first)
    assert len(journal.read_text().splitlines()) == 3
    assert kept.items() >= json.loads(first).items()
    assert scored["closing_force"] == pytest.approx(json.loads(second)["closing_force"], rel=0.01)
