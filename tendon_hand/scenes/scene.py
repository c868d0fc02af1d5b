"""A world with its controller."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self

from tendon_hand.errors import InputError, unknown
from tendon_hand.scenes.checks import SceneCheck, check_run
from tendon_hand.scenes.hands import BENCHES, GRASP
from tendon_hand.scenes.mechanisms import COUPLING, ELASTIC, PULLEYS, Mechanism
from tendon_hand.world.simulation import step_count
from tendon_hand.world.steps import steps_in
from tendon_hand.world.world import World

SCENES: dict[str, tuple[Mechanism, ...]] = {
    "elastic": (ELASTIC,),
    "pulleys": (PULLEYS,),
    "coupling": (COUPLING,),
    "all": (ELASTIC, PULLEYS, COUPLING),
    "grasp": (GRASP,),
    "fidelities": (BENCHES,),
}
_TITLE = "tendon_hand scene "  # starts the name of a scene's world, which an export keeps
_CONTROL_STEPS = 10


@dataclass(frozen=True)
class Scene:
    """A world with its controller.

    Attributes:
        world: What is simulated.
        control: Called with the world every tenth step. It moves targets, by the world's time alone.
    """

    world: World
    control: Callable[[World], None]

    @classmethod
    def load(cls, source: str | PathLike[str]) -> Self:
        """Build a ready-made scene, or read a model file. An exported scene gets its controller back.

        Args:
            source: "elastic", "pulleys", "coupling", "all", "grasp" or "fidelities"; or an MJCF or URDF file.

        Raises:
            InputError: The name is unknown, or the file does not load.
        """
        if isinstance(source, str) and source in SCENES:
            world = _build(source)
        elif Path(source).suffix or Path(source).is_file():
            world = World.load(source)
        else:
            raise InputError(unknown("scene", str(source), SCENES))
        mechanisms = SCENES.get(world.name.removeprefix(_TITLE), ()) if world.name.startswith(_TITLE) else ()
        return cls(world, partial(_control, mechanisms))

    def step(self, n: int = 1) -> None:
        """Take engine steps, with the controller.

        Args:
            n: How many.

        Raises:
            SimulationError: The simulation diverged.
        """
        n = step_count(n)
        while n:
            since_control = steps_in(self.world.time, self.world.timestep) % _CONTROL_STEPS
            if since_control == 0:
                self.control(self.world)
            steps = min(n, _CONTROL_STEPS - since_control)
            self.world.step(steps)
            n -= steps

    def check(self, steps: int = 6000, *, progress: Callable[[float], None] | None = None) -> SceneCheck:
        """Run, and check at every step that limits and couplings hold.

        Args:
            steps: How many engine steps.
            progress: Called with the share that is done.

        Returns:
            The largest errors. A divergence, a limit passed by over 0.01, a coupling residual over 0.001, and no
            motion in 1,000 steps or more are among its `failures`, and are not raised.
        """
        return check_run(self.world, self.step, step_count(steps), progress or (lambda share: None))


def _build(name: str) -> World:
    world = World(name=_TITLE + name, integrator=SCENES[name][0].integrator)
    x = -sum(mechanism.width for mechanism in SCENES[name]) / 2
    world.add_ground()
    for mechanism in SCENES[name]:
        mechanism.build(world, x)
        x += mechanism.width
    _control(SCENES[name], world)
    return world


def _control(mechanisms: tuple[Mechanism, ...], world: World) -> None:
    tendons = world.tendons
    for mechanism in mechanisms:
        if mechanism.control:
            mechanism.control(world)
        for name, servo in mechanism.servos.items():
            if name in tendons:  # it may have been removed since
                length, speed = servo.target(world.time)
                tendons[name].servo(length, kp=servo.kp, kv=servo.kv, speed=speed)
