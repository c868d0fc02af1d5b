"""Drives on hands that are not like the shipped one: wrists, antagonists, couplings and strong servos."""

import math
from typing import get_args

import mujoco
import numpy as np
import pytest
from wrist_hand import ARM, SPRING, WRIST_ARM, wrist_hand

from support import replace_in, succeeds
from tendon_hand import Hand, Hands, InputError
from tendon_hand.spec.schema import ServoPreset
from tendon_hand.spec.servo_presets import SERVO_PRESETS

MOTOR = {"joints.wrist.motor": {"stiffness": 20, "max_torque": 2}}
CORD = "tendon_flex_index"


def after(hand, verb, seconds=1.5, **command):
    getattr(hand, verb)(**command)
    hand.advance(seconds)
    return hand.state() if isinstance(hand, Hand) else hand


@pytest.mark.parametrize("drive", ["force", "servo"])
@pytest.mark.parametrize("wrist", [{"joints.wrist.hold_deg": 40}, {"joints.wrist.hold_deg": -30} | MOTOR])
def test_flex_ends_where_it_was_sent_across_a_posed_wrist_and_against_an_idle_antagonist(tmp_path, drive, wrist):
    hand = Hand.load(wrist_hand(tmp_path), drive=drive, overrides=wrist)
    assert math.degrees(hand.state().angles["wrist"]) == pytest.approx(wrist["joints.wrist.hold_deg"])
    for closure in (0.5, 1, 0):
        state = after(hand, "flex", index=closure)
        assert state.closures["index"] == pytest.approx(closure, abs=0.02) and state.tensions["extensor"] < 0.1


def test_a_soft_wrist_yields_in_the_statics_as_it_does_in_time(tmp_path):
    hand = Hand.load(wrist_hand(tmp_path), overrides={"joints.wrist.hold": 0.1})
    tension = SPRING * 0.75 / ARM
    assert hand.statics.travel("index", 0.5) == pytest.approx(1.5 * ARM + tension * WRIST_ARM**2 / 0.1, rel=1e-3)
    assert after(hand, "flex", index=0.5).closures["index"] == pytest.approx(0.5, abs=0.005)


def test_a_motor_moves_within_its_stops_and_its_torque_and_flex_allows_for_it(tmp_path):
    spec = wrist_hand(tmp_path)
    hand = Hand.load(spec, overrides=MOTOR)
    hands = Hands.load(spec, count=2, overrides=MOTOR | {"joints.wrist.motor.stiffness": 30})
    assert hand.description.motors == ("wrist",)
    assert after(hand, "move", wrist=5).angles["wrist"] == pytest.approx(0.9, abs=1e-3)
    hand.move(wrist=-0.5)
    hands.move([[-0.5], [0.4]])
    assert after(hand, "flex", index=0.3).closures["index"] == pytest.approx(0.3, abs=0.005)
    assert after(hands, "flex", index=0.3).closures[:, 0] == pytest.approx([0.3, 0.3], abs=0.005)
    assert hands.angles[:, hands.joints.index("wrist")] == pytest.approx([-0.5, 0.4], abs=0.005)
    hand.reset()
    hand.data.joint("wrist").qfrc_applied = 1.0
    assert after(hand, "move", wrist=0).angles["wrist"] == pytest.approx(1 / 20, rel=0.01)
    hand.data.joint("wrist").qfrc_applied = 2.5
    assert after(hand, "move", wrist=0).angles["wrist"] == pytest.approx(0.9, abs=0.01)


def test_the_built_files_hold_the_motor(tmp_path):
    spec = wrist_hand(tmp_path)
    replace_in(spec, "hold: 20", "hold_deg: 20, motor: {stiffness: 20}")
    succeeds("build", "--spec", spec)
    assert succeeds("build", "--spec", spec) == "Up to date.\n"
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "model" / "scene.xml"))
    mujoco.mj_step(model, data := mujoco.MjData(model), 1000)
    assert math.degrees(data.joint("wrist").qpos[0]) == pytest.approx(20, abs=0.01)


def test_bad_motors_and_moves_are_named(tmp_path, hand):
    spec = wrist_hand(tmp_path)
    with pytest.raises(InputError, match=r"joints\.servo_ring\.motor"):
        hand.move(servo_ring=1)
    with pytest.raises(InputError, match="Did you mean 'wrist'"):
        Hand.load(spec, overrides=MOTOR).move(wirst=1)
    with pytest.raises(InputError, match="needs a stiffness"):
        Hand.load(spec, overrides={"joints.wrist.motor.max_torque": 1})


@pytest.mark.parametrize("drive", ["force", "servo"])
def test_a_coupling_of_cords_outlives_the_horn(tmp_path, drive):
    tie = '<equality><tendon tendon1="flexor" tendon2="follower" solref="0.002 1" solimp="0.99 0.99 0.001"/></equality>'
    angles = after(Hand.load(wrist_hand(tmp_path, tie), drive=drive), "flex", index=0.5).angles
    assert angles["other"] == pytest.approx(0.75, abs=0.02) == angles["first"]


def test_an_antagonists_servo_takes_in_its_payout_before_it_reels(tmp_path):
    hand = Hand.load(wrist_hand(tmp_path), drive="servo")
    assert hand.state().slack["extensor"] == pytest.approx(3 * ARM + 0.001)
    assert after(hand, "reel", pull_extensor=0).slack["extensor"] == pytest.approx(0.001, abs=2e-4)


def test_every_preset_has_its_figures():
    assert set(SERVO_PRESETS) == set(get_args(ServoPreset))


@pytest.mark.parametrize("preset", ["mg996r", "sts3215", "xl330-m288"])
def test_a_strong_servo_gives_its_pull_in_a_second_and_then_turns_again(preset):
    hand = Hand.load(drive="servo", overrides={"servos.*.preset": preset, "drives.*.delay": 0.02})
    rated = math.radians(60) / SERVO_PRESETS[preset].seconds_per_60_deg
    hand.pull(index=4)
    for _ in range(200):
        hand.step(5)
        assert abs(hand.state().speeds["servo_index"]) < rated
    assert hand.state().tensions[CORD] == pytest.approx(4, rel=0.05)
    hand.world.add_box("far", size=(0.01,) * 3, position=(1, 1, 1))
    assert after(hand, "pull", 0.5, middle=0).tensions[CORD] == pytest.approx(4, rel=0.02)
    assert after(hand, "turn", 0.6, index=0.5).angles["servo_index"] == pytest.approx(0.5, abs=0.015)
    assert after(hand, "pull", 0.5, index=0).closures["index"] < 0.03


def test_strong_servos_in_a_batch_each_keep_their_own_mode():
    hands = Hands.load(count=3, drive="servo", overrides={"servos.*.preset": "sts3215"})
    after(hands, "pull", 1, index=[0, 2, 4])
    hands.reset([1])
    hands.advance(0.1)
    assert hands.tensions[:, hands.cords.index(CORD)] == pytest.approx([0, 0, 4], abs=0.2)


def test_a_reversed_spool_turns_the_other_way_and_closes_alike():
    hands = [Hand.load(drive="servo", overrides={"servos.pull_index.reversed": each}) for each in (False, True)]
    plain, mirrored = (after(hand, "flex", 1, index=0.6).angles for hand in hands)
    np.testing.assert_allclose(list(plain.values()), list(mirrored.values()), atol=0.01)
    assert hands[1].data.joint("servo_index").qpos[0] == pytest.approx(math.pi - plain["servo_index"], abs=0.01)


@pytest.mark.parametrize("turns", [0.5, 4])
def test_a_reversed_horn_has_as_many_turns_of_cord_on_it(index_spec, turns):
    hinge = 'name="servo_index" type="hinge" range="0.0 '
    replace_in(index_spec.parent / "model/robot.xml", f"{hinge}{math.pi}", f"{hinge}{turns * math.tau}")
    lengths = []
    for is_reversed in (False, True):
        entry = {"servos.pull_index.reversed": is_reversed, "servos.pull_index.travel_deg": 360 * turns}
        hand = Hand.load(index_spec, drive="servo", overrides=entry)
        lengths.append(list(hand.state().lengths.values()))
        assert after(hand, "flex", 2, index=0.6).closures["index"] == pytest.approx(0.6, abs=0.03)
    # The cord leaves from the other side of the 17 mm horn, which is worth less than half a turn.
    np.testing.assert_allclose(*lengths, atol=math.pi * 0.017)


@pytest.mark.parametrize(("drive", "timestep"), [("force", 0.01), ("servo", 0.008)])
def test_a_time_step_that_makes_a_finger_rattle_is_noted(drive, timestep):
    assert "rattles" in Hand.load(drive=drive, overrides={"timestep": timestep}).notes[-1]
    assert not Hand.load(drive=drive, overrides={"timestep": 0.002}).notes


@pytest.mark.parametrize(("verb", "first", "second"), [("turn", 2.2, 0.2), ("pull", 6.0, 0.0), ("reel", 0.035, 0.004)])
def test_a_servos_motion_does_not_depend_on_how_often_its_command_is_repeated(verb, first, second):
    def course(repeats):
        hand = Hand.load(drive="servo")
        angles = []
        for step in range(50):
            if repeats or step % 25 == 0:
                getattr(hand, verb)(index=first if step < 25 else second)
            hand.advance(0.02)
            angles.append(hand.state().angles["index_mcp"])
        return angles

    assert course(repeats=True) == course(repeats=False)
