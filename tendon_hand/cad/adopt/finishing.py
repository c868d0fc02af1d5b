"""Settling what takes a loaded hand to know: collision shapes, ratings, and whether the guessed springs work."""

from collections.abc import Callable, Collection
from pathlib import Path

from tendon_hand.analysis.finger_trial import FingerTrial, try_fingers
from tendon_hand.cad.adopt.draft import Draft, spec_text
from tendon_hand.cad.adopt.shapes import Shapes
from tendon_hand.cad.adopt.source import Source
from tendon_hand.cad.build import build
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.joint_units import own_key
from tendon_hand.spec.schema import DriveEntry

_RATINGS = [DriveEntry().max_tension * 2**doublings for doublings in range(5)]  # N, for a drive with no limit
_CLOSED = 0.95  # of what a finger can reach
_SPRING_FAULTS = {"spring", "friction", "damping"}
_STIFFER = (2, 4)


def finish(spec: Path, draft: Draft, shapes: Shapes, source: Source, guessed: Collection[str]) -> list[FingerTrial]:
    """Write the spec, build it, and try it. `guessed` are the knuckles whose springs are guesses."""

    def write() -> Path:
        spec.write_text(spec_text(draft, source.path.name, source.notes), encoding="utf-8")
        return spec

    unrated = [name for name, drive in draft.drives.items() if "max_tension" not in drive]
    for name in unrated:
        draft.drives[name]["max_tension"] = _RATINGS[-1]
    hand = shapes.clear(lambda: Hand.load(write()))
    for name in unrated:
        drive = draft.drives[name]
        drive["max_tension"] = _rating(hand, drive["closes"]) if "closes" in drive else _RATINGS[0]
    source.note("The source sets no limit on tension, so max_tension is a guess", unrated)
    trials = [_stiffened(trial, draft, guessed, write) for trial in try_fingers(HandDescription.load(write()))]
    build(write())
    return trials


def _rating(hand: Hand, finger: str) -> float:
    """The least of the usual ratings that closes the finger with some to spare."""
    curls = [sum(hand.statics.pose(finger, 0.8 * rating).values()) for rating in _RATINGS]
    return next(rating for rating, curl in zip(_RATINGS, curls, strict=True) if curl >= _CLOSED * max(curls))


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
