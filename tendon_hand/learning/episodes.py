"""Running a task: its episodes' ages, their ends, and checks on what its methods return."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tendon_hand.errors import InputError
from tendon_hand.learning.task import Mask, Task, resamples
from tendon_hand.sim.hands import Hands, draw_with
from tendon_hand.tendons.readings import Array
from tendon_hand.world.steps import steps_in

OBSERVATION_BOUND = 10.0


class Episodes:
    """Each hand's present episode.

    Attributes:
        observation_size: The number of columns that the task observes.
    """

    def __init__(self, task: Task) -> None:
        self.task = task
        self._count = len(task.hands)
        self._ages = np.zeros(self._count, int)
        self._length = round(task.seconds / task.control_period)
        task.reset(np.ones(self._count, bool), np.random.default_rng(0))  # so that there is something to observe
        self.observation_size = np.shape(task.observe())[-1]

    def reset(self, which: Mask, random: np.random.Generator) -> None:
        if resamples(self.task) and isinstance(self.task.hands, Hands):
            draw_with(self.task.hands, random)  # so that a seed repeats the hands too
        self.task.hands.reset(None if which.all() else which, resample=resamples(self.task))
        self._ages[which] = 0
        self.task.reset(which, random)

    def step(self, actions: ArrayLike, random: np.random.Generator) -> tuple[Array, Mask, Mask]:
        """The rewards, the hands whose episodes have ended, and those whose time is up."""
        task = self.task
        hands = task.hands
        clipped = np.clip(self._shaped("an action", actions, task.action_size), -1, 1)
        task.act(clipped, random)
        if isinstance(hands, Hands):  # the same number of steps in every period
            hands.step(steps_in(task.control_period, hands.timestep, at_least=1))
        else:
            hands.advance(task.control_period)
        self._ages += 1
        rewards = self._shaped("reward()", task.reward(clipped))
        ended = self._shaped("terminated()", task.terminated()).astype(bool) | hands.diverged
        return np.where(hands.diverged, 0.0, rewards), ended, ~ended & (self._ages >= self._length)

    def observe(self) -> NDArray[np.float32]:
        observed = np.nan_to_num(self._shaped("observe()", self.task.observe(), self.observation_size))
        return observed.clip(-OBSERVATION_BOUND, OBSERVATION_BOUND).astype(np.float32)

    def _shaped(self, what: str, values: ArrayLike, *columns: int) -> np.ndarray:
        if (array := np.asarray(values)).shape != (self._count, *columns):
            wanted = f"{(self._count, *columns)}, with a row for each hand"
            raise InputError(f"{type(self.task).__name__}: {what} has the shape {array.shape}, and must have {wanted}.")
        return array
