"""The state of a hand at one instant, as plain data."""

from dataclasses import dataclass, field

from tendon_hand.tendons.readings import Array


@dataclass(kw_only=True, eq=False, repr=False)
class HandState:
    """A snapshot of a hand: it keeps its values however the hand moves on.

    Every kind of hand returns one from `state()`. A part that the hand cannot report is empty. A simulated hand
    computes each part when it is first read; those about cords, torques and fingertips together cost about one step.

    Attributes:
        time: Seconds since the last reset.
        angles: By joint [rad, or m for a slider]. A knuckle is at 0 when open, and positive when curled.
        speeds: By joint [rad/s].
        torques: What the cords exert on each joint [N·m]; positive curls.
        closures: By finger: the mean of its knuckles' angles, each over its range.
        lengths: By cord, along its route [m].
        cord_speeds: By cord [m/s]; positive as its route lengthens.
        tensions: By cord, at its drive end [N]: the sum of drive, spring, damper, friction and stops.
        anchor_tensions: By cord, at its far end, after capstan friction [N].
        contact_forces: By finger: the sum of the normal forces of all that touches it [N].
        touching: By finger: whether it presses on anything. A hand that cannot tell for a finger leaves it out.
        slack: Loose cord, by cord [m]; 0 when it is taut.
        fingertips: By finger, in the world frame [m].
    """

    time: float = 0.0
    angles: dict[str, float] = field(default_factory=dict)
    speeds: dict[str, float] = field(default_factory=dict)
    torques: dict[str, float] = field(default_factory=dict)
    closures: dict[str, float] = field(default_factory=dict)
    lengths: dict[str, float] = field(default_factory=dict)
    cord_speeds: dict[str, float] = field(default_factory=dict)
    tensions: dict[str, float] = field(default_factory=dict)
    anchor_tensions: dict[str, float] = field(default_factory=dict)
    contact_forces: dict[str, float] = field(default_factory=dict)
    touching: dict[str, bool] = field(default_factory=dict)
    slack: dict[str, float] = field(default_factory=dict)
    fingertips: dict[str, Array] = field(default_factory=dict)

    def __repr__(self) -> str:
        closures = ", ".join(f"{name} {closure:z.0%}" for name, closure in self.closures.items())
        return f"<HandState at {self.time:g} s: {closures}>"
