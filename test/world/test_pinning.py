import numpy as np
import pytest

from tendon_hand import Hinge, InputError, World

G = 9.81


@pytest.fixture
def world():
    world = World()
    world.add_sphere("ball", 0.03, mass=0.2, position=(0, 0, 1)).pinned = True
    return world


def test_a_pinned_body_stays_through_edits_and_resets_and_then_falls_freely(world):
    ball = world.bodies["ball"]
    edits = (
        lambda: world.add_sphere("other", 0.1, position=(1, 0, 0)),
        lambda: setattr(ball, "mass", 3.0),
        lambda: setattr(world, "gravity", (0, 0, -2 * G)),
        lambda: world.restore(world.checkpoint()),
        world.reset,
    )
    for edit in edits:
        edit()
        world.advance(0.2)
        assert ball.pinned and ball.position == pytest.approx([0, 0, 1], abs=1e-9)
    ball.pinned = False
    world.advance(0.2)
    assert not ball.pinned and ball.velocity == pytest.approx([0, 0, -2 * G * 0.2])


def test_a_steady_force_moves_it_at_the_stated_speed_however_often_it_is_pinned(world):
    ball = world.bodies["ball"]
    ball.pinned = True
    world.add_sphere("other", 0.1, position=(1, 0, 0))
    for _ in range(100):
        ball.apply_force((1, 0, 0))
        world.step()
    assert ball.velocity == pytest.approx([1e-7 / 0.2, 0, 0])


def test_an_export_keeps_a_pin_and_a_new_body_of_its_name_has_none(world, tmp_path):
    world.export(tmp_path / "world.xml")
    loaded = World.load(tmp_path / "world.xml")
    (host := World()).add_mechanism(tmp_path / "world.xml")
    for each, name in ((loaded, "ball"), (host, "world/ball")):
        each.advance(0.1)
        assert each.bodies[name].position == pytest.approx([0, 0, 1], abs=1e-9)
    loaded.bodies["ball"].pinned = False
    world.bodies["ball"].remove()
    world.add_sphere("ball", 0.03, position=(0, 0, 1))
    for each in (world, loaded):
        each.advance(0.1)
        assert np.allclose(each.bodies["ball"].velocity, [0, 0, -0.1 * G])


def test_only_a_free_body_can_be_pinned(world):
    door = world.add_box("door", (1, 1, 1), position=(3, 0, 0), joint=Hinge("hinge", (0, 0, 1)))
    with pytest.raises(InputError, match="no free joint"):
        door.pinned = True
    assert not door.pinned
