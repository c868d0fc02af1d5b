"""Recording frames, and encoding them as PNG, GIF or MP4."""

import io
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tendon_hand.errors import InputError
from tendon_hand.outputs import write_output
from tendon_hand.sim.hand import Hand
from tendon_hand.view.camera import framing
from tendon_hand.view.frame import Frame
from tendon_hand.view.occlusion import cords_are_hidden
from tendon_hand.view.outputs import check_output
from tendon_hand.view.render.motions import Motion
from tendon_hand.view.stepper import Stepper

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_FRAMES = 1500  # in a clip; a GIF is built in memory
_MAX_CLIP_PIXELS = 10**9
_MIN_GIF_FRAME = 0.02  # s; browsers slow down any that is shorter
_FRAMES_FOR_FRAMING = 40
_TILE = (340, 436)
_CAPTION_HEIGHT = 24
_TILES_A_ROW = 4


@dataclass(frozen=True)
class RenderSettings:
    """The arguments of `render` of the same names."""

    size: tuple[int, int] = (960, 720)
    azimuth: float | None = None
    elevation: float | None = None
    see_through: bool | None = None


def is_clip(path: Path) -> bool:
    """Whether the file is a clip, and not a picture. Raises `InputError` if it could not be written."""
    needs = {".png": ("PIL", "view"), ".gif": ("PIL", "view"), ".mp4": ("av", "video")}
    check_output(path, "a picture is a .png file, and a clip a .gif or .mp4", needs)
    return path.suffix.lower() != ".png"


def record(
    stepper: Stepper, path: Path, settings: RenderSettings, count: int, period: float,
    motion: Motion | None = None, progress: Callable[[float], None] = lambda share: None,
) -> None:  # fmt: skip
    """Run for `count` frames of `period` simulated seconds. A clip gets them all, and a picture the last."""
    if (clip := is_clip(path)) and not (
        0 < count <= MAX_FRAMES and count * math.prod(settings.size) <= _MAX_CLIP_PIXELS
    ):
        raise InputError(
            f"{path}: a clip has from 1 to {MAX_FRAMES} frames and at most {_MAX_CLIP_PIXELS:,} pixels in all, "
            f"and this one would have {count} frames of {settings.size[0]}x{settings.size[1]}. "
            "Change its length, its frame rate or its `size=`."
        )
    start = stepper.world.time
    frames = []
    for number in range(count):
        stepper.run_to(start + (number + 1) * period, motion)
        if clip:
            frames.append(stepper.frame())
        else:
            progress(number / count)
    pictures = render_frames(stepper, frames or [stepper.frame()], settings, progress)
    write_output(path, _ENCODERS[path.suffix.lower()](pictures, period))


def render_frames(
    stepper: Stepper,
    frames: Sequence[Frame],
    settings: RenderSettings,
    progress: Callable[[float], None] = lambda share: None,
) -> Iterable["Image"]:
    """A picture of each frame, all from one camera that has every frame in sight."""
    from tendon_hand.view.render.renderer import Renderer

    azimuth, elevation = stepper.viewpoint
    camera = framing(
        frames[:: math.ceil(len(frames) / _FRAMES_FOR_FRAMING)],
        azimuth if settings.azimuth is None else settings.azimuth,
        elevation if settings.elevation is None else settings.elevation,
        settings.size[0] / settings.size[1],
    )
    if (see_through := settings.see_through) is None:
        see_through = cords_are_hidden(frames[0].model, camera.azimuth, camera.elevation)
    with Renderer(frames[0].model, camera, settings.size, see_through) as renderer:
        for number, frame in enumerate(frames, start=1):
            yield renderer.render(frame)
            progress(number / len(frames))


def png(pictures: Iterable["Image"], period: float = 0.0) -> bytes:
    (picture,) = pictures
    picture.save(content := io.BytesIO(), "png", optimize=True)
    return content.getvalue()


def captioned_sheet(hands: Iterable[tuple[str, Hand]]) -> bytes:
    """One PNG, with a picture of each hand as it is now, under its caption."""
    from PIL import Image, ImageDraw, ImageOps

    tiles = []
    for caption, hand in hands:
        stepper = Stepper(hand)
        (tile,) = render_frames(
            stepper, [stepper.frame()], RenderSettings(_TILE, stepper.viewpoint[0] + 25, None, False)
        )
        tile = ImageOps.expand(tile, (0, _CAPTION_HEIGHT, 0, 0), "white")
        ImageDraw.Draw(tile).text((12, 8), caption, fill="#1f2937", font_size=18)
        tiles.append(tile)
    width, height = tiles[0].size
    columns = min(len(tiles), _TILES_A_ROW)
    sheet = Image.new("RGB", (columns * width, math.ceil(len(tiles) / columns) * height), "white")
    for number, tile in enumerate(tiles):
        sheet.paste(tile, (number % columns * width, number // columns * height))
    return png([sheet])


def gif(pictures: Iterable["Image"], period: float) -> bytes:
    from PIL import Image

    stride = math.ceil(_MIN_GIF_FRAME / period - 1e-9)
    rest = iter(pictures)
    # One palette, with no dithering, keeps still pixels still; the first picture's legend has the cords' colours.
    first = next(rest)
    palette = first.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    kept = [
        picture.quantize(palette=palette, dither=Image.Dither.NONE)
        for number, picture in enumerate(chain([first], rest))
        if number % stride == 0
    ]
    durations = 10 * np.diff(np.round(100 * period * stride * np.arange(len(kept) + 1)))
    content = io.BytesIO()
    kept[0].save(content, "gif", save_all=True, append_images=kept[1:], duration=durations.tolist(), loop=0)
    return content.getvalue()


def mp4(pictures: Iterable["Image"], period: float) -> bytes:
    from fractions import Fraction

    import av

    with av.open(content := io.BytesIO(), "w", format="mp4") as movie:
        stream = movie.add_stream("libx264", rate=Fraction(1 / period).limit_denominator(1000), options={"crf": "20"})
        for number, picture in enumerate(pictures):
            if number == 0:  # the format that every player takes has even sides
                stream.width = picture.width // 2 * 2
                stream.height = picture.height // 2 * 2
                stream.pix_fmt = "yuv420p"
            movie.mux(stream.encode(av.VideoFrame.from_image(picture)))
        movie.mux(stream.encode())
    return content.getvalue()


_ENCODERS = {".png": png, ".gif": gif, ".mp4": mp4}
