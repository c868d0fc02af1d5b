"""`Hand`: one simulated hand."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from functools import cached_property
from typing import Self

import mujoco
from numpy.typing import ArrayLike

from tendon_hand.compiler.objects import add_objects, place_body, press_site
from tendon_hand.compiler.plan import Plan
from tendon_hand.compiler.whole_model import hand_alone, hand_in_scene
from tendon_hand.description.grips import GRIP_PERIOD
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.description.indices import ModelIndices
from tendon_hand.description.protocol import Commands
from tendon_hand.description.state import HandState
from tendon_hand.description.statics import Statics
from tendon_hand.description.targets import Planner
from tendon_hand.errors import InputError, shown, unknown
from tendon_hand.mjcf.assets import make_paths_absolute
from tendon_hand.sim.binding import Binding
from tendon_hand.sim.contacts import is_grasped
from tendon_hand.sim.lazy_state import lazy_state
from tendon_hand.sim.rattle import rattle_notes
from tendon_hand.spec.hand_spec import SpecPath
from tendon_hand.spec.overrides import Fidelity, Overrides
from tendon_hand.tendons import values
from tendon_hand.world.body import Body
from tendon_hand.world.engine_errors import engine_errors_in
from tendon_hand.world.from_mjspec import simulate_spec
from tendon_hand.world.rigid_body import UPRIGHT
from tendon_hand.world.simulation import Simulation
from tendon_hand.world.world import World, attach, world_of


class Hand:
    """A simulated hand. Make one with `Hand.load`, or as `Hand(description)`.

    It implements `HandProtocol`. A command takes keywords, a mapping or both, by finger or by drive, and holds until
    the next one. A finite value out of range is clamped. An unknown name, or a value that is not finite, raises
    `InputError`, and no part of that call takes effect.

    Attributes:
        world: The `World` that it lives in.
        fingers: The fingers' names.
        knuckles: By finger: its joints, from the palm outwards.
        drives: The drives' names.
        closers: By finger: the drives that a command to it goes to.
        objects: The names of the spec's objects, among `world.bodies`.
    """

    def __init__(self, description: HandDescription) -> None:
        if not isinstance(description, HandDescription):
            raise InputError(f"Hand takes a HandDescription, not {shown(description)}. For a spec, use Hand.load.")
        self._description = description
        self.fingers = description.fingers
        self.knuckles = dict(description.knuckles)
        self.drives = description.drives
        self.closers = dict(description.closers)
        self.objects = description.objects
        export = description.export
        with engine_errors_in(export.file.path.with_name("scene.xml")):
            world = world_of(_simulate(hand_in_scene(description.plan, export), description.plan))
        add_objects(world, description.plan)
        self._move_into(world, "")

    @classmethod
    def load(
        cls,
        spec: SpecPath = None,
        *,
        fidelity: Fidelity = None,
        drive: str | None = None,
        overrides: Overrides = None,
    ) -> Self:
        """Compile a spec with the CAD model that it names.

        It warns of what the spec asks for that its fidelity or drive cannot express.

        Args:
            spec: The path of a `hand.yaml`. Default: the shipped hand.
            fidelity: "linear", "spatial" or "rod", or a mapping from finger to one. Default: the spec's.
            drive: "force" or "servo". Default: the spec's.
            overrides: Spec values by path, as in `{"joints.<knuckle>.stiffness": 0.05}`. They beat the spec's own.

        Returns:
            The hand at time 0, open and at rest.

        Raises:
            InputError: The spec, its model or an argument is wrong. The message names the entry and the cure.
        """
        description = HandDescription.load(spec, fidelity=fidelity, drive=drive, overrides=overrides)
        for omission in description.plan.omissions:
            warnings.warn(omission, stacklevel=2)
        return cls(description)

    def mount(
        self, on: Body | World, *, prefix: str, position: ArrayLike = (0.0, 0.0, 0.0), orientation: ArrayLike = UPRIGHT
    ) -> Self:
        """Fix a new hand of this design to a body or a world. This hand and its scene stay as they are.

        Args:
            on: What carries it.
            prefix: Goes before the names of its parts in that world. Its own commands and state use the plain names.
            position: In the frame of `on` [m].
            orientation: A quaternion (w, x, y, z), in the frame of `on`.

        Returns:
            The new hand, open, and without the spec's objects.

        Raises:
            InputError: A name is taken, or that world's time step or integrator does not suit this hand.
        """
        if not isinstance(on, Body | World):
            raise InputError(f"a hand is mounted on a body or a world, not on {shown(on)}")
        plan = self._description.plan
        export = self._description.export
        world = on if isinstance(on, World) else world_of(on.simulation)
        if world.timestep > plan.timestep:
            raise InputError(f"this hand needs a timestep of {plan.timestep:g} s or less, not {world.timestep:g}")
        if plan.rods and world.model.opt.integrator != mujoco.mjtIntegrator.mjINT_DISCRETE.value:
            raise InputError('a hand with rods needs a World(integrator="discrete")')
        with engine_errors_in(export.file.path):
            guest = _simulate(hand_alone(plan, export), plan)
        make_paths_absolute(guest.spec)
        cone = guest.spec.option.cone
        ratio = guest.spec.option.impratio
        attach(world, guest, prefix, on if isinstance(on, Body) else None, position, orientation)
        options = world.simulation.spec.option  # without these, a grasp slips
        options.cone = cone
        options.impratio = max(ratio, options.impratio)
        mounted = copy(self)
        mounted.objects = ()
        mounted._move_into(world, prefix)
        return mounted

    @property
    def description(self) -> HandDescription:
        """The hand as its spec describes it."""
        return self._description

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Those of its description; and, above the default time step, whether a trial grip makes it rattle."""
        return self._description.notes + rattle_notes(self._description, type(self))

    @property
    def statics(self) -> Statics:
        """As `description.statics`, but where it stands or its arm holds it, with the edits to its world."""
        return Statics(ideal_hand(self).binding.transmission_at(self.binding.motor_pose()))

    @property
    def grasped(self) -> dict[str, bool]:
        """By each of `objects`: whether two of the hand's links press on it from opposite sides."""
        binding = self.binding
        model = binding.compiled.model
        present = [name for name in self.objects if name in self.world.bodies]
        data = binding.compiled.observe()
        return {name: is_grasped(model, data, binding.indices, model.body(name).id) for name in present}

    @property
    def model(self) -> mujoco.MjModel:
        """MuJoCo's model of its world. A structural edit replaces it."""
        return self.world.model

    @property
    def data(self) -> mujoco.MjData:
        """MuJoCo's data of its world. A structural edit replaces it."""
        return self.world.data

    @property
    def time(self) -> float:
        """Simulated seconds since the last reset."""
        return self.world.time

    def pull(self, tensions: Commands = None, /, **more: float) -> None:
        """Pull with a steady tension.

        Args:
            tensions: By finger or drive [N], from 0 to the drive's `max_tension`.
            **more: The same, as keywords.
        """
        binding = self.binding
        binding.drives.pull(binding.checker.check("pull", tensions, more))

    def reel(self, travels: Commands = None, /, **more: float) -> None:
        """Take in cord. A blocked finger is pulled with its drive's `max_tension`, or until its servo stalls.

        Args:
            travels: By finger or drive, counted from the open hand [m]. A negative one pays out cord.
            **more: The same, as keywords.
        """
        binding = self.binding
        binding.drives.reel(binding.checker.check("reel", travels, more))

    def flex(self, closures: Commands = None, /, **more: float) -> None:
        """Reel in as far as gives the free finger a closure. It grips what is in the way with `flex_tension`.

        Args:
            closures: By finger, or by a drive that closes one, from 0 (open) to 1 (closed).
            **more: The same, as keywords.
        """
        binding = self.binding
        if checked := binding.checker.check("flex", closures, more):
            binding.drives.flex(checked, self._planner())

    def turn(self, angles: Commands = None, /, **more: float) -> None:
        """Turn a servo's horn.

        Args:
            angles: By finger or drive [rad]. At the servo's `zero_deg`, the horn is at its start.
            **more: The same, as keywords.

        Raises:
            InputError: The hand has no servos.
        """
        binding = self.binding
        binding.drives.turn(binding.checker.check("turn", angles, more))

    def move(self, angles: Commands = None, /, **more: float) -> None:
        """Send joints to angles. The others keep their last targets as far as the routing lets them.

        A pose that cannot be held gets the nearest, and a warning. What blocks a finger is gripped with
        `flex_tension`. When a wrist moves, a finger keeps the pose that it was sent to; after `pull`, `reel` or `flex`,
        it keeps its cords' tensions or lengths.

        Args:
            angles: By joint, among `description.movable` [rad, or m for a slider].
            **more: The same, as keywords.
        """
        binding = self.binding
        binding.drives.move(binding.checker.check("move", angles, more), self._planner)

    def reach(self, positions: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> None:
        """Send fingertips to points, or as near as they come, with a warning. A wrist or an arm stays as it is.

        Args:
            positions: By finger, in the world frame [m].
            **more: The same, as keywords.
        """
        binding = self.binding
        binding.drives.reach(binding.checker.check("reach", positions, more, values.vector), self._planner())

    def cocontract(self, tensions: Commands = None, /, **more: float) -> None:
        """Tighten a finger's cords against each other, in its present target pose and in those that follow.

        It warns if the routing cannot, as with one cord against springs, or a spool's fixed pretension.

        Args:
            tensions: By finger: the least tension in its driven cords [N].
            **more: The same, as keywords.
        """
        binding = self.binding
        binding.drives.cocontract(binding.checker.check("cocontract", tensions, more), self._planner())

    def grip(self, forces: Commands = None, /, **more: float) -> None:
        """Close fingers until they touch something, and then press on it with a force.

        Args:
            forces: By finger: the sum of its contacts' normal forces [N]. 0 opens it.
            **more: The same, as keywords.
        """
        binding = self.binding
        if checked := binding.checker.check("grip", forces, more):
            state = self.state()
            binding.drives.grip(checked, state.tensions, state.closures, self._planner())
            self._sim.close_loop(binding.prefix, self._regulate, GRIP_PERIOD)

    def press(self, forces: Mapping[str, ArrayLike] | None = None, /, **more: ArrayLike) -> None:
        """Push on fingertips from outside, until the finger's next push or a reset.

        Args:
            forces: By finger: a vector in the world frame [N].
            **more: The same, as keywords.
        """
        binding = self.binding
        tips = {finger.name: finger.tip for finger in binding.plan.fingers}
        for finger, force in binding.checker.check("press", forces, more, values.vector).items():
            press_site(self._sim, binding.prefix + tips[finger], force)

    def place(
        self,
        name: str,
        position: ArrayLike | None = None,
        orientation: ArrayLike | None = None,
        *,
        pinned: bool | None = None,
    ) -> None:
        """Put one of `objects` somewhere at rest, pin it there, or let it go. A reset undoes all three.

        Args:
            name: The object.
            position: In the world frame [m]. Default: where it is.
            orientation: A quaternion (w, x, y, z). Default: as it is.
            pinned: Whether it stays in mid-air; see `Body.pinned`. Default: as it is.

        Raises:
            InputError: The object is unknown or static, or a value is wrong. Nothing has changed.
        """
        if name not in self.objects:
            raise InputError(f"place: {unknown('object', name, self.objects)}")
        place_body(self.world.bodies[name], position, orientation, pinned)

    def advance(self, seconds: float) -> None:
        """Simulate its world for the nearest whole number of steps. The remainder counts towards the next call.

        Args:
            seconds: Simulated time [s].

        Raises:
            SimulationError: The simulation diverged. It is raised again until `reset`.
        """
        self._sim.advance(seconds)

    def step(self, n: int = 1) -> None:
        """Step its world.

        Args:
            n: The number of engine steps.

        Raises:
            SimulationError: The simulation diverged. It is raised again until `reset`.
        """
        self._sim.step(n)

    def state(self) -> HandState:
        """Take a snapshot, which changes nothing in the simulation.

        Raises:
            SimulationError: The simulation has diverged.
        """
        binding = self.binding
        return lazy_state(binding.indices, binding.compiled.snapshot())

    def reset(self) -> None:
        """Return to time 0, open and at rest, with no command in force. The rest of its world resets too."""
        self._sim.reset()

    def _move_into(self, world: World, prefix: str) -> None:
        self.world = world
        self._sim = world.simulation
        self._ideal: Hand | None = None
        keys = self._sim.records.tendons.keys
        cord_keys = {cord: keys[prefix + cord] for cord in self._description.cords}
        self._binding = Binding(self._description, self._sim, prefix, cord_keys)
        if any(params.delay for params in self._description.drive_params.values()):
            self._sim.while_switching.append(self._count_step)
        if self._description.plan.antagonists:
            self._sim.after_reset.append(self._start)
            self._start()

    def _start(self) -> None:
        with suppress(InputError):  # the hand has been taken out of its world
            self.binding.drives.start()

    def _count_step(self) -> None:
        with suppress(InputError):  # the hand has been taken out of its world
            self.binding.switches.elapse(1)

    def _regulate(self, seconds: float) -> bool:
        with suppress(InputError):  # the hand has been taken out of its world
            drives = self.binding.drives
            state = self.state()
            drives.regulate(seconds, state.contact_forces, state.closures)
            return bool(drives.gripping)
        return False

    def _planner(self) -> Planner:
        return Planner(ideal_hand(self).binding.transmission.checked())

    @property
    def indices(self) -> ModelIndices:
        """Internal: where the hand's names are in `model`. They are valid until the next structural edit."""
        return self.binding.indices

    @property
    def binding(self) -> Binding:
        """Internal: the hand's place in the present model of its world. It is valid until the next structural edit."""
        last = self._binding
        if last.compiled is not self._sim.compiled:
            self._binding = Binding(self._description, self._sim, last.prefix, last.cord_keys)
        return self._binding


def ideal_hand(hand: Hand) -> Hand:
    """The hand itself; or, if it has servos or rods, the same hand without them, in the same place."""
    if (description := hand.description.ideal) is hand.description:
        return hand
    if hand._ideal is None:
        hand._ideal = Hand(description)
        hand._ideal.binding.copy_base_pose(hand.binding)
    hand._ideal.model.opt.gravity = hand.model.opt.gravity
    return hand._ideal


def _simulate(spec: mujoco.MjSpec, plan: Plan) -> Simulation:
    return simulate_spec(spec, plan.tendons, home=plan.open_pose)
