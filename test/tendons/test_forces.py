"""Springs, dampers, friction, armature and drives, against closed forms."""

import math

import numpy as np
import pytest
from library_support import ALONG_Y, G, hanging, trace

from tendon_hand import Slider, World


@pytest.mark.parametrize(
    "rest, length, tension",
    [
        ((0, 1), 1.1, 10), ((0, 1), 0.9, 0), ((1, math.inf), 1.1, 0), ((1, math.inf), 0.9, -10),
        (1, 0.9, -10), ((0.95, 1.05), 1.0, 0), ((0.95, 1.05), 1.1, 5),
    ],
)  # fmt: skip
def test_a_spring_is_slack_in_its_interval(rest, length, tension):
    world, load, cord = hanging(length, gravity=0, stiffness=100, rest=rest)
    assert (cord.tension, cord.energy) == pytest.approx((tension, tension**2 / 200))
    world.step()
    assert load.velocity[2] == pytest.approx(tension * 0.001)


def test_a_spring_is_by_default_slack_up_to_its_first_length():
    _, _, cord = hanging(1.3, stiffness=100)
    assert cord.rest == pytest.approx((0, 1.3))


@pytest.mark.parametrize("slack_damping, speed", [(True, math.exp(-1)), (False, 1)])
def test_the_damper_acts_while_slack_unless_switched(slack_damping, speed):
    world, _, cord = hanging(gravity=0, speed=1, stiffness=100, rest=(0, 5), damping=2, slack_damping=slack_damping)
    world.step(500)
    assert cord.speed == pytest.approx(speed, rel=2e-3)


def test_a_damper_needs_no_spring():
    world, _, cord = hanging(damping=20)
    world.step(1000)
    assert (cord.speed, cord.tension) == pytest.approx((G / 20, G), rel=1e-4)


@pytest.mark.parametrize("friction, speed", [(12, 0), (4, G - 4)])
def test_dry_friction_holds_or_drags(friction, speed):
    world, _, cord = hanging(friction=friction)
    world.step(1000)
    assert (cord.speed, cord.tension) == pytest.approx((speed, min(friction, G)), abs=1e-3)


def atwood(heavy=2.0, friction=0.0, **properties):
    world = World()
    post = world.add_cylinder("post", 0.5, 0.2, orientation=ALONG_Y, kind="static")
    left = world.add_sphere("left", 0.05, mass=1, position=(-0.5, 0, -3))
    right = world.add_sphere("right", 0.05, mass=heavy, position=(0.5, 0, -3))
    route = [left.point(), post.wrap(side=(0, 0, 1), friction=friction), right.point()]
    return world, left, right, world.add_tendon("cord", route, **properties)


def test_armature_acts_on_a_wrapped_route_between_two_bodies():
    world, left, right, cord = atwood(armature=0.5)
    world.step(200)
    tension = 0.5 * 2 * G / (1 + 0.5 * (1 + 1 / 2))  # from T = m·L'' and L'' = 2g - T/1 - T/2
    assert cord.tension == pytest.approx(tension, rel=1e-3)
    assert (left.velocity[2], right.velocity[2]) == pytest.approx([0.2 * (tension / m - G) for m in (1, 2)], rel=1e-3)


def test_armature_added_in_motion_starts_at_the_cords_speed():
    world, _, cord = hanging(speed=1)
    world.step(100)
    cord.armature = 1.0
    world.step(100)
    assert cord.speed == pytest.approx(1 + 0.1 * G + 0.05 * G, rel=1e-3)


def test_capstan_friction_at_a_wrap_follows_eytelwein():
    world, left, right, cord = atwood(heavy=4, friction=0.2)
    cord.pull(5)
    world.step(100)
    before = np.array([left.velocity[2], right.velocity[2]])
    world.step(100)
    ends = (1, 4) * ((np.array([left.velocity[2], right.velocity[2]]) - before) / 0.1 + G)
    assert ends[0] == pytest.approx(5, rel=1e-3) and cord.tension == pytest.approx(5)
    assert ends[1] / ends[0] == pytest.approx(math.exp(0.2 * math.pi), rel=1e-3)


def test_capstan_friction_at_a_point_follows_eytelwein():
    world = World(gravity=(0, 0, 0))
    load = world.add_sphere("load", 0.05, position=(0, 0, -1))
    world.add_tendon("cord", [world.point(1, 0, 0), world.point(0, 0, 0, friction=0.3), load.point()]).pull(2)
    world.step(100)
    assert load.velocity[2] == pytest.approx(0.2 * math.exp(-0.3 * math.pi / 2), rel=1e-3)


def test_a_servo_tracks_a_moving_target():
    world, _, cord = hanging()
    for _ in range(1500):
        cord.servo(1 - 0.2 * world.time, kp=200, kv=25, speed=-0.2, feedforward=G)
        world.step()
    assert (cord.length, cord.speed) == pytest.approx((0.7, -0.2), abs=1e-4)


def test_activation_filters_the_feedforward_alone():
    world, _, cord = hanging(gravity=0, mass=1e9, activation_time=0.05)
    cord.servo(0.9, kp=30, feedforward=10)
    assert cord.tension == pytest.approx(3 + 10 * (1 - math.exp(-0.001 / 0.05)))  # the filter leads by its step
    world.step(49)
    assert cord.tension == pytest.approx(3 + 10 * (1 - math.exp(-1)), rel=1e-6)


def test_a_filter_added_later_starts_from_the_present_pull():
    world, _, cord = hanging()
    cord.pull(G)
    world.step(10)
    cord.activation_time = 0.5
    world.step(100)
    assert cord.speed == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("activation_time", [0, 0.05])
def test_bounds_hold_for_the_force_that_the_body_feels(activation_time):
    world, load, cord = hanging(1.2, max_tension=30, activation_time=activation_time)
    cord.servo(0.8, kp=1e5, kv=300, feedforward=G)
    felt = np.diff(trace(world, 1500, lambda: load.velocity[2])) / 0.001 + G
    assert (felt.min(), felt.max()) == pytest.approx((0, 30), abs=1e-6)


def test_bounds_clamp_the_drive_alone_and_can_be_raised():
    _, _, cord = hanging(1.1, stiffness=100, rest=(0, 1), max_tension=4)
    cord.pull(5)
    assert (cord.tension, cord.drive_tension) == pytest.approx((14, 4))
    cord.max_tension = 20
    assert cord.drive_tension == pytest.approx(5)


def test_a_cord_pushes_only_when_allowed():
    _, _, cord = hanging()
    cord.pull(-3)
    assert cord.tension == 0
    cord.min_tension = -2
    assert cord.tension == -2


def test_a_mixed_route_shares_its_tension_between_points_and_joints():
    world = World(gravity=(0, 0, 0))
    load = world.add_sphere("load", 0.05, position=(0, 0, -1))
    cart = world.add_sphere("cart", 0.05, position=(1, 0, 0), joint=Slider("x", (1, 0, 0)))
    cart.joint.position = 0.2
    cord = world.add_tendon("cord", [world.point(0, 0, 0), load.point(), cart.joint.term(0.5)])
    assert cord.length == pytest.approx(1.1)
    cord.pull(4)
    world.step(100)
    assert (load.velocity[2], cart.joint.velocity, cord.tension) == pytest.approx((0.4, -0.2, 4), rel=2e-3)
    cord.min_tension = -100
    cord.servo(0.9, kp=200, kv=25)
    world.step(2000)
    assert -load.position[2] + 0.5 * cart.joint.position == pytest.approx(0.9, rel=1e-4)
    cord.pull(-5)
    cord.max_length = 1.0
    world.step(2000)
    assert (cord.length, cord.limit_tension) == pytest.approx((1.0, 5), rel=1e-3)


@pytest.mark.parametrize("holder", ["spring", "limit", "lock", "motor", "coupling", "friction"])
def test_four_cords_share_a_load_whatever_holds_it(holder):
    world = World()
    load = world.add_box("load", (0.4, 0.4, 0.1), mass=2)
    corners = [(x, y) for x in (-0.2, 0.2) for y in (-0.2, 0.2)]
    cords = [world.add_tendon(f"{x} {y}", [world.point(x, y, 1), load.point(x, y, 0)]) for x, y in corners]
    for cord in cords:
        {
            "spring": lambda cord: cord.update(stiffness=500, rest=(0, 1), damping=20),
            "limit": lambda cord: cord.update(max_length=1),
            "lock": lambda cord: cord.lock(),
            "motor": lambda cord: cord.servo(1, kp=500, kv=20),
            "coupling": lambda cord: world.add_coupling(cord.name, cord),
            "friction": lambda cord: cord.update(friction=10),
        }[holder](cord)
    world.step(1500)
    assert [cord.tension for cord in cords] == pytest.approx([4.905] * 4, rel=1e-3)
