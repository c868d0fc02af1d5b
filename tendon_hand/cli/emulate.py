"""`tendon-hand emulate`."""

import re
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from tendon_hand.cli.hardware import Bus, Orca
from tendon_hand.cli.options import AsJson, Spec, print_json
from tendon_hand.cli.view import Host, Port
from tendon_hand.signals import StopRequest
from tendon_hand.view.desktop import LOOPBACK

_FAULT = re.compile(r"(?P<kind>\w+)(?::(?P<name>[^=@]+))?(?:=(?P<value>[^@]+))?(?:@(?P<time>\d+\.?\d*))?")


class _Fault(NamedTuple):
    time: float
    kind: str
    name: str | None
    value: float | None


def emulate(
    link: Annotated[Path | None, typer.Option(metavar="PATH", help="Appears as the port, when it is ready.")] = None,
    spec: Spec = None,
    bus: Bus = None,
    orca: Orca = None,
    faults: Annotated[
        list[str] | None,
        typer.Option(
            "--fault",
            metavar="KIND[:FINGER][=VALUE][@SECONDS]",
            help="blocked, broken, stretched (=metres), silent, hot (=°C), restart or overload; or noise (=share).",
        ),
    ] = None,
    view: Annotated[bool, typer.Option("--view", help="Show the emulated hand in a browser.")] = False,
    view_host: Host = LOOPBACK,
    view_port: Port = None,
    as_json: AsJson = False,
) -> None:
    """Pose as the spec's servo bus, on a pseudo-terminal."""
    from tendon_hand.hardware.emulator.emulator import Emulator, checked_fault

    waiting = sorted(map(_parsed, faults or []), key=lambda fault: fault.time)
    emulator = Emulator(spec, bus=bus, link=link, orca=orca)
    for fault in waiting:
        checked_fault(emulator, *fault[1:])

    def add_due(seconds: float) -> None:
        while waiting and waiting[0].time <= seconds:
            emulator.add_fault(*waiting.pop(0)[1:])

    view = view or view_port is not None
    add_due(0.0)
    with StopRequest() as stop, emulator, ExitStack() as stack:
        start = time.monotonic()
        report = emulator.to_dict()
        if view:
            from tendon_hand.view.live.live_view import LiveView

            report["url"] = stack.enter_context(LiveView(emulator, host=view_host, port=view_port)).url
        if as_json:
            print_json(report)
        else:
            baud = f", at {report['baud']} baud" if report["baud"] else ""
            print(f"Posing as a {report['bus']} bus on {report['port']}{baud}. Ctrl-C ends it.")
            for drive, servo in report["servos"].items():
                way = "down" if servo["reversed"] else "up"
                print(f"  {drive}: {servo['preset']}, id {servo['id']}, counts {way} from {servo['open_position']}")
            print(f"The live view is at {report['url']}\n" if view else "", end="")
        sys.stdout.flush()
        while not stop:
            time.sleep(0.05)
            add_due(time.monotonic() - start)
            emulator.state()  # which raises if the simulation has diverged


def _parsed(text: str) -> _Fault:
    try:
        if match := _FAULT.fullmatch(text):
            value = float(match["value"]) if match["value"] else None
            return _Fault(float(match["time"] or 0), match["kind"], match["name"], value)
    except ValueError:
        pass
    examples = "blocked:index, stretched:ring=0.003@10 or noise=0.05"
    raise typer.BadParameter(f"write it as {examples}, not {text!r}", param_hint="--fault")


VERBS = (emulate,)
