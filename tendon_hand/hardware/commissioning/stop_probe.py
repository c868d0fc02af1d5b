"""Measuring a joint's stop, and its play, from the load of the servo that moves it both ways."""

import math
from typing import NamedTuple

import numpy as np

from tendon_hand.hardware.buses.base import Limiter
from tendon_hand.hardware.commissioning.sweeps import Motion, readable_speed, sweep, turn_to
from tendon_hand.hardware.servo_channel import ServoChannel
from tendon_hand.spec.servo_presets import Gears
from tendon_hand.tendons.readings import Array

_SEARCH_SPEED = math.radians(100)  # a second
_FINE_SPEED = math.radians(12)
_PRESSING_TICKS = 10
_MAX_PLAY = math.radians(40)
_LEVEL_SAMPLES = 5
_CLEARLY_LOADED = 0.1  # of the way from the gears' own load to the pressing one
_FRICTION_DOUBT = 0.01  # of the stall torque
_SIGNIFICANT = 6.0  # standard errors


class Stop(NamedTuple):
    """The servo's `angle` as its joint just touches the stop, and how far it then turns back before the joint does."""

    angle: float
    play: float


def press(channel: ServoChannel, side: int) -> Motion[bool]:
    """Turn until something stops it. Returns False if the end of its own range came first."""
    met_load = (yield from sweep(channel, side * math.inf, _SEARCH_SPEED)).met_load
    yield from [None] * _PRESSING_TICKS
    return met_load


def measure_stop(channel: ServoChannel, side: int, gears: Gears, room: float) -> Motion[Stop]:
    """Back off a stop that the servo presses on, slowly while the cord unloads, and then press again.

    `room` is how far it may turn once the cord is slack [rad].
    """
    pressed = channel.latest.angle
    wiring = channel.wiring
    if wiring.is_on_joint:  # nothing stretches
        return Stop(pressed, 0.0)
    stretch = wiring.compliance * wiring.max_effort
    speed = readable_speed(channel, _FINE_SPEED)
    samples = (yield from sweep(channel, pressed - side * (stretch + min(room, _MAX_PLAY)), speed)).samples[1:-1]
    yield from turn_to(channel, pressed)
    if len(samples) < _LEVEL_SAMPLES + 2:
        return Stop(pressed - side * stretch, 0.0)
    angles, loads = np.transpose(samples)
    loads *= np.sign(loads[-_LEVEL_SAMPLES:].mean() - loads[:2].mean())
    viscous = gears.viscous_share if channel.servo.limiter is Limiter.CURRENT else 1.0
    unloaded = gears.to_lift(0) + viscous * speed / wiring.no_load_speed
    touch, play = _unloading(side * (pressed - angles), loads, unloaded)
    return Stop(pressed - side * touch, play)


def _unloading(angles: Array, loads: Array, unloaded: float) -> tuple[float, float]:
    """The angle at which the cord that pressed goes slack, and how much later the other is taut.

    Angles count away from the stop, and loads are positive that way. The load rises along a line as the first cord
    unloads. It is level while only the gears turn, and then rises along the same slope until the joint moves.
    `unloaded` is what that level should be.
    """
    running = float(np.median(loads[-_LEVEL_SAMPLES:]))
    unloaded = min(unloaded, running)
    count = int(np.argmax(loads > unloaded - _CLEARLY_LOADED * (unloaded - loads[0])))
    if count < 2:
        return float(angles[count]), 0.0
    ramp = slice(max(count - _LEVEL_SAMPLES, 0), count)
    slope, start = np.polyfit(angles[ramp], loads[ramp], 1)
    line = start + slope * angles[count:]
    plays = np.linspace(0, _MAX_PLAY, 161)[:, None, None]
    levels = np.linspace(2 * unloaded - running - _FRICTION_DOUBT, running, 41)[None, :, None]
    fitted = np.maximum(np.minimum(line, levels), np.minimum(line - slope * plays, running))
    misfits = ((fitted - loads[count:]) ** 2).sum(axis=-1)
    best = np.unravel_index(misfits.argmin(), misfits.shape)
    if misfits[0].min() - misfits[best] < _SIGNIFICANT**2 * misfits[best] / len(line):
        return float((unloaded - start) / slope), 0.0
    return float((levels[0, best[1], 0] - start) / slope), float(plays[best[0], 0, 0])
