"""One instant of a simulation, copied out of it so that drawing never holds it up."""

from dataclasses import dataclass, field

import mujoco
import numpy as np

from tendon_hand.description.state import HandState
from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array
from tendon_hand.view.cords import CordGeometry, CordReading, draw_cords, full_tension, read_cords
from tendon_hand.world.world import World


@dataclass(frozen=True)
class Frame:
    """All that is drawn of one instant.

    Attributes:
        model: The shapes. It is shared, and not copied.
        time: [s].
        positions: Of each body, in the world frame [m].
        orientations: Of each body, as quaternions.
        cords: By name, what to draw.
        readings: By cord, its length and tension.
        full_tension: The top of the colour scale [N].
        closures: By finger. Empty if there is no hand.
        contact_forces: By finger [N]. One whose touch cannot be felt is left out.
        commanded: Of a real hand: each body's position and orientation in the pose that its commands ask for.
    """

    model: mujoco.MjModel
    time: float
    positions: Array
    orientations: Array
    cords: dict[str, CordGeometry]
    readings: dict[str, CordReading]
    full_tension: float
    closures: dict[str, float]
    contact_forces: dict[str, float] = field(default_factory=dict)
    commanded: tuple[Array, Array] | None = None

    def geom_poses(self) -> tuple[Array, Array]:
        """Each shape's position and rotation matrix in the world frame."""
        model = self.model
        axes = _matrices(self.orientations)[model.geom_bodyid]
        offsets = np.einsum("nij,nj->ni", axes, model.geom_pos)
        return self.positions[model.geom_bodyid] + offsets, axes @ _matrices(model.geom_quat)


def capture(world: World, hand: Hand | None = None) -> Frame:
    """A world's present instant. With a hand in it, lengths and the colour scale are the hand's."""
    data = world.simulation.ready().observe()
    full = full_tension(world, hand)
    readings = read_cords(world, hand)
    cords = draw_cords(world, readings, full)
    state = hand.state() if hand else HandState()
    pose = data.xpos.copy(), data.xquat.copy()
    return Frame(world.model, world.time, *pose, cords, readings, full, state.closures, state.contact_forces)


def _matrices(quaternions: Array) -> Array:
    matrices = np.empty((len(quaternions), 9))
    for matrix, quaternion in zip(matrices, quaternions, strict=True):
        mujoco.mju_quat2Mat(matrix, quaternion)
    return matrices.reshape(-1, 3, 3)
