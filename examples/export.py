"""A world goes on from its file as it would have."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tendon_hand import World

world = World()
load = world.add_sphere("load", radius=0.05, mass=1.0, position=(0, 0, 1))
route = [world.point(0, 0, 2), load.point()]
cord = world.add_tendon("cord", route, max_length=1.2, width=0.01, color=(0.1, 0.6, 0.9, 1))
cord.pull(2)
with TemporaryDirectory() as folder:
    world.export(Path(folder, "world.xml"))
    again = World.load(Path(folder, "world.xml"))
again.step(1000)
twin = again.tendons["cord"]
print(f"{twin.length:.3f} m, {twin.drive_tension:.1f} N, {twin.color}")
