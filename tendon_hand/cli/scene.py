"""`tendon-hand scene`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tendon_hand.cli.options import AsJson, Force, print_json
from tendon_hand.cli.progress import progress_bar
from tendon_hand.cli.render import USUAL_SIZE, Size, pixels
from tendon_hand.cli.view import Host, Open, Port, Window, serve
from tendon_hand.outputs import XML_COMMENT, check_not_input, check_replaceable
from tendon_hand.view.desktop import LOOPBACK

if TYPE_CHECKING:
    from tendon_hand.scenes.scene import Scene

_STEPS = 6000
_FRAMES = 100
_FPS = 62.5  # in simulated time, whatever the machine's speed, so that pictures repeat


def scene(
    source: Annotated[
        str,
        typer.Argument(
            metavar="NAME_OR_FILE",
            help="elastic, pulleys, coupling, all, grasp or fidelities; or an MJCF or URDF file.",
        ),
    ],
    headless: Annotated[bool, typer.Option("--headless", help="Serve no page: run unpaced, and check.")] = False,
    steps: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=2**31 - 1, help=f"Engine steps to run headless. Default: {_STEPS}."),
    ] = None,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the scene as it ends, in MJCF.")] = None,
    as_json: AsJson = False,
    frames: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=10**7, help=f"Frames of 16 ms before the screenshot. Default: {_FRAMES}."),
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .png of the last frame, or a .gif or .mp4 of them all.")
    ] = None,
    size: Size = USUAL_SIZE,
    port: Port = None,
    host: Host = LOOPBACK,
    open_browser: Open = False,
    window: Window = False,
    force: Force = False,
) -> None:
    """Run a ready-made or exported scene.

    Show it in a browser; or picture it; or check that its limits and couplings hold.
    """
    from tendon_hand.mjcf.xml_limits import model_files
    from tendon_hand.scenes.scene import SCENES, Scene

    is_checked = steps is not None or export is not None or as_json
    if frames is not None and screenshot is None:
        raise typer.BadParameter("goes with --screenshot FILE", param_hint="--frames")
    if screenshot and is_checked:
        raise typer.BadParameter("takes --frames, and not --steps, --export or --json", param_hint="--screenshot")
    if (port is not None or open_browser or window) and (headless or is_checked or screenshot):
        raise typer.BadParameter("--port, --open and --window are for the live view, and this run has none")
    loaded = Scene.load(source)
    inputs = () if source in SCENES else model_files(Path(source))
    if export:
        check_replaceable(export, inputs, comment=XML_COMMENT, force=force)
    if screenshot:
        check_not_input(screenshot, inputs)
        _picture(loaded, screenshot, _FRAMES if frames is None else frames, pixels(size), force)
    elif headless or is_checked:
        _check(loaded, _STEPS if steps is None else steps, export, as_json)
    else:
        serve(source, loaded, host, port, open_browser, window)


def _picture(loaded: "Scene", path: Path, frames: int, size: tuple[int, int], force: bool) -> None:
    from tendon_hand.view.render.render import render

    with progress_bar("Rendering") as progress:
        render(loaded, path, seconds=frames / _FPS, fps=_FPS, size=size, force=force, progress=progress)
    print(f"Wrote {path}")


def _check(loaded: "Scene", steps: int, export: Path | None, as_json: bool) -> None:
    with progress_bar("Simulating") as progress:
        run = loaded.check(steps, progress=progress)
    is_written = export is not None and run.steps == steps  # a diverged world has no state to write
    if export and is_written:
        loaded.world.export(export, force=True)  # checked before the run
    if as_json:
        print_json(run.to_dict())
    else:
        print(f"{run.steps} steps at {run.us_per_step:.1f} µs each; tendons: {run.tendons}, couplings: {run.couplings}")
        print(f"largest change of length  {run.max_length_change:.3g}")
        print(f"furthest past a limit     {run.max_length_error:.3g}")
        print(f"largest coupling error    {run.max_coupling_error:.3g}")
        if is_written:
            print(f"Wrote {export}")
    for failure in run.failures:
        print(f"failed: {failure}", file=sys.stderr)
    if run.failures:
        raise typer.Exit(1)


VERBS = (scene,)
