"""The whole way through LeRobot: demonstrations of picking up a ball from random places, a policy, and its trials.

python examples/teaching/pick_up.py FOLDER [record] [train] [twin] [emulator]
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lerobot.common.control_utils import predict_action
from lerobot.datasets import LeRobotDataset, LeRobotDatasetMetadata
from lerobot.policies.factory import make_pre_post_processors
from lerobot.policies.utils import make_robot_action
from lerobot.robots import Robot, RobotConfig
from lerobot.utils.feature_utils import build_dataset_frame, hw_to_dataset_features

from lerobot_robot_tendon_hand import TendonHand, TendonHandConfig
from lerobot_robot_tendon_hand.devices import object_values
from lerobot_robot_tendon_hand.state_act import StateACTPolicy
from tendon_hand import Emulator, Hand

SPEC = str(Path(__file__).with_name("hand.yaml"))
NAME = "local/pick_up"
FPS = 15
FRAMES = 60
FINGERS = ("thumb", "index", "middle", "ring", "pinky")
ARM = ("reach", "sway", "lift", "wrist")
IN_PALM = np.array([-0.059, -0.002, 0.232])  # m: where the ball is held, with the arm's slides at 0
PLACES = (0.10, -0.045, 0.235), (0.18, 0.045, 0.31)  # m: the corners of the box in which it hangs
LIFT = 0.1  # m; a trial succeeds if the ball ends in the hand, at least half of this higher

Policy = Callable[[dict[str, Any]], dict[str, float]]


def script(ball: np.ndarray, seconds: float) -> dict[str, float]:
    """Line up with the ball, reach for it, close, and lift.

    It closes quickly, since the ball is soon let go. It never stands still for long, since a policy has no clock.
    """

    def done(start: float, end: float) -> float:
        return float(np.clip((seconds - start) / (end - start), 0, 1))

    reach, sway, lift = (ball - IN_PALM) * [done(0.0, 1.2), done(0.0, 0.7), done(0.0, 0.7)]
    arm = {"reach.pos": reach, "sway.pos": sway, "lift.pos": lift + LIFT * done(2.1, 3.5), "wrist.pos": 0.0}
    return arm | {f"closure_{finger}.pos": done(1.2, 1.55) for finger in FINGERS}


def twin() -> TendonHand:
    return TendonHand(TendonHandConfig(spec=SPEC, observe=["objects"], twin_cameras=[], fps=FPS))


def is_lifted(hand: Hand, ball: np.ndarray) -> bool:
    return bool(hand.grasped["ball"] and hand.world.bodies["ball"].position[2] > ball[2] + LIFT / 2)


def record(folder: Path, episodes: int) -> None:
    draw = np.random.default_rng(0)
    lifted = 0
    with twin() as robot:
        features = hw_to_dataset_features(robot.action_features, "action")
        features |= hw_to_dataset_features(robot.observation_features, "observation")
        dataset = LeRobotDataset.create(NAME, FPS, features, folder / "dataset", robot.robot_type)
        for ball in draw.uniform(*PLACES, (episodes, 3)):
            robot.reset({"ball": ball})
            for frame in range(FRAMES):
                seen = build_dataset_frame(features, robot.get_observation(), "observation")
                sent = build_dataset_frame(features, robot.send_action(script(ball, frame / FPS)), "action")
                dataset.add_frame({**seen, **sent, "task": "Pick up the ball"})
            dataset.save_episode()
            lifted += is_lifted(robot.device.hand, ball)
        dataset.finalize()
    print(f"script: {lifted} of {episodes} lifted")


def train(folder: Path, steps: int) -> None:
    """By `lerobot-train`. Nothing is uploaded."""
    flags = {"dataset.repo_id": NAME, "dataset.root": folder / "dataset", "output_dir": folder / "training"}
    flags |= {"policy.type": "state_act", "policy.device": "cpu", "steps": steps, "batch_size": 32, "num_workers": 0}
    flags |= {"policy.push_to_hub": "false", "trackio.enable": "false"}
    command = [sys.executable, "-m", "lerobot.scripts.lerobot_train"]
    subprocess.run([*command, *(f"--{name}={value}" for name, value in flags.items())], check=True)


def trained(folder: Path) -> Callable[[], Policy]:
    """A function that starts the policy afresh."""
    path = folder / "training/checkpoints/last/pretrained_model"
    policy = StateACTPolicy.from_pretrained(path)
    processors = make_pre_post_processors(policy.config, str(path))
    features = LeRobotDatasetMetadata(NAME, folder / "dataset").features

    def act(observation: dict[str, Any]) -> dict[str, float]:
        frame = build_dataset_frame(features, observation, "observation")
        return make_robot_action(predict_action(frame, policy, torch.device("cpu"), *processors, False), features)

    def start() -> Policy:
        policy.reset()
        return act

    return start


def try_on_twin(policy: Policy, ball: np.ndarray) -> bool:
    with twin() as robot:
        robot.reset({"ball": ball})
        for _ in range(FRAMES + FPS):
            robot.send_action(policy(robot.get_observation()))
        return is_lifted(robot.device.hand, ball)


@RobotConfig.register_subclass("emulated_gantry")
@dataclass(kw_only=True)
class GantryConfig(RobotConfig):
    emulator: Emulator


class Gantry(Robot):
    """Stands for a real arm, a tracker of the ball, and whoever hands the ball over. They are not on the hand's bus."""

    config_class = GantryConfig
    name = "emulated_gantry"
    action_features = {f"{joint}.pos": float for joint in ARM}  # noqa: RUF012
    observation_features = action_features | dict.fromkeys(object_values("ball", np.zeros(3)), float)
    is_connected = is_calibrated = True

    def __init__(self, config: GantryConfig) -> None:
        super().__init__(config)
        self._emulator = config.emulator
        self._free_at = 0.0

    def get_observation(self) -> dict[str, Any]:
        with self._emulator.editing() as hand:
            angles, ball = hand.state().angles, hand.world.bodies["ball"].position
        return {f"{joint}.pos": angles[joint] for joint in ARM} | object_values("ball", ball)

    def send_action(self, action: dict[str, Any]) -> dict[str, Any]:
        with self._emulator.editing() as hand:
            hand.move({joint: action[f"{joint}.pos"] for joint in ARM})
            if not hand.grasped["ball"]:
                self._free_at = hand.time
            elif hand.time > self._free_at + 0.3:  # as on the twin
                hand.place("ball", pinned=False)
        return action

    def connect(self, calibrate: bool = True) -> None: ...
    def calibrate(self) -> None: ...
    def configure(self) -> None: ...
    def disconnect(self) -> None: ...


def try_on_emulator(policy: Policy, ball: np.ndarray) -> bool:
    """In real time, with the hand's commands and readings going through the servos' bus."""
    with Emulator(SPEC, overrides={"objects.ball.position": ball.tolist()}) as emulator:
        config = TendonHandConfig(spec=SPEC, port=emulator.port, observe=[], arm=GantryConfig(emulator=emulator))
        with TendonHand(config) as robot:
            start = time.monotonic()
            for frame in range(1, FRAMES + FPS + 1):
                robot.send_action(policy(robot.get_observation()))
                time.sleep(max(start + frame / FPS - time.monotonic(), 0.0))
            with emulator.editing() as hand:
                return is_lifted(hand, ball)


def main() -> None:
    stages = ["record", "train", "twin", "emulator"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="for the dataset and the policy")
    parser.add_argument("stages", nargs="*", choices=stages, help="default: all")
    parser.add_argument("--episodes", type=int, default=40)
    parser.add_argument("--steps", type=int, default=1500, help="of training")
    parser.add_argument("--trials", type=int, default=20)
    arguments = parser.parse_args()
    folder, stages = arguments.folder, arguments.stages or stages
    for stage, output in (("record", folder / "dataset"), ("train", folder / "training")):
        if stage in stages and output.exists():
            sys.exit(f"{output} is already there. Name a new folder, or leave out the stage `{stage}`.")
    if "record" in stages:
        record(folder, arguments.episodes)
    if "train" in stages:
        train(folder, arguments.steps)
    for stage, trial in (("twin", try_on_twin), ("emulator", try_on_emulator)):
        if stage in stages:
            start = trained(folder)
            balls = np.random.default_rng(1).uniform(*PLACES, (arguments.trials, 3))
            print(f"{stage}: {sum(trial(start(), ball) for ball in balls)} of {arguments.trials} lifted", flush=True)


if __name__ == "__main__":
    main()
