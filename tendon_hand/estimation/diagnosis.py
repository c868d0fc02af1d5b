"""Each finger's verdict: what its servos' readings are compared with, and which of its detectors has the last word."""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from tendon_hand.description.axes import ServoAxis
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.state import HandState
from tendon_hand.estimation.faults import BLOCKED, BROKEN, OK, FaultDetector, JamDetector, Observation, Tolerances
from tendon_hand.estimation.load_gauge import Loads
from tendon_hand.tendons.readings import Array

_CLOSED = 0.97  # closure
_AT_STOP = 0.03  # rad
_STEADY_SECONDS = 0.1  # a geared servo's load is judged once it has stood still for so long


class Sample(NamedTuple):
    """The readings at one instant.

    Attributes:
        positions: By axis, as `turn` or `move` takes them.
        torques: By axis, where there is a reading [N·m].
        angles: By knuckle, where there is a reading [rad].
        followed: The drives whose twins have followed all of their recent motion.
    """

    positions: Mapping[str, float]
    torques: Mapping[str, float]
    angles: Mapping[str, float]
    followed: Collection[str]


class Diagnosis:
    """Of one finger. Its arrays have an entry for each of the hand's axes.

    Attributes:
        drives: Those whose cords move it.
    """

    def __init__(
        self, description: HandDescription, finger: str, axes: Mapping[str, ServoAxis], *, is_geared: bool
    ) -> None:
        routing = description.statics.transmission.routing
        moving = [name for name, channel in routing.channels.items() if channel.joints & routing.knuckles[finger]]
        self._horns = {name: axis.horn for name, axis in axes.items() if axis.horn and name in moving}
        self.drives = list(self._horns)
        self._finger = finger
        self._knuckles = next(each.knuckles for each in description.plan.fingers if each.name == finger)
        self._params = [description.drive_params[name] for name in self.drives]
        self._at = [list(axes).index(name) for name in self.drives]
        self._is_geared = is_geared
        self.forget()

    def forget(self) -> None:
        self._jam = JamDetector()
        self._detectors = [FaultDetector() for _ in self.drives]

    def verdict(self, *, is_touching: bool, is_expected: bool) -> str:
        """A touch `is_expected` if the twin has it too."""
        verdict = next((each.verdict for each in self._detectors if each.verdict != OK), OK)
        # A push slackens some of a finger's cords as it loads the others.
        if is_touching and (verdict != BROKEN or len(self.drives) > 1):
            return BLOCKED if self._jam.is_jammed and not is_expected else OK
        return verdict

    def look_for_jam(
        self,
        seconds: float,
        angles: Array,
        loads: Loads,
        moment_arms: Mapping[str, float],
        closure: float,
        *,
        is_free: bool,
    ) -> None:
        turns, stretches, efforts = np.zeros((3, len(self.drives)))
        for column, (at, params, (drive, horn)) in enumerate(
            zip(self._at, self._params, self._horns.items(), strict=True)
        ):
            load = loads.held[at] / horn.radius
            turns[column] = angles[at] * horn.radius / moment_arms[drive]
            stretches[column] = load / params.stiffness / moment_arms[drive]
            efforts[column] = load / params.flex_tension
        self._jam.update(seconds, turns, stretches, efforts, closure, is_free=is_free)

    def compare(
        self,
        seconds: float,
        sample: Sample,
        loads: Loads,
        twin: HandState,
        tolerances: Tolerances,
        *,
        is_touching: bool,
    ) -> None:
        """The readings with the twin's state, which has followed them."""
        closure = twin.closures[self._finger]
        angles = np.array([sample.angles.get(joint.name, math.nan) for joint in self._knuckles])
        expected = np.array([twin.angles[joint.name] for joint in self._knuckles])
        stops = [(joint.name, stop) for joint in self._knuckles if joint.two_way for stop in joint.limits]
        is_pressed = is_touching or closure > _CLOSED or twin.contact_forces[self._finger] > 0
        is_pressed |= any(abs(twin.angles[name] - stop) < _AT_STOP for name, stop in stops)
        for at, params, horn, detector in zip(
            self._at, self._params, self._horns.values(), self._detectors, strict=True
        ):
            if horn.servo.name not in sample.followed:
                continue
            low, high = loads.least[at] / horn.radius, loads.most[at] / horn.radius
            least, most = max(low, -high if params.antagonist else 0.0, 0.0), max(high, -low)
            if self._is_geared and loads.still_for[at] < _STEADY_SECONDS:
                least = most = math.nan
            expected_load = abs(twin.torques[horn.servo.joint]) / horn.radius
            speed_ratio = abs(twin.speeds[horn.servo.joint]) / horn.servo.no_load_speed
            seen = Observation(least, most, expected_load, closure, speed_ratio, is_pressed, angles, expected)
            detector.update(seen, seconds, tolerances)
