"""Three straight cords: a lock, a spring and a pull."""

from tendon_hand import World

world = World(gravity=(0, 0, 0))
loads = [world.add_sphere(f"load{y}", radius=0.05, mass=1.0, position=(1, y, 0)) for y in range(3)]
routes = [[world.point(0, y, 0), load.point()] for y, load in enumerate(loads)]
rod = world.add_tendon("rod", routes[0])
spring = world.add_tendon("spring", routes[1], stiffness=100, rest=0.9)
winch = world.add_tendon("winch", routes[2])
rod.lock()
loads[0].velocity = (1, 0, 0)
winch.pull(4)
stretched = spring.tension
world.step(100)
print(f"{rod.length:.3f} m, {stretched:.1f} N, {winch.speed:.3f} m/s")
