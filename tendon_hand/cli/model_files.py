"""The verbs that make and update a hand's files."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from tendon_hand.cli.options import AsJson, Drive, Fidelity, Force, Spec, chosen_fidelity, print_json
from tendon_hand.cli.progress import spinner
from tendon_hand.cli.reexport import DiscardEdits, KeepEdits, print_edits, reexport, verify
from tendon_hand.errors import TendonHandError


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder for the spec and the model.")],
    source: Annotated[
        str, typer.Option("--from", metavar="HAND", help="hand, dexterous, or a table of dimensions.")
    ] = "hand",
    as_json: AsJson = False,
) -> None:
    """Copy a shipped hand, or make one from a table."""
    from tendon_hand.cad import project
    from tendon_hand.cad.reexport import reexport as export

    spec = project.init(folder, source)
    quoted = shlex.quote(str(spec))
    if source not in project.SHIPPED_HANDS:
        with spinner("Making the parts, and trying the hand"):
            result = export(spec)
        for finding in (each for each in result.findings if each.check != "comparison"):
            print(finding, file=sys.stderr)
        if not result.accepted:
            table = folder / "model" / "dimensions.yaml"
            raise TendonHandError(
                f"this hand does not work yet. Mend {table}, and run `tendon-hand reexport --spec {quoted}`."
            )
    if as_json:
        print_json({"spec": spec})
    else:
        print(f"Wrote {spec} and {folder / 'model'}. Edit the spec, then try it:")
        print(f"  tendon-hand view --spec {quoted}")


def build(
    spec: Spec = None,
    keep_edits: KeepEdits = False,
    discard_edits: DiscardEdits = False,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Write the spec into robot.xml and tendons.xml."""
    from tendon_hand.cad.build import build

    built = build(spec, keep_edits=keep_edits, discard_edits=discard_edits, force=force)
    if as_json:
        print_json(built.to_dict())
    else:
        for finding in built.findings:
            print(finding)
        print_edits(built.kept, built.discarded)
        print("\n".join(f"Wrote {path}" for path in built.written) or "Up to date.")


def urdf(
    spec: Spec = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: standard output.")] = None,
    force: Force = False,
) -> None:
    """Write the hand's URDF. It has the joint names and signs that the twin publishes."""
    from tendon_hand.cad.urdf import urdf, write_urdf
    from tendon_hand.description.hand_description import HandDescription

    description = HandDescription.load(spec)
    if out is None:
        print(urdf(description), end="")
    else:
        write_urdf(description, out, force=force)
        print(f"Wrote {out}")


def mjcf(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The MJCF file to write.", show_default=False)],
    spec: Spec = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Write any spec as one MJCF file, for other programs."""
    from tendon_hand.cad.plain_mjcf import export_mjcf

    result = export_mjcf(spec, out=out, fidelity=chosen_fidelity(fidelity), drive=drive, force=force)
    if as_json:
        print_json(result.to_dict())
    else:
        print(f"Wrote {result.out}", *(f"  {name}: {meaning}" for name, meaning in result.controls.items()), sep="\n")
        print(*(f"note: {note}" for note in result.notes), sep="\n")


VERBS = (init, build, verify, reexport, urdf, mjcf)
