"""Turning servos at a steady speed while their loads are read, several at a time.

At rest, a load can be anywhere within the gears' friction. At a steady speed that friction is a constant.
"""

import math
from collections.abc import Callable, Generator, Iterable
from statistics import median
from typing import NamedTuple, TypeVar

from tendon_hand.hardware.buses.base import Limiter
from tendon_hand.hardware.servo_channel import ServoChannel, Target
from tendon_hand.hardware.servo_loop import ServoLoop

TICK = 0.02  # s
_TICKS_PER_SAMPLE = 5
_SPEED_SHARE = 0.45
_SATURATED = 0.9  # of the effort's limit
_LEFT_BEHIND = math.radians(60)  # a servo this far short of its goal has met something, whatever its load says
_HEAD_START = math.radians(2)
_GOAL_SPEED = 1.3  # times the servo's
_ARRIVED = math.radians(1)
_CREEP = math.radians(3.5)  # a second
_STILL = math.radians(0.15)
_STILL_TICKS = 6
_MAX_TICKS = 500  # that a servo gets to come to rest

Result = TypeVar("Result")
Motion = Generator[None, None, Result]
"""A servo's task. It yields to wait for one `TICK`."""


class SweepSample(NamedTuple):
    """The medians of a few readings: the `angle` [rad], and the effort."""

    angle: float
    load: float


class Sweep(NamedTuple):
    """The `samples` while the servo turned freely, and whether it then `met_load` that it could not move."""

    samples: list[SweepSample]
    met_load: bool


def run_together(loop: ServoLoop, motions: Iterable[Motion[Result]]) -> list[Result]:
    running = dict(enumerate(motions))
    results = {}
    while running:
        for at, motion in list(running.items()):
            try:
                next(motion)
            except StopIteration as end:
                results[at] = end.value
                del running[at]
        loop.wait(TICK)
    return [results[at] for at in sorted(results)]


def readable_speed(channel: ServoChannel, speed: float) -> float:
    """`speed` [rad/s], lowered if need be so that most of the servo's limited duty is left for its load."""
    wiring = channel.wiring
    most = (
        math.inf
        if channel.servo.limiter is Limiter.CURRENT
        else _SPEED_SHARE * wiring.max_effort * wiring.no_load_speed
    )
    return min(speed, most, wiring.max_speed)


def turn_to(channel: ServoChannel, angle: float, effort: float = 1.0) -> Motion[float]:
    """Turn towards an angle until the servo is at rest, and return where that is."""
    channel.target = Target(angle, effort)
    while channel.setpoint != channel.aim:
        yield
    for _ in range(_MAX_TICKS // _STILL_TICKS):  # with its effort limited, it may lag far behind
        before = channel.latest
        yield from [None] * _STILL_TICKS
        if channel.latest.time > before.time and abs(channel.latest.angle - before.angle) < _STILL:
            break
    return channel.latest.angle


def sweep(
    channel: ServoChannel,
    end: float,
    speed: float,
    is_done: Callable[[list[SweepSample]], bool] = lambda samples: False,
) -> Motion[Sweep]:
    """Turn towards `end` [rad] at `speed` [rad/s], until the servo is there or stuck, or its samples are enough."""
    end = min(max(end, 0.0), channel.travel)
    speed = min(speed, channel.wiring.max_speed)
    step = speed * TICK
    channel.target = Target(channel.latest.angle)  # a blocked servo's own setpoint has run on ahead of it
    yield from [None] * _STILL_TICKS
    side = math.copysign(1, end - channel.latest.angle)
    goal = channel.latest.angle + side * _HEAD_START
    samples: list[SweepSample] = []
    met_load = False
    while side * (end - channel.latest.angle) > _ARRIVED and not (met_load or is_done(samples)):
        readings = []
        for _ in range(_TICKS_PER_SAMPLE):
            if side * (goal - channel.latest.angle) <= _LEFT_BEHIND:  # it stays ahead, and the servo keeps the speed
                goal += side * _GOAL_SPEED * step
            channel.target = Target(side * min(side * goal, side * end + _ARRIVED), speed=speed)
            yield
            readings.append(channel.latest)
        if readings[-1].time == readings[0].time:
            continue
        sample = SweepSample(median(each.angle for each in readings), median(each.effort for each in readings))
        is_pushing = abs(sample.load) >= _SATURATED * channel.wiring.max_effort
        if abs(readings[-1].angle - readings[0].angle) < _CREEP * (readings[-1].time - readings[0].time):
            if not is_pushing and side * (goal - end) > _LEFT_BEHIND / 2:
                break  # it droops short of the end
            met_load = is_pushing or side * (goal - readings[-1].angle) > _LEFT_BEHIND
        elif not is_pushing:
            samples.append(sample)
    if not met_load:
        channel.target = Target(channel.latest.angle)
    return Sweep(samples, met_load)
