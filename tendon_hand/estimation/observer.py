"""Judging a real hand's readings against its twin: what each finger touches, what is wrong, and how its cords wear.

The twin is the estimate of a free finger, and of one that presses on an object which the twin knows of. A finger that
has met anything else is posed as `Touch` has it.
"""

import math
from collections.abc import Mapping
from dataclasses import fields

import numpy as np

from tendon_hand.description.axes import ServoAxis
from tendon_hand.description.state import HandState
from tendon_hand.description.transmission import Transmission
from tendon_hand.estimation.cord_wear import CordWear, WearSample
from tendon_hand.estimation.diagnosis import Diagnosis, Sample
from tendon_hand.estimation.estimated_state import EstimatedState, LinkContact
from tendon_hand.estimation.faults import Tolerances
from tendon_hand.estimation.link_chains import link_frame
from tendon_hand.estimation.load_gauge import LoadGauge, Loads
from tendon_hand.estimation.touch import MODEL_DOUBT, Feeling, Touch
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array

_OPEN = 0.03  # closure
_STEADY_DOUBT = 5.0  # times that of a slow reading
_MEETING = 0.3  # s that the twin's finger gets to meet one of its own objects
_SUSPECTED = 0.3  # a chance of contact at which nothing is learnt, and a load is no fault
# The filter's spread leaves out the errors of its own model. With these added, the intervals hold the truth.
_FREE_ANGLE_DOUBT = 0.045  # rad
_FORCE_DOUBT = 0.45  # of the force
_LEAST_SEEN = 1.0  # N: a guess at the force that knuckles' sensors alone can miss


class Observer:
    """Attributes:
    feelings: By each finger that has a load or a sensor.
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
        self._diagnoses = {
            each: Diagnosis(description, each, axes, is_geared=is_geared) for each in description.fingers
        }
        self._touch: Touch | None = None
        self.wear: dict[str, CordWear] = {}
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
        for diagnosis in self._diagnoses.values():
            diagnosis.forget()

    @property
    def verdicts(self) -> dict[str, str]:
        return {
            finger: diagnosis.verdict(is_touching=self._may_touch(finger), is_expected=finger in self._known)
            for finger, diagnosis in self._diagnoses.items()
        }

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
        suspected = set(filter(self._may_touch, self.feelings))
        self._known = {finger for finger in suspected if finger in self._known or state.contact_forces[finger]}
        self._met_at = {finger: self._met_at.get(finger, self._time) for finger in suspected}
        # The twin knows which link such an object meets, and where.
        sensed = {name: state.angles[name] for finger in self._known for name in self._twin.knuckles[finger]}
        sensed |= sample.angles
        slacks = np.array([self.wear[name].slack if name in self.wear else 0.0 for name in self._axes])
        pose, seen = np.array([(state.angles[name], sensed.get(name, math.nan)) for name in names]).T
        self.feelings = touch.update(seconds, angles, loads, slacks, pose, seen)
        for finger, diagnosis in self._diagnoses.items():
            if finger in self.feelings:
                is_free = not self._may_touch(finger)
                diagnosis.look_for_jam(
                    seconds, angles, loads, touch.moment_arms, state.closures[finger], is_free=is_free
                )
            if diagnosis.drives and diagnosis.drives[0] in self.wear:
                self._follow_wear(finger, diagnosis.drives[0], angles, state)

    def check(self, seconds: float, sample: Sample, state: HandState, tolerances: Tolerances) -> None:
        """Look for faults after each of the twin's advances, so that the ripple between sparse readings evens out."""
        if loads := self._loads:
            for finger, diagnosis in self._diagnoses.items():
                diagnosis.compare(seconds, sample, loads, state, tolerances, is_touching=self._may_touch(finger))

    def pose_twin(self) -> None:
        """Put the fingers that have met something which the twin lacks where they are thought to be."""
        binding = self._twin.binding
        indices, data = binding.indices, binding.compiled.data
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
        if any(state.touching.values()):
            configuration = self._transmission.configuration
            configuration.update(np.array([state.angles[name] for name in configuration.indices.joint_names]))
        for finger, feeling in self.feelings.items():
            force = feeling.force * feeling.is_touching
            state.contact_forces[finger] = force
            least = feeling.least_force or _LEAST_SEEN
            state.force_doubts[finger] = math.hypot(feeling.force_doubt, _FORCE_DOUBT * force, least / 2)
            if feeling.least_force:
                state.least_forces[finger] = least
            state.contacts[finger] = self._contacts(finger) if feeling.is_touching else ()
            floor = MODEL_DOUBT if feeling.is_touching and finger not in self._known else _FREE_ANGLE_DOUBT
            for name in self._twin.knuckles[finger]:
                unseen = feeling.angles.get(name, state.angles[name]) - state.angles[name]
                state.angle_doubts[name] = math.hypot(feeling.angle_doubts.get(name, 0.0), floor, unseen / 2)
        held = {drive for finger, each in self._diagnoses.items() if self._is_touching(finger) for drive in each.drives}
        for drive in self._twin.description.servos if self._loads else ():
            self._correct_tensions(drive, state, is_held=drive in held)
        return state

    def _start(self) -> Touch:
        transmission = self._transmission
        self._touch = Touch(transmission, self._axes, self._gauge.noise)
        for finger, diagnosis in self._diagnoses.items():
            curve, drives = transmission.curve(finger), diagnosis.drives
            shared = sum(drives == other.drives for other in self._diagnoses.values())
            if len(drives) == 1 == shared and curve.channels == drives and not curve.is_driven:
                params = self._twin.description.drive_params[drives[0]]
                self.wear[drives[0]] = CordWear(params, curve, self._touch.frictions[drives[0]])
        return self._touch

    def _is_touching(self, finger: str) -> bool:
        return finger in self.feelings and self.feelings[finger].is_touching

    def _may_touch(self, finger: str) -> bool:
        return finger in self.feelings and self.feelings[finger].chance > _SUSPECTED

    def _follow_wear(self, finger: str, drive: str, angles: Array, state: HandState) -> None:
        wear, at, horn, loads = self.wear[drive], self._axis_at[drive], self._axes[drive].horn, self._loads
        assert horn and loads
        if finger not in self.feelings or self._may_touch(finger) or state.contact_forces[finger]:
            wear.doubt_recent()
            return
        is_steady = loads.directions[at] and loads.doubt[at] < _STEADY_DOUBT * self._gauge.noise[at]
        # A finger that opens more slowly than its cord is paid out leaves that cord slack.
        if is_steady and not (loads.directions[at] < 0 and state.closures[finger] > _OPEN and state.slack[horn.cord]):
            travel, speed = angles[at] * horn.radius - horn.payout, loads.speeds[at] * horn.radius
            load, doubt = loads.held[at] / horn.radius, loads.doubt[at] / horn.radius
            wear.take(WearSample(self._time, travel, speed, load, doubt))
        wear.learn(self._time)

    def _contacts(self, finger: str) -> tuple[LinkContact, ...]:
        """In the pose that the transmission's configuration has."""
        configuration = self._transmission.configuration
        # The twin may be mounted, so its fingertip gives the way from the hand's own frame to the world's.
        own = configuration.data.site(configuration.indices.tips[finger])
        twins = self._twin.binding.compiled.observe().site(self._twin.indices.tips[finger])
        turn = twins.xmat.reshape(3, 3) @ own.xmat.reshape(3, 3).T
        contacts = []
        for link, point, force in self.feelings[finger].contacts:
            near, axes, _ = link_frame(configuration, link)
            contacts.append(LinkContact(twins.xpos + turn @ (near + point @ axes - own.xpos), turn @ (force @ axes)))
        return tuple(contacts)

    def _correct_tensions(self, drive: str, state: HandState, *, is_held: bool) -> None:
        """A cord's tension is from its servo's load, unless that load leaves room for the twin's."""
        assert self._loads
        at, horn = self._axis_at[drive], self._axes[drive].horn
        assert horn
        load, low, high, doubt = (each[at] / horn.radius for each in self._loads[:4])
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
