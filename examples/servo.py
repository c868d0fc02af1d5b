"""A winch lifts a load to a length, with the weight as feed-forward."""

from tendon_hand import World

world = World()
load = world.add_sphere("load", radius=0.05, mass=1.0, position=(0, 0, 0.8))
cord = world.add_tendon("cord", [world.point(0, 0, 2), load.point()], max_tension=30, activation_time=0.05)
cord.servo(0.8, kp=200, kv=25, feedforward=9.81)
world.step(3000)
print(f"{cord.length:.4f} m")
