"""A hand's objects as plain shapes, for a viewer that has no MuJoCo model."""

from collections.abc import Iterator
from dataclasses import dataclass

import mujoco

from tendon_hand.sim.hand import Hand
from tendon_hand.tendons.readings import Array
from tendon_hand.view.geoms import geom_colors


@dataclass(frozen=True)
class Primitive:
    """One shape, with its full extents [m] and its pose in the world frame."""

    name: str
    shape: str
    """sphere, box or cylinder. A capsule is a cylinder, and then two spheres."""
    extents: tuple[float, float, float]
    position: Array
    orientation: Array
    color: Array


def object_primitives(hand: Hand) -> Iterator[Primitive]:
    """The shapes of the spec's objects, where they are now."""
    model = hand.model
    data = hand.world.simulation.ready().observe()
    for name in hand.objects:
        body = data.body(name)
        geom = model.body_geomadr[body.id]
        shape = mujoco.mjtGeom(model.geom_type[geom]).name.removeprefix("mjGEOM_").lower()
        x, y, z = (2 * model.geom_size[geom]).tolist()
        position = body.xpos.copy()
        rest = (body.xquat.copy(), geom_colors(model)[geom])
        if shape in ("sphere", "box"):
            yield Primitive(name, shape, (x, y, z) if shape == "box" else (x, x, x), position, *rest)
        else:
            yield Primitive(name, "cylinder", (x, x, y), position, *rest)
        for end in (-y / 2, y / 2) if shape == "capsule" else ():
            yield Primitive(name, "sphere", (x, x, x), position + end * body.xmat[2::3], *rest)
