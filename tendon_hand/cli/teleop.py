"""`tendon-hand teleop`."""

import sys
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from tendon_hand.cli.options import AsJson, Force, Spec, finger_words, print_json
from tendon_hand.cli.progress import spinner
from tendon_hand.cli.view import Open, Port
from tendon_hand.signals import StopRequest
from tendon_hand.view.desktop import LOOPBACK, announce


def teleop(
    source: Annotated[
        str, typer.Argument(metavar="[SOURCE]", help="A camera's number, a video, or a CSV of landmarks.")
    ] = "0",
    spec: Spec = None,
    port: Annotated[str | None, typer.Option(metavar="PATH", help="The real hand's. Default: drive the twin.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="CSV", help="Record a log.")] = None,
    operator: Annotated[
        Path | None, typer.Option(metavar="JSON", help="Your profile: read it, or with --learn write it.")
    ] = None,
    learn: Annotated[float, typer.Option(metavar="SECONDS", help="First watch your hand open, then a fist.")] = 0.0,
    follow: Annotated[
        list[str] | None, typer.Option(metavar="FINGER=YOURS", help="Which of your fingers it follows. Repeatable.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="hand_landmarker.task. Default: download Google's, once.")
    ] = None,
    sha256: Annotated[str | None, typer.Option(metavar="HEX", help="The checksum of another model.")] = None,
    seconds: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0, help="How long to run. Default: until the source ends, or Ctrl-C."),
    ] = None,
    max_grip: Annotated[
        float | None, typer.Option(metavar="NEWTONS", help="Close more slowly, and press with this.")
    ] = None,
    view: Annotated[
        bool | None, typer.Option("--view/--no-view", help="Serve the live view. Default: for a camera.")
    ] = None,
    view_host: Annotated[str, typer.Option(metavar="ADDRESS", help="Whoever reaches it sees the camera.")] = LOOPBACK,
    view_port: Port = None,
    open_browser: Open = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Move the twin, or the real hand, with your own hand."""
    from tendon_hand.vision import teleop as teleoperation
    from tendon_hand.vision.sources import camera_of

    def on_ready(url: str) -> None:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            announce(url, open_browser)

    # A person is followed as nearly as the hand can, so a pose beyond its servos' travel is no news.
    warnings.filterwarnings("ignore", "move: the hand cannot hold")
    if view is None:
        view = open_browser or view_port is not None or camera_of(source) is not None
    with StopRequest() as stop, spinner("Starting") as progress:
        result = teleoperation.teleop(
            source,
            spec=spec,
            port=port,
            out=out,
            operator=operator,
            learn=learn,
            follow=finger_words("--follow", follow),
            model=model,
            sha256=sha256,
            seconds=seconds,
            max_grip=max_grip,
            view=on_ready if view else None,
            view_host=view_host,
            view_port=view_port,
            force=force,
            stopped=stop.__bool__,
            progress=progress,
        )
    if as_json:
        print_json(result.to_dict())
        return
    dropped = f"; {result.dropped} more were dropped to keep up" if result.dropped else ""
    print(f"Saw the hand in {result.frames_with_hand} of {result.frames} frames, over {result.seconds:.1f} s{dropped}.")
    if others := [f"{finger} followed your {yours}" for finger, yours in result.follows.items() if finger != yours]:
        print(f"{', '.join(others)}. --follow changes that.")
    for path in filter(None, (operator if learn else None, result.out)):
        print(f"Wrote {path}")


VERBS = (teleop,)
