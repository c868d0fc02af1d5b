"""`tendon-hand replay` and `tendon-hand calibrate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from tendon_hand.assignments import assignments
from tendon_hand.cli.log_reports import print_calibration, print_replay, print_routine
from tendon_hand.cli.options import (
    AsJson,
    Drive,
    Fidelity,
    Force,
    Spec,
    chosen_fidelity,
    load_description,
    print_json,
)
from tendon_hand.cli.progress import spinner
from tendon_hand.errors import InputError, shown
from tendon_hand.outputs import check_not_input, check_replaceable

if TYPE_CHECKING:
    from tendon_hand.description.hand_description import HandDescription

Map = Annotated[
    list[str] | None,
    typer.Option(
        "--map", metavar="THEIRS=OURS", help="Rename a column, topic or joint. Repeatable.", show_default=False
    ),
]
Angles = Annotated[Literal["deg", "rad"] | None, typer.Option(help="The unit of the log's angles that state none.")]
Settled = Annotated[
    bool, typer.Option("--settled", help="Each row is a command and the pose in which the hand came to rest.")
]


def replay(
    logs: Annotated[
        list[Path],
        typer.Argument(
            metavar="LOG...", help="A CSV, a ROS 2 bag or a LeRobot dataset; or one of commands, then of readings."
        ),
    ],
    settled: Settled = False,
    spec: Spec = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    names: Map = None,
    angles: Angles = None,
    out: Annotated[
        Path | None, typer.Option("--plot", "--out", metavar="FILE", help="Plot it, as .png, .svg or .pdf.")
    ] = None,
    estimates: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Write what a real hand's fingers touched, and their angles.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Play a log's commands through the twin, and report its error."""
    from tendon_hand.calibration.replay import replay
    from tendon_hand.description.hand_description import source_files
    from tendon_hand.estimation.from_log import write_estimates
    from tendon_hand.view.plots.replay_plot import plot_replay
    from tendon_hand.view.plots.style import check_plot_file

    description = load_description(spec, fidelity, drive)
    if out:
        check_plot_file(out)
        check_replaceable(out, source_files(description, *logs), force=force)
    if estimates:
        check_replaceable(estimates, source_files(description, *logs), force=force)
    with spinner("Reading") as show:
        result = replay(
            logs,
            settled=settled,
            spec=description,
            rename=_renaming(names),
            angles=angles,
            progress=lambda share: show(f"Replaying: {share:.0%}"),
        )
        if estimates:
            show("Estimating")
            write_estimates(estimates, result.estimates)
    if out:
        plot_replay(out, description, result)
    if as_json:
        print_json(result.to_dict())
    else:
        print_replay(result.to_dict())
        print(f"Wrote {out}" if out else "For a plot of measured against simulated, add --plot replay.png")


def calibrate(
    logs: Annotated[
        list[Path] | None, typer.Argument(metavar="LOG...", help="CSVs, ROS 2 bags or LeRobot datasets.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the fit, as a spec that extends this.")
    ] = None,
    routine: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Fit nothing: write the commands to play on the real hand.")
    ] = None,
    fix: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY", help="Keep a known value, such as joints.*.stiffness. Repeatable.", show_default=False
        ),
    ] = None,
    known: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LOG:KEY=VALUE", help="A value that was changed for one log. Repeatable.", show_default=False
        ),
    ] = None,
    settled: Settled = False,
    spec: Spec = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    names: Map = None,
    angles: Angles = None,
    details: Annotated[
        bool, typer.Option("--details", help="List every value and interval, or what a routine cannot determine.")
    ] = False,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Fit the twin to logs of a real hand."""
    from tendon_hand.calibration.calibrate import calibrate
    from tendon_hand.calibration.result import TITLE
    from tendon_hand.spec.overlay import check_overlay_path

    if (routine and (logs or out or fix or known or settled)) or not (routine or (logs and out)):
        raise typer.BadParameter("give LOG... and --out FILE; or only --routine CSV")
    description = load_description(spec, fidelity, drive)
    if routine:
        return _write_routine(routine, description, details, as_json, force)
    assert logs
    assert out
    check_not_input(out, logs)
    check_overlay_path(out, spec, TITLE, merges=True, force=force)
    with spinner("Reading") as show:
        result = calibrate(
            logs,
            spec=spec,
            fidelity=chosen_fidelity(fidelity),
            drive=drive,
            fix=fix or (),
            known=_known_values(known),
            settled=settled,
            rename=_renaming(names),
            angles=angles,
            progress=show,
        )
    if as_json:
        print_json(result.to_dict())
    else:
        print_calibration(result.to_dict(), details)
    result.save(out, force=force)
    if not as_json:
        print(f"Wrote {out}")


def _write_routine(path: Path, description: "HandDescription", details: bool, as_json: bool, force: bool) -> None:
    from tendon_hand.calibration.routine import write_routine

    with spinner("Trying the routine on the twin" if details else "Writing"):
        report = write_routine(path, description, force=force, check=details or as_json)
    if as_json:
        print_json(report)
    else:
        print_routine(path, report)


def _known_values(words: list[str] | None) -> dict[str, dict[str, float]]:
    known: dict[str, dict[str, float]] = {}
    form = "LOG:KEY=VALUE, as in --known stiff.csv:joints.index_mcp.stiffness=0.08"
    for place, value in assignments(words, "--known", form, float).items():
        log, _, key = place.rpartition(":")
        if not log:
            raise InputError(f"--known: write {form}, not {shown(place)}")
        known.setdefault(log, {})[key] = value
    return known


def _renaming(words: list[str] | None) -> dict[str, str]:
    return assignments(words, "--map", "THEIRS=OURS, as in --map j1=index_mcp")


VERBS = (replay, calibrate)
