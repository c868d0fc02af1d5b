"""Faults that show when a finger moves: in its trial, and when it is pulled as hard as it can be and let go."""

from collections.abc import Iterator

from tendon_hand.analysis import trial_causes
from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.finger_trial import most_curled, try_finger
from tendon_hand.analysis.range_of_motion import channels_of, is_driven, rated_tension
from tendon_hand.analysis.settling import Settled, settle
from tendon_hand.sim.hand import Hand

_MAX_RESIDUAL_CURL = 0.05  # of a knuckle's range, short of open
_SHORT_PULL = 0.5  # s
_FAULTS = {
    "rests open": ("reopens", "does not rest open"),
    "flex 0.5": ("follows", "does not follow flex 0.5"),
    "flex 1": ("closes", "does not close"),
    "reopens": ("reopens", "does not reopen"),
    "pose 1": ("follows", "does not follow `move`"),
    "pose 2": ("follows", "does not follow `move`"),
}


def check_motion(hand: Hand, finger: str) -> Iterator[Finding]:
    knuckles = hand.knuckles[finger]
    tension = rated_tension(hand, finger)
    hand.reset()
    hand.pull({finger: tension})
    if (pulled := settle(hand, knuckles)).instability:
        yield _instability(pulled, f"with {finger} pulled at {tension:g} N", finger)
        return
    (hand.flex if is_driven(hand, finger) else hand.pull)({finger: 0.0})
    if (released := settle(hand, knuckles)).instability:
        yield _instability(released, f"when {finger} is let go", finger)
        return
    joint, share = most_curled(hand, finger, released.angles)
    sluggish = trial_causes.not_open(hand, finger, joint, released).message if share > _MAX_RESIDUAL_CURL else ""

    for drive in (
        each.name for each in channels_of(hand, finger) if each.params and (each.name,) != hand.closers[finger]
    ):
        hand.reset()
        hand.pull({drive: (tension := hand.description.drive_params[drive].max_tension)})
        if (pulled := settle(hand, knuckles, _SHORT_PULL)).instability:
            yield _instability(pulled, f"with {drive} pulled at {tension:g} N", finger)
            return

    failed = [
        step
        for step in try_finger(hand, finger).steps
        if step.cause and (step.name[:4], step.kind) != ("pose", "contact")
    ]
    # A finger that cannot close says enough: the same cause may also keep it from half way.
    for step in sorted(failed, key=lambda step: step.name != "flex 1"):
        if step.name == "flex 0.5" and any(other.name == "flex 1" and other.kind == step.kind for other in failed):
            continue
        check, fault = _FAULTS[step.name]
        if step.kind == "unstable":
            fault = f"is unstable in the step {step.name!r}"
        outcome = (
            f"closes to {step.closure:.0%}"
            if step.ok and check == "closes"
            else f"{fault}, and ends {step.closure:z.0%} closed"
        )
        yield Finding(
            "warning" if step.ok or step.kind == "contact" else "failure",
            "unstable" if step.kind == "unstable" else check,
            f"{finger} {outcome}: {step.cause}",
            finger,
        )
    if sluggish:
        yield Finding("warning", "reopens", f"{finger} does not quite reopen: {sluggish}", finger)


def check_fist(hand: Hand) -> Iterator[Finding]:
    """Fingers that are stable alone can still shake each other."""
    hand.reset()
    hand.pull({finger: rated_tension(hand, finger) for finger in hand.fingers})
    fist = settle(hand, [joint for knuckles in hand.knuckles.values() for joint in knuckles])
    if fist.instability:
        yield _instability(fist, "with every finger at full pull", "fist")


def _instability(settled: Settled, when: str, subject: str) -> Finding:
    message = f"the model is unstable {when}: {trial_causes.unstable(settled).message}"
    return Finding("failure", "unstable", message, subject)
