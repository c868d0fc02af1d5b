import numpy as np
import pytest
from grasp_scenes import BALL, BAR, overlay
from hardware_support import write_spec
from vision_support import synthetic_landmarks, write_landmarks

from support import ROOT
from tendon_hand import Hand, teleop
from tendon_hand.logs.commands import read_commands
from tendon_hand.logs.log import give
from tendon_hand.vision.grip_limit import GripLimit


def follow(hand, limit, verb, targets, seconds):
    """The index's contact force at each frame."""
    forces = []
    for _ in range(round(30 * seconds)):
        state = hand.state()
        for each in limit.commands(state.time, verb, targets, state.angles, state.contact_forces).items():
            give(hand, *each)
        hand.advance(1 / 30)
        forces.append(hand.state().contact_forces["index"])
    return forces


@pytest.mark.parametrize("newtons", [2, 5])
def test_a_fist_presses_with_the_limit_until_the_operator_opens_it(tmp_path, newtons):
    hand = Hand.load(overlay(write_spec(tmp_path / "hand.yaml"), objects={"bar": BAR}))
    limit = GripLimit(hand.description, newtons)
    forces = follow(hand, limit, "flex", {"index": 1.0}, 4)
    assert forces[-1] == pytest.approx(newtons, rel=0.15) and max(forces) < 1.3 * newtons
    assert follow(hand, limit, "flex", {"index": 0.1}, 1)[-1] == 0
    assert hand.state().closures["index"] == pytest.approx(0.1, abs=0.03)


def test_a_free_finger_reaches_its_pose_more_slowly():
    hand = Hand.load(ROOT / "config/dexterous.yaml")
    limit, pose = GripLimit(hand.description, 2), {"index_mcp": 0.8, "index_pip": 0.6}
    follow(hand, limit, "move", pose, 0.3)
    assert 0.03 < hand.state().closures["index"] < 0.2
    follow(hand, limit, "move", pose, 1.5)
    assert [hand.state().angles[joint] for joint in pose] == pytest.approx(list(pose.values()), abs=0.05)


def test_teleoperation_hands_over_to_grip_and_logs_it(tmp_path):
    spec = overlay(write_spec(tmp_path / "hand.yaml"), objects={"ball": BALL})
    source = write_landmarks(tmp_path / "a.csv", 120 * [synthetic_landmarks(curl=1)])
    teleop(source, spec=spec, max_grip=2, out=tmp_path / "run.csv")
    commands = read_commands(tmp_path / "run.csv", Hand.load(spec).description)
    assert {each.value for each in commands if (each.verb, each.target) == ("grip", "index")} == {2}
    times, closures = np.transpose([(c.time, c.value) for c in commands if (c.verb, c.target) == ("flex", "index")])
    assert (np.diff(closures) <= 0.41 * np.diff(times)).all()
