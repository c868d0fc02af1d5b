"""`World`: bodies, tendons and couplings that step together."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Self, TypeVar, Unpack

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from tendon_hand.errors import InputError, unknown
from tendon_hand.outputs import XML_COMMENT, check_replaceable
from tendon_hand.tendons import values
from tendon_hand.tendons.coupling import CouplingDescription, add_coupling
from tendon_hand.tendons.readings import Array
from tendon_hand.world import kinematic, model_file
from tendon_hand.world.body import Body
from tendon_hand.world.body_builder import BodyBuilder
from tendon_hand.world.coupling import Coupling
from tendon_hand.world.edits import new_name
from tendon_hand.world.from_mjspec import absorb
from tendon_hand.world.handle import Named, member
from tendon_hand.world.joint import Joint, joints_of
from tendon_hand.world.keywords import ConstraintKeywords, TendonKeywords, spelled_out
from tendon_hand.world.rigid_body import UPRIGHT, quaternion
from tendon_hand.world.routes import RouteElement, Waypoint, add_route, waypoint
from tendon_hand.world.simulation import Checkpoint, Simulation
from tendon_hand.world.tendon import Tendon
from tendon_hand.world.tendon_registry import new_key

_INTEGRATORS = ("implicitfast", "implicit", "discrete", "euler", "rk4")


class World(BodyBuilder):
    """Bodies, tendons and couplings that step together. A bad value or name raises `InputError`, and changes nothing.

    Units are SI. A name has up to 200 printable characters, and no colon.

    Args:
        timestep: Of the engine [s].
        gravity: In the world frame [m/s²].
        integrator: "implicitfast", "implicit", "discrete", "euler" or "rk4".
        name: Of the model.
    """

    __slots__ = ()

    def __init__(
        self,
        timestep: float = 0.001,
        gravity: ArrayLike = (0.0, 0.0, -9.81),
        *,
        integrator: str = "implicitfast",
        name: str = "world",
    ) -> None:
        if integrator not in _INTEGRATORS:
            raise InputError(unknown("integrator", integrator, _INTEGRATORS))
        spec = mujoco.MjSpec()
        spec.modelname = values.label(name, "a world's name")
        spec.compiler.degree = False
        spec.option.timestep = values.positive(timestep, "timestep")
        spec.option.gravity = values.vector(gravity, "gravity")
        spec.option.integrator = getattr(mujoco.mjtIntegrator, f"mjINT_{integrator.upper()}")
        self._sim = Simulation(spec)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Make a whole world of a file, with the file's own options.

        Args:
            path: An MJCF or URDF file. An exported world goes on from where it was.

        Returns:
            The world.

        Raises:
            InputError: The file cannot be read, is past a limit, or does not compile.
        """
        return _wrapping(cls, model_file.load(Path(path)))

    def export(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write plain MJCF, with the present state and commands in the keyframe "tendon_hand".

        Numbers have six digits, so a scene reloads to within 1e-5 for 1,200 steps, and chaotic motion parts sooner.
        A `<text>` of the same name has versioned notes on what MJCF cannot say, which beat your edits to the MJCF.
        Names with a colon are hidden parts. Meshes are written into the file, but textures, textured meshes and height
        fields from files are named by their full paths. Forces that wait for the next step, and direct edits to
        `model`, are not kept.

        Args:
            path: The file. An earlier export is replaced, unless it has been edited.
            force: Replace a file that is write-protected, edited or not ours.

        Raises:
            InputError: The file cannot be written, or must not be replaced.
        """
        check_replaceable(Path(path), model_file.asset_paths(self._sim), comment=XML_COMMENT, force=force)
        model_file.export(self._sim, Path(path))

    def checkpoint(self) -> Checkpoint:
        """Copy all of the world: its structure, state and commands.

        Returns:
            What `restore` takes.
        """
        return self._sim.checkpoint()

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go back to a checkpoint, undoing every edit since. The same calls then give the same bits.

        Args:
            checkpoint: One of this same world.
        """
        self._sim.restore(checkpoint)

    def step(self, n: int = 1) -> None:
        """Step the engine.

        Args:
            n: The number of steps.

        Raises:
            SimulationError: The simulation diverged. It is raised again until `reset`.
        """
        self._sim.step(n)

    def advance(self, seconds: float) -> None:
        """Take the nearest whole number of steps. The remainder counts towards the next call.

        Args:
            seconds: Simulated time [s].

        Raises:
            SimulationError: The simulation diverged. It is raised again until `reset`.
        """
        self._sim.advance(seconds)

    def reset(self) -> None:
        """Return to time 0, with bodies at rest where they were added and every drive released. Edits stay."""
        self._sim.reset()

    def point(self, x: float, y: float, z: float, *, friction: float = 0.0) -> Waypoint:
        """Make a route element: a guide that is fixed in the world.

        Args:
            x: In the world frame [m].
            y: In the world frame [m].
            z: In the world frame [m].
            friction: The capstan coefficient of a cord that bends here.

        Returns:
            An element for the `route` of `add_tendon`.
        """
        return waypoint(None, (x, y, z), friction)

    @spelled_out(TendonKeywords)
    def add_tendon(self, name: str, route: Sequence[RouteElement], **properties: Unpack[TendonKeywords]) -> Tendon:
        """Add a tendon. With no properties, it only measures its route.

        Args:
            name: Of the new tendon.
            route: A list of points, wraps, branches, joint terms and the names of sites.
            **properties: As the attributes of `Tendon` describe them.

        Returns:
            Its handle.
        """
        return Tendon(self._sim, add_route(self._sim, name, route, properties), name)

    @spelled_out(ConstraintKeywords)
    def add_coupling(
        self,
        name: str,
        first: Tendon,
        second: Tendon | None = None,
        coefficients: Sequence[float] = (0.0, 1.0),
        **properties: Unpack[ConstraintKeywords],
    ) -> Coupling:
        """Hold `Δfirst = c0 + c1·Δsecond + ... + c4·Δsecond⁴`, where Δ is a change from the reference length [m].

        Args:
            name: Of the new coupling.
            first: The tendon that follows.
            second: The tendon that leads. With none, `Δfirst = c0`.
            coefficients: One to five numbers, from c0 up.
            **properties: As the attributes of `Coupling` describe them.

        Returns:
            Its handle.
        """
        sim = self._sim
        owner = f"coupling {name!r}"
        new_name(name, "coupling", isinstance(name, str) and sim.spec.equality(name))
        if first == second:
            raise InputError(f"{owner}: a tendon cannot be coupled to itself")
        driver = None if second is None else member(second, Tendon, sim, f"{owner}: second")
        coupling = CouplingDescription(name, member(first, Tendon, sim, f"{owner}: first"), driver)
        coupling = coupling.changed({"coefficients": coefficients, **properties})
        add_coupling(sim.restructure(), coupling)
        sim.records.tendons.couplings[key := new_key()] = coupling
        return Coupling(sim, key, name)

    def add_mechanism(
        self,
        path: str | PathLike[str],
        *,
        prefix: str | None = None,
        parent: Body | None = None,
        position: ArrayLike = (0.0, 0.0, 0.0),
        orientation: ArrayLike = UPRIGHT,
        floating: bool = False,
    ) -> None:
        """Add all that a model file holds, under this world's options.

        A file may have 64 MiB and 500,000 elements, with includes 32 deep. A URDF may have 1,000 links.

        Args:
            path: An MJCF or URDF file.
            prefix: Goes before each name. Default: for "models/arm.xml", "arm/".
            parent: The body that carries it. Default: the world.
            position: In the frame of the parent [m].
            orientation: A quaternion (w, x, y, z) or a rotation matrix, in that frame.
            floating: Free a base that the file fixes.

        Raises:
            InputError: The file cannot be read or does not compile, or one of its names is taken.
        """
        prefix = f"{Path(path).stem}/" if prefix is None else prefix
        attach(self, model_file.load(Path(path), floating), prefix, parent, position, orientation)

    def actuate(self, actuator: str, control: float) -> None:
        """Set the control of an actuator that a model file brought along.

        Args:
            actuator: Its name.
            control: In the engine's own units and sign.
        """
        compiled = self._sim.ready()
        if not isinstance(actuator, str) or self._sim.spec.actuator(actuator) is None:
            raise InputError(unknown("actuator", actuator, (each.name for each in self._sim.spec.actuators)))
        at = compiled.model.actuator_ctrladr[compiled.model.actuator(actuator).id]
        compiled.data.ctrl[at] = values.number(control, f"actuator {actuator!r}: control")

    @property
    def bodies(self) -> Mapping[str, Body]:
        """The handles of its bodies, by name."""
        return Named("body", {name: Body(self._sim, key, name) for name, key in self._sim.records.bodies.items()})

    @property
    def joints(self) -> Mapping[str, Joint]:
        """The handles of its hinges and sliders, by name."""
        bodies = [body for body in self._sim.spec.bodies if body.name in self._sim.records.bodies]
        return Named("joint", {joint.name: joint for body in bodies for joint in joints_of(self._sim, body)})

    @property
    def tendons(self) -> Mapping[str, Tendon]:
        """The handles of its tendons, by name."""
        keys = self._sim.records.tendons.keys
        return Named("tendon", {name: Tendon(self._sim, key, name) for name, key in keys.items()})

    @property
    def couplings(self) -> Mapping[str, Coupling]:
        """The handles of its couplings, by name."""
        couplings = self._sim.records.tendons.couplings
        return Named("coupling", {each.name: Coupling(self._sim, key, each.name) for key, each in couplings.items()})

    @property
    def name(self) -> str:
        """The model's name."""
        return self._sim.spec.modelname

    @property
    def model(self) -> mujoco.MjModel:
        """MuJoCo's model. A structural edit replaces it, and drops what was written to it directly."""
        return self._sim.ready().model

    @property
    def data(self) -> mujoco.MjData:
        """MuJoCo's data. A structural edit replaces it."""
        return self._sim.ready().data

    @property
    def time(self) -> float:
        """Simulated time since the last reset [s]."""
        return self._sim.compiled.data.time if self._sim.compiled else self._sim.saved_state.time

    @property
    def timestep(self) -> float:
        """Of the engine [s]."""
        return self._sim.spec.option.timestep

    @property
    def gravity(self) -> Array:
        """In the world frame [m/s²]. It can be set."""
        return self.model.opt.gravity.copy()

    @gravity.setter
    def gravity(self, gravity: ArrayLike) -> None:
        self._sim.spec.option.gravity = acceleration = values.vector(gravity, "gravity")
        if compiled := self._sim.compiled:
            compiled.before_edit()
            compiled.model.opt.gravity = acceleration
            self._sim.bear_pinned(compiled)

    @property
    def energy(self) -> float:
        """Of motion, gravity and springs [J]. The motion of kinematic bodies is left out."""
        model = self.model
        data = self._sim.ready().observe()
        velocities = data.qvel * (model.dof_armature < kinematic.ARMATURE)
        momenta = np.empty(model.nv)
        mujoco.mj_mulM(model, data, momenta, velocities)
        mujoco.mj_energyPos(model, data)
        return float(data.energy[0] + velocities @ momenta / 2)

    @property
    def simulation(self) -> Simulation:
        """Internal: the model and the data behind this world."""
        return self._sim


_World = TypeVar("_World", bound=World)


def _wrapping(kind: type[_World], sim: Simulation) -> _World:
    world = kind.__new__(kind)
    world._sim = sim
    return world


def world_of(sim: Simulation) -> World:
    return _wrapping(World, sim)


def attach(
    world: World, guest: Simulation, prefix: str, parent: Body | None, position: ArrayLike, orientation: ArrayLike
) -> None:
    """Move all of `guest` into `world`, with checked arguments."""
    carrier = "world" if parent is None else member(parent, Body, world._sim, "parent")
    pose = values.vector(position, "position"), quaternion(orientation, "orientation")
    absorb(world._sim, guest, values.label(prefix, "prefix"), carrier, *pose)
