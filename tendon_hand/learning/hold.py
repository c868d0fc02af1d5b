"""The task of `Hold-v0`."""

import warnings
from functools import partial
from typing import Any

import numpy as np

from tendon_hand.analysis.grasp import choose_ball, close_on
from tendon_hand.description.hand_description import HandDescription
from tendon_hand.learning.task import SPEED_SCALE, Mask, Task
from tendon_hand.sim.hand import Hand
from tendon_hand.spec.overrides import Overrides
from tendon_hand.tendons import values
from tendon_hand.tendons.readings import Array

_LOST_AT = 0.03  # m
_BALL = "ball_to_hold"
_TUG_STEPS = 10
_EFFORT_COST = 0.5
_TRIAL_TIME = 0.6  # s


class HoldTask(Task):
    """Keep hold of an object that is tugged at. Reward: `1 - 0.5 * mean((action + 1) / 2)`, and 0 on losing it."""

    seconds = 4.0

    def __init__(self, count: int = 1, disturbance: float = 3.0, **options: Any) -> None:
        """`disturbance` is the hardest tug, in the object's own weights."""
        self._disturbance = values.not_negative(disturbance, "disturbance")
        super().__init__(count, **options)
        description = self.hands.description
        self._name = str(_first_dynamic(description))
        hand = Hand(description)
        close_on(hand, self._name)
        self._grasp = hand.data.qpos.copy()
        body = hand.model.body(self._name)
        joint = hand.model.joint(body.jntadr[0])
        self._weight = 9.81 * float(body.mass[0])
        self._place = slice(joint.qposadr[0], joint.qposadr[0] + 3)
        self._motion = slice(joint.dofadr[0], joint.dofadr[0] + 3)
        batch = self.hands.rollouts.batch
        self._positions = batch.bind("qpos")
        self._velocities = batch.bind("qvel")
        self._tugs = batch.bind("xfrc_applied")[:, body.id, :3]
        self._ages = np.zeros(count, int)
        self._warn_if_it_falls(hand)

    def additions(self, description: HandDescription) -> Overrides:
        if _first_dynamic(description):
            return None
        ball = choose_ball(partial(Hand, description), _BALL)
        return {f"objects.{_BALL}.{key}": value for key, value in ball.items()}

    def reset(self, which: Mask, random: np.random.Generator) -> None:
        self.hands.place(self._name, pinned=False, which=which)
        self._positions[which] = self._grasp
        self._ages[which] = 0

    def act(self, actions: Array, random: np.random.Generator) -> None:
        super().act(actions, random)
        self._ages += 1
        due = self._ages % _TUG_STEPS == 0
        ways = random.normal(size=(due.sum(), 3))
        sizes = random.uniform(0, self._disturbance * self._weight, (due.sum(), 1))
        self._tugs[due] = sizes * ways / np.linalg.norm(ways, axis=1, keepdims=True)

    def observe(self) -> Array:
        motion = np.hstack([self._shift(), SPEED_SCALE * self._velocities[:, self._motion]])
        return np.hstack([self.knuckle_state(), motion / _LOST_AT])

    def reward(self, actions: Array) -> Array:
        return np.where(self.terminated(), 0.0, 1 - _EFFORT_COST * ((actions + 1) / 2).mean(axis=1))

    def terminated(self) -> Mask:
        return np.linalg.norm(self._shift(), axis=1) > _LOST_AT

    def _shift(self) -> Array:
        return self._positions[:, self._place] - self._grasp[self._place]

    def _warn_if_it_falls(self, hand: Hand) -> None:
        """`hand` has just closed on the object."""
        hand.advance(_TRIAL_TIME)
        shift = float(np.linalg.norm(hand.data.qpos[self._place] - self._grasp[self._place]))
        if shift > _LOST_AT or not hand.grasped[self._name]:
            warnings.warn(
                f"Hold-v0: the hand cannot hold {self._name}, even with its full grip and no tugs, so no policy can. "
                f"Change objects.{self._name}: move it between the fingers, or make it lighter or of another size.",
                stacklevel=2,
            )


def _first_dynamic(description: HandDescription) -> str | None:
    return next((each.name for each in description.plan.objects if each.value.kind == "dynamic"), None)
