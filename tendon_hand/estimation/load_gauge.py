"""The load on each servo, from its motor's torque: what is left after its own inertia, drag and gears."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tendon_hand.description.axes import ServoAxis
from tendon_hand.spec.servo_presets import Gears
from tendon_hand.tendons.readings import Array

_FLICKER = 1.6 * math.tau / 4096  # rad; an encoder at rest wanders by less
_ROUNDING = 1.0 * math.tau / 4096  # rad by which two equal steps of a horn can differ, as its encoder counts them
_MOVING_SECONDS = 0.05  # after its last count, a horn is taken to be moving for so long
# Standard deviations, as shares of the stall torque.
_NOISE = 0.004
_DRY_DOUBT = 0.15  # of the gears' dry friction
_DRAG_DOUBT = 0.03  # of the torque that a speed costs along the torque-speed line
_INERTIA_DOUBT = 0.7  # of the torque that an acceleration takes
_RIPPLE_GROWTH = 0.02  # so that one contact is not taken for ripple
_RIPPLE_SPEED = 0.12  # of the no-load speed; a slower servo takes smaller steps
_RIPPLE_RATE = 0.12  # for each reading
_UNSEEN_DOUBT = 1.0  # where it has turned between readings that are further apart than the next
_SEEN_SECONDS = 0.07


class Loads(NamedTuple):
    """By servo, in N·m on its horn or joint; NaN where it reports none.

    While a servo turns, its gears slide, and its load is known. At rest they hold any load within a range.

    Attributes:
        held: The likeliest: the load that last moved it, or the nearest to that which it can now hold.
        low: The least that is likely, given the way that it last turned.
        high: The greatest, likewise.
        doubt: The standard deviation of one reading.
        least: The least that its gears could hold.
        most: The greatest.
        speeds: [rad/s].
        directions: 1 or -1 while it turns, and otherwise 0.
        still_for: [s].
    """

    held: Array
    low: Array
    high: Array
    doubt: Array
    least: Array
    most: Array
    speeds: Array
    directions: Array
    still_for: Array


class LoadGauge:
    """Unless `is_geared`, a reading is the load itself.

    Attributes:
        noise: By servo: the doubt of a slow one's reading [N·m].
    """

    def __init__(self, axes: Sequence[ServoAxis], *, is_geared: bool) -> None:
        self._ratios = np.array([axis.ratio for axis in axes])
        self._stall = np.array([axis.stall_torque for axis in axes]) * self._ratios
        self._top_speeds = np.array([axis.no_load_speed for axis in axes])
        gears = [axis.gears if is_geared else Gears(0, 0, 0) for axis in axes]
        self._dry, self._of_load, self._viscous = np.transpose(gears)
        self._spin_up = np.array([axis.setting.value.spin_up_time for axis in axes])
        self._is_geared = is_geared
        self.noise = np.hypot(_NOISE, _DRY_DOUBT * self._dry) * self._stall
        self._angles: Array | None = None
        self._marks = self._speeds = self._held = self._ways = self._ripple = np.zeros(len(axes))
        self._still_for = np.full(len(axes), np.inf)

    def read(self, seconds: float, angles: Array, torques: Array) -> Loads:
        """Take the angles after `seconds` more, and the motors' torques [N·m]."""
        angles = angles * self._ratios
        if self._angles is None:
            self._angles = self._marks = angles
        speeds = (angles - self._angles) / (seconds * self._top_speeds)
        marks = self._marks.clip(angles - _FLICKER, angles + _FLICKER)
        has_moved = marks != self._marks
        rounding = _ROUNDING / (seconds * self._top_speeds)
        gained = speeds - self._speeds
        inertia = self._spin_up * (gained - gained.clip(-rounding, rounding)) / seconds * has_moved
        self._ways = np.where(has_moved, np.sign(marks - self._marks), self._ways)
        was_moving = self._still_for < _MOVING_SECONDS
        self._still_for = np.where(has_moved, 0.0, self._still_for + seconds)
        marks = np.where(was_moving & (self._still_for >= _MOVING_SECONDS), angles, marks)  # so no flicker is a move
        self._angles, self._speeds, self._marks = angles, speeds, marks

        motor = torques / self._stall - self._viscous * speeds - inertia * self._is_geared
        less, more = 1 - self._of_load, 1 + self._of_load
        least = np.minimum((motor * less - self._dry) / more, (motor * more - self._dry) / less)
        most = np.maximum((motor * more + self._dry) / less, (motor * less + self._dry) / more)
        held = np.where(has_moved, np.where(self._ways > 0, least, most), self._held.clip(least, most))
        # Goals that come in steps make a turning servo's torque ripple, which its own readings show.
        ripple = self._ripple * np.minimum(np.abs(speeds) / _RIPPLE_SPEED, 1.0) ** 2
        known = np.where(np.isnan(held), 0.0, held)
        change = np.minimum(np.abs(known - self._held), 2 * self._ripple + _RIPPLE_GROWTH)
        self._ripple = np.where(has_moved, self._ripple + _RIPPLE_RATE * (change - self._ripple), self._ripple)
        self._held = known
        # Once a horn has stopped, its finger's drag dies away, which takes the load back from where it was.
        low = np.where(has_moved | (self._ways < 0), held, least)
        high = np.where(has_moved | (self._ways > 0), held, most)
        doubt = np.hypot(self.noise / self._stall, np.hypot(_DRAG_DOUBT * speeds, _INERTIA_DOUBT * inertia))
        doubt = np.maximum(doubt, ripple) + _UNSEEN_DOUBT * has_moved * (seconds > _SEEN_SECONDS)
        held, low, high, doubt, least, most = np.array([held, low, high, doubt, least, most]) * self._stall
        return Loads(
            held,
            low,
            high,
            doubt,
            least,
            most,
            speeds * self._top_speeds / self._ratios,
            self._ways * (self._still_for < _MOVING_SECONDS),
            self._still_for,
        )
