"""A limit stops a load, with no bounce."""

from tendon_hand import World

world = World(gravity=(0, 0, 0))
load = world.add_sphere("load", radius=0.05, mass=1.0, position=(1, 0, 0), velocity=(2, 0, 0))
cord = world.add_tendon("cord", [world.point(0, 0, 0), load.point()], max_length=1.2)
world.step(200)
print(f"stopped at {cord.length:.2f} m")
