import math

import numpy as np
import pytest
from library_support import G, saved

from tendon_hand import Box, Hinge, InputError, Slider, Sphere, World

CUBE = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)], dtype=float)
QUARTER_TURN = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])


@pytest.fixture
def space():
    return World(gravity=(0, 0, 0))


@pytest.mark.parametrize(
    "shape, size, center, moments, lowest",
    [
        ("sphere", [0.5], 0, [0.1] * 3, 0.5),
        ("box", [(1, 2, 0.5)], 0, [4.25 / 12, 1.25 / 12, 5 / 12], 0.25),
        ("cylinder", [1, 0.5], 0, [3.25 / 12, 3.25 / 12, 0.5], 0.25),
        ("capsule", [0.5, 1e-9], 0, [0.1] * 3, 0.5),
        ("cone", [1, 2], (0, 0, -0.5), [0.3, 0.3, 0.3], 1),
        ("mesh", [CUBE, 2], 1, [2 / 3] * 3, 0),
        ("compound", [[Box((1, 1, 1)), Box((1, 1, 1), position=(1, 0, 0))]], (0.5, 0, 0), [1 / 6, 5 / 12, 5 / 12], 0.5),
    ],
)
def test_each_shape_has_its_textbook_inertia_and_rests_on_the_ground(shape, size, center, moments, lowest):
    world = World()
    world.add_ground(height=-1)
    body = getattr(world, f"add_{shape}")("body", *size, mass=3, position=(0, 0, lowest - 1))
    assert body.mass == 3 and body.center_of_mass == pytest.approx(np.zeros(3) + center, abs=1e-6)
    assert body.inertia == pytest.approx(3 * np.diag(moments), rel=1e-3, abs=1e-6)
    world.step(400)
    assert body.position[2] == pytest.approx(lowest - 1, abs=1e-3)
    assert {contact.other for contact in body.contacts} == {"ground"}
    assert sum(contact.force for contact in body.contacts) == pytest.approx([0, 0, 3 * G], abs=0.05)
    assert world.bodies["ground"].contacts[0].normal == pytest.approx([0, 0, -1])


def test_a_mesh_comes_from_a_file(space, tmp_path):
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    assert space.add_mesh("good", saved(tmp_path, corners, "A.OBJ")).center_of_mass == pytest.approx([0.25] * 3)
    for path in (tmp_path / "missing.stl", saved(tmp_path, "words", "bad.stl")):
        with pytest.raises(InputError, match=path.name):
            space.add_mesh("bad", path)


def test_a_height_map_has_rows_along_x():
    world = World()
    heights = np.full((4, 6), -0.2)
    heights[2:, :3] = 0.5
    world.add_height_map("hills", heights, size=(5, 3), position=(0, 0, 1))
    balls = [world.add_sphere(f"{x} {y}", 0.1, position=(x, y, 1.7)) for x, y in ((-2, 1), (2, 1), (-2, -1))]
    world.step(1000)
    assert [ball.position[2] for ball in balls] == pytest.approx([1.6, 0.9, 0.9], abs=2e-3)


def test_a_kinematic_body_keeps_its_velocity_and_carries_a_load():
    world = World()
    world.add_ground()
    lift = world.add_box("lift", (2, 2, 0.2), kind="kinematic", velocity=(0, 0, 0.1), angular_velocity=(0, 0, 0.3))
    world.add_box("twin", (2, 2, 0.1), kind="kinematic", position=(1.5, 0, -0.1))
    crate = world.add_box("crate", (0.2, 0.2, 0.2), mass=50, position=(0, 0, 0.2))
    lift.apply_force((1e4, 0, 0))
    world.step(1000)
    assert (lift.kind, crate.kind, world.bodies["ground"].kind) == ("kinematic", "dynamic", "static")
    assert [*lift.position, *lift.angular_velocity] == pytest.approx([0, 0, 0.1, 0, 0, 0.3], abs=1e-8)
    assert crate.position[2] == pytest.approx(0.3, abs=1e-3)
    assert sum(contact.force[2] for contact in crate.contacts) == pytest.approx(50 * G, rel=1e-3)


def test_pose_points_momentum_and_energy():
    world = World()
    body = world.add_sphere("top", 0.1, mass=2, center_of_mass=(1, 0, 0), inertia=(2, 3, 4))
    body.angular_velocity, body.velocity = (1, 0, 2), (0, 0, 3)
    body.position, body.rotation = (1, 2, 3), QUARTER_TURN
    assert body.orientation == pytest.approx([math.sqrt(0.5), 0, 0, math.sqrt(0.5)])
    assert body.world_center_of_mass == pytest.approx([1, 3, 3])
    assert body.velocity_of((1, 0, 0)) == pytest.approx([-2, 0, 4])
    assert body.world_inertia == pytest.approx(np.diag([3, 2, 4]))
    assert [*body.momentum, *body.angular_momentum] == pytest.approx([-4, 0, 8, 3, 0, 8])
    assert (body.kinetic_energy, body.potential_energy) == pytest.approx((29.5, 6 * G))
    assert world.energy == pytest.approx(29.5 + 6 * G)
    body.inertia = tensor = [[2, 0.3, 0], [0.3, 3, -0.2], [0, -0.2, 4]]
    body.mass = 4
    assert body.inertia == pytest.approx(2 * np.array(tensor)) and body.velocity == pytest.approx([0, 0, 3])


def test_a_static_body_is_moved_but_takes_no_velocity(space):
    post = space.add_sphere("post", 0.1, kind="static")
    cord = space.add_tendon("cord", [post.point(), space.add_sphere("load", 0.1, position=(1, 0, 0)).point()])
    post.position = (-2, 0, 0)
    assert (cord.length, cord.reference_length) == (3, 1)
    with pytest.raises(InputError, match="kinematic"):
        post.velocity = (1, 0, 0)


def test_forces_add_up_and_last_one_step(space):
    body = space.add_sphere("ball", 0.1, mass=2, inertia=(1, 1, 1), orientation=QUARTER_TURN)
    body.apply_force((0, 0, 4))
    body.apply_force((0, 0, 2), at=(1, 0, 0))
    body.apply_torque((0, 0, 5))
    space.add_sphere("bystander", 0.1, position=(5, 0, 0))
    space.step(0)
    space.step(10)
    assert [*body.velocity, *body.angular_velocity] == pytest.approx([0, 0, 0.003, 0.002, 0, 0.005], abs=1e-12)


def test_linear_and_angular_damping_are_separate(space):
    options = {"mass": 2, "inertia": (0.5,) * 3, "center_of_mass": (0, 0, 0.2), "linear_damping": 2}
    body = space.add_sphere("ball", 0.1, velocity=(1, 0, 0), angular_velocity=(0, 0, 1), **options)
    body.angular_damping = 1
    space.step(1000)
    assert (body.linear_damping, body.angular_damping) == (2, 1)
    assert [*body.velocity, *body.angular_velocity] == pytest.approx([1 / math.e, 0, 0, 0, 0, math.e**-2], abs=4e-4)


@pytest.mark.parametrize("group, mask, rests", [(2, 2, False), (2, 1, True), (0, 0, False)])
def test_group_and_mask_choose_what_collides(group, mask, rests):
    world = World()
    world.add_ground()
    ball = world.add_sphere("ball", 0.1, position=(0, 0, 0.1))
    world.step(10)
    ball.collision_group, ball.collision_mask, ball.color = group, mask, (1, 0, 0.2)
    world.step(300)
    assert (ball.position[2] > 0) == rests and (ball.collision_group, ball.collision_mask) == (group, mask)
    assert ball.color == (1, 0, 0.2, 1) == pytest.approx(tuple(world.model.geom_rgba[-1]))


@pytest.mark.parametrize(
    "integrator, low, high",
    [("rk4", -1e-6, 1e-6), ("euler", 1e-3, 1), *((name, -1, 0) for name in ("implicitfast", "implicit", "discrete"))],
)
def test_the_integrator_decides_what_a_tumble_does_to_energy(integrator, low, high):
    world = World(gravity=(0, 0, 0), integrator=integrator)
    brick = world.add_box("brick", (0.1, 0.2, 0.4), angular_velocity=(5, 10, 5))
    start = brick.kinetic_energy
    world.step(2000)
    assert low < brick.kinetic_energy / start - 1 < high


def test_joints_have_anchors_springs_and_stops():
    world = World()
    cart = world.add_sphere("cart", 0.1, joint=Slider("lift", (0, 0, 1), stiffness=200, damping=40))
    pin = Hinge("swing", (0, 1, 0), anchor=(-1, 0, 0), limits=(-1, 0.5))
    bob = world.add_compound("bob", [Sphere(0.1)], parent=cart, position=(1, 0, 0), joint=pin)
    world.step(4000)
    sag = 2 * G / 200
    assert bob.position == pytest.approx([math.cos(0.5), 0, -sag - math.sin(0.5)], abs=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {"orientation": (0, 0, 0, 0)}, {"orientation": -np.eye(3)}, {"mass": 0}, {"mass": "heavy"}, {"mass": None},
        {"inertia": (1, 1, 0)}, {"inertia": [[1, 2, 0], [2, 1, 0], [0, 0, 1]]}, {"inertia": (1, 1, 3)},
        {"position": (0, 0)}, {"position": (0, 0, math.inf)}, {"kind": "fixed"}, {"collision_mask": -1},
        {"kind": "static", "velocity": (1, 0, 0)}, {"joint": "hinge"}, {"joint": Hinge("bad", (0, 0, 0))},
        {"joint": Slider("bad", (1, 0, 0), limits=(1, 0))}, {"parent": "world"}, {"linear_damping": -1},
    ],
    ids=str,
)  # fmt: skip
def test_an_impossible_body_is_refused(space, options):
    with pytest.raises(InputError, match="'bad'"):
        space.add_sphere("bad", 0.1, **options)
    assert space.model.nbody == 1


@pytest.mark.parametrize("name, value", [("orientation", (0, 0, 0, 0)), ("mass", -1), ("inertia", (1, -1, 1))])
def test_an_impossible_change_is_refused(space, name, value):
    with pytest.raises(InputError, match=name):
        setattr(space.add_sphere("ball", 0.1), name, value)
