"""`tendon-hand report`."""

from pathlib import Path
from typing import Annotated

import typer

from tendon_hand.cli.options import AsJson, Drive, Fidelity, Force, Spec, print_json
from tendon_hand.cli.progress import spinner


def report(
    spec: Spec = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: report.html; with --json, none.")] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Write the design report, as one HTML page.

    It has what to know before printing: forces, travel, and whether the servos will do.
    """
    from tendon_hand.spec.hand_spec import fidelities_in
    from tendon_hand.view.plots.report import report

    out = out or (None if as_json else Path("report.html"))
    fidelities = fidelities_in(" ".join(fidelity or []))
    with spinner("Loading") as progress:
        result = report(spec, fidelity=fidelities, drive=drive, out=out, force=force, progress=progress)
    if as_json:
        print_json(result.to_dict())
    else:
        for question, answer in result.to_dict()["answers"].items():
            print(f"{question:28}{answer}")
        print(f"Wrote {out}")
