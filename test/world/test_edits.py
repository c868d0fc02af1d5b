import numpy as np
import pytest
from library_support import G, arm, hanging, saved

from tendon_hand import Branch, Hinge, InputError, SimulationError, World

SETTINGS = {
    "stiffness": 40, "rest": (0.2, 0.9), "damping": 3, "friction": 0.2, "min_length": 0.5, "max_length": 1.05,
    "margin": 0.01, "compliance": 1e-4, "correction_rate": 5, "width": 0.02, "color": (0, 1, 0, 0),
    "armature": 0.2, "max_tension": 0.5, "min_tension": 0.2, "activation_time": 0.1,
}  # fmt: skip


@pytest.mark.parametrize("last", SETTINGS)
def test_an_edit_to_a_compiled_world_is_as_if_it_was_built_so(last):
    built, _, first = hanging(**SETTINGS)
    edited, _, second = hanging(**{name: value for name, value in SETTINGS.items() if name != last})
    assert second.tension is not None  # compiles it, and makes a reader that the edit outdates
    setattr(second, last, SETTINGS[last])
    assert getattr(second, last) == SETTINGS[last]
    for world, cord in ((built, first), (edited, second)):
        world.reset()
        cord.pull(1)
        world.step(400)
    assert (second.length, second.tension) == pytest.approx((first.length, first.tension), rel=1e-9)


def test_a_hidden_cord_keeps_its_physics():
    world, _, cord = hanging(max_length=1, color=(1, 0, 0, 0))
    world.step(200)
    assert cord.tension == pytest.approx(G, rel=1e-4) and world.model.tendon_rgba[0, 3] == 0


@pytest.mark.parametrize(
    "changes",
    [
        {"stiffness": -1}, {"damping": np.nan}, {"rest": (2, 1)}, {"rest": "long"}, {"rest": None}, {"min_length": 3},
        {"max_length": 0}, {"max_tension": -1}, {"color": (2, 0, 0)}, {"stifness": 1}, {"enabled": "no"},
        {"slack_damping": False, "rest": 1}, {"correction_rate": 0}, {"min_length": 1.9, "margin": 0.2},
    ],
    ids=str,
)  # fmt: skip
def test_a_refused_edit_changes_nothing(changes):
    _, _, cord = hanging(max_length=2)
    with pytest.raises(InputError, match="tendon 'cord'"):
        cord.update(friction=5, **changes)
    assert (cord.friction, cord.max_length) == (0, 2)


def test_a_refused_route_adds_nothing():
    world, load, _ = hanging()
    top, hook, stranger = world.point(0, 0, 0), load.point(), hanging()[1]
    rough = world.point(1, 0, 0, friction=0.1)
    routes = [
        [], [top], [top, load.wrap()], [top, hook, Branch(2)], [top, hook, Branch(0), top, hook], [top, (0, 0, 1)],
        [top, stranger.point()], [rough, hook], [top, rough, hook, Branch(), top, hook], [top, "nowhere"], top,
    ]  # fmt: skip
    for route in routes:
        with pytest.raises(InputError, match="tendon 'new'"):
            world.add_tendon("new", route)
    with pytest.raises(InputError, match="does not feel a limit"):
        world.add_tendon("new", [top, rough, hook], max_length=3)
    for name in ("cord", "", "a:b", None, "line\nbreak"):
        with pytest.raises(InputError, match="name"):
            world.add_tendon(name, [top, hook])
    assert (world.model.ntendon, world.model.nsite) == (1, 2)


def test_state_and_commands_survive_structural_edits():
    worlds = [hanging(activation_time=0.2, armature=0.1) for _ in range(2)]
    for world, _, cord in worlds:
        cord.servo(0.8, kp=50, kv=5, feedforward=G)
        world.step(100)
    (plain, _, expected), (world, load, cord) = worlds
    other = world.add_sphere("other", 0.1, position=(5, 0, 0))
    cord.name = "rope"
    world.add_tendon("cord", [world.point(5, 0, 1), other.point()], armature=0.3).pull(3)
    world.step(100)
    other.remove()
    world.step(100)
    plain.step(200)
    assert list(world.tendons) == ["rope"] and world.tendons["rope"] == cord and world.time == plain.time
    assert (-load.position[2], cord.tension) == pytest.approx((expected.length, expected.tension), rel=1e-5)


def test_a_disabled_tendon_exerts_nothing_and_comes_back_as_it_was():
    world, load, cord = hanging(**SETTINGS)
    cord.pull(1)
    cord.lock()
    world.step(100)
    cord.enabled = False
    before = load.velocity[2]
    world.step(50)
    assert cord.tension == 0 and load.velocity[2] - before == pytest.approx(-0.05 * G)
    cord.enabled = True
    world.step(3000)
    assert (cord.stiffness, cord.drive_tension, cord.tension) == pytest.approx((40, 0.5, G), rel=1e-4)


def test_a_loaded_tendon_is_disabled_renamed_and_removed_with_all_that_is_on_it(tmp_path):
    world = World.load(saved(tmp_path))
    hoist = world.tendons["hoist"]
    world.actuate("winder", 2)
    world.step(50)
    tension = hoist.tension
    hoist.enabled = False
    assert hoist.tension == 0
    hoist.name = "crane"
    hoist.enabled = True
    assert hoist.tension == pytest.approx(tension, rel=1e-3)
    hoist.remove()
    assert (world.model.ntendon, world.model.nu, world.model.nsensor) == (2, 1, 0)


@pytest.mark.parametrize(
    "body, left", [("post", 4), ("cart", 1), ("upper", 0), ("fore", 1), ("ball", 4)]
)  # fmt: skip
def test_a_body_takes_its_tendons_with_it(body, left):
    world = arm()
    for tendon in world.tendons.values():
        tendon.update(armature=0.1, max_tension=5)
    world.step(20)
    world.bodies[body].remove()
    world.step(20)
    assert len(world.tendons) == world.model.nu == left


def test_stale_handles_say_so_even_when_the_name_is_used_again():
    world, load, cord = hanging(speed=1)
    joint = world.add_sphere("child", 0.1, parent=load, joint=Hinge("pin", (1, 0, 0))).joint
    world.step(10)
    load.remove()
    again = world.add_sphere("load", 0.1)
    world.add_tendon("cord", [world.point(0, 0, 1), again.point()])
    for use in (lambda: cord.length, lambda: cord.pull(1), cord.remove, lambda: load.mass, lambda: joint.position):
        with pytest.raises(InputError, match="no longer in its world"):
            use()
    assert "removed" in repr(cord) and not again.velocity.any()
    with pytest.raises(InputError, match="Did you mean 'cord'"):
        world.tendons["cords"]


def test_a_divergence_raises_until_reset():
    world, load, _ = hanging(stiffness=1e9, rest=0.5)
    with pytest.raises(SimulationError):
        world.step(1000)
    with pytest.raises(SimulationError):
        load.position  # noqa: B018
    world.reset()
    assert load.position[2] == -1


def test_reading_does_not_change_what_is_simulated():
    (watched, _, cord), (plain, _, _) = hanging(**SETTINGS), hanging(**SETTINGS)
    for _ in range(300):
        watched.step()
        assert cord.tension > 0
    plain.step(300)
    assert watched.data.qpos.tobytes() == plain.data.qpos.tobytes()
