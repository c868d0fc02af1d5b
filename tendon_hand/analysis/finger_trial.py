"""Whether a finger works: it rests open, follows `flex` to 0.5 and to 1, reopens, and holds other poses if it can.

`adopt`, `verify` and the design tools all judge by this trial.
"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from tendon_hand.analysis import trial_causes
from tendon_hand.analysis.range_of_motion import channels_of, curls, is_driven, straight_angles
from tendon_hand.analysis.settling import Settled, settle
from tendon_hand.analysis.trial_causes import Cause
from tendon_hand.compiler.plan import JointPlan
from tendon_hand.description.closing_curves import TAUT
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.errors import SimulationError
from tendon_hand.sim.hand import Hand

TOLERANCE = 0.1  # of closure
_FIST = 0.7  # of closure: a finger that meets its own hand beyond this has closed as far as it is meant to
_INCREMENTS = 8
_INCREMENT_TIME = 0.05  # s
_STUCK = 0.15  # of one knuckle's range, short of open


@dataclass(frozen=True)
class TrialStep:
    """One step of a finger's trial.

    Attributes:
        name: "rests open", "flex 0.5", "flex 1" or "reopens"; then "pose 1" and "pose 2", if it has several drives.
        ok: Whether the finger ended where it should.
        closure: Where it ended.
        kind: Of the fault, for programs: "torque", "travel", "friction", and so on. Empty if there is none.
        cause: The fault, and the key to change; or, in a step that is ok, the link that ends a fist early.
    """

    name: str
    ok: bool
    closure: float
    kind: str = ""
    cause: str = ""

    def line(self) -> str:
        """The step as one line of text."""
        verdict = "ok" if self.ok else "FAILS"
        return f"{self.name}: closure {self.closure:z.2f}, {verdict}" + (self.cause and f": {self.cause}")


@dataclass(frozen=True)
class FingerTrial:
    """The trial of one finger.

    Attributes:
        finger: Its name.
        steps: In order. They end early if the simulation is unstable.
    """

    finger: str
    steps: tuple[TrialStep, ...]

    @property
    def works(self) -> bool:
        """Whether it passed every step."""
        return all(step.ok for step in self.steps)

    def to_dict(self) -> dict[str, Any]:
        """The trial as plain data."""
        return {"finger": self.finger, "works": self.works, "steps": [asdict(step) for step in self.steps]}


def try_fingers(description: HandDescription, fingers: Iterable[str] | None = None) -> list[FingerTrial]:
    """Try each finger alone, with the spec's drive and fidelity, and with nothing of the scene in its way."""
    hand = free_hand(description)
    return [try_finger(hand, finger) for finger in fingers or description.fingers]


def free_hand(description: HandDescription) -> Hand:
    """A simulated hand that touches only itself: not its scene, nor the spec's objects."""
    hand = Hand(description)
    _ignore_scene(hand)
    return hand


@contextmanager
def touching_only_itself(hand: Hand) -> Iterator[None]:
    """Within the block, the hand is as `free_hand` makes it."""
    model = hand.model
    before = model.geom_contype.copy(), model.geom_conaffinity.copy()
    _ignore_scene(hand)
    try:
        yield
    finally:
        model.geom_contype[:], model.geom_conaffinity[:] = before


def _ignore_scene(hand: Hand) -> None:
    model = hand.model
    others = [geom for geom in range(model.ngeom) if geom not in hand.indices.shapes]
    for masks in (model.geom_contype, model.geom_conaffinity):
        masks[others] &= ~1  # rods and their eyelets use other bits


def try_finger(hand: Hand, finger: str) -> FingerTrial:
    """Run a finger's trial. It moves the hand, and leaves it reset."""
    knuckles = hand.knuckles[finger]
    steps = []
    hand.reset()
    for name, target in (("rests open", None), ("flex 0.5", 0.5), ("flex 1", 1.0), ("reopens", 0.0)):
        if target is not None or is_driven(hand, finger):  # which is not open while idle
            hand.flex({finger: target or 0.0})
        settled = settle(hand, knuckles)
        closure = hand.description.closures(settled.angles)[finger]
        cause = _fault(hand, finger, target, closure, settled)
        is_fist = bool(cause and cause.kind == "contact" and target == 1 and closure > _FIST)
        steps.append(TrialStep(name, not cause or is_fist, closure, *(cause or ())))
        if settled.instability:
            break
    else:
        if all(step.ok for step in steps):
            steps += _try_poses(hand, finger)
    hand.reset()
    return FingerTrial(finger, tuple(steps))


def _try_poses(hand: Hand, finger: str) -> Iterator[TrialStep]:
    """If it has several channels: two poses off its closing curve, with as many joints set as it can hold, taut."""
    if len(channels := channels_of(hand, finger)) < 2:
        return
    knuckles = [hand.description.plan.joint(name) for name in hand.knuckles[finger] if name in hand.description.movable]
    easy = {each.params.cord: each.params.flex_tension / 2 for each in channels if each.params}

    def is_easy(pose: dict[str, float]) -> bool:
        solution = hand.statics.solve(pose)
        tensions = solution.tensions
        is_taut = all(tensions[each.params.cord] > TAUT / 2 for each in channels if each.params and each.is_one_cord)
        return solution.reachable and is_taut and all(tensions[cord] < most for cord, most in easy.items())

    for number in (1, 2):
        wanted = [(joint.name, _off_curve(joint, (at + number) % 2)) for at, joint in enumerate(knuckles)]
        poses = (dict(wanted[:count]) for count in range(min(len(wanted), len(channels)), 0, -1))
        if not (pose := next(filter(is_easy, poses), None)):
            continue
        _move_gradually(hand, pose)
        settled = settle(hand, hand.knuckles[finger])
        misses = {
            name: abs(settled.angles[name] - at) / np.ptp(hand.description.plan.joint(name).sweep)
            for name, at in pose.items()
        }
        joint = max(misses, key=misses.__getitem__)
        cause = trial_causes.unstable(settled) if settled.instability else None
        if not cause and misses[joint] > _STUCK:
            cause = trial_causes.misses_pose(hand, finger, joint, pose[joint], settled)
        # No routing holds every pose, and a finger that springs reopen is there to be flexed.
        is_ok = (
            not cause or cause.kind in ("contact", "routing") or not (settled.instability or is_driven(hand, finger))
        )
        yield TrialStep(f"pose {number}", is_ok, hand.description.closures(settled.angles)[finger], *(cause or ()))
        if settled.instability:
            return


def _move_gradually(hand: Hand, pose: dict[str, float]) -> None:
    """Move in small steps. After a jump, a finger can fall into another pose with the same lengths of cord."""
    start = hand.state().angles
    with warnings.catch_warnings(action="ignore"), suppress(SimulationError):  # which `settle` then meets
        for share in np.linspace(0, 1, _INCREMENTS + 1)[1:].tolist():
            hand.move({name: start[name] + share * (angle - start[name]) for name, angle in pose.items()})
            hand.advance(_INCREMENT_TIME)


def _off_curve(joint: JointPlan, is_far: int) -> float:
    if joint.span:
        return joint.home + joint.span * (0.2, 0.6)[is_far]
    return joint.home + 0.2 * (joint.sweep[is_far] - joint.home)


def straight_closure(hand: Hand, finger: str) -> float:
    """The closure that counts as open."""
    return hand.description.closures(straight_angles(hand, finger))[finger]


def most_curled(hand: Hand, finger: str, angles: dict[str, float]) -> tuple[str, float]:
    """The knuckle that is furthest from open, and how far, as a share of its range."""
    straight = curls(hand, finger, straight_angles(hand, finger))
    shares = {name: curl - straight[name] for name, curl in curls(hand, finger, angles).items()}
    joint = max(shares, key=shares.__getitem__)
    return joint, shares[joint]


def _fault(hand: Hand, finger: str, target: float | None, closure: float, settled: Settled) -> Cause | None:
    if settled.instability:
        return trial_causes.unstable(settled)
    if not target:
        joint, share = most_curled(hand, finger, settled.angles)
        return trial_causes.not_open(hand, finger, joint, settled) if share > _STUCK else None
    if closure < target - TOLERANCE:
        return trial_causes.falls_short(hand, finger, target, settled)
    if closure > max(target, straight_closure(hand, finger)) + TOLERANCE:
        return trial_causes.overshoots(hand, finger, target, settled)
    return None
