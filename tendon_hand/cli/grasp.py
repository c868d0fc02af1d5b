"""`tendon-hand grasp`."""

from pathlib import Path
from typing import Annotated

import typer

from tendon_hand.cli.options import AsJson, Drive, Fidelity, Force, Spec, chosen_fidelity, print_json
from tendon_hand.cli.progress import progress_bar
from tendon_hand.cli.sweep import Objects, Scheduler, check_cluster_flags


def grasp(
    spec: Spec = None,
    objects: Objects = None,
    trials: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="For each object.")] = 20,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The random seed of the poses.")] = 0,
    scale: Annotated[
        float | None, typer.Option(metavar="METRES", help="For each unit of the files. Default: by their size.")
    ] = None,
    mass: Annotated[float | None, typer.Option(metavar="KG", help="Of each file's object. Default: as water.")] = None,
    fidelity: Fidelity = None,
    drive: Drive = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A .png picture of each grasp.")] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Local Dask processes. Default: one process, on every core.")
    ] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Measure how well the hand holds objects."""
    from tendon_hand.design.grasping import grasp as measure

    check_cluster_flags(workers, scheduler)
    with progress_bar("Grasping") as progress:
        result = measure(
            spec, objects=objects or (), trials=trials, seed=seed, scale=scale, mass=mass,
            fidelity=chosen_fidelity(fidelity), drive=drive, out=out, workers=workers, scheduler=scheduler, force=force,
            progress=progress,
        )  # fmt: skip
    if as_json:
        print_json(result.to_dict())
        return
    width = max(map(len, ["object", *result.objects])) + 2
    print(f"{'object':{width}}{'size, mm':18}{'mass, g':>7}  {'held':>5}  {'95% interval':14}{'grip':7}pulled out by")
    for name, row in result.objects.items():
        size = " x ".join(f"{1e3 * side:.3g}" for side in row["size"])
        interval = " to ".join(f"{end:.0%}" for end in row["interval"])
        pull = "-" if row["pull_out_force"] is None else f"{row['pull_out_force']:.1f} N"
        grip = row["grip"] if row["held"] else "-"
        print(f"{name:{width}}{size:18}{1e3 * row['mass']:7.0f}  {row['success']:5.0%}  {interval:14}{grip:7}{pull}")
    print(f"It holds on in {result.success:.0%} of all trials.", f"Wrote {out}" if out else "--out FILE.png shows how.")


VERBS = (grasp,)
