"""Servos that have too little torque or travel to close their fingers, by statics alone."""

import math
from collections.abc import Iterator

from tendon_hand.compiler.plan import HornPlan, Plan
from tendon_hand.description.transmission import Transmission

_ENOUGH = 0.93  # of the closure that a winch reaches


def servo_notes(plan: Plan, curves: Transmission) -> Iterator[str]:
    """A note for each servo that falls short. `curves` is the transmission of the same hand with winches."""
    horns = plan.horn_of
    for finger in plan.fingers if horns else ():
        reach = curves.curve(finger.name).equilibria[-1].closure
        tension, travels = curves.at(finger.name, _ENOUGH * reach)
        full_tension, full_travels = curves.at(finger.name, reach)
        for drive, travel in travels.items():
            horn = horns[drive]
            params = plan.drives[drive]
            if tension > horn.servo.stall_torque / horn.radius:
                yield f"{finger.name} does not close. {short_of_torque(horn, full_tension)}"
            if params.reel_for(travel, tension) + horn.payout > horn.servo.travel * horn.radius:
                needed = params.reel_for(full_travels[drive], full_tension) + horn.payout
                yield f"{finger.name} does not close. {short_of_travel(horn, needed)}"


def short_of_torque(horn: HornPlan, tension: float) -> str:
    """The fault and its cure, for a servo that would have to pull `tension` [N]."""
    servo = horn.servo
    return (
        f"The servo {servo.name} is too weak: it stalls at {servo.stall_torque:.3g} N·m, and {tension:.3g} N on its "
        f"horn needs a torque of {tension * horn.radius:.3g} N·m. Give servos.{servo.name} a stronger preset or "
        "stall_torque."
    )


def short_of_travel(horn: HornPlan, length: float) -> str:
    """The fault and its cure, for a servo that would have to take in `length` of cord [m]."""
    servo = horn.servo
    return (
        f"The servo {servo.name} runs out of travel: {math.degrees(servo.travel):.0f}° on a horn of "
        f"{1e3 * horn.radius:.3g} mm takes in {1e3 * servo.travel * horn.radius:.1f} mm of the {1e3 * length:.1f} mm "
        f"needed. Raise servos.{servo.name}.radius to {length / servo.travel:.3g}, or its travel_deg."
    )
