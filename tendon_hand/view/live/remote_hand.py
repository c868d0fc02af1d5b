"""Frames of a hand that is not simulated here, from its description and the states that it reports."""

import math
from collections.abc import Mapping

import numpy as np

from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.kinematics import Configuration
from tendon_hand.description.state import HandState
from tendon_hand.estimation.estimated_state import EstimatedState
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.friction import rods_of
from tendon_hand.tendons.readings import Array
from tendon_hand.view.camera import hand_viewpoint
from tendon_hand.view.cords import CordGeometry, CordReading, cord_geometry, hand_full_tension
from tendon_hand.view.frame import Frame
from tendon_hand.view.live.backend import Capabilities
from tendon_hand.view.live.commanded_hand import CommandedHand
from tendon_hand.view.touches import touch_geometry

Pose = tuple[Array, Array]
"""A position [m] and a quaternion, in the world frame."""


class RemoteHandView:
    """Poses a hand's model by forward kinematics. With `with_objects`, the model has the spec's objects too."""

    def __init__(self, description: HandDescription, *, with_objects: bool = False) -> None:
        self.description = description
        if with_objects and description.objects:  # only a world compiles them
            hand = Hand(description)
            self._model = hand.model
            self._indices = hand.indices
        else:
            self._model, self._indices = description.shared_model, description.indices
        self.capabilities = Capabilities.of_hand(description, hand_viewpoint(self._model, self._indices))
        self._configuration = Configuration(self._model, self._indices)
        self._tendons = {tendon.name: tendon for tendon in description.plan.tendons}
        self._fixed = {name for name, tendon in self._tendons.items() if tendon.is_fixed} - set(rods_of(self._model))
        self._commanded: CommandedHand | None = None
        self._full_tension = hand_full_tension(description)

    def frame(
        self,
        state: HandState,
        cords: dict[str, CordGeometry] | None = None,
        objects: Mapping[str, Pose] | None = None,
        goals: Mapping[str, float] | None = None,
    ) -> Frame:
        """The hand in a state.

        Args:
            state: It needs the angle of each joint. A cord with no tension in it is not listed or drawn.
            cords: The cords as the hand itself draws them. Default: along their routes in this pose.
            objects: By name, those that have moved.
            goals: A real hand's, by drive [rad]. The frame then also has the pose that they ask for.
        """
        model = self._model
        data = self._configuration.data
        commanded = None
        if goals:
            self._commanded = self._commanded or CommandedHand(self.description)
            commanded = self._pose(self._commanded.angles(goals))
        angles = {joint: state.angles[joint] for joint in self._indices.joint_names}
        positions, orientations = self._pose(angles)
        for name, pose in (objects or {}).items():
            if name in self.description.objects:
                positions[model.body(name).id], orientations[model.body(name).id] = pose
        readings = {
            name: CordReading(state.lengths.get(name, math.nan), tension, name in self._fixed)
            for name, tension in state.tensions.items()
            if name in self._tendons
        }
        if cords is None:
            cords = cord_geometry(model, data, self._tendons, readings, self._full_tension)
        if isinstance(state, EstimatedState):
            cords = cords | touch_geometry(state.contacts)
        closures = self.description.closures(angles)
        forces = {finger: force for finger, force in state.contact_forces.items() if finger in state.touching}
        full = self._full_tension
        return Frame(model, state.time, positions, orientations, cords, readings, full, closures, forces, commanded)

    def _pose(self, angles: Mapping[str, float]) -> Pose:
        """Of every body."""
        self._configuration.update(np.array([angles[joint] for joint in self._indices.joint_names]))
        return self._configuration.data.xpos.copy(), self._configuration.data.xquat.copy()
