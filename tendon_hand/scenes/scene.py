"""A world with its controller."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self

from tendon_hand.errors import InputError, unknown
from tendon_hand.scenes.hands import BENCHES, GRASP
from tendon_hand.scenes.stations import COUPLING, ELASTIC, PULLEYS, Station
from tendon_hand.world.simulation import step_count
from tendon_hand.world.world import World

SCENES: dict[str, tuple[Station, ...]] = {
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
    world: World
    control: Callable[[World], None]
    """Moves targets, by the world's time alone. `step` calls it every tenth step."""

    @classmethod
    def load(cls, source: str | PathLike[str]) -> Self:
        """A ready-made scene by name, or a model file. An exported scene gets its controller back."""
        if isinstance(source, str) and source in SCENES:
            world = _build(source)
        elif Path(source).suffix or Path(source).is_file():
            world = World.load(source)
        else:
            raise InputError(unknown("scene", str(source), SCENES))
        stations = SCENES.get(world.name.removeprefix(_TITLE), ()) if world.name.startswith(_TITLE) else ()
        return cls(world, partial(_control, stations))

    def step(self, n: int = 1) -> None:
        n = step_count(n)
        while n:
            since_control = round(self.world.time / self.world.timestep) % _CONTROL_STEPS
            if since_control == 0:
                self.control(self.world)
            steps = min(n, _CONTROL_STEPS - since_control)
            self.world.step(steps)
            n -= steps


def _build(name: str) -> World:
    world = World(name=_TITLE + name, integrator=SCENES[name][0].integrator)
    x = -sum(station.width for station in SCENES[name]) / 2
    world.add_ground()
    for station in SCENES[name]:
        station.build(world, x)
        x += station.width
    _control(SCENES[name], world)
    return world


def _control(stations: tuple[Station, ...], world: World) -> None:
    tendons = world.tendons
    for station in stations:
        if station.control:
            station.control(world)
        for name, sway in station.servos.items():
            if name in tendons:  # it may have been removed since
                length, speed = sway.target(world.time)
                tendons[name].servo(length, kp=sway.kp, kv=sway.kv, speed=speed)
