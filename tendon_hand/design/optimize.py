"""`optimize`: search spec values for the best design that works."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tendon_hand.analysis.grasp_objects import ObjectNames
from tendon_hand.design import search_space
from tendon_hand.design.cluster import check_cluster, connect, outcomes
from tendon_hand.design.goal import DesignGoal, parse_goal
from tendon_hand.design.interrupts import watching_for_interrupts
from tendon_hand.design.journal import Journal, open_journal
from tendon_hand.design.optimization import Optimization
from tendon_hand.design.proposals import check_optuna, propose
from tendon_hand.design.results_table import check_results, rows_of, write_table
from tendon_hand.design.scores import SCORES, TRIAL_SCORES, Outcome
from tendon_hand.design.search_space import MAX_DESIGNS, Design, SearchAxis
from tendon_hand.design.study import Study, grasp_trials
from tendon_hand.design.sweep import JOURNAL, TABLE
from tendon_hand.design.tolerances import tolerance_costs
from tendon_hand.errors import InputError
from tendon_hand.spec.hand_spec import SpecPath, load_spec, shorthands
from tendon_hand.spec.overlay import check_overlay_path, write_overlay
from tendon_hand.spec.overrides import Fidelity
from tendon_hand.tendons import values

if TYPE_CHECKING:
    from distributed import Client

_TITLE = "Found by `tendon-hand optimize`"
_OWN_TITLES = rf"{_TITLE}: design \d+\."
_MAX_TRIED = 5_000  # each proposal reads all the designs before it


def optimize(
    vary: Mapping[str, Any],
    *,
    out: str | PathLike[str],
    maximize: Sequence[str] = (),
    minimize: Sequence[str] = (),
    require: Sequence[str] = (),
    spec: SpecPath = None,
    designs: int = 100,
    seed: int = 0,
    fingers: Sequence[str] = (),
    objects: ObjectNames = (),
    trials: int | None = None,
    fidelity: Fidelity = None,
    drive: str | None = None,
    batch: int = 4,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Optimization:
    """Search spec values for the best design that works. It needs the `sweep` extra.

    The same call resumes a search that was interrupted, and with more `designs` carries it further. The workers are
    processes, so a script must call this under `if __name__ == "__main__":`.

    Args:
        vary: By path: a tuple (low, high), a list of choices, or text such as "0.02:0.06".
        out: The spec to write. For `best.yaml`, the search's other files go in the folder `best_search` beside it.
        maximize: The scores to raise.
        minimize: The scores to lower. With several aims in all, the result has their trade-off front.
        require: Bounds such as "closing_time<=0.4" or "grasp_held", in SI units.
        spec: The path of a `hand.yaml`. Default: the shipped hand.
        designs: How many to try.
        seed: Of the search. The result does not depend on the workers.
        fingers: Those that are scored. Default: all. The winner breaks none of the others.
        objects: As for `grasp`. Its scores are worked out if an aim or a bound has one.
        trials: For each of those objects. Default: 10.
        fidelity: As for `Hand.load`.
        drive: As for `Hand.load`.
        batch: How many designs are scored at once. Raise it to keep more workers busy.
        workers: The number of local processes. Default: one a core.
        scheduler: The address of a Dask scheduler to run on, in place of local processes.
        force: Replace an `out` that is edited or not ours, and the record of a different search beside it.
        progress: Called with the share of the designs that is done.

    Returns:
        The best design, its scores before and after, and what a builder's tolerances would cost it.

    Raises:
        InputError: An argument or the spec is wrong; or no design keeps the bounds, and it names the one in the way.
        TendonHandError: The extra is missing, or the cluster failed.
    """
    goal = parse_goal(maximize, minimize, require)
    axes = search_space.axes_of(vary)
    values.whole(designs, "`designs=`", 1, _MAX_TRIED)
    values.whole(batch, "`batch=`", 1, _MAX_TRIED)
    check_cluster(workers, scheduler)
    check_optuna()
    first = propose(axes, goal, [], [], batch, seed)
    grasps = grasp_trials(objects, trials, seed, bool(goal.scores & TRIAL_SCORES))
    study = Study(spec, shorthands(spec, fidelity, drive), [axis.key for axis in axes], first, fingers, grasps)
    study.check_some_design_loads()
    path = Path(out)
    folder = path.with_name(f"{path.stem}_search") if path.name else path
    check_overlay_path(path, spec, _OWN_TITLES, force=force)
    check_results(folder / JOURNAL, [folder / TABLE], list(load_spec(spec).source_files()), force)
    identity = study.identity | {
        "values": [list(axis.span or axis.choices) for axis in axes],
        "aims or bounds": [[aim.score, aim.sign] for aim in goal.aims] + sorted(map(str, goal.bounds)),
        "seed or batch": [seed, batch, len(first)],
    }
    with (
        open_journal(folder / JOURNAL, identity, MAX_DESIGNS, restart=force, axes=axes) as journal,
        watching_for_interrupts() as check_for_interrupt,
        connect(scheduler, workers, batch) as client,
    ):
        resumed = sum(number < designs for number in journal.outcomes)
        scorer = _Scorer(client, study, check_for_interrupt)
        (before,) = scorer.score([None], frozenset(SCORES))
        if before["error"]:
            _warn(f"the unchanged hand cannot be scored: {before['error']}")
        goal = goal.with_margins(before)
        search = _Search(scorer, journal, axes, goal)
        try:
            search.run(designs, batch, seed, progress or (lambda share: None))
            search.spare_other_fingers()
        except KeyboardInterrupt:
            _warn(f"stopped with {len(journal.outcomes)} of {designs} designs. Run the same command to resume.")
            raise
        tried = study.with_designs(search.designs)
        write_table(folder / TABLE, rows := rows_of(tried, dict(enumerate(search.outcomes))))
        if not (front := goal.front(search.outcomes)):
            raise InputError(f"none of the {len(rows)} designs in {folder / TABLE} will do. {goal.obstacle(rows)}")
        best = goal.compromise(search.outcomes, front)
        design = search.designs[best]
        _write(tried, best, path, force)
        specs = _write_front(tried, front if len(goal.aims) > 1 else [], folder, force)
        (after,) = scorer.score([design], frozenset(SCORES))
        tolerances = tolerance_costs(study.keys, design, goal, lambda builds: scorer.score(builds, goal.scores))
    if goal.front([before, after]) == [0]:
        _warn("no design that was tried beats the unchanged hand. Try more `designs=`, or other ranges.")
    return Optimization(
        spec=path,
        design=best,
        values=dict(zip(map(str, study.keys), design, strict=True)),
        before=before,
        after=after,
        aims={aim.score: "minimize" if aim.sign > 0 else "maximize" for aim in goal.aims},
        bounds=list(map(str, goal.bounds)),
        tolerances=tolerances,
        front=specs,
        rows=rows,
        resumed=resumed,
        table=folder / TABLE,
        servos=study.servos,
    )


@dataclass(frozen=True)
class _Scorer:
    client: "Client"
    study: Study
    check_for_interrupt: Callable[[], None]

    def score(
        self,
        designs: Sequence[Design | None],
        wanted: frozenset[str],
        record: Callable[[int, Outcome], None] = lambda at, outcome: None,
    ) -> list[Outcome]:
        """Score designs in order. None is the unchanged hand. `record` gets each index and outcome as it comes."""
        scored = {}
        study = self.study.with_designs(designs, wanted)
        for at, outcome in outcomes(self.client, study, range(len(designs)), _warn) if designs else ():
            scored[at] = outcome
            record(at, outcome)
            self.check_for_interrupt()
        return [scored[at] for at in range(len(designs))]


class _Search:
    def __init__(self, scorer: _Scorer, journal: Journal, axes: Sequence[SearchAxis], goal: DesignGoal) -> None:
        self._scorer = scorer
        self._journal = journal
        self._axes = axes
        self._goal = goal
        self.designs: list[Design] = []
        self.outcomes: list[Outcome] = []

    def run(self, count: int, batch: int, seed: int, progress: Callable[[float], None]) -> None:
        journal = self._journal
        while (done := len(self.designs)) < count:
            progress(done / count)
            if done and all(done + at in journal.designs for at in range(batch)):
                proposals = [journal.designs[done + at] for at in range(batch)]
            else:
                proposals = propose(self._axes, self._goal, self.designs, self.outcomes, batch, seed)
            numbered = dict(zip(range(done, count), proposals, strict=False))
            self._score({number: design for number, design in numbered.items() if number not in journal.designs})
            self.designs += [journal.designs[number] for number in numbered]
            self.outcomes += [journal.outcomes[number] for number in numbered]
        progress(1.0)

    def spare_other_fingers(self) -> None:
        """Fail each design that would be on the front, and breaks a working finger that was not scored."""
        study = self._scorer.study

        def trials(fingers: Sequence[str], designs: Sequence[Design | None]) -> list[Outcome]:
            return replace(self._scorer, study=study.of_fingers(fingers)).score(designs, frozenset())

        working = [finger for finger in study.other_fingers if trials([finger], [None])[0]["works"]]
        tried: set[int] = set()
        while working and (numbers := [at for at in self._goal.front(self.outcomes) if at not in tried]):
            tried.update(numbers)
            for at, trial in zip(numbers, trials(working, [self.designs[at] for at in numbers]), strict=True):
                self.outcomes[at] = self.outcomes[at] | {key: trial[key] for key in ("works", "fault", "error")}

    def _score(self, designs: dict[int, Design]) -> None:
        numbers = list(designs)

        def record(at: int, outcome: Outcome) -> None:
            self._journal.add(numbers[at], outcome, designs[numbers[at]])

        self._scorer.score(list(designs.values()), self._goal.scores, record)


def _write(study: Study, number: int, path: Path, force: bool) -> Path:
    write_overlay(path, study.path, study.entries(number), f"{_TITLE}: design {number}.", own=_OWN_TITLES, force=force)
    return path


def _write_front(study: Study, front: Sequence[int], folder: Path, force: bool) -> dict[int, Path]:
    for earlier in folder.glob("design_*.yaml"):
        with suppress(InputError):  # it was edited, and stays
            check_overlay_path(earlier, study.path, _OWN_TITLES)
            earlier.unlink()
    return {number: _write(study, number, folder / f"design_{number}.yaml", force) for number in front}


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=3)
