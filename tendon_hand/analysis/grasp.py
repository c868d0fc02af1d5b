"""Grasp trials: whether a hand holds an object, and a ball to try for a spec that has none."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tendon_hand.analysis.closing_path import closing_path
from tendon_hand.errors import SimulationError
from tendon_hand.sim.hand import Hand
from tendon_hand.world.pinning import Pin

MAX_SLIP = 0.005  # m
_CLOSING = 0.6  # s
_SETTLING = 0.4  # s
_HOLDING = 0.5  # s
_COMMANDS = 30  # how many commands close the hand
_LOOSE_PIN = Pin(linear_drag=20.0, angular_drag=0.0)  # so that the fingers move the body to where it fits
_DENSITY = 900.0  # kg/m³, which makes a ball of 60 mm about 100 g
_RADII = (1 / 3, 1 / 4, 2 / 5)  # over the length of a finger
_CLOSURES = (0.7, 0.5, 0.85)


def close_on(hand: Hand, name: str) -> None:
    """From a reset, close every finger on a free body that is pinned meanwhile, and then let the body go."""
    hand.reset()
    simulation = hand.world.simulation
    simulation.set_pin(name, _LOOSE_PIN)
    try:
        for command in range(_COMMANDS):
            hand.flex(dict.fromkeys(hand.fingers, (command + 1) / _COMMANDS))
            hand.advance(_CLOSING / _COMMANDS)
        hand.advance(_SETTLING)
    finally:
        simulation.set_pin(name, None)


def grasp_slip(hand: Hand, name: str) -> float | None:
    """Close the hand on a body, and give its `slip_under_weight`. The hand is left reset."""
    try:
        close_on(hand, name)
        return slip_under_weight(hand, name)
    finally:
        hand.reset()


def slip_under_weight(hand: Hand, name: str, seconds: float = _HOLDING) -> float | None:
    """How far a body moves [m], with its weight acting down for `seconds` and then briefly up.

    It is None if that is over `MAX_SLIP`.
    """
    body = hand.world.bodies[name]
    gravity = hand.world.gravity
    weight = body.mass * (gravity if gravity.any() else np.array([0, 0, -9.81]))
    start = body.position
    slip = 0.0
    for way in [1] * round(seconds / _HOLDING) + [-1]:
        hand.data.body(name).xfrc_applied[:3] = way * weight - body.mass * gravity
        hand.advance(_HOLDING)
        if (slip := max(slip, float(np.linalg.norm(body.position - start)))) > MAX_SLIP:
            return None
    return slip


def choose_ball(load: Callable[[], Hand], name: str) -> dict[str, Any]:
    """The spec entry of the first of a few balls that the hand holds; or of the first, if it holds none."""
    balls = list(_balls(load(), name))
    for ball in balls:
        hand = load()
        hand.world.add_sphere(name, **ball)
        try:
            if grasp_slip(hand, name) is not None:
                return ball
        except SimulationError:
            continue
    return balls[0]


def _balls(hand: Hand, name: str) -> Iterator[dict[str, Any]]:
    """Each starts between the knuckles and tips of the part-closed fingers, and moves out until it touches nothing."""
    paths = [closing_path(hand, finger).skeletons for finger in hand.fingers]
    length = float(np.mean([np.linalg.norm(np.diff(path[0], axis=0), axis=1).sum() for path in paths]))
    outward = np.sum([path[len(path) // 8, -1] - path[0, -1] for path in paths], axis=0)  # as the tips set off
    outward = outward / max(float(np.linalg.norm(outward)), 1e-12)
    for share in _RADII:
        radius = _rounded(share * length)
        mass = _rounded(_DENSITY * 4 / 3 * math.pi * radius**3)
        ball = hand.world.add_sphere(name, radius=radius, mass=mass)
        for closure in _CLOSURES:
            centre = np.mean([path[round(closure * (len(path) - 1)), [0, -1]] for path in paths], axis=(0, 1))
            for distance in np.linspace(0, length, 100):
                ball.position = centre + distance * outward
                if not ball.contacts:
                    break
            yield {"radius": radius, "mass": mass, "position": ball.position.round(4).tolist()}
        ball.remove()


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
