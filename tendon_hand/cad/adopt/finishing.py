"""The parts of adopting that need a loaded hand: collision shapes, drives' ratings, and trying the guessed springs."""

import math
from collections.abc import Callable, Collection
from pathlib import Path

from tendon_hand.analysis.finger_trial import FingerTrial, try_fingers
from tendon_hand.cad.adopt.comparison import CordComparison
from tendon_hand.cad.adopt.draft import Draft, spec_text
from tendon_hand.cad.adopt.shapes import Shapes
from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.cad.build import build
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.joint_units import own_key
from tendon_hand.spec.schema import DriveEntry

_RATINGS = [DriveEntry().max_tension * 2**doublings for doublings in range(5)]  # N, for a drive with no limit
_CLOSED = 0.95  # of what a finger can reach
_SPRING_FAULTS = {"spring", "friction", "damping"}
_STIFFER = (2, 4)


def finish(
    spec: Path,
    draft: Draft,
    shapes: Shapes,
    source: SourceModel,
    guessed: Collection[str],
    compare: Callable[[Hand], list[CordComparison]],
) -> tuple[HandDescription, list[FingerTrial], list[CordComparison]]:
    """Write the spec, try it, `compare` it with its source, and build it. `guessed` knuckles have guessed springs."""

    def write() -> Path:
        spec.write_text(spec_text(draft, source.path.name, source.notes), encoding="utf-8")
        return spec

    unrated = [name for name, drive in draft.drives.items() if "max_tension" not in drive]
    for name in unrated:
        draft.drives[name]["max_tension"] = _RATINGS[-1]
    hand = shapes.clear(lambda: Hand.load(write()))
    for name in unrated:
        drive = draft.drives[name]
        drive["max_tension"] = max(
            [_rating(hand, finger) for finger in DriveEntry(**drive).fingers], default=_RATINGS[0]
        )
    source.note("The source sets no limit on tension, so max_tension is a guess", unrated)
    description, joints = HandDescription.load(write()), dict(draft.joints)
    trials = [_stiffened(trial, draft, guessed, write) for trial in try_fingers(description)]
    if draft.joints != joints:
        description = HandDescription.load(write())
    comparisons = [] if source.is_draft else compare(Hand(description))
    sliders = {joint.name for joint in description.plan.joints if joint.is_slider}

    def apart(each: CordComparison) -> str:
        gap = abs(each.adopted - each.source)
        return f"{1e3 * gap:.1f} mm" if each.joint in sliders else f"{math.degrees(gap):.0f}°"

    source.note(
        "A pull on these cords moves the hand otherwise than it moves the source",
        [f"{each.cord} ({each.joint} by {apart(each)})" for each in comparisons if not each.agrees],
    )
    build(write())
    return description, trials, comparisons


def _rating(hand: Hand, finger: str) -> float:
    """The least of the usual ratings that closes the finger with some to spare."""
    curls = [hand.description.closures(hand.statics.pose(finger, 0.8 * rating))[finger] for rating in _RATINGS]
    return next(
        rating
        for rating, curl in zip(_RATINGS, curls, strict=True)
        if curl >= max(curls) - (1 - _CLOSED) * abs(max(curls))
    )


def _stiffened(trial: FingerTrial, draft: Draft, guessed: Collection[str], write: Callable[[], Path]) -> FingerTrial:
    """If a finger's springs fail it, try stiffer guesses. They are kept only if it then works."""
    before = {name: draft.joints[name] for name in draft.fingers[trial.finger]["knuckles"] if name in guessed}
    if not (before and any(step.kind in _SPRING_FAULTS for step in trial.steps)):
        return trial
    reopens = trial.steps[0].ok and trial.steps[-1].ok
    for factor in _STIFFER:
        for name, entry in before.items():
            # A knuckle that snaps shut needs a steeper spring, and not a more wound one.
            key = own_key("preload_deg", is_slider="preload" in entry)
            preload = entry[key] / (factor if reopens else 1)
            draft.joints[name] = entry | {"stiffness": entry["stiffness"] * factor, key: preload}
        (again,) = try_fingers(HandDescription.load(write()), [trial.finger])
        if again.works:
            return again
    draft.joints |= before
    return trial
