"""The report's answers to a designer's questions: for each, one sentence and one picture."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tendon_hand.analysis.design_figures import FingerDesign
from tendon_hand.analysis.dexterity import DIRECTIONS, TOUCH_GAP, FingerDexterity, ForceLimit
from tendon_hand.tendons.readings import Array
from tendon_hand.view.plots.style import COLORS, GREY, encoded, styled_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PALE = "#b6bcc6"
_RIGID = 1e6  # N/m
_NO_FORCE = 1e-3  # N
_SIZE = (3.7, 3.1)  # inches


class Topic(NamedTuple):
    title: str
    sentence: str
    draw: Callable[["Axes"], None] | None

    def svg(self) -> bytes:
        assert self.draw
        with styled_figure(*_SIZE) as figure:
            self.draw(axes := figure.add_subplot())
            axes.set_axisbelow(True)
            figure.suptitle(self.title, x=0.02, ha="left", fontsize=10, fontweight="bold")
            if axes.get_legend_handles_labels()[1]:
                axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=3, columnspacing=1, handletextpad=0.3)
            return encoded(figure, "svg")


def finger_topics(found: FingerDexterity, design: FingerDesign) -> Iterator[Topic]:
    groups = "; ".join(map(str, found.groups))
    yield Topic("Which joints are independent?", f"{groups}.", partial(_routing, found=found) if found.arms else None)
    yield Topic("Which poses can it hold?", _workspace_sentence(found), partial(_workspace, found=found))
    pushes = found.forces[:DIRECTIONS].max() > _NO_FORCE
    yield Topic("How hard can it push?", _force_sentence(found), partial(_forces, found=found) if pushes else None)
    yield Topic("How stiff is it?", _stiffness_sentence(found), partial(_stiffness, found=found))
    if found.limit:
        yield Topic("What limits it?", _limit_sentence(found.limit, design), partial(_loads, limit=found.limit))
    elif design.servos:
        weakest = min(design.servos, key=lambda fit: fit.stall_torque / fit.horn_radius)
        sentence = f"The servo {weakest.drive} stalls with {design.grip_tension:.3g} N in {weakest.cord}."
        yield Topic("What limits it?", sentence, None)


def thumb_topic(gaps: Mapping[str, float]) -> Topic:
    met = [name for name, gap in gaps.items() if gap <= TOUCH_GAP]
    missed = [f"{name} by {1e3 * gap:.0f} mm" for name, gap in gaps.items() if gap > TOUCH_GAP]
    parts = [f"meets {', '.join(met)}"] * bool(met) + [f"misses {', '.join(missed)}"] * bool(missed)
    return Topic("What can the thumb meet?", f"It {', and '.join(parts)}.", partial(_gaps, gaps=gaps))


def dexterity_json(found: FingerDexterity) -> dict[str, Any]:
    forces = [None if math.isinf(force) else round(force, 6) for force in found.forces.tolist()]
    return {
        "freedoms": sum(group.freedoms for group in found.groups),
        "independent": [joint for group in found.groups for joint in group.independent],
        "workspace": found.workspace.share,
        "half_closed": {"angles": found.pose.angles, "axes": found.pose.axes.round(7).tolist()},
        "forces": forces[:DIRECTIONS],
        "side_forces": forces[DIRECTIONS:],
        "stiffness": found.stiffness.round(3).tolist(),
        "limit": found.limit and vars(found.limit),
    }


def _workspace_sentence(found: FingerDexterity) -> str:
    if not found.is_fully_driven:
        ways = sum(group.freedoms for group in found.groups)
        held = "along one path" if ways == 1 else f"that its {ways} freedoms give"
        return f"It has fewer drives than joints, so it holds only the poses {held}."
    return f"It holds {found.workspace.share:.0%} of the poses in its joints' ranges, with taut cords."


def _force_sentence(found: FingerDexterity) -> str:
    around = found.forces[:DIRECTIONS]
    if around.max() <= _NO_FORCE:
        return "It has too few drives to keep its shape under a push, so it yields and wraps."
    pad, back, side = (_newtons(each) for each in (around[0], around[DIRECTIONS // 2], found.forces[DIRECTIONS:].min()))
    return f"Half closed, its pad presses with {pad}, its back with {back}, and its side with {side}."


def _newtons(force: float) -> str:
    return "whatever its bearings take" if math.isinf(force) else f"{force:z.1f} N"


def _stiffness_sentence(found: FingerDexterity) -> str:
    pad = 1 / np.linalg.inv(found.stiffness)[0, 0]
    softest = np.linalg.eigvalsh(found.stiffness)[0]
    if softest <= 0:
        return "Half closed, nothing holds its shape: it buckles under the least push."
    return f"Its pad resists with {pad / 1e3:.2g} N/mm, and its softest direction with {softest / 1e3:.2g} N/mm."


def _limit_sentence(limit: ForceLimit, design: FingerDesign) -> str:
    effort = abs(limit.efforts[limit.channel])
    if limit.cause == "slack":
        return f"Its pad presses until {limit.cord} goes slack."
    if limit.cause == "stop":
        return "Its pad presses until a joint comes off its stop, and the finger then changes its shape."
    if limit.cause == "motor":
        return f"Its pad presses until the motor of {limit.channel} gives {effort:.2g} N·m."
    if limit.cause == "servo":
        return f"Its pad presses until the servo {limit.channel} stalls, with {effort:.0f} N on {limit.cord}."
    shares = [effort * fit.horn_radius / fit.stall_torque for fit in design.servos if fit.drive == limit.channel]
    servo = "".join(f", which takes {share:.0%} of its servo's stall torque" for share in shares)
    return f"Its pad presses until {limit.cord} is at its max_tension of {effort:.0f} N{servo}."


def _routing(axes: "Axes", found: FingerDexterity) -> None:
    arms = 1e3 * np.array([list(row.values()) for row in found.arms.values()])
    most = 1.6 * np.abs(arms).max()
    axes.imshow(arms, cmap="RdBu_r", vmin=-most, vmax=most, aspect="auto")
    for (row, column), arm in np.ndenumerate(arms):
        axes.text(column, row, f"{arm:z.1f}" if abs(arm) >= 0.05 else "", ha="center", va="center", fontsize=8)
    axes.set_yticks(range(len(arms)), list(found.arms), fontsize=7)
    axes.set_xticks(range(arms.shape[1]), list(next(iter(found.arms.values()))), fontsize=7, rotation=30, ha="right")
    axes.set_xlabel("Moment arm, mm")
    axes.grid(False)


def _flat(found: FingerDexterity, vectors: Array) -> Array:
    """In the plane in which it curls, seen so that its first link is upright."""
    plane = found.pose.axes[:2].T
    x, y = (found.pose.skeleton[1] - found.pose.skeleton[0]) @ plane
    turn = math.atan2(x, y)
    return vectors @ plane @ np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])


def _workspace(axes: "Axes", found: FingerDexterity) -> None:
    space, skeleton = found.workspace, found.pose.skeleton
    wanted, reached, bones = (
        1e3 * _flat(found, each - skeleton[0]) for each in (space.wanted, space.reached, skeleton)
    )
    axes.plot(*bones.T, "o-", color=GREY, markersize=3)
    for points, color, label in (
        (wanted[~space.is_held], _PALE, "not held"),
        (reached[~space.is_held], COLORS[1], "goes instead"),
        (reached[space.is_held], COLORS[0], "held"),
    ):
        if len(points):
            axes.plot(*points.T, ".", color=color, markersize=4, label=label)
    axes.set(xlabel="Fingertip, from the side, mm", ylabel="mm")
    axes.set_aspect("equal", adjustable="datalim")


def _rose(axes: "Axes", found: FingerDexterity, sizes: Array, label: str) -> None:
    """A size for each of evenly spaced directions about the fingertip, with the finger drawn for direction only."""
    turns = np.arange(len(sizes)) * math.tau / len(sizes)
    outline = _flat(found, np.column_stack([np.cos(turns), np.sin(turns)]) @ found.pose.axes[:2]) * sizes[:, None]
    bones = _flat(found, found.pose.skeleton - found.pose.skeleton[-1])
    axes.plot(
        *(bones * sizes.max() / max(np.abs(bones).max(), 1e-9)).T, "o-", color=_PALE, markersize=3, label="finger"
    )
    axes.fill(*outline.T, facecolor=(COLORS[0] + "33"), edgecolor=COLORS[0])
    axes.plot([0, outline[0, 0]], [0, outline[0, 1]], color=COLORS[1], label="out of its pad")
    axes.set_xlabel(label)
    axes.set_aspect("equal", adjustable="datalim")


def _forces(axes: "Axes", found: FingerDexterity) -> None:
    forces = found.forces[:DIRECTIONS]
    finite = forces[np.isfinite(forces) & (forces > _NO_FORCE)]
    cap = 5 * float(np.median(finite)) if finite.size else 1.0
    _rose(
        axes, found, forces.clip(0, cap), "Force in each direction, N" + f", up to {cap:.0f}" * bool(forces.max() > cap)
    )


def _stiffness(axes: "Axes", found: FingerDexterity) -> None:
    turns = np.arange(180) * math.tau / 180
    ways = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns])
    gives = np.einsum("ni,ij,nj->n", ways, np.linalg.inv(found.stiffness), ways)
    _rose(axes, found, 1e3 * np.abs(gives).clip(1 / _RIGID), "How far it gives in each direction, mm/N")


def _loads(axes: "Axes", limit: ForceLimit) -> None:
    colors = [COLORS[1] if name == limit.channel else COLORS[0] for name in limit.loads]
    axes.barh(range(len(colors)), 100 * np.array(list(limit.loads.values())), color=colors)
    axes.set_yticks(range(len(colors)), list(limit.loads), fontsize=7)
    axes.invert_yaxis()
    axes.set(xlabel="Load at the hardest press, %", xlim=(0, 105))


def _gaps(axes: "Axes", gaps: Mapping[str, float]) -> None:
    bars = axes.barh(
        range(len(gaps)), 1e3 * np.array(list(gaps.values())), color=[COLORS[gap > TOUCH_GAP] for gap in gaps.values()]
    )
    axes.bar_label(bars, ["meets" if gap <= TOUCH_GAP else f"{1e3 * gap:.0f} mm" for gap in gaps.values()], padding=3)
    axes.axvline(1e3 * TOUCH_GAP, color=GREY, linestyle=":", label="they meet within this")
    axes.set_yticks(range(len(gaps)), list(gaps))
    axes.invert_yaxis()
    axes.set(xlabel="Least distance from the thumb's tip, mm", xlim=(0, 1.25e3 * max(*gaps.values(), TOUCH_GAP)))
