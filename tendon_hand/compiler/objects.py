"""What acts on the hand from outside: the spec's objects, and forces on its fingertips."""

import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.compiler.plan import Plan
from tendon_hand.errors import InputError
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array
from tendon_hand.world.body import Body
from tendon_hand.world.convex_pieces import convex_pieces
from tendon_hand.world.rigid_body import quaternion
from tendon_hand.world.shapes import Mesh
from tendon_hand.world.simulation import Simulation
from tendon_hand.world.world import World

_MAX_DISTANCE = 1e3  # m


def add_objects(world: World, plan: Plan) -> None:
    objects = plan.objects
    for each in objects:
        options = each.value.model_dump(exclude_none=True, exclude={"pinned", "shape", "file", "scale"})
        try:
            if each.value.file:
                path = plan.spec.mesh_path(each)
                pieces = convex_pieces(path, plan.spec.meshes[path], each.value.scale)
                world.add_compound(each.name, [Mesh(piece) for piece in pieces], **options)
            else:
                getattr(world, f"add_{each.value.shape}")(each.name, **options)
        except InputError as error:
            raise each.place.error(str(error)) from None
    pins = {each.name: each.value.pinned for each in objects if each.value.kind == "dynamic"}
    world.simulation.records.pinned_at_reset |= pins
    for name in (name for name, pinned in pins.items() if pinned):
        world.bodies[name].pinned = True


def place_body(body: Body, position: ArrayLike | None, orientation: ArrayLike | None, pinned: bool | None) -> None:
    """Each argument that is None leaves that as it is. A body that is moved is left at rest."""
    if body.kind != "dynamic":
        raise InputError(f"place: {body.name} is {body.kind}. Leave `kind` out of its entry in the spec.")
    target = body.position if position is None else values.vector(position, f"place: {body.name}: position")
    turn = body.orientation if orientation is None else quaternion(orientation, f"place: {body.name}: orientation")
    if np.abs(target).max() > _MAX_DISTANCE:
        raise InputError(f"place: {body.name}: position is over {_MAX_DISTANCE:g} m away. Give it in metres.")
    if pinned is not None:
        body.pinned = pinned
    if position is not None or orientation is not None:
        body.position = target
        body.orientation = turn
        body.velocity = body.angular_velocity = np.zeros(3)


def press_site(sim: Simulation, site: str, force: Array) -> None:
    """The engine applies a lasting force at a body's centre of mass, so the site gets a weightless body of its own."""
    name = f"{site}:fingertip"
    if sim.spec.body(name) is None:
        position = sim.ready().model.site(site).pos.copy()
        sim.restructure().site(site).parent.add_body(name=name, pos=position, ipos=(0, 0, 0), explicitinertial=True)
    sim.ready().data.body(name).xfrc_applied[:3] = force
