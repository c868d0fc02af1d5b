"""The thread that feeds a real hand's readings to its mirror."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean

import numpy as np

from tendon_hand.description.axes import ServoAxis
from tendon_hand.estimation.mirror import PERIOD, Mirror
from tendon_hand.hardware.buses.base import Limiter
from tendon_hand.hardware.servo_channel import Measurement, ServoChannel
from tendon_hand.hardware.servo_loop import HISTORY_SECONDS, ServoLoop

_CHANGE = 0.005  # rad, or of the stall torque
_FRESH = 0.1  # s; a grip that went by older readings would tighten on what it has already met
_CATCH_UP_PERIOD = 3 * PERIOD  # between the samples that it takes of older readings
_BEHIND = 1.0  # s
_DOZES_AFTER = 2.0  # s with no change
_DOZING_PERIOD = 0.25  # s


class Estimator:
    """It reads the servo loop's history at a steady pace, and never touches the bus.

    Attributes:
        time: Of the last reading that it has taken, on the loop's clock [s].
        failure: What ended it, if anything has.
    """

    def __init__(
        self, mirror: Mirror, loop: ServoLoop, axes: Mapping[str, ServoAxis], after_sample: Callable[[float], None]
    ) -> None:
        """`after_sample` is called with the seconds that each sample stands for, unless that sample is stale."""
        self.failure: Exception | None = None
        self._mirror = mirror
        self._loop = loop
        self._axes = axes
        self._after_sample = after_sample
        self.time, first = loop.history[-1]
        self._fresh_at = self.time
        self._changed = (self.time, np.zeros((len(first), 2)))
        mirror.settle(self._reading(first)[0])
        mirror.update(*self._reading(first))
        mirror.advance(PERIOD)
        # A thread that is still in the engine when Python exits crashes it.
        loop.on_close.append(loop.clock.repeat(self._tick, PERIOD))

    @property
    def is_behind(self) -> bool:
        """The servos answer, but it has had no fresh sample of them for a while."""
        return self._loop.history[-1][0] - self._fresh_at > _BEHIND

    def wake(self) -> None:
        """Something other than the servos' readings has changed."""
        self._changed = (self._loop.clock.now(), self._changed[1])

    def _tick(self) -> None:
        try:
            window = []
            for time, measurements in [] if self.failure else self._loop.history.copy():
                if (seconds := time - self.time) > 0:
                    window.append(measurements)
                is_late = self._loop.clock.now() - time > _FRESH
                if seconds > 0.9 * (_CATCH_UP_PERIOD if is_late else PERIOD):
                    self._take(time, min(seconds, HISTORY_SECONDS), _averaged(window))
                    window = []
        except Exception as error:  # `state` raises it
            self.failure = error

    def _take(self, time: float, seconds: float, measurements: Sequence[Measurement]) -> None:
        now = np.array([(each.angle, each.effort) for each in measurements])
        if (np.abs(now - self._changed[1]) > _CHANGE).any():
            self._changed = (time, now)
        is_dozing = time - self._changed[0] > _DOZES_AFTER
        if not is_dozing or time // _DOZING_PERIOD != self.time // _DOZING_PERIOD:
            self._mirror.update(*self._reading(measurements))
            self._mirror.advance(seconds)
        self.time = time
        if self._loop.clock.now() - time < _FRESH:
            self._fresh_at = time
            self._after_sample(min(seconds, _FRESH))

    def _reading(self, measurements: Sequence[Measurement]) -> tuple[dict[str, float], dict[str, float]]:
        positions = {}
        efforts = {}
        stopped = self._loop.stopped
        for (name, axis), measured in zip(self._axes.items(), measurements, strict=True):
            key = axis.horn.servo.joint if axis.horn else name  # a spool may have its joint's name
            positions[key] = axis.command_at(min(max(measured.angle, 0.0), axis.travel))
            if (channel := self._loop.channels[name]) not in stopped:
                efforts[key] = motor_torque(axis, channel, measured)
        return positions, efforts


def _averaged(window: Sequence[Sequence[Measurement]]) -> list[Measurement]:
    """The last readings, with the mean of all their efforts and speeds."""
    return [
        own[-1]._replace(effort=fmean(each.effort for each in own), speed=fmean(each.speed for each in own))
        for own in zip(*window, strict=True)
    ]


def motor_torque(axis: ServoAxis, channel: ServoChannel, measured: Measurement) -> float:
    """At its horn or joint, before the gears' losses [N·m]."""
    back_emf = (1 - channel.wiring.gears.viscous_share) * measured.speed / axis.no_load_speed
    is_duty = channel.servo.limiter is not Limiter.CURRENT
    return (measured.effort - is_duty * back_emf) * axis.stall_torque * axis.ratio
