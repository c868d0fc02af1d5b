"""`tendon-hand optimize`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tendon_hand.cli.options import AsJson, Drive, Fidelity, Force, Spec, chosen_fidelity, print_json
from tendon_hand.cli.progress import progress_bar
from tendon_hand.cli.sweep import Fingers, Objects, Scheduler, Trials, Workers, check_cluster_flags

_VARY = "A spec value and its range, or A,B,C to choose from. Repeatable."
_REQUIRE = "Such as 'closing_time<=0.4' or grasp_held, in SI units. Repeatable."


def optimize(
    vary: Annotated[list[str], typer.Option(metavar="KEY=LOW:HIGH", help=_VARY)],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The best design, as a spec. Its search is resumed.")],
    maximize: Annotated[list[str] | None, typer.Option(metavar="SCORE", help="Raise this score. Repeatable.")] = None,
    minimize: Annotated[list[str] | None, typer.Option(metavar="SCORE", help="Lower this score. Repeatable.")] = None,
    require: Annotated[list[str] | None, typer.Option(metavar="BOUND", help=_REQUIRE)] = None,
    spec: Spec = None,
    designs: Annotated[int, typer.Option(metavar="N", min=1, help="How many to try.")] = 100,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The random seed of the search.")] = 0,
    finger: Fingers = None,
    objects: Objects = None,
    trials: Trials = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    batch: Annotated[int, typer.Option(metavar="N", min=1, help="How many designs are scored at once.")] = 4,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Search spec values for the best design that works."""
    from tendon_hand.design.optimize import optimize as run_search
    from tendon_hand.design.search_space import split_assignments

    check_cluster_flags(workers, scheduler)
    with progress_bar("Searching designs") as progress:
        result = run_search(
            split_assignments(vary),
            out=out,
            maximize=maximize or (),
            minimize=minimize or (),
            require=require or (),
            spec=spec,
            designs=designs,
            seed=seed,
            fingers=finger or (),
            objects=objects or (),
            trials=trials,
            fidelity=chosen_fidelity(fidelity),
            drive=drive,
            batch=batch,
            workers=workers,
            scheduler=scheduler,
            force=force,
            progress=progress,
        )
    (print_json if as_json else _print_summary)(result.to_dict())


def _print_summary(report: dict[str, Any]) -> None:
    from tendon_hand.design.scores import SCORES, TRIAL_SCORES

    rows = report["rows"]
    earlier = f" ({report['resumed']} from an earlier run)" if report["resumed"] else ""
    print(f"{len(rows)} designs{earlier}, of which {sum(bool(row['works']) for row in rows)} work.")
    if report["front"]:
        print("The trade-off front:")
        for row in (rows[each["design"]] for each in report["front"]):
            print(f"  design {row['design']:<5}{_listed({name: row[name] for name in report['aims']})}")
    role = "compromise" if report["front"] else "best"
    print(f"Design {report['design']} is the {role} under {', '.join(report['bounds'])}:")
    for key, value in report["values"].items():
        print(f"  {key} = {value}")
    print(f"\n  {'':22}{'before':14}after")
    for name in SCORES:
        if name in TRIAL_SCORES and report["after"][name] is None:
            continue
        before, after = (_shown(name, report[when][name]) for when in ("before", "after"))
        print(f"  {name:22}{before:14}{after:14}{report['aims'].get(name, '')}".rstrip())
    if report["after"]["servo_travel_margin"] is not None:
        print(f"\nServos judged: {report['servos']}.")
    if report["tolerances"]:
        print("\nIf one value is built off, at worst:")
    for cost in report["tolerances"]:
        broken = f"; breaks {', '.join(cost['broken'])}" if cost["broken"] else ""
        print(f"  {cost['key']} ± {cost['tolerance']:g}: {_listed(cost['scores'])}{broken}")
    beside = ", and beside it a spec for each design on the front" if report["front"] else ""
    print(f"Wrote {report['spec']}, {report['table']}{beside}")


def _listed(scores: dict[str, Any]) -> str:
    return ", ".join(f"{name} {_shown(name, value)}" for name, value in scores.items())


def _shown(score: str, value: float | bool | None) -> str:
    from tendon_hand.design.scores import UNITS

    if value is None:
        return "none"
    if isinstance(value, int):
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)
    return f"{1e3 * value:z.2f} mm" if UNITS[score] == "m" else f"{value:z.3f} {UNITS[score]}".rstrip()


VERBS = (optimize,)
