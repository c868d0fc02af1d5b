"""The picture of examples/routings: each one's cords, and the poses that its statics say it can hold."""

from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from tendon_hand import HandDescription

EXAMPLES = Path(__file__).resolve().parents[1] / "examples" / "routings"
NAMES = ("one_cord", "two_cords", "n_plus_1", "pairs", "spools", "differential", "coupled", "motor")
FLEXING, EXTENDING, INK = "#d9541e", "#1f8fb8", "#444444"


def draw_routings(out: Path) -> None:
    figure = Figure(figsize=(11, 8.2), layout="constrained")
    for name, panel in zip(NAMES, figure.subfigures(2, 4).flat, strict=True):
        path = EXAMPLES / f"{name}.yaml"
        description = HandDescription.load(path)
        above, below = panel.subplots(2, 1, height_ratios=(1, 1.7))
        above.set_title(f"{path.read_text().splitlines()[0].removeprefix('# ')}\n{path.name}", fontsize=9.5)
        _cords(above, description)
        _poses(below, description)
    figure.savefig(out, dpi=90, bbox_inches="tight")


def _cords(axes: Axes, description: HandDescription) -> None:
    """Each cord passes each joint at its moment arm, in mm."""
    places = dict(zip(description.joints, (14, 34), strict=True))
    is_pair = len(description.fingers) > 1
    for links in [(6, 21), (27, 46)] if is_pair else [(6, 46)]:
        axes.plot(links, (0, 0), color="#dddddd", linewidth=16, solid_capstyle="round", zorder=0)
    for joint, x in places.items():
        sprung = any(each.stiffness for each in description.plan.joints if each.name == joint)
        label = "motor" if joint in description.motors else "spring" if sprung else ""
        axes.add_patch(Circle((x, 0), 1.6, color=INK, fill=label == "motor"))
        axes.text(x, -12.5, f"{joint}\n{label}", ha="center", va="center", fontsize=8, color=INK)
    arms = description.moment_arms()
    for params in description.drive_params.values():
        starts = []
        for cord in filter(None, (params.cord, params.antagonist)):
            points = [(places[joint], 1e3 * arm) for joint, arm in arms[cord].items()]
            if points[0][0] > min(places.values()):  # it passes through the first joint's axis
                points.insert(0, (min(places.values()), 0.2 * np.sign(points[0][1])))
            starts.append(points[0][1] if abs(points[0][1]) > 1 else 12 * points[0][1])
            line = np.array([(0, starts[-1]), *points, (points[-1][0] + 7, np.sign(points[-1][1]) * 2.5)])
            axes.plot(*line.T, color=FLEXING if points[-1][1] > 0 else EXTENDING, linewidth=1.6)
        if len(starts) > 1:
            axes.add_patch(Circle((0, 0), abs(starts[0]), fill=False, color=INK, zorder=3))
        else:
            axes.plot(0, starts[0], "s", color=INK, markersize=5)
    if not is_pair and len(description.drives) == 1 and description.drive_params[description.drives[0]].antagonist:
        axes.annotate("", (32, 0), (16, 0), arrowprops={"arrowstyle": "<->", "color": INK})
    axes.set(xlim=(-8, 50), ylim=(-17, 9), aspect="equal")
    axes.axis("off")


def _poses(axes: Axes, description: HandDescription) -> None:
    """Where `move` goes, for each of a grid of poses."""
    ranges = [np.linspace(*description.limits[joint], 16) for joint in description.joints]
    asked = np.array(list(product(*ranges)))
    solutions = [description.statics.solve(dict(zip(description.joints, pose, strict=True))) for pose in asked]
    axes.plot(*np.degrees(asked).T, ".", color="#dddddd", markersize=3)
    axes.plot(*np.degrees([list(each.angles.values()) for each in solutions]).T, ".", color=INK, markersize=4)
    first, second = description.joints
    axes.set(xlabel=f"{first} [°]", ylabel=f"{second} [°]", aspect="equal")
    axes.spines[["top", "right"]].set_visible(False)
