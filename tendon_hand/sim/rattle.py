"""Finding out, by trying it, whether a time step is too long for a hand."""

from collections.abc import Callable

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.protocol import HandProtocol
from tendon_hand.errors import SimulationError
from tendon_hand.spec.schema import SpecFile

_SETTLE_TIME = 1.5  # s
_WATCHED_STEPS = 40
_MIN_RATTLE = 0.05  # of a knuckle's range, per second
_MIN_REVERSALS = 6


def rattle_notes(description: HandDescription, simulate: Callable[[HandDescription], HandProtocol]) -> tuple[str, ...]:
    """A note if any finger, alone or in a fist, keeps reversing from step to step once it should be at rest.

    The stops and drives are tuned for the default step, so at that or less nothing is tried.
    """
    timestep = description.plan.timestep
    default = SpecFile.model_fields["timestep"].default
    if timestep <= default:
        return ()
    hand = simulate(description)
    for fingers in [*zip(description.fingers), description.fingers]:
        for closure in (0.5, 1.0):
            if _rattles(hand, fingers, closure):
                fault = f"{fingers[0] if len(fingers) == 1 else 'the fist'} rattles under flex {closure:g}"
                return (f"timestep {timestep:g} s is too long: {fault}. Shorten it: the default is {default:g}.",)
    return ()


def _rattles(hand: HandProtocol, fingers: tuple[str, ...], closure: float) -> bool:
    plan = hand.description.plan
    knuckles = [knuckle for finger in plan.fingers if finger.name in fingers for knuckle in finger.knuckles]
    ranges = [np.ptp(knuckle.sweep) for knuckle in knuckles]
    hand.reset()
    hand.flex(dict.fromkeys(fingers, closure))
    samples = []
    try:
        hand.advance(_SETTLE_TIME)
        for _ in range(_WATCHED_STEPS):
            hand.advance(plan.timestep)
            speeds = hand.state().speeds
            samples.append([speeds[knuckle.name] for knuckle in knuckles])
    except SimulationError:
        return True
    shares = np.array(samples) / ranges
    reverses = (shares[1:] * shares[:-1] < 0) & (np.abs(np.diff(shares, axis=0)) > _MIN_RATTLE)
    return bool((reverses.sum(axis=0) >= _MIN_REVERSALS).any())
