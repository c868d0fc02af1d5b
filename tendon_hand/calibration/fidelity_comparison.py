"""`compare`: the three fidelities on one motion, and the two reduced ones fitted to the rod."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tendon_hand.calibration.dataset import dataset_of
from tendon_hand.calibration.fitter import Fitter
from tendon_hand.calibration.gauss_newton import GaussNewton
from tendon_hand.calibration.noise import rms
from tendon_hand.description.hand_description import HandDescription, extended
from tendon_hand.errors import InputError, finite, unknown
from tendon_hand.logs.commands import log_of_commands
from tendon_hand.logs.log import Command, Series
from tendon_hand.logs.playback import Player
from tendon_hand.scenes.hands import FIDELITIES, raised_cosine
from tendon_hand.sim.hand import Hand
from tendon_hand.sim.parameters import Parameter, default_parameter, finger_paths, rounded_entries, why_recompiled
from tendon_hand.spec.hand_spec import SpecPath, load_spec
from tendon_hand.spec.overlay import write_overlay
from tendon_hand.spec.paths import ParameterPath
from tendon_hand.tendons.readings import Array

PERIOD = 3.0  # s
TITLES = r"The \w+ fidelity of \w+, fitted to its rod\."
"""Matches the first line of each spec that `Comparison.save` writes."""
_SAMPLE_PERIOD = 0.02  # s
_COMMAND_PERIOD = 0.002  # s
_TRAINING_PERIOD = 1.4  # times that of the motion on which the fit is judged
_FITTED_KEYS = ("stiffness", "preload_deg", "preload", "damping", "armature", "slack", "axial_stiffness")


@dataclass(frozen=True)
class Trace:
    """One pull of one finger.

    Attributes:
        times: Of the samples [s].
        angles: A row for each sample, and a column for each knuckle [rad].
        tensions: Of its first closing cord [N].
        cpu_per_step: Commands included [s].
        timestep: The engine's [s].
    """

    times: Array
    angles: Array
    tensions: Array
    cpu_per_step: float
    timestep: float

    def error(self, other: "Trace") -> dict[str, float]:
        """The RMS differences: "angle_deg" [°] and "tension" [N]."""
        return {
            "angle_deg": math.degrees(rms(self.angles - other.angles)),
            "tension": rms(self.tensions - other.tensions),
        }


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns.

    Attributes:
        spec: The spec that was compared.
        finger: The finger that was pulled.
        knuckles: Its joints.
        stroke: The cord that was taken in [m].
        period: The length of the pull [s].
        before: By fidelity: the pull as the spec has it.
        after: The same, with the fitted values.
        fitted: By each reduced fidelity: the fitted values, as nested spec entries.
        notes: What was chosen for the rod, and what the linear fidelity leaves out.
    """

    spec: SpecPath
    finger: str
    knuckles: tuple[str, ...]
    stroke: float
    period: float
    before: dict[str, Trace]
    after: dict[str, Trace]
    fitted: dict[str, dict[str, Any]]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """The errors against the rod, the costs and the fitted values, as `tendon-hand compare --json` prints them."""
        rod = self.before["rod"]
        fidelities = {
            name: {
                "before": trace.error(rod),
                "after": self.after[name].error(rod),
                "peak_tension": float(trace.tensions.max()),
                "us_per_step": 1e6 * trace.cpu_per_step,
                "real_time_factor": trace.timestep / trace.cpu_per_step,
                "fitted": self.fitted.get(name, {}),
            }
            for name, trace in self.before.items()
        }
        return {
            "finger": self.finger,
            "stroke": self.stroke,
            "period": self.period,
            "fidelities": fidelities,
            "linear_from_spatial": {
                "before": self.before["linear"].error(self.before["spatial"]),
                "after": self.after["linear"].error(self.after["spatial"]),
            },
            "notes": list(self.notes),
        }

    def save(self, path: Path, fidelity: str = "spatial", *, force: bool = False) -> None:
        """Write the "spatial" or the "linear" fit as a spec that extends the compared one."""
        if fidelity not in self.fitted:
            raise InputError(unknown("fitted fidelity", fidelity, self.fitted))
        entries = {"fingers": {self.finger: {"fidelity": fidelity}}} | self.fitted[fidelity]
        title = f"The {fidelity} fidelity of {self.finger}, fitted to its rod."
        write_overlay(path, self.spec, entries, title, own=TITLES, force=force)


def compare(
    spec: SpecPath = None,
    *,
    finger: str | None = None,
    stroke: float | None = None,
    period: float = PERIOD,
    progress: Callable[[str], None] = lambda doing: None,
) -> Comparison:
    """Reel a finger shut and open again in each fidelity, under the force drive, and fit the reduced ones to the rod.

    Args:
        spec: The path of the hand's spec. Default: the shipped hand.
        finger: Default: the second.
        stroke: The cord to take in [m]. Default: as much as closes the finger.
        period: The length of the pull [s]. The fit is made on a slower one.
        progress: Called with a few words on what is being done.

    Raises:
        InputError: The spec or an argument is wrong, or nothing closes the finger.
        SimulationError: A simulation diverged.
    """
    if finite(period, "`period=`") < 10 * _SAMPLE_PERIOD:
        raise InputError(f"`period=` must be {10 * _SAMPLE_PERIOD:g} s or more, not {period:g}")
    fingers = [each.name for each in load_spec(spec).fingers]
    finger = fingers[min(1, len(fingers) - 1)] if finger is None else finger
    if finger not in fingers:
        raise InputError(unknown("finger", finger, fingers))
    descriptions = {
        fidelity: HandDescription.load(spec, fidelity={"*": "spatial", finger: fidelity}, drive="force")
        for fidelity in FIDELITIES
    }
    _, travels = descriptions["spatial"].statics.transmission.at(finger, 1.0)
    if (longest := max(travels.values())) <= 0:
        raise InputError(f"no tension closes {finger}. Verify the hand to see why.")
    stroke = stroke or longest
    strokes = {drive: travel * stroke / longest for drive, travel in travels.items()}

    progress("Running each fidelity")
    before = {fidelity: trace(Hand(each), finger, strokes, period) for fidelity, each in descriptions.items()}
    reference = trace(Hand(descriptions["rod"]), finger, strokes, _TRAINING_PERIOD * period)
    commands = _pull(strokes, _TRAINING_PERIOD * period, before["spatial"].timestep)
    after = {"rod": before["rod"]}
    fitted = {}
    for fidelity in ("spatial", "linear"):
        progress(f"Fitting {fidelity} to the rod")
        fitted[fidelity] = _fit(descriptions[fidelity], finger, commands, reference)
        after[fidelity] = trace(Hand(extended(descriptions[fidelity], fitted[fidelity])), finger, strokes, period)
    notes = descriptions["rod"].notes + descriptions["linear"].notes
    return Comparison(spec, finger, descriptions["rod"].knuckles[finger], stroke, period, before, after, fitted, notes)


def trace(hand: Hand, finger: str, strokes: Mapping[str, float], period: float) -> Trace:
    """From a reset, reel each drive in by its stroke [m] and out again, on one raised cosine of `period` [s]."""
    timestep = hand.world.timestep
    cord = hand.description.drive_params[next(iter(strokes))].cord
    player = Player(hand, _pull(strokes, period, timestep), timestep)
    hand.reset()
    rows = []
    cpu = 0.0
    for sample in range(1, round(period / _SAMPLE_PERIOD) + 1):
        began = time.process_time()
        player.advance_to(sample * _SAMPLE_PERIOD)
        cpu += time.process_time() - began
        state = hand.state()
        rows.append([state.time, state.tensions[cord], *(state.angles[name] for name in hand.knuckles[finger])])
    table = np.array(rows)
    return Trace(table[:, 0], table[:, 2:], table[:, 1], cpu * timestep / hand.time, timestep)


def _pull(strokes: Mapping[str, float], period: float, timestep: float) -> list[Command]:
    commands = []
    for number in range(round(period / _COMMAND_PERIOD)):
        share = raised_cosine((number + 1) * _COMMAND_PERIOD, period)
        # One that falls on a sample waits a step, or the sample would show the jolt of a stiff winch's new setpoint.
        is_on_sample = number and not number % round(_SAMPLE_PERIOD / _COMMAND_PERIOD)
        due = number * _COMMAND_PERIOD + (timestep if is_on_sample else 0.0)
        commands += [Command(due, "reel", drive, share * stroke) for drive, stroke in strokes.items()]
    return sorted(commands, key=lambda command: command.time)


def _fit(description: HandDescription, finger: str, commands: list[Command], reference: Trace) -> dict[str, Any]:
    """Calibrate the finger on the rod's trace, as on a log."""
    knuckles = description.knuckles[finger]
    cord = description.drive_params[commands[0].target].cord
    log = replace(
        log_of_commands("the rod", commands, description),
        angles={joint: Series(reference.times, reference.angles[:, at]) for at, joint in enumerate(knuckles)},
        tensions={cord: Series(reference.times, reference.tensions)},
    )
    dataset = dataset_of(description, finger, [log], hold_out=False)
    if isinstance(dataset, str):
        raise InputError(f"{finger} cannot be fitted to its rod: {dataset}. Try a longer `period=`.")
    parameters = _parameters(description, finger)
    problem = GaussNewton(parameters, dataset)
    fitter = Fitter(description, [log], [problem])
    fitter.start([problem])
    # Links that bounce freely leave no gradient to follow, so the fit may start with more damping or longer arms.
    is_damping = np.array([each.path.key == "damping" for each in parameters])
    is_arm = np.array([each.path.key == "linear_arms" for each in parameters])
    starts = [damping * is_damping + arm * is_arm for damping in (0.0, 0.1, 1.0) for arm in {0.0, 0.2 * is_arm.any()}]
    fitter.start_from_best({problem: starts})
    fitter.polish([problem])
    return rounded_entries(parameters, problem.values(problem.x))


def _parameters(description: HandDescription, finger: str) -> list[Parameter]:
    plan = description.plan
    paths = [path for path in finger_paths(description, finger) if path.key in _FITTED_KEYS]
    closing = [description.drive_params[drive].cord for drive in description.closers[finger]]
    for cord in plan.tendons:
        if cord.name in closing and cord.name in plan.length_offsets:
            paths += [ParameterPath("cords", cord.name, "linear_arms", term.joint) for term in cord.terms]
    parameters = [default_parameter(description, path) for path in paths if not why_recompiled(description, path)]
    # A rod has the cord's stiffness, less what its eyelets yield. A stiffer cord would only ring between commands.
    return [replace(each, high=each.initial) if each.path.key == "axial_stiffness" else each for each in parameters]
