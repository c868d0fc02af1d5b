"""What holds for all inputs."""

import math

import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from library_support import ALONG_Y, arm, hanging, saved, trace

from tendon_hand import Branch, InputError, World
from tendon_hand.tendons.readings import moment_arms

seeds = st.integers(0, 2**32 - 1)


def shaken(seed, **options):
    world, random = arm(**options), np.random.default_rng(seed)
    for joint in world.joints.values():
        joint.position, joint.velocity = random.uniform(-0.4, 0.4, 2)
    world.bodies["ball"].orientation = random.normal(size=4)
    return world, random


@given(seeds)
def test_moment_arms_are_finite_differences_of_length(seed):
    world, _ = shaken(seed)
    ball = world.bodies["ball"]
    for tendon in world.tendons.values():
        arms, length = tendon.moment_arms, tendon.length
        assert set(arms) <= {"a", "b", "c", "ball"}
        for name, joint in world.joints.items():
            joint.position += 1e-7
            assert (length - tendon.length) / 1e-7 == pytest.approx(arms.get(name, 0), abs=1e-5)
            joint.position -= 1e-7
        ball.position += (0, 0, 1e-7)
        assert (length - tendon.length) / 1e-7 == pytest.approx(arms.get("ball", [0] * 3)[2], abs=1e-5)
        ball.position -= (0, 0, 1e-7)


@given(seeds)
def test_the_drawn_path_is_as_long_as_the_tendon(seed):
    world, _ = shaken(seed)
    for name, shares in {"straight": [1], "cylinder": [1], "branched": [1, 0.5], "fixed": []}.items():
        tendon = world.tendons[name]
        strands = [np.linalg.norm(np.diff(strand, axis=0), axis=1).sum() for strand in tendon.path]
        assert len(strands) == len(shares)
        assert tendon.is_fixed or np.dot(strands, shares) == pytest.approx(tendon.length, rel=1e-4)


def test_pulleys_in_a_row_have_the_length_of_their_tangents_and_arcs():
    world = World()
    first, second, askew = (
        world.add_cylinder(f"at {x}", 0.1, 0.1, position=(x, 0, 0), orientation=turn, kind="static")
        for x, turn in ((0, ALONG_Y), (1, ALONG_Y), (2, (1, 0, 0, 0)))
    )
    load = world.add_sphere("load", 0.05, position=(1.1, 0, -1))
    start = [world.point(-0.1, 0, -1), first.wrap((0, 0, 1))]
    with pytest.raises(InputError, match="parallel"):
        world.add_tendon("cord", [*start, askew.wrap((2, 1, 0)), load.point()])
    cord = world.add_tendon("cord", [*start, second.wrap((1, 0, 1)), load.point()])
    drawn = np.linalg.norm(np.diff(cord.path[0], axis=0), axis=1).sum()
    assert (cord.length, drawn) == pytest.approx([3 + 0.1 * math.pi] * 2, rel=1e-4)


@given(seeds, st.booleans())
def test_a_pull_only_spring_or_drive_never_pushes(seed, driven):
    random = np.random.default_rng(seed)
    world, load, cord = hanging(5, gravity=0, speed=random.uniform(-3, 3))
    if driven:
        kp, kv, speed, feedforward = random.uniform([0, 0, -2, -20], [2000, 100, 2, 20])
        cord.servo(random.uniform(4.8, 5.2), kp=kp, kv=kv, speed=speed, feedforward=feedforward)
    else:
        stiffness, damping, rest = random.uniform([1, 0, 4.8], [2000, 100, 5.2])
        cord.update(stiffness=stiffness, damping=damping, rest=(0, rest), slack_damping=False)
    velocities, tensions = trace(world, 150, lambda: (load.velocity[2], cord.tension)).T
    assert tensions.min() >= 0 and np.diff(velocities).min() >= -1e-12


def passive(world, random):
    for tendon in world.tendons.values():
        length = tendon.length
        tendon.update(
            stiffness=random.uniform(0, 50), rest=length + np.sort(random.uniform(-0.1, 0.1, 2)),
            damping=random.uniform(0.2, 2), friction=random.choice([0, 0.2]), armature=random.choice([0, 0.1]),
            max_length=length + random.uniform(0, 0.1), min_length=length - random.uniform(0, 0.1),
        )  # fmt: skip


@given(seeds)
def test_a_passive_world_never_gains_energy(seed):
    world, random = shaken(seed)
    world.bodies["globe"].remove()  # a cord can slip off a sphere, and its length then jumps
    ball, cart = world.bodies["ball"], world.bodies["cart"]
    world.add_tendon("branched", [world.point(1, 0, 1), ball.point(0.1), Branch(2), cart.point(), ball.point()])
    passive(world, random)
    start = world.energy
    energies = trace(world, 1000, lambda: world.energy, every=10)
    # A step's truncation moves the energy by a little either way; these worlds hold tens of joules.
    assert energies.max() <= start + 1e-3 and np.diff(energies).max() < 5e-3 and energies[-1] < start


def unexplained(world):
    """The joint forces that the engine applies beyond what the tensions account for."""
    model, data = world.model, mujoco.MjData(world.model)
    mujoco.mj_copyData(data, model, world.data)
    mujoco.mj_forward(model, data)
    arms = moment_arms(model, data)
    explained = sum(arms[model.tendon(name).id] * tendon.tension for name, tendon in world.tendons.items())
    return data.qfrc_passive + data.qfrc_actuator + data.qfrc_constraint - explained


@given(seeds)
def test_tensions_account_for_every_force_on_the_joints(seed):
    world, random = shaken(seed)
    world.tendons["mixed"].remove()
    passive(world, random)
    for tendon in world.tendons.values():
        tendon.armature = 0
    world.tendons["cylinder"].servo(1.5, kp=5, kv=1)
    world.add_coupling("cam", world.tendons["straight"], world.tendons["fixed"], (0, 0.5, 1), compliance=0.01)
    world.step(300)
    assert np.abs(unexplained(world)).max() < 1e-8


def test_the_tension_of_a_loaded_tendon_obeys_newton(tmp_path):
    world = World.load(saved(tmp_path))
    world.actuate("winder", 2)
    world.actuate("bender", 0.3)
    for _ in range(20):
        world.step(17)
        model, data = world.model, world.data
        mujoco.mj_forward(model, data)
        # The engine has armature in its mass matrix, and so in none of its forces.
        assert unexplained(world) == pytest.approx([0.2 * data.qacc[0], 0], abs=1e-5)
    assert world.tendons["hoist"].drive_tension == pytest.approx(6)
