"""Gymnasium environments. Importing this registers `tendon_hand/Reach-v0` and `tendon_hand/Hold-v0`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from tendon_hand.errors import InputError, needs_extra, shown
from tendon_hand.learning.episodes import OBSERVATION_BOUND, Episodes
from tendon_hand.learning.hold import HoldTask
from tendon_hand.learning.reach import ReachTask
from tendon_hand.learning.task import Task

with needs_extra("learn"):
    import gymnasium
    from gymnasium.spaces import Box
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space

if TYPE_CHECKING:
    from tendon_hand.view.render.fixed_camera import FixedCamera

__all__ = ["register"]
_METADATA: dict[str, Any] = {"render_modes": ["rgb_array"]}
_PICTURE_SIZE = (480, 480)


def _spaces(episodes: Episodes) -> tuple[Box, Box]:
    observations = Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, (episodes.observation_size,), np.float32)
    return observations, Box(-1, 1, (episodes.task.action_size,), np.float32)


class _Renderer:
    """Pictures of a task's hands. It opens OpenGL only when the first is asked for."""

    def __init__(self, render_mode: str | None) -> None:
        if render_mode not in (None, *_METADATA["render_modes"]):
            raise InputError(f'render_mode must be "rgb_array" or None, not {shown(render_mode)}')
        self._camera: FixedCamera | None = None

    def render(self, task: Task, index: int) -> np.ndarray:
        from tendon_hand.view.render.fixed_camera import FixedCamera

        hand = task.hands.rollouts.as_hand(index)
        self._camera = self._camera or FixedCamera(hand, _PICTURE_SIZE)
        return self._camera.render(hand)

    def close(self) -> None:
        if self._camera:
            self._camera.close()
        self._camera = None


class _HandEnv(gymnasium.Env):
    metadata = _METADATA
    task_class: type[Task]

    def __init__(self, render_mode: str | None = None, **task_arguments: Any) -> None:
        self.render_mode = render_mode
        self._renderer = _Renderer(render_mode)
        self.task = self.task_class(1, **task_arguments)
        self._episodes = Episodes(self.task)
        self.observation_space, self.action_space = _spaces(self._episodes)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.reset(np.ones(1, bool), self.np_random)
        return self._episodes.observe()[0], {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        (reward,), (failed,), (timed_out,) = self._episodes.step(np.asarray(action)[None], self.np_random)
        info = {"diverged": bool(self.task.hands.diverged[0])}
        return self._episodes.observe()[0], float(reward), bool(failed), bool(timed_out), info

    def render(self) -> Any:
        return self._renderer.render(self.task, 0) if self.render_mode else None

    def close(self) -> None:
        self._renderer.close()


class _HandVectorEnv(VectorEnv):
    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    task_class: type[Task]

    def __init__(self, num_envs: int, render_mode: str | None = None, **task_arguments: Any) -> None:
        self.render_mode = render_mode
        self._renderer = _Renderer(render_mode)
        self.task = self.task_class(num_envs, **task_arguments)
        self._episodes = Episodes(self.task)
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = _spaces(self._episodes)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._ended = np.zeros(num_envs, bool)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        which = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        self._episodes.reset(which, self.np_random)
        self._ended &= ~which
        return self._episodes.observe(), {}

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        rewards, failed, timed_out = self._episodes.step(np.asarray(actions), self.np_random)
        if self._ended.any():
            self._episodes.reset(self._ended, self.np_random)
            rewards[self._ended] = 0.0
            failed[self._ended] = False
            timed_out[self._ended] = False
        self._ended = failed | timed_out
        info = {"diverged": self.task.hands.diverged.copy(), "_diverged": np.ones(self.num_envs, bool)}
        return self._episodes.observe(), rewards, failed, timed_out, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(self._renderer.render(self.task, index) for index in range(self.num_envs))

    def close_extras(self, **_: Any) -> None:
        self._renderer.close()


def register(name: str, task: type[Task]) -> None:
    """Make a task a Gymnasium environment, for `gymnasium.make` and `gymnasium.make_vec`.

    It is in `tendon_hand.envs`. Their keywords go to the task. The environment's `task` is the instance.

    Args:
        name: The environment's id, such as "Press-v0".
        task: A subclass of `Task`.

    Raises:
        InputError: `task` is not such a class.
    """
    if not (isinstance(task, type) and issubclass(task, Task)):
        raise InputError(f"register takes a subclass of Task, not {shown(task)}")

    def environment(base: Any, suffix: str) -> Any:
        """A class, since `gymnasium.make` reads the render modes from its entry point's `metadata`."""
        metadata = base.metadata | {"render_fps": round(1 / task.control_period)}
        return type(task.__name__ + suffix, (base,), {"task_class": task, "metadata": metadata, "__module__": __name__})

    gymnasium.register(name, environment(_HandEnv, "Env"), vector_entry_point=environment(_HandVectorEnv, "VectorEnv"))


register("tendon_hand/Reach-v0", ReachTask)
register("tendon_hand/Hold-v0", HoldTask)
