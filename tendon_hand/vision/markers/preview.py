"""A picture or a clip of what was found in a film."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from tendon_hand.outputs import write_output
from tendon_hand.tendons.readings import Array
from tendon_hand.vision.landmarks import Picture
from tendon_hand.vision.opencv import cv2
from tendon_hand.vision.video import Film

_LONG_SIDE = 960  # pixels
_GREEN = (80, 220, 0)


def write_preview(path: Path, film: Film, times: Array, corners: Array, angles: Mapping[str, Array]) -> None:
    """A `.mp4` has every frame, and a `.png` the one nearest to half curled among those with the most angles."""

    def pictures(only: int | None = None) -> Iterator[Picture]:
        for at, (_, picture) in enumerate(film.frames()):
            if only in (None, at):
                yield _annotated(picture, corners[at], {name: each[at] for name, each in angles.items()})

    if path.suffix.lower() == ".mp4":
        from PIL import Image

        from tendon_hand.view.render.pictures import mp4

        clip = (Image.fromarray(picture[:, :, ::-1]) for picture in pictures())
        write_output(path, mp4(clip, times[-1] / (len(times) - 1)))
        return
    table = np.array(list(angles.values())).reshape(-1, len(times))
    curls = np.nansum(table, axis=0)
    hidden = np.isnan(corners[:, :, 0, 0]).sum(axis=1)
    best = np.lexsort([np.abs(curls - curls.max() / 2), hidden, np.isnan(table).sum(axis=0)])[0]
    write_output(path, cv2.imencode(".png", next(pictures(best)))[1].tobytes())


def _annotated(picture: Picture, corners: Array, angles: Mapping[str, float]) -> Picture:
    scale = _LONG_SIDE / max(picture.shape[:2])
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    for square in corners[~np.isnan(corners[:, 0, 0])]:
        cv2.polylines(picture, [np.rint(scale * square).astype(np.int32)], True, _GREEN, 2, cv2.LINE_AA)
    lines = [f"{name} " + ("hidden" if np.isnan(a) else f"{np.degrees(a):z.1f} deg") for name, a in angles.items()]
    font = (cv2.FONT_HERSHEY_SIMPLEX, 0.6)
    for at, line in enumerate(lines):
        (width, _), _ = cv2.getTextSize(line, *font, 1)
        cv2.rectangle(picture, (0, 28 * at), (width + 16, 28 * at + 28), (40, 40, 40), -1)
        cv2.putText(picture, line, (8, 28 * at + 20), *font, (255, 255, 255), 1, cv2.LINE_AA)
    return picture
