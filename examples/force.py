"""A drive gives no more than its bound."""

from tendon_hand import World

world = World(gravity=(0, 0, 0))
load = world.add_sphere("load", radius=0.05, mass=1.0, position=(1, 0, 0))
cord = world.add_tendon("cord", [world.point(0, 0, 0), load.point()], max_tension=4)
cord.pull(5)
world.step(100)
print(f"{cord.tension:.1f} N, {cord.speed:.3f} m/s")
