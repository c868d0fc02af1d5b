"""An elastic cord that is slack up to 1 m carries a load."""

from tendon_hand import World

world = World()
load = world.add_sphere("load", radius=0.05, mass=1.0, position=(0, 0, 0.8))
route = [world.point(0, 0, 2), load.point()]
cord = world.add_tendon("cord", route, stiffness=200, rest=(0, 1.0), damping=12)
cord.update(friction=0.05, armature=0.1, max_length=1.8)
world.step(4000)
print(f"{cord.length:.3f} m, {cord.tension:.2f} N")
