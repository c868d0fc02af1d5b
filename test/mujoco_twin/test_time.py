import math
import signal
import time
from itertools import pairwise

import pytest

pytest.importorskip("rclpy", reason="no ROS is sourced, and the `ros` extra is not installed")

from ros_support import nanoseconds
from rosgraph_msgs.msg import Clock
from std_srvs.srv import SetBool


def now(peer):
    return nanoseconds(peer.states[-1].header.stamp)


def test_paused_steps_are_exact_and_a_reset_leaves_nothing_behind(peer, hand):
    peer.twin(start_paused=True, publish_clock=True)
    clocks = peer.listen(Clock, "/clock")
    peer.until(lambda: int(peer.diagnostic("commands")["accepted"]), lambda: peer.pull("index", 5))
    assert now(peer) == 0 and peer.diagnostic("simulation")["paused"] == "true"

    assert peer.call("step").success
    assert peer.set_parameter("step_duration", 0.0125).successful
    for _ in range(4):
        assert peer.call("step").success
    peer.until(lambda: now(peer) == 60_000_000 and 60_000_000 in [nanoseconds(each.clock) for each in clocks])
    hand.pull(index=5)
    hand.step(60)
    assert peer.angle("index_mcp") == math.degrees(hand.state().angles["index_mcp"])

    assert peer.call("reset").success
    assert peer.call("pause", SetBool, data=False).success
    assert not peer.call("step").success
    peer.until(lambda: now(peer) > 500_000_000)
    assert abs(peer.angle("index_mcp")) < 0.1
    assert all(nanoseconds(a.header.stamp) <= nanoseconds(b.header.stamp) for a, b in pairwise(peer.states))


def test_after_a_stall_it_does_not_race_and_says_how_slow_it_was(peer):
    twin = peer.twin(publish_clock=True)
    peer.diagnostic("simulation")
    twin.process.send_signal(signal.SIGSTOP)
    time.sleep(1.5)
    twin.process.send_signal(signal.SIGCONT)
    peer.until(lambda: float(peer.diagnostic("simulation")["real_time_factor"]) < 0.6)
    assert peer.diagnostic("simulation")["level"] == 1
    peer.more_states(10)
    stamps = [nanoseconds(state.header.stamp) for state in peer.states]
    assert max(later - earlier for earlier, later in pairwise(stamps)) < 10**9


def test_stamps_are_ros_time_unless_it_publishes_the_clock(peer):
    before = time.time_ns()
    peer.twin()
    assert before < now(peer) < time.time_ns()
