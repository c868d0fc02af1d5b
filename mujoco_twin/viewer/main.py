"""The `view_twin` executable."""

import argparse

from mujoco_twin.program import run_program
from tendon_hand.signals import StopRequest
from tendon_hand.view.desktop import LOOPBACK, announce


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="view_twin",
        description="Show a running twin in a browser, and control it from there. "
        "For one in a namespace, add --ros-args -r __ns:=/NAME.",
    )
    parser.add_argument("--port", type=int, help="default: the first free one from 8080")
    parser.add_argument("--host", default=LOOPBACK, help="the address to listen on; default: this machine alone")
    parser.add_argument("--open", action="store_true", help="open a browser, if there is a display")
    parser.add_argument("--node", default="mujoco_twin", metavar="NAME", help="the twin's, if it was renamed")
    parser.add_argument("--spec", metavar="FILE", help="draw this hand; default: the one that the node sends")
    run_program(parser, _serve)


def _serve(arguments: argparse.Namespace, stop: StopRequest) -> None:
    from rclpy.exceptions import InvalidNodeNameException
    from rclpy.validate_node_name import validate_node_name

    from mujoco_twin.viewer.remote_twin import RemoteTwin
    from tendon_hand import InputError
    from tendon_hand.view.live.page import Page
    from tendon_hand.world.engine_errors import keep_engine_log_out_of_files

    try:
        validate_node_name(arguments.node)
    except InvalidNodeNameException:
        raise InputError("--node takes a bare name. For a namespace, add --ros-args -r __ns:=/NAME.") from None
    keep_engine_log_out_of_files()
    twin = RemoteTwin(arguments.node, arguments.spec)
    with Page(twin, arguments.host, arguments.port) as page:
        announce(page.url, arguments.open)
        page.serve(stop.__bool__, twin.wait)


if __name__ == "__main__":
    main()
