"""`calibrate`: a hand's spec fitted to logs of the real one."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import compress

import numpy as np

from tendon_hand.analysis.finger_trial import try_fingers
from tendon_hand.calibration.assumed_motion import assume_motion, fit_loads
from tendon_hand.calibration.clocks import retimed, runs_of
from tendon_hand.calibration.dataset import Dataset, dataset_of, episodes_of
from tendon_hand.calibration.fitter import Fitter
from tendon_hand.calibration.gauss_newton import GaussNewton
from tendon_hand.calibration.known_values import Known, KnownValues, paths_matching
from tendon_hand.calibration.misfit import describe_misfit
from tendon_hand.calibration.motor_loads import comparable
from tendon_hand.calibration.observability import (
    CLOCKS,
    clock_parameters,
    fittable_paths,
    in_series,
    is_optional,
    observable_parameters,
    sees_knuckles,
)
from tendon_hand.calibration.prediction import predict
from tendon_hand.calibration.restarts import search_further
from tendon_hand.calibration.result import Calibration, Estimate, FingerFit, fitted_entries
from tendon_hand.calibration.sent_commands import as_sent
from tendon_hand.calibration.uncertainty import covariance, intervals, is_determined, is_misfit
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.errors import InputError
from tendon_hand.logs.log import Log
from tendon_hand.logs.reading import AngleUnit, LogSource, as_logs
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.parameters import default_parameter
from tendon_hand.spec.hand_spec import SpecPath, load_spec, shorthands
from tendon_hand.spec.overlay import merged
from tendon_hand.spec.overrides import Fidelity, Overrides, spec_entries
from tendon_hand.spec.paths import ParameterPath, parse_path

UNIDENTIFIABLE = "the log says too little about it"
_GEOMETRY = ("closed_deg", "offset")
_FROM_GEOMETRY = ("radius", "linear_arms")  # by default, the compiler derives these from the stroke


def calibrate(
    logs: LogSource | Sequence[LogSource],
    *,
    spec: SpecPath = None,
    fidelity: Fidelity = None,
    drive: str | None = None,
    overrides: Overrides = None,
    fix: str | Sequence[str] = (),
    known: Known = None,
    settled: bool = False,
    rename: Mapping[str, str] | None = None,
    angles: AngleUnit = None,
    progress: Callable[[str], None] | None = None,
) -> Calibration:
    """Fit each finger's springs, friction, cord, delay and servo to logs of a real hand.

    A fifth of the readings is held out, and a finger's fit is kept only if it does better on those. Stops, sensors'
    zeros, moment arms and a servo's dynamics are fitted too, where they help on those readings. From motors' loads
    alone, the fit changes a finger's forces and keeps its motion.

    Args:
        logs: One or more: each a `Log`, or the path of a CSV, a ROS 2 bag or a LeRobot dataset.
            Each is a run of its own, but a file with
            no commands joins the file before it, on a clock whose offset is found.
        spec: The path of the spec that the fit starts from. Default: the shipped hand.
        fidelity: As `Hand.load` takes it, but not "rod".
        drive: As `Hand.load` takes it.
        overrides: As `Hand.load` takes them. The fit starts from them.
        fix: The paths of values that are known, and stay as they are, as in `["joints.*.stiffness"]`.
        known: What was changed between the logs: by log, values by path that held in it, as in
            `{"stiff.csv": {"joints.index_mcp.stiffness": 0.08}}`. They are not fitted, and the result has the spec's.
        settled: As `read_log` takes it.
        rename: As `read_log` takes it.
        angles: As `read_log` takes it.
        progress: Called with a few words on what is being done.

    Returns:
        The fitted values and their intervals. Nothing is written until its `save` is called.

    Raises:
        InputError: A log, the spec or an argument is wrong.
        SimulationError: The twin diverges under the logs' commands.
    """
    if isinstance(spec, HandDescription):
        raise InputError("spec must be a path here, since the result extends that file.")
    progress = progress or (lambda doing: None)
    description = HandDescription.load(spec, fidelity=fidelity, drive=drive, overrides=overrides)
    refuse_rods(description)
    patterns = [fix] if isinstance(fix, str) else fix
    fixed = {path for text in patterns for path in paths_matching(description, text, "fix")}
    files = [comparable(description, log) for log in as_logs(logs, description, rename, angles, settled)]
    known_values = KnownValues(description, known, files)
    fixed |= {each.path for each in known_values.parameters}
    runs = runs_of(description, [as_sent(description, log) for log in files])
    episodes = episodes_of(description, runs)
    fits, problems = set_up_fits(description, episodes, fixed)
    if problems:
        episodes = assume_motion(description, episodes, problems, known_values)
        fitter = Fitter(description, episodes, list(problems.values()), progress, known_values)
        fitter.start(list(problems.values()))
        for finger, problem in problems.items():
            fits[finger].before = problem.dataset.held_out_rms(problem.residuals)
        _fit(fitter, list(problems.values()))
        episodes = fitter.evaluator.episodes
        with_unfitted = fitter.with_unfitted_terms(list(problems.values()))
        for finger, problem in problems.items():
            _record_estimates(description, finger, problem, with_unfitted[problem], fits[finger])
        progress("Checking the fit on readings that were held out")
        fitted = extended(description, fitted_entries(description, fits.values()))
        after = [predict(Hand(known_values.applied(fitted, episode)), episode) for episode in episodes]
        for finger, problem in problems.items():
            residuals = problem.dataset.residuals(after)
            fits[finger].after = problem.dataset.held_out_rms(residuals)
            fits[finger].repeatability = problem.dataset.repeatability
            fits[finger].misfit = describe_misfit(problem.dataset, residuals)
            _record_trial(description, fitted, finger, problem.dataset, fits[finger])

    choices = shorthands(spec, fidelity, drive)
    changes = [(parse_path(text, "overrides"), value) for text, value in (overrides or {}).items()]
    choices = merged(choices, spec_entries(load_spec(spec, choices), changes))
    return Calibration(spec, description, choices, [log.name for log in files], episodes, fits)


def refuse_rods(description: HandDescription) -> None:
    if description.plan.rods:
        raise InputError(
            'a rod is too slow to fit. Pass `fidelity="spatial"`, and add the rod to the result afterwards.'
        )


def set_up_fits(
    description: HandDescription, episodes: Sequence[Log], fixed: Collection[ParameterPath] = ()
) -> tuple[dict[str, FingerFit], dict[str, GaussNewton]]:
    """An empty result for each finger, and a problem for each that has data and something to fit."""
    fits = {}
    problems = {}
    for finger in description.fingers:
        dataset = dataset_of(description, finger, episodes)
        if isinstance(dataset, str):
            parameters, unobservable = observable_parameters(description, finger, episodes, None)
            usual = [each for each in (*parameters, *unobservable) if not is_optional(each)]
            fits[finger] = FingerFit(undetermined=dict.fromkeys(usual, dataset), has_data=False)
            continue
        parameters, unobservable = observable_parameters(description, finger, episodes, dataset)
        if free := [each for each in parameters if each.path not in fixed]:
            reasons = {each: why for each, why in unobservable.items() if each.path not in fixed}
            fits[finger] = FingerFit(undetermined=reasons, from_loads_alone=dataset.has_only_motors)
            problem = GaussNewton(free + clock_parameters(dataset), dataset)
            is_usual = ~np.array([is_optional(each) for each in problem.parameters])
            problems[finger] = problem.variant(active=is_usual if is_usual.any() else None)
        else:
            reasons = dict.fromkeys(parameters, "each value that the log could tell is fixed") | unobservable
            fits[finger] = FingerFit(undetermined=reasons, has_data=False)
    return fits, problems


def _fit(fitter: Fitter, problems: Sequence[GaussNewton]) -> None:
    if measured := [each for each in problems if not each.dataset.has_only_motors]:
        fitter.search(measured)
        _retime(fitter, measured)
        fitter.polish(measured)
    if misfits := [each for each in measured if is_misfit(each)]:
        search_further(fitter, misfits)
    fitter.put_back_needless(measured)
    fit_loads(fitter, [each for each in problems if each.dataset.has_only_motors])
    _retime(fitter, problems)


def _retime(fitter: Fitter, problems: Sequence[GaussNewton]) -> None:
    """Move each joined file by the lag that its fingers have found. Their own lags are then near 0."""
    for clock in dict.fromkeys(each for one in problems for each in one.parameters if each.path.section == CLOCKS):
        own = [problem for problem in problems if clock in problem.parameters]
        shift = float(np.median([problem.x[problem.parameters.index(clock)] for problem in own]))
        episodes = fitter.evaluator.episodes
        episodes[:] = [retimed(episode, clock.path.name, clock.value_at(shift)) for episode in episodes]
        for problem in own:
            moved = problem.x - shift * np.array([each == clock for each in problem.parameters])
            problem.x = np.clip(moved, problem.lower, problem.upper)


def _record_trial(
    description: HandDescription, fitted: HandDescription, finger: str, dataset: Dataset, fit: FingerFit
) -> None:
    """Note where the fitted finger fails the trial of `verify`, if the spec's passes that step."""
    if not fit.is_better or not (failed := [step for step in try_fingers(fitted, [finger])[0].steps if not step.ok]):
        return
    known = {step.name for step in try_fingers(description, [finger])[0].steps if not step.ok}
    fit.failed_trial = next((step.line() for step in failed if step.name not in known), "")
    # A real finger can stick, or fall short. Its twin should too, but only on the word of a measured pose.
    fit.is_refused = bool(fit.failed_trial) and not sees_knuckles(description, finger, dataset)


def _record_estimates(
    description: HandDescription, finger: str, problem: GaussNewton, with_unfitted: GaussNewton, fit: FingerFit
) -> None:
    timestep = description.plan.timestep
    ends = intervals(problem, with_unfitted)
    is_narrow = is_determined(*ends) & (not problem.dataset.has_only_motors)  # a load includes the gears' losses
    for parameter in in_series(description, problem.parameters, problem.dataset):
        at = problem.parameters.index(parameter)
        is_narrow[at] = False
        ends[1][at] = problem.upper[at]
        if parameter.path.key == "droop_deg":
            ends[0][at] = problem.lower[at]
    columns = (problem.values(x) for x in (problem.x, *ends))
    for at, (parameter, value, low, high) in enumerate(zip(problem.parameters, *columns, strict=True)):
        if parameter.path.section == CLOCKS or (is_optional(parameter) and not problem.x[at]):
            continue
        if parameter.path.key == "delay":  # which the engine knows to a step
            value = round(value / timestep) * timestep
            low = max(min(low, value - timestep), 0.0)
            high = max(high, value + timestep)
        estimate = Estimate(*(float(f"{each:.4g}") for each in (value, low, high)))
        if is_narrow[at]:
            fit.fitted[parameter] = estimate
        elif problem.x[at]:
            fit.ambiguous[parameter] = estimate
        else:
            fit.undetermined[parameter] = UNIDENTIFIABLE
    has_interval = np.array([each in fit.fitted and each.path.part is None for each in problem.parameters])
    if has_interval.any():
        chosen = list(compress(problem.parameters, has_interval))
        slopes = np.array([each.slope for each in chosen])
        factor = slopes[:, None] * np.linalg.cholesky(covariance(problem, has_interval))
        fit.factors = {each: row[: at + 1].tolist() for at, (each, row) in enumerate(zip(chosen, factor, strict=True))}
    if any(parameter.path.key in _GEOMETRY for parameter in fit.values):
        derived = [path for path in fittable_paths(description, finger) if path.key in _FROM_GEOMETRY]
        fit.pinned = [default_parameter(description, path) for path in derived]
