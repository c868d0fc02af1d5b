"""The options that verbs share, and how they print."""

import ast
import json
import re
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tendon_hand.assignments import assignments
from tendon_hand.errors import InputError, finite

if TYPE_CHECKING:
    from tendon_hand.description.hand_description import HandDescription
    from tendon_hand.logs.log import Command
    from tendon_hand.sim.hand import Hand

_FLAGS = {
    "fingers": "finger",
    "source": "from",
    "rename": "map",
    "ids": "id",
}  # where a flag is not named after its argument


def by_finger(flag: str, unit: str, meaning: str) -> typer.models.OptionInfo:
    """A repeatable flag whose value is FINGER=`unit`."""
    return typer.Option(flag, metavar=f"FINGER={unit}", help=f"{meaning} Repeatable.", show_default=False)


Spec = Annotated[Path | None, typer.Option(metavar="FILE", help="The hand's spec. Default: the shipped hand.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on standard output.")]
Force = Annotated[bool, typer.Option("--force", help="Replace an output file that is protected, edited or not ours.")]
Pull = Annotated[list[str] | None, by_finger("--pull", "NEWTONS", "Pull with a steady tension.")]
Flex = Annotated[list[str] | None, by_finger("--flex", "CLOSURE", "Close from 0 (open) to 1.")]
Reel = Annotated[list[str] | None, by_finger("--reel", "METRES", "Take in cord, or pay it out.")]
Move = Annotated[
    list[str] | None, typer.Option("--move", metavar="JOINT=RADIANS", help="Send a joint to an angle. Repeatable.")
]
Reach = Annotated[list[str] | None, by_finger("--reach", "X,Y,Z", "Send a fingertip to a point, in metres.")]
Cocontract = Annotated[list[str] | None, by_finger("--cocontract", "NEWTONS", "The least tension in its cords.")]
Fidelity = Annotated[
    list[str] | None,
    typer.Option("--fidelity", metavar="[FINGER=]NAME", help="linear, spatial or rod. Repeatable.", show_default=False),
]
Drive = Annotated[str | None, typer.Option(metavar="KIND", help="force or servo. Default: the spec's.")]
Commands = Annotated[
    Path | None,
    typer.Option(metavar="CSV", help="Timed commands: columns time, pull_<finger>, flex_..., move_<joint>, ..."),
]
Seconds = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", min=0, max=86_400, help="How long to run. Default: until 2 s after the last command."
    ),
]
Rate = Annotated[float, typer.Option(metavar="HZ", min=0.001, max=1e6, help="Rows a second in the log.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Plot it, as .png, .svg or .pdf.")]


def chosen_fidelity(words: list[str] | None) -> dict[str, str] | None:
    """The `fidelity` argument that the --fidelity flags stand for."""
    from tendon_hand.spec.hand_spec import fidelities_in

    return fidelities_in(" ".join(words or []))


def load_description(spec: Path | None, fidelity: list[str] | None, drive: str | None) -> "HandDescription":
    """The hand that the shared options select. Says what was chosen or left out."""
    from tendon_hand.description.hand_description import HandDescription

    description = HandDescription.load(spec, fidelity=chosen_fidelity(fidelity), drive=drive)
    for note in description.notes:
        print(f"note: {note}", file=sys.stderr)
    return description


def load_hand(spec: Path | None, fidelity: list[str] | None = None, drive: str | None = None) -> "Hand":
    from tendon_hand.sim.hand import Hand

    hand = Hand(load_description(spec, fidelity, drive))
    for note in hand.notes[len(hand.description.notes) :]:
        print(f"note: {note}", file=sys.stderr)
    return hand


def _by_name(words: list[str] | None, flag: str, form: str, convert: Callable[[str], Any] = str) -> dict[str, Any]:
    """As `assignments`, but a fault is one of usage."""
    try:
        return assignments(words, flag, form, convert)
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def numbers_by_name(flag: str, words: list[str] | None) -> dict[str, float]:
    """By name: the number of each `--flag NAME=NUMBER`."""
    numbers = _by_name(words, flag, "NAME=NUMBER", float)
    return {name: finite(number, f"{flag} {name}") for name, number in numbers.items()}


def flag_commands(**by_verb: list[str] | None) -> dict[str, dict[str, float]]:
    """By verb: the values of its flags, as `give` takes them."""
    from tendon_hand.logs.log import by_axis, slot_of

    def point(text: str) -> list[float]:
        x, y, z = (finite(float(part), "--reach") for part in text.split(","))
        return [x, y, z]

    commands = {}
    verbs: dict[tuple[str, str], str] = {}
    for verb, words in by_verb.items():
        if verb == "reach":
            commands[verb] = by_axis(_by_name(words, "--reach", "FINGER=X,Y,Z", point))
        else:
            commands[verb] = numbers_by_name(f"--{verb}", words)
        for name in commands[verb]:
            if verbs.setdefault(slot_of(verb, name), verb) != verb:
                raise typer.BadParameter(f"{name} has a command already", param_hint=f"--{verb}")
    return commands


def timed_commands(path: Path, hand: "Hand") -> list["Command"]:
    """The commands in the file that --commands names."""
    from tendon_hand.logs.commands import read_commands

    return read_commands(path, hand.description)


def finger_words(flag: str, words: list[str] | None) -> dict[str, str]:
    """By finger, the word of each `--flag finger=word`."""
    return _by_name(words, flag, "FINGER=VALUE")


def as_flags(message: str) -> str:
    """Reword the keyword arguments in a library's message, such as `drive="servo"` in backticks, as flags."""

    def flag(match: re.Match[str]) -> str:
        name = "--" + _FLAGS.get(match[1], match[1]).replace("_", "-")
        if not match[2]:
            return name
        try:
            value = ast.literal_eval(match[2])
        except (ValueError, SyntaxError):
            return match[0]
        if value is True:
            return name
        words = [f"{key}={each}" for key, each in value.items()] if isinstance(value, dict) else [str(value)]
        return " ".join(f"{name} {shlex.quote(word)}" for word in words)

    return re.sub(r"`([a-z_][a-z_0-9]*)=([^`]{0,300})`", flag, message)


def print_json(report: object) -> None:
    print(json.dumps(report, indent=2, default=str, allow_nan=False))


def warn(message: str) -> None:
    print(f"warning: {as_flags(message)}", file=sys.stderr)
