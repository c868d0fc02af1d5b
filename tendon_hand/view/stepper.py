"""Stepping a hand, a world or a scene in one way, and capturing frames of it."""

from collections.abc import Callable

from tendon_hand.errors import InputError, shown
from tendon_hand.scenes.scene import Scene
from tendon_hand.sim.hand import Hand
from tendon_hand.view.camera import hand_viewpoint, world_viewpoint
from tendon_hand.view.frame import Frame, capture
from tendon_hand.view.grasp_object import GraspObject
from tendon_hand.world.steps import steps_in
from tendon_hand.world.world import World

Steppable = Hand | World | Scene

_COMMAND_PERIOD = 0.005  # s
_GRASP_UPDATE_STEPS = 20


class Stepper:
    """What the live view and the renderer need of anything that is simulated here.

    Attributes:
        world: The world that is stepped.
        hand: The hand, if it is one that is shown.
        viewpoint: The azimuth and elevation from which it is best seen [°].
    """

    def __init__(self, subject: Steppable) -> None:
        if not isinstance(subject, Steppable):
            raise InputError(f"a view shows a hand, a World or a Scene, not {shown(subject)}")
        self.world = subject if isinstance(subject, World) else subject.world
        self.hand = hand = subject if isinstance(subject, Hand) else None
        self.viewpoint = hand_viewpoint(hand.model, hand.indices) if hand else world_viewpoint(self.world)
        self._step = subject.step
        self._object: GraspObject | None = None
        self._steps_since_update = 0

    def step(self, n: int) -> None:
        """Take `n` engine steps."""
        self._step(n)
        self._steps_since_update += n
        if self._object and self._steps_since_update >= _GRASP_UPDATE_STEPS:
            self._steps_since_update = 0
            self._object.update()

    def run_to(self, time: float, motion: Callable[[float], object] | None = None) -> None:
        """Step until the world's time is `time` [s]. `motion` is called with the time every 5 ms, to give commands."""
        timestep = self.world.timestep
        left = steps_in(time - self.world.time, timestep)
        stride = steps_in(_COMMAND_PERIOD, timestep, at_least=1)
        while left > 0:
            if motion:
                motion(self.world.time)
            self.step(min(left, stride))
            left -= stride

    def reset(self) -> None:
        """Reset the world, and pin its grasp object again."""
        self.world.reset()
        if self._object:
            self._object.reset()

    def spawn_object(self, shape: str | None) -> None:
        """Replace the grasp object, or with None remove it. A new one resets the hand, so that they do not overlap."""
        if self._object:
            self._object.remove()
        self._object = None
        if shape and self.hand:
            self.world.reset()
            self._object = GraspObject(self.hand, shape)

    def frame(self) -> Frame:
        """The present instant."""
        return capture(self.world, self.hand)
