"""Plots over time, for `simulate` and `compare`."""

from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from tendon_hand.calibration.fidelity_comparison import Comparison
from tendon_hand.description.state import HandState
from tendon_hand.sim.hand import Hand
from tendon_hand.view.cords import read_cords
from tendon_hand.view.plots.style import COLORS, legend_beside, plot_file

_STYLES = ("-", "--", ":", "-.")


def plot_states(path: Path, hand: Hand, states: Iterable[HandState]) -> None:
    """The knuckles and the driven cords, over a run."""
    cords = list(dict.fromkeys(feed.cord for feed in hand.description.plan.drives.values()))
    joints = [joint for knuckles in hand.knuckles.values() for joint in knuckles]
    rows: list[list[float]] = []
    for state in states:
        parts = ((state.angles, joints), (state.tensions, cords), (state.lengths, cords))
        rows.append([state.time, *(values[name] for values, names in parts for name in names)])
    times, angles, tensions, lengths = np.split(np.array(rows), np.cumsum([1, len(joints), len(cords)]), axis=1)
    colors = {finger: COLORS[number % len(COLORS)] for number, finger in enumerate(hand.fingers)}
    looks = _cord_looks(hand, colors)
    readings = read_cords(hand.world, hand)
    with plot_file(path, 9, 8) as figure:
        top, middle, bottom = figure.subplots(3, sharex=True, height_ratios=(max(len(joints) / 9, 1), 1, 1))
        for finger, knuckles in hand.knuckles.items():
            for number, joint in enumerate(knuckles):
                curve = np.degrees(angles[:, joints.index(joint)])
                top.plot(times, curve, _STYLES[number % len(_STYLES)], color=colors[finger], label=joint)
        for at, cord in enumerate(cords):
            # A hand's own linear cords stand for real ones. Any other fixed tendon has no unit.
            is_bare = readings[cord].is_fixed and cord not in hand.description.plan.length_offsets
            style = looks[cord] | {"label": cord + " (fixed: no unit)" * is_bare}
            middle.plot(times, tensions[:, at], **style)
            bottom.plot(times, (1.0 if is_bare else 1e3) * (lengths[0, at] - lengths[:, at]), **style)
        top.set(title="Knuckles", ylabel="Angle, °")
        middle.set(title="Driven cords", ylabel="Tension, N")
        bottom.set(ylabel="Cord taken in, mm", xlabel="Time, s")
        legend_beside(top)
        legend_beside(middle)


def _cord_looks(hand: Hand, colors: dict[str, str]) -> dict[str, dict[str, Any]]:
    """Each has its finger's colour, or is black if it closes none. Those of one colour differ in their dashes."""
    by_drive = {drive: colors[finger] for finger in colors for drive in hand.closers[finger]}
    styles = {color: cycle(_STYLES) for color in (*COLORS, "black")}
    return {
        feed.cord: {"color": (color := by_drive.get(drive, "black")), "linestyle": next(styles[color])}
        for drive, feed in hand.description.plan.drives.items()
    }


def plot_comparison(path: Path, result: Comparison) -> None:
    rows = len(result.knuckles) + 1
    with plot_file(path, 9, 1.0 + 1.6 * rows) as figure:
        grid = figure.subplots(rows, 2, sharex=True, sharey="row")
        for column, title, traces in zip(
            grid.T, ("as specified", "fitted"), (result.before, result.after), strict=True
        ):
            for fidelity, style in (("rod", "-"), ("spatial", "--"), ("linear", ":")):
                trace = traces[fidelity]
                for axes, curve in zip(column, [*np.degrees(trace.angles.T), trace.tensions], strict=True):
                    axes.plot(trace.times, curve, style, label=fidelity)
            column[0].set_title(f"{result.finger}, {title}")
            column[-1].set_xlabel("Time, s")
        for axes, label in zip(grid[:, 0], [*(f"{joint}, °" for joint in result.knuckles), "Tension, N"], strict=True):
            axes.set_ylabel(label)
        legend_beside(grid[0, 1])
