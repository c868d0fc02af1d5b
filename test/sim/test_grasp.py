import numpy as np
import pytest

from support import FINGERS, each_once, overlay
from tendon_hand import Hand, InputError, Scene

OBJECTS = {
    "ball": "{shape: sphere, radius: 0.03, position: [0.041, -0.002, 0.182]}",
    "rod": "{shape: cylinder, radius: 0.0175, height: 0.11, position: [0.028, 0, 0.182], orientation: [1, 1, 0, 0]}",
}


@pytest.mark.parametrize(("drive", "name"), each_once(["force", "servo"], OBJECTS))
def test_it_holds_an_object_against_gravity_and_drops_it(spec, drive, name):
    hand = Hand.load(overlay(spec, f"objects: {{{name}: {OBJECTS[name]}}}"), drive=drive)
    thing = hand.world.bodies[name]
    assert thing.mass == pytest.approx(0.1)
    for step in range(1000):  # someone holds it out until the hand has closed
        hand.flex(dict.fromkeys(FINGERS, step / 600))
        thing.apply_force(np.array([0, 0, 0.981]) - 2 * thing.velocity)
        hand.step()
    hand.advance(0.5)
    start = thing.position
    hand.advance(4.5)
    assert np.linalg.norm(thing.position - start) < 0.002 and thing.position[2] > 0.15
    start = thing.position
    hand.advance(2)
    assert np.linalg.norm(thing.position - start) < (1e-5 if name == "ball" else 4e-5)  # it hardly creeps
    assert sum(contact.force[2] for contact in thing.contacts) == pytest.approx(0.981, abs=0.02)
    assert min(hand.state().contact_forces[finger] for finger in ("index", "middle", "ring")) > 0.1
    hand.flex(dict.fromkeys(FINGERS, 0))
    hand.advance(2)
    assert thing.position[2] < 0.06


def test_a_fingers_contact_force_is_what_the_object_feels(spec):
    text = "objects: {stop: {shape: box, size: [0.02, 0.012, 0.02], position: [0.04, 0.0315, 0.25], kind: static}}"
    hand = Hand.load(overlay(spec, text))
    hand.pull(index=8)
    hand.advance(1)
    felt = sum(contact.force @ contact.normal for contact in hand.world.bodies["stop"].contacts)
    assert felt > 0.1
    assert hand.state().contact_forces == pytest.approx(dict.fromkeys(FINGERS, 0) | {"index": felt})


@pytest.mark.parametrize("drive", ["force", "servo"])
def test_a_push_on_a_fingertip_is_felt_as_tension(spec, drive):
    # With one knuckle free, the tension rises by the push times its lever, over the cord's arm.
    hand = Hand.load(overlay(spec, "joints: {'index_*': {frictionloss: 0}}"), drive=drive)
    hand.press(index=(0, 0, 0))
    for joint in ("index_pip", "index_dip"):
        hand.model.joint(joint).range = (0, 1e-9)
    hand.reel(index=0.006)
    hand.advance(1)
    before = hand.state().tensions["tendon_flex_index"]
    hand.press(index=(-0.3, 0, 0))
    hand.advance(1)
    state = hand.state()
    lever = state.fingertips["index"][2] - hand.data.joint("index_mcp").xanchor[2]
    arm = abs(hand.world.tendons["tendon_flex_index"].moment_arms["index_mcp"])
    assert state.tensions["tendon_flex_index"] - before == pytest.approx(0.3 * lever / arm, rel=0.05)
    hand.reset()
    assert not hand.data.xfrc_applied.any()


@pytest.mark.parametrize(
    ("entry", "said"),
    [("a: {shape: box, radius: 1}", "measured by size"), ("palm: {radius: 1}", "palm"), ("a b: {radius: 1}", "topic")],
)
def test_a_bad_object_is_named(spec, entry, said):
    with pytest.raises(InputError, match=rf"overlay.yaml:3: objects.*{said}"):
        Hand.load(overlay(spec, f"objects: {{{entry}}}"))


def test_the_grasp_scene_holds_its_ball_on_a_slack_line_round_after_round():
    scene = Scene.load("grasp")
    ball, line = scene.world.bodies["ball"], scene.world.tendons["line"]
    for _ in range(3):
        scene.step(3900)
        assert line.tension == 0 and ball.position[2] > 0.16
        scene.step(1100)
        assert ball.position[2] < 0.12
        scene.step(3000)
