import json

import pytest
from library_support import hanging

from support import cli, refusal, report, succeeds


def test_all_runs_its_default_steps_within_its_bounds():
    run = report("scene", "all", "--headless")
    assert (run["steps"], run["tendons"], run["couplings"], run["failures"]) == (6000, 9, 1, [])
    assert run["max_length_error"] < 1e-3 and run["max_coupling_error"] < 1e-4
    assert run["max_length_change"] > 0.25 and run["us_per_step"] > 0


@pytest.mark.parametrize("name, tendons", [("elastic", 2), ("pulleys", 4), ("coupling", 3)])
def test_a_scene_and_its_export_run(name, tendons, tmp_path):
    path = tmp_path / "scene.xml"
    assert f"Wrote {path}" in succeeds("scene", name, "--headless", "--steps", 10, "--export", path)
    assert report("scene", path, "--headless", "--steps", 1000)["tendons"] == tendons
    assert "overwrite" in refusal("scene", path, "--headless", "--export", path)


def test_a_number_of_steps_means_headless():
    assert "300 steps" in succeeds("scene", "elastic", "--steps", 300)
    assert cli("scene", "elastic", "--steps", 300, "--window").code == 2
    assert cli("scene", "elastic", "--window", "--port", 0).code == 2


def test_a_failed_run_exits_1_and_still_reports(tmp_path):
    hanging(max_length=1, compliance=0.01)[0].export(tmp_path / "soft.xml")
    outcome = cli("scene", tmp_path / "soft.xml", "--headless", "--steps", 300, "--json")
    assert outcome.code == 1 and "limit" in outcome.err and json.loads(outcome.out)["max_length_error"] > 0.01


def test_bad_input_and_usage(tmp_path):
    assert "Did you mean 'pulleys'" in refusal("scene", "pulley", "--headless")
    assert "missing.xml" in refusal("scene", tmp_path / "missing.xml", "--headless")
    assert "cannot be written" in refusal("scene", "all", "--headless", "--steps", 0, "--export", tmp_path / "no/a.xml")
    assert cli("scene", "all", "--steps", -1).code == 2
