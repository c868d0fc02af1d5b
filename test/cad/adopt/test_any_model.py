import math
import re

import mujoco
import numpy as np
import pytest
from synthetic_hands import CORDS, MOTORS, TWO, adopted, extensor, finger, flexor, model, pulled, tetrahedron, works

from support import cli, contents, refusal, succeeds


@pytest.mark.parametrize(
    ("actuator", "rating"),
    [
        ('motor gear="-30" ctrlrange="0 1"', 30),
        ('motor gear="4" ctrlrange="-10 10"', 40),
        ('motor gear="25" ctrlrange="0 1"', 25),
        ('position kp="3000" ctrlrange="0.02 0.08"', 50),
        ('position kp="3000" gear="-2" forcerange="-5 15"', 30),
        ('general gainprm="-7" gear="5" dyntype="filter" dynprm="0.1" ctrlrange="0 1"', 35),
        ('intvelocity kp="1000" actrange="0 0.1"', 50),
        ('muscle force="45" lengthrange="0.03 0.07"', 45),
    ],
)
def test_pull_means_newtons_whatever_the_actuator(tmp_path, actuator, rating):
    text = model(TWO, CORDS, "".join(f'<{actuator} tendon="{name}_cord"/>' for name in ("alpha", "beta")))
    hand, _ = adopted(tmp_path, text)
    assert hand.fingers == ("alpha", "beta")
    assert pulled(hand, {"alpha": 1000}, 0.1).tensions["alpha_cord"] == pytest.approx(rating)
    # The source's own mechanism, with a plain 3 N on its tendon.
    source = mujoco.MjModel.from_xml_string(model(TWO, CORDS, '<motor tendon="alpha_cord"/>'))
    data = mujoco.MjData(source)
    data.ctrl = -3
    mujoco.mj_step(source, data, 1000)
    angles = pulled(hand, {"alpha": 3}, 2).angles
    assert [angles["alpha_j0"], angles["alpha_j1"]] == pytest.approx(data.qpos[:2], abs=2e-3)


def test_muscles_across_a_wrist_with_joints_that_spread(tmp_path):
    spread = '<joint name="spread{}" axis="0 0 1" range="-15 15"/>'
    fingers = finger("alpha", -0.015, base=spread.format(2)) + finger("beta", 0.015, base=spread.format(3))
    palm = f"""<site name="elbow" pos="-0.02 0 0.008"/><body name="carpus" pos="0.03 0 0"><geom size="0.008"/>
        <joint name="q0" axis="0 1 0" range="-45 45"/><site name="pisiform" pos="0.01 0 0.01"/>{fingers}</body>"""
    tendons = '<spatial name="FCU"><site site="elbow"/><site site="pisiform"/></spatial>'
    for name, number in ("alpha", 2), ("beta", 3):
        tendons += extensor(name, f"M{number}a") + flexor(name, f"M{number}b", start="elbow")
        tendons += flexor(name, f"M{number}c").replace(f'<site site="{name}_in1"/>', "")
    muscles = "".join(
        f'<muscle tendon="{name}" force="40" lengthrange="0.01 0.2"/>' for name in re.findall('l name="(\\w+)', tendons)
    )
    hand, notes = adopted(tmp_path, model(palm, tendons, muscles, joints=""))
    assert hand.knuckles == {"alpha": ("alpha_j0", "alpha_j1"), "beta": ("beta_j0", "beta_j1")}
    assert hand.closers["alpha"] == ("pull_M2b", "pull_M2c")
    assert "pull_FCU" in hand.drives and "return springs are guesses" not in notes
    assert abs(pulled(hand, {"alpha": 20}).angles["q0"]) < math.radians(2)
    assert pulled(hand, {"alpha": 2, "pull_M2a": 20}).closures["alpha"] < 0.02
    works(tmp_path, hand)


@pytest.mark.parametrize("coefficient", [1, -1])
def test_fixed_tendons_in_radians_under_two_way_servos(tmp_path, coefficient):
    knuckle = '<joint name="rh_{}J3" axis="0 1 0" range="-20 90"/>'
    bodies = "".join(finger(name, y, base=knuckle.format(name)) for name, y in (("FF", -0.015), ("MF", 0.015)))
    tendons = actuators = ""
    for name in ("FF", "MF"):
        terms = "".join(f'<joint joint="{name}_j{link}" coef="{coefficient}"/>' for link in range(2))
        tendons += f'<fixed name="{name}0">{terms}</fixed>'
        actuators += f'<position tendon="{name}0" kp="0.5" forcerange="-1 1"/><position joint="rh_{name}J3" kp="2"/>'
    hand, notes = adopted(tmp_path, model(bodies, tendons, actuators, joints=""))
    assert hand.knuckles == {"index": ("rh_FFJ3", "FF_j0", "FF_j1"), "middle": ("rh_MFJ3", "MF_j0", "MF_j1")}
    assert pulled(hand, {"index": 5}).torques["FF_j1"] == pytest.approx(5 * 0.008)
    assert "8 mm" in notes and "`move` commands: rh_FFJ3, rh_MFJ3" in notes
    hand.flex(index=0.5)
    hand.advance(1)
    assert hand.state().closures["index"] == pytest.approx(0.5, abs=0.02)
    works(tmp_path, hand)


def test_a_limited_fixed_tendon_still_couples_its_joints(tmp_path):
    terms = '<joint joint="alpha_j0" coef="1"/><joint joint="alpha_j1" coef="-2"/>'
    hand, _ = adopted(tmp_path, model(TWO, f'{CORDS}<fixed range="-0.001 0.001">{terms}</fixed>', MOTORS))
    angles = pulled(hand, {"alpha": 4}, 2).angles
    assert angles["alpha_j0"] > 0.3 and angles["alpha_j0"] == pytest.approx(2 * angles["alpha_j1"], abs=0.01)
    assert hand.statics.pose("alpha", 4)["alpha_j0"] == pytest.approx(angles["alpha_j0"], abs=0.01)


def test_a_one_sided_limit_keeps_one_knuckle_behind_another(tmp_path):
    terms = '<joint joint="alpha_j0" coef="1"/><joint joint="alpha_j1" coef="-3"/>'
    hand, _ = adopted(tmp_path, model(TWO, f'{CORDS}<fixed range="0 10">{terms}</fixed>', MOTORS))
    angles = pulled(hand, {"alpha": 4}, 2).angles
    assert angles["alpha_j0"] > 0.3 and angles["alpha_j0"] == pytest.approx(3 * angles["alpha_j1"], abs=0.01)


def test_a_knuckle_that_only_follows_another(tmp_path):
    short = re.sub(r'<site site="\w+_in1"/>', "", CORDS)
    gears = "".join(f'<joint joint1="{name}_j1" joint2="{name}_j0"/>' for name in ("alpha", "beta"))
    hand, _ = adopted(tmp_path, model(TWO, short, MOTORS, f"<equality>{gears}</equality>"))
    assert hand.knuckles["beta"] == ("beta_j0", "beta_j1")
    works(tmp_path, hand)


def test_includes_frames_angles_assets_and_no_names(tmp_path):
    source = tmp_path / "source"
    (source / "cad files").mkdir(parents=True)
    (source / "parts").mkdir()
    (source / "cad files" / "Bit.stl").write_bytes(tetrahedron())
    bodies = re.sub(r' name="\w+_(j|link)\d"', "", TWO).replace('axis="0 -1 0" range="0 90"', 'class="knuckle"')
    (source / "parts" / "fingers.xml").write_text(f"<mujoco>{bodies}</mujoco>")
    more = """<compiler meshdir="cad files" eulerseq="zyx"/><asset><mesh file="Bit.stl"/></asset><!-- a -- b -->
        <default><tendon frictionloss="0.3"/>
        <default class="knuckle"><joint axis="0 1 0" range="-90 0"/></default></default>"""
    framed = '<geom type="mesh" mesh="Bit"/><frame euler="30 10 0"><include file="parts/fingers.xml"/></frame>'
    hand, _ = adopted(tmp_path, model(framed, CORDS, MOTORS, more))
    assert hand.knuckles == {"alpha": ("alpha_1", "alpha_2"), "beta": ("beta_1", "beta_2")}
    original = mujoco.MjModel.from_xml_path(str(source / "model.xml"))
    data = mujoco.MjData(original)
    mujoco.mj_kinematics(original, data)
    np.testing.assert_allclose(hand.data.site("beta_in1").xpos, data.site("beta_in1").xpos, atol=1e-6)
    np.testing.assert_allclose(hand.model.jnt_range, original.jnt_range, atol=1e-5)
    np.testing.assert_allclose(hand.model.body_mass, original.body_mass, rtol=1e-4)
    assert hand.model.tendon_frictionloss.tolist() == [0.3, 0.3]
    source.rename(tmp_path / "gone")
    works(tmp_path, hand)


def test_an_attached_model_with_assets_of_its_own(tmp_path):
    (inner := tmp_path / "source" / "inner" / "meshes").mkdir(parents=True)
    (inner / "bit.stl").write_bytes(tetrahedron())
    more = '<compiler meshdir="meshes"/><asset><mesh file="bit.stl"/></asset>'
    (inner.parent / "hand.xml").write_text(model(f'<geom type="mesh" mesh="bit"/>{TWO}', CORDS, MOTORS, more))
    hand, _ = adopted(
        tmp_path,
        """<mujoco><asset><model name="hand" file="inner/hand.xml"/></asset>
        <worldbody><body><attach model="hand" body="base" prefix="left/"/></body></worldbody></mujoco>""",
    )
    assert hand.fingers == ("alpha", "beta")
    works(tmp_path, hand)


def test_a_floating_hand_in_a_scene_with_sensors_and_keyframes(tmp_path):
    more = """<worldbody><geom name="floor" type="plane" size="1 1 1"/><body name="target" mocap="true"/>
        <body name="ball" pos="0.3 0 0.1"><freejoint/><geom size="0.02"/></body></worldbody>
        <equality><weld body1="target" body2="base"/></equality>
        <contact><exclude body1="ball" body2="base"/></contact>
        <sensor><actuatorfrc actuator="m"/><tendonpos name="length" tendon="alpha_cord"/>
          <framepos name="where" objtype="body" objname="ball"/></sensor>
        <keyframe><key qpos="0 0 0.2 1 0 0 0  0 0 0 0  0 0 0 1 0 0 0" ctrl="1 0"/></keyframe>"""
    text = model(TWO, CORDS, MOTORS.replace("<motor", '<motor name="m"', 1), more, palm="<freejoint/>")
    hand, notes = adopted(tmp_path, text)
    state = pulled(hand, {"alpha": 5})
    assert hand.data.body("base").xpos == pytest.approx([0, 0, 0.2])
    assert hand.data.sensor("where").data[2] == pytest.approx(0.02, abs=1e-3)
    assert hand.data.sensor("length").data[0] == pytest.approx(state.lengths["alpha_cord"], abs=1e-5)
    assert "fixed to the world: base" in notes and "keyframes" in notes and "sensors on actuators" in notes
    works(tmp_path, hand)


def test_one_frame_round_the_hand_and_the_scenery(tmp_path):
    cloth = '<flexcomp name="cloth" type="grid" count="2 2 1" pos="1 0 0" dim="2"><edge equality="true"/></flexcomp>'
    ball = '<body name="ball" pos="0.3 0 0.1"><freejoint/><geom size="0.02"/></body>'
    text = re.sub("<default>.*</default>", "", model(TWO, CORDS, MOTORS, palm="<freejoint/>"))
    text = text.replace("<worldbody>", f'<worldbody>{cloth}<frame pos="0 0 1">{ball}')
    hand, _ = adopted(tmp_path, text.replace("</worldbody>", "</frame></worldbody>"))
    pulled(hand, {"alpha": 5}, 0.2)
    assert hand.data.body("base").xpos[2] == 1.2 and hand.data.body("ball").xpos[2] < 1


def test_only_what_collided_in_the_source_collides(tmp_path):
    look = '<geom size="{}" contype="0" conaffinity="0" group="{}"/>'
    solid = '<frame pos="-0.03 0 0"><geom size="0.007"/></frame>'
    hand, _ = adopted(tmp_path, model(TWO, CORDS, MOTORS, palm=look.format(0.05, 3) + solid + look.format(0.06, 1)))
    on_base = (hand.model.geom_bodyid == hand.model.body("base").id) & (hand.model.geom_contype > 0)
    assert sorted(hand.model.geom_size[on_base, 0]) == [0.007, 0.02]


def test_an_arm_with_servos_carries_the_hand(tmp_path):
    arm = '<joint name="lift" type="slide" axis="0 0 1" stiffness="0"/><joint name="tilt" axis="0 1 0" pos="-0.2 0 0"/>'
    hand, _ = adopted(
        tmp_path, model(TWO, CORDS, f'{MOTORS}<position joint="lift" kp="900"/><motor joint="tilt"/>', palm=arm)
    )
    angles = pulled(hand, {"alpha": 10}, 2).angles
    assert angles["lift"] == pytest.approx(-9.81 * hand.model.body_mass.sum() / 900, rel=0.01)
    assert 0 < angles["tilt"] < math.radians(2)
    works(tmp_path, hand)


def test_ball_joints_and_knuckles_with_no_limits(tmp_path):
    bodies = finger("alpha", -0.015, joint="") + finger("beta", 0.015, joint="")
    bodies = bodies.replace('name="beta_j0" axis="0 -1 0"', 'name="beta_j0" type="ball"')
    hand, notes = adopted(tmp_path, model(bodies, CORDS, MOTORS, palm='<joint type="ball" stiffness="0"/>'))
    assert hand.knuckles["beta"] == ("beta_j0_y", "beta_j1")
    assert "three hinges" in notes and "no limits" in notes
    works(tmp_path, hand)


def test_a_cord_wound_on_a_spool_gets_a_drive(tmp_path):
    spool = """<body pos="-0.03 0 0.006"><joint name="m1" axis="0 1 0"/><geom size="0.003"/>
        <site name="rim" pos="0 0 0.005"/></body>"""
    tendons = flexor("alpha", start="rim", more='range="0 0.11"') + extensor("alpha", more='stiffness="50"')
    hand, _ = adopted(tmp_path, model(spool + finger("alpha", 0), tendons, '<position joint="m1" kp="1"/>'))
    assert hand.knuckles == {"alpha": ("alpha_j0", "alpha_j1")} and hand.drives == ("pull_alpha",)
    works(tmp_path, hand)


def test_a_drum_of_many_turns_gives_way_to_a_drive_and_capstan_friction_is_kept(tmp_path):
    drum = """<body pos="-0.03 0 0.011"><joint name="m1" axis="0 1 0" stiffness="0"/>
        <geom name="reel" type="cylinder" size="0.005 0.002" zaxis="0 1 0"/><site name="knot" pos="0 0 0.005"/>
        </body>"""
    cord = flexor("alpha").replace("<site", '<site site="knot"/><geom geom="reel" turns="3"/><site', 1)
    cord = cord.replace('site="alpha_in0"', 'site="alpha_in0" capstan="0.05"')
    cord = cord.replace("<spatial", '<spatial stiffness="5000"')
    hand, _ = adopted(tmp_path, model(drum + finger("alpha", 0), cord, '<position joint="m1" kp="1"/>'))
    assert hand.knuckles == {"alpha": ("alpha_j0", "alpha_j1")} and hand.model.wrap_capstan.max() == 0.05
    works(tmp_path, hand)


def test_fingers_on_one_branching_cord_stay_apart(tmp_path):
    strands = [re.sub("</?spatial[^>]*>", "", flexor(name)) for name in ("alpha", "beta")]
    cord = '<spatial name="all"><pulley divisor="2"/>{}<pulley divisor="2"/>{}</spatial>'.format(*strands)
    hand, _ = adopted(tmp_path, model(TWO, cord, '<motor tendon="all"/>'))
    assert hand.knuckles == {"alpha": ("alpha_j0", "alpha_j1"), "beta": ("beta_j0", "beta_j1")}
    assert hand.closers == {"alpha": ("pull_all",), "beta": ("pull_all",)}
    works(tmp_path, hand)


def test_fingers_on_the_world_itself(tmp_path):
    text = model(TWO, CORDS, MOTORS).replace('<body name="base" pos="0 0 0.2">', "")
    hand, _ = adopted(tmp_path, text.replace("</body>\n      </worldbody>", "</worldbody>"))
    works(tmp_path, hand)


def test_links_keep_their_own_shapes_and_nothing_touches_at_rest(tmp_path):
    slippery = '<default><geom friction="0.3"/></default>'
    hand, notes = adopted(tmp_path, model(finger("alpha", -0.003) + finger("beta", 0.003), CORDS, MOTORS, slippery))
    assert hand.data.ncon == 0 and "touch at rest: alpha_j0 / beta_j0" in notes
    colliding = hand.model.geom_contype.astype(bool)
    assert sorted(hand.model.geom_size[colliding, 0]) == pytest.approx([0.004] * 4 + [0.02])
    assert set(hand.model.geom_friction[colliding, 0]) == {0.3}


def test_a_file_with_another_ending_reads_the_same(tmp_path):
    (tmp_path / "fingers.xml").write_text(f"<mujoco>{TWO}</mujoco>")
    (source := tmp_path / "hand.MJCF").write_text(model('<include file="fingers.xml"/>', CORDS, MOTORS), "utf-16")
    assert "alpha_j0, alpha_j1; closed by alpha_cord" in succeeds("adopt", source, "--out", tmp_path / "out")


def test_a_bare_model_with_a_plugin_and_fused_bodies(tmp_path):
    more = """<compiler fusestatic="true" discardvisual="true"/><extension><plugin plugin="mujoco.pid">
        <instance name="pid"><config key="kp" value="400"/></instance></plugin></extension>"""
    actuators = '<plugin tendon="alpha_cord" plugin="mujoco.pid" instance="pid"/><motor tendon="beta_cord"/>'
    hand, notes = adopted(tmp_path, re.sub("<default>.*</default>", "", model(TWO, CORDS, actuators, more)))
    assert "springs are guesses" in notes
    works(tmp_path, hand)


def test_odd_names_stay_text(tmp_path):
    text = model(TWO, CORDS, MOTORS).replace("alpha", "3: é #x").replace("beta", "[no], &amp;'")
    hand, _ = adopted(tmp_path, text)
    assert hand.knuckles[hand.fingers[0]][0] == "3: é #x_j0"
    works(tmp_path, hand)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("<html/>", "not MJCF"),
        (model(TWO, CORDS, MOTORS)[:-20], "not well-formed"),
        (model(TWO, flexor("gamma"), ""), "gamma_in"),
        (model(TWO, "", ""), "no tendons"),
        (model(TWO, '<spatial><site site="alpha_in"/><site site="beta_in"/></spatial>', ""), "no tendons that pull"),
    ],
)
def test_what_cannot_be_adopted_is_refused_and_leaves_nothing(tmp_path, text, message):
    (source := tmp_path / "model.xml").write_text(text)
    said = refusal("adopt", source, "--out", tmp_path / "out")
    assert message in said and "model.xml" in said
    assert list(tmp_path.iterdir()) == [source]


def test_an_adopted_hand_is_never_overwritten(tmp_path):
    adopted(tmp_path, model(TWO, CORDS, MOTORS))
    before = contents(tmp_path)
    assert cli("adopt", tmp_path / "source" / "model.xml", "--out", tmp_path / "out").code == 1
    assert contents(tmp_path) == before
