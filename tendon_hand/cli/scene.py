"""`tendon-hand scene`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tendon_hand.cli.options import AsJson, print_json
from tendon_hand.errors import InputError


def scene(
    source: Annotated[
        str,
        typer.Argument(
            metavar="NAME_OR_FILE",
            help="elastic, pulleys, coupling, all, grasp or fidelities; or an MJCF or URDF file.",
        ),
    ],
    headless: Annotated[bool, typer.Option("--headless", help="Run unpaced, and not in real time.")] = False,
    steps: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Engine steps to run.")] = 6000,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the scene as it ends, in MJCF.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run a ready-made or exported scene, and check that its limits and couplings hold."""
    import time

    from rich.console import Console
    from rich.progress import Progress

    from tendon_hand.scenes.scene import SCENES, Scene
    from tendon_hand.scenes.watch import watch

    loaded = Scene.load(source)
    if export and source not in SCENES and export.exists() and export.samefile(source):
        raise InputError(f"--export would overwrite {source}. Name another file.")
    world, offset = loaded.world, time.monotonic() - loaded.world.time
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        task = progress.add_task("Simulating", total=steps)

        def on_step() -> None:
            progress.advance(task)
            if not headless:
                time.sleep(max(offset + world.time - time.monotonic(), 0))

        run = watch(loaded, steps, on_step)
    is_written = export is not None and run.steps == steps  # a diverged world has no state to write
    if export and is_written:
        world.export(export)
    if as_json:
        print_json(asdict(run))
    else:
        print(f"{run.steps} steps at {run.us_per_step:.1f} µs each; tendons: {run.tendons}, couplings: {run.couplings}")
        print(f"largest change of length  {run.max_length_change:.3g}")
        print(f"furthest past a limit     {run.max_length_error:.3g}")
        print(f"largest coupling error    {run.max_coupling_error:.3g}")
        if is_written:
            print(f"Wrote {export}")
    for failure in run.failures:
        print(f"failed: {failure}", file=sys.stderr)
    if run.failures:
        raise typer.Exit(1)


VERBS = (scene,)
