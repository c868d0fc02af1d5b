"""What users stored with a release opens whole today."""

import json
import math
import shutil
import warnings
from pathlib import Path

import pytest

from support import refusal, replace_in, report, succeeds
from tendon_hand import Hand, HandDescription, Hands, World, read_log, replay
from tendon_hand.spec.dimensions import read_dimensions
from tendon_hand.spec.hand_spec import load_spec
from tendon_hand.vision.operator_profile import OperatorProfile

# As each release simulated them, in radians, or metres for a slider.
ANGLES = {
    "0.1.0": {
        "hand.yaml": {"alpha_j0": 0.87325, "alpha_j1": 0.89237, "beta_j0": 0.32784, "beta_j1": 0.35103},
        "calibrated.yaml": {"alpha_j0": 0.44773, "alpha_j1": 0.88872, "beta_j0": 0.32784, "beta_j1": 0.35103},
    },
    "0.2.0": {
        "hand.yaml": {"alpha_j0": 0.87325, "alpha_j1": 0.89237, "beta_slide": 0.00696, "lift": 0},
        "real.yaml": {"alpha_j0": 0.44773, "alpha_j1": 0.88872, "beta_slide": 0.00462, "lift": 0.00998},
        "calibrated.yaml": {"alpha_j0": 0.44772, "alpha_j1": 0.88871, "beta_slide": 0.00456, "lift": 0},
        "best.yaml": {"alpha_j0": 0.96239, "alpha_j1": 0.98042, "beta_slide": 0.00696, "lift": 0},
    },
    "0.3.0": {
        "calibrated.yaml": {"alpha_j0": 0.44764, "alpha_j1": 0.88872, "beta_j0": 0.43616, "beta_j1": 0.45989},
        "best.yaml": {"alpha_j0": 0.96239, "alpha_j1": 0.98042, "beta_j0": 0.43616, "beta_j1": 0.45989},
        "spool.yaml": {"alpha_j0": 0.87325, "alpha_j1": 0.89237, "beta_j0": 0.85949, "beta_j1": 0.88521},
    },
}


def written_by(*releases):
    return pytest.mark.parametrize("release", releases)


@pytest.fixture(params=ANGLES)
def release(request):
    return request.param


@pytest.fixture
def stored(tmp_path, release):
    return shutil.copytree(Path(__file__).with_name(release), tmp_path / "moved")


def test_specs_and_calibrations_move_as_they_did(stored, release):
    for name, angles in ANGLES[release].items():
        hand = Hand.load(stored / "hand" / name)
        hand.pull(alpha=3.0, beta=2.0)
        if release == "0.1.0":
            hand.reel(beta=0.005)
        hand.advance(2)
        assert dict(hand.state().angles) == pytest.approx(angles, rel=0.004, abs=2e-5), name


@written_by("0.2.0")
def test_a_sliders_interval_in_degrees_is_drawn_in_metres(stored):
    with warnings.catch_warnings(action="ignore"):
        values = Hands.load(stored / "hand" / "calibrated.yaml", count=20, vary="calibration", seed=0).values
    assert {key for key in values if "preload" in key} == {
        "joints.alpha_j0.preload_deg",
        "joints.alpha_j1.preload_deg",
        "joints.beta_slide.preload",
    }
    drawn = values["joints.beta_slide.preload"]
    assert math.radians(-1.447) <= drawn.min() < drawn.max() - 0.03 < math.radians(2.011) - 0.03


def test_a_recording_replays(stored):
    winches = replay(stored / "hand" / "run.csv", spec=stored / "hand" / "real.yaml")
    assert len(winches.angles) == 4
    assert len(winches.tensions) == 2
    assert winches.rms["angles"] < 0.002
    assert winches.rms["tensions"] < 0.01
    servos = replay(stored / "shipped.csv", drive="servo")
    assert servos.angles["index_pip"].measured.max() > 0.5
    assert servos.rms["angles"] < 0.005


@written_by("0.2.0")
def test_a_calibration_is_known_as_ours_and_is_added_to(stored):
    folder = stored / "hand"
    rows = [line.split(",") for line in (folder / "run.csv").read_text().splitlines()]
    alpha = [at for at, heading in enumerate(rows[0]) if heading in ("time", "pull_alpha", "alpha_j0", "alpha_j1")]
    (log := folder / "alpha.csv").write_text("".join(",".join(row[at] for at in alpha) + "\n" for row in rows))
    succeeds("calibrate", log, "--spec", folder / "hand.yaml", "--out", folder / "calibrated.yaml")
    model = Hand.load(folder / "calibrated.yaml").model
    assert model.joint("alpha_j0").stiffness[0] == pytest.approx(0.06, rel=0.02)
    assert model.joint("beta_slide").stiffness[0] == 216.7
    assert model.joint("beta_slide").qpos_spring[0] == pytest.approx(-math.radians(0.2801))
    assert load_spec(folder / "calibrated.yaml").files[-1][0].calibration.logs == ["run.csv", "alpha.csv"]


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


def test_a_sweep_resumes(stored, release, scheduler):
    folder = stored / "hand"
    journal = folder / "sweep" / "journal.jsonl"
    header, first, second = journal.read_text().splitlines(keepends=True)
    journal.write_text(header + first)
    is_marked = (journal.parent / ".designs.csv.mark").exists()  # such a table is known as ours, and is replaced
    tables = [path.read_bytes() for path in journal.parent.glob("designs.csv") if not is_marked]
    arguments = ["--spec", folder / "hand.yaml", "--out", journal.parent, "--finger", "alpha", "--scheduler", scheduler]
    swept = "<knuckle>" if release == "0.1.0" else "alpha_*"
    rows = report("sweep", *arguments, "--vary", f"joints.{swept}.stiffness=0.03,0.05")["rows"]
    kept, scored = (rows[json.loads(line)["design"]] for line in (first, second))
    assert journal.read_text().startswith(header + first)
    assert len(journal.read_text().splitlines()) == 3 + ("works" not in first)  # 0.1.0 had no trial
    assert kept["works"] is True
    assert kept.items() >= json.loads(first).items()
    assert scored["closing_force"] == pytest.approx(json.loads(second)["closing_force"], rel=0.01)
    assert [path.read_bytes() for path in journal.parent.glob("designs_earlier.csv")] == tables


@written_by("0.2.0", "0.3.0")
def test_a_search_resumes_and_replaces_its_result(stored, scheduler):
    folder = stored / "hand"
    arguments = [
        "--spec",
        folder / "hand.yaml",
        "--out",
        folder / "best.yaml",
        "--finger",
        "alpha",
        "--scheduler",
        scheduler,
    ]
    search = ["--designs", 2, "--batch", 2, "--minimize", "closing_force"]
    result = report("optimize", *arguments, *search, "--vary", "joints.alpha_*.stiffness=0.03:0.05")
    assert result["resumed"] == 2
    assert result["values"] == {"joints.alpha_*.stiffness": pytest.approx(0.0379, abs=1e-4)}


@written_by("0.2.0")
def test_a_hands_wiring_is_read(stored):
    spec = load_spec(stored / "wired.yaml")
    (ring,) = (each.value for each in spec.servos.settings_among(["pull_ring"]).values())
    assert (spec.hardware.bus, ring.id, ring.open_position) == ("firmata", 5, 565)
    assert Hand.load(stored / "wired.yaml").description.servos


@pytest.mark.parametrize(("release", "degrees"), [("0.2.0", (30.1, 189.1)), ("0.3.0", (10.3, 196.0))])
def test_an_operators_profile_is_read(stored, degrees):
    profile = OperatorProfile.load(stored / "operator.json")
    assert (profile.opened[0], profile.fist[1]) == pytest.approx([math.radians(each) for each in degrees])


@written_by("0.3.0")
def test_a_calibrations_hands_are_drawn_about_its_fit(stored):
    with warnings.catch_warnings(action="ignore"):
        values = Hands.load(stored / "hand" / "calibrated.yaml", count=20, vary="calibration", seed=0).values
    drawn = values["joints.alpha_j0.stiffness"]
    assert 0.059 < drawn.min() < drawn.max() < 0.061


@written_by("0.3.0")
def test_a_recording_of_a_move_a_grip_and_an_object_let_go_replays(stored):
    log, spec = stored / "hand" / "node.csv", stored / "hand" / "ball.yaml"
    read = read_log(log, spec=spec)
    assert {("move", "beta_j0"), ("grip", "alpha")} <= read.commands.keys()
    assert read.pinned["ball"].values[[0, -1]].tolist() == [1, 0]
    angles = replay(log, spec=spec).angles
    assert angles["beta_j0"].simulated[-1] == pytest.approx(0.4, abs=0.005)
    # How fast a grip closes is no part of the format. The finger closes on once the ball has gone.
    assert angles["alpha_j0"].simulated[17] < 0.2 and angles["alpha_j0"].simulated[-1] > 0.4


@written_by("0.3.0")
def test_a_table_of_dimensions_still_matches_its_export(stored):
    spec = stored / "table" / "hand.yaml"
    hand = Hand.load(spec)
    hand.move(index_abd=-0.2, index_mcp=0.8)
    hand.advance(1)
    angles = hand.state().angles
    assert (angles["index_abd"], angles["index_mcp"]) == pytest.approx((-0.2, 0.8), abs=0.005)
    assert (
        read_dimensions(spec.parent / "model" / "dimensions.yaml")[0].mark
        in (spec.parent / "model" / "robot.xml").read_text()
    )


@written_by("0.3.0")
def test_a_bus_hands_wiring_and_its_cords_wear_are_read(stored):
    spec = load_spec(stored / "worn.yaml")
    (ring,) = (each.value for each in spec.servos.settings_among(["pull_ring"]).values())
    assert (spec.hardware.bus, ring.id, ring.open_position, ring.reversed) == ("dynamixel", 3, 2987, True)
    drives = HandDescription.load(stored / "worn.yaml").drive_params
    assert (drives["pull_index"].slack, drives["pull_middle"].slack) == (0.00292, 0.00081)
