"""What the tendon library costs over the bare engine, and how building scales.

    python benchmarks/library.py

Each figure is the best CPU time of several interleaved runs. Exits 1 if a target is missed.
"""

import sys
from functools import partial

import mujoco
from table import Row, best_times, print_table

from tendon_hand import Scene, World

STEPS = 1000
MAX_STEP_RATIO = 1.1
MAX_BUILD_RATIO = 15.0  # for ten times the tendons


def step_times(n: int) -> list[float]:
    """Of the same steps of the scene `all`, `n` at a call: ours, and then the engine's."""
    scene = Scene.load("all")
    scene.step(500)
    world = scene.world
    checkpoint = scene.world.checkpoint()

    def ours() -> None:
        for _ in range(STEPS // n):
            world.step(n)

    def bare() -> None:
        model = world.model
        data = world.data
        for _ in range(STEPS // n):
            mujoco.mj_step(model, data, n)

    return best_times([ours, bare], 25, partial(world.restore, checkpoint))


def build(tendons: int, per_load: int) -> None:
    """Up to and including the first step, which compiles."""
    world = World()
    for at in range(tendons):
        if at % per_load == 0:
            load = world.add_sphere(f"load{at}", 0.05, position=(at, 0, 0))
        cord = world.add_tendon(f"cord{at}", [world.point(at, 0, 1), load.point()], stiffness=10, max_length=2e3)
        cord.pull(0.1)
    world.step()


def rows() -> list[Row]:
    found = []
    for n in (1, 1000):
        ours, bare = step_times(n)
        detail = f"{1e6 * ours / STEPS:.1f} and {1e6 * bare / STEPS:.1f} µs a step"
        found.append(Row(f"World.step({n}) on `all`", "the bare engine", ours / bare, MAX_STEP_RATIO, detail=detail))
    for per_load, layout in ((10, "ten to a load"), (1, "a load each")):
        small, large = best_times([partial(build, count, per_load) for count in (100, 1000)], 5)
        detail = f"{1e3 * large:.0f} and {1e3 * small:.0f} ms"
        found.append(Row(f"building 1,000 tendons, {layout}", "100", large / small, MAX_BUILD_RATIO, detail=detail))
    return found


if __name__ == "__main__":
    sys.exit(print_table(rows()))
