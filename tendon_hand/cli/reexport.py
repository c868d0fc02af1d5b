"""`tendon-hand verify` and `tendon-hand reexport`."""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tendon_hand.cad.docker_compose import RESTART
from tendon_hand.cli.options import AsJson, Force, Spec, print_json
from tendon_hand.cli.progress import spinner
from tendon_hand.errors import TendonHandError
from tendon_hand.outputs import XML_COMMENT, check_replaceable
from tendon_hand.signals import StopRequest

if TYPE_CHECKING:
    from tendon_hand.cad.changes import Change
    from tendon_hand.cad.reexport import ReexportResult

KeepEdits = Annotated[bool, typer.Option("--keep-edits", help="Take hand edits into the spec.")]
DiscardEdits = Annotated[
    bool, typer.Option("--discard-edits", help="Overwrite hand edits; with --keep-edits, those that cannot be kept.")
]

_HEADINGS = {
    "guide": "Guides, in the open hand",
    "joint": "Joints",
    "mass": "Masses, of each joint's link",
    "limits": "Limits",
    "joint_zero": "Joint zeros",
    "moment_arm": "Moment arms, where they change most",
    "cord_length": "Cord lengths",
    "cord_travel": "Cord travel",
}


def verify(spec: Spec = None, as_json: AsJson = False) -> None:
    """Check that the hand works and its files match its spec."""
    from tendon_hand.cad.verify import verify

    result = verify(spec)
    failures = len(result.failures)
    if as_json:
        print_json(result.to_dict())
    else:
        if result.counts:
            print(", ".join(_counted(count, kind.removesuffix("s")) for kind, count in result.counts.items()) + ".")
        if alone := [group.joints[0] for group in result.groups if len(group.joints) == 1]:
            print(f"Driven by themselves: {', '.join(alone)}.")
        print(*(f"{group}.\n" for group in result.groups if len(group.joints) > 1), sep="", end="")
        for finding in sorted(result.findings, key=lambda finding: finding.level):
            print(finding)
        tally = f"{_counted(failures, 'failure')}, {_counted(len(result.findings) - failures, 'warning')}"
        print(f"{'Failed' if failures else 'Passed'}: {tally}.")
    raise typer.Exit(1 if failures else 0)


def reexport(
    spec: Spec = None,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="EXPORT", help="Take this export, a folder or its robot.xml.")
    ] = None,
    keep_edits: KeepEdits = False,
    discard_edits: DiscardEdits = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and write nothing.")] = False,
    restart: Annotated[bool, typer.Option("--restart", help=f"Then run `{RESTART}`.")] = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Then refresh this design report.")] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=86_400, help="Seconds that the exporter may take.")
    ] = 900,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Take in a new CAD export, losing nothing.

    Export from CAD, apply the spec, verify, and only then replace the model. For a hand with no spec yet, give
    --spec the folder of its config.json.
    """
    from tendon_hand.cad.reexport import reexport
    from tendon_hand.view.plots.report import check_report_file
    from tendon_hand.view.plots.report import report as write_report

    if report:
        check_report_file(report)
        check_replaceable(report, [spec], comment=XML_COMMENT, force=force)
    with StopRequest(raises=lambda _: True):  # so that any stop signal ends the exporter and clears the stage
        outcome = reexport(
            spec,
            source=source,
            keep_edits=keep_edits,
            discard_edits=discard_edits,
            dry_run=dry_run,
            force=force,
            timeout=timeout,
            progress=lambda line: print(line, file=sys.stderr, flush=True),
        )
    restart = restart and outcome.accepted and not dry_run
    if as_json:
        print_json(outcome.to_dict())
    else:
        _print_result(outcome)
        if restart or (outcome.restart and not dry_run):
            print(f"{'Restarting' if restart else 'To run it, restart'} the twin:\n  {RESTART}", flush=True)
        elif outcome.accepted and not dry_run and not (spec and spec.is_dir()):
            print("A twin that is running this hand takes it at its next start.")
    if restart:
        _restart()
    if report and outcome.accepted and not dry_run and not (spec and spec.is_dir()):
        with spinner("Loading") as progress:
            write_report(spec, out=report, force=force, progress=progress)
        print(f"Wrote {report}", file=sys.stderr if as_json else sys.stdout)
    raise typer.Exit(0 if outcome.accepted else 1)


def print_edits(kept: list[str], discarded: list[str]) -> None:
    for label, edits in (("Kept in the spec", kept), ("Discarded", discarded)):
        for edit in edits:
            print(f"{label}: {edit}")


def _print_result(outcome: "ReexportResult") -> None:
    dry_run = outcome.dry_run
    _print_changes(outcome.changes)
    if not outcome.changes and all(finding.check != "comparison" for finding in outcome.findings):
        print("No guide, joint, mass or cord has changed.")
    for finding in outcome.findings:
        print(finding)
    print_edits(outcome.kept, outcome.discarded)
    for path in outcome.written:
        print(f"{'Would write' if dry_run else 'Wrote'} {path}")
    if not outcome.accepted:
        print("The new export failed verification. The model is as it was.")
    elif dry_run:
        print("This was a dry run: nothing was written.")
    elif not outcome.written:
        print("The files were up to date.")


def _print_changes(changes: list["Change"]) -> None:
    for kind, heading in _HEADINGS.items():
        names = defaultdict(list)
        for change in changes:
            if change.kind == kind:
                names[change.message].append(change.name)
        if names:
            print(heading, *(f"  {', '.join(each)}: {message}" for message, each in names.items()), sep="\n")


def _restart() -> None:
    try:
        subprocess.run(RESTART.split(), stdout=2, check=True, timeout=300)
    except (OSError, subprocess.SubprocessError) as error:
        reason = f"docker cannot be run: {error.strerror}" if isinstance(error, OSError) else f"`{RESTART}` failed"
        raise TendonHandError(
            f"the model is in place, but {reason}. Restart the twin yourself, from the folder of docker-compose.yml."
        ) from None


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
