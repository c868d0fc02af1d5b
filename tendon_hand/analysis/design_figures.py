"""The numbers by which a finger's design is judged, in SI units."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tendon_hand.analysis.closing_path import ClosingPath, Hysteresis, closing_path, hysteresis
from tendon_hand.compiler.plan import HornPlan, Plan
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.hand_spec import HandSpec

HALF_CLOSED = 0.5
"""The closure at which a fingertip's force is quoted."""


@dataclass(frozen=True)
class ServoFit:
    """Whether one servo can close the finger. A margin is what it has over what is needed, less 1."""

    drive: str
    cord: str
    horn_radius: float
    slack: float
    horn_angle: float
    """That closes the finger: cord travel, slack and stretch, over the radius."""
    travel: float
    travel_margin: float | None
    torque: float | None
    """That closes the finger. None if the finger does not close."""
    stall_torque: float
    torque_margin: float | None
    """None if the finger does not close, or needs no torque to."""

    @property
    def is_strong_enough(self) -> bool:
        return self.torque is not None and self.torque <= self.stall_torque

    @property
    def turns_far_enough(self) -> bool:
        return self.horn_angle <= self.travel


@dataclass(frozen=True)
class FingerFigures:
    reach: float
    """The closure at the rated tension, with nothing in the way."""
    closing_force: float | None
    """The tension that closes it to 95% of its reach, friction included. None if its drives cannot."""
    cord_travel: float
    """From open to its reach; the longest, if several cords close it."""
    grip_tension: float
    """Its weakest servo's at stall; with no servo, its drives' `flex_tension`."""
    fingertip_force: float
    """Half closed, at `grip_tension`, along the tip's path and with no friction."""
    servos: tuple[ServoFit, ...]
    path: ClosingPath

    @property
    def servo_margin(self) -> float | None:
        """The torque margin of the finger's weakest servo."""
        return min((fit.torque_margin for fit in self.servos if fit.torque_margin is not None), default=None)


@dataclass(frozen=True)
class FingerDesign(FingerFigures):
    hysteresis: float
    """The widest gap in closure between closing and opening."""
    loop: Hysteresis


def finger_design(hand: Hand, finger: str, with_servos: Hand | None = None) -> FingerDesign:
    """The servos are those of `with_servos`, the same hand loaded with drive="servo"; or else the hand's own, if any.

    It moves the hand, and leaves it reset.
    """
    path = closing_path(hand, finger)
    loop = hysteresis(hand, finger, path)
    force = loop.tension_for(path.closed) if path.moves else None
    figures = figures_along(hand, finger, path, force, (with_servos or hand).description.plan)
    return FingerDesign(**vars(figures), hysteresis=float(np.max(loop.opening - loop.closing)), loop=loop)


def figures_along(hand: Hand, finger: str, path: ClosingPath, force: float | None, plan: Plan) -> FingerFigures:
    """What follows from the closing path and the closing force. The servos are those of `plan`, if it has any."""
    horns = [horn for horn in plan.horns if horn.servo.name in hand.closers[finger]]
    grip = _grip_tension(hand, finger, horns)
    return FingerFigures(
        reach=float(path.closures[-1]),
        closing_force=force,
        cord_travel=max(float(travel[-1]) for travel in path.travels.values()),
        grip_tension=grip,
        fingertip_force=float(np.interp(HALF_CLOSED, path.closures, path.tip_forces(grip))),
        servos=tuple(_fit(horn, plan, path, force) for horn in horns),
        path=path,
    )


def servos_named(spec: HandSpec, drives: Iterable[str]) -> str:
    """The servos of these drives, for people to read. It says so where the spec names none, and one is assumed."""
    wanted = set(drives)
    by_name: dict[str, list[str]] = defaultdict(list)
    for setting in spec.servos.settings_among([drive.name for drive in spec.drives]).values():
        entry = setting.value
        name = entry.preset.upper()
        if entry.stall_torque is not None:
            name = f"{name if 'preset' in setting.places else 'a servo'} of {entry.stall_torque:.3g} N·m"
        elif "preset" not in setting.places:
            name += " (assumed, since the spec has no servos.*.preset)"
        if setting.name in wanted:
            by_name[name].append(setting.name)
    if len(by_name) == 1:
        return next(iter(by_name))
    return "; ".join(f"{name} for {', '.join(each)}" for name, each in by_name.items())


def _grip_tension(hand: Hand, finger: str, horns: Sequence[HornPlan]) -> float:
    if horns:
        return min(horn.servo.stall_torque / horn.radius for horn in horns)
    return min(hand.description.plan.finger(finger).flex_tensions.values())


def _fit(horn: HornPlan, plan: Plan, path: ClosingPath, force: float | None) -> ServoFit:
    servo = horn.servo
    params = plan.drives[horn.servo.name]
    angle = (
        float(path.travels[horn.cord][-1]) + horn.payout + params.slack + (force or 0.0) / params.stiffness
    ) / horn.radius
    torque = None if force is None else force * horn.radius
    return ServoFit(
        drive=servo.name,
        cord=horn.cord,
        horn_radius=horn.radius,
        slack=params.slack,
        horn_angle=angle,
        travel=servo.travel,
        travel_margin=servo.travel / angle - 1 if angle > 0 else None,
        torque=torque,
        stall_torque=servo.stall_torque,
        torque_margin=servo.stall_torque / torque - 1 if torque else None,
    )
