import sys

import pytest

from support import overlay
from tendon_hand import Hand, InputError, TendonHandError
from tendon_hand.design.trade_off_plot import plot_sweep
from tendon_hand.view.plots.style import COLORS, check_plot_file, legend_beside, plot_file
from tendon_hand.view.plots.time_series import _cord_looks

pytest.importorskip("matplotlib", reason="the `plot` extra is not installed")


def draw(path):
    with plot_file(path, 3, 2) as figure:
        axes = figure.subplots()
        axes.plot([0, 1], label=r"$\broken{ <b>")
        legend_beside(axes)
    return path.read_bytes()


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_the_suffix_chooses_the_format_and_a_plot_repeats(tmp_path, name, start):
    first = draw(tmp_path / name)
    assert first.startswith(start) and draw(tmp_path / name) == first


def test_a_sweeps_plot_does_not_magnify_noise(tmp_path):
    scores = ("closing_force", "cord_travel", "fingertip_force", "servo_margin", "servo_travel_margin")
    plots = []
    for noise in (0, 1e-9):
        rows = [
            {"design": at, "error": None, "works": True, "grasp_held": True} | dict.fromkeys(scores, 0.2 + at * noise)
            for at in range(2)
        ]
        plot_sweep(tmp_path / "a.svg", [], rows)
        plots.append((tmp_path / "a.svg").read_bytes())
    assert len(set(plots)) == 1


def test_no_two_cords_look_alike(spec):
    more = "drives: {pull_twice: {cord: tendon_ext_ring, closes: ring}, back: {cord: tendon_ext_index}}"
    hand = Hand.load(overlay(spec, more))
    looks = _cord_looks(hand, dict(zip(hand.fingers, COLORS, strict=False)))
    assert len({tuple(look.values()) for look in looks.values()}) == 7


def test_a_plot_that_fails_leaves_the_old_file(tmp_path):
    before = draw(tmp_path / "a.png")
    with pytest.raises(ZeroDivisionError), plot_file(tmp_path / "a.png", 3, 2):
        _ = 1 / 0
    assert [path.read_bytes() for path in tmp_path.iterdir() if path.suffix != ".mark"] == [before]


def test_what_cannot_be_plotted_is_refused_before_the_work(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        check_plot_file(tmp_path / "hand.yaml")
    with pytest.raises(InputError, match="no folder"):
        check_plot_file(tmp_path / "absent/a.png")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(TendonHandError, match=r"pip install '\.\[plot\]'"):
        check_plot_file(tmp_path / "a.png")
