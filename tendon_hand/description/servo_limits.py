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
                yield f"{finger.name} does not close. {short_of_torque(plan, horn, full_tension)}"
            if params.reel_for(travel, tension) + horn.payout > horn.servo.travel * horn.radius:
                needed = params.reel_for(full_travels[drive], full_tension)
                yield f"{finger.name} does not close. {short_of_travel(plan, horn, needed)}"


def short_of_torque(plan: Plan, horn: HornPlan, tension: float) -> str:
    """The fault and its cure, for a servo that would have to pull `tension` [N]."""
    servo = horn.servo
    cure = f"Give servos.{servo.name} a stronger preset or stall_torque."
    return (
        f"The servo {servo.name} is too weak: it stalls at {servo.stall_torque:.3g} N·m, and {tension:.3g} N on its "
        f"horn needs a torque of {tension * horn.radius:.3g} N·m. "
    ) + (_real_cure(plan, horn, "fit a stronger servo", "look for a cord that rubs") or cure)


def short_of_travel(plan: Plan, horn: HornPlan, length: float) -> str:
    """The fault and its cure, for a servo that would have to take in `length` of cord from the open hand [m]."""
    servo = horn.servo
    length += horn.payout
    radius = f"servos.{servo.name}.radius to {length / servo.travel:.3g}"
    real = _real_cure(plan, horn, f"fit a larger horn, set {radius}", "tighten its cord, home the hand")
    return (
        f"The servo {servo.name} runs out of travel: {math.degrees(servo.travel):.0f}° on a horn of "
        f"{1e3 * horn.radius:.3g} mm takes in {1e3 * servo.travel * horn.radius:.1f} mm of the {1e3 * length:.1f} mm "
        f"needed. {real or f'Raise {radius}, or its travel_deg.'}"
    )


def _real_cure(plan: Plan, horn: HornPlan, new_part: str, on_aero: str) -> str | None:
    """For a commissioned servo, whose entry describes a real part. An Aero Hand's servos and pulleys are fixed."""
    name = horn.servo.name
    if plan.spec.servos.settings_among([name])[name].value.open_position is None:
        return None
    repair = on_aero if plan.spec.hardware.bus == "aero" else new_part
    return (
        "If the real finger does close, the twin is wrong: calibrate it from measured angles. "
        f"If not, {repair}, and commission it again."
    )
