"""Measured against simulated."""

import math
from pathlib import Path

import numpy as np

from tendon_hand.calibration.noise import SHOWN, rms
from tendon_hand.calibration.replay import Replay
from tendon_hand.calibration.sensors import signals_of
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.view.plots.style import GREY, legend_by_title, plot_file

_MAX_POINTS = 5_000  # in a curve
_MAX_COLUMNS = 5  # panels


def plot_replay(path: Path, description: HandDescription, replay: Replay) -> None:
    """A panel for each signal: a row for each finger, then the rest."""
    tracks = {(part, name): track for part in SHOWN for name, track in getattr(replay, part).items()}
    rows = [[key for key in signals_of(description, finger) if key in tracks] for finger in description.fingers]
    others = [key for key in tracks if not any(key in row for row in rows)]
    rows = [row[at : at + _MAX_COLUMNS] for row in (*rows, others) for at in range(0, len(row), _MAX_COLUMNS)]
    size = 7 if replay.log.settled else 2
    width = max(map(len, rows))
    with plot_file(path, max(4.2 * width, 7), 2.1 * len(rows) + 0.9) as figure:
        for panels, row in zip(figure.subplots(len(rows), width, squeeze=False), rows, strict=True):
            for axes in panels[len(row) :]:
                axes.set_visible(False)
            for axes, (part, name) in zip(panels, row, strict=False):
                track = tracks[part, name]
                unit, scale = SHOWN[part]
                some = slice(None, None, math.ceil(len(track.times) / _MAX_POINTS))
                times = track.times[some] + replay.log.settled  # people count rows from 1
                axes.plot(
                    times, scale * track.measured[some], ".", color=GREY, ms=size, label="measured", rasterized=True
                )
                axes.plot(times, scale * track.simulated[some], lw=1.1, label="simulated")
                sane = scale * np.append(track.measured[~track.is_spike], track.simulated)
                margin = 0.05 * max(np.ptp(sane), 1.0)
                axes.set_ylim(sane.min() - margin, sane.max() + margin)
                axes.set_title(f"{name}: {scale * rms(track.errors):.2f}{unit} RMS")
                axes.set_ylabel("degrees" if part == "angles" else unit.strip())
        legend_by_title(figure, figure.axes[0], markerscale=8 / size)
        figure.suptitle(replay.log.name, x=0.01, ha="left")
        figure.supxlabel("row of the table" if replay.log.settled else "seconds", fontsize=9)
