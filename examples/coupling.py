"""One tendon shortens by 0.65 of what another pays out."""

from tendon_hand import World

world = World(gravity=(0, 0, 0))
first = world.add_sphere("first", radius=0.05, mass=1.0, position=(1, 0, 0))
second = world.add_sphere("second", radius=0.05, mass=1.0, position=(1, 1, 0))
a = world.add_tendon("a", [world.point(0, 0, 0), first.point()], min_tension=-100)  # it may push
b = world.add_tendon("b", [world.point(0, 1, 0), second.point()])
world.add_coupling("gearing", b, a, coefficients=(0, -0.65))
a.servo(a.reference_length + 0.2, kp=100, kv=20)
world.step(3000)
print(f"b changed by {b.length - b.reference_length:.3f} m")
