"""Saying when a fit's error is far above the noise, where it is, and what to check."""

import numpy as np

from tendon_hand.calibration.dataset import Dataset
from tendon_hand.calibration.motor_loads import MOTOR_LOADS
from tendon_hand.calibration.noise import RESOLUTION, SHOWN, rms
from tendon_hand.tendons.readings import Array

_FAR = 2.0  # times the noise
_MIN_ERROR = 10  # resolutions; a smaller error matters to nobody, however clean the log
_STRETCH = 1.0  # s
_GEARS = "A motor's load at rest includes the friction of its gears, so it tells the springs' scale only roughly."


def describe_misfit(dataset: Dataset, residuals: Array) -> str:
    """In a few sentences; or "" if the held-out error is near the noise, or the noise is unknown."""
    errors = dataset.held_out_rms(residuals)
    ratios = {part: errors[part] / noise for part, noise in dataset.noise.items() if part in errors}
    far = [part for part, ratio in ratios.items() if ratio > _FAR and errors[part] > _MIN_ERROR * RESOLUTION[part]]
    if not far:
        return ""
    part = max(far, key=ratios.__getitem__)
    if part in MOTOR_LOADS:
        return _GEARS
    unit, scale = SHOWN[part]
    at = max(
        np.unique(dataset.source_of[dataset.parts == part]), key=lambda at: rms(residuals[dataset.source_of == at])
    )
    source = dataset.sources[at]
    own = residuals[dataset.source_of == at]
    readings = dataset.values[dataset.source_of == at]
    stretches = (source.times // _STRETCH).astype(int)
    worst = int((np.bincount(stretches, own**2) / np.maximum(np.bincount(stretches), 1)).argmax())
    place = round(worst + source.start)
    where = f"row {place + 1} of the table" if source.settled else f"about {place} s into the log"
    cause = _likely_cause(readings, own, source.settled)
    return (
        f"The error of {scale * errors[part]:.2f}{unit} is {ratios[part]:.1f} times the noise, so the twin lacks "
        f"something. It is greatest in {source.signal[1]}, at {where}. {cause}"
    )


def _likely_cause(readings: Array, residuals: Array, settled: bool) -> str:
    """From the pattern that explains most of one signal's residuals."""
    speeds = np.gradient(readings) if len(readings) > 1 else np.zeros(1)
    place = (readings - readings.min()) / (np.ptp(readings) or 1.0)
    patterns = {
        "It is a steady offset: check that sensor's zero.": np.ones(len(readings)),
        "It grows with the reading: check that sensor's scale, and the guides' positions in the model.": place
        - place.mean(),
        "It is at the top of the range: check the stop, and that nothing is in the finger's way.": 1.0 * (place > 0.85),
        "It drifts over the log: check for a knot that slips, a cord that creeps, or a marker that moved.": np.linspace(
            -1, 1, len(readings)
        ),
        "It follows the direction of motion: check for backlash, and for a cord that rubs.": np.sign(speeds),
    }
    if not settled:
        patterns["It follows the speed: check the time stamps, and the drive's speed."] = speeds
    shares = {
        cause: (each @ residuals) ** 2 / max((each @ each) * (residuals @ residuals), 1e-30)
        for cause, each in patterns.items()
    }
    cause = max(shares, key=shares.__getitem__)
    if shares[cause] > 0.25:
        return cause
    return (
        "Check the cord's route, the hand's mounting, and that nothing touched the finger. A replay's plot shows more."
    )
