"""The URDF, read by an independent library and compared with the engine."""

import io
import shutil
import subprocess
import xml.etree.ElementTree as ET

import mujoco
import numpy as np
import pytest

from support import ROOT, overlay, refusal, succeeds
from tendon_hand import Hand, HandDescription, World, urdf

yourdfpy = pytest.importorskip("yourdfpy", reason="the `test` extra is not installed")

# A turned base, two offset joints on one body, a flipped axis, a reference angle, a slider, a welded body,
# unnamed things, a scaled mesh, and names that XML must escape.
ODD_ROBOT = """<mujoco model="odd &amp; one"><compiler angle="radian" meshdir="my meshes"/>
<asset><mesh name="part" file="a part.stl" scale="0.5 1 2"/></asset>
<worldbody><body name="base" pos="0.1 0.2 0.3" euler="0.3 1.5707963267948966 0"><geom type="box" size="0.01 0.02 0.03"/>
  <site name="start" pos="-0.03 0.01 0"/>
  <body name="near link" pos="0.02 0 0.01" euler="0.1 0.2 0.3">
    <joint name="spread &lt;1&gt;" axis="0 1 0.2" pos="0.003 0 0.001"/>
    <joint name="first knuckle" axis="0 0 -1" pos="-0.004 0.001 0" range="-1.2 0.2" ref="-0.3"/>
    <geom type="mesh" mesh="part" pos="0.01 0 0" euler="0.4 0 0.2"/>
    <body name="welded" pos="0.03 0 0" euler="0 0.2 0"><geom type="capsule" size="0.004 0.01"/>
      <body name="far" pos="0.01 0 0"><joint name="slider" type="slide" axis="1 1 0" range="-0.004 0.01"/>
        <joint name="last" pos="0.002 0 0" range="-0.1 1"/><geom type="ellipsoid" size="0.01 0.004 0.005"/>
        <site name="end" pos="0.02 0.006 0"/>
  </body></body></body>
  <body name="charm"><joint type="ball"/><geom size="0.002"/></body>
</body></worldbody></mujoco>"""
ODD_SPEC = """version: 1
fingers: {one: {knuckles: [first knuckle, slider, last], tip: end}}
cords: {cord: {route: [start, end]}}
drives: {pull_one: {cord: cord, closes: one}}
"""


@pytest.fixture
def odd(tmp_path):
    (tmp_path / "model" / "my meshes").mkdir(parents=True)
    shutil.copy(ROOT / "mujoco_twin/model/assets/index_distal.stl", tmp_path / "model" / "my meshes" / "a part.stl")
    (tmp_path / "model" / "robot.xml").write_text(ODD_ROBOT)
    prop = '<worldbody><body name="prop"><freejoint/><geom size="0.01"/></body></worldbody>'
    (tmp_path / "model" / "scene.xml").write_text(f'<mujoco><include file="robot.xml"/>{prop}</mujoco>')
    (tmp_path / "hand.yaml").write_text(ODD_SPEC)
    return tmp_path / "hand.yaml"


def read(spec, **options):
    text = succeeds("urdf", "--spec", spec)
    return yourdfpy.URDF.load(
        io.BytesIO(text.encode()), filename_handler=lambda fname: fname.removeprefix("file://"), **options
    )


def pose_at_random(hand, robot, random):
    for name in hand.state().angles:
        joint = hand.model.joint(name)
        hand.data.joint(name).qpos = random.uniform(*(joint.range if joint.limited[0] else (-3, 3)))
    state = hand.state()
    robot.update_cfg(dict(state.angles))
    return state


@pytest.mark.parametrize("which", ["spec", "odd"])
def test_every_fingertip_is_where_the_engine_puts_it(which, request):
    spec = request.getfixturevalue(which)
    hand, robot, random = Hand.load(spec), read(spec, load_meshes=False), np.random.default_rng(0)
    assert robot.validate() and set(robot.actuated_joint_names) == set(hand.state().angles)
    for _ in range(100):
        state = pose_at_random(hand, robot, random)
        for finger, tip in state.fingertips.items():
            assert np.linalg.norm(robot.get_transform(f"{finger}_tip")[:3, 3] - tip) < 1e-9
        for name, angle in state.angles.items():
            limit = robot.joint_map[name].limit
            assert limit.lower is None or limit.lower <= angle <= limit.upper


def test_meshes_and_masses_are_where_the_engine_has_them(odd):
    hand, robot = Hand.load(odd), read(odd)
    pose_at_random(hand, robot, np.random.default_rng(1))
    model, data = hand.model, hand.data
    mujoco.mj_forward(model, data)
    geom = model.geom_dataid.tolist().index(0)
    vertices = model.mesh_vert @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
    bounds = [vertices.min(axis=0), vertices.max(axis=0)]
    assert any(np.allclose(drawn.bounds, bounds, rtol=0, atol=1e-6) for drawn in robot.scene.dump())

    links = [link for link in robot.robot.links if link.inertial]
    centres = [(robot.get_transform(link.name) @ link.inertial.origin)[:3, 3] for link in links]
    masses = [link.inertial.mass for link in links]
    assert sum(masses) == pytest.approx(model.body("base").subtreemass[0])
    np.testing.assert_allclose(np.average(centres, axis=0, weights=masses), data.body("base").subtree_com, atol=1e-9)


def limits_in(description):
    joints = ET.fromstring(urdf(description)).iterfind("joint[limit]")
    return {j.get("name"): [float(j.find("limit").get(key)) for key in ("effort", "velocity")] for j in joints}


def test_a_knuckle_s_limits_are_its_cord_s_pull_and_speed_at_its_moment_arm(spec):
    hand = Hand.load(spec, overrides={"cords.*.stiffness": 0, "cords.*.damping": 0})
    for knuckle in hand.description.knuckles["index"]:
        hand.data.joint(knuckle).qpos = hand.model.joint(knuckle).range.mean()
    hand.pull(index=50)
    torque = hand.state().torques["index_pip"]
    assert limits_in(hand.description)["index_pip"] == pytest.approx([torque, torque / 0.01], rel=0.01)

    servo = "servos: {'*': {stall_torque: 0.2, radius: 0.02}}\nhardware: {max_speed_deg: 90}"
    limits = limits_in(HandDescription.load(overlay(spec, servo), drive="servo"))
    assert limits["servo_index"] == pytest.approx([0.2, np.pi / 2], rel=1e-3)
    assert limits["index_pip"] == pytest.approx([10 * torque / 50, 0.02 * np.pi / 2 / (torque / 50)], rel=0.01)


def test_an_arm_s_limits_are_its_motors_or_those_of_its_urdf(spec):
    assert limits_in(HandDescription.load(ROOT / "examples/arm/hand.yaml"))["reach"] == [200, 1]  # damping: 200 N·s/m
    spec.with_name("arm.urdf").write_text(
        '<robot name="arm"><link name="foot"/><link name="flange"><inertial><mass value="1"/>'
        '<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial></link><joint name="pan" type="revolute">'
        '<parent link="foot"/><child link="flange"/><limit lower="-1" upper="1" effort="87" velocity="2.175"/></joint>'
        "</robot>"
    )
    arm = (
        f"mount: {{model: {spec.with_name('arm.urdf')}, body: flange}}\njoints: {{pan: {{motor: {{stiffness: 900}}}}}}"
    )
    assert limits_in(HandDescription.load(overlay(spec, arm)))["pan"] == [87, 2.175]


@pytest.mark.skipif(not shutil.which("check_urdf"), reason="check_urdf is not installed; Debian has liburdfdom-tools")
def test_ros_s_own_parser_reads_it_also_with_the_ros2_control_element(odd, tmp_path):
    arm = urdf(HandDescription.load(ROOT / "examples/arm/hand.yaml"))
    control = (ROOT / "examples/arm/ros2_control.xml").read_text()
    for root, text in (
        ("hand_base", urdf(HandDescription.load(odd))),
        ("world", arm.replace("</robot>", f"{control}</robot>")),
    ):
        (tmp_path / "hand.urdf").write_text(text)
        done = subprocess.run(["check_urdf", tmp_path / "hand.urdf"], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "") and f"root Link: {root} " in done.stdout


def test_the_ros2_control_example_declares_each_state_that_the_node_publishes():
    from mujoco_twin.interface import STATE_TOPICS

    joints = {each.get("name"): each for each in ET.parse(ROOT / "examples/arm/ros2_control.xml").iter("joint")}
    assert set(joints) <= set(HandDescription.load(ROOT / "examples/arm/hand.yaml").joints)
    for joint in joints.values():
        assert {each.get("name") for each in joint.iter("state_interface")} == STATE_TOPICS["joint_states"].keys()


def test_it_writes_a_file_but_never_over_the_hand(spec, tmp_path):
    succeeds("urdf", "--spec", spec, "--out", tmp_path / "hand.urdf")
    assert (tmp_path / "hand.urdf").read_text() == succeeds("urdf", "--spec", spec)
    for path in (spec, spec.parent / "model" / "robot.xml"):
        assert "would overwrite" in refusal("urdf", "--spec", spec, "--out", path)


def test_it_is_the_same_after_the_world_is_edited_or_the_hand_mounted(hand):
    before = succeeds("urdf")
    hand.world.add_sphere("ball", radius=0.02, position=(0.1, 0, 0.1))
    mounted = hand.mount(World(timestep=0.001), prefix="left/", position=(1, 2, 3))
    assert urdf(hand.description) == urdf(mounted.description) == before
