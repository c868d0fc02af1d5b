"""Equal limits make a rod of a cord, until it is released."""

from tendon_hand import World

world = World()
bob = world.add_sphere("bob", radius=0.05, mass=1.0, position=(0, 0, 0.5), velocity=(0.4, 0, 0))
rod = world.add_tendon("rod", [world.point(0, 0, 2), bob.point()], min_length=1.5, max_length=1.5)
world.step(2000)
held = rod.length
rod.release()
world.step(500)
print(f"held at {held:.4f} m, then fell to {rod.length:.1f} m")
