"""`sweep`: score many designs of one hand, and write the table and the plot."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from tendon_hand import __version__
from tendon_hand.analysis.grasp_objects import ObjectNames
from tendon_hand.design import search_space
from tendon_hand.design.cluster import check_cluster, connect, outcomes
from tendon_hand.design.interrupts import watching_for_interrupts
from tendon_hand.design.journal import Journal, open_journal
from tendon_hand.design.results_table import Row, check_results, idle_keys, rows_of, write_table
from tendon_hand.design.study import Study, grasp_trials
from tendon_hand.design.trade_off_plot import plot_sweep
from tendon_hand.errors import InputError
from tendon_hand.spec.hand_spec import SpecPath, load_spec, shorthands
from tendon_hand.spec.overlay import write_overlay
from tendon_hand.spec.overrides import Fidelity
from tendon_hand.view.plots.style import check_plot_file

JOURNAL = "journal.jsonl"
TABLE = "designs.csv"
PLOT = "trade_offs.png"


@dataclass(frozen=True)
class SweepResult:
    """What `sweep` found and wrote.

    Attributes:
        rows: For each design: its number, its values by path, its scores in SI units, the `fault` that keeps it from
            working or None, and its `error` or None.
        resumed: How many of them an earlier run had scored.
        grasped: The name of the object in the grasp trial; with its spec entry, if the sweep chose it.
        table: The rows as a CSV.
        plot: The picture of the trade-offs.
        kept: The designs that were written as specs.
        servos: Names the servos that the fingertip's force and the margins are for.
    """

    rows: list[Row]
    resumed: int
    grasped: dict[str, Any]
    table: Path
    plot: Path
    kept: list[Path]
    servos: str = ""

    def to_dict(self) -> dict[str, Any]:
        """What `tendon-hand sweep --json` prints."""
        files = {"table": str(self.table), "plot": str(self.plot), "kept": [str(path) for path in self.kept]}
        return {"rows": self.rows, "resumed": self.resumed, "grasped": self.grasped, "servos": self.servos} | files


def sweep(
    vary: Mapping[str, Any],
    *,
    out: str | PathLike[str],
    spec: SpecPath = None,
    samples: int | None = None,
    seed: int = 0,
    fingers: Sequence[str] = (),
    objects: ObjectNames = (),
    trials: int | None = None,
    fidelity: Fidelity = None,
    drive: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    keep: Sequence[int] = (),
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> SweepResult:
    """Score many designs, over a grid or a sample of spec values. It needs the `sweep` extra.

    Each design is on disk as soon as it is scored, and the same call resumes a sweep that was interrupted. The workers
    are processes, so a script must call this under `if __name__ == "__main__":`.

    Args:
        vary: By path: a list of values; or a tuple (low, high) to sample from; or text such as "0.02:0.06:5".
        out: The folder for the table, the plot and the journal.
        spec: The path of a `hand.yaml`. Default: the shipped hand.
        samples: Draw this many designs, as a Latin hypercube. Default: the whole grid.
        seed: Of the sample.
        fingers: Those that are scored. Default: all.
        objects: As for `grasp`. Either of these two adds the scores of `grasp`.
        trials: For each of those objects. Default: 10.
        fidelity: As for `Hand.load`.
        drive: As for `Hand.load`.
        workers: The number of local processes. Default: one a core.
        scheduler: The address of a Dask scheduler to run on, in place of local processes.
        keep: The numbers of designs to write as specs.
        force: Replace a table or plot in `out` that is write-protected, edited or not ours.
        progress: Called with the share of the designs that is done.

    Returns:
        A row for each design. One that could not be scored has its `error`.

    Raises:
        InputError: An argument or the spec is wrong, or `out` holds a different sweep.
        TendonHandError: The extra is missing, or the cluster failed.
    """
    check_cluster(workers, scheduler)
    axes = search_space.axes_of(vary)
    designs = search_space.grid(axes) if samples is None else search_space.sample(axes, samples, seed)
    for number in keep:
        if not isinstance(number, int) or not 0 <= number < len(designs):
            raise InputError(f"`keep=` {number}: this sweep's designs are numbered from 0 to {len(designs) - 1}.")
    grasps = grasp_trials(objects, trials, seed)
    study = Study(spec, shorthands(spec, fidelity, drive), [axis.key for axis in axes], designs, fingers, grasps)
    study.check_some_design_loads()
    folder = Path(out)
    check_results(folder / JOURNAL, [folder / TABLE, folder / PLOT], list(load_spec(spec).source_files()), force)
    with open_journal(folder / JOURNAL, study.identity, len(designs)) as journal:
        check_plot_file(folder / PLOT)
        resumed = len(journal.outcomes | journal.untried)
        if resumed and len(journal.outcomes) < len(designs) and journal.release != __version__:
            _warn(f"release {journal.release} began this sweep, and {__version__} scores the rest of its designs.")
        try:
            _run(study, journal, scheduler, workers, progress or (lambda share: None))
        except KeyboardInterrupt:
            _warn(f"stopped with {len(journal.outcomes)} of {len(designs)} designs. Run the same command to resume.")
            raise
        finally:
            if rows := rows_of(study, journal.outcomes):
                write_table(folder / TABLE, rows)
        plot_sweep(folder / PLOT, keys := [str(key) for key in study.keys], rows)
    for key in idle_keys(keys, rows):
        _warn(f"{key} changed no score. A more exact key may override it, or this drive or `fingers=` may not use it.")
    kept = [_keep(study, number, folder) for number in keep]
    grasped = {"name": study.context.grasped} | (study.ball or {})
    return SweepResult(rows, resumed, grasped, folder / TABLE, folder / PLOT, kept, study.servos)


def _run(
    study: Study, journal: Journal, scheduler: str | None, workers: int | None, progress: Callable[[float], None]
) -> None:
    total = len(study.designs)
    if not (left := [number for number in range(total) if number not in journal.outcomes]):
        return
    with watching_for_interrupts() as check_for_interrupt, connect(scheduler, workers, len(left)) as client:
        progress(len(journal.outcomes) / total)
        for number, outcome in outcomes(client, study, left, _warn):
            journal.add(number, outcome)
            progress(len(journal.outcomes) / total)
            check_for_interrupt()


def _keep(study: Study, number: int, folder: Path) -> Path:
    path = folder / f"design_{number}.yaml"
    if path.exists():
        _warn(f"{path} is there already, and stays as it is.")
    else:
        write_overlay(path, study.path, study.entries(number), f"Design {number} of a sweep.")
    return path


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)
