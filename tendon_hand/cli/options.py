"""The options that verbs share, and how they print."""

import ast
import json
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tendon_hand.errors import finite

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
Reel = Annotated[list[str] | None, by_finger("--reel", "METRES", "Take in cord.")]
Fidelity = Annotated[
    list[str] | None,
    typer.Option("--fidelity", metavar="[FINGER=]NAME", help="linear, spatial or rod. Repeatable.", show_default=False),
]
Drive = Annotated[str | None, typer.Option(metavar="KIND", help="force or servo. Default: the spec's.")]
Commands = Annotated[
    Path | None, typer.Option(metavar="CSV", help="Timed commands: columns time, pull_<finger>, flex_..., reel_...")
]
Seconds = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS", min=0, max=86_400, help="How long to run. Default: until 2 s after the last command."
    ),
]
Rate = Annotated[float, typer.Option(metavar="HZ", min=0.001, max=1e6, help="Rows a second in the log.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Plot it, as .png, .svg or .pdf.")]


def chosen_overlay(spec: Path | None, fidelity: list[str] | None, drive: str | None) -> dict[str, object]:
    """What --fidelity and --drive lay over the spec."""
    from tendon_hand.spec.hand_spec import shorthands

    return shorthands(spec, chosen_fidelity(fidelity), drive)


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


def finger_settings(**by_verb: list[str] | None) -> list[tuple[str, str, float]]:
    """The verb, finger and value of each `--verb finger=value`."""
    settings: dict[str, tuple[str, str, float]] = {}
    for verb, words in by_verb.items():
        for word in words or []:
            name, _, text = (part.strip() for part in word.partition("="))
            try:
                value = float(text)
            except ValueError:
                raise typer.BadParameter(f"write FINGER=NUMBER, not {word!r}", param_hint=f"--{verb}") from None
            if name in settings:
                raise typer.BadParameter(f"{name} has a command already", param_hint=f"--{verb}")
            settings[name] = (verb, name, finite(value, f"--{verb} {name}"))
    return list(settings.values())


def timed_commands(path: Path, hand: "Hand") -> list["Command"]:
    """Those of --commands."""
    from tendon_hand.logs.commands import read_commands

    return read_commands(path, hand.description)


def finger_words(flag: str, words: list[str] | None) -> dict[str, str]:
    """By finger, the word of each `--flag finger=word`."""
    by_name: dict[str, str] = {}
    for text in words or []:
        name, _, word = (part.strip() for part in text.partition("="))
        if not word or name in by_name:
            raise typer.BadParameter(f"write FINGER=VALUE, once for each finger, not {text!r}", param_hint=flag)
        by_name[name] = word
    return by_name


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
