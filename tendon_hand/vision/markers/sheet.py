"""`marker_sheet`: the page to print."""

import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tendon_hand.description.hand_description import HandDescription, source_files
from tendon_hand.errors import InputError
from tendon_hand.outputs import check_replaceable, write_output
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.view.outputs import check_output
from tendon_hand.vision.landmarks import Picture
from tendon_hand.vision.markers.layout import marked_fingers, marker_side

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In millimetres, from the top left. The page fits on both A4 and US Letter.
_PAGE = (210.0, 279.0)
_MARGIN = 15.0
_FIRST_ROW = 48.0
_BOARD_TOP = 166.0
_MIN_PITCH = 22.0
_DOTS_PER_MM = 12
_INSTRUCTIONS = """\
Print at 100%, not "fit to page", and check the bar. Cut along the grey lines, to leave each marker its white margin.
Stick each flat on the side of the link that its joint moves, midway along it, all on the same side of the finger.
The base marker goes on the part that carries the finger, beside the first of these knuckles."""


@dataclass(frozen=True)
class MarkerSheet:
    """What `marker_sheet` returns.

    Attributes:
        out: The file.
        size_mm: The side of each marker's black square.
        markers: By label: the marker's id in OpenCV's `DICT_4X4_100`.
    """

    out: Path
    size_mm: float
    markers: dict[str, int]

    def to_dict(self) -> dict[str, Any]:
        """As `track --sheet --json` prints it."""
        return vars(self) | {"out": str(self.out)}


def marker_sheet(
    out: str | os.PathLike[str], *, spec: SpecPath = None, size_mm: float = 10.0, force: bool = False
) -> MarkerSheet:
    """Write a page of ArUco markers at true size, one for each link, with a scale bar and a board for the lens.

    Args:
        out: A `.pdf`, `.svg` or `.png` file.
        spec: The hand's. Default: the shipped hand.
        size_mm: The side of a marker. With its margin, it takes a third more room.
        force: Replace a file that is write-protected, edited or not ours.

    Raises:
        InputError: An argument is wrong, the markers do not fit on a page, or `out` cannot be written.
    """
    path = Path(out)
    marker_side(size_mm)
    kinds = dict.fromkeys((".pdf", ".svg", ".png"), ("matplotlib", "vision"))
    check_output(path, "a sheet is a .pdf, .svg or .png file", kinds)
    description = HandDescription.load(spec)
    check_replaceable(path, source_files(description), force=force)
    fingers = marked_fingers(description)
    markers = {label: number for each in fingers for label, number in zip(each.labels, each.ids, strict=True)}

    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

    from tendon_hand.vision.markers.detection import BOARD_SQUARE_MM, BOARD_SQUARES, lens_board, marker_cells

    figure = Figure(figsize=(_PAGE[0] / 25.4, _PAGE[1] / 25.4))
    page = figure.add_axes((0, 0, 1, 1), xlim=(0, _PAGE[0]), ylim=(_PAGE[1], 0))
    page.set_axis_off()
    page.text(_MARGIN, 16, f"tendon_hand markers, {size_mm:g} mm", size=12, weight="bold")
    page.text(_MARGIN, 19, _INSTRUCTIONS, size=7.5, va="top", linespacing=1.5)
    ticks = _MARGIN + np.arange(0, 101, 10)
    page.hlines(39, ticks[0], ticks[-1], "black", lw=0.6)
    page.vlines(ticks, 36.5, 39, "black", lw=0.6)
    page.text(ticks[-1] + 3, 39, "100 mm", size=8)

    margin = size_mm / 6
    cut = size_mm + 2 * margin
    pitch = max(cut + 3, _MIN_PITCH)
    for at, (label, number) in enumerate(markers.items()):
        row, column = divmod(at, int((_PAGE[0] - 2 * _MARGIN) // pitch))
        left = _MARGIN + column * pitch
        top = _FIRST_ROW + row * (cut + 6)
        if top + cut + 10 > _BOARD_TOP:
            raise InputError(f"{len(markers)} markers of {size_mm:g} mm do not fit on a page. Lower `size_mm=`.")
        page.add_patch(Rectangle((left, top), cut, cut, fill=False, ec="0.75", lw=0.3))
        _draw_cells(page, marker_cells(number), left + margin, top + margin, size_mm / 6)
        page.text(left, top + cut + 1, label, size=min(7.0, 4.6 * pitch / len(label)), va="top", parse_math=False)

    page.text(_MARGIN, _BOARD_TOP - 4, "The lens board. Keep it flat.", size=8)
    board = lens_board().generateImage([8 * squares for squares in BOARD_SQUARES])
    _draw_cells(page, board, _MARGIN, _BOARD_TOP, BOARD_SQUARE_MM / 8)
    figure.savefig(content := io.BytesIO(), format=path.suffix[1:].lower(), dpi=25.4 * _DOTS_PER_MM)
    write_output(path, content.getvalue())
    return MarkerSheet(path, size_mm, markers)


def _draw_cells(page: "Axes", cells: Picture, left: float, top: float, side: float) -> None:
    """The black ones as one shape, so that no seam shows between them."""
    from matplotlib.patches import PathPatch
    from matplotlib.path import Path as Outline

    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    squares = (left, top) + side * (np.argwhere(cells.T == 0)[:, None] + square)
    page.add_patch(PathPatch(Outline.make_compound_path_from_polys(squares), fc="black", lw=0, snap=False))
