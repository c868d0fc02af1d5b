"""Why a finger failed a step of its trial. Each function reads the hand where it came to rest, and asks its statics."""

from typing import NamedTuple

import numpy as np

from tendon_hand.analysis.geometry_checks import touching_links
from tendon_hand.analysis.range_of_motion import (
    closing_cords,
    curls,
    is_driven,
    is_slider,
    straight_angles,
    where,
)
from tendon_hand.analysis.settling import MAX_DURATION, Settled
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.servo_limits import short_of_torque, short_of_travel
from tendon_hand.sim.hand import Hand, ideal_hand
from tendon_hand.spec.joint_units import own_key

_NEAR = 0.05  # of closure, or of a range
_SATURATED = 0.95  # of a drive's limit
_AMPLE = 20  # times the greatest tension: what no spring of the finger resists
_MIN_ARM = 0.1  # of the finger's greatest moment arm, there or when open


class Cause(NamedTuple):
    kind: str
    message: str


def unstable(settled: Settled) -> Cause:
    cure = "Lower the timestep or max_tension, or give that joint more damping or armature."
    return Cause("unstable", f"{settled.instability}. {cure}")


def not_open(hand: Hand, finger: str, joint: str, settled: Settled) -> Cause:
    """`joint` is the knuckle that stays curled."""
    stays = f"it stays with {where(hand, joint, settled.angles[joint])}"
    if is_driven(hand, finger):
        return misses_pose(hand, finger, joint, hand.description.plan.joint(joint).home, settled)
    unloaded, straight = (
        curls(hand, finger, each)[joint] for each in (hand.statics.pose(finger, 0.0), straight_angles(hand, finger))
    )
    spring = f"Give joints.{joint} more stiffness or {own_key('preload_deg', is_slider(hand, joint))}"
    if unloaded - straight > 2 * _NEAR:
        return Cause("spring", f"{stays}, where gravity, other springs or a coupling hold it. {spring}.")
    if not settled.is_still:
        return Cause("damping", f"{stays}, and is still moving after {MAX_DURATION:g} s. {spring}, or less damping.")
    if blocked := _blocked(hand, finger):
        return Cause("contact", f"{stays}: {blocked}")
    if not hand.model.joint(joint).stiffness[0]:
        return Cause("spring", f"{stays}, and no spring returns it. {spring}.")
    return Cause("friction", f"{stays}: its spring does not beat friction. {spring}, or less frictionloss.")


def falls_short(hand: Hand, finger: str, target: float, settled: Settled) -> Cause:
    if blocked := _blocked(hand, finger):
        return Cause("contact", blocked)
    shares = curls(hand, finger, settled.angles)
    joint = min(shares, key=shares.__getitem__)
    stops = f"it stops with {where(hand, joint, settled.angles[joint])}"
    curves = hand.statics.transmission
    if (utmost := curves.solver(finger).solve(_AMPLE * curves.solver(finger).max_tension)).closure < target - _NEAR:
        return _out_of_reach(hand, finger, utmost.angles)
    if limited := _drive_limit(hand, finger, target):
        return Cause(limited.kind, f"{stops}. {limited.message}")
    if not settled.is_still:
        return Cause("damping", f"{stops}, and is still moving after {MAX_DURATION:g} s. Lower joints.{joint}.damping.")
    return _wrong_shape(hand, finger, target, settled)


def overshoots(hand: Hand, finger: str, target: float, settled: Settled) -> Cause:
    statics = hand.statics
    if statics.tension(finger, target) == 0:
        shares = curls(hand, finger, settled.angles)
        return not_open(hand, finger, max(shares, key=shares.__getitem__), settled)
    return _wrong_shape(hand, finger, target, settled)


def misses_pose(hand: Hand, finger: str, joint: str, angle: float, settled: Settled) -> Cause:
    """A knuckle was sent to `angle`, and did not get there."""
    stops = f"it stops with {where(hand, joint, settled.angles[joint])}, not with {where(hand, joint, angle)}"
    if blocked := _blocked(hand, finger):
        return Cause("contact", f"{stops}: {blocked}")
    if not hand.statics.solve({name: angle if name == joint else at for name, at in settled.angles.items()}).reachable:
        cure = f"Add a cord or a spring that moves {joint} by itself, or raise the drives' max_tension."
        return Cause("routing", f"{stops}: its cords cannot hold it there. {cure}")
    if not settled.is_still:
        return Cause(
            "damping", f"{stops}, and is still moving after {MAX_DURATION:g} s. Change joints.{joint}.damping."
        )
    if not (keys := _friction_keys(hand, finger)):
        cure = "Give it a spring, or wrap its cords round pulleys so that their moment arms change less."
        return Cause("routing", f"{stops}: the same lengths of cord allow both poses. {cure}")
    cure = f"Lower {keys}, or raise the cords' axial_stiffness or flex_tension."
    return Cause("friction", f"{stops}: friction holds it back. {cure}")


def _blocked(hand: Hand, finger: str) -> str:
    """The links that press on each other, if one of them is the finger's."""
    finger_of = hand.indices.finger_of
    for links in touching_links(hand, hand.data, [body for body, name in finger_of.items() if name == finger]):
        cure = f"If the real ones do not, shrink one under `shapes`, or add [{', '.join(links)}] to `contacts.exclude`."
        return f"{' meets '.join(links)}. {cure}"
    return ""


def _out_of_reach(hand: Hand, finger: str, angles: np.ndarray) -> Cause:
    """No tension closes the finger. `angles` are its knuckles' under the greatest."""
    ideal = ideal_hand(hand)
    indices = ideal.indices
    model = ideal.model
    at = indices.knuckles[finger]
    configuration = Configuration(model, indices)
    data = configuration.data
    open_arms = configuration.moment_arms()[:, at]
    pose = indices.homes.copy()
    pose[at] = angles
    configuration.update(pose)
    shares = curls(hand, finger, dict(zip(hand.knuckles[finger], angles.tolist(), strict=True)))
    joint = min(shares, key=shares.__getitem__)
    worst = hand.knuckles[finger].index(joint)
    stops = f"no tension takes it past {where(hand, joint, angles[worst])}"
    arms = configuration.moment_arms()[:, at]
    for cord, tendon in indices.cords.items():
        margins = np.abs(data.ten_length[tendon] - model.tendon_range[tendon])
        if model.tendon_limited[tendon] and arms[tendon].any() and margins.min() < 1e-5:
            key = ("min_length", "max_length")[margins.argmin()]
            return Cause("cord_limit", f"{stops}: {cord} is at its stop. Change cords.{cord}.{key}.")
    cords = closing_cords(hand, finger)
    pulled = [indices.cords[cord] for cord in cords]
    leverage = np.array([arms[pulled].sum(axis=0), open_arms[pulled].sum(axis=0)]) * indices.spans[at]
    if hand.statics.transmission.solver(finger).is_coupled:
        cure = "Narrow that joint's range to what it reaches, or take it off the finger's knuckles."
        return Cause("coupling", f"{stops}: an equality ties it to other joints. {cure}")
    if leverage[0, worst] > _MIN_ARM * np.abs(leverage).max():
        return Cause("spring", f"{stops}: its spring is too strong. Lower joints.{joint}.stiffness.")
    cure = f"Move the guides of cords.{cords[0]}.route at that joint, wrap it round a pulley, or narrow the range."
    return Cause("moment_arm", f"{stops}: {' with '.join(cords)} has no moment arm there to curl it. {cure}")


def _drive_limit(hand: Hand, finger: str, target: float) -> Cause | None:
    """The drive that gives all that it has, if one does."""
    state = hand.state()
    plan = hand.description.plan
    curves = hand.statics.transmission
    needed, travels = curves.at(finger, target - _NEAR)
    is_beyond = curves.curve(finger).equilibria[-1].closure < target - _NEAR
    for drive in hand.closers[finger]:
        params = plan.drives[drive]
        horn = plan.horn_of.get(drive)
        if horn and state.angles[horn.servo.joint] > _SATURATED * horn.servo.travel:
            tension, travels = curves.at(finger, target)
            return Cause("travel", short_of_travel(plan, horn, params.reel_for(travels[drive], tension)))
        limit = horn.servo.stall_torque / horn.radius if horn else params.flex_tension
        if state.tensions[params.cord] < _SATURATED * limit:
            continue
        if needed < limit and not is_beyond:
            has = f"{drive} stalls at its full torque" if horn else f"{drive} pulls its full flex_tension"
            lost = f"{has}, {limit:.3g} N. The springs need only {needed:.3g} N, and friction takes the rest"
            stronger = f"servos.{drive}.stall_torque" if horn else f"drives.{drive}.flex_tension"
            return Cause("friction", f"{lost}. Lower {_friction_keys(hand, finger) or 'it'}, or raise {stronger}.")
        if horn:
            return Cause("torque", short_of_torque(plan, horn, curves.at(finger, target)[0]))
        key = "max_tension" if limit >= params.max_tension else "flex_tension"
        needs = "more" if is_beyond else f"{curves.at(finger, target)[0]:.3g} N"
        cure = f"Raise drives.{drive}.{key}, lower the knuckles' stiffness, or lengthen their moment arms."
        return Cause("tension", f"{drive} pulls {limit:.3g} N, and the springs need {needs}. {cure}")
    if is_beyond:  # `flex` reels only as far as the greatest tension would close the finger
        drive = min(hand.closers[finger], key=lambda name: plan.drives[name].max_tension)
        cure = f"Raise drives.{drive}.max_tension, lower the knuckles' stiffness, or lengthen their moment arms."
        return Cause("tension", f"The springs need more than {plan.drives[drive].max_tension:.3g} N. {cure}")
    return None


def _wrong_shape(hand: Hand, finger: str, target: float, settled: Settled) -> Cause:
    """The cord is where statics put it, and the knuckles share it otherwise."""
    transmission = hand.statics.transmission
    curve = transmission.curve(finger)
    expected = dict(zip((transmission.indices.joint_names[at] for at in curve.joints), curve.pose(target), strict=True))
    wanted, shares = curls(hand, finger, expected), curls(hand, finger, settled.angles)
    joint = max(shares, key=lambda name: abs(shares[name] - wanted[name]))
    if curve.is_driven:
        return misses_pose(hand, finger, joint, expected[joint], settled)
    stops = f"it stops with {where(hand, joint, settled.angles[joint])}"
    if keys := _friction_keys(hand, finger):
        cure = f"Lower {keys}, or raise the knuckles' stiffness."
        return Cause("friction", f"{stops}: friction, not the springs, shares out the cord's travel. {cure}")
    cure = "Give each knuckle more stiffness."
    return Cause("spring", f"{stops}: the springs are too weak to decide how the knuckles share the cord. {cure}")


def _friction_keys(hand: Hand, finger: str) -> str:
    plan = hand.description.plan
    cords = [cord for cord in plan.tendons if cord.name in closing_cords(hand, finger)]
    knuckles = [joint for joint in plan.joints if joint.name in hand.knuckles[finger]]
    keys = [f"cords.{cord.name}.capstan" for cord in cords if cord.has_capstan]
    keys += [f"cords.{cord.name}.frictionloss" for cord in cords if cord.friction]
    if (roughest := max(knuckles, key=lambda joint: joint.frictionloss)).frictionloss:
        keys.append(f"joints.{roughest.name}.frictionloss")
    return " or ".join(keys)
