"""The node's pace, CPU and memory, under changing commands over real DDS.

    python benchmarks/node.py [--seconds 30] [--soak 600]

The twin and the floor, a loop that only steps and publishes, take turns under the same load.
Exits 1 if a target is missed.
"""

import argparse
import math
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import rclpy
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64
from table import Row, print_table

from tendon_hand import Hand

COMMAND_RATE = 10.0  # Hz, for each finger
WARM_UP = 3.0
ROUNDS = 3
TWIN = ["-m", "mujoco_twin.node.main"]
CLOCKED_TWIN = [*TWIN, "--ros-args", "-p", "publish_clock:=true"]  # its stamps are simulated time
FLOOR = [str(Path(__file__).with_name("floor_node.py"))]


@dataclass(frozen=True)
class Usage:
    cpu: float
    """Of one core."""
    real_time_factor: float
    rate: float
    growth: int
    """Bytes of resident memory."""


class Load:
    """Listens to a node, and moves all of its fingers out of phase."""

    def __init__(self) -> None:
        self._node = rclpy.create_node("load")
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._pulls = [self._node.create_publisher(Float64, drive, 1) for drive in Hand.load().drives]
        self._node.create_subscription(JointState, "joint_states", self._hear, 100)
        self._node.create_timer(1 / COMMAND_RATE, self._command)
        self._count = 0
        self._latest = (0.0, 0.0)

    def measure(self, arguments: list[str], seconds: float) -> Usage:
        with running(arguments) as process:
            heard = self._count
            while self._count == heard:
                if process.status() == psutil.STATUS_ZOMBIE:
                    sys.exit(f"{arguments} ended")
                self._spin(0.1)
            self._spin(WARM_UP)
            before = self._sample(process)
            self._spin(seconds)
            cpu, wall, stamp, count, memory = (b - a for a, b in zip(before, self._sample(process), strict=True))
        self._spin(0.5)
        return Usage(cpu / wall, stamp / wall, count / wall, int(memory))

    def _sample(self, process: psutil.Process) -> tuple[float, ...]:
        return sum(process.cpu_times()[:2]), *self._latest, self._count, process.memory_info().rss

    def _spin(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._executor.spin_once(timeout_sec=0.1)

    def _hear(self, state: JointState) -> None:
        self._count += 1
        self._latest = time.monotonic(), state.header.stamp.sec + 1e-9 * state.header.stamp.nanosec

    def _command(self) -> None:
        for phase, publisher in enumerate(self._pulls):
            publisher.publish(Float64(data=4.0 - 4.0 * math.cos(2.0 * time.monotonic() + phase)))


@contextmanager
def running(arguments: list[str]) -> Iterator[psutil.Process]:
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.DEVNULL) as child:
        try:
            yield psutil.Process(child.pid)
        finally:
            child.terminate()
            try:
                child.wait(5)
            except subprocess.TimeoutExpired:  # a plain `rclpy.spin` can sleep through the signal
                child.kill()


def join_ros() -> None:
    """In a domain of its own, on this machine only."""
    os.environ.update(ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST", ROS_DOMAIN_ID="88")
    if not rclpy.ok():
        rclpy.init()


def rows(seconds: float = 30.0, soak: float = 0.0) -> list[Row]:
    join_ros()
    load = Load()
    rounds = [(load.measure(TWIN, seconds / ROUNDS), load.measure(FLOOR, seconds / ROUNDS)) for _ in range(ROUNDS)]
    twin, floor = (sum(usage.cpu for usage in side) / ROUNDS for side in zip(*rounds, strict=True))
    paced = load.measure(CLOCKED_TWIN, soak or seconds / ROUNDS)
    found = [
        Row(
            "the node's CPU", "a loop that steps and publishes", twin / floor, 1.3, detail=f"{twin:.1%} and {floor:.1%}"
        ),
        Row(
            "the node's error in pace, %",
            "",
            100 * abs(paced.real_time_factor - 1),
            1,
            detail=f"at {paced.rate:.1f} Hz",
        ),
    ]
    return found + [Row(f"the node's growth in {soak:g} s, MB", "", paced.growth / 1e6, 5)] * bool(soak)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=30, help="for which each node's CPU is measured")
    parser.add_argument("--soak", type=float, default=600, help="seconds for which memory is watched; 0 for none")
    sys.exit(print_table(rows(**vars(parser.parse_args()))))
