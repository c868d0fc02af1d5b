"""Fingers whose source has a servo on each joint, and no cords. Each such joint gets a spool with two."""

import math
from itertools import pairwise

import numpy as np

from tendon_hand.cad.adopt.actuators import Effort
from tendon_hand.cad.adopt.closing import Digit
from tendon_hand.cad.adopt.draft import Draft
from tendon_hand.cad.adopt.naming import topic_name
from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.cad.adopt.tree import Tree
from tendon_hand.names import unused
from tendon_hand.spec.schema import DriveEntry
from tendon_hand.tendons.readings import Array

_PARALLEL = 0.7  # a cosine
_CLEAR_LEAN = 0.1
_RADIUS_SHARE = 0.15  # of a finger's longest link
_USUAL_LINK = 0.04  # m
_PRETENSION = 3.0  # N


def curling_sign(tree: Tree, joint: int, axis: Array) -> float:
    """The way in which a joint turns with a finger that curls about `axis`; 0 if it spreads the finger."""
    along = float(tree.axes[joint] @ axis)
    if abs(along) < _PARALLEL or tree.slides[joint]:
        return 0.0
    return float(np.sign(tree.leans[joint] if abs(tree.leans[joint]) > _CLEAR_LEAN else along))


def servo_digit(tree: Tree, chain: list[int]) -> Digit:
    """A finger of servo joints. It curls the way in which its last joint has the most room."""
    last = chain[-1]
    way = -1.0 if tree.leans[last] < -_CLEAR_LEAN else 1.0
    signs = {joint: sign for joint in chain[:-1] if (sign := curling_sign(tree, joint, way * tree.axes[last]))}
    signs[last] = way
    return Digit(list(signs), list(signs.values()), [], [], spreading=[joint for joint in chain if joint not in signs])


def add_spools(tree: Tree, fingers: list[Digit], servos: dict[int, Effort], draft: Draft, source: SourceModel) -> None:
    """Add a spool, named after its joint, for each servo joint. A joint that only follows another gets none."""
    tree.lengths({})
    anchors = tree.data.xanchor
    chains = [finger.joints for finger in fingers if not finger.closers]
    links = [float(np.linalg.norm(anchors[b] - anchors[a])) for chain in chains for a, b in pairwise(chain)]
    radius = float(f"{_RADIUS_SHARE * max(max(links, default=0.0), _USUAL_LINK / 2):.1g}")
    cords, drives = set(draft.cords), {*draft.drives, *draft.fingers}
    added = []
    for finger in (each for each in fingers if not each.closers):
        for joint in (each for each in finger.joints if each in servos):
            name = tree.names[joint]
            opened, closed = finger.two_way[joint]
            arm = math.copysign(1.0 if tree.slides[joint] else radius, closed - opened)
            pair = [unused(f"{name}_{side}", cords) for side in ("flexor", "extensor")]
            draft.cords |= {pair[0]: {"arms": {name: arm}}, pair[1]: {"arms": {name: -arm}}}
            strength = max(servos[joint].shortens, servos[joint].lengthens) / abs(arm)
            rating = min(strength, DriveEntry().max_tension)
            added.append(unused(topic_name(name), drives))
            draft.drives[added[-1]] = {
                "cord": pair[0],
                "antagonist": pair[1],
                "closes": finger.name if closed != opened else None,
                "pretension": min(_PRETENSION, rating / 4),
                "max_tension": rating,
            }
            if not tree.slides[joint]:  # it turns as far as its joint, as the source's servo does
                draft.servos[added[-1]] = {"radius": radius}
    text = f"Joints with servos got a spool with two cords. Its radius, and that at the joint, {1e3 * radius:g} mm"
    source.note(f"{text}, and its tensions are guesses. Measure yours, or commission the hand", added)
