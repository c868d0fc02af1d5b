"""A sweep's trade-offs, and how each score follows each value that was varied."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tendon_hand.design.results_table import Row, best_trade_offs
from tendon_hand.view.plots.style import COLORS, GREY, legend_by_title, plot_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import SubFigure

MAX_KEYS = 6
_MAX_LABELS = 6


@dataclass(frozen=True)
class _Score:
    column: str
    label: str
    scale: float
    sign: int
    """1 if less is better, and -1 if more is."""

    def of(self, rows: Sequence[Row]) -> list[float]:
        """Rounded, or a score that hardly changes would fill its axis with the solver's noise."""
        return [float(f"{self.scale * row[self.column]:.4g}") for row in rows]


_FORCE = _Score("closing_force", "closing force, N", 1, 1)
_TRAVEL = _Score("cord_travel", "cord travel, mm", 1e3, 1)
_TIP = _Score("fingertip_force", "fingertip force, N", 1, -1)
_TORQUE = _Score("servo_margin", "servo torque margin, %", 100, -1)
_TURN = _Score("servo_travel_margin", "servo travel margin, %", 100, -1)
_PAIRS = ((_TRAVEL, _FORCE), (_TRAVEL, _TIP), (_TURN, _TORQUE))
_FOLLOWERS = (_FORCE, _TRAVEL, _TIP, _TORQUE)
_MARKS: dict[str, dict[str, Any]] = {
    "grasp held": {"marker": "o", "color": COLORS[0]},
    "dropped": {"marker": "x", "color": COLORS[1]},
    "does not work": {"marker": "o", "edgecolors": GREY, "facecolors": "none"},
}


def plot_sweep(path: Path, keys: Sequence[str], rows: Sequence[Row]) -> None:
    drawn = keys[:MAX_KEYS]
    failed = sum(row["error"] is not None for row in rows)
    heights = [3.8] + [2.2] * len(drawn)
    with plot_file(path, 11, sum(heights)) as figure:
        top, *others = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        title = f"Trade-offs among {len(rows) - failed} designs" + f" ({failed} more failed)" * bool(failed)
        _title(top, title + f"; below, the first {MAX_KEYS} of {len(keys)} keys" * (len(keys) > MAX_KEYS))
        for axes, pair in zip(panels := top.subplots(1, len(_PAIRS)), _PAIRS, strict=True):
            _trade_off(axes, *pair, rows)
        legend_by_title(top, panels[0])
        for strip, key in zip(others, drawn, strict=True):
            _title(strip, key)
            for axes, score in zip(strip.subplots(1, len(_FOLLOWERS), sharex=True), _FOLLOWERS, strict=True):
                _follow(axes, key, score, rows)


def _title(strip: "SubFigure", text: str) -> None:
    strip.suptitle(text[:120], x=0.005, horizontalalignment="left", fontweight="bold", fontsize=10)


def _trade_off(axes: "Axes", across: _Score, up: _Score, rows: Sequence[Row]) -> None:
    rows = [row for row in rows if row[across.column] is not None and row[up.column] is not None]
    xs = across.of(rows)
    ys = up.of(rows)
    _scatter(axes, xs, ys, rows)
    axes.set(xlabel=across.label, ylabel=up.label)
    axes.locator_params(axis="x", nbins=6)
    working = [at for at, row in enumerate(rows) if row["works"]]
    front = [working[at] for at in best_trade_offs([(across.sign * xs[at], up.sign * ys[at]) for at in working])]
    line = [xs[at] for at in front], [ys[at] for at in front]
    axes.plot(*line, color=GREY, linewidth=1, zorder=1, label="best trade-offs, with their numbers in the table")
    for at in front[:: len(front) // (_MAX_LABELS + 1) + 1]:
        axes.annotate(rows[at]["design"], (xs[at], ys[at]), xytext=(5, 4), textcoords="offset points", fontsize=8)


def _follow(axes: "Axes", key: str, score: _Score, rows: Sequence[Row]) -> None:
    is_numeric = all(type(row[key]) in (int, float) for row in rows)
    rows = [row for row in rows if row[score.column] is not None]
    _scatter(axes, [row[key] if is_numeric else str(row[key])[:24] for row in rows], score.of(rows), rows)
    axes.set_ylabel(score.label)
    if is_numeric:
        axes.locator_params(axis="x", nbins=4)
    else:
        axes.tick_params(axis="x", labelrotation=20)


def _scatter(axes: "Axes", xs: Sequence[Any], ys: Sequence[float], rows: Sequence[Row]) -> None:
    for label, mark in _MARKS.items():
        chosen = [at for at, row in enumerate(rows) if _label(row) == label]
        size = 22 if len(rows) < 200 else 6
        axes.scatter(
            [xs[at] for at in chosen], [ys[at] for at in chosen], s=size, alpha=0.8, zorder=2, label=label, **mark
        )
    if not rows:
        axes.text(0.5, 0.5, "no design has this score", color=GREY, ha="center", transform=axes.transAxes)


def _label(row: Row) -> str:
    if not row["works"]:
        return "does not work"
    return "grasp held" if row["grasp_held"] else "dropped"
