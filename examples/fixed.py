"""A fixed tendon is a weighted sum of joints: here, a differential."""

from tendon_hand import Slider, World

world = World(gravity=(0, 0, 0))
x = world.add_sphere("first", radius=0.05, mass=1.0, joint=Slider("x", axis=(1, 0, 0))).joint
y = world.add_sphere("second", radius=0.05, mass=1.0, position=(0, 1, 0), joint=Slider("y", axis=(0, 1, 0))).joint
differential = world.add_tendon("differential", [x.term(1), y.term(0.5)])
differential.servo(0.5, kp=200, kv=20)
world.step(2000)
print(f"x = {x.position:.3f}, y = {y.position:.3f}")
