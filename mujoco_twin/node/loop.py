"""The node's threads.

One wake-up of rclpy's executor costs more than a whole tick of physics and publishing. So ticks run
in a plain loop, and the executor sleeps in a thread of its own until a service is called.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

from rclpy.executors import SingleThreadedExecutor

from mujoco_twin.node.twin_node import TwinNode
from tendon_hand import Hand
from tendon_hand.signals import StopRequest
from tendon_hand.world.pacer import SECOND


def serve(node: TwinNode, stop: StopRequest) -> None:
    _offer_optional_interfaces(node)
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    serving = True

    def answer_services() -> None:
        while serving:
            executor.spin_once(timeout_sec=1.0)

    node.tick()
    with ThreadPoolExecutor(max_workers=2) as threads:
        services = threads.submit(answer_services)
        starting = threads.submit(node.finish_starting, lambda: not serving)
        try:
            due = time.monotonic_ns()
            while not stop and not services.done():
                node.tick()
                now = time.monotonic_ns()
                due = max(due + node.settings.period, now)
                time.sleep((due - now) / SECOND)
        finally:
            serving = False
            executor.wake()
    starting.result()
    services.result()
    executor.shutdown()
    node.destroy_node()


def _offer_optional_interfaces(node: TwinNode) -> None:
    """Their packages have no wheels, so they are offered only where a ROS installation has them."""
    if find_spec("control_msgs") and not node.settings.mirror:
        from mujoco_twin.node.control_actions import ControlActions

        ControlActions(node)
    if find_spec("simulation_interfaces") and isinstance(node.topics.hand, Hand):
        from mujoco_twin.node.simulation_services import offer_simulation_services

        offer_simulation_services(node)
