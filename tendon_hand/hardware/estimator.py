"""The twin that follows a real hand's horns, and so estimates what its servos cannot measure."""

import math
from collections.abc import Collection, Mapping, Sequence

from tendon_hand.description.axes import Axis
from tendon_hand.description.hand_description import HandDescription, plan_of
from tendon_hand.estimation.mirror import Mirror
from tendon_hand.hardware.servo_channel import Measurement
from tendon_hand.hardware.servo_loop import HISTORY_SECONDS
from tendon_hand.sim.hand import Hand

_STRIDE = 0.009  # s, at least, between the readings that the twin follows
_SETTLING = 0.7  # s that the twin gets to reach its first reading
_STILL_SECONDS = 0.1
_STILL = math.radians(0.15)

History = Sequence[tuple[float, Sequence[Measurement]]]


class Estimator:
    """It runs only when asked, on the servo loop's history, so it never holds up the bus.

    A moving servo's effort is mostly its own friction and inertia, so faults are judged on horns that stand still.
    """

    def __init__(self, description: HandDescription, axes: Mapping[str, Axis]) -> None:
        self.twin = Hand(description)
        self.mirror = Mirror(self.twin, {name: axis.gears for name, axis in axes.items()})
        self._axes = axes
        self._timestep = plan_of(description).timestep
        self._time: float | None = None
        self._still = [(-math.inf, math.inf)] * len(axes)  # since when, and where

    def catch_up(self, history: History, stopped: Collection[str]) -> None:
        """Follow the readings that are new. Their measurements are in the order of the axes.

        `stopped` are the drives with no torque, whose effort says nothing.
        """
        if self._time is None:
            self._time = history[0][0]
            for _ in range(round(_SETTLING / _STRIDE)):
                self._follow(history[0][1], round(_STRIDE / self._timestep) or 1, self._axes)
        for time, measurements in history:
            self._time = max(self._time, time - HISTORY_SECONDS)
            if time - self._time >= _STRIDE and (steps := round((time - self._time) / self._timestep)):
                self._follow(measurements, steps, stopped)
                self._time += steps * self._timestep

    def _follow(self, measurements: Sequence[Measurement], steps: int, stopped: Collection[str]) -> None:
        positions = {}
        efforts = {}
        for at, ((name, axis), measured) in enumerate(zip(self._axes.items(), measurements, strict=True)):
            key = axis.horn.servo.joint if axis.horn else name  # a spool may have its joint's name
            positions[key] = axis.zero + min(max(measured.angle, 0.0), axis.travel) / axis.ratio
            if abs(measured.angle - self._still[at][1]) > _STILL:
                self._still[at] = (measured.time, measured.angle)
            elif name not in stopped and measured.time - self._still[at][0] > _STILL_SECONDS:
                efforts[key] = (measured.effort if math.isnan(measured.load) else measured.load) * axis.stall_torque
        self.mirror.update(positions, efforts)
        self.mirror.step(steps)
