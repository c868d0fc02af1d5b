"""The node with a hand that is not simulated, and the client as a hand."""

import sys

import pytest

pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")

from ros_support import path

from mujoco_twin.client.hand_client import HandClient
from tendon_hand import TendonHandError

# It has no physics, and reports only angles and tensions, as a hand with encoders and load cells would.
NODE = """
import argparse
from mujoco_twin.node.loop import serve
from mujoco_twin.node.twin_node import TwinNode
from mujoco_twin.program import run_program
from tendon_hand import HandState, InputError

class Kinematic:
    def __init__(self, description):
        self.description = description
        self.reset()
    def reset(self):
        self.angles = dict.fromkeys(self.description.joints, 0.0)
    def flex(self, closures):
        for finger, closure in closures.items():
            self.angles |= {k: closure * self.description.limits[k][1] for k in self.description.knuckles[finger]}
    def move(self, angles):
        raise InputError("move: it has no servo for that joint.")
    def advance(self, seconds):
        assert seconds == 0
    def state(self):
        return HandState(angles=dict(self.angles), tensions=dict.fromkeys(self.description.cords, 1.5))

run_program(argparse.ArgumentParser(), lambda _, stop: serve(TwinNode(Kinematic), stop))
"""


def test_the_node_serves_and_records_a_hand_that_has_only_the_protocol(peer, tmp_path):
    arguments = ["--ros-args", "-r", f"__ns:={peer.namespace}", "-p", f"record:={tmp_path / 'log.csv'}"]
    node = peer.heard(peer.run(sys.executable, "-c", NODE, *arguments))
    with HandClient(peer.namespace, timeout=60) as hand:
        peer.send("joint_trajectory", path(["index_pip"], (1, 0.5)))
        peer.logged(node, "ended a trajectory: move: it has no servo")
        hand.flex(index=0.25)
        hand.advance(0.1)
        state = hand.state()
        assert state.closures["index"] == pytest.approx(0.25) and set(state.tensions.values()) == {1.5}
        assert state.speeds == state.lengths == state.contact_forces == {}
        hand.reset()
        assert hand.state().closures["index"] == 0
    assert "0.3926991" in (tmp_path / "log.csv").read_text() and "Traceback" not in node.log


def test_the_client_says_when_its_node_has_gone(peer):
    twin = peer.twin()
    with HandClient(peer.namespace, timeout=60) as hand:
        twin.process.kill()
        twin.wait()
        hand._timeout = 0.2
        for call in (lambda: hand.advance(1), hand.state):
            with pytest.raises(TendonHandError, match="has not answered"):
                call()
