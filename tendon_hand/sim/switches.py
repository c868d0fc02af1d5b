"""Delaying a drive's change of law, such as from holding a tension to holding a length.

The engine delays a drive's control, but its law is in the model and the state. So a new law waits here, and is put in
force at the step at which its first control arrives.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import mujoco
import numpy as np

from tendon_hand.compiler.delay import delay_steps
from tendon_hand.tendons.elementwise import Values, where


class Switch(NamedTuple):
    """A `law` that is due in `steps`. Those are infinite for the hands of a batch that it is not for."""

    steps: Values
    law: Values


class _Law(NamedTuple):
    read: Callable[[], Values]
    write: Callable[[Values, Values], None]
    """Takes each hand's law, and a mask of those for which it is due."""
    actuator: int


class Switches:
    """The changes of law that are on their way to a hand's drives, or to a batch's.

    Attributes:
        waiting: By actuator, in order. Its values are never changed in place, so a shallow copy is a checkpoint.
        commanded: A mask of the hands of a batch that now take commands.
    """

    def __init__(self, model: mujoco.MjModel, waiting: dict[str, tuple[Switch, ...]]) -> None:
        self._model = model
        self._laws: dict[str, _Law] = {}
        self.waiting = waiting
        self.commanded: Values = True

    def add(self, actuator: str, read: Callable[[], Values], write: Callable[[Values, Values], None]) -> bool:
        """Take on an actuator, whose law is a number. Returns False if it has no delay."""
        at = self._model.actuator(actuator).id
        if is_delayed := bool(self._model.actuator_history[at, 0]):
            self._laws[actuator] = _Law(read, write, at)
        return is_delayed

    def defer(self, actuator: str, law: Values, again: Values = False) -> bool:
        """Send a law on its way, if it is new or due `again`. Returns False if it is in force, with none to come."""
        own, waiting = self._laws[actuator], self.waiting.get(actuator, ())
        last = own.read()
        for each in waiting:
            last = where(each.steps < math.inf, each.law, last)
        if not np.any(is_new := ((last != law) | again) & self.commanded):
            return bool(waiting)
        steps = delay_steps(self._model.actuator_delay[own.actuator], self._model.opt.timestep)
        self.waiting[actuator] = (*waiting, Switch(where(is_new, steps, math.inf), law))
        self.elapse(0)
        return True

    def steps_to_next(self, chosen: Values = True) -> float:
        """Until a law is due in one of the `chosen` hands."""
        steps = (where(chosen, each.steps, math.inf) for waiting in self.waiting.values() for each in waiting)
        return min(map(np.min, steps), default=math.inf)

    def elapse(self, steps: Values) -> None:
        """Count the steps that were taken, and put in force the laws that are then due."""
        for actuator in self._laws.keys() & self.waiting.keys():
            own, left = self._laws[actuator], []
            for each in self.waiting.pop(actuator):
                if np.any(is_due := each.steps <= steps):
                    own.write(where(is_due, each.law, own.read()), is_due)
                if np.min(later := where(is_due, math.inf, each.steps - steps)) < math.inf:
                    left.append(Switch(later, each.law))
            if left:
                self.waiting[actuator] = tuple(left)

    def cancel(self, hands: Values) -> None:
        """For the hands of a mask, which were reset."""
        for actuator, waiting in self.waiting.items():
            self.waiting[actuator] = tuple(Switch(where(hands, math.inf, each.steps), each.law) for each in waiting)
        self.elapse(0)
