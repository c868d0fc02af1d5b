"""The task of `Reach-v0`."""

from typing import Any

import numpy as np

from tendon_hand.learning.task import Mask, Task
from tendon_hand.tendons.readings import Array

_GOALS = (0.05, 0.8)  # short of where the fingers meet


class ReachTask(Task):
    """Bring each finger to a random closure. Reward: `1 - mean(abs(closure - target))`."""

    def __init__(self, count: int = 1, **options: Any) -> None:
        super().__init__(count, **options)
        self.goals = np.zeros((count, len(self.hands.fingers)))

    def reset(self, which: Mask, random: np.random.Generator) -> None:
        self.goals[which] = random.uniform(*_GOALS, self.goals[which].shape)

    def observe(self) -> Array:
        return np.hstack([self.knuckle_state(), self.goals])

    def reward(self, actions: Array) -> Array:
        return 1 - np.abs(self.hands.closures - self.goals).mean(axis=1)
