"""`tendon-hand view`, and what `scene` shares with it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from tendon_hand.cli.options import (
    Cocontract,
    Drive,
    Fidelity,
    Flex,
    Move,
    Pull,
    Reach,
    Reel,
    Spec,
    flag_commands,
    load_hand,
)
from tendon_hand.cli.render import render
from tendon_hand.cli.report import report
from tendon_hand.signals import StopRequest
from tendon_hand.view.desktop import LOOPBACK, announce

if TYPE_CHECKING:
    from tendon_hand.view.stepper import Steppable

Port = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=65535, help="The view's port. Default: the first free from 8080.")
]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The view's address. Whoever reaches it has control.")]
Open = Annotated[bool, typer.Option("--open", help="Open a browser, if there is a display.")]
Window = Annotated[bool, typer.Option("--window", help="Open MuJoCo's own viewer, and serve no page.")]


def view(
    spec: Spec = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    pull: Pull = None,
    flex: Flex = None,
    reel: Reel = None,
    move: Move = None,
    reach: Reach = None,
    cocontract: Cocontract = None,
    port: Port = None,
    host: Host = LOOPBACK,
    open_browser: Open = False,
    window: Window = False,
) -> None:
    """Run the hand in real time, and show it in a browser. For a running ROS node, use `view_twin`."""
    from tendon_hand.logs.log import give

    given = flag_commands(cocontract=cocontract, move=move, reach=reach, flex=flex, pull=pull, reel=reel)
    hand = load_hand(spec, fidelity, drive)
    for verb, values in given.items():
        if values:
            give(hand, verb, values)
    serve("hand", hand, host, port, open_browser, window, partial(load_hand, spec, fidelity, drive))


def serve(
    name: str,
    subject: "Steppable",
    host: str,
    port: int | None,
    open_browser: bool,
    window: bool,
    reload: Callable[[], "Steppable"] | None = None,
) -> None:
    """Show it in a browser or in MuJoCo's viewer, until Ctrl-C."""
    if window and (port is not None or open_browser or host != LOOPBACK):
        raise typer.BadParameter("serves no page: leave out --port, --host and --open", param_hint="--window")
    with StopRequest() as stop:
        if window:
            from tendon_hand.view.render.window import show_window

            show_window(subject, stop.__bool__)
        else:
            from tendon_hand.view.live import live_view

            on_ready = partial(announce, open_browser=open_browser)
            live_view.serve(
                subject, name, host=host, port=port, stopped=stop.__bool__, on_ready=on_ready, reload=reload
            )


VERBS = (view, render, report)
