"""How long a finger takes to close."""

from tendon_hand.analysis.closing_path import CLOSED
from tendon_hand.analysis.settling import MAX_DURATION
from tendon_hand.sim.hand import Hand

_LOOK_PERIOD = 0.01  # s


def closing_time(hand: Hand, finger: str, full_closure: float) -> float | None:
    """Seconds from `flex` 1 on the open finger until it has come 95% of the way to `full_closure`.

    It is None if the finger does not move, or takes over `MAX_DURATION`. The hand is left reset.
    """
    hand.reset()
    closure = hand.state().closures[finger]
    closed = closure + CLOSED * (full_closure - closure)
    try:
        hand.flex({finger: 1.0})
        while closed - closure > 1e-9 and hand.time < MAX_DURATION:
            time_before = hand.time
            closure_before = closure
            hand.advance(_LOOK_PERIOD)
            if (closure := hand.state().closures[finger]) >= closed - 1e-9:
                return time_before + (hand.time - time_before) * (closed - closure_before) / (closure - closure_before)
        return None
    finally:
        hand.reset()
