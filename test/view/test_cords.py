"""What is drawn of cords, and the poses and objects that the view offers."""

import math

import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import OUTSIDE_HANDS, needs_outside_hands, report
from tendon_hand import Branch, Hand, Hinge, World
from tendon_hand.logs.log import Command
from tendon_hand.view.cords import RAMP, SLACK
from tendon_hand.view.frame import capture
from tendon_hand.view.geoms import visible_geoms
from tendon_hand.view.live.remote_hand import RemoteHandView
from tendon_hand.view.live.simulation_thread import SimulationThread
from tendon_hand.view.occlusion import cords_are_hidden
from tendon_hand.view.poses import pose_closures
from tendon_hand.view.render.motions import into_pose
from tendon_hand.view.stepper import Stepper


def length(cord):
    return np.linalg.norm(cord.segments[:, 1] - cord.segments[:, 0], axis=1).sum()


def posed(stepper, pose, until):
    commands = [Command(0, "flex", *each) for each in pose_closures(stepper.hand.description, pose).items()]
    stepper.run_to(until, into_pose(stepper.hand, commands))


def test_arcs_and_branches_are_drawn_as_they_lie():
    world = World()
    drum = world.add_cylinder("drum", 0.2, 0.1, position=(0, 0, 1), orientation=(1, 1, 0, 0), kind="static")
    load = world.add_sphere("load", 0.05, position=(0.2, 0, 0))
    over = [world.point(-0.2, 0, 0), drum.wrap(side=(0, 0, 2)), load.point()]
    world.add_tendon("cord", [*over, Branch(2), world.point(0.7, 0, 0), load.point()]).pull(1)
    assert length(capture(world).cords["cord"]) == pytest.approx(2 + 0.2 * math.pi + 0.5, abs=1e-3)


@given(st.floats(0.01, 50), st.floats(-1, 1))
def test_a_slack_cord_is_dashed_from_end_to_end(span, sag):
    world = World()
    load = world.add_sphere("load", 0.05, position=(span, 0, 0))
    cord = world.add_tendon("cord", [world.point(0, 0, 0), world.point(span / 2, 0, sag), load.point()])
    drawn = capture(world).cords["cord"]
    assert drawn.color == SLACK and 0.5 < length(drawn) / cord.length < 0.67
    assert np.allclose([drawn.segments[0, 0], drawn.segments[-1, 1]], [(0, 0, 0), (span, 0, 0)])


def test_colour_follows_tension_and_a_disabled_cord_is_not_drawn():
    world = World()
    cord = world.add_tendon("cord", [world.point(0, 0, 1), world.add_sphere("load", 0.05, mass=0.1).point()])
    for tension, color in ((0.01, RAMP[0]), (10 / 3, RAMP[1]), (500, RAMP[-1])):
        cord.pull(tension)
        assert capture(world).cords["cord"].color == pytest.approx(color, abs=0.01)
    cord.enabled = False
    assert not capture(world).cords and not capture(world).readings


def test_each_fixed_tendon_gets_a_ring_of_its_own_round_the_joint():
    world = World()
    arm = world.add_box("arm", (0.1, 0.1, 0.1), position=(1, 2, 3), joint=Hinge("hinge", (0, 1, 0)))
    for name in "ab":
        world.add_tendon(name, [arm.joint.term()])
    frame = capture(world)
    a, b = (frame.cords[name].segments.reshape(-1, 3) - (1, 2, 3) for name in "ab")
    assert frame.readings["a"].is_fixed and np.allclose(a[:, 1], 0) and np.ptp(np.linalg.norm(a, axis=1)) < 1e-9
    assert 0.05 * math.sqrt(2) < np.linalg.norm(a[0]) < np.linalg.norm(b[0])


def test_cords_count_as_hidden_only_behind_a_body():
    world = World()
    load = world.add_sphere("load", 0.01, position=(0, 0, -0.2))
    world.add_tendon("cord", [world.point(0, 0, 0.2), load.point()])
    world.add_box("wall", (1, 0.1, 1), position=(0, -0.5, 0), kind="static")
    assert cords_are_hidden(world.model, 90, 0) and not cords_are_hidden(world.model, 270, 0)


@needs_outside_hands
@pytest.mark.parametrize("model", ["aero_hand/right_hand.xml", "takumi_hand/hand.xml"])
@pytest.mark.slow
def test_cords_that_run_inside_a_hand_count_as_hidden(model, hand, tmp_path):
    adopted = Hand.load(report("adopt", OUTSIDE_HANDS / model, "--out", tmp_path / "hand")["spec"])
    assert cords_are_hidden(adopted.model, *Stepper(adopted).viewpoint)
    assert not cords_are_hidden(hand.model, *Stepper(hand).viewpoint)


def test_a_body_with_no_visual_shape_shows_its_collision_shapes():
    model = mujoco.MjModel.from_xml_string(
        """<mujoco><worldbody><geom type="plane" size="1 1 1"/><body><geom size="1"/><geom size="1" group="3"/></body>
        <body><geom size="1" group="3"/></body></worldbody></mujoco>"""
    )
    assert visible_geoms(model).tolist() == [1, 3]


def test_a_rod_is_drawn_through_its_vertices_and_measured_in_metres():
    hand = Hand.load(fidelity={"index": "rod"})
    hand.pull(index=4)
    hand.advance(0.2)
    frame, cord = capture(hand.world, hand), "tendon_flex_index"
    assert np.allclose(frame.cords[cord].segments[:, 0], hand.data.flexvert_xpos[:-1], atol=5e-4)
    assert not frame.readings[cord].is_fixed and frame.readings[cord].length == hand.state().lengths[cord]


@pytest.mark.parametrize("drive", ["force", "servo"])
def test_a_hand_drawn_from_its_state_alone_looks_as_its_simulation_does(drive):
    hand = Hand.load(drive=drive)
    hand.flex(index=0.6, thumb=0.3)
    hand.advance(0.5)
    simulated = capture(hand.world, hand)
    posed = RemoteHandView(hand.description).frame(hand.state())
    assert np.allclose(posed.positions, simulated.positions) and posed.cords.keys() == simulated.cords.keys()
    for name, cord in simulated.cords.items():
        assert np.allclose(posed.cords[name].segments, cord.segments) and posed.cords[name].color == pytest.approx(
            cord.color
        )


def test_a_pinch_brings_thumb_and_index_together(hand):
    posed(Stepper(hand), "pinch", 1.5)
    state = hand.state()
    assert np.linalg.norm(state.fingertips["thumb"] - state.fingertips["index"]) < 0.015
    assert state.closures["middle"] < 0.01


def test_a_hand_that_is_chosen_again_starts_afresh(hand):
    runner = SimulationThread({"hand": lambda: hand, "other": World}, "hand")
    runner.spawn_object("ball")
    runner.command("pull", {"index": 5})
    runner.step()
    for scene in ("other", "hand"):
        runner.load_scene(scene)
    frame = runner.snapshot()[2]
    assert frame.time == 0 and frame.readings["tendon_flex_index"].is_slack and "offered" not in hand.world.bodies


def test_a_divergence_pauses_and_is_told_until_a_reset():
    world = World()
    world.add_sphere("ball", 0.1)
    world.data.qvel[0] = np.nan
    runner = SimulationThread({"": lambda: world}, "")
    runner.step()
    _, status, frame = runner.snapshot()
    assert status.paused and "diverged" in status.alerts[0].text and frame is None
    runner.reset()
    assert runner.snapshot()[1].alerts == ()


@pytest.mark.parametrize("shape", ["ball", "cylinder"])
def test_an_object_waits_for_the_hand_which_then_holds_it_and_drops_it(hand, shape):
    stepper = Stepper(hand)
    stepper.spawn_object(shape)
    body = hand.world.bodies["offered"]
    start = body.position
    stepper.run_to(0.5)
    assert np.allclose(body.position, start, atol=1e-6)
    stepper.reset()
    posed(stepper, "fist", 3)
    assert not hand.data.xfrc_applied.any() and np.linalg.norm(body.position - start) < 0.03
    posed(stepper, "open", 5)
    assert body.position[2] < start[2] - 0.05
