"""Where a hand might hold an object: against its palm, inside its curled fingers, or between thumb and index."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.palm import finger_skeletons, opposed_fingers, palm_axes
from tendon_hand.description.pinch import fingertip_path, nearest_tips, thumb_and_index
from tendon_hand.tendons.readings import Array

# From the fingers' first curling knuckles, in fingers' lengths: along them, and out of the palm.
_PLACES = ((-0.45, 0.0), (-0.25, 0.0), (-0.05, 0.0), (-0.2, 0.4))
_CLOSURES = ((1.0, 1.0), (1.0, 0.55), (0.55, 0.55))  # of the fingers and the thumb. A fist can squeeze a thing out
_SQUEEZE = 0.25  # of closure, beyond where the two tips are nearest


@dataclass(frozen=True)
class GraspPlan:
    """One way to hold an object.

    Attributes:
        kind: "power" for the whole hand, or "pinch".
        position: Of the object's middle, before it is moved clear of the open hand [m].
        axes: Columns: the object's axes in the world frame.
        closures: The `flex` command of each finger.
        spread: By each of the thumb's knuckles that `flex` leaves alone: where it is put first [rad].
    """

    kind: str
    position: Array
    axes: Array
    closures: tuple[float, ...]
    spread: dict[str, float] = field(default_factory=dict)


def candidate_holds(description: HandDescription, size: tuple[float, ...]) -> list[GraspPlan]:
    model, indices = description.shared_model, description.indices
    along, outward, side = palm_axes(model, indices)
    fingers = description.fingers
    thumb, _ = thumb_and_index(fingers)
    opposed = opposed_fingers(fingers)
    straight, curled = (finger_skeletons(model, indices, closure) for closure in (0.0, 0.5))
    bones = [straight[name][np.flatnonzero(indices.spans[indices.knuckles[name]])[0] :] for name in opposed]
    length = np.mean([np.linalg.norm(np.diff(each, axis=0), axis=1).sum() for each in bones])
    root = np.mean([each[0] for each in bones], axis=0)
    places = [root + length * (ahead * along + out * outward) for ahead, out in _PLACES]
    places.append((curled[thumb][-1] + np.mean([curled[name][-1] for name in opposed], axis=0)) / 2)
    turns = _distinct([_axes(outward, side), _axes(outward, along), _axes(along, side)], size)
    closures = dict.fromkeys(tuple(each[name not in opposed] for name in fingers) for each in _CLOSURES)
    spread = _thumb_opposition(description, thumb, outward)
    powers = [GraspPlan("power", place, axes, flex, spread) for place, axes, flex in product(places, turns, closures)]
    return [*powers, *_pinches(description, size, side)]


def _thumb_opposition(description: HandDescription, thumb: str, outward: Array) -> dict[str, float]:
    """The angles of its spreading knuckles at which a thumb stands furthest out of the palm."""
    indices = description.indices
    pose = dict(zip(indices.joint_names, indices.curled(0.25).tolist(), strict=True))
    spread: dict[str, float] = {}
    for at in indices.knuckles[thumb]:
        name = indices.joint_names[at]
        if not indices.spans[at] and name in description.movable and name in description.limits:
            angles = np.linspace(*description.limits[name], 13).tolist()
            heights = [description.fingertips(pose | spread | {name: each})[thumb] @ outward for each in angles]
            spread[name] = angles[int(np.argmax(heights))]
    return spread


def _pinches(description: HandDescription, size: tuple[float, ...], side: Array) -> Iterator[GraspPlan]:
    pair = thumb_and_index(description.fingers)
    if pair[0] == pair[1]:
        return
    closures, paths = zip(*(fingertip_path(description, name) for name in pair), strict=True)
    ends = nearest_tips(*paths)[1:]
    squeezing = {
        name: min(float(each[end]) + _SQUEEZE, 1.0) for name, each, end in zip(pair, closures, ends, strict=True)
    }
    commands = tuple(squeezing.get(name, 0.0) for name in description.fingers)
    line = paths[1][ends[1] * 2 // 3] - paths[0][ends[0] * 2 // 3]  # along which the two approach
    if np.linalg.norm(across := np.cross(line, side)) > 1e-6:
        middle = (paths[0][ends[0]] + paths[1][ends[1]]) / 2
        turns = _distinct([_axes(line, side), _axes(line, across)], size)
        yield from (GraspPlan("pinch", middle, axes, commands) for axes in turns)


def _axes(thin: Array, long: Array) -> Array:
    axes = np.array([thin, np.cross(long, thin), np.cross(thin, np.cross(long, thin))])
    return (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T


def _distinct(turns: list[Array], size: tuple[float, ...]) -> list[Array]:
    """Drop the orientations in which the object takes up the same room as in an earlier one, as all do for a ball."""
    return list({((axes * size @ axes.T).round(3) + 0.0).tobytes(): axes for axes in reversed(turns)}.values())[::-1]
