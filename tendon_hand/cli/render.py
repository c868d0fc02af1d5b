"""`tendon-hand render`."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from tendon_hand.cli.options import (
    AsJson,
    Commands,
    Drive,
    Fidelity,
    Flex,
    Force,
    Pull,
    Reel,
    Spec,
    flag_commands,
    load_hand,
    print_json,
)
from tendon_hand.cli.progress import progress_bar

Size = Annotated[str, typer.Option(metavar="WxH", help="Of a picture, in pixels.")]
USUAL_SIZE = "960x720"


def render(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png picture, or a .gif or .mp4 clip.")] = Path(
        "hand.png"
    ),
    spec: Spec = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    pose: Annotated[Literal["open", "fist", "pinch", "point"] | None, typer.Option(help="A named pose.")] = None,
    pull: Pull = None,
    flex: Flex = None,
    reel: Reel = None,
    commands: Commands = None,
    shape: Annotated[Literal["ball", "cylinder"] | None, typer.Option("--object", help="Something to grasp.")] = None,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0, max=3600, help="How long to run. Default: until the hand has settled."),
    ] = None,
    fps: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Frames a second in a clip.")] = 25,
    size: Size = USUAL_SIZE,
    azimuth: Annotated[float | None, typer.Option(metavar="DEGREES", help="Default: facing the palm.")] = None,
    elevation: Annotated[float | None, typer.Option(metavar="DEGREES", help="Negative looks down.")] = None,
    see_through: Annotated[
        bool | None, typer.Option("--see-through/--solid", help="Default: solid, unless that hides the cords.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Write a picture of a pose, or a clip of a motion. With no command, a clip tours the poses."""
    from tendon_hand.view.render.render import render

    by_verb = flag_commands(pull=pull, flex=flex, reel=reel)
    width_and_height = pixels(size)
    hand = load_hand(spec, fidelity, drive)
    with progress_bar("Rendering") as progress:
        result = render(
            hand, out, pose=pose, pull=by_verb["pull"], flex=by_verb["flex"], reel=by_verb["reel"], commands=commands,
            grasp=shape, seconds=seconds, fps=fps, size=width_and_height, azimuth=azimuth, elevation=elevation,
            see_through=see_through, force=force, progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(result.to_dict())
    else:
        print(f"Wrote {out}")


def pixels(size: str) -> tuple[int, int]:
    """The width and height that --size gives."""
    from tendon_hand.view.render.render import SIDES

    match = re.fullmatch(r"\s*(\d{1,5})\s*[xX]\s*(\d{1,5})\s*", size)
    if not match or any(int(side) not in SIDES for side in match.groups()):
        raise typer.BadParameter(f"write WIDTHxHEIGHT, each from {SIDES[0]} to {SIDES[-1]}", param_hint="--size")
    return int(match[1]), int(match[2])
