"""Stepping a hand until some of its joints are still, and noticing if they never are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tendon_hand.analysis.range_of_motion import where
from tendon_hand.errors import SimulationError
from tendon_hand.sim.hand import Hand

MAX_DURATION = 4.0  # s
_CHECK_PERIOD = 0.01  # s
_STILL_FOR = 0.2  # s
_STILL_SPEED = 0.013  # of a joint's range, per second
_SHAKING_SPEED = 0.64
_MAX_REVERSALS = 4  # in the second half of the longest wait
_MAX_OVERTRAVEL = 0.15  # of a joint's range


@dataclass(frozen=True)
class Settled:
    """Where the joints ended.

    Attributes:
        angles: By joint, as last seen [rad].
        is_still: Whether they came to rest in `MAX_DURATION` seconds.
        instability: What went wrong, and at which joint; empty if nothing did.
        only_shakes: Whether all that went wrong is that it shakes, as a finger with no damping does under a pull.
    """

    angles: dict[str, float]
    is_still: bool
    instability: str = ""
    only_shakes: bool = False


def settle(
    hand: Hand,
    joints: Sequence[str],
    seconds: float = MAX_DURATION,
    period: float = _CHECK_PERIOD,
    still_for: float = _STILL_FOR,
) -> Settled:
    """Step until `joints` are still, and so are the hand's horns; or for `seconds`. It looks every `period` [s]."""
    indices = hand.indices
    horns = list(hand.description.servos.values())
    at = [indices.joint_names.index(joint) for joint in [*joints, *horns]]
    dofs = indices.dofs[at]
    lows, highs = np.transpose(
        [hand.description.plan.joint(joint).sweep for joint in joints] + [(0.0, 1.0)] * len(horns)
    )
    travels = highs - lows
    has_stops = indices.travels[at[: len(joints)]] > 0
    data = hand.data
    wait = max((params.delay for params in hand.description.drive_params.values()), default=0.0) + still_for

    def read() -> tuple[np.ndarray, np.ndarray]:
        """Angles and speeds, in shares of each range."""
        return (indices.read(data.qpos)[at] - lows) / travels, data.qvel[dofs] / travels

    def outcome(is_still: bool, what: str = "", joint: int = 0) -> Settled:
        angles = dict(zip(joints, (lows + shares * travels).tolist(), strict=False))
        return Settled(angles, is_still, what and f"{what} {where(hand, joints[joint], angles[joints[joint]])}")

    shares, speeds = read()
    start = hand.time
    last_moved = start
    fastest = 0
    reversals = 0
    while hand.time - start < seconds - 1e-9:
        shares_before = shares
        speeds_before = speeds
        try:
            hand.advance(period)
        except SimulationError:
            return outcome(False, "the simulation diverges, last seen with", fastest)
        shares, speeds = read()
        beyond = (np.abs(shares[: len(joints)] - 0.5) - 0.5) * has_stops
        if beyond.max() > _MAX_OVERTRAVEL:
            return outcome(False, "a knuckle goes through its stop, with", int(beyond.argmax()))
        if np.abs(speeds).max() > _STILL_SPEED:
            last_moved = hand.time
        elif hand.time - last_moved >= wait:
            return outcome(True)
        fastest = int(np.abs(speeds[: len(joints)]).argmax())
        speed = speeds[fastest]
        # Chatter can have the period of our looks, so that its speed seems steady while it gets nowhere.
        drift = abs(shares[fastest] - shares_before[fastest]) / period
        is_shaking = abs(speed) > _SHAKING_SPEED and (speed * speeds_before[fastest] < 0 or drift < abs(speed) / 2)
        reversals += is_shaking and hand.time - start > MAX_DURATION / 2
    if reversals > _MAX_REVERSALS:
        return replace(outcome(False, "a knuckle keeps shaking, with", fastest), only_shakes=True)
    return outcome(False)
