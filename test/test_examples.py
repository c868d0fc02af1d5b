"""Every example runs, each recipe gives its result, and the manual shows the files as they are."""

import re
import runpy
import shlex
from contextlib import nullcontext

import pytest
from hardware_support import lock_step
from pytest import approx

from support import ROOT, succeeds
from tendon_hand import HandDescription, verify

EXAMPLES = sorted((ROOT / "examples").glob("*.py"))
# In a page, `<!-- examples/NAME.py -->` says that the code block after it is that file.
SHOWN = re.compile(r"<!-- (examples/\S+) -->\s*```python\n(.*?)```", re.DOTALL)


def near(*expected):
    return approx(expected, rel=1e-3)


RESULTS = {
    "limit": lambda cord, **_: (cord.length,) == near(1.2) and abs(cord.speed) < 0.02,
    "lock": lambda held, rod, **_: held == approx(1.5, abs=1e-4) and rod.length > 2.5,
    "spring": lambda cord, **_: cord.length == approx(1.04905, abs=3e-4),
    "force": lambda cord, **_: (cord.speed, cord.tension) == near(-0.4, 4),
    "servo": lambda cord, **_: (cord.length, cord.tension) == near(0.8, 9.81),
    "wrap": lambda left, right, third, **_: (
        [each.velocity[2] for each in (left, right, third)] == near(4e-3, 4e-3, 2e-3)
    ),
    "fixed": lambda x, y, **_: (x.position, y.position) == near(0.4, 0.2),
    "coupling": lambda a, b, **_: (a.length - 1, b.length - 1) == near(0.2, -0.13),
    "export": lambda twin, cord, **_: (
        (twin.length, twin.drive_tension) == near(1.2, 2)
        and (twin.width, twin.color, twin.max_length) == (cord.width, cord.color, cord.max_length)
    ),
    "straight": lambda rod, stretched, winch, **_: (rod.length, stretched, winch.speed) == near(1, 10, -0.4),
    "mount": lambda wrist, hand, **_: (
        (wrist.joint.position, hand.state().closures["index"]) == approx((0.5, 0.6), abs=0.04)
    ),
}


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_runs(path, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [str(path)])
    names = runpy.run_path(str(path), run_name="__main__")
    printed = capsys.readouterr().out.strip()
    assert printed
    if path.stem in RESULTS:
        assert RESULTS[path.stem](**names), printed


def test_the_manual_shows_examples_as_they_are():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    shown = [match.groups() for page in pages for match in SHOWN.finditer(page.read_text())]
    for name, code in shown:
        assert code == (ROOT / name).read_text(), f"copy {name} into the manual again"
    assert shown


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def test_each_link_leads_to_a_file_and_a_heading_and_the_readme_to_each_page():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    linking = [*pages, ROOT / "CHANGELOG.md"]
    headings = {page: re.findall(r"^#+ (.+)", prose_of(page).lower(), re.MULTILINE) for page in pages}
    anchors = {page: [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings[page]] for page in pages}
    for page in linking:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = (page.parent / name).resolve() if name else page
            assert target.exists() and (not anchor or anchor in anchors[target]), f"{page.name}: {name}#{anchor}"
    assert [page.name for page in pages[1:] if f"(docs/{page.name})" not in pages[0].read_text()] == []


def test_the_manuals_own_task_presses_with_its_index_finger(capsys):
    pytest.importorskip("gymnasium", reason="the `learn` extra is not installed")
    names = runpy.run_path(str(ROOT / "examples/learning/press_task.py"))
    forces = names["env"].task.hands.contact_forces
    assert (forces[:, 1] > 0.5).all() and names["rewards"] == approx(-abs(forces[:, 1] - names["env"].task.wanted))


@pytest.mark.parametrize("path", sorted((ROOT / "examples/routings").glob("*.yaml")), ids=lambda path: path.stem)
def test_each_routing_works(path):
    assert verify(path).ok


def test_the_page_on_routings_runs(monkeypatch, recwarn):
    monkeypatch.chdir(ROOT)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", (ROOT / "docs/routings.md").read_text(), re.DOTALL):
        exec(block, names)
    names["hand"].advance(1)
    assert names["hand"].state().fingertips["index"] == approx((0.05, 0, 0.08), abs=5e-4)
    assert names["solution"].reachable and not recwarn.list


@pytest.mark.parametrize("page", ["spec.md", "simulated_servos.md"])
def test_the_manual_s_pieces_of_specs_load(page, tmp_path):
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    for block in blocks:
        head = "" if "extends:" in block else "version: 2\nextends: package://tendon_hand/config/hand.yaml\n"
        (tmp_path / "piece.yaml").write_text(head + block)
        assert len(HandDescription.load(tmp_path / "piece.yaml").fingers) == 5
    assert blocks


def test_the_tutorial_runs(monkeypatch, tmp_path):
    pytest.importorskip("dynamixel_sdk", reason="the `hardware` extra is not installed")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, block in re.findall(r"```(python|sh)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL):
        if kind == "python":
            with lock_step() if "Emulator" in block else nullcontext():
                exec(block, names)
        for program, *words in map(shlex.split, block.splitlines() if kind == "sh" else ()):
            assert program == "make" or succeeds(*words)
    assert names["state"].angles["index_mcp"] == approx(0.8, abs=0.03)
    assert names["force"] == approx(2, rel=0.15)
    assert names["estimate"].closures["index"] == approx(0.5, abs=0.05) and not names["estimate"].touching["index"]
