"""What a routing lets each finger do, by statics alone: its workspace, force and stiffness, and meeting the thumb."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tendon_hand.analysis.routing_checks import GroupFreedom, group_freedoms
from tendon_hand.description.closing_curves import TAUT
from tendon_hand.description.equality_constraints import equality_ties
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.pinch import fingertip_path, nearest_tips, thumb_and_index
from tendon_hand.description.transmission import Request, Transmission
from tendon_hand.tendons.readings import Array

TOUCH_GAP = 0.01  # m: two tips that come this near can touch, since a fingertip is thicker
DIRECTIONS = 24
_POSES = 100
_FEW_POSES = 20  # to draw a finger that has too few drives to hold any
_MARGIN = 0.03  # of each range: on a stop, a joint needs no cord
_MIN_TENSION = 0.01  # N
_AT_LIMIT = 0.97
_MAX_APPROACHES = 12


@dataclass(frozen=True)
class Workspace:
    """Seeded poses across the ranges of a finger's joints."""

    wanted: Array
    """The fingertip of each [m]."""
    reached: Array
    """The fingertip of the nearest pose that can be held [m]."""
    is_held: NDArray[np.bool_]
    """Whether each pose itself can be held, with taut cords."""

    @property
    def share(self) -> float:
        return float(self.is_held.mean())


@dataclass(frozen=True)
class HalfClosed:
    """A finger's pose half way along its closing path.

    Attributes:
        angles: By joint.
        axes: Rows, in the world frame: out of its pad, along its last link, and sideways.
        skeleton: Its knuckles and then its tip [m].
    """

    angles: dict[str, float]
    axes: Array
    skeleton: Array


@dataclass(frozen=True)
class ForceLimit:
    """What keeps a pad from pressing harder.

    Attributes:
        efforts: By drive or motor: its tension [N] or torque [N·m] then.
        loads: Each of those as a share of its limit.
        channel: The drive or motor that sets the limit.
        cord: Its cord that does, if it has any.
        cause: "tension", "servo", "motor", "slack"; or "stop", where a joint would come off one.
    """

    efforts: dict[str, float]
    loads: dict[str, float]
    channel: str
    cord: str | None
    cause: str


@dataclass(frozen=True)
class FingerDexterity:
    groups: list[GroupFreedom]
    is_fully_driven: bool
    arms: dict[str, dict[str, float]]
    """By driven cord and by knuckle, half closed [m]."""
    pose: HalfClosed
    workspace: Workspace
    forces: Array
    """In `DIRECTIONS` even steps, from out of the pad towards along the link; then to each side [N]."""
    stiffness: Array
    """3 by 3, along the pose's axes [N/m]."""
    limit: ForceLimit | None
    """None if the pad cannot press without the finger changing its shape."""


def finger_dexterity(description: HandDescription, finger: str) -> FingerDexterity:
    pose = half_closed(description, finger)
    knuckles = description.knuckles[finger]
    driven = {cord for each in description.drive_params.values() for cord in (each.cord, each.antagonist)}
    arms = {
        cord: {name: row.get(name, 0.0) for name in knuckles}
        for cord, row in description.moment_arms(pose.angles).items()
    }
    arms = {cord: row for cord, row in arms.items() if cord in driven and max(map(abs, row.values())) > 1e-5}
    forces = np.fromiter(tip_forces(description, finger, pose), float)
    return FingerDexterity(
        group_freedoms(description, finger),
        is_fully_driven(description, finger),
        arms,
        pose,
        workspace(description, finger),
        forces,
        tip_stiffness(description, finger, pose),
        _force_limit(description, finger, pose, float(forces[0])),
    )


def freedoms(description: HandDescription, finger: str) -> int:
    return sum(group.freedoms for group in group_freedoms(description, finger))


def half_closed(description: HandDescription, finger: str) -> HalfClosed:
    transmission = description.statics.transmission
    indices, configuration, model = transmission.indices, transmission.configuration, transmission.model
    curve = transmission.curve(finger)
    pose = transmission.base.copy()
    pose[curve.joints] = curve.pose(0.5)
    configuration.update(pose)
    knuckles = indices.knuckles[finger]
    hinges = model.dof_jntid[indices.dofs]
    moves = (configuration.jacobians([finger]) * indices.spans).T
    last = max(knuckles, key=lambda at: (bool(moves[at].any()), list(knuckles).index(at)))
    pad = moves[last] if moves[last].any() else np.array([1.0, 0.0, 0.0])
    tip = configuration.fingertip(finger)
    sides = [np.cross(each, pad) for each in (tip - configuration.data.xanchor[hinges[last]], *np.eye(3))]
    side = next(each for each in sides if np.linalg.norm(each) > 1e-4 * np.linalg.norm(pad))
    axes = np.array([pad, np.cross(pad, side), side])
    named = {*knuckles.tolist(), *curve.joints.tolist()} - transmission.routing.carriers
    return HalfClosed(
        {indices.joint_names[at]: float(pose[at]) for at in sorted(named)},
        axes / np.linalg.norm(axes, axis=1, keepdims=True),
        configuration.skeleton(finger),
    )


def workspace(description: HandDescription, finger: str) -> Workspace:
    transmission = description.statics.transmission
    free = _free_knuckles(transmission, finger)
    lows, highs = np.transpose([transmission.plan.joints[at].sweep for at in free])
    groups = transmission.groups_of(free)
    can_hold = is_fully_driven(description, finger)
    tips, is_held = [], []
    for shares in np.random.default_rng(0).uniform(
        _MARGIN, 1 - _MARGIN, (_POSES if can_hold else _FEW_POSES, len(free))
    ):
        wanted = transmission.base.copy()
        wanted[free] = lows + shares * (highs - lows)
        parts = transmission.hold(groups, Request(wanted, tuple(free)))
        solved = [at for each in parts for at in each.balance.joints.tolist()]
        reached = transmission.base.copy()
        reached[solved] = parts[-1].found.pose[solved]
        is_taut = all(
            each.setpoints()[channel.name][0] > _MIN_TENSION
            for each in parts
            for channel in each.balance.channels
            if channel.is_one_cord and channel.joints & set(free)
        )
        is_met = set(free) <= set(solved) and not any(each.missed for each in parts)
        is_held.append(can_hold and is_taut and is_met)
        for pose in (np.where(np.isin(np.arange(len(wanted)), free), wanted, reached), reached):
            transmission.configuration.update(pose)
            tips.append(transmission.configuration.fingertip(finger))
    return Workspace(np.array(tips[::2]), np.array(tips[1::2]), np.array(is_held))


def is_fully_driven(description: HandDescription, finger: str) -> bool:
    """Whether it has a freedom for each joint that no equality couples. If not, it holds no volume of poses."""
    return freedoms(description, finger) >= len(_free_knuckles(description.statics.transmission, finger))


def _free_knuckles(transmission: Transmission, finger: str) -> list[int]:
    """A finger's knuckles, with only the first of any that an equality couples."""
    indices = transmission.indices
    transmission.configuration.update(indices.curled(0.5))
    free = indices.knuckles[finger].tolist()
    for tie in equality_ties(transmission.configuration):
        tied = [at for at in free if indices.dofs[at] in tie]
        free = [at for at in free if at not in tied[1:]]
    return free


def tip_forces(description: HandDescription, finger: str, pose: HalfClosed) -> Iterator[float]:
    """As `FingerDexterity.forces` has them. Each is solved when it is asked for."""
    turns = np.arange(DIRECTIONS) * math.tau / DIRECTIONS
    around = np.column_stack([np.cos(turns), np.sin(turns)]) @ pose.axes[:2]
    return (description.statics.max_force(finger, pose.angles, way) for way in (*around, pose.axes[2], -pose.axes[2]))


def tip_stiffness(description: HandDescription, finger: str, pose: HalfClosed) -> Array:
    return pose.axes @ description.statics.stiffness(finger, pose.angles) @ pose.axes.T


def _force_limit(description: HandDescription, finger: str, pose: HalfClosed, force: float) -> ForceLimit | None:
    if not 1e-3 < force < math.inf:
        return None
    transmission = description.statics.transmission
    named = [transmission.joint_at[name] for name in pose.angles]
    angles = transmission.base.copy()
    angles[named] = list(pose.angles.values())
    request = Request(angles, tuple(named), forces={finger: 0.999 * force * pose.axes[0]})
    channels, efforts, loads = {}, {}, {}
    for balance, _, found, _ in transmission.hold_finger(finger, request):
        for channel, effort, unit, most in zip(
            balance.channels, found.efforts, balance.units, balance.most, strict=True
        ):
            channels[channel.name] = channel
            efforts[channel.name], loads[channel.name] = float(effort * unit), float(abs(effort) / most)
    channel = channels[max(loads, key=loads.__getitem__)]
    single = [name for name, each in channels.items() if each.is_one_cord]
    if loads[channel.name] < _AT_LIMIT:
        slack = [name for name in single if efforts[name] <= TAUT / _AT_LIMIT]
        if not slack:
            return ForceLimit(efforts, loads, channel.name, None, "stop")
        channel, cause = channels[min(slack, key=efforts.__getitem__)], "slack"
    elif not channel.params:
        return ForceLimit(efforts, loads, channel.name, None, "motor")
    else:
        stalls = channel.horn and channel.horn.servo.stall_torque < channel.params.max_tension * channel.horn.radius
        cause = "servo" if stalls else "tension"
    assert channel.params
    cord = channel.params.antagonist if channel.params.antagonist and efforts[channel.name] < 0 else channel.params.cord
    return ForceLimit(efforts, loads, channel.name, cord, cause)


def thumb_gaps(description: HandDescription, fingers: tuple[str, ...]) -> dict[str, float]:
    """By each of these but the thumb: the least distance from its tip to the thumb's, in poses that can be held [m].

    From where their closing paths are nearest, each tip reaches for the other in turn. Links do not collide in this.
    """
    thumb, _ = thumb_and_index(description.fingers)
    gaps = {}
    for finger in (name for name in fingers if name != thumb):
        path = fingertip_path(description, finger)[1]
        gap, _, at = nearest_tips(fingertip_path(description, thumb)[1], path)
        point = path[at]
        for _ in range(_MAX_APPROACHES):
            reach = description.statics.reach(finger, description.statics.reach(thumb, point).fingertip)
            point, gain, gap = reach.fingertip, gap - reach.miss, min(gap, reach.miss)
            if gain < 1e-4:
                break
        gaps[finger] = gap
    return gaps
