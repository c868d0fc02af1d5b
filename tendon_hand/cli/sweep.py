"""`tendon-hand sweep`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tendon_hand.cli.options import AsJson, Drive, Fidelity, Force, Spec, chosen_fidelity, print_json
from tendon_hand.cli.progress import progress_bar
from tendon_hand.errors import InputError

_VARY = "A spec value, and A,B,C or LOW:HIGH:COUNT, or LOW:HIGH with --samples. Repeatable."
Fingers = Annotated[list[str] | None, typer.Option(metavar="NAME", help="Score this finger. Repeatable. Default: all.")]
_OBJECT = "To grasp: a mesh file, or can, ball, box, pen, key, card or mug. Repeatable. Default: those seven."
Objects = Annotated[list[str] | None, typer.Option("--object", metavar="FILE", help=_OBJECT)]
Trials = Annotated[int | None, typer.Option(metavar="N", min=1, max=1000, help="Grasps of each object. Default: 10.")]
Workers = Annotated[int | None, typer.Option(metavar="N", min=1, help="Local processes. Default: one a core.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]


def check_cluster_flags(workers: int | None, scheduler: str | None) -> None:
    if workers and scheduler is not None:
        raise typer.BadParameter("a scheduler has its own workers: leave one of the two out", param_hint="--workers")
    if scheduler is not None and not scheduler.strip():  # as from a shell variable that is not set
        raise typer.BadParameter("is empty. Give an address such as tcp://HOST:8786", param_hint="--scheduler")


def sweep(
    vary: Annotated[list[str], typer.Option(metavar="KEY=VALUES", help=_VARY)],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the table and the plot. A sweep there is resumed.")],
    spec: Spec = None,
    samples: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Draw this many designs. Default: the whole grid.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The random seed of the sample.")] = 0,
    finger: Fingers = None,
    objects: Objects = None,
    trials: Trials = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    keep: Annotated[
        list[int] | None, typer.Option(metavar="DESIGN", min=0, help="Write this design as a spec. Repeatable.")
    ] = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Score many designs, over a grid or a sample of spec values."""
    from tendon_hand.design.search_space import split_assignments
    from tendon_hand.design.sweep import sweep as run_sweep

    check_cluster_flags(workers, scheduler)
    with progress_bar("Scoring designs") as progress:
        result = run_sweep(
            split_assignments(vary),
            out=out,
            spec=spec,
            samples=samples,
            seed=seed,
            fingers=finger or (),
            objects=objects or (),
            trials=trials,
            fidelity=chosen_fidelity(fidelity),
            drive=drive,
            workers=workers,
            scheduler=scheduler,
            keep=keep or (),
            force=force,
            progress=progress,
        )
    (print_json if as_json else _print_summary)(result.to_dict())
    if all(row["error"] for row in result.rows):
        raise InputError(f"every design failed. The first: {result.rows[0]['error']}")


def _print_summary(report: dict[str, Any]) -> None:
    rows = report["rows"]
    working = [row for row in rows if row["works"]]
    grasped = report["grasped"]
    failed = [row for row in rows if row["error"]]
    held = sum(bool(row["grasp_held"]) for row in rows)
    thing = f"a ball of {2e3 * grasped['radius']:g} mm and {1e3 * grasped['mass']:g} g" if "mass" in grasped else None
    earlier = f" ({report['resumed']} from an earlier run)" if report["resumed"] else ""
    print(f"{len(rows)} designs{earlier}: {len(failed)} failed, and {held} hold {thing or grasped['name']}.")
    for title, column, best, scale, unit in (
        ("least closing force", "closing_force", min, 1, " N"),
        ("least cord travel", "cord_travel", min, 1e3, " mm"),
        ("most fingertip force", "fingertip_force", max, 1, " N"),
        ("most servo margin", "servo_margin", max, 100, "%"),
        ("most grasp success", "grasp_success", max, 100, "%"),
    ):
        if scored := {row["design"]: row[column] for row in working if row[column] is not None}:
            number = best(scored, key=scored.__getitem__)
            if column == "fingertip_force" and scored[number] <= 0:
                print(f"  {title:22}none: in every design, a finger's servo is too weak to hold it half closed")
            else:
                print(f"  {title:22}design {number}, {scale * scored[number]:.3g}{unit}")
    if any(row["servo_travel_margin"] is not None for row in rows):
        print(f"Servos judged: {report['servos']}.")
    if faulty := [row for row in rows if row["fault"]]:
        print(f"Left out above: {len(faulty)} that did not work. Design {faulty[0]['design']}: {faulty[0]['fault']}")
    if failed:
        print(f"Design {failed[0]['design']} failed: {failed[0]['error']}")
    print(f"Wrote {', '.join(map(str, [report['table'], report['plot'], *report['kept']]))}")


VERBS = (sweep,)
