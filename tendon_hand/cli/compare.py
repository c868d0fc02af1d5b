"""`tendon-hand compare`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tendon_hand.cli.options import AsJson, Force, Plot, Spec, print_json
from tendon_hand.cli.progress import spinner
from tendon_hand.outputs import check_replaceable


def compare(
    spec: Spec = None,
    finger: Annotated[str | None, typer.Option(metavar="NAME", help="Default: the hand's second finger.")] = None,
    bench: Annotated[bool, typer.Option("--bench", help="Use the four-link bench, and no hand.")] = False,
    period: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", min=0.2, max=60, help="Seconds in the pull. Default: 3, or 2π on the bench."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a fit, as a spec that extends this.")] = None,
    write: Annotated[Literal["spatial", "linear"], typer.Option(help="The fit that --out writes.")] = "spatial",
    plot: Plot = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Run the three fidelities side by side, and fit them."""
    from tendon_hand.calibration.fidelity_comparison import PERIOD, TITLES, compare
    from tendon_hand.scenes.hands import BENCH, BENCH_PERIOD, BENCH_STROKE
    from tendon_hand.spec.hand_spec import load_spec
    from tendon_hand.spec.overlay import check_overlay_path
    from tendon_hand.view.plots.style import check_plot_file
    from tendon_hand.view.plots.time_series import plot_comparison

    if bench and spec:
        raise typer.BadParameter("the bench is not a hand: leave out --spec", param_hint="--bench")
    spec = BENCH if bench else spec
    period = period or (BENCH_PERIOD if bench else PERIOD)
    if out:
        check_overlay_path(out, spec, TITLES, force=force)
    if plot:
        check_plot_file(plot)
        check_replaceable(plot, load_spec(spec).source_files(), force=force)
    with spinner("Loading") as show:
        result = compare(spec, finger=finger, stroke=BENCH_STROKE if bench else None, period=period, progress=show)
    if out:
        result.save(out, write, force=force)
    if plot:
        plot_comparison(plot, result)
    if as_json:
        print_json(result.to_dict())
    else:
        _print_table(result.to_dict())
        for path in filter(None, (out, plot)):
            print(f"Wrote {path}")


def _print_table(report: dict[str, Any]) -> None:
    print(f"{report['finger']}: {1e3 * report['stroke']:.1f} mm of cord in and out, in {report['period']:.3g} s.")
    print("RMS error against the rod, before and after a fit on another motion:\n")
    print(f"{'':9}{'angle, degrees':>16}{'tension, N':>16}")
    print(f"{'fidelity':9}{'  before   after' * 2}{'peak, N':>9}{'µs a step':>11}{'real time':>11}")
    for name, row in report["fidelities"].items():
        errors = (row[when][what] for what in ("angle_deg", "tension") for when in ("before", "after"))
        cells = "".join(f"{'-':>8}" if name == "rod" else f"{error:8.2f}" for error in errors)
        print(f"{name:9}{cells}{row['peak_tension']:9.1f}{row['us_per_step']:11.1f}{row['real_time_factor']:10.1f}x")
    before, after = (report["linear_from_spatial"][when]["angle_deg"] for when in ("before", "after"))
    print(f"\nlinear is {before:.2f} degrees from spatial before, and {after:.2f} after.")
    for note in report["notes"]:
        print(f"note: {note}")


VERBS = (compare,)
