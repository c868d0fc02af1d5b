"""Train a policy that brings each finger to a closure, and then drive a running node with it over its topics.

    mujoco_twin &
    python examples/learning/train_and_drive.py

It is trained with CMA-ES, on hands whose springs and friction all differ.
"""

import argparse
import time

import cma
import gymnasium
import numpy as np
import rclpy
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64

from tendon_hand import Hand

CANDIDATES = 12
HANDS_EACH = 4
VARY = {"joints.<knuckle>.stiffness": (0.03, 0.055), "joints.<knuckle>.frictionloss": (0.0, 0.003)}
TARGETS = np.array([0.3, 0.7, 0.2, 0.6, 0.4])
MAX_TENSION = 10.0  # N, for an action of 1


def policy(weights: np.ndarray, observations: np.ndarray) -> np.ndarray:
    """Every finger has the same linear law. `weights` and `observations` have a row for each hand."""
    closures, speeds = observations[:, :30].reshape(-1, 2, 5, 3).mean(axis=3).transpose(1, 0, 2)
    targets = observations[:, 30:]
    features = np.stack([np.ones_like(targets), targets, 10 * (targets - closures), speeds], axis=2)
    return np.einsum("hfk,hk->hf", features, weights).clip(-1, 1)


def train(generations: int) -> np.ndarray:
    envs = gymnasium.make_vec("tendon_hand.envs:tendon_hand/Reach-v0", CANDIDATES * HANDS_EACH, vary=VARY)
    search = cma.CMAEvolutionStrategy(np.zeros(4), 0.7, {"popsize": CANDIDATES, "seed": 1, "verbose": -9})
    for generation in range(generations):
        candidates = search.ask()
        weights = np.repeat(candidates, HANDS_EACH, axis=0)
        rewards = []
        observations, _ = envs.reset(seed=generation)
        time_is_up = np.array(False)
        while not time_is_up.any():
            observations, reward, _, time_is_up, _ = envs.step(policy(weights, observations))
            rewards.append(reward)
        errors = 1 - np.mean(rewards, axis=0).reshape(CANDIDATES, HANDS_EACH).mean(axis=1)
        search.tell(candidates, errors.tolist())
        print(f"generation {generation + 1}: mean error in closure {errors.mean():.3f}", flush=True)
    return search.mean


def drive(weights: np.ndarray, seconds: float) -> np.ndarray:
    """Returns the closures that the node ends at."""
    hand = Hand.load()  # only for its names
    knuckles = [name for finger in hand.fingers for name in hand.knuckles[finger]]
    rclpy.init()
    node = rclpy.create_node("policy")
    pulls = [node.create_publisher(Float64, f"pull_{finger}", 1) for finger in hand.fingers]
    seen = []

    def act(state: JointState) -> None:
        at = [state.name.index(name) for name in knuckles]
        angles, speeds = (np.array(each)[at] / (np.pi / 2) for each in (state.position, state.velocity))
        seen.append(angles.reshape(5, 3).mean(axis=1))
        (actions,) = policy(weights[None], np.hstack([angles, 0.1 * speeds, TARGETS])[None])
        for publisher, action in zip(pulls, actions, strict=True):
            publisher.publish(Float64(data=float(MAX_TENSION * (action + 1) / 2)))

    node.create_subscription(JointState, "joint_states", act, 1)
    print("waiting for mujoco_twin", flush=True)
    while not (seen and all(publisher.get_subscription_count() for publisher in pulls)):
        rclpy.spin_once(node, timeout_sec=0.1)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        rclpy.spin_once(node, timeout_sec=0.1)
    rclpy.shutdown()
    return seen[-1]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--generations", type=int, default=20)
    reached = drive(train(parser.parse_known_args()[0].generations), seconds=3)
    print(f"asked for {TARGETS}, and the node reached {reached.round(2)}")
