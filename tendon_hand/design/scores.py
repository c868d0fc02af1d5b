"""What a worker does: compile one design, and score it."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import Any

import numpy as np

from tendon_hand import __version__
from tendon_hand.analysis import dexterity
from tendon_hand.analysis.closing_force import closing_forces
from tendon_hand.analysis.closing_path import closing_path
from tendon_hand.analysis.closing_time import closing_time
from tendon_hand.analysis.design_figures import figures_along
from tendon_hand.analysis.finger_trial import straight_closure, touching_only_itself, try_finger
from tendon_hand.analysis.grasp import grasp_slip
from tendon_hand.analysis.grasp_objects import Graspable
from tendon_hand.analysis.grasp_trials import measure_grasp
from tendon_hand.analysis.pinch_trial import plan_pinch, tip_gap, try_pinch
from tendon_hand.compiler.plan import Plan
from tendon_hand.description.hand_description import extended
from tendon_hand.description.pinch import thumb_and_index
from tendon_hand.design.packed_export import PackedExport
from tendon_hand.errors import InputError, TendonHandError
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import HandSpec
from tendon_hand.world.engine_errors import keep_engine_log_out_of_files

UNITS = {
    "closing_force": "N", "cord_travel": "m", "fingertip_force": "N", "servo_margin": "", "servo_travel_margin": "",
    "reach": "", "grasp_held": "", "grasp_slip": "m", "works": "", "full_closure": "", "residual_closure": "",
    "closing_time": "s", "closing_order": "", "pinch_gap": "m", "pinch_force": "N", "pinch_held": "",
    "pinch_slip": "m", "freedoms": "", "workspace": "", "pad_force": "N", "weakest_force": "N", "tip_stiffness": "N/m",
    "thumb_meets": "", "thumb_gap": "m", "grasp_success": "", "pull_out_force": "N",
}  # fmt: skip
SCORES = tuple(UNITS)
GRASP_SCORES = {"grasp_held", "grasp_slip"}
TRIAL_SCORES = {"grasp_success", "pull_out_force"}
_NEED_PEN = {"pinch_force", "pinch_held", "pinch_slip"}
_NEED_CLOSING_FORCE = {"closing_force", "servo_margin", "servo_travel_margin"}

Outcome = dict[str, Any]  # the scores; "fault", why it does not work; and "error", why it has no scores


@dataclass(frozen=True)
class GraspTrials:
    things: tuple[Graspable, ...]
    trials: int
    seed: int


@dataclass(frozen=True)
class ScoringContext:
    """All that the designs of one study share."""

    export: PackedExport
    fingers: tuple[str, ...]
    """Those that are scored. The whole hand grasps."""
    grasped: str
    release: str
    wanted: frozenset[str] = frozenset(SCORES)
    """Other scores that take a simulation of their own are left empty."""
    grasps: GraspTrials | None = None
    """With none, the scores of `grasp` are left empty."""


def failure(reason: object) -> Outcome:
    return dict.fromkeys([*SCORES, "fault"]) | {"works": False, "error": " ".join(str(reason).split())[:1000]}


def prepare_worker(release: str) -> None:
    if release != __version__:
        raise TendonHandError(f"a worker has tendon_hand {__version__}, not {release}. Install the same on all.")
    keep_engine_log_out_of_files()


def score(context: ScoringContext, spec: HandSpec) -> Outcome:
    """A fault of the design is its outcome. Only a fault of the worker raises."""
    prepare_worker(context.release)
    try:
        hand = context.export.hand(spec)
        outcome = dict.fromkeys([*SCORES, "fault", "error"])
        for scores in (_trial_scores, _finger_scores, _dexterity_scores, _grasp_scores, _success_scores, _pinch_scores):
            outcome |= scores(context, hand)
        return outcome
    except TendonHandError as error:
        return failure(error)
    except (ImportError, MemoryError, OSError):
        raise
    except Exception as error:  # one odd design must not cost a thousand others
        return failure(f"{type(error).__name__}: {error}")


def _trial_scores(context: ScoringContext, hand: Hand) -> Outcome:
    with touching_only_itself(hand):
        trials = [try_finger(hand, finger) for finger in context.fingers]
        faults = [f"{trial.finger} {step.line()}" for trial in trials for step in trial.steps if not step.ok]
        scores: Outcome = {"works": not faults, "fault": faults[0] if faults else None}
        closures = {trial.finger: {step.name: step.closure for step in trial.steps} for trial in trials}
        if all("reopens" in each for each in closures.values()):
            scores["full_closure"] = min(each["flex 1"] for each in closures.values())
            scores["residual_closure"] = max(
                _residual(hand, finger, each["reopens"]) for finger, each in closures.items()
            )
            if "closing_time" in context.wanted:
                times = [closing_time(hand, finger, each["flex 1"]) for finger, each in closures.items()]
                scores["closing_time"] = None if None in times else max(filter(None, times))
    return scores


def _residual(hand: Hand, finger: str, closure: float) -> float:
    return max(closure - straight_closure(hand, finger), 0.0)


def _finger_scores(context: ScoringContext, hand: Hand) -> Outcome:
    """The scores of closing, each for the worst finger."""
    paths = {finger: closing_path(hand, finger) for finger in context.fingers}
    has_forces = bool(context.wanted & _NEED_CLOSING_FORCE)
    forces = closing_forces(hand, paths) if has_forces else dict.fromkeys(paths)
    plan = _plan_with_servos(hand)
    designs = [figures_along(hand, finger, path, forces[finger], plan) for finger, path in paths.items()]
    closes = None not in forces.values()
    travel_margins = [fit.travel_margin for design in designs for fit in design.servos]
    return {
        "closing_force": max(force or 0.0 for force in forces.values()) if closes else None,
        "cord_travel": max(design.cord_travel for design in designs),
        "fingertip_force": min(design.fingertip_force for design in designs),
        "servo_margin": _least(design.servo_margin for design in designs) if closes else None,
        "servo_travel_margin": _least(travel_margins) if has_forces else None,
        "reach": min(design.reach for design in designs),
        "closing_order": min(path.closing_order for path in paths.values()),
    }


def _plan_with_servos(hand: Hand) -> Plan:
    if not hand.description.servos:
        with suppress(InputError):  # not every hand can have servos
            return extended(hand.description, {"drive": "servo"}).plan
    return hand.description.plan


def _grasp_scores(context: ScoringContext, hand: Hand) -> Outcome:
    if not context.wanted & GRASP_SCORES:
        return {}
    slip = grasp_slip(hand, context.grasped)
    return {"grasp_held": slip is not None, "grasp_slip": slip}


def _success_scores(context: ScoringContext, hand: Hand) -> Outcome:
    """The scores of `grasp`, each as the mean over the objects."""
    if not (grasps := context.grasps) or not context.wanted & TRIAL_SCORES:
        return {}
    pull = "pull_out_force" in context.wanted
    found = [
        measure_grasp(hand.description, thing, grasps.trials, grasps.seed, pull=pull, threads=1)
        for thing in grasps.things
    ]
    force = fmean(each.pull_out_force or 0.0 for each in found) if pull else None
    return {"grasp_success": fmean(each.success for each in found), "pull_out_force": force}


def _dexterity_scores(context: ScoringContext, hand: Hand) -> Outcome:
    """The scores of statics, each for the worst finger; and the count of fingers that the thumb meets."""
    description, wanted = hand.description, context.wanted
    poses = {finger: dexterity.half_closed(description, finger) for finger in context.fingers}
    scores: Outcome = {}
    if "freedoms" in wanted:
        scores["freedoms"] = min(dexterity.freedoms(description, finger) for finger in poses)
    if "workspace" in wanted:
        can_hold = all(dexterity.is_fully_driven(description, finger) for finger in poses)
        scores["workspace"] = (
            min(dexterity.workspace(description, finger).share for finger in poses) if can_hold else 0.0
        )
    if wanted & {"pad_force", "weakest_force"}:
        forces = [dexterity.tip_forces(description, *each) for each in poses.items()]
        pad = weakest = min(map(next, forces))
        others = chain(*forces)
        while weakest and (force := next(others, None)) is not None:  # none is less than 0
            weakest = min(weakest, force)
        least = {"pad_force": pad, "weakest_force": weakest}
        scores |= {name: force if math.isfinite(force) else None for name, force in least.items()}
    if "tip_stiffness" in wanted:
        softest = (np.linalg.eigvalsh(dexterity.tip_stiffness(description, *each))[0] for each in poses.items())
        scores["tip_stiffness"] = float(min(softest))
    if wanted & {"thumb_meets", "thumb_gap"} and (gaps := dexterity.thumb_gaps(description, context.fingers).values()):
        scores |= {"thumb_meets": sum(gap <= dexterity.TOUCH_GAP for gap in gaps), "thumb_gap": max(gaps)}
    return scores


def _pinch_scores(context: ScoringContext, hand: Hand) -> Outcome:
    """The scores of a pinch. This removes the spec's objects from the hand's world."""
    if len(hand.fingers) < 2 or not context.wanted & {"pinch_gap", *_NEED_PEN}:
        return {}
    thumb, index = thumb_and_index(hand.fingers)
    opposed = [finger for finger in context.fingers if finger != thumb]
    finger = opposed[0] if opposed and index not in opposed else index
    paths = {each: closing_path(hand, each) for each in (thumb, finger)}
    scores: Outcome = {"pinch_gap": tip_gap(paths)}
    if context.wanted & _NEED_PEN:
        pinch = plan_pinch(hand, paths)
        for name in hand.objects if pinch else ():
            hand.world.bodies[name].remove()
        force, slip = try_pinch(hand, pinch) if pinch else (0.0, None)
        scores |= {"pinch_force": force, "pinch_held": slip is not None, "pinch_slip": slip}
    return scores


def _least(values: Iterable[float | None]) -> float | None:
    return min((value for value in values if value is not None), default=None)
