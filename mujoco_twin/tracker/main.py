"""The `hand_tracker` executable."""

import argparse
from pathlib import Path

from mujoco_twin.program import run_program
from tendon_hand.errors import InputError
from tendon_hand.signals import StopRequest


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="hand_tracker",
        description="Follow your hand, and publish hand/target_flexions, or for a dexterous hand hand/target_angles. "
        "For a twin in a namespace, add --ros-args -r __ns:=/NAME.",
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("source", nargs="?", help="a camera's number, a video, or a CSV of landmarks; default: 0")
    where.add_argument("--topic", help="take sensor_msgs/Image from this topic")
    parser.add_argument("--spec", metavar="FILE", help="the twin's; default: the shipped hand")
    parser.add_argument("--operator", type=Path, metavar="JSON", help="a profile from `tendon-hand teleop --learn`")
    parser.add_argument("--follow", action="append", default=[], metavar="FINGER=YOURS", help="as for teleop")
    parser.add_argument("--max-grip", type=float, metavar="NEWTONS", help="as for teleop")
    parser.add_argument("--model", metavar="FILE", help="hand_landmarker.task; default: download Google's, once")
    parser.add_argument("--sha256", metavar="HEX", help="the checksum of another model")
    run_program(parser, _track)


def _track(arguments: argparse.Namespace, stop: StopRequest) -> None:
    from mujoco_twin.tracker.tracker_node import TrackerNode
    from tendon_hand import HandDescription, Retargeter, TendonHandError
    from tendon_hand.assignments import assignments
    from tendon_hand.cli.options import as_flags
    from tendon_hand.vision.landmark_model import load_model
    from tendon_hand.vision.sources import LandmarkSource

    try:
        description = HandDescription.load(arguments.spec or None)
        follow = assignments(arguments.follow, "--follow", "FINGER=YOURS")
        node = TrackerNode(
            description, Retargeter(description, operator=arguments.operator, follow=follow), arguments.max_grip
        )
        if arguments.topic:
            from tendon_hand.vision.landmarker import Landmarker

            with Landmarker(load_model(arguments.model, arguments.sha256)) as landmarker:
                for frame in node.pictures(arguments.topic, stop.__bool__):
                    node.follow(landmarker.observe(*frame))
        else:
            with LandmarkSource(arguments.source or 0, arguments.model, arguments.sha256) as source:
                for observation in source.observations(True, stop.__bool__, node.note_silence):
                    node.follow(observation)
            if not stop and not node.has_seen_a_hand:
                raise InputError(f"{arguments.source}: no hand was found in it.")
    except TendonHandError as error:
        raise TendonHandError(as_flags(str(error))) from None


if __name__ == "__main__":
    main()
