"""`Body`: the handle on a body."""

from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.errors import InputError, shown
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array
from tendon_hand.world import drag, edits
from tendon_hand.world.body_frame import BodyFrame
from tendon_hand.world.joint import Joint, joints_of
from tendon_hand.world.pinning import Pin
from tendon_hand.world.rigid_body import Inertial
from tendon_hand.world.routes import Pulley, Waypoint, waypoint

_ROUND = (mujoco.mjtGeom.mjGEOM_SPHERE, mujoco.mjtGeom.mjGEOM_CYLINDER)


@dataclass(frozen=True)
class Contact:
    """One point of contact of a body, in the world frame.

    Attributes:
        other: The name of the body that it touches.
        position: Of the point [m].
        normal: A unit vector, towards the body that was asked.
        force: On the body that was asked, friction included [N].
        depth: Of the overlap [m].
    """

    other: str
    position: Array
    normal: Array
    force: Array
    depth: float


def bits(value: Any, what: str) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value < 2**31:
        raise InputError(f"{what} must be a whole number from 0 to 2**31 - 1, not {shown(value)}")
    return int(value)


class Body(BodyFrame):
    """The handle on a rigid body, from `World.add_sphere` and its like, or from `World.bodies`.

    Vectors are in the world frame unless said otherwise. They are copies: assign a whole one to change it.
    """

    __slots__ = ()

    def point(self, x: float = 0.0, y: float = 0.0, z: float = 0.0, *, friction: float = 0.0) -> Waypoint:
        """Make a route element: a guide on the body.

        Args:
            x: In the body's frame [m].
            y: In the body's frame [m].
            z: In the body's frame [m].
            friction: The capstan coefficient of a cord that bends here.

        Returns:
            An element for the `route` of `World.add_tendon`.
        """
        return waypoint(self, (x, y, z), friction)

    def wrap(self, side: ArrayLike | Waypoint | None = None, *, friction: float = 0.0) -> Pulley:
        """Make a route element: round the body's sphere or cylinder.

        Args:
            side: A position in the world frame [m], or a point on a body, on the side that the cord passes.
                Default: the shorter way round.
            friction: The capstan coefficient of a cord that slides round it.

        Returns:
            An element for the `route` of `World.add_tendon`.

        Raises:
            InputError: The body has no such shape, or more than one.
        """
        rounds = [geom.name for geom in self._element.geoms if geom.type in _ROUND]
        if len(rounds) != 1:
            raise InputError(f"{self._what('a wrap')} needs exactly one sphere or cylinder, and it has {len(rounds)}")
        if side is not None and not isinstance(side, Waypoint):
            side = waypoint(None, side, 0.0)
        return Pulley(self, rounds[0], side, values.not_negative(friction, self._what("friction")))

    @property
    def joint(self) -> Joint:
        """The hinge or slider that joins it to its parent."""
        joints = joints_of(self._sim, self._element)
        if len(joints) != 1:
            raise InputError(f"body {self.name!r} has {len(joints)} hinges and sliders, not one. See World.joints.")
        return joints[0]

    def remove(self) -> None:
        """Take it out of the world, with the bodies that hang from it and every tendon that touches them."""
        edits.remove_body(self._sim, self.name)

    @property
    def mass(self) -> float:
        """Its mass [kg]. Setting it scales the inertia too."""
        return self._inertial.mass

    @mass.setter
    def mass(self, mass: float) -> None:
        self._set_inertial(mass=values.positive(mass, self._what("mass")))

    @property
    def center_of_mass(self) -> Array:
        """In the body's frame [m]. It can be set."""
        return self._inertial.center

    @center_of_mass.setter
    def center_of_mass(self, center: ArrayLike) -> None:
        self._set_inertial(center=center)

    @property
    def inertia(self) -> Array:
        """About the centre of mass, in the body's frame [kg·m²]. It can be set, from three moments too."""
        return self._inertial.inertia

    @inertia.setter
    def inertia(self, inertia: ArrayLike) -> None:
        self._set_inertial(inertia=inertia)

    @property
    def world_center_of_mass(self) -> Array:
        """The centre of mass in the world frame [m]."""
        return self.position_of(self.center_of_mass)

    @property
    def world_inertia(self) -> Array:
        """About the centre of mass, in the world frame [kg·m²]."""
        return self.rotation @ self.inertia @ self.rotation.T

    @property
    def momentum(self) -> Array:
        """Linear momentum [kg·m/s]."""
        return self.mass * self.velocity_of(self.center_of_mass)

    @property
    def angular_momentum(self) -> Array:
        """About the centre of mass [kg·m²/s]."""
        return self.world_inertia @ self.angular_velocity

    @property
    def kinetic_energy(self) -> float:
        """Of translation and rotation [J]."""
        linear = self.momentum @ self.velocity_of(self.center_of_mass)
        return float(linear + self.angular_momentum @ self.angular_velocity) / 2

    @property
    def potential_energy(self) -> float:
        """In gravity, from the world's origin [J]."""
        return -self.mass * float(self._sim.ready().model.opt.gravity @ self.world_center_of_mass)

    def apply_force(self, force: ArrayLike, at: ArrayLike | None = None) -> None:
        """Add a force for the next step alone.

        Args:
            force: In the world frame [N].
            at: Where it acts, in the body's frame [m]. Default: the centre of mass.
        """
        force = values.vector(force, self._what("force"))
        self._push(
            force, np.zeros(3) if at is None else np.cross(self.position_of(at) - self.world_center_of_mass, force)
        )

    def apply_torque(self, torque: ArrayLike) -> None:
        """Add a torque for the next step alone.

        Args:
            torque: In the world frame [N·m].
        """
        self._push(np.zeros(3), values.vector(torque, self._what("torque")))

    @property
    def pinned(self) -> bool:
        """Whether it is held out in mid-air, as for a hand to take. Set it to False to let go.

        A pinned body is weightless, and so heavily damped that 1 N moves 1 kg by 0.1 µm a second.
        It stays pinned through edits and resets, but for a spec's object, which a reset leaves as the spec has it.
        Only a free body can be pinned. `World.load` restores an export's pins, which other programs do not see.
        """
        return self.name in self._sim.records.pins

    @pinned.setter
    def pinned(self, pinned: bool) -> None:
        if not isinstance(pinned, bool | np.bool_):
            raise InputError(f"{self._what('pinned')} must be True or False, not {shown(pinned)}")
        self._sim.set_pin(self.name, Pin() if pinned else None)

    @property
    def linear_damping(self) -> float:
        """Against the velocity of its centre of mass [N·s/m]. It can be set."""
        return drag.get_drag(self._sim.spec, self.name, drag.LINEAR)

    @linear_damping.setter
    def linear_damping(self, damping: float) -> None:
        self._set_drag(drag.LINEAR, values.not_negative(damping, self._what("linear_damping")))

    @property
    def angular_damping(self) -> float:
        """Against its angular velocity [N·m·s/rad]. It can be set."""
        return drag.get_drag(self._sim.spec, self.name, drag.ANGULAR)

    @angular_damping.setter
    def angular_damping(self, damping: float) -> None:
        self._set_drag(drag.ANGULAR, values.not_negative(damping, self._what("angular_damping")))

    @property
    def collision_group(self) -> int:
        """Bits, which can be set. Two bodies collide if the group of either shares a bit with the mask of the other."""
        return int(np.bitwise_or.reduce([0, *(geom.contype for geom in self._element.geoms)]))

    @collision_group.setter
    def collision_group(self, group: int) -> None:
        self._set_collision("contype", bits(group, self._what("collision_group")))

    @property
    def collision_mask(self) -> int:
        """Bits, which can be set. See `collision_group`."""
        return int(np.bitwise_or.reduce([0, *(geom.conaffinity for geom in self._element.geoms)]))

    @collision_mask.setter
    def collision_mask(self, mask: int) -> None:
        self._set_collision("conaffinity", bits(mask, self._what("collision_mask")))

    @property
    def color(self) -> tuple[float, ...]:
        """Red, green, blue and alpha of its first shape, from 0 to 1. Setting it colours every shape."""
        geoms = self._element.geoms
        return tuple(float(str(channel)) for channel in geoms[0].rgba) if geoms else (0.0, 0.0, 0.0, 0.0)

    @color.setter
    def color(self, color: ArrayLike) -> None:
        channels = values.rgba(color, self._what("color"))
        for geom in self._element.geoms:
            geom.rgba = channels
            if self._sim.compiled:
                self._sim.compiled.model.geom(geom.name).rgba = channels

    @property
    def contacts(self) -> list[Contact]:
        """Its points of contact now."""
        compiled = self._sim.ready()
        own = self._id
        model = compiled.model
        data = compiled.observe()
        found = []
        wrench = np.empty(6)
        for at, contact in enumerate(data.contact):
            first, second = (model.geom_bodyid[geom] if geom >= 0 else 0 for geom in contact.geom)
            if own in (first, second) and contact.efc_address >= 0:
                mujoco.mj_contactForce(model, data, at, wrench)
                axes = contact.frame.reshape(3, 3) * (1 if own == second else -1)
                other = model.body(first if own == second else second).name
                found.append(Contact(other, contact.pos.copy(), axes[0], wrench[:3] @ axes, -contact.dist))
        return found

    @property
    def _inertial(self) -> Inertial:
        return Inertial.of(self._sim.ready().model, self._id)

    def _set_inertial(self, **changes: Any) -> None:
        inertial = self._inertial.changed(f"body {self.name!r}", **changes)
        drag.move_drag(self._sim.restructure(), self.name, inertial.center)
        inertial.write(self._element)

    def _set_drag(self, first: int, damping: float) -> None:
        center = self.center_of_mass
        drag.set_drag(self._sim.restructure(), self._element, center, first, damping)

    def _set_collision(self, attribute: str, value: int) -> None:
        geoms = self._element.geoms
        self._sim.restructure()
        # Shapes that are only for show stay so, beside shapes that collide.
        for geom in [each for each in geoms if each.contype or each.conaffinity] or geoms:
            setattr(geom, attribute, value)

    def _push(self, force: Array, torque: Array) -> None:
        pushes = self._sim.records.pushes
        pushes[self.name] = pushes.get(self.name, 0.0) + np.concatenate([force, torque])
