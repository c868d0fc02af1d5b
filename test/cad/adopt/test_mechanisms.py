"""An adopted hand does what its source does, cord for cord, or `adopt` says where it does not."""

import math

import mujoco
import numpy as np
import pytest
from routed_hands import settled
from synthetic_hands import CORDS, MOTORS, TWO, adopted, extensor, finger, model

from support import OUTSIDE_HANDS, needs_outside_hands, refusal, succeeds
from tendon_hand import Hand, adopt

BOTH_WAYS = """<mujoco><option gravity="0 0 0"/>
  <default><joint axis="0 1 0" {limits} stiffness="{spring}" damping="0.004" armature="1e-4"/></default>
  <worldbody><body><geom size="0.01"/>
    <body pos="0 0 0.03"><joint name="a"/><geom type="capsule" size="0.005" fromto="0 0 0 0 0 0.03"/></body>
  </body></worldbody>
  <tendon><fixed name="up"><joint joint="a" coef="-0.004"/></fixed><fixed name="down"><joint joint="a" coef="0.004"/></fixed></tendon>
  <actuator><motor tendon="up" ctrlrange="-30 0"/><motor tendon="down" ctrlrange="-30 0"/></actuator></mujoco>"""  # noqa: E501

LINK = """<link name="{}"><inertial><origin xyz="0 0 0.015"/><mass value="0.01"/>
  <inertia ixx="1e-6" iyy="1e-6" izz="1e-6" ixy="0" ixz="0" iyz="0"/></inertial>
  <collision><origin xyz="0 0 0.015"/><geometry><box size="0.01 0.01 0.02"/></geometry></collision></link>"""
JOINT = """<joint name="{0}" type="revolute"><parent link="{1}"/><child link="{0}_link"/><origin xyz="0 {2} 0.03"/>
  <axis xyz="0 1 0"/><limit lower="-0.2" upper="1.4" effort="0.2" velocity="3"/>{3}</joint>"""


def urdf(mimic='joint="index_a" multiplier="0.5" offset="0.1"'):
    joints = [
        ("index_a", "palm", 0.02, ""),
        ("index_b", "index_a_link", 0, f"<mimic {mimic}/>"),
        ("thumb_a", "palm", -0.02, ""),
    ]
    parts = [LINK.format("palm"), *(LINK.format(f"{each[0]}_link") + JOINT.format(*each) for each in joints)]
    return f'<?xml version="1.0"?><robot name="hand">{"".join(parts)}</robot>'


@pytest.mark.parametrize("limits", ['range="-70 50"', ""])
def test_opposed_cords_keep_the_whole_range_and_get_no_spring(tmp_path, limits):
    hand, _ = adopted(tmp_path, BOTH_WAYS.format(limits=limits, spring=0))
    assert hand.model.jnt_stiffness[0] == 0 and hand.model.jnt_limited[0] == bool(limits)
    for angle in (0.8, -1.1):
        hand.move(a=angle)
        assert settled(hand).angles["a"] == pytest.approx(angle, abs=0.01) == hand.data.qpos[0]


def test_the_comparison_gives_the_sources_own_motion(tmp_path):
    (source := tmp_path / "model.xml").write_text(BOTH_WAYS.format(limits='range="-70 50"', spring=0.06))
    comparisons = adopt(source, tmp_path / "out").comparisons
    assert all(each.agrees for each in comparisons)
    assert [each.source for each in comparisons] == pytest.approx([3 * 0.004 / 0.06, -3 * 0.004 / 0.06], rel=0.01)


def test_a_guessed_spring_shows_in_the_comparison(tmp_path):
    (source := tmp_path / "model.xml").write_text(model(TWO, CORDS, MOTORS, joints=""))
    said = succeeds("adopt", source, "--out", tmp_path / "out")
    assert "Compared: 0 of 2" in said and "otherwise than it moves the source: alpha_cord (" in said
    assert "otherwise than it moves the source" in (tmp_path / "out" / "hand.yaml").read_text()


def test_a_muscle_keeps_its_passive_force(tmp_path):
    cords = CORDS + extensor("alpha")
    muscle = '<muscle tendon="alpha_back" force="40" lengthrange="0.03 0.05" fpmax="20"/>'
    text = model(TWO, cords, MOTORS + muscle).replace('name="alpha_ext"', 'name="alpha_back"')
    hand, _ = adopted(tmp_path, text)
    hand.pull(alpha=10)
    state = settled(hand)
    source = mujoco.MjModel.from_xml_string(text)
    data = mujoco.MjData(source)
    data.qpos[:] = hand.data.qpos
    mujoco.mj_forward(source, data)
    assert -data.actuator_force[2] > 1 and state.tensions["alpha_back"] == pytest.approx(
        -data.actuator_force[2], rel=0.01
    )


def test_one_equality_over_three_joints_leaves_two_knuckles(tmp_path):
    terms = "".join(
        f'<joint joint="{name}" coef="{arm}"/>'
        for name, arm in (("base", 0.002), ("alpha_j0", 0.002), ("alpha_j1", -0.004))
    )
    pulls = "".join(f'<joint joint="{name}" coef="-0.006"/>' for name in ("base", "alpha_j0", "alpha_j1"))
    bodies = finger("alpha", 0, base='<joint name="base" axis="0 -1 0" range="0 90" pos="-0.01 0 0"/>')
    tendons = f'<fixed name="cord">{pulls}</fixed><fixed name="tie">{terms}</fixed>'
    hand, _ = adopted(
        tmp_path,
        model(
            bodies, tendons, '<motor tendon="cord" ctrlrange="-30 0"/>', '<equality><tendon tendon1="tie"/></equality>'
        ),
    )
    assert len(hand.knuckles["alpha"]) >= 2


def test_a_urdf_gets_a_spool_for_each_joint_that_is_no_mimic(tmp_path):
    (source := tmp_path / "hand.urdf").write_text(urdf())
    adoption = adopt(source, tmp_path / "out")
    hand = Hand.load(adoption.spec)
    assert adoption.works and hand.drives == ("index_a", "thumb_a")
    assert hand.knuckles == {"index": ("index_a", "index_b"), "thumb": ("thumb_a",)}
    hand.move(index_a=1.0, thumb_a=-0.15)
    assert list(settled(hand).angles.values()) == pytest.approx([1.0, 0.6, -0.15], abs=0.01)


@pytest.mark.parametrize(("mimic", "message"), [('joint="indx_a"', "indx_a"), ('joint="index_a" offset="x"', "offset")])
def test_a_bad_mimic_is_named(tmp_path, mimic, message):
    (source := tmp_path / "hand.urdf").write_text(urdf(mimic))
    said = refusal("adopt", source, "--out", tmp_path / "out")
    assert message in said and "hand.urdf" in said


@needs_outside_hands
def test_orca_keeps_its_seventeen_joints_and_holds_any_pose(tmp_path):
    source = mujoco.MjModel.from_xml_path(str(path := OUTSIDE_HANDS / "orca_hand/right_hand.xml"))
    adoption = adopt(path, tmp_path / "out")
    hand = Hand.load(adoption.spec)
    assert adoption.works and len(hand.drives) == 16 and hand.description.motors == ("right_wrist",)
    pose = {joint.name: np.interp(0.3, (0, 1), joint.range) for joint in map(source.joint, range(source.njnt))}
    hand.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT.value
    hand.move(pose)
    hand.advance(1.5)
    assert {name: hand.data.joint(name).qpos[0] for name in pose} == pytest.approx(pose, abs=math.radians(0.5))
