"""Judging a real hand's readings against its twin: what each finger touches, what is wrong, and how its cords wear.

The twin is the estimate of a free finger, and of one that presses on an object which the twin knows of. A finger that
has met anything else is posed as `Touch` has it.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import fields
from typing import NamedTuple

import numpy as np

from tendon_hand.description.axes import ServoAxis, is_two_way
from tendon_hand.description.state import HandState
from tendon_hand.description.transmission import Transmission
from tendon_hand.estimation import cord_wear
from tendon_hand.estimation.estimated_state import EstimatedState, LinkContact
from tendon_hand.estimation.faults import BLOCKED, BROKEN, OK, FaultDetector, JamDetector, Observation, Tolerances
from tendon_hand.estimation.load_gauge import LoadGauge, Loads
from tendon_hand.estimation.touch import Feeling, Touch
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array

_CLOSED = 0.97  # closure
_AT_STOP = 0.03  # rad
_STEADY_SECONDS = 0.1  # a geared servo's load is judged once it has stood still for so long
_STEADY_DOUBT = 5.0  # times that of a slow reading
_HIDING_FRICTION = 1.0  # N at the cord
_NEARLY_OPEN = 0.1  # closure
_MEETING = 0.3  # s
_SUSPECTED = 0.3  # a chance of contact at which nothing is learnt
# The filter's spread leaves out the errors of its own model. With these added, the intervals hold the truth.
_FREE_ANGLE_DOUBT = 0.045  # rad
_TOUCH_ANGLE_DOUBT = 0.085
_FORCE_DOUBT = 0.45  # of the force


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


class Observer:
    """Attributes:
    wear: By each drive that alone closes a finger against springs, once loads have been read.
    """

    def __init__(self, twin: Hand, axes: Mapping[str, ServoAxis], *, is_geared: bool) -> None:
        self._twin = twin
        self._axes = axes
        self._axis_at = {name: at for at, name in enumerate(axes)}
        self._is_geared = is_geared
        description = twin.description
        shared = description.statics.transmission
        # One of its own, since another thread may plan commands with the description's.
        self._transmission = Transmission(shared.plan, shared.indices, shared.model)
        channels = shared.routing.channels
        self._drives_of = {
            finger: [name for name in description.servos if name in channels and channels[name].joints & joints]
            for finger, joints in shared.routing.knuckles.items()
        }
        self._two_way = {
            finger.name: [each for each in finger.knuckles if each.two_way] for finger in description.plan.fingers
        }
        self._touch: Touch | None = None
        self.wear: dict[str, cord_wear.CordWear] = {}
        self._time = 0.0
        self.reset()

    def reset(self) -> None:
        self._gauge = LoadGauge(list(self._axes.values()), is_geared=self._is_geared)
        self._loads: Loads | None = None
        self.forget_faults()
        self.feelings: dict[str, Feeling] = {}
        self._met_at: dict[str, float] = {}
        self._known: set[str] = set()  # the fingers that press on something in the twin too
        if self._touch:
            self._touch.reset()

    def forget_faults(self) -> None:
        self._jams = {finger: JamDetector() for finger in self._drives_of}
        self._detectors = {drive: FaultDetector() for drive in self._twin.description.servos}

    @property
    def verdicts(self) -> dict[str, str]:
        verdicts = {}
        for finger, drives in self._drives_of.items():
            verdict = next((found for each in drives if (found := self._detectors[each].verdict) != OK), OK)
            if verdict != BROKEN and finger in self.feelings and self.feelings[finger].is_touching:
                verdict = BLOCKED if self._jams[finger].is_jammed and finger not in self._known else OK
            verdicts[finger] = verdict
        return verdicts

    def update(self, seconds: float, sample: Sample, state: HandState) -> None:
        """Take a sample, `seconds` after the last. `state` is the twin's, which has followed it."""
        self._time += seconds
        torques = np.array([sample.torques.get(name, math.nan) for name in self._axes])
        if np.isnan(torques).all() and not sample.angles:
            self._loads, self.feelings = None, {}
            return
        angles = np.array(
            [sample.positions[name] - (each.zero if each.horn else 0) for name, each in self._axes.items()]
        )
        self._loads = loads = self._gauge.read(seconds, angles, torques)
        touch = self._touch or self._start()
        names = self._transmission.indices.joint_names
        suspected = {finger for finger, each in self.feelings.items() if each.chance > _SUSPECTED}
        self._known = {finger for finger in suspected if finger in self._known or state.contact_forces[finger]}
        self._met_at = {finger: self._met_at.get(finger, self._time) for finger in suspected}
        # The twin knows which link such an object meets, and where.
        sensed = {name: state.angles[name] for finger in self._known for name in self._twin.knuckles[finger]}
        sensed |= sample.angles
        worn = np.zeros((2, len(self._axes)))
        for drive, wear in self.wear.items():
            worn[:, self._axis_at[drive]] = wear.slack, wear.friction * self._radius(drive)
        pose, seen = np.array([(state.angles[name], sensed.get(name, math.nan)) for name in names]).T
        self.feelings = touch.update(seconds, angles, loads.without(worn[1]), worn[0], pose, seen)
        for finger, drives in self._drives_of.items():
            if finger in self.feelings:
                self._detect_jam(finger, drives, seconds, angles, touch, state.closures[finger])
            if drives and drives[0] in self.wear:
                self._follow_wear(finger, drives[0], angles, state)

    def check(self, seconds: float, sample: Sample, state: HandState, tolerances: Tolerances) -> None:
        """Look for faults after each of the twin's advances, so that the ripple between sparse readings evens out."""
        for finger, drives in self._drives_of.items() if self._loads else ():
            self._detect_faults(finger, drives, seconds, sample, state, tolerances)

    def pose_twin(self) -> None:
        """Put the fingers that have met something which the twin lacks where they are thought to be."""
        binding = self._twin.binding
        indices, data = binding.indices, binding.compiled.data
        # The twin's finger gets a moment to meet one of its own objects.
        waiting = {finger for finger, at in self._met_at.items() if self._twin.objects and self._time < at + _MEETING}
        left_alone = self._known | waiting
        held = [each for finger, each in self.feelings.items() if each.is_touching and finger not in left_alone]
        if angles := {
            name: angle for each in held for name, angle in each.angles.items() if name not in binding.drives.motors
        }:
            joints = [indices.joint_names.index(name) for name in angles]
            indices.write(data.qpos, list(angles.values()), joints)
            data.qvel[indices.dofs[joints]] = 0.0

    def state(self) -> EstimatedState:
        twin = self._twin.state()
        state = EstimatedState(**{part.name: getattr(twin, part.name) for part in fields(HandState)})
        state.diagnoses = self.verdicts
        state.touching = {finger: each.is_touching for finger, each in self.feelings.items()}
        for finger, feeling in self.feelings.items():
            force = feeling.force * feeling.is_touching
            state.contact_forces[finger] = force
            state.force_doubts[finger] = math.hypot(feeling.force_doubt, _FORCE_DOUBT * force, feeling.least_force / 2)
            state.least_forces[finger] = feeling.least_force
            state.contacts[finger] = tuple(self._contact(*each) for each in feeling.contacts if feeling.is_touching)
            floor = _TOUCH_ANGLE_DOUBT if feeling.is_touching and finger not in self._known else _FREE_ANGLE_DOUBT
            for name in self._twin.knuckles[finger]:
                unseen = feeling.angles.get(name, state.angles[name]) - state.angles[name]
                state.angle_doubts[name] = math.hypot(feeling.angle_doubts.get(name, 0.0), floor, unseen / 2)
        held = {
            drive for finger, each in self.feelings.items() if each.is_touching for drive in self._drives_of[finger]
        }
        for drive in self._detectors if self._loads else ():
            self._correct_tensions(drive, state, is_held=drive in held)
        return state

    def _start(self) -> Touch:
        transmission = self._transmission
        self._touch = Touch(transmission, self._axes, self._gauge.noise)
        for finger, drives in self._drives_of.items():
            curve = transmission.curve(finger)
            shared = sum(drives == others for others in self._drives_of.values())
            if len(drives) == 1 == shared and curve.channels == drives and not curve.is_driven:
                params = self._twin.description.drive_params[drives[0]]
                self.wear[drives[0]] = cord_wear.CordWear(params, curve, self._touch.frictions[drives[0]])
        return self._touch

    def _radius(self, drive: str) -> float:
        horn = self._axes[drive].horn
        assert horn
        return horn.radius

    def _detect_faults(
        self, finger: str, drives: list[str], seconds: float, sample: Sample, state: HandState, tolerances: Tolerances
    ) -> None:
        assert self._loads
        knuckles = self._twin.knuckles[finger]
        closure = state.closures[finger]
        angles = np.array([sample.angles.get(name, math.nan) for name in knuckles])
        expected = np.array([state.angles[name] for name in knuckles])
        feeling = self.feelings.get(finger)
        is_pressed = closure > _CLOSED or state.contact_forces[finger] > 0 or bool(feeling and feeling.is_touching)
        is_pressed |= any(
            abs(state.angles[joint.name] - stop) < _AT_STOP for joint in self._two_way[finger] for stop in joint.limits
        )
        for drive in drives:
            at, horn = self._axis_at[drive], self._axes[drive].horn
            if horn and drive in sample.followed:
                low, high = self._loads.least[at] / horn.radius, self._loads.most[at] / horn.radius
                least, most = (
                    max(low, -high, 0.0) if is_two_way(self._twin.description, drive) else max(low, 0.0),
                    max(high, -low),
                )
                if self._is_geared and self._loads.still_for[at] < _STEADY_SECONDS:
                    least = most = math.nan
                expected_load = abs(state.torques[horn.servo.joint]) / horn.radius
                speed_ratio = abs(state.speeds[horn.servo.joint]) / horn.servo.no_load_speed
                seen = Observation(least, most, expected_load, closure, speed_ratio, is_pressed, angles, expected)
                self._detectors[drive].update(seen, seconds, tolerances)

    def _detect_jam(
        self, finger: str, drives: list[str], seconds: float, angles: Array, touch: Touch, closure: float
    ) -> None:
        assert self._loads
        turns, efforts = np.zeros((2, len(drives)))
        for column, drive in enumerate(drives):
            at, radius, params = self._axis_at[drive], self._radius(drive), self._twin.description.drive_params[drive]
            load = self._loads.held[at] / radius
            turns[column] = (angles[at] * radius - load / params.stiffness) / touch.moment_arms[drive]
            efforts[column] = load / params.flex_tension
        # Much friction hides a first contact, and the second then stops the finger as dead as a jam does.
        is_stiff = any(touch.frictions[drive] > _HIDING_FRICTION for drive in drives)
        is_free = self.feelings[finger].chance < _SUSPECTED or (is_stiff and closure > _NEARLY_OPEN)
        self._jams[finger].update(seconds, turns, efforts, is_free=is_free)

    def _follow_wear(self, finger: str, drive: str, angles: Array, state: HandState) -> None:
        wear, at, horn, loads = self.wear[drive], self._axis_at[drive], self._axes[drive].horn, self._loads
        assert horn and loads
        feeling = self.feelings.get(finger)
        if not feeling or feeling.chance > _SUSPECTED or state.contact_forces[finger]:
            wear.doubt_recent()
            return
        is_lagging = state.slack[horn.cord] > 0 and state.closures[finger] > 1 - _CLOSED
        is_steady = loads.doubt[at] < _STEADY_DOUBT * self._gauge.noise[at]
        if loads.directions[at] and is_steady and not is_lagging:
            travel, speed = angles[at] * horn.radius - horn.payout, loads.speeds[at] * horn.radius
            wear.take(
                cord_wear.WearSample(
                    self._time, travel, speed, loads.held[at] / horn.radius, loads.doubt[at] / horn.radius
                )
            )
        wear.learn(self._time)

    def _contact(self, joint: int, next_joint: int | None, finger: str, place: float, force: float) -> LinkContact:
        binding = self._twin.binding
        indices, data = binding.indices, binding.compiled.observe()
        names = self._transmission.indices.joint_names
        own, following = (indices.joint_names.index(names[each]) for each in (joint, next_joint or joint))
        hinges = binding.compiled.model.dof_jntid[indices.dofs]
        near = data.xanchor[hinges[own]]
        along = (data.site_xpos[indices.tips[finger]] if next_joint is None else data.xanchor[hinges[following]]) - near
        normal = np.cross(data.xaxis[hinges[own]] * indices.signs[own] * np.sign(indices.spans[own]), along)
        return LinkContact(near + place * along, force * normal / np.maximum(np.linalg.norm(normal), 1e-9))

    def _correct_tensions(self, drive: str, state: HandState, *, is_held: bool) -> None:
        """A cord's tension is from its servo's load, unless that load leaves room for the twin's."""
        assert self._loads
        at, radius = self._axis_at[drive], self._radius(drive)
        load, low, high, doubt = (each[at] / radius for each in self._loads[:4])
        params = self._twin.description.drive_params[drive]
        first, second = params.cord, params.antagonist
        tensions, anchors = state.tensions, state.anchor_tensions
        expected = tensions[first] - (tensions[second] if second else 0.0)
        if math.isnan(load) or (not is_held and low - 2 * doubt <= expected <= high + 2 * doubt):
            return
        if second and load < 0:
            first, second, load = second, first, -load
        pull = max(load, 0.0)
        against = max(params.pretension - pull / 2, 0.0) if second else 0.0
        for cord, tension in [(first, pull + against), *([(second, against)] if second else [])]:
            anchors[cord] = tension * (anchors[cord] / tensions[cord] if tensions[cord] > 0 else 1.0)
            tensions[cord] = tension
