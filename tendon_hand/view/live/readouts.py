"""The page's numbers: a table of cords, and short plots of them."""

from collections import deque
from collections.abc import Mapping
from html import escape
from itertools import cycle
from typing import Any

import numpy as np
import viser

from tendon_hand.view.cords import RAMP, SLACK, Color, CordReading
from tendon_hand.view.frame import Frame
from tendon_hand.view.plots.style import COLORS

_SPAN = 10.0  # s
_MAX_SAMPLES = 600
_MAX_ROWS = 60
_SERIES = (*COLORS, "#7b3294", "#a6b800", "#8c510a", "#00308f", "#ff8a80")
_FIXED_NOTE = "◯ A fixed tendon: its length is a weighted sum of joint positions, so neither value has a unit."
_REAL_NOTE = "The solid hand is estimated from its servos. The blue one is what was commanded."
_PIN_NOTE = " A pink pin is an estimated contact, and is longer for more force."
_PUSH_NOTE = "A negative tension is a push. A coupling, a lock or a servo with no bound acts both ways, as a rod does."
# The tension axis shows 0 to 1 at the least. With every cord slack, uPlot's own range would be 0 to 100.
_TENSION_RANGE = {"min": {"soft": 0, "mode": 1, "pad": 0.1}, "max": {"soft": 1, "mode": 1, "pad": 0.1}}


class Readouts:
    """A panel for one set of cords. It runs in the server's event loop."""

    def __init__(self, gui: viser.GuiApi, frame: Frame) -> None:
        self._kinds = _kinds(frame)
        self._has_pushed = False
        self._history: deque[tuple[float, dict[str, CordReading]]] = deque(maxlen=_MAX_SAMPLES)
        self._colors = dict(zip(list(frame.readings)[:_MAX_ROWS], cycle(_SERIES)))
        self._plots: list[tuple[viser.GuiUplotHandle, list[str], str, float]] = []
        cords, fixed = ([name for name in self._colors if self._kinds[name] == kind] for kind in (False, True))
        self._panel = gui.add_panel()
        with self._panel.add_tab("Cords"):
            self._table = gui.add_html("")
            self._add_plot(gui, "Tension, N", cords, "tension", 1.0)
            self._add_plot(gui, "Length, mm", cords, "length", 1e3)
            self._add_plot(gui, "Tension of ◯", fixed, "tension", 1.0)
            self._add_plot(gui, "Length of ◯", fixed, "length", 1.0)
        self._panel.dock_left()
        self._panel.set_width(330)

    def fits(self, frame: Frame) -> bool:
        """Whether the frame has the cords that this was built for."""
        return _kinds(frame) == self._kinds

    def remove(self) -> None:
        self._panel.remove()

    def show(self, frame: Frame, temperatures: Mapping[str, float]) -> None:
        self._has_pushed |= any(round(reading.tension, 2) < 0 for reading in frame.readings.values())
        self._table.content = self._tables(frame, temperatures)
        history = self._history
        if history and frame.time == history[-1][0]:
            return
        if history and frame.time < history[-1][0]:
            history.clear()
        history.append((frame.time, frame.readings))
        while history[0][0] < frame.time - _SPAN:
            history.popleft()
        times = np.array([time - frame.time for time, _ in history])
        for plot, names, part, scale in self._plots:
            values = [[scale * getattr(readings[name], part) for _, readings in history] for name in names]
            plot.data = (times, *np.round(values, 4))

    def _add_plot(self, gui: viser.GuiApi, title: str, names: list[str], part: str, scale: float) -> None:
        if not names:
            return
        series: Any = ({}, *({"stroke": self._colors[name], "points": {"show": False}} for name in names))
        scales: Any = {"x": {"time": False, "auto": False, "range": (-_SPAN, 0)}}
        if part == "tension":
            scales["y"] = {"range": _TENSION_RANGE}
        axes: Any = (
            {"label": "Time, s", "size": 32, "labelSize": 16, "space": 35},
            {"label": title, "size": 58, "labelSize": 16, "space": 20},
        )
        empty = (np.zeros(1),) * len(series)
        plot = gui.add_uplot(
            empty, series, height=160, padding=(8, 12, 0, 0), scales=scales, legend={"show": False}, axes=axes
        )
        self._plots.append((plot, names, part, scale))

    def _tables(self, frame: Frame, temperatures: Mapping[str, float]) -> str:
        closures = " · ".join(f"{escape(name)}&nbsp;{value:z.0%}" for name, value in frame.closures.items())
        forces = " · ".join(f"{escape(name)}&nbsp;{value:z.1f}" for name, value in frame.contact_forces.items())
        rows = "".join(_row(name, color, frame.readings[name]) for name, color in self._colors.items())
        notes = [_FIXED_NOTE] if any(self._kinds.values()) else []
        if self._has_pushed:
            notes.append(_PUSH_NOTE)
        if (more := len(frame.readings) - len(self._colors)) > 0:
            notes.append(f"{more} more are drawn, and not listed.")
        if frame.commanded:
            notes.append(_REAL_NOTE + _PIN_NOTE * bool(forces))
        heat = "".join(f"<tr><td>{escape(name)}<td>{each:.0f} °C</tr>" for name, each in temperatures.items())
        return (
            f'<div class="twin">{_legend(frame)}'
            + f'<p aria-label="Closures"><b>Closure</b> {closures}</p>' * bool(closures)
            + f'<p aria-label="Contact forces"><b>Contact, N</b> {forces}</p>' * bool(forces)
            + f"<table><tr><th>Cord<th>Length<th>Tension</tr>{rows}</table>"
            + f"<table><tr><th>Servo<th>Temperature</tr>{heat}</table>" * bool(heat)
            + "".join(f"<p>{note}</p>" for note in notes)
            + "</div>"
        )


def _kinds(frame: Frame) -> dict[str, bool]:
    return {name: reading.is_fixed for name, reading in frame.readings.items()}


def _row(name: str, color: str, reading: CordReading) -> str:
    if reading.is_fixed:
        name = f"{name} ◯"
        length = f"{reading.length:z.4f}"
        tension = f"{reading.tension:z.2f}"
    else:
        length = f"{1e3 * reading.length:z.1f} mm"
        tension = "slack" if reading.is_slack else f"{reading.tension:z.2f} N"
    return f'<tr><td><i style="background: {color}"></i>{escape(name)}<td>{length}<td>{tension}</tr>'


def _legend(frame: Frame) -> str:
    dashes = f"repeating-linear-gradient(90deg, {_css(SLACK)} 0 6px, transparent 6px 12px)"
    ramp = f"linear-gradient(90deg, {', '.join(map(_css, RAMP))})"
    unit = "" if all(_kinds(frame).values()) else " N"
    return (
        f'<p><b>Drawn</b> slack <i style="width: 30px; background: {dashes}"></i> '
        f'0 <i style="width: 90px; background: {ramp}"></i>{frame.full_tension:g}{unit}</p>'
    )


def _css(color: Color) -> str:
    return "#" + bytes(round(255 * part) for part in color).hex()
