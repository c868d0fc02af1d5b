"""`grasp`: how well a hand holds each of several objects."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from tendon_hand import __version__
from tendon_hand.analysis.grasp_objects import Graspable, ObjectNames, graspables
from tendon_hand.analysis.grasp_trials import MAX_TRIALS, GraspBench, ObjectGrasp, measure_grasp
from tendon_hand.description.hand_description import HandDescription, source_files
from tendon_hand.design.cluster import check_cluster, connect, results
from tendon_hand.design.packed_export import PackedExport
from tendon_hand.design.scores import prepare_worker
from tendon_hand.outputs import check_replaceable, write_output
from tendon_hand.spec.hand_spec import HandSpec, SpecPath
from tendon_hand.spec.overrides import Fidelity, Overrides
from tendon_hand.tendons import values
from tendon_hand.view.outputs import check_output
from tendon_hand.view.render.pictures import captioned_sheet

VERSION = 1


@dataclass(frozen=True)
class GraspResult:
    """What `grasp` measured.

    Attributes:
        objects: By name: `success` from 0 to 1 with its 95% `interval`; how many `trials` there were, and of those how
            many `held` and `diverged`; the median `pull_out_force` of those that held [N], or None; the `grip`, "power"
            or "pinch"; and the object's `size` [m] and `mass` [kg].
        success: The mean over the objects.
        picture: The file that shows each grasp, if one was asked for.
    """

    objects: dict[str, dict[str, Any]]
    success: float
    picture: Path | None

    def to_dict(self) -> dict[str, Any]:
        """What `tendon-hand grasp --json` prints."""
        picture = self.picture and str(self.picture)
        return {"version": VERSION, "objects": self.objects, "success": self.success, "picture": picture}


def grasp(
    spec: SpecPath = None,
    *,
    objects: ObjectNames = (),
    trials: int = 20,
    seed: int = 0,
    scale: float | None = None,
    mass: float | None = None,
    fidelity: Fidelity = None,
    drive: str | None = None,
    overrides: Overrides = None,
    out: str | PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    progress: Callable[[float], None] | None = None,
) -> GraspResult:
    """Find where a hand holds each object, close on it from perturbed poses, and then shake it and pull it out.

    Args:
        spec: The path of a `hand.yaml`. Default: the shipped hand.
        objects: Mesh files, or any of can, ball, box, pen, key, card and mug. Default: all seven.
        trials: For each object, up to 1,000.
        seed: Of the poses. The result does not depend on the workers, or on the other objects.
        scale: Metres for each unit of the files. Default: metres or millimetres, by their size.
        mass: Of each file's object [kg]. Default: that of as much water.
        fidelity: As for `Hand.load`.
        drive: As for `Hand.load`.
        overrides: As for `Hand.load`.
        out: A .png file, for a picture of each grasp.
        workers: Share the objects among this many local Dask processes. Default: one process, on every core.
        scheduler: The address of a Dask scheduler to run on.
        force: Replace an `out` that is write-protected, edited or not ours.
        progress: Called with the share of the objects that is done.

    Returns:
        Each object's success rate, and the force that pulls it out.

    Raises:
        InputError: An argument, the spec or a mesh is wrong.
        TendonHandError: An extra is missing, or the cluster failed.
    """
    values.whole(trials, "`trials=`", 1, MAX_TRIALS)
    values.whole(seed, "`seed=`", 0, 2**63)
    on_cluster = workers is not None or scheduler is not None
    if on_cluster:
        check_cluster(workers, scheduler)
    description = HandDescription.load(spec, fidelity=fidelity, drive=drive, overrides=overrides)
    if path := None if out is None else Path(out):
        check_output(path, "the picture is a .png file", {".png": ("PIL", "view")})
        check_replaceable(path, source_files(description), force=force)
    things = graspables(objects, scale, mass)
    measured = (
        _on_cluster(description.spec, things, trials, seed, scheduler, workers)
        if on_cluster
        else (measure_grasp(description, thing, trials, seed) for thing in things)
    )
    grasps: list[ObjectGrasp] = []
    for each in measured:
        grasps.append(each)
        if progress:
            progress(len(grasps) / len(things))
    pairs = list(zip(things, grasps, strict=True))
    if unstable := [f"{each.diverged} with {thing.name}" for thing, each in pairs if each.diverged]:
        warnings.warn(
            f"trials diverged: {', '.join(unstable)}. Unless that was in the pull, they count as dropped.", stacklevel=2
        )
    if path:
        shown = (
            (
                f"{thing.name}: held in {each.held} of {trials}",
                GraspBench(description, thing, trials, seed, 0).example(each),
            )
            for thing, each in pairs
        )
        write_output(path, captioned_sheet(shown))
    rows = {thing.name: each.to_dict() | {"size": list(thing.size), "mass": thing.mass} for thing, each in pairs}
    return GraspResult(rows, sum(each.success for each in grasps) / len(grasps), path)


def _on_cluster(
    spec: HandSpec, things: Sequence[Graspable], trials: int, seed: int, scheduler: str | None, workers: int | None
) -> Iterator[ObjectGrasp]:
    jobs = [
        partial(_measure, spec=spec, thing=thing, trials=trials, seed=seed, release=__version__) for thing in things
    ]
    with connect(scheduler, workers, len(jobs)) as client:
        yield from results(client, PackedExport(spec.model_folder), jobs, partial(warnings.warn, stacklevel=2))


def _measure(
    export: PackedExport, *, spec: HandSpec, thing: Graspable, trials: int, seed: int, release: str
) -> ObjectGrasp:
    prepare_worker(release)
    return measure_grasp(HandDescription(spec, export), thing, trials, seed, threads=1)
