"""The verbs that make and update a hand's files."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from tendon_hand.cli.options import AsJson, Spec, print_json


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")], as_json: AsJson = False) -> None:
    """Make an editable copy of the shipped hand."""
    from tendon_hand.cad import project

    spec = project.init(folder)
    if as_json:
        print_json({"spec": spec})
    else:
        print(f"Wrote {spec} and {folder / 'model'}. Edit the spec, then try it:")
        print(f"  tendon-hand simulate --spec {shlex.quote(str(spec))} --pull index=5")


def build(
    spec: Spec = None,
    discard_edits: Annotated[bool, typer.Option("--discard-edits", help="Overwrite hand edits.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write the spec into robot.xml and tendons.xml."""
    from tendon_hand.cad.build import build

    written = build(spec, discard_edits=discard_edits)
    if as_json:
        print_json({"written": written})
    else:
        print("\n".join(f"Wrote {path}" for path in written) or "Up to date.")


VERBS = (init, build)
