"""The check for a finger that snaps from open to shut, and the return springs that would mend it."""

import json
from collections.abc import Iterator, Sequence

from tendon_hand.analysis.finding import Finding
from tendon_hand.analysis.range_of_motion import JointSweep, closing_cords, is_driven, is_slider, rated_tension
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.joint_units import in_own_unit, own_key

# Each as a share of the drive's rated tension.
_MIN_SPAN = 0.03  # between starting to close and being closed
_PROPOSED_CLOSING = 0.15
_PROPOSED_PRELOAD = 1 / 15  # of a knuckle's travel
_AMPLE_SPAN = 1.5  # N; a finger that closes over more is no switch, however strong its drive


def check_switch(hand: Hand, finger: str, sweeps: Sequence[JointSweep]) -> Iterator[Finding]:
    if is_driven(hand, finger):
        return
    rated = rated_tension(hand, finger)
    reach = hand.description.closures(hand.statics.pose(finger, rated))[finger]
    starts, ends = (hand.statics.tension(finger, share * reach) for share in (0.1, 0.9))
    springs = propose_springs(hand, finger, sweeps)
    if reach > 0.5 and ends - starts < min(_MIN_SPAN * rated, _AMPLE_SPAN):
        entries = "".join(
            f"\n    {json.dumps(each.joint)}: {{stiffness: {springs[each.joint]:.2g}, {_preload_entry(hand, each)}}}"
            for each in sweeps
            if each.joint in springs
        )
        yield Finding(
            "warning",
            "switch",
            f"{finger} is a switch: it is open at {starts:.2f} N and shut at {ends:.2f} N. These return springs, "
            f"under `joints`, would close it steadily up to about {_PROPOSED_CLOSING * rated:.2g} N:{entries}",
            finger,
        )


def _preload_entry(hand: Hand, sweep: JointSweep) -> str:
    slides = is_slider(hand, sweep.joint)
    preload = in_own_unit(_PROPOSED_PRELOAD * (sweep.angles[-1] - sweep.angles[0]), slides)
    return f"{own_key('preload_deg', slides)}: {preload:.2g}"


def propose_springs(hand: Hand, finger: str, sweeps: Sequence[JointSweep]) -> dict[str, float]:
    """Stiffnesses with which all the knuckles arrive together: each balances its mean moment arm when closed."""
    tension = _PROPOSED_CLOSING * rated_tension(hand, finger)
    cords = closing_cords(hand, finger)
    spans = {each.joint: (each.angles[-1] - each.angles[0]) * (1 + _PROPOSED_PRELOAD) for each in sweeps}
    arms = {each.joint: sum(float(each.arms[cord].mean()) for cord in cords) for each in sweeps}
    return {joint: tension * arms[joint] / span for joint, span in spans.items() if arms[joint] * span > 0}
