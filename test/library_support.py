"""Small worlds that the library's tests share."""

import numpy as np

from tendon_hand import Branch, Hinge, Slider, World

G = 9.81
ALONG_Y = (1, 1, 0, 0)
INTEGRATORS = ("implicitfast", "implicit", "discrete", "euler")


def hanging(length=1.0, gravity=G, mass=1.0, integrator="implicitfast", speed=0.0, **properties):
    """A load on a vertical cord, which is lengthening at `speed`."""
    world = World(gravity=(0, 0, -gravity), integrator=integrator)
    load = world.add_sphere("load", 0.05, mass=mass, position=(0, 0, -length), velocity=(0, 0, -speed))
    return world, load, world.add_tendon("cord", [world.point(0, 0, 0), load.point()], **properties)


def trace(world, steps, read, every=1):
    samples = []
    for _ in range(steps // every):
        world.step(every)
        samples.append(read())
    return np.array(samples)


def arm(**options):
    """An arm, a slider and a free ball, with a tendon of each kind of route, none of which has any property yet."""
    world = World(**options)
    ghost = {"collision_group": 0, "collision_mask": 0}
    upper = world.add_box("upper", (0.6, 0.1, 0.1), center_of_mass=(0.2, 0, 0), joint=Hinge("a", (0, 1, 0)), **ghost)
    fore = world.add_sphere(
        "fore", 0.08, parent=upper, position=(0.6, 0, 0), center_of_mass=(0.02, 0, 0), inertia=(0.02,) * 3,
        joint=Hinge("b", (0, 1, 0)), **ghost,
    )  # fmt: skip
    cart = world.add_box("cart", (0.1, 0.1, 0.1), position=(-1, 0.1, 0), joint=Slider("c", (0, 0, 1)), **ghost)
    ball = world.add_sphere("ball", 0.2, position=(1.5, 0.3, -0.5), **ghost)
    post = world.add_cylinder("post", 0.2, 1, position=(-0.3, 0, 1), orientation=ALONG_Y, kind="static", **ghost)
    globe = world.add_sphere("globe", 0.2, position=(1, 0, 1), kind="static", **ghost)
    routes = {
        "straight": [world.point(0, 0, 2), upper.point(0.3, 0, 0.05), fore.point(0.3, 0, 0.05)],
        "cylinder": [cart.point(), post.wrap(side=(-0.3, 0, 2)), upper.point(0.3, 0, 0)],
        "branched": [fore.point(0.2), globe.wrap((1, 0, 2)), ball.point(0.1), Branch(2), cart.point(), ball.point()],
        "fixed": [upper.joint.term(0.3), fore.joint.term(-0.1), cart.joint.term()],
        "mixed": [world.point(2, 0, 0), fore.point(0.2), upper.joint.term(0.1), cart.joint.term(-0.5)],
    }
    for name, route in routes.items():
        world.add_tendon(name, route)
    return world


ROBOT = """
<mujoco>
  <default><tendon width="0.02"/></default>
  <worldbody>
    <site name="top" pos="0 0 1"/>
    <body name="link" pos="0 0 0">
      <joint name="lift" type="slide" axis="0 0 1"/><geom size="0.1" mass="2"/><site name="hook"/>
      <body pos="0.5 0 0">
        <joint name="swing" axis="0 1 0" range="-90 90"/><geom size="0.1" pos="0.2 0 0" mass="0.5"/>
      </body>
    </body>
  </worldbody>
  <tendon>
    <spatial name="hoist" stiffness="300 200 100" damping="30 4" springlength="0 0.95" armature="0.2">
      <site site="top"/><site site="hook"/>
    </spatial>
    <fixed name="bend" stiffness="4" damping="0.3" frictionloss="0.01" range="-1 0.05">
      <joint joint="swing" coef="1"/>
    </fixed>
    <fixed><joint joint="lift" coef="1"/></fixed>
  </tendon>
  <actuator>
    <motor name="winder" tendon="hoist" gear="-3" damping="0.1"/>
    <position name="bender" tendon="bend" kp="2" gear="0.5"/>
  </actuator>
  <sensor><tendonpos tendon="hoist"/><actuatorfrc actuator="winder"/></sensor>
  <keyframe><key name="up" qpos="0.1 0"/></keyframe>
</mujoco>
"""


def saved(folder, text=ROBOT, name="robot.xml"):
    (folder / name).write_text(text)
    return folder / name
