"""The pinch trial: how hard the last links of two fingers press on a pen, and whether they hold it."""

from dataclasses import dataclass
from itertools import product

import mujoco
import numpy as np

from tendon_hand.analysis.closing_path import ClosingPath
from tendon_hand.analysis.grasp import slip_under_weight
from tendon_hand.description.pinch import nearest_tips
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array
from tendon_hand.world.pinning import Pin

PEN = {"radius": 0.005, "height": 0.09, "mass": 0.01}  # a capsule
_NAME = "pinch_pen"
_SQUEEZE = 0.15  # of closure, commanded beyond where the fingers touch the pen
_CLOSING = 0.4  # s
_SETTLING = 0.3  # s
_HOLDING = 4.0  # s: a pen can take seconds to roll out from between round fingertips
_YIELDING_PIN = Pin(linear_drag=2000.0, angular_drag=2.0)  # so that the fingers move the pen to where it fits
_COMMANDS = 20
_APPROACH_POSES = 40
_FAR = 1.0  # m


@dataclass(frozen=True)
class Pinch:
    """Where two fingers meet the pen.

    Attributes:
        position: Of the pen's middle, in the world frame [m].
        orientation: Of the pen, as a quaternion. It lies level, across the line of the pinch.
        closures: By finger: the `flex` command that squeezes it.
    """

    position: Array
    orientation: Array
    closures: dict[str, float]


def tip_gap(paths: dict[str, ClosingPath]) -> float:
    """The least distance between two fingers' tips, each anywhere along its closing path [m]."""
    return nearest_tips(*(path.tips for path in paths.values()))[0]


def plan_pinch(hand: Hand, paths: dict[str, ClosingPath]) -> Pinch | None:
    """Two fingers close towards where their tips are nearest, until the pen just fits. None if it never does."""
    model = hand.model
    indices = hand.indices
    data = mujoco.MjData(model)
    data.qpos[:] = indices.open_pose
    ends = nearest_tips(*(path.tips for path in paths.values()))[1:]
    pairs = list(product(*(_last_shapes(hand, finger) for finger in paths)))
    for share in np.linspace(0, 1, _APPROACH_POSES + 1) if pairs else ():
        closures = {}
        for (finger, path), end in zip(paths.items(), ends, strict=True):
            closures[finger] = closure = path.closures[0] + share * (path.closures[end] - path.closures[0])
            at = indices.knuckles[finger]
            at = at[indices.spans[at] != 0]
            curls = [np.interp(closure, path.closures, each) for each in path.curls.T]
            indices.write(data.qpos, indices.homes[at] + indices.spans[at] * curls, at)
        mujoco.mj_kinematics(model, data)
        spans = np.zeros((len(pairs), 6))
        gaps = [mujoco.mj_geomDistance(model, data, *pair, _FAR, span) for pair, span in zip(pairs, spans, strict=True)]
        if min(gaps) <= 2 * PEN["radius"]:
            first, second = spans[np.argmin(gaps)].reshape(2, 3)
            squeezing = {finger: min(float(closure) + _SQUEEZE, 1.0) for finger, closure in closures.items()}
            return Pinch((first + second) / 2, _level_across(second - first), squeezing)
    return None


def try_pinch(hand: Hand, pinch: Pinch) -> tuple[float, float | None]:
    """The lesser of the two links' forces on the pinned pen [N], and its `slip_under_weight` once let go.

    The slip is None unless both links still touch it, and nothing else does. The pen stays in the hand's
    world, which is left reset.
    """
    hand.world.add_capsule(_NAME, position=pinch.position, orientation=pinch.orientation, **PEN)  # type: ignore[arg-type]
    simulation = hand.world.simulation
    hand.reset()
    try:
        simulation.set_pin(_NAME, _YIELDING_PIN)
        for command in range(1, _COMMANDS + 1):
            hand.flex({finger: closure * command / _COMMANDS for finger, closure in pinch.closures.items()})
            hand.advance(_CLOSING / _COMMANDS)
        hand.advance(_SETTLING)
        _balance_pen(hand)
        hand.advance(_SETTLING)
        force = min(_force_on_pen(hand, finger) for finger in pinch.closures)
        simulation.set_pin(_NAME, None)
        slip = slip_under_weight(hand, _NAME, _HOLDING) if force > 0 else None
        return force, slip if _is_pinched(hand, pinch) else None
    finally:
        hand.reset()


def _balance_pen(hand: Hand) -> None:
    """Slide it along its length until its middle is at the pinch. Contacts resist no twist, so it would swing."""
    pen = hand.world.bodies[_NAME]
    contacts = hand.data.contact
    points = contacts.pos[(contacts.geom == hand.model.body(_NAME).geomadr[0]).any(axis=1)]
    if len(points):
        axis = hand.data.body(_NAME).xmat[2::3].copy()
        pen.position = pen.position + (points.mean(axis=0) - pen.position) @ axis * axis


def _is_pinched(hand: Hand, pinch: Pinch) -> bool:
    pen = int(hand.model.body(_NAME).geomadr[0])
    touching = {geom for pair in hand.data.contact.geom.tolist() if pen in pair for geom in pair} - {pen}
    links = [set(_last_shapes(hand, finger)) for finger in pinch.closures]
    return all(link & touching for link in links) and touching <= set().union(*links)


def _last_shapes(hand: Hand, finger: str) -> list[int]:
    model = hand.model
    indices = hand.indices
    link = model.body_weldid[model.site_bodyid[indices.tips[finger]]]
    return [geom for geom in sorted(indices.shapes) if model.body_weldid[model.geom_bodyid[geom]] == link]


def _force_on_pen(hand: Hand, finger: str) -> float:
    """The normal force of the finger's last link, in the last step."""
    model = hand.model
    data = hand.data
    pen = int(model.body(_NAME).geomadr[0])
    pairs = [{pen, geom} for geom in _last_shapes(hand, finger)]
    wrench = np.zeros(6)
    force = 0.0
    for at, geoms in enumerate(data.contact.geom.tolist()):
        if set(geoms) in pairs:
            mujoco.mj_contactForce(model, data, at, wrench)
            force += float(wrench[0])
    return force


def _level_across(line: Array) -> Array:
    axis = np.cross(line, (0.0, 0.0, 1.0))
    orientation = np.empty(4)
    mujoco.mju_quatZ2Vec(orientation, axis if np.linalg.norm(axis) > 1e-9 else np.array([0.0, 1.0, 0.0]))
    return orientation
