import math

import mujoco
import numpy as np
import pytest
import yourdfpy

from support import ROOT, overlay, succeeds
from tendon_hand import Hand, HandDescription, Hands, InputError, export_mjcf, urdf, verify
from tendon_hand.sim.contacts import fingertip_wrench

GANTRY = {"mount.model": str(ROOT / "examples/arm/arm.xml"), "mount.body": "flange"}
BALL = {"objects.ball.radius": 0.03, "objects.ball.position": [0.3, 0, 0.3], "objects.ball.pinned": True}
LINK = (
    '<link name="{}"><inertial><mass value="1"/><inertia ixx=".01" iyy=".01" izz=".01" ixy="0" ixz="0" iyz="0"/>'
    '</inertial><collision><geometry><sphere radius="0.03"/></geometry></collision></link>'
)
URDF_ARM = f"""<robot name="arm">{LINK.format("stand")}{LINK.format("upper")}<link name="tool0"/>
<joint name="shoulder" type="revolute"><parent link="stand"/><child link="upper"/><origin xyz="0 0 0.6"/>
  <axis xyz="0 1 0"/><limit lower="-3.2" upper="3.2" effort="40" velocity="2"/></joint>
<joint name="tool" type="fixed"><parent link="upper"/><child link="tool0"/><origin xyz="0 0 0.1"/></joint></robot>"""


@pytest.fixture
def on_urdf(spec):
    (spec.parent / "arm.urdf").write_text(URDF_ARM)
    return lambda more="joints: {shoulder: {motor: {stiffness: 500}}}", mount="": overlay(
        spec, f"mount: {{model: {spec.parent / 'arm.urdf'}, body: tool0{mount}}}\n{more}"
    )


def test_xacro_macros_are_refused_but_not_in_a_comment(on_urdf):
    arm = (path := on_urdf()).parent / "arm.urdf"
    arm.write_text(URDF_ARM.replace("</robot>", "<!-- <xacro:elbow/> --></robot>"))
    assert HandDescription.load(path).joints[-1] == "shoulder"
    arm.write_text(URDF_ARM.replace("</robot>", "<xacro:elbow/></robot>"))
    with pytest.raises(InputError, match=r"mount\.model.*arm\.urdf: has xacro macros"):
        HandDescription.load(path)


@pytest.mark.parametrize("options", [{}, {"drive": "servo"}, {"fidelity": {"index": "rod"}}])
def test_an_arm_carries_the_hand_with_its_cords_as_they_were_and_keeps_its_own_physics(options):
    plain = Hand.load(**options)
    hand = Hand.load(**options, overrides=GANTRY)
    assert hand.description.joints == (*plain.description.joints, "reach", "sway", "lift", "wrist")
    assert hand.model.joint("lift").damping[0] == 150, "the spec's * is for the hand"
    hand.move(reach=0.1, lift=0.2, wrist=1)
    for each in (plain, hand):
        each.flex(index=0.5)
        each.advance(0.8)
    state = hand.state()
    assert state.lengths == pytest.approx(plain.state().lengths, abs=5e-4)
    carried = hand.model.body("shelf").subtreemass[0] if "fidelity" not in options else None
    assert carried is None or state.angles["lift"] == pytest.approx(0.2 - carried * 9.81 / 12000, abs=1e-5)
    assert state.angles["wrist"] == pytest.approx(1, abs=1e-3)


def test_statics_follow_gravity_as_a_urdf_arm_turns_the_hand(on_urdf):
    more = (
        "joints: {shoulder: {motor: {stiffness: 500}}, <knuckle>: {stiffness: 0.01, frictionloss: 0, damping: 0.002}}"
    )
    hand = Hand.load(on_urdf(more))
    upright = hand.statics.pose("index", 0.8)
    hand.move(shoulder=math.pi / 2)
    hand.pull(index=0.8)
    hand.advance(3)
    turned = hand.statics.pose("index", 0.8)
    assert turned == pytest.approx({joint: hand.state().angles[joint] for joint in turned}, abs=0.005)
    assert abs(turned["index_mcp"] - upright["index_mcp"]) > 0.1
    np.testing.assert_allclose(hand.statics.fingertip("index", 0.8), hand.state().fingertips["index"], atol=5e-4)


def test_the_urdf_has_the_arm_from_the_world_frame(tmp_path):
    description = HandDescription.load(overrides=GANTRY | {"mount.orientation": [1, 0.2, 0, 0]})
    (tmp_path / "whole.urdf").write_text(urdf(description))
    robot = yourdfpy.URDF.load(tmp_path / "whole.urdf", load_meshes=False)
    angles = {"reach": 0.1, "wrist": 0.7, "index_mcp": 0.5}
    robot.update_cfg(dict.fromkeys(description.joints, 0.0) | angles)
    assert robot.base_link == "world" and {"flange", "hand_base", "palm"} <= set(robot.link_map)
    np.testing.assert_allclose(
        robot.get_transform("index_tip")[:3, 3], description.fingertips(angles)["index"], atol=1e-7
    )


def test_a_batch_an_export_and_the_verbs_take_the_arm(on_urdf, tmp_path):
    hands = Hands.load(count=2, overrides=GANTRY, vary={"joints.*.damping": (0.01, 0.02)})
    hands.move(reach=[0.05, 0.15])
    hands.advance(0.5)
    assert np.ptp(hands.fingertips[:, 0, 0]) == pytest.approx(0.1, abs=1e-3)
    hand = Hand.load(overrides=GANTRY)
    saved = mujoco.MjModel.from_xml_path(str(export_mjcf(out=tmp_path / "all.xml", overrides=GANTRY).out))
    for field in ("body_mass", "geom_size", "geom_contype", "dof_damping", "tendon_length0"):
        np.testing.assert_allclose(getattr(saved, field), getattr(hand.model, field), rtol=1e-3, atol=1e-7)
    assert verify(on_urdf()).ok
    succeeds("simulate", "--spec", on_urdf(), "--flex", "index=1", "--seconds", 0.1, "--out", tmp_path / "run.csv")


def test_bad_mounts_are_named_with_their_cures(on_urdf, spec):
    with pytest.warns(UserWarning, match="Nothing holds these joints of the arm: shoulder"):
        Hand.load(on_urdf(""))
    for change, said in [
        ({"mount.body": "tool"}, "Did you mean 'tool0'"),
        ({"mount.model": "nowhere.xml"}, "nowhere.xml"),
        ({"joints.sholder.damping": 1}, "Did you mean 'shoulder'"),
    ]:
        with pytest.raises(InputError, match=said):
            Hand.load(on_urdf(), overrides=change)
    assert "overlaps stand of its arm" in verify(on_urdf(mount=", position: [0, 0, -0.75]")).failures[0].message
    (spec.parent / "arm.urdf").write_text(URDF_ARM.replace("shoulder", "index_mcp"))
    with pytest.raises(InputError, match=r"both have 'index_mcp' among their joints.*prefix: arm_"):
        Hand.load(on_urdf(""))
    mended = on_urdf("joints: {arm_index_mcp: {motor: {stiffness: 500}, hold_deg: 30}}", ", prefix: arm_")
    assert Hand.load(mended).state().angles["arm_index_mcp"] == pytest.approx(math.radians(30))


def test_an_object_is_pinned_placed_grasped_let_go_and_restored():
    hand = Hand.load(drive="servo", overrides=BALL)
    ball = hand.world.bodies["ball"]
    hand.advance(0.3)
    np.testing.assert_allclose(ball.position, [0.3, 0, 0.3], atol=1e-6)
    hand.place("ball", [0.041, -0.002, 0.182])
    assert hand.grasped == {"ball": False}
    hand.flex(dict.fromkeys(hand.fingers, 1))
    hand.advance(1.5)
    hand.place("ball", pinned=False)
    hand.advance(0.5)
    assert hand.grasped["ball"] and ball.position[2] > 0.16
    hand.flex(dict.fromkeys(hand.fingers, 0))
    hand.advance(1)
    assert not hand.grasped["ball"] and ball.position[2] < 0.1
    with pytest.raises(InputError, match="orientation"):
        hand.place("ball", [0, 0, 1], [0, 0, 0, 0], pinned=True)
    assert not ball.pinned and ball.position[2] < 0.1
    hand.reset()
    hand.advance(0.3)
    assert ball.pinned and ball.position[2] == pytest.approx(0.3, abs=1e-6)


def test_a_fingertips_wrench_is_what_balances_the_finger():
    hand = Hand.load(overrides={"joints.*.frictionloss": 0})
    hand.world.gravity = (0, 0, 0)
    at = hand.description.fingertips(hand.statics.pose("index", 2.5))["index"] - [0.005, 0, 0]
    hand.world.add_sphere("post", radius=0.006, position=at, kind="static")
    hand.pull(index=3)
    hand.advance(2)
    data = hand.binding.compiled.observe()
    tip = hand.indices.tips["index"]
    in_world = (
        fingertip_wrench(hand.model, data, hand.indices, "index").reshape(2, 3) @ data.site_xmat[tip].reshape(3, 3).T
    )
    torques = np.zeros(hand.model.nv)
    mujoco.mj_applyFT(hand.model, data, *in_world, data.site_xpos[tip], hand.model.site_bodyid[tip], torques)
    dof = hand.model.joint("index_mcp").dofadr[0]
    assert abs(torques[dof]) > 0.005
    assert torques[dof] == pytest.approx(-(data.qfrc_passive + data.qfrc_actuator)[dof], rel=0.02)


@pytest.mark.parametrize("prefix", ["", "arm_"])
def test_an_arm_in_degrees_keeps_its_springs_and_stops(tmp_path, prefix):
    joint = '<joint name="turn" stiffness="5" springref="30" range="-90 90"/>'
    arm = f'<mujoco><worldbody><body name="tool">{joint}<geom size="0.01"/></body></worldbody></mujoco>'
    (tmp_path / "arm.xml").write_text(arm)
    mount = {"mount.model": str(tmp_path / "arm.xml"), "mount.body": "tool", "mount.prefix": prefix}
    turn = Hand.load(overrides=mount).model.joint(prefix + "turn")
    assert np.degrees([*turn.qpos_spring, *turn.range]) == pytest.approx([30, -90, 90])
