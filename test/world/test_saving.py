import mujoco
import numpy as np
import pytest
from library_support import ROBOT, G, arm, hanging, saved

from support import replace_in
from tendon_hand import Hinge, InputError, Slider, World
from tendon_hand.tendons.checks import DRIVE_PROPERTIES, PROPERTIES

INERTIA = '<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>'
URDF = f"""<?xml version="1.0"?>
<robot name="pendulum">
  <link name="base"><inertial><mass value="1"/>{INERTIA}</inertial></link>
  <link name="rod">
    <inertial><origin xyz="1 0 0"/><mass value="2"/>{INERTIA}</inertial>
  </link>
  <joint name="pin" type="continuous"><parent link="base"/><child link="rod"/><axis xyz="0 1 0"/></joint>
</robot>
"""


@pytest.fixture
def busy():
    """A world in motion that uses nearly everything."""
    world = arm()
    straight, cylinder, branched, fixed, mixed = world.tendons.values()
    straight.update(stiffness=30.123456789, damping=1, slack_damping=False, color=(0.1, 0.2, 0.3, 0.4), width=0.03)
    cylinder.update(armature=0.1, activation_time=0.05, max_tension=9)
    cylinder.servo(2.0, kp=40, kv=3, speed=0.1, feedforward=2)
    branched.update(max_length=branched.length + 0.02, compliance=1e-4)
    mixed.pull(1.5)
    world.add_cone("cone", 0.1, 0.2, position=(4, 0, 0.2), linear_damping=0.5)
    world.add_height_map("hills", [[0, 0.05], [0, 0.02]], (1, 1), position=(4, 0, 0))
    world.add_sphere("drone", 0.1, kind="kinematic", position=(-4, 0, 0), velocity=(0, 1, 0))
    world.step(50)
    world.add_tendon('<late & "odd">', [world.point(-1, 0, 1), world.bodies["cart"].point()]).lock()
    world.add_tendon("off", [world.point(0, 1, 0), world.bodies["ball"].point()], stiffness=99, enabled=False)
    world.add_coupling("cam", fixed, world.tendons["off"], (0, 0.5, 0.1))
    cylinder.name = "renamed"
    world.step(50)
    return world


def test_an_export_keeps_settings_and_goes_on_as_the_world_does(busy, tmp_path):
    busy.export(tmp_path / "once.xml")
    World.load(tmp_path / "once.xml").export(tmp_path / "twice.xml")
    again = World.load(tmp_path / "twice.xml")
    assert again.time == busy.time and set(again.bodies) == set(busy.bodies)
    assert again.bodies["cone"].linear_damping == 0.5 and again.bodies["drone"].kind == "kinematic"
    for name, tendon in busy.tendons.items():
        for setting in (*PROPERTIES, *DRIVE_PROPERTIES, "reference_length", "locked"):
            assert getattr(again.tendons[name], setting) == getattr(tendon, setting), (name, setting)
    for world in (busy, again):
        world.step(100)
        world.tendons["off"].enabled = True
        world.step(100)
    for name, tendon in busy.tendons.items():
        assert again.tendons[name].length == pytest.approx(tendon.length, abs=1e-4)
    assert again.couplings["cam"].active and again.couplings["cam"].coefficients == (0, 0.5, 0.1)


def test_stock_mujoco_runs_an_export_the_same(busy, tmp_path):
    busy.export(tmp_path / "world.xml")
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "world.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("tendon_hand").id)
    mujoco.mj_step(model, data, 200)
    busy.step(200)
    for joint in ("a", "b", "c", "ball:free", "drone:free"):
        assert data.joint(joint).qpos == pytest.approx(busy.data.joint(joint).qpos, abs=1e-4)


def test_an_edit_to_the_exported_mjcf_takes_effect(tmp_path):
    hanging(1.1, stiffness=100, rest=(0, 1))[0].export(path := tmp_path / "world.xml")
    replace_in(path, 'stiffness="100"', 'stiffness="300"')
    cord = World.load(path).tendons["cord"]
    assert (cord.stiffness, cord.tension) == pytest.approx((300, 30))


def test_a_checkpoint_replays_bit_for_bit_with_edits(busy):
    def go_on():
        busy.step(30)
        busy.tendons["straight"].stiffness = 80
        busy.tendons["renamed"].pull(3)
        busy.bodies["ball"].mass = 2
        busy.step(30)
        busy.bodies["post"].remove()
        extra = busy.add_sphere("extra", 0.1, position=(4, 0, 0.3))
        busy.advance(0.0304)
        return extra, busy.data.qpos.tobytes() + busy.data.qvel.tobytes()

    busy.tendons["straight"].damping = 2
    busy.bodies["ball"].apply_force((50, 0, 0))
    wrapped, checkpoint = busy.tendons["renamed"], busy.checkpoint()
    extra, first = go_on()
    for _ in range(2):
        busy.restore(checkpoint)
        assert wrapped.armature == 0.1 and busy.tendons["straight"].damping == 2
        assert go_on()[1] == first
    with pytest.raises(InputError, match="restored"):
        extra.remove()
    with pytest.raises(InputError, match="same world"):
        World().restore(checkpoint)


def test_a_mechanism_is_added_twice_with_its_tendons_and_motors(tmp_path):
    world, path = World(), saved(tmp_path)
    stand = world.add_box("stand", (0.1, 0.1, 0.1), position=(0, 5, 3), kind="static")
    world.add_mechanism(path, prefix="a/")
    world.step(100)
    world.add_mechanism(path, prefix="b/", parent=stand, position=(1, 0, 0))
    with pytest.raises(InputError, match="another prefix"):
        world.add_mechanism(path, prefix="a/")
    world.actuate("b/winder", 2)
    world.add_tendon("gauge", ["a/hook", "b/hook"])
    world.step(3000)
    first, second = world.tendons["a/hoist"], world.tendons["b/hoist"]
    assert (first.tension, second.tension, second.drive_tension) == pytest.approx((2.5 * G, 2.5 * G, 6), rel=1e-3)
    assert (first.width, world.tendons["b/bend"].max_length) == (0.02, 0.05)
    assert world.bodies["b/link"].position[:2] == pytest.approx([1, 5])
    world.bodies["a/link"].remove()
    assert world.model.nu == 2 and len(world.tendons) == 3


def test_an_exported_world_is_added_to_another_in_its_state(busy, tmp_path):
    busy.export(tmp_path / "busy.xml")
    host = World()
    host.add_mechanism(tmp_path / "busy.xml", prefix="in/", position=(10, 0, 0), orientation=(1, 0, 0, 1))
    host.step(100)
    busy.step(100)
    for name, tendon in busy.tendons.items():
        assert host.tendons[f"in/{name}"].length == pytest.approx(tendon.length, abs=1e-4)
    host.bodies["in/post"].position = (1, 2, 3)
    assert host.bodies["in/post"].position == pytest.approx([1, 2, 3])


def test_an_exported_world_is_retuned_to_a_longer_step(tmp_path):
    world, _, _ = hanging(armature=0.5, max_length=1.1)
    world.add_sphere("cart", 0.1, position=(1, 0, 0), joint=Slider("rail", (0, 0, 1), limits=(-0.1, 0)))
    world.export(tmp_path / "fine.xml")
    host = World(timestep=0.005)
    host.add_mechanism(tmp_path / "fine.xml")
    host.advance(2)
    cord = host.tendons["fine/cord"]
    assert (cord.length, cord.tension, host.joints["fine/rail"].position) == pytest.approx((1.1, G, -0.1), rel=1e-3)


def test_a_joint_added_to_a_model_in_degrees_is_in_radians(tmp_path):
    world = World.load(saved(tmp_path))
    world.add_sphere("new", 0.1, position=(0, 3, 0), joint=Hinge("pin", (0, 1, 0), limits=(-1, 0.5)))
    assert world.model.joint("pin").range == pytest.approx([-1, 0.5])


@pytest.mark.parametrize("floating", [False, True])
def test_a_urdf_is_loaded_and_rigged(tmp_path, floating):
    world = World()
    world.add_mechanism(saved(tmp_path, URDF, "pendulum.urdf"), floating=floating)
    holder = world.add_tendon("holder", [world.joints["pendulum/pin"].term()])
    holder.lock()
    world.step(100)
    assert holder.tension == pytest.approx(0 if floating else 2 * G, abs=1e-2)
    assert world.bodies["pendulum/base"].velocity[2] == pytest.approx(-0.1 * G if floating else 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_loads(tmp_path, encoding):
    (tmp_path / "ROBOT.XML").write_bytes(ROBOT.replace("\n", "\r\n").encode(encoding))
    assert len(World.load(tmp_path / "ROBOT.XML").tendons) == 3


def test_included_files_are_found_beside_the_model(tmp_path):
    saved(tmp_path)
    assert len(World.load(saved(tmp_path, '<mujoco><include file="robot.xml"/></mujoco>', "scene.xml")).tendons) == 3


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("<mujoco", "<html", "not MJCF"),
        ("</mujoco>", "", "cannot load"),
        ("&quot;version&quot;: 1", "&quot;version&quot;: 9", "version 9"),
        ("&quot;reference&quot;", "&quot;other&quot;", "notes cannot be read"),
        ("&quot;armature&quot;: 0.1", "&quot;armature&quot;: -1", "armature"),
        ("&quot;armature&quot;: 0.1", "&quot;armature&quot;: []", "notes cannot be read"),
    ],
)
def test_a_broken_file_is_refused_by_name(tmp_path, old, new, message):
    hanging(armature=0.1)[0].export(path := tmp_path / "world.xml")
    replace_in(path, old, new)
    with pytest.raises(InputError, match=rf"world\.xml.*{message}"):
        World.load(path)


def test_a_reset_keeps_edits_and_releases_drives():
    world, load, cord = hanging(armature=0.1)
    cord.servo(0.5, kp=100)
    world.step(100)
    cord.max_length = 1.1
    world.reset()
    assert (world.time, cord.length, cord.drive_tension, cord.max_length) == (0, 1, 0, 1.1)
    assert not np.any(load.velocity)
