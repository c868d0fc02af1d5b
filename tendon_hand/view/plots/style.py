"""What every plot shares: one style, and saving by the file's suffix."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tendon_hand.errors import needs_extra
from tendon_hand.outputs import write_output
from tendon_hand.view.outputs import check_output

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, SubFigure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
GREY = "#6b7280"
# Without a date, the same plot is the same file.
_METADATA: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a name may hold dollar signs
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e5e7eb",
    "lines.linewidth": 1.6,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "savefig.dpi": 130,
    "svg.hashsalt": "tendon_hand",
}


def check_plot_file(path: Path) -> None:
    """Refuse now what `plot_file` would refuse after the work is done."""
    check_output(
        path, "a plot is a .png, .svg or .pdf file", {f".{kind}": ("matplotlib", "plot") for kind in _METADATA}
    )


@contextmanager
def styled_figure(width: float, height: float) -> Iterator["Figure"]:
    """A figure of this many inches. The style holds inside the block only, and no window is ever opened."""
    with needs_extra("plot"):
        from matplotlib import rc_context
        from matplotlib.figure import Figure
        from matplotlib.rcsetup import cycler

    with rc_context(_STYLE | {"axes.prop_cycle": cycler(color=COLORS)}):
        yield Figure(figsize=(width, height), layout="constrained")


@contextmanager
def plot_file(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A styled figure that is written to `path`, whole, when the block ends."""
    check_plot_file(path)
    with styled_figure(width, height) as figure:
        yield figure
        write_output(path, encoded(figure, path.suffix[1:].lower()))


def encoded(figure: "Figure", kind: str) -> bytes:
    figure.savefig(content := io.BytesIO(), format=kind, metadata=_METADATA[kind])
    return content.getvalue()


def legend_beside(axes: "Axes") -> None:
    """To the right of the axes, where it hides no curve."""
    lines = [line for line in axes.get_lines() if not str(line.get_label()).startswith("_child")]
    axes.legend(lines, [str(line.get_label()) for line in lines], loc="upper left", bbox_to_anchor=(1.01, 1))


def legend_by_title(figure: "Figure | SubFigure", axes: "Axes", markerscale: float = 1.0) -> None:
    """The legend of `axes`, at the right of the figure's title. `loc="outside ..."` would need matplotlib 3.7."""
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="upper right", ncols=max(len(labels), 1), markerscale=markerscale, borderpad=0)
