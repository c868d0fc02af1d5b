"""An object for any hand to grasp: sized to its fingers, and pinned until they have closed on it."""

import mujoco
import numpy as np

from tendon_hand.description.palm import finger_skeletons, opposed_fingers, palm_axes
from tendon_hand.errors import InputError, unknown
from tendon_hand.sim.hand import Hand
from tendon_hand.world.pinning import Pin

SHAPES = ("ball", "cylinder")
_NAME = "offered"
_MASS = 0.05  # kg
_COLOR = (0.93, 0.55, 0.25)
_RADII = {"ball": 0.33, "cylinder": 0.21}  # of a finger's length
_YIELDING = Pin(linear_drag=2000.0, angular_drag=2.0)  # so that the fingers centre it
_MIN_TOUCH = 0.2  # N
_RELEASE_AFTER = 0.8  # s


class GraspObject:
    """Adds a ball or a cylinder to a hand's world, in front of the palm."""

    def __init__(self, hand: Hand, shape: str) -> None:
        if shape not in SHAPES:
            raise InputError(unknown("object", shape, SHAPES))
        skeletons = finger_skeletons(hand.model, hand.indices, 0.0)
        opposed = [skeletons[finger] for finger in opposed_fingers(hand.fingers)]
        along, outward, side = palm_axes(hand.model, hand.indices)
        length = float(np.mean([np.linalg.norm(np.diff(each, axis=0), axis=1).sum() for each in opposed]))
        roots = np.array([each[0] for each in opposed])
        radius = _RADII[shape] * length
        position = roots.mean(axis=0) + (radius + 0.14 * length) * outward - 0.12 * length * along
        mujoco.mju_quatZ2Vec(orientation := np.empty(4), side)
        world = hand.world
        self._hand = hand
        self._name = _NAME
        while self._name in world.bodies:
            self._name += "_"
        if shape == "ball":
            self._body = world.add_sphere(
                self._name, radius, mass=_MASS, position=position, orientation=orientation, color=_COLOR
            )
        else:
            height = np.ptp(roots @ side) + 3 * radius
            self._body = world.add_cylinder(
                self._name, radius, height, mass=_MASS, position=position, orientation=orientation, color=_COLOR
            )
        self.reset()

    def reset(self) -> None:
        """Pin it again, after a reset of the world has put it back in its place."""
        self._untouched_at = self._hand.time
        if self._exists:
            self._hand.world.simulation.set_pin(self._name, _YIELDING)

    def update(self) -> None:
        """Let go once two fingers have pressed on it for a while. Call this every few steps."""
        if not (self._exists and self._body.pinned):
            return
        hand = self._hand
        if len(self._pressing_fingers()) < min(2, len(hand.fingers)):
            self._untouched_at = hand.time
        if hand.time - self._untouched_at > _RELEASE_AFTER:
            self._body.pinned = False

    def remove(self) -> None:
        """Take it out of the world."""
        if self._exists:
            self._body.remove()

    @property
    def _exists(self) -> bool:
        return self._name in self._hand.world.bodies

    def _pressing_fingers(self) -> set[str]:
        finger_of = self._hand.indices.finger_of
        model = self._hand.model
        pressing = [each for each in self._body.contacts if abs(each.force @ each.normal) > _MIN_TOUCH]
        bodies = {model.body(contact.other).id for contact in pressing}
        return {finger_of[body] for body in bodies & finger_of.keys()}
