"""The load on each servo, from its motor's torque: what is left after its own inertia, drag and gears."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tendon_hand.description.axes import Axis
from tendon_hand.spec.servo_presets import Gears
from tendon_hand.tendons.readings import Array

_FLICKER = 1.6 * math.tau / 4096  # rad; an encoder at rest wanders by less
_MOVING_SECONDS = 0.05  # after its last count, a horn is taken to be moving for so long
# Standard deviations, as shares of the stall torque.
_NOISE = 0.004
_DRY_DOUBT = 0.3  # of the gears' dry friction
_DRAG_DOUBT = 0.03  # of the torque that a speed costs along the torque-speed line
_INERTIA_DOUBT = 0.7  # of the torque that an acceleration takes


class Loads(NamedTuple):
    """By servo, in N·m on its horn or joint; NaN where it reports none.

    While a servo turns, its gears slide, and `low` is `high`. At rest they can hold any load between the two.
    """

    held: Array
    """The likeliest: the load that last moved it, or the nearest to that which it can now hold."""
    low: Array
    high: Array
    doubt: Array
    """The standard deviation of one reading."""
    directions: Array
    """1 or -1 while it turns, and otherwise 0."""


class LoadGauge:
    """`gears` is None for a servo whose reading is the load itself."""

    def __init__(self, axes: Sequence[Axis], gears: Sequence[Gears | None]) -> None:
        self._ratios = np.array([axis.ratio for axis in axes])
        self._stall = np.array([axis.stall_torque for axis in axes]) * self._ratios
        self._top_speeds = np.array([axis.no_load_speed for axis in axes])
        self._dry, self._of_load, self._viscous = np.transpose([each or Gears(0, 0, 0) for each in gears])
        self._spin_up = np.array([axis.setting.value.spin_up_time * bool(each) for axis, each in zip(axes, gears, strict=True)])
        self.noise = np.hypot(_NOISE, _DRY_DOUBT * self._dry) * self._stall
        """The doubt of a slow servo's reading [N·m]."""
        self._angles: Array | None = None
        self._marks = self._speeds = self._held = self._ways = np.zeros(len(axes))
        self._still_for = np.full(len(axes), np.inf)

    def read(self, seconds: float, angles: Array, torques: Array) -> Loads:
        """Take the angles after `seconds` more, and the motors' mean torques meanwhile [N·m]."""
        angles = angles * self._ratios
        if self._angles is None:
            self._angles = self._marks = angles
        speeds = (angles - self._angles) / (seconds * self._top_speeds)
        inertia = self._spin_up * (speeds - self._speeds) / seconds
        self._angles, self._speeds = angles, speeds
        marks = self._marks.clip(angles - _FLICKER, angles + _FLICKER)
        has_moved = marks != self._marks
        self._ways = np.where(has_moved, np.sign(marks - self._marks), self._ways)
        self._still_for = np.where(has_moved, 0.0, self._still_for + seconds)
        self._marks = marks
        directions = self._ways * (self._still_for < _MOVING_SECONDS)

        motor = torques / self._stall - self._viscous * speeds - inertia * has_moved
        less, more = 1 - self._of_load, 1 + self._of_load
        low = np.minimum((motor * less - self._dry) / more, (motor * more - self._dry) / less)
        high = np.maximum((motor * more + self._dry) / less, (motor * less + self._dry) / more)
        held = np.where(has_moved, np.where(self._ways > 0, low, high), self._held.clip(low, high))
        self._held = np.nan_to_num(held)
        # Once a horn has stopped, its finger's drag dies away, which takes the load back from where it was.
        low = np.where(has_moved | (self._ways < 0), held, low)
        high = np.where(has_moved | (self._ways > 0), held, high)
        doubt = np.hypot(self.noise / self._stall, np.hypot(_DRAG_DOUBT * speeds, _INERTIA_DOUBT * inertia * has_moved))
        return Loads(held * self._stall, low * self._stall, high * self._stall, doubt * self._stall, directions)
