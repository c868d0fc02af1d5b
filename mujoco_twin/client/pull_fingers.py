"""The `pull_fingers` executable."""

import argparse
import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from rich.console import Console
from rich.live import Live
from rich.text import Text

from mujoco_twin.client.demo import eased, routine
from mujoco_twin.program import run_program
from tendon_hand.assignments import assignments
from tendon_hand.errors import InputError, TendonHandError
from tendon_hand.signals import StopRequest

if TYPE_CHECKING:
    from mujoco_twin.client.connection import Connection

_PERIOD = 0.05
_STILL_FOR = 0.5
_STILL_WITHIN = math.radians(0.3)
_MAX_MOTION = 5.0


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="pull_fingers",
        description="Pull the fingers of a running mujoco_twin, and print the angles that come back. "
        "A pull holds until the finger's next one. With no pull, it only prints.",
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument("pulls", nargs="*", default=[], type=_pull, metavar="FINGER=NEWTONS")
    what.add_argument("--demo", action="store_true", help="play a short routine")
    parser.add_argument("--timeout", type=_amount, default=20.0, metavar="SECONDS", help="to wait for the twin (20)")
    run_program(parser, _run)


def _pull(word: str) -> tuple[str, float]:
    try:
        return assignments([word], "a pull", "it as in index=8", _amount).popitem()
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _amount(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"write a finite number of 0 or more, not {text!r}")


def _run(arguments: argparse.Namespace, stop: StopRequest) -> None:
    from mujoco_twin.client.connection import Connection

    client = Connection("pull_fingers")
    client.connect(arguments.timeout, stop, to_command=bool(arguments.pulls or arguments.demo))
    if stop:
        return
    if arguments.demo:
        opened = dict.fromkeys(_knuckles(client), 0.0)
        _send_until_still(client, partial(client.flex, opened), arguments.timeout, stop)
        _play_routine(client, opened, stop)
        return
    if tensions := dict(arguments.pulls):
        _send_until_still(client, partial(client.pull, tensions), arguments.timeout, stop)
    print(_table(client, "pull, N", tensions))


def _send_until_still(client: "Connection", send: Callable[[], bool], timeout: float, stop: StopRequest) -> None:
    started = moved_at = time.monotonic()
    pose = client.state.position
    while not stop and (now := time.monotonic()) < min(moved_at + _STILL_FOR, started + _MAX_MOTION + timeout):
        if not send():
            if now - client.heard_at > timeout:
                raise TendonHandError("the twin went away before it took the pull. Start `mujoco_twin` again.")
            moved_at = now
        elif math.dist(pose, client.state.position) > _STILL_WITHIN and now < started + _MAX_MOTION:
            pose = client.state.position
            moved_at = now
        client.listen(_PERIOD)


def _play_routine(client: "Connection", opened: dict[str, float], stop: StopRequest) -> None:
    console = Console()
    closures = opened
    with Live(console=console, auto_refresh=False) as live:
        for move in routine(list(opened)):
            before = closures
            started = time.monotonic()
            while not stop and (elapsed := time.monotonic() - started) < move.seconds:
                client.flex(closures := eased(before, move, elapsed))
                client.listen(_PERIOD)
                if console.is_terminal:
                    live.update(Text(f"{move.title}\n{_table(client, 'closure', closures)}"), refresh=True)
            if not (console.is_terminal or stop):
                print(f"{move.title}\n{_table(client, 'closure', closures)}\n", flush=True)
    client.flex(opened)
    client.listen(_PERIOD)


def _knuckles(client: "Connection") -> dict[str, list[int]]:
    """Where each finger's joints are in a state, with the fingers in the twin's order."""
    names = list(client.state.name)
    found = {finger: [at for at, name in enumerate(names) if name in own] for finger, own in client.joints.items()}
    return dict(sorted(found.items(), key=lambda item: item[1] or [len(names)]))


def _table(client: "Connection", heading: str, commands: Mapping[str, float]) -> str:
    knuckles = _knuckles(client)
    names = client.state.name
    degrees = [math.degrees(angle) for angle in client.state.position]
    width = max(map(len, [*knuckles, "finger"]))
    lines = [f"{'finger':{width}}  {heading}  knuckles, degrees"]
    for finger, joints in knuckles.items():
        command = f"{commands[finger]:7.1f}" if finger in commands else f"{'-':>7}"
        angles = " ".join(f"{degrees[at]:z5.1f}" for at in joints)
        bar = "#" * round(sum(degrees[at] for at in joints) / max(len(joints), 1) / 4.5)
        lines.append(f"{finger:{width}}  {command}  {angles}  {bar}".rstrip())
    shown = {at for joints in knuckles.values() for at in joints}
    lines += [f"{names[at]}: {angle:.1f}" for at, angle in enumerate(degrees) if at not in shown and abs(angle) > 0.5]
    return "\n".join(lines)


if __name__ == "__main__":
    main()
