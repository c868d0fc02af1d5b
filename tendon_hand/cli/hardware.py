"""`tendon-hand commission` and `play`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tendon_hand.cli.options import (
    AsJson,
    Drive,
    Fidelity,
    Force,
    Rate,
    Seconds,
    Spec,
    by_finger,
    chosen_fidelity,
    finger_words,
    numbers_by_name,
    print_json,
)
from tendon_hand.cli.progress import progress_bar

Bus = Annotated[
    str | None, typer.Option(metavar="KIND", help="feetech, dynamixel, firmata or aero. Default: the spec's.")
]
Orca = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="An ORCA Hand's config.yaml; and again for its calibration.yaml."),
]


def commission(
    port: Annotated[str | None, typer.Option(metavar="PATH", help="The serial port. Default: the spec's.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="The spec to write, or to add to.")] = None,
    spec: Spec = None,
    bus: Bus = None,
    baud: Annotated[int | None, typer.Option(metavar="N", min=1, help="Default: try each that the bus knows.")] = None,
    orca: Orca = None,
    ids: Annotated[list[str] | None, by_finger("--id", "N", "Its servo's id, pin or channel.")] = None,
    closes: Annotated[list[str] | None, by_finger("--closes", "up|down", "How its servo counts to close.")] = None,
    taut: Annotated[list[str] | None, by_finger("--taut", "N", "The position where its cord is just taut.")] = None,
    closed: Annotated[list[str] | None, by_finger("--closed", "N", "The position where it is closed.")] = None,
    fingers: Annotated[
        list[str] | None, typer.Option("--finger", metavar="NAME", help="Do only this one. Repeatable.")
    ] = None,
    write_eeprom: Annotated[
        bool, typer.Option("--write-eeprom", help="Put each servo in a mode that holds a position.")
    ] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Find a real hand's servos, directions, zeros and travel. Run again, it tells which cord to tighten."""
    from tendon_hand.hardware.commissioning import commission as commissioning

    def numbers(flag: str, words: list[str] | None) -> dict[str, Any]:
        return {
            name: int(value) if value.is_integer() else value for name, value in numbers_by_name(flag, words).items()
        }

    result = commissioning.commission(
        spec,
        port=port,
        out=out,
        bus=bus,
        baud=baud,
        orca=orca,
        ids=numbers("--id", ids),
        closes=finger_words("--closes", closes),
        taut=numbers("--taut", taut),
        closed=numbers("--closed", closed),
        fingers=fingers,
        write_eeprom=write_eeprom,
        ask=_ask if sys.stdin and sys.stdin.isatty() else None,
        force=force,
        progress=_tell,
    )
    if as_json:
        print_json(result.to_dict())
    else:
        width = max(map(len, result.servos))
        print(f"{'drive':{width}}  servo         id   open  closes  travel  drift     play")
        for drive, servo in result.servos.items():
            way = "down" if servo.reversed else "up"
            drift = "" if servo.drift is None else f"{1e3 * servo.drift:+z.1f} mm"
            row = f"{servo.preset:12} {servo.id:3} {servo.open_position:6}  {way:6}  {servo.travel_deg:5.0f}°  "
            row += f"{drift:9} " + ("" if servo.play_deg is None else f"{servo.play_deg:.1f}°")
            print(f"{drive:{width}}  {row}".rstrip())
        for line in (*result.notes, *result.problems):
            print(line)
        if out:
            mine = f"--spec {shlex.quote(str(out))}"
            print(f"\nWrote {out}. To calibrate its twin:\n  tendon-hand calibrate --routine routine.csv {mine}")
            print(f"  tendon-hand play routine.csv {mine} --port {shlex.quote(port or 'PATH')} --record run.csv")
            print(f"  tendon-hand calibrate run.csv {mine} --out calibrated.yaml")
        elif result.ok:
            print("No cord has drifted by more than 1 mm.")
    raise typer.Exit(0 if result.ok else 1)


def _ask(question: str) -> str:
    print(question, end=" ", file=sys.stderr, flush=True)
    return input()


def _tell(doing: str) -> None:
    """Show progress as plain lines, since questions come between them."""
    if sys.stderr.isatty():
        print(doing, file=sys.stderr)


def play(
    commands: Annotated[Path, typer.Argument(metavar="COMMANDS.csv", help="Columns time, flex_<finger>, pull_...")],
    spec: Spec = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    port: Annotated[str | None, typer.Option(metavar="PATH", help="The real hand's. Default: play the twin.")] = None,
    record: Annotated[Path | None, typer.Option("--record", "--out", metavar="CSV", help="Record a log.")] = None,
    seconds: Seconds = None,
    rate: Rate = 50.0,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Run a file of commands on the real hand or the twin."""
    from tendon_hand.hardware import play as player

    with progress_bar("Playing") as progress:
        result = player.play(
            commands,
            spec=spec,
            fidelity=chosen_fidelity(fidelity),
            drive=drive,
            port=port,
            record=record,
            seconds=seconds,
            rate=rate,
            force=force,
            progress=progress,
        )
    if as_json:
        print_json(result.to_dict())
        return
    hand = f"the hand on {port}" if port else "the twin"
    print(f"Played {result.state.time:.1f} s on {hand}.")
    if record:
        print(f"Wrote {record}")


VERBS = (commission, play)
