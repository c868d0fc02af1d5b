"""A sensor's noise and spikes, estimated from its readings alone."""

import math

import numpy as np
from numpy.typing import NDArray

from tendon_hand.tendons.readings import Array

RESOLUTION = {"angles": math.radians(0.05), "tensions": 0.01, "fingertips": 5e-5, "currents": 2e-3, "torques": 5e-4}
"""The least noise that is assumed [rad, N, m, A, N·m]."""
SHOWN = {
    "angles": ("°", 180 / math.pi),
    "tensions": (" N", 1.0),
    "fingertips": (" mm", 1e3),
    "currents": (" mA", 1e3),
    "torques": (" mN·m", 1e3),
}
"""The unit in which each kind of reading is shown to people, and how many of it make the SI unit."""
_MIN_SPIKE = 60  # resolutions
_SIDE_SPEED = 3  # times the step beside it, by which a spike must also stand out
_SPIKE = 6  # standard deviations


def rms(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2))) if errors.size else 0.0


def noise_std(values: Array) -> float:
    """The standard deviation, from second differences, in which smooth motion hardly shows."""
    return float(np.median(np.abs(np.diff(values, 2))) * 1.4826 / math.sqrt(6)) if len(values) > 2 else 0.0


def find_spikes(part: str, values: Array) -> NDArray[np.bool_]:
    """One or two readings far from the median of the five around them, and far faster than the motion on either side.

    A true peak is approached and left at a like speed. The twin is not consulted, so this hides no error.
    """
    from scipy.ndimage import median_filter

    smooth = median_filter(values, 5, mode="mirror")
    least = max(_SPIKE * noise_std(values), _MIN_SPIKE * RESOLUTION[part])
    excess = np.abs(values - smooth) - least - (2 * np.abs(np.gradient(smooth)) if len(values) > 1 else 0.0)
    steps = np.pad(np.abs(np.diff(values)), 3)  # the one into reading i is at i + 2
    count = len(values)
    is_single = excess > _SIDE_SPEED * np.maximum(steps[1 : count + 1], steps[4 : count + 4])
    sides = np.maximum(steps[1:count], steps[5 : count + 4])
    is_pair = np.minimum(excess[:-1], excess[1:]) > _SIDE_SPEED * sides
    return is_single | np.append(is_pair, False) | np.append(False, is_pair)
