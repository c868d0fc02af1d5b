"""One cord joins two loads over a cylinder, and a branch pulls a third half as hard."""

from tendon_hand import Branch, World

world = World(gravity=(0, 0, 0))
post = world.add_cylinder("post", radius=0.5, height=0.4, position=(0, 0, 2), orientation=(1, 1, 0, 0), kind="static")
left = world.add_sphere("left", radius=0.05, mass=1.0, position=(-0.5, 0, 0))
right = world.add_sphere("right", radius=0.05, mass=1.0, position=(0.5, 0, 0))
third = world.add_sphere("third", radius=0.05, mass=1.0, position=(2, 0, 0))
over = [left.point(), post.wrap(side=(0, 0, 3)), right.point()]
cord = world.add_tendon("cord", [*over, Branch(2), world.point(2, 0, 2), third.point()])
cord.pull(4)
world.step()
print(*(f"{load.velocity[2]:.3f}" for load in (left, right, third)), "m/s")
